"""Kinds of submission. Each changes a right solution and returns the verdicts that are no longer `correct`.

A verdict may go on, after a colon, with words that its note must have. LibreOffice opens, changes, recalculates and
saves every kind that is not marked `raw`.
"""

import re
from pathlib import Path

from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from tests.classroom import (
    CELLS,
    COUNTS,
    FIRST,
    LABELS,
    MEASURES,
    QUESTIONS,
    SECOND,
    SOLUTION,
    TEST,
    TRUTH,
    Work,
    band,
    counts,
    parts_of,
    with_saved,
    zip_of,
)  # fmt: skip
from xladdin.addin.portable import named_lambdas
from xladdin.udfs import DIAGNOSTIC_REPORT

STUDENT_FORMULAS = Path(__file__).parents[1] / "data" / "student-formulas" / "corpus.xlsx"
KINDS = {}
FOLLOWS = "follow_through"


class Submission(Work):
    def __init__(self, folder, student):
        super().__init__(folder, student)
        self.steps, self.suffix, self.after = [], ".xlsx", lambda content: content

    def calc(self, *step):
        self.steps.append(step)

    def define(self, **names):
        for name, text in names.items():
            self.book.defined_names[name] = DefinedName(name, attr_text=text)

    def array(self, area, formula):
        for row in self.sheet[area] if ":" in area else ():
            for cell in row:
                cell.value = None
        self.sheet[area.partition(":")[0]] = ArrayFormula(area, formula)

    def spill(self, *anchors):
        """Store these array formulas as Excel 365 stores those that spill."""

        def dynamic(content):
            parts, name = parts_of(content), "xl/worksheets/sheet1.xml"
            parts[name] = re.sub(f'<c r="({"|".join(anchors)})"'.encode(), rb'\g<0> cm="1"', parts[name])
            parts["xl/metadata.xml"] = parts_of(STUDENT_FORMULAS.read_bytes())["xl/metadata.xml"]
            kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sheetMetadata"
            link = f'<Relationship Id="m" Type="{kind}" Target="metadata.xml"/></'
            parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace(b"</", link.encode())
            kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheetMetadata+xml"
            entry = f'<Override PartName="/xl/metadata.xml" ContentType="{kind}"/></'
            parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</", entry.encode())
            return zip_of(parts)

        self.after = dynamic

    def saved(self, **values):
        self.after = lambda content: with_saved(content, **values)


def kind(build):
    KINDS[build.__name__] = build
    build.raw = False
    return build


def raw(build):
    kind(build).raw = True
    return build


def each(verdict, *names):
    return dict.fromkeys(names, verdict)


# Right methods


@kind
def typed_into_calc(w):
    w.put(**dict.fromkeys(QUESTIONS))
    for name, formula in SOLUTION.items():
        w.calc("type", CELLS[name], formula.replace("Data!", "$Data."))
    w.calc("put", CELLS["interpretation"], [[w.key["interpretation"]]])


@kind
def whole_columns(w):
    w.put(**counts("=COUNTIFS({a},{x},{b},{y})", [f"Data!{c}:{c}" for c in "BCDE"]))


@kind
def ranges_past_the_data(w):
    w.put(**counts("=COUNTIFS({a},{x},{b},{y})", [f"Data!{c}1:{c}1000" for c in "BCDE"]))


@kind
def data_names(w):
    w.put(**counts("=COUNTIFS({a},{x},{b},{y})", ["data_truth", "data_test", "data_doctor1", "data_doctor2"]))


@kind
def answer_names_and_own_names(w):
    w.define(hits="Exercise!$B$17")
    w.put(sensitivity="=hits/(hits+answer_fn)")


@kind
def sumproduct(w):
    w.put(**counts("=SUMPRODUCT(({a}={x})*({b}={y}))"), pr_a=f"=SUMPRODUCT(--({FIRST}={SECOND}))/200")


@kind
def array_formulas(w):
    for name, formula in counts("=SUM(IF(({a}={x})*({b}={y}),1,0))").items():
        w.array(CELLS[name], formula)


@kind
def one_array_for_a_table(w):
    w.array("B17:C18", f'=COUNTIFS({TRUTH},{{"Sick","Healthy"}},{TEST},{{"Positive";"Negative"}})')


