"""Everyone's data in a few cells each, for the answer key to look up.

Each range has a pool of its distinct values. A student's range is one text of codes of equal width, each the place of
a cell's value in the pool.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from math import inf

from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import cells_of
from xladdin.exercises.solver import Solver
from xladdin.lms.model import Student
from xladdin.spreadsheet.grid import Area, Cell, Error, Unavailable, Value
from xladdin.spreadsheet.package import Formula, Page

Keys = Mapping[str, Values]
"""By student id. Those of a large class are unpacked at each look-up, so go through them as few times as possible."""

_MOST_LOOKUPS, _MOST_CODES, _MOST_DISTINCT = 20_000, 12_000_000, 300_000
"""Past any of these the key would be slow to open, or larger than about 10 MB."""
_CODES_IN_A_TEXT = 5_000
_ALWAYS_COMPARED = 20
_PICKED_ROW, _FIRST_ROW = 2, 3


class Pool:
    """Everyone's values of one range."""

    def __init__(self) -> None:
        self.places: dict[Value | tuple[bool], int] = defaultdict(count().__next__)
        self.rows: list[array[int]] = []
        """For each student, the place of each of their cells."""

    def add(self, cells: tuple[Value, ...]) -> None:
        self.rows.append(array("I", map(self.places.__getitem__, _distinguished(cells))))


def pools_of(keys: Keys, names: Sequence[str], most_distinct: float = inf) -> dict[str, Pool] | None:
    """None if they have too many different values."""
    pools = {name: Pool() for name in names}
    for key in keys.values() if names else ():
        for name, pool in pools.items():
            pool.add(cells_of(key[name]))
        if sum(len(pool.places) for pool in pools.values()) > most_distinct:
            return None
    return pools


def everyones_data(exercise: Exercise, keys: Keys) -> dict[str, Pool] | None:
    """The inputs that differ between students. None if they are too much for one file."""
    varying, areas = _varying_inputs(exercise, keys), exercise.areas
    size = sum(areas[name].size for name in varying)
    if size > _MOST_LOOKUPS or size * len(keys) > _MOST_CODES:
        return None
    return pools_of(keys, varying, _MOST_DISTINCT)


def _varying_inputs(exercise: Exercise, keys: Keys) -> list[str]:
    names, first = [entry.name for entry in exercise.inputs], next(iter(keys.values()))
    same = names
    for key in keys.values():
        if not (same := [name for name in same if key[name] == first[name]]):
            break
    return [name for name in names if name not in same]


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
    for key in keys.values():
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

    def __init__(self, name: str, students: Sequence[Student], picker: Cell) -> None:
        self.page = Page(name, (), grid_lines=True)
        self._last_column = 1
        ids = self._put_column("Student id", [student.id for student in students])
        self.page.put(1, 1, "Place of the picked student", "strong")
        self.page.put(_PICKED_ROW, 1, Formula(position_of(picker.area.reference, ids), 1.0), "plain")
        self.student_name = self._pick("Name", [student.name for student in students])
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

    def lookups(self, name: str, area: Area, pool: Pool) -> Mapping[Cell, Formula]:
        """Store everyone's values of one range. Gives the formula for each of its cells."""
        distinct = [value[0] if isinstance(value, tuple) else value for value in pool.places]
        width = len(str(len(distinct)))
        code = [f"{place:0{width}}" for place in range(1, len(distinct) + 1)].__getitem__
        values = self._put_column(f"{name}: values", distinct)
        texts = [
            self._pick(
                f"{name}: codes", ["".join(map(code, row[start : start + _CODES_IN_A_TEXT])) for row in pool.rows]
            )
            for start in range(0, area.size, _CODES_IN_A_TEXT)
        ]
        formulas = {}
        for place, (cell, value) in enumerate(zip(area.cells(), map(distinct.__getitem__, pool.rows[0]), strict=True)):
            text, step = divmod(place, _CODES_IN_A_TEXT)
            formula = f"INDEX({values.reference},VALUE(MID({texts[text]},{step * width + 1},{width})))"
            formulas[cell] = Formula(formula, "" if value is None else value)
        return formulas


def _distinguished(cells: tuple[Value, ...]) -> Sequence[Value | tuple[bool]]:
    """To Python, TRUE and 1 are one key."""
    return [(cell,) if isinstance(cell, bool) else cell for cell in cells] if bool in map(type, cells) else cells


def _pooled(value: Value) -> Value | Formula:
    if isinstance(value, Unavailable):
        return Error("#N/A")
    return Formula('""', "") if value is None or value == "" else value
