import shutil

import pytest

from tests.app.running import ROSTER, Visitor
from tests.classroom import Work, zip_of
from xladdin.assignments.folder import AssignmentFolder
from xladdin.lms import read_roster


@pytest.fixture(scope="session")
def made_course(tmp_path_factory):
    """Lab 1 as the commands leave it, and submissions.zip beside the course.

    001 and 002 share a formula that needs review; 002 also has a wrong answer. 003 is right, and 004 is missing.
    """
    root = tmp_path_factory.mktemp("app")
    (root / "roster.csv").write_text(ROSTER, encoding="utf-8")
    lab = root / "issued" / "Lab 1"
    AssignmentFolder.make(lab, "test-measures", read_roster([root / "roster.csv"]), seed="tests")
    files = {
        "a.xlsx": Work(lab, "001").put(ppv="=MAX(B17,C17)/D17").content(),
        "<b>.xlsx": Work(lab, "002").put(ppv="=MAX(B17,C17)/D17", npv="<script>document.title=1</script>").content(),
        "c.xlsx": Work(lab, "003").content(),
    }
    (root / "submissions.zip").write_bytes(zip_of(files))
    shutil.copytree(root / "issued", root / "graded")
    AssignmentFolder(root / "graded" / "Lab 1").add_submissions([root / "submissions.zip"])
    return root


@pytest.fixture
def course(made_course, tmp_path):
    return shutil.copytree(made_course / "graded", tmp_path / "course")


@pytest.fixture
def issued_course(made_course, tmp_path):
    return shutil.copytree(made_course / "issued", tmp_path / "course")


@pytest.fixture
def visitor(course):
    return Visitor(course)


@pytest.fixture
def newcomer(tmp_path):
    return Visitor(tmp_path / "course")


@pytest.fixture
def marks(course):
    """Each student's total, as another program sees it."""
    return lambda: {
        result.student.id: result.points for result in AssignmentFolder(course / "Lab 1").state().results if result.file
    }
