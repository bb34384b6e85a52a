"""Answers as people type them: 0,75 and 75 % and ٠٫٧٥ and "Fair agreement"."""

import re
from dataclasses import dataclass
from datetime import datetime

from xladdin.exercises.exercise import Question
from xladdin.exercises.matching import day_number, matches, plain, tolerance
from xladdin.spreadsheet.grid import Value
from xladdin.spreadsheet.numbers import typed_numbers
from xladdin.spreadsheet.text import tidy, western_digits

_NEGATIONS = frozenset(["not", "no", "non", "never", "neither", "nor", "without", "t"])  # The t is that of "isn't".
_NEGATIONS |= {"nicht", "kein", "keine", "pas", "não", "لا", "ليس", "غير", "لم", "لن"}


def read_answer(question: Question, value: Value, expected: Value) -> Value:
    """What a text stands for. Of two readings, the student gets the right one."""
    if not isinstance(value, str):
        return value
    if not tidy(value):
        return None
    if question.kind == "choice":
        return _choice(question, value)
    if not isinstance(expected, float):
        return value
    if question.kind == "date":
        return _date(value)
    numbers = typed_numbers(value)
    return next((number for number in numbers if matches(question, number, expected)), numbers[0] if numbers else value)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", plain(text))


def _choice(question: Question, text: str) -> str:
    """The choice that a text begins with, if only words of the prompt follow, as in "Fair agreement.".

    A word in front may turn the meaning round in any language, so it is never passed over.
    """
    words = _words(text)
    if len(same := [c for c in question.choices if _words(c) == words and plain(c) in plain(text)]) == 1:
        return same[0]
    harmless = set(_words(question.prompt)) - _NEGATIONS
    named = [choice for choice in question.choices if f" {' '.join(_words(choice))} " in f" {' '.join(words)} "]
    if len(named) != 1 or plain(named[0]) not in plain(text):
        return text
    start = _words(named[0])
    return named[0] if words[: len(start)] == start and harmless.issuperset(words[len(start) :]) else text


def _date(text: str) -> Value:
    """Only the year first is certain: 01/02 is in January for some people and in February for others."""
    try:
        return day_number(datetime.fromisoformat(western_digits(tidy(text))).replace(tzinfo=None))
    except ValueError:
        return text


@dataclass(frozen=True, slots=True)
class Form:
    """How a student holds an answer, so that a probe can put another value there in the same way."""

    scale: int = 1
    suffix: str | None = None
    """None for a number; for text, what follows the digits."""

    def write(self, value: Value) -> Value:
        if not isinstance(value, float):
            return value
        return value * self.scale if self.suffix is None else f"{value * self.scale:.15g}{self.suffix}"

    def read(self, value: Value) -> Value:
        return value / self.scale if isinstance(value, float) and not self.suffix else value


_NUMBER = Form()
AS_NUMBER = _NUMBER, _NUMBER


def forms_of(question: Question, raw: Value, value: Value, expected: Value) -> tuple[Form, Form]:
    """An answer's form, and its form if a wrong proportion above 1 is a percentage."""
    if not (isinstance(value, float) and isinstance(expected, float)) or question.kind == "date":
        return AS_NUMBER
    if isinstance(raw, str) and "%" in raw:
        return Form(100, "%"), Form(100, "%")
    as_share = Form(1, "") if isinstance(raw, str) else _NUMBER
    if question.kind != "proportion" or value == expected:
        return as_share, as_share
    as_percentage = Form(100, as_share.suffix)
    if matches(question, value, expected):
        form = as_percentage if abs(value) > 10 * abs(expected) + tolerance(question, expected) else as_share
        return form, form
    return as_share, as_percentage if 1 < abs(value) <= 100 else as_share
