"""The table that a report spills."""

from collections.abc import Callable
from contextlib import suppress

from xladdin.stats import Estimate, UndefinedError
from xladdin.udfs.errors import DIV0
from xladdin.udfs.registry import Rows
from xladdin.udfs.reports.wording import decimals

_LONGEST_TEXT = 255  # The most that VBA can return in one cell of an array.


class Report:
    """Measures under one heading row, then how the cells were read, any cautions, and a sentence for a paper."""

    def __init__(self, confidence: float) -> None:
        self._level = f"{confidence * 100:.10g}%"
        self._rows: Rows = [
            ["Measure", "Estimate", f"Lower {self._level}", f"Upper {self._level}", "SE", "p", "Method"]
        ]
        self._cautions: list[str] = []

    def measure(self, name: str, compute: Callable[[], Estimate | float], method: str = "") -> Estimate | None:
        """Add a row. A measure that is undefined shows #DIV/0! and leaves the others standing."""
        with suppress(UndefinedError):
            result = compute()
            return self.estimate(name, result if isinstance(result, Estimate) else Estimate(result), method)
        self._rows.append([name, DIV0, "", "", "", "", method])
        return None

    def estimate(self, name: str, estimate: Estimate, method: str = "") -> Estimate:
        """Add a row for a result that is already in hand."""
        numbers = (estimate.value, estimate.low, estimate.high, estimate.se, estimate.p)
        self._rows.append([name, *("" if number is None else float(number) for number in numbers), method])
        if estimate.low is not None and estimate.low == estimate.high:
            self.caution("An interval of zero width shows that its method fails on these data. Do not quote it.")
        return estimate

    def fact(self, name: str, value: float | str, note: str = "") -> None:
        """Add a count or a label."""
        self._rows.append([name, value if isinstance(value, str) else float(value), "", "", "", "", note])

    def table(self, rows: Rows) -> None:
        """Add a block of cells between two empty rows."""
        self._rows += [[], *rows, []]

    def reading(self, used: int, dropped: int, has_header: bool) -> None:
        """Say what became of the rows."""
        self.fact("Rows used (n)", used, "The first row was read as a header" if has_header else "")
        self.fact("Rows dropped", dropped, "For a blank" if dropped else "")

    def caution(self, text: str) -> None:
        """Add a warning, once."""
        if text not in self._cautions:
            self._cautions.append(text)

    def caution_if_few(self, count: int, enough: int, what: str) -> None:
        """Warn of a sample that is too small for an approximate interval."""
        if count < enough:
            self.caution(f"The sample is small ({what}: {count}, fewer than {enough}), so the intervals are rough.")

    def quote(self, estimate: Estimate | None, style: Callable[[float], str] = decimals) -> str:
        """A result as a paper gives it. An interval that is missing or has no width is left out."""
        if estimate is None:
            return "undefined"
        if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
            return f"{style(estimate.value)} (no CI)"
        return f"{style(estimate.value)} ({self._level} CI {style(estimate.low)} to {style(estimate.high)})"

    def end(self, sentence: str) -> Rows:
        """The finished rectangle."""
        rows = list(self._rows)
        rows.extend(["Caution", text] for text in self._cautions)
        rows.append(["Summary", sentence])
        width = max(map(len, rows))
        return [[_fitted(cell) for cell in row] + [""] * (width - len(row)) for row in rows]


def _fitted(cell: float | str) -> float | str:
    return cell[: _LONGEST_TEXT - 1] + "…" if isinstance(cell, str) and len(cell) > _LONGEST_TEXT else cell
