"""Reading Moodle's offline grading worksheet, in any language.

Its columns always come in this order, and those in brackets depend on the settings:

    Identifier, [Full name, identity fields], Status, [dates], [Group], [Marker], Grade, Maximum grade,
    [Marking workflow state], Grade can be changed, Last modified (submission), [Online text],
    Last modified (grade), [Feedback comments]
"""

import re
from collections.abc import Sequence

from xladdin.errors import UserError
from xladdin.lms import headings
from xladdin.lms.dates import read_duration, read_time
from xladdin.lms.headings import column, spellings
from xladdin.lms.model import Lateness
from xladdin.lms.system import Gradebook, GradeColumn, HandedIn
from xladdin.spreadsheet.tables import Table
from xladdin.spreadsheet.text import fold

_Layout = dict[str, int]
"""The position of each column that was found, by its key in `_HEADINGS`."""

_HEADINGS = {
    "identifier": spellings("Identifier, المُعرَّف"),
    "name": headings.NAME,
    "status": spellings("Status, الحالة"),
    "group": spellings("Group, Gruppe, Grupo, Groupe, مجموعة, المجموعة"),
    "grade": spellings("Grade, الدرجة, العلامة, التقدير"),
    "maximum": spellings("Maximum grade, أقصى علامة, أقصى درجة, الدرجة القصوى"),
    "workflow": spellings("Marking workflow state, Grading workflow state"),
    "changeable": spellings("Grade can be changed, يمكن تغيير الدرجة, يمكن تغيير العلامة"),
    "submitted": spellings("Last modified (submission)"),
    "comments": spellings("Feedback comments, تعليقات الإفادة"),
}
_PARTICIPANTS = (headings.FIRST_NAME, headings.LAST_NAME, spellings("Email address, عنوان البريد الإلكتروني"))
_NO = spellings("no, nein, non, não, nee, nej, nei, nie, ne, nem, nu, hayır, tidak, нет, ні, όχι, لا, خیر, 否, いいえ")

