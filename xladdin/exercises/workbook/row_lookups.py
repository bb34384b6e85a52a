"""A quicker copy of the master for a class whose data is drawn by rows.

Writing cells and computing formulas one at a time is most of the cost of a key. A drawn row is one of the instructor's
own, and so are the results that depend on that row alone, so those are looked up. In the copy, each such column that
another formula reads is one formula that picks from the instructor's values. A draw writes only its row numbers.
"""

from collections.abc import Collection
from itertools import chain
from random import Random

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.calculation.loading import load_workbook
from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of, value_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.other_values import Draw, draw_inputs
from xladdin.exercises.workbook.recipe import Recipe
from xladdin.exercises.workbook.rectangles import columns_of
from xladdin.exercises.workbook.row_formulas import RowFormulas
from xladdin.spreadsheet.engine import EngineError
from xladdin.spreadsheet.excel_functions import GIVES_ONE_VALUE, SIZED_BY_ARGUMENTS
from xladdin.spreadsheet.grid import Area, Cell, Value
from xladdin.spreadsheet.references import LAST_COLUMN, LAST_ROW, functions_in, has_computed_range

_SHEET = "xladdin rows"
_FEWEST_CELLS = 200
"""With fewer to look up, a student's key gains under a millisecond."""
_COMPARED_DRAWS = 2
_READ_WHAT_THEY_NAME = GIVES_ONE_VALUE | SIZED_BY_ARGUMENTS | {"IF"}


class RowLookups:
    def __init__(self, solver: Solver, tables: dict[int, list[str]], solution: Values) -> None:
        """`tables` has the names of the inputs and row formulas of each, by the table's place in the recipe."""
        self.work = load_workbook(solver.exercise.master)
        self.work.book.add_sheet(_SHEET)
        self._areas, self._free = solver.areas, Cell(_SHEET, 1, 1)
        self._tables = {name: place for place, names in tables.items() for name in names}
        self._rows = {
            name: _in_rows(solution[name], self._areas[name].width)
            for name in self._tables
            if name not in solver.inputs
        }
        self._written = [name for name, entry in solver.inputs.items() if not entry.fixed and name not in self._tables]
        self._row_lists: dict[int, Area] = {}
        originals = {
            column: (name, self.work.values(column))
            for name in self._tables
            for column in columns_of(self._areas[name])
        }
        self.work.pin(dict.fromkeys(cell for column in originals for cell in column.cells()))
        for column in _read_by_other_formulas(solver.work, originals):
            name, values = originals[column]
            if None in values:  # A formula would give 0 for an empty cell.
                self._written.append(name)
            else:
                self._look_up(column, values, self._tables[name])

    def _look_up(self, column: Area, values: tuple[Value, ...], table: int) -> None:
        book = self.work.book
        if table not in self._row_lists:
            rows = self._row_lists[table] = self._spare_column(column)
            book.set_formula(rows.first, f'=1+_xlfn.TEXTSPLIT({rows.first.moved(down=-1).address},,",")', rows)
        source = self._spare_column(column)
        book.write_cells(source, values)
        book.set_formula(
            column.first, f"=_xlfn.CHOOSEROWS({source.reference},{self._row_lists[table].reference})", column
        )

    def _spare_column(self, like: Area) -> Area:
        """The cell above it is free too."""
        self._free = self._free.moved(right=1)
        return like.starting_at(self._free.moved(down=1))

    def enter(self, draw: Draw) -> Values:
        """Returns the results of the row formulas, which the copy may lack."""
        for table, rows in self._row_lists.items():
            self.work.book.write_column(rows.first.moved(down=-1), [",".join(map(str, draw.rows[table]))])
        for name in self._written:
            self.work.book.write_cells(self._areas[name], cells_of(draw.inputs[name]))
        return {
            name: tuple(chain.from_iterable(map(rows.__getitem__, draw.rows[self._tables[name]])))
            for name, rows in self._rows.items()
        }


def _in_rows(cells: tuple[Value, ...], width: int) -> list[tuple[Value, ...]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _read_by_other_formulas(work: LiveWorkbook, columns: Collection[Area]) -> list[Area]:
    """All of them, unless each function is known to read only the cells that it names. INDIRECT and SUMIF do not."""
    others = work.computed.keys() - {cell for column in columns for cell in column.cells()}
    formulas = {*map(work.formula, others), *(formula for _, _, formula in work.facts.names)}
    if any(has_computed_range(formula) or functions_in(formula) - _READ_WHAT_THEY_NAME for formula in formulas):
        return list(columns)
    read = {area for cell in others for area in work.reads(work.anchor(cell))}
    return [column for column in columns if any(map(column.overlaps, read))]


def row_lookups(solver: Solver, recipe: Recipe, solution: Values, following: Collection[str]) -> RowLookups | None:
    """None if there is little to gain, or if the copy does not compute just what the master does."""
    formulas = RowFormulas(solver, following)
    tables = {
        place: [*table.names, *formulas.beside(table.names)]
        for place, table in enumerate(recipe.tables)
        if solver.areas[table.names[0]].width == 1
    }
    areas = [solver.areas[name] for names in tables.values() for name in names]
    if sum(area.size for area in areas) < _FEWEST_CELLS or _in_the_way_of_a_spill(solver.work, areas):
        return None
    try:
        lookups = RowLookups(solver, tables, solution)
    except EngineError:
        return None
    original = {name: solution[name] for name in solver.inputs}
    draws = (draw_inputs(recipe, solver.areas, original, Random(seed), far=False) for seed in range(_COMPARED_DRAWS))
    return lookups if all(_agrees(lookups, solver, draw) for draw in draws) else None


def _in_the_way_of_a_spill(work: LiveWorkbook, areas: list[Area]) -> bool:
    """A spill that grows must meet the same filled cells as in the master."""
    reach = [Area(*cell, LAST_ROW, LAST_COLUMN) for cell in work.spilling]
    return any(area.overlaps(other) for area in areas for other in reach)


def _agrees(lookups: RowLookups, solver: Solver, draw: Draw) -> bool:
    known, key = draw.inputs | lookups.enter(draw), solver.solve(draw.inputs)
    lookups.work.book.calculate_all()
    for name in solver.formulas:
        value = known[name] if name in known else value_of(lookups.work.values(solver.areas[name]))
        if name not in solver.stuck and _typed(value) != _typed(key[name]):
            return False
    return True


def _typed(value: object) -> tuple[object, ...]:
    """To Python, TRUE equals 1."""
    return value, *map(type, cells_of(value))
