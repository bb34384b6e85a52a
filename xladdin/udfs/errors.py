"""Excel's error values, and the refusal that becomes one."""

from collections.abc import Collection

from xladdin.stats import OutOfRangeError, StatsError, UndefinedError

DIV0, NUM, VALUE = "#DIV/0!", "#NUM!", "#VALUE!"

ERROR_NUMBERS = {
    2000: "#NULL!",
    2007: DIV0,
    2015: VALUE,
    2023: "#REF!",
    2029: "#NAME?",
    2036: NUM,
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2046: "#CONNECT!",
    2047: "#BLOCKED!",
    2048: "#UNKNOWN!",
    2049: "#FIELD!",
    2050: "#CALC!",
    2051: "#BUSY!",
}
ERRORS = frozenset(ERROR_NUMBERS.values())


class CellError(StatsError):
    """Cells that cannot be read safely: the cause in words, and the error value to show."""

    def __init__(self, message: str, code: str = VALUE) -> None:
        super().__init__(message)
        self.code = code

    def at(self, place: str) -> "CellError":
        """The same error, saying where it is."""
        return CellError(f"{place}: {self}", self.code)


class UnclearPositiveError(CellError):
    """A column of results in which it cannot be told what is positive. A data file has other advice than a cell."""

    def __init__(self, cause: str, advice: str, column: int, labels: Collection[float | str]) -> None:
        super().__init__(f"{cause} {advice}")
        self.cause, self.column, self.labels = cause, column, labels


def error_text(error: StatsError) -> str:
    """The error value that a cell shows for a refusal."""
    if isinstance(error, CellError):
        return error.code
    if isinstance(error, UndefinedError):
        return DIV0
    return NUM if isinstance(error, OutOfRangeError) else VALUE
