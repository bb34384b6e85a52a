"""An instructor's workbook beside what was proposed for it: the questions, the inputs, and what to leave out."""

from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from xladdin.app import forms
from xladdin.app.memory import memory
from xladdin.app.replies import back_address, go, in_background, tell
from xladdin.app.sheets import DrawnSheet, Highlight, SheetDrawer
from xladdin.app.templating import ROWS_ON_A_PAGE, paged
from xladdin.errors import UserError
from xladdin.exercises.exercise import Kind
from xladdin.exercises.workbook import creating
from xladdin.exercises.workbook.choosing import area_to_vary
from xladdin.exercises.workbook.opening import open_solved
from xladdin.exercises.workbook.plan import (
    SHEET,
    Plan,
    PlanError,
    PlannedInput,
    PlannedMistake,
    PlannedQuestion,
    Use,
    Vary,
)
from xladdin.exercises.workbook.rectangles import where
from xladdin.exercises.workbook.telling import called
from xladdin.progress import Progress
from xladdin.spreadsheet.grid import Area

pages = Blueprint("plan", __name__, url_prefix="/new/<exercise>/questions")
Choice = TypeVar("Choice", bound=str)
_BEST_WAY = "best"
"""In the list of ways to vary: let xladdin choose one."""


def _path(exercise: str) -> Path:
    path = memory().course.own_exercises().get(exercise)
    return path if path and path.suffix == ".xlsx" else abort(404)


@lru_cache(maxsize=2)
def _read(path: Path, edition: int) -> tuple[Plan, bytes]:
    return creating.read_plan(path), path.read_bytes()


@lru_cache(maxsize=16)
def _drawn(path: Path, edition: int, *wanted: str) -> tuple[list[str], DrawnSheet]:
    """The workbook's sheets, and a drawing of the first of the wanted ones that it has."""
    plan, content = _read(path, edition)
    highlights = [
        Highlight(entry.area, "fixed" if entry.vary in ("fixed", "omit") else "varies", f"#i{place}", where(entry.area))
        for place, entry in enumerate(plan.inputs)
    ]
    highlights += [
        Highlight(question.area, "ask" if question.use == "ask" else "", f"#q{place}", where(question.area))
        for place, question in enumerate(plan.questions)
    ]
    drawer = SheetDrawer(content, calculate=True)
    sheets = [sheet for sheet in drawer.sheets if sheet != SHEET]
    return sheets, drawer.whole(next(sheet for sheet in (*wanted, *sheets) if sheet in sheets), highlights)


@pages.get("")
def show(exercise: str) -> ResponseReturnValue:
    path = _path(exercise)
    edition = path.stat().st_mtime_ns
    plan, _ = _read(path, edition)
    questions = paged(list(enumerate(plan.questions)))
    wanted = [request.args.get("sheet"), *(question.area.sheet for _, question in questions.rows[:1])]
    sheets, drawn = _drawn(path, edition, *dict.fromkeys(filter(None, wanted)))
    return render_template(
        "plan.html",
        exercise=exercise,
        plan=plan,
        questions=questions,
        page_size=ROWS_ON_A_PAGE,
        edition=edition,
        sheets=sheets,
        drawn=drawn,
        where=where,
        called=called,
    )


@pages.post("")
def save(exercise: str) -> ResponseReturnValue:
    path = _path(exercise)
    if forms.text("edition") != str(path.stat().st_mtime_ns):
        raise UserError(f"{path.name} has changed since this page was opened. Look through it again, and save.")
    saved, _ = _read(path, path.stat().st_mtime_ns)
    plan, turned = _typed_plan(saved), _turned_page(exercise, saved)
    to_vary = [entry.area for place, entry in enumerate(plan.inputs) if forms.text(f"i{place}-vary") == _BEST_WAY]
    goes_on = forms.text("then") == "class"
    if turned and plan == saved and not (to_vary or forms.text("vary")):
        return go(turned)

    def work(progress: Progress) -> str:
        progress("Calculating the workbook", 0, 0)
        wanted = [*to_vary, *_typed_range(path, plan)]
        try:
            compiled = creating.save_plan(path, creating.with_varying(path, plan, wanted) if wanted else plan)
        except PlanError as error:
            raise UserError(f"{_name_of(error.entry)}: {error}") from None
        address = url_for("new.prepare", exercise=exercise) if goes_on else tell(turned or back_address(), ["Saved."])
        return tell(address, compiled.notes, "note")

    return in_background("Saving the questions", "/exercises", work)


