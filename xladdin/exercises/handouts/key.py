"""answer-key.xlsx: everyone's answers, and the instructor's own sheets solved for whoever is picked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.handouts.clearing import varying_areas
from xladdin.exercises.handouts.cover import link_text, place, titled_page
from xladdin.exercises.handouts.drawings import remove_chart_caches
from xladdin.exercises.handouts.handout import write_inputs
from xladdin.exercises.handouts.key_data import (
    KeyData,
    Keys,
    Pool,
    everyones_data,
    pools_of,
    position_of,
    upset_by_missing_values,
)
from xladdin.exercises.handouts.leftovers import remove_table_formulas
from xladdin.exercises.handouts.personal_details import remove_personal_details
from xladdin.exercises.handouts.pivot_tables import empty_pivot_tables
from xladdin.exercises.handouts.saved_results import Reach, Recalculated
from xladdin.exercises.matching import cells_of, show_answer
from xladdin.exercises.names import ID_LABEL
from xladdin.exercises.solver import Solver
from xladdin.lms.model import Student
from xladdin.spreadsheet.grid import Area, Cell, Value
from xladdin.spreadsheet.package import Formula, Package, Page
from xladdin.spreadsheet.stored_formulas import as_shown

KEY_SHEET, SOLUTION_SHEET, _DATA_SHEET = "Key", "Worked solution", "Student data"
_WIDTHS = (52, 26, 26, 22, 44)
_PICKER = (3, 2)
_IDENTITY = {"Student id": 16, "Name": 28, "Section": 12}
_PICK = "Pick a student in the yellow cell. This sheet and those after it then show that student's data and solution."
_REFRESH = " PivotTables follow only after Data > Refresh All."
_LOOKED_UP = " Because of missing values, these are looked up and not computed: {}."
_TOO_MUCH = (
    "Pick a student in the yellow cell to see their answers here. The class has too much data for one file, so the"
    " sheets after this one always show the data of {}. To see them solved for another student, copy the data from that"
    " student's handout into the same cells."
)


class _Line(NamedTuple):
    """An input, a step or a question on the sheet of the worked solution."""

    name: str
    label: str
    look: str
    area: Area
    solution: str = ""


def solved_workbook(exercise: Exercise, student: Student, key: Values) -> bytes:
    """The master with one student's data, for the instructor: it still has the private sheets."""
    package = _with_data(exercise, student, key)
    Recalculated(package).save()
    package.drop_unused_texts()
    return package.to_bytes()


def _with_data(exercise: Exercise, student: Student, key: Values) -> Package:
    package = Package(exercise.master)
    write_inputs(package, exercise.inputs, key)
    if exercise.id_cell:
        package.write(exercise.id_cell, student.id)
        package.write(exercise.id_cell.moved(down=1), student.name)
    varying = varying_areas(exercise)
    empty_pivot_tables(package, Reach(package, []), Reach(package, varying))
    remove_table_formulas(package, varying)
    remove_chart_caches(package)
    remove_personal_details(package)
    package.styles.sort_fonts()
    return package


def answer_key(exercise: Exercise, students: Sequence[Student], keys: Keys) -> bytes:
    """`keys` has the same students, in the same order. The file is saved with the first of them picked."""
    first = students[0]
    package = _with_data(exercise, first, keys[first.id])
    results = Recalculated(package)
    results.save(without=results.behind_arrays(varying_areas(exercise)))
    package.drop_unused_texts()
    lines = list(_lines(exercise))
    listing = _listing(package, exercise, students, keys)
    picker = Cell(package.free_sheet_name(SOLUTION_SHEET), *_PICKER)
    data = KeyData(package.free_sheet_name(_DATA_SHEET), students, picker)
    if (pools := everyones_data(exercise, keys)) is not None:
        answers = {line.name: _live_answer(package, line.area.first) for line in lines}
        note = _look_up_data(package, exercise, keys, pools, data)
        if exercise.id_cell:
            sheet = package.sheet(exercise.id_cell.sheet)
            sheet.write_formula(exercise.id_cell, picker.area.reference, first.id)
            sheet.write_formula(exercise.id_cell.moved(down=1), data.student_name, first.name)
    else:
        answers, note = _listed_answers(exercise, keys, listing.name, picker), _TOO_MUCH.format(first.id)
    solution = titled_page(picker.sheet, _WIDTHS, exercise.title, note)
    solution.put(picker.row, 1, ID_LABEL, "caption")
    solution.put(picker.row, 2, first.id, "input", "@")
    solution.put(picker.row, 3, Formula(data.student_name, first.name), "formula", span=3)
    solution.drop_down(picker.area, _listed(listing.name, 1, keys))
    _draw_lines(solution, package, [line for line in lines if line.name in answers], answers)
    package.add_page(listing, 0)
    package.add_page(solution, 1)
    package.add_page(data.page, hidden=True)
    package.open_at(listing.name)
    return package.to_bytes()


