"""The arguments that several functions share, each with its help."""

from typing import Annotated

TABLE_ORDER = "TP, FP in the first row and FN, TN in the second"

Test = Annotated[object, f"The test's results in one column; or a 2×2 table of counts with {TABLE_ORDER}."]
Truth = Annotated[object, "The true state of the same subjects, in one column. Leave it out after a table."]
TruthColumn = Annotated[object, "The true state of the same subjects, in one column."]
Positive = Annotated[
    object,
    "The label that means positive, or a range of such labels. Not needed for yes/no, y/n, true/false, 1/0, +/-, "
    "positive/negative, pos/neg, sick/healthy or present/absent.",
]
First = Annotated[
    object,
    "The first rater's ratings in one column; or both raters' in two columns; or a square table of counts, without "
    "totals.",
]
Second = Annotated[object, "The second rater's ratings of the same subjects. Leave it out if first holds both."]
Weighting = Annotated[object, 'For an ordered scale, "linear" or "quadratic". Left out, all disagreements count alike.']
Categories = Annotated[
    object, "A range that lists the whole scale, from lowest to highest. Needed to rank ratings that are text."
]
Confidence = Annotated[object, "The level of the intervals, 0.95 if left out."]
