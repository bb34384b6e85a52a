"""The one reader of tables, as people and programs save them, and the one writer of our own CSV files."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, takewhile
from pathlib import Path
from statistics import multimode
from typing import Literal, NamedTuple, overload

from xladdin.errors import UserError
from xladdin.phrases import some_of
from xladdin.spreadsheet.columns import Datum, as_date, column_values
from xladdin.spreadsheet.delimited import TextForm as TextForm
from xladdin.spreadsheet.delimited import read_delimited
from xladdin.spreadsheet.numbers import number_readings
from xladdin.spreadsheet.text import tidy

MAX_MEGABYTES = 20
MAX_ROWS = 100_000
HEADER_DEPTH = 50
"""How far down a header row may be."""

_NEGATIVE = re.compile(r"-\d+(\.\d+)?")
_RULE = re.compile(r"```\w*|[-=_]{3,}")
_UNIT = re.compile(r"|-|[(\[]\D+[)\]]|%|(?!n/a$)[^\d\s/]+/[^\d\s/]+|mmHg|kg|cm|years", re.IGNORECASE)
_TOTAL = re.compile(r"(?:(?:grand )?totals?|المجموع|الإجمالي|العدد)(?: students)?(?: ?[:=].*| \d+)?", re.IGNORECASE)

_SUMMARY = re.compile(r"(?:mean|median|average|sum|total|المتوسط|الوسيط)(?: value| ?[:(±].*)?", re.IGNORECASE)
_ID, _DIGIT = re.compile(r"[^.,]*\d[^.,]*"), re.compile(r"\d")
_FOOT = 10


class SeveralSheetsError(UserError):
    def __init__(self, sheets: Sequence[str], file: str) -> None:
        self.cause = f"Several sheets of {file} have these columns: {quoted(sheets)}."
        super().__init__(f"{self.cause} Hide or delete all but one.")


class Limits(NamedTuple):
    """How large a file may be."""

    rows: int
    megabytes: int
    unpacked_megabytes: int


LIST_LIMITS = Limits(MAX_ROWS, MAX_MEGABYTES, MAX_MEGABYTES)
DATA_LIMITS = Limits(rows=1_000_000, megabytes=100, unpacked_megabytes=400)


@dataclass(frozen=True, slots=True)
class Table:
    """The cells of a text file or of one worksheet, untouched. Row 1 of a spreadsheet is `rows[0]`."""

    name: str
    rows: list[list[str]]
    form: TextForm | None = None
    """None for a worksheet."""
    sheet: str = ""

    def where(self, row: int) -> str:
        """The start of a message about a row."""
        return f"{self.name}, row {row + 1}"

    def cell(self, row: int, column: int | None) -> str:
        """A cell's tidy text; empty when there is no such cell."""
        cells = self.rows[row]
        return tidy(cells[column]) if column is not None and column < len(cells) else ""

    def top(self) -> range:
        """The rows that may be the header."""
        return range(min(len(self.rows), HEADER_DEPTH))

    def body(self, header: int) -> list[int]:
        """The rows under a header, without empty ones, rules, repeats of the header and a closing total."""
        headings, width = _trimmed(self.rows[header]), len(self.rows[header])
        found, repeats = [], []
        for row, cells in enumerate(self.rows[header + 1 :], header + 1):
            if self.form and len(cells) > width and len(_trimmed(cells)) > width:
                raise UserError(
                    f"{self.where(row)}: there are more cells than headings. "
                    f"Put quotes around a value that holds {self.form.delimiter!r}, or give the last column a heading."
                )
            if _holds_data(cells, headings):
                found.append(row)
            elif headings and _trimmed(cells) == headings:
                repeats.append(row)
        if repeats and self._are_values(headings, found):
            found = sorted(found + repeats)
        if found and _TOTAL.fullmatch(next(filter(None, _trimmed(self.rows[found[-1]])))):
            found.pop()
        return found

    def _are_values(self, headings: Sequence[str], rows: Sequence[int]) -> bool:
        """Whether every title is also a value of its column, as when raters A and B give the grades A and B."""
        return all(title in (self.cell(row, column) for row in rows) for column, title in enumerate(headings))

    def titles(self) -> list[str]:
        """The columns' titles: those of the first row that is as full as most rows are."""
        rows = [cells for row in self.top() if (cells := _trimmed(self.rows[row]))]
        # The first column often has no title when it numbers the rows.
        sizes = [1 + sum(map(bool, cells[1:])) for cells in rows]
        usual = max(multimode(size for size in sizes if size > 1), default=1)
        return next((list(filter(None, cells)) for cells, size in zip(rows, sizes, strict=True) if size >= usual), [])

    def values(self, rows: Sequence[int], column: int) -> list[Datum]:
        """Part of a column: numbers as floats, blanks as None, anything else as text."""
        cells = [row[column] if column < len(row) else "" for row in map(self.rows.__getitem__, rows)]
        expects_point = not (self.form and self.form.delimiter == ";")
        return column_values(cells, lambda place: self.where(rows[place]), expects_point=expects_point)


