import contextlib
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

import verify
from bounds.errors import UsageError


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


def raises(f, n, rng):
    f([0] * n)
    return 1 / 0


def spins(f, n, rng):
    while True:
        pass


def waits_for_a_child(f, n, rng):
    subprocess.run([sys.executable, "-c", "import time; time.sleep(60)"], check=False)


def carries_on(f, n, rng):
    while True:
        with contextlib.suppress(BaseException):
            f(rng.random(n) < 0.5)


def passing(point):
    def run(f, n, rng):
        with contextlib.suppress(BaseException):
            f(point(n))

    return run


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (raises, r"raised ZeroDivisionError(.|\n)*return 1 / 0"),
        (lambda f, n, rng: sys.exit(0), "raised SystemExit"),
        (spins, r"did not call f within the timeout(.|\n)*in spins"),
        (waits_for_a_child, r"timeout(.|\n)*in waits_for_a_child"),
        (carries_on, r"carried on after the stop signal(.|\n)*in carries_on"),
        (lambda f, n, rng: None, "without calling f"),
        (passing(lambda n: [0] * (n + 1)), r"passed 3 values(.|\n)*f\(point\(n\)\)"),
        (passing(lambda n: [0.5] * n), "passed the value 0.5"),
        (passing(lambda n: [-1] * n), "passed the value -1"),
        (passing(lambda n: [2] * n), "passed the value 2"),
        (passing(lambda n: [10**400] * n), "takes a sequence"),
        (passing(lambda n: np.ones((n, 1), bool)), "passed 1 values"),
        (passing(lambda n: [np.nan] * n), "passed the value nan"),
        (passing(lambda n: "0" * n), "takes a sequence of 2 bits"),
        (passing(lambda n: [None] * n), "bits"),
        (passing(lambda n: [[0], [0, 1]]), "takes a sequence"),
    ],
)
def test_a_broken_function_is_an_error(run, words):
    with pytest.raises(UsageError, match=words):
        verify.conform(run, "rls", timeout=1 if "timeout" in words else 60)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("import sys; sys.exit('no licence')", r"exited with status 1(.|\n)*no licence"),
        ("import time; time.sleep(60)", "did not answer within the timeout"),
        ("while True: input(); print('done', flush=True)", "without calling f"),
        ("input(); print('hello', flush=True); input()", "wrote 'hello'"),
        ("while True: print('0' * 999, end='')", "where 2 bits"),
        ("while True: input(); print('01', flush=True)", "carried on after the stop signal"),
    ],
)
def test_a_broken_program_is_an_error(script, words):
    with pytest.raises(UsageError, match=words):
        verify.conform(
            [sys.executable, "-c", script], "rls", timeout=1 if "timeout" in words else 60
        )


def test_a_program_takes_its_descendants_with_it(tmp_path):
    script = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n"
        "open(sys.argv[1], 'w').write(str(child.pid))\n"
        "print('?', flush=True)"
    )
    with pytest.raises(UsageError):
        verify.conform([sys.executable, "-c", script, tmp_path / "pid"], "rls")
    with contextlib.suppress(psutil.NoSuchProcess):
        orphan, patience = psutil.Process(int((tmp_path / "pid").read_text())), time.time() + 10
        while orphan.status() != psutil.STATUS_ZOMBIE:
            assert time.time() < patience


def test_a_detached_descendant_that_holds_the_output_is_not_waited_for(tmp_path):
    script = (
        "import subprocess, sys\n"
        "child = subprocess.Popen(['sleep', '600'], stderr=subprocess.DEVNULL,"
        " start_new_session=True)\n"
        "open(sys.argv[1], 'w').write(str(child.pid))"
    )
    try:
        with pytest.raises(UsageError, match="timeout"):
            verify.conform([sys.executable, "-c", script, tmp_path / "pid"], "rls", timeout=2)
    finally:
        psutil.Process(int((tmp_path / "pid").read_text())).kill()


def test_no_shell_reads_the_command(tmp_path):
    with pytest.raises(UsageError, match="wrote"):
        verify.conform(f"echo a > {tmp_path / 'file'}", "rls")
    assert not (tmp_path / "file").exists()
    with pytest.raises(UsageError, match="cannot start"):
        verify.conform(tmp_path / "missing", "rls")