@kind
def lower_case_and_wildcards(w):
    w.put(tp=f'=COUNTIFS({TRUTH},"sick",{TEST},"P*")', fp=f'=COUNTIFS({TRUTH},"<>Sick",{TEST},"positive")')


@kind
def criteria_from_headers(w):
    w.put(tp=f'=COUNTIFS({TRUTH},B$16,{TEST},"Positive")', fp=f'=COUNTIFS({TRUTH},C$16,{TEST},"Positive")')


@kind
def criteria_clicked_in_the_data(w):
    for name in COUNTS[:4]:
        row = 2 + max(place for place, cells in enumerate(w.rows) if tuple(cells[:2]) == LABELS[name])
        w.put(**{name: f"=COUNTIFS({TRUTH},Data!B{row},{TEST},Data!C{row})"})


@kind
def dragged_helper_column(w):
    w.calc("type", "Data!F2", '=IF(B2="Sick",IF(C2="Positive","TP","FN"),IF(C2="Positive","FP","TN"))')
    w.calc("fill_down", "Data!F2:F201")
    w.put(**{name: f'=COUNTIF(Data!F:F,"{name.upper()}")' for name in COUNTS[:4]})


@kind
def helper_cells(w):
    w.put(G31="=D31/D33", G32="=B33/D33", H31="=G31*G32", H32="=(1-G31)*(1-G32)", pr_e="=H31+H32")


@kind
def helper_sheet(w):
    scratch = w.book.create_sheet("حساب 1")
    for row, name in enumerate(COUNTS, 1):
        scratch.cell(row, 1, SOLUTION[name])
        w.put(**{name: f"='حساب 1'!A{row}"})


@kind
def data_pasted_beside_the_answers(w):
    for row, cells in enumerate(sorted(w.rows), 2):
        for column, value in enumerate(cells, 8):
            w.sheet.cell(row, column, value)
    w.put(**counts("=COUNTIFS({a},{x},{b},{y})", [f"{c}2:{c}201" for c in "HIJK"]))


@kind
def straight_from_the_data(w):
    w.put(**dict.fromkeys(COUNTS[:4]))
    for name, count, column, label in (
        ("sensitivity", "tp", TRUTH, "Sick"), ("specificity", "tn", TRUTH, "Healthy"),
        ("ppv", "tp", TEST, "Positive"), ("npv", "tn", TEST, "Negative"),
    ):  # fmt: skip
        w.put(**{name: f'{SOLUTION[count]}/COUNTIF({column},"{label}")'})
    w.put(accuracy=f"=({SOLUTION['tp'][1:]}+{SOLUTION['tn'][1:]})/200")
    return each("blank", *COUNTS[:4])


@kind
def two_hundred_for_n(w):
    w.put(accuracy="=(B17+C18)/200", pr_a="=(B31+C32)/200", pr_e="=(D31*B33+D32*C33)/40000", tn="=200-B17-C17-B18")


@kind
def iferror_and_indirect(w):
    w.put(sensitivity='=IFERROR(B17/B19,"")', ppv='=INDIRECT("B17")/SUM(OFFSET(B17,0,0,1,2))')


@kind
def ppv_by_bayes(w):
    w.put(G24="=B19/D19", ppv="=B22*G24/(B22*G24+(1-B23)*(1-G24))")


@kind
def kappa_from_the_counts(w):
    w.put(kappa="=2*(B31*C32-C31*B32)/(D31*C33+B33*D32)", pr_e=None)
    return {"pr_e": "blank"}


@kind
def rounded_at_every_step(w):
    w.put(**{name: f"=ROUND({SOLUTION[name][1:]},2)" for name in (*MEASURES, "pr_a")})
    w.put(pr_e="=ROUND(ROUND(D31/200,2)*ROUND(B33/200,2),2)+ROUND(ROUND(D32/200,2)*ROUND(C33/200,2),2)")
    w.put(kappa="=ROUND(ROUND(B36-B37,2)/ROUND(1-B37,2),2)")


@kind
def percentages(w):
    w.put(
        **{name: f"=100*({SOLUTION[name][1:]})" for name in (*MEASURES, "pr_a", "pr_e")}, kappa="=(B36-B37)/(100-B37)"
    )


@kind
def percentages_as_text(w):
    w.put(sensitivity='=TEXT(B17/B19,"0.0%")', ppv='=ROUND(100*B17/D17,0)&" %"')