def _look_up_data(package: Package, exercise: Exercise, keys: Keys, pools: dict[str, Pool], data: KeyData) -> str:
    """Put look-ups in the place of the inputs that vary. Gives the note that explains the sheet."""
    varying, has_gaps = list(pools), any(None in pool.places for pool in pools.values())
    upset = upset_by_missing_values(exercise, keys, varying) if has_gaps else []
    areas = exercise.areas
    for name, pool in (pools | (pools_of(keys, upset) or {})).items():
        sheet = package.sheet(areas[name].sheet)
        for cell, formula in data.lookups(name, areas[name], pool).items():
            sheet.write_stored(cell, formula.text)
            sheet.save_result(cell, formula.value)
    note = _PICK + _REFRESH * bool(varying and package.parts.reachable("pivotTable"))
    return note + (_LOOKED_UP.format(", ".join(place(areas[name]) for name in upset)) if upset else "")


def _live_answer(package: Package, cell: Cell) -> Formula:
    if package.sheet(cell.sheet).array(cell):
        return Formula(cell.area.reference)  # See `Recalculated.behind_arrays`.
    if package.formula(cell) or package.value(cell) is not None:
        return Formula(cell.area.reference, package.value(cell))
    return Formula(f'IF(ISBLANK({cell.area.reference}),"",{cell.area.reference})', "")


def _listed(sheet: str, column: int, keys: Keys) -> Area:
    return Area(sheet, 2, column, len(keys) + 1, column)


def _columns(exercise: Exercise) -> dict[str, Area]:
    """What the Key sheet lists: the answers, and the single inputs that vary."""
    columns = {question.id: question.area for question in exercise.questions}
    return columns | {entry.name: entry.area for entry in exercise.inputs if entry.area.size == 1 and not entry.fixed}


def _listed_values(exercise: Exercise, keys: Keys) -> Iterator[list[Value]]:
    """For each student, a value for each of `_columns`. A range shows its first cells."""
    ranges = {question.id: question for question in exercise.questions if question.area.size > 1}
    names = list(_columns(exercise))
    for key in keys.values():
        yield [show_answer(ranges[name], key[name]) if name in ranges else cells_of(key[name])[0] for name in names]


def _listing(package: Package, exercise: Exercise, students: Sequence[Student], keys: Keys) -> Page:
    columns = _columns(exercise)
    written = {question.id for question in exercise.questions if question.kind == "written"}
    is_long = [area.size > 1 or name in written for name, area in columns.items()]
    widths = [max(32 if long else 13, len(name) + 5) for name, long in zip(columns, is_long, strict=True)]
    page = Page(package.free_sheet_name(KEY_SHEET), [*_IDENTITY.values(), *widths], grid_lines=True)
    page.is_selected = True
    page.put_row(1, [*_IDENTITY, *columns], "header")
    looks = [("plain", "@")] * len(_IDENTITY) + [
        ("plain", "") if long else ("centred", package.number_format(area.first))
        for area, long in zip(columns.values(), is_long, strict=True)
    ]
    rows = [
        [student.id, student.name or None, student.section or None, *values]
        for student, values in zip(students, _listed_values(exercise, keys), strict=True)
    ]
    for index, look in enumerate(looks):
        page.put_column(2, index + 1, (row[index] for row in rows), *look)
    page.frozen, page.filtered = (1, 2), Area(page.name, 1, 1, len(keys) + 1, len(page.widths))
    return page


def _listed_answers(exercise: Exercise, keys: Keys, sheet: str, picker: Cell) -> dict[str, Formula]:
    row = position_of(picker.area.reference, _listed(sheet, 1, keys))
    entries = zip(_columns(exercise), next(_listed_values(exercise, keys)), strict=True)
    answers = {}
    for column, (name, value) in enumerate(entries, len(_IDENTITY) + 1):
        found = f"INDEX({_listed(sheet, column, keys).reference},{row})"
        answers[name] = Formula(f'IF({found}="","",{found})', value)
    return answers


def _lines(exercise: Exercise) -> Iterator[_Line]:
    """The single inputs that vary, then each question after the steps that it is the first to need."""
    solver, listed = Solver(exercise), _columns(exercise)
    for entry in exercise.inputs:
        if entry.name in listed:
            yield _Line(entry.name, entry.label, "step", entry.area)
    steps = [step for step in exercise.steps if step.label]
    for question in exercise.questions:
        for step in [step for step in steps if step.id in solver.ancestors(question.id)]:
            steps.remove(step)
            yield _Line(step.id, step.label, "step", step.area, step.solution or as_shown(solver.formula(step.id)))
        solution = question.solution if question.solution.startswith("=") else as_shown(solver.formula(question.id))
        yield _Line(question.id, question.prompt, "label", question.area, solution)


def _draw_lines(page: Page, package: Package, lines: list[_Line], answers: dict[str, Formula]) -> None:
    top = _PICKER[0] + 2
    page.frozen, page.heights[top - 1] = (top, 0), 10
    page.put_row(top, ("Question", "Answer", "Where (click to go)", "Name", "Formula"), "header")
    for row, line in enumerate(lines, top + 1):
        answer = answers[line.name]
        page.put(row, 1, line.label + (": first cell" if line.area.size > 1 else ""), line.look)
        page.put(row, 2, answer.value if isinstance(answer.value, str) else None)  # Makes the row high enough.
        page.put(row, 2, answer, "value", package.number_format(line.area.first))
        page.put(row, 3, link_text(line.area), "link", link=line.area)
        page.put(row, 4, line.name, "step")
        page.put(row, 5, line.solution or None, "step")
