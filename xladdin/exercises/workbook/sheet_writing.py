"""Writing a plan into a workbook, as its `xladdin` sheet."""

from collections.abc import Mapping
from typing import Any

from xladdin.exercises.workbook.plan import SHEET, Plan
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.sheet_layout import CHART, KEEP, REMOVE, SECTIONS, SETTINGS, WIDTHS, Column, Section
from xladdin.spreadsheet.formulas import literal
from xladdin.spreadsheet.grid import Area, Value
from xladdin.spreadsheet.package import Formula, Package, Page
from xladdin.spreadsheet.package.sheet_references import qualified

_SPARE_ROWS = 3
_HEADING_HEIGHT, _ROW_HEIGHT = 22, 19
_INTRODUCTION = (
    "This sheet makes your workbook an exercise. Students never see it. It works as it is: change the yellow cells if "
    "you wish, save, and run xladdin check on this file.\n"
    "To point to cells, type = and select them. Such a reference follows when you insert rows. Insert rows here if "
    "you need more. Keep the names once you have handed the exercise out."
)
_LOOKS = {"name": "label", "area": "label", "note": "step", "text": "writing", "formula": "writing"}


def with_plan(content: bytes, plan: Plan) -> bytes:
    """The workbook with the plan as its first sheet, in the place of any that it had."""
    package = Package(content)
    if SHEET in package.sheet_names:
        package.remove_sheet(SHEET)
    page = Page(SHEET, WIDTHS)
    page.put(1, 1, "Exercise settings", "title")
    page.put(2, 1, _INTRODUCTION, "note", span=len(WIDTHS))
    row = 3
    for row, (field, title) in enumerate(SETTINGS.items(), 4):
        page.put(row, 1, title, "caption")
        page.put(row, 2, getattr(plan, field) or None, "writing", span=8)
    for section in SECTIONS:
        row = _write_section(page, row + 2, section, plan)
    package.add_page(page, 0)
    package.open_at(SHEET)
    return package.to_bytes()


def _write_section(page: Page, top: int, section: Section, plan: Plan) -> int:
    """Gives its last row."""
    page.put(top, 1, section.title, "part", span=len(WIDTHS))
    page.put(top + 1, 1, section.explanation, "note", span=len(WIDTHS))
    entries = getattr(plan, section.field)
    first, last = top + 3, top + 2 + len(entries) + _SPARE_ROWS
    page.heights |= {top: _HEADING_HEIGHT} | dict.fromkeys(range(first, last + 1), _ROW_HEIGHT)
    sheets = {question.id: question.area.sheet for question in plan.questions}
    for place, column in enumerate(section.columns, 1):
        page.put(top + 2, place, column.title, "header", span=column.span)
        for row, entry in enumerate([*entries, *[None] * _SPARE_ROWS], first):
            value = None if entry is None else _shown(entry, column, sheets)
            look = _LOOKS.get(column.kind, "input") if entry or column.kind == "note" else "writing"
            link = entry.area.first.area if entry and column.kind == "name" and hasattr(entry, "area") else None
            page.put(row, place, value, look, "0.0##%" if column.kind == "share" else "", span=column.span, link=link)
        if column.words:
            page.drop_down(Area(SHEET, first, place, last, place), column.words)
    return last


def _shown(entry: Any, column: Column, sheets: Mapping[str, str]) -> Value | Formula:
    value = getattr(entry, column.field)
    if column.kind == "area":
        return _reference(value, whole_sheet=getattr(entry, "what", "") in ("sheet", "comments"))
    if column.kind == "formula":
        # A table's [@column] is allowed only in the table's own rows, so it stays text.
        is_text = "@" in value or "#This Row" in value or entry.question not in sheets
        return str(value) if is_text else Formula(qualified(value.removeprefix("="), sheets[entry.question]))
    if column.field == "keep":
        return KEEP if value else REMOVE
    if column.field == "kind" and entry.chart:
        return CHART
    return None if value in ("", None) else value


def _reference(area: Area, *, whole_sheet: bool) -> Formula:
    """A formula that shows a range's address. The spreadsheet keeps the range in it up to date."""
    cells = area.reference
    if whole_sheet:
        return Formula(f"IF(ROWS({cells})>0,{literal(area.sheet)})", area.sheet)
    corners = [f"INDEX({cells},1,1)", f"INDEX({cells},ROWS({cells}),COLUMNS({cells}))"] if area.size > 1 else [cells]
    addresses = '&":"&'.join(f"ADDRESS(ROW({corner}),COLUMN({corner}),4)" for corner in corners)
    return Formula(f"{literal(where(area).removesuffix(area.address))}&{addresses}", where(area))
