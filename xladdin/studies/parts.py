"""A result as tables for people to read, the same on a screen, on a page and in a workbook."""

from dataclasses import dataclass, field

from xladdin.udfs import Result
from xladdin.udfs.reports.content import Counts, Fact, Measure, Report, Rows
from xladdin.udfs.reports.wording import p_value

_CONFUSION_LABELS = ("Test positive", "Test negative")


@dataclass(frozen=True, slots=True)
class Grid:
    """A table. `exact` holds more columns, headed too, with the numbers that `rows` rounds."""

    header: list[str]
    rows: Rows
    exact: Rows = field(default_factory=list)

    @property
    def shown(self) -> list[list[str]]:
        """The rows as text."""
        return [[cell if isinstance(cell, str) else _number_text(cell) for cell in row] for row in self.rows]


@dataclass(frozen=True, slots=True)
class Part:
    """The result for all the subjects or for one subgroup; or for a subgroup that has none, the `refusal`."""

    title: str
    result: Result | Report | None = None
    grids: list[Grid] = field(default_factory=list)
    refusal: str = ""
    data_cautions: list[str] = field(default_factory=list)
    """About the file, such as a subgroup whose name may be misspelt."""

    @property
    def cautions(self) -> list[str]:
        return [*self.data_cautions, *(self.result.cautions if isinstance(self.result, Report) else [])]

    @property
    def summary(self) -> str:
        """The sentences for a paper."""
        return " ".join(self.result.sentences) if isinstance(self.result, Report) else ""


def grids_of(name: str, result: Result | Report) -> list[Grid]:
    """The tables that show what the function of this name gave."""
    if isinstance(result, Report):
        return _report_grids(result)
    if not isinstance(result, list):
        return [Grid(["Function", "Result"], [[name, result]])]
    if name == "CONFUSION_TABLE":
        rows: Rows = [[label, *row] for label, row in zip(_CONFUSION_LABELS, result, strict=True)]
        return [Grid(["", "Truth positive", "Truth negative"], rows)]
    return [Grid(["Result"], result)] if name == "CLASSIFY" else [_headed(result)]


def overview(parts: list[Part]) -> Grid | None:
    """One row for each subgroup, with its main results; None where the results are whole tables."""
    whole = parts[0].result
    if len(parts) < 2 or isinstance(whole, list):
        return None
    if not isinstance(whole, Report):
        return Grid(["Group", "Result"], [[part.title, _single(part)] for part in parts])
    header = ["Group", "n", *(f"{measure.name} ({whole.level} CI)" for measure in whole.headline)]
    rows: Rows = [
        [part.title, float(part.result.subjects), *(measure.ready for measure in part.result.headline)]
        if isinstance(part.result, Report)
        else [part.title, "", *["no result"] * len(whole.headline)]
        for part in parts
    ]
    return Grid(header, rows)


def _single(part: Part) -> float | str:
    return part.result if isinstance(part.result, float | str) else part.refusal


def _report_grids(report: Report) -> list[Grid]:
    entries = [*report.main.entries, *report.further.entries]
    measures = [entry for entry in entries if isinstance(entry, Measure)]
    rows: Rows = [[each.name, each.ready, each.counts, _p(each), each.method] for each in measures]
    exact: Rows = [["Estimate", f"Lower {report.level}", f"Upper {report.level}", "SE", "Unrounded p"]]
    exact += (measure.numbers for measure in measures)
    facts: Rows = [[entry.name, entry.value, entry.note] for entry in entries if isinstance(entry, Fact)]
    return [
        Grid(["Measure", f"Estimate ({report.level} CI)", "n/N", "p", "Method"], rows, exact),
        *(_headed(entry.rows) for entry in entries if isinstance(entry, Counts)),
        Grid(["Detail", "Value", "Note"], facts),
    ]


def _p(measure: Measure) -> str:
    return "" if measure.estimate is None or measure.estimate.p is None else p_value(measure.estimate.p)


def _headed(rows: Rows) -> Grid:
    return Grid(list(map(str, rows[0])), rows[1:])


def _number_text(number: float) -> str:
    return f"{number:.15g}" if round(number, 6) == number else f"{number:.6g}"
