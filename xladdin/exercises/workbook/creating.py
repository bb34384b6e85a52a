"""Making an exercise from a solved workbook, and changing its plan without a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise
from xladdin.exercises.workbook.choosing import area_to_vary, varied
from xladdin.exercises.workbook.compiling import compile_plan
from xladdin.exercises.workbook.lining_up import misalignment, renamed_sheets
from xladdin.exercises.workbook.opening import open_solved, read_sheet_of, reading, survey_of
from xladdin.exercises.workbook.plan import SHEET, Plan
from xladdin.exercises.workbook.proposing import captions_of, propose
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.sheet_writing import with_plan
from xladdin.exercises.workbook.solved import Solved
from xladdin.exercises.workbook.survey import Survey
from xladdin.exercises.workbook.telling import blank_notes, called, place_notes, unasked_notes
from xladdin.exercises.workbook.withholding import Withholding
from xladdin.files import write_atomic
from xladdin.phrases import counted, some_of
from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.package import Package
from xladdin.spreadsheet.package.parts import CONTENT_TYPE

_PLAIN_WORKBOOK = CONTENT_TYPE.format("sheet.main")


@dataclass(frozen=True, slots=True)
class Created:
    path: Path
    plan: Plan
    notes: tuple[str, ...]
    exercise: Exercise
    """What the file compiles to, until it is edited."""

    def lines(self) -> list[str]:
        asked = sum(question.use == "ask" for question in self.plan.questions)
        varying = [where(entry.area) for entry in self.plan.inputs if entry.vary not in ("fixed", "omit")]
        lines = [f"Wrote {self.path}, with {counted(asked, 'question')}."]
        lines += [f"Each student gets other data in {some_of(varying)}." if varying else "Everyone gets the same data."]
        lines += self.notes
        for keep, heading in (
            (False, "Left out of the handout:"),
            (True, "In the handout, and may give an answer away:"),
        ):
            places = [f"  {called(place)}: {place.note}" for place in self.plan.places if place.keep == keep]
            lines += [heading, *places] if places else []
        return [*lines, f'Open it to change any of this on its xladdin sheet. Then run: xladdin check "{self.path}"']


def new_exercise(target: Path, solved: Path, blank: Path | None = None, vary: Sequence[str] = ()) -> Created:
    """Write the solved workbook with an `xladdin` sheet to `target`, and a copy of the blank beside it."""
    blank_copy = target.with_name(f"{target.stem}.blank.xlsx")
    _refuse_to_overwrite(target, blank, blank_copy)
    model, renamed = _open(solved, blank)
    plan = propose(model, target.stem, blank_copy.name if blank else "")
    if not any(question.use == "ask" for question in plan.questions):
        raise UserError(f"{solved.name} has nothing to mark: {_why_nothing(model)}")
    if vary:
        plan = replace(varied(model, plan, [area_to_vary(model, text) for text in vary]), places=())
        plan = replace(plan, places=tuple(Withholding(model, plan, captions_of(model)).places))
    exercise = compile_plan(target.stem, model, plan)
    if blank and not blank_copy.exists():
        write_atomic(blank_copy, blank.read_bytes())
    write_atomic(target, with_plan(model.survey.content, plan))
    summaries = set(place_notes(plan.places))
    notes = [*blank_notes(model, plan, renamed), *unasked_notes(plan)]
    notes += [note for note in exercise.notes if note not in summaries]
    return Created(target, plan, tuple(notes), exercise)


def _open(solved: Path, blank: Path | None) -> tuple[Solved, dict[str, str]]:
    """The two files, and the new name of each sheet that was renamed to match the blank."""
    survey, theirs = survey_of(solved), survey_of(blank) if blank else None
    if any(sheet.casefold() == SHEET for sheet in survey.sheets):
        raise UserError(f"{solved.name} has a sheet of its own called {SHEET}. Rename that sheet.")
    renamed = renamed_sheets(survey, theirs) if theirs else {}
    survey = _prepared(survey, renamed)
    if blank and theirs and (sign := misalignment(survey, theirs)):
        raise UserError(f"{solved.name} and {blank.name} do not line up: {sign}. Fix that, or leave the blank out.")
    with reading(solved):
        return Solved(survey, theirs), renamed


def _refuse_to_overwrite(target: Path, blank: Path | None, blank_copy: Path) -> None:
    if target.exists():
        raise UserError(f"{target} is already there. Choose another name, or move that file away.")
    if blank and blank.is_file() and blank_copy.exists() and blank_copy.read_bytes() != blank.read_bytes():
        raise UserError(f"{blank_copy} is already there. Choose another name, or move that file away.")


def _prepared(survey: Survey, renamed: dict[str, str]) -> Survey:
    """With the blank's sheet names, and without macros, which an .xlsx cannot hold."""
    if not renamed and survey.package.parts.content_type(survey.package.part) == _PLAIN_WORKBOOK:
        return survey
    package = Package(survey.content)
    package.parts.set_content_type(package.part, _PLAIN_WORKBOOK)
    for link in package.parts.links(package.part, "vbaProject"):
        package.parts.unlink(link)
    for old, new in renamed.items():
        package.rename_sheet(old, new)
    return Survey(package.to_bytes())


def _why_nothing(solved: Solved) -> str:
    if not solved.runs and not (solved.blank and any(entry.formula for entry in solved.blank.cells.values())):
        return (
            "it has no formulas that compute an answer. Results from the Analysis ToolPak, and pasted values, are only "
            "numbers. Work out the answers with formulas, and try again."
        )
    if solved.blank and all(run.in_blank for run in solved.runs):
        return "the blank has all of its formulas too. Check that the two files are not swapped."
    if solved.blank and not any(run.area.sheet in solved.blank.sheets for run in solved.runs):
        return "its formulas are on sheets that the blank does not have. Put them in the cells that students fill in."
    return "its formulas are hidden, give errors or only repeat labels."


def read_plan(path: Path) -> Plan:
    return read_sheet_of(path).plan


def save_plan(path: Path, plan: Plan) -> Exercise:
    """Put another plan on the `xladdin` sheet, if it compiles. A PlanError tells the row and the field at fault."""
    solved = open_solved(path, plan.blank)
    exercise = compile_plan(path.stem, solved, plan)
    write_atomic(path, with_plan(solved.survey.content, plan))
    return exercise


def with_varying(path: Path, plan: Plan, areas: Sequence[Area]) -> Plan:
    """The plan with these cells varying, each in the way that suits it."""
    return varied(open_solved(path, plan.blank), plan, areas)
