"""The instructor's own grade file, cut down to the rows that change, and what to tell them about it."""

import re
from collections.abc import Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import PurePath

import msgspec

from xladdin.errors import UserError
from xladdin.lms.changes import Change, DownloadedRow, Outcome, bracketed, decide
from xladdin.lms.class_sheet import ClassSheet, open_sheet, student_names
from xladdin.lms.headings import ColumnError, chosen_columns
from xladdin.lms.model import Delivery, Exported, Mark, Roster, Student
from xladdin.lms.system import Gradebook, GradeColumn
from xladdin.spreadsheet.numbers import number_readings
from xladdin.spreadsheet.tables import TextForm, quoted
from xladdin.spreadsheet.text import fold

_FEW_TYPED = 2
"""This many teachers' marks never suggest that a column is another assignment's, however small the class."""

_NOTES = {
    Outcome.KEPT: "Marks that were typed into {system} are kept, though the feedback shows ours: {students}.",
    Outcome.OVERWRITTEN: "The upload replaces marks that were typed into {system}: {students}.",
    Outcome.TEXT: "No mark is written where {system} has words, such as an excusal: {students}.",
    Outcome.LOCKED: (
        "These grades are locked or overridden in {system}, so they are left out: {students}. "
        "Unlock them in its gradebook, download the file again and grade with it."
    ),
    Outcome.WITHDRAWN: (
        "These students have no mark now, but {system} keeps any that you uploaded before: {students}. "
        "Finish their review, or remove the mark in {system}."
    ),
}


class _Line(msgspec.Struct, frozen=True):
    """One student's row, and what happens to it."""

    student: Student
    row: int
    place: str
    points: Decimal | None
    cells: DownloadedRow
    change: Change


def marks_upload(
    sheet: ClassSheet,
    students: Sequence[Student],
    marks: Mapping[str, Mark],
    exported: Mapping[str, Sequence[Exported]],
    *,
    grade_column: str | None,
    overwrite: bool,
) -> Delivery:
    """The files that bring a system's marks and comments up to date."""
    column = _choose(sheet.book, grade_column)
    maximum = _maximum(sheet.book, column)
    lines = []
    for student in students:
        if (row := sheet.rows.get(student.id)) is not None:
            mark = marks.get(student.id, Mark(None))
            place = _place(sheet, row, column)
            earlier = [export for export in exported.get(student.id, ()) if export.place == place]
            cells = _cells(sheet, column, row, earlier)
            points = None if mark.share is None else _points(mark.share, maximum)
            change = decide(cells, points, mark.comment, overwrite=overwrite)
            lines.append(_Line(student, row, place, points, cells, change))

    delivery = Delivery(kept=[line.student.id for line in lines if line.change.outcome is Outcome.KEPT])
    senders = [mark.sender for mark in marks.values()]
    if not grade_column and not sheet.same_assignment(senders):
        _check_column(sheet, column, lines)
        delivery.notes.append(f'The marks go in the column "{column.title}". Check that it is the right one.')
    _add_files(delivery, sheet, column, [line for line in lines if line.change.points is not None])
    delivery.notes.extend(_download_notes(sheet, lines, old=sheet.is_older_than(senders)))
    delivery.notes.extend(_student_notes(sheet, lines))
    return delivery


def earlier_exports(roster: Roster, marks: Mapping[str, Mark], grade_column: str | None) -> dict[str, Exported]:
    """Records for marks that were exported with none kept, perhaps before the roster's file was downloaded."""
    if (sheet := open_sheet(roster)) is None:
        return {}
    column = _choose(sheet.book, grade_column)
    maximum = _maximum(sheet.book, column)
    return {
        key: Exported(
            _place(sheet, sheet.rows[key], column), "", str(_points(mark.share, maximum)), bracketed(mark.comment)
        )
        for key, mark in marks.items()
        if key in sheet.rows and mark.share is not None
    }


def _place(sheet: ClassSheet, row: int, column: GradeColumn) -> str:
    return f"{sheet.system.key}/{sheet.book.accounts[row]}/{column.key}"


def _cells(sheet: ClassSheet, column: GradeColumn, row: int, exported: Sequence[Exported]) -> DownloadedRow:
    book = sheet.book
    takes_comment = not book.table.cell(row, book.private_notes)
    return DownloadedRow(
        mark=book.table.cell(row, column.index),
        decimals=column.decimals,
        comment=_padded(book, row)[book.comments] if book.comments is not None and takes_comment else None,
        locked=row in book.locked,
        exported=exported,
        since_download=[export for export in exported if export.download == sheet.digest],
    )


def _padded(book: Gradebook, row: int) -> list[str]:
    """A copy of a row, as wide as the header."""
    width = len(book.table.rows[book.header])
    return (book.table.rows[row] + [""] * width)[:width]


