"""A student's own workbook, with one more sheet that has their marks and feedback."""

import msgspec

from xladdin.spreadsheet.grid import Area, show
from xladdin.spreadsheet.package import Package, Page

MARKS_SHEET = "Marks"
_HEADER = {"Question": 44, "Your cells": 22, "Your answer": 26, "Result": 18, "Marks": 12, "Feedback": 56}
_EXPECTED = {"Right answer": 20}


class MarksLine(msgspec.Struct, frozen=True):
    """One question, in words for the student. `points` is None while it waits for review."""

    question: str
    verdict: str
    points: float | None
    max_points: float
    feedback: str = ""
    area: Area | None = None
    answer: str = ""
    expected: str = ""
    """Only when the instructor shows the solutions."""


class MarksSheet(msgspec.Struct, frozen=True):
    title: str
    student: str
    total: str
    notes: tuple[str, ...] = ()
    lines: tuple[MarksLine, ...] = ()


def marked_copy(content: bytes, sheet: MarksSheet) -> bytes:
    """An .xlsx or .xlsm stays what it was, and opens at the new sheet. Any other file raises PackageError."""
    package = Package(content)
    with_expected = any(line.expected for line in sheet.lines)
    columns = _HEADER | _EXPECTED if with_expected else _HEADER
    page = Page(package.free_sheet_name(MARKS_SHEET), list(columns.values()))
    top = _draw_heading(page, sheet)
    page.put_row(top, columns, "header")
    sheets = package.sheet_names
    for number, line in enumerate(sheet.lines, 1):
        _draw_line(page, top + number, line, line.area if line.area and line.area.sheet in sheets else None)
        # With its number, a prompt is not taken for the label of an answer if this copy is handed in again.
        page.put(top + number, 1, f"{number}.  {line.question}", "label")
        if with_expected:
            page.put(top + number, len(columns), line.expected, "label")
    package.add_page(page)
    package.open_at(page.name)
    return package.to_bytes()


def _draw_heading(page: Page, sheet: MarksSheet) -> int:
    """Gives the first row that is free under it."""
    page.put(1, 1, sheet.title, "title", span=len(page.widths))
    page.put(2, 1, sheet.student, "note", span=len(page.widths))
    page.put(3, 1, f"Total: {sheet.total}", "part", span=len(page.widths))
    for row, note in enumerate(sheet.notes, 4):
        page.put(row, 1, note, span=len(page.widths))
    page.heights |= {3: 24, 4 + len(sheet.notes): 10}
    return 5 + len(sheet.notes)


def _draw_line(page: Page, row: int, line: MarksLine, area: Area | None) -> None:
    page.put(row, 2, area and f"{area.sheet}!{area.address}", "link", link=area)
    page.put(row, 3, line.answer, "label")
    page.put(row, 4, line.verdict, _look(line))
    points = "?" if line.points is None else show(round(line.points, 2))
    page.put(row, 5, f"{points} of {show(round(line.max_points, 2))}", _look(line))
    page.put(row, 6, line.feedback, "label")


def _look(line: MarksLine) -> str:
    if line.points is None or not line.max_points:
        return "total"
    if line.points >= line.max_points:
        return "full marks"
    return "some marks" if line.points > 0 else "no marks"
