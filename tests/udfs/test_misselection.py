"""Selections that once gave a believable wrong number."""

import random

import pytest

from xladdin import udfs

PICK = random.Random(2)
GRADES = [[PICK.choice(["mild", "moderate", "severe"]) for _ in range(2)] for _ in range(30)]
SCORES = [[float(PICK.randint(10, 40)) for _ in range(3)] for _ in range(18)]


def column(cells):
    return [[cell] for cell in cells]


@pytest.mark.parametrize("name", ["GWET_AC", "FLEISS_KAPPA", "KRIPPENDORFF_ALPHA"])
@pytest.mark.parametrize("table", [[[40, 5], [5, 50]], [[3, 2], [1, 4]], [[20, 5, 1], [3, 15, 5], [1, 2, 9]]])
def test_a_table_of_counts_is_not_read_as_ratings(name, table):
    assert getattr(udfs, name)(table) == "#VALUE!"


@pytest.mark.parametrize(
    "arguments",
    [
        ([[40], [5]], [[5], [50]]),
        (column(["R1"] + [row[0] for row in GRADES[:-1]]), column(row[1] for row in GRADES)),
        ([*GRADES, [30, 30]],),
        ([[20, 5, 1], [3, 15, 4], [23, 20, 5]],),
        ([[None, "a", "b", "Total"], ["a", 20, 5, 25], ["b", 3, 15, 18], ["Total", 23, 20, 44]],),
    ],
    ids=["table in two ranges", "one header", "count at the foot", "total row", "labelled totals"],
)
def test_kappa_refuses_what_was_selected_by_mistake(arguments):
    assert udfs.KAPPA(*arguments) == "#VALUE!"


def test_means_are_not_read_as_a_rater_or_a_subject():
    assert isinstance(udfs.ICC(SCORES, "2,1"), float)
    assert udfs.ICC([[*row, round(sum(row) / 3, 1)] for row in SCORES], "2,1") == "#VALUE!"
    assert udfs.ICC([["A", "B", "C", "Mean"], *([*row, round(sum(row) / 3)] for row in SCORES)], "2,1") == "#VALUE!"
    pair = column([494, 395, 516, 434, 476, 463]), column([512, 430, 520, 428, 500, 478])
    assert udfs.BLAND_ALTMAN(*pair)[-1] == ["#VALUE!"]


def test_a_code_for_missing_is_not_a_negative_grade():
    truth = column(["Sick", "Sick", "Sick", "Healthy", "Healthy", "Sick"])
    assert udfs.SENSITIVITY(column([5, 4, 3, 1, 2, 1]), truth, [[4, 5]]) == 0.5
    assert udfs.SENSITIVITY(column([5, 4, 3, 1, 2, -9]), truth, [[4, 5]]) == "#VALUE!"
