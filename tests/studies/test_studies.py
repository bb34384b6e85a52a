import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import openpyxl
import pytest
from click.testing import CliRunner

from tests.addin.schema import schema_faults
from xladdin import studies
from xladdin.cli import cli
from xladdin.errors import UserError

CLINIC = """Clinic of 2027

No;Ferritin;Hb 1;Hb 2;Anaemic;Reader A;Reader B;Reader C;Sex
1;8,5;9,1;9,4;yes;3;3;2;F
2;12;10,2;10,1;yes;2;3;2;f
3;40;11,5;11,1;yes;2;2;2;M
4;NA;10,8;11,4;yes;3;2;3;M
5;30,5;12,9;13,3;no;1;1;1;F
6;90;14,1;13,6;no;1;2;1;F
7;55;13,3;13,4;no;2;1;1;M
8;120;15,2;15,6;no;1;1;2;
9;;;;;;;;M
"""
DATA = studies.DataFile("clinic.csv", CLINIC.encode())
ROC = {"scores": "ferritin", "truth": "Anaemic", "direction": "lower", "missing": "NA"}
CUT = {"test": "Ferritin", "test_positive": "<35", "truth": "Anaemic", "missing": "NA"}
EVERY_ARGUMENT = {
    **ROC,
    **CUT,
    **{"scores1": "Hb 1", "scores2": "Hb 2", "first": "Reader A", "second": "Reader B", "values": "Hb 1"},
    **{"test1": "Hb 1", "test1_positive": "<11", "test2": "Hb 2", "test2_positive": "<11"},
    **{"ratings": "Reader A,Reader B, Reader C", "form": "2,1", "kappa": "0.4", "measure": "auc", "expected": "0.8"},
    **{"sensitivity": "0.6", "specificity": "80%", "prevalence": "0.1", "half_width": "0.1"},
}
SPECIAL = {"CLASSIFY": {"positive": "<11"}, "MCNEMAR": {"first_positive": "2,3", "second_positive": ["2", "3"]}}


def shown(part):
    return {row[0]: row[1:] for grid in part.grids for row in grid.shown}


def command(tmp_path, *arguments):
    (tmp_path / "clinic.csv").write_text(CLINIC, encoding="utf-8")
    name, *options = arguments
    return CliRunner().invoke(cli, ["stats", name, str(tmp_path / "clinic.csv"), *options], catch_exceptions=False)


def test_a_file_lists_its_titles_and_a_columns_labels():
    assert DATA.titles == ["No", "Ferritin", "Hb 1", "Hb 2", "Anaemic", "Reader A", "Reader B", "Reader C", "Sex"]
    assert (DATA.labels("Sex"), DATA.labels("Reader A")) == (["F", "M"], ["1", "2", "3"])


def test_an_analysis_says_which_arguments_are_columns_and_what_can_be_chosen():
    parameters = {each.name: each for each in studies.ANALYSES["ROC_REPORT"].parameters}
    assert [name for name, each in parameters.items() if each.takes == "column" and each.required] == [
        "scores",
        "truth",
    ]
    assert (parameters["direction"].choices, parameters["truth_positive"].classifies) == (("higher", "lower"), "truth")


@pytest.mark.parametrize("analysis", studies.ANALYSES.values(), ids=studies.ANALYSES)
def test_every_function_runs_by_subgroup_and_can_be_shown_in_every_form(analysis):
    given = {each.name: EVERY_ARGUMENT.get(each.name) for each in analysis.parameters} | SPECIAL.get(analysis.name, {})
    study = studies.run(analysis.name, DATA if analysis.needs_data else None, given, by="Sex")
    assert study.parts[0].grids[0].rows
    assert len(study.parts) == (4 if analysis.needs_data else 1)
    assert study.parts[0].grids[0].shown[0][-1] in studies.as_text(study)
    book = openpyxl.load_workbook(io.BytesIO(studies.as_workbook(study)))
    assert ("Charts" in book) == analysis.is_report
    for chart in study.charts:
        assert chart.title in "".join(ElementTree.fromstring(studies.as_svg(chart)).itertext())


def test_a_report_reads_decimal_commas_and_counts_every_excluded_row():
    (whole,) = studies.run("ROC_REPORT", DATA, ROC).parts
    assert whole.result.headline[0].estimate.value == 11 / 12
    assert whole.summary.startswith(
        "In 7 subjects (excluding 2 with missing data), 3 with the condition, the AUC of Ferr"
    )


def test_each_subgroup_has_its_own_result_or_says_why_not():
    study = studies.run("DIAGNOSTIC_REPORT", DATA, CUT, by="sex")
    counts = {part.title: [shown(part)[name][1] for name in ("Sensitivity", "Specificity")] for part in study.parts}
    assert counts == {
        "All subjects": ["2/3", "3/4"],
        "Sex: F": ["2/2", "1/2"],
        "Sex: M": ["0/1", "1/1"],
        "Sex is missing": ["0/0", "1/1"],
    }
    study = studies.run("ROC_REPORT", DATA, ROC, by="Sex")
    assert "both positive and negative" in study.parts[-1].refusal
    assert study.overview.shown[-1] == ["Sex is missing", "", "no result"]


def test_a_title_that_is_also_a_rating_is_not_counted():
    data = studies.DataFile("f.csv", b"A,B\nrare,odd\nA,A\nA,B\nB,B\n")
    assert shown(studies.run("KAPPA_REPORT", data, {"first": "A", "second": "B"}).parts[0])["Rows used (n)"][0] == "4"


