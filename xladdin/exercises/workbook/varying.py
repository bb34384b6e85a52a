"""Each student's data for an instructor's workbook, and the other data that formulas are tried on."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from random import Random
from typing import Any

import msgspec

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.calculation.loading import load_workbook
from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import cells_of, too_close, value_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.copies import write_copies
from xladdin.exercises.workbook.other_values import Draw, change_fixed, draw_inputs
from xladdin.exercises.workbook.recipe import Recipe
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.row_lookups import RowLookups, row_lookups
from xladdin.progress import Progress, silent
from xladdin.spreadsheet.grid import Area, Cell, Error, Unavailable, show
from xladdin.spreadsheet.references import copy_key, functions_in

_MOST_DRAWS = 300
_CHOOSY_DRAWS = 12
"""For this many draws, data is also passed over if another student has it or if a known mistake gives the answer."""
_CHANGE_SIZE = frozenset(
    ["FILTER", "UNIQUE", "SEQUENCE", "TAKE", "DROP", "TOCOL", "TOROW", "OFFSET", "MODE.MULT", "GROUPBY", "PIVOTBY"]
)
_SEE_FORMULAS = frozenset(["FORMULATEXT", "ISFORMULA"])
_CAPTION = re.compile(r"=(?:_xlfn\.)?FORMULATEXT\([^()]*\)")
"""It only shows another cell's formula, so no data changes it."""
_DRAWS_BEFORE_LOOKUPS = 10
"""Setting the look-ups up takes about as long as this many draws."""
_PROBES = 60
_PROBE_STYLES = [(0.5, 1.0, True), (0.4, 1.0, False), (0.15, 1.0, False), (0.3, 0.5, True), (0.1, 0.25, False)]
"""How far the fixed inputs move, the share of them that do, and whether keys do. The later ones break less."""


