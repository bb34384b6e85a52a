"""The formula engine. No other module imports cellrune."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import is_not
from typing import Any, Self

import cellrune

from xladdin.files import MAX_UNPACKED_BYTES
from xladdin.spreadsheet.grid import Area, Cell, Error, Unavailable, Value, show
from xladdin.spreadsheet.number_formats import BUILTIN_FORMATS

MAX_CELLS = 500_000
_READ_LIMITS: cellrune.ReadLimitOptions = {
    "max_entry_uncompressed_bytes": MAX_UNPACKED_BYTES,
    "max_total_uncompressed_bytes": MAX_UNPACKED_BYTES,
    "max_total_cells": MAX_CELLS,
}
_CALCULATION_LIMITS: cellrune.CalculationLimitOptions = {"max_text_length": 1_000_000}
_CELLS_IN_A_WRITE, _CELLS_IN_A_PAGE = 50_000, 10_000  # The engine refuses more at a time.
_CELLS_IN_A_READ = 500
"""Ten thousand cells at once take over twice as long for each."""
_CELLS_WORTH_A_CALL = 12
"""One more call to write costs as much as this many more cells in a call."""
_CALCULATIONS_IN_HISTORY, _MOST_CELLS_IN_HISTORY = 256, 300_000
"""The first is the engine's own limit. A cell there takes about 80 bytes."""
_PLAIN = ("number", "text")

Rows = Sequence[Sequence[Value]]


class EngineError(Exception):
    """The engine refused a file or an edit."""


class TooLargeError(EngineError):
    """A workbook is past one of the limits."""


def _read(cell: Any) -> Value:
    kind = cell["kind"]
    if kind == "error":
        return Error(cell["value"])
    if kind == "unavailable":
        return Unavailable(cell["code"].removeprefix("calculation."), cell["detail"] or "")
    value: Value = cell.get("value")
    return value


@lru_cache(maxsize=4096, typed=True)
def _writable(value: Value) -> cellrune.WritableCellValue:
    match value:
        case bool():
            return {"kind": "logical", "value": value}
        case float() | int():
            return {"kind": "number", "value": value}
        case str():
            return {"kind": "text", "value": value}
        case Error(code):
            return {"kind": "error", "value": code}
        case _:
            return {"kind": "blank"}


def _formatted(value: Value, number_format: str | None) -> str:
    if isinstance(value, float) and number_format not in (None, "General"):
        with suppress(cellrune.CellRuneError):  # It does not know every format.
            return cellrune.format_display_text(_writable(value), number_format or "")
    return show(value)


