"""From an instructor's workbook with its `xladdin` sheet to an Exercise."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xladdin.errors import UserError
from xladdin.exercises.exercise import Exercise, Mistake, Question, Step
from xladdin.exercises.matching import cells_of
from xladdin.exercises.solver import Solver
from xladdin.exercises.workbook.inputs import InputCompiler
from xladdin.exercises.workbook.kinds import decimals_shown, possible_texts
from xladdin.exercises.workbook.labels import Anchors, new_name
from xladdin.exercises.workbook.master import build_blank, build_master
from xladdin.exercises.workbook.opening import open_solved, read_sheet_of
from xladdin.exercises.workbook.plan import SHEET, Plan, PlanError, PlannedMistake, PlannedQuestion
from xladdin.exercises.workbook.proposing import captions_of, unlisted_inputs
from xladdin.exercises.workbook.rectangles import areas_of, where
from xladdin.exercises.workbook.runs import Run
from xladdin.exercises.workbook.solved import Solved
from xladdin.exercises.workbook.telling import by_hand_notes, other_data_notes, place_notes, quote_notes
from xladdin.exercises.workbook.trial_draws import TrialDraws
from xladdin.exercises.workbook.validation import validate, validate_withholding
from xladdin.exercises.workbook.varying import WorkbookData
from xladdin.exercises.workbook.withholding import Withholding
from xladdin.phrases import some_of
from xladdin.spreadsheet.grid import Area, Error, Unavailable, show


def compile_workbook(path: Path) -> Exercise:
    sheet = read_sheet_of(path)
    solved = open_solved(path, sheet.plan.blank)
    try:
        return compile_plan(path.stem, solved, sheet.plan)
    except PlanError as error:
        raise UserError(f"{path.name}, {sheet.cell_of(error)}: {error}") from None


def compile_plan(name: str, solved: Solved, plan: Plan) -> Exercise:
    return Compiler(name, solved, plan).exercise()


class Compiler:
    def __init__(self, name: str, solved: Solved, plan: Plan) -> None:
        validate(solved, plan)
        self._name, self._solved, self._plan = name, solved, plan
        self._captions = captions_of(solved)
        self._withheld = withheld = Withholding(solved, plan, self._captions)
        validate_withholding(solved, plan, withheld)
        self._asked = [question for question in plan.questions if question.use == "ask"]
        planned = [*plan.inputs, *unlisted_inputs(solved, plan, withheld, self._captions)]
        self._taken = plan.names | {entry.name for entry in planned}
        self._inputs = InputCompiler(solved, planned, self._taken, self._captions)
        areas = [*(entry.area for entry in planned), *(question.area for question in self._asked)]
        unsteady = withheld.private_cells | {cell for area in areas for cell in area.cells()}
        texts = {cell: value for cell, value in solved.handout.typed.items() if isinstance(value, str)}
        self._anchors = Anchors(texts, unsteady)

    def exercise(self) -> Exercise:
        solved, plan, withheld = self._solved, self._plan, self._withheld
        master, mistakes = build_master(solved, plan)
        every_sheet = dict.fromkeys([*solved.survey.sheets, *solved.handout.sheets, SHEET])
        exercise = Exercise(
            name=self._name,
            title=plan.title or self._name,
            summary=plan.summary,
            master=master,
            inputs=self._inputs.inputs(self._anchors),
            steps=tuple(self._steps()),
            questions=tuple(self._questions(mistakes)),
            private_sheets=tuple(sheet for sheet in every_sheet if sheet not in withheld.sheets),
            private_areas=tuple(withheld.private_areas),
            keep_comments=withheld.keeps_comments,
            source="workbook",
            recipe=msgspec.json.encode(self._inputs.recipe),
        )
        _check_mistakes(exercise, mistakes)
        doubts, notes = solved.doubts, list(self._notes())
        if not all(entry.fixed for entry in exercise.inputs):
            trial = TrialDraws(solved, exercise)
            doubts = solved.spread(trial.stale() | self._pivot_doubts()) | doubts
            exercise = _with_room(exercise, trial.spills, solved)
            (WorkbookData(exercise) if trial.spills else trial.source).draw("trial", ["student"])
            notes += self._trial_notes(trial, self._by_hand(doubts))
        by_hand = self._by_hand(doubts)
        questions = [
            replace(question, kind="written", mistakes=()) if question.id in by_hand else question
            for question in exercise.questions
        ]
        blank, quotes = build_blank(solved, plan, withheld, exercise)
        notes = [*by_hand_notes(self._asked, by_hand), *notes, *quote_notes(quotes), *place_notes(withheld.places)]
        return replace(exercise, blank=blank, questions=tuple(questions), notes=tuple(notes))

    def _questions(self, mistakes: Mapping[PlannedMistake, Mistake]) -> Iterator[Question]:
        has_parts = len({question.area.sheet for question in self._asked}) > 1
        prompts = Counter((question.area.sheet, question.prompt) for question in self._asked)
        for row in self._asked:
            area = row.area
            prompt = row.prompt or f"{'Cell' if area.size == 1 else 'Cells'} {area.address}"
            question = Question(
                id=row.id,
                prompt=f"{prompt} ({area.address})" if row.prompt and prompts[area.sheet, prompt] > 1 else prompt,
                area=area,
                labels=self._anchors.near(area),
                part=area.sheet if has_parts else "",
                kind="written" if row.chart else row.kind,
                choices=self._choices(row),
                points=row.points,
                tolerance=row.tolerance,
                relative_tolerance=row.relative_tolerance,
                decimals=decimals_shown(self._solved.handout.number_format(area.first)),
                mistakes=tuple(mistake for planned, mistake in mistakes.items() if planned.question == row.id),
                chart=row.chart,
                date_1904=row.kind == "date" and self._solved.survey.package.counts_days_from_1904,
            )
            yield question if row.typed_share is None else replace(question, typed_share=row.typed_share)

    def _choices(self, row: PlannedQuestion) -> tuple[str, ...]:
        """Those that the formula can give. A typed choice has none, as its list would be the answer."""
        if row.kind != "choice":
            return ()
        words = possible_texts(self._solved.survey.cells[row.area.first].formula)
        return tuple(words) if len(words) > 1 and show(self._solved.values(row.area)[0]) in words else ()

    def _steps(self) -> Iterator[Step]:
        """The formulas that are not asked for, as far as an answer is computed from them."""
        asked = {cell for question in self._asked for cell in question.area.cells()}
        rows = {question.area: question for question in self._plan.questions}
        for run in self._solved.runs:
            if run in self._withheld.asked_runs or run.area.sheet in self._withheld.sheets:
                for area in areas_of(cell for cell in run.area.cells() if cell not in asked):
                    label = rows[area].prompt if area in rows else self._captions.of(area)
                    name = rows[area].id if area in rows else new_name(f"step {label}", area, self._taken)
                    yield Step(id=name, area=area, label=label if run in self._withheld.asked_runs else "")

    def _pivot_doubts(self) -> dict[Run, str]:
        pivots = self._solved.survey.pivots
        return {
            run: "the formula reads a PivotTable, which xladdin cannot refresh for each student's data"
            for run, areas in self._solved.reads.items()
            if any(pivot.overlaps(area) for pivot in pivots for area in areas)
        }

    def _by_hand(self, doubts: Mapping[Run, str]) -> dict[str, str]:
        """The reason for each question that has no key that can be trusted."""
        found = {}
        for row in self._asked:
            reasons = [doubts[run] for run in self._solved.runs_in(row.area) if run in doubts]
            if row.kind == "choice" and not self._solved.runs_in(row.area) and self._inputs.varies:
                reasons.append("the choice is typed, so it does not follow each student's data")
            if reasons:
                found[row.id] = reasons[0]
        return found

    def _notes(self) -> Iterator[str]:
        solved, withheld = self._solved, self._withheld
        if unlisted := [where(run.area) for run in withheld.unlisted_runs()]:
            yield f"The handout leaves out these formulas, which the xladdin sheet does not list: {some_of(unlisted)}."
        yield from other_data_notes(solved)
        if idle := [entry.name for entry in self._plan.inputs if entry.vary == "fixed" and entry.low is not None]:
            yield f'These inputs have a range but are fixed. To use it, set Varies to "numbers": {some_of(idle)}.'
        read = solved.cells_read(withheld.asked_runs, solved.constants)
        if unseen := [where(area) for area in areas_of(cell for cell in read if cell.sheet not in withheld.sheets)]:
            yield f"Students need this data from you, because the blank lacks its sheet: {some_of(unseen)}."

    def _trial_notes(self, trial: TrialDraws, by_hand: Mapping[str, str]) -> Iterator[str]:
        marked = [row for row in self._asked if row.kind not in ("written", "count") and row.id not in by_hand]
        if same := [where(row.area) for row in marked if row.id not in trial.changed]:
            yield f"These answers seldom or never change with the data: {some_of(same)}."
        if suspects := list(trial.suspects()):
            yield f"If these typed numbers stand for an input that varies, refer to its cell: {some_of(suspects)}."
        if typed := [where(row.area) for row in self._asked if row.area.first in self._solved.typed]:
            yield f"Your own answer in {some_of(typed)} is typed, so it may not fit a student's data."


def _check_mistakes(exercise: Exercise, mistakes: Mapping[PlannedMistake, Mistake]) -> None:
    solver = Solver(exercise) if mistakes else None
    for planned, mistake in mistakes.items():
        assert solver
        values = cells_of(solver.work.values(mistake.area))
        frozen = mistake.area.first in solver.work.frozen or isinstance(values[0], Unavailable)
        if frozen or Error("#NAME?") in values:
            raise PlanError(planned, "formula", "xladdin cannot compute this formula. Check its spelling and brackets.")


def _with_room(exercise: Exercise, spills: Mapping[str, Area], solved: Solved) -> Exercise:
    """Give each spill the cells that it needed in a trial, unless they belong to something else."""
    others = exercise.areas
    room = {
        name: area
        for name, area in spills.items()
        if not any(area.overlaps(spills.get(other, others[other])) for other in others if other != name)
        and not any(cell in solved.handout.typed for cell in area.cells() if not others[name].contains(cell))
    }
    return replace(
        exercise,
        steps=tuple(replace(step, area=room.get(step.id, step.area)) for step in exercise.steps),
        questions=tuple(replace(row, area=room.get(row.id, row.area)) for row in exercise.questions),
    )
