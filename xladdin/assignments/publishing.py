"""From the class as it stands to review.xlsx and everything in the results folder."""

from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

import xladdin
from xladdin.assignments.class_state import ClassState
from xladdin.assignments.database import STORE
from xladdin.assignments.mark_changes import MarkChange, PublishedMark, changes_since
from xladdin.assignments.outputs import REPORT, LastPublished, Outputs, source_of
from xladdin.assignments.review_layout import FILE_NAME, Edition, ReviewRecord
from xladdin.assignments.review_merging import review_content, stray_copies
from xladdin.assignments.review_writing import ReviewView
from xladdin.assignments.store import reading, writing
from xladdin.errors import UserError
from xladdin.files import FileInUseError, digest_of, file_stem, write_atomic
from xladdin.lms import Delivery, Mark, hand_back, wants_marked_copies
from xladdin.phrases import some_of
from xladdin.progress import Progress
from xladdin.results.feedback import Feedback, summary_line
from xladdin.results.gradebook import answers_csv, files_csv, gradebook
from xladdin.results.model import FileStatus, Result
from xladdin.results.report import report_page

_MOST_NAMES = 10


class Published(msgspec.Struct):
    """What writing the results came to."""

    results: list[Result]
    files: list[FileStatus]
    notes: list[str] = []
    changes: list[MarkChange] = []
    """The marks that were final before and are different now."""
    stray_copies: list[str] = []
    """Files in the folder that look like copies of review.xlsx, and have not been read."""
    needs_deadline: bool = False
    delivery: Delivery = msgspec.field(default_factory=Delivery)
    failure: UserError | None = None
    """What kept some of the results from being written."""


def publish(state: ClassState, review_as_read: bytes | None, overwrite_marks: bool, progress: Progress) -> Published:
    folder, keys = state.facts.folder, state.facts.keys
    published = Published(state.results, state.files, _notes(state), needs_deadline=state.needs_deadline)
    published.notes += _write_review(state, review_as_read)
    published.notes += _other_stores(folder)
    published.stray_copies = stray_copies(folder)
    outputs = Outputs(folder)
    if copy := outputs.write_editable("results/gradebook.xlsx", gradebook(state.results, state.files, keys.brief)):
        published.notes.append(
            f"The gradebook had been edited; that copy is kept as {copy}. Change marks in {FILE_NAME}."
        )
    outputs.write("results/answers.csv", answers_csv(state.results, keys.brief))
    outputs.write("results/files.csv", files_csv(state.files))
    outputs.write(REPORT, report_page(state.exercise.title, state.results, state.files))
    marks = _write_feedback(state, outputs, progress)
    _write_upload(state, marks, overwrite_marks, outputs, published)
    if outputs.locked:
        names = some_of(outputs.locked)
        published.failure = UserError(f"Cannot write {names}. Close it in Excel and try again; no mark is lost.")
    with writing(folder, class_changes=False) as store:
        outputs.save_in(store)
        published.changes, entries = changes_since(store.published_marks(PublishedMark), state)
        store.add_published_marks(entries)
        if not published.failure:
            store.put_record(LastPublished(state.facts.class_changes, state.decisions.last_action))
    return published


def _notes(state: ClassState) -> list[str]:
    notes = list(state.late_notes)
    if late := [
        f"{r.student.id} ({r.lateness}{', excused' if r.excused else ''})" for r in state.results if r.lateness
    ]:
        penalty = state.facts.settings.late_penalty
        charge = f"Each started day costs {penalty:g}% of the maximum." if penalty else "No penalty is set."
        notes.append(f"Late work: {some_of(late, _MOST_NAMES)}. {charge}")
    if outdated := [result.student.id for result in state.results if result.outdated]:
        notes.append(
            f"The file of {some_of(outdated, _MOST_NAMES)} has changed since you decided."
            f" Your decisions still apply; {FILE_NAME} shows which."
        )
    if needed := [one.file.label for one in state.files_needed]:
        notes.append(
            f"An earlier release did not keep these files, so give them again to have the corrected questions marked:"
            f" {some_of(needed, _MOST_NAMES)}. {FILE_NAME} lists all their students."
        )
    return notes


def _other_stores(folder: Path) -> list[str]:
    """A sync program leaves one when the folder was used on two computers at once."""
    return [
        f"{path.name} is another copy of {STORE}, and is not used. It may hold files or decisions from another"
        " computer. Give those again here, then move that copy out of the folder."
        for path in sorted(folder.glob("assignment?*.sqlite"))
    ]


