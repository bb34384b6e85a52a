import pytest

from tests.stats.reference import cases
from tests.udfs.helpers import SCORES, by_name, cause
from xladdin import udfs

GRADES = [[1, 1, 1], [1, 2, 1], [2, 2, 2], [2, 2, 1]]
MANY_RATERS = [udfs.FLEISS_KAPPA, udfs.GWET_AC, udfs.KRIPPENDORFF_ALPHA, lambda ratings: udfs.ICC(ratings, "2,1")]


@cases("fleiss")
def test_fleiss_kappa_of_cells_agrees_with_the_reference(given, expected):
    kappa = expected["kappa"]
    assert udfs.FLEISS_KAPPA(given["ratings"]) == ("#DIV/0!" if kappa is None else pytest.approx(kappa, rel=1e-9))


@cases("krippendorff")
def test_alpha_of_cells_agrees_with_the_reference_without_categories(given, expected):
    assert {level: udfs.KRIPPENDORFF_ALPHA(given["ratings"], level) for level in expected} == pytest.approx(expected)


def test_a_header_blank_rows_and_different_pairs_make_no_difference():
    rows = [["Ann", "Bob", "Cy"], ["yes", "Y", 1], [None, "", None], ["YES", "N", 1], ["no", "n", 0], ["no", "n", True]]
    assert udfs.KRIPPENDORFF_ALPHA(rows) == pytest.approx(7 / 18)


def test_a_block_is_never_transposed():
    # Half of each subject's pairs disagree, against 2 × 3/4 × 1/4 by chance.
    assert udfs.FLEISS_KAPPA([[1, 1, 1, 2], [1, 1, 2, 1]]) == pytest.approx(1 - (1 / 2) / (3 / 8))


def test_text_is_ranked_only_by_its_categories():
    rows = [["low", "low"], ["low", "mid"], ["mid", "high"], ["high", "high"], ["high", "mid"]]
    numbers = [[1, 1], [1, 2], [2, 3], [3, 3], [3, 2]]
    assert udfs.GWET_AC(rows, "linear") == udfs.KRIPPENDORFF_ALPHA(rows, "ordinal") == "#VALUE!"
    scale = [["low", "mid", "high"]]
    assert udfs.KRIPPENDORFF_ALPHA(rows, "ordinal", scale) == udfs.KRIPPENDORFF_ALPHA(numbers, "ordinal") < 1
    assert udfs.KRIPPENDORFF_ALPHA(rows, "ratio", scale) == "#VALUE!"


@pytest.mark.parametrize("function", MANY_RATERS)
@pytest.mark.parametrize(
    "block",
    [
        [[3, 0, 0], [1, 2, 0], [0, 0, 3], [1, 1, 1], [0, 2, 1]],
        [[number, *row] for number, row in enumerate(GRADES * 2, 1)],
        [[number, *row] for number, row in zip([7041, 5512, 9310, 6625, 8118, 5003], SCORES, strict=True)],
        [[f"P{number}", *row] for number, row in enumerate(GRADES)],
        [["Patient ID", "Ann", "Bob", "Cy"], *([number, *row] for number, row in enumerate(GRADES))],
        [[*row, sum(row)] for row in SCORES],
        [[*row, sum(row) / 4] for row in SCORES],
        [*SCORES, [46, 15, 26, 40]],
        [*SCORES, [46 / 6, 15 / 6, 26 / 6, 40 / 6]],
        [*SCORES, [46 / 6, 15 / 6, 26 / 6, 40 / 6], [1.63, 1.64, 1.63, 2.5]],
        [[1, 2, 3], *GRADES, *GRADES],
        [*GRADES, [1, "NA", 1]],
        [[1], [2], [1]],
    ],
    ids=[
        "counts",
        "ids",
        "record numbers",
        "names",
        "headed ids",
        "totals",
        "means",
        "total row",
        "mean row",
        "mean and SD",
        "numbered raters",
        "NA",
        "one",
    ],
)
def test_what_is_not_a_block_of_ratings_is_refused(function, block):
    assert function(block) == "#VALUE!"


def test_too_many_raters_or_categories_are_refused():
    assert "Subjects go in rows" in cause(udfs.AGREEMENT_REPORT([[1, 2] * 150, [2, 2] * 150]))
    assert udfs.FLEISS_KAPPA([[f"code {n}"] * 2 for n in range(600)] * 2) == "#NUM!"


def test_the_report_counts_partly_rated_subjects():
    report = by_name(udfs.AGREEMENT_REPORT([[None] * 3, *GRADES, [None] * 3, [None, 1, None]]))
    assert report["Krippendorff's alpha"][0] == pytest.approx(7 / 18)
    assert [report[name][0] for name in ("Rows used (n)", "Rows dropped", "Rows with one rating")] == [5, 1, 1]


def test_the_weighted_report_matches_the_single_functions():
    report = by_name(udfs.AGREEMENT_REPORT(SCORES, "quadratic"))
    assert report["Fleiss' kappa"][0] == udfs.FLEISS_KAPPA(SCORES)
    assert report["Gwet's AC2"][0] == udfs.GWET_AC(SCORES, "quadratic")
    assert report["Krippendorff's alpha"][0] == pytest.approx(udfs.KRIPPENDORFF_ALPHA(SCORES, "interval"))
