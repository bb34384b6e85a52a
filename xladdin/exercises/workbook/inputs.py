"""From the planned inputs to the exercise's own, and to the recipe for varying them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from xladdin.exercises.exercise import Input
from xladdin.exercises.workbook.choosing import default_span
from xladdin.exercises.workbook.input_ranges import FEWEST_ROWS, on_its_side, trimmed
from xladdin.exercises.workbook.labels import Anchors, Captions, new_name
from xladdin.exercises.workbook.patterns import blocks_of, counts_up, decimals_of, direction, names_rows
from xladdin.exercises.workbook.plan import PlanError, PlannedInput
from xladdin.exercises.workbook.recipe import DrawnTable, Numbers, RandomRun, Recipe, Span
from xladdin.exercises.workbook.rectangles import areas_of, columns_of, where
from xladdin.exercises.workbook.solved import Solved
from xladdin.spreadsheet.grid import Area, Cell, Value

_MOST_GROUPS = 12


class InputCompiler:
    """A table becomes one input for each of its columns."""

    def __init__(self, solved: Solved, planned: Sequence[PlannedInput], taken: set[str], captions: Captions) -> None:
        self._solved, self._taken, self._captions = solved, taken, captions
        self._drawn = {cell for run in solved.random_runs for cell in run.area.cells()}
        self._plans: dict[str, PlannedInput] = {}
        inputs = [found for entry in planned if entry.vary != "omit" for found in self._split(entry)]
        self._inputs = self._in_tables(inputs)
        self.recipe = self._recipe()
        self.varies = self.recipe != Recipe()

    def inputs(self, anchors: Anchors) -> tuple[Input, ...]:
        recipe = self.recipe
        varying = {*recipe.random_names, *(rule.name for rule in recipe.numbers)}
        varying.update(name for table in recipe.tables for name in table.names)
        return tuple(
            replace(entry, fixed=entry.name not in varying, labels=anchors.near(entry.area)) for entry in self._inputs
        )

    def _split(self, entry: PlannedInput) -> Iterator[Input]:
        parts = self._parts(entry)
        if not parts:
            raise PlanError(entry, "area", f"{where(entry.area)} has no typed data, so it cannot be an input.")
        for number, part in enumerate(parts, 1):
            name = entry.name if len(parts) == 1 else new_name(f"{entry.name[:24]}_{number}", part, self._taken)
            label = (entry.label if len(parts) == 1 else self._captions.of(part)) or entry.label or where(part)
            self._plans[name] = entry
            yield Input(name=name, label=label, area=part)

    def _parts(self, entry: PlannedInput) -> list[Area]:
        solved, area = self._solved, entry.area
        if self._is_drawn(entry):
            return [area]
        if entry.vary == "rows":
            area = trimmed(area, solved.typed) or area
            if (rows := on_its_side(area, solved.typed)) and not solved.runs_in(area):
                return rows
        computed = {cell for run in solved.runs_in(area) for cell in run.area.cells()}
        blocks = areas_of(cell for cell in area.cells() if cell not in computed)
        if entry.vary == "numbers" or area.height < FEWEST_ROWS:
            return blocks
        return sorted((column for block in blocks for column in columns_of(block)), key=lambda column: column.left)

    def _is_drawn(self, entry: PlannedInput) -> bool:
        drawn, place = [cell in self._drawn for cell in entry.area.cells()], where(entry.area)
        if entry.vary == "random" and not all(drawn):
            raise PlanError(entry, "vary", f'"random" is for cells with RAND or its kin, and {place} has others.')
        if any(drawn) and entry.vary in ("rows", "numbers"):
            raise PlanError(entry, "vary", f'{place} has random formulas. Choose "random" or "fixed".')
        return any(drawn)

    def _in_tables(self, inputs: list[Input]) -> list[Input]:
        """Columns over the same rows belong together, unless an empty column lies between them."""
        tables: dict[str, str] = {}
        last: Input | None = None
        columns = [entry for entry in inputs if entry.area.width == 1 and entry.area.height >= FEWEST_ROWS]
        for entry in sorted(columns, key=lambda entry: (*entry.area[:2], entry.area.bottom, entry.area.left)):
            tables[entry.name] = tables[last.name] if last and self._adjoins(last, entry) else entry.name
            last = entry
        return [replace(entry, table=tables.get(entry.name, "")) for entry in inputs]

    def _adjoins(self, first: Input, second: Input) -> bool:
        left, right = first.area, second.area
        between = [Cell(left.sheet, left.top, column) for column in range(left.right + 1, right.left)]
        same_rows = (left.sheet, left.top, left.bottom) == (right.sheet, right.top, right.bottom)
        same_entry = self._plans[first.name] is self._plans[second.name]
        return same_rows and (same_entry or all(cell in self._solved.survey.cells for cell in between))

    def _recipe(self) -> Recipe:
        chosen: dict[str, list[Input]] = {"rows": [], "numbers": [], "random": [], "fixed": []}
        for entry in self._inputs:
            chosen[self._plans[entry.name].vary].append(entry)
        tables: dict[str, list[Input]] = {}
        for entry in chosen["rows"]:
            tables.setdefault(entry.table or self._plans[entry.name].name, []).append(entry)
        kept = [entry.area for entry in chosen["fixed"]]
        runs = [run for run in self._solved.random_runs if not any(map(run.area.overlaps, kept))]
        return Recipe(
            tables=tuple(map(self._table, tables.values())),
            numbers=tuple(map(self._numbers, chosen["numbers"])),
            random_runs=tuple(RandomRun(area=run.area, formula=run.formula, array=run.array) for run in runs)
            if chosen["random"]
            else (),
            random_names=tuple(entry.name for entry in chosen["random"]),
        )

    def _table(self, columns: list[Input]) -> DrawnTable:
        """Row numbers, names and groups stay where they are, because formulas find their rows by them."""
        first, planned = columns[0], self._plans[columns[0].name]
        if first.area.size < FEWEST_ROWS or min(first.area.height, first.area.width) > 1:
            raise PlanError(planned, "vary", f'{where(planned.area)} has too few rows to draw from. Choose "numbers".')
        beside = self._table_of(first) or columns
        values = {entry.name: self._solved.values(entry.area) for entry in beside}
        drawn = [entry.name for entry in columns if not names_rows(values[entry.name])]
        group, blocks = _grouping({name: cells for name, cells in values.items() if drawn != [name]})
        blocks = blocks or self._stretches_read(columns)
        drawn = [name for name in drawn if name != group]
        if not drawn:
            raise PlanError(planned, "vary", f"{where(planned.area)} has only labels or row numbers. It cannot vary.")
        is_sorted = any(direction(values[name][: blocks[0]]) for name in drawn)
        return DrawnTable(names=tuple(drawn), blocks=blocks, in_order=is_sorted or self._is_series(beside))

    def _stretches_read(self, columns: list[Input]) -> tuple[int, ...]:
        """Groups with no labels, as AVERAGE(B2:B9) and AVERAGE(B10:B21) show them. Else all rows are one group."""
        area = columns[0].area
        ranges = {read for reads in self._solved.reads.values() for read in reads if read.height > 1}
        inside = [read.shared_with(entry.area) for read in ranges for entry in columns if read.overlaps(entry.area)]
        cuts = {area.top, area.bottom + 1} | {row for read in inside for row in (read.top, read.bottom + 1)}
        sizes = tuple(end - start for start, end in pairwise(sorted(cuts)))
        return sizes if min(sizes) >= FEWEST_ROWS else (area.size,)

    def _table_of(self, column: Input) -> list[Input]:
        return [entry for entry in self._inputs if entry.table and entry.table == column.table]

    def _is_series(self, columns: list[Input]) -> bool:
        """Formulas read its row numbers, as they would years or days."""
        solved = self._solved
        read = solved.cells_read(solved.runs, solved.constants)
        return any(counts_up(solved.values(entry.area)) and entry.area.last in read for entry in columns)

    def _numbers(self, entry: Input) -> Numbers:
        planned = self._plans[entry.name]
        spans = tuple(self._span(planned, cell) for cell in entry.area.cells())
        if not any(spans):
            message = f"{where(entry.area)} has no number to start from. Give the lowest and the highest value."
            raise PlanError(planned, "low", message)
        return Numbers(name=entry.name, spans=spans)

    def _span(self, planned: PlannedInput, cell: Cell) -> Span | None:
        value = self._solved.typed.get(cell)
        if planned.low is None or planned.high is None or not isinstance(value, float):
            return default_span(self._solved, cell)
        step = planned.step or 10.0 ** -max(map(decimals_of, (value, planned.low, planned.high)))
        return planned.low, planned.high, step


def _grouping(columns: Mapping[str, Sequence[Value]]) -> tuple[str, tuple[int, ...]]:
    """The first column that splits the rows into groups, and their sizes."""
    found = ((name, blocks_of(cells)) for name, cells in columns.items())
    return next(((name, blocks) for name, blocks in found if 0 < len(blocks) <= _MOST_GROUPS), ("", ()))