@lru_cache(maxsize=4096)
def _pages(area: Area) -> list[tuple[str, str]]:
    """The corners of each band of rows to read."""
    step = max(1, _CELLS_IN_A_READ // area.width)
    bands = (
        area._replace(top=top, bottom=min(area.bottom, top + step - 1))
        for top in range(area.top, area.bottom + 1, step)
    )
    return [(band.first.address, band.last.address) for band in bands]


def _changed_stretches(values: Sequence[Value], before: Sequence[Value]) -> list[range]:
    """The places that differ. Cells are compared by identity, because to Python TRUE equals 1."""
    one_where_changed = bytes(map(is_not, values, before))
    return [range(*found.span()) for found in re.finditer(b"\x01+", one_where_changed)]


class Book:
    """A workbook in memory that recalculates when it is read. It never runs macros or follows links."""

    def __init__(self, workbook: cellrune.Workbook, random_seed: int | None = None) -> None:
        """Without a seed, RAND and its kin cannot be computed."""
        self._workbook, self._seed = workbook, random_seed
        self.edits, self._calculated = 0, -1
        self._cells_in_history = 0
        self._last_read: tuple[int, dict[Area, tuple[Value, ...]]] = (0, {})

    @classmethod
    def open(cls, content: bytes, random_seed: int | None = None) -> Self:
        try:
            return cls(cellrune.Workbook.from_bytes(content, read_limits=_READ_LIMITS), random_seed)
        except cellrune.CellRuneError as error:
            raise (TooLargeError if error.details.get("limit") else EngineError)(str(error)) from error

    @classmethod
    def from_values(cls, sheets: Mapping[str, Rows]) -> Self:
        book = cls(cellrune.Workbook.create())
        for number, (name, rows) in enumerate(sheets.items()):
            if number:
                book.add_sheet(name)
            else:
                book._workbook.rename_sheet("Sheet1", name)
            if rows:
                book.write(Cell(name, 1, 1), rows)
        return book

    def used_areas(self) -> dict[str, Area]:
        """For each sheet, the rectangle from A1 to its last cell."""
        return {
            sheet["name"]: Area.parse(sheet["name"], sheet["used_range"] or "A1")._replace(top=1, left=1)
            for sheet in self._workbook.summary()["sheets"]
        }

    def named_area(self, name: str, sheet: str | None = None) -> Area | None:
        found = self._workbook.inspect_defined_name(name, current_sheet=sheet)["result"]
        return Area.parse(found["sheet_name"], found["range"]) if found["kind"] == "rectangular" else None

    def defines(self, name: str, sheet: str) -> bool:
        try:
            return self._workbook.inspect_defined_name(name, current_sheet=sheet)["result"]["kind"] != "not_found"
        except cellrune.CellRuneError as error:
            raise EngineError(str(error)) from error

    def formulas(self) -> dict[Cell, str]:
        """Every formula. Call this before any calculation."""
        computed = (Cell.parse(one["cell"]["sheet_name"], one["cell"]["address"]) for one in self._recalculate())
        return {cell: formula for cell in computed if (formula := self.stored(cell)[0])}

    def _recalculate(self) -> list[cellrune.CalculationDeltaCell]:
        self._calculated = self.edits
        try:
            delta = self._workbook.recalculate(random_seed=self._seed, calculation_limits=_CALCULATION_LIMITS)
        except cellrune.CellRuneError as error:
            raise TooLargeError(str(error)) from error
        self._limit_history(len(delta["changed_cells"]))
        return delta["changed_cells"]

    def _limit_history(self, more_cells: int) -> None:
        """The engine keeps what its last calculations changed. Only newer ones, even empty, push that out."""
        self._cells_in_history += more_cells
        if self._cells_in_history > _MOST_CELLS_IN_HISTORY:
            self._cells_in_history = 0
            for _ in range(_CALCULATIONS_IN_HISTORY):
                self._workbook.recalculate(random_seed=self._seed, calculation_limits=_CALCULATION_LIMITS)

    @property
    def is_calculated(self) -> bool:
        return self._calculated == self.edits

    def reseed(self, random_seed: int) -> None:
        """Draw every random number again."""
        self._seed = random_seed
        self.edits += 1

    def calculate_all(self) -> bool:
        """Quicker than the recalculation on reading when most formulas have changed. False if some have no value."""
        self._calculated = self.edits
        try:
            report = self._workbook.calculate(random_seed=self._seed, calculation_limits=_CALCULATION_LIMITS)
        except cellrune.CellRuneError as error:
            raise TooLargeError(str(error)) from error
        self._limit_history(report["materialized_cell_count"])
        return not report["unavailable_count"]

    def values(self, area: Area, *, recalculate: bool = True) -> list[list[Value]]:
        if self._calculated != self.edits and recalculate:
            self._recalculate()
        rows = self._workbook.read_values(area.sheet, area.first.address, area.last.address)
        return [[_read(cell) for cell in row] for row in rows]

    def cells(self, area: Area) -> tuple[Value, ...]:
        """An area's values, row by row."""
        if self._calculated != self.edits:
            self._recalculate()
        if self._last_read[0] != self.edits:
            self._last_read = self.edits, {}
        known = self._last_read[1]
        if area not in known:
            found: list[Value] = []
            for first, last in _pages(area):
                rows = self._workbook.read_values(area.sheet, first, last)
                found += [cell["value"] if cell["kind"] in _PLAIN else _read(cell) for row in rows for cell in row]  # type: ignore[typeddict-item]
            known[area] = tuple(found)
        return known[area]

    def shown(self, area: Area) -> dict[Cell, str]:
        """The text that each filled cell shows in its number format: the saved value, or else the computed one."""
        texts = {}
        for found in self._read_range(area):
            cell = Cell.parse(area.sheet, found["address"])
            value = self.value(cell) if found["source_value_state"] == "missing" else _read(found["source_value"])
            number_format = found["number_format"]
            texts[cell] = _formatted(value, number_format["code"] or BUILTIN_FORMATS.get(number_format["id"]))
        return texts

    def contents(self, area: Area) -> Iterator[tuple[Cell, str, Value]]:
        """Each cell in an area that the file has, with its formula ("" for none) and its saved value."""
        for found in self._read_range(area):
            yield Cell.parse(area.sheet, found["address"]), found["formula"] or "", _read(found["source_value"])

    def _read_range(self, area: Area) -> Iterator[cellrune.Cell]:
        corners = area.first.address, area.last.address
        offset: int | None = 0
        while offset is not None:
            page = self._workbook.read_range(
                area.sheet, *corners, offset=offset, limit=_CELLS_IN_A_PAGE, omit_empty=True
            )
            yield from page["cells"]
            offset = page["next_offset"]

    def value(self, cell: Cell) -> Value:
        if self._calculated != self.edits:
            self._recalculate()
        address = cell.address
        return _read(self._workbook.read_values(cell.sheet, address, address)[0][0])

    def stored(self, cell: Cell) -> tuple[str, Value]:
        """A cell's formula ("" for none), and the value that was saved with it."""
        found = self._workbook.read_range(cell.sheet, cell.address, cell.address)["cells"][0]
        return found["formula"] or "", _read(found["source_value"])

    def precedents(self, cell: Cell) -> list[Area]:
        if self._calculated != self.edits:
            self._recalculate()
        entries = self._workbook.precedents(cell.sheet, cell.address, limit=10_000)["entries"]
        return [Area.parse(entry["sheet_name"], entry["range"]) for entry in entries]

    def write(self, corner: Cell, rows: Rows) -> None:
        self.edits += 1
        step = max(1, _CELLS_IN_A_WRITE // len(rows[0]))
        for start in range(0, len(rows), step):
            batch = [list(map(_writable, row)) for row in rows[start : start + step]]
            self._workbook.write_values(corner.sheet, corner.moved(down=start).address, batch)

    def write_cells(self, area: Area, values: Sequence[Value]) -> None:
        """Fill an area, row by row."""
        width = area.width
        if width == 1:
            self.write_column(area.first, values)
        else:
            self.write(area.first, [values[start : start + width] for start in range(0, len(values), width)])

    def write_column(self, top: Cell, values: Sequence[Value]) -> None:
        self.edits += 1
        for start in range(0, len(values), _CELLS_IN_A_WRITE):
            batch = list(zip(map(_writable, values[start : start + _CELLS_IN_A_WRITE])))
            self._workbook.write_values(top.sheet, top.moved(down=start).address, batch)

    def write_changes(self, area: Area, values: Sequence[Value], before: Sequence[Value]) -> None:
        """As `write_cells`, for an area that has the values `before`, if those are known. Quicker if few differ."""
        stretches = _changed_stretches(values, before) if before and area.width == 1 else [range(len(values))]
        if sum(len(stretch) + _CELLS_WORTH_A_CALL for stretch in stretches) >= len(values):
            self.write_cells(area, values)
            return
        for stretch in stretches:
            self.write_column(area.cell_at(stretch.start), values[stretch.start : stretch.stop])

    def write_each(self, values: Mapping[Cell, Value]) -> None:
        """Far quicker than a write for each cell."""
        changes: list[cellrune.WorkbookChangeV2] = [
            {"kind": "set_value", "sheet": cell.sheet, "address": cell.address, "value": _writable(value)}
            for cell, value in values.items()
        ]
        self._change(*changes)

    def set_formulas(self, formulas: Mapping[Cell, str], *, spilling: bool = False) -> None:
        """A `spilling` one takes the room that its result needs. One that was read from a file keeps its saved size."""
        changes: list[cellrune.WorkbookChangeV2] = [
            {
                "kind": "set_formula",
                "sheet": cell.sheet,
                "address": cell.address,
                "formula": formula,
                "dynamic_array": spilling,
            }
            for cell, formula in formulas.items()
        ]
        self._change(*changes)

    def set_formula(self, cell: Cell, formula: str, array: Area | None = None) -> None:
        self.edits += 1
        self._workbook.set_formula(cell.sheet, cell.address, formula, dynamic_range=array and array.address)

    def add_sheet(self, name: str) -> None:
        self._change({"kind": "add_sheet", "name": name})

    def define(self, name: str, formula: str, sheet: str | None = None) -> None:
        self._change(
            {"kind": "set_defined_name", "name": name, "formula": formula, "hidden": False, "scope_sheet": sheet}
        )

    def undefine(self, name: str) -> None:
        self._change({"kind": "remove_defined_name", "name": name})

    def insert_rows(self, before: Cell, count: int) -> None:
        self._change({"kind": "insert_rows", "sheet": before.sheet, "row": before.row, "count": count})

    def _change(self, *changes: cellrune.WorkbookChangeV2) -> None:
        for start in range(0, len(changes), _CELLS_IN_A_WRITE):
            self.edits += 1
            try:
                revision = self._workbook.summary()["semantic_revision"]
                self._workbook.apply_changes_v2(revision, changes[start : start + _CELLS_IN_A_WRITE])
            except cellrune.CellRuneError as error:
                raise EngineError(str(error)) from error
