"""What belongs to the app as a whole: its look, the progress of jobs, the shortcut, and quitting."""

from importlib.resources import files

import click
from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from xladdin.app.memory import memory
from xladdin.app.replies import back_address, go, tell
from xladdin.app.shortcut import add_shortcut

pages = Blueprint("shell", __name__)


@pages.get("/look/<any('look.css', 'report.css'):sheet>")
def shared_look(sheet: str) -> ResponseReturnValue:
    """The style sheets of the feedback pages and the class report."""
    return Response(files("xladdin.results").joinpath("pages", sheet).read_bytes(), mimetype="text/css")


@pages.get("/working/<int:number>")
def job(number: int) -> ResponseReturnValue:
    found = memory().jobs.all.get(number) or abort(404)
    if "numbers" in request.args:
        return {"stage": found.stage, "done": found.done, "total": found.total, "finished": found.finished.is_set()}
    return go(found.leads_to or "/") if found.finished.is_set() else render_template("job.html", job=found)


@pages.post("/working/<int:number>/stop")
def stop(number: int) -> ResponseReturnValue:
    found = memory().jobs.all.get(number) or abort(404)
    found.stopping = True
    found.finished.wait(2)
    return go(back_address())


@pages.post("/shortcut")
def shortcut() -> ResponseReturnValue:
    path = add_shortcut(memory().course.folder)
    return go(tell(back_address(), [f"Your desktop now has the shortcut {path.stem}."]))


@pages.post("/show-folder")
def show_folder() -> ResponseReturnValue:
    course = memory().course
    click.launch(str(course.assignments().get(request.args.get("assignment", ""), course.folder)))
    return go(back_address())


@pages.post("/quit")
def quit_app() -> ResponseReturnValue:
    page = render_template("closed.html")
    memory().quitting.set()
    return page
