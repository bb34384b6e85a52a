"""Tables of counts."""

from collections.abc import Iterable, Sequence
from math import fsum, isclose

from xladdin.stats import StatsError, checks
from xladdin.udfs.errors import CellError, error_text
from xladdin.udfs.reading.cells import read_label, spelling

_TOO_MANY_FOR_CHANCE = 60


def read_count(cell: object) -> int:
    """One count. A blank is not taken for zero."""
    value = read_label(cell)
    if value is None:
        raise CellError("A count is blank. Type 0 where there are none.")
    if isinstance(value, str) or spelling(cell).upper() in ("TRUE", "FALSE"):
        raise CellError(f'"{spelling(cell)}" is not a count. Select the counts alone.')
    return checks.count(value)


def read_counts(rows: Iterable[Iterable[object]], first_row: int = 1) -> list[list[int]]:
    """A block of counts."""
    counts = []
    for number, row in enumerate(rows, first_row):
        try:
            counts.append(list(map(read_count, row)))
        except StatsError as error:
            raise CellError(str(error), error_text(error)).at(f"Row {number}") from None
    return counts


def ends_in_totals(lines: Iterable[Sequence[float]]) -> bool:
    """Whether every line ends in the sum of its other numbers, of which there are at least two."""
    lines = list(lines)
    sums = (len(line) > 2 and isclose(fsum(line[:-1]), line[-1], rel_tol=1e-12) for line in lines)
    return all(sums) and any(line[-1] for line in lines)


def refuse_totals(counts: Sequence[Sequence[float]], *, same_categories: bool) -> None:
    """Refuse a table with its totals. Where rows and columns match, one small edge can add up by chance."""
    edges = {"row": ends_in_totals(zip(*counts, strict=True)), "column": ends_in_totals(counts)}
    found = [edge for edge, adds_up in edges.items() if adds_up]
    if len(found) > same_categories or (found and sum(map(sum, counts)) >= _TOO_MANY_FOR_CHANCE):
        raise CellError(f"The table was selected with its total {' and '.join(found)}. Select the counts alone.")
