"""Real processes, stopped in every way that a night's batch can be."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PIL import Image

from tests.paths import SCRIPTS

COUNT = 8

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses process groups and resource limits")


@pytest.fixture
def start(pair):
    Path("pairs.csv").write_text(
        "id,reference,render\n" + "".join(f"p{n},room.png,warm.png\n" for n in range(COUNT))
    )
    started = []

    def run(*words, **options):
        command = [
            sys.executable,
            "-B",
            SCRIPTS / "validate.py",
            "--pairs",
            "pairs.csv",
            "--out",
            "out",
            "--json",
            "--gate=layout",
        ]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(
            subprocess.Popen([*command, "--jobs", "2", *words], start_new_session=True, **pipes, **options)
        )
        return started[-1]

    yield run
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


def verdicts(process, first_line=""):
    lines = (first_line + process.stdout.read()).splitlines()
    assert "Traceback" not in process.stderr.read()
    process.wait()
    return sorted((result["id"], result["overall"]) for result in map(json.loads, lines))


def assert_all_files_whole():
    for path in Path("out").glob("diff_*"):
        if path.suffix == ".png":
            Image.open(path).load()
        else:
            assert json.loads(path.read_text("utf-8"))["overall"] == "PASS"


ALL_PASS = [(f"p{n}", "PASS") for n in range(COUNT)]


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_batch_resumes_and_redoes_nothing(start, stop, status):
    first = start(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    done = Path(json.loads(first.stdout.readline())["edges"])
    os.killpg(first.pid, stop)
    assert len(verdicts(first)) < COUNT - 1
    assert first.returncode == status
    assert_all_files_whole()
    written = done.stat().st_mtime_ns
    assert verdicts(start()) == ALL_PASS
    assert done.stat().st_mtime_ns == written
    # A killed worker's hidden part stays until the system has reaped that worker, which can take seconds.
    assert len(list(Path("out").glob("diff_*" if stop == signal.SIGKILL else "*"))) == 7 * COUNT


def test_a_dead_worker_costs_nothing(start):
    batch = start()
    first_line = batch.stdout.readline()
    (worker,) = [
        child for child in psutil.Process(batch.pid).children() if "spawn_main" in str(child.cmdline())
    ]
    worker.kill()
    assert verdicts(batch, first_line) == ALL_PASS
    assert len(list(Path("out").iterdir())) == 7 * COUNT


def test_a_full_disk_leaves_no_half_file(start):
    import resource

    batch = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert {verdict for _, verdict in verdicts(batch)} == {"ERROR"}
    assert_all_files_whole()
    assert not [*Path("out").glob("*.part"), *Path("out").glob("*.json")]


def test_a_dask_cluster_finishes_after_a_worker_is_killed(start, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setenv("PYTHONPATH", str(SCRIPTS))
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        batch = start("--dask", cluster.scheduler_address)
        first_line = batch.stdout.readline()
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert verdicts(batch, first_line) == ALL_PASS
    assert_all_files_whole()
