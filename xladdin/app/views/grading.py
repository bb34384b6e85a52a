"""Taking in submissions, and what came of them."""

from pathlib import Path, PurePosixPath

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from xladdin.app.memory import memory
from xladdin.app.replies import download, sandboxed, tell
from xladdin.app.sheets import SheetDrawer
from xladdin.app.templating import paged
from xladdin.app.uploads import Inbox
from xladdin.app.views.assignment import assignment_pages, folder, lms_steps, name, page, work_on
from xladdin.app.views.roster import update_roster
from xladdin.app.wording import isolated
from xladdin.assignments.folder import AssignmentFolder
from xladdin.errors import BusyError, UserError
from xladdin.grading.collect.intake import find_files
from xladdin.lms import read_roster
from xladdin.phrases import counted
from xladdin.progress import Progress
from xladdin.results.report import report_values

pages = assignment_pages("grading")
_MOST_NAMED = 3


@pages.get("/grade")
def show() -> ResponseReturnValue:
    return page("grade.html", steps=lms_steps())


@pages.post("/grade")
def grade() -> ResponseReturnValue:
    memory().jobs.refuse_if_busy(name())
    if not folder().state().results:
        raise UserError("This assignment has no students yet. Add them under Handouts first.")
    Inbox(memory().course, name()).receive("submissions")
    return work_on("Grading", _mark)


@pages.post("/grade/finish")
def finish() -> ResponseReturnValue:
    return work_on("Grading", _mark)


def _mark(opened: AssignmentFolder, progress: Progress) -> str:
    inbox, new = Inbox(memory().course, name()), 0
    known = {one.file.key for one in opened.state().files} if opened.has_work() else set()
    for batch in inbox.batches():
        paths = [path for path in sorted(batch.iterdir()) if not _take_as_grade_file(opened, path)]
        if find_files(paths, opened.path, lambda _: False):
            new += opened.add_submissions(paths, progress)
        inbox.discard(batch)
    opened.mark(progress)
    skipped = [one for one in opened.state().files if one.status == "skipped" and one.file.key not in known]
    lines = [f"{isolated(one.file.label)} was not counted. {one.reason}" for one in skipped[:_MOST_NAMED]]
    if len(skipped) > _MOST_NAMED:
        lines.append(f"The list of files has {len(skipped) - _MOST_NAMED} more that were not counted.")
    address = tell(url_for("grading.show"), lines, "note", "submissions")
    if skipped and len(skipped) >= new:
        return f"{address}#submissions"
    return tell(address, [f"Took in {counted(new, 'new file')}." if new else "There were no new files."])


def _take_as_grade_file(opened: AssignmentFolder, path: Path) -> bool:
    """The LMS's file for marks is downloaded with the submissions, and so is often dropped with them."""
    try:
        roster = read_roster([path]) if path.suffix.lower() == ".csv" else None
    except UserError:
        return False
    if roster is None or roster.grade_file is None:
        return False
    try:
        update_roster(opened, roster, url_for("grading.show"))
    except BusyError:
        raise
    except UserError as error:
        tell(url_for("grading.show"), [f"{path.name} was not used. {error}"], "bad")
    return True


@pages.get("/report")
def report() -> ResponseReturnValue:
    state = folder().state()
    return page("class_report.html", **report_values(state.results, state.files))


@pages.get("/report.html")
def report_page() -> ResponseReturnValue:
    return sandboxed(folder().report_page())


@pages.get("/files")
def files() -> ResponseReturnValue:
    order = ("review", "skipped", "graded")
    return page("files.html", files=paged(sorted(folder().state().files, key=lambda one: order.index(one.status))))


@pages.get("/files/<key>/download")
def file(key: str) -> ResponseReturnValue:
    return download(PurePosixPath(folder().file(key).label).name, _content(key))


@pages.get("/files/<key>")
def sheets(key: str) -> ResponseReturnValue:
    status = next((one for one in folder().state().files if one.file.key == key), None) or abort(404)
    if status.marking.problem:  # Only what the grader's guarded workers could read is opened here.
        return page("workbook.html", status=status, drawn=None)
    drawer = SheetDrawer(_content(key))
    sheet = request.args.get("sheet", "")
    drawn = drawer.whole(sheet if sheet in drawer.sheets else drawer.sheets[0])
    return page("workbook.html", status=status, sheets=drawer.sheets, drawn=drawn)


def _content(key: str) -> bytes:
    content = folder().file_content(key)
    if content is None:
        raise UserError("This file was not kept: it could not be read, or an earlier release of xladdin marked it.")
    return content
