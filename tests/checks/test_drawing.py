"""The fence around Hypothesis."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.checks.drawing import smallest_failure

PROGRAM = """
{imports}
from verify.checks.drawing import smallest_failure
seen = []
smallest_failure(lambda pick: (pick(range(99)), pick(range(50))), seen.append, 60, seed=3)
print(seen)
"""


def test_draws_do_not_depend_on_loaded_modules_and_leave_no_files(tmp_path):
    (tmp_path / "literals.py").write_text(f"VALUES = {list(range(3, 300, 7))}")
    outputs = {
        subprocess.check_output([sys.executable, "-Bc", PROGRAM.format(imports=line)], cwd=tmp_path)
        for line in ("", "import literals")
    }
    assert len(outputs) == 1
    assert outputs.pop().count(b"(") >= 60
    assert [path.name for path in tmp_path.iterdir()] == ["literals.py"]


@settings(max_examples=5)
@given(st.integers(1, 80))
def test_it_works_inside_a_users_given(limit):
    assert smallest_failure(lambda pick: pick(range(90)), lambda x: x >= limit, 20, 0) == limit


def test_an_error_in_the_check_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        smallest_failure(lambda pick: pick(range(9)), lambda x: 1 / (x == 0) > 1, 20, 0)


def test_without_shrinking_the_first_failure_ends_the_search():
    seen = []

    def fails(x):
        seen.append(x)
        return x >= 5

    assert smallest_failure(lambda pick: pick(range(90)), fails, 20, 0, shrink=False) == seen[-1]
    assert sum(x >= 5 for x in seen) == 1
