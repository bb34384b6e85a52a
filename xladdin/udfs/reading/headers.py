"""Telling a header from a first subject."""

from collections import Counter
from collections.abc import Collection, Container, Sequence

from xladdin.udfs.reading.cells import Label, Value
from xladdin.udfs.reading.records import Records, Row, labels_by_column
from xladdin.udfs.reading.vocabulary import MISSING_MARKS, recognised_pair

_ENOUGH_ROWS = 20
_MEND = "Leave a header out of the range; a rating can be listed in categories."


def could_be_title(value: Value, elsewhere: Container[Value]) -> bool:
    """Whether a cell is text that occurs nowhere else and is not a missing or censored value."""
    return isinstance(value, str) and value not in elsewhere and value not in MISSING_MARKS and value[0] not in "<>≤≥"


def skip_header(records: Records, categories: Collection[Label] = ()) -> None:
    """Drop the first row if it is surely a header, and refuse it if it only might be."""
    if len(records.tally) < 2:
        return
    first = next(iter(records.tally))
    filled = [value for value in first if value is not None]
    if all(value in categories for value in filled) or not any(isinstance(label, str) for label in records.labels):
        return
    rest = list(records.tally)[1:]
    columns = labels_by_column(rest)
    elsewhere = set().union(*columns)
    if all(isinstance(value, float) for value in filled) and all(isinstance(label, str) for label in elsewhere):
        if len(set(filled)) > 1:
            raise records.refusal(filled, f"looks like a header, as all below it is text. {_MEND}")
        return
    titles = [
        value
        for value, column in zip(first, columns, strict=True)
        if value is not None and could_be_title(value, elsewhere) and value not in categories
        if not recognised_pair({value, *column})
    ]
    if not titles:
        return

    plain = all(_is_plain(column, categories) for column in columns)
    once = records.tally[first] == 1
    if len(titles) < len(filled):
        if once and not categories and (plain or _only_rarity(records, rest)):
            raise records.refusal(titles, f"looks like a header, but only some of the ranges start with one. {_MEND}")
    elif not once:
        if plain and len(set(titles)) > 1:
            raise records.refusal(titles, f"looks like a header that is repeated further down. {_MEND}")
    elif (plain or (len(set(titles)) > 1 and _stands_out(records, rest))) and not _lacks_opposites(rest):
        records.drop_header()
    else:
        raise records.refusal(titles, f"occurs nowhere else, so it could be a header or a rating. {_MEND}")


def _is_plain(column: set[Label], categories: Collection[Label]) -> bool:
    """Whether a column is so uniform that a stray text above it cannot be one of its labels."""
    numeric = all(isinstance(label, float) for label in column)
    return numeric or bool(recognised_pair(column)) or column.issubset(categories)


def _lacks_opposites(rest: Sequence[Row]) -> bool:
    """Whether all the other rows are the same unknown words, so that the first may be the one subject who differs."""
    return len(rest) == 1 and any(isinstance(label, str) and not recognised_pair([label]) for label in rest[0])


def _only_rarity(records: Records, rest: Sequence[Row]) -> bool:
    """Whether many rows follow, and none of them has a label that occurs only once."""
    uses: Counter[Value] = Counter()
    for row in rest:
        for value in row:
            uses[value] += records.tally[row]
    return sum(records.tally[row] for row in rest) >= _ENOUGH_ROWS and 1 not in uses.values()


def _stands_out(records: Records, rest: Sequence[Row]) -> bool:
    """Whether many rows follow, and none of them is also made of texts that occur nowhere else."""
    rows_with: Counter[Value] = Counter()
    for row in rest:
        rows_with.update(dict.fromkeys(row, records.tally[row]))
    lonely = (all(isinstance(v, str) and rows_with[v] == 1 for v in row if v is not None) for row in rest)
    return sum(records.tally[row] for row in rest) >= _ENOUGH_ROWS and not any(lonely)
