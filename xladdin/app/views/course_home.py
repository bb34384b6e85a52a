"""The course: its assignments, the sample, and the term's gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from xladdin.app import sample
from xladdin.app.memory import memory
from xladdin.app.replies import download, go, in_background, tell
from xladdin.app.templating import paged
from xladdin.app.views.assignment import PAGE_OF_STEP, next_step, path_of, searched, sections
from xladdin.assignments.overview import Overview
from xladdin.errors import UserError
from xladdin.progress import Progress
from xladdin.results.model import Result
from xladdin.results.term import term_rows, term_workbook

pages = Blueprint("course", __name__)


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    overview: Overview | None = None
    step: str = ""
    problem: str = ""


def _listed() -> list[Listed]:
    """A folder that cannot be opened does not hide the others."""
    course, found = memory().course, []
    for name, path in course.assignments().items():
        try:
            overview = course.open(path).overview()
            found.append(Listed(name, overview, next_step(name, overview)))
        except UserError as error:
            found.append(Listed(name, problem=str(error)))
    return found


@pages.get("/")
def show() -> ResponseReturnValue:
    return render_template("course.html", listed=_listed(), pages=PAGE_OF_STEP, samples=sample.samples(memory().course))


@pages.get("/assignments/<assignment>/")
def assignment(assignment: str) -> ResponseReturnValue:
    step = next_step(assignment, memory().course.open(path_of(assignment)).overview())
    return go(url_for(PAGE_OF_STEP[step], assignment=assignment))


@pages.post("/sample")
def add_sample() -> ResponseReturnValue:
    def work(progress: Progress) -> str:
        sample.add_samples(memory().course, progress)
        return tell("/", ["This class is made up, so try anything. Start with Review."])

    return in_background("Making a sample course", "/sample", work)


@pages.post("/sample/remove")
def remove_sample() -> ResponseReturnValue:
    for subject in ("/sample", *sample.samples(memory().course)):
        memory().jobs.refuse_if_busy(subject)
    sample.remove_samples(memory().course)
    return go(tell("/", ["The sample is removed."]))


def _marked(listed: Sequence[Listed]) -> dict[str, list[Result]]:
    """The assignments that have had work handed in. A file that was not counted must not give everyone a 0."""
    course = memory().course
    names = [one.name for one in listed if one.overview and (one.overview.graded or one.overview.waiting)]
    samples = sample.samples(course)
    names = [name for name in names if name not in samples] or names  # Made-up students never mix with real ones.
    return {name: course.open(path_of(name)).state().results for name in names}


@pages.get("/gradebook")
def gradebook() -> ResponseReturnValue:
    listed = _listed()
    marked = _marked(listed)
    rows = term_rows(marked)
    return render_template(
        "gradebook.html",
        marked=marked,
        rows=paged(searched(rows)),
        sections=sections(row.student for row in rows),
        broken=[one for one in listed if one.problem],
    )


@pages.get("/term-gradebook.xlsx")
def gradebook_file() -> ResponseReturnValue:
    return download("term-gradebook.xlsx", term_workbook(_marked(_listed())))
