"""The results that are saved beside formulas. Previews and Protected View show them, so each is right or absent."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from xladdin.calculation.loading import load_workbook
from xladdin.calculation.tracing import Tracer
from xladdin.spreadsheet.formulas import names_in
from xladdin.spreadsheet.grid import Area, Cell, CellSet, Unavailable, Value
from xladdin.spreadsheet.package import Package
from xladdin.spreadsheet.package.features import areas_read
from xladdin.spreadsheet.references import READ_ANYWHERE, functions_in

_CHANGING = frozenset({"RAND", "RANDBETWEEN", "RANDARRAY", "NOW", "TODAY", "CELL", "INFO"})


class Recalculated:
    """A package's formulas, computed afresh."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self.cells = [cell for sheet in package.sheets() for cell in sheet.computed()]
        self.work = load_workbook(package.to_bytes(), random_seed=0)

    def _using(self, functions: frozenset[str]) -> set[Cell]:
        anchors = (cell for cell in self.cells if functions_in(self._package.formula(cell)) & functions)
        return {cell for anchor in anchors for cell in self.work.extent(anchor).cells()}

    def dependents(self, cells: Iterable[Cell]) -> set[Cell]:
        """The computed cells that can change when these do."""
        waiting = set(cells)
        if not waiting or not self.cells:
            return set()
        found = self._using(READ_ANYWHERE)
        waiting |= found
        tracer = Tracer(self.work, waiting.union(self.work.computed))
        tracer.trace(self.work.computed)
        while waiting:
            waiting = (tracer.readers_of(waiting) | self._uncomputable_readers(waiting)) - found
            found |= waiting
        return found

    def _uncomputable_readers(self, cells: set[Cell]) -> set[Cell]:
        """The engine does not know what a formula reads if it cannot compute it, but its text tells."""
        changed = CellSet(cells)
        anchors = [cell for cell, areas in self._written_reads.items() if any(map(changed.within, areas))]
        return {cell for anchor in anchors for cell in self.work.extent(anchor).cells()}

    @cached_property
    def _written_reads(self) -> dict[Cell, list[Area]]:
        names = self._package.names()
        found = {}
        for cell in self.work.frozen:
            formula = self._package.formula(cell)
            used = [entry.formula for entry in names if entry.name.lower() in names_in(formula)]
            found[cell] = [area for text in (formula, *used) for area in areas_read(text, cell.sheet)]
        return found

    def read_by(self, cells: Iterable[Cell], areas: Iterable[Area]) -> set[Area]:
        """Those of the areas that these formulas may read directly."""
        read = {area for cell in cells for area in self.work.reads(self.work.anchor(cell))}
        anywhere = bool(self._using(READ_ANYWHERE))
        return {area for area in areas if anywhere or any(map(area.overlaps, read))}

    def behind_arrays(self, areas: Iterable[Area]) -> set[Cell]:
        """The cells that changes to these areas reach through an array formula.

        LibreOffice computes an array formula only when something shows it or needs it. Until then it does not pass
        changes on, and a later cell that has a saved result keeps it.
        """
        arrays = {cell for cell in self.cells if self._package.sheet(cell.sheet).array(cell)}
        if not arrays:
            return set()
        return self.dependents(arrays & self.dependents(cell for area in areas for cell in area.cells()))

    @cached_property
    def unknown(self) -> set[Cell]:
        """Cells whose result cannot be told in advance."""
        causes = {cell for anchor in self.work.frozen for cell in self.work.extent(anchor).cells()}
        causes |= self._using(_CHANGING) | {cell for cell in self.cells if cell not in self.work.computed}
        return causes | self.dependents(causes)

    def result(self, cell: Cell) -> Value:
        value = None if cell in self.unknown else self.work.value(cell)
        return None if isinstance(value, Unavailable) else value

    def write(self, inputs: Mapping[Area, Sequence[Value]]) -> None:
        """Change cells for the calculation only."""
        for area, values in inputs.items():
            self.work.book.write_cells(area, values)

    def save(self, without: Iterable[Cell] = ()) -> None:
        left_out = set(without)
        for cell in self.cells:
            self._package.sheet(cell.sheet).save_result(cell, None if cell in left_out else self.result(cell))
        self._package.calculate_on_opening()


class Reach:
    """Some areas, and every cell that is computed from them. The workbook is only calculated if someone asks."""

    def __init__(self, package: Package, areas: Sequence[Area]) -> None:
        self._package, self._areas = package, areas

    @cached_property
    def _cells(self) -> CellSet:
        cells = {cell for area in self._areas for cell in self._package.sheet(area.sheet).cells(area)}
        return CellSet(cells | Recalculated(self._package).dependents(cells))

    def touches(self, area: Area) -> bool:
        return any(map(area.overlaps, self._areas)) or bool(self._areas and self._cells.within(area))
