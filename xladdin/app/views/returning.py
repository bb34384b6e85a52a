"""Marks and feedback, on their way back to the LMS and the students."""

import io
import zipfile
from dataclasses import dataclass
from datetime import datetime

from flask import url_for
from flask.typing import ResponseReturnValue

from xladdin.app import forms
from xladdin.app.memory import memory
from xladdin.app.replies import back_address, download, go, message_of, tell
from xladdin.app.views.assignment import assignment_pages, folder, lms_steps, name, page, work_on
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.publishing import Published
from xladdin.errors import UserError
from xladdin.files import file_stem
from xladdin.lms import ColumnError, wants_marked_copies
from xladdin.progress import Progress

pages = assignment_pages("returning")
_RESULTS = ("gradebook.xlsx", "answers.csv", "files.csv")


@dataclass(frozen=True, slots=True)
class Prepared:
    published: Published
    edition: tuple[int, int]


def _edition(opened: AssignmentFolder) -> tuple[int, int]:
    state = opened.state()
    return state.facts.class_changes, state.decisions.last_action


def _current() -> Published | None:
    """Files that were made before a mark changed are never offered."""
    prepared = memory().kept(Prepared, name())
    return prepared.published if prepared and prepared.edition == _edition(folder()) else None


def _still_current() -> Published:
    if published := _current():
        return published
    raise UserError("The marks have changed since this file was made. Under Return, make the files again.")


@pages.get("/return")
def show() -> ResponseReturnValue:
    state, published = folder().state(), _current()
    failure, settings = published and published.failure, state.facts.settings
    usual_copies = wants_marked_copies(state.facts.roster, (result.sender for result in state.results))
    return page(
        "return.html",
        published=published,
        failure=message_of(failure) if failure else "",
        columns=failure.candidates if isinstance(failure, ColumnError) else [],
        settings=settings,
        marked_copies=usual_copies if settings.marked_copies is None else settings.marked_copies,
        steps=lms_steps(),
    )


@pages.post("/return")
def prepare() -> ResponseReturnValue:
    if forms.ticked("options"):
        folder().configure(solutions=forms.ticked("solutions"), marked_copies=forms.ticked("copies"))
    folder().configure(grade_column=forms.text("column") or None)
    overwrite = forms.ticked("overwrite")

    def work(opened: AssignmentFolder, progress: Progress) -> str:
        # Both can change marks, and a decision that is made after them must make the files out of date.
        opened.mark(progress)
        notes, edition = opened.read_reviews(), _edition(opened)
        published = opened.write_results(overwrite_marks=overwrite, progress=progress)
        published.notes = list(dict.fromkeys([*notes, *published.notes]))
        memory().keep(name(), Prepared(published, edition))
        return url_for("returning.show")

    return work_on("Writing marks and feedback", work)


@pages.post("/lateness")
def set_lateness() -> ResponseReturnValue:
    if any(sign in forms.text("penalty") for sign in "%٪"):
        penalty = 100 * (forms.number("penalty", "The penalty") or 0)
    else:
        penalty = forms.number("penalty", "The penalty") or 0
    try:
        deadline = (
            datetime.fromisoformat(forms.text("deadline")).replace(tzinfo=None) if forms.text("deadline") else None
        )
    except ValueError:
        raise UserError("Give the deadline as a date and a time, such as 2027-03-01 23:59.") from None
    folder().configure(late_penalty=penalty, deadline=deadline)
    return go(tell(back_address(), ["Saved. The marks follow it."]))


@pages.get("/return/upload/<file>")
def upload(file: str) -> ResponseReturnValue:
    content = _still_current().delivery.files.get(file)
    return download(file, None if content is None else bytes(content))


@pages.get("/return/results/<file>")
def result(file: str) -> ResponseReturnValue:
    _still_current()
    return download(file, folder().path / "results" / file if file in _RESULTS else None)


@pages.get("/return/feedback.zip")
def feedback() -> ResponseReturnValue:
    """Each student's page, and their marked copy if there is one."""
    stems = {file_stem(result.student.id) for result in _still_current().results}
    results, packed = folder().path / "results", io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(results.glob("*/*")):
            if path.stem in stems and path.parent.name != "upload" and memory().course.contains(path):
                archive.write(path, path.relative_to(results).as_posix())
    return download("feedback.zip", packed.getvalue())
