"""What waits for the instructor, with equal answers together."""

from typing import Literal

import msgspec

from xladdin.assignments.class_state import ClassState, group_of
from xladdin.exercises.exercise import Question
from xladdin.grading.records import Answer
from xladdin.results.model import FileStatus, Line, Result

_WRITTEN = "A written answer, for you to mark."


class ReviewItem(msgspec.Struct, frozen=True):
    """A file, an answer or a group of equal answers, or a total that has to be given again."""

    kind: Literal["file", "answer", "total"]
    reason: str
    results: list[Result] = []
    """Whom it concerns. A file may have nobody."""
    question: Question | None = None
    answer: Answer | None = None
    """The first student's."""
    group: str = ""
    """The code by which to decide it for everyone with equal work, now and later. Empty where it stands alone."""
    file: FileStatus | None = None


def review_queue(state: ClassState) -> list[ReviewItem]:
    """Files first, since they bring answers with them; then totals; then answers by question, largest group first."""
    items = [
        ReviewItem("file", one.reason, [state.by_id[one.student_id]] if one.student_id else [], file=one)
        for one in state.files
        if one.status == "review"
    ]
    items += [
        ReviewItem("total", result.waiting, [result], file=result.file) for result in state.results if result.waiting
    ]
    answers: dict[tuple[int, str], ReviewItem] = {}
    for result in state.results:
        for place, line in enumerate(result.lines if result.file and result.status == "review" else ()):
            if line.points is None:
                own = state.decisions.get("answer", result.student.id, line.question.id)
                group = "" if own and line.waiting else group_of(line)
                item = ReviewItem("answer", reason_for(line), [], line.question, line.answer, group, result.file)
                answers.setdefault((place, group or result.student.id), item).results.append(result)
    return items + [answers[key] for key in sorted(answers, key=lambda key: (key[0], -len(answers[key].results)))]


def reason_for(line: Line) -> str:
    written = _WRITTEN if line.question.kind == "written" else ""
    return line.waiting or line.feedback or written or f"The grader's verdict: {line.answer.verdict}."
