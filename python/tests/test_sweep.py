"""The example that sweeps a benchmark."""

import os
import resource
import runpy
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster

import halfway


@pytest.fixture(scope="module")
def script(examples):
    return runpy.run_path(examples / "sweep.py")


@pytest.fixture
def cluster():
    with LocalCluster(
        n_workers=1, processes=False, dashboard_address=None, protocol="tcp", host="127.0.0.1"
    ) as it:
        yield it


def test_a_sweep_loses_nothing_when_a_worker_is_killed(examples, tmp_path):
    counts = list(range(23, 31))
    flags = ["--agents", *map(str, counts), "--time-limit", "0.5", "--out", tmp_path]
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        pids = client.run(os.getpid)
        words = [examples / "sweep.py", examples / "depot.scen", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen([sys.executable, *words, *flags], stdout=subprocess.PIPE, text=True) as sweep:
            while not (busy := [worker for worker, tasks in client.processing().items() if len(tasks) > 1]):
                assert sweep.poll() is None, "the sweep ended before any worker was seen at work"
                time.sleep(0.02)
            os.kill(pids[busy[0]], signal.SIGKILL)
            printed, _ = sweep.communicate(timeout=120)
        assert busy[0] not in client.run(os.getpid)
    assert sweep.returncode == 0
    assert sorted(len(it.puzzle.starts) for it in halfway.read_records(tmp_path / "results.jsonl")) == counts
    assert pd.read_csv(tmp_path / "table.csv").agents.tolist() == counts
    assert len(printed.splitlines()) == 1 + len(counts)
    assert "<svg" in (tmp_path / "gaps.svg").read_text()


def test_a_sweep_passes_over_bad_instances_and_adds_to_its_results(
    script, cluster, examples, tmp_path, monkeypatch, capsys
):
    def run(*words):
        flags = ["--scheduler", cluster.scheduler_address, "--out", tmp_path]
        monkeypatch.setattr(sys, "argv", ["sweep.py", *map(str, [*words, *flags])])
        return script["main"]()

    depot, log = examples / "depot.scen", tmp_path / "results.jsonl"
    assert run(tmp_path / "gone.scen", depot, "--agents", 99, 2) == 1
    assert capsys.readouterr().err.count("is left out") == 3
    first = log.read_text()
    log.write_text(first + first[:40])
    assert run(depot, "--agents", 3, "--time-limit", -1) == 1
    assert "with 3 agents failed: time_limit" in capsys.readouterr().err
    assert run(depot, "--agents", 2, 3) == 0
    assert log.read_text().startswith(first)
    assert [len(it.costs) for it in halfway.read_records(log)] == [2, 3]
    assert pd.read_csv(tmp_path / "table.csv").agents.tolist() == [2, 3]


def test_only_a_torn_record_is_ever_dropped(script, passing, tmp_path):
    log, found = tmp_path / "results.jsonl", halfway.solve(passing)
    log.write_text(found.to_json())
    assert script["read_earlier"](log) == [found]
    assert log.read_text() == found.to_json() + "\n"
    log.write_text("my notes")
    with pytest.raises(ValueError, match="record"):
        script["read_earlier"](log)
    assert log.read_text() == "my notes"


def test_a_table_that_cannot_be_written_leaves_the_old_one(script, tmp_path):
    table, limits = tmp_path / "table.csv", resource.getrlimit(resource.RLIMIT_FSIZE)
    table.write_text("old")
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            script["save"](table, "x" * (2 << 20))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("table.csv", "old")]
