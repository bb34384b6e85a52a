"""The stored grade file, opened, with the row of each student in the class."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache

import msgspec

from xladdin.lms.matching import match_students
from xladdin.lms.model import GradeFile, Roster, Sender, Student
from xladdin.lms.registry import find_gradebook
from xladdin.lms.student_list import Choices, students_in_gradebook
from xladdin.lms.system import Gradebook, System
from xladdin.spreadsheet.tables import parse_tables, quoted


class ClassSheet(msgspec.Struct, frozen=True):
    name: str
    digest: str
    """Tells this download from any other."""
    system: System
    book: Gradebook
    rows: dict[str, int]
    """By student id, for the students whom the file lists."""

    def entry(self, student: Student, file: str) -> str | None:
        """The name in a zip that gives a file to a student, if there is one."""
        row = self.rows.get(student.id)
        if row is None or self.book.by_group:
            return None
        return self.system.entry_for_account(self.book.accounts[row], file)

    def same_assignment(self, senders: Iterable[Sender | None]) -> bool | None:
        """Whether some submissions came from the assignment that this file belongs to; None when nothing tells."""
        accounts = self._accounts(senders)
        if not accounts or not self.system.accounts_by_assignment:
            return None
        return not accounts.isdisjoint(self.book.accounts.values())

    def is_older_than(self, senders: Iterable[Sender | None]) -> bool:
        """Whether the file shows no submission for someone who has handed in."""
        accounts, submissions = self._accounts(senders), self.book.submissions
        return submissions is not None and any(
            account in accounts and row not in submissions for row, account in self.book.accounts.items()
        )

    def _accounts(self, senders: Iterable[Sender | None]) -> set[str]:
        if self.book.by_group:
            return set()  # The senders are groups, which the file does not number.
        return {sender.account for sender in senders if sender and sender.system == self.system.key}


def open_sheet(roster: Roster) -> ClassSheet | None:
    """A roster's grade file, if it has one."""
    file = roster.grade_file
    if file is None:
        return None
    system, book = _gradebook(file)
    digest = hashlib.sha256(file.content).hexdigest()[:16]
    return ClassSheet(file.name, digest, system, book, _find_rows(roster.students, system, book))


@lru_cache(maxsize=1)
def _gradebook(file: GradeFile) -> tuple[System, Gradebook]:
    """One run asks about late work and about the upload, and reading the file is the slow part of both."""
    return next(filter(None, map(find_gradebook, parse_tables(file.name, file.content))))


def _find_rows(students: list[Student], system: System, book: Gradebook) -> dict[str, int]:
    """By account where the roster knows it, since the roster's ids may come from another column or file."""
    by_account = {student.accounts.get(system.key): student.id for student in students}
    rows = {by_account[account]: row for row, account in book.accounts.items() if account in by_account}
    rest = [student for student in students if student.id not in rows]
    if rest and len(rows) < len(book.accounts):
        entries = students_in_gradebook(system, book, Choices()).entries
        free = [entry for entry in entries if book.accounts[entry.row] not in by_account]
        places = match_students(rest, [entry.student for entry in free])
        rows |= {rest[place].id: entry.row for entry, place in zip(free, places, strict=True) if place is not None}
    return rows


def student_names(students: Iterable[Student]) -> str:
    """Some students for a message. Nobody is left out, since the instructor has to act on each."""
    names = [f"{student.id} {student.name}" for student in students]
    return quoted(names, most=len(names))
