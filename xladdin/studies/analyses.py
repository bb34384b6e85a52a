"""Each cell function as a form to fill in, where a range is a column of a data file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from xladdin.udfs import FUNCTIONS, Argument, CellFunction, Kind

Takes: TypeAlias = Literal["column", "columns", "labels", "choice", "number"]

MISSING = "missing"
_TAKES: dict[Kind, Takes] = {
    Kind.RESULTS: "column",
    Kind.VALUES: "column",
    Kind.COLUMNS: "columns",
    Kind.LABELS: "labels",
    Kind.CHOICE: "choice",
    Kind.NUMBER: "number",
}
QUESTIONS = {
    "DIAGNOSTIC_REPORT": "How good is a test?",
    "COMPARE_TESTS": "Which of two tests is better?",
    "ROC_REPORT": "How good is a score?",
    "ROC_COMPARE": "Which of two scores is better?",
    "KAPPA_REPORT": "Do two raters agree?",
    "AGREEMENT_REPORT": "Do many raters agree?",
    "ICC_REPORT": "Are measurements reliable?",
    "BLAND_ALTMAN": "Do two methods agree?",
}
_HELP = {
    "ratings": "The raters' columns, two or more.",
    "categories": "The whole scale, from lowest to highest, with commas between. Needed to rank ratings that are text.",
    MISSING: "What stands for a missing value in any of the columns, such as NA or 999.",
}


@dataclass(frozen=True, slots=True)
class Parameter:
    """One thing to ask for. One that `classifies` a column applies a cut-off to it first, as CLASSIFY does."""

    name: str
    help: str
    takes: Takes
    required: bool = False
    choices: tuple[str, ...] = ()
    classifies: str = ""


@dataclass(frozen=True, slots=True)
class Analysis:
    """A function and its parameters. A report has intervals and sentences; other functions give a value or a table."""

    name: str
    summary: str
    group: str
    is_report: bool
    parameters: tuple[Parameter, ...]

    @property
    def question(self) -> str:
        """What a report tells, for someone who does not know it by name."""
        return QUESTIONS.get(self.name, "")

    @property
    def needs_data(self) -> bool:
        """False for a function of numbers alone, such as SAMPLE_SIZE."""
        return any(parameter.takes in ("column", "columns") for parameter in self.parameters)


def _analysis(function: CellFunction) -> Analysis:
    parameters = [each for argument in function.arguments for each in _parameters(argument)]
    if parameters[0].takes in ("column", "columns") and parameters[-1].name != MISSING:
        parameters.append(Parameter(MISSING, _HELP[MISSING], "labels"))
    return Analysis(function.name, function.summary, function.group, function.is_report, tuple(parameters))


def _parameters(argument: Argument) -> Iterator[Parameter]:
    name, takes = argument.name, _TAKES[argument.kind]
    if takes != "column":
        text = (
            _HELP.get(name, argument.help).replace("a range of", "several").replace(" For a cut-off, use CLASSIFY.", "")
        )
        yield Parameter(name, text, takes, not argument.optional, argument.choices)
        return
    # The rest of a range's help is about other ways to select cells.
    yield Parameter(name, re.split(r", in one column|\. ", argument.help)[0].rstrip(".") + ".", takes, required=True)
    if argument.kind is Kind.RESULTS:
        positive = f'What is positive in the {name} column: labels with commas between, or a cut-off such as ">=5".'
        negative = f"What is negative in the {name} column. Other numbers are then indeterminate."
        yield Parameter(f"{name}_positive", positive, "labels", classifies=name)
        yield Parameter(f"{name}_negative", negative, "labels", classifies=name)


ANALYSES: Mapping[str, Analysis] = {name: _analysis(FUNCTIONS[name]) for name in [*QUESTIONS, *FUNCTIONS]}
"""The reports come first, in the order of their questions."""
