"""The labels that have a meaning of their own."""

from collections.abc import Collection, Iterable
from typing import TypeAlias

from xladdin.udfs.reading.cells import Label

Pair: TypeAlias = tuple[Label, Label]

# Positive first. TRUE and FALSE are read as 1 and 0.
_SYNONYMS: tuple[Pair, ...] = (
    ("yes", "no"),
    ("y", "n"),
    (1.0, 0.0),
    ("+", "-"),
    ("positive", "negative"),
    ("pos", "neg"),
    ("sick", "healthy"),
    ("present", "absent"),
    ("نعم", "لا"),
)
GRADED_PAIRS: tuple[Pair, Pair] = (("malignant", "benign"), ("abnormal", "normal"))
"""Each is a pair by itself, but together they are points of one longer scale."""
PAIRS = (*_SYNONYMS, *GRADED_PAIRS, ("detected", "not detected"), ("reactive", "non-reactive"))
IS_POSITIVE = {label: label == pair[0] for pair in PAIRS for label in pair}
MEANS_YES = {label: label == pair[0] for pair in _SYNONYMS for label in pair}
"""As `IS_POSITIVE`, for the labels that are only ways to say yes or no."""
_PAIR_OF = {label: pair for pair in PAIRS for label in pair}

INDETERMINATE = frozenset({"indeterminate", "equivocal", "inconclusive"})
MISSING_MARKS = frozenset({"na", "n/a", "n.a.", "?", "؟", ".", "..", "--", "—", "nan", "null", "missing", "(blank)"})
MISSING_MARKS |= {"n.d.", "n/d", "no data", "not done", "not available", "not assessed", "not tested", "not recorded"}
MISSING_CODES = frozenset({-9.0, 99.0, -99.0, 999.0, -999.0, 9999.0, -9999.0})
SUMMARY_HEADERS = frozenset({"total", "totals", "grand", "sum", "mean", "average", "avg", "المجموع", "المتوسط"})
ID_HEADERS = frozenset(
    {"id", "#", "no.", "number", "patient", "subject", "case", "participant", "record", "mrn", "الرقم", "المريض"}
)


def recognised_pair(labels: Iterable[Label]) -> Pair | None:
    """The one pair that all the labels belong to, if there is one."""
    pairs = set(map(_PAIR_OF.get, labels))
    return pairs.pop() if len(pairs) == 1 else None


def missing_marks(labels: Collection[Label]) -> list[Label]:
    """The labels that people type for "no rating". A dash is one if it stands among labels that have no plus."""
    marks: list[Label] = [label for label in labels if label in MISSING_MARKS]
    if "-" in labels and len(labels) > 1 and not any("+" in label for label in labels if isinstance(label, str)):
        marks.append("-")
    return marks
