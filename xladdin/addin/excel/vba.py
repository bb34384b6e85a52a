"""The add-in's VBA: a wrapper for each function, and the bridge that takes a call to Python."""

import re
import subprocess
from importlib.resources import files
from pathlib import PurePath
from string import Template

from xladdin.addin.origin import TALL, python_command, stamp
from xladdin.errors import UserError
from xladdin.udfs import FUNCTIONS, CellFunction
from xladdin.udfs.errors import ERROR_NUMBERS

SERVER = "xladdin.addin.excel.server"
HELP_LIMIT = 255

# Excel's working folder may be a student's. xlwings' DLL fills in $(CLSID).
_SERVE = "import os, sys; os.chdir(sys.prefix); import xlwings; xlwings.serve('$(CLSID)')"

# All that is taken from xlwings' own module. The rest reads settings from the active workbook and its folder, and
# has public functions, such as RunPython, that a formula in a student's file could call.
_DECLARE = (
    r'Declare PtrSafe Function XLPyDLLActivateAuto Lib "{}" \(ByRef Result As Variant, '
    r'Optional ByVal Config As String = "", Optional ByVal mode As Long = 1\) As Long'
)
_DLL = r"xlwings{}-[\w.]+\.dll"
_TAKEN = {
    "licence": r"^'xlwings is distributed under a BSD 3-clause license\.\n(?:'.*\n)+",
    "dll32": _DLL.format(32),
    "dll64": _DLL.format(64),
    "declare32": _DECLARE.format(_DLL.format(32)),
    "declare64": _DECLARE.format(_DLL.format(64)),
    "xlpy": r"^Function XLPy\(\)\n +XLPyLoadDLL\n +If 0 <> XLPyDLLActivateAuto\(XLPy, XLPyCommand, 1\) Then "
    r"Err\.Raise 1000, Description:=XLPy\nEnd Function",
    "serve": re.escape("xlwings.serve('$(CLSID)')"),
}


class _Source(Template):
    delimiter = "@"


def text(value: str) -> str:
    """A VBA expression for a text. A module is stored in one code page, so other letters go by their numbers."""
    pieces = []
    for run in re.findall(r"[ -~]{1,200}|.", value, re.DOTALL):
        if " " <= run[0] <= "~":
            pieces.append('"' + run.replace('"', '""') + '"')
        else:
            pieces += [f"ChrW({unit})" for unit in memoryview(run.encode("utf-16-le")).cast("H")]
    lines = [" & ".join(pieces[start : start + 30]) for start in range(0, len(pieces), 30)]
    return " & _\n        ".join(lines) or '""'


def _parameter(name: str) -> str:
    """Scale is a reserved word, and VBA would spell a function like a parameter of the same name."""
    return f"{name}_" if name == "scale" or name.upper() in FUNCTIONS else name


def _wrapper(function: CellFunction) -> str:
    names = [_parameter(argument.name) for argument in function.arguments]
    parameters = ", ".join(
        f"{'Optional ' * argument.optional}{name} As Variant"
        for name, argument in zip(names, function.arguments, strict=True)
    )
    return (
        f"Public Function {function.name}({parameters}) As Variant\n"
        f'    {function.name} = ThisWorkbook.XladdinAnswer("{function.name}", Array({", ".join(names)}))\n'
        "End Function\n"
    )


def wrappers() -> str:
    """The module that holds the functions, and nothing else that a cell could call."""
    return "\n".join(["Option Explicit\n", *map(_wrapper, FUNCTIONS.values())])


def _description(function: CellFunction) -> str:
    helps = ", _\n        ".join(text(argument.help[:HELP_LIMIT]) for argument in function.arguments)
    return f'    Describe "{function.name}", {text(function.summary[:HELP_LIMIT])}, Array( _\n        {helps})'


def taken_from(xlwings_module: str) -> dict[str, str]:
    """The parts of xlwings' VBA that the bridge is built on."""
    parts = {}
    for part, pattern in _TAKEN.items():
        found = re.search(pattern, xlwings_module.replace("\r\n", "\n"), re.MULTILINE)
        if not found:
            raise UserError(
                f"This xlwings starts Python in a way that xladdin does not know (its VBA has changed at '{part}'). "
                "Upgrade xladdin, or run: pip install xlwings==0.37.8"
            )
        parts[part] = found[0]
    return parts


def bridge(xlwings_module: str, python: PurePath, dll_folder: PurePath) -> str:
    """The workbook's module. It starts Python directly: Windows would look for cmd.exe in the working folder."""
    return _Source(files(__package__).joinpath("bridge.vba").read_text(encoding="ascii")).substitute(
        taken_from(xlwings_module),
        stamp=stamp(),
        tall=TALL,
        module=SERVER,
        command=text(subprocess.list2cmdline(python_command(_SERVE, str(python)))),
        dll_folder=text(str(dll_folder)),
        errors="\n".join(
            f'        Case "{error}": AsCell = CVErr({number})' for number, error in ERROR_NUMBERS.items()
        ),
        descriptions="\n".join(map(_description, FUNCTIONS.values())),
    )
