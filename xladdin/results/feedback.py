"""What each student gets back: a page, a line for the LMS, and a marked copy of their workbook."""

from functools import cached_property
from typing import TYPE_CHECKING

from xladdin.exercises.exercise import Exercise
from xladdin.results.html import VERDICTS, number, page
from xladdin.results.marked_copy import MarksLine, MarksSheet, marked_copy
from xladdin.results.model import KeyOf, Line, Result, expected_answer
from xladdin.spreadsheet.package import PackageError

if TYPE_CHECKING:
    from xladdin.results.worked_solutions import WorkedSolutions

_FOLLOWS = "It follows from your own earlier answers. The mistake there costs you only once."


class Feedback:
    """Without `solutions`, nothing gives a right answer away."""

    def __init__(self, exercise: Exercise, key_of: KeyOf, *, solutions: bool) -> None:
        self._exercise, self._key_of, self._solutions = exercise, key_of, solutions

    @cached_property
    def _worked(self) -> "WorkedSolutions":
        from xladdin.results.worked_solutions import WorkedSolutions

        return WorkedSolutions(self._exercise)

    def page(self, result: Result) -> bytes:
        worked = self._worked.for_key(self._key_of(result.owner)) if self._solutions else {}
        lines = [
            (line, _verdict(line), _advice(line))
            for line in result.lines
            if result.file or (line.decided and not result.by_hand) or line.comment
        ]
        return page(
            "feedback.html", title=self._exercise.title, result=result, notes=_notes(result), lines=lines, worked=worked
        )

    def marked_copy(self, result: Result, content: bytes) -> bytes:
        """Empty for a file to which no sheet can be added, such as an .ods."""
        key = self._key_of(result.owner) if self._solutions else {}
        lines = tuple(
            MarksLine(
                *(line.question.prompt, _verdict(line), line.points, line.max_points),
                *(
                    f"{_advice(line)} {line.comment}".strip(),
                    line.answer.area,
                    line.answer.formula or line.answer.value,
                ),
                expected=expected_answer(line.question, line.answer, key) if key else "",
            )
            for line in result.lines
        )
        total = f"{number(result.points or 0)} out of {number(result.max_points)}"
        who, notes = f"{result.student.name} {result.student.id}".strip(), (*_notes(result), *_comments(result))
        try:
            return marked_copy(content, MarksSheet(self._exercise.title, who, total, notes, lines))
        except PackageError:
            return b""


def summary_line(result: Result) -> str:
    """The comment that goes into the LMS beside a final mark."""
    parts = [f"{result.points:g} out of {result.max_points:g}.", *_total_notes(result), *_comments(result)]
    return " ".join(parts + [f"{line.question.id}: {line.comment}" for line in result.lines if line.comment])


def _verdict(line: Line) -> str:
    if line.decided:
        return "Marked by your instructor"
    partly = line.answer.verdict == "wrong" and line.points
    return "Partly right" if partly else VERDICTS["review" if line.points is None else line.answer.verdict]


def _advice(line: Line) -> str:
    if line.decided:
        return ""
    return line.feedback or (_FOLLOWS if line.answer.verdict == "follow_through" else "")


def _comments(result: Result) -> list[str]:
    return list(filter(None, (result.comment, result.added_comment)))


def _notes(result: Result) -> list[str]:
    edited = result.file and result.file.marking.edit
    notes = ["Your data differed from what you were given. It was put back before marking."] if edited else []
    if result.held and result.by_hand and (problem := result.held.marking.problem):
        notes.append(f"Your file could not be marked. {problem.partition('. ')[0].rstrip('.')}.")  # The rest is advice.
    return notes + _total_notes(result)


def _total_notes(result: Result) -> list[str]:
    notes = []
    if result.added:
        notes.append(f"Your instructor {'added' if result.added > 0 else 'took off'} {number(abs(result.added))}.")
    if result.lateness:
        cost = (
            f" That cost {number(result.penalty)}." if result.penalty else " That is excused." if result.excused else ""
        )
        notes.append(f"Your work was {result.lateness}.{cost}")
    return notes
