"""The sweep, the docs and the types."""

import doctest
import os
import re
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster

import halfway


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


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "python/halfway/__init__.py"])
def test_the_docs_print_what_they_show(root, page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(root / "examples")
    monkeypatch.chdir(tmp_path)
    text = re.sub("^```.*", "", (root / page).read_text(), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_shipped_types_match_the_module_and_catch_mistakes(tmp_path):
    def run(*words):
        return subprocess.run(
            [sys.executable, "-m", *words], cwd=tmp_path, capture_output=True, text=True, check=False
        )

    stubtest = run("mypy.stubtest", "_halfway")
    assert stubtest.returncode == 0, stubtest.stdout
    call = "halfway.mapf(['..'], [(0, 0)], [(1, 0)], {})"
    keywords = ["objective='sum_of_costs', time_limit=5", "objective='fastest'", "timelimit=5"]
    (tmp_path / "user.py").write_text("\n".join(["import halfway", *map(call.format, keywords)]))
    assert re.findall(r"user.py:(\d): error", run("mypy", "--strict", "user.py").stdout) == ["3", "4"]
