"""From a template to an exercise."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

from xladdin.exercises.exercise import Exercise, Input, Kind, Labels, Mistake, Question, Step, Values
from xladdin.exercises.toml import layout as page
from xladdin.exercises.toml import schema
from xladdin.exercises.toml.drawing import template_of
from xladdin.exercises.toml.loading import load_template
from xladdin.exercises.toml.model import Model
from xladdin.exercises.toml.sampling import Sampler, draw_given
from xladdin.exercises.toml.schema import Template
from xladdin.exercises.toml.wording import hints, without_example
from xladdin.spreadsheet.grid import Area, Cell


def compile_file(path: Path, *, example: bool = True, corrects: Exercise | None = None) -> Exercise:
    return compile_template(load_template(path), path.stem, example=example, corrects=corrects)


def compile_template(
    template: Template, name: str, *, example: bool = True, corrects: Exercise | None = None
) -> Exercise:
    """The same template gives the same bytes. Without `example`, nothing mentions one, and no cell moves.

    If it `corrects` only the marks or the feedback of an exercise, it keeps that one's master.
    """
    model = Model(template if example else without_example(template))
    layout, workings, sample = page.exercise_layout(model), _Workings(template), _sample(model)
    steps = tuple(_steps(model, workings))
    questions = tuple(_questions(model, layout, workings, sample))
    has_workings = steps or any(question.mistakes for question in questions)
    exercise = Exercise(
        name=name,
        title=template.title,
        summary=model.template.summary,
        master=b"",
        inputs=tuple(_inputs(template, layout)),
        steps=steps,
        questions=questions,
        hints=tuple(hints(layout, {question.id: question for question in questions})),
        private_sheets=(page.WORKINGS_SHEET,) if has_workings else (),
        example_sheet=page.EXAMPLE_SHEET if model.template.example else "",
        id_cell=page.ID_CELL,
        source="toml",
        recipe=msgspec.json.encode(template),
    )
    if corrects and corrects.hints and _differs_only_in_marks(template, template_of(corrects)):
        return replace(exercise, master=corrects.master)
    from xladdin.exercises.toml.master import MasterBuilder  # It needs openpyxl, which is slow to import.

    return replace(exercise, master=MasterBuilder(model, exercise, sample).build())


def _differs_only_in_marks(template: Template, earlier: Template) -> bool:
    return template != earlier and _without_marks(template) == _without_marks(earlier)


def _without_marks(template: Template) -> bytes:
    """Also without the feedback. As JSON, in which the order of a table's entries counts."""
    questions = []
    for question in template.questions:
        mistakes = tuple(replace(mistake, share=0, feedback="") for mistake in question.mistakes)
        questions.append(replace(question, points=1, typed_share=None, mistakes=mistakes))
    return msgspec.json.encode(replace(template, typed_share=0, questions=tuple(questions)))


class _Workings:
    """Gives out the cells of the private sheet. A column there has the same rows as the data."""

    def __init__(self, template: Template) -> None:
        self._template, self._rows, self._columns = template, count(2), count(4)

    def take(self, *, column: bool) -> Area:
        if column:
            return page.data_column(self._template, next(self._columns), page.WORKINGS_SHEET)
        return Cell(page.WORKINGS_SHEET, next(self._rows), 2).area


def _sample(model: Model) -> Values:
    """One draw, which no student gets. It need not meet the requirements."""
    random = Random("master")
    values: Values = {given.id: draw_given(given, random) for given in model.template.givens}
    for sampler in map(Sampler, model.template.data):
        values |= sampler.rows(sampler.counts(random), random)
    return model.solve(values)


def _inputs(template: Template, layout: page.Layout) -> Iterator[Input]:
    areas = page.data_areas(template)
    for data in (data for data in template.data if not data.hidden):
        for column in data.columns:
            yield Input(
                name=column.name,
                label=column.label,
                area=areas[column.name],
                labels=Labels(anchor=column.label, down=1),
                table=data.columns[0].name,
                row_numbers=page.data_column(template, 1),
            )
    for given in template.givens:
        yield Input(name=given.id, label=given.label, area=layout.cells[given.id].area, labels=layout.labels[given.id])


def _steps(model: Model, workings: _Workings) -> Iterator[Step]:
    for step in model.template.steps:
        area = workings.take(column=step.id in model.filled_down)
        yield Step(id=step.id, area=area, label=step.label, solution=step.formula)
    for number, formula in enumerate(model.summaries(), 1):
        yield Step(id=f"_summary{number}", area=workings.take(column=False), solution=formula)


def _questions(model: Model, layout: page.Layout, workings: _Workings, sample: Values) -> Iterator[Question]:
    template = model.template
    columns = page.data_areas(template)
    part = ""
    for question in template.questions:
        part = question.part or part
        kind, is_column = _kind(question, sample), question.kind == "column"
        mistakes = (
            Mistake(area=workings.take(column=is_column), feedback=m.feedback, share=m.share, formula=m.formula)
            for m in question.mistakes
        )
        yield Question(
            id=question.id,
            prompt=question.prompt,
            area=columns[question.id] if is_column else layout.cells[question.id].area,
            labels=Labels(anchor=question.heading, down=1) if is_column else layout.labels[question.id],
            part=part,
            kind=kind,
            choices=question.choices,
            points=question.points,
            typed_share=template.typed_share if question.typed_share is None else question.typed_share,
            tolerance=question.tolerance,
            relative_tolerance=question.relative_tolerance,
            decimals={"count": 0, "number": question.decimals, "proportion": question.decimals}.get(kind),
            forbid=question.forbid,
            mistakes=tuple(mistakes),
            solution=question.formula or question.answer or "",
            chart=question.chart,
        )


def _kind(question: schema.Question, sample: Values) -> Kind:
    """A column has the kind of its cells."""
    if question.kind != "column":
        return question.kind
    cells = [cell for cell in sample[question.id] if cell != ""]
    return question.each or ("text" if any(isinstance(cell, str | bool) for cell in cells) else "number")
