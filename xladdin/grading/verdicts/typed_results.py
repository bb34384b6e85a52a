"""Evidence that a formula has a result typed into it: a count, a total or an answer of this student's own case."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import isclose, sqrt
from statistics import fmean, median, stdev

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of, round_half_up
from xladdin.grading.submission.table_cells import MOST_LABELS
from xladdin.grading.verdicts.marking_guide import MarkingGuide
from xladdin.grading.verdicts.responses import Run
from xladdin.spreadsheet.formulas import Call, parse, render
from xladdin.spreadsheet.grid import Cell, Value
from xladdin.spreadsheet.references import numbers_in

_FEW_CELLS = 12
"""A longer range has so many values that a short number could be one of them by chance."""
_SETTINGS_FROM = dict.fromkeys(["ROUND", "ROUNDUP", "ROUNDDOWN", "TRUNC", "FIXED", "TEXT", "POWER", "QUARTILE"], 1)
_SETTINGS_FROM |= dict.fromkeys(["VLOOKUP", "HLOOKUP", "TTEST", "T.TEST"], 2)
"""For each function, how many arguments come before its settings."""
_NUMBER_OR_ONE_CELL = re.compile(r"=[\s+(-]*(?:[\d.]+(?:[eE][+-]?\d+)?%?|(?:'[^']+'!|\w+!)?\$?[A-Z]+\$?\d+)[\s)]*")


def is_number_or_link(formula: str) -> bool:
    return bool(_NUMBER_OR_ONE_CELL.fullmatch(formula))


def is_calculation(run: Run, work: LiveWorkbook) -> bool:
    """Whether it is more than a bare number, or a reference to one."""
    return not all(is_number_or_link(work.formula(cell)) for cell in run.trace.formulas)


def numbers_typed_into(run: Run, work: LiveWorkbook, guide: MarkingGuide, copied: set[Cell]) -> set[float]:
    """The numbers in its formulas and in the cells that it reads, other than copied data and the instructor's own."""
    numbers = {number for cell in run.trace.formulas for number in numbers_in(_without_settings(work.formula(cell)))}
    for cell, value in run.typed_cells.items():
        if isinstance(value, float) and cell not in copied and not _is_in_master(guide, cell, value):
            numbers.add(value)
    return set(map(abs, numbers)) - guide.innocent_numbers(run.question.id)


@lru_cache(maxsize=4096)
def _without_settings(formula: str) -> str:
    """Without the numbers that only set how something is done: ROUND's digits, a lookup's column, a power."""

    def first_arguments(call: Call) -> str | None:
        kept = _SETTINGS_FROM.get(call.function)
        if kept is None:
            return None
        return "({})".format(",".join(render(part, first_arguments) for part in call.arguments[:kept]))

    return re.sub(r"\^\s*\d(?![\d.])", "", render(parse(formula), first_arguments))


def _is_in_master(guide: MarkingGuide, cell: Cell, value: float) -> bool:
    master = guide.solver.work
    return cell.sheet in guide.sheets and cell not in master.computed and master.book.stored(cell)[1] == value


class OwnResults:
    """The numbers that a student may have read off their own workbook."""

    def __init__(self, guide: MarkingGuide, key: Values, runs: Sequence[Run]) -> None:
        self._guide, self._key, self._runs = guide, key, runs

    def find_among(self, numbers: Iterable[float]) -> float | None:
        """One of the numbers that is a result: in full, rounded, or as a percentage."""
        for number in sorted(numbers):
            digits = len(f"{number:.12e}".partition("e")[0].replace(".", "").rstrip("0"))
            decimals = len(f"{number:.12f}".rstrip("0").partition(".")[2])
            singles, many = self._results
            for result in (*singles, *(many if digits >= 3 else ())):
                if isclose(result, number, rel_tol=1e-9) or (digits >= 2 and _rounds_to(result, number, decimals)):
                    return number
        return None

    @cached_property
    def _results(self) -> tuple[set[float], set[float]]:
        """Those that stand alone, and those of long ranges."""
        singles: list[Value] = [*self._totals(), *self._group_summaries()]
        many: list[Value] = []
        inputs = self._guide.solver.inputs
        for name, value in self._key.items():
            cells, entry = cells_of(value), inputs.get(name)
            if len(cells) > 1:
                singles += _summaries(cells)
            if not (entry and (entry.table or entry.fixed)):
                (singles if len(cells) <= _FEW_CELLS else many).extend(cells)
        for run in self._runs:
            (singles if run.question.area.size <= _FEW_CELLS else many).extend(entry.value for entry in run.entries)
        results = _sizes(singles) - self._guide.unchanging
        # Degrees of freedom come from counts, and a standard deviation from a variance.
        near = {result - 1 if result.is_integer() else sqrt(result) for result in results if result > _FEW_CELLS}
        return results | near, _sizes(many)

    def _group_summaries(self) -> Iterator[float]:
        """Those of each column of numbers, for each label in another column."""
        columns = [cells for cells in self._key.values() if isinstance(cells, tuple)]
        for labels in (cells for cells in columns if isinstance(cells[0], str) and len(set(cells)) <= MOST_LABELS):
            for numbers in (cells for cells in columns if len(cells) == len(labels) and cells is not labels):
                for label in set(labels):
                    yield from _summaries([number for number, own in zip(numbers, labels, strict=True) if own == label])

    def _totals(self) -> Iterator[Value]:
        """What the master's other formulas show, such as the totals of a table."""
        solver = self._guide.solver
        solver.prepare(self._key)
        return map(solver.work.value, self._guide.unnamed_formulas)


def _sizes(values: Iterable[Value]) -> set[float]:
    return {abs(value) for value in values if isinstance(value, float)}


def _rounds_to(result: float, number: float, decimals: int) -> bool:
    as_percentage = result < 1 and round_half_up(100 * result, decimals) == number
    return as_percentage or round_half_up(result, decimals) == number


def _summaries(cells: Sequence[Value]) -> list[float]:
    """What anyone would first compute from a column."""
    counts = Counter(cells)
    is_labels = len(counts) <= MOST_LABELS and len(counts) < len(cells) / 2
    found = [float(count) for count in counts.values()] if is_labels else []
    found += [count / len(cells) for count in found]
    numbers = [cell for cell in cells if isinstance(cell, float)]
    if len(numbers) > 1:
        found += [float(len(numbers)), sum(numbers), fmean(numbers), stdev(numbers), median(numbers)]
    return found
