"""Who handed in late, from the system's own files. A workbook's saved time is never used: anyone can change it."""

from collections.abc import Mapping
from datetime import datetime

import msgspec

from xladdin.lms.class_sheet import open_sheet, student_names
from xladdin.lms.dates import attempt_time
from xladdin.lms.model import Lateness, Roster, Sender
from xladdin.lms.registry import SYSTEMS
from xladdin.lms.system import HandedIn


class LateWork(msgspec.Struct, frozen=True):
    students: dict[str, Lateness]
    """By id, for those who were late."""
    notes: list[str]
    """Why late work may be missing from this, a line each."""
    needs_deadline: bool = False
    """Whether the download dates the attempts, and only the deadline is missing."""


def file_lateness(sender: Sender | None, deadline: datetime | None = None) -> Lateness | None:
    """How late one file was, by its name in the download. The deadline is on the clock that the system shows."""
    if sender is None:
        return None
    if SYSTEMS[sender.system].is_late(sender):
        return Lateness()
    return _after(attempt_time(sender.attempt), deadline)


def late_work(roster: Roster, senders: Mapping[str, Sender | None], *, deadline: datetime | None = None) -> LateWork:
    """The late ones among the students who handed in, given the sender of the file that counts for each."""
    submissions, notes = _submissions(roster, senders)
    late, dated = {}, set()
    for key, sender in senders.items():
        submission = submissions.get(key, HandedIn())
        if lateness := submission.late or _after(submission.time, deadline) or file_lateness(sender, deadline):
            late[key] = lateness
        if submission.time or (sender and attempt_time(sender.attempt)):
            dated.add(key)

    # A grade file with submissions comes from a system that would itself have said who was late.
    needs_deadline = deadline is None and not dated <= submissions.keys()
    if needs_deadline:
        notes.append("The download says when each file was handed in, but not when it was due. Give the deadline.")
    if deadline:
        notes += _unused_deadline_notes(roster, senders.keys() - dated, any_dated=bool(dated))
    return LateWork(late, notes, needs_deadline)


def _submissions(roster: Roster, senders: Mapping[str, Sender | None]) -> tuple[dict[str, HandedIn], list[str]]:
    """What the grade file says about each student's work, and a note if it cannot speak for these submissions."""
    sheet = open_sheet(roster)
    if sheet is None or sheet.book.submissions is None:
        if any(sender and sender.system == "moodle" for sender in senders.values()):
            return {}, ["Only Moodle's grading worksheet shows late work. Download it, and grade with it."]
        return {}, []
    fix = "Download the grading worksheet with the submissions, and grade with it."
    if sheet.same_assignment(senders.values()) is False:
        return {}, [f"{sheet.name} belongs to another assignment, so it cannot show who was late. {fix}"]
    found = {key: sheet.book.submissions[row] for key, row in sheet.rows.items() if row in sheet.book.submissions}
    if sheet.is_older_than(senders.values()):
        return found, [f"{sheet.name} is older than these submissions, so it may not show who was late. {fix}"]
    return found, []


def _unused_deadline_notes(roster: Roster, undated: set[str], *, any_dated: bool) -> list[str]:
    if not undated:
        return []
    if not any_dated:
        return ["The deadline is not used: the LMS has its own, or its files give no times that can be read."]
    names = student_names(student for student in roster.students if student.id in undated)
    return [f"The download has no time for {names}, so their work counts as on time."]


def _after(time: datetime | None, deadline: datetime | None) -> Lateness | None:
    if time is None or deadline is None:
        return None
    seconds = int((time - deadline.replace(tzinfo=None)).total_seconds())
    return Lateness(seconds) if seconds > 0 else None
