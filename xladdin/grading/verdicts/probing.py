"""The second stage: whether each formula still gives the right answer when the data and the other answers change."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xladdin.exercises.exercise import Values
from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.data_use import DataUse
from xladdin.grading.verdicts.marking_guide import MarkingGuide
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.probe_data import keeping_labels
from xladdin.grading.verdicts.proofs import Proofs, Signatures
from xladdin.grading.verdicts.responses import Run
from xladdin.grading.verdicts.trial import Fit, Outcome, Trial
from xladdin.spreadsheet.grid import Unavailable, Value


@dataclass(slots=True)
class Probed:
    """What the probes showed about one run."""

    fits_own_data: bool = False
    """It gives the right value on the student's data, once the answers that it reads are right."""
    own_value: Value = None
    """What it gives then, if that is wrong."""
    fit: Fit = Fit.WRONG
    """The worst over the other data."""
    responds: bool = False
    fault: Unavailable | None = None


class Prober:
    def __init__(
        self, guide: MarkingGuide, proofs: Proofs, submission: Submission, observation: Observation, data_use: DataUse
    ) -> None:
        self._guide, self._proofs, self._data_use = guide, proofs, data_use
        self._submission, self._observation = submission, observation
        self._signatures = Signatures(submission, observation)

    def probe(self, runs: Iterable[Run], key: Values) -> dict[Run, Probed]:
        """The workbook is left as it was found."""
        probed = {run: Probed(fits_own_data=run.right) for run in runs}
        wrong = [run for run in probed if not run.right]
        self._trace(wrong)
        for run, outcome in self._outcomes(wrong, key).items():
            probed[run].fits_own_data, probed[run].own_value = outcome.fit > Fit.WRONG, outcome.value
        signatures = {run: self._signatures.of(run) for run, found in probed.items() if found.fits_own_data}
        new = [run for run, signature in signatures.items() if signature not in self._proofs]
        for run in signatures.keys() - new:
            probed[run].fit = Fit.EXACT
        if new:
            self._trace(new)
            with self._submission.inputs.trial():
                for run in self._try_cases({run: probed[run] for run in new}, self._guide.cases):
                    self._proofs.add(signatures[run], run)
                self._try_with_own_labels({run: probed[run] for run in new if probed[run].fit == Fit.WRONG})
        return probed

    def _trace(self, runs: list[Run]) -> None:
        """A trial follows single cells, which a remembered shape does not hold."""
        self._observation.tracer.trace(entry.cell for run in runs for entry in run.entries)

    def _outcomes(self, runs: list[Run], case: Values) -> dict[Run, Outcome]:
        return Trial(self._submission.work, self._observation, case).outcomes(runs) if runs else {}

    def _try_cases(self, probed: dict[Run, Probed], cases: Iterable[Values]) -> set[Run]:
        """Fill in `probed`, and return the runs that would be exact in any workbook."""
        proved = set(probed)
        for found in probed.values():
            found.fit = Fit.EXACT
        for case in cases:
            runs = [run for run, found in probed.items() if found.fit > Fit.WRONG or self._may_yet_respond(run, found)]
            if not runs:
                break
            self._submission.inputs.write(case)
            for run, outcome in self._outcomes(runs, case).items():
                found = probed[run]
                found.fit, found.responds = min(found.fit, outcome.fit), found.responds or outcome.responds
                found.fault = found.fault or outcome.fault
                if not outcome.on_right_answers:
                    proved.discard(run)
        return proved

    def _may_yet_respond(self, run: Run, found: Probed) -> bool:
        return not found.responds and self._guide.is_loose(run.question.id)

    def _try_with_own_labels(self, failed: dict[Run, Probed]) -> None:
        """A formula that takes a label from the data needs probes in which that row keeps its label."""
        failed = {run: found for run, found in failed.items() if self._data_use.reads_data_cells(run)}
        again = {run: Probed() for run in failed}
        if again:
            self._try_cases(again, self._cases_with_own_labels(list(again)))
        for run, found in again.items():
            if found.fit > Fit.WRONG:
                failed[run].fit, failed[run].fault = found.fit, None

    def _cases_with_own_labels(self, runs: list[Run]) -> Iterator[Values]:
        tables = self._submission.inputs.tables
        clicked = [self._data_use.clicked_rows(table, runs) for table in tables]
        for case in self._guide.cases:
            for table, rows in zip(tables, clicked, strict=True):
                case = case | keeping_labels(case, table, rows)
            yield self._guide.solver.solve(case)
