"""Drawing one part of a template's data until its requirements are met and every mistake stands apart."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property
from random import Random

from xladdin.errors import UserError
from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.toml.calculator import Calculator
from xladdin.exercises.toml.draw_rules import DrawRules, Rejection
from xladdin.exercises.toml.model import Model
from xladdin.exercises.toml.sampling import Sampler, draw_given
from xladdin.progress import Progress, silent

MAX_DRAWS = 3000
_SAME_DEAD_END = 200
"""A formula that fails, or a mistake that equals the answer, in this many first draws always will."""
_FIRST_ROWS, _FEWEST_FIRST_DRAWS = 200_000, 300
"""The search for the first good draw goes through about this many rows, which takes a few seconds."""
_QUIET_DRAWS = 100


class Piece:
    """Data that is drawn together, and the formulas over it."""

    def __init__(self, model: Model, names: Collection[str], questions: Mapping[str, Question]) -> None:
        template = model.template
        self.model, self.names, self.name = model, names, min(names)
        self.samplers = [Sampler(data) for data in template.data if data.columns[0].name in names]
        self.givens = [given for given in template.givens if given.id in names and not given.formula]
        self.fixed = all(sampler.fixed for sampler in self.samplers) and not any(g.between for g in self.givens)
        self.rules = DrawRules(model, names, questions)
        self.has_succeeded = False
        self.needs_rows = self._reads_rows()
        """Without it, the formulas only count labels, so the order of the rows does not matter."""
        self._tallies = [_tally_places(model, sampler) for sampler in self.samplers]

    @cached_property
    def _calculator(self) -> Calculator:
        return self.model.calculator(self.rules.formulas)

    def _reads_rows(self) -> bool:
        if any(sampler.listed or sampler.drops_cells for sampler in self.samplers):
            return True
        return any(map(self.model.needs_rows, self.rules.formulas.values()))

    def draw(self, stream: str, progress: Progress = silent) -> Values:
        """The columns, givens, steps and answers that one stream of random numbers gives."""
        return self._fixed_draw if self.fixed else self._search(stream, progress)

    @cached_property
    def _fixed_draw(self) -> Values:
        return self._search("fixed", silent)

    def _search(self, stream: str, progress: Progress) -> Values:
        random = Random(f"{stream}/{self.name}")
        rejections: Counter[Rejection] = Counter()
        while (tries := rejections.total()) < (limit := self._limit(rejections)):
            if tries >= _QUIET_DRAWS and not self.has_succeeded:
                progress("Looking for data that meets the requirements", tries, limit)
            case = self._candidate(random)
            if rejection := self.rules.rejection(case, fixed=self.fixed):
                rejections[rejection] += 1
            else:
                self.has_succeeded = True
                return self._finish(case, Random(f"{stream}/{self.name}/rows"))
        raise UserError(self._why_not(rejections, tries))

    def _limit(self, rejections: Counter[Rejection]) -> int:
        if self.fixed:
            return 1
        if self.has_succeeded:
            return MAX_DRAWS
        if len(rejections) == 1 and next(iter(rejections)).dead_end:
            return _SAME_DEAD_END
        rows = max((sampler.data.rows for sampler in self.samplers if self.needs_rows), default=1)
        return min(MAX_DRAWS, max(_FEWEST_FIRST_DRAWS, _FIRST_ROWS // rows))

    def _why_not(self, rejections: Counter[Rejection], tries: int) -> str:
        reasons: Counter[str] = Counter()
        for rejection, count in rejections.items():
            reasons[rejection.reason] += count
        reason, count = reasons.most_common(1)[0]
        if self.fixed:
            return f"With the template's fixed numbers, {reason}. Correct the formula or the numbers."
        return (
            f"The template's data fails {tries:,} draws in a row, {count / reasons.total():.0%} of them"
            f" because {reason}. Change that, or widen the ranges of the data."
        )

    def _candidate(self, random: Random) -> Values:
        """One draw, with the value of every formula."""
        case = self._inputs(random)
        return case | self._calculator.run(case) if self.rules.formulas else case

    def _inputs(self, random: Random) -> Values:
        case: Values = {given.id: draw_given(given, random) for given in self.givens}
        case["_counts"] = [sampler.counts(random) for sampler in self.samplers]
        for sampler, counts, tallies in zip(self.samplers, case["_counts"], self._tallies, strict=True):
            if self.needs_rows:
                case |= sampler.rows(counts, random)
            else:
                for name, places in tallies.items():
                    case[name] = sum(counts[place] for place in places)
        return self.model.with_tallies(case) if self.needs_rows else case

    def _finish(self, case: Values, random: Random) -> Values:
        values = {name: case[name] for name in (*(given.id for given in self.givens), *self.rules.quantities)}
        for sampler, counts in zip(self.samplers, case["_counts"], strict=True):
            rows = case if self.needs_rows else sampler.rows(counts, random)
            values |= {column.name: rows[column.name] for column in sampler.data.columns}
        return values


def _tally_places(model: Model, sampler: Sampler) -> dict[str, list[int]]:
    """For each tally of the sampler's columns, the combinations of labels that it adds up."""
    return {
        name: [place for place, labels in enumerate(sampler.combinations) if wanted.items() <= labels.items()]
        for name, wanted in model.tallies.items()
        if wanted.keys() <= sampler.combinations[0].keys()
    }
