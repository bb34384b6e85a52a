"""Raw ratings: two columns of them, or a block with one row for each subject."""

from collections.abc import Iterable
from typing import cast

from xladdin.udfs.errors import CellError
from xladdin.udfs.reading import options, strays
from xladdin.udfs.reading.headers import find_subjects
from xladdin.udfs.reading.ranges import as_range
from xladdin.udfs.reading.records import Records, Row
from xladdin.udfs.reading.scales import Rated, on_one_scale, refuse_strangers

_MANY_NUMBERS = 20
_LARGEST_TABLE = 7


def read_block(ratings: object, scale: object, *, ranked: bool, measured: bool = False) -> Rated:
    """Read many raters. If the ratings are `measured`, they need not repeat or coincide."""
    given, categories = as_range(ratings), options.category_list(scale)
    records = Records.of_rows(given.rows, given.titles, measured=measured)
    if given.width < 2:
        raise CellError("The ratings need one row for each subject and a column for each of two or more raters.")
    find_subjects(records, categories)
    strays.refuse_id_header(records.titles)
    if _is_numeric(records) and len(records.labels) > 1:
        strays.refuse_counts(cast("Iterable[Iterable[float | None]]", records.tally), records.subjects)
    if not categories and not measured and records.subjects == given.width <= _LARGEST_TABLE:
        strays.refuse_table(list(records.rows()))
    if not categories:
        refuse_stray_numbers(records, in_block=True, measured=measured)
    rated = on_one_scale(records, categories, ranked=ranked)
    if not categories and not measured:
        refuse_strangers(rated.columns)
    return rated


def refuse_stray_numbers(records: Records, *, in_block: bool, measured: bool = False) -> None:
    """Refuse numbers that are not ratings. Cheap signs decide whether the rows need to be looked at in order."""
    subjects = records.subjects
    numbers = [label for label in records.labels if isinstance(label, float)]
    if not subjects or not numbers:
        return
    _refuse_stray_rows(records, numbers)
    if len(records.columns[0]) == subjects and (in_block or subjects >= 2 * strays.FEWEST_ROWS):
        strays.refuse_id_column(_numeric_rows(records.rows()))
    if in_block and len(records.columns) > 2 and not records.columns[-1] <= set().union(*records.columns[:-1]):
        strays.refuse_summary_column(_numeric_rows(records.tally))
    if not measured and len(numbers) > max(_MANY_NUMBERS, subjects / 2):
        raise CellError(
            f"There are {len(numbers):,} different numbers in {subjects:,} rows, so they look like ids or "
            "measurements. For measurements use ICC; for a cut-off, CLASSIFY; for a scale, list it in categories."
        )


def _refuse_stray_rows(records: Records, numbers: list[float]) -> None:
    """Refuse a first row of the raters' numbers, and a last row of counts, totals or means."""
    *before, last = records.tally
    numbering = tuple(range(1, len(records.columns) + 1))
    if records.tally.get(numbering) == 1 and next(filter(_is_complete, records.tally)) == numbering:
        strays.refuse_numbered_header(_numeric_rows(records.rows()))
    if records.tally[last] != 1 or not _ends_in_something_new(records):
        return
    under_text = not any(isinstance(value, float) for row in before for value in row)
    is_footer = records.subjects > strays.FEWEST_ROWS and set(numbers) == set(last) - {None}
    if under_text and is_footer and min(numbers) >= records.subjects / 2:
        raise records.refusal(numbers, "looks like a count under the ratings. Select the subjects' rows alone.")
    strays.refuse_summary_row(_numeric_rows(records.rows()))


def _is_numeric(records: Records) -> bool:
    return all(isinstance(label, float) for label in records.labels)


def _ends_in_something_new(records: Records) -> bool:
    """Whether the last new row brings a value of its own, as a total or a mean does."""
    *before, last = records.tally
    return any(not any(value in row for row in before) for value in last)


def _is_complete(row: Row) -> bool:
    return all(isinstance(value, float) for value in row)


def _numeric_rows(rows: Iterable[Row]) -> list[tuple[float, ...]]:
    return cast("list[tuple[float, ...]]", list(filter(_is_complete, rows)))
