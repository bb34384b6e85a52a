"""Writing review.xlsx: a view of what needs a decision, and of what has been decided."""

from collections.abc import Iterator

import msgspec

from xladdin.assignments.class_state import ClassState, group_of
from xladdin.assignments.decisions import EXCUSED, FULL, IGNORE, VOID, Decision, Topic
from xladdin.assignments.review_layout import ASK_AGAIN, SHEETS, TO_TYPE_IN, WHOLE, Cells, Edition, number_text
from xladdin.assignments.review_queue import reason_for
from xladdin.files import digest_of
from xladdin.phrases import some_of
from xladdin.results.listing import Column, Listing, Row, listings_workbook
from xladdin.results.model import Line, Result, expected_answer
from xladdin.spreadsheet.grid import Area

_SPARE_ROWS = 20
_CHANGED = "The student's file has changed since you decided. Your decision still applies; change it or clear it."
_HELD = "Decide about the file on the Files sheet, or give a total here."
_AGAIN = f"Type the marks, or delete the {ASK_AGAIN} to go by the grader."
_NOTES = {
    "Answers": "Type marks (such as 0.5, 3/4 or 80%) and a comment for the student in the yellow cells."
    " Save, then grade again. To change any other mark, type the student's id and the question in an empty row;"
    f" the question {WHOLE} sets the total.",
    "Groups": "These students did equal work. Marks that you type here go to all of them, and to anyone who hands in"
    " the same later. Marks for one student on the Answers sheet come first.",
    "Files": f"Type a student's id to count a file as theirs, or {IGNORE} to set it aside."
    " Give marks by hand on the Answers sheet.",
    "Questions": "Type yes under Void to take a question out of everyone's marks and out of the maximum,"
    " or under Full marks to give its marks to everyone who handed in.",
    "Students": "Type yes to excuse late work. To add to a student's total, or to take from it (-1), type their id"
    " in an empty row. The grader's marks still count.",
}
_WIDTHS = {
    "Name": 22, "Question": 16, "Marks": 10, "Out of": 10, "Comment": 30, "Formula": 38, "Value": 24, "Reason": 50,
    "File": 48, "File code": 16, "Prompt": 70, "Late": 24, "Excuse lateness": 19,
}  # fmt: skip
_CENTRED = ("Out of", "Expected", "Status", "Students")
_YES_NO = ("yes", "no")


def _column(title: str) -> Column:
    """Cells to type in have the Text format, or Excel would turn 8/10 into a date."""
    look = "input" if title in TO_TYPE_IN else "value" if title in _CENTRED else "label"
    return Column(title, _WIDTHS.get(title, 14), look, "" if title in ("Out of", "Students") else "@")