class Columns(NamedTuple):
    """Some columns of a table, under the names that they were asked for by, and the rows that they come from."""

    table: Table
    rows: list[int]
    values: dict[str, list[Datum]]
    titles: dict[str, str]
    """Each column's title as the file spells it."""


def read_file(path: Path, limits: Limits = LIST_LIMITS) -> bytes:
    """The bytes of a table's file."""
    try:
        _check_size(path.name, path.stat().st_size, limits)
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the name, and close it in Excel.") from None


def parse_tables(name: str, content: bytes, limits: Limits = LIST_LIMITS) -> list[Table]:
    """The table in a text file, or one for each visible worksheet. The content decides, not the name."""
    _check_size(name, len(content), limits)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old .xls workbook or has a password. Save it as .xlsx with no password.")
    if not content.startswith(b"PK\x03\x04"):
        form, records = read_delimited(name, content)
        return [Table(name, _limited(name, records, limits), form)]

    from xladdin.spreadsheet.worksheets import read_worksheets

    sheets = read_worksheets(name, content, limits.unpacked_megabytes)
    names = {sheet: f'{name}, sheet "{sheet}"' if len(sheets) > 1 else name for sheet in sheets}
    return [Table(names[sheet], _limited(names[sheet], rows, limits), sheet=sheet) for sheet, rows in sheets.items()]


@overload
def read_columns(path: Path, wanted: Sequence[str]) -> dict[str, list[Datum]]: ...
@overload
def read_columns(path: Path, wanted: Sequence[str], *, dates: Literal[True]) -> dict[str, list[Datum | date]]: ...
def read_columns(
    path: Path, wanted: Sequence[str], *, dates: bool = False
) -> dict[str, list[Datum]] | dict[str, list[Datum | date]]:
    """The named columns of a data file: numbers as floats, blanks as None, anything else as text.

    With `dates`, a workbook's date cell or text such as 2027-03-01 is a `date`, or a `datetime` if it has a time.
    """
    found = find_columns(path.name, parse_tables(path.name, read_file(path, DATA_LIMITS), DATA_LIMITS), wanted).values
    return {name: list(map(as_date, values)) for name, values in found.items()} if dates else found


def find_columns(name: str, tables: Sequence[Table], wanted: Sequence[str]) -> Columns:
    """The wanted columns, from the one table of the file `name` that has them all."""
    table, header = _find_header(name, tables, wanted)
    headings = [heading_key(cell) for cell in table.rows[header]]
    if twice := [title for title in wanted if headings.count(heading_key(title)) > 1]:
        raise UserError(f"{table.where(header)}: two columns are headed {quoted(twice)}. Rename one.")
    rows = table.body(header)
    if len(rows) > 1 and _gives_units(table, rows[0], rows[1]):
        del rows[0]
    places = {title: headings.index(heading_key(title)) for title in wanted}
    if 0 not in places.values():
        _refuse_summary(table, rows)
    values = {title: table.values(rows, place) for title, place in places.items()}
    return Columns(table, rows, values, {title: table.cell(header, place) for title, place in places.items()})


def heading_key(text: str) -> str:
    """What two spellings of one title have in common."""
    return re.sub("[ _]", "", tidy(text)).casefold()


