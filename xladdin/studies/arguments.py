"""From what was typed or picked to the arguments of a cell function."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias, cast

from xladdin.errors import UserError
from xladdin.phrases import counted
from xladdin.spreadsheet.columns import Datum
from xladdin.spreadsheet.numbers import number_readings
from xladdin.spreadsheet.tables import Columns, heading_key, quoted
from xladdin.spreadsheet.text import comparable
from xladdin.studies.analyses import MISSING, Analysis, Parameter
from xladdin.studies.data import DataFile
from xladdin.udfs import ERRORS, FUNCTIONS, Titled
from xladdin.udfs.reading.choices import Choice
from xladdin.udfs.reports.content import Rows

Given: TypeAlias = Mapping[str, str | Sequence[str] | None]
Settings: TypeAlias = dict[str, list[str]]
_SIGNS = ("<", ">", "≤", "≥", "=")
_SEPARATOR = re.compile("[,;]")
_IN_QUOTES = re.compile(r'\s*["“„]([^"“”]*)["”“]\s*')


def read_settings(analysis: Analysis, given: Given, data: DataFile | None) -> Settings:
    """What was given for each parameter, without the empty ones, and with a list of titles split at its commas."""
    if unknown := given.keys() - {parameter.name for parameter in analysis.parameters}:
        raise UserError(f"{analysis.name} takes no {quoted(sorted(unknown))}.")
    settings = {}
    for parameter in analysis.parameters:
        value = given.get(parameter.name) or ()
        texts = [text for text in ([value] if isinstance(value, str) else value) if text.strip()]
        if parameter.takes == "columns" and data:
            titles = set(map(heading_key, data.titles))
            texts = [title for text in texts for title in ([text] if heading_key(text) in titles else _split(text))]
        _check(analysis, parameter, texts)
        if texts:
            settings[parameter.name] = texts
    return settings


def column_titles(analysis: Analysis, settings: Settings) -> list[str]:
    """The titles of all the columns that the analysis reads."""
    return [
        title for each in analysis.parameters if each.takes in ("column", "columns") for title in settings[each.name]
    ]


def cell_arguments(analysis: Analysis, settings: Settings, columns: Columns | None) -> dict[str, object]:
    """The function's own arguments, with the missing values blank and the cut-offs applied."""
    values = columns.values if columns else {}
    has_separators = any(_SEPARATOR.search(text) for texts in settings.values() for text in texts)
    with_separators = _labels_with_separators(values.values() if has_separators else ())
    lists = {name: _labels(texts, with_separators) for name, texts in settings.items()}
    _refuse_decimal_commas(analysis, settings, values)
    own = {argument.name for argument in FUNCTIONS[analysis.name].arguments}
    arguments: dict[str, object] = {}
    for parameter in analysis.parameters:
        name = parameter.name
        if name not in own or name not in settings:
            continue
        if columns and parameter.takes in ("column", "columns"):
            cells = _blanked(columns, settings[name], lists.get(MISSING, []))
            titled = Titled(tuple(columns.titles[title] for title in settings[name]), cells)
            arguments[name] = _classified(titled, lists.get(f"{name}_positive"), lists.get(f"{name}_negative"))
        else:
            arguments[name] = lists[name] if parameter.takes == "labels" else settings[name][0]
    return arguments


def subgroup_values(settings: Settings, columns: Columns, by: str) -> Sequence[Datum]:
    """The column of subgroups, with the missing values blank."""
    return _blanked(columns, [by], _labels(settings.get(MISSING, ()), ()))[0]


def limits_left_out(settings: Settings, columns: Columns) -> list[str]:
    """A caution for each column in which results such as "<0.01" are listed as missing."""
    return [
        f"{columns.titles[title]} has {counted(len(found), 'result')} beyond a limit, such as {found[0]}."
        " Leaving them out as missing biases the result. Replace them with numbers instead."
        for title, found in _limits_among(columns, _labels(settings.get(MISSING, ()), ())).items()
        if found
    ]


def _limits_among(columns: Columns, labels: Iterable[str]) -> dict[str, list[str]]:
    """For each column, its results such as "<0.01" that are among the labels."""
    limits = {comparable(label) for label in labels if label.lstrip().startswith(_SIGNS)}
    return {
        title: [cell for cell in cells if isinstance(cell, str) and comparable(cell) in limits]
        for title, cells in (columns.values.items() if limits else ())
    }


