"""What a value that is not the key's can be: rounded, what follows from earlier answers, or a known mistake."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import inf
from typing import Any, Literal

from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.matching import cells_of, distance, float_error, matches, round_half_up, tolerance
from xladdin.exercises.solver import Solver
from xladdin.grading.verdicts.responses import Entry, Response
from xladdin.grading.verdicts.rounding import fewest_decimals
from xladdin.grading.verdicts.typed_text import read_answer
from xladdin.spreadsheet.grid import Value

_MOST_LEVELS, _MOST_ROUNDED = 6, 16
"""How far back the search goes in a long workbook."""


@dataclass(frozen=True, slots=True)
class Explanation:
    kind: Literal["rounded", "follows", "wrong"]
    mistakes: tuple[int, ...] = ()


UNEXPLAINED = Explanation("wrong")


class Explainer:
    """It recalculates the master, with some of the student's answers in the place of its own."""

    def __init__(self, solver: Solver, key: Values, responses: Mapping[str, Response], *, saved: bool = False) -> None:
        """With `saved`, the student's answers are the values in the file, not the recalculated ones."""
        self._solver, self._key, self._responses, self._saved = solver, key, responses, saved
        self._solved: dict[object, Any] = {}

    def _value(self, entry: Entry) -> Value:
        return read_answer(entry.question, entry.saved, entry.expected) if self._saved else entry.value

    @cached_property
    def _own(self) -> list[Values]:
        """The student's answers, for each way of reading them. Nothing follows from a blank, an error or a word."""
        readings: list[Values] = [{}, {}]
        for name, response in self._responses.items():
            values = [self._value(entry) for entry in response.entries]
            if response.runs and all(map(_is_usable, values, response.entries)):
                for way, reading in enumerate(readings):
                    cells = tuple(entry.forms[way].read(v) for entry, v in zip(response.entries, values, strict=True))
                    reading[name] = cells if len(cells) > 1 else cells[0]
        return readings[:1] if readings[0] == readings[1] else readings

    def explain(self, entries: Sequence[Entry]) -> Explanation:
        """The closest explanation of the values of some cells of one answer."""
        question = entries[0].question
        routes = list(self._routes(question))
        if any(self._gap(entries, self._solve(question.id, pinned)) < inf for pinned in routes):
            return Explanation("follows")
        gaps = self._mistake_gaps(entries)
        least = min(gaps, default=inf)
        if (
            least > float_error(entries[0].expected)
            and question.area.size == 1
            and question.kind in ("proportion", "number")
        ):
            for pinned in ({}, *routes):
                if any(self._gap(entries, result) < least for result in self._rounded(entries[0], pinned)):
                    return Explanation("follows" if pinned else "rounded")
        return Explanation("wrong", _nearest(gaps))

    def mistakes_giving(self, entry: Entry, value: Value) -> tuple[int, ...]:
        """The known mistakes that give some value of a cell when the earlier answers are right."""
        entries = [replace(entry, value=read_answer(entry.question, value, entry.expected))]
        return _nearest([self._gap(entries, result) for result in self._mistakes(entry.question, {})])

    def _gap(self, entries: Sequence[Entry], result: Any) -> float:
        """How far the cells are from a result; infinity if they do not match it."""
        cells, gap = cells_of(result), 0.0
        for entry in entries:
            value, wanted = self._value(entry), cells[entry.place]
            if not isinstance(wanted, float | str | bool) or not matches(entry.question, value, wanted):
                return inf
            gap = max(gap, distance(entry.question, value, wanted))
        return gap

    def _solve(self, name: str, pinned: Values) -> Any:
        state = (name, *pinned.items())
        if state not in self._solved:
            self._solver.prepare_for([name], self._key, pinned)
            self._solved[state] = self._solver.value(name)
        return self._solved[state]

    def _mistake_gaps(self, entries: Sequence[Entry]) -> list[float]:
        """For each known mistake, how near it comes: on the student's own earlier answers, or on the right ones."""
        question = entries[0].question
        if not question.mistakes:
            return []
        read = self._answers_behind(self._solver.mistake_reads(question)) - {question.id}
        states = [{name: own[name] for name in sorted(read & own.keys())} for own in self._own]
        states = [*filter(self._differs, states), {}]
        found = [[self._gap(entries, result) for result in self._mistakes(question, pinned)] for pinned in states]
        return [min(gaps) for gaps in zip(*found, strict=True)]

    def _mistakes(self, question: Question, pinned: Values) -> list[Any]:
        state = ("mistakes", question.id, *pinned.items())
        if state not in self._solved:
            self._solver.prepare_for(self._solver.mistake_reads(question), self._key, pinned)
            self._solved[state] = self._solver.mistakes(question)
        return list(self._solved[state])

    def _differs(self, pinned: Values) -> bool:
        return any(value != self._key[name] for name, value in pinned.items())

    def _answers_behind(self, names: set[str]) -> set[str]:
        """The questions among some names, and those that the steps among them are computed from."""
        solver, seen, waiting = self._solver, set(names), list(names)
        while waiting:
            if (name := waiting.pop()) not in solver.questions:
                waiting += solver.reads.get(name, set()) - seen
                seen.update(waiting)
        return seen & solver.questions.keys()

    def _routes(self, question: Question) -> Iterator[Values]:
        """The student's answers that the value may be computed from: one level back, then two, and so on."""
        solver, computed = self._solver, {question.id}
        for _ in range(_MOST_LEVELS):
            starts = self._answers_behind({name for one in computed for name in solver.reads[one]}) - computed
            for own in self._own:
                pinned = {name: own[name] for name in sorted(starts & own.keys())}
                if len(pinned) == len(starts) and self._differs(pinned):
                    yield pinned
            derived = {name for name in starts if self._is_derived(name)}
            if not derived:
                return
            computed |= derived

    def _is_derived(self, name: str) -> bool:
        """Whether a student could skip this answer and work from what is behind it, without counting any rows."""
        solver = self._solver
        behind = solver.ancestors(name)
        reads_rows = any(solver.inputs[other].table for other in solver.reads[name] & solver.inputs.keys())
        return not behind.isdisjoint(solver.questions) or not (reads_rows or solver.questions[name].kind == "count")

    def _rounded(self, entry: Entry, pinned: Values) -> Iterator[Value]:
        """The results of rounding one step, the steps at one depth, or all of them from there on."""
        question, solver = entry.question, self._solver
        result = self._solve(question.id, pinned)
        if not isinstance(result, float):
            return
        if distance(question, self._value(entry), result) > 20 * tolerance(question, result) + abs(result) / 3:
            return
        depths = _depths(solver, question.id, pinned)
        exact = {name: self._solve(name, pinned) for name in depths}
        depths = {name: depth for name, depth in depths.items() if _has_decimals(exact[name])}
        fewest = fewest_decimals(question, entry.expected)
        for chosen, digits in product(_choices(depths, solver), (fewest, fewest + 1)):
            rounded = pinned | {name: round_half_up(exact[name], digits) for name in sorted(chosen)}
            yield self._solve(question.id, rounded)
            behind = set().union(*map(solver.ancestors, chosen))
            for name in sorted(depths.keys() - rounded.keys() - behind, key=lambda name: (-depths[name], name)):
                if isinstance(value := self._solve(name, rounded), float):
                    rounded[name] = round_half_up(value, digits)
            yield self._solve(question.id, rounded)


