"""The line from LibreOffice's Python to xladdin's, without LibreOffice."""

import ast
import sys
from importlib.resources import files

from xladdin.addin.calc.inside.core import Core
from xladdin.addin.calc.inside.values import trimmed
from xladdin.addin.calc.oxt import SERVE
from xladdin.addin.origin import python_command


def test_a_call_that_fails_does_not_disturb_the_next(monkeypatch):
    monkeypatch.setenv("PYTHONHOME", "LibreOffice's own")
    core = Core(python_command(SERVE))
    assert [core.call("GONE", []), core.call("PPV", [6, 2])] == ["#VALUE!", 0.75]


def test_a_worker_that_has_gone_is_started_again():
    core = Core(python_command(SERVE))
    assert core.call("PPV", [6, 2]) == 0.75
    core._process.kill()
    core._process.wait()
    assert core.call("PPV", [1, 3]) == 0.25


def test_a_moved_python_gives_an_error(tmp_path):
    assert Core([str(tmp_path / "python")]).call("PPV", [6, 2]) == "#N/A"


def test_a_broken_python_is_started_once_and_not_for_every_cell(tmp_path):
    core = Core([*python_command("import sys; open(sys.argv[1], 'a').write('x')"), str(tmp_path / "starts")])
    assert [core.call("PPV", [6, 2]) for _ in range(3)] == ["#N/A"] * 3
    assert (tmp_path / "starts").read_bytes() == b"x"


def test_tall_ranges_all_lose_the_same_empty_rows_and_stay_taller_than_short_ones():
    def column(filled, height):
        return ((0.0,),) * filled + (("",),) * (height - filled)

    assert list(map(len, trimmed([column(20, 100), column(3, 99), column(3, 10)], 10))) == [20, 19, 10]
    assert list(map(len, trimmed([column(3, 100), column(3, 10)], 10))) == [11, 10]


def test_the_code_in_the_extension_needs_no_package_and_no_new_python():
    imported = set()
    for source in files("xladdin.addin.calc.inside").iterdir():
        if source.name.endswith(".py"):
            for node in ast.walk(ast.parse(source.read_bytes(), feature_version=(3, 8))):
                if isinstance(node, ast.Import):
                    imported |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module)
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {"unohelper", "org"}
