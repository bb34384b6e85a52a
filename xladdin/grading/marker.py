"""Marking one file: whose it is, then its answers."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

from xladdin.engine import EngineError, TooLargeError
from xladdin.exercises import layout as names
from xladdin.exercises.assignment import Assignment, Ids
from xladdin.exercises.drawing import independent_names
from xladdin.exercises.layout import exercise_layout
from xladdin.exercises.model import Model
from xladdin.exercises.schema import Values
from xladdin.grading.datacells import DataCells, rows_of
from xladdin.grading.legacy import open_values
from xladdin.grading.locating import Locator
from xladdin.grading.opening import TOO_LARGE, Opened, UnreadableError, legacy_format, open_workbook
from xladdin.grading.probes import Probes
from xladdin.grading.recalculation import Recalculation
from xladdin.grading.records import Answer, Marking
from xladdin.grading.verdicts import Judge
from xladdin.grid import show

_VALUES_ONLY = (
    "Only the values of this kind of file can be read. Install LibreOffice and grade again, or mark it by hand."
)


class Marker:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._template = assignment, assignment.template
        self._model = Model(assignment.template)
        self._layout = exercise_layout(self._model)
        self._probes = Probes(self._model, assignment.seed)
        self._ids = Ids(assignment)
        self._issued = {issued.student.id: issued for issued in assignment.issued}
        shown = [column.name for column in self._template.shown_columns]
        groups = ([name for name in shown if name in group] for group in independent_names(self._model))
        self._groups = [group for group in groups if group]

    def mark(self, content: bytes) -> Marking:
        marking = Marking()
        try:
            marking.retry = bool(legacy_format(content))
            self._mark(lambda: (open_values if marking.retry else open_workbook)(content), marking)
        except UnreadableError as error:
            marking.problem, marking.foreign = str(error), error.foreign
        except TooLargeError:
            marking.problem = TOO_LARGE
        return marking

    def _mark(self, open_file: Callable[[], Opened], marking: Marking) -> None:
        opened = open_file()
        locator = Locator(opened.book, self._model, self._layout)
        self._identify(opened, locator, marking)
        marking.saved_at = opened.saved_at
        cells, columns = locator.cells(), locator.columns()
        lost = [column.label for column in self._template.shown_columns if column.name not in columns]
        lost += [given.label for given in self._template.givens if given.id not in cells]
        if marking.retry:
            values = {
                name: show(opened.book.value(cells[name])) if name in cells else "?" for name in self._model.questions
            }
            marking.answers = {
                name: Answer("review", value=value, note=_VALUES_ONLY) if value else Answer("blank")
                for name, value in values.items()
            }
            return
        if lost:
            raise UnreadableError(
                f"Its data cannot be found ({lost[0]}). Mark it by hand, or ask for the whole workbook."
            )

        work = Recalculation(opened)
        handed_in = {name: work.value(cells[name]) for name in self._model.questions if name in cells}
        for name in handed_in:
            work.stored(cells[name])
        deleted = self._template.shown_rows - max((area.height for area in columns.values()), default=0)
        if deleted > 0:
            # Rows that go back in the middle of the data widen the student's ranges with it.
            opened = open_file()
            for area in {area.sheet: area for area in columns.values()}.values():
                try:
                    opened.book.insert_rows(area.first.moved(down=area.height // 2), deleted)
                except EngineError:
                    raise UnreadableError(
                        "Rows of its data were deleted and cannot be put back. Mark it by hand."
                    ) from None
            locator = Locator(opened.book, self._model, self._layout)
            cells, columns = locator.cells(), locator.columns()
            work = Recalculation(opened)

        givens = {given.id: cells[given.id] for given in self._template.givens}
        data = DataCells(opened.book, columns, givens, self._template.shown_rows)
        issued = self._issued[marking.owner].unpack(self._template)
        if any(data.found[name] != issued[name] for name in data.found) and (other := self._whose(data.found, issued)):
            marking.doubt = f"It is marked {marking.claimed}, but its data was issued to {other}."
            marking.owner, issued = other, self._issued[other].unpack(self._template)
        marking.edit = data.restore(issued, self._groups)
        data.find_copies(locator.sheets, work.computed, {c.name: c.label for c in self._template.shown_columns})
        judge = Judge(self._model, work, data, issued, {name: cells[name] for name in handed_in}, handed_in)
        marking.answers = judge.answers(self._probes.for_student(issued), self._groups)

    def _identify(self, opened: Opened, locator: Locator, marking: Marking) -> None:
        """Some programs drop document properties, so either the cells or the properties will do."""
        tokens = {
            locator.field(names.TOKEN_NAME, names.TOKEN_LABEL),
            opened.properties.get(names.TOKEN_PROPERTY, ""),
        } - {""}
        if self._assignment.token not in tokens:
            if names.PRACTICE_TOKEN in tokens:
                raise UnreadableError(
                    "It is the practice workbook, which earns no marks. Ask for the student's own handout.",
                    foreign=True,
                )
            if names.TOKEN_PROPERTY in opened.properties or opened.book.named_area(names.TOKEN_NAME):
                raise UnreadableError(
                    (
                        f"It is a handout of another assignment ({min(tokens, default='no token')[:60]})."
                        " Grade it with that one's folder, or ask for the right file."
                    ),
                    foreign=True,
                )
            raise UnreadableError(
                "It is some other workbook, not a handout. Ask for the student's own handout.", foreign=True
            )
        shown, hidden = (
            locator.field(names.ID_NAME, names.ID_LABEL)[:100],
            opened.properties.get(names.ID_PROPERTY, "")[:100],
        )
        visible, original = self._ids.find(shown), self._ids.find(hidden)
        if not (visible or original):
            raise UnreadableError(
                f"It names an unknown student ({shown or hidden or 'no id'}). Correct the id in it and grade it again."
            )
        marking.claimed, marking.owner = visible or original or "", original or visible or ""
        if shown and hidden and visible != original:
            marking.doubt = f"It shows the id {shown}, but was issued to {hidden}."
        elif len(tokens) > 1 and opened.properties[names.TOKEN_PROPERTY] != self._assignment.token:
            marking.doubt = "It shows this assignment's token, but was issued for another."

    def _fingerprints(self, values: Values) -> list[int]:
        """The whole data in any order of rows; then, where that could hardly be chance, each group in its own order."""
        groups = [rows_of(values, group) for group in self._groups]
        givens = tuple(values[given.id] for given in self._template.givens)
        whole = hash((givens, *(frozenset(Counter(rows).items()) for rows in groups)))
        return [whole, *(hash(tuple(rows)) for rows in groups if len(rows) >= 50)]

    @cached_property
    def _owners(self) -> dict[int, str]:
        return {
            fingerprint: name
            for name, issued in self._issued.items()
            for fingerprint in self._fingerprints(issued.unpack(self._template))
        }

    def _whose(self, found: Values, issued: Values) -> str | None:
        """The other student whose data this is."""
        prints, own = self._fingerprints(found), self._fingerprints(issued)
        if prints[0] == own[0]:
            return None
        return next((self._owners[one] for one in prints if one not in own and one in self._owners), None)
