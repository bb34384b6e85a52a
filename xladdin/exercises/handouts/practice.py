"""practice.xlsx: a handout with data of its own, which ticks right answers and gives hints."""

from collections.abc import Collection
from itertools import groupby

from msgspec.structs import replace

from xladdin.exercises.exercise import Exercise, Question, Values
from xladdin.exercises.handouts.cover import HAND_IN, HEADER_ROW
from xladdin.exercises.handouts.handout import empty_handout, write_inputs
from xladdin.exercises.handouts.practice_checks import CROSS, TICK, Checks, has_right_to_left_hints, in_order
from xladdin.exercises.handouts.practice_data import PRACTICE_ID, checkable, practice_key, typical_keys
from xladdin.exercises.handouts.saved_results import Recalculated
from xladdin.exercises.matching import usual_size
from xladdin.exercises.names import ID_PROPERTY, PRACTICE_TOKEN
from xladdin.exercises.solver import Solver
from xladdin.exercises.sources import data_source
from xladdin.spreadsheet.formulas import literal
from xladdin.spreadsheet.grid import Area, Cell
from xladdin.spreadsheet.looks import GREEN, LOOKS, RED, height_for
from xladdin.spreadsheet.package import Package, Sheet, features
from xladdin.spreadsheet.package.properties import set_property

_CHECKS_SHEET = "Checks"
_MESSAGE_WIDTH = 48
_BESIDE = "A tick or a hint shows beside each answer."
_IN_THE_LIST = "An answer turns green when it is right and red when it is not, and the list below gives a hint."
_NO_MARKS = "This practice file has other data than yours and earns no marks: hand in your own handout."
_NOT_CHECKED = "Not checked in this practice file."


def practice_workbook(exercise: Exercise, seed: str, keys: Collection[Values]) -> bytes:
    """`keys` are the students'. Raises UserError if no other data can be found."""
    source = data_source(exercise)
    key = practice_key(source, seed, keys)
    package, id_cell = empty_handout(exercise, PRACTICE_TOKEN)
    write_inputs(package, exercise.inputs, key)
    package.write(id_cell, PRACTICE_ID)
    set_property(package, ID_PROPERTY, PRACTICE_ID)
    _say_it_is_practice(package.sheet(id_cell.sheet), _BESIDE if exercise.id_cell else _IN_THE_LIST)
    messages = _add_checks(package, source.solver, key, keys)
    if exercise.id_cell:
        _show_beside_answers(package, exercise, messages)
    else:
        _show_in_the_list(package, exercise, messages, package.sheet(id_cell.sheet))
    Recalculated(package).save()
    package.drop_unused_texts()
    return package.to_bytes()


def _say_it_is_practice(sheet: Sheet, how: str) -> None:
    for cell in sheet.cells():
        text = sheet.value(cell)
        if isinstance(text, str) and text.endswith(HAND_IN):
            sheet.write(cell, f"{text.partition(' ')[0]}  {how} {_NO_MARKS}")
            features.heighten_row(sheet, cell.row, height_for(how + _NO_MARKS, _width(sheet, cell)))


def _add_checks(package: Package, solver: Solver, key: Values, keys: Collection[Values]) -> dict[str, str]:
    """For each question, a formula that gives its message."""
    exercise = solver.exercise
    solver.prepare(key)
    not_yet = "Not yet. Compare with the worked example." if exercise.example_sheet else "Not yet."
    checks = Checks(package.free_sheet_name(_CHECKS_SHEET), not_yet)
    messages = {q.id: f'IF(COUNTA({q.area.reference})=0,"",{literal(_NOT_CHECKED)})' for q in exercise.questions}
    some = typical_keys(keys)
    for name, expected in checkable(solver, key, keys).items():
        question = replace(solver.questions[name], scale=usual_size(expected, [other[name] for other in some]))
        messages[question.id] = checks.add(question, expected, solver.mistakes(question)).reference
    package.add_page(checks.page, hidden=True)
    return messages


