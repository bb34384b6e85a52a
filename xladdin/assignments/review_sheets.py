"""Finding our sheets and columns in a review.xlsx that people have rearranged, and reading its cells as typed."""

import re
from collections.abc import Iterator

from xladdin.assignments.review_layout import FILE_NAME, SHEETS, TO_TYPE_IN, number_text
from xladdin.errors import UserError
from xladdin.spreadsheet.grid import Cell, show
from xladdin.spreadsheet.number_formats import without_literals
from xladdin.spreadsheet.package import Package, PackageError
from xladdin.spreadsheet.text import tidy

_RESTORE = "Or delete the file: the next run writes it again, with all the decisions that it had read."
_NOT_A_COPY = f"Or give another copy of {FILE_NAME}."
_STAMP = re.compile(r"Edition ([\w.]+) for (.+)")
_HEADER_DEPTH = 50


class ReviewSheets:
    def __init__(self, name: str, content: bytes) -> None:
        self._name, self._way_out = name, _RESTORE if name == FILE_NAME else _NOT_A_COPY
        try:
            self._package = Package(content)
            self._cells = {sheet.name: self._rows(sheet.name) for sheet in self._package.sheets()}
        except (PackageError, SyntaxError, KeyError):
            raise UserError(
                f"{name} is damaged, or is not an .xlsx workbook. Save it again from Excel. {self._way_out}"
            ) from None
        self.unread: set[str] = set()
        """Sheets that look like copies of ours."""

    def _rows(self, name: str) -> dict[int, dict[int, str]]:
        sheet, rows = self._package.sheet(name), dict[int, dict[int, str]]()
        for cell in sheet.cells():
            value = sheet.value(cell)
            if text := number_text(value) if isinstance(value, float) else tidy(show(value)) or sheet.formula(cell):
                rows.setdefault(cell.row, {})[cell.column] = text
        return rows

    def stamp(self) -> tuple[str, str] | None:
        """The edition and the assignment's token."""
        names = sorted(self._cells, key=lambda name: name != "Questions")
        texts = (
            text
            for name in names
            for row, cells in self._cells[name].items()
            if row < _HEADER_DEPTH
            for text in cells.values()
        )
        found = next(
            filter(None, (_STAMP.search(text) for text in texts if text.startswith(("Type yes", "Edition")))), None
        )
        return (found[1], found[2]) if found else None

    def rows(self, name: str, *titles: str, optional: tuple[str, ...] = ()) -> Iterator[tuple[str, dict[str, Cell]]]:
        """For each row of one of our sheets, the start of a message about it and its cells by title."""
        sheet, header = self._find(name, titles)
        present = [title for title in (*titles, *optional) if title in self._cells[sheet][header].values()]
        columns = {title: self._column(name, Cell(sheet, header, 0), title) for title in present}
        for row in self._cells[sheet]:
            if row > header:
                place = f'{self._name}, sheet "{sheet}", row {row}'
                yield place, {title: Cell(sheet, row, column) for title, column in columns.items()}

    def has(self, name: str, *titles: str) -> bool:
        return bool(self._candidates(name, titles))

    def _candidates(self, name: str, titles: tuple[str, ...]) -> dict[str, int]:
        """The sheets with those titles in one row, and that row. Our other sheets are never taken for this one."""
        found: dict[str, int] = {}
        for sheet, rows in self._cells.items():
            for row, cells in rows.items() if sheet == name or sheet not in SHEETS else ():
                if row <= _HEADER_DEPTH and set(titles) <= set(cells.values()):
                    found.setdefault(sheet, row)
        return found

    def _find(self, name: str, titles: tuple[str, ...]) -> tuple[str, int]:
        found = self._candidates(name, titles)
        if name in found:
            self.unread |= found.keys() - {name}
            return name, found[name]
        if len(found) == 1:
            return next(iter(found.items()))
        problem = (
            f"several sheets that could be {name}" if found else f"lost the sheet with the columns {', '.join(titles)}"
        )
        raise UserError(f"{self._name} has {problem}. Undo that change. {self._way_out}")

    def _column(self, name: str, header: Cell, title: str) -> int:
        """Of two columns with one title, ours has its old neighbours and, if it is for typing in, yellow cells."""
        titles = self._cells[header.sheet][header.row]
        columns = [column for column, text in titles.items() if text == title]
        if len(columns) == 1:
            return columns[0]
        ours = ("", *SHEETS[name], "")
        before, after = ours[ours.index(title) - 1], ours[ours.index(title) + 1]
        scores = {
            column: (
                title in TO_TYPE_IN and self._is_filled(Cell(header.sheet, header.row + 1, column)),
                (titles.get(column - 1, "") == before) + (titles.get(column + 1, "") == after),
            )
            for column in columns
        }
        best = [column for column in columns if scores[column] == max(scores.values())]
        if len(best) > 1:
            raise UserError(
                f'{self._name}, sheet "{header.sheet}" has two columns called {title}. Rename your own one.'
            )
        return best[0]

    def _is_filled(self, cell: Cell) -> bool:
        styles = self._package.parts.xml(self._package.parts.targets(self._package.part, "styles")[0])
        looks = styles.findall("{*}cellXfs/{*}xf")
        return looks[self._package.sheet(cell.sheet).style(cell)].get("fillId", "0") != "0"

    def text(self, cell: Cell | None) -> str:
        return self._cells[cell.sheet][cell.row].get(cell.column, "") if cell else ""

    def marks(self, cell: Cell) -> str:
        """Marks as they were typed: a cell that shows 80% or 3/4, or holds =15/17, is a share and not 0.8 marks."""
        value, formula = self._package.value(cell), self._package.formula(cell)
        if re.fullmatch(r"=[\d.]+(/[\d.]+|%)", formula.replace(" ", "")):
            return formula[1:]
        if not isinstance(value, float):
            return self.text(cell).removeprefix("'")  # In a Text cell, LibreOffice keeps a typed apostrophe.
        shown_as = without_literals(self._package.number_format(cell))
        if "%" in shown_as or ("?/" in shown_as and value <= 1):
            return f"{number_text(100 * value)}%"
        if re.search("[dmyh]", shown_as):
            raise UserError(
                f"Excel turned what you typed in {cell.address} into a date."
                " Type it again with an apostrophe in front, as in '8/10."
            )
        return self.text(cell)
