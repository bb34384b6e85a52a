import pytest

from xladdin.exercises.answers import matches
from xladdin.exercises.schema import Question
from xladdin.grading.typed import read_answer

SHARE = Question(id="share", prompt="What share?", formula="=1", kind="proportion")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,75", 0.75), ("75 %", 0.75), ("٠٫٧٥", 0.75), ("٪٧٥", 0.75), ("\u200f,75", 0.75),
        ("3/4", 0.75), ("−0.2", -0.2),
        ("69:31", 69 / 31), ("89,243.9", 89243.9), ("89.243,9", 89243.9), ("1,250", 1250), ("1,500", 1.5),
        ("1/0", "1/0"), ("nan", "nan"), ("\u00a0", None),
    ],
)  # fmt: skip
def test_text_is_read_as_people_type_it(text, number):
    assert read_answer(SHARE, text, 1250.0) == number


@pytest.mark.parametrize(
    ("value", "expected", "right"),
    [
        (75.0, 0.7549, True),
        (0.9, 0.009, True),
        (1.0, 0.009, True),
        (0.821, 0.0106, False),
        (0.5, 0.002, False),
        (-0.03, 0.0, False),
    ],
)
def test_a_small_percentage_is_told_from_a_large_proportion(value, expected, right):
    assert matches(SHARE, value, expected) == right
