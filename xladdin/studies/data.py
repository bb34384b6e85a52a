"""A data file, with one row for each subject and a title above each column."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from xladdin.errors import UserError
from xladdin.spreadsheet.columns import Datum
from xladdin.spreadsheet.tables import (
    DATA_LIMITS,
    Columns,
    SeveralSheetsError,
    find_columns,
    heading_key,
    parse_tables,
    quoted,
    read_file,
)
from xladdin.spreadsheet.text import comparable
from xladdin.udfs.reading.cells import spelling


class DataFile:
    """A CSV file or a workbook. Without `sheet`, the columns are looked for on every visible sheet."""

    def __init__(self, name: str, content: bytes, sheet: str | None = None) -> None:
        self.name = name
        self._tables = parse_tables(name, content, DATA_LIMITS)
        self.sheets = [table.sheet for table in self._tables if table.sheet]
        if sheet:
            self._tables = [table for table in self._tables if heading_key(table.sheet) == heading_key(sheet)]
            if not self._tables:
                others = f"Its sheets are {quoted(self.sheets)}." if self.sheets else "It is a text file."
                raise UserError(f"{name} has no sheet {quoted([sheet])}. {others}")

    @classmethod
    def open(cls, path: Path, sheet: str | None = None) -> Self:
        return cls(path.name, read_file(path, DATA_LIMITS), sheet)

    @property
    def titles(self) -> list[str]:
        """The titles to choose from, in the file's order."""
        return list(dict.fromkeys(title for table in self._tables for title in table.titles()))

    def labels(self, title: str) -> list[str]:
        """A column's different values, in order, to offer as a choice of what is positive."""
        return list(rows_by_label(self.columns([title]).values[title]))

    def columns(self, titles: Sequence[str]) -> Columns:
        try:
            return find_columns(self.name, self._tables, titles)
        except SeveralSheetsError as error:
            raise UserError(f"{error.cause} Choose one as the sheet.") from None


def rows_by_label(values: Sequence[Datum]) -> dict[str, list[int]]:
    """Where each label occurs, whatever its case: numbers first, then text. Blanks are left out."""
    key_of = {
        value: (False, value) if isinstance(value, float) else (True, comparable(value))
        for value in set(values)
        if value is not None
    }
    rows: dict[tuple[bool, float | str], list[int]] = {key: [] for key in sorted(set(key_of.values()))}
    for row, value in enumerate(values):
        if value is not None:
            rows[key_of[value]].append(row)
    labels = ((values[found[0]], found) for found in rows.values())
    return {label if isinstance(label, str) else spelling(label): found for label, found in labels}
