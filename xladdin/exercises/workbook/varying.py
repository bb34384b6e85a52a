"""Each student's data for an instructor's workbook, and the other data that formulas are tried on."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

import msgspec

from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import cells_of, value_of
from xladdin.exercises.workbook.other_values import Draw, change_fixed
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.sampler import Sampler
from xladdin.files import digest_of
from xladdin.phrases import counted
from xladdin.progress import Progress, silent
from xladdin.spreadsheet.references import copy_key

_MOST_DRAWS = 300
_CHOOSY_DRAWS = 12
"""For this many draws, data is also passed over if another student has it or if a known mistake gives the answer."""
_MOST_REMEMBERED_CELLS = 2_000_000
_PROBES = 60
_PROBE_STYLES = [(0.5, 1.0, True), (0.4, 1.0, False), (0.15, 1.0, False), (0.3, 0.5, True), (0.1, 0.25, False)]
"""How far the fixed inputs move, the share of them that do, and whether keys do. The later ones break less."""


class _Outcome(NamedTuple):
    """A draw, calculated."""

    inputs: Values
    key: Values
    fault: str
    mistakes_show: bool


class WorkbookData:
    """A `DataSource`."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self.sampler = Sampler(exercise)
        self.solver, self._recipe, self._original = self.sampler.solver, self.sampler.recipe, self.sampler.original
        self._row_numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self._only_numbers = not (self._recipe.tables or self._recipe.random_runs)
        self._last: _Outcome | None = None
        self._remembered: dict[Hashable, _Outcome] = {}
        """By signature, where only numbers vary. Their steps can allow so few draws that each comes up often."""
        self._most_remembered = _MOST_REMEMBERED_CELLS // sum(area.size for area in self.solver.areas.values())

    def draw(
        self, seed: str, ids: Sequence[str], taken: Iterable[Values] = (), progress: Progress = silent
    ) -> list[Values]:
        if not self.sampler.varying:
            return [dict(self._original) for _ in ids]
        seen = set(map(self._signature, chain([self._original], taken)))
        drawn = []
        for done, student in enumerate(ids):
            progress("Drawing data", done, len(ids))
            drawn.append(self._usable(Random(f"{seed}/{student}"), seen))
            seen.add(self._signature(drawn[-1]))
        return drawn

    def draw_again(self, seed: str, alone: Mapping[str, Values]) -> Iterator[tuple[str, Values]]:
        if not self.sampler.varying:
            return
        self._adopt(alone.values())
        seen = {self._signature(self._original)}
        for student, key in alone.items():
            if (signature := self._signature(key)) in seen:
                inputs = self._usable(Random(f"{seed}/{student}"), seen)
                signature = self._signature(inputs)
                yield student, inputs
            seen.add(signature)

    def _adopt(self, keys: Iterable[Values]) -> None:
        """Remember draws that another process may have calculated."""
        if self._only_numbers and not any(question.mistakes for question in self._exercise.questions):
            for key in islice(keys, self._most_remembered):
                self._remember(_Outcome({name: key[name] for name in self._original}, key, "", mistakes_show=True))

    def _remember(self, outcome: _Outcome) -> None:
        if len(self._remembered) < self._most_remembered:
            self._remembered.setdefault(self._signature(outcome.inputs), outcome)

    def draw_alone(self, seed: str, ids: Sequence[str]) -> Iterator[Values]:
        seen = {self._signature(self._original)}
        for student in ids:
            yield self._usable(Random(f"{seed}/{student}"), seen) if self.sampler.varying else dict(self._original)

    def key(self, inputs: Values) -> Values:
        known = self._remembered.get(self._signature(inputs), self._last) if self._remembered else self._last
        return known.key if known and known.inputs is inputs else self.solver.solve(inputs)

    def _signature(self, values: Values) -> Hashable:
        """The same rows in another order give the same answers."""
        tables = [zip(*(values[name] for name in table.names), strict=True) for table in self._recipe.tables]
        numbers = (values[rule.name] for rule in self._recipe.numbers)
        random_cells = msgspec.msgpack.encode([values[name] for name in self._recipe.random_names])
        rows = (tuple(sorted(map(self._row_numbers.__getitem__, table))) for table in tables)
        return *rows, *numbers, digest_of(random_cells)

    def _usable(self, random: Random, seen: set[Hashable]) -> Values:
        draws = (self.sampler.draw(random) for _ in range(_MOST_DRAWS))
        second_best, repeats, fault = None, [], ""
        for draw in islice(draws, _CHOOSY_DRAWS):
            outcome = self._outcome(draw) if self._recipe.random_runs else None  # Only that tells the inputs.
            if self._signature((outcome or draw).inputs) in seen:
                repeats.append(draw)
                continue
            outcome = outcome or self._outcome(draw)
            if not outcome.fault:
                if outcome.mistakes_show:
                    return outcome.inputs
                second_best = outcome.inputs
        if second_best:
            return second_best
        for outcome in map(self._outcome, chain(repeats, draws)):
            if not (fault := outcome.fault):
                return outcome.inputs
        raise UserError(
            f"The workbook does not work on other data: in {_MOST_DRAWS} draws, {fault}. "
            "Let fewer inputs vary, or give numbers narrower ranges on the xladdin sheet."
        )

    def _outcome(self, draw: Draw) -> _Outcome:
        if not self._only_numbers:
            return self._calculate(draw)
        outcome = self._remembered.get(self._signature(draw.inputs)) or self._calculate(draw)
        self._remember(outcome)
        return outcome

    def _calculate(self, draw: Draw) -> _Outcome:
        sampler = self.sampler
        inputs = sampler.calculate(draw)
        self._last = _Outcome(inputs, sampler.key(), sampler.fault(), sampler.mistakes_show())
        return self._last

    def sharing_notes(self, drawn: Iterable[Values]) -> list[str]:
        sharing = Counter(map(self._signature, drawn if self.sampler.varying else ()))
        different, students = len(sharing), sharing.total()
        if different == students:
            return []
        return [
            f"The {students:,} students have only {counted(different, 'different set')} of data, so some have the"
            " same answers. To avoid that, let more inputs vary or give them smaller steps, and make a new assignment."
        ]

    def probes(self, seed: str) -> Iterator[Values]:
        sampler, names = self.sampler, self._fixed_to_change
        for number in range(_PROBES if sampler.varying or names else 0):
            random = Random(f"{seed}/probe {number}")
            draw = sampler.draw(random, far=True)
            outcome = self._calculate(draw) if self._recipe.random_runs or sampler.edges else None
            if outcome and sampler.edges and outcome.fault:
                continue
            inputs = (outcome or draw).inputs
            spread, share, keys = _PROBE_STYLES[number % len(_PROBE_STYLES)]
            for name in random.sample(names, min(len(names), max(1, round(share * len(names))))):
                inputs = inputs | {name: value_of(change_fixed(cells_of(inputs[name]), random, spread, keys=keys))}
            yield inputs

    @cached_property
    def _fixed_to_change(self) -> list[str]:
        """The inputs of the questions that no varying input reaches."""
        found: set[str] = set()
        for question in self._exercise.questions:
            sources = self.solver.ancestors(question.id) & self.solver.inputs.keys()
            if question.kind != "written" and sources.isdisjoint(self.sampler.varying):
                found |= sources
        return sorted(found)

    def changes(self, revised: Exercise) -> list[str]:
        other = WorkbookData(revised)
        found = []
        for name, entry in (other.solver.inputs | self.solver.inputs).items():
            called = f"The input {name} ({where(entry.area)})"
            if self._rule(name) != other._rule(name):
                found.append(f"{called} varies in another way.")
            elif name in self._original and name in other._original and self._content(name) != other._content(name):
                found.append(f"{called} has other values.")
        return found

    def _content(self, name: str) -> object:
        """LibreOffice saves fewer digits than Excel does."""
        area, cells = self.solver.areas[name], cells_of(self._original[name])
        values = [f"{cell:.12g}" if isinstance(cell, float) else cell for cell in cells]
        return area.height, area.width, name in self._recipe.random_names or values

    def _rule(self, name: str) -> list[object]:
        """How an input varies, wherever it stands."""
        rules: list[object] = [table for table in self._recipe.tables if name in table.names]
        rules += [rule for rule in self._recipe.numbers if rule.name == name]
        if name in self._recipe.random_names:
            runs = [run for run in self._recipe.random_runs if run.area.overlaps(self.solver.areas[name])]
            rules += [re.sub(r"⟨.*?⟩|\s", "", copy_key(run.formula, 1, 1)) for run in runs]
        return rules
