"""A solved workbook, calculated: what its formulas read, and which of them cannot be trusted to give a key."""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import isclose

from xladdin.calculation.live_workbook import CIRCULAR, RELATIVE_NAME
from xladdin.calculation.loading import load_workbook
from xladdin.exercises.workbook.rectangles import areas_of, columns_of, where
from xladdin.exercises.workbook.runs import Run, runs_of
from xladdin.exercises.workbook.survey import DATA_TABLE, Survey
from xladdin.spreadsheet.corrections import doubt_about
from xladdin.spreadsheet.grid import Area, Cell, CellSet, Error, Unavailable, Value, show
from xladdin.spreadsheet.references import functions_in

DEPENDS = "it depends on"
_SAME_RESULT = 1e-6
"""IRR and its kin stop searching at about this relative error."""
_CLOCK = frozenset(["TODAY", "NOW"])


class Solved:
    """With a blank version, its values are those that follow from the blank's inputs."""

    def __init__(self, survey: Survey, blank: Survey | None = None) -> None:
        self.survey, self.blank, self.handout = survey, blank, blank or survey
        self.work = load_workbook(survey.content, random_seed=1)
        runs = runs_of(survey, blank)
        self.rewritten: dict[Cell, Value] = {}
        """The values that the master has in the place of what the file has."""
        self.runs: list[Run] = []
        self.random_runs: list[Run] = []
        for run in runs:
            self._sort(run)
        self.reads = {run: self._reads(run) for run in self.runs}
        self._owners = {cell: run for run in [*self.runs, *self.random_runs] for cell in run.area.cells()}
        self._filled = CellSet(self._owners)
        self.sources = {run: self._runs_in(areas) for run, areas in self.reads.items()}
        """The runs that each one reads directly."""
        self.doubts = self.spread(self._own_doubts())
        """For each run whose key could be wrong, the reason."""
        if blank:
            self._take_inputs_of(blank)
        typed = survey.typed | {cell: value for cell, value in self.rewritten.items() if cell not in self._owners}
        self.typed = {cell: value for cell, value in typed.items() if value is not None}
        """The master's constants, other than those that are drawn."""
        self.constants = CellSet(self.typed)
        self._apply_rewritten()

    def _sort(self, run: Run) -> None:
        cells = list(run.area.cells())
        if self._blank_has_values(run):
            self.rewritten |= {cell: self.handout.typed[cell] for cell in cells}
        elif run.random or run.is_one_value:
            self.rewritten |= dict(zip(cells, self._saved_or_computed(run.area), strict=True))
            self.random_runs += [run] if run.random else []
        else:
            self.runs.append(run)

    def _saved_or_computed(self, area: Area) -> list[Value]:
        saved = [self._saved(cell) for cell in area.cells()]
        computed = self.work.values(area) if None in saved else saved
        return [Error("#N/A") if isinstance(value, Unavailable) else value for value in computed]

    def _blank_has_values(self, run: Run) -> bool:
        """Whether the blank has data where this formula is. A 0 or a "?" only marks the place for an answer."""
        if not self.blank or not all(cell in self.blank.typed for cell in run.area.cells()):
            return False
        given = [self.blank.typed[cell] for cell in run.area.cells()]
        if run.random or any(isinstance(value, float) and value for value in given):
            return True
        return any(given) and given == [self._saved(cell) for cell in run.area.cells()]

    def _reads(self, run: Run) -> set[Area]:
        return {area for cell in run.copies() if cell in self.work.computed for area in self.work.reads(cell)}

    def _runs_in(self, areas: Iterable[Area]) -> set[Run]:
        return {self._owners[cell] for area in _outermost(areas) for cell in self._filled.within(area)}

    def runs_in(self, area: Area) -> list[Run]:
        return sorted(self._runs_in([area]))

    def upstream(self, runs: Iterable[Run]) -> set[Run]:
        """These runs and all that they are computed from."""
        return set(_reached(runs, lambda run: self.sources.get(run, ())))

    @cached_property
    def _readers(self) -> dict[Run, list[Run]]:
        readers: dict[Run, list[Run]] = {}
        for run, sources in self.sources.items():
            for source in sources:
                readers.setdefault(source, []).append(run)
        return readers

    def spread(self, reasons: dict[Run, str]) -> dict[Run, str]:
        """The runs that have a reason for doubt, and those that are computed from them."""
        origins = _reached(reasons, lambda run: self._readers.get(run, ()))
        return {
            run: reasons.get(run) or f"{DEPENDS} {where(origin.area)}, where {reasons[origin]}"
            for run, origin in origins.items()
        }

    @cached_property
    def _has_saved_values(self) -> bool:
        """Some programs save 0 for every formula."""
        return any(entry.value for entry in self.survey.cells.values() if entry.formula)

    def _saved(self, cell: Cell) -> Value:
        entry = self.survey.cells.get(cell)
        # The program that last saved the file may lack a function that the engine has.
        return entry.value if entry and self._has_saved_values and entry.value != Error("#NAME?") else None

    def _own_doubts(self) -> dict[Run, str]:
        by_chance = _reached(self.random_runs, lambda run: self._readers.get(run, ()))
        found = {
            run: self._cannot_compute(run) or ("" if run in by_chance else self._differs(run)) for run in self.runs
        }
        return {run: reason for run, reason in found.items() if reason}

    def _cannot_compute(self, run: Run) -> str:
        if run.formula == DATA_TABLE:
            return "xladdin cannot compute a what-if data table"
        if functions_in(run.formula) & _CLOCK:
            return "the result changes with the date"
        fault = next((self.work.frozen[cell] for cell in run.copies() if cell in self.work.frozen), None)
        if fault is None:
            doubt = doubt_about(run.formula, run.array is not None)
            return doubt[:1].lower() + doubt[1:].removesuffix(".")
        if fault.cause == CIRCULAR:
            return "xladdin cannot compute a circular reference"
        if fault.detail == RELATIVE_NAME:
            return "xladdin cannot compute a name that is defined without $ signs"
        return f"xladdin cannot compute {fault.detail if fault.detail in functions_in(run.formula) else 'the formula'}"

    def _differs(self, run: Run) -> str:
        for cell, value in zip(run.area.cells(), self.work.values(run.area), strict=True):
            saved = self._saved(cell)
            if saved is not None and not _is_same(value, saved):
                return f"xladdin computes {show(value) or 'nothing'} for {cell.address}, but the file has {show(saved)}"
        return ""

    def _take_inputs_of(self, blank: Survey) -> None:
        """Where the blank has other data, that counts. In a column of other data, so do its empty cells."""
        free = (self.survey.typed.keys() | blank.typed.keys() | self.rewritten.keys()) - self._owners.keys()
        read = self.cells_read(self.runs, CellSet(free))
        ours = self.survey.typed | self.rewritten
        for column in (column for area in areas_of(read) for column in columns_of(area)):
            cells = [cell for cell in column.cells() if cell.sheet in blank.sheets]
            theirs = {cell: _data_in(blank, cell, ours.get(cell)) for cell in cells}
            differing = {cell: value for cell, value in theirs.items() if value != ours.get(cell)}
            other_data = sum(value is not None for value in differing.values()) > max(1, len(cells) / 4)
            self.rewritten |= {cell: value for cell, value in differing.items() if other_data or value is not None}

    def _apply_rewritten(self) -> None:
        for area in areas_of(self.rewritten):
            self.work.book.write_cells(area, [self.rewritten[cell] for cell in area.cells()])

    def cells_read(self, runs: Iterable[Run], among: CellSet) -> set[Cell]:
        areas = {area for run in runs for area in self.reads.get(run, ())}
        return {cell for area in _outermost(areas) for cell in among.within(area)}

    def values(self, area: Area) -> tuple[Value, ...]:
        return self.work.values(area)


