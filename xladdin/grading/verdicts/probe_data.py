"""The other data on which formulas are tried. The whole class gets the same, so a formula is tried only once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, islice

from xladdin.exercises.data_source import DataSource
from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of
from xladdin.exercises.solver import Solver
from xladdin.grading.submission.table_cells import MOST_LABELS, TableCells, rows_of
from xladdin.spreadsheet.grid import Error, Unavailable, Value

_POOL, _POOL_FOR_LARGE, _LARGE = 20, 6, 1000
"""How many cases to choose from: fewer for a master with many formulas, where each is slow."""
_MOST_TRIED, _MOST_CHOSEN = 120, 6
_FAR = 0.3
"""Two cases are far apart in a number if they differ by this share of its range over the pool."""


def choose_cases(solver: Solver, pool: list[Values]) -> list[Values]:
    """At least two solved cases, and enough that each number is far apart in two of them.

    Whatever number a student has typed into a formula, it is then far from the right one in some case.
    """
    facts = [_facts(solver, case) for case in pool]
    far = _far_apart(facts)
    if not far:
        return pool
    # A zero hides whatever it is multiplied or divided by.
    zeros = [list(found.values()).count(0) for found in facts]
    chosen = list(max(far, key=lambda pair: len(far[pair]) - zeros[pair[0]] - zeros[pair[1]]))

    def covered(places: Sequence[int]) -> int:
        return len(set().union(*(far[pair] for pair in combinations(sorted(places), 2))))

    while len(chosen) < min(_MOST_CHOSEN, len(pool)):
        best = max((place for place in range(len(pool)) if place not in chosen), key=lambda p: covered([*chosen, p]))
        if covered([*chosen, best]) == covered(chosen):
            break
        chosen.append(best)
    return [pool[place] for place in chosen]


def solved_pool(source: DataSource, seed: str) -> list[Values]:
    """Cases in which the master gives no error. Only where there are too few, those with the fewest errors."""
    solver = source.solver
    wanted = _POOL if len(solver.work.computed) < _LARGE else _POOL_FOR_LARGE
    asked = [question.id for question in solver.exercise.questions if question.kind != "written"]
    clean: list[Values] = []
    faulty: list[tuple[int, Values]] = []
    for inputs in islice(source.probes(seed), _MOST_TRIED):
        case = source.key(inputs)
        errors = sum(isinstance(cell, Error | Unavailable) for name in asked for cell in cells_of(case[name]))
        if errors:
            faulty = sorted([*faulty, (errors, case)], key=lambda pair: pair[0])[:wanted]
        else:
            clean.append(case)
        if len(clean) == wanted:
            break
    return clean if len(clean) >= 2 else clean + [case for _, case in faulty]


def _facts(solver: Solver, case: Values) -> dict[object, Value]:
    """What a student might have typed into a formula: each single value, a range's middle one, each label's count."""
    facts: dict[object, Value] = {}
    for name, value in case.items():
        cells = cells_of(value)
        if name in solver.inputs and solver.inputs[name].table:
            counts = Counter(cells)
            if len(counts) <= MOST_LABELS:
                facts |= {(name, label): float(count) for label, count in counts.items()}
        else:
            facts[name] = cells[len(cells) // 2]
    return facts


def _far_apart(facts: list[dict[object, Value]]) -> dict[tuple[int, int], set[object]]:
    """For each two cases, the facts in which they are far apart."""
    far: dict[tuple[int, int], set[object]] = {pair: set() for pair in combinations(range(len(facts)), 2)}
    for name in facts[0] if facts else ():
        values = [found.get(name, 0.0) for found in facts]
        numbers = [value for value in values if isinstance(value, float)]
        least = _FAR * (max(numbers) - min(numbers)) if numbers else 0
        for (first, second), names in far.items():
            one, other = values[first], values[second]
            if isinstance(one, float) and isinstance(other, float):
                differ = abs(one - other) > least
            else:
                differ = isinstance(one, str | bool) and isinstance(other, str | bool) and one != other
            if differ:
                names.add(name)
    return far


def keeping_labels(case: Values, table: TableCells, clicked: Iterable[int]) -> Values:
    """A table's columns in a case, with rows swapped so that some keep the student's own labels.

    Students click a data cell that says "Sick" instead of typing the word, or list the labels with UNIQUE. So the
    `clicked` rows keep their labels, and so do all rows down to where the last label first occurs.
    """
    own = table.found
    labelled = [name for name in table.areas if _is_labels(own[name])]
    if not labelled:
        return {}
    columns = {name: list(cells) for name, cells in table.in_own_order(case).items()}
    labels, wanted = rows_of(columns, labelled), rows_of(own, labelled)
    firsts = sorted({own[name].index(label) for name in labelled for label in set(own[name])})
    kept: set[int] = set()
    for row in dict.fromkeys([*clicked, *firsts, *range(firsts[-1])]):
        others = (place for place in reversed(range(table.rows)) if labels[place] == wanted[row] and place not in kept)
        other = next(others, row)
        kept.add(row)
        for cells in (labels, *columns.values()):
            cells[row], cells[other] = cells[other], cells[row]
    back = sorted(range(table.rows), key=table.order.__getitem__)
    return {name: tuple(cells[place] for place in back) for name, cells in columns.items()}


def _is_labels(cells: Sequence[Value]) -> bool:
    labels = set(cells)
    return len(labels) <= MOST_LABELS and all(isinstance(label, str | None) for label in labels)
