"""The files that take handouts, marks and feedback to the students."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from xladdin.files import file_stem
from xladdin.lms.class_sheet import ClassSheet, open_sheet, student_names
from xladdin.lms.model import Delivery, Exported, Mark, Roster, Sender, Student
from xladdin.lms.registry import SYSTEMS
from xladdin.lms.senders import Directory
from xladdin.lms.upload import marks_upload
from xladdin.lms.zips import Parcel, add_zips, slug
from xladdin.spreadsheet.tables import csv_bytes


def hand_out(roster: Roster, handouts: Mapping[str, bytes], stem: str) -> Delivery:
    """A zip that gives each student their own workbook where the system can, and a mail-merge list for the rest."""
    students = [student for student in roster.students if student.id in handouts]
    delivery = Delivery()
    sheet = open_sheet(roster)
    rest = _add_handouts(delivery, sheet, students, handouts, slug(stem)) if sheet else students
    if rest:
        rows = [(s.id, s.name, s.section, s.email, f"handouts/{file_stem(s.id)}.xlsx") for s in rest]
        content = csv_bytes([("id", "name", "section", "email", "handout"), *rows])
        delivery.add("mail-merge.csv", content, "Send each student in mail-merge.csv the handout named beside them.")
    return delivery


def _add_handouts(
    delivery: Delivery, sheet: ClassSheet, students: Sequence[Student], handouts: Mapping[str, bytes], stem: str
) -> list[Student]:
    """Add the system's zip of handouts, and return the students whom it does not reach."""
    parcels, rest = [], []
    for student in students:
        if entry := sheet.entry(student, f"{stem}-{file_stem(student.id)}.xlsx"):
            parcels.append(Parcel(student, entry, partial(handouts.__getitem__, student.id)))
        else:
            rest.append(student)
    delivery.notes.extend(sheet.book.handout_notes)
    if locked := [student for student in students if sheet.rows.get(student.id) in sheet.book.locked]:
        delivery.notes.append(
            f"These grades are locked or overridden in {sheet.system.title}: {student_names(locked)}. "
            "Unlock them in its gradebook before you upload marks."
        )
    if parcels:
        add_zips(delivery, f"{sheet.system.key}-handouts", parcels, sheet.system.handout_step)
    if parcels and rest:
        delivery.notes.append(f"Not in {sheet.name}, so not in the zip: {student_names(rest)}.")
    return rest


def hand_back(
    roster: Roster,
    marks: Mapping[str, Mark],
    *,
    grade_column: str | None = None,
    exported: Mapping[str, Sequence[Exported]] | None = None,
    overwrite_marks: bool = False,
) -> Delivery:
    """The marks that change, in the system's own file, and a zip of feedback where the system takes one.

    `exported` holds everything that earlier calls returned as `Delivery.exported`. Any other mark in the grade file is
    a teacher's, and is replaced only with `overwrite_marks`.
    """
    sheet = open_sheet(roster)
    if sheet is None:
        delivery = Delivery()
    elif sheet.same_assignment(mark.sender for mark in marks.values()) is False:
        note = (
            f"No marks to upload yet: {sheet.name} belongs to another {sheet.system.title} assignment than these "
            "submissions. Download the grading worksheet of the one that they came from, and grade again with it."
        )
        delivery, sheet = Delivery(notes=[note]), None
    else:
        delivery = marks_upload(
            sheet, roster.students, marks, exported or {}, grade_column=grade_column, overwrite=overwrite_marks
        )
        delivery.notes.extend([*_unlisted_notes(sheet, roster.students, marks), *sheet.book.upload_notes])
    if sheet is None or not sheet.book.by_group:
        _add_feedback(delivery, sheet, roster.students, marks)
    return delivery


def _unlisted_notes(sheet: ClassSheet, students: Sequence[Student], marks: Mapping[str, Mark]) -> list[str]:
    unlisted = [s for s in students if s.id not in sheet.rows and s.id in marks and marks[s.id].share is not None]
    if not unlisted:
        return []
    return [
        f"These students have marks, but no row in {sheet.name}: {student_names(unlisted)}. "
        "Grade again with a fresh download that has their ids or emails, or enter those marks by hand."
    ]


def _add_feedback(
    delivery: Delivery, sheet: ClassSheet | None, students: Sequence[Student], marks: Mapping[str, Mark]
) -> None:
    """A file goes to its student's row in the grade file, else back to whoever sent the work."""
    senders = _own_senders(students, marks)
    parcels: dict[str, list[Parcel]] = defaultdict(list)
    missed = []
    for student in students:
        files = _feedback_files(student, marks.get(student.id, Mark(None)))
        sender, reached = senders.get(student.id), False
        for file, content in files.items():
            if address := _address(sheet, student, sender, file):
                parcels[address[0]].append(Parcel(student, address[1], partial(bytes, content)))
                reached = True
        if files and not reached:
            missed.append(student)
    for key, group in parcels.items():
        add_zips(delivery, f"{key}-feedback", group, SYSTEMS[key].feedback_step)
    if parcels and missed:
        delivery.notes.append(f"The zip cannot reach {student_names(missed)}. Send them their feedback yourself.")


def _address(sheet: ClassSheet | None, student: Student, sender: Sender | None, file: str) -> tuple[str, str] | None:
    """The system that can take a file to a student, and the file's name in its zip."""
    if sheet and (entry := sheet.entry(student, file)):
        return sheet.system.key, entry
    if sender and (entry := SYSTEMS[sender.system].entry_for_sender(sender, file)):
        return sender.system, entry
    return None


def _feedback_files(student: Student, mark: Mark) -> dict[str, bytes]:
    """A student's page and marked copy, by name. Excel opens a workbook with macros only under the name .xlsm."""
    suffix = ".xlsm" if mark.sender and mark.sender.path.lower().endswith(".xlsm") else ".xlsx"
    stem = file_stem(student.id)
    files = {f"feedback-{stem}.html": mark.feedback, f"marked-{stem}{suffix}": mark.marked_copy}
    return {name: content for name, content in files.items() if content is not None}


def _own_senders(students: Sequence[Student], marks: Mapping[str, Mark]) -> dict[str, Sender]:
    """The sender of each student's work, unless that is, or may well be, another student."""
    directory = Directory(students)
    senders = {key: mark.sender for key, mark in marks.items() if mark.sender}
    works = Counter((sender.system, sender.account) for sender in senders.values())
    own = {}
    for student in students:
        if sender := senders.get(student.id):
            found = directory.find(sender)
            only_work = works[sender.system, sender.account] == 1
            if found == [student] or (only_work and (not found or student in found)):
                own[student.id] = sender
    return own
