"""Columns of numbers: repeated measurements, and scores against the truth. NumPy is loaded on first use."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from math import nan
from typing import TYPE_CHECKING, NamedTuple

from xladdin import stats
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading import options, strays
from xladdin.udfs.reading.cells import Label, Value, is_blank, is_false, read, spelling
from xladdin.udfs.reading.choices import spans_of
from xladdin.udfs.reading.counting import ordinary_numbers
from xladdin.udfs.reading.headers import could_be_title
from xladdin.udfs.reading.positives import describe, indeterminate_labels, positive_labels, refuse_indeterminate
from xladdin.udfs.reading.ranges import as_range, first_filled, given_titles, read_row, side_by_side, wrong_shape
from xladdin.udfs.reading.records import STRAY_FALSE, Reading, Records

if TYPE_CHECKING:
    from xladdin.stats.arrays import Floats

_NEITHER = -1.0


@dataclass(frozen=True, slots=True)
class Measured:
    """The complete subjects, one row of `columns` for each column read, and how they were read."""

    columns: Floats
    reading: Reading


@dataclass(frozen=True, slots=True)
class Scored:
    """A curve for each column of scores, and how the rows and the truth were read."""

    curves: list[stats.Roc]
    reading: Reading
    positive: str
    unknown_truths: int


class _Header(NamedTuple):
    start: int
    """The index of the first subject."""
    titles: tuple[str, ...] = ()
    is_in_cells: bool = False


def read_measured_block(ratings: object) -> Measured:
    """Read one row for each subject and one column for each rater. A wholly empty column is no rater."""
    given = as_range(ratings)
    every_column = list(zip(*given.rows, strict=True))
    filled = [place for place, column in enumerate(every_column) if not all(map(is_blank, column))]
    if len(filled) < 2:
        raise wrong_shape("Select one row for each subject and a column for each of two or more raters.", given)
    columns = [every_column[place] for place in filled]
    header = _header(columns, tuple(given.titles[place] for place in filled if given.titles))
    strays.refuse_id_header(header.titles)
    measured = _complete([_numbers(column, header.start) for column in columns], header)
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
    ranges = as_range(first), as_range(second)
    columns = side_by_side(*ranges)
    header = _header(columns, given_titles(*ranges))
    measured = _complete([_numbers(column, header.start) for column in columns], header)
    rows = measured.columns.T.tolist()
    strays.refuse_numbered_header(rows)
    strays.refuse_summary_row(rows)
    return measured


def read_scored(
    scores: Sequence[object],
    directions: Sequence[object],
    truth: object,
    positive: object,
    *,
    with_indeterminate: bool = True,
) -> Scored:
    """Read some columns of scores, each with its direction, and the truth."""
    named = options.label_list(positive)
    ways = [options.choice(direction, stats.Direction, "direction", stats.Direction.HIGHER) for direction in directions]
    ranges = [*map(as_range, scores), as_range(truth)]
    columns = side_by_side(*ranges)
    records = Records.of_columns(columns[-1:])
    labels = {label for (label,), uses in records.tally.items() if uses > 1} | named.keys()
    header = _header(columns, given_titles(*ranges), labels)
    numbers = [_numbers(column, header.start) for column in columns[:-1]]
    if header.is_in_cells and header.titles[-1]:
        records.drop_header()
    records.refuse_stray_false(named)
    if not with_indeterminate:
        refuse_indeterminate(records, named, "ROC_REPORT")
    positives = positive_labels(records, named)[0] if records.columns else set()
    states = _states(columns[-1], header.start, records, positives, indeterminate_labels(named))
    measured = _complete([*numbers, states], header)
    known = measured.columns[-1] != _NEITHER
    *kept, states = measured.columns if known.all() else measured.columns.compress(known, axis=1)
    curves = [stats.Roc(values, states, way) for values, way in zip(kept, ways, strict=True)]
    return Scored(curves, measured.reading, describe(records, positives), len(known) - len(states))


def _states(
    cells: Sequence[object], start: int, records: Records, positives: set[Label], neither: Container[Value]
) -> Floats:
    """1 for positive, 0 for negative, `_NEITHER` for indeterminate and NaN for blank."""
    import numpy as np

    state_of = {
        cell: nan if value is None else _NEITHER if value in neither else float(value in positives)
        for cell, value in records.values.items()
    }
    if (numbers := ordinary_numbers(cells, start)) is None:
        return np.fromiter(map(state_of.__getitem__, cells[start:]), np.float64)
    positive_cells = [cell for cell, state in state_of.items() if state == 1]
    np.copyto(numbers, np.isin(numbers, np.array(positive_cells, np.float64)), where=~np.isnan(numbers))
    return numbers


def _header(columns: Sequence[Sequence[object]], titles: tuple[str, ...], labels: Container[Value] = ()) -> _Header:
    """Where the subjects start, and the titles: those given, or those of a first row of text."""
    start = None if titles else first_filled(zip(*columns, strict=True))
    if start is None:
        return _Header(0, titles)
    cells = [column[start] for column in columns]
    if all(value is None or could_be_title(value, labels) for value in read_row(cells, f"Row {start + 1}")):
        return _Header(start + 1, tuple("" if is_blank(cell) else spelling(cell) for cell in cells), is_in_cells=True)
    return _Header(start)


def _numbers(column: Sequence[object], start: int) -> Floats:
    """NaN for a blank."""
    import numpy as np

    if (ordinary := ordinary_numbers(column, start)) is not None:
        return ordinary
    cells = column[start:]
    numbers = np.fromiter((_number(cell, row) for row, cell in enumerate(cells, start + 1)), np.float64, len(cells))
    falses = [index for index in np.flatnonzero(numbers == 0).tolist() if is_false(cells[index])]
    if falses and len(falses) + (numbers == 1).sum() + np.isnan(numbers).sum() < len(cells):
        raise CellError(f"Row {start + falses[0] + 1}: FALSE {STRAY_FALSE}")
    return numbers


def _number(cell: object, row: int) -> float:
    try:
        value = read(cell)
        if isinstance(value, str):
            raise CellError(f'"{spelling(cell)}" is not a number. {_advice(value)}')
    except CellError as error:
        raise error.at(f"Row {row}") from None
    return nan if value is None else value


def _advice(text: str) -> str:
    if spans_of(text):
        return (
            "Replace every result beyond a limit with a number, in the same way for all: for example, 0.005 for <0.01."
            " Leaving them out would bias the result."
        )
    return "Number any grades in order. " * text[0].isdigit() + "Leave a missing value blank."


def _complete(columns: Sequence[Floats], header: _Header) -> Measured:
    import numpy as np

    data = np.array(columns)
    complete = ~np.isnan(data).any(axis=0)
    reading = Reading(data.shape[1] - int(np.count_nonzero(complete)), header.is_in_cells, header.titles)
    return Measured(data.compress(complete, axis=1) if reading.dropped else data, reading)
