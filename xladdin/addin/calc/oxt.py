"""Building xladdin.oxt from the list of functions."""

import io
import json
import zipfile
from importlib.resources import files
from xml.sax.saxutils import escape

from xladdin.addin.origin import python_command, stamp
from xladdin.udfs import FUNCTIONS, CellFunction
from xladdin.udfs.reading.ranges import TALL

NAME = "xladdin.oxt"
IDENTIFIER = "org.xladdin"
SERVICE = "org.xladdin.Functions"
SERVE = "from xladdin.addin.calc.worker import serve; serve()"

# LibreOffice reads an .idl source as a type library, so no SDK is needed to compile one.
_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<m:manifest xmlns:m="http://openoffice.org/2001/manifest">
  <m:file-entry m:full-path="XFunctions.idl" m:media-type="application/vnd.sun.star.uno-typelibrary;type=RDB"/>
  <m:file-entry m:full-path="loader.py" m:media-type="application/vnd.sun.star.uno-component;type=Python"/>
  <m:file-entry m:full-path="CalcAddIns.xcu" m:media-type="application/vnd.sun.star.configuration-data"/>
</m:manifest>
"""

_DESCRIPTION = """<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="{identifier}"/>
  <version value="{version}"/>
  <display-name><name lang="en">xladdin: diagnostic-test and agreement functions</name></display-name>
</description>
"""

_CONFIGURATION = """<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry" oor:package="org.openoffice.Office"
  oor:name="CalcAddIns"><node oor:name="AddInInfo">{}</node></oor:component-data>
"""


def _interface() -> str:
    methods = []
    for name, function in FUNCTIONS.items():
        arguments = "".join(f", [in] any a{place}" for place in range(len(function.arguments)))
        result = "sequence< sequence< any > >" if function.spills else "any"
        methods.append(f"  {result} {name}([in] com::sun::star::beans::XPropertySet document{arguments});\n")
    return f"module org {{ module xladdin {{ interface XFunctions {{\n{''.join(methods)}}}; }}; }};\n"


def _node(name: str, *children: str, **properties: str) -> str:
    values = (f'<prop oor:name="{key}"><value>{escape(value)}</value></prop>' for key, value in properties.items())
    return f'<node oor:name="{name}" oor:op="fuse">{"".join((*values, *children))}</node>\n'


def _help(function: CellFunction) -> str:
    parameters = (
        _node(f"a{place}", DisplayName=argument.name, Description=argument.help)
        for place, argument in enumerate(function.arguments)
    )
    about = {"DisplayName": function.name, "Description": function.summary, "Category": "Add-In"}
    return _node(function.name, _node("Parameters", *parameters), **about)


def _configuration() -> str:
    """Listed here, the functions are known to Calc without it starting Python for documents that use none."""
    return _CONFIGURATION.format(_node(SERVICE, _node("AddInFunctions", *map(_help, FUNCTIONS.values()))))


def _settings() -> str:
    spills = {name: function.spills for name, function in FUNCTIONS.items()}
    return json.dumps({"service": SERVICE, "command": python_command(SERVE), "tall": TALL, "spills": spills})


def build_oxt() -> bytes:
    """An extension that calls this Python."""
    package = "pythonpath/xladdin_calc"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as oxt:
        oxt.writestr("META-INF/manifest.xml", _MANIFEST)
        oxt.writestr("description.xml", _DESCRIPTION.format(identifier=IDENTIFIER, version=stamp()))
        oxt.writestr("XFunctions.idl", _interface())
        oxt.writestr("CalcAddIns.xcu", _configuration())
        oxt.writestr("loader.py", "from xladdin_calc.component import g_ImplementationHelper\n")
        oxt.writestr(f"{package}/settings.json", _settings())
        for source in files("xladdin.addin.calc.inside").iterdir():
            if source.name.endswith(".py"):
                oxt.writestr(f"{package}/{source.name}", source.read_bytes())
    return content.getvalue()
