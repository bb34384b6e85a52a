"""The shape of a range: its rows and columns, less the empty tail."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count, islice, repeat
from operator import ne
from typing import Any, TypeVar

from xladdin.udfs.errors import ERRORS, CellError
from xladdin.udfs.reading.cells import Value, is_blank, read_label
from xladdin.udfs.reading.long_column import LONG, NOT_A_RECTANGLE, LongColumn

T = TypeVar("T")

WHOLE_COLUMN = 2**20
BLANK_TO_THE_END = "\u200b"
"""An invisible last cell in place of the empty rest of a whole column, which Calc takes a minute to receive."""

_ROWS_SEARCHED = 1000
TALL = 1000
"""The add-ins cut the empty tail off a tall range. It stays taller than this, so it never matches a short one."""


@dataclass(frozen=True, slots=True)
class Titled:
    """Columns of a data file, to pass in place of a range. No header is looked for, and every row is a subject."""

    titles: tuple[str, ...]
    columns: tuple[Sequence[object], ...]


@dataclass(frozen=True, slots=True)
class Range:
    """An argument as a rectangle. `height` and `width` are as selected; `rows` stops at the last filled row."""

    rows: Sequence[Sequence[object]]
    height: int
    width: int
    column: Sequence[object] | None = None
    titles: tuple[str, ...] = ()
    """Only for a `Titled` argument."""
    is_cut_short: bool = False
    """Whether it is a whole column that ends in `BLANK_TO_THE_END`."""

    @property
    def is_cell(self) -> bool:
        """Whether a single value was given."""
        return self.height == self.width == 1

    @property
    def is_omitted(self) -> bool:
        """Whether the argument was left out, or is one blank cell."""
        return self.is_cell and not self.rows

    def line(self) -> Sequence[object]:
        """The cells in reading order, up to the last filled one."""
        if self.column is not None:
            return self.column
        return list(_without_tail(list(chain.from_iterable(self.rows)), is_blank))

    def values(self) -> list[list[Value]]:
        """Every cell, read. For small ranges."""
        return [read_row(row, f"Row {number}") for number, row in enumerate(self.rows, 1)]


def as_range(argument: Any) -> Range:
    """Take a value, a flat list (one row), a list of rows or `Titled` columns."""
    if isinstance(argument, Titled):
        return _of_titled(argument)
    if not isinstance(argument, (list, tuple)):
        argument = [[argument]]
    elif not argument or not isinstance(argument[0], (list, tuple)):
        argument = [argument or [None]]
    width = len(argument[0])
    try:
        rows = _without_tail(argument, lambda row: all(map(is_blank, row)))
        if width == 1:  # Unpacking checks the shape and flattens it in one pass.
            column = LongColumn(rows) if len(rows) >= LONG else [cell for (cell,) in rows]
            return Range(rows, len(argument), width, column, is_cut_short=BLANK_TO_THE_END in argument[-1])
        if set(map(len, rows)) <= {width} and width:
            return Range(rows, len(argument), width)
    except (TypeError, ValueError):
        pass
    raise CellError(NOT_A_RECTANGLE)


def is_single(argument: object) -> bool:
    """Whether an argument is one value, told without walking a long range."""
    if isinstance(argument, Titled) or (isinstance(argument, (list, tuple)) and len(argument) > 1):
        return False
    return as_range(argument).is_cell


def given_titles(*ranges: Range) -> tuple[str, ...]:
    """The titles that came with the ranges, if all have them."""
    return tuple(title for each in ranges for title in each.titles) if all(each.titles for each in ranges) else ()


def side_by_side(*ranges: Range) -> list[Sequence[object]]:
    """Single columns or rows that describe the same subjects, as lists of one length."""
    if any(min(each.height, each.width) > 1 for each in ranges):
        raise wrong_shape("Each range must be a single column or a single row.", *ranges)
    if any(each.is_omitted for each in ranges):
        raise wrong_shape("A range is missing.", *ranges)
    lines = [each.line() for each in ranges]
    selected = [each.height * each.width for each in ranges]
    if len(set(selected)) > 1 and len(set(map(len, lines))) > 1 and not _are_whole_columns(ranges):
        raise wrong_shape(f"The ranges must be equally long, not {' and '.join(map(str, selected))} cells.", *ranges)
    if all(each.is_cell and not each.titles for each in ranges):
        raise wrong_shape("Single cells are not enough. Give a range with a cell for each subject.", *ranges)
    longest = max(map(len, lines))
    return [_padded(line, longest - len(line)) for line in lines]


def wrong_shape(message: str, *ranges: Range) -> CellError:
    """A refusal of a selection. An error within it comes first, as a formula that failed has no shape to speak of."""
    for each in ranges:
        match each.rows:
            case [[str(cause)], [str(error)]] if error in ERRORS and cause.endswith("."):  # CLASSIFY refused.
                return CellError(cause, error)
        for number, row in enumerate(islice(each.rows, _ROWS_SEARCHED), 1):
            read_row(row, f"Row {number}")
    return CellError(message)


def first_filled(rows: Iterable[Iterable[object]]) -> int | None:
    """The index of the first row that is not wholly blank."""
    return next((index for index, row in enumerate(rows) if not all(map(is_blank, row))), None)


def read_row(cells: Iterable[object], place: str) -> list[Value]:
    """Read a few cells, naming their place in any error."""
    try:
        return list(map(read_label, cells))
    except CellError as error:
        raise error.at(place) from None


def _are_whole_columns(ranges: Sequence[Range]) -> bool:
    """Whether the ranges differ in size only because a whole column was cut short. They must start on one subject."""
    return (
        any(each.is_cut_short for each in ranges)
        and all(each.is_cut_short or each.height > TALL for each in ranges)
        and len({first_filled(each.rows) for each in ranges}) == 1
    )


def _padded(line: Sequence[object], blanks: int) -> Sequence[object]:
    if not blanks:
        return line
    return LongColumn([*line.rows, *[[None]] * blanks]) if isinstance(line, LongColumn) else [*line, *[None] * blanks]


def _of_titled(given: Titled) -> Range:
    rows = list(zip(*given.columns, strict=True))
    column = list(given.columns[0]) if len(given.columns) == 1 else None
    return Range(rows, len(rows), len(given.columns), column, given.titles)


def _without_tail(items: Sequence[T], blank: Callable[[T], bool]) -> Sequence[T]:
    """Drop the blank items at the end. A run of equal ones, such as the rest of A:A, is passed at C speed."""
    if not items or not blank(items[-1]):
        return items
    last_different = compress(count(len(items), -1), map(ne, reversed(items), repeat(items[-1])))
    end = next((end for end in last_different if not blank(items[end - 1])), 0)
    return items[:end]
