"""The results as tables: gradebook.xlsx, answers.csv and files.csv."""

from collections.abc import Sequence
from functools import cache

from xladdin.results.evidence import findings
from xladdin.results.listing import Column, Listing, Row, listings_workbook
from xladdin.results.model import FileStatus, KeyOf, Line, Result, expected_answer
from xladdin.spreadsheet.tables import csv_bytes

_PENDING = "review"
_ANSWER_COLUMNS = "student_id question verdict points max_points formula value expected note decided comment"
_EVIDENCE_NOTE = (
    "Facts, not accusations: each can have an innocent cause, and in a large class four numbers can match by chance."
)


def gradebook(results: Sequence[Result], files: Sequence[FileStatus], key_of: KeyOf) -> bytes:
    columns = [Column("Student id", 15, number_format="@"), Column("Name", 28), Column("Section", 13)]
    columns += [Column("Status", 11, "centred"), Column("Total", 10, "centred"), Column("Out of", 11, "centred")]
    columns += [Column("Percent", 12, "centred", "0.0%")]
    columns += [Column(line.question.id, max(8, len(line.question.id) + 5), "centred") for line in results[0].lines]
    columns += [Column("Added", 11, "centred"), Column("Late penalty", 16, "centred"), Column("Late", 32)]
    rows, looks = list(map(_marks_row, results)), {_PENDING: "some marks", "missing": "total"}
    marks = Listing("Marks", columns, rows, frozen=2, stand_out=dict(looks.items()))
    columns = [Column("Student id", 15, "label", "@"), Column("What", 26, "label")]
    columns += [Column("Detail", 70, "label"), Column("File", 50, "label")]
    evidence = Listing("Evidence", columns, sorted(findings(results, files, key_of)), _EVIDENCE_NOTE)
    return listings_workbook([marks, evidence])


def _marks_row(result: Result) -> Row:
    student, missing = result.student, result.status == "missing"
    late = f"{result.lateness}{', excused' if result.excused else ''}" if result.lateness else None
    return [
        *(student.id, student.name, student.section, result.status),
        *(None if missing else result.points, result.max_points, result.share),
        *(None if missing else _PENDING if line.points is None else line.points for line in result.lines),
        *(result.added or None, -result.penalty or None, late),
    ]


def answers_csv(results: Sequence[Result], key_of: KeyOf) -> bytes:
    rows: list[Sequence[object]] = [_ANSWER_COLUMNS.split()]
    for result in results:
        key = key_of(result.owner)
        for line in result.lines:
            answer = line.answer
            marks = answer.verdict, _number(line.points), _number(line.max_points)
            work = answer.formula, answer.value, expected_answer(line.question, answer, key)
            rows.append(
                (result.student.id, line.question.id, *marks, *work, line.feedback, _decided(line), line.comment)
            )
    return csv_bytes(rows)


def _decided(line: Line) -> str:
    return "void" if not line.max_points else "yes" if line.decided else ""


@cache
def _number(points: float | None) -> float | str:
    return "" if points is None else int(points) if points == int(points) else round(points, 6)


def files_csv(files: Sequence[FileStatus]) -> bytes:
    rows = ([one.file.label, one.student_id, one.status, one.reason] for one in files)
    return csv_bytes([["file", "student_id", "status", "reason"], *rows])
