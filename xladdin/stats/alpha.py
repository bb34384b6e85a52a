"""Krippendorff's alpha. Only subjects with two or more ratings take part."""

from collections.abc import Callable
from typing import Any

import numpy as np

from xladdin.stats import checks
from xladdin.stats.arrays import Floats, measurements
from xladdin.stats.coefficient import Coefficient
from xladdin.stats.errors import OutOfRangeError, StatsError, UndefinedError
from xladdin.stats.ratings import Ratings
from xladdin.stats.scale import Level, Weights, numbers_in

MAX_RATIO_VALUES = 10_000


def krippendorff_alpha(ratings: Ratings, level: str = Level.NOMINAL) -> Coefficient:
    """1 − observed / expected disagreement, with the distance that suits the level of measurement."""
    level = Level(level)
    uses = _pairable_uses(ratings)
    if level is Level.NOMINAL:
        return _alpha(ratings, ratings.places(ranked=False).astype(np.float64), np.not_equal, uses.sum() - uses)
    values = _values(ratings, level)
    if level is Level.RATIO:
        return _alpha(ratings, values, _ratio_distance, _distances_to_all(values, uses, _ratio_distance))
    if level is Level.ORDINAL:
        order = np.argsort(values)
        values[order] = np.cumsum(uses[order]) - uses[order] / 2  # Mid-ranks.
    values = (values - np.average(values, weights=uses)) / np.ptp(values[uses > 0])
    alpha = _alpha(ratings, values, lambda a, b: (a - b) ** 2, uses.sum() * values**2 + (uses * values**2).sum())
    # Ranks vary from sample to sample, which the linearised error leaves out.
    return Coefficient(alpha.value, alpha.n) if level is Level.ORDINAL else alpha


def weighted_alpha(ratings: Ratings, weights: str) -> Coefficient:
    """Alpha with kappa's weights as its distance, for comparison with Fleiss' and Gwet's coefficients."""
    weighting = Weights(weights)
    checks.scale_size(len(ratings.used))
    places = ratings.places(ranked=weighting.ranked).astype(np.float64)

    def distance(a: Any, b: Any) -> Any:
        return weighting.penalty(a - b)

    return _alpha(ratings, places, distance, _distances_to_all(places, _pairable_uses(ratings), distance))


def _alpha(ratings: Ratings, values: Floats, distance: Callable[[Any, Any], Any], to_all: Floats) -> Coefficient:
    """`to_all` is each label's total distance to all the pairable ratings."""
    paired = ratings.sizes > 1
    frequency, sizes = ratings.frequency[paired], ratings.sizes[paired]
    total = (frequency * sizes).sum()
    observed = ratings.disagreement(values, distance)[paired] * sizes
    expected = ratings.row_sums(to_all)[paired] / total
    mean_expected = np.average(expected, weights=frequency)
    ratio = checks.divide(np.average(observed, weights=frequency), mean_expected, "Alpha is 0/0.")
    influence = (2 * ratio * expected - observed) / mean_expected - ratio * sizes / np.average(sizes, weights=frequency)
    return Coefficient.linearised(float(1 - ratio * (total - 1) / total), influence, frequency)


def _pairable_uses(ratings: Ratings) -> Floats:
    uses = ratings.label_totals(ratings.frequency * (ratings.sizes > 1))
    if np.count_nonzero(uses) < 2:
        raise UndefinedError("Alpha is 0/0, as all the ratings that can be paired are the same.")
    return uses


def _values(ratings: Ratings, level: Level) -> Floats:
    """Numbers stand for themselves, and text for its place among the categories, as does any ordinal rating."""
    numbers = numbers_in(ratings.scale(ranked=False))
    if level is Level.RATIO and numbers is None:
        raise StatsError("The ratio level needs ratings that are numbers.")
    if numbers is None or (level is Level.ORDINAL and ratings.categories is not None):
        return ratings.places(ranked=True).astype(np.float64)
    values = measurements(numbers_in(ratings.used) or [])
    if level is Level.RATIO and (values.min() < 0 or len(values) > MAX_RATIO_VALUES):
        raise OutOfRangeError(f"The ratio level takes up to {MAX_RATIO_VALUES:,} different values, none negative.")
    return values


def _ratio_distance(a: Floats, b: Floats) -> Floats:
    return ((a - b) / np.where(a + b == 0, 1, a + b)) ** 2


def _distances_to_all(values: Floats, uses: Floats, distance: Callable[[Any, Any], Any]) -> Floats:
    return np.array([(distance(values, value) * uses).sum() for value in values])
