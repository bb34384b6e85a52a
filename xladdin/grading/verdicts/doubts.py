"""Why an answer that is about to lose marks should go to a person. A fault of the grader must never become a zero."""

import re
from functools import cached_property

from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of, matches, plain
from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.explaining import Explainer
from xladdin.grading.verdicts.marking_guide import MarkingGuide
from xladdin.grading.verdicts.notes import is_same
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.responses import Entry, Run
from xladdin.grading.verdicts.typed_text import read_answer
from xladdin.spreadsheet.grid import Value, show

_LONGEST_SEARCHED = 200
_FORMULA_AS_TEXT = re.compile(r"\s*(?:=|\(*\$?[A-Z]{1,2}\$?\d+\s*[-+*/^]\s*[($A-Z\d]|[A-Z][A-Z.]+\(.*\d)")
_LAST_DIGIT = 2.0**-53


def _is_right(entry: Entry, raw: Value) -> bool:
    return matches(entry.question, read_answer(entry.question, raw, entry.expected), entry.expected)


def _percentage(entry: Entry) -> str:
    """Only a question of the kind `proportion` takes one unasked."""
    value, expected = entry.value, entry.expected
    if entry.right or entry.question.kind != "number" or not (isinstance(value, float) and isinstance(expected, float)):
        return ""
    is_percentage = 0 < expected < 1 < value and matches(entry.question, value / 100, expected)
    return "The value is right if it is meant as a percentage." if is_percentage else ""


def _lost_in_subtraction(entry: Entry) -> str:
    """One minus a probability close to one is a right method, and gives 0 or a multiple of the last digit."""
    value, expected = entry.value, entry.expected
    if entry.right or not (entry.formula and isinstance(value, float) and isinstance(expected, float)):
        return ""
    is_lost = 0 < expected < 1e-13 and abs(value - expected) < 1e-14 and (value / _LAST_DIGIT).is_integer()
    return "The answer is too small for this formula to compute its digits." if is_lost else ""


class Doubts:
    def __init__(self, guide: MarkingGuide, submission: Submission, observation: Observation, key: Values) -> None:
        self._guide, self._submission, self._observation, self._key = guide, submission, observation, key

    def about(self, run: Run, *, is_known_mistake: bool) -> str:
        entry = run.first_wrong
        checks = [self._beside, self._deleted_row, self._changed_data, self._saved_value, self._text]
        checks += [] if is_known_mistake else [_percentage, _lost_in_subtraction]
        return next(filter(None, (check(entry) for check in checks)), "") or self._sorted_data(run)

    def _deleted_row(self, entry: Entry) -> str:
        response = self._observation.responses[entry.question.id]
        is_gap = entry.value is None and not entry.right and any(other.formula for other in response.entries)
        if is_gap and self._submission.had_deleted_rows:
            return "Rows of the data were deleted, so the answer has no cells for them."
        return ""

    def _beside(self, entry: Entry) -> str:
        if entry.value is not None or entry.right:
            return ""
        submission, solver = self._submission, self._guide.solver
        beside = entry.cell.moved(right=1)
        issued = entry.question.area.cell_at(entry.place).moved(right=1)
        taken = any(area.contains(beside) for area in (*submission.answers.values(), *submission.inputs.areas.values()))
        if taken or issued in solver.work.computed or not _is_right(entry, submission.work.value(beside)):
            return ""
        was_there = solver.work.book.stored(issued)[1] == submission.work.value(beside)
        return "" if was_there else "The answer's cell is empty, but the right value stands beside it."

    def _changed_data(self, entry: Entry) -> str:
        if not is_same(entry.raw, entry.handed_in) and _is_right(entry, entry.handed_in):
            return "The answer was right with the data as the student had changed it, but not with the data as issued."
        return ""

    @cached_property
    def _as_saved(self) -> Explainer:
        return Explainer(self._guide.solver, self._key, self._observation.responses, saved=True)

    def _saved_value(self, entry: Entry) -> str:
        if not entry.formula or entry.saved is None or is_same(entry.saved, entry.handed_in):
            return ""
        if _is_right(entry, entry.saved) or self._as_saved.explain([entry]).kind != "wrong":
            return f"The file shows {show(entry.saved)}, but the grader computes {show(entry.handed_in) or 'nothing'}."
        return ""

    def _text(self, entry: Entry) -> str:
        question, text = entry.question, entry.value
        if entry.right or text is None:
            return ""
        if isinstance(text, str) and not entry.formula and _FORMULA_AS_TEXT.match(text):
            return "The cell holds a formula as text, so it computes nothing."
        if question.kind == "choice":
            return self._choice(entry)
        if isinstance(entry.expected, str | bool):
            is_coded = isinstance(text, float) and text in (0, 1) and entry.expected != ""
            is_new = isinstance(text, str | bool) and plain(text) not in self._guide.known_texts(question.id)
            return "The answer differs from the key, but may mean the same." if is_new or is_coded else ""
        return self._number_in_text(entry, text) if isinstance(text, str) else ""

    def _choice(self, entry: Entry) -> str:
        question, text = entry.question, plain(entry.value)
        if text not in map(plain, question.choices) and isinstance(entry.value, str | bool):
            return "The answer is not one of the choices."
        if self._observation.unknown & self._guide.solver.ancestors(question.id):
            return "It may follow from an earlier answer that the grader cannot compute."
        return ""

    def _number_in_text(self, entry: Entry, text: str) -> str:
        numbers = re.findall(r"-?\d*[.,٫]?\d+", text[:_LONGEST_SEARCHED])
        if entry.question.kind == "date" and numbers:
            return "The date is written as text, and not with the year first."
        return "The right answer stands among other words." if any(_is_right(entry, one) for one in numbers) else ""

    def _sorted_data(self, run: Run) -> str:
        """A running total, for example, is another one once the rows are sorted."""
        tables = [table for table in self._submission.inputs.tables if table.is_sorted]
        if run.right or not tables or run.question.area.size == 1:
            return ""
        solver = self._guide.solver
        solver.prepare(self._key | {name: cells for table in tables for name, cells in table.found.items()})
        expected = cells_of(solver.value(run.question.id))
        cells = sorted(entry.cell for entry in self._observation.responses[run.question.id].entries)
        places = {cell: place for place, cell in enumerate(cells)}
        if all(matches(run.question, entry.value, expected[places[entry.cell]]) for entry in run.entries):
            return "The answer is right for the rows as the student has sorted them, but not in the issued order."
        return ""
