"""A template's formulas: their order, what they depend on, and their values."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from graphlib import TopologicalSorter

from xladdin.exercises.exercise import Values
from xladdin.exercises.toml.calculator import Calculator
from xladdin.exercises.toml.cell_formulas import gives_one_value, single_value_names
from xladdin.exercises.toml.schema import Mistake, Question, Template
from xladdin.spreadsheet.formulas import Call, calls, literal, names_in, parse, render


def mistake_key(question: Question, mistake: Mistake) -> str:
    """The name of a mistake's value. Questions that list the same formula share it."""
    return f"each row {mistake.formula}" if question.kind == "column" else mistake.formula


class Model:
    """Computes any formula of a template.

    A count of labels, such as COUNTIFS(truth, "Sick", test, "Positive"), becomes an input of its own, a tally. Formulas
    that see the data through tallies alone can be computed from a table of counts, before any rows exist.
    """

    def __init__(self, template: Template) -> None:
        self.template = template
        self.columns = {column.name: column for data in template.data for column in data.columns}
        self.questions = {question.id: question for question in template.questions}
        formulas = template.formulas
        order = TopologicalSorter({name: names_in(formula) for name, formula in formulas.items()}).static_order()
        self.formulas = {name: formulas[name] for name in order if name in formulas}
        self.filled_down = self._filled_down()
        """The steps and questions that have a value for each row."""
        self.heights = self._heights()
        self.tallies: dict[str, dict[str, str]] = {}
        mistakes = [mistake.formula for question in template.questions for mistake in question.mistakes]
        rules = [rule.formula for rule in template.requirements if rule.formula]
        self._compiled = {text: self._compile(text) for text in (*formulas.values(), *mistakes, *rules)}

    def _heights(self) -> dict[str, int]:
        """The number of rows of each column, drawn or computed."""
        template = self.template
        mistakes = [mistake_key(q, mistake) for q in template.column_questions for mistake in q.mistakes]
        heights = {column.name: data.rows for data in template.data for column in data.columns}
        return heights | dict.fromkeys([*self.filled_down, *mistakes], template.shown_rows)

    def _filled_down(self) -> set[str]:
        """A step is a column when it uses a column where one value is wanted.

        AND(age > 60) can mean this row or every row. It means this row, unless one cell reads the step as one value.
        """
        asked = {question.id for question in self.template.column_questions}
        certain = self._with_column_steps(asked, logic_by_row=False)
        readers = [question.formula or "" for question in self.template.questions if question.id not in asked]
        readers += [rule.reads for rule in self.template.requirements]
        single = {name for formula in readers for name in single_value_names(formula)} - certain
        for name in reversed(self.formulas):
            if name in single:
                single |= single_value_names(self.formulas[name]) - certain
        return self._with_column_steps(asked, logic_by_row=True, single=frozenset(single))

    def _with_column_steps(
        self, asked: set[str], *, logic_by_row: bool, single: frozenset[str] = frozenset()
    ) -> set[str]:
        steps = {step.id for step in self.template.steps} - single
        found = set(asked)
        for name, formula in self.formulas.items():
            if name in steps and single_value_names(formula, logic_by_row=logic_by_row) & {*found, *self.columns}:
                found.add(name)
        return found

    def _compile(self, formula: str) -> str:
        return "=" + render(parse(formula), self._tally)

    def _tally(self, call: Call) -> str | None:
        parts = [render(argument).strip().lower() for argument in call.arguments]
        if len(parts) == 1 and parts[0] in self.columns:
            counts_rows = call.function == "ROWS" or (call.function == "COUNTA" and not self.columns[parts[0]].has_gaps)
            return str(self.heights[parts[0]]) if counts_rows else None
        wanted = self._counted_labels(parts) if call.function in ("COUNTIF", "COUNTIFS") else None
        if wanted is None:
            return None
        name = next((name for name, known in self.tallies.items() if known == wanted), f"_tally{len(self.tallies)}")
        self.tallies[name] = wanted
        return name

    def _counted_labels(self, arguments: list[str]) -> dict[str, str] | None:
        """For each column its label, if the criteria are all plain labels of one [[data]]."""
        if len(arguments) % 2:
            return None
        wanted = {}
        for name, criterion in zip(arguments[::2], arguments[1::2], strict=True):
            labels = self.columns[name].values if name in self.columns else ()
            label = next((label for label in labels if literal(label).lower() == criterion), None)
            if label is None or name in wanted or set(label) & set("*?~<>="):
                return None
            wanted[name] = label
        together = any(set(wanted) <= {column.name for column in data.columns} for data in self.template.data)
        return wanted if together else None

    def summaries(self) -> list[str]:
        """The calls on the data inside longer formulas, such as the count on top of a fraction."""
        givens = {given.id for given in self.template.givens}
        texts = [formula for name, formula in self.formulas.items() if name not in givens]
        parts = dict.fromkeys("=" + render([call]) for text in texts for call in calls(parse(text)))
        return [
            part
            for part in parts
            if part not in texts
            and not part.upper().startswith("=ROWS(")
            and not self.heights.keys().isdisjoint(names_in(part))
            and gives_one_value(part, self.heights)
        ]

    def needs_rows(self, formula: str) -> bool:
        """Whether tallies are not enough to compute it."""
        return not self.heights.keys().isdisjoint(names_in(self._compiled[formula]))

    def calculator(self, formulas: Mapping[str, str]) -> Calculator:
        compiled = {name: self._compiled[text] for name, text in formulas.items()}
        inputs = dict.fromkeys(name for text in compiled.values() for name in names_in(text) if name not in formulas)
        return Calculator(compiled, list(inputs), self.heights)

    @cached_property
    def _whole(self) -> Calculator:
        return self.calculator(self.formulas)

    def solve(self, values: Values) -> Values:
        """The columns and givens, and the value of every formula."""
        return values | self._whole.run(self.with_tallies(values))

    def with_tallies(self, values: Values) -> Values:
        """The values, and the tallies of the columns among them."""
        counted: dict[tuple[str, ...], Counter[tuple[object, ...]]] = {}
        result = dict(values)
        for name, wanted in self.tallies.items():
            columns = tuple(wanted)
            if columns[0] not in values:
                continue
            if columns not in counted:
                counted[columns] = Counter(zip(*(values[column] for column in columns), strict=True))
            result[name] = float(counted[columns][tuple(wanted.values())])
        return result

    def ancestors(self, formula: str) -> set[str]:
        """Every name that a formula needs, directly or not."""
        found = set(names_in(formula))
        for name in reversed(self.formulas):
            if name in found:
                found.update(names_in(self.formulas[name]))
        return found

    def independent_names(self) -> list[set[str]]:
        """The template's names, split where no formula ties them together."""
        template = self.template
        ties = [{column.name for column in data.columns} for data in template.data]
        ties += [{given.id} for given in template.givens]
        ties += [{name, *self.ancestors(formula)} for name, formula in self.formulas.items()]
        ties += [{q.id, *self.ancestors(mistake.formula)} for q in template.questions for mistake in q.mistakes]
        ties += [self.ancestors(rule.reads) for rule in template.requirements]
        return sorted(_joined(ties), key=min)


def _joined(ties: list[set[str]]) -> list[set[str]]:
    groups: list[set[str]] = []
    for tie in filter(None, ties):
        touched = [group for group in groups if group & tie]
        groups = [group for group in groups if not group & tie] + [tie.union(*touched)]
    return groups
