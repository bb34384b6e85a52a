"""Two raters: a square table of counts, a labelled table, two ranges, or one range of two columns or rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from xladdin.stats import AgreementTable, checks
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading import options, strays
from xladdin.udfs.reading.cells import Label, read_label
from xladdin.udfs.reading.counts import WITH_TOTALS, is_labelled, read_counts, read_labelled, refuse_totals
from xladdin.udfs.reading.headers import find_subjects
from xladdin.udfs.reading.ranges import Range, as_range, given_titles, side_by_side
from xladdin.udfs.reading.raters import refuse_stray_numbers
from xladdin.udfs.reading.records import Reading, Records
from xladdin.udfs.reading.scales import Rated, on_one_scale, refuse_strangers


@dataclass(frozen=True, slots=True)
class Agreement:
    """A table, the names of its categories, and how it was read."""

    table: AgreementTable
    names: list[str]
    reading: Reading
    has_labels: bool = True
    is_listed: bool = False
    """Whether the caller gave the scale."""

    def labelled(self, corner: str) -> list[list[float | str]]:
        """The counts, with the categories along the top and down the side."""
        rows: list[list[float | str]] = [[corner, *self.names]]
        for name, counts in zip(self.names, self.table.counts, strict=True):
            rows.append([name, *map(float, counts)])
        return rows


def read_agreement(
    first: object, second: object, weights: object = None, categories: object = None, *, opposites: bool = False
) -> Agreement:
    """Read `(first, [second], [weights], [categories])`. `opposites` allows all YES against all NO."""
    one, other = as_range(first), as_range(second)
    weighting = options.weights(weights)
    listed = options.category_list(categories)
    ranked = weighting.ranked

    if not other.is_omitted:
        rated = _two_ranges(one, other, listed, ranked)
    elif is_labelled(one, same_categories=True):
        rated = _labelled_table(one, listed, ranked)
    elif _is_bare_table(one):
        counts = read_counts(one.rows)
        refuse_totals(counts, same_categories=True)
        table = AgreementTable(counts, weighting, list(listed) or None)
        names = list(listed.values()) or [f"Category {number}" for number in table.categories]
        return Agreement(table, names, Reading(), has_labels=bool(listed), is_listed=True)
    else:
        rated = _one_range(one, listed, ranked)

    if not listed and not (opposites and rated.scale):
        refuse_strangers(rated.columns)
    table = AgreementTable.from_tally(rated.tally, weighting, rated.scale)
    return Agreement(table, list(map(rated.name, table.categories)), rated.reading(table.n), is_listed=bool(listed))


def _two_ranges(one: Range, other: Range, listed: Mapping[Label, str], ranked: bool) -> Rated:
    records = Records.of_columns(side_by_side(one, other), titles=given_titles(one, other))
    find_subjects(records, listed)
    if not listed and records.subjects == 2:
        strays.refuse_table(list(records.rows()))
    if not listed:
        refuse_stray_numbers(records, in_block=False)
    return on_one_scale(records, listed, ranked=ranked)


def _one_range(given: Range, listed: Mapping[Label, str], ranked: bool) -> Rated:
    if given.height == 2 and given.width > 2:
        lines = side_by_side(*(as_range(row) for row in given.rows))
        records = Records.of_columns(lines, unit="Column")
    else:
        records = Records.of_rows(given.rows)
    if (len(records.columns) or given.width) != 2:
        raise CellError(
            f"Select a square table of counts without totals, or the ratings of two raters; not {len(given.rows)} by "
            f"{given.width} cells. For more raters, use FLEISS_KAPPA."
        )
    find_subjects(records, listed)
    strays.refuse_id_header(records.titles)
    _refuse_small_table(records, listed)
    if not listed:
        refuse_stray_numbers(records, in_block=True)
    return on_one_scale(records, listed, ranked=ranked)


def _refuse_small_table(records: Records, listed: Mapping[Label, str]) -> None:
    """Refuse a few rows of numbers that are likelier a table of counts, with an edge too many, than ratings."""
    subjects = records.subjects
    if not 0 < subjects < strays.FEWEST_ROWS or not all(isinstance(label, float) for label in records.labels):
        return
    rows = cast("list[tuple[float, ...]]", [row for row in records.rows() if None not in row])
    if len(rows) == 3 and rows[2] == (rows[0][0] + rows[1][0], rows[0][1] + rows[1][1]):
        raise CellError(WITH_TOTALS)
    if not listed and (len(rows) <= 2 or len(records.labels) > len(rows)):
        raise CellError(
            "These few numbers could be counts or ratings. Select a square table of counts alone, or give the ratings "
            "as two ranges."
        )


def _is_bare_table(given: Range) -> bool:
    """A square is a table, unless it is two subjects' ratings in words."""
    if len(given.rows) != given.width or given.width < 2:
        return False
    checks.scale_size(given.width)
    return given.width > 2 or any(isinstance(value, float) for row in given.values() for value in row)


def _labelled_table(given: Range, listed: Mapping[Label, str], ranked: bool) -> Rated:
    """Match rows to columns by their labels, whatever their order."""
    side, top, counts = read_labelled(given)
    refuse_totals(counts, same_categories=set(map(read_label, top)) == set(map(read_label, side)))
    return on_one_scale(Records.of_table(side, top, counts), listed, ranked=ranked)
