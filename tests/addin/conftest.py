import pytest

from tests.addin.excel import modules_of
from xladdin.addin.excel.xlam import build_xlam


@pytest.fixture(scope="session")
def xlam():
    return build_xlam()


@pytest.fixture(scope="session")
def modules(xlam):
    return modules_of(xlam)
