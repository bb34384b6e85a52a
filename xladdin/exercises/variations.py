"""Other data in the same shape as a student's, unlike it in every margin: for probes and for practice."""

from collections.abc import Iterator
from random import Random

from xladdin.exercises.drawing import draw_given
from xladdin.exercises.model import Model
from xladdin.exercises.sampling import Sampler, apportion
from xladdin.exercises.schema import Columns, Values
from xladdin.grid import Error, Unavailable

_TRIES = 300


def variations(model: Model, seed: str) -> Iterator[Values]:
    """Solved cases, tallies included. They keep each table's number of rows, and every fixed given."""
    random = Random(seed)
    samplers = [Sampler(data) for data in model.template.data]
    for _ in range(_TRIES):
        values: Values = {given.id: draw_given(given, random) for given in model.template.givens}
        for sampler in samplers:
            values |= _resampled(sampler, random)
        solved = model.solve(model.with_tallies(values))
        if not any(isinstance(solved[name], Error | Unavailable) for name in model.formulas):
            yield solved


def _resampled(sampler: Sampler, random: Random) -> Columns:
    """Give each combination of labels a new share of the rows, far beyond the template's ranges."""
    data = sampler.data
    if not sampler.listed:
        return sampler.rows(_counts(data.rows, len(sampler.combinations), random), random)
    groups: dict[tuple[object, ...], list[int]] = {}
    labelled = [column.cells for column in data.columns if column.values or isinstance(column.cells[0], str)]
    for row in range(len(data.columns[0].cells)):
        groups.setdefault(tuple(cells[row] for cells in labelled), []).append(row)
    counts = _counts(data.rows, len(groups), random)
    picked = [row for rows, count in zip(groups.values(), counts, strict=True) for row in random.choices(rows, k=count)]
    random.shuffle(picked)
    return {column.name: tuple(column.cells[row] for row in picked) for column in data.columns}


def _counts(rows: int, groups: int, random: Random) -> list[int]:
    least = int(rows >= groups)
    weights = [random.uniform(0.25, 1) ** 2 for _ in range(groups)]
    return [least + count for count in apportion(rows - least * groups, weights)]
