import random
from fractions import Fraction
from itertools import product
from math import comb, sqrt
from statistics import pvariance

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.stats.reference import defined
from xladdin import stats

COUNTS = st.integers(0, 50) | st.integers(0, 10**15)
BLOCKS = st.lists(st.lists(st.sampled_from([None, 1, 2, 2, 3, 5]), min_size=4, max_size=4), min_size=3, max_size=12)


def test_the_band_is_right_for_every_small_table():
    words = ["Poor", "Slight", "Fair", "Moderate", "Substantial", "Almost Perfect"]
    for a, b, c, d in product(range(11), repeat=4):
        if denominator := (a + b) * (b + d) + (a + c) * (c + d):
            kappa = Fraction(2 * (a * d - b * c), denominator)
            expected = "Chance Agreement" if kappa < 0 else words[-(-kappa * 5 // 1)]
            assert stats.kappa_label(stats.AgreementTable([[a, b], [c, d]]).kappa) == expected


@given(COUNTS, COUNTS, st.sampled_from(stats.Method))
def test_an_interval_holds_its_proportion_and_mirrors_that_of_the_rest(count, rest, method):
    assume(count + rest)
    one, other = (stats.Proportion(part, count + rest).estimate(0.95, method) for part in (count, rest))
    assert 0 <= one.low <= one.value <= one.high <= 1
    assert one.low == pytest.approx(1 - other.high, abs=1e-9)


@given(st.integers(0, 40), st.integers(0, 40))
def test_mcnemar_is_twice_the_binomial_tail(b, c):
    tail = sum(comb(b + c, k) for k in range(min(b, c) + 1)) / 2 ** (b + c)
    assert stats.AgreementTable([[1, b], [c, 1]]).mcnemar_p == pytest.approx(min(1, 2 * tail))


def coefficients(rows):
    ratings = stats.Ratings(rows)
    weighted = (stats.fleiss_kappa, stats.gwet_ac, stats.weighted_alpha)
    found = [measure(ratings, weights) for measure in weighted for weights in stats.Weights]
    found += [stats.krippendorff_alpha(ratings, level) for level in stats.Level]
    return [number or 0 for coefficient in found for number in (coefficient.value, coefficient.se)]


@given(BLOCKS, st.randoms(use_true_random=False))
def test_the_order_of_subjects_and_raters_makes_no_difference(rows, draw):
    expected = defined(lambda: coefficients(rows))
    assume(expected)
    shuffled = [draw.sample(row, len(row)) for row in draw.sample(rows, len(rows))]
    assert coefficients(shuffled) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("measure", "option"),
    [(stats.krippendorff_alpha, level) for level in ("nominal", "interval", "ratio")]
    + [(stats.weighted_alpha, "linear"), (stats.fleiss_kappa, "quadratic")],
)
def test_a_linearised_error_is_close_to_the_jackknifes(measure, option):
    draw = random.Random(1)
    rows = [[draw.choice([grade] * 4 + [1, 2, 3, 4, None, None]) for _ in range(3)] for grade in [1, 1, 2, 3, 4] * 60]

    def coefficient(some):
        return measure(stats.Ratings(some), option)

    left_out = [coefficient(rows[:i] + rows[i + 1 :]).value for i in range(len(rows))]
    assert coefficient(rows).se == pytest.approx(sqrt(pvariance(left_out) * (len(rows) - 1)), rel=0.03)


@given(st.lists(st.integers(0, 6), min_size=1), st.lists(st.integers(0, 6), min_size=1))
def test_the_auc_is_the_share_of_pairs_ranked_rightly(sick, healthy):
    wins = sum((high > low) + (high == low) / 2 for high in sick for low in healthy)
    assert stats.Roc(sick + healthy, [True] * len(sick) + [False] * len(healthy)).auc == wins / (
        len(sick) * len(healthy)
    )


@pytest.mark.parametrize(("unit", "offset"), [(1e-90, 0), (1e90, 0), (1, 1e9)])
def test_the_icc_does_not_depend_on_the_unit(unit, offset):
    rows = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    estimate = stats.Icc([[score * unit + offset for score in row] for row in rows]).estimate("2,1")
    assert (estimate.value, estimate.low) == pytest.approx((0.2897637795, 0.0187865134))


def test_the_limits_of_agreement_have_their_own_intervals():
    # The differences are 1, 2, 3, so the SD is 1; t is 4.302653 on 2 degrees of freedom.
    _, upper = stats.BlandAltman([2, 4, 6], [1, 2, 3]).limits()
    assert upper.high == pytest.approx(2 + 1.959964 + 4.302653 * sqrt(1 / 3 + 1.959964**2 / 4))
