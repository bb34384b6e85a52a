"""A workbook that recalculates: what each cell computes, what it reads, and trial edits that can be taken back."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from xladdin.calculation.entering import enter_formula
from xladdin.spreadsheet.corrections import corrected
from xladdin.spreadsheet.engine import Book, EngineError
from xladdin.spreadsheet.grid import Area, Cell, CellSet, Error, Unavailable, Value

if TYPE_CHECKING:
    from xladdin.calculation.addin_calls import AddinCalls

CIRCULAR, _BLOCKED = "circular_reference", "blocked_by_upstream"
RELATIVE_NAME = "RELATIVE.NAME"
"""The `detail` of a formula that uses a defined name whose reference moves with the cell."""
_MAX_REPAIRS = 50
_FAR_RIGHT = 7000


@dataclass(slots=True)
class FileFacts:
    """What a file says and the engine does not tell."""

    pivots: list[Area] = field(default_factory=list)
    arrays: dict[Area, bool] = field(default_factory=dict)
    """Where each array formula stood when it was saved, and whether it is one that spills."""
    names: list[tuple[str, str, str]] = field(default_factory=list)
    """Each defined name, its sheet's number and its formula."""
    formulas: dict[Cell, str] | None = None
    """None where the engine has to be asked for them."""
    refers_to_spills: bool = False
    """It has a reference such as A1#."""


