"""Formulas that have passed every probe exactly. Most of a class writes the same few, and each is tried only once."""

from collections.abc import Hashable

from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.responses import Run
from xladdin.grading.verdicts.typed_text import AS_NUMBER

_MOST_REMEMBERED_CELLS = 200_000


class Proofs:
    def __init__(self) -> None:
        self._proved: set[Hashable] = set()
        self._cells = 0

    def __contains__(self, signature: Hashable) -> bool:
        return signature in self._proved

    def add(self, signature: Hashable, run: Run) -> None:
        self._cells += len(run.trace.formulas) + len(run.typed_cells)
        if signature is not None and self._cells <= _MOST_REMEMBERED_CELLS:
            self._proved.add(signature)


class Signatures:
    """All that decides what a run computes in a probe once the answers that it reads are right."""

    def __init__(self, submission: Submission, observation: Observation) -> None:
        inputs = submission.inputs
        self._layout = frozenset([*inputs.areas.items(), *submission.answers.items(), *submission.work.facts.names])
        in_place = all(response.area.size == response.question.area.size for response in observation.responses.values())
        self._is_plain = in_place and not inputs.copies and all(table.is_as_issued for table in inputs.tables)
        entries = observation.entries.values()
        self._odd_forms = {(entry.cell, entry.forms[0]) for entry in entries if entry.forms[0] is not AS_NUMBER[0]}

    def of(self, run: Run) -> Hashable:
        """None where more than the formulas, the cells that they read and the places of things could matter."""
        if not (self._is_plain and run.shape.formulas):
            return None
        typed = frozenset((cell, type(value), value) for cell, value in run.typed_cells.items())
        forms = frozenset((cell, form) for cell, form in self._odd_forms if cell in run.trace.ends)
        return self._layout, run.question.id, run.shape.places, run.shape.formulas, typed, forms
