"""A study as a formatted workbook: a sheet for each part, and the charts."""

import re
from collections.abc import Sequence
from math import ceil

from openpyxl import Workbook
from openpyxl.worksheet.pagebreak import Break
from openpyxl.worksheet.worksheet import Worksheet

from xladdin import __version__
from xladdin.phrases import free_name
from xladdin.spreadsheet.styles import Heading, add_listing, new_sheet, new_workbook, put, to_bytes
from xladdin.spreadsheet.text import clean
from xladdin.studies.charts import Chart
from xladdin.studies.native_chart import native_chart
from xladdin.studies.parts import Grid, Part
from xladdin.studies.study import Study
from xladdin.udfs.reports.content import Rows

_REPORT_WIDTHS = (38, 27, 15, 10, 46, 11, 11, 11, 11, 14)
_TEXT_COLUMNS = 5
_LONG_TABLE = 40
_ROW_PIXELS, _PAGE_PIXELS = 20, 1000


def as_workbook(study: Study) -> bytes:
    """The bytes of an .xlsx file. Its cells hold values, so it needs no add-in."""
    book, source = new_workbook(), f"{study.analysis.name} of xladdin {__version__}. {study.source}"
    if grid := study.overview:
        sheet = _start(book, "Subgroups", "Subgroups", source, (38, 12, 30, 30, 30))
        for row, text in enumerate(study.parts[0].data_cautions, _write_grid(sheet, 4, grid) + 1):
            put(sheet, row, 1, f"Caution: {text}", "text", span=_TEXT_COLUMNS)
    if study.analysis.is_report or not grid:
        for part in study.parts:
            _write_part(book, part, source)
    if charts := study.charts:
        _write_charts(book, charts)
    return to_bytes(book)


def _start(book: Workbook, name: str, title: str, source: str, widths: Sequence[float]) -> Worksheet:
    sheet = new_sheet(book, name, widths, landscape=True)
    sheet.sheet_view.showGridLines = False
    put(sheet, 1, 1, title, "title")
    put(sheet, 2, 1, source, "note", span=_TEXT_COLUMNS)
    return sheet


def _write_part(book: Workbook, part: Part, source: str) -> None:
    name = _sheet_name(book, part.title)
    if len(part.grids) == 1 and len(part.grids[0].rows) > _LONG_TABLE:
        (grid,) = part.grids
        formats = ["General", *["0.000"] * (len(grid.header) - 1)]
        headings = [Heading(title, 18, "centred", each) for title, each in zip(grid.header, formats, strict=True)]
        rows = ([None if cell == "" else cell for cell in row] for row in grid.rows)
        add_listing(book, name, headings, rows, note=f"{part.title}. {source}")
        return
    is_report = bool(part.summary or part.refusal)
    sheet, row = _start(book, name, part.title, source, _REPORT_WIDTHS if is_report else [24, *[15] * 8]), 4
    for text in filter(None, (part.refusal, part.summary, *(f"Caution: {text}" for text in part.cautions))):
        put(sheet, row, 1, text, "text", span=_TEXT_COLUMNS)
        row += 1
    for grid in part.grids:
        row = _write_grid(sheet, row + is_report, grid)


def _sheet_name(book: Workbook, title: str) -> str:
    """Without the signs that a sheet's name cannot have, and unlike any other."""
    base = " ".join(re.sub(r"[\[\]:*?/\\']", " ", clean(title)).split())[:26] or "Subgroup"
    return free_name(base, [*book.sheetnames, "Charts", "Chart data", "History"])


def _write_grid(sheet: Worksheet, top: int, grid: Grid) -> int:
    """Write a table, and return the first row below it."""
    rows: Rows = [[*grid.header], *grid.rows]
    for down, cells in enumerate(rows):
        for column, cell in enumerate([*cells, *(grid.exact[down] if grid.exact else ())], 1):
            heading = grid.header[column - 1] if column <= len(cells) else ""
            is_text = column == 1 or heading in ("Method", "Note")
            style = ("caption" if is_text else "header") if not down else "label" if is_text else "value"
            rounded = isinstance(cell, float) and (column > len(cells) or round(cell, 6) != cell)
            span = _TEXT_COLUMNS - column + 1 if heading == "Note" else 1
            shown_as = "0.0E+00" if isinstance(cell, float) and 0 < abs(cell) < 0.0001 else "0.0000" * rounded
            put(sheet, top + down, column, None if cell == "" else cell, style, shown_as, span)
    return top + len(rows)


def _write_charts(book: Workbook, charts: Sequence[Chart]) -> None:
    sheet = new_sheet(book, "Charts", [])
    sheet.sheet_view.showGridLines = False
    book.move_sheet(sheet, 2 - len(book.sheetnames))
    data = new_sheet(book, "Chart data", [16] * sum(2 * len(chart.series) + 1 for chart in charts), landscape=True)
    data.freeze_panes = "A3"
    row, column, on_page = 1, 1, 0
    for chart in charts:
        if on_page and on_page + chart.height > _PAGE_PIXELS:
            sheet.row_breaks.append(Break(id=row - 1))
            on_page = 0
        sheet.add_chart(native_chart(chart, data, column), f"A{row}")
        rows = ceil(chart.height / _ROW_PIXELS) + 2
        row, column, on_page = row + rows, column + 2 * len(chart.series) + 1, on_page + rows * _ROW_PIXELS
