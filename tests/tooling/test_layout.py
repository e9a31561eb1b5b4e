"""What tests share is in tests/support, so any test module can be moved or deleted alone."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def imported_tests(source):
    nodes = ast.walk(ast.parse(source))
    imports = [each for each in nodes if isinstance(each, ast.Import | ast.ImportFrom)]
    lines = map(ast.unparse, imports)
    return [line for line in lines if ".test_" in line or " test_" in line]


def test_nothing_imports_a_test_module():
    files = [*ROOT.glob("tests/**/*.py"), *ROOT.glob("tools/**/*.py")]
    found = {file: imported_tests(file.read_text(encoding="utf-8")) for file in files}
    assert Path(__file__) in found
    assert {file: lines for file, lines in found.items() if lines} == {}


@pytest.mark.parametrize(
    "line",
    [
        "import tests.wid.test_calls",
        "from tests.wid import test_calls as calls",
        "from tests.wid.test_calls import table",
        "from .test_calls import table",
    ],
)
def test_each_way_to_import_one_is_caught(line):
    assert imported_tests(line) == [line]
