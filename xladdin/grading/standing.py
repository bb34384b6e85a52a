"""What becomes of each file: whose it is, and whether it is the one that counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from xladdin.grading.records import Entry
from xladdin.lms import Directory, Student

IGNORE = "ignore"


@dataclass(slots=True)
class Standing:
    entry: Entry
    student_id: str
    status: Literal["graded", "review", "skipped"]
    reason: str = ""
    misdirected: bool = False
    """Its id, its data and its sender do not all point to one student."""


def standings(entries: Sequence[Entry], students: Sequence[Student], decided: Mapping[str, str]) -> list[Standing]:
    """`decided` has the instructor's word on some files: a student's id, or "ignore"."""
    directory = Directory(students)
    found = [_alone(entry, directory, decided.get(entry.key)) for entry in entries]
    attempts: dict[str, list[Standing]] = defaultdict(list)
    for standing in found:
        if standing.status == "graded":
            attempts[standing.student_id].append(standing)
    for group in attempts.values():
        _choose(group, decided)
    for standing in found:
        if standing.entry.marking.foreign and standing.student_id in attempts and standing.status == "review":
            standing.status = "skipped"
    return found


def _alone(entry: Entry, directory: Directory, decision: str | None) -> Standing:
    marking = entry.marking
    senders = [student.id for student in directory.find(entry.sender)] if entry.sender else []
    student_id = senders[0] if len(senders) == 1 else marking.claimed
    doubt = marking.doubt
    if senders and marking.owner and marking.owner not in senders:
        doubt = f"It was issued to {marking.owner}, but handed in by {' or '.join(senders)}."
        student_id = marking.claimed if marking.claimed in senders else senders[0]
    if decision == IGNORE:
        return Standing(entry, student_id, "skipped", "You chose to ignore it.", bool(doubt))
    student_id = decision or student_id
    if marking.problem:
        return Standing(
            entry, student_id, "skipped" if marking.foreign and not student_id else "review", marking.problem
        )
    if doubt and not decision:
        return Standing(entry, student_id, "review", f"{doubt} In review.xlsx, say whose it is or ignore it.", True)
    reason = "You chose to count it." if decision else ""
    if marking.edit:
        reason = f"{reason} Edited data was put back as issued ({marking.edit}).".strip()
    return Standing(entry, student_id, "graded", reason, bool(doubt))


def _choose(group: list[Standing], decided: Mapping[str, str]) -> None:
    """The instructor's choice counts, or else the latest attempt that has any answer in it."""
    stamped = all(one.entry.sender and one.entry.sender.attempt for one in group)
    dated = all(one.entry.marking.saved_at for one in group)

    def rank(one: Standing) -> tuple[object, ...]:
        entry = one.entry
        return (
            entry.key in decided,
            any(answer.verdict != "blank" for answer in entry.marking.answers.values()),
            entry.sender.attempt if stamped and entry.sender else "",
            entry.batch,
            entry.marking.saved_at if dated else "",
            entry.modified,
            entry.label,
        )

    best = max(group, key=rank)
    for one in group:
        if one is not best:
            one.status = "skipped"
            what = "The same file as" if one.entry.digest == best.entry.digest else "Another attempt by this student:"
            which = "a newer version of this file" if one.entry.label == best.entry.label else best.entry.label
            one.reason = f"{what} {which} counts." if what.endswith(":") else f"{what} {which}, which counts."
    if len(group) > 1:
        best.reason = f"Of {len(group)} files from this student, this one counts. {best.reason}".strip()
