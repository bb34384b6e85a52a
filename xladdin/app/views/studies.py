"""Reports on a data file, with its columns picked from lists. A report's address holds all its choices."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from xladdin.app.memory import memory
from xladdin.app.replies import download, in_background
from xladdin.app.uploads import new_upload_folder, required_uploads
from xladdin.errors import UserError
from xladdin.progress import Progress
from xladdin.spreadsheet.tables import DATA_LIMITS

if TYPE_CHECKING:
    from xladdin.studies import Analysis, DataFile, Study

pages = Blueprint("studies", __name__, url_prefix="/functions/report")
_MOST_LABELS = 12


@dataclass(slots=True)
class Dropped:
    """The one data file that is open. Its code keeps an old address from showing a report on another file."""

    code: str
    path: Path
    sheets: dict[str, "DataFile"]

    def data(self, sheet: str) -> "DataFile":
        from xladdin.studies import DataFile

        if sheet not in self.sheets:
            self.sheets[sheet] = DataFile.open(self.path, sheet or None)
        return self.sheets[sheet]


@pages.post("")
def drop() -> ResponseReturnValue:
    path = required_uploads("data", new_upload_folder(memory().course), DATA_LIMITS.megabytes)[0]

    def work(progress: Progress) -> str:
        dropped = Dropped(secrets.token_hex(4), path, {})
        dropped.data("")
        memory().keep("", dropped)
        return url_for("studies.show", file=dropped.code)

    return in_background("Reading your data", "/data", work)


def _data() -> "DataFile | None":
    if not request.args.get("file"):
        return None
    dropped = memory().kept(Dropped, "")
    return (
        dropped.data(request.args.get("sheet", "")) if dropped and dropped.code == request.args["file"] else abort(404)
    )


def _run(analysis: "Analysis", data: "DataFile | None") -> "Study":
    from xladdin import studies

    given = {
        one.name: request.args.getlist(f"_{one.name}") if one.takes == "columns" else request.args.get(f"_{one.name}")
        for one in analysis.parameters
    }
    return studies.run(analysis.name, data if analysis.needs_data else None, given, request.args.get("by") or None)


def _labels(data: "DataFile | None", title: str) -> str:
    """What a chosen column holds, as a hint for saying what is positive."""
    with suppress(UserError):
        labels = data.labels(title) if data and title else []
        return ", ".join(labels) if len(labels) <= _MOST_LABELS else f"{labels[0]} to {labels[-1]}"
    return ""


@pages.get("")
def show() -> ResponseReturnValue:
    from xladdin import studies

    data, study, refusal = _data(), None, ""
    analysis = studies.ANALYSES.get(request.args.get("function", ""))
    parameters = analysis.parameters if analysis else ()
    if analysis and "run" in request.args:
        try:
            study = _run(analysis, data)
        except UserError as error:
            refusal = str(error)
    return render_template(
        "study.html",
        data=data,
        analyses=[one for one in studies.ANALYSES.values() if data or not one.needs_data],
        analysis=analysis if analysis and (data or not analysis.needs_data) else None,
        study=study,
        refusal=refusal,
        has_options=any(request.args.get(f"_{one.name}") for one in parameters if one.takes in ("labels", "number")),
        labels=lambda title: _labels(data, title),
        as_svg=studies.as_svg,
        workbook=f"{url_for('.workbook')}?{request.query_string.decode(errors='replace')}",
    )


@pages.get("/workbook")
def workbook() -> ResponseReturnValue:
    from xladdin import studies

    analysis = studies.ANALYSES.get(request.args.get("function", "")) or abort(404)
    return download(f"{analysis.name.lower().replace('_', '-')}.xlsx", studies.as_workbook(_run(analysis, _data())))
