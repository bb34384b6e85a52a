"""What gets selected along with a block of ratings or measurements: ids, totals and means. Or instead of it: counts."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import dist, fsum, isclose, sqrt

from xladdin.spreadsheet.text import comparable
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading.cells import Value
from xladdin.udfs.reading.counts import ends_in_totals
from xladdin.udfs.reading.vocabulary import ID_HEADERS, SUMMARY_HEADERS

FEWEST_ROWS = 5
_MOST_DECIMALS = 9
_STEPS_IN_AN_SD = 100
"""With digits this fine, at most 1 subject in 250 has a column's mean, and far fewer have that of every column."""


def refuse_id_header(titles: Sequence[str]) -> None:
    """Refuse a column that is headed as the subjects' ids, or as their total or mean."""
    for number, title in enumerate(titles, 1):
        words = comparable(title).replace("_", " ").split()
        if words and ID_HEADERS.issuperset(words):
            raise CellError(f'Column {number} is headed "{title}", so it holds ids. Select the raters\' columns alone.')
        if words and SUMMARY_HEADERS.issuperset(words):
            raise CellError(f'Column {number} is headed "{title}". Select the raters\' columns alone.')


def refuse_id_column(rows: Sequence[Sequence[float]]) -> None:
    """Refuse a first column of distinct whole numbers that counts up, or lies far off, and that no rater follows."""
    if len(rows) < FEWEST_ROWS:
        return
    ids, *raters = zip(*rows, strict=True)
    if len(set(ids)) < len(ids) or not all(number.is_integer() for number in ids):
        return
    steps = {after - before for before, after in pairwise(ids)}
    counts_up = steps == {1} or (min(steps) > 0 and len(ids) >= 2 * FEWEST_ROWS)
    far_off = min(ids) > 10 * max(max(map(abs, rater)) for rater in raters)
    if (counts_up or far_off) and not any(_follows(rater, ids) for rater in raters):
        raise CellError("The first column looks like the subjects' numbers. Select the raters' columns alone.")


def refuse_numbered_header(rows: Sequence[Sequence[float]]) -> None:
    """Refuse a first row of 1, 2, 3… that is off the scale of the others, as the raters' numbers would be."""
    if len(rows) <= FEWEST_ROWS or list(rows[0]) != list(range(1, len(rows[0]) + 1)):
        return
    raters, rest = len(rows[0]), rows[1:]
    if min(map(min, rest)) > 5 * raters or (raters > 2 and max(map(max, rest)) < raters):
        raise CellError("The first row looks like the raters' numbers. Select the subjects' rows alone.")


def refuse_summary_row(rows: Sequence[Sequence[float]]) -> None:
    """Refuse the totals or the means of the rows above, at the foot or just before such rows as the SD."""
    for end in range(max(len(rows) - 2, FEWEST_ROWS), len(rows) + 1):
        columns = list(zip(*rows[:end], strict=True))
        beyond_the_scale = max(rows[end - 1]) > max(max(column[:-1]) for column in columns) + 1
        if (
            (beyond_the_scale and ends_in_totals(columns))
            or _ends_in_means(columns)
            or _ends_in_rounded_summary(columns)
        ):
            raise CellError(
                "A row at the foot is the total, the mean or the SD of those above. Select the subjects' rows alone."
            )


def refuse_summary_column(rows: Sequence[Sequence[float]]) -> None:
    """Refuse a last column that is the totals or the means of the others."""
    if len(rows) >= FEWEST_ROWS and (ends_in_totals(rows) or _ends_in_means(rows)):
        raise CellError("The last column is the total or the mean of the others. Select the raters' columns alone.")


def refuse_counts(rows: Iterable[Iterable[float | None]], subjects: int) -> None:
    """Refuse rows that all have one total, as the numbers of raters who chose each category do."""
    totals = (fsum(filter(None, row)) for row in rows)
    first = next(totals, 0.0)
    if subjects >= FEWEST_ROWS and first and all(isclose(total, first, rel_tol=1e-12) for total in totals):
        raise CellError(
            f"Every row adds up to {first:g}, so these look like counts. Give the ratings themselves, with one column "
            "for each rater."
        )


def refuse_table(rows: Sequence[Sequence[Value]]) -> None:
    """Refuse a small square of numbers that is likelier two raters' table of counts than a few subjects' ratings."""
    cells = [cell for row in rows for cell in row if isinstance(cell, float) and cell >= 0 and cell.is_integer()]
    if len(rows) < 2 or len(rows) != len(rows[0]) or len(cells) != len(rows) ** 2:
        return
    diagonal = cells[:: len(rows) + 1]
    others = [cell for place, cell in enumerate(cells) if place % (len(rows) + 1)]
    if (len(set(cells)) > len(rows) and min(diagonal) > max(others)) or (
        max(cells) > 10 and min(cells) < max(cells) / 2
    ):
        raise CellError(
            "This square of numbers looks like a table of counts. Give the ratings, one row for each subject, or give"
            " the whole table to KAPPA as one range. If they are ratings, list the scale in categories."
        )


def _follows(rater: Sequence[float], ids: Sequence[float]) -> bool:
    """Whether a column has the same values, also rises, or keeps a steady distance, as another rater's would."""
    gaps = [rating - number for rating, number in zip(rater, ids, strict=True)]
    rises_too = all(before < after for before, after in pairwise(rater))
    return rises_too or set(rater) == set(ids) or max(gaps) - min(gaps) <= (max(ids) - min(ids)) / 2


def _ends_in_means(lines: Sequence[Sequence[float]]) -> bool:
    """Whether every line ends in its mean, and not merely because the raters agree or the scale is coarse."""
    if not all(len(line) > 2 and _is_mean(line[-1], line[:-1]) for line in lines):
        return False
    seen = {number for line in lines for number in line[:-1]}
    unlikely = (
        len(lines) > 2 or any(line[-1] % 1 for line in lines) or all(max(line) - min(line) > 50 for line in lines)
    )
    return any(line[-1] not in seen for line in lines) and unlikely


def _ends_in_rounded_summary(columns: Sequence[Sequence[float]]) -> bool:
    """Whether each column ends in its mean, or each in its SD, to so many digits that a subject hardly ever would."""
    ends = [column[-1] for column in columns]
    fitting = (digits for digits in range(_MOST_DECIMALS) if all(end == round(end, digits) for end in ends))
    step, are_means, are_sds = 10.0 ** -next(fitting, _MOST_DECIMALS), True, True
    for *numbers, end in columns:
        mean = fsum(numbers) / len(numbers)
        sd = dist(numbers, [mean] * len(numbers)) / sqrt(len(numbers) - 1)
        are_means = are_means and abs(end - mean) <= 0.5001 * step
        are_sds = are_sds and abs(end - sd) <= 0.5001 * step
        if sd < _STEPS_IN_AN_SD * step or not (are_means or are_sds):
            return False
    return len(columns) > 1


def _is_mean(value: float, numbers: Sequence[float]) -> bool:
    """Exactly, or rounded to decimals where the numbers themselves have fewer."""
    mean = fsum(numbers) / len(numbers)
    return isclose(mean, value, rel_tol=1e-12) or any(
        value == round(value, digits)
        and abs(value - mean) <= 0.5001 / 10**digits
        and all(number == round(number, digits - 1) for number in numbers)
        for digits in (1, 2, 3)
    )
