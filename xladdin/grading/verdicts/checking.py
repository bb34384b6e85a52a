"""Checking one submission: observe the workbook, probe it, then decide about each formula."""

from dataclasses import dataclass, replace

from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import distance
from xladdin.grading.submission.preparing import Submission
from xladdin.grading.verdicts.data_use import DataUse
from xladdin.grading.verdicts.deciding import Facts, decide
from xladdin.grading.verdicts.doubts import Doubts
from xladdin.grading.verdicts.explaining import UNEXPLAINED, Explainer, Explanation
from xladdin.grading.verdicts.marking_guide import MarkingGuide
from xladdin.grading.verdicts.notes import fault_note, wrong_note
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.probing import Probed, Prober
from xladdin.grading.verdicts.proofs import Proofs
from xladdin.grading.verdicts.responses import Entry, Ruling, Run
from xladdin.grading.verdicts.rounding import is_approximate, rounds
from xladdin.grading.verdicts.trial import Fit
from xladdin.grading.verdicts.typed_results import OwnResults, is_calculation, numbers_typed_into
from xladdin.spreadsheet.grid import Error

_NOT_PROBED = Probed()


@dataclass(frozen=True, slots=True)
class RunVerdict:
    ruling: Ruling
    mistakes: tuple[int, ...] = ()