def _add_files(delivery: Delivery, sheet: ClassSheet, column: GradeColumn, lines: Sequence[_Line]) -> None:
    """A comment column writes every row's comment, so rows with no comment of ours go in a file without it."""
    book, path = sheet.book, PurePath(sheet.name)
    form = book.table.form or TextForm()
    suffix = path.suffix if book.table.form else ".csv"
    for comments in (True, False):
        if part := [line for line in lines if (line.change.comment is not None) == comments]:
            name = f"{path.stem}-marks-only{suffix}" if delivery.files else f"{path.stem}{suffix}"
            content = form.write(_upload_rows(book, column, part, comments=comments))
            delivery.add(name, content, sheet.system.upload_step(name, form))
    if len(delivery.files) > 1:
        delivery.notes.append("There are two files of marks, so that teachers' comments stay as they are. Upload both.")
    for line in lines:
        points = str(line.points) if line.change.ours else None
        delivery.exported[line.student.id] = Exported(line.place, sheet.digest, points, line.change.comment)


def _upload_rows(book: Gradebook, column: GradeColumn, lines: Sequence[_Line], *, comments: bool) -> list[list[str]]:
    """Without other assignments' columns, which would undo the marks given there since the download."""
    left_out = book.writable - {column.index}
    if not comments:
        left_out |= book.comment_columns
    rows = [_padded(book, row) for row in (book.header, *book.subheadings)]
    rows += [_filled(book, column, line) for line in sorted(lines, key=lambda line: line.row)]
    return [[cell for index, cell in enumerate(row) if index not in left_out] for row in rows]


def _filled(book: Gradebook, column: GradeColumn, line: _Line) -> list[str]:
    row = _padded(book, line.row)
    row[column.index] = str(line.points).replace(".", "," if re.search(r",\d*$", column.maximum) else ".")
    if book.comments is not None and line.change.comment is not None:
        row[book.comments] = line.change.comment
    return row


def _download_notes(sheet: ClassSheet, lines: Sequence[_Line], *, old: bool) -> list[str]:
    """What to say when there is nothing to upload, or when the system may have moved on since the download."""
    risk = f"download it again and grade with the new one. Otherwise {sheet.system.old_download_risk}."
    if all(line.change.points is None for line in lines):
        return [f"There are no new marks to upload to {sheet.system.title}."]
    if old:
        return [f"{sheet.name} is older than these submissions. Before you upload, {risk}"]
    if any(line.cells.since_download for line in lines):
        return [f"If you have uploaded or typed any marks since you downloaded {sheet.name}, {risk}"]
    return []


def _student_notes(sheet: ClassSheet, lines: Sequence[_Line]) -> list[str]:
    notes, system = [], sheet.system.title
    for outcome, note in _NOTES.items():
        if names := [_described(line) for line in lines if line.change.outcome is outcome]:
            notes.append(note.format(system=system, students=", ".join(names)))
    if outdated := [line.student for line in lines if line.change.outdated_comment]:
        notes.append(
            f"A teacher's comment still has an old [Marking: …] part for {student_names(outdated)}. "
            f"Correct it in {system}."
        )
    return notes


def _described(line: _Line) -> str:
    name = student_names([line.student])
    if line.points is None:
        return name
    return f"{name} (has {line.cells.mark[:40] or 'no mark'}, ours is {line.points})"


def _check_column(sheet: ClassSheet, column: GradeColumn, lines: Sequence[_Line]) -> None:
    """A column that nobody chose, and that is mostly full of other marks, may be another assignment's."""
    typed = sum(line.change.outcome in (Outcome.KEPT, Outcome.OVERWRITTEN) for line in lines)
    marked = sum(line.points is not None for line in lines)
    if typed > max(_FEW_TYPED, marked / 2):
        raise ColumnError(
            f'In {sheet.name}, "{column.title}" already has other marks for {typed} students. '
            "If it is this assignment's column, choose it. If not, download the right one.",
            "grade",
            [column.title],
        )


def _choose(book: Gradebook, choice: str | None) -> GradeColumn:
    name = book.table.name
    if not book.grades:
        raise UserError(f"{name} has no column for points. Create the assignment with points, and download it again.")
    heads = [book.table.cell(book.header, column.index) for column in book.grades]
    titles = [column.title for column in book.grades]
    found = (chosen_columns(heads, choice) or chosen_columns(titles, choice)) if choice else range(len(heads))
    if len(found) == 1:
        return book.grades[found[0]]
    candidates = titles if len(set(map(fold, titles))) == len(titles) else heads
    cause = f'"{choice}" is not one column for marks in {name}' if choice else f"{name} has several columns for marks"
    raise ColumnError(f"{cause}. Choose one of {quoted(candidates, most=40)}.", "grade", candidates)


def _maximum(book: Gradebook, column: GradeColumn) -> Decimal:
    readings = set(number_readings(column.maximum).values())
    if re.fullmatch(r"\d+\.\d+", column.maximum):
        readings = {float(column.maximum)}
    if len(readings) != 1 or min(readings) <= 0:
        raise UserError(
            f'{book.table.name} gives no clear maximum for "{column.title}". '
            "Set the assignment to be marked in points, with a maximum above 0, and download the file again."
        )
    return Decimal(str(readings.pop()))


def _points(share: float, maximum: Decimal) -> Decimal:
    """Two decimals, halves rounded up, and never above the maximum, since Moodle skips such a mark."""
    if not 0 <= round(share, 12) <= 1:
        raise ValueError(f"A share of {share} is not from 0 to 1.")
    exact = round(Decimal(abs(share)) * maximum, 9)
    return min(exact.quantize(Decimal("0.01"), ROUND_HALF_UP), maximum)
