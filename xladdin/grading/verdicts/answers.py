"""From the verdicts on an answer's formulas to the record of that answer."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from xladdin.calculation.outlining import Outliner
from xladdin.exercises.exercise import Exercise, Question, Values
from xladdin.exercises.matching import matches, plain, show_answer
from xladdin.grading.records import Answer, Verdict
from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.checking import RunVerdict
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.responses import Entry, Response, Run
from xladdin.spreadsheet.grid import Error, Unavailable, show
from xladdin.spreadsheet.stored_formulas import as_shown

_LONGEST_FORMULA, _LONGEST_TEXT = 1000, 5000
_WORST_FIRST: tuple[Verdict, ...] = ("review", "wrong", "blank", "typed", "follow_through", "correct")
_LOST = "The answer's cell cannot be found: its name and its label are gone."
_RESHAPED = "The answer's range has gained or lost cells, so it cannot be compared with the key."
_BY_HAND = "This question is marked by hand."


class Answers:
    def __init__(self, exercise: Exercise, submission: Submission, observation: Observation, key: Values) -> None:
        self._exercise, self._submission, self._observation, self._key = exercise, submission, observation, key

    def records(self, checked: Mapping[Run, RunVerdict]) -> dict[str, Answer]:
        found = {}
        for question in self._exercise.questions:
            response = self._observation.responses.get(question.id)
            if response is None:
                area = self._submission.answers.get(question.id)
                found[question.id] = Answer("review", note=_RESHAPED if area else _LOST, area=area)
            elif question.kind == "written":
                found[question.id] = self._written(response)
            else:
                found[question.id] = self._computed(response, checked)
        return found

    def _computed(self, response: Response, checked: Mapping[Run, RunVerdict]) -> Answer:
        question = response.question
        runs = [run for run in response.runs if not (run.right and checked[run].ruling[0] == "blank")] or response.runs
        worst = min(runs, key=lambda run: (_WORST_FIRST.index(checked[run].ruling[0]), run.first_wrong.cell))
        (verdict, note), entry = checked[worst].ruling, worst.first_wrong
        shown = (
            entry.saved if isinstance(entry.raw, Unavailable) or question.id in self._observation.unknown else entry.raw
        )
        answer = Answer(
            verdict, _formula(entry), show_answer(question, shown)[:_LONGEST_TEXT], note, area=response.area
        )
        answer.mistakes = checked[worst].mistakes
        if verdict == "review":
            answer.group = self._group(response, worst, note)
        if question.area.size > 1:
            _describe_range(answer, entry, {run: checked[run] for run in runs})
        elif isinstance(entry.value, float) and not worst.trace.areas:
            answer.constant = entry.value
        return answer

    def _written(self, response: Response) -> Answer:
        filled = [entry for entry in response.entries if entry.formula or entry.value is not None]
        if not filled:
            has_chart = response.question.chart and self._may_have_drawn()
            return (
                Answer("review", note=_BY_HAND, area=response.area)
                if has_chart
                else Answer("blank", area=response.area)
            )
        text = "\n".join(show(entry.raw if entry.saved is None else entry.saved) for entry in filled)
        answer = Answer("review", _formula(filled[0]), text[:_LONGEST_TEXT], _BY_HAND, area=response.area)
        if not response.question.chart:
            data = [self._key[entry.name] for entry in self._exercise.inputs if not entry.fixed]
            outline = self._outliner.digest(entry.cell for entry in filled if entry.formula)
            answer.group = _digest(plain(text), outline, data)
        return answer

    def _may_have_drawn(self) -> bool:
        """A chart that was in the handout may have been changed, which only a person can see."""
        submission = self._submission
        has_work = any(entry.formula or entry.value is not None for entry in self._observation.entries.values())
        return submission.new_drawings > 0 or (has_work and submission.issued_drawings > 0)

    @cached_property
    def _outliner(self) -> Outliner:
        return Outliner(self._submission.work, self._submission.inputs.areas | self._submission.answers)

    def _group(self, response: Response, run: Run, note: str) -> str:
        """Equal work has the same reason, the same formulas, and a value that is right for all or for none."""
        entry = run.first_wrong
        if not entry.formula and entry.value is None:
            return ""
        outline = self._outliner.digest(one.cell for one in response.entries)
        if not (run.trace.areas or run.ruling):
            return _digest(note, outline, [one.expected for one in response.entries])
        right = [(one.right, _was_right(response.question, one)) for one in response.entries]
        texts = [(one.value, one.expected) for one in response.entries if not isinstance(one.expected, float)]
        reason = "".join(filter(str.isalpha, note))  # Without the student's own numbers.
        return _digest(reason, outline, sorted(set(right)), sorted(set(map(repr, texts))))


def _was_right(question: Question, entry: Entry) -> bool:
    return matches(question, entry.saved, entry.expected)


def _formula(entry: Entry) -> str:
    return as_shown(entry.formula)[:_LONGEST_FORMULA] if entry.formula else ""


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def _describe_range(answer: Answer, entry: Entry, checked: Mapping[Run, RunVerdict]) -> None:
    """A range is one question, which earns the share of its cells that deserve marks."""
    cells: Counter[Verdict] = Counter()
    mistaken = 0
    for run, found in checked.items():
        cells[found.ruling[0]] += len(run.entries)
        mistaken += len(run.entries) if found.mistakes and found.mistakes == answer.mistakes else 0
    total = cells.total()
    answer.expected = "" if isinstance(entry.expected, Error) else show_answer(entry.question, entry.expected)
    answer.shares = (cells["correct"] + cells["follow_through"]) / total, cells["typed"] / total, mistaken / total
    address = entry.cell.address
    if answer.verdict == "blank" and cells["blank"] < total:
        answer.verdict, answer.note = "wrong", f"The first empty cell is {address}. Fill the formula to the end."
    elif answer.verdict == "wrong":
        answer.note = f"The first wrong cell is {address}. {answer.note}".strip()
    elif answer.verdict in ("typed", "review"):
        answer.note = f"In {address}: {answer.note}"