def of_rows(arguments: Mapping[str, object], rows: Sequence[int]) -> dict[str, object]:
    """The same arguments for some of the subjects."""
    return {
        name: Titled(each.titles, tuple([column[row] for row in rows] for column in each.columns))
        if isinstance(each, Titled)
        else each
        for name, each in arguments.items()
    }


def _check(analysis: Analysis, parameter: Parameter, texts: Sequence[str]) -> None:
    if parameter.required and not texts:
        raise UserError(f"{analysis.name} needs {parameter.name}. {parameter.help}")
    if len(texts) > 1 and parameter.takes not in ("columns", "labels"):
        raise UserError(f"{analysis.name} takes one {parameter.name}, not {quoted(texts)}.")
    if parameter.takes == "columns" and len(set(map(heading_key, texts))) < len(texts):
        raise UserError(f"A column is given twice in {parameter.name}: {quoted(texts)}. Give each one once.")


def _refuse_decimal_commas(analysis: Analysis, settings: Settings, values: Mapping[str, Sequence[Datum]]) -> None:
    """Refuse 99,9 as a list of two labels if 99.9 is a value in a column that the list is for."""
    for parameter in (each for each in analysis.parameters if each.takes == "labels"):
        titles = settings[parameter.classifies] if parameter.classifies else values
        for text in settings.get(parameter.name, ()):
            number = number_readings(text).get(",") if "," in text else None
            if number is not None and any(number in values[title] for title in titles):
                raise UserError(
                    f'"{text}" could be one number or two. Write {number:.15g}, or "{", ".join(_split(text))}".'
                )


def _split(text: str) -> list[str]:
    return [part.strip() for part in _SEPARATOR.split(text) if part.strip()]


def _labels_with_separators(columns: Iterable[Sequence[Datum]]) -> set[str]:
    texts = (cell for column in columns for cell in set(column) if isinstance(cell, str))
    return {comparable(text) for text in texts if _SEPARATOR.search(text)}


def _labels(texts: Iterable[str], with_separators: Collection[str]) -> list[str]:
    """A label of the data is not split, and nor is a comparison, in which a comma may be a decimal mark."""
    texts = [found[1] if (found := _IN_QUOTES.fullmatch(text)) else text for text in texts]
    whole = [(text, comparable(text) in with_separators or _may_have_decimal_comma(text)) for text in texts]
    return [label for text, is_whole in whole for label in ([text] if is_whole else _split(text))]


def _may_have_decimal_comma(text: str) -> bool:
    before, _, after = text.partition(",")
    return before.lstrip().startswith(_SIGNS) and after[:1].isdigit()


def _blanked(columns: Columns, titles: Iterable[str], labels: list[str]) -> tuple[Sequence[Datum], ...]:
    """A label such as "<0.01" is a comparison, unless the data has it as a result."""
    if not labels:
        return tuple(columns.values[title] for title in titles)
    # An error value such as #N/A can be listed here, although no cell function would take it as a label.
    texts = set(map(comparable, labels))
    limits = {comparable(limit) for found in _limits_among(columns, labels).values() for limit in found}
    missing = Choice.read(
        [one for one in labels if one.upper() not in ERRORS and comparable(one) not in limits], MISSING
    )
    return tuple(_without_missing(columns.values[title], missing, texts) for title in titles)


def _without_missing(column: Sequence[Datum], missing: Choice, texts: Collection[str]) -> Sequence[Datum]:
    blank = {
        cell
        for cell in set(column)
        if (missing.covers_numbers(cell) if isinstance(cell, float) else comparable(str(cell)) in texts)
    }
    return [None if cell in blank else cell for cell in column] if blank else column


def _classified(column: Titled, positive: list[str] | None, negative: list[str] | None) -> Titled:
    if not (positive or negative):
        return column
    rows = cast("Rows", FUNCTIONS["CLASSIFY"].compute(column, positive, negative))
    title = f"{column.titles[0]} {', '.join(positive or ())}"  # A report then says which cut-off it is about.
    return Titled((title,), ([result for (result,) in rows],))
