"""What kind of answer a range holds, by its values, its number format and its formula."""

import re
from collections.abc import Sequence

from xladdin.exercises.exercise import Kind
from xladdin.exercises.workbook.patterns import numbers_of
from xladdin.spreadsheet.formulas import TEXT, Call, calls, parse, render, unquoted
from xladdin.spreadsheet.grid import Value
from xladdin.spreadsheet.number_formats import without_literals

_HALF_MINUTE, _HALF_SECOND = 0.0003, 0.000005
_COUNTING = frozenset(["COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "COUNTBLANK", "ROWS", "FREQUENCY"])


def _codes(number_format: str) -> str:
    """The format for positive numbers, without its fixed text and its colour."""
    return without_literals(number_format).partition(";")[0]


def is_date_format(number_format: str) -> bool:
    return bool(re.search("[dy]|mmm", _codes(number_format)))


def decimals_shown(number_format: str) -> int | None:
    """3 for 0.0%. None where the format shows no fixed number of decimals."""
    codes = _codes(number_format)
    if not re.search("[0#]", codes) or re.search(r"[/edyhms]|,(?![0#?])", codes):
        return None
    return len(re.findall("[0#?]", codes.partition(".")[2])) + 2 * codes.count("%")


def relative_tolerance_shown(number_format: str) -> float | None:
    """What rounding to a scientific format can change: 0.5% for 0.00E+00."""
    found = re.search(r"\.([0#]+)e[+-]", _codes(number_format))
    return 5 / 10 ** (len(found[1]) + 1) if found else None


def time_tolerance(number_format: str) -> float | None:
    """Under half a minute, or half a second if seconds are shown. Two decimals of a day would allow seven minutes."""
    codes = _codes(number_format)
    return _HALF_SECOND if ":s" in codes else _HALF_MINUTE if ":m" in codes else None


def kind_of(values: Sequence[Value], number_format: str, formula: str) -> Kind:
    numbers = numbers_of(values)
    if not numbers:
        return "text"
    if is_date_format(number_format):
        return "date"
    if "%" in _codes(number_format) and all(0 <= number <= 1 for number in numbers):
        return "proportion"
    nodes = [node for node in parse(formula) if isinstance(node, Call) or not node.isspace()]
    counts = len(nodes) == 1 and isinstance(nodes[0], Call) and nodes[0].function in _COUNTING
    return "count" if counts else "number"


def possible_texts(formula: str) -> list[str]:
    """The words that IF and its kin choose between, which a student must be told."""
    results = []
    for call in calls(parse(formula)):
        places = {"IF": slice(1, None), "IFS": slice(1, None, 2), "CHOOSE": slice(1, None)}.get(call.function)
        results += [render(argument).strip() for argument in call.arguments[places]] if places else []
    return sorted({unquoted(result) for result in results if re.fullmatch(TEXT, result)} - {""})