@pytest.mark.parametrize(
    ("name", "given", "words"),
    [
        ("ROC_REPORT", ROC | {"missing": ""}, 'clinic.csv, row 7: "NA" is not a number.*list it in missing'),
        ("ROC_REPORT", ROC | {"scores": "Iron"}, 'no column headed "Iron".*Its columns are "No", "Ferritin"'),
        ("ROC_REPORT", ROC | {"truth": None}, "needs truth"),
        ("ROC_REPORT", ROC | {"scores": ["Hb 1", "Hb 2"]}, "takes one scores"),
        ("ROC_REPORT", ROC | {"weights": "linear"}, 'takes no "weights"'),
        ("DIAGNOSTIC_REPORT", CUT | {"test_positive": None}, '"Ferritin", in the setting "test positive"'),
        ("DIAGNOSTIC_REPORT", CUT | {"test_positive": "<30,5"}, "comma"),
    ],
)
def test_a_mistake_is_named_with_its_row_in_the_file(name, given, words):
    with pytest.raises(UserError, match=words):
        studies.run(name, DATA, given)


def test_too_many_subgroups_are_refused():
    data = studies.DataFile("f.csv", ("id,a,b\n" + "".join(f"{n},{n % 2},{n % 2}\n" for n in range(60))).encode())
    with pytest.raises(UserError, match="60 different values"):
        studies.run("KAPPA", data, {"first": "a", "second": "b"}, by="id")


def test_a_sheet_can_be_chosen():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, second in (("Old", 0), ("New", 1)):
        for row in [("a", "b"), (1, second), (0, 1 - second)]:
            (book[title] if title in book else book.create_sheet(title)).append(row)
    book.save(saved)
    study = studies.run("ACCURACY", studies.DataFile("f.xlsx", saved.getvalue(), "new"), {"test": "a", "truth": "b"})
    assert study.parts[0].result == 1


def test_the_charts_show_the_data():
    roc, by_sex, forest = studies.run("ROC_REPORT", DATA, ROC, by="Sex").charts
    assert roc.series[0].points[:5] == [(0, 0), (0, 1 / 3), (0, 2 / 3), (0.25, 2 / 3), (0.25, 1)]
    assert [series.name[:6] for series in by_sex.legend] == ["Sex: F", "Sex: M"]
    assert [series.points[0][0] for series in forest.series if series.drawn == "squares"] == [1, 1, 11 / 12]
    (agreement,) = studies.run("BLAND_ALTMAN", DATA, {"first": "Hb 1", "second": "Hb 2"}).charts
    assert agreement.series[0].points[0] == pytest.approx((9.25, -0.3))
    (predictive,) = studies.run("DIAGNOSTIC_REPORT", DATA, CUT).charts
    assert dict(predictive.series[0].points)[0.5] == pytest.approx(8 / 11)


def test_the_workbook_is_valid_and_its_charts_are_drawn_from_its_cells(tmp_path):
    study = studies.run("ROC_REPORT", DATA, ROC, by="Sex")
    content = studies.as_workbook(study)
    assert schema_faults(tmp_path / "roc.xlsx", content) == []
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert book.sheetnames[:3] == ["Subgroups", "Charts", "All subjects"]
    assert any(cell.value == pytest.approx(11 / 12) for row in book["All subjects"] for cell in row)
    for native, chart in zip(book["Charts"]._charts, study.charts, strict=True):
        sources = (native.series[0].xVal, native.series[0].yVal)
        x, y = (openpyxl.utils.rows_from_range(source.numRef.f.split("!")[1]) for source in sources)
        points = [(book["Chart data"][a].value, book["Chart data"][b].value) for (a,), (b,) in zip(x, y, strict=True)]
        assert points == [pytest.approx(point) for point in chart.series[0].points]


def test_the_users_text_stays_text_in_the_workbook_and_the_picture():
    rows = "".join(f"{n},{n % 2},{group}\n" for group in ("<b>&", "a/b", "a:b") for n in range(4))
    data = studies.DataFile("f.csv", f"=1+1,t,=A1\n{rows}".encode())
    study = studies.run("ROC_REPORT", data, {"scores": "=1+1", "truth": "t"}, by="=A1")
    book = openpyxl.load_workbook(io.BytesIO(studies.as_workbook(study)))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert len(book.sheetnames) == 7
    assert "=A1: <b>&" in "".join(ElementTree.fromstring(studies.as_svg(study.charts[-1])).itertext())


def test_the_command_prints_the_table_and_writes_the_workbook(tmp_path):
    options = [text for name, value in ROC.items() for text in (f"--{name}", value)]
    result = command(tmp_path, "roc_report", *options, "--out", str(tmp_path / "roc.xlsx"))
    assert re.search(r"^AUC +0\.92 \(", result.output, re.MULTILINE)
    assert "Charts" in openpyxl.load_workbook(tmp_path / "roc.xlsx")


def test_the_command_never_writes_over_its_data(tmp_path):
    path = tmp_path / "data.xlsx"
    path.write_text(CLINIC, encoding="utf-8")
    for out, words in ((path, "would replace the data"), (tmp_path / "out.csv", "must end in .xlsx")):
        arguments = ["stats", "KAPPA", str(path), "--first", "Reader A", "--second", "Reader B", "--out", str(out)]
        assert words in str(CliRunner().invoke(cli, arguments).exception)
    assert path.read_text(encoding="utf-8") == CLINIC


def test_a_function_of_numbers_needs_no_file():
    arguments = ["stats", "PPV_AT", "--sensitivity", "0.6", "--specificity", "0.8", "--prevalence", "10%"]
    assert CliRunner().invoke(cli, arguments).output.split()[-1] == "0.25"


def test_the_main_help_loads_no_function():
    script = (
        "import sys, xladdin.cli as c; c.cli(['--help'], standalone_mode=False); print('xladdin.udfs' in sys.modules)"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "stats " in output
    assert output.split()[-1] == "False"
