"""Real instructors' workbooks, from the folder that XLADDIN_TEACHING_WORKBOOKS names."""

import os
from pathlib import Path

from xladdin.exercises.workbook.creating import new_exercise

FOLDER = os.environ.get("XLADDIN_TEACHING_WORKBOOKS")
NAMES = sorted(path.name.split(".")[0] for path in Path(FOLDER).glob("*.solved.xlsx")) if FOLDER else []
WITHOUT_FORMULAS = ["stat-toolpak-anova", "stat-toolpak-regression"]
# The three largest workbooks are not here: their own random formulas already give each student other data.
TO_VARY = {
    "acc-depreciation": ["C7:C8"],
    "bio-life-table": ["A1:C7"],
    "bio-loggerhead": ["C12:G12", "K2:K3"],
    "bio-mark-recapture": ["A1:F340"],
    "data-cmu-a1": ["'Raw Data'!A4:D56"],
    "eng-finite-diff": ["H_1"],
    "epi-decision-tree": ["parameters!B2:B10"],
    "fin-loan": ["C7:C8"],
    "fin-npv-irr": ["C5:C9"],
    "fin-retirement-datatable": ["'Inputs and Outputs'!B3"],
    "stat-chi-square": ["C4:D5"],
    "stat-ci-paired": ["'Data in lbs'!B14:D24"],
    "stat-covariance": ["C12:D16"],
    "stat-freq-table": ["B18:B37"],
    "stat-pivot-ttest": ["bill-inferential!F6:G7"],
    "stat-standardize": ["B11:B90"],
    "stat-t-test": ["B13:B22"],
}


def create(folder, name, vary=()):
    blank = Path(FOLDER, f"{name}.blank.xlsx")
    solved = Path(FOLDER, f"{name}.solved.xlsx")
    return new_exercise(folder / f"{name}.xlsx", solved, blank if blank.exists() else None, vary)
