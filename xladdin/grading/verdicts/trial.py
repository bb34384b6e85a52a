"""Trying formulas on one solved case, whose inputs are already in the workbook.

A formula is judged only once all the answers that it reads have the case's values. Those that do not have them are
overwritten, from the first cause downwards, so one mistake never fails the formulas after it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of, distance, float_error, matches, tolerance
from xladdin.grading.verdicts.notes import NO_ROOM, is_same
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.responses import Entry, Run
from xladdin.grading.verdicts.rounding import without_fair_rounding
from xladdin.grading.verdicts.typed_text import read_answer
from xladdin.spreadsheet.grid import Cell, Error, Unavailable, Value

_SPILL = Error("#SPILL!")
_SHORT_CONSTANT = 2e-4
"""How far off, as a share, a result can be from a constant such as 1.96 or 3.1416."""


class Fit(IntEnum):
    """How well a value fits a case. A larger one is better."""

    WRONG = 0
    CLOSE = 1
    EXACT = 2


@dataclass(slots=True)
class Outcome:
    fit: Fit
    responds: bool = False
    """Its value on this case is not its value on the student's own data."""
    fault: Unavailable | None = None
    value: Value = None
    """What its first wrong cell gave."""
    on_right_answers: bool = False
    """It was exact when every answer that it reads was, so the same formula will be in any workbook."""


def _cells_of_interest(runs: list[Run]) -> set[Cell]:
    """The runs' own cells, and the answers that they read."""
    return {entry.cell for run in runs for entry in run.entries}.union(*(run.trace.ends for run in runs))


def _allowance(entry: Entry, expected: Value) -> float:
    """How far off a value may be on other data: as far as on the student's own, or as far for its size.

    A formula with 1.96 in it is further off where the result is larger.
    """
    own = tolerance(entry.question, entry.expected)
    if not (entry.right and isinstance(expected, float) and isinstance(entry.expected, float) and entry.expected):
        return own
    own_error = distance(entry.question, entry.value, entry.expected) / abs(entry.expected)
    return max(own, min(10 * own_error, _SHORT_CONSTANT) * abs(expected))


