"""Which labels of a diagnostic column mean positive."""

from collections.abc import Collection, Sequence

from xladdin.udfs.errors import CellError, UnclearPositiveError
from xladdin.udfs.reading.cells import Label
from xladdin.udfs.reading.records import Records
from xladdin.udfs.reading.scales import refuse_missing_codes
from xladdin.udfs.reading.vocabulary import INDETERMINATE, IS_POSITIVE, MEANS_YES, missing_marks, recognised_pair

_TWO_SCALES = (
    "The test and the truth each have several grades, and one list of positive labels would cut both at the same "
    'point. Give each its own cut-off with CLASSIFY, such as CLASSIFY(A2:A99, ">=3").'
)


def positive_labels(records: Records, named: Collection[Label]) -> list[set[Label]]:
    """For each column, the labels that mean positive: those `named`, or else those of a recognised pair."""
    columns = [column - indeterminate_labels(named) for column in records.columns]
    for index, column in enumerate(columns):
        if marks := set(missing_marks(column)).difference(named):
            raise records.refusal(marks, "is not a result. Leave a missing value blank.", index)
    graded = _graded_columns(records, columns, named)
    if not graded and records.labels.isdisjoint(named) and not IS_POSITIVE.keys() >= set(named):
        raise CellError("The label given as positive is not in the data. For a cut-off, use CLASSIFY.")
    return [
        column.intersection(named) if index in graded else _of_two_labels(records, index, named, bool(graded))
        for index, column in enumerate(columns)
    ]


def indeterminate_labels(named: Collection[Label]) -> frozenset[Label]:
    """The words for a result that is neither positive nor negative, less any that is named as positive."""
    return INDETERMINATE.difference(named)


def refuse_indeterminate(records: Records, named: Collection[Label], report: str) -> None:
    """For a function that has no room to say what it did with such results."""
    if words := records.labels & indeterminate_labels(named):
        raise records.refusal(words, f"is neither positive nor negative. Use {report}, which counts such results.")


def describe(records: Records, labels: Collection[Label]) -> str:
    """Some labels as they were typed, for a report."""
    return ", ".join(sorted(records.spellings[label] for label in labels))[:100] or "(none in the data)"


def _graded_columns(records: Records, columns: Sequence[set[Label]], named: Collection[Label]) -> list[int]:
    """The columns whose scale `named` cuts. The test's and the truth's cannot both be cut by one list."""
    places = range(len(columns))
    graded = [index for index in places if _is_graded(columns, index, named)]
    cut = _on_the_scale(columns, graded, named)
    if len(cut) > 1 and places[-1] in cut:
        raise CellError(_TWO_SCALES)
    if any(len(columns[index].difference(named)) > 1 for index in graded):
        refuse_missing_codes(records)
    return graded


def _is_graded(columns: Sequence[set[Label]], index: int, named: Collection[Label]) -> bool:
    """Whether `named` lists one end of this column's numeric scale, such as 4 and 5 of 1 to 5. Not all need occur."""
    column, elsewhere = columns[index], set().union(*columns[:index], *columns[index + 1 :])
    numbers = _numbers(column)
    grades = _numbers(named) - (elsewhere - column)
    positives, others = numbers & grades, numbers - grades
    if len(grades) < 2 or not numbers or numbers != column or (len(positives) == 1 and len(others) < 2):
        return False
    if not others:
        return elsewhere.isdisjoint(named)
    if not positives and not _may_lack_positives(numbers, elsewhere, named, is_truth=index == len(columns) - 1):
        return False
    at_one_end = positives or grades
    return min(at_one_end) > max(others) or max(at_one_end) < min(others)


def _may_lack_positives(
    numbers: set[float], elsewhere: set[Label], named: Collection[Label], *, is_truth: bool
) -> bool:
    """Whether a column with none of the listed grades is still the one that they must be meant for."""
    if numbers <= {0, 1}:
        return not is_truth and not _numbers(elsewhere) and elsewhere.isdisjoint(named)
    return not (is_truth and _numbers(elsewhere))


def _on_the_scale(columns: Sequence[set[Label]], graded: Collection[int], named: Collection[Label]) -> set[int]:
    """The columns with grades, and those that share a listed grade with one and are not in the usual two codes."""
    grades = _numbers(named).intersection(set().union(*(columns[index] for index in graded)))
    sharing = (index for index, column in enumerate(columns) if grades & column)
    return {*graded, *(index for index in sharing if not (columns[index] <= {0, 1} or columns[index] <= {1, 2}))}


def _numbers(labels: Collection[Label]) -> set[float]:
    return {label for label in labels if isinstance(label, float)}


def _of_two_labels(records: Records, index: int, named: Collection[Label], beside_grades: bool) -> set[Label]:
    column = records.columns[index] - indeterminate_labels(named)
    if not column.isdisjoint(named):
        return _as_named(records, index, column, named)
    if not column or (len(column) == 1 and not beside_grades and _is_known_negative(records, column, named)):
        return set()
    if len(column) > 2:
        raise _third_label(records, index, column)
    # If "no" or 0 is named as positive, or 2 beside a column of ones, the usual reading of this column is in doubt.
    in_doubt = False in map(MEANS_YES.get, named) or (column == {1} and _numbers(named) and not beside_grades)
    pair = recognised_pair(column)
    if pair is None or in_doubt:
        labels = " or ".join(sorted(f'"{records.spellings[label]}"' for label in column))
        advice = "Give each column's positive label as positive, or use CLASSIFY."
        raise UnclearPositiveError(f"It is not clear whether {labels} means positive.", advice, index, column)
    return column & {pair[0]}


def _is_known_negative(records: Records, lone: set[Label], named: Collection[Label]) -> bool:
    """Whether a column's only label is the opposite of a named one, by another column or as a recognised pair."""
    if any(lone <= other and not other.isdisjoint(named) for other in records.columns):
        return True
    return bool(named and recognised_pair({*lone, *named}))


def _as_named(records: Records, index: int, column: set[Label], named: Collection[Label]) -> set[Label]:
    positives, others = column.intersection(named), column.difference(named)
    if len(positives) > 1 and not others:
        raise CellError("Every label of a column is given as positive. Give each column its own with CLASSIFY.")
    if len(others) > 1:
        raise _third_label(records, index, others)
    senses = {MEANS_YES[label] for label in positives if label in MEANS_YES}
    if alike := [label for label in others if isinstance(label, str) and MEANS_YES.get(label) in senses]:
        raise records.refusal(alike, "means the same as the label given as positive. Use one spelling.", index)
    return positives


def _third_label(records: Records, index: int, suspects: set[Label]) -> CellError:
    odd = records.rarest(suspects.difference(IS_POSITIVE) or suspects, index)
    problem = "is a third label in a column that must have two. If it is a mistake, correct it."
    advice = "To apply a cut-off or to group several labels, use CLASSIFY."
    return UnclearPositiveError(str(records.refusal([odd], problem, index)), advice, index, records.columns[index])
