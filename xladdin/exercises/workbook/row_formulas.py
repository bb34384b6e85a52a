"""Filled columns, such as BMI beside weight and height, in which each result depends on its own row and no other."""

from collections.abc import Collection, Iterable, Sequence

from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.rectangles import columns_of
from xladdin.spreadsheet.formulas import names_in
from xladdin.spreadsheet.grid import Area, Cell, CellSet
from xladdin.spreadsheet.references import READ_ANYWHERE, copy_key, functions_in, has_computed_range

_SEE_PLACES = READ_ANYWHERE | {"ROW", "ROWS", "CELL", "SUBTOTAL", "AGGREGATE", "SUMIF", "AVERAGEIF", "LOOKUP"}
"""Their result can depend on where a cell stands, on whether its row is hidden, or on the cells beside it."""


class RowFormulas:
    def __init__(self, solver: Solver, following: Collection[str]) -> None:
        """`following` has the names whose values a draw can change."""
        self._work, self._areas = solver.work, solver.areas
        self._formulas = [name for name in solver.formulas if name in following]
        changing = {cell for name in following for cell in solver.areas[name].cells()}
        steady = {cell for name, area in solver.areas.items() if name not in following for cell in area.cells()}
        self._may_change = CellSet(changing | (self._work.computed.keys() - steady))

    def beside(self, table: Sequence[str]) -> list[str]:
        """The steps and questions that are computed from a table's columns, directly or through one another."""
        known = [self._areas[name] for name in table]
        columns = {name: columns_of(self._areas[name]) for name in self._formulas}
        level = (column for found in columns.values() for column in found if column.height == known[0].height)
        waiting = list(filter(self._is_filled, level))
        while more := [column for column in waiting if self._reads_own_row(column, known)]:
            known += more
            waiting = [column for column in waiting if column not in more]
        return [name for name, found in columns.items() if set(known).issuperset(found)]

    def _is_filled(self, column: Area) -> bool:
        """Whether it has copies of one plain formula, which does not look at its place."""
        work, formula = self._work, self._work.formula(column.first)
        if not formula or functions_in(formula) & _SEE_PLACES or has_computed_range(formula):
            return False
        if self._uses_named_formula(formula, column.sheet):
            return False
        if any(work.computed.get(cell) or cell in work.frozen for cell in column.cells()):
            return False
        return len({copy_key(work.formula(cell), cell.row, cell.column) for cell in column.cells()}) == 1

    def _uses_named_formula(self, formula: str, sheet: str) -> bool:
        defined = {name.lower() for name, _, _ in self._work.facts.names}
        used = defined.intersection([*names_in(formula), *map(str.lower, functions_in(formula))])
        return not all(self._work.book.named_area(name, sheet) for name in used)

    def _reads_own_row(self, column: Area, known: list[Area]) -> bool:
        """References move evenly down a filled column, so its first and last cell tell of all of them.

        Any other reference must be to one row, because =A2*K2:K9 takes the cell of K2:K9 that is level with it.
        """
        first = self._other_reads(column.first, (one.first for one in known))
        last = self._other_reads(column.last, (one.last for one in known))
        return first == last and all(area.height == 1 and not self._may_change.within(area) for area in first)

    def _other_reads(self, cell: Cell, own_row: Iterable[Cell]) -> set[Area]:
        own = CellSet(own_row)
        return {area for area in self._work.reads(cell) if len(own.within(area)) != area.size}
