"""How a range should vary, when the instructor says only that it should."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from xladdin.errors import UserError
from xladdin.exercises.workbook.input_ranges import FEWEST_TO_RESAMPLE, InputFinder, on_its_side, trimmed
from xladdin.exercises.workbook.kinds import is_date_format
from xladdin.exercises.workbook.labels import new_name
from xladdin.exercises.workbook.patterns import adds_to_one, names_rows, numbers_of, span_around
from xladdin.exercises.workbook.plan import Plan, PlannedInput, Vary
from xladdin.exercises.workbook.proposing import captions_of
from xladdin.exercises.workbook.recipe import Span
from xladdin.exercises.workbook.rectangles import areas_of, columns_of, rows_of, where
from xladdin.exercises.workbook.solved import Solved
from xladdin.exercises.workbook.survey import area_in
from xladdin.spreadsheet.grid import Area, Cell, Value

_DAYS = 60
"""How far a date moves when no range is stated."""


def area_to_vary(solved: Solved, text: str) -> Area:
    """The cells that an address, a defined name or a table's name stands for."""
    survey = solved.survey
    area = area_in(survey.names.get(text.strip().casefold(), text.strip().removeprefix("=")))
    if area is None:
        raise UserError(f'"{text}" is not a range of cells. Give one such as B2:C31 or "Data!B2:C31".')
    if area.sheet:
        sheets = [sheet] if (sheet := survey.sheet_called(area.sheet)) else []
        if not sheets:
            raise UserError(f'There is no sheet "{area.sheet}". The sheets are: {", ".join(survey.sheets)}.')
    else:
        read = solved.cells_read(solved.runs, solved.constants)
        seen = [sheet for sheet in survey.sheets if sheet not in survey.hidden]
        sheets = [sheet for sheet in seen if any(map(area._replace(sheet=sheet).contains, read))] or seen[:1]
    if len(sheets) > 1:
        raise UserError(
            f'Several sheets have data in {text}. Name one, as in "{where(area._replace(sheet=sheets[0]))}".'
        )
    return area._replace(sheet=sheets[0])


def default_span(solved: Solved, cell: Cell) -> Span | None:
    value = solved.typed.get(cell)
    if not isinstance(value, float):
        return None
    is_date = is_date_format(solved.handout.number_format(cell))
    return (value - _DAYS, value + _DAYS, 1) if is_date else span_around(value)


def varied(solved: Solved, plan: Plan, areas: Sequence[Area]) -> Plan:
    """The plan with these cells varying, and no others that did not before."""
    for area in areas:
        if not any(entry.vary == "random" and entry.area.overlaps(area) for entry in plan.inputs):
            plan = _with_one(solved, plan, area)
    return plan


def _with_one(solved: Solved, plan: Plan, wanted: Area) -> Plan:
    chosen = _choices_for(solved, wanted)
    covered = {cell for part, _ in chosen for cell in part.cells()}
    replaced = {entry.area: entry for entry in plan.inputs if not covered.isdisjoint(entry.area.cells())}
    for entry in replaced.values():
        rest = [cell for cell in entry.area.cells() if cell not in covered and cell in solved.typed]
        chosen += [(part, entry.vary) for part in areas_of(rest)]
    plan = replace(plan, inputs=tuple(entry for entry in plan.inputs if entry.area not in replaced))
    captions, taken, inputs = captions_of(solved), plan.names, list(plan.inputs)
    for part, vary in chosen:
        old = replaced.get(part) or PlannedInput(name=captions.of(part) or "data", area=part, label=captions.of(part))
        inputs.append(_varying(solved, replace(old, name=new_name(old.name, part, taken)), vary))
    inputs.sort(key=lambda entry: (solved.survey.sheets.index(entry.area.sheet), entry.area))
    return replace(plan, inputs=tuple(inputs))


def _varying(solved: Solved, entry: PlannedInput, vary: Vary) -> PlannedInput:
    span = default_span(solved, entry.area.first) if vary == "numbers" and entry.area.size == 1 else None
    low, high, step = span or (None, None, None)
    return replace(entry, vary=vary, low=low, high=high, step=step)


def _choices_for(solved: Solved, wanted: Area) -> list[tuple[Area, Vary]]:
    values: dict[Cell, Value] = {cell: solved.typed[cell] for cell in solved.constants.within(wanted)}
    finder = InputFinder(solved, solved.runs, values)
    area = trimmed(wanted.shared_with(_extent(wanted.sheet, values)), values) if values else None
    if area is None or not (finder.read or solved.random_runs):
        raise UserError(f"{where(wanted)} cannot vary: it has no typed data that a formula reads.")
    computed = {cell for run in solved.runs_in(area) for cell in run.area.cells()}
    blocks = areas_of(cell for cell in area.cells() if cell not in computed)
    chosen = [found for block in blocks for found in _block_choices(block, values, finder)]
    if not chosen:
        raise UserError(f"{where(wanted)} cannot vary: it has only labels, row numbers or zeros.")
    return chosen


def _block_choices(block: Area, values: dict[Cell, Value], finder: InputFinder) -> Iterator[tuple[Area, Vary]]:
    """A rate above its cash flows is no row of their table, so the rows that no list takes in are set apart."""
    rows = on_its_side(block, values)
    if rows and not any(_is_mostly_in(column, finder.columns) for column in columns_of(block)):
        yield from _choices(block, values, rows, finder.rows)
        return
    lists = [column.shared_with(block) for column in finder.columns if column.overlaps(block)] or [block]
    table = block._replace(top=min(area.top for area in lists), bottom=max(area.bottom for area in lists))
    yield from _choices(table, values, columns_of(table), finder.columns)
    others = [row for row in rows_of(block) if not row.overlaps(table)]
    yield from ((part, "numbers") for part in _numbers_in(others, values, together=False))


def _extent(sheet: str, values: dict[Cell, Value]) -> Area:
    return Area(sheet, 1, 1, max(cell.row for cell in values), max(cell.column for cell in values))


def _choices(
    area: Area, values: dict[Cell, Value], lines: list[Area], lists: list[Area]
) -> Iterator[tuple[Area, Vary]]:
    """Rows for a table of observations. Numbers for a small table, for shares, for cash flows and for parameters."""
    data = {line: cells for line in lines if not names_rows(cells := list(map(values.get, line.cells())))}
    is_list = any(_is_mostly_in(line, lists) for line in data)
    is_whole = any(adds_to_one(cells) or _is_cash_flow(cells) for cells in data.values())
    if is_list and not is_whole and min(line.size for line in data) >= FEWEST_TO_RESAMPLE:
        yield area, "rows"
    else:
        yield from ((part, "numbers") for part in _numbers_in(list(data), values, together=is_list or is_whole))


def _is_mostly_in(line: Area, others: list[Area]) -> bool:
    return sum(other.shared_with(line).size for other in others if other.overlaps(line)) > line.size / 2


def _numbers_in(lines: list[Area], values: dict[Cell, Value], *, together: bool) -> Iterator[Area]:
    """Parameters come one by one, so that each can be given its own range."""
    for part in areas_of(cell for line in lines for cell in line.cells() if isinstance(values.get(cell), float)):
        if together or any(adds_to_one(list(map(values.get, line.cells()))) for line in [part, *rows_of(part)]):
            yield part
        else:
            yield from (cell.area for cell in part.cells() if values[cell])


def _is_cash_flow(values: Sequence[Value]) -> bool:
    """An outlay first, and then only returns, or the other way round."""
    numbers = numbers_of(values)
    return len(numbers) > 2 and any(numbers[1:]) and all(number * numbers[0] < 0 for number in numbers[1:])