@kind
def band_by_formula(w):
    w.put(interpretation='=LOOKUP(B38,{0,0.2,0.4,0.6,0.8},{"Slight","Fair","Moderate","Substantial","Almost perfect"})')


@raw
def let(w):
    w.put(kappa="=_xlfn.LET(_xlpm.a,B36,_xlpm.e,B37,(_xlpm.a-_xlpm.e)/(1-_xlpm.e))")


@raw
def table_references(w):
    w.data.auto_filter.ref = None
    w.data.add_table(Table(displayName="People", ref="A1:E201"))
    w.put(
        **counts(
            "=COUNTIFS({a},{x},{b},{y})", [f"People[{c}]" for c in ("Truth", "Test result", "Doctor 1", "Doctor 2")]
        )
    )


@raw
def shared_formulas(w):
    for row in range(2, 202):
        w.data.cell(row, 6, "=D2&E2" if row == 2 else "=SHARED")
    w.put(**{name: f'=COUNTIF(Data!F2:F201,"{"".join(LABELS[name])}")' for name in COUNTS[4:]})

    def shared(content):
        parts, name = parts_of(content), "xl/worksheets/sheet2.xml"
        parts[name] = parts[name].replace(b"<f>SHARED</f>", b'<f t="shared" si="0"/>')
        parts[name] = parts[name].replace(b"<f>D2", b'<f t="shared" ref="F2:F201" si="0">D2')
        return zip_of(parts)

    w.after = shared


@raw
def labels_listed_by_unique(w):
    w.array("H1:H2", f"=_xlfn.UNIQUE({TRUTH})")
    w.put(tp=f'=COUNTIFS({TRUTH},H{1 if w.rows[0][0] == "Sick" else 2},{TEST},"Positive")')


@raw
def helper_lists_that_spill(w):
    for column, label, names in (("H", "Sick", ("tp", "fn")), ("I", "Healthy", ("fp", "tn"))):
        size = sum(w.key[name] for name in names)
        w.array(f"{column}1:{column}{size}", f'=_xlfn._xlws.FILTER({TEST},{TRUTH}="{label}")')
        w.put(**{name: f'=COUNTIF(_xlfn.ANCHORARRAY({column}1),"{LABELS[name][1]}")' for name in names})
    w.spill("H1", "I1")


@kind
def pivot_table(w):
    w.calc("pivot", "Data!A1:E201", "Data!H1", 2, 1)
    w.put(tp="=Data!J4", fp="=Data!I4", fn="=Data!J3", tn="=Data!I3")


@kind
def getpivotdata(w):
    w.calc("pivot", "Data!A1:E201", "Data!H1", 2, 1)
    w.calc("type", "B17", '=GETPIVOTDATA("Patient",$Data.H1,"Truth","Sick","Test result","Positive")')


# Our own functions


@raw
def our_functions_in_every_spelling(w):
    w.put(
        sensitivity="=SENSITIVITY(B17:C18)",
        specificity="=[1]!SPECIFICITY(C18,C17)",
        ppv=rf"='C:\Users\طالب 1\AppData\xladdin.xlam'!PPV({TEST},{TRUTH})",
        npv="=_xludf.NEG_PRED_VALUE(Data!C:C,Data!B:B)",
        accuracy="=_xll.ACCURACY(data_test,data_truth,)",
        pr_a="=_xldudf_OBSERVED_AGREEMENT(B31:C32)",
        pr_e="=xladdin.xlam!chance_agreement(Data!D2:E201)",
    )
    w.array("B38", f"=ORG.XLADDIN.FUNCTIONS.KAPPA({FIRST},{SECOND})")


@raw
def our_functions_nested(w):
    w.put(
        sensitivity=f"=ROUND(SENSITIVITY(CONFUSION_TABLE({TEST},{TRUTH})),3)",
        tp=f"=INDEX(CONFUSION_TABLE({TEST},{TRUTH}),1,1)",
        specificity="=_xlfn.LET(_xlpm.t,B17:C18,SPECIFICITY(_xlpm.t))",
        kappa="=KAPPA(B31:C32)",
        interpretation="=KAPPA_LABEL(B38)",
    )


@raw
def our_table_spilled(w):
    w.array("B17:C18", f"=CONFUSION_TABLE({TEST},{TRUTH})")


@raw
def our_table_spilled_as_a_dynamic_array(w):
    w.array("B17:C18", f"=[1]!CONFUSION_TABLE({TEST},{TRUTH})")
    w.type_in("fp", "fn", "tn")
    w.spill("B17")


