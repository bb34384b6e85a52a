"""Drawing a layout on a sheet, and writing formulas into it."""

from collections.abc import Mapping

from openpyxl import Workbook
from openpyxl.chart import Reference, ScatterChart, Series
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

from xladdin.exercises.toml.cell_formulas import cell_formula
from xladdin.exercises.toml.layout import GIVEN_HEADER, WIDTHS, Block, Layout, label_of
from xladdin.exercises.toml.schema import Chart, Given, Step, Table
from xladdin.spreadsheet.grid import Area
from xladdin.spreadsheet.looks import NAVY
from xladdin.spreadsheet.stored_formulas import to_stored
from xladdin.spreadsheet.styles import new_sheet, put


def new_page(workbook: Workbook, name: str, title: str, note: str) -> Worksheet:
    sheet = new_sheet(workbook, name, WIDTHS)
    sheet.sheet_view.showGridLines = False
    put(sheet, 1, 1, title, "title")
    sheet.row_dimensions[1].height = 30
    put(sheet, 2, 1, note, "note", span=len(WIDTHS))
    return sheet


def draw_heading(sheet: Worksheet, row: int, title: str) -> None:
    put(sheet, row, 1, title, "part", span=len(WIDTHS))
    sheet.row_dimensions[row].height = 21
    _narrow(sheet, row - 1)


def _narrow(sheet: Worksheet, row: int) -> None:
    """An empty row between two blocks. One that has a note keeps its height."""
    sheet.row_dimensions[row].height = sheet.row_dimensions[row].height or 10


def write_formula(sheet: Worksheet, area: Area, formula: str, places: Mapping[str, Area], *, filled_down: bool) -> None:
    for row, cell in enumerate(area.cells()):
        stored = to_stored(cell_formula(formula, places, sheet.title, row if filled_down else None))
        sheet[cell.address] = ArrayFormula(cell.address, stored.text) if stored.array else stored.text


def draw_frame(sheet: Worksheet, layout: Layout, answer_header: str, formats: Mapping[str, str]) -> None:
    """The headings, labels and totals: all but the cells of the items themselves."""
    for row, title in layout.headings.items():
        draw_heading(sheet, row, title)
    for block in layout.blocks:
        _narrow(sheet, block.row - 1)
        if block.table:
            _draw_table(sheet, block, block.table, formats[block.items[0].id])
            continue
        given = isinstance(block.items[0], Given)
        put(sheet, block.row, 1, "Given" if given else "Question", "caption")
        put(sheet, block.row, 2, GIVEN_HEADER if given else answer_header, "header")
        for item in block.items:
            put(sheet, layout.cells[item.id].row, 1, label_of(item), "step" if isinstance(item, Step) else "label")


def _draw_table(sheet: Worksheet, block: Block, table: Table, number_format: str) -> None:
    total = ("Total",) if table.totals else ()
    put(sheet, block.row, 1, table.title, "caption")
    for column, header in enumerate(table.columns + total, 2):
        put(sheet, block.row, column, header, "header")
    for row, label in enumerate(table.rows + total, block.row + 1):
        put(sheet, row, 1, label, "label")
    for (row, column), area in (_totals(block, table) if table.totals else {}).items():
        put(sheet, row, column, None, "total", number_format).value = f"=SUM({area.address})"


def _totals(block: Block, table: Table) -> dict[tuple[int, int], Area]:
    """Each total, by row and column, and the cells that it adds."""
    body = Area("", block.row + 1, 2, block.row + len(table.rows), 1 + len(table.columns))
    found = {(body.bottom + 1, body.right + 1): body}
    for cell in body.cells():
        found[cell.row, body.right + 1] = body._replace(top=cell.row, bottom=cell.row)
        found[body.bottom + 1, cell.column] = body._replace(left=cell.column, right=cell.column)
    return found


def draw_chart(sheet: Worksheet, block: Block, table: Table, wanted: Chart) -> None:
    x, y = (
        Reference(
            sheet, min_col=2 + table.columns.index(name), min_row=block.row + 1, max_row=block.row + len(table.rows)
        )
        for name in (wanted.x, wanted.y)
    )
    series = Series(y, x)
    series.smooth = False
    series.marker.symbol, series.marker.size = "circle", 7
    series.marker.graphicalProperties = GraphicalProperties(solidFill=NAVY)
    series.graphicalProperties.line.solidFill = NAVY
    chart = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    chart.series.append(series)
    chart.title, chart.legend, chart.width, chart.height = wanted.title, None, 11, 8.2
    for axis, title in ((chart.x_axis, wanted.x), (chart.y_axis, wanted.y)):
        axis.title, axis.delete, axis.number_format = title, False, "General"
        axis.scaling.min, axis.scaling.max = wanted.limits or (None, None)
        assert axis.majorGridlines is not None
        axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="D5DBE3"))
    for label in (chart.title, chart.x_axis.title, chart.y_axis.title):
        label.overlay = False  # type: ignore[union-attr]
    chart.x_axis.axPos = "b"
    sheet.add_chart(chart, f"A{block.row_under_table + 1}")
