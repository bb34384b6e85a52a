"""Putting the add-in where Excel for Windows loads it, taking it away, and finding out why it fails."""

import os
import re
import sys
import zipfile
from pathlib import Path

from pyopenvba.exceptions import PyOpenVBAError  # type: ignore[import-untyped]

from xladdin.addin.excel import vba, xlam
from xladdin.addin.origin import REINSTALL, failure_of, out_of_step
from xladdin.errors import UserError
from xladdin.files import write_atomic

PROGRAM = "Excel"

_STORE_PYTHON = (
    "This Python is from the Microsoft Store, which hides the files that it writes from Excel. "
    "Install Python from python.org, and xladdin in that."
)


def is_here() -> bool:
    """xlwings has cell functions on Windows only."""
    return sys.platform == "win32"


def _target() -> Path:
    """Excel loads and trusts what is in XLSTART, so no setting needs changing."""
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", xlam.NAME)


def _stray() -> Path:
    """Where Excel's own Add-ins dialog offers to copy an add-in."""
    return Path(os.environ["APPDATA"], "Microsoft", "AddIns", xlam.NAME)


def _is_store_python() -> bool:
    return "WindowsApps" in sys.base_prefix


def install() -> str:
    """Install or replace the add-in, and say where."""
    if _is_store_python():
        raise UserError(_STORE_PYTHON)
    write_atomic(_target(), xlam.build_xlam())
    return f"Installed {_target()}"


def remove() -> bool:
    """Whether there was an add-in to remove."""
    found = [path for path in (_target(), _stray()) if path.exists()]
    for path in found:
        try:
            path.unlink()
        except PermissionError:
            raise UserError(f"Cannot remove {path}. Close Excel and run the command again.") from None
    return bool(found)


def faults() -> list[str]:
    """Each cause of failure that is found, with its mend."""
    if _is_store_python():
        return [_STORE_PYTHON]
    found = _faults_of_file() if _target().exists() else [f"The add-in is not in {_target().parent}. {REINSTALL}"]
    if _stray().exists():
        found.append(f"A copy is in the wrong folder, and Excel cannot load two of one name. Delete {_stray()}")
    # os._exit keeps xlwings from ending windowless Excels on the way out.
    if failure := failure_of(f"import os, xladdin.udfs, xlwings.com_server, {vba.SERVER}; os._exit(0)"):
        found.append(f"Python cannot serve Excel ({failure}). Run: pip install --force-reinstall xlwings pywin32")
    return found


def _faults_of_file() -> list[str]:
    try:
        bridge = xlam.read_bridge(_target())
    except (PyOpenVBAError, zipfile.BadZipFile, KeyError):
        bridge = ""
    stamp = re.search(r"^' Stamp: (\S+)", bridge, re.MULTILINE)
    if not stamp:
        return [f"{_target()} is damaged. {REINSTALL}"]
    found = out_of_step(stamp[1])
    parts = vba.taken_from(xlam.xlwings_module())
    if parts["dll64"] not in bridge:
        found.append(f"The add-in was built from another version of xlwings than the one installed. {REINSTALL}")
    if not found and f"DllPath = {vba.text(str(xlam.dll_folder()))} &" not in bridge.replace("\r\n", "\n"):
        found.append(f"xlwings has moved to {xlam.dll_folder()} since the add-in was built. {REINSTALL}")
    if missing := [parts[dll] for dll in ("dll32", "dll64") if not (xlam.dll_folder() / parts[dll]).exists()]:
        found.append(
            f"{xlam.dll_folder()} lacks {' and '.join(missing)}, which a virus scanner may have removed. "
            "Run: pip install --force-reinstall xlwings"
        )
    return found
