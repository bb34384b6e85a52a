"""Two raters: a square table of counts, a labelled table, two ranges, or one range of two columns or rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from xladdin.stats import AgreementTable, checks
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading import options, strays
from xladdin.udfs.reading.cells import Label, read_label
from xladdin.udfs.reading.counts import read_counts, refuse_totals
from xladdin.udfs.reading.headers import skip_header
from xladdin.udfs.reading.ranges import Range, as_range, read_row, side_by_side
from xladdin.udfs.reading.raters import refuse_strays
from xladdin.udfs.reading.records import Records, Row
from xladdin.udfs.reading.scales import Rated, on_one_scale, refuse_strangers
from xladdin.udfs.reading.vocabulary import SUMMARY_HEADERS


@dataclass(frozen=True, slots=True)
class Agreement:
    """A table, the names of its categories, and how it was read."""

    table: AgreementTable
    names: list[str]
    dropped: int = 0
    has_header: bool = False
    has_labels: bool = True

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
    elif _is_labelled(one):
        rated = _labelled_table(one, listed, ranked)
    elif _is_bare_table(one):
        counts = read_counts(one.rows)
        refuse_totals(counts, same_categories=True)
        table = AgreementTable(counts, weighting, list(listed) or None)
        names = list(listed.values()) or [f"Category {number}" for number in table.categories]
        return Agreement(table, names, has_labels=bool(listed))
    else:
        rated = _one_range(one, listed, ranked)

    if not listed and not (opposites and rated.scale):
        refuse_strangers(rated)
    table = AgreementTable.from_tally(rated.tally, weighting, rated.scale)
    return Agreement(table, list(map(rated.name, table.categories)), rated.rows - table.n, rated.has_header)


def _two_ranges(one: Range, other: Range, listed: Mapping[Label, str], ranked: bool) -> Rated:
    records = Records.of_columns(side_by_side(one, other))
    skip_header(records, listed)
    if not listed and sum(records.tally.values()) == 2:
        strays.refuse_table(list(records.rows()))
    if not listed:
        refuse_strays(records, in_block=False)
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
    skip_header(records, listed)
    strays.refuse_id_header(records.header)
    _refuse_small_table(records, listed)
    if not listed:
        refuse_strays(records, in_block=True)
    return on_one_scale(records, listed, ranked=ranked)


def _refuse_small_table(records: Records, listed: Mapping[Label, str]) -> None:
    """Refuse a few rows of numbers that are likelier a table of counts, with an edge too many, than ratings."""
    subjects = sum(records.tally.values())
    if not 0 < subjects < strays.FEWEST_ROWS or not all(isinstance(label, float) for label in records.labels):
        return
    rows = cast("list[tuple[float, ...]]", [row for row in records.rows() if None not in row])
    if len(rows) == 3 and rows[2] == (rows[0][0] + rows[1][0], rows[0][1] + rows[1][1]):
        raise CellError("The table was selected with its totals. Select the counts alone.")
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


def _is_labelled(given: Range) -> bool:
    """Whether labels run along the top and down the side, around numbers."""
    if min(given.width, len(given.rows)) < 3 or max(given.width, len(given.rows)) > checks.MAX_CATEGORIES + 1:
        return False
    (corner, *top), *body = given.values()
    side = [row[0] for row in body]
    if isinstance(corner, float) or None in top + side or any(isinstance(v, str) for row in body for v in row[1:]):
        return False
    distinct = len(set(top)) == len(top) and len(set(side)) == len(side)
    return distinct and (set(top) == set(side) or all(isinstance(label, str) for label in top + side))


def _labelled_table(given: Range, listed: Mapping[Label, str], ranked: bool) -> Rated:
    """Match rows to columns by their labels, whatever their order."""
    (_, *top), *body = given.rows
    side = [row[0] for row in body]
    if not SUMMARY_HEADERS.isdisjoint(read_row([top[-1], side[-1]], "The labels")):
        raise CellError("The table was selected with its totals. Select the counts alone.")
    counts = read_counts((row[1:] for row in body), first_row=2)
    refuse_totals(counts, same_categories=set(read_row(top, "Row 1")) == set(map(read_label, side)))
    # One record for each cell of the table stands for all the subjects in it.
    records = Records(lambda: ((row, column) for row in side for column in top), unit="Count")
    cells: list[Row] = list(records.tally)
    records.tally = dict(zip(cells, (count for row in counts for count in row), strict=True))
    return on_one_scale(records, listed, ranked=ranked)