class LiveWorkbook:
    def __init__(self, book: Book, facts: FileFacts) -> None:
        self.book, self.facts = book, facts
        self._formulas = book.formulas() if facts.formulas is None else facts.formulas
        self._saved: dict[Cell, Value] = {}
        is_whole = book.calculate_all()
        anchors = list(self._formulas)
        self.computed: dict[Cell, Area | None] = dict.fromkeys(anchors)
        """Each cell that a formula fills, and the array that it belongs to."""
        self.frozen: dict[Cell, Unavailable] = {}
        """Formulas that cannot be computed. Their cells hold the values that were saved with them."""
        self._precedents: dict[Cell, list[Area]] = {}
        self._changed_formulas: set[Cell] = set()
        self._pinned: set[Cell] = set()
        self._changed_constants: dict[Cell, Value] = {}
        self._calls: AddinCalls | None = None
        self._copied: set[Cell] = set()
        self._taken_over: set[Cell] = set()
        self._settled = -1
        self.spilling: set[Cell] = set()
        for area, spills in facts.arrays.items():
            if area.first in self.computed:
                self.computed |= dict.fromkeys(area.cells(), area)
                self.spilling.update([area.first] if spills else [])
        anchors = [cell for cell in anchors if cell == self.anchor(cell)] if facts.arrays else anchors
        stuck = [] if is_whole else [cell for cell in anchors if isinstance(book.value(cell), Unavailable)]
        self._prepare(anchors, stuck)

    def _prepare(self, anchors: Iterable[Cell], stuck: list[Cell]) -> None:
        """Let spills change their size, correct what the engine gets wrong, and deal with what it cannot compute."""
        entered = set(self.spilling)
        if self.facts.refers_to_spills:  # The engine finds an array by A1# only once it is entered again.
            entered.update(area.first for area in self.facts.arrays if area.first in self.computed)
        wrong = [cell for cell in anchors if corrected(self._formulas[cell]) != self._formulas[cell]]
        entered.update(wrong)
        stuck = list(dict.fromkeys(stuck + wrong))
        for cell in (*stuck, *entered):
            self._remember(cell)
        self._enter_again(sorted(entered))
        if stuck:
            self._take_over_calls(stuck)
            self._repair(stuck)

    def anchor(self, cell: Cell) -> Cell:
        """The cell whose formula fills this one."""
        array = self.computed.get(cell)
        return array.first if array else cell

    def extent(self, cell: Cell) -> Area:
        """All the cells that this one's formula fills."""
        return self.computed.get(cell) or cell.area

    def formula(self, cell: Cell) -> str:
        """The formula that fills a cell in the file; "" for none."""
        array = self.computed.get(cell)
        return self._formulas.get(array.first if array else cell, "")

    def saved(self, cell: Cell) -> Value:
        """The value in the file."""
        if cell not in self._saved:
            self._saved[cell] = self.book.stored(cell)[1]
        return self._saved[cell]

    def stored(self, cell: Cell) -> tuple[str, Value]:
        return self.formula(cell), self.saved(cell)

    def value(self, cell: Cell) -> Value:
        self._settle()
        return self.book.value(cell)

    def values(self, area: Area) -> tuple[Value, ...]:
        """Row by row."""
        self._settle()
        return self.book.cells(area)

    def reads(self, cell: Cell) -> list[Area]:
        """The areas that a formula read when it was first asked about. Ask before any trial edit."""
        if cell not in self._precedents:
            sources = [] if cell in self.frozen else [cell, *(self._calls.arguments(cell) if self._calls else [])]
            self._precedents[cell] = [area for source in sources for area in self.book.precedents(source)]
        return self._precedents[cell]

    def _settle(self) -> None:
        if self._calls and self._settled != self.book.edits:
            self._calls.settle()
            self._settled = self.book.edits

    def _remember(self, cell: Cell) -> None:
        """Read what the file has for a formula's cells, before an edit replaces it."""
        for member in self.extent(cell).cells():
            self.saved(member)

    def _take_over_calls(self, cells: list[Cell]) -> None:
        faults = {cell: self.book.value(cell) for cell in cells}
        own = [cell for cell, fault in faults.items() if isinstance(fault, Unavailable) and fault.cause != _BLOCKED]
        if own:
            from xladdin.calculation.addin_calls import AddinCalls

            calls = AddinCalls(self.book)
            for cell in own:
                if calls.put(cell, corrected(self.formula(cell)), self.computed[cell], cell in self.spilling):
                    self._calls = calls
                    self._taken_over.add(cell)

    def _repair(self, cells: list[Cell]) -> None:
        """Give a value to each formula that the engine gave up on, so that the cells after it can still be marked."""
        for _ in range(_MAX_REPAIRS):
            stuck = self._unavailable(cells)
            if not stuck:
                return
            causes = self._causes(stuck)
            defined = [cell for cell, fault in causes.items() if self._define(cell, fault)]
            if not defined:
                self._freeze(causes or stuck)
            self._precedents.clear()
        self._freeze(self._unavailable(cells))
        self._precedents.clear()

    def _unavailable(self, cells: list[Cell]) -> dict[Cell, Unavailable]:
        return {cell: value for cell in cells if isinstance(value := self.value(cell), Unavailable)}

    def _causes(self, stuck: dict[Cell, Unavailable]) -> dict[Cell, Unavailable]:
        """Those that are not merely waiting for another."""
        filled = CellSet(member for cell in stuck for member in self.extent(cell).cells())
        return {
            cell: fault
            for cell, fault in stuck.items()
            if fault.cause == CIRCULAR or not any(filled.within(area) for area in self.reads(cell))
        }

    def _define(self, cell: Cell, fault: Unavailable) -> bool:
        """A word that is not a name, such as YES without its quotes, is #NAME? in Excel."""
        name = fault.detail
        if fault.cause != "unsupported_name" or re.search(rf"{re.escape(name)}\(", self.formula(cell), re.IGNORECASE):
            return False
        try:
            if self.book.defines(name, cell.sheet):
                return False
            self.book.define(name, "=#NAME?")
        except EngineError:
            return False
        return True

    def _freeze(self, faults: dict[Cell, Unavailable]) -> None:
        self.frozen |= faults
        for cell in faults:
            self._drop_calls(cell)
            area = self.extent(cell)
            saved = (self.saved(member) for member in area.cells())
            self._replace_array(cell, [Error("#N/A") if value is None else value for value in saved])

    def _replace_array(self, anchor: Cell, values: Sequence[Value]) -> None:
        """Put values in the place of a formula. Where A1# may refer to it, they spill from a copy far to the right."""
        area = self.extent(anchor)
        if not (self.facts.refers_to_spills and self.computed[anchor] and area.right < _FAR_RIGHT):
            self.book.write_cells(area, values)
            return
        copy = area.starting_at(anchor.moved(right=_FAR_RIGHT))
        self.book.write_cells(area, [None] * area.size)
        self.book.write_cells(copy, values)
        self.book.set_formula(anchor, f'=IF(ISBLANK({copy.address}),"",{copy.address})', area)
        self._copied.add(anchor)

    def _drop_calls(self, cell: Cell) -> None:
        if self._calls:
            self._calls.sites.pop(cell, None)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever `pin` and `rewrite` change inside this block is put back at its end."""
        try:
            yield
        finally:
            self.restore([*self._changed_formulas, *self._changed_constants])

    def pin(self, values: Mapping[Cell, Value]) -> None:
        """Put values in the place of whatever some cells hold, until `restore`."""
        writes = {}
        for cell, value in values.items():
            anchor = self.anchor(cell)
            if cell in self.computed and anchor not in self.frozen and anchor not in self._pinned:
                self._remember(cell)
                if self.computed[cell]:
                    self._replace_array(anchor, self.values(self.extent(cell)))
                self._drop_calls(anchor)
                self._changed_formulas.add(anchor)
                self._pinned.add(anchor)
            target = cell.moved(right=_FAR_RIGHT) if anchor in self._copied else cell
            if anchor not in self._pinned and target not in self._changed_constants:
                self.saved(cell)
                self._changed_constants[target] = self.book.stored(target)[1]
            writes[target] = value
        self.book.write_each(writes)

    def rewrite(self, cell: Cell, formula: str) -> None:
        """Put another formula in the place of one, until `restore`."""
        self._remember(cell)
        self._changed_formulas.add(cell)
        self._enter(cell, formula)

    def is_changed(self, cell: Cell) -> bool:
        return self.anchor(cell) in self._changed_formulas

    def restore(self, cells: Iterable[Cell]) -> None:
        constants, anchors = {}, []
        for cell in cells:
            if cell in self._changed_constants:
                constants[cell] = self._changed_constants.pop(cell)
            elif (anchor := self.anchor(cell)) in self._changed_formulas:
                for changed in (self._changed_formulas, self._pinned, self._copied):
                    changed.discard(anchor)
                anchors.append(anchor)
        self._enter_again(anchors)
        self.book.write_each(constants)

    def _enter_again(self, anchors: Iterable[Cell]) -> None:
        """Enter the file's own formulas. Each edit costs time in a large workbook, so most go in together."""
        plain, spills = {}, {}
        for cell in anchors:
            if cell in self._taken_over or (self.computed[cell] and cell not in self.spilling):
                self._enter(cell, self.formula(cell))
            elif cell in self.spilling:
                spills[cell] = corrected(self.formula(cell))
            else:
                plain[cell] = corrected(self.formula(cell))
        areas = (area for area in map(self.extent, spills) if area.size > 1)
        self.book.write_each(dict.fromkeys(cell for area in areas for cell in area.cells()))
        self.book.set_formulas(spills, spilling=True)
        self.book.set_formulas(plain)

    def _enter(self, cell: Cell, formula: str) -> None:
        area, array, spills = self.extent(cell), self.computed[cell], cell in self.spilling
        if area.size > 1:
            self.book.write_cells(area, [None] * area.size)
        formula = corrected(formula)
        if self._calls and cell in self._taken_over:
            self._calls.put(cell, formula, array, spills)
            self._settled = -1
        else:
            enter_formula(self.book, cell, formula, array, spills)