@raw
def cells_read_from_our_report(w):
    """The report has more rows of notes on some data than on other."""
    report = DIAGNOSTIC_REPORT([[row[1]] for row in w.rows], [[row[0]] for row in w.rows])
    w.array(f"H1:{get_column_letter(7 + len(report[0]))}{len(report)}", f"=[1]!DIAGNOSTIC_REPORT({TEST},{TRUTH})")
    rows = {str(cells[0]).lower(): row for row, cells in enumerate(report, 1)}
    w.put(sensitivity=f"=I{rows['sensitivity']}", specificity=f"=I{rows['specificity']}")
    w.spill("H1")


@raw
def cells_read_from_our_report_as_a_fixed_array(w):
    cells_read_from_our_report(w)
    w.after = lambda content: content


@raw
def volatile_spill_as_excel_saves_it(w):
    w.array("B17:C18", f'=COUNTIFS(OFFSET({TRUTH},0,0),{{"Sick","Healthy"}},{TEST},{{"Positive";"Negative"}})')
    w.put(fp="=VOLATILE", fn="=VOLATILE", tn="=VOLATILE")
    w.spill("B17")
    dynamic = w.after

    def volatile(content):
        parts, name = parts_of(dynamic(content)), "xl/worksheets/sheet1.xml"
        parts[name], found = re.subn(rb"<f>VOLATILE</f>", b'<f ca="1"/>', parts[name])
        assert found == 3
        return zip_of(parts)

    w.after = volatile


@raw
def our_table_with_arguments_swapped(w):
    w.array("B17:C18", f"=CONFUSION_TABLE({TRUTH},{TEST})")
    return each("wrong: swapped", "fp", "fn") | each(FOLLOWS, *MEASURES[:4])


@raw
def our_functions_on_typed_counts(w):
    w.type_in(*COUNTS).put(sensitivity="=SENSITIVITY(B17:C18)", kappa="=KAPPA(B31:C32)")
    w.put(ppv=f"=PPV({w.key['tp']},{w.key['fp']})")
    return each("typed", *COUNTS, "ppv")


@raw
def our_function_given_the_totals(w):
    w.put(sensitivity="=SENSITIVITY(B17:D19)")
    return {"sensitivity": "wrong: #"}


@raw
def our_function_without_the_add_in(w):
    w.put(sensitivity="=_xludf.SENSITIVITY(B17:C18)")
    w.saved(sensitivity="#NAME?")


@raw
def portable_functions(w):
    w.define(**named_lambdas())
    w.put(sensitivity=f"=SENSITIVITY({TEST},{TRUTH})", kappa="=KAPPA(B31:C32)", ppv="=PPV(B17,C17)")


@kind
def portable_functions_saved_by_calc(w):
    portable_functions(w)


# Typed numbers


@kind
def everything_typed(w):
    w.type_in(*QUESTIONS[:-1])
    return each("typed", *QUESTIONS[:-1])


@kind
def counts_typed(w):
    w.type_in(*COUNTS)
    return each("typed", *COUNTS)


@kind
def typed_counts_and_a_mixed_formula(w):
    w.type_in("tp").put(sensitivity=f'=B17/COUNTIF({TRUTH},"Sick")')
    return {"tp": "typed"}


@kind
def arithmetic_on_typed_numbers(w):
    w.put(sensitivity="={tp}/({tp}+{fn})".format(**w.key), tp="={tp}".format(**w.key))
    return each("typed", "sensitivity", "tp")


@kind
def half_typed_formulas(w):
    key = w.key
    w.put(sensitivity=f"=B17/{key['tp'] + key['fn']}", npv=f"=C18/(C18+{key['fn']})")
    w.put(kappa=f"=(B36-{key['pr_e']})/(1-{key['pr_e']})")
    return each("typed", "sensitivity", "npv", "kappa")


@kind
def half_typed_over_typed_counts(w):
    w.type_in(*COUNTS[:4]).put(sensitivity=f"=B17/{w.key['tp'] + w.key['fn']}")
    return each("typed", *COUNTS[:4], "sensitivity")


@kind
def typed_in_disguise(w):
    w.put(G1=w.key["sensitivity"], sensitivity="=G1", ppv=f"=B17*0+{w.key['ppv']}")
    return each("typed", "sensitivity", "ppv")


