"""How a formula reaches the data: directly, through a pasted copy, or by rows that were sorted into groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from xladdin.exercises.exercise import Exercise, Values
from xladdin.exercises.matching import plain
from xladdin.grading.submission.input_cells import InputCells
from xladdin.grading.submission.table_cells import MOST_LABELS, TableCells, as_issued
from xladdin.grading.verdicts.observing import Observation
from xladdin.grading.verdicts.responses import Run
from xladdin.grading.verdicts.typed_results import is_number_or_link
from xladdin.spreadsheet.grid import Area, Cell, Value

_SHORTEST_COPY = 4
"""Fewer typed values in a line could be among the data by chance."""
_MOST_CLICKED = 12

Line = list[tuple[Cell, Value]]


@dataclass(frozen=True, slots=True)
class ColumnRead:
    """What a formula reads of one column. Rows count from 0, in the student's order."""

    table: TableCells
    spans: list[range]
    """The rows of each reference."""
    is_shifted: bool
    """A reference has the column's height, but not its place."""

    @property
    def rows(self) -> set[int]:
        return set().union(*self.spans)


class DataUse:
    def __init__(self, exercise: Exercise, inputs: InputCells, key: Values, observation: Observation) -> None:
        """Whole columns that were pasted elsewhere are added to `inputs.copies`."""
        self._inputs, self._key = inputs, key
        self._labels = {entry.name: plain(entry.label) for entry in exercise.inputs}
        self._typed = {cell: value for run in observation.runs for cell, value in run.typed_cells.items()}
        self._filled_columns = [
            response
            for response in observation.responses.values()
            if response.area.width == 1 and any(len(response.entries) == table.rows for table in inputs.tables)
        ]
        """Answers with a cell for each row of the data. Students sort and copy them as they do the data."""
        self.copied: set[Cell] = set()
        """The typed cells that are a copy of data."""
        self._rows_read: dict[Run, list[ColumnRead]] = {}
        cells = [(cell, value) for cell, value in self._typed.items() if cell.sheet != exercise.example_sheet]
        for line in _lines(cells) if len(cells) >= _SHORTEST_COPY else ():
            self._find_copies(line)

    def _find_copies(self, line: Line) -> None:
        for response in self._filled_columns:
            for cells, _ in _stretches(line, tuple(entry.raw for entry in response.entries)):
                self.copied.update(cells)
        whole: dict[Cell, tuple[bool, bool, str]] = {}
        for name, area in self._inputs.areas.items():
            for cells, values in _stretches(line, self._key[name]) if area.size >= _SHORTEST_COPY else ():
                self.copied.update(cells)
                rows = len(self._key[name])
                if area.width == 1 and len(cells) == rows and cells[-1] == cells[0].moved(down=rows - 1):
                    # Between columns with the same values, the order or the header decides.
                    header = plain(self._typed.get(cells[0].moved(down=-1)))
                    rank = (values == self._inputs.found[name], header == self._labels[name], name)
                    whole[cells[0]] = max(rank, whole.get(cells[0], rank))
        for top, (_, _, name) in whole.items():
            self._inputs.copies.append((name, Area(*top, top.row + len(self._key[name]) - 1, top.column)))

    def reads_data(self, run: Run) -> bool:
        """Whether it is computed from anything but typed numbers."""
        if run.trace.ends or not self.copied.isdisjoint(run.typed_cells):
            return True
        return any(area.overlaps(own) for own in self._inputs.areas.values() for area in run.trace.areas)

    def reads_data_cells(self, run: Run) -> bool:
        """Whether it reads a table of the data itself."""
        return bool(self._columns_read(run))

    def _columns_read(self, run: Run) -> list[ColumnRead]:
        if run not in self._rows_read:
            self._rows_read[run] = [read for table in self._inputs.tables for read in self._read_in(table, run)]
        return self._rows_read[run]

    def _read_in(self, table: TableCells, run: Run) -> Iterator[ColumnRead]:
        filled = [response.area for response in self._filled_columns if len(response.entries) == table.rows]
        for column in (*table.areas.values(), *filled):
            if areas := [area for area in run.trace.areas if area.overlaps(column)]:
                is_shifted = any(area.height == column.height and area.top != column.top for area in areas)
                yield ColumnRead(table, [table.rows_in(area, column) for area in areas], is_shifted)

    def misses_rows(self, run: Run) -> bool:
        """Whether it reads most rows of a column but not all, as a range does that was copied without $ signs."""
        for read in self._columns_read(run):
            table, rows = read.table, read.rows
            is_picked = _is_group(table, rows) or (table.is_sorted and not read.is_shifted)
            if table.rows / 2 < len(rows) < table.rows and not is_picked:
                return True
        return False

    def is_arranged_by_hand(self, run: Run) -> bool:
        """Whether it reads a copy of the data, or rows that the student has picked out. No probe can follow that."""
        if not self.copied.isdisjoint(run.typed_cells):
            return True
        if run.question.area.size == 1 and self._columns_read(run) and self._count_links(run) >= _SHORTEST_COPY:
            return True
        for read in self._columns_read(run):
            table = read.table
            parts = [set(span) for span in read.spans if len(span) < table.rows]
            if parts and (table.is_sorted or any(_is_group(table, part) for part in (read.rows, *parts))):
                return True
        return False

    def _count_links(self, run: Run) -> int:
        """Its helper cells that only repeat another cell, as Paste Link makes them."""
        work = run.entries[0].workbook
        return sum(is_number_or_link(work.formula(cell)) and bool(work.reads(cell)) for cell in run.trace.formulas)

    def clicked_rows(self, table: TableCells, runs: Iterable[Run]) -> list[int]:
        """The rows of single data cells that formulas refer to, as in =COUNTIF(B:B,B2)."""
        clicked: set[int] = set()
        for read in (read for run in runs for read in self._columns_read(run) if read.table is table):
            singles = {span[0] for span in read.spans if len(span) == 1}
            clicked |= singles if len(singles) <= _MOST_CLICKED else set()
        return sorted(clicked)


def _lines(cells: Line) -> Iterator[Line]:
    """The cells of each column, then of each row, that has enough of them."""
    columns, rows = defaultdict(list), defaultdict(list)
    for cell, value in sorted(cells, key=lambda pair: pair[0]):
        columns[cell.sheet, cell.column].append((cell, value))
        rows[cell.sheet, cell.row].append((cell, value))
    return (line for line in (*columns.values(), *rows.values()) if len(line) >= _SHORTEST_COPY)


def _stretches(line: Line, data: tuple[Value, ...]) -> Iterator[tuple[list[Cell], tuple[Value, ...]]]:
    """Each stretch of a line that is some of the data's values. A list of different labels is not one."""
    counts = Counter(data)
    values = as_issued([value for _, value in line], data)
    start = 0
    for end, value in enumerate((*values, None)):
        if value is None or value not in counts:
            stretch = Counter(values[start:end])
            is_list = len(stretch) == end - start and all(isinstance(label, str) for label in stretch)
            if end - start >= _SHORTEST_COPY and stretch <= counts and not is_list:
                yield [cell for cell, _ in line[start:end]], values[start:end]
            start = end + 1


def _is_group(table: TableCells, rows: set[int]) -> bool:
    """Whether some rows are just those that have certain labels."""
    if not 1 < len(rows) < table.rows:
        return False
    columns = [cells for cells in table.found.values() if len(set(cells)) <= min(MOST_LABELS, table.rows / 2)]
    for labels in (*columns, list(zip(*columns, strict=True))) if columns else ():
        inside = {labels[row] for row in rows}
        if sum(label in inside for label in labels) == len(rows):
            return True
    return False
