import io
from random import Random
from statistics import mean, stdev

import openpyxl
import pytest

from xladdin import studies, udfs
from xladdin.errors import UserError

PAIRS = "id,x,y\n1,10,12\n2,20,21\n3,31,35\n4,44,41\n5,50,58\n6,61,60\n"


def run(text, name, by=None, **given):
    return studies.run(name, studies.DataFile("study.csv", text.encode()), given, by)


@pytest.mark.parametrize("name", ["ROC_AUC", "ROC_REPORT"])
def test_a_misspelt_subgroup_is_named_beside_the_subgroups(name):
    study = run("x,d,Sex\n" + "1,0,Female\n2,1,Female\n" * 4 + "3,1,Femal\n", name, "Sex", scores="x", truth="d")
    caution = '"Femal" (1) and "Female" (8) count as different subgroups'
    sheet = openpyxl.load_workbook(io.BytesIO(studies.as_workbook(study)))["Subgroups"]
    assert caution in studies.as_text(study).partition("Subgroups")[2]
    assert any(caution in str(cell.value) for cell in sheet["A"])


@pytest.mark.parametrize("foot", ["\nMedian,37.5,38\n", "Mean (all),36,38\nSD,19,19\nMin,10,12\nMax,61,60\n"])
def test_a_summary_under_the_data_is_never_a_subject(foot):
    with pytest.raises(UserError, match=r"row \d: .Me.* is not a subject"):
        run(PAIRS + foot, "BLAND_ALTMAN", first="x", second="y")


def test_a_grade_called_average_is_a_subject():
    text = "Quality,x,y\nGood,1,2\nAverage,4,3\nPoor,5,7\nAverage,8,9\n"
    assert run(text, "BLAND_ALTMAN", first="x", second="y").parts[0].result.subjects == 4


def test_a_rater_cannot_be_given_twice():
    with pytest.raises(UserError, match="given twice"):
        run(PAIRS, "ICC_REPORT", ratings="x,y,X")


def test_a_labs_bound_has_the_decimal_mark_of_its_column():
    text = "x;d\n1,5;1\n<0,5;1\n>1.000;1\n0,7;0\n1.200,5;1\n"
    assert run(text, "SENSITIVITY", test="x", test_positive=">=100", truth="d").parts[0].result == 2 / 4


def test_a_missing_code_with_a_decimal_comma_is_not_taken_for_two_codes():
    text = "x;d\n1,5;1\n99,9;0\n9;1\n0,7;0\n"
    with pytest.raises(UserError, match=r'Write 99\.9, or "99, 9"'):
        run(text, "ROC_AUC", scores="x", truth="d", missing="99,9")
    assert run(text, "ROC_AUC", scores="x", truth="d", missing="99.9").parts[0].result == 1


def test_a_column_with_a_percent_sign_on_some_numbers_is_refused():
    with pytest.raises(UserError, match="row 3: 20 has no % sign"):
        run("x,d\n70%,1\n20,0\n0,0\n", "ROC_AUC", scores="x", truth="d")
    assert run("x,d\n70%,1\n20%,0\n0,0\n", "ROC_AUC", scores="x", truth="d").parts[0].result == 1


def test_a_forest_plot_of_differences_shows_zero():
    text = "x,y,g\n" + "10,20,a\n20,31,a\n30,42,b\n40,50.5,b\n" * 5
    forest = run(text, "BLAND_ALTMAN", "g", first="x", second="y").charts[-1]
    assert forest.x.low < 0 < forest.x.high
    assert "Zero" in [series.name for series in forest.series]


def pressures(seed=1):
    random = Random(seed)
    return [[round(true + random.gauss(0, 5), 1) for _ in "xy"] for true in (random.gauss(130, 18) for _ in range(60))]


def with_ids(rows):
    return "id,x,y\n" + "".join(f"P{number},{x},{y}\n" for number, (x, y) in enumerate(rows, 1))


@pytest.mark.parametrize("foot", ["Mittelwert,131,132\nStandardabw.,17,18\n", "\nÉcart type,17,18\n", ",131,132\n"])
def test_a_row_at_the_foot_that_has_no_id_like_the_others_is_refused_in_any_language(foot):
    with pytest.raises(UserError, match=r"row 6[23]: .* give it an id"):
        run(with_ids(pressures()) + foot, "BLAND_ALTMAN", first="x", second="y")


@pytest.mark.parametrize("summaries", [[mean], [stdev], [mean, stdev]])
def test_a_mean_or_an_sd_that_is_rounded_like_the_data_is_refused_in_a_range(summaries):
    rows = pressures()
    foot = [[round(summary(column), 1) for column in zip(*rows, strict=True)] for summary in summaries]
    assert "the mean or the SD" in udfs.ICC_REPORT(rows + foot)[0][0]


def test_real_subjects_are_not_taken_for_a_summary():
    assert all(isinstance(udfs.ICC(pressures(seed), "2,1"), float) for seed in range(300))


def test_a_row_of_units_without_brackets_is_no_subject():
    text = with_ids(pressures()).replace("\n", "\n,mmHg,µg/L\n", 1)
    assert "In 60 subjects," in run(text, "BLAND_ALTMAN", first="x", second="y").parts[0].summary


@pytest.mark.parametrize("note", ["not done", "n.d.", "unknown", "nicht gemacht"])
def test_a_note_among_yes_and_no_is_not_silently_a_third_rating(note):
    text = "a,b\n" + "yes,yes\n" * 6 + "no,no\n" * 6 + "yes,no\nno,yes\n" * 2 + f"yes,{note}\n" * 3
    with pytest.raises(UserError, match=f'row 18: "{note}"'):
        run(text, "KAPPA", first="a", second="b")
    assert run(text, "KAPPA", first="a", second="b", missing=note).parts[0].result == 0.5
    assert (
        run(text, "KAPPA_REPORT", first="a", second="b", categories=f"yes; no; {note}").parts[0].result.subjects == 19
    )


def test_a_third_rating_that_both_raters_use_counts():
    assert (
        run("a,b\nyes,yes\nno,no\nunsure,unsure\nno,unsure\n", "OBSERVED_AGREEMENT", first="a", second="b")
        .parts[0]
        .result
        == 3 / 4
    )


def test_leaving_out_results_beyond_a_limit_gets_a_caution():
    study = run("x,d\n<0.01,0\n<0.01,0\n0.2,0\n0.5,1\n", "ROC_REPORT", scores="x", truth="d", missing="<0.01")
    assert "x has 2 results beyond a limit" in study.parts[0].cautions[0]
    assert study.parts[0].result.subjects == 2, "A truth of 0 is below 0.01 too, and is not missing."


def test_the_column_whose_positive_label_is_unclear_is_named_with_its_setting():
    text = "Schnelltest,Infarkt\npositiv,ja\nnegativ,nein\nnegativ,ja\n"
    given = {"test": "Schnelltest", "truth": "Infarkt", "test_positive": "“positiv”"}
    with pytest.raises(UserError, match='in the column "Infarkt", in the setting "truth positive"'):
        run(text, "SENSITIVITY", **given)
    assert run(text, "SENSITIVITY", **given, truth_positive="ja").parts[0].result == 1 / 2


def test_raters_who_write_in_two_languages_are_told_so():
    with pytest.raises(UserError, match="no label in common"):
        run("a,b\n" + "yes,ja\nno,nein\n" * 5, "KAPPA", first="a", second="b")
