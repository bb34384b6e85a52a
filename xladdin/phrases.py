"""Numbers, lists and names as messages and pages give them."""

import re
from collections.abc import Iterable, Sequence
from itertools import count


def counted(number: float, thing: str) -> str:
    """Such as "1 mark", "2.5 marks" and "1,200 students"."""
    return f"{round(number, 2):,.15g} {thing}{'' if number == 1 else 's'}"


def some_of(texts: Sequence[str], most: int = 6, separator: str = ", ") -> str:
    """The first few, and how many more there are."""
    rest = len(texts) - most
    return separator.join(texts[:most]) + (f" and {rest} more" if rest > 0 else "")


def all_of(texts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(texts[:-1])} and {texts[-1]}" if len(texts) > 1 else "".join(texts)


def natural_order(name: str) -> list[str]:
    """A key to sort by, which puts Lab 2 before Lab 10."""
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def free_name(wanted: str, taken: Iterable[str], ending: str = " ({})") -> str:
    """The wanted name, or else that name with the first number from 2 that makes it new in any case of letters."""
    used = {name.casefold() for name in taken}
    names = (wanted if number == 1 else wanted + ending.format(number) for number in count(1))
    return next(name for name in names if name.casefold() not in used)
