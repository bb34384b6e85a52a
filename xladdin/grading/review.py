"""review.xlsx: what needs a decision goes out, and the instructor's decisions come back."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from xladdin.errors import UserError
from xladdin.exercises.answers import plain
from xladdin.exercises.assignment import Assignment, Ids
from xladdin.grading.decisions import WHOLE, Decision, Decisions
from xladdin.grading.marks import Result
from xladdin.grading.standing import IGNORE, Standing
from xladdin.grading.typed import read_number
from xladdin.grid import letters, show
from xladdin.sheets import Heading, add_drop_down, add_listing, new_workbook, to_bytes
from xladdin.tabular import Table, parse_tables

FILE_NAME = "review.xlsx"
_SPARE_ROWS = 20
_CHANGED = "The student's file has changed since you decided. Your decision still applies; change it or clear it."
_STUDENT, _QUESTION, _MARKS, _COMMENT = "Student id", "Question", "Marks", "Comment"
_FILE, _DECISION, _VOID = "File code", "Decision", "Void"


def review_workbook(
    assignment: Assignment, results: Sequence[Result], files: Sequence[Standing], decisions: Decisions
) -> bytes:
    workbook = new_workbook()
    headings = [
        Heading(_STUDENT, 14, "label", "@"), Heading("Name", 22, "label"), Heading(_QUESTION, 16, "label"),
        Heading(_MARKS, 10, "input"), Heading("Out of", 10, "value"), Heading(_COMMENT, 30, "input", "@"),
        Heading("Formula", 38, "label", "@"), Heading("Value", 12, "value"), Heading("Expected", 13, "value"),
        Heading("Reason", 50, "label"),
    ]  # fmt: skip
    rows: list[Sequence[object]] = [*_answer_rows(results), *[(None,) * len(headings)] * _SPARE_ROWS]
    note = (
        "Type marks, and a comment for the student if you like, in the yellow cells."
        " Save, then run `xladdin grade` again."
        " To change any other mark, type the student's id and the question in an empty row;"
        f" the question {WHOLE} sets the total."
    )
    sheet = add_listing(workbook, "Answers", headings, rows, note=note, frozen=1, wrap=True)
    questions = assignment.template.questions
    add_drop_down(sheet, f"C3:C{len(rows) + 2}", f"Questions!$A$3:$A${len(questions) + 2}")

    headings = [
        Heading("File", 48, "label"), Heading(_STUDENT, 14, "label", "@"), Heading("Status", 11, "value"),
        Heading("Reason", 64, "label"), Heading(_DECISION, 14, "input", "@"), Heading(_FILE, 16, "total"),
    ]  # fmt: skip
    listed = [
        f
        for f in files
        if f.status == "review" or f.entry.key in decisions.files or (f.status == "skipped" and f.student_id)
    ]
    listed.sort(key=lambda file: file.status != "review")
    rows = [
        [f.entry.label, f.student_id, f.status, f.reason, decisions.files.get(f.entry.key), f.entry.key] for f in listed
    ]
    note = (
        f"Type a student's id to count a file as theirs, or {IGNORE} to set it aside."
        " Give marks by hand on the Answers sheet."
    )
    add_listing(workbook, "Files", headings, rows, note=note, wrap=True)

    headings = [
        Heading(_QUESTION, 20, "label"),
        Heading("Prompt", 70, "label"),
        Heading("Out of", 10, "value"),
        Heading(_VOID, 10, "input"),
    ]
    rows = [[q.id, q.prompt, q.points, "yes" if q.id in decisions.void else None] for q in questions]
    note = "Type yes to void a question for everyone. It then leaves both the marks and the maximum."
    sheet = add_listing(workbook, "Questions", headings, rows, note=note)
    add_drop_down(sheet, f"{letters(len(headings))}3:{letters(len(headings))}{len(rows) + 2}", '"yes,no"')
    if not any(line.points is None for result in results if result.entry for line in result.lines) and any(
        f.status == "review" for f in files
    ):
        workbook.active = 1
        workbook.worksheets[0].sheet_view.tabSelected = False
    return to_bytes(workbook)


def _answer_rows(results: Sequence[Result]) -> Iterator[list[object]]:
    for result in results:
        who, outdated = [result.student.id, result.student.name], result.outdated
        if (overall := result.overall) or (result.status == "review" and not result.entry):
            reason = (
                _CHANGED
                if overall in outdated
                else ""
                if overall
                else "Decide about the file on the Files sheet, or give a total here."
            )
            yield [
                *who,
                WHOLE,
                overall and overall.points,
                result.max_points,
                overall and overall.comment,
                None,
                None,
                None,
                reason,
            ]
        for line in result.lines:
            if line.decision or (result.entry and line.points is None):
                answer, expected = line.answer, result.issued.values[line.question.id]
                reason = (
                    _CHANGED if line.decision in outdated else answer.note or f"The grader's verdict: {answer.verdict}."
                )
                marks = line.decision and line.decision.points
                yield [
                    *who,
                    line.question.id,
                    marks,
                    line.question.points,
                    line.comment,
                    answer.formula,
                    answer.value,
                    show(expected),
                    reason,
                ]


def read_review(content: bytes, assignment: Assignment, before: Decisions) -> Decisions:
    """The decisions that the workbook holds. Anything that cannot be understood is refused, so nothing is dropped."""
    sheets = parse_tables(FILE_NAME, content)
    ids = Ids(assignment)
    points = {question.id: question.points for question in assignment.template.questions}

    files = {}
    for place, (key, word) in _rows(sheets, _FILE, _DECISION):
        if word:
            student = IGNORE if word.casefold() == IGNORE else ids.find(word)
            if not (student and key):
                raise UserError(
                    f"{place}: {word} is not a decision on a listed file."
                    f" Type a student's id or {IGNORE} beside the file."
                )
            files[key] = student
    void = []
    for place, (question, word) in _rows(sheets, _QUESTION, _VOID):
        if plain(word) in ("yes", "y", "x", "true", "1", "void", "نعم") and question in points:
            void.append(question)
        elif plain(word) not in ("", "no", "n", "false", "0", "لا"):
            raise UserError(
                f"{place}: {word} is not understood. Type yes beside a question to void it, or leave the cell empty."
            )

    points[WHOLE] = round(sum(most for question, most in points.items() if question not in void), 9)
    earlier = {(decision.student_id, decision.question): decision for decision in before.marks}
    marks: dict[tuple[str, str], Decision] = {}
    for place, (typed_id, question, typed_marks, comment) in _rows(sheets, _STUDENT, _QUESTION, _MARKS, _COMMENT):
        if not (typed_marks or comment):
            continue
        student, question, number = ids.find(typed_id), plain(question), read_number(typed_marks)
        if not student:
            raise UserError(f"{place}: no student has the id {typed_id!r}. Copy it from the gradebook.")
        if question not in points:
            raise UserError(
                f"{place}: there is no question {question!r}. Use one from the Questions sheet, or {WHOLE}."
            )
        if typed_marks and (number is None or "%" in typed_marks or not 0 <= number <= points[question]):
            raise UserError(f"{place}: the marks must be a number from 0 to {points[question]:g}, not {typed_marks}.")
        decision = Decision(student, question, number, comment, before.counted.get(student, ""))
        known = earlier.get((student, question))
        if known and (known.points, known.comment) == (number, comment):
            decision = known
        if marks.setdefault((student, question), decision) != decision:
            raise UserError(
                f"{place}: {student} already has a decision for {question} in an earlier row. Keep one of them."
            )
    return replace(before, marks=list(marks.values()), files=files, void=void)


def _rows(sheets: Sequence[Table], *titles: str) -> Iterator[tuple[str, list[str]]]:
    """Where each row under those titles is, and its cells in their columns."""
    for sheet in sheets:
        for top in sheet.top():
            header = sheet.rows[top]
            if all(title in header for title in titles):
                for row in range(top + 1, len(sheet.rows)):
                    yield sheet.where(row), [sheet.cell(row, header.index(title)) for title in titles]
                return
    raise UserError(
        f"{FILE_NAME} has lost the sheet with the columns {', '.join(titles)}."
        " Undo that, or delete the file to get back your earlier decisions."
    )
