"""One class from one or several files."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from xladdin.errors import UserError
from xladdin.lms.headings import ColumnError, Field, chosen_columns
from xladdin.lms.matching import match_students, refreshed, same_email
from xladdin.lms.model import GradeFile, Roster, Student
from xladdin.lms.student_list import Choices, Entry, StudentList, read_student_list
from xladdin.spreadsheet.tables import Table, parse_tables, quoted, read_file
from xladdin.spreadsheet.text import fold, tidy


def read_roster(
    paths: Sequence[Path],
    *,
    id_column: str | None = None,
    name_column: str | None = None,
    section_column: str | None = None,
) -> Roster:
    """The students in some files.

    A system's grade file says who is in the class, and the other files only add details. Without one, the class is
    everyone in any file.
    """
    choices = Choices(id_column, name_column, section_column)
    student_lists: list[StudentList] = []
    notes: list[str] = []
    grade_file = None
    for path in dict.fromkeys(paths):
        content = read_file(path)
        for student_list in _student_lists(path.name, content, choices, notes):
            if student_list.system is None:
                student_lists.append(student_list)
                continue
            if grade_file:
                raise UserError(
                    f"{student_lists[0].table.name} and {student_list.table.name} both take marks. "
                    "Give only one, downloaded for the whole class."
                )
            grade_file = GradeFile(student_list.system.key, path.name, content)
            student_lists.insert(0, student_list)
    if not student_lists:
        raise UserError("No roster was given. Give a class list, or a file that you downloaded from the LMS.")
    _check_choices(student_lists, choices)

    entries = student_lists[0].entries
    for student_list in student_lists[1:]:
        entries, others = _joined(entries, student_list, strict=not grade_file)
        if not grade_file:
            entries += others
        elif others:
            notes.append(_left_out(others, student_list, grade_file))
    _check_ids(entries, student_lists[0].heads)
    return Roster([entry.student for entry in entries], grade_file, notes)


def _left_out(others: Sequence[Entry], student_list: StudentList, grade_file: GradeFile) -> str:
    """A note on the people in a list whom the grade file lacks. If it lacks them all, the files cannot be joined."""
    if len(others) == len(student_list.entries):
        raise ColumnError(
            f"{student_list.table.name} shares no id or email with {grade_file.name}. "
            "Add a column of emails to it, choose its column of ids, or leave it out.",
            "id",
            student_list.heads,
        )
    names = quoted((entry.student.name or entry.student.id for entry in others), most=5)
    return f"Left out, because {grade_file.name} does not list them: {names}."


def _student_lists(name: str, content: bytes, choices: Choices, notes: list[str]) -> list[StudentList]:
    """The lists of students in one file. Sheets that hold something else are added to the notes."""
    tables = [table for table in parse_tables(name, content) if any(map(any, table.rows))]
    read = [read_student_list(table, choices) for table in tables]
    if tables and not any(read):
        heads = _widest(tables[0])
        raise ColumnError(
            f"It is not clear which column of {name} has the ids. "
            f'Choose one of {quoted(heads)}, or add a first row with the headings "id" and "name".',
            "id",
            heads,
        )
    student_lists = [student_list for student_list in read if student_list and student_list.entries]
    if not student_lists:
        raise UserError(f"{name} lists no students. Give a file with a row of headings and a row for each student.")
    notes += [
        f"Left out, because it has no column of ids: {t.name}." for t, r in zip(tables, read, strict=True) if not r
    ]
    for student_list in student_lists:
        _check_ids(student_list.entries, student_list.heads)
    return student_lists


def _widest(table: Table) -> list[str]:
    """The likeliest header of a table in which none is recognised."""
    return max(([cell for cell in table.rows[row] if tidy(cell)] for row in table.top()), key=len)


def _joined(entries: Sequence[Entry], student_list: StudentList, *, strict: bool) -> tuple[list[Entry], list[Entry]]:
    """The entries with the details that another list adds, and those in that list who are not among them.

    With `strict`, an id alone does not join two different names, since plain lists may each count from 1.
    """
    joined, others = list(entries), []
    places = match_students([entry.student for entry in entries], [entry.student for entry in student_list.entries])
    for other, place in zip(student_list.entries, places, strict=True):
        if place is None or (strict and _strangers(entries[place].student, other.student)):
            others.append(other)
            continue
        entry = entries[place]
        source = other if other.has_id and not entry.has_id else entry
        student = replace(refreshed(other.student, entry.student), id=source.student.id)
        joined[place] = replace(source, student=student)
    return joined, others


def _strangers(one: Student, other: Student) -> bool:
    return bool(one.name and other.name and fold(one.name) != fold(other.name) and not same_email(one, other))


def _check_choices(student_lists: Sequence[StudentList], choices: Choices) -> None:
    heads = [head for student_list in student_lists for head in student_list.heads if tidy(head)]
    fields: dict[Field, str | None] = {"id": choices.id, "name": choices.name, "section": choices.section}
    for field, choice in fields.items():
        if choice and not chosen_columns(heads, choice):
            cause = f'{student_lists[0].table.name} has no column "{choice}".'
            raise ColumnError(f"{cause} Choose one of {quoted(dict.fromkeys(heads))}.", field, heads)


def _check_ids(entries: Sequence[Entry], heads: Sequence[str]) -> None:
    """Ids become file names, and Windows does not tell those apart by case."""
    seen: dict[str, Entry] = {}
    for entry in entries:
        first = seen.setdefault(entry.student.id.casefold(), entry)
        if first is not entry:
            other = f"row {first.row + 1}" if first.table is entry.table else first.table.where(first.row)
            raise ColumnError(
                f'{entry.table.where(entry.row)}: the id "{entry.student.id}" is also in {other}. '
                "Correct or delete one of them, or choose another column of ids.",
                "id",
                heads,
            )
