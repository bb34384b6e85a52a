"""A dropped class list: who was read, settling a doubtful column, and what it is then used for."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from xladdin.app import forms, own_exercises
from xladdin.app.memory import memory
from xladdin.app.replies import back_address, go, in_background, message_of, tell
from xladdin.app.templating import paged
from xladdin.app.uploads import new_upload_folder, required_uploads
from xladdin.app.views.assignment import path_of, sections
from xladdin.app.views.new_assignment import exercise_file, offer_of
from xladdin.app.wording import isolated
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.issuing import MAX_STUDENTS, Made
from xladdin.assignments.students import numbered_roster, without_grade_file
from xladdin.errors import UserError
from xladdin.lms import ColumnError, Roster, merge_students, name_changes, read_roster, steps_for
from xladdin.phrases import counted, some_of
from xladdin.progress import Progress
from xladdin.spreadsheet.tables import LIST_LIMITS, parse_tables, read_file

pages = Blueprint("roster", __name__, url_prefix="/class")
_FIELDS = ("id", "name", "section")
_SHOWN = 10


@dataclass
class Draft:
    """A class list that has not been used yet. It is for a new assignment's exercise, or for an assignment."""

    exercise: str
    assignment: str
    came_from: str
    paths: list[Path] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    titles: list[str] = field(default_factory=list)
    roster: Roster | None = None
    doubt: ColumnError | None = None

    def read(self) -> None:
        chosen = {f"{name}_column": title for name, title in self.columns.items() if title}
        try:
            self.roster, self.doubt = read_roster(self.paths, **chosen), None
        except ColumnError as error:
            self.roster, self.doubt = None, error
        tables = (table for path in self.paths for table in parse_tables(path.name, read_file(path)))
        self.titles = list(dict.fromkeys(title for table in tables for title in table.titles()))


def _draft(code: str) -> Draft:
    return memory().kept(Draft, code) or abort(404)


@pages.post("")
def drop() -> ResponseReturnValue:
    draft = Draft(request.args.get("exercise", ""), request.args.get("assignment", ""), back_address())
    if draft.assignment:  # Each refuses a name that the course does not have.
        path_of(draft.assignment)
    else:
        exercise_file(draft.exercise)
    if "count" in request.form:
        count = forms.number("count", "The number of students") or 0
        if not (count == int(count) and 0 <= count <= MAX_STUDENTS):
            raise UserError(f"The number of students must be a whole number, up to {MAX_STUDENTS:,}.")
        draft.roster = numbered_roster(int(count))
    else:
        draft.paths = required_uploads("roster", new_upload_folder(memory().course), LIST_LIMITS.megabytes)
        draft.read()
    code = secrets.token_hex(4)
    memory().keep(code, draft)
    return go(url_for(".show", code=code))


@pages.get("/<code>")
def show(code: str) -> ResponseReturnValue:
    draft = _draft(code)
    roster = draft.roster or Roster([])
    return render_template(
        "roster.html",
        code=code,
        draft=draft,
        doubt=message_of(draft.doubt) if draft.doubt else "",
        students=paged(roster.students, _SHOWN),
        sections=sections(roster.students),
        newcomers=_newcomers(draft.assignment, roster) if draft.assignment else "",
        is_earlier=bool(draft.assignment)
        and memory().course.open(path_of(draft.assignment)).is_earlier_download(roster),
        system=steps_for(roster).system,
        suggested=memory().course.free_name(offer_of(draft.exercise).title.replace(":", ",")),
        is_template=bool(draft.exercise) and exercise_file(draft.exercise).suffix == ".toml",
    )


def _newcomers(assignment: str, roster: Roster) -> str:
    """The names of those whom the assignment does not have yet."""
    known = memory().course.open(path_of(assignment)).roster.students
    with suppress(UserError):  # Using the list says what is wrong with it.
        new = merge_students(known, roster.students)[len(known) :]
        return some_of([isolated(student.name or student.id) for student in new], _SHOWN)
    return ""


@pages.post("/<code>/columns")
def choose_columns(code: str) -> ResponseReturnValue:
    draft = _draft(code)
    draft.columns |= {name: request.form[name] for name in _FIELDS if name in request.form}
    draft.roster = None
    draft.read()
    return go(url_for(".show", code=code))


@pages.post("/<code>/make")
def make(code: str) -> ResponseReturnValue:
    draft = _draft(code)
    roster = draft.roster or abort(404)
    template = own_exercises.template_name(exercise_file(draft.exercise))
    path = memory().course.new_assignment(forms.text("name"))
    seed, practice, example = (
        forms.text("seed") or None,
        forms.ticked("practice") or not roster.students,
        not forms.ticked("no-example"),
    )

    def work(progress: Progress) -> Made:
        return AssignmentFolder.make(
            path, template, roster, seed=seed, practice=practice, example=example, progress=progress
        )

    return hand_out(path.name, work)


@pages.post("/<code>/add")
def add(code: str) -> ResponseReturnValue:
    draft = _draft(code)
    roster, opened = draft.roster or abort(404), memory().course.open(path_of(draft.assignment))
    if forms.text("then") == "hand out":
        return hand_out(draft.assignment, lambda progress: opened.issue(roster, progress=progress))
    return go(update_roster(opened, roster, draft.came_from, go_back=forms.text("then") == "go back"))


def update_roster(opened: AssignmentFolder, roster: Roster, address: str, *, go_back: bool = False) -> str:
    before = opened.roster.students
    is_left_out = not go_back and opened.is_earlier_download(roster)
    new = opened.update_roster(roster, go_back=go_back)
    changes = name_changes(before, opened.roster.students)[:_SHOWN]
    tell(address, [f"Check that this is still the same person: {change}." for change in changes], "note")
    if is_left_out:
        way_back = "To go back to it, drop it by itself under Handouts."
        tell(address, [f"{note} {way_back}" for note in without_grade_file(roster).notes], "note")
    elif roster.grade_file:
        tell(address, [f"Marks will go into {roster.grade_file.name}."])
    else:
        tell(address, ["The class list is up to date."])
    if new:
        names = ", ".join(isolated(student.name or student.id) for student in new[:_SHOWN])
        tell(
            address,
            [f"The list has {counted(len(new), 'student')} with no handout ({names}). Add them under Handouts."],
            "note",
        )
    return address


def hand_out(assignment: str, issue: Callable[[Progress], Made]) -> ResponseReturnValue:
    def work(progress: Progress) -> str:
        made, address = issue(progress), url_for("handouts.show", assignment=assignment)
        restored = f" Restored {counted(made.restored, 'lost handout')}." if made.restored else ""
        done = f"Made {counted(made.added, 'new handout')}." if made.added else "Everyone has a handout."
        tell(address, [done + restored if made.total else "Made the practice workbook."])
        return tell(address, [*made.notes, *(line for line in made.advice if line not in made.steps.values())], "note")

    return in_background(f"Making handouts: {isolated(assignment)}", assignment, work)
