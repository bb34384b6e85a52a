"""A class that is too large for memory gets the same files as any other."""

import pytest

from tests.workbook.labs import bmi_lab, create
from xladdin import scratch
from xladdin.assignments import packed_keys
from xladdin.assignments.folder import AssignmentFolder
from xladdin.assignments.issued_work import pack, unpack
from xladdin.lms import read_roster
from xladdin.spreadsheet.grid import Error, Unavailable


def roster(folder, size):
    lines = ["Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,Feedback comments"]
    lines += [f"Participant {900 + n},Sample Student {n},{n:03},s{n}@example.edu,-,,10.00," for n in range(size)]
    (folder / "grades.csv").write_text("\n".join(lines), encoding="utf-8")
    return read_roster([folder / "grades.csv"])


def files_in(folder):
    return {path.name: path.read_bytes() for pattern in ("*.xlsx", "*.zip") for path in folder.rglob(pattern)}


@pytest.mark.parametrize("own_workbook", [False, True])
def test_keys_that_stay_packed_and_handouts_that_wait_on_disk_change_nothing(tmp_path, monkeypatch, own_workbook):
    template = str(create(tmp_path, bmi_lab(), vary=["B2:C9"]).path) if own_workbook else "test-measures"

    def made(name):
        found = []
        for size in (5, 7):
            AssignmentFolder.make(tmp_path / name, template, roster(tmp_path, size), seed="s", practice=True)
            found.append(files_in(tmp_path / name))
        return found

    in_memory = made("usual")
    monkeypatch.setattr(packed_keys, "_MOST_UNPACKED_CELLS", 0)
    monkeypatch.setattr(scratch, "_MOST_IN_MEMORY", 100)
    assert made("large") == in_memory
    assert [len(files) for files in in_memory] == [5 + 3, 7 + 3]


def test_a_zip_that_is_right_already_is_left_alone(tmp_path):
    zipped = tmp_path / "lab" / "moodle-handouts.zip"
    AssignmentFolder.make(zipped.parent, "screening", roster(tmp_path, 3))
    folder = AssignmentFolder(zipped.parent)
    content, first = zipped.read_bytes(), zipped.stat()
    folder.issue()
    assert (zipped.stat().st_ino, zipped.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)
    zipped.write_bytes(content[:-1] + b"x")
    folder.issue()
    assert zipped.read_bytes() == content


@pytest.mark.parametrize("odd", [None, Error("#N/A"), Unavailable("unsupported_function", "FOO")])
def test_packing_keeps_each_kind_of_value(odd):
    values = {"mixed": ("a", 1.0, True, None, odd, ""), "numbers": (2.0, 0.1), "one": odd, "flag": False, "none": ()}
    assert repr(unpack(pack(values))) == repr(values)
