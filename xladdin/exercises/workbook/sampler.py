"""An instructor's workbook, calculated on one draw of its data at a time."""

import re
from functools import cached_property
from itertools import count
from random import Random
from typing import Any

import msgspec

from xladdin.calculation.live_workbook import LiveWorkbook
from xladdin.calculation.loading import load_workbook
from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import cells_of, too_close, value_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.copies import write_copies
from xladdin.exercises.workbook.other_values import Draw, draw_inputs
from xladdin.exercises.workbook.recipe import Recipe
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.row_lookups import RowLookups, row_lookups
from xladdin.spreadsheet.grid import Area, Cell, Error, Unavailable, show
from xladdin.spreadsheet.references import functions_in

_CHANGE_SIZE = frozenset(
    ["FILTER", "UNIQUE", "SEQUENCE", "TAKE", "DROP", "TOCOL", "TOROW", "OFFSET", "MODE.MULT", "GROUPBY", "PIVOTBY"]
)
_SEE_FORMULAS = frozenset(["FORMULATEXT", "ISFORMULA"])
_CAPTION = re.compile(r"=(?:_xlfn\.)?FORMULATEXT\([^()]*\)")
"""It only shows another cell's formula, so no data changes it."""
_DRAWS_BEFORE_LOOKUPS = 10
"""Setting the look-ups up takes about as long as this many draws."""


