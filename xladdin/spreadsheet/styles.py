"""The look of the workbooks that teaching produces, and writing users' text into them as text."""

import io
import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.constants import ARC_CORE

from xladdin.spreadsheet.direction import is_right_to_left, with_formulas_in_order
from xladdin.spreadsheet.grid import letters
from xladdin.spreadsheet.looks import LOOKS, Look, height_for
from xladdin.spreadsheet.text import clean

_RIGHT_TO_LEFT = 2
_TIME_OF_SAVING = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")


def _style(name: str, look: Look) -> NamedStyle:
    edge = Side(style="thin", color=look.box) if look.box else Side()
    side: Any = look.side or None
    return NamedStyle(
        name=f"xladdin {name}",
        font=Font(
            name="Calibri",
            size=look.size,
            color=look.color or None,
            bold=look.bold,
            italic=look.italic,
            underline="single" if look.underline else None,
        ),
        fill=PatternFill("solid", fgColor=look.fill) if look.fill else PatternFill(),
        border=Border(left=edge, right=edge, top=edge, bottom=edge),
        alignment=Alignment(horizontal=side, vertical="center", wrap_text=look.wrap, indent=side == "left"),
    )


def new_workbook() -> Workbook:
    """A workbook with our styles and no sheet."""
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.creator = "xladdin"
    for name, look in LOOKS.items():
        workbook.add_named_style(_style(name, look))
    return workbook


def new_sheet(workbook: Workbook, title: str, widths: Sequence[float], *, landscape: bool = False) -> Worksheet:
    """A sheet that prints one A4 page wide."""
    sheet: Worksheet = workbook.create_sheet(title)
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[letters(column)].width = width
    sheet.page_setup.paperSize = 9
    sheet.page_setup.orientation = "landscape" if landscape else "portrait"
    sheet.page_setup.fitToHeight = 0
    assert sheet.sheet_properties.pageSetUpPr is not None
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_margins.left = sheet.page_margins.right = sheet.page_margins.top = sheet.page_margins.bottom = 0.6
    return sheet


def _put(cell: Cell, value: Any) -> None:
    """The cell has its style already."""
    cell.value = clean(value) if isinstance(value, str) else value
    if isinstance(value, str):
        cell.data_type = "s"
        if is_right_to_left(value):
            alignment = copy(cell.alignment)
            alignment.readingOrder = _RIGHT_TO_LEFT
            # Text that does not wrap runs on over the cells to its right, so it stays where it is.
            if alignment.horizontal != "center":
                alignment.horizontal = "right" if alignment.wrap_text else "left"
            cell.alignment = alignment  # type: ignore[assignment]  # Copying the proxy gives an Alignment.


def put(
    sheet: Worksheet, row: int, column: int, value: Any, style: str, number_format: str = "", span: int = 1
) -> Cell:
    """Write a value; text stays text even when it begins with "=". The row grows to show text that wraps."""
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    cell.style = f"xladdin {style}"
    _put(cell, with_formulas_in_order(value) if isinstance(value, str) else value)
    if number_format:
        cell.number_format = number_format
    if span > 1:
        sheet.merge_cells(start_row=row, end_row=row, start_column=column, end_column=column + span - 1)
    _fit(sheet, cell, span)
    return cell


def _fit(sheet: Worksheet, cell: Cell, span: int) -> None:
    if isinstance(cell.value, str) and cell.alignment.wrap_text:
        width = sum(sheet.column_dimensions[letters(cell.column + step)].width for step in range(span))
        height = height_for(cell.value, width)
        sheet.row_dimensions[cell.row].height = max(sheet.row_dimensions[cell.row].height or 0, height)


def add_drop_down(sheet: Worksheet, address: str, source: str) -> None:
    """Offer a list, and still take whatever is typed."""
    validation = DataValidation(type="list", formula1=source, allow_blank=True)
    validation.add(address)
    sheet.add_data_validation(validation)


@dataclass(frozen=True, slots=True)
class Heading:
    """One column of a listing."""

    title: str
    width: float = 14
    style: str = "plain"
    number_format: str = ""


def add_listing(
    workbook: Workbook,
    title: str,
    headings: Sequence[Heading],
    rows: Iterable[Sequence[Any]],
    *,
    note: str = "",
) -> Worksheet:
    """A sheet of rows under a frozen header with filters, and a note above it."""
    sheet = new_sheet(workbook, title, [heading.width for heading in headings], landscape=len(headings) > 5)
    top = last = 2 if note else 1
    if note:
        put(sheet, 1, 1, note, "note", span=len(headings))
    looks = []
    for column, heading in enumerate(headings, 1):
        put(sheet, top, column, heading.title, "header")
        sample = Cell(sheet, 1, 1)
        sample.style = f"xladdin {heading.style}"
        sample.number_format = heading.number_format or "General"
        looks.append(sample._style)  # type: ignore[attr-defined]  # Looking a style up for each cell is slow.
    for last, row in enumerate(rows, top + 1):
        cells = [Cell(sheet, last, column, style_array=look) for column, look in enumerate(looks, 1)]
        for cell, value in zip(cells, row, strict=True):
            _put(cell, value)
        sheet.append(cells)
    sheet.freeze_panes = f"A{top + 1}"
    sheet.auto_filter.ref = f"A{top}:{letters(len(headings))}{last}"
    sheet.print_title_rows = f"{top}:{top}"
    return sheet


def to_bytes(workbook: Workbook) -> bytes:
    """The file, with no time of saving in it, so the same workbook always gives the same bytes."""
    saved, timeless = io.BytesIO(), io.BytesIO()
    workbook.save(saved)
    with ZipFile(saved) as source, ZipFile(timeless, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == ARC_CORE:
                content = _TIME_OF_SAVING.sub(b"", content)
            target.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return timeless.getvalue()