def csv_bytes(rows: Sequence[Sequence[object]]) -> bytes:
    """A CSV file that Excel opens with the right letters, and in which no text runs as a formula."""
    text = io.StringIO()
    distinct = set(chain.from_iterable(rows))  # A long table repeats its cells.
    as_text: dict[object, object] = {cell: f"'{cell}" for cell in distinct if _runs_as_formula(cell)}
    csv.writer(text).writerows(map(as_text.get, row, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", "xmlcharrefreplace")


def quoted(texts: Iterable[str], most: int = 12) -> str:
    """A list for a message, cut short when it is long."""
    return some_of([f'"{tidy(text)[:80]}"' for text in texts], most)


def _find_header(name: str, tables: Sequence[Table], wanted: Sequence[str]) -> tuple[Table, int]:
    keys = {heading_key(title): title for title in wanted}
    whole, fewest_absent = [], list(wanted)
    for table in tables:
        for row in table.top():
            present = set(map(heading_key, table.rows[row]))
            absent = [title for key, title in keys.items() if key not in present]
            fewest_absent = min(fewest_absent, absent, key=len)
            if not absent:
                whole.append((table, row))
                break
    if not whole:
        titles = [title for table in tables for title in table.titles()]
        listed = f" Its columns are {quoted(titles, 30)}." if titles else ""
        raise UserError(f"{name} has no column headed {quoted(fewest_absent)}. Add it, or correct the heading.{listed}")
    if len(whole) > 1:
        raise SeveralSheetsError([table.sheet for table, _ in whole], name)
    return whole[0]


def _holds_data(cells: Sequence[str], headings: list[str]) -> bool:
    if cells and cells[0].isalnum() and headings[:1] != [tidy(cells[0])]:  # Most rows show it in their first cell.
        return True
    texts = _trimmed(cells)
    return texts != headings and any(text and not _RULE.fullmatch(text) for text in texts)


def _gives_units(table: Table, row: int, below: int) -> bool:
    """Whether a row holds only dashes and units, above numbers. Among labels, a dash is a negative result."""
    cells = _trimmed(table.rows[row])
    above_numbers = (cell and number_readings(table.cell(below, column)) for column, cell in enumerate(cells))
    return all(map(_UNIT.fullmatch, cells)) and any(above_numbers)


def _refuse_summary(table: Table, rows: Sequence[int]) -> None:
    """Refuse rows at the foot that a first column, which is not itself read, does not show to be subjects."""
    foot = {row: table.cell(row, 0) for row in rows[1:][-_FOOT:]}
    for row, name in foot.items():
        if _SUMMARY.fullmatch(name) and sum(table.cell(each, 0) == name for each in rows) == 1:
            raise UserError(f'{table.where(row)}: "{name}" is not a subject. Delete the rows under the last subject.')
    without_id = list(takewhile(lambda row: not _DIGIT.search(foot[row]), reversed(foot)))
    if without_id and _are_ids([table.cell(row, 0) for row in rows[: -len(without_id)]]):
        row = without_id[-1]
        cause = f'"{foot[row]}" is not like the ids above it' if foot[row] else "it has no id in the first column"
        raise UserError(
            f"{table.where(row)}: {cause}. If it is a mean or another summary, delete the rows under the last subject."
            " If it is a subject, give it an id."
        )


def _are_ids(texts: Sequence[str]) -> bool:
    """Such as 17 or P017: each has a digit, and no two are the same. A measurement may repeat, or have decimals."""
    return len(texts) >= _FOOT and len(set(texts)) == len(texts) and all(map(_ID.fullmatch, texts))


def _runs_as_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) and not _NEGATIVE.fullmatch(cell)


def _trimmed(cells: Sequence[str]) -> list[str]:
    texts = [tidy(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _check_size(name: str, size: int, limits: Limits) -> None:
    if size > limits.megabytes * 2**20:
        raise UserError(f"{name} is over {limits.megabytes} MB. Save only the rows and columns that are needed.")


def _limited(name: str, rows: Iterable[list[str]], limits: Limits) -> list[list[str]]:
    kept = []
    for index, row in enumerate(rows):
        if index < limits.rows:
            kept.append(row)
        elif any(row):
            raise UserError(f"{name} has over {limits.rows:,} rows. Save only the rows that are needed.")
    return kept