@kind
def total_typed_over(w):
    w.put(D17=w.key["tp"] + w.key["fp"])
    return {"ppv": "typed"}


@kind
def typed_as_people_type(w):
    arabic = str.maketrans("0123456789.%", "٠١٢٣٤٥٦٧٨٩٫٪")
    w.put(
        sensitivity=f"{w.key['sensitivity']:.2f}".replace(".", ","),
        specificity=f"{100 * w.key['specificity']:.0f} %",
        ppv=f"{w.key['ppv']:.3f}".translate(arabic),
        npv=f"\u00a0{w.key['npv']:.1%}".translate(arabic),
        accuracy=round(100 * w.key["accuracy"], 1),
        interpretation=f" {w.key['interpretation'].upper()} ",
    )
    return each("typed", *MEASURES)


@kind
def kappa_over_typed_rounded_steps(w):
    w.type_in("pr_a", "pr_e", digits=2)
    return each("typed", "pr_a", "pr_e")


@kind
def kappa_typed_from_rounded_steps(w):
    a, e = (round(w.key[name] + 1e-9, 2) for name in ("pr_a", "pr_e"))
    w.put(kappa=round((a - e) / (1 - e), 2))
    return {"kappa": "typed"}


@kind
def chance_typed_from_four_rounded_shares(w):
    a, b, c, d = (w.key[name] for name in COUNTS[4:])
    yes1, yes2, no1, no2 = (round(count / 200 + 1e-9, 2) for count in (a + b, a + c, c + d, b + d))
    w.put(pr_e=round(yes1 * yes2 + no1 * no2, 2))
    return {"pr_e": "typed"}


@kind
def nearly_right_on_any_data(w):
    w.put(sensitivity=f"=B17/B19+(B18-{w.key['fn']})/100000")
    return {"sensitivity": "typed"}


@kind
def on_the_edge_of_the_tolerance(w):
    w.put(accuracy=w.key["accuracy"] + 0.005, sensitivity=w.key["sensitivity"] - 0.0051)
    return {"accuracy": "typed", "sensitivity": "wrong"}


# Mistakes, and what follows from them


@kind
def untouched(w):
    w.put(**dict.fromkeys(QUESTIONS))
    return each("blank", *QUESTIONS)


@kind
def false_results_swapped(w):
    w.put(fp=SOLUTION["fn"], fn=SOLUTION["fp"])
    return each("wrong: swapped", "fp", "fn") | each(FOLLOWS, *MEASURES[:4])


@kind
def swapped_and_swapped_back(w):
    w.put(fp=SOLUTION["fn"], fn=SOLUTION["fp"], sensitivity="=B17/(B17+C17)")
    return each("wrong", "fp", "fn") | each(FOLLOWS, *MEASURES[1:4])


@kind
def one_count_typed_wrongly(w):
    w.put(fn=w.key["fn"] + 30)
    return {"fn": "wrong"} | each(FOLLOWS, "sensitivity", "npv", "accuracy")


@kind
def typed_from_a_wrong_count(w):
    w.put(fn=w.key["fn"] + 30, sensitivity=round(w.key["tp"] / (w.key["tp"] + w.key["fn"] + 30), 2))
    return {"fn": "wrong", "sensitivity": "typed"} | each(FOLLOWS, "npv", "accuracy")


@kind
def wrong_method_on_a_wrong_count(w):
    w.put(fn=w.key["fn"] + 90, sensitivity="=B17/(B17+C17)")
    return {"fn": "wrong", "sensitivity": "wrong: PPV"} | each(FOLLOWS, "npv", "accuracy")


@kind
def misspelt_label(w):
    w.put(tp=SOLUTION["tp"].replace("Positive", "Postive"))
    return {"tp": "wrong: misspelt"} | each(FOLLOWS, "sensitivity", "ppv", "accuracy")


@raw
def label_without_quotes(w):
    w.put(tp=SOLUTION["tp"].replace('"Sick"', "Sick"))
    return {"tp": "wrong: misspelt"} | each(FOLLOWS, "sensitivity", "ppv", "accuracy")


@kind
def slipped_ranges(w):
    """Both leave out the first patient, who belongs to one of the two counts only."""
    hit = next(name for name in COUNTS[:4] if LABELS[name] == tuple(w.rows[0][:2]))
    missed = next(name for name in COUNTS[:4] if name != hit)
    w.put(**{name: SOLUTION[name].replace("$2:", "$3:").replace("$201", "$202") for name in (hit, missed)})
    w.put(**dict.fromkeys(MEASURES))
    return {hit: "wrong: leaves out", missed: "typed: leaves out"} | each("blank", *MEASURES)


