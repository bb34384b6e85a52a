"""The cell functions against scikit-learn, statsmodels and krippendorff, each starting from the same Python values."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import isclose
from timeit import timeit
from typing import Any, NamedTuple

import krippendorff
import numpy as np
from sklearn.metrics import cohen_kappa_score, recall_score, roc_auc_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from xladdin import udfs


class Race(NamedTuple):
    work: str
    baseline: str
    ours: Callable[..., Any]
    cells: Callable[[], Sequence[Any]]
    theirs: Callable[[], float]
    goal: float
    rounds: int = 9


def measure() -> list[tuple[str, str, float, float, float]]:
    """For each piece of work: its name, its baseline's, our seconds, the baseline's seconds, and the goal ratio."""
    draw = random.Random(1)
    races = [
        race for rows in (200, 200_000) for labels in ((), (1.0, 0.0)) for race in _two_columns(draw, rows, *labels)
    ]
    races += [*_scores(draw), *_many_raters(draw)]
    return [(race.work, race.baseline, *_best_times(race), race.goal) for race in races]


def _best_times(race: Race) -> tuple[float, float]:
    """Take turns, so that a busy moment on the machine does not fall on one side alone."""
    if not isclose(race.ours(*race.cells()), race.theirs(), rel_tol=1e-9):
        raise AssertionError(f"{race.work} disagrees with {race.baseline}")
    ours, theirs = [], []
    for _ in range(race.rounds):
        ours.append(timeit(partial(race.ours, *race.cells()), number=1))
        theirs.append(timeit(race.theirs, number=1))
    return min(ours), min(theirs)


def _as_columns(*columns: list[Any]) -> list[list[list[Any]]]:
    """As xlwings passes them: a list for each row, and a new string, not yet hashed, for each cell."""
    return [[[cell.encode().decode() if isinstance(cell, str) else cell] for cell in column] for column in columns]


def _two_columns(draw: random.Random, rows: int, yes: Any = "Positive", no: Any = "Negative") -> Iterator[Race]:
    sick = [draw.random() < 0.3 for _ in range(rows)]
    truth = [yes if state else no for state in sick]
    test = [yes if state == (draw.random() < 0.85) else no for state in sick]
    kind = "text" if isinstance(yes, str) else "1 and 0"
    cells, rounds = partial(_as_columns, test, truth), max(7, 20_000 // rows)
    kappa, recall = partial(cohen_kappa_score, test, truth), partial(recall_score, truth, test, pos_label=yes)
    yield Race(f"KAPPA, {rows:,} rows of {kind}", "cohen_kappa_score", udfs.KAPPA, cells, kappa, 4, rounds)
    yield Race(f"SENSITIVITY, {rows:,} rows of {kind}", "recall_score", udfs.SENSITIVITY, cells, recall, 4, rounds)


def _scores(draw: random.Random) -> Iterator[Race]:
    truth = [float(draw.random() < 0.3) for _ in range(200_000)]
    scores = [draw.gauss(state, 1) for state in truth]
    cells = partial(_as_columns, scores, truth)
    theirs = partial(roc_auc_score, truth, scores)
    yield Race(
        "ROC_REPORT, 200,000 scores", "roc_auc_score", lambda *given: udfs.ROC_REPORT(*given)[1][1], cells, theirs, 1
    )


def _many_raters(draw: random.Random) -> Iterator[Race]:
    grades = [draw.randint(1, 5) for _ in range(20_000)]
    full = [[float(grade if draw.random() < 0.7 else draw.randint(1, 5)) for _ in range(5)] for grade in grades]
    gappy = [[None if draw.random() < 0.05 else rating for rating in row] for row in full]

    def fleiss() -> float:
        return float(fleiss_kappa(aggregate_raters(full)[0]))

    def alpha(level: Any) -> float:
        return float(krippendorff.alpha(np.array(gappy, dtype=float).T, level_of_measurement=level))

    yield Race("FLEISS_KAPPA, 20,000 × 5", "statsmodels", udfs.FLEISS_KAPPA, lambda: [full], fleiss, 2)
    for level in ("nominal", "ordinal"):
        ours = partial(udfs.KRIPPENDORFF_ALPHA, level=level)
        yield Race(
            f"KRIPPENDORFF_ALPHA {level}, 20,000 × 5", "krippendorff", ours, lambda: [gappy], partial(alpha, level), 2
        )
