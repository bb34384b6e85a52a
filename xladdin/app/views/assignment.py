"""What the pages of one assignment share: their addresses, the folder, and recording a decision."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from flask import Blueprint, abort, g, render_template, request, url_for
from werkzeug.wrappers import Response

from xladdin.app.memory import Notice, memory
from xladdin.app.replies import back_address, go, in_background, leave
from xladdin.app.uploads import Inbox
from xladdin.app.wording import isolated
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.overview import Overview, Step
from xladdin.exercises.exercise import Question
from xladdin.lms import Steps, Student, steps_for
from xladdin.phrases import natural_order
from xladdin.progress import Progress
from xladdin.spreadsheet.text import fold, western_digits

PAGE_OF_STEP: dict[Step, str] = {
    "issue": "handouts.show",
    "collect": "grading.show",
    "mark": "grading.show",
    "review": "review.show",
    "publish": "returning.show",
    "done": "grading.report",
}


class AboutAStudent(Protocol):
    @property
    def student(self) -> Student: ...


Row = TypeVar("Row", bound=AboutAStudent)


def assignment_pages(name: str) -> Blueprint:
    """Its views get the assignment from `folder()`, and not as an argument."""
    pages = Blueprint(name, __name__, url_prefix="/assignments/<assignment>")

    @pages.url_value_preprocessor
    def take_name(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.assignment = values.pop("assignment") if values else ""

    @pages.url_defaults
    def give_name(endpoint: str, values: dict[str, Any]) -> None:
        values.setdefault("assignment", g.get("assignment"))

    return pages


def name() -> str:
    found: str = g.assignment
    return found


def path_of(assignment: str) -> Path:
    return memory().course.assignments().get(assignment) or abort(404)


def folder() -> AssignmentFolder:
    return memory().course.open(path_of(name()))


def next_step(assignment: str, overview: Overview) -> Step:
    return "mark" if Inbox(memory().course, assignment).batches() else overview.next_step


def page(template: str, **values: object) -> str:
    opened = folder()
    overview = opened.overview()
    is_unfinished = next_step(name(), overview) == "mark"
    return render_template(
        template, assignment=name(), overview=overview, state=opened.state(), is_unfinished=is_unfinished, **values
    )


def lms_steps() -> Steps:
    state = folder().state()
    return steps_for(state.facts.roster, (result.sender for result in state.results))


def question_called(question_id: str) -> Question:
    return next((one for one in folder().state().exercise.questions if one.id == question_id), None) or abort(404)


def work_on(title: str, work: Callable[[AssignmentFolder, Progress], str]) -> Response:
    """Start a job on this assignment."""
    assignment, opened = name(), folder()

    def run(progress: Progress) -> str:
        g.assignment = assignment
        address = work(opened, progress)
        opened.state()  # So that the next page does not wait for it.
        return address

    return in_background(f"{title}: {isolated(assignment)}", assignment, run)


def decided(action: int, text: str, address: str = "") -> Response:
    """Say that a decision is saved, and offer to take it back."""
    memory().actions[name()].append(action)
    address = address or back_address()
    return go(leave(address, Notice(text, undo=url_for("review.undo", action=action, back=address))))


def sections(students: Iterable[Student]) -> list[str]:
    return sorted({student.section for student in students} - {""}, key=natural_order)


def searched(rows: Iterable[Row]) -> list[Row]:
    """Those that fit the page's search box and section. The words of a name may come in any order."""
    words = [fold(word) for word in western_digits(request.args.get("q", "")).split()]
    section = request.args.get("section", "")

    def fits(student: Student) -> bool:
        known = fold(western_digits(f"{student.id} {student.name} {student.email}")) if words else ""
        return section in ("", student.section) and all(word in known for word in words)

    return [row for row in rows if fits(row.student)]