class Sampler:
    """After `calculate`, the other methods tell of the master on that draw."""

    def __init__(self, exercise: Exercise) -> None:
        self.recipe = msgspec.json.decode(exercise.recipe, type=Recipe)
        self.varying = [entry.name for entry in exercise.inputs if not entry.fixed]
        self.solver = solver = Solver(exercise)
        self.solution: Values = {name: value_of(solver.work.values(area)) for name, area in solver.areas.items()}
        """Every input, step and answer on the instructor's own data."""
        self.original = {name: self.solution[name] for name in solver.inputs}
        following = [name for name in solver.formulas if not solver.ancestors(name).isdisjoint(self.varying)]
        self.following = [*self.varying, *following]
        """The names whose values a draw can change."""
        self.edges = {name: edge for name in following if (edge := self._free_edge(solver.areas[name]))}
        """For each spill whose size follows the data, the empty cells that it would fill first if it grew."""
        self._most_follow = 2 * sum(solver.areas[name].size for name in following) > len(solver.work.computed)
        self._own_errors = {name: _error_places(self.solution[name]) for name in self.following}
        self._rows: list[list[int]] = []
        self._calculations = 0
        self._work = solver.work
        """The master or a copy of it: the one that has the last draw."""
        self._known: Values = {}
        """Values on the last draw that need not be read from it."""

    def _free_edge(self, area: Area) -> list[Cell]:
        work = self.solver.work
        formula = work.stored(area.first)[0]
        if area.first not in work.spilling or not (functions_in(formula) & _CHANGE_SIZE or "ANCHORARRAY" in formula):
            return []
        beyond = [area.first.moved(down=area.height), area.first.moved(right=area.width)]
        return [cell for cell in beyond if work.value(cell) is None]

    def draw(self, random: Random, *, far: bool = False) -> Draw:
        return draw_inputs(self.recipe, self.solver.areas, self.original, random, far=far)

    def calculate(self, draw: Draw) -> Values:
        """Returns the inputs, with the results of the random formulas among them."""
        self._calculations += 1
        self._rows = draw.rows
        self._known = {name: value for name, value in draw.inputs.items() if name not in self.recipe.random_names}
        if self.recipe.random_runs:
            self._work = self._with_random_formulas
            for name in filter(self._known.__contains__, self.varying):
                self._work.book.write_cells(self.solver.areas[name], cells_of(draw.inputs[name]))
            self._work.book.reseed(draw.seed)
        elif self._calculations > _DRAWS_BEFORE_LOOKUPS and self._lookups:
            self._work = self._lookups.work
            self._known |= self._lookups.enter(draw)
        else:
            self._work = self.solver.work
            self.solver.prepare(draw.inputs)
        if self.recipe.random_runs or self._most_follow:
            self._work.book.calculate_all()
        return {name: self.value(name) for name in draw.inputs}

    @cached_property
    def _with_random_formulas(self) -> LiveWorkbook:
        """The master with its random formulas back in it. Loading them is much quicker than entering them."""
        from xladdin.spreadsheet.package import Package

        package = Package(self.solver.exercise.master)
        for run in self.recipe.random_runs:
            write_copies(package.sheet(run.area.sheet), run.area, run.formula, run.array)
        work, master = load_workbook(package.to_bytes(), random_seed=1), self.solver.work
        work.pin({cell: master.value(cell) for cell in master.computed if _CAPTION.fullmatch(master.formula(cell))})
        return work

    @cached_property
    def _lookups(self) -> RowLookups | None:
        if not self.recipe.tables or self._sees_formulas:
            return None
        return row_lookups(self.solver, self.recipe, self.solution, set(self.following))

    @cached_property
    def _sees_formulas(self) -> bool:
        """If so, a copy of the master with formulas in the place of its inputs can give other answers."""
        work = self.solver.work
        formulas = {*map(work.formula, work.computed), *(formula for _, _, formula in work.facts.names)}
        named = (text for text in formulas if "FORMULA" in text.upper() and not _CAPTION.fullmatch(text))
        return any(functions_in(text) & _SEE_FORMULAS for text in named)

    def value(self, name: str) -> Any:
        return self._known[name] if name in self._known else value_of(self._work.values(self.solver.areas[name]))

    def key(self) -> Values:
        """What the solver gives for the inputs."""
        solver = self.solver
        inputs = {name: self.value(name) for name in solver.inputs}
        if self._work is solver.work or self._sees_formulas:
            return solver.solve(inputs)
        stuck = {name: solver.value(name) for name in solver.stuck}
        return inputs | {name: self.value(name) for name in solver.formulas} | stuck

    def spill_of(self, name: str) -> Area:
        """The area of a question or step, made as large as its spill is now."""
        area, work = self.solver.areas[name], self._work
        for cell in self.edges[name]:
            down, right = int(cell.column == area.left), int(cell.row == area.top)
            more = next(steps for steps in count() if work.value(cell.moved(steps * down, steps * right)) is None)
            area = area._replace(bottom=area.bottom + more * down, right=area.right + more * right)
        return area

    def fault(self) -> str:
        """What is wrong that is not wrong on the instructor's own data."""
        for name in self.following:
            area, values = self.solver.areas[name], cells_of(self.value(name))
            if new := [place for place in _error_places(values) if not self._is_own_error(name, place)]:
                return f"{where(area.cell_at(min(new)).area)} gave {show(values[min(new)]) or 'no value'}"
            if name in self.edges and self.spill_of(name) != area:
                return f"the result in {where(area)} needed more cells"
        return ""

    def _is_own_error(self, name: str, place: int) -> bool:
        """Whether the instructor has an error there too, or beside the row that was drawn into that place."""
        area, own = self.solver.areas[name], self._own_errors[name]
        row, column = divmod(place, area.width)
        sources = [rows[row] * area.width + column for rows in self._rows if len(rows) == area.height]
        sources += [row * area.width + rows[column] for rows in self._rows if len(rows) == area.width]
        return not own.isdisjoint([place, *sources])

    def mistakes_show(self) -> bool:
        """Whether no known mistake gives the right answer."""
        for question in self.solver.exercise.questions:
            if question.mistakes and question.id in self.following:
                mistakes = [value_of(self._work.values(mistake.area)) for mistake in question.mistakes]
                if too_close(question, mistakes, self.value(question.id)) is not None:
                    return False
        return True


def _error_places(value: Any) -> set[int]:
    cells = cells_of(value)
    if {Error, Unavailable}.isdisjoint(map(type, cells)):
        return set()
    return {place for place, cell in enumerate(cells) if isinstance(cell, Error | Unavailable)}
