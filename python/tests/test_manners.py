"""A long search shares the interpreter, and can be stopped."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

import halfway


def test_other_threads_run_during_a_search(endless):
    # Only a thread that runs while the search does can end it before its limit.
    began, seen = threading.Event(), threading.Event()
    threading.Thread(target=lambda: began.wait() and seen.set()).start()
    assert halfway.solve(endless, progress=lambda _: began.set() or seen.is_set()).stopped == "progress"

    ticks, solver = 0, threading.Thread(target=halfway.solve, args=[endless], kwargs={"time_limit": 0.5})
    solver.start()
    while solver.is_alive():
        ticks += 1
        time.sleep(0.001)
    assert ticks > 50


def test_ctrl_c_raises_and_ends_the_search(endless):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        halfway.solve(endless, time_limit=None)
    for _ in range(100):
        used = time.process_time()
        time.sleep(0.1)
        if time.process_time() - used < 0.01:
            return
    pytest.fail("the search went on")


def test_a_callback_sees_plan_and_bound_and_can_stop(endless):
    seen = []
    found = halfway.solve(endless, progress=lambda it: seen.append(it) or it.sum_of_costs is not None)
    assert (found.status, found.stopped) == ("feasible", "progress")
    assert seen[-1].sum_lower_bound <= found.sum_lower_bound < found.sum_of_costs <= seen[-1].sum_of_costs
    halfway.verify(found)


def test_only_true_stops_a_search(endless):
    assert halfway.solve(endless, time_limit=0.2, progress=lambda _: 1).stopped == "time_limit"


def test_the_interpreter_can_exit_while_a_daemon_is_in_its_callback(endless):
    program = """
import sys, threading, time, halfway
inside = threading.Event()
def dawdle(_):
    while not inside.set():
        time.sleep(0.0001)
puzzle = halfway.Puzzle.from_json(sys.stdin.read())
threading.Thread(target=lambda: halfway.solve(puzzle, progress=dawdle), daemon=True).start()
inside.wait()
"""
    run = subprocess.run([sys.executable, "-c", program], input=endless.to_json(), text=True, check=False)
    assert run.returncode == 0


def test_a_callback_hears_of_the_end(passing):
    seen = []
    halfway.solve(passing, progress=seen.append)
    assert (seen[-1].lower_bound, seen[-1].length) == (5, 5)


def test_an_exception_from_a_callback_comes_out_whole(endless):
    error = KeyError("mine")

    def fail(_):
        raise error

    with pytest.raises(KeyError) as caught:
        halfway.solve(endless, progress=fail)
    assert caught.value is error
    assert caught.traceback[-1].name == "fail"


def test_a_callback_may_solve(passing, endless):
    assert halfway.solve(endless, progress=lambda _: halfway.solve(passing).length == 5).stopped == "progress"


def test_a_process_forked_after_a_search_can_solve(examples):
    puzzle = halfway.read_jump(examples / "checkers.toml")
    assert halfway.solve(puzzle, threads=2).length == 11
    with ProcessPoolExecutor(2) as pool:
        assert [found.length for found in pool.map(halfway.solve, [puzzle] * 2, timeout=60)] == [11, 11]
