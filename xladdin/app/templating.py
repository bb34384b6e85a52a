"""What every page's template can use."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from flask import Flask, g, request, url_for
from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader, StrictUndefined

from xladdin import __version__
from xladdin.app.memory import Notice, memory
from xladdin.app.uploads import without_upload_folders
from xladdin.app.wording import in_words
from xladdin.phrases import counted
from xladdin.results.html import VERDICTS, direction, number
from xladdin.spreadsheet.direction import with_formulas_in_order

Row = TypeVar("Row")
ROWS_ON_A_PAGE = 50


@dataclass(frozen=True, slots=True)
class Paged(Generic[Row]):
    rows: Sequence[Row]
    number: int
    count: int
    total: int


def paged(rows: Sequence[Row], size: int = ROWS_ON_A_PAGE) -> Paged[Row]:
    """The part of a long list that the address asks for."""
    count = max(1, -(-len(rows) // size))
    number = min(max(request.args.get("page", 1, type=int), 1), count)
    return Paged(rows[(number - 1) * size : number * size], number, count, len(rows))


def here(**changes: object) -> str:
    """This page's address, with some of its query changed."""
    query = {name: value for name, value in {**request.args.to_dict(), **changes}.items() if value not in (None, "")}
    return f"{quote(request.path)}?{urlencode(query)}".removesuffix("?")


def action(endpoint: str, place: str = "", /, **values: Any) -> str:
    """Where a form is sent. It says where a refusal is to be shown, which is known then even for a huge upload."""
    return url_for(endpoint, back=here(), place=place or None, **values)


def _notices() -> list[Notice]:
    if "notices" not in g:
        g.notices = memory().notices.pop(request.path, [])
    found: list[Notice] = g.notices
    return found


def notices(place: str = "") -> list[Notice]:
    return [notice for notice in _notices() if notice.place == place]


def take_notices(place: str | None) -> list[Notice]:
    """Those to show at a place; with None, all that have not been shown."""
    shown = g.setdefault("places_shown", set())
    taken = [notice for notice in _notices() if notice.place not in shown and place in (None, notice.place)]
    shown.add(place)
    return taken


def typed(place: str, name: str, usual: object = "") -> object:
    """A field's value: what was typed, if its form was just refused. An unticked box is then ""."""
    return next((notice.typed.get(name, "") for notice in notices(place) if notice.typed), usual)


def _when(moment: datetime | None) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M}" if moment else ""


def set_up_templates(app: Flask) -> None:
    shared = PrefixLoader({"results": PackageLoader("xladdin.results", "pages")})
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("xladdin.app", "pages"), shared]),
        "autoescape": True,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.globals["verdicts"] = VERDICTS
    app.jinja_env.globals.update(
        in_words=in_words,
        action=action,
        memory=memory,
        here=here,
        notices=notices,
        take_notices=take_notices,
        typed=typed,
        version=__version__,
    )
    app.jinja_env.filters.update(
        counted=counted,
        direction=direction,
        in_order=with_formulas_in_order,
        number=number,
        exact=lambda value: "" if value is None else f"{value:.12g}",
        percent=lambda share: "–" if share is None else f"{share:.0%}",
        when=_when,
        short_paths=lambda text: without_upload_folders(text, memory().course),
    )