def _data_in(blank: Survey, cell: Cell, ours: Value) -> Value:
    """What the blank has in an input's cell. A hint such as "type the rate here" is not a number's value."""
    value = blank.cells[cell].value if cell in blank.cells else None
    return None if isinstance(value, str) and isinstance(ours, float) else value


def _is_same(value: Value, saved: Value) -> bool:
    if isinstance(value, float | bool) and isinstance(saved, float | bool):
        return isclose(value, saved, rel_tol=_SAME_RESULT, abs_tol=1e-9)
    if isinstance(value, Error):
        return show(saved).startswith("#")  # Google Sheets saves an error as text.
    return value == saved or not (value or saved)


def _outermost(areas: Iterable[Area]) -> list[Area]:
    """Without the ranges that are the start of another, of which a running total has one for each row."""
    return list({area[:3] + area[4:]: area for area in sorted(areas)}.values())


def _reached(starts: Iterable[Run], neighbours: Callable[[Run], Iterable[Run]]) -> dict[Run, Run]:
    """Each run that can be reached, and the start that it is reached from."""
    origins = {run: run for run in starts}
    waiting = list(origins)
    for run in waiting:
        for other in neighbours(run):
            if other not in origins:
                origins[other] = origins[run]
                waiting.append(other)
    return origins
