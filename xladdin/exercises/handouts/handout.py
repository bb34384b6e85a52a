"""The workbook that a student gets."""

from collections import Counter
from collections.abc import Iterable

from xladdin.exercises import names
from xladdin.exercises.exercise import Exercise, Input, Question, Values
from xladdin.exercises.handouts.clearing import without_answers
from xladdin.exercises.handouts.cover import COVER_SHEET, cover_page
from xladdin.exercises.handouts.saved_results import Recalculated
from xladdin.exercises.matching import cells_of
from xladdin.lms.model import Student
from xladdin.spreadsheet.grid import Cell, Value
from xladdin.spreadsheet.package import Package
from xladdin.spreadsheet.package.features import (
    add_drop_down,
    choice_list,
    heighten_row,
    is_protected,
    is_validated,
    reveal,
)
from xladdin.spreadsheet.package.properties import set_property
from xladdin.spreadsheet.package.stamp import Stamp

_PLACEHOLDER = "STUDENT-ID-PLACEHOLDER"
_UNUSABLE = ("@", ";;;")
"""Number formats in which a formula is taken for text, or its result is not shown."""
_MOST_RESULTS, _MOST_CELLS_READ = 500, 5000
"""With more formulas that read a student's data, or more data for them, the spreadsheet is left to compute them."""


class Handouts:
    """Builds the workbook once, without anyone's data, and fills it for each student."""

    def __init__(self, exercise: Exercise, token: str) -> None:
        self._exercise, self._token = exercise, token
        self._fixed = [entry for entry in exercise.inputs if entry.fixed]
        self._form: _Form | None = None
        self._fixed_values: list[object] = []

    def for_student(self, student: Student, inputs: Values) -> bytes:
        """The same student and inputs give the same bytes."""
        fixed_values = [inputs[entry.name] for entry in self._fixed]
        if self._form is None or fixed_values != self._fixed_values:
            package, id_cell = empty_handout(self._exercise, self._token)
            write_inputs(package, self._fixed, inputs)
            varying = [entry for entry in self._exercise.inputs if not entry.fixed]
            self._form, self._fixed_values = _Form(package, id_cell, varying), fixed_values
        return self._form.fill(student, inputs)


def empty_handout(exercise: Exercise, token: str) -> tuple[Package, Cell]:
    """A handout that still lacks its student and their data, and the cell for the id."""
    package = without_answers(exercise)
    for question in exercise.questions:
        _prepare_answer(package, question)
    for hint in exercise.hints:
        package.write(hint.cell, hint.text)
        heighten_row(package.sheet(hint.cell.sheet), hint.cell.row, hint.height)
    id_cell = exercise.id_cell
    if id_cell is None:
        page, id_cell = cover_page(exercise, package.free_sheet_name(COVER_SHEET))
        package.add_page(page)
    package.open_at(id_cell.sheet)
    package.write(id_cell.moved(down=2), token)
    package.define(names.ID_NAME, id_cell.area)
    package.define(names.TOKEN_NAME, id_cell.moved(down=2).area)
    for entry in exercise.inputs:
        package.define(names.data_name(entry.name), entry.area)
    for question in exercise.questions:
        package.define(names.answer_name(question.id), question.area)
    set_property(package, names.ID_PROPERTY, _PLACEHOLDER)
    set_property(package, names.TOKEN_PROPERTY, token)
    package.styles.sort_fonts()
    return package, id_cell


def _prepare_answer(package: Package, question: Question) -> None:
    sheet = package.sheet(question.area.sheet)
    package.unhide(sheet.name)
    unlocked = is_protected(sheet)
    for cell in question.area.cells():
        shown_as = "General" if question.kind != "written" and package.number_format(cell) in _UNUSABLE else ""
        style = package.styles.derived(sheet.style(cell), as_answer=True, unlocked=unlocked, number_format=shown_as)
        sheet.set_style(cell, style)
    reveal(sheet, question.area)
    if question.choices and not is_validated(sheet, question.area) and (choices := choice_list(question.choices)):
        add_drop_down(sheet.root, question.area.address, choices)


def write_inputs(package: Package, entries: Iterable[Input], inputs: Values) -> None:
    """A cell that already has its value is left alone, so that it keeps any formatting inside its text."""
    for entry in entries:
        sheet = package.sheet(entry.area.sheet)
        for cell, value in zip(entry.area.cells(), cells_of(inputs[entry.name]), strict=True):
            if repr(sheet.value(cell)) != repr(value) or sheet.formula(cell) or sheet.array(cell):
                sheet.write(cell, value)


class _Form:
    """A handout with gaps for the id, the name, the inputs that vary, and the results of formulas that read them."""

    def __init__(self, package: Package, id_cell: Cell, inputs: list[Input]) -> None:
        self._names = [entry.name for entry in inputs]
        self._areas = [id_cell.area, id_cell.moved(down=1).area, *(entry.area for entry in inputs)]
        cells = [cell for area in self._areas for cell in area.cells()]
        texts = Counter(value for value in map(package.value, cells) if isinstance(value, str))
        for cell in cells:
            package.write(cell, None)
        self._results = Recalculated(package)
        changing = self._results.dependents(cells)
        self._results.save(without=changing)
        self._computed = self._worth_computing(changing)
        self._read = self._results.read_by(changing, self._areas) if self._computed else set()
        if sum(area.size for area in self._read) > _MOST_CELLS_READ:
            self._computed, self._read = [], set()
        labels = [text for text, count in texts.items() if count > 1]
        self._stamp = Stamp(package, cells + self._computed, labels, _PLACEHOLDER)

    def _worth_computing(self, changing: set[Cell]) -> list[Cell]:
        """Not a spill, whose size can change."""
        work = self._results.work
        cells = [cell for cell in self._results.cells if cell in changing and work.anchor(cell) not in work.spilling]
        return cells if len(changing) <= _MOST_RESULTS else []

    def fill(self, student: Student, inputs: Values) -> bytes:
        groups = [(student.id,), (student.name or None,), *(cells_of(inputs[name]) for name in self._names)]
        self._results.write(
            {area: group for area, group in zip(self._areas, groups, strict=True) if area in self._read}
        )
        values: list[Value] = [value for group in groups for value in group]
        return self._stamp.fill(values + list(map(self._results.result, self._computed)), student.id)
