"""Deciding what an upload does to one student's mark and comment.

We never learn which of our files were uploaded. So the system may hold what the downloaded file shows, or anything
that we have exported since that download. A row is sent when any of those differs from what is right now.
"""

import html
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum, auto

import msgspec

from xladdin.lms.model import Exported
from xladdin.spreadsheet.numbers import number_readings
from xladdin.spreadsheet.text import fold, tidy

_OUR_COMMENT = re.compile(r"\[Marking: [^]]*]")
_UNMARKED = re.compile(r"|'?-|(?:needs (?:grading|marking)|in progress|ready to post).*", re.IGNORECASE)


class Outcome(Enum):
    NOTHING = auto()
    """There is no mark to write, or the system has it already."""
    WRITTEN = auto()
    OVERWRITTEN = auto()
    """Ours replaces a teacher's mark."""
    KEPT = auto()
    """A teacher's mark stays."""
    TEXT = auto()
    """The cell holds words, such as an excusal."""
    LOCKED = auto()
    WITHDRAWN = auto()
    """We have no mark now, but the system may hold an earlier one of ours."""


class DownloadedRow(msgspec.Struct, frozen=True):
    """One student's row as it was downloaded, and what we have exported for it."""

    mark: str
    decimals: int | None
    """How many the file shows, where it rounds the marks."""
    comment: str | None
    """Untrimmed. None when the upload can take no comment for this student."""
    locked: bool
    exported: Sequence[Exported]
    """All of it, from any download."""
    since_download: Sequence[Exported]


class Change(msgspec.Struct, frozen=True):
    outcome: Outcome
    points: Decimal | None = None
    """The mark to send; None when the student's row is left out."""
    comment: str | None = None
    """The comment cell to send, if any."""
    ours: bool = True
    """False when the row only repeats a teacher's mark, which stays theirs."""
    outdated_comment: bool = False
    """Whether an earlier comment of ours stays, inside a teacher's."""


def decide(cells: DownloadedRow, points: Decimal | None, comment: str, *, overwrite: bool) -> Change:
    """What to send for a student whose mark is now `points`."""
    outcome = _outcome(cells, points, overwrite=overwrite)
    if points is None or outcome in (Outcome.KEPT, Outcome.TEXT, Outcome.LOCKED):
        return Change(outcome)
    new = bracketed(comment)
    possible = _possible_comments(cells, new, overwrite=overwrite)
    outdated = possible is None and _quotes_old_comment(cells.comment or "", new)
    new_comment = possible is not None and possible != {new}
    if outcome is Outcome.NOTHING and (cells.locked or not new_comment):
        return Change(outcome, outdated_comment=outdated)
    # An empty comment cell erases, so it is sent only to remove a comment of ours.
    sent = new if new_comment or (new and possible) else None
    return Change(outcome, points, sent, outcome is not Outcome.NOTHING or bool(_shown_exports(cells)), outdated)


def _outcome(cells: DownloadedRow, points: Decimal | None, *, overwrite: bool) -> Outcome:
    shown, ours = _numbers(cells.mark), _shown_exports(cells)
    since = _points(cells.since_download)
    if points is None:
        return Outcome.WITHDRAWN if ours or since else Outcome.NOTHING
    if not shown and not _UNMARKED.fullmatch(cells.mark):
        return Outcome.TEXT
    up_to_date = ours == {points} if ours else points in shown
    if up_to_date and since <= {points}:
        return Outcome.NOTHING
    if cells.locked:
        return Outcome.LOCKED
    if shown and not ours and points not in shown:
        return Outcome.OVERWRITTEN if overwrite else Outcome.KEPT
    return Outcome.WRITTEN


def _numbers(text: str) -> set[Decimal]:
    return {Decimal(str(number)) for number in number_readings(text).values()}


def _points(exports: Sequence[Exported]) -> set[Decimal]:
    return {Decimal(export.points) for export in exports if export.points is not None}


def _shown_exports(cells: DownloadedRow) -> set[Decimal]:
    """The marks of ours that the cell may be showing. With no decimals, 8.75 shows as 9."""
    shown = _numbers(cells.mark)
    earlier = _points([export for export in cells.exported if export not in cells.since_download])
    if cells.decimals is None:
        return earlier & shown
    step = Decimal(1).scaleb(-cells.decimals)
    return {points for points in earlier if points.quantize(step, ROUND_HALF_UP) in shown}


def bracketed(comment: str) -> str:
    """A comment cell, which is HTML. The brackets show a reader which comments are ours."""
    text = html.escape(tidy(comment), quote=False).replace("[", "(").replace("]", ")")
    return f"[Marking: {text}]" if text else ""


def _possible_comments(cells: DownloadedRow, new: str, *, overwrite: bool) -> set[str] | None:
    """The comments that the system may hold; None when the cell is not ours to write.

    A download has lost a comment's links and pictures, so even a cell of spaces is a teacher's, and is never sent back.
    """
    if cells.comment is None:
        return None
    since = {export.comment for export in cells.since_download if export.comment is not None}
    if not cells.comment:
        return {"", *since}
    if not _OUR_COMMENT.fullmatch(cells.comment.strip()):
        return None
    known = {new, *(export.comment for export in cells.exported if export.comment)}
    if shown := {comment for comment in known if _words(comment) == _words(cells.comment)}:
        return shown | since
    return {cells.comment} if overwrite else None


def _quotes_old_comment(cell: str, new: str) -> bool:
    return any(_words(comment) != _words(new) for comment in _OUR_COMMENT.findall(cell))


def _words(comment: str) -> str:
    """What is left of a comment after a system has shown it as plain text."""
    return fold(html.unescape(comment))