class ReviewView:
    """The rows of review.xlsx, and the edition that they make."""

    def __init__(self, state: ClassState) -> None:
        self._state = state
        self._shown: list[Cells] = []
        self._rows: dict[str, list[Row]] = {
            "Answers": [row for result in state.results for row in self._answer_rows(result)],
            "Groups": list(self._group_rows()),
            "Files": list(self._file_rows()),
            "Questions": list(self._question_rows()),
            "Students": list(self._student_rows()),
        }
        self.edition = Edition(
            shown=tuple(self._shown),
            last_action=state.decisions.last_action,
            batch=state.facts.last_batch,
            digests={result.student.id: result.digest for result in state.results if result.digest},
            out_of={question.id: question.points for question in state.exercise.questions} | {WHOLE: state.max_points},
        )
        self.code = "2." + digest_of(msgspec.json.encode([self.edition, self._rows]))[:10].upper()

    def workbook(self) -> bytes:
        questions = Area("Questions", 3, 1, len(self._rows["Questions"]) + 2, 1)
        drop_downs: dict[str, dict[int, Area | tuple[str, ...]]] = {
            "Answers": {3: questions},
            "Questions": {4: _YES_NO, 5: _YES_NO},
            "Students": {5: _YES_NO},
        }
        listings = []
        for name, titles in SHEETS.items():
            spare = [(None,) * len(titles)] * _SPARE_ROWS if name in ("Answers", "Students") else []
            stamp = f"\nEdition {self.code} for {self._state.facts.settings.token}" if name == "Questions" else ""
            columns, rows = list(map(_column, titles)), [*self._rows[name], *spare]
            listings.append(Listing(name, columns, rows, _NOTES[name] + stamp, 1, dict(drop_downs.get(name, {}))))
        return listings_workbook(listings, self._first_to_see())

    def _first_to_see(self) -> str:
        if any(line.points is None for result in self._state.results if result.file for line in result.lines):
            return "Groups" if any(row[3] is None for row in self._rows["Groups"]) else "Answers"
        return "Files" if any(one.status == "review" for one in self._state.files) else "Answers"

    def _show(self, topic: Topic, value: float | str | None, comment: str = "") -> None:
        if value is not None or comment:
            text = value or "" if isinstance(value, str | None) else number_text(value)
            self._shown.append(Cells(topic, text, comment))

    def _marks(self, decision: Decision | None, most: float, waiting: str) -> Row:
        """The cells Marks, Out of and Comment."""
        if decision is None:
            return None, most, ""
        marks = round(decision.value * most, 4) if isinstance(decision.value, float) else None
        self._show(decision.topic, ASK_AGAIN if waiting else marks, decision.comment)
        return ASK_AGAIN if waiting else marks, most, decision.comment

    def _facts(self, result: Result, line: Line) -> Row:
        expected = expected_answer(line.question, line.answer, self._state.facts.keys.brief(result.owner))
        return line.answer.formula, line.answer.value, expected

    def _answer_rows(self, result: Result) -> Iterator[Row]:
        student, decisions = result.student, self._state.decisions
        total = decisions.get("total", student.id)
        if total or (result.status == "review" and not result.file):
            marks = self._marks(total, result.max_points, result.waiting)
            reason = _again(result, total, result.waiting) or (
                "" if result.status != "review" or result.file else _HELD
            )
            yield student.id, student.name, WHOLE, *marks, "", "", "", reason, student.section, ""
        for line in result.lines if result.status == "review" or student.id in decisions.students else ():
            own = decisions.get("answer", student.id, line.question.id)
            if own or (result.file and line.points is None):
                marks = self._marks(own, line.question.points, line.waiting)
                reason = (own and _again(result, own, line.waiting)) or reason_for(line)
                who = student.id, student.name, line.question.id
                yield *who, *marks, *self._facts(result, line), reason, student.section, group_of(line)

    def _group_rows(self) -> Iterator[Row]:
        places = {question.id: place for place, question in enumerate(self._state.exercise.questions)}
        for code, members in sorted(
            self._state.groups.items(), key=lambda item: (places[item[1][0][1].question.id], -len(item[1]))
        ):
            result, line = members[0]
            decision = self._state.decisions.get("group", code, line.question.id)
            if decision or sum(member.points is None for _, member in members) > 1:
                conflict = decision.conflict if decision else ""
                marks = self._marks(decision, line.question.points, conflict)
                yield (
                    code,
                    len(members),
                    line.question.id,
                    *marks,
                    *self._facts(result, line),
                    f"{conflict or reason_for(line)} Students: {some_of([one.student.id for one, _ in members])}",
                )

    def _file_rows(self) -> Iterator[Row]:
        for one in sorted(self._state.files, key=lambda one: one.status != "review"):
            decision = self._state.decisions.get("file", one.file.key)
            if decision or one.status == "review" or (one.status == "skipped" and one.student_id):
                choice = (ASK_AGAIN if decision.conflict else decision.value) if decision else None
                self._show(Topic("file", one.file.key), choice)
                section = (
                    self._state.by_id[one.student_id].student.section if one.student_id in self._state.by_id else ""
                )
                yield one.file.label, one.student_id, one.status, one.reason, choice, one.file.key, section

    def _question_rows(self) -> Iterator[Row]:
        for question in self._state.exercise.questions:
            ruling = self._state.decisions.value("question", "", question.id)
            self._show(Topic("question", "", question.id), ruling)
            yield question.id, question.prompt, question.points, _yes(ruling == VOID), _yes(ruling == FULL)

    def _student_rows(self) -> Iterator[Row]:
        for result in self._state.results:
            student, added = result.student, self._state.decisions.get("adjustment", result.student.id)
            if result.lateness or result.excused or added:
                value, comment = (added.value, added.comment) if added else (None, "")
                self._show(Topic("adjustment", student.id), value, comment)
                self._show(Topic("lateness", student.id), EXCUSED if result.excused else None)
                late = str(result.lateness or "")
                yield student.id, student.name, student.section, late, _yes(result.excused), value, comment


def _again(result: Result, decision: Decision | None, waiting: str) -> str:
    """Why a decision wants another look, if it does."""
    if waiting:
        return f"{waiting} {_AGAIN}"
    return _CHANGED if decision and result.digest not in ("", decision.digest) else ""


def _yes(chosen: bool) -> str | None:
    return "yes" if chosen else None
