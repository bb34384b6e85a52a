"""Building xladdin.oxt from the list of functions."""

import io
import json
import zipfile
from importlib.resources import files

from xladdin.addin.origin import TALL, python_command, stamp
from xladdin.udfs import FUNCTIONS

NAME = "xladdin.oxt"
IDENTIFIER = "org.xladdin"
SERVICE = "org.xladdin.Functions"
SERVE = "from xladdin.addin.calc.worker import serve; serve()"

# LibreOffice reads an .idl source as a type library, so no SDK is needed to compile one.
_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<m:manifest xmlns:m="http://openoffice.org/2001/manifest">
  <m:file-entry m:full-path="XFunctions.idl" m:media-type="application/vnd.sun.star.uno-typelibrary;type=RDB"/>
  <m:file-entry m:full-path="loader.py" m:media-type="application/vnd.sun.star.uno-component;type=Python"/>
</m:manifest>
"""

_DESCRIPTION = """<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="{identifier}"/>
  <version value="{version}"/>
  <display-name><name lang="en">xladdin: diagnostic-test and agreement functions</name></display-name>
</description>
"""


def _interface() -> str:
    methods = []
    for name, function in FUNCTIONS.items():
        arguments = "".join(f", [in] any a{place}" for place in range(len(function.arguments)))
        result = "sequence< sequence< any > >" if function.spills else "any"
        methods.append(f"  {result} {name}([in] com::sun::star::beans::XPropertySet document{arguments});\n")
    return f"module org {{ module xladdin {{ interface XFunctions {{\n{''.join(methods)}}}; }}; }};\n"


def _settings() -> str:
    functions = {
        name: {
            "summary": function.summary,
            "spills": function.spills,
            "arguments": [{"name": argument.name, "help": argument.help} for argument in function.arguments],
        }
        for name, function in FUNCTIONS.items()
    }
    return json.dumps({"service": SERVICE, "command": python_command(SERVE), "tall": TALL, "functions": functions})


def build_oxt() -> bytes:
    """An extension that calls this Python."""
    package = "pythonpath/xladdin_calc"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as oxt:
        oxt.writestr("META-INF/manifest.xml", _MANIFEST)
        oxt.writestr("description.xml", _DESCRIPTION.format(identifier=IDENTIFIER, version=stamp()))
        oxt.writestr("XFunctions.idl", _interface())
        oxt.writestr("loader.py", "from xladdin_calc.component import g_ImplementationHelper\n")
        oxt.writestr(f"{package}/settings.json", _settings())
        for source in files("xladdin.addin.calc.inside").iterdir():
            if source.name.endswith(".py"):
                oxt.writestr(f"{package}/{source.name}", source.read_bytes())
    return content.getvalue()
