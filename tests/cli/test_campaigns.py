"""Long work: broken off and resumed, and spread over processes and a real Dask cluster."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import redirect_stdout
from multiprocessing import get_context

import numpy as np
import pytest
from distributed import Client

import verify
from bounds import UsageError
from tests.conftest import COMMAND
from verify.engine import workers as engine_workers

# Each claim logs its turn, and one waits at a gate while the file "closed" exists.
GATED_CLAIMS = """
import os, pathlib, time
from bounds import Choice, Claim, Mean, Model, Runtime
from bounds.symbols import T, k, n, symbol

here = pathlib.Path(__file__).parent

def gate(k):
    with open(here / "log", "a") as log:
        print(k, os.getpid(), file=log)
    print("a remark of the user's")
    while k == 2 and (here / "closed").exists():
        time.sleep(0.02)
    return {"one": 1}

def slope(ones):
    return 3 * ones

CLAIMS = [
    Claim(
        f"gated/{i}",
        about=[Runtime("rls", slope, exact=False), Model(gate, [symbol("one")], k=i)],
        statement=Mean(T) <= n**2 * symbol("one"),
        over=[Choice(n, [10 + i])],
    )
    for i in range(COUNT)
]
"""


class Campaign:
    def __init__(self, folder, count):
        self.folder, self.file = folder, folder / "claims.py"
        self.file.write_text(GATED_CLAIMS.replace("COUNT", str(count)))
        (folder / "closed").touch()
        (folder / "log").write_text("")

    def start(self, *options):
        command = [*COMMAND, "check", "--claims", self.file, "--json", *options]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c
        )

    def turns(self):
        return [
            tuple(map(int, line.split())) for line in (self.folder / "log").read_text().splitlines()
        ]

    def process_at_gate(self, visit=0):
        return wait_for(lambda: [pid for claim, pid in self.turns() if claim == 2][visit:])[0]

    def open(self):
        (self.folder / "closed").unlink()

    def unbroken(self):
        with redirect_stdout(sys.stderr):
            return json.loads(json.dumps(verify.check(claims=self.file, jobs=1).to_dict()))


def hear_ctrl_c():
    """A shell has background jobs, and so their children, ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_for(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise TimeoutError


def result_of(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err.decode()
    return json.loads(out)


def test_a_stopped_check_goes_on_where_it_was(tmp_path):
    campaign, out = Campaign(tmp_path, 4), tmp_path / "out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    for visit, (stop, status) in enumerate([(signal.SIGINT, 130), (signal.SIGKILL, -9)]):
        process = campaign.start("--out", out)
        campaign.process_at_gate(visit)
        process.send_signal(stop)
        assert process.wait(timeout=60) == status
    campaign.open()
    resumed = result_of(campaign.start("--out", out))
    assert [claim for claim, _ in campaign.turns()] == [0, 1, 2, 2, 2, 3]
    assert resumed == campaign.unbroken()
    assert (out / "notes.txt").read_text() == "mine"
    assert not (out / ".evobounds-saved").exists()


def test_ctrl_c_ends_a_command_inside_one_endless_generation():
    program = (
        "from verify.cli import main; from verify.engine import stepping as s; "
        "compile = s.entry_point; "
        "s.entry_point = lambda *a: lambda *b: compile(*a)(*b) or print('started', flush=True); "
        "main()"
    )
    # The first slice is the start, and the second a search of 5e11 evaluations.
    arguments = ["iterated-vds", "onemax", "--n", "1000000", "--runs", "1", "--budget", "1e15"]
    command = [sys.executable, "-c", program, "simulate", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as process:
        try:
            assert process.stderr.readline() == b"started\n"
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()


def test_a_dead_process_gets_one_line_and_the_rest_gives_the_same_result(tmp_path):
    campaign = Campaign(tmp_path, 14)
    process = campaign.start("--jobs", "2", "--out", tmp_path / "out")
    worker = campaign.process_at_gate()
    wait_for(lambda: list(tmp_path.glob("out/.evobounds-saved/[!.]*")))
    os.kill(worker, signal.SIGKILL)
    assert b"evobounds: a worker process died" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    campaign.open()
    resumed = campaign.start("--jobs", "2", "--out", tmp_path / "out")
    assert result_of(resumed) == campaign.unbroken()


def test_any_executor_takes_a_users_function():
    def simulate(jobs):
        return verify.simulate("rls", lambda ones: ones**2, 30, 9, jobs=jobs).evaluations

    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as executor:
        assert np.array_equal(simulate(executor), simulate(1))


def test_a_callers_executor_is_left_idle_after_a_failure():
    started = []

    class Recording(ThreadPoolExecutor):
        def submit(self, *arguments):
            started.append(super().submit(*arguments))
            return started[-1]

    def work(task):
        for _ in range(3000 * task):
            engine_workers.check_cancelled()
            time.sleep(0.01)
        raise ZeroDivisionError

    with Recording(1) as executor, pytest.raises(ZeroDivisionError):
        engine_workers.spread(work, [0, 1, 1, 1], executor, processes=True)
    assert all(future.cancelled() for future in started[2:])
    assert started[1].cancelled() or not isinstance(started[1].exception(), ZeroDivisionError)


def test_work_that_cannot_travel_or_meets_other_code_is_refused(monkeypatch):
    lock = threading.Lock()
    with ThreadPoolExecutor(1) as executor:
        with pytest.raises(UsageError, match="cannot be sent to workers"):
            verify.simulate("rls", lambda ones: ones + lock.locked(), 5, jobs=executor)
        monkeypatch.setattr(engine_workers, "package_digest", iter("ab").__next__)
        with pytest.raises(UsageError, match="another version"):
            verify.simulate("rls", "onemax", 5, 1, jobs=executor)


@pytest.fixture
def cluster(tmp_path):
    file, dask = tmp_path / "scheduler.json", [sys.executable, "-m", "dask"]
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        file,
    ]
    commands = [[*dask, "scheduler", *local, "--port", "0"]]
    commands += [[*dask, "worker", *local, "--nthreads", "1", "--no-nanny"]] * 2
    processes = [subprocess.Popen(c, cwd=tmp_path, stderr=subprocess.DEVNULL) for c in commands]
    try:
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_while_its_scheduler_lives(cluster, tmp_path, cli):
    address, (scheduler, *workers) = cluster
    campaign = Campaign(tmp_path, 12)
    process = campaign.start("--scheduler", address)
    {worker.pid: worker for worker in workers}[campaign.process_at_gate()].kill()
    campaign.open()
    assert result_of(process) == campaign.unbroken()

    command = ["simulate", "rls", f"{campaign.file}:slope", "--n", "20,40", "--runs", 30]
    alone = cli(*command)
    assert (alone.status, cli(*command, "--scheduler", address).out) == (0, alone.out)
    with Client(address, set_as_default=False) as client:
        runs = [verify.simulate("mmas-star", "onemax", 20, 30, jobs=j) for j in (client, 1)]
    assert runs[0].to_dict() == runs[1].to_dict()

    campaign = Campaign(tmp_path, 12)
    process = campaign.start("--scheduler", address)
    campaign.process_at_gate()
    scheduler.kill()
    assert b"dropped the work" in process.communicate(timeout=60)[1]
    assert process.returncode == 2


def test_an_unreachable_scheduler_gets_one_line(cli):
    with socket.socket() as silent:  # bound and never listening, so nothing else can answer
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        outcome = cli("simulate", "rls", "onemax", "--n", 5, "--scheduler", address)
    assert outcome.status == 2
    assert "no Dask scheduler answers" in outcome.err
