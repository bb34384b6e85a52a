"""A few draws of an exercise's data, to see which answers follow it."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from statistics import fmean, stdev, variance

from xladdin.exercises.exercise import Exercise
from xladdin.exercises.matching import cells_of
from xladdin.exercises.workbook.patterns import decimals_of, numbers_of, significant_digits
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.runs import Run
from xladdin.exercises.workbook.solved import Solved
from xladdin.exercises.workbook.varying import WorkbookData
from xladdin.phrases import some_of
from xladdin.spreadsheet.grid import Area, Cell, CellSet, show
from xladdin.spreadsheet.references import numbers_in

_DRAWS, _DRAWS_FOR_SPILLS = 4, 40
_SMALL_RANGE = 12
"""Among the cells of a larger range, any typed number is found by chance."""
_SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "mean": fmean,
    "standard deviation": stdev,
    "variance": variance,
}
_EVERYDAY = frozenset([0, 0.5, 1, 2, 10, 100, 365, 1.96])


class TrialDraws:
    def __init__(self, solved: Solved, exercise: Exercise) -> None:
        self._solved, self._areas = solved, exercise.areas
        self.source = WorkbookData(exercise)
        self._sampler = sampler = self.source.sampler
        self.spills: dict[str, Area] = {}
        """The room that each spill needed, where that is more than it has."""
        self.changed: set[str] = set()
        for number in range(_DRAWS_FOR_SPILLS if sampler.edges else _DRAWS):
            sampler.calculate(sampler.draw(Random(number), far=number % 2 == 1))
            self.changed.update(name for name in sampler.following if sampler.value(name) != sampler.solution[name])
            for name in sampler.edges:
                self._make_room(name, sampler.spill_of(name))
        self._changed_cells = CellSet(cell for name in self.changed for cell in self._areas[name].cells())
        small = {name for name in self.changed if self._areas[name].size <= _SMALL_RANGE}
        self._results = self._summaries() | self._numbers(small - sampler.original.keys())
        self._few, self._all = self._results | self._numbers(small), self._numbers(self.changed)

    def _make_room(self, name: str, needed: Area) -> None:
        known = self.spills.get(name, self._areas[name])
        if needed.shared_with(known) != needed:
            self.spills[name] = known._replace(
                bottom=max(needed.bottom, known.bottom), right=max(needed.right, known.right)
            )

    def _numbers(self, names: Iterable[str]) -> dict[float, str]:
        """The values that some ranges have in the instructor's own workbook, and where."""
        return {
            abs(value): where(cell.area)
            for name in sorted(names)
            for cell, value in zip(self._areas[name].cells(), cells_of(self._sampler.solution[name]), strict=True)
            if isinstance(value, float)
        }

    def _summaries(self) -> dict[float, str]:
        """What an instructor may have worked out elsewhere from a column of data."""
        found: dict[float, str] = {}
        for name in sorted(self.changed & self._sampler.original.keys()):
            numbers = numbers_of(cells_of(self._sampler.original[name]))
            if len(numbers) > 2 and self._areas[name].width == 1:
                found |= {
                    abs(f(numbers)): f"the {word} of {where(self._areas[name])}" for word, f in _SUMMARIES.items()
                }
        return found

    def stale(self) -> dict[Run, str]:
        """The formulas that use typed copies of the instructor's own data or results, so that a key would be wrong."""
        pasted = self._pasted()
        among, found = CellSet(pasted), {}
        for run in self._solved.runs:
            if copied := [f"{show(number)} for {source}" for number, source in self._copied(run).items()]:
                found[run] = f"the formula has typed numbers that do not follow the data ({some_of(copied)})"
            elif cells := sorted(self._solved.cells_read([run], among)):
                found[run] = f"the formula reads {where(cells[0].area)}, a typed copy of {pasted[cells[0]]}"
        return found

    def _pasted(self) -> dict[Cell, str]:
        fixed = {name: value for name, value in self._sampler.original.items() if name not in self._sampler.following}
        sources = {
            name: _source(abs(value), self._results) for name, value in fixed.items() if isinstance(value, float)
        }
        return {self._areas[name].first: source for name, source in sources.items() if source}

    def _copied(self, run: Run) -> dict[float, str]:
        """One number with many digits is evidence. So are several short ones, in a formula that ignores the data."""
        typed = [number for number in dict.fromkeys(map(abs, numbers_in(run.formula))) if number not in _EVERYDAY]
        precise = {number: source for number in typed if (source := _source(number, self._few))}
        if precise or self._solved.cells_read([run], self._changed_cells):
            return precise
        pool = self._all | self._few if len(typed) > 2 else self._few
        same = {number: pool[number] for number in typed if number in pool}
        return same if len(same) >= max(2, len(typed) / 2) else {}

    def suspects(self) -> Iterator[str]:
        """Typed numbers that equal a varying input. They may stand for it, or be equal by chance."""
        singles = {
            abs(value): self._areas[name]
            for name, value in self._sampler.original.items()
            if name in self.changed and isinstance(value, float)
        }
        for run in self._solved.runs:
            for number in dict.fromkeys(map(abs, numbers_in(run.formula))):
                if number in singles and number not in (0, 1, 2):
                    yield f"{show(number)} in {where(run.area)} for {where(singles[number])}"


def _source(number: float, values: dict[float, str]) -> str:
    """Where a value is that a number agrees with in too many digits for chance, or ""."""
    if significant_digits(number) < 3 or number in _EVERYDAY:
        return ""
    digits = decimals_of(number) or 9
    return next((place for value, place in values.items() if round(value, digits) == round(number, digits)), "")