class Checker:
    def __init__(self, guide: MarkingGuide, submission: Submission, observation: Observation, key: Values) -> None:
        self._guide, self._submission, self._observation, self._key = guide, submission, observation, key
        self._data_use = DataUse(guide.exercise, submission.inputs, key, observation)
        self._explainer = Explainer(guide.solver, key, observation.responses)
        self._results = OwnResults(guide, key, observation.runs)
        self._doubts = Doubts(guide, submission, observation, key)

    def check(self, proofs: Proofs) -> dict[Run, RunVerdict]:
        runs = self._observation.runs
        prober = Prober(self._guide, proofs, self._submission, self._observation, self._data_use)
        probed = prober.probe(filter(self._is_worth_probing, runs), self._key)
        explanations = {run: self._explanation(run, probed.get(run, _NOT_PROBED)) for run in runs if not run.ruling}
        facts = {
            run: self._facts(run, probed.get(run, _NOT_PROBED), explanation)
            for run, explanation in explanations.items()
        }
        off = _runs_that_are_off(runs, facts)
        checked = {}
        for run in runs:
            if run.ruling:
                checked[run] = self._unless_in_doubt(run, RunVerdict(run.ruling))
            else:
                found = replace(facts[run], earlier_answers_right=off.isdisjoint(run.sources))
                checked[run] = self._verdict(run, found, probed.get(run, _NOT_PROBED), explanations[run])
        return checked

    def _is_worth_probing(self, run: Run) -> bool:
        if run.ruling or run.question.kind == "choice" or not run.trace.areas:
            return False
        return self._data_use.reads_data(run) and not self._misses_rows(run)

    def _misses_rows(self, run: Run) -> bool:
        is_single = run.question.area.size == 1
        return is_single and self._data_use.misses_rows(run) and self._guide.reads_whole_columns(run.question.id)

    def _explanation(self, run: Run, probed: Probed) -> Explanation:
        if run.right or probed.fit == Fit.EXACT or isinstance(run.first_wrong.value, Error | None):
            return UNEXPLAINED
        return self._explainer.explain(run.entries)

    def _facts(self, run: Run, probed: Probed, explanation: Explanation) -> Facts:
        facts = Facts(
            value="right" if run.right else explanation.kind,
            earlier_answers_right=False,
            is_choice=run.question.kind == "choice",
            is_text=not isinstance(run.entries[0].expected, float),
            fits_own_data=probed.fits_own_data,
            passes_exactly=probed.fit == Fit.EXACT,
        )
        if facts.passes_exactly or (facts.value == "wrong" and not probed.fits_own_data):
            return facts
        return self._with_evidence(facts, run, probed)

    def _with_evidence(self, facts: Facts, run: Run, probed: Probed) -> Facts:
        """The facts that matter only where the probes have not settled it."""
        work, guide, data_use = self._submission.work, self._guide, self._data_use
        reads_data, misses_rows = data_use.reads_data(run), self._misses_rows(run)
        numbers = numbers_typed_into(run, work, guide, data_use.copied) if reads_data else set()
        calculates = is_calculation(run, work) or guide.has_same_formulas(run.entries)
        is_picked_by_eye = not (calculates or run.trace.ends)
        return replace(
            facts,
            is_calculation=calculates,
            reads_data=reads_data,
            key_reads_data=guide.reads_data(run.entries),
            passes_probes=probed.fit > Fit.WRONG and not self._is_another_method(run),
            rounds=any(rounds(work.formula(cell)) for cell in run.trace.formulas),
            responds_to_loose_probe=probed.responds and guide.is_loose(run.question.id) and not is_picked_by_eye,
            is_from_answers_alone=not (numbers or data_use.reads_data_cells(run) or run.typed_cells),
            typed_result=self._results.find_among(numbers),
            misses_rows=misses_rows,
            is_arranged_by_hand=reads_data and not misses_rows and data_use.is_arranged_by_hand(run),
        )

    def _is_another_method(self, run: Run) -> bool:
        """Whether its value is only near the key's, though nothing on the way is rounded."""
        if not run.right or self._guide.is_approximate(run.question) or all(map(_agrees, run.entries)):
            return False
        typed = [value for value in run.typed_cells.values() if isinstance(value, float)]
        formulas = map(self._submission.work.formula, run.trace.formulas)
        return not (any(map(is_approximate, formulas)) or any(value % 0.5 for value in typed))

    def _verdict(self, run: Run, facts: Facts, probed: Probed, explanation: Explanation) -> RunVerdict:
        verdict, note = decide(facts)
        if verdict in ("correct", "follow_through"):
            return RunVerdict((verdict, note))
        if probed.fault:
            return RunVerdict(("review", fault_note(probed.fault)))
        if verdict != "wrong":
            return self._unless_in_doubt(run, RunVerdict((verdict, note)))
        mistakes = explanation.mistakes
        if run.question.area.size == 1 and probed.own_value is not None and not facts.earlier_answers_right:
            # On wrong earlier answers, many formulas give the same value. On the right ones they can be told apart.
            mistakes = self._explainer.mistakes_giving(run.first_wrong, probed.own_value)
        note = "" if mistakes else self._wrong_note(run)
        return self._unless_in_doubt(run, RunVerdict((verdict, note), mistakes))

    def _wrong_note(self, run: Run) -> str:
        needs_dollar = self._guide.has_fixed_reference(run.question)
        return wrong_note(run, self._observation.entries, self._misses_rows(run), needs_dollar)

    def _unless_in_doubt(self, run: Run, checked: RunVerdict) -> RunVerdict:
        verdict = checked.ruling[0]
        is_losing = verdict == "blank" or (verdict in ("typed", "wrong") and not run.ruling)
        doubt = self._doubts.about(run, is_known_mistake=bool(checked.mistakes)) if is_losing else ""
        return RunVerdict(("review", doubt)) if doubt else checked


def _agrees(entry: Entry) -> bool:
    """To six digits, as far as functions that search for a solution do."""
    size = max(abs(entry.expected), entry.question.scale) if isinstance(entry.expected, float) else 0
    return not size or distance(entry.question, entry.value, entry.expected) <= 1e-6 * size


def _runs_that_are_off(runs: list[Run], facts: dict[Run, Facts]) -> set[Run]:
    """Those whose value is not right by more than fair rounding explains."""
    unsure = {run for run in runs if not run.right}
    passing = {run for run in unsure if run in facts and facts[run].fits_own_data}
    off = {run for run in unsure - passing if run not in facts or facts[run].value != "rounded"}
    while spread := {run for run in passing - off if not off.isdisjoint(run.sources)}:
        off |= spread
    return off
