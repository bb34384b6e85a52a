"""Counting the equal rows of some columns."""

import struct
from collections import Counter
from collections.abc import Sequence

_LONG = 50_000
_MOST_KINDS = 256


def count_rows(columns: Sequence[Sequence[object]]) -> Counter[tuple[object, ...]]:
    """Each distinct row and its count, in order of first appearance."""
    if len(columns[0]) >= _LONG and (counted := _count_codes(columns)):
        return counted
    return Counter(zip(*columns, strict=True))


def _count_codes(columns: Sequence[Sequence[object]]) -> Counter[tuple[object, ...]] | None:
    """Python hashes numbers slowly, so long columns of nothing but small whole numbers are counted in NumPy."""
    if any(isinstance(column[-1], str) for column in columns):
        return None
    try:
        packed = [struct.Struct(f"{len(column)}d").pack(*column) for column in columns]
    except (struct.error, ValueError, OverflowError):
        return None

    import numpy as np

    codes, kinds = np.zeros(len(columns[0]), np.uint8), 1
    for numbers in map(np.frombuffer, packed):
        if not (numbers.min() >= 0 and (size := numbers.max() + 1) * kinds < _MOST_KINDS):
            return None
        whole = numbers.astype(np.uint8)
        if (whole != numbers).any():
            return None
        codes, kinds = codes * int(size) + whole, kinds * int(size)
    counts = np.bincount(codes)
    firsts = sorted(int((codes == code).argmax()) for code in np.flatnonzero(counts).tolist())
    return Counter({tuple(column[row] for column in columns): int(counts[codes[row]]) for row in firsts})
