import doctest
from math import nan
from pathlib import Path

import numpy as np
import pytest

from xladdin import stats

REFUSED = {
    "negative count": lambda: stats.ConfusionTable(1, -1, 1, 1),
    "fractional count": lambda: stats.AgreementTable([[0.5, 1], [1, 1]]),
    "more than all": lambda: stats.Proportion(3, of=2),
    "words for booleans": lambda: stats.ConfusionTable.from_results(["yes"], ["no"]),
    "unequal lengths": lambda: stats.AgreementTable.from_ratings("ab", "abc"),
    "not square": lambda: stats.AgreementTable([[1, 2, 3], [4, 5, 6]]),
    "unknown weights": lambda: stats.AgreementTable([[1, 2], [3, 4]], "cubic"),
    "unranked text": lambda: stats.AgreementTable.from_ratings("abc", "abc", "linear"),
    "unlisted rating": lambda: stats.AgreementTable.from_ratings("abc", "abc", categories="ab"),
    "category twice": lambda: stats.AgreementTable([[1, 2], [3, 4]], categories="aa"),
    "NaN as a rating": lambda: stats.fleiss_kappa(stats.Ratings([[1, 2], [1, nan]])),
    "ragged ratings": lambda: stats.Ratings([[1, 2], [1]]),
    "negative ratio": lambda: stats.krippendorff_alpha(stats.Ratings([[1, -1], [2, 2]]), "ratio"),
    "NaN as a score": lambda: stats.Roc([1, nan], [True, False]),
    "truth of 1 and 2": lambda: stats.Roc([1, 2], [1, 2]),
    "other subjects": lambda: stats.Roc([1, 2], [0, 1]).compare(stats.Roc([1, 2], [1, 0])),
    "alpha for a level": lambda: stats.Proportion(1, of=2).estimate(0.05),
    "one rater": lambda: stats.Icc([[1], [2]]),
}


@pytest.mark.parametrize("call", REFUSED.values(), ids=REFUSED)
def test_unsuitable_input_is_refused(call):
    with pytest.raises(stats.StatsError) as refusal:
        call()
    assert not isinstance(refusal.value, stats.UndefinedError)


def test_rounding_noise_is_not_taken_for_variance():
    with pytest.raises(stats.UndefinedError):
        stats.Icc([[0.1, 0.3], [0.1, 0.1 + 0.2], [0.1, 0.3]]).value("3,1")


def test_numpy_counts_do_not_overflow():
    assert stats.ConfusionTable(*np.array([3, 1, 1, 3]) * 10**12).mcc == pytest.approx(0.5)


def test_the_manuals_examples_run():
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "library.md"), False, encoding="utf-8")
    assert result.attempted
    assert not result.failed