def _last_column(sheet: Sheet, row: int | None = None) -> int:
    """Of the whole sheet, or of one row."""
    areas = [cell.area for cell in sheet.cells()] + features.merged_areas(sheet)
    return max(area.right for area in areas if row is None or area.top <= row <= area.bottom)


def _width(sheet: Sheet, cell: Cell) -> float:
    merged = next((area for area in features.merged_areas(sheet) if area.first == cell), cell.area)
    return sum(features.column_width(sheet, column) for column in range(merged.left, merged.right + 1))


def _show_beside_answers(package: Package, exercise: Exercise, messages: dict[str, str]) -> None:
    """In the place of the note beside a single answer, or else right of everything on the answers' row."""
    free = {sheet.name: _last_column(sheet) + 1 for sheet in package.sheets() if any(sheet.cells())}
    by_place = sorted(exercise.questions, key=lambda question: question.area)
    for (name, row), found in groupby(by_place, key=lambda question: question.area[:2]):
        sheet, questions = package.sheet(name), list(found)
        beside = Cell(name, row, questions[-1].area.right + 1)
        note = sheet.value(beside)
        if len(questions) == 1 and isinstance(note, str) and beside in (a.first for a in features.merged_areas(sheet)):
            cell, formula = beside, _or_note(questions[0], messages[questions[0].id], note)
        else:
            features.set_column_width(sheet, free[name], _MESSAGE_WIDTH)
            formula = "&".join(_named(question, messages[question.id], len(questions) > 1) for question in questions)
            room = Area(name, row, _last_column(sheet, row) + 1, row, free[name])
            if room.width > 1:
                features.merge(sheet.root, room)
            cell = room.first
        _show(package, cell, formula, questions)
        _colour(package, cell.area, cell.address)


def _or_note(question: Question, message: str, note: str) -> str:
    return f'IF({message}="",{literal(in_order(question, note))},{message})'


def _named(question: Question, message: str, is_one_of_several: bool) -> str:
    if not is_one_of_several:
        return message
    heading = (question.labels and question.labels.column) or question.area.address
    return f'IF({message}="","",{literal(heading + ": ")}&{message}&"   ")'


def _show_in_the_list(package: Package, exercise: Exercise, messages: dict[str, str], cover: Sheet) -> None:
    """The instructor's sheets get only colours. The hints take the place of the marks on the added sheet."""
    column = _last_column(cover)
    features.set_column_width(cover, column, _MESSAGE_WIDTH)
    cover.write(Cell(cover.name, HEADER_ROW, column), "Precision, then a tick or a hint")
    for row, question in enumerate(exercise.questions, HEADER_ROW + 1):
        cell, message = Cell(cover.name, row, column), messages[question.id]
        _show(package, cell, _or_note(question, message, str(cover.value(cell))), [question], look="label")
        # A conditional format reaches another sheet only through a name.
        package.define(f"check_{question.id}", cell.area)
        _colour(package, question.area, f"check_{question.id}", filled=True)
    hints = Area(cover.name, HEADER_ROW + 1, column, HEADER_ROW + len(exercise.questions), column)
    _colour(package, hints, hints.first.address)


def _show(package: Package, cell: Cell, formula: str, questions: list[Question], look: str = "hint") -> None:
    sheet = package.sheet(cell.sheet)
    hints = [mistake.feedback for question in questions for mistake in question.mistakes]
    longest = max(hints, key=len, default="")
    sheet.write_formula(cell, formula)
    sheet.set_style(cell, package.styles.look(look, right_to_left=any(map(has_right_to_left_hints, questions))))
    if longest:
        features.heighten_row(sheet, cell.row, height_for(f"{CROSS} A1000: {longest}", _width(sheet, cell)))


def _colour(package: Package, area: Area, message: str, *, filled: bool = False) -> None:
    for sign, colour, look in ((CROSS, RED, "no marks"), (TICK, GREEN, "full marks")):
        highlight = package.styles.highlight(colour, LOOKS[look].fill if filled else "", bold=sign == TICK)
        rule = f'ISNUMBER(FIND("{sign}",{message}))'
        features.highlight_when(package.sheet(area.sheet).root, area.address, rule, highlight)
