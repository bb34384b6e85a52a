"""The marks of a course's assignments, a row for each student."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence

import msgspec

from xladdin.lms import Student
from xladdin.results.listing import Column, Listing, listings_workbook
from xladdin.results.model import Result
from xladdin.spreadsheet.text import fold


class TermRow(msgspec.Struct):
    student: Student
    results: dict[str, Result] = {}
    """By assignment. One that the student was not given is absent."""

    @property
    def max_points(self) -> float:
        return sum(result.max_points for result in self.results.values())

    @property
    def points(self) -> float | None:
        """Missing work counts as 0. None while a mark waits for review."""
        if any(result.status == "review" for result in self.results.values()):
            return None
        return sum(result.points or 0 for result in self.results.values())

    @property
    def share(self) -> float | None:
        return None if self.points is None or not self.max_points else self.points / self.max_points


def term_rows(assignments: Mapping[str, Sequence[Result]]) -> list[TermRow]:
    """An id alone never joins two rows, since two class lists may each count from 1."""
    rows: list[TermRow] = []
    known: dict[Hashable, TermRow] = {}
    for name, results in assignments.items():
        signs = [list(_signs(result.student)) for result in results]
        counts = Counter(sign for own in signs for sign in own)
        for result, own in zip(results, signs, strict=True):
            own = [sign for sign in own if counts[sign] == 1]
            row = next((known[sign] for sign in own if sign in known and name not in known[sign].results), None)
            if row is None:
                rows.append(row := TermRow(result.student))
            row.results[name] = result
            known |= dict.fromkeys(own, row)
    return rows


def _signs(student: Student) -> Iterator[Hashable]:
    """What tells that two lists mean one person, the surest first."""
    if student.email:
        yield student.email.casefold()
    yield student.id.casefold(), fold(student.name)
    # Where Moodle shows neither ids nor emails, it numbers a student anew in each assignment.
    if student.name and student.id == f"moodle-{student.accounts.get('moodle')}":
        yield ("moodle", "", fold(student.name))


def term_workbook(assignments: Mapping[str, Sequence[Result]]) -> bytes:
    titles = [f"{name} (out of {results[0].max_points:g})" for name, results in assignments.items()]
    columns = [Column("Id", 14, number_format="@"), Column("Name", 30), Column("Section", 14)]
    columns += [Column(title, max(18, len(title) + 5), "centred") for title in titles]
    columns += [Column(title, 12, "centred") for title in ("Total", "Out of", "Percent")]
    rows = [
        [
            *(row.student.id, row.student.name, row.student.section),
            *(_mark(row.results.get(name)) for name in assignments),
            *(row.points, row.max_points, None if row.share is None else round(100 * row.share, 1)),
        ]
        for row in term_rows(assignments)
    ]
    return listings_workbook([Listing("Term", columns, rows, frozen=2)])


def _mark(result: Result | None) -> float | str | None:
    if result is None:
        return None
    return result.points if result.status == "graded" else result.status
