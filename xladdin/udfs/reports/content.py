"""What a report holds, before it is laid out in cells, in a workbook or on a screen."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from xladdin import stats
from xladdin.phrases import counted
from xladdin.stats import Estimate, Proportion, UndefinedError
from xladdin.udfs.errors import DIV0
from xladdin.udfs.reading.records import Reading
from xladdin.udfs.reports.wording import COEFFICIENT, PERCENT, Style, fine_enough

Rows: TypeAlias = list[list[float | str]]


@dataclass(frozen=True, slots=True)
class Measure:
    """A result. `estimate` is None where it is undefined, and `share` holds the counts behind a proportion."""

    name: str
    estimate: Estimate | None
    method: str
    style: Style
    share: Proportion | None = None

    @property
    def counts(self) -> str:
        """Such as 26/41."""
        return "" if self.share is None else f"{self.share.count}/{self.share.of}"

    @property
    def numbers(self) -> list[float | str]:
        """The value, its limits, its standard error and its p, unrounded; "" for any that the method does not give."""
        if (result := self.estimate) is None:
            return [DIV0, "", "", "", ""]
        return [
            "" if each is None else float(each) for each in (result.value, result.low, result.high, result.se, result.p)
        ]

    @property
    def interval(self) -> tuple[float, float] | None:
        """The limits, unless they are missing or have no width."""
        if self.estimate is None or self.estimate.low is None or self.estimate.high is None:
            return None
        return None if self.estimate.low == self.estimate.high else (self.estimate.low, self.estimate.high)

    @property
    def shown(self) -> str:
        """The value alone, rounded."""
        return (
            "undefined" if self.estimate is None else fine_enough(self.style, self.interval).value(self.estimate.value)
        )

    @property
    def limits(self) -> str:
        """The interval alone, rounded; empty if there is none."""
        return fine_enough(self.style, self.interval).span(*self.interval) if self.interval else ""

    @property
    def ready(self) -> str:
        """For a paper's table, such as 63.4% (48.1–76.4)."""
        return f"{self.shown} ({self.limits})" if self.interval else self.shown


@dataclass(frozen=True, slots=True)
class Fact:
    """A count or a label, which has no interval."""

    name: str
    value: float | str
    note: str = ""


@dataclass(frozen=True, slots=True)
class Counts:
    """A table of counts, with labels along its top and down its side."""

    rows: Rows


Entry: TypeAlias = Measure | Fact | Counts


@dataclass(slots=True)
class Section:
    """Some entries, in order."""

    entries: list[Entry] = field(default_factory=list)

    def measure(
        self,
        name: str,
        compute: Callable[[], Estimate | float],
        method: str = "",
        style: Style = COEFFICIENT,
        share: Proportion | None = None,
    ) -> Measure:
        """Add a result. One that is undefined leaves the others standing."""
        estimate = None
        with suppress(UndefinedError):
            result = compute()
            estimate = result if isinstance(result, Estimate) else Estimate(result)
        measure = Measure(name, estimate, method, style, share)
        self.entries.append(measure)
        return measure

    def proportion(
        self,
        name: str,
        share: Proportion,
        confidence: float,
        method: stats.Method = stats.Method.WILSON,
        note: str = "",
    ) -> Measure:
        """Add so many out of so many."""
        how = "Wilson" if method is stats.Method.WILSON else "Clopper-Pearson exact"
        return self.measure(
            name, lambda: share.estimate(confidence, method), f"{how}; {note}" if note else how, PERCENT, share
        )

    def fact(self, name: str, value: float | str, note: str = "") -> None:
        self.entries.append(Fact(name, value if isinstance(value, str) else float(value), note))

    def table(self, rows: Rows) -> None:
        self.entries.append(Counts(rows))

    def reading(self, used: int, reading: Reading) -> None:
        """Say what became of the rows."""
        self.fact("Rows used (n)", used, "The first row was read as a header" if reading.has_header else "")
        self.fact("Rows dropped", reading.dropped, "For a blank" if reading.dropped else "")


@dataclass(slots=True)
class Report:
    """The `main` entries, cautions, sentences for a paper, and `further` entries.

    Workbooks read the main entries by their place in the spill, so a new row always goes among the further ones.
    """

    confidence: float
    subjects: int
    main: Section = field(default_factory=Section)
    further: Section = field(default_factory=Section)
    sentences: list[str] = field(default_factory=list)
    headline: list[Measure] = field(default_factory=list)
    """The results by which subgroups are compared."""
    plotted: dict[str, stats.Roc | stats.BlandAltman | stats.ConfusionTable] = field(default_factory=dict)
    """What a chart can be drawn from, under its title."""
    _cautions: list[str] = field(default_factory=list)

    @property
    def level(self) -> str:
        """Such as 95%."""
        return f"{self.confidence * 100:.10g}%"

    @property
    def cautions(self) -> list[str]:
        estimates = (entry.estimate for entry in self.main.entries if isinstance(entry, Measure))
        if any(each and each.low is not None and each.low == each.high for each in estimates):
            return [
                "An interval of zero width shows that its method fails on these data. Do not quote it.",
                *self._cautions,
            ]
        return self._cautions

    def caution(self, text: str) -> None:
        self._cautions.append(text)

    def caution_if_few(self, count: int, enough: int, who: str = "") -> None:
        """Warn of too few subjects for an approximate interval."""
        if count < enough:
            who = f" {who}" if who else ""
            self.caution(f"With only {counted(count, 'subject')}{who} (fewer than {enough}), the intervals are rough.")

    def quote(self, measure: Measure) -> str:
        """A result as a paper's sentence gives it, such as 63.4% (26/41; 95% CI 48.1–76.4)."""
        if measure.estimate is None:
            return measure.shown
        interval = f"{self.level} CI {measure.limits}" if measure.interval else "no CI"
        return f"{measure.shown} ({'; '.join(filter(None, (measure.counts, interval)))})"