class Trial:
    def __init__(self, work: LiveWorkbook, observation: Observation, case: Values) -> None:
        self._work, self._entries, self._tracer, self._case = work, observation.entries, observation.tracer, case
        self._pinned: set[Cell] = set()
        self._outcomes: dict[Run, Outcome] = {}

    def outcomes(self, runs: Collection[Run]) -> dict[Run, Outcome]:
        self._outcomes = {run: Outcome(Fit.WRONG) for run in runs}
        with self._work.trial():
            waiting = list(runs)
            while waiting:
                waiting = self._round(waiting)
        return self._outcomes

    def _round(self, runs: list[Run]) -> list[Run]:
        """Judge what can be judged now, overwrite what stands in the way, and return the runs that are left."""
        fits = {cell: self._fit(self._entries[cell]) for cell in _cells_of_interest(runs) - self._pinned}
        inexact = {cell for cell, fit in fits.items() if fit < Fit.EXACT}
        runs = [run for run in runs if not self._is_done(run, fits, inexact)]
        inexact &= _cells_of_interest(runs)
        if others := self._other_answers(inexact, runs):
            self._pin(others)
            return runs
        causes = inexact - self._tracer.readers_of(inexact)
        if not causes:  # They read one another in a circle.
            return []
        wrong = {cell for cell in causes if fits[cell] == Fit.WRONG}
        runs = [run for run in runs if self._survives(run, wrong)]
        self._pin(causes)
        return runs

    def _other_answers(self, cells: set[Cell], runs: list[Run]) -> list[Cell]:
        """Those that are not being judged. Overwriting one cell of an array overwrites all, so such a cell waits."""
        judged = {self._work.anchor(entry.cell) for run in runs for entry in run.entries}
        return [cell for cell in cells if self._work.anchor(cell) not in judged]

    def _is_done(self, run: Run, fits: dict[Cell, Fit], inexact: set[Cell]) -> bool:
        """A formula that fits as the workbook stands has passed, whatever it reads."""
        live = [fits[entry.cell] for entry in run.entries if entry.cell in fits]
        fit = min(live, default=Fit.EXACT)
        whole = len(live) == len(run.entries)
        outcome = self._outcomes[run]
        outcome.fit = max(outcome.fit, fit if whole else min(fit, Fit.CLOSE))
        outcome.on_right_answers = whole and fit == Fit.EXACT and inexact.isdisjoint(run.trace.ends)
        return fit == Fit.EXACT

    def _expected(self, entry: Entry) -> Value:
        return cells_of(self._case[entry.question.id])[entry.place]

    def _fit(self, entry: Entry) -> Fit:
        question, expected, raw = entry.question, self._expected(entry), self._work.value(entry.cell)
        if raw == expected or isinstance(expected, Error | Unavailable):
            return Fit.EXACT
        value = read_answer(question, raw, expected)
        error = distance(question, value, expected)
        if error <= float_error(expected, question.scale):
            return Fit.EXACT
        is_close = matches(question, value, expected) or error <= _allowance(entry, expected)
        return Fit.CLOSE if is_close else Fit.WRONG

    def _pin(self, cells: Iterable[Cell], form: int = 0) -> None:
        entries = [self._entries[cell] for cell in cells]
        self._work.pin({entry.cell: entry.forms[form].write(self._expected(entry)) for entry in entries})
        self._pinned.update(entry.cell for entry in entries)

    def _survives(self, run: Run, wrong_cells: set[Cell]) -> bool:
        """Whether a run has no wrong cell, at least on a second try: with exact answers, percentages, no rounding."""
        wrong = [entry for entry in run.entries if entry.cell in wrong_cells]
        if not wrong:
            return True
        self._note_failure(run, wrong)
        nearly = self._nearly_exact(run)
        self._pin(nearly)
        unsure = [cell for cell in run.trace.ends & self._pinned if len(set(self._entries[cell].forms)) > 1]

        def fits_in_some_form() -> bool:
            for form in (1, 0) if unsure else (0,):
                self._pin(unsure, form)
                if all(self._fit(entry) > Fit.WRONG for entry in wrong):
                    self._pin(unsure)
                    return True
            return False

        return (bool(unsure or nearly) and fits_in_some_form()) or (self._unround(run) and fits_in_some_form())

    def _nearly_exact(self, run: Run) -> list[Cell]:
        """The answers that it reads which are off in their last digits. That can decide a test such as balance<=0."""
        entries = (self._entries[cell] for cell in run.trace.ends - self._pinned)
        unequal = (entry for entry in entries if self._work.value(entry.cell) != self._expected(entry))
        return [entry.cell for entry in unequal if isinstance(entry.raw, float) and self._fit(entry) == Fit.EXACT]

    def _note_failure(self, run: Run, wrong: list[Entry]) -> None:
        outcome, work = self._outcomes[run], self._work
        outcome.value = work.value(wrong[0].cell)
        for entry in wrong:
            value = work.value(entry.cell)
            before = entry.raw if entry.right else entry.forms[0].write(entry.expected)
            outcome.responds = outcome.responds or not is_same(value, before)
            if isinstance(value, Unavailable):
                outcome.fault = value
        if any(work.value(cell) == _SPILL for cell in run.trace.formulas & work.spilling):
            outcome.fault = Unavailable(NO_ROOM)

    def _unround(self, run: Run) -> bool:
        """Take out the student's fair rounding on the way, and say whether there was any."""
        work, found = self._work, False
        for cell in run.trace.formulas - work.frozen.keys():
            formula = work.formula(cell)
            if "ROUND(" in formula.upper() and not work.is_changed(cell):
                exact = without_fair_rounding(formula, run.question, run.first_wrong.expected)
                if exact != formula:
                    work.rewrite(cell, exact)
                    found = True
        return found
