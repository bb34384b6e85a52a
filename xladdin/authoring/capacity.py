"""How many students a template can give answers of their own."""

from collections import Counter
from collections.abc import Hashable
from math import comb

from xladdin.exercises.toml.drawing import TemplateData
from xladdin.phrases import counted
from xladdin.progress import Progress

_FIRST_DRAWS, _MOST_DRAWS = 100, 600
_PLENTY = 1000
"""With only this many different draws, two of the first hundred would be the same 99 times in 100."""
_REACHABLE = 0.8
"""The last of the different draws are too hard to find by chance."""


def capacity_sentence(data: TemplateData, progress: Progress) -> str:
    if all(piece.fixed for piece in data.pieces):
        return "Every student gets the same data."
    students = capacity(data, progress)
    if students > _PLENTY:
        return f"It can serve more than {_PLENTY:,} students, each with different answers."
    return (
        f"It can safely serve about {counted(students, 'student')}, each with different answers."
        " For a larger class, widen its ranges, or add rows or questions."
    )


def capacity(data: TemplateData, progress: Progress) -> int:
    """Estimated from how often two draws are the same, as in the birthday problem. It stops counting at plenty."""
    seen: Counter[Hashable] = Counter()
    for case in data.cases([f"capacity/{number}" for number in range(_MOST_DRAWS)]):
        seen[data.signature(case)] += 1
        progress("Counting the different draws", seen.total(), _MOST_DRAWS)
        if seen.total() == len(seen) == _FIRST_DRAWS:
            return _PLENTY + 1
    equal_pairs = sum(comb(count, 2) for count in seen.values())
    estimate = max(1, round(_REACHABLE * comb(_MOST_DRAWS, 2) / equal_pairs))
    return estimate if estimate < 50 else estimate // 10 * 10