_FEWEST_COLUMNS = 7
_IDENTIFIER = re.compile(r"\D{2,}(\d+)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_WORDS = re.compile(r"[^\W\d_]\D*")
_DATE = re.compile(r"'?-|(?=.{,80}$).*\d\d.* .*\d ?[:.h時时시] ?\d\d.*")  # A dash, or a date with a time.
_STATUS = re.compile(r".+ -(?: .*)?")
_YEAR = re.compile(r"\d{4}")

_GROUPS_STOP_HANDOUTS = (
    "Students hand in as groups in this Moodle assignment, so it cannot give each student their own workbook. In its "
    'settings, set "Students submit in groups" to No. Then download the worksheet again and use it as the roster.'
)
_GROUPS_STOP_FEEDBACK = (
    "Students hand in as groups in this Moodle assignment, so it cannot take a zip of feedback files. "
    "Send each student their feedback page."
)
_WORKFLOW_HIDES_HANDOUTS = (
    "Marking workflow is on in this Moodle assignment, so students will not see their handouts. In its settings, set "
    '"Use marking workflow" to No until the work is handed in.'
)
_WORKFLOW_HIDES_MARKS = (
    'Marking workflow is on, so students see their marks and feedback only after you set the state to "Released".'
)
_DATES_ONLY_IN_ENGLISH = (
    "Moodle may skip marks from a worksheet that is not in English, because it cannot read the dates. If it does, "
    "switch Moodle to English, download the worksheet again, grade with it and upload the new file."
)


def lists_participants(heads: Sequence[str]) -> bool:
    """Whether these are the headings of the participants export, in which staff and others may have no id number."""
    return all(column(heads, known) is not None for known in _PARTICIPANTS)


def read_worksheet(table: Table, header: int) -> Gradebook | None:
    """The table as a worksheet, if the given row is the header of one."""
    heads = table.rows[header]
    layout = _layout(table, header)
    if "identifier" not in layout or not layout.keys() & {"maximum", "changeable"}:
        return None
    rows = table.body(header)
    english = fold(heads[layout["identifier"]]) == "identifier"
    ids = [index for index in headings.columns(heads, headings.ID) if index != layout["identifier"]]
    handout_notes, upload_notes = _notes(layout, english=english)
    return Gradebook(
        table,
        header,
        accounts={row: _account(table, row, layout["identifier"]) for row in rows},
        ids=[next(iter(ids), None), column(heads, headings.USERNAME)],
        grades=_grade_columns(table, header, rows, layout),
        name=layout.get("name"),
        comments=layout.get("comments"),
        comment_columns=frozenset({layout["comments"]} if "comments" in layout else ()),
        locked=frozenset(row for row in rows if fold(table.cell(row, layout.get("changeable"))) in _NO),
        submissions=_submissions(table, rows, layout, english=english),
        by_group="group" in layout,
        handout_notes=handout_notes,
        upload_notes=upload_notes,
    )


def _layout(table: Table, header: int) -> _Layout:
    """By the headings that are known, and the rest by shape."""
    heads = table.rows[header]
    named = {key: index for key, known in _HEADINGS.items() if (index := column(heads, known)) is not None}
    layout = _layout_by_shape(table, header) | named
    # A column of groups elsewhere, or of sections, is a site's identity field or was added by the instructor.
    group = layout.get("group", -1)
    if not layout.get("status", 0) < group < layout.get("grade", 0) or fold(heads[group]) in headings.SECTION:
        layout.pop("group", None)
    return layout


def _layout_by_shape(table: Table, header: int) -> _Layout:
    """The columns as their order and their cells show them; empty when this is not a worksheet.

    Every row starts with a word and a number, and later has the maximum, one or two words, and two dates.
    """
    if not _starts_like_worksheet(table, header):
        return {}
    rows, width = table.body(header), len(table.rows[header])

    def having(pattern: re.Pattern[str]) -> list[int]:
        return [index for index in range(width) if all(pattern.fullmatch(table.cell(row, index)) for row in rows)]

    words, dates = having(_WORDS), having(_DATE)
    for maximum in reversed(having(_NUMBER)):
        later = [index for index in dates if index > maximum]
        between = list(range(maximum + 1, later[0])) if len(later) > 1 else []
        if maximum >= 3 and 1 <= len(between) <= 2 and set(between) <= set(words):
            end = {"changeable": between[-1], "submitted": later[0]}
            if len(between) == 2:
                end["workflow"] = between[0]
            if table.cell(header, later[1] + 1):
                end["comments"] = later[1] + 1
            return end | _start_by_shape(maximum, having(_STATUS), dates, workflow="workflow" in end)
    return {}


def _starts_like_worksheet(table: Table, header: int) -> bool:
    if not table.cell(header, _FEWEST_COLUMNS - 1) or _IDENTIFIER.fullmatch(table.cell(header, 0)):
        return False
    first = next((row for row in range(header + 1, len(table.rows)) if any(table.rows[row])), None)
    return first is not None and bool(_IDENTIFIER.fullmatch(table.cell(first, 0)))


def _start_by_shape(maximum: int, statuses: Sequence[int], dates: Sequence[int], *, workflow: bool) -> _Layout:
    """The columns up to the maximum grade. With marking workflow, one column after the status may be the marker."""
    grade = maximum - 1
    status = next((index for index in statuses if 0 < index < grade), grade - 1)
    layout = {"identifier": 0, "status": status, "grade": grade, "maximum": maximum}
    if status > 1:
        layout["name"] = 1
    others = [index for index in range(status + 1, grade) if index not in dates]
    if len(others) > (1 if workflow else 0):
        layout["group"] = others[0]
    return layout


def _account(table: Table, row: int, identifier: int) -> str:
    if not (found := _IDENTIFIER.fullmatch(table.cell(row, identifier))):
        raise UserError(f"{table.where(row)}: Moodle's identifier is missing. Download the worksheet again.")
    return found[1]


def _grade_columns(table: Table, header: int, rows: Sequence[int], layout: _Layout) -> list[GradeColumn]:
    """The one column for marks. Moodle shows the marks and their maximum with the same number of decimals."""
    maxima = {table.cell(row, layout.get("maximum")): row for row in reversed(rows)}
    if len(maxima) > 1:
        where = table.where(sorted(maxima.values())[1])
        raise UserError(f"{where}: the maximum grade differs from the row above. Download the worksheet again.")
    if "grade" not in layout:
        return []
    grade, maximum = layout["grade"], "".join(maxima)
    shown = [maximum, *(table.cell(row, grade) for row in rows)]
    decimals = max(len(text.replace(",", ".").partition(".")[2]) for text in shown)
    return [GradeColumn(grade, table.cell(header, grade), maximum, decimals=decimals)]


def _submissions(table: Table, rows: Sequence[int], layout: _Layout, *, english: bool) -> dict[int, HandedIn] | None:
    if "status" not in layout or "submitted" not in layout:
        return None
    statuses = {row: table.cell(row, layout["status"]) for row in rows}
    # Only a deadline puts numbers in a status: late, overdue, or an extension.
    has_deadline = any(re.search(r"\d", status) for status in statuses.values())
    submissions = {}
    for row, status in statuses.items():
        date = table.cell(row, layout["submitted"])
        if re.search(r"\d", date) or (english and status.startswith("Submitted")):
            time = None if has_deadline else read_time(date)
            submissions[row] = HandedIn(time, _lateness(status, english=english))
    return submissions


def _lateness(status: str, *, english: bool) -> Lateness | None:
    """From the status of handed-in work, as in "Submitted for grading - 2 days 3 hours late - Graded".

    Its only other part with numbers is the date of an extension, so any language shows whether the work is late.
    """
    for part in re.split(r" [-–—](?: |$)", status):
        if english and part.endswith(" late"):
            return Lateness(read_duration(part))
        if not english and re.search(r"\d", part) and not _YEAR.search(part):
            return Lateness(read_duration(part))
    return None


def _notes(layout: _Layout, *, english: bool) -> tuple[list[str], list[str]]:
    """What to say about the assignment's settings with the handouts, and with the marks."""
    handouts, uploads = [], []
    if "group" in layout:
        handouts.append(_GROUPS_STOP_HANDOUTS)
        uploads.append(_GROUPS_STOP_FEEDBACK)
    if "workflow" in layout:
        handouts.append(_WORKFLOW_HIDES_HANDOUTS)
        uploads.append(_WORKFLOW_HIDES_MARKS)
    if not english:
        uploads.append(_DATES_ONLY_IN_ENGLISH)
    return handouts, uploads
