"""The sheet that works through the same questions on the template's example numbers."""

from collections.abc import Mapping

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from xladdin.exercises.toml.cell_formulas import cell_formula
from xladdin.exercises.toml.layout import EXAMPLE_SHEET, WIDTHS, Block, Item, Layout
from xladdin.exercises.toml.model import Model
from xladdin.exercises.toml.pages import draw_frame, draw_heading, new_page, write_formula
from xladdin.exercises.toml.schema import Given, Question
from xladdin.spreadsheet.formulas import names_in
from xladdin.spreadsheet.grid import Area, letters
from xladdin.spreadsheet.references import functions_in
from xladdin.spreadsheet.styles import put

_NOTE = "The same questions on other numbers. Click a cell to see its formula; your own answers will differ."


def add_example(workbook: Workbook, model: Model, formats: Mapping[str, str]) -> None:
    _Example(new_page(workbook, EXAMPLE_SHEET, "Worked example", _NOTE), model, formats).draw()


class _Example:
    def __init__(self, sheet: Worksheet, model: Model, formats: Mapping[str, str]) -> None:
        self._sheet, self._model, self._formats = sheet, model, formats
        self._layout = Layout(model, EXAMPLE_SHEET, 3, worked=True)
        self._header_row = self._layout.bottom + 4
        self._columns = self._column_areas()
        self._places = {name: cell.area for name, cell in self._layout.cells.items()} | self._columns

    def _cells(self, name: str) -> list[float | str]:
        cells = self._model.template.example[name]
        assert isinstance(cells, list)
        return cells

    def _column_areas(self) -> dict[str, Area]:
        """The example's columns may differ in length. A filled column is as long as the shortest that it reads."""
        heights = {column.name: len(self._cells(column.name)) for column in self._model.template.shown_columns}
        for name, formula in self._model.formulas.items():
            if name in self._model.filled_down and name in self._layout.cells:
                read = [heights[other] for other in names_in(formula) if other in heights]
                heights[name] = min(read or heights.values())
        return {
            name: Area(EXAMPLE_SHEET, self._header_row + 1, place, self._header_row + height, place)
            for place, (name, height) in enumerate(heights.items(), 2)
        }

    def draw(self) -> None:
        if self._columns:
            self._draw_data()
        for block in self._layout.blocks:
            for item in block.items:
                self._draw_item(block, item)
            if block.table and isinstance(block.items[0], Question):
                self._show_table_formulas(block)
        draw_frame(self._sheet, self._layout, "Answer", self._formats)

    def _draw_data(self) -> None:
        draw_heading(self._sheet, self._header_row - 2, "The example's data")
        self._sheet.row_dimensions[self._header_row - 1].height = 10
        for column in self._model.template.shown_columns:
            self._draw_column(column.name, column.label)
            for cell, value in zip(self._columns[column.name].cells(), self._cells(column.name), strict=True):
                shown = self._formats[column.name]
                put(self._sheet, cell.row, cell.column, None if value == "" else value, "value", shown)

    def _draw_column(self, name: str, heading: str) -> None:
        area = self._columns[name]
        self._sheet.column_dimensions[letters(area.left)].width = WIDTHS[-1]
        put(self._sheet, self._header_row, area.left, heading, "header")
        for cell in area.cells():
            put(self._sheet, cell.row, cell.column, None, "value", self._formats[name])

    def _draw_item(self, block: Block, item: Item) -> None:
        sheet, cell, area = self._sheet, self._layout.cells[item.id], self._places[item.id]
        if isinstance(item, Given):
            value = self._model.template.example.get(item.id, item.value)
            put(sheet, cell.row, cell.column, value, "value", self._formats[item.id])
            return
        if isinstance(item, Question) and item.kind == "written":
            put(sheet, cell.row, cell.column, "Answer this in your own words.", "hint", span=len(WIDTHS) - 1)
            return
        if item.id in self._columns:
            self._draw_column(item.id, item.heading if isinstance(item, Question) else item.label)
            put(sheet, cell.row, cell.column, f"Below, column {letters(area.left)}", "total")
        else:
            put(sheet, cell.row, cell.column, None, "value", self._formats[item.id])
        formula = self._model.formulas[item.id]
        write_formula(sheet, area, formula, self._places, filled_down=item.id in self._columns)
        if not block.table and not (isinstance(item, Question) and item.kind == "choice"):
            start = f"In {area.first.address}, filled down:  " if item.id in self._columns else ""
            put(sheet, cell.row, 3, start + self._text(item.id), "formula", span=len(WIDTHS) - 2)

    def _show_table_formulas(self, block: Block) -> None:
        """Under the table, the first cell of each kind: those that use the same functions are much alike."""
        firsts: dict[frozenset[str], str] = {}
        for item in block.items:
            firsts.setdefault(functions_in(self._model.formulas[item.id]), item.id)
        lines = (f"In {self._places[name].address}:  {self._text(name)}" for name in firsts.values())
        put(self._sheet, block.row_under_table, 1, "\n".join(lines), "formula", span=len(WIDTHS))

    def _text(self, name: str) -> str:
        row = 0 if name in self._columns else None
        return cell_formula(self._model.formulas[name], self._places, EXAMPLE_SHEET, row)
