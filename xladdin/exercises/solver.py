"""The key and every probe come from here: the master, recalculated on other inputs."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from xladdin.calculation.loading import load_workbook
from xladdin.calculation.outlining import Outliner
from xladdin.calculation.tracing import Trace, Tracer
from xladdin.exercises.exercise import Exercise, Question, Values
from xladdin.exercises.matching import cells_of
from xladdin.spreadsheet.grid import Area, Cell, Unavailable

_NOTHING: Values = {}


class Solver:
    """Inputs, steps and questions share one set of names."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.work = load_workbook(exercise.master)
        self.areas = exercise.areas
        self.inputs = {entry.name: entry for entry in exercise.inputs}
        self.questions = {question.id: question for question in exercise.questions}
        self.formulas = [name for name in self.areas if name not in self.inputs]
        """The names of the steps and the questions."""
        self._owners = {cell: name for name, area in self.areas.items() for cell in area.cells()}
        self._tracer = Tracer(self.work, self._owners)
        self.traces = {name: self._tracer.trace(self.areas[name].cells()) for name in self.formulas}
        self.reads = {name: self._names_in(trace) - {name} for name, trace in self.traces.items()}
        """For each step and question, the names that it is computed from directly."""
        self._mistake_reads = {
            question.id: self._names_in(self._tracer.trace(_mistake_cells(question))) for question in exercise.questions
        }
        self._ancestors: dict[str, set[str]] = {}
        self.fixed = {entry.name: self._read(entry.area) for entry in exercise.inputs if entry.fixed}
        self._written: Values = dict(self.fixed)
        self._pinned: Values = {}
        self.stuck = self._uncomputable()

    def _names_in(self, trace: Trace) -> set[str]:
        return {self._owners[cell] for cell in trace.ends}

    def _uncomputable(self) -> dict[str, Unavailable]:
        """What rests on a formula that the engine cannot compute. Its saved value is right only for the saved data."""
        frozen = self.work.frozen
        own = {name: frozen[min(found)] for name, t in self.traces.items() if (found := t.formulas & frozen.keys())}
        same_data = all(entry.fixed for entry in self.exercise.inputs)
        by_hand = {question.id for question in self.exercise.questions if question.kind == "written" and same_data}
        stuck = {}
        for name in self.formulas if own else ():
            if name not in by_hand and (causes := own.keys() & {name, *self.ancestors(name)}):
                stuck[name] = own[min(causes)]
        return stuck

    def ancestors(self, name: str) -> set[str]:
        """Every name that one is computed from, directly or not."""
        if name not in self._ancestors:
            self._ancestors[name] = self._closure(self.reads.get(name, ()))
        return self._ancestors[name]

    def _closure(self, names: Iterable[str]) -> set[str]:
        found: set[str] = set()
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.reads.get(name, ())
        return found

    def formula(self, name: str) -> str:
        """The master's formula in the first cell of a step or a question."""
        return self.work.formula(self.areas[name].first)

    def solve(self, inputs: Mapping[str, Any], pinned: Values = _NOTHING) -> Values:
        """The inputs, and the value of every step and question. A `pinned` one has the given value instead."""
        inputs = self.fixed | dict(inputs)  # A corrected formula may read a number that was no input when issued.
        self.prepare(inputs, pinned)
        if not self.work.book.is_calculated:
            self.work.book.calculate_all()
        return {name: inputs[name] for name in self.inputs} | {name: self.value(name) for name in self.formulas}

    def prepare(self, inputs: Mapping[str, Any], pinned: Values = _NOTHING) -> None:
        """Put the master into a state to read values from. Only what differs from the last state is written."""
        for name, entry in self.inputs.items():
            if name in inputs and (name not in self._written or self._written[name] != inputs[name]):
                self.work.book.write_changes(entry.area, cells_of(inputs[name]), cells_of(self._written.get(name, ())))
                self._written[name] = inputs[name]
        released = self._pinned.keys() - pinned.keys()
        for name in released:
            self.work.restore(self.areas[name].cells())
        # Restoring one name's part of an array restores the whole array.
        again = any(map(self._is_array, released))
        for name, value in pinned.items():
            if again or name not in self._pinned or self._pinned[name] != value:
                self.work.pin(dict(zip(self.areas[name].cells(), cells_of(value), strict=True)))
        self._pinned = dict(pinned)

    def prepare_for(self, names: Iterable[str], key: Values, pinned: Values) -> None:
        """As `prepare`, for reading only some names. It is quicker, as it leaves alone what `pinned` cannot change.

        `key` is a solved case. Its values stand in for the formulas that they came from, so their data is not written.
        """
        changed = {name for name, value in pinned.items() if value != key[name]}
        live, fixed, waiting = set(), {}, list(names)
        while waiting:
            name = waiting.pop()
            if name in pinned or name in self.inputs or changed.isdisjoint(self.ancestors(name)):
                fixed[name] = pinned.get(name, key[name])
            elif name not in live:
                live.add(name)
                waiting += self.reads[name]
        if any(map(self._is_array, live)):
            self.prepare(key, pinned)  # An array cannot be part formula and part values.
            return
        kept = {name: value for name, value in self._pinned.items() if name not in live}
        self.prepare(fixed, kept | {name: value for name, value in fixed.items() if name not in self.inputs})

    def _is_array(self, name: str) -> bool:
        return self.work.extent(self.areas[name].first).size > 1

    def value(self, name: str) -> Any:
        area = self.areas[name]
        if name in self.stuck and name not in self._pinned:
            return self.stuck[name] if area.size == 1 else (self.stuck[name],) * area.size
        return self._read(area)

    def mistakes(self, question: Question) -> list[Any]:
        """The value of each known mistake, in the state of the last `solve` or `prepare`."""
        return [self._read(mistake.area) for mistake in question.mistakes]

    def mistake_reads(self, question: Question) -> set[str]:
        """The names that a question's known mistakes are computed from directly."""
        return self._mistake_reads[question.id]

    def _read(self, area: Area) -> Any:
        return self.work.value(area.first) if area.size == 1 else self.work.values(area)

    def fingerprints(self) -> dict[str, str]:
        """For each question, a text that changes when a verdict on it could, and not with its marks or its wording."""
        return self._fingerprints

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        outliner = Outliner(load_workbook(self.exercise.master), self.areas)
        own = {name: outliner.digest(self.areas[name].cells()) for name in self.formulas}
        found = {}
        for question in self.exercise.questions:
            needed = sorted(self._closure([question.id, *self._mistake_reads[question.id]]) & own.keys())
            rules = [_rules(self.questions[name]) for name in needed if name in self.questions]
            mistakes = outliner.digest(_mistake_cells(question))
            facts = [question.id, [own[name] for name in needed], rules, mistakes]
            found[question.id] = hashlib.sha256(repr(facts).encode()).hexdigest()[:20]
        return found


def _mistake_cells(question: Question) -> list[Cell]:
    return [cell for mistake in question.mistakes for cell in mistake.area.cells()]


def _rules(question: Question) -> tuple[object, ...]:
    """What decides a verdict, apart from formulas."""
    tolerances = question.tolerance, question.relative_tolerance, question.decimals
    return question.kind, question.choices, question.forbid, question.chart, tolerances
