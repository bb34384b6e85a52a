"""Other values for the inputs: a student's, or a probe's, which go further from the instructor's own."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from xladdin.exercises.exercise import Values
from xladdin.exercises.matching import cells_of, value_of
from xladdin.exercises.workbook.patterns import (
    adds_to_one,
    arranged_like,
    counts_up,
    decimals_of,
    direction,
    number_at,
    numbers_of,
    span_around,
)
from xladdin.exercises.workbook.recipe import DrawnTable, Numbers, Recipe
from xladdin.spreadsheet.grid import Area, Value

_MOST_CATEGORIES = 6


class Draw(NamedTuple):
    inputs: Values
    rows: list[list[int]]
    """For each table of the recipe, the place that each of its rows has in the instructor's data."""
    seed: int
    """For the random formulas."""


def draw_inputs(recipe: Recipe, areas: Mapping[str, Area], original: Values, random: Random, *, far: bool) -> Draw:
    """The tables and the numbers. Random formulas need a calculation, so their cells keep the instructor's values."""
    inputs, rows = dict(original), [_draw_rows(table, original, random, far=far) for table in recipe.tables]
    for table, places in zip(recipe.tables, rows, strict=True):
        inputs |= {name: tuple(map(original[name].__getitem__, places)) for name in table.names}
    for rule in recipe.numbers:
        numbers = _draw_numbers(rule, cells_of(original[rule.name]), areas[rule.name].width, random, far=far)
        inputs[rule.name] = value_of(numbers)
    return Draw(inputs, rows, random.getrandbits(31) if recipe.random_runs else 0)


def _draw_rows(table: DrawnTable, original: Values, random: Random, *, far: bool) -> list[int]:
    """With `far`, a few rows are much likelier than the others.

    An empty row stays where it is: it is a gap in the layout, or the lower part of merged cells.
    """
    cells, empty = list(zip(*map(original.__getitem__, table.names), strict=True)), (None,) * len(table.names)
    chosen = list(range(sum(table.blocks)))
    for start, end in pairwise(accumulate(table.blocks, initial=0)):
        rows = [row for row in range(start, end) if cells[row] != empty]
        weights = [random.random() ** 3 for _ in rows] if far else None
        drawn = random.choices(rows, weights, k=len(rows)) if rows else []
        for row, source in zip(rows, sorted(drawn) if table.in_order else drawn, strict=True):
            chosen[row] = source
    return chosen


def _draw_numbers(rule: Numbers, original: Sequence[Value], width: int, random: Random, *, far: bool) -> list[Value]:
    """With `far`, the ends of a span are likelier than its middle."""
    drawn = [
        number_at(span, random.betavariate(0.5, 0.5) if far else random.random()) if span else value
        for span, value in zip(rule.spans, original, strict=True)
    ]
    for line in _lines_to_arrange(original, width):
        drawn[line] = arranged_like(original[line], drawn[line])
    return drawn


def _lines_to_arrange(values: Sequence[Value], width: int) -> list[slice]:
    """The rows of a range if each adds up to 1, else all of it if that does or if it is one row, else its columns."""
    rows = [slice(start, start + width) for start in range(0, len(values), width)]
    if shares := [row for row in rows if adds_to_one(values[row])]:
        return shares
    if len(rows) == 1 or adds_to_one(values):
        return [slice(None)]
    return [slice(start, None, width) for start in range(width)]


def change_fixed(original: Sequence[Value], random: Random, spread: float, *, keys: bool) -> list[Value]:
    """Other values for an input that is the same for everyone.

    Formulas often look up a row by its number, its name or its group, so those change only with `keys`.
    """
    if counts_up(original):
        by = random.randint(1, 3) * keys
        return [number + by for number in numbers_of(original)]
    if _has_categories(original):
        return _other_categories(original, random)
    decimals = max(map(decimals_of, numbers_of(original)), default=0)
    lean = random.choice([0.0, 0.5])  # All move one way, or a long column's mean would stay where it is.
    changed = [
        _moved(value, spread, decimals, lean + random.random() / 2) if isinstance(value, float) else value
        for value in original
    ]
    if keys and not any(original):
        return [float(random.randint(1, 3)) if isinstance(value, float) else value for value in original]
    if keys and not numbers_of(original):
        return random.sample(original, len(original))
    return arranged_like(original, changed, fewest=2)


def _moved(number: float, spread: float, decimals: int, place: float) -> float:
    span = span_around(number, spread, decimals)
    if span is None:
        return number
    moved = number_at(span, place)
    return moved if moved != number else span[0] if span[0] != number else span[1]


def _has_categories(values: Sequence[Value]) -> bool:
    """Codes such as 0 and 1, or labels, each of which occurs several times."""
    distinct = set(values) - {None}
    numbers = numbers_of(list(distinct))
    codes = len(numbers) <= _MOST_CATEGORIES and all(number.is_integer() and abs(number) < 10 for number in numbers)
    return codes and 1 < len(distinct) <= len(values) * 2 / 3


def _other_categories(values: Sequence[Value], random: Random) -> list[Value]:
    """The same ones in other proportions. Each is kept at least once, so that no group is empty."""
    distinct = [value for value in dict.fromkeys(values) if value is not None]
    weights = [0.3 + random.random() for _ in distinct]
    drawn = distinct + random.choices(distinct, weights, k=len(values) - values.count(None) - len(distinct))
    random.shuffle(drawn)
    changed = [None if value is None else drawn.pop() for value in values]
    return arranged_like(values, changed) if direction(values) else changed
