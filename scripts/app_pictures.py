"""`python scripts/app_pictures.py`: the pictures of the shipped handouts, and the app's screenshots for the docs.

It needs Chromium and the test dependencies. Run it after changing a shipped exercise or the app's look.
"""

import base64
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from xladdin.app.course import Course
from xladdin.app.memory import AppMemory
from xladdin.app.server import create_app
from xladdin.app.sheets import SheetDrawer
from xladdin.app.views.new_assignment import sample_handout_of
from xladdin.exercises.sources import load_exercise, shipped_exercises

ROOT = Path(__file__).parent.parent
APP = ROOT / "xladdin" / "app"
_HANDOUT_PIXELS = 620
_WINDOW = {"width": 1240, "height": 780}


def handout_pictures(page: Page, course: Path) -> None:
    """Each begins a little above its first question, since the instructions at the top look alike."""
    parts = create_app(AppMemory(Course(course), "")).jinja_env.get_template("parts.html").module
    (APP / "static" / "handouts").mkdir(exist_ok=True)
    for name in shipped_exercises():
        areas = [question.area for question in load_exercise(name).questions if question.area.size == 1]
        drawn = SheetDrawer(sample_handout_of(name)).whole(areas[0].sheet)
        page.set_content(f"<style>.sheet {{ border: 0 !important }}</style>{parts.sheet(drawn)}")
        page.add_style_tag(path=APP / "static" / "app.css")
        width = 34 + sum(pixels for _, pixels in drawn.columns[:5])
        top = page.locator("tbody tr").nth(max(0, areas[0].top - 4)).bounding_box()["y"]
        bottom = page.locator("table").bounding_box()["height"]
        top = max(0, min(top, bottom - width * 2 / 3))
        clip = {"x": 0, "y": top, "width": width, "height": width * 2 / 3, "scale": _HANDOUT_PIXELS / width}
        options = {"format": "webp", "quality": 80, "clip": clip, "captureBeyondViewport": True}
        shot = page.context.new_cdp_session(page).send("Page.captureScreenshot", options)
        (APP / "static" / "handouts" / f"{name}.webp").write_bytes(base64.b64decode(shot["data"]))


def screenshots(page: Page, address: str) -> None:
    def shoot(name: str, height: int) -> None:
        page.wait_for_load_state("networkidle")
        page.mouse.move(0, 0)
        page.screenshot(
            path=ROOT / "docs" / "pictures" / f"app-{name}.png", clip={"x": 0, "y": 0, **_WINDOW, "height": height}
        )

    def click(words: str) -> None:
        page.get_by_text(words, exact=True).first.click()

    page.goto(address)
    click("Try a sample course")
    click("+ New assignment")
    shoot("new", 700)
    page.locator(".gallery a[href$=outbreak]").click()
    page.wait_for_load_state()
    page.get_by_label("Drop your class list").set_input_files(ROOT / "tests/data/lms-examples/moodle-worksheet-en.csv")
    page.get_by_label("Name of the assignment").fill("Sample lab 3")
    page.get_by_role("button", name="Make").click()
    page.get_by_text("For you alone").wait_for()
    page.reload()
    shoot("handouts", 490)
    page.goto(address)
    shoot("course", 440)
    page.get_by_role("link", name="Review").last.click()
    shoot("review", 780)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=_WINDOW)
        page.set_default_timeout(120_000)
        handout_pictures(page, Path(scratch))
        command = [sys.executable, "-m", "xladdin", "app", scratch, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                screenshots(page, re.search(r"http\S+", app.stdout.readline())[0])
            finally:
                app.terminate()


if __name__ == "__main__":
    main()