def _nearest(gaps: list[float]) -> tuple[int, ...]:
    """Two mistakes can give one value, and then either may be the student's."""
    least = min(gaps, default=inf)
    return tuple(place for place, gap in enumerate(gaps) if gap <= least + 1e-13 < inf)


def _is_usable(value: Value, entry: Entry) -> bool:
    if isinstance(entry.expected, float):
        return isinstance(value, float)
    return entry.right or isinstance(value, str | bool | float)


def _has_decimals(value: object) -> bool:
    return isinstance(value, float) and not value.is_integer()


def _depths(solver: Solver, question_id: str, pinned: Values) -> dict[str, int]:
    """The single values on the way to an answer, and the length of the longest way from each."""
    depths: dict[str, int] = {}
    level = {question_id}
    for depth in range(1, _MOST_ROUNDED):
        level = {name for one in level if one not in pinned for name in solver.reads[one] if name not in solver.inputs}
        level = {name for name in level if solver.areas[name].size == 1 and name != question_id}
        depths |= dict.fromkeys(sorted(level), depth)
    return dict(sorted(depths.items(), key=lambda pair: pair[1])[:_MOST_ROUNDED])


def _choices(depths: dict[str, int], solver: Solver) -> list[frozenset[str]]:
    """The sets of values that a person might round together."""
    choices = [frozenset(), frozenset(depths.keys() & solver.questions), *(frozenset([name]) for name in depths)]
    for depth in sorted(set(depths.values())):
        choices += [frozenset(name for name in depths if depth <= depths[name] <= last) for last in (depth, inf)]
    return list(dict.fromkeys(choices))
