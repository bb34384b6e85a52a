"""What a draw must meet before a student gets it."""

from collections.abc import Collection, Mapping
from itertools import combinations
from typing import NamedTuple

from xladdin.errors import UserError
from xladdin.exercises.exercise import Question, Values
from xladdin.exercises.matching import FLOAT_ERROR, cells_of, plain, too_close
from xladdin.exercises.toml.model import Model, mistake_key
from xladdin.exercises.toml.schema import Requirement
from xladdin.spreadsheet.excel_functions import EXCEL_FUNCTIONS
from xladdin.spreadsheet.grid import Error, Unavailable, Value, show
from xladdin.spreadsheet.references import functions_in

_KINDS = {
    "count": "a count",
    "proportion": "a proportion from -1 to 1",
    "number": "a number",
    "choice": "one of its choices",
    "text": "text, TRUE or FALSE",
    "date": "a date",
}


class Rejection(NamedTuple):
    """Why a draw will not do. It is a `dead_end` when the formula, and not the data, may well be the cause."""

    reason: str
    dead_end: bool = False


class DrawRules:
    """The rules for one group of names. `formulas` is all that must be computed to apply them."""

    def __init__(self, model: Model, names: Collection[str], questions: Mapping[str, Question]) -> None:
        template = model.template
        asked = [question for question in template.questions if question.id in names and question.kind != "written"]
        self.questions = [questions[question.id] for question in asked]
        self.quantities = [name for name in model.formulas if name in names]
        self._requirements = [rule for rule in template.requirements if model.ancestors(rule.reads) <= set(names)]
        self._mistakes = [
            (questions[question.id], [mistake_key(question, mistake) for mistake in question.mistakes], question.apart)
            for question in asked
            if question.mistakes
        ]
        self.formulas = {name: model.formulas[name] for name in self.quantities}
        self.formulas |= {mistake_key(q, mistake): mistake.formula for q in asked for mistake in q.mistakes}
        self.formulas |= {rule.formula: rule.formula for rule in self._requirements if rule.formula}

    def rejection(self, case: Values, *, fixed: bool) -> Rejection | None:
        """Fixed numbers cannot be drawn again, so they only have to give answers."""
        if not {Error, Unavailable, tuple}.isdisjoint(map(type, case.values())):
            self._refuse_what_cannot_be_computed(case)
            if rejection := self._error(case):
                return rejection
        for question in self.questions:
            _refuse_other_kinds(question, cells_of(case[question.id]))
        return None if fixed else self._unmet(case)

    def _error(self, case: Values) -> Rejection | None:
        for name in self.quantities:
            for cell in cells_of(case[name]):
                if type(cell) is Error:
                    return Rejection(f"the formula of {name} gives {cell.code}", dead_end=True)
        return None

    def _unmet(self, case: Values) -> Rejection | None:
        for rule in self._requirements:
            if not _met(rule, case):
                return Rejection(f'the requirement "{rule.name}" is not met')
        for question, keys, apart in self._mistakes:
            if (place := too_close(question, map(case.get, keys), case[question.id], apart)) is not None:
                reason = f"the mistake {self.formulas[keys[place]]} comes too close to the answer to {question.id}"
                return Rejection(reason, dead_end=case[keys[place]] == case[question.id])
        return None

    def _refuse_what_cannot_be_computed(self, case: Values) -> None:
        for name, formula in self.formulas.items():
            for cell in cells_of(case[name]):
                if type(cell) is Unavailable:
                    owner = f" of {name}" if name in self.quantities else ""
                    raise UserError(f"The formula {formula}{owner} cannot be computed: {_cause(formula, cell)}.")


def _cause(formula: str, cell: Unavailable) -> str:
    if unknown := sorted(functions_in(formula) - EXCEL_FUNCTIONS):
        return f"Excel has no function {unknown[0]}. Use Excel's own functions, by their English names"
    if cell.cause == "parse_error":
        return "it is not written as Excel would accept it. Check its signs and brackets"
    if cell.cause == "volatile_input_missing":
        return "it would change each time. In place of RAND, TODAY or NOW, use a [[given]]"
    cause = f"{cell.cause.replace('_', ' ')} {cell.detail}".strip()
    return f"{cause}. Correct it, or write it in another way"


def _refuse_other_kinds(question: Question, cells: tuple[Value, ...]) -> None:
    for cell in cells:
        is_gap = cell == "" and len(cells) > 1
        if not (is_gap or _fits(question, cell)):
            hint = ' For text, TRUE or FALSE, set kind = "text".' * (isinstance(cell, str | bool) and len(cells) == 1)
            raise UserError(
                f"The answer to {question.id} is not {_KINDS[question.kind]}, but {show(cell) or 'empty'}."
                f" Correct its formula, kind or choices.{'' if question.choices else hint}"
            )


def _fits(question: Question, value: Value) -> bool:
    match question.kind:
        case "choice":
            return plain(value) in map(plain, question.choices)
        case "text":
            return value is not None
        case "count":
            return isinstance(value, float) and value.is_integer()
        case "proportion":
            return isinstance(value, float) and abs(value) <= 1 + FLOAT_ERROR
        case _:
            return isinstance(value, float)


def _met(rule: Requirement, case: Values) -> bool:
    if rule.formula:
        return case[rule.formula] is True
    values = [case[name] for name in rule.apart]
    return all(isinstance(value, float) for value in values) and all(
        abs(one - other) >= rule.by - FLOAT_ERROR for one, other in combinations(values, 2)
    )
