"""Columns of numbers: repeated measurements, and scores against the truth. NumPy is loaded on first use."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from math import nan
from operator import countOf
from typing import TYPE_CHECKING

from xladdin import stats
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading import options, strays
from xladdin.udfs.reading.cells import Value, read, spelling
from xladdin.udfs.reading.headers import could_be_title
from xladdin.udfs.reading.positives import describe, positive_labels
from xladdin.udfs.reading.ranges import as_range, first_filled, read_row, side_by_side, wrong_shape
from xladdin.udfs.reading.records import Records

if TYPE_CHECKING:
    from xladdin.stats.arrays import Floats

_ORDINARY = 2e9  # Beyond this lie the error codes, and the numbers that are too large.


@dataclass(frozen=True, slots=True)
class Measured:
    """The complete subjects, one row of `columns` for each column read, and how they were read."""

    columns: Floats
    dropped: int
    has_header: bool
    positive: str = ""

    def curves(self) -> list[stats.Roc]:
        """Each column of scores against the last, which is the truth."""
        return [stats.Roc(scores, self.columns[-1]) for scores in self.columns[:-1]]


def read_measured_block(ratings: object) -> Measured:
    """Read one row for each subject and one column for each rater. A wholly empty column is no rater."""
    given = as_range(ratings)
    columns = [column for column in zip(*given.rows, strict=True) if first_filled(zip(column)) is not None]
    if len(columns) < 2:
        raise wrong_shape("Select one row for each subject and a column for each of two or more raters.", given)
    start, header = _header(columns)
    strays.refuse_id_header(header)
    measured = _complete([_numbers(column, start) for column in columns], header)
    rows = measured.columns.T.tolist()
    if rows and measured.columns.min() < measured.columns.max():
        strays.refuse_counts(rows, len(rows))
    strays.refuse_numbered_header(rows)
    strays.refuse_summary_row(rows)
    strays.refuse_summary_column(rows)
    if len(columns) > 2:
        strays.refuse_id_column(rows)
    return measured


def read_measured_pair(first: object, second: object) -> Measured:
    """Read two measurements of each subject."""
    columns = side_by_side(as_range(first), as_range(second))
    start, header = _header(columns)
    measured = _complete([_numbers(column, start) for column in columns], header)
    rows = measured.columns.T.tolist()
    strays.refuse_numbered_header(rows)
    strays.refuse_summary_row(rows)
    return measured


def read_scored(scores: Sequence[object], truth: object, positive: object) -> Measured:
    """Read some columns of scores, then the truth, which becomes 1 for positive and 0 for negative."""
    import numpy as np

    named = options.label_list(positive)
    columns = side_by_side(*map(as_range, scores), as_range(truth))
    records = Records.of_columns(columns[-1:])
    start, header = _header(columns, {label for (label,), uses in records.tally.items() if uses > 1} | named.keys())
    numbers = [_numbers(column, start) for column in columns[:-1]]
    if header and header[-1] is not None:
        records.drop_header()
    positives = positive_labels(records, named)[0] if records.columns else set()
    state_of = {cell: nan if value is None else value in positives for cell, value in records.values.items()}
    states = np.fromiter(map(state_of.__getitem__, columns[-1][start:]), np.float64)
    return _complete([*numbers, states], header, describe(records, positives))


def _header(columns: Sequence[Sequence[object]], labels: Container[Value] = ()) -> tuple[int, list[Value]]:
    """Where the subjects start, and the header above them if there is one."""
    start = first_filled(zip(*columns, strict=True))
    if start is None:
        return 0, []
    first = read_row((column[start] for column in columns), f"Row {start + 1}")
    if all(value is None or could_be_title(value, labels) for value in first):
        return start + 1, first
    return start, []


def _numbers(column: Sequence[object], start: int) -> Floats:
    """NaN for a blank. Ordinary floats are taken as they are, and any other cell is read singly."""
    import numpy as np

    cells = column[start:]
    all_floats = countOf(map(type, cells), float) == len(cells)
    plain = cells if all_floats else [cell if type(cell) is float else nan for cell in cells]
    numbers = np.fromiter(plain, np.float64, len(cells))
    for index in np.flatnonzero(~(np.abs(numbers) < _ORDINARY)).tolist():
        try:
            value = read(cells[index])
            if isinstance(value, str):
                raise CellError(f'"{spelling(cells[index])}" is not a number. Leave a missing value blank.')
        except CellError as error:
            raise error.at(f"Row {start + index + 1}") from None
        numbers[index] = nan if value is None else value
    return numbers


def _complete(columns: Sequence[Floats], header: Sequence[Value], positive: str = "") -> Measured:
    import numpy as np

    data = np.array(columns)
    complete = ~np.isnan(data).any(axis=0)
    return Measured(data.compress(complete, axis=1), int((~complete).sum()), bool(header), positive)
