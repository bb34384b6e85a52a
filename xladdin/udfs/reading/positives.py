"""Which labels of a diagnostic column mean positive."""

from collections.abc import Collection

from xladdin.udfs.errors import CellError
from xladdin.udfs.reading.cells import Label
from xladdin.udfs.reading.records import Records
from xladdin.udfs.reading.scales import refuse_missing_codes
from xladdin.udfs.reading.vocabulary import IS_POSITIVE, missing_marks, recognised_pair


def positive_labels(records: Records, named: Collection[Label]) -> list[set[Label]]:
    """For each column, the labels that mean positive: those `named`, or else those of a recognised pair."""
    for index, column in enumerate(records.columns):
        if marks := set(missing_marks(column)).difference(named):
            raise records.refusal(marks, "is not a result. Leave a missing value blank.", index)
    if named and records.labels.isdisjoint(named) and not all(label in IS_POSITIVE for label in named):
        raise CellError("The label given as positive is not in the data.")
    return [
        _as_named(records, index, named) if column.intersection(named) else _as_recognised(records, index, named)
        for index, column in enumerate(records.columns)
    ]


def describe(records: Records, labels: Collection[Label]) -> str:
    """Some labels as they were typed, for a report."""
    return ", ".join(sorted(records.spellings[label] for label in labels))[:100] or "(none in the data)"


def _as_named(records: Records, index: int, named: Collection[Label]) -> set[Label]:
    column = records.columns[index]
    positives, others = column.intersection(named), column.difference(named)
    if len(positives) > 1 and not others:
        raise CellError("Every label of a column is given as positive, which leaves nothing to be negative.")
    if len(others) > 1 and not (len(positives) > 1 and _is_cut_off(positives, others)):
        raise _third_label(records, index, others)
    if len(others) > 1:
        refuse_missing_codes(records)
    senses = {IS_POSITIVE[label] for label in positives if label in IS_POSITIVE}
    if alike := [label for label in others if isinstance(label, str) and IS_POSITIVE.get(label) in senses]:
        raise records.refusal(alike, "means the same as the label given as positive. Use one spelling.", index)
    return positives


def _as_recognised(records: Records, index: int, named: Collection[Label]) -> set[Label]:
    column = records.columns[index]
    negatives = {label for other in records.columns if other.intersection(named) for label in other.difference(named)}
    if not column or (len(column) == 1 and (column <= negatives or (named and recognised_pair({*column, *named})))):
        return set()
    if len(column) > 2:
        raise _third_label(records, index, column)
    # If "no" or 0 is named as positive, or 2 beside a column of ones, the usual reading of this column is in doubt.
    in_doubt = any(IS_POSITIVE.get(label) is False or (column == {1} and isinstance(label, float)) for label in named)
    pair = recognised_pair(column)
    if pair is None or in_doubt:
        labels = " or ".join(sorted(f'"{records.spellings[label]}"' for label in column))
        raise CellError(
            f"It is not clear whether {labels} means positive. Give each column's positive label as positive."
        )
    return column & {pair[0]}


def _is_cut_off(positives: set[Label], others: set[Label]) -> bool:
    """Whether the positives are one end of a numeric scale, such as 4 and 5 of 1 to 5."""
    numbers = sorted(label for label in positives | others if isinstance(label, float))
    ends = (set(numbers[: len(positives)]), set(numbers[-len(positives) :]))
    return len(numbers) == len(positives) + len(others) and positives in ends


def _third_label(records: Records, index: int, suspects: set[Label]) -> CellError:
    unknown = {label for label in suspects if label not in IS_POSITIVE}
    odd = records.rarest(unknown or suspects, index)
    return records.refusal(
        [odd], "is a third label in a column that must have two. Correct it or leave it blank.", index
    )
