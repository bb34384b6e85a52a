"""ROC curves. A higher score always means positive, and everything follows from one sort."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from xladdin.stats.arrays import Floats, Integers, measurements
from xladdin.stats.checks import same_length
from xladdin.stats.diagnostic import ConfusionTable
from xladdin.stats.distributions import normal_p, z_critical
from xladdin.stats.errors import StatsError, UndefinedError
from xladdin.stats.estimate import Estimate


class CutOff(NamedTuple):
    """The test that calls a score of `threshold` or more positive."""

    threshold: float
    table: ConfusionTable


class Roc:
    """Scores against the truth. `thresholds` falls from the highest score, and the other arrays run beside it."""

    def __init__(self, scores: ArrayLike, truth: ArrayLike) -> None:
        values, states = measurements(scores), np.asarray(truth)
        if states.ndim != 1 or not ((states == 0) | (states == 1)).all():
            raise StatsError("Each truth must be True or False.")
        same_length(values, states)
        self._sick = states == 1
        self.n_positive = int(self._sick.sum())
        self.n_negative = len(values) - self.n_positive
        if not self.n_positive or not self.n_negative:
            raise UndefinedError("A ROC curve needs both positive and negative subjects.")

        negated, step = np.unique(-values, return_inverse=True)
        self.thresholds: Floats = 0.0 - negated
        sick_step, healthy_step = step[self._sick], step[~self._sick]
        sick, healthy = (np.bincount(each, minlength=len(negated)) for each in (sick_step, healthy_step))
        self._tp: Integers = np.cumsum(sick)
        self._fp: Integers = np.cumsum(healthy)
        # For each subject, twice the number in the other group who are ranked rightly against it; a tie counts once.
        self._wins: tuple[Integers, Integers] = (
            (2 * (self.n_negative - self._fp) + healthy)[sick_step],
            (2 * self._tp - sick)[healthy_step],
        )

    @property
    def sensitivity(self) -> Floats:
        """At each threshold, the share of the positive subjects who reach it."""
        return self._tp / self.n_positive

    @property
    def specificity(self) -> Floats:
        """At each threshold, the share of the negative subjects who fall short of it."""
        return (self.n_negative - self._fp) / self.n_negative

    @property
    def false_positive_rate(self) -> Floats:
        """1 − specificity, the curve's horizontal axis."""
        return self._fp / self.n_negative

    @property
    def auc(self) -> float:
        """The chance that a positive subject scores above a negative one, a tie counting half."""
        return self._area(self._wins[0])

    def auc_estimate(self, confidence: float = 0.95) -> Estimate:
        """The area with DeLong's error and interval, and the p of the test that it is 0.5."""
        return self._delong(*self._wins, confidence, null=0.5, floor=0.0)

    def compare(self, other: "Roc", confidence: float = 0.95) -> Estimate:
        """This area less that of other scores for the same subjects, with DeLong's paired test."""
        if not np.array_equal(self._sick, other._sick):
            raise StatsError("Both curves must come from the same subjects, in the same order.")
        sick, healthy = (mine - theirs for mine, theirs in zip(self._wins, other._wins, strict=True))
        return self._delong(sick, healthy, confidence, null=0.0, floor=-1.0)

    def best_cut_off(self) -> CutOff:
        """The threshold with the largest Youden index; of equals, the highest."""
        best = int(np.argmax(self._youden()))
        tp, fp = int(self._tp[best]), int(self._fp[best])
        return CutOff(float(self.thresholds[best]), ConfusionTable(tp, fp, self.n_positive - tp, self.n_negative - fp))

    @property
    def n_best(self) -> int:
        """How many thresholds share the largest Youden index."""
        youden = self._youden()
        return int((youden == youden.max()).sum())

    def _youden(self) -> Integers:
        """Youden's index times both group sizes, so that ties are exact."""
        return self._tp * self.n_negative - self._fp * self.n_positive

    def _area(self, wins: Integers) -> float:
        return int(wins.sum()) / (2 * self.n_positive * self.n_negative)

    def _delong(self, sick: Integers, healthy: Integers, confidence: float, null: float, floor: float) -> Estimate:
        area, z = self._area(sick), z_critical(confidence)
        m, n = self.n_positive, self.n_negative
        if min(m, n) < 2:
            return Estimate(area)
        se = sqrt(sick.var(ddof=1) / (4 * n**2 * m) + healthy.var(ddof=1) / (4 * m**2 * n))
        return Estimate.around(area, se, z, within=(floor, 1.0), p=normal_p((area - null) / se) if se else None)
