"""Choosing the exercise of a new assignment: a shipped one, or the instructor's own."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flask import Blueprint, abort, current_app, render_template, url_for
from flask.typing import ResponseReturnValue

from xladdin.app import own_exercises
from xladdin.app.memory import memory
from xladdin.app.replies import back_address, download, in_background, tell
from xladdin.app.uploads import new_upload_folder, required_uploads, save_uploads
from xladdin.exercises.sources import load_exercise, shipped_exercises
from xladdin.exercises.toml.loading import load_template
from xladdin.lms import STEPS, Roster, Student, steps_for
from xladdin.progress import Progress
from xladdin.spreadsheet.tables import DATA_LIMITS

pages = Blueprint("new", __name__, url_prefix="/new")


@dataclass(frozen=True, slots=True)
class Offer:
    name: str
    title: str
    summary: str = ""
    questions: int = 0


@cache
def shipped_offers() -> dict[str, Offer]:
    templates = {name: load_template(path) for name, path in shipped_exercises().items()}
    return {name: Offer(name, one.title, one.summary, len(one.questions)) for name, one in templates.items()}


def offer_of(exercise: str) -> Offer:
    return shipped_offers().get(exercise) or Offer(exercise, exercise)


def exercise_file(exercise: str) -> Path:
    return memory().course.exercise_file(exercise) or abort(404)


def picture(exercise: str) -> str:
    name = f"handouts/{exercise}.webp"
    is_there = exercise in shipped_offers() and Path(current_app.static_folder or "", name).is_file()
    return url_for("static", filename=name) if is_there else ""


@pages.get("")
def gallery() -> ResponseReturnValue:
    own = memory().course.own_exercises()
    return render_template("new.html", offers=shipped_offers().values(), own=own, picture=picture)


@pages.post("")
def take_in() -> ResponseReturnValue:
    course = memory().course
    dropped = required_uploads("solved", new_upload_folder(course), DATA_LIMITS.megabytes)
    blanks = save_uploads("blank", new_upload_folder(course), DATA_LIMITS.megabytes)

    def work(progress: Progress) -> str:
        progress("Finding the questions and the data", 0, 0)
        path, notes = own_exercises.take_in(course, dropped, next(iter(blanks), None))
        return tell(url_for("plan.show" if path.suffix == ".xlsx" else ".prepare", exercise=path.stem), notes, "note")

    return in_background("Reading your workbook", "/exercises", work)


@pages.get("/<exercise>")
def prepare(exercise: str) -> ResponseReturnValue:
    path = exercise_file(exercise)
    return render_template(
        "prepare.html",
        offer=offer_of(exercise),
        path=path,
        picture=picture(exercise),
        systems=STEPS.values(),
        plain=steps_for(Roster([])),
    )


@pages.post("/<exercise>/check")
def check(exercise: str) -> ResponseReturnValue:
    template = own_exercises.template_name(exercise_file(exercise))

    def work(progress: Progress) -> str:
        from xladdin.authoring import checking

        checked, address = checking.check(load_exercise(template), progress), back_address()
        tell(address, checked.problems, "bad")
        tell(address, [] if checked.problems else [f"The exercise passed the check. {checked.capacity}"])
        return tell(address, checked.notes, "note")

    return in_background("Checking the exercise", "/exercises", work)


@pages.get("/<exercise>/file")
def file(exercise: str) -> ResponseReturnValue:
    path = exercise_file(exercise)
    return download(path.name, path.read_bytes())


@pages.get("/<exercise>/sample-handout.xlsx")
def sample_handout(exercise: str) -> ResponseReturnValue:
    template = own_exercises.template_name(exercise_file(exercise))
    return download(f"{exercise}-sample.xlsx", sample_handout_of(template))


def sample_handout_of(template: str) -> bytes:
    from xladdin.exercises.handouts.handout import Handouts
    from xladdin.exercises.sources import data_source

    exercise, student = load_exercise(template), Student("S001", "Sample Student")
    [inputs] = data_source(exercise).draw("sample", [student.id])
    return Handouts(exercise, "SAMPLE (not for marks)").for_student(student, inputs)