def _write_review(state: ClassState, as_read: bytes | None) -> list[str]:
    folder, view = state.facts.folder, ReviewView(state)
    with reading(folder) as store:
        record = store.record(ReviewRecord)
    if as_read is not None and (view.code, digest_of(as_read)) == (record.written, record.digest):
        return []
    content = view.workbook()
    with writing(folder, class_changes=False) as store:
        store.put_edition(view.code, store.edition(Edition, view.code) or view.edition)
    if review_content(folder) != as_read:
        return [f"{FILE_NAME} was saved while the marks were being made. Grade again to have it read."]
    try:
        write_atomic(folder / FILE_NAME, content)
    except FileInUseError:
        # Its decisions were read, and the marks do not depend on writing it.
        return [f"{FILE_NAME} is open, so it does not list anything new. Close it and grade again for that."]
    with writing(folder, class_changes=False) as store:
        record, digest = store.record(ReviewRecord), digest_of(content)
        store.put_record(
            replace(record, written=view.code, digest=digest, read=(*record.read, digest), still_open=None)
        )
    return []


def _write_feedback(state: ClassState, outputs: Outputs, progress: Progress) -> dict[str, Mark]:
    """Write each student's page, and marked copy if wanted. Returns what goes back to the LMS."""
    facts, settings = state.facts, state.facts.settings
    feedback = Feedback(state.exercise, facts.keys.whole, solutions=settings.solutions)
    with_copies = settings.marked_copies
    if with_copies is None:
        with_copies = wants_marked_copies(facts.roster, (result.sender for result in state.results))
    wording = [state.exercise.title, *((question.part, question.prompt) for question in state.exercise.questions)]
    common = source_of(xladdin.__version__, wording, settings.solutions and facts.scheme.exercise_code)
    sources = {file_stem(result.student.id): _source(common, result) for result in state.results}
    pages = {f"results/feedback/{stem}.html": source for stem, source in sources.items()}
    names = (f"results/marked/{_copy_name(result)}" for result in state.results)
    outputs.remove_outdated(pages | dict(zip(names, sources.values(), strict=True)))
    marks, copies = {}, []
    for done, (result, (stem, source)) in enumerate(zip(state.results, sources.items(), strict=True), 1):
        page = outputs.refresh(f"results/feedback/{stem}.html", source, partial(feedback.page, result))
        copy = _marked_copy(facts.folder, outputs, feedback, result, source) if with_copies else None
        copies += [_copy_name(result)] if copy else []
        if result.share is None:
            marks[result.student.id] = Mark(None, sender=result.sender)
        else:
            marks[result.student.id] = Mark(result.share, summary_line(result), page, result.sender, copy)
        progress("Writing feedback", done, len(sources))
    outputs.keep_only("results/feedback", [f"{stem}.html" for stem in sources])
    outputs.keep_only("results/marked", copies)
    return marks


def _source(common: str, result: Result) -> str:
    lines = [
        (line.answer, line.feedback, line.points, line.max_points, line.decided, line.comment) for line in result.lines
    ]
    total = result.status, result.points, result.comment, result.added, result.added_comment
    return source_of(
        common, result.student, result.digest, lines, total, result.lateness, result.excused, result.penalty
    )


def _marked_copy(folder: Path, outputs: Outputs, feedback: Feedback, result: Result, source: str) -> bytes | None:
    if not result.file or result.share is None:
        return None
    with reading(folder) as store:
        content = store.content(result.file.file.digest)
    if content is None:
        return None
    name = f"results/marked/{_copy_name(result)}"
    return outputs.refresh(name, source, partial(feedback.marked_copy, result, content)) or None


def _copy_name(result: Result) -> str:
    has_macros = result.file and result.file.file.label.lower().endswith(".xlsm")
    return file_stem(result.student.id) + (".xlsm" if has_macros else ".xlsx")


def _write_upload(
    state: ClassState, marks: dict[str, Mark], overwrite_marks: bool, outputs: Outputs, published: Published
) -> None:
    facts = state.facts
    with reading(facts.folder) as store:
        exported = store.exports()
    try:
        published.delivery = hand_back(
            facts.roster,
            marks,
            grade_column=facts.settings.grade_column,
            exported=exported,
            overwrite_marks=overwrite_marks,
        )
    except UserError as error:
        error.args = (f"The marks are made, but not the upload. {error}",)
        published.failure = error
    with writing(facts.folder, class_changes=False) as store:
        store.add_exports(published.delivery.exported)
    outputs.replace_folder("results/upload", published.delivery.files)
