"""A quicker copy of the master for a class whose data is drawn by rows.

Writing cells and computing formulas one at a time is most of the cost of a key. A drawn row is one of the instructor's
own, and so are the results that depend on that row alone. So each such column becomes one formula that picks from the
instructor's values, and a draw only writes the numbers of its rows.
"""

from collections.abc import Collection, Sequence
from random import Random

from xladdin.calculation.loading import load_workbook
from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.other_values import Draw, draw_inputs
from xladdin.exercises.workbook.recipe import DrawnTable, Recipe
from xladdin.exercises.workbook.row_formulas import RowFormulas
from xladdin.spreadsheet.engine import EngineError
from xladdin.spreadsheet.grid import Area, Cell

_SHEET = "xladdin rows"
_FEWEST_CELLS = 200
"""With fewer to look up, a student's key gains under a millisecond."""
_COMPARED_DRAWS = 2


class RowLookups:
    def __init__(self, solver: Solver, columns: Sequence[list[Area]]) -> None:
        """`columns` has, for each table of the recipe, those to look up."""
        self.work = load_workbook(solver.exercise.master)
        originals = [{column: self.work.values(column) for column in table} for table in columns]
        looked_up = {column for table in columns for column in table}
        self._written = [entry for entry in solver.exercise.inputs if not entry.fixed and entry.area not in looked_up]
        self._row_lists: dict[int, Cell] = {}
        book, free = self.work.book, Cell(_SHEET, 1, 1)
        book.add_sheet(_SHEET)
        for place, table in enumerate(originals):
            if not table:
                continue
            self._row_lists[place] = free
            rows = Area(_SHEET, 2, free.column, 1 + columns[place][0].height, free.column)
            book.set_formula(rows.first, f'=1+_xlfn.TEXTSPLIT({free.address},,",")', rows)
            for column, values in table.items():
                free = free.moved(right=1)
                book.write_column(free, values)
                book.write_column(column.first, [None] * column.size)
                picked = f"=_xlfn.CHOOSEROWS({column.starting_at(free).reference},{rows.reference})"
                book.set_formula(column.first, picked, column)
            free = free.moved(right=1)

    def enter(self, draw: Draw) -> None:
        for place, cell in self._row_lists.items():
            self.work.book.write_column(cell, [",".join(map(str, draw.rows[place]))])
        for entry in self._written:
            self.work.book.write_cells(entry.area, cells_of(draw.inputs[entry.name]))


def row_lookups(solver: Solver, recipe: Recipe, original: Values, following: Collection[str]) -> RowLookups | None:
    """None if there is little to gain, or if the copy does not compute just what the master does."""
    formulas = RowFormulas(solver, following)
    columns = [_columns_to_look_up(solver, table, original, formulas) for table in recipe.tables]
    if sum(column.size for table in columns for column in table) < _FEWEST_CELLS:
        return None
    try:
        lookups = RowLookups(solver, columns)
    except EngineError:
        return None
    draws = (draw_inputs(recipe, solver.areas, original, Random(seed), far=False) for seed in range(_COMPARED_DRAWS))
    return lookups if all(_agrees(lookups, solver, draw) for draw in draws) else None


def _columns_to_look_up(solver: Solver, table: DrawnTable, original: Values, formulas: RowFormulas) -> list[Area]:
    """Not a column with an empty cell, which a formula would turn into 0."""
    areas = [solver.areas[name] for name in table.names]
    if any(area.width > 1 for area in areas):
        return []
    filled = [solver.areas[name] for name in table.names if None not in original[name]]
    return filled + formulas.beside(areas)


def _agrees(lookups: RowLookups, solver: Solver, draw: Draw) -> bool:
    """Compared as text, because to Python TRUE equals 1."""
    lookups.enter(draw)
    solver.solve(draw.inputs)
    return all(repr(lookups.work.values(area)) == repr(solver.work.values(area)) for area in solver.areas.values())
