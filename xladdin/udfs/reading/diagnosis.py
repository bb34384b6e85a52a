"""A test against the truth: a 2×2 table, or two columns."""

from collections import Counter
from dataclasses import dataclass

from xladdin.stats import ConfusionTable, Proportion
from xladdin.udfs.errors import CellError
from xladdin.udfs.reading import options
from xladdin.udfs.reading.counts import read_count, read_counts
from xladdin.udfs.reading.headers import skip_header
from xladdin.udfs.reading.positives import describe, positive_labels
from xladdin.udfs.reading.ranges import Range, as_range, is_single, side_by_side, wrong_shape
from xladdin.udfs.reading.records import Records


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """A table, and how it was read. `positives` names the test's and the truth's positive labels, if there were any."""

    table: ConfusionTable
    dropped: int = 0
    has_header: bool = False
    positives: tuple[str, ...] = ()


def read_diagnosis(test: object, truth: object, positive: object) -> Diagnosis:
    """Read `(table)` or `(test, truth, [positive])`."""
    first, second, named = as_range(test), as_range(truth), options.label_list(positive)
    if second.is_omitted:
        table = _read_table(first)
        if named:
            raise CellError("A table of counts takes no positive label: its order is TP, FP / FN, TN.")
        return Diagnosis(table)

    records = Records.of_columns(side_by_side(first, second))
    skip_header(records, named)
    positives = positive_labels(records, named)
    tally: Counter[tuple[bool, bool]] = Counter()
    for (result, state), subjects in records.tally.items():
        if result is not None and state is not None:
            tally[result in positives[0], state in positives[1]] += subjects
    table = ConfusionTable.from_tally(tally)
    spelt = tuple(describe(records, labels) for labels in positives)
    return Diagnosis(table, records.size - table.n, bool(records.header), spelt)


def read_two_counts(right: object, wrong: object, positive: object) -> Proportion | None:
    """The share that is right, if the arguments are two single cells."""
    if not (is_single(right) and is_single(wrong)):
        return None
    counts = [read_count(options.only_cell(argument, "count")) for argument in (right, wrong)]
    if options.label_list(positive):
        raise CellError("Two counts take no positive label.")
    return Proportion(counts[0], of=sum(counts))


def _read_table(given: Range) -> ConfusionTable:
    if (len(given.rows), given.width) != (2, 2):
        raise wrong_shape(
            f"Select the four counts TP, FP / FN, TN without labels or totals, not {len(given.rows)} by {given.width} "
            "cells; or give the test and the truth as two ranges.",
            given,
        )
    (tp, fp), (fn, tn) = read_counts(given.rows)
    return ConfusionTable(tp, fp, fn, tn)
