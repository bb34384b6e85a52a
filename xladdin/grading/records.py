"""What the grader found in one file. It has no marks and no feedback, so correcting those needs no new marking."""

from typing import Literal

import msgspec

from xladdin.exercises.exercise import Question
from xladdin.spreadsheet.grid import Area

Verdict = Literal["correct", "follow_through", "typed", "wrong", "blank", "missing", "review"]


class Answer(msgspec.Struct, omit_defaults=True):
    """For a range, `formula`, `value` and `expected` are those of the first cell that loses marks."""

    verdict: Verdict
    formula: str = ""
    """As the student saw it."""
    value: str = ""
    note: str = ""
    """What went wrong, or why the answer needs review. Students see it."""
    constant: float | None = None
    """The number, when the cell reads no other cell."""
    expected: str = ""
    """Only for a range. Students must not see it."""
    mistakes: tuple[int, ...] = ()
    """The places, in the question's list, of the known mistakes that give this value."""
    area: Area | None = None
    """Where the answer stands in the student's file."""
    shares: tuple[float, float, float] | None = None
    """For a range, the shares of its cells that earn full marks, that are typed, and that make the known mistake."""
    group: str = ""
    """Answers in review with the same question and `group` are equal work. Empty for one that stands alone."""

    def share(self, question: Question) -> float | None:
        """The share of the question's marks that it earns; None while it waits for review."""
        if self.verdict == "review":
            return None
        full, typed, mistaken = self.shares or (
            self.verdict in ("correct", "follow_through"),
            self.verdict == "typed",
            self.verdict == "wrong",
        )
        part_marks = max(question.mistakes[place].share for place in self.mistakes) if self.mistakes else 0
        return full + typed * question.typed_share + mistaken * part_marks

    def feedback(self, question: Question) -> str:
        """The note, and the feedback on the known mistake. Two mistakes can give one value."""
        named = dict.fromkeys(question.mistakes[place].feedback for place in self.mistakes)
        return f"{self.note} {' Or: '.join(named)}".strip()


class Marking(msgspec.Struct, omit_defaults=True):
    """The result of one file's content, whatever it is called and whoever sent it."""

    problem: str = ""
    """Why it could not be marked, and what to do."""
    foreign: bool = False
    """It is whole, but no handout of this assignment."""
    retry: bool = False
    """Another run might do better with the same file."""
    claimed: str = ""
    """The student whom it names."""
    owner: str = ""
    """The student whose data it was marked against."""
    doubt: str = ""
    answers: dict[str, Answer] = {}
    edit: str = ""
    saved_at: str = ""
