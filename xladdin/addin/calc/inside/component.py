"""The add-in as Calc sees it: a method for each function, and their help."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import unohelper  # type: ignore[import-not-found]
from com.sun.star.lang import Locale, XServiceName  # type: ignore[import-not-found]
from com.sun.star.sheet import XAddIn  # type: ignore[import-not-found]
from org.xladdin import XFunctions  # type: ignore[import-not-found]

from .blanks import with_blanks
from .core import Core
from .values import from_calc, to_calc, trimmed

_SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_bytes())
_SERVICE: str = _SETTINGS["service"]
_CORE = Core(_SETTINGS["command"])


class Functions(unohelper.Base, XFunctions, XAddIn, XServiceName):  # type: ignore[misc]
    """The methods' names are UNO's, misspelling included. Argument 0 of each function is the document."""

    def __init__(self, context: Any) -> None:
        self._locale = Locale("en", "US", "")

    def getServiceName(self) -> str:
        return _SERVICE

    def setLocale(self, locale: Any) -> None:
        self._locale = locale

    def getLocale(self) -> Any:
        return self._locale

    def getProgrammaticFuntionName(self, name: str) -> str:
        return name

    def getDisplayFunctionName(self, name: str) -> str:
        return name

    def getFunctionDescription(self, name: str) -> str:
        return str(_SETTINGS["functions"][name]["summary"])

    def getDisplayArgumentName(self, name: str, place: int) -> str:
        return _about_argument(name, place, "name")

    def getArgumentDescription(self, name: str, place: int) -> str:
        return _about_argument(name, place, "help")

    def getProgrammaticCategoryName(self, name: str) -> str:
        return "Add-In"

    def getDisplayCategoryName(self, name: str) -> str:
        return "Add-In"


def _about_argument(name: str, place: int, key: str) -> str:
    return str(_SETTINGS["functions"][name]["arguments"][place - 1][key]) if place else ""


def _method(name: str, spills: bool) -> Any:
    def answer(self: Functions, document: Any, *given: Any) -> Any:
        arguments = with_blanks(document, f"{_SERVICE}.{name}".upper(), trimmed(list(given), _SETTINGS["tall"]))
        result = "#VALUE!" if arguments is None else _CORE.call(name, list(map(from_calc, arguments)))
        return to_calc([[result]] if spills and not isinstance(result, list) else result)

    return answer


for _name, _function in _SETTINGS["functions"].items():
    setattr(Functions, _name, _method(_name, _function["spills"]))

g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Functions, _SERVICE, ("com.sun.star.sheet.AddIn", _SERVICE))
