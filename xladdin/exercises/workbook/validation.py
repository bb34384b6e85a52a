"""The faults that a plan can have, each traced to one field of one row."""

import re
from collections.abc import Sequence
from itertools import combinations

from xladdin.errors import UserError
from xladdin.exercises.workbook.plan import Place, Plan, PlanError, PlannedInput, PlannedMistake, PlannedQuestion, Row
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.solved import Solved
from xladdin.exercises.workbook.survey import Survey
from xladdin.exercises.workbook.withholding import Withholding
from xladdin.spreadsheet.grid import Area

_NAME = re.compile("[a-z][a-z0-9_]{0,59}")
_LARGEST_RANGE = 200_000


def validate(solved: Solved, plan: Plan) -> None:
    placed: list[PlannedQuestion | PlannedInput | Place] = [*plan.questions, *plan.inputs, *plan.places]
    for entry in placed:
        _check_area(solved, entry)
    _check_names([*plan.questions, *plan.inputs])
    _check_overlaps([*(row for row in plan.questions if row.use == "ask" or not row.chart), *plan.inputs])
    for question in plan.questions:
        _check_numbers(question)
        _check_cells(solved, question)
    for planned in plan.inputs:
        _check_span(planned)
    for mistake in plan.mistakes:
        _check_mistake(plan, mistake)
    if not any(question.use == "ask" for question in plan.questions):
        raise UserError('No question is asked. On the xladdin sheet, set Use to "ask" for at least one.')


def _need(condition: object, entry: Row, field: str, message: str) -> None:
    if not condition:
        raise PlanError(entry, field, message)


def _check_area(solved: Solved, entry: PlannedQuestion | PlannedInput | Place) -> None:
    sheet = entry.area.sheet
    _need(sheet in solved.survey.sheets, entry, "area", f'There is no sheet "{sheet}".')
    _need(
        entry.area.size <= _LARGEST_RANGE,
        entry,
        "area",
        f"{where(entry.area)} is too large. Give only the cells in use.",
    )
    if isinstance(entry, PlannedQuestion) and entry.use != "drop":
        _need(sheet in solved.handout.sheets, entry, "area", f'The blank has no sheet "{sheet}".')


def _check_names(entries: Sequence[PlannedQuestion | PlannedInput]) -> None:
    taken = set()
    for entry in entries:
        field, name = ("id", entry.id) if isinstance(entry, PlannedQuestion) else ("name", entry.name)
        rule = "Give a name of the letters a to z, digits and _, with a letter first, such as mean_age."
        _need(_NAME.fullmatch(name), entry, field, rule)
        _need(name not in taken and name != "all", entry, field, f'The name "{name}" is already in use.')
        taken.add(name)


def _check_overlaps(entries: Sequence[PlannedQuestion | PlannedInput]) -> None:
    for first, second in combinations(entries, 2):
        if first.area.overlaps(second.area):
            name = first.id if isinstance(first, PlannedQuestion) else first.name
            raise PlanError(second, "area", f"{where(second.area)} overlaps {name}, which is {where(first.area)}.")


def _check_numbers(question: PlannedQuestion) -> None:
    for field in ("points", "tolerance", "relative_tolerance"):
        _need((getattr(question, field) or 0) >= 0, question, field, "This cannot be negative.")
    for field in ("relative_tolerance", "typed_share"):
        _need(0 <= (getattr(question, field) or 0) <= 1, question, field, "Give a share from 0% to 100%.")


def _check_cells(solved: Solved, question: PlannedQuestion) -> None:
    area = question.area
    if question.chart and question.use == "give":
        shown = _has_chart(solved.handout, area) or not _has_chart(solved.survey, area)
        _need(shown, question, "use", "The blank lacks this chart. To give it, copy it into the blank.")
    if question.use != "ask":
        return
    _need(not solved.handout.is_out_of_sight(area), question, "area", f"Students cannot see {where(area)}. Unhide it.")
    runs = solved.runs_in(area)
    _need(not any(run.random for run in runs), question, "area", f"{where(area)} draws random data, so it is an input.")
    for array in {solved.survey.cells[cell].array for run in runs for cell in area.shared_with(run.area).cells()}:
        whole = array is None or area.shared_with(array) == array
        _need(whole, question, "area", f"One formula fills all of {array and where(array)}. Give that whole range.")
    if question.kind not in ("written", "choice"):
        _need(runs, question, "area", _no_formula(solved, area))
    elif question.kind == "choice":
        _need(area.size == 1, question, "kind", "A choice is one cell.")
        _need(
            area.first in solved.survey.cells, question, "area", f"{where(area)} is empty. Put the right choice there."
        )


def _has_chart(survey: Survey, area: Area) -> bool:
    return any(drawn.is_chart and drawn.area.overlaps(area) for drawn in survey.drawn)


def _no_formula(solved: Solved, area: Area) -> str:
    if area.first in solved.rewritten and solved.blank:
        return f"The blank already has the value of {where(area)}. Delete it there."
    return f'{where(area)} has no formula. For a typed answer, set Kind to "written" or "choice".'


def _check_span(entry: PlannedInput) -> None:
    if entry.vary == "numbers":
        missing = "low" if entry.low is None else "high"
        _need(
            (entry.low is None) == (entry.high is None), entry, missing, "Give both the lowest and the highest value."
        )
        _need((entry.low or 0) <= (entry.high or 0), entry, "high", "The highest value is below the lowest.")
        _need(entry.step is None or entry.step > 0, entry, "step", "The step must be above 0.")
    else:
        _need(
            entry.low is None or entry.vary != "rows",
            entry,
            "vary",
            'Only "numbers" uses a lowest and a highest value.',
        )


def _check_mistake(plan: Plan, mistake: PlannedMistake) -> None:
    question = next((question for question in plan.questions if question.id == mistake.question), None)
    _need(question, mistake, "question", f'No question has the name "{mistake.question}".')
    _need(question and question.kind != "written", mistake, "question", "A written question has no known mistakes.")
    _need(mistake.formula.removeprefix("=").strip(), mistake, "formula", "Give the wrong formula.")
    _need("#REF!" not in mistake.formula, mistake, "formula", "The formula refers to cells that were deleted.")
    _need(mistake.feedback, mistake, "feedback", "Say what the student should read.")
    _need(0 <= mistake.share <= 1, mistake, "share", "Give a share from 0% to 100%.")


def validate_withholding(solved: Solved, plan: Plan, withheld: Withholding) -> None:
    """Nothing that students need may be taken out of the handout."""
    needed = [row.area for row in plan.questions if row.use == "ask"]
    needed += [entry.area for entry in plan.inputs if entry.vary != "omit"]
    read = solved.cells_read(withheld.asked_runs, solved.constants)
    for place in plan.places:
        if place.keep:
            continue
        if place.what == "sheet":
            sheet = place.area.sheet
            in_use = any(area.sheet == sheet for area in needed) or withheld.is_needed(sheet)
            _need(not in_use, place, "keep", f'The handout needs the sheet "{sheet}". Keep it, or drop what uses it.')
        elif place.what == "cells":
            in_use = any(map(place.area.overlaps, (entry.area for entry in plan.inputs))) or any(
                map(place.area.contains, read)
            )
            _need(
                not in_use,
                place,
                "keep",
                f'{where(place.area)} is an input. To leave it out, set its Varies to "omit".',
            )