@kind
def conditions_reversed(w):
    w.put(sensitivity=SOLUTION["ppv"], ppv=SOLUTION["sensitivity"], npv="=NPV(C18,B18)", specificity="=C18/C18+C17")
    return {
        "sensitivity": "wrong: PPV",
        "ppv": "wrong: sensitivity",
        "npv": "wrong: present value",
        "specificity": "wrong: brackets",
    }


@kind
def copied_from_the_example(w):
    w.put(sensitivity="=Example!B13", ppv=0.75)
    return each("wrong: your own table", "sensitivity", "ppv")


@kind
def chance_taken_as_half(w):
    kappa = 2 * w.key["pr_a"] - 1
    w.put(pr_e="=0.5+0*B31", interpretation=band(round(kappa, 9)))
    return {"pr_e": "wrong: 0.5", "kappa": FOLLOWS} | (
        {} if band(round(kappa, 9)) == w.key["interpretation"] else {"interpretation": FOLLOWS}
    )


@kind
def wrong_percentage_carried_on(w):
    w.put(pr_a="=100*D31/D33", pr_e="=100*(D31*B33+D32*C33)/D33^2", kappa="=(B36-B37)/(100-B37)")
    return {"pr_a": "wrong: top row", "kappa": FOLLOWS}


@kind
def percentage_mixed_with_proportion(w):
    w.put(pr_a="=100*(B31+C32)/D33")
    return {"kappa": "wrong"}


@kind
def band_from_a_wrong_kappa(w):
    w.put(kappa=-0.3, interpretation="Chance Agreement")
    return {"kappa": "wrong", "interpretation": FOLLOWS}


@kind
def right_formulas_after_a_blank(w):
    w.put(fn=None, pr_e=None)
    return each("blank", "fn", "pr_e") | each(FOLLOWS, "sensitivity", "npv", "accuracy", "kappa")


@kind
def no_typed_value_follows_from_a_blank(w):
    w.put(fn=None, sensitivity=1, npv="=C18/(C18+B17)", accuracy="=(B17+C18)/(D19+9)")
    return {"fn": "blank", "accuracy": "wrong: empty"} | each("wrong", "sensitivity", "npv")


@kind
def right_formula_after_an_error(w):
    w.put(pr_e="=B31/0", interpretation="Chance Agreement")
    return {"pr_e": "wrong: #DIV/0!", "kappa": FOLLOWS, "interpretation": "wrong"}


@kind
def unknown_words(w):
    w.put(sensitivity="=TP/(TP+FN)", ppv="=SUMM(B17)/D17", npv="I do not know")
    w.saved(ppv="#NAME?")
    return each("wrong", "sensitivity", "ppv", "npv")


@raw
def circular_reference(w):
    w.put(sensitivity="=B17/(B17+B22)")
    return {"sensitivity": "wrong: itself"}


# What the grader cannot be sure of


@raw
def circular_reference_through_a_right_formula(w):
    w.put(tp="=B22*45")
    return {"tp": "review: each other", "sensitivity": "review: each other"}


@raw
def heavy_formula(w):
    w.put(pr_e="=SUMPRODUCT(MMULT(_xlfn.SEQUENCE(3000,3000),_xlfn.SEQUENCE(3000,3000)))")
    return {"pr_e": "review: heavy"}


@raw
def link_to_another_workbook(w):
    w.put(sensitivity="=[1]Exercise!B22")
    w.saved(sensitivity=w.key["sensitivity"])
    return {"sensitivity": "review: another workbook"}


@raw
def function_that_the_engine_lacks(w):
    w.put(ppv='=_xlfn.WEBSERVICE("x")')
    return {"ppv": "review: WEBSERVICE"}


@raw
def saved_value_is_right_and_recalculation_is_not(w):
    w.put(sensitivity="=B17/D19")
    w.saved(sensitivity=w.key["sensitivity"])
    return {"sensitivity": "review: file shows"}


@raw
def saved_value_is_stale(w):
    w.saved(sensitivity=0, kappa=0)


