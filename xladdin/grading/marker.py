"""Marking one file: whose it is, then its answers."""

from xladdin.exercises.exercise import Exercise
from xladdin.grading.issued import IssuedWork
from xladdin.grading.records import Answer, Marking
from xladdin.grading.submission.finding import Finder
from xladdin.grading.submission.identity import Identities
from xladdin.grading.submission.locating import Layout, Locator
from xladdin.grading.submission.opening import TOO_LARGE, UnreadableError, legacy_format, open_values, open_workbook
from xladdin.grading.submission.preparing import Submission, read_submission
from xladdin.grading.verdicts.answers import Answers
from xladdin.grading.verdicts.checking import Checker
from xladdin.grading.verdicts.marking_guide import MarkingGuide
from xladdin.grading.verdicts.observing import observe
from xladdin.grading.verdicts.proofs import Proofs
from xladdin.grading.verdicts.shapes import ShapeMemory
from xladdin.spreadsheet.engine import TooLargeError
from xladdin.spreadsheet.grid import show

_VALUES_ONLY = (
    "Only the values of this kind of file can be read. Install LibreOffice and grade again, or mark it by hand."
)


class Marker:
    def __init__(self, issued: IssuedWork) -> None:
        self._issued, self._exercise = issued, issued.exercise
        self._guide = MarkingGuide(self._exercise, issued.seed)
        self._identities = Identities(issued)
        self._proofs, self._shapes = Proofs(), ShapeMemory({})
        self._layouts: list[Layout] = []

    def mark(self, content: bytes) -> Marking:
        values_only = bool(legacy_format(content))
        marking = Marking(retry=values_only)
        try:
            opened = open_values(content) if values_only else open_workbook(content)
            finder = Finder(opened.book)
            self._identities.identify(opened, finder, marking)
            marking.saved_at = opened.saved_at
            layout = self._layout(self._issued.issued_as(marking.owner))
            if values_only:
                marking.answers = _values(finder, layout)
            else:
                self._check(read_submission(content, opened, finder, layout), marking)
        except UnreadableError as error:
            marking.problem, marking.foreign = str(error), error.foreign
        except TooLargeError:
            marking.problem = TOO_LARGE
        return marking

    def _layout(self, exercise: Exercise) -> Layout:
        for layout in self._layouts:
            if layout.exercise is exercise or layout.exercise == exercise:
                return layout
        self._layouts.append(Layout(exercise, self._exercise))
        return self._layouts[-1]

    def _check(self, submission: Submission, marking: Marking) -> None:
        key = self._issued.key(marking.owner)
        if other := self._identities.other_owner(submission.inputs.found, key):
            marking.doubt = f"It is marked {marking.claimed}, but its data was issued to {other}."
            marking.owner, key = other, self._issued.key(other)
        marking.edit = submission.inputs.restore(key)
        observation = observe(submission, self._guide.questions_for(key), key, bool(marking.edit), self._shapes)
        checked = Checker(self._guide, submission, observation, key).check(self._proofs)
        marking.answers = Answers(self._exercise, submission, observation, key).records(checked)


def _values(finder: Finder, layout: Layout) -> dict[str, Answer]:
    """What the answers' cells show, for the instructor to mark."""
    areas, answers = Locator(finder, layout).areas(), {}
    for question in layout.exercise.questions:
        area = areas.get(question.id)
        value = ", ".join(filter(None, map(show, finder.book.cells(area))))[:1000] if area else "?"
        is_blank = not (value or question.chart)
        answers[question.id] = (
            Answer("blank") if is_blank else Answer("review", value=value, note=_VALUES_ONLY, area=area)
        )
    return answers
