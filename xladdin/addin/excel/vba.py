"""The add-in's VBA: a wrapper for each function, and the bridge that takes a call to Python."""

import re
from importlib.resources import files
from string import Template

from xladdin.addin.excel.launch import SERVER, Launch
from xladdin.addin.origin import stamp
from xladdin.errors import UserError
from xladdin.udfs import FUNCTIONS, CellFunction
from xladdin.udfs.errors import ERROR_NUMBERS
from xladdin.udfs.reading.ranges import TALL

HELP_LIMIT = 255
_LINE = 400  # One more piece still fits the 1,023 characters of a line of VBA.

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
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) < _LINE:
            lines[-1] += f" & {piece}"
        else:
            lines.append(piece)
    return " & _\n        ".join(lines) or '""'


def _text_given_by(function: str, source: str) -> str:
    """The text that a function of the bridge returns: the reverse of `text`."""
    statement = re.search(rf"^    {function} = ((?:.* _\n)*.*)", source, re.MULTILINE)
    pieces = re.findall(r'"((?:[^"]|"")*)"|ChrW\((\d+)\)', statement[1] if statement else "")
    units = "".join(chr(int(number)) if number else quoted.replace('""', '"') for quoted, number in pieces)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le")


def launch_in(bridge: str) -> Launch:
    """How the add-in with this bridge starts Python."""
    return Launch(*(_text_given_by(function, bridge) for function in ("DllFolder", "PythonFolder", "XLPyCommand")))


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


def bridge(xlwings_module: str, launch: Launch) -> str:
    """The workbook's module."""
    return _Source(files(__package__).joinpath("bridge.vba").read_text(encoding="ascii")).substitute(
        taken_from(xlwings_module),
        stamp=stamp(),
        tall=TALL,
        module=SERVER,
        command=text(launch.command),
        python_folder=text(launch.python_folder),
        dll_folder=text(launch.dll_folder),
        errors="\n".join(
            f'        Case "{error}": AsCell = CVErr({number})' for number, error in ERROR_NUMBERS.items()
        ),
        descriptions="\n".join(map(_description, FUNCTIONS.values())),
    )