@raw
def array_formula_entered_plainly(w):
    w.put(accuracy=f'=SUM(({TRUTH}="Sick")*({TEST}="Positive")+({TRUTH}="Healthy")*({TEST}="Negative"))/200')
    w.saved(accuracy=0.005)
    return {"accuracy": "review: whole range"}


@kind
def answer_beside_its_cell(w):
    w.put(ppv=None, C24=SOLUTION["ppv"], npv=None, C25=12345)
    return {"ppv": "review: beside", "npv": "blank"}


@raw
def answers_among_words(w):
    w.put(ppv=f"about {w.key['ppv']:.3f}", npv="about 7", interpretation=f"{w.key['interpretation']} agreement.")
    w.put(accuracy=" =(B17+C18)/200")
    return {"ppv": "review: among", "npv": "wrong", "accuracy": "review: as text"}


# Handling


@kind
def rows_and_columns_inserted(w):
    for step in (("insert_rows", "A23:A24"), ("insert_rows", "A1"), ("insert_column", "B1")):
        w.calc(*step)
    w.calc("insert_rows", "Data!A1:A2")
    w.calc("insert_column", "Data!C1")


@kind
def empty_rows_inserted_in_the_data(w):
    w.calc("insert_rows", "Data!A50:A52")


@kind
def sheets_renamed_and_reordered(w):
    w.calc("rename_sheet", "Exercise", "Layla's حل")
    w.calc("rename_sheet", "Data", "Exercise")
    w.calc("move_sheet", "Example", 0)


@kind
def work_done_on_a_copy_of_the_sheet(w):
    w.calc("copy_sheet", "Exercise", "Mine")
    for name in QUESTIONS:
        w.calc("put", f"Exercise!{CELLS[name]}", [[None]])


@kind
def data_sorted(w):
    w.calc("sort", "Data!A2:E201", 2)


@kind
def data_filtered(w):
    w.calc("filter", "Data!A1:E201", 1, "Sick")


@kind
def data_edited(w):
    w.put_rows([["Sick", "Positive", "YES", "YES"]] * 20)


@kind
def data_rows_deleted(w):
    w.calc("delete_rows", "Data!A10:A19")


@kind
def one_column_sorted_alone(w):
    w.calc("sort", "Data!B2:B201", 0)


@kind
def data_recoded(w):
    w.put_rows([[int(row[0] == "Sick")] for row in w.rows])
    w.put(**{name: SOLUTION[name].replace('"Sick"', "1").replace('"Healthy"', "0") for name in COUNTS[:4]})
    return each("review: changed", *COUNTS[:4]) | each(FOLLOWS, *MEASURES)


@kind
def answer_cut_onto_another(w):
    w.put(sensitivity=SOLUTION["specificity"], specificity=None)
    w.calc("cut_and_paste", "B22", "B23")
    w.calc("type", "B22", SOLUTION["sensitivity"])


@kind
def answer_moved_aside(w):
    w.calc("cut_and_paste", "B22", "G22")


@kind
def all_names_lost(w):
    w.book.defined_names.clear()
    w.calc("insert_rows", "A20")
    w.calc("insert_column", "B1")


@raw
def names_broken(w):
    w.define(answer_tp="#REF!", answer_kappa="Exercise!#REF!", data_truth="Data!#REF!", student_id="#REF!")


@raw
def name_and_label_lost(w):
    del w.book.defined_names["answer_ppv"]
    w.put(A24=None)
    return {"ppv": "review: cannot be found"}


@raw
def no_cached_values(w):
    pass


@raw
def stray_cell_in_the_far_corner(w):
    w.book.defined_names.clear()
    w.sheet["XFD1048576"] = w.data["XFD1048576"] = "x"


@raw
def strict_ooxml(w):
    def strict(part):
        part = part.replace(
            b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"
        )
        return re.sub(rb"schemas.openxmlformats.org/officeDocument/2006/", b"purl.oclc.org/ooxml/officeDocument/", part)

    w.after = lambda content: zip_of({name: strict(part) for name, part in parts_of(content).items()})


@kind
def saved_as_xlsm(w):
    w.suffix = ".xlsm"


@kind
def saved_as_xls(w):
    w.suffix = ".xls"
    w.type_in("ppv")
    return {"ppv": "typed"}


@kind
def saved_as_ods(w):
    w.suffix = ".ods"
    w.put(ppv=SOLUTION["sensitivity"])
    return {"ppv": "wrong: sensitivity"}
