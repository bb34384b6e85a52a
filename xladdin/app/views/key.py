"""Correcting the key: first seeing whose marks would change, then applying it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from flask import abort, request, url_for
from flask.typing import ResponseReturnValue

from xladdin.app import forms, own_exercises
from xladdin.app.memory import memory
from xladdin.app.replies import download, go, tell
from xladdin.app.templating import paged
from xladdin.app.uploads import new_upload_folder, required_uploads
from xladdin.app.views.assignment import assignment_pages, decided, folder, name, page, question_called, work_on
from xladdin.app.wording import key_formula
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.revising import Revision, corrected_file
from xladdin.assignments.rulings import changes_by_ruling
from xladdin.authoring.correcting import Correction, as_it_is, corrected, with_corrections
from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise
from xladdin.phrases import counted
from xladdin.progress import Progress
from xladdin.spreadsheet.tables import DATA_LIMITS

pages = assignment_pages("key")
_RIGHT = ("correct", "follow_through")
"""With both, a fault in the key lowers the share of its own question, and not of those that follow from it."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A correction that has been tried, and not applied."""

    template: str | Exercise
    revision: Revision
    versions: tuple[str, ...]
    """The assignment's versions when it was tried."""


@pages.get("/key")
def show() -> ResponseReturnValue:
    state = folder().state()
    marked = [result.lines for result in state.results if result.file]
    right = [sum(line.answer.verdict in _RIGHT for line in lines) / len(marked) for lines in zip(*marked, strict=True)]
    source = _source(state.exercise)
    file_name = state.exercise.name + source.suffix if source else ""
    return page("key.html", right=right, key_formula=key_formula, file_name=file_name)


def _source(exercise: Exercise) -> Path | None:
    """The exercise's file: as it was last corrected, or else as it was issued."""
    latest, issued = corrected_file(folder().path), memory().course.exercise_file(exercise.name)
    if latest and memory().course.contains(latest):
        return latest
    return issued if issued and (issued.suffix == ".toml") == (exercise.source == "toml") else None


@pages.get("/key/file")
def file() -> ResponseReturnValue:
    exercise = folder().state().exercise
    source = _source(exercise) or abort(404)
    content = source.read_bytes() if exercise.source == "toml" else with_corrections(source, exercise)
    return download(exercise.name + source.suffix, content)


@pages.get("/key/question")
def question() -> ResponseReturnValue:
    found = question_called(request.args["question"])
    return page("question.html", question=found, now=as_it_is(folder().state().exercise, found.id))


@pages.post("/key/question")
def try_question() -> ResponseReturnValue:
    exercise, question_id = folder().state().exercise, question_called(request.args["question"]).id
    now = as_it_is(exercise, question_id)
    correction = Correction(
        forms.text("prompt"),
        now.formula and forms.formula("formula"),
        forms.number("points", "The marks") or 0,
        forms.number("tolerance", "The tolerance"),
        [forms.text(f"feedback-{place}") for place in range(len(now.feedback))],
    )
    return _try(corrected(exercise, question_id, correction))


@pages.post("/key/file")
def try_file() -> ResponseReturnValue:
    path = own_exercises.main_file(required_uploads("key", new_upload_folder(memory().course), DATA_LIMITS.megabytes))
    if path.suffix.lower() not in (".toml", ".xlsx", ".xlsm"):
        raise UserError(f"{path.name} is not an exercise. Drop the corrected .xlsx workbook or .toml template here.")
    if path.suffix.lower() != ".toml" and not own_exercises.has_plan(path):
        raise UserError(
            f"{path.name} lacks the sheet xladdin, which lists the questions."
            " Download the workbook from this page, correct that one, and drop it here."
        )
    _add_companions(path)
    return _try(own_exercises.template_name(path))


def _add_companions(path: Path) -> None:
    """The blank version and the data files need not be dropped again."""
    exercise = folder().state().exercise
    source = memory().course.own_exercises().get(exercise.name)
    for other in source.parent.iterdir() if source else ():
        if other.is_file() and memory().course.contains(other) and not (path.parent / other.name).exists():
            shutil.copy(other, path.parent)


def _try(template: str | Exercise) -> ResponseReturnValue:
    def work(opened: AssignmentFolder, progress: Progress) -> str:
        revision = opened.revise(template, dry_run=True, progress=progress)
        if not revision.is_new:
            raise UserError("That is the same as the key in use, so nothing would change.")
        memory().keep(name(), Proposal(template, revision, opened.settings.versions))
        return url_for("key.preview")

    return work_on("Trying the correction", work)


@pages.get("/key/preview")
def preview() -> ResponseReturnValue:
    proposal = memory().kept(Proposal, name())
    if proposal is None:
        return go(url_for(".show"))
    return page(
        "preview.html", revision=proposal.revision, changes=paged(proposal.revision.changes), key_formula=key_formula
    )


@pages.post("/key/apply")
def apply() -> ResponseReturnValue:
    proposal = memory().kept(Proposal, name())
    if proposal is None or proposal.versions != folder().settings.versions:
        memory().forget(Proposal, name())
        return go(tell(url_for(".show"), ["The key has changed since you tried this correction. Try it again."], "bad"))

    def work(opened: AssignmentFolder, progress: Progress) -> str:
        revision, address = opened.revise(proposal.template, progress=progress), url_for("key.show")
        memory().forget(Proposal, name())
        changed = counted(len(revision.changes), "mark") if revision.changes else "no final mark"
        tell(address, [f"The key is corrected, and {changed} changed."])
        return tell(address, revision.notes, "note")

    return work_on("Correcting the key", work)


@pages.get("/key/ruling")
def preview_ruling() -> ResponseReturnValue:
    found, ruling = question_called(request.args["question"]), request.args.get("ruling", "")
    changes = changes_by_ruling(folder().state(), found.id, ruling or None)
    return page("preview.html", revision=None, question=found, ruling=ruling, changes=paged(changes))


@pages.post("/key/ruling")
def rule() -> ResponseReturnValue:
    action = folder().decide_question(request.args["question"], forms.text("ruling"))
    return decided(action, "Saved. Everyone's marks follow it.", url_for(".show"))