def _turned_page(exercise: str, plan: Plan) -> str:
    """The address of the question on another page that was asked for, if any."""
    place = request.form.get("turn", -1, type=int)
    if not 0 <= place < len(plan.questions):
        return ""
    page, sheet = place // ROWS_ON_A_PAGE + 1, plan.questions[place].area.sheet
    return url_for("plan.show", exercise=exercise, page=page, sheet=sheet, _anchor=f"q{place}")


def _typed_range(path: Path, plan: Plan) -> list[Area]:
    typed = forms.text("vary")
    return [area_to_vary(open_solved(path, plan.blank), typed)] if typed else []


def _name_of(entry: Any) -> str:
    return f"The mistake {entry.formula}" if isinstance(entry, PlannedMistake) else where(entry.area)


def _choice(name: str, kind: Any, usual: Choice) -> Choice:
    chosen: Choice = next((one for one in get_args(kind) if one == request.form.get(name)), usual)
    return chosen


def _typed_plan(plan: Plan) -> Plan:
    """The questions of other pages stay as they are."""
    questions = list(plan.questions)
    mistakes: list[PlannedMistake] = []
    for place, question in enumerate(plan.questions):
        known = [mistake for mistake in plan.mistakes if mistake.question == question.id]
        if f"q{place}-use" in request.form:
            questions[place] = _typed_question(f"q{place}", question)
            slots = [*known, PlannedMistake(question=question.id, formula="", feedback="")]
            typed = (_typed_mistake(f"q{place}-m{slot}", one) for slot, one in enumerate(slots))
            known = [mistake for mistake in typed if mistake]
        mistakes += known
    return replace(
        plan,
        title=forms.text("title") or plan.title,
        questions=tuple(questions),
        mistakes=tuple(mistakes),
        inputs=tuple(_typed_input(f"i{place}", one) for place, one in enumerate(plan.inputs)),
        places=tuple(replace(one, keep=forms.ticked(f"p{place}")) for place, one in enumerate(plan.places)),
    )


def _typed_question(field: str, question: PlannedQuestion) -> PlannedQuestion:
    def number(name: str, called: str) -> float | None:
        return forms.number(f"{field}-{name}", f"{where(question.area)}: the {called}")

    points = number("points", "marks")
    return replace(
        question,
        use=_choice(f"{field}-use", Use, question.use),
        kind=_choice(f"{field}-kind", Kind, question.kind),
        prompt=forms.text(f"{field}-prompt"),
        points=question.points if points is None else points,
        tolerance=number("tolerance", "tolerance"),
        relative_tolerance=number("relative", "relative tolerance"),
        typed_share=number("typed", "share for a typed number"),
    )


def _typed_mistake(field: str, mistake: PlannedMistake) -> PlannedMistake | None:
    formula = forms.formula(f"{field}-formula")
    share = forms.number(f"{field}-share", f"The share for {formula}") or 0
    feedback = forms.text(f"{field}-feedback")
    return replace(mistake, formula=formula, feedback=feedback, share=share) if formula else None


def _typed_input(field: str, entry: PlannedInput) -> PlannedInput:
    vary = _choice(f"{field}-vary", Vary, entry.vary)
    low, high, step = (
        forms.number(f"{field}-{name}", f"{where(entry.area)}: {name}") if vary == "numbers" else None
        for name in ("low", "high", "step")
    )
    return replace(entry, vary=vary, low=low, high=high, step=step)
