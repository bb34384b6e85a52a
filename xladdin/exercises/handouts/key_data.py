"""Everyone's data in a few cells each, for the answer key to look up.

Each range has a pool of its distinct values. A student's range is one text of codes of equal width, each the place of
a cell's value in the pool.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import cells_of
from xladdin.exercises.solver import Solver
from xladdin.lms.model import Student
from xladdin.spreadsheet.grid import Area, Cell, Error, Unavailable, Value
from xladdin.spreadsheet.package import Formula, Page

Keys = Sequence[tuple[Student, Values]]

_MOST_LOOKUPS, _MOST_CODES, _MOST_DISTINCT = 20_000, 12_000_000, 300_000
"""Past any of these the key would be slow to open, or larger than about 10 MB."""
_CODES_IN_A_TEXT = 5_000
_ALWAYS_COMPARED = 20
_PICKED_ROW, _FIRST_ROW = 2, 3


def varying_inputs(exercise: Exercise, keys: Keys) -> list[str]:
    first = keys[0][1]
    return [entry.name for entry in exercise.inputs if any(key[entry.name] != first[entry.name] for _, key in keys)]


def shows_everyone(exercise: Exercise, keys: Keys) -> bool:
    """Whether the key can hold every student's data."""
    if not keys:
        return True
    names, areas = varying_inputs(exercise, keys), exercise.areas
    size = sum(areas[name].size for name in names)
    if size > _MOST_LOOKUPS or size * len(keys) > _MOST_CODES:
        return False
    return sum(len(set().union(*(cells_of(key[name]) for _, key in keys))) for name in names) <= _MOST_DISTINCT


def upset_by_missing_values(exercise: Exercise, keys: Keys, varying: Sequence[str]) -> list[str]:
    """The steps and questions that must be looked up too.

    A look-up cannot give an empty cell, only empty text, and formulas such as ISBLANK(A2) and A2*2 tell them apart.
    """
    upset: list[str] = []
    solver = None
    for key in _telling_cases(keys, varying):
        solver = solver or Solver(exercise)
        inputs = key | {name: _with_empty_text(key[name]) for name in varying}
        while True:
            solved = solver.solve(inputs, {name: key[name] for name in upset})
            differing = [name for name in solver.formulas if name not in upset and solved[name] != key[name]]
            if not differing:
                break
            upset += [name for name in differing if solver.reads[name].isdisjoint(differing)] or differing
    return upset


def _telling_cases(keys: Keys, varying: Sequence[str]) -> Iterator[Values]:
    """The first keys that have missing values, and each that has one in a new place."""
    seen: set[tuple[str, int]] = set()
    compared = 0
    for _, key in keys:
        gappy = [name for name in varying if None in cells_of(key[name])]
        gaps = {(name, place) for name in gappy for place, cell in enumerate(cells_of(key[name])) if cell is None}
        if gaps and (compared < _ALWAYS_COMPARED or not gaps <= seen):
            seen |= gaps
            compared += 1
            yield key


def _with_empty_text(value: object) -> object:
    cells = tuple("" if cell is None else cell for cell in cells_of(value))
    return cells if isinstance(value, tuple) else cells[0]


def position_of(picker: str, ids: Area) -> str:
    """MATCH reads * and ? as wildcards, unless ~ stands before them."""
    wanted = f'{picker}&""'
    for sign in "~*?":
        wanted = f'SUBSTITUTE({wanted},"{sign}","~{sign}")'
    return f"MATCH({wanted},{ids.reference},0)"


class KeyData:
    """The hidden sheet. It has its own column of ids, so sorting the Key sheet does no harm."""

    def __init__(self, name: str, keys: Keys, picker: Cell) -> None:
        self.page, self._keys = Page(name, (), grid_lines=True), keys
        self._last_column = 1
        ids = self._put_column("Student id", [student.id for student, _ in keys])
        self.page.put(1, 1, "Place of the picked student", "strong")
        self.page.put(_PICKED_ROW, 1, Formula(position_of(picker.area.reference, ids), 1.0), "plain")
        self.student_name = self._pick("Name", [student.name for student, _ in keys])
        """A reference to the picked student's name."""

    def _put_column(self, title: str, values: Sequence[Value]) -> Area:
        self._last_column += 1
        self.page.put(1, self._last_column, title, "strong")
        self.page.put_column(_FIRST_ROW, self._last_column, map(_pooled, values), "plain")
        return Area(self.page.name, _FIRST_ROW, self._last_column, _FIRST_ROW + len(values) - 1, self._last_column)

    def _pick(self, title: str, texts: Sequence[str]) -> str:
        column = self._put_column(title, texts)
        formula = Formula(f"INDEX({column.reference},$A${_PICKED_ROW})", texts[0])
        return self.page.put(_PICKED_ROW, column.left, formula, "plain").area.reference

    def lookups(self, name: str, area: Area) -> Mapping[Cell, Formula]:
        """Store everyone's values of one range. Gives the formula for each of its cells."""
        rows: list[Sequence[Value | tuple[bool]]] = [cells_of(key[name]) for _, key in self._keys]
        distinct = dict.fromkeys(chain.from_iterable(rows))
        if (True in distinct or False in distinct) and bool in set(map(type, chain.from_iterable(rows))):
            rows = [_distinguished(cells_of(key[name])) for _, key in self._keys]
            distinct = dict.fromkeys(chain.from_iterable(rows))
        width = len(str(len(distinct)))
        code = {value: f"{place:0{width}}" for place, value in enumerate(distinct, 1)}.__getitem__
        pool = self._put_column(
            f"{name}: values", [value[0] if isinstance(value, tuple) else value for value in distinct]
        )
        texts = [
            self._pick(f"{name}: codes", ["".join(map(code, row[start : start + _CODES_IN_A_TEXT])) for row in rows])
            for start in range(0, area.size, _CODES_IN_A_TEXT)
        ]
        formulas = {}
        for place, (cell, value) in enumerate(zip(area.cells(), cells_of(self._keys[0][1][name]), strict=True)):
            text, step = divmod(place, _CODES_IN_A_TEXT)
            formula = f"INDEX({pool.reference},VALUE(MID({texts[text]},{step * width + 1},{width})))"
            formulas[cell] = Formula(formula, "" if value is None else value)
        return formulas


def _distinguished(cells: tuple[Value, ...]) -> list[Value | tuple[bool]]:
    """To Python, TRUE and 1 are one key."""
    return [(cell,) if isinstance(cell, bool) else cell for cell in cells]


def _pooled(value: Value) -> Value | Formula:
    if isinstance(value, Unavailable):
        return Error("#N/A")
    return Formula('""', "") if value is None or value == "" else value