class WorkbookData:
    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._recipe = msgspec.json.decode(exercise.recipe, type=Recipe)
        self._varying = [entry.name for entry in exercise.inputs if not entry.fixed]
        self._solver = solver = Solver(exercise)
        self.solution: Values = {name: self._read(solver.work, name) for name in solver.areas}
        """Every input, step and answer on the instructor's own data."""
        self.original = {name: self.solution[name] for name in solver.inputs}
        following = [name for name in solver.formulas if not solver.ancestors(name).isdisjoint(self._varying)]
        self.following = [*self._varying, *following]
        """The names whose values a draw can change."""
        self._most_follow = 2 * sum(solver.areas[name].size for name in following) > len(solver.work.computed)
        self._sound = {name: _sound_places(self.solution[name]) for name in self.following}
        self._samples = 0
        self._last_sample: Values = {}
        self._work = solver.work
        """The workbook that has the last sample."""
        self.edges = {name: edge for name in following if (edge := self._free_edge(solver.areas[name]))}
        """For each spill whose size follows the data, the empty cells that it would fill first if it grew."""

    @property
    def solver(self) -> Solver:
        return self._solver

    def _free_edge(self, area: Area) -> list[Cell]:
        work = self._solver.work
        formula = work.stored(area.first)[0]
        if area.first not in work.spilling or not (functions_in(formula) & _CHANGE_SIZE or "ANCHORARRAY" in formula):
            return []
        beyond = [area.first.moved(down=area.height), area.first.moved(right=area.width)]
        return [cell for cell in beyond if work.value(cell) is None]

    @cached_property
    def _with_random_formulas(self) -> LiveWorkbook:
        """The master with its random formulas back in it. Loading them is much quicker than entering them."""
        from xladdin.spreadsheet.package import Package

        package = Package(self._exercise.master)
        for run in self._recipe.random_runs:
            write_copies(package.sheet(run.area.sheet), run.area, run.formula, run.array)
        work, master = load_workbook(package.to_bytes(), random_seed=1), self._solver.work
        work.pin({cell: master.value(cell) for cell in master.computed if _CAPTION.fullmatch(master.formula(cell))})
        return work

    @cached_property
    def _lookups(self) -> RowLookups | None:
        if not self._recipe.tables or self._sees_formulas:
            return None
        return row_lookups(self._solver, self._recipe, self.original, set(self.following))

    def _read(self, work: LiveWorkbook, name: str) -> Any:
        return value_of(work.values(self._solver.areas[name]))

    def draw(
        self,
        seed: str,
        ids: Sequence[str],
        taken: Iterable[Values] = (),
        progress: Progress = silent,
        first: Mapping[str, Values] | None = None,
    ) -> list[Values]:
        if not self._varying:
            return [dict(self.original) for _ in ids]
        seen = {self._identity(values) for values in [self.original, *taken]}
        drawn = []
        for done, student in enumerate(ids):
            progress("Drawing data", done, len(ids))
            inputs = first.get(student) if first else None
            if inputs is None or (identity := self._identity(inputs)) in seen:
                inputs = self._usable(Random(f"{seed}/{student}"), seen)
                identity = self._identity(inputs)
            drawn.append(inputs)
            seen.add(identity)
        return drawn

    def draw_alone(self, seed: str, ids: Sequence[str]) -> Iterator[Values]:
        seen = {self._identity(self.original)}
        for student in ids:
            yield self._usable(Random(f"{seed}/{student}"), seen) if self._varying else dict(self.original)

    def key(self, inputs: Values) -> Values:
        solver = self._solver
        if inputs is not self._last_sample or self._work is solver.work or self._sees_formulas:
            return solver.solve(inputs)
        stuck = {name: solver.value(name) for name in solver.stuck}
        return inputs | {name: self.value(name) for name in solver.formulas} | stuck

    @cached_property
    def _sees_formulas(self) -> bool:
        """If so, a copy of the master with formulas in the place of its inputs can give other answers."""
        work = self._solver.work
        formulas = {*map(work.formula, work.computed), *(formula for _, _, formula in work.facts.names)}
        return any(functions_in(text) & _SEE_FORMULAS for text in formulas if not _CAPTION.fullmatch(text))

    def _identity(self, values: Values) -> tuple[Any, ...]:
        """The same rows in another order give the same answers."""
        tables = [zip(*(values[name] for name in table.names), strict=True) for table in self._recipe.tables]
        others = [*(rule.name for rule in self._recipe.numbers), *self._recipe.random_names]
        return *(frozenset(Counter(rows).items()) for rows in tables), *(values[name] for name in others)

    def _usable(self, random: Random, seen: set[tuple[Any, ...]]) -> Values:
        second_best, fault = None, ""
        for attempt in range(_MOST_DRAWS):
            if second_best and attempt >= _CHOOSY_DRAWS:
                return second_best
            inputs = self.sample(random)
            if fault := self.fault():
                continue
            is_new = self._identity(inputs) not in seen
            if is_new and self._mistakes_show():
                return inputs
            second_best = inputs if is_new else second_best or inputs
        if second_best:
            return second_best
        raise UserError(
            f"The workbook does not work on other data: in {_MOST_DRAWS} draws, {fault}. "
            "On the xladdin sheet, let fewer inputs vary or give them narrower ranges."
        )

    def sample(self, random: Random, *, far: bool = False) -> Values:
        """One draw, usable or not. `value` and `fault` then tell of the master on that data."""
        draw = self._draw(random, far=far)
        self._samples += 1
        self._work = self._enter(draw, random)
        if self._recipe.random_runs or self._most_follow:
            self._work.book.calculate_all()
        self._last_sample = draw.inputs | {name: self.value(name) for name in self._recipe.random_names}
        return self._last_sample

    def _draw(self, random: Random, *, far: bool) -> Draw:
        return draw_inputs(self._recipe, self._solver.areas, self.original, random, far=far)

    def _enter(self, draw: Draw, random: Random) -> LiveWorkbook:
        """Put a draw into the master or into a copy of it. Returns which."""
        if self._recipe.random_runs:
            work = self._with_random_formulas
            for name in self._varying:
                if name not in self._recipe.random_names:
                    work.book.write_cells(self._solver.areas[name], cells_of(draw.inputs[name]))
            work.book.reseed(random.getrandbits(31))
            return work
        if self._samples > _DRAWS_BEFORE_LOOKUPS and self._lookups:
            self._lookups.enter(draw)
            return self._lookups.work
        self._solver.prepare(draw.inputs)
        return self._solver.work

    def value(self, name: str) -> Any:
        return self._read(self._work, name)

    def spill_of(self, name: str) -> Area:
        """The area of a question or step, made as large as its spill is now."""
        area, work = self._solver.areas[name], self._work
        for cell in self.edges[name]:
            down, right = int(cell.column == area.left), int(cell.row == area.top)
            more = next(steps for steps in count() if work.value(cell.moved(steps * down, steps * right)) is None)
            area = area._replace(bottom=area.bottom + more * down, right=area.right + more * right)
        return area

    def fault(self) -> str:
        """What is wrong on the last draw that is not wrong on the instructor's own data."""
        for name, places in self._sound.items():
            area, values = self._solver.areas[name], cells_of(self.value(name))
            for place in () if {Error, Unavailable}.isdisjoint(map(type, values)) else places:
                if isinstance(values[place], Error | Unavailable):
                    return f"{where(area.cell_at(place).area)} gave {show(values[place]) or 'no value'}"
            if name in self.edges and self.spill_of(name) != area:
                return f"the result in {where(area)} needed more cells"
        return ""

    def _mistakes_show(self) -> bool:
        for question in self._exercise.questions:
            if question.mistakes and question.id in self._sound:
                mistakes = [value_of(self._work.values(mistake.area)) for mistake in question.mistakes]
                if too_close(question, mistakes, self.value(question.id)) is not None:
                    return False
        return True

    def probes(self, seed: str) -> Iterator[Values]:
        for number in range(_PROBES if self._varying or self._fixed_to_change else 0):
            random = Random(f"{seed}/probe {number}")
            needs_calculating = self._recipe.random_runs or self.edges
            inputs = self.sample(random, far=True) if needs_calculating else self._draw(random, far=True).inputs
            if self.edges and self.fault():
                continue
            spread, share, keys = _PROBE_STYLES[number % len(_PROBE_STYLES)]
            names = self._fixed_to_change
            for name in random.sample(names, min(len(names), max(1, round(share * len(names))))):
                inputs[name] = value_of(change_fixed(cells_of(inputs[name]), random, spread, keys=keys))
            yield inputs

    @cached_property
    def _fixed_to_change(self) -> list[str]:
        """The inputs of the questions that no varying input reaches."""
        found: set[str] = set()
        for question in self._exercise.questions:
            sources = self._solver.ancestors(question.id) & self._solver.inputs.keys()
            if question.kind != "written" and sources.isdisjoint(self._varying):
                found |= sources
        return sorted(found)

    def changes(self, revised: Exercise) -> list[str]:
        other = WorkbookData(revised)
        found = []
        for name, entry in (other._solver.inputs | self._solver.inputs).items():
            called = f"The input {name} ({where(entry.area)})"
            if self._rule(name) != other._rule(name):
                found.append(f"{called} varies in another way.")
            elif name in self.original and name in other.original and self._content(name) != other._content(name):
                found.append(f"{called} has other values.")
        return found

    def _content(self, name: str) -> object:
        """LibreOffice saves fewer digits than Excel does."""
        area, cells = self._solver.areas[name], cells_of(self.original[name])
        values = [f"{cell:.12g}" if isinstance(cell, float) else cell for cell in cells]
        return area.height, area.width, name in self._recipe.random_names or values

    def _rule(self, name: str) -> list[object]:
        """How an input varies, wherever it stands."""
        rules: list[object] = [table for table in self._recipe.tables if name in table.names]
        rules += [rule for rule in self._recipe.numbers if rule.name == name]
        if name in self._recipe.random_names:
            runs = [run for run in self._recipe.random_runs if run.area.overlaps(self._solver.areas[name])]
            rules += [re.sub(r"⟨.*?⟩|\s", "", copy_key(run.formula, 1, 1)) for run in runs]
        return rules


def _sound_places(value: Any) -> list[int]:
    return [place for place, cell in enumerate(cells_of(value)) if not isinstance(cell, Error | Unavailable)]
