"""The queue of what waits for the instructor, one answer by hand, and taking decisions back."""

from contextlib import suppress

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from xladdin.app import forms
from xladdin.app.memory import memory
from xladdin.app.replies import back_address, download, go, tell
from xladdin.app.sheets import DrawnSheet, SheetDrawer
from xladdin.app.templating import paged
from xladdin.app.uploads import new_upload_folder, required_uploads
from xladdin.app.views.assignment import (
    assignment_pages,
    decided,
    folder,
    name,
    page,
    question_called,
    sections,
    work_on,
)
from xladdin.app.wording import in_words, key_formula, name_in
from xladdin.assignments.decisions import IGNORE
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.review_layout import FILE_NAME
from xladdin.assignments.review_queue import ReviewItem
from xladdin.errors import UserError
from xladdin.exercises.exercise import Question
from xladdin.phrases import counted
from xladdin.progress import Progress
from xladdin.results.model import Line, Result
from xladdin.spreadsheet.tables import LIST_LIMITS

pages = assignment_pages("review")
_LISTED = 12


def _fits(item: ReviewItem) -> bool:
    """A file with no owner is in no section, and so is shown in all."""
    section, question = request.args.get("section"), request.args.get("question")
    in_section = not (section and item.results) or any(result.student.section == section for result in item.results)
    return in_section and (not question or (item.question is not None and item.question.id == question))


def _section_first(item: ReviewItem) -> ReviewItem:
    """Of a group, show someone from the chosen section."""
    section = request.args.get("section") or None
    return replace(item, results=sorted(item.results, key=lambda result: result.student.section != section))


@pages.get("/review")
def show() -> ResponseReturnValue:
    opened = folder()
    # Files that only wait for their turn to be marked need no decision.
    everything = [] if opened.state().facts.unmarked else opened.review_queue()
    queue = list(filter(_fits, everything))
    place = max(0, min(request.args.get("item", 1, type=int), len(queue)) - 1)
    start = max(0, min(place - _LISTED // 3, len(queue) - _LISTED))
    item = _section_first(queue[place]) if queue else None
    return page(
        "review.html",
        item=item,
        place=place + 1,
        total=len(queue),
        nearby=list(enumerate(queue[start : start + _LISTED], start + 1)),
        questions={one.question.id: one.question.prompt for one in everything if one.question},
        sections=sections(opened.state().facts.roster.students),
        work=_work(item.results[0], item.question) if item and item.question else None,
        last_action=next(reversed(memory().actions[name()]), None),
        has_review_file=(opened.path / FILE_NAME).is_file(),
    )


@pages.get("/answer")
def answer() -> ResponseReturnValue:
    return page(
        "answer.html", work=_work(folder().result(request.args["id"]), question_called(request.args["question"]))
    )


def _work(result: Result, question: Question) -> dict[str, object]:
    """All that is needed to mark one answer."""
    opened = folder()
    line = next(line for line in result.lines if line.question.id == question.id)
    return {
        "result": result,
        "line": line,
        "expected": opened.expected(result, question),
        "formula": key_formula(opened.state().exercise, question),
        "drawn": _drawn(result, line),
        "comments": opened.saved_comments(question.id),
    }


def _drawn(result: Result, line: Line) -> DrawnSheet | None:
    area = line.answer.area or line.question.area
    if result.file and (content := folder().file_content(result.file.file.key)):
        with suppress(UserError):
            drawer = SheetDrawer(content)
            return drawer.around(area) if area.sheet in drawer.sheets else None
    return None


def _typed_marks() -> str:
    """A button's marks, or else those that were typed. Empty takes them back."""
    return request.form.get("share", forms.text("marks"))


@pages.post("/answer")
def decide_answer() -> ResponseReturnValue:
    opened, question = folder(), question_called(request.form["question"])
    result, marks, comment = opened.result(request.form["id"]), _typed_marks(), forms.text("comment")
    if not marks and forms.ticked("queued"):
        raise UserError("Type the marks, or choose full, half or no marks.")
    if (group := forms.text("group")) and not forms.ticked("alone"):
        action, others = (
            opened.decide_group(group, question.id, marks, comment),
            request.form.get("others", 0, type=int),
        )
    else:
        action, others = opened.decide_answer(result.student.id, question.id, marks, comment), 0
    who = name_in(opened.state(), result.student.id) + (f" and {counted(others, 'other')}" if others else "")
    line = next(line for line in opened.result(result.student.id).lines if line.question.id == question.id)
    outcome = (
        "no mark yet" if line.points is None else f"{round(line.points, 2):g} of {counted(line.max_points, 'mark')}"
    )
    return decided(action, f"Saved: {outcome} for {who}.")


@pages.post("/files/<key>/owner")
def decide_file(key: str) -> ResponseReturnValue:
    opened, choice = folder(), request.form.get("choice") or forms.text("owner")
    if not choice:
        raise UserError("Type the student's name or id, and choose them from the list.")
    action = opened.decide_file(key, choice)
    if choice == IGNORE:
        return decided(action, "The file is ignored.")
    return decided(action, f"The file belongs to {name_in(opened.state(), opened.result(choice).student.id)}.")


@pages.post("/undo/<int:action>")
def undo(action: int) -> ResponseReturnValue:
    opened, actions = folder(), memory().actions[name()]
    with suppress(ValueError):
        actions.remove(action)
    undone = next((one for one in opened.history() if one.action == action), None) or abort(404)
    opened.undo(action)
    return go(tell(back_address(), [f"Undone. It was: {in_words(undone, opened.state())}."]))


@pages.get("/history")
def history() -> ResponseReturnValue:
    return page("history.html", decisions=paged(folder().history()[::-1]))


@pages.post("/review/copies")
def read_copies() -> ResponseReturnValue:
    copies = required_uploads("copies", new_upload_folder(memory().course), LIST_LIMITS.megabytes)
    opened, address = folder(), back_address()
    before = len(opened.history())
    notes = opened.read_reviews(copies)
    tell(address, [f"Took in {counted(len(opened.history()) - before, 'decision')}."])
    return go(tell(address, notes, "note"))


@pages.post("/review/workbook")
def write_review_file() -> ResponseReturnValue:
    def work(opened: AssignmentFolder, progress: Progress) -> str:
        address = url_for("review.show", assistants=1)
        return tell(address, opened.write_results(progress=progress).notes, "note")

    return work_on("Writing review.xlsx", work)


@pages.get("/review.xlsx")
def review_file() -> ResponseReturnValue:
    return download(FILE_NAME, folder().path / FILE_NAME)
