"""The students that one table lists."""

import re
from collections.abc import Sequence

import msgspec

from xladdin.errors import UserError
from xladdin.lms import headings
from xladdin.lms.headings import ColumnError, Field, chosen_columns, columns
from xladdin.lms.model import Student
from xladdin.lms.moodle_worksheet import lists_participants
from xladdin.lms.registry import find_gradebook
from xladdin.lms.system import Gradebook, System
from xladdin.spreadsheet.tables import Table, quoted
from xladdin.spreadsheet.text import fold, tidy, western_digits

MAX_ID_LENGTH = 80
_KINDS = (
    headings.ID,
    headings.USERNAME,
    headings.EMAIL,
    headings.NAME,
    headings.FIRST_NAME,
    headings.LAST_NAME,
    headings.SECTION,
    headings.GROUP,
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")


class Choices(msgspec.Struct, frozen=True):
    """The headings that the instructor chose."""

    id: str | None = None
    name: str | None = None
    section: str | None = None


class Entry(msgspec.Struct, frozen=True):
    """A student, and the row that lists them."""

    student: Student
    table: Table
    row: int
    has_id: bool
    """False when a username, an email or an account stands in for the id."""


class StudentList(msgspec.Struct, frozen=True):
    """One table's students."""

    table: Table
    header: int
    entries: list[Entry]
    system: System | None = None
    """The system whose grade file this is, if any."""

    @property
    def heads(self) -> list[str]:
        return self.table.rows[self.header]


def read_student_list(table: Table, choices: Choices) -> StudentList | None:
    """The students in a table; None when it has no column of ids."""
    if found := find_gradebook(table):
        return students_in_gradebook(*found, choices)
    header = _find_header(table, choices)
    if header is None:
        return None
    heads = table.rows[header]
    rows = table.body(header)
    reader = _Reader(table, header, rows, choices)
    id_column = reader.choose("id", choices.id, headings.ID, headings.USERNAME, headings.EMAIL)
    if id_column is None:
        return None
    reader.check_names(id_column)
    for row in rows:
        reader.check_is_student(row, id_column)
    chosen = bool(chosen_columns(heads, choices.id))
    stand_ins = [headings.column(heads, headings.USERNAME), reader.email]
    ids = [id_column] if chosen or not lists_participants(heads) else [id_column, *stand_ins]
    real_ids = chosen or fold(heads[id_column]) in headings.ID
    return StudentList(table, header, [reader.entry(row, ids, real_ids=real_ids) for row in rows])


def _find_header(table: Table, choices: Choices) -> int | None:
    """The row with the most headings of a roster. One that the instructor chose counts twice."""

    def likeness(row: int) -> int:
        heads = table.rows[row]
        chosen = (chosen_columns(heads, choice) for choice in (choices.id, choices.name, choices.section))
        return sum(bool(columns(heads, kind)) for kind in _KINDS) + 2 * sum(map(bool, chosen))

    header = max(table.top(), key=likeness, default=None)
    return header if header is not None and likeness(header) else None


def students_in_gradebook(system: System, book: Gradebook, choices: Choices) -> StudentList:
    """The students in a system's grade file. Each row falls back by itself, so that no row changes another's id."""
    reader = _Reader(book.table, book.header, list(book.accounts), choices, book.name)
    chosen = reader.choose("id", choices.id)
    entries = []
    seen: dict[str, int] = {}
    for row, account in book.accounts.items():
        if not account or seen.setdefault(account, row) != row:
            fault = f"repeats row {seen[account] + 1}" if account else "does not say whose it is"
            raise UserError(f"{book.table.where(row)} {fault}. Download the file from {system.title} again.")
        ids = [*book.ids, reader.email] if chosen is None else [chosen]
        last_resort = f"{system.key}-{account}" if chosen is None else ""
        entries.append(reader.entry(row, ids, accounts={system.key: account}, last_resort=last_resort))
    return StudentList(book.table, book.header, entries, system)


class _Reader:
    """Turns the rows under one header into students."""

    def __init__(
        self, table: Table, header: int, rows: Sequence[int], choices: Choices, name: int | None = None
    ) -> None:
        self.table = table
        self.heads = table.rows[header]
        self.headed = [index for index in range(len(self.heads)) if table.cell(header, index)]
        self.section = self.choose("section", choices.section, headings.SECTION, headings.GROUP)
        self.email = self._email_column(rows)
        self.names = [index for index in self._name_columns(choices.name, name) if index is not None]

    def _email_column(self, rows: Sequence[int]) -> int | None:
        """The column with that heading, else the first that holds an address."""
        addresses = (
            index for row in rows[:20] for index in self.headed if _EMAIL.fullmatch(self.table.cell(row, index))
        )
        headed = headings.column(self.heads, headings.EMAIL)
        return next(addresses, None) if headed is None else headed

    def _name_columns(self, choice: str | None, fallback: int | None) -> list[int | None]:
        first, last = (headings.column(self.heads, kind) for kind in (headings.FIRST_NAME, headings.LAST_NAME))
        whole = self.choose("name", choice, headings.NAME)
        if whole is None:
            return [first, last] if fallback is None else [fallback]
        # Beside "Surname", a column headed "Name" holds only the first name.
        if first is None and not choice and fold(self.heads[whole]) in headings.spellings("name, الاسم"):
            return [whole, last]
        return [whole]

    def choose(self, field: Field, choice: str | None, *kinds: frozenset[str]) -> int | None:
        """The column that the instructor chose, else the only one of the first kind that the table has."""
        candidates = [chosen_columns(self.heads, choice), *(columns(self.heads, kind) for kind in kinds)]
        found = next(filter(None, candidates), [])
        if len(found) > 1:
            texts = [tidy(self.heads[index]) for index in found]
            cause = f"{self.table.name} has several columns that could be the {field}: {quoted(texts)}."
            if len(set(texts)) == 1:
                raise UserError(f"{cause} Rename all but one.")
            raise ColumnError(f"{cause} Choose one.", field, texts)
        return found[0] if found else None

    def check_names(self, id_column: int) -> None:
        """Refuse to go on without names while an unknown column may hold them."""
        spare = [self.heads[index] for index in self.headed if index not in (id_column, self.section, self.email)]
        if spare and not self.names:
            raise ColumnError(
                f"It is not clear which column of {self.table.name} has the names. Choose one of {quoted(spare)}.",
                "name",
                spare,
            )

    def check_is_student(self, row: int, id_column: int) -> None:
        """Refuse a title between the students, such as "Section 2"."""
        filled = [text for text in map(tidy, self.table.rows[row]) if text]
        if len(filled) == 1 < len(self.headed) and " " in filled[0] and self.table.cell(row, id_column):
            raise UserError(
                f"{self.table.where(row)}: {quoted(filled)} is not a student's id and name. Delete that row."
            )

    def entry(
        self,
        row: int,
        ids: Sequence[int | None],
        *,
        real_ids: bool = True,
        accounts: dict[str, str] | None = None,
        last_resort: str = "",
    ) -> Entry:
        """A row's student, whose id is in the first of the given columns that is filled."""
        where = self.table.where(row)
        texts = [_plain_id(self.table.cell(row, index)) for index in ids]
        key = next(filter(None, texts), last_resort)
        if not key:
            raise ColumnError(
                f"{where}: the id is missing. Fill it in, or choose another column of ids.", "id", self.heads
            )
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", key, re.IGNORECASE):
            raise UserError(f"{where}: Excel has shortened the id to {key}. Use the list as it was first downloaded.")
        if len(key) > MAX_ID_LENGTH:
            raise ColumnError(
                f"{where}: the id has over {MAX_ID_LENGTH} letters. Choose another column of ids.", "id", self.heads
            )
        name = tidy(" ".join(self.table.cell(row, index) for index in self.names))
        if re.fullmatch(r"\?[?, ]+", name):
            raise UserError(f'{where}: the name was saved as "{name}". Save the original list as .xlsx or "CSV UTF-8".')
        student = Student(
            key, name, self.table.cell(row, self.section), self.table.cell(row, self.email), accounts or {}
        )
        return Entry(student, self.table, row, has_id=real_ids and bool(texts[0]))


def _plain_id(text: str) -> str:
    """An id without what programs wrap it in to keep it text: ="007", '007 and #007. 7.0 is 7."""
    text = western_digits(re.sub(r"""^="(.*)"$|^['#](?!N/A|[A-Z/0]+[!?]$)""", r"\1", text))
    if re.fullmatch(r"#N/A|#[A-Z/0]+[!?]|N/A|-+", text):
        return ""
    return text.casefold() if _EMAIL.fullmatch(text) else re.sub(r"^(\d+)\.0$", r"\1", text)
