"""Running a function on a data file: on all the subjects, and on each subgroup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from xladdin.errors import UserError
from xladdin.spreadsheet.columns import Datum
from xladdin.spreadsheet.tables import Columns, quoted
from xladdin.stats import StatsError
from xladdin.studies.analyses import ANALYSES, Analysis
from xladdin.studies.arguments import (
    Given,
    Settings,
    cell_arguments,
    column_titles,
    limits_left_out,
    of_rows,
    read_settings,
    subgroup_values,
)
from xladdin.studies.charts import Chart
from xladdin.studies.data import DataFile, rows_by_label
from xladdin.studies.parts import Grid, Part, grids_of, overview
from xladdin.studies.plots import charts_of
from xladdin.udfs import FUNCTIONS
from xladdin.udfs.errors import UnclearPositiveError
from xladdin.udfs.reading.misspellings import spelling_cautions

MAX_SUBGROUPS = 50
_MOST_GRADES = 10

_FOR_A_FILE = " In a data file, a column's own positive setting, such as test-positive, does the work of CLASSIFY."


@dataclass(frozen=True, slots=True)
class Study:
    """The first part is for all the subjects, and any others are for the subgroups."""

    analysis: Analysis
    source: str
    """The file and the settings, in words."""
    parts: list[Part]

    @property
    def overview(self) -> Grid | None:
        """The subgroups side by side, if there are any."""
        return overview(self.parts)

    @property
    def charts(self) -> list[Chart]:
        return charts_of(self.parts)


def run(name: str, data: DataFile | None, given: Given, by: str | None = None) -> Study:
    """Run the analysis of this name, with a title or a setting for each parameter. `by` is a column of subgroups."""
    analysis = ANALYSES[name]
    if analysis.needs_data and data is None:
        raise UserError(f"{name} needs a data file.")
    settings = read_settings(analysis, given, data)
    titles = column_titles(analysis, settings)
    columns = data.columns([*titles, by] if by else titles) if data and titles else None
    if columns and not columns.rows:
        raise UserError(f"{columns.table.name} has no rows under its titles.")
    try:
        arguments = cell_arguments(analysis, settings, columns)
        parts = [_part(name, "All subjects", arguments)]
    except UnclearPositiveError as error:
        assert columns
        raise UserError(_ask_what_is_positive(error, analysis, settings, columns)) from None
    except StatsError as error:
        raise UserError(_explained(error, columns, columns.rows if columns else [])) from None
    if columns:
        parts[0].data_cautions.extend(limits_left_out(settings, columns))
    if columns and by:
        groups, cautions = _subgroups(columns.titles[by], subgroup_values(settings, columns, by))
        parts[0].data_cautions.extend(cautions)
        parts += [_subgroup(name, title, arguments, columns, rows) for title, rows in groups.items()]
    return Study(analysis, _source(settings, columns), parts)


def _part(name: str, title: str, arguments: dict[str, object]) -> Part:
    result = FUNCTIONS[name].compute(**arguments)
    return Part(title, result, grids_of(name, result))


def _subgroup(name: str, title: str, arguments: dict[str, object], columns: Columns, rows: list[int]) -> Part:
    try:
        return _part(name, title, of_rows(arguments, rows))
    except StatsError as error:
        return Part(title, refusal=_explained(error, columns, [columns.rows[row] for row in rows]))


def _subgroups(title: str, values: Sequence[Datum]) -> tuple[dict[str, list[int]], list[str]]:
    """Each subgroup's rows, and a caution for any two that may be one."""
    labelled = rows_by_label(values)
    groups = {f"{title}: {label}": rows for label, rows in labelled.items()}
    if len(groups) > MAX_SUBGROUPS:
        raise UserError(
            f"{quoted([title])} has {len(groups):,} different values, and the most subgroups is {MAX_SUBGROUPS}. "
            "Add a column that puts them into groups."
        )
    if blank := [row for row, value in enumerate(values) if value is None]:
        groups[f"{title} is missing"] = blank
    return groups, spelling_cautions({label: len(rows) for label, rows in labelled.items()}, "subgroups")


def _ask_what_is_positive(error: UnclearPositiveError, analysis: Analysis, settings: Settings, columns: Columns) -> str:
    """It names the column, and the one setting that settles it."""
    name = list(dict.fromkeys(each.classifies for each in analysis.parameters if each.classifies))[error.column]
    column, setting = quoted([columns.titles[settings[name][0]]]), f'"{name} positive"'
    if len(error.labels) > _MOST_GRADES and any(isinstance(label, float) for label in error.labels):
        return f"The column {column} has measurements. Give a cut-off, such as >=5, in the setting {setting}."
    cause = _at_file_row(error.cause, columns, columns.rows)
    return f"{cause} Say what is positive in the column {column}, in the setting {setting}."


def _explained(error: StatsError, columns: Columns | None, file_rows: Sequence[int]) -> str:
    """A function's refusal, with the row numbered as in the file and advice that suits a file."""
    message = str(error).replace(
        "Leave a missing value blank.", "If it stands for a missing value, list it in missing."
    )
    if "CLASSIFY" in message:
        message += _FOR_A_FILE
    return _at_file_row(message, columns, file_rows) if columns else message


def _at_file_row(message: str, columns: Columns, file_rows: Sequence[int]) -> str:
    if found := re.match(r"Row (\d+):", message):
        return f"{columns.table.where(file_rows[int(found[1]) - 1])}:{message[found.end() :]}"
    return message


def _source(settings: Settings, columns: Columns | None) -> str:
    chosen = "; ".join(f"{name.replace('_', ' ')}: {', '.join(texts)}" for name, texts in settings.items())
    return f"{columns.table.name}, {len(columns.rows):,} rows; {chosen}" if columns else chosen
