"""Reading the plan back from the `xladdin` sheet, after an instructor has edited it."""

from collections.abc import Iterator
from typing import Any, NoReturn

import msgspec

from xladdin.errors import UserError
from xladdin.exercises.workbook.plan import SHEET, Place, Plan, PlanError, PlannedInput, PlannedMistake, PlannedQuestion
from xladdin.exercises.workbook.sheet_layout import CHART, KEEP, SECTIONS, SETTINGS, Column, Section
from xladdin.exercises.workbook.survey import area_in
from xladdin.exercises.workbook.withholding import whole_sheet
from xladdin.spreadsheet.formulas import tokens
from xladdin.spreadsheet.grid import Area, Cell, Error, show
from xladdin.spreadsheet.numbers import typed_numbers
from xladdin.spreadsheet.package import Package
from xladdin.spreadsheet.stored_formulas import as_shown
from xladdin.spreadsheet.text import fold, tidy

_ROWS = {"questions": PlannedQuestion, "mistakes": PlannedMistake, "inputs": PlannedInput, "places": Place}
_WHEN_EMPTY = {"id": "", "name": "", "question": "", "formula": "", "feedback": "", "what": "cells", "keep": "remove"}
_HOW_TO_POINT = "Type = and select the cells."


class PlanSheet:
    """Tables and columns are found by their headings, so rows and columns may be inserted."""

    def __init__(self, package: Package, file_name: str) -> None:
        self._package, self._sheet, self._file_name = package, package.sheet(SHEET), file_name
        self._rows: dict[int, list[Cell]] = {}
        for cell in self._sheet.cells():
            if self._is_filled(cell):
                self._rows.setdefault(cell.row, []).append(cell)
        self._sheets = {name.casefold(): name for name in package.sheet_names if name != SHEET}
        self._names = {name.name.casefold(): name.formula for name in package.names()}
        self._columns: dict[type, dict[str, int]] = {}
        tops = [self._top_of(section) for section in SECTIONS]
        fields: dict[str, Any] = dict(self._settings(min(tops)))
        for section, top in zip(SECTIONS, tops, strict=True):
            end = min((other for other in tops if other > top), default=max(self._rows) + 1)
            fields[section.field] = tuple(self._entries(section, [row for row in self._rows if top < row < end]))
        self.plan = Plan(**fields)

    def cell_of(self, error: PlanError) -> str:
        column = self._columns[type(error.entry)].get(error.field, 1)
        return f"sheet {SHEET}" + (f", cell {Cell(SHEET, error.entry.row, column).address}" if error.entry.row else "")

    def _refuse(self, cell: Cell, message: str) -> NoReturn:
        raise UserError(f"{self._file_name}, sheet {SHEET}, cell {cell.address}: {message}")

    def _lost(self, heading: str) -> NoReturn:
        raise UserError(f'{self._file_name}, sheet {SHEET}: the heading "{heading}" is missing. Type it in again.')

    def _is_filled(self, cell: Cell) -> bool:
        """What a reference to a range spills into the rows below it does not count."""
        if self._sheet.formula(cell):
            return True
        return not self._sheet.array(cell) and bool(self._text(cell))

    def _text(self, cell: Cell) -> str:
        return tidy(show(self._sheet.value(cell)))

    def _top_of(self, section: Section) -> int:
        rows = (row for row, cells in self._rows.items() if fold(self._text(cells[0])) == fold(section.title))
        return next(rows, None) or self._lost(section.title)

    def _settings(self, end: int) -> Iterator[tuple[str, str]]:
        rows = {fold(self._text(cells[0])): cells[1:] for row, cells in self._rows.items() if row < end}
        for field, title in SETTINGS.items():
            cells = rows.get(fold(title))
            if cells is None and field == "blank":
                self._lost(title)  # Without it, handouts would be made from the solved workbook.
            yield field, show(self._sheet.value(cells[0])).strip() if cells else ""

    def _entries(self, section: Section, rows: list[int]) -> Iterator[Any]:
        first, kind = section.columns[0].title, _ROWS[section.field]
        header = next((row for row in rows if fold(first) in self._titles(row)), None) or self._lost(first)
        titles = self._titles(header)
        columns = [column for column in section.columns if fold(column.title) in titles or column.kind != "note"]
        self._columns[kind] = {
            column.field: titles.get(fold(column.title)) or self._lost(column.title) for column in columns
        }
        for row in rows[rows.index(header) + 1 :]:
            cells = {column: Cell(SHEET, row, self._columns[kind][column.field]) for column in columns}
            if not self._is_spare(kind, cells):
                yield msgspec.convert(self._fields(cells) | {"row": row}, kind)

    def _is_spare(self, kind: type, cells: dict[Column, Cell]) -> bool:
        """An empty row, or a place that gives nothing away any more because its cells were deleted."""
        if kind is Place and any("#REF!" in self._sheet.formula(cell) for cell in cells.values()):
            return True
        return not any(self._is_filled(cell) for column, cell in cells.items() if column.kind != "note")

    def _fields(self, cells: dict[Column, Cell]) -> dict[str, Any]:
        values = {}
        for column, cell in cells.items():
            if self._is_filled(cell):
                values[column.field] = self._value(column, cell)
            elif column.kind == "area":
                self._refuse(cell, f"This row has no cells. {_HOW_TO_POINT}")
            elif column.field in _WHEN_EMPTY:
                values[column.field] = _WHEN_EMPTY[column.field]
        if values.get("kind") == CHART:
            return values | {"kind": "written", "chart": True}
        return values | {"keep": values["keep"] == KEEP} if "keep" in values else values

    def _titles(self, row: int) -> dict[str, int]:
        return {fold(self._text(cell)): cell.column for cell in reversed(self._rows[row])}

    def _value(self, column: Column, cell: Cell) -> Any:
        text = self._text(cell)
        match column.kind:
            case "area":
                return self._area(cell)
            case "formula":
                formula = as_shown(self._sheet.formula(cell)) or text
                return "=" + formula.removeprefix("=")
            case "number" | "share":
                return self._number(cell)
            case "word":
                words = (word for word in column.words if fold(word) == fold(text))
                return next(words, None) or self._refuse(cell, f'"{text}" is not one of: {", ".join(column.words)}.')
            case _:
                return text.lower() if column.kind == "name" else text

    def _number(self, cell: Cell) -> float:
        value = self._sheet.value(cell)
        readings = (
            [value] if isinstance(value, float) else [] if isinstance(value, Error) else typed_numbers(self._text(cell))
        )
        return readings[0] if readings else self._refuse(cell, f'"{self._text(cell)}" is not a number.')

    def _area(self, cell: Cell) -> Area:
        formula, text = self._sheet.formula(cell), self._text(cell)
        if "#REF!" in formula:
            self._refuse(cell, "These cells were deleted. Point to others, or delete this row.")
        sheets = self._sheets
        if not formula and text.casefold() in sheets:
            return whole_sheet(sheets[text.casefold()])
        words = tokens(formula) if formula else [text.removeprefix("=")]
        areas = {area for word in words if (area := area_in(self._names.get(word.casefold(), word)))}
        if len(areas) != 1:
            self._refuse(cell, f"This must be one range. {_HOW_TO_POINT}")
        area = areas.pop()
        if not area.sheet and (formula or len(sheets) > 1):
            self._refuse(cell, f"{area.address} is on which sheet? {_HOW_TO_POINT}")
        sheet = sheets.get(area.sheet.casefold(), area.sheet) or next(iter(sheets.values()))
        return self._whole_spill(area._replace(sheet=sheet))

    def _whole_spill(self, area: Area) -> Area:
        """A spill grows and shrinks with the data, and a reference to it does not."""
        if area.sheet not in self._sheets.values():
            return area
        sheet = self._package.sheet(area.sheet)
        array, last = sheet.array(area.first), sheet.array(area.last)
        is_alone = last == array or (last is None and sheet.value(area.last) is None and not sheet.formula(area.last))
        return array if array and array.first == area.first and is_alone else area
