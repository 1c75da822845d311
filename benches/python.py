"""Times the Python package: a small call, a large one beside the command, and two other packages.

    pip install . w9-pathfinding pymapf
    python benches/python.py DATA [--part calls|peers] [--seconds S]

DATA is a folder with the MovingAI benchmark in maps/ and scen/. Every plan is checked.
"""

import argparse
import multiprocessing
import subprocess
import sysconfig
import tempfile
import time
import timeit
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, TypeAlias

import numpy as np
import pymapf
from w9_pathfinding import mapf as w9
from w9_pathfinding.envs import Grid

import halfway

Routes: TypeAlias = list[list[tuple[int, int]]]
Post: TypeAlias = Callable[[Routes], None]
Peer: TypeAlias = Callable[[halfway.Puzzle, float, Post], None]

#: A single short time is mostly noise, so those of both sides are medians of so many runs.
REPEATS = 7
LARGE = ["warehouse-10-20-10-2-1", "Paris_1_256", "ost003d"]
INSTANCES = [
    ("empty-16-16", 40),
    ("empty-32-32", 100),
    ("random-32-32-10", 100),
    ("random-32-32-20", 50),
    ("room-32-32-4", 50),
    ("maze-32-32-2", 30),
    ("random-64-64-10", 200),
    ("room-64-64-8", 100),
    ("den312d", 100),
    ("warehouse-10-20-10-2-1", 150),
]


def small_call() -> None:
    grid = np.array([[1, 0, 1, 1], [0, 0, 0, 0]])
    call = partial(halfway.mapf, grid, [(0, 1), (3, 1)], [(3, 1), (0, 1)])
    times = timeit.repeat(lambda: call().plan, number=1, repeat=5000)
    print(f"Two agents, from an array to an array: {1000 * median(times):.3f} ms in the median\n")


def beside_the_command(scenario: Path, command: Path) -> None:
    def by_python() -> None:
        assert halfway.solve(halfway.read_movingai(scenario, agents=1000), threads=1).plan is not None

    with tempfile.TemporaryDirectory() as folder:
        words = [command, "mapf", scenario, "--agents=1000", "--threads=1", f"--paths={folder}/plan.txt"]
        by_command = partial(subprocess.run, words, check=True, stdout=subprocess.DEVNULL)
        rounds = [[timeit.timeit(way, number=1) for way in (by_python, by_command)] for _ in range(7)]
    ours, theirs = np.median(rounds, axis=0)
    print(f"{scenario.stem}, 1,000 agents: {ours:.2f} s, and the command {theirs:.2f} s: {ours / theirs:.2f}")


def by_w9(name: str, puzzle: halfway.Puzzle, seconds: float, post: Post) -> None:
    solver = getattr(w9, name)(Grid(np.where(puzzle.grid, -1, 1).tolist(), edge_collision=True))
    starts, goals = ([(x, y) for x, y in cells.tolist()] for cells in (puzzle.starts, puzzle.goals))
    limit = {"max_time": seconds} if name == "CBS" else {}
    with suppress(RuntimeError):  # This is how CBS tells of its time limit.
        post(solver.mapf(starts, goals, max_length=500, **limit))


def by_pymapf(name: str, puzzle: halfway.Puzzle, seconds: float, post: Post) -> None:
    # To pymapf a cell is (row, column), so it is given the grid transposed.
    ends = enumerate(zip(puzzle.starts.tolist(), puzzle.goals.tolist(), strict=True))
    agents = [pymapf.Agent(str(index), tuple(start), tuple(goal)) for index, (start, goal) in ends]
    problem = pymapf.MAPFProblem(pymapf.GridMap(puzzle.grid.T.tolist()), agents)

    def observe(event: Any) -> None:
        if event.kind == "expand":
            post([event.payload["paths"][it.name] for it in agents])

    options: dict[str, Any] = {} if name == "prioritized" else {"time_limit": seconds}
    # LNS starts from LaCAM's plan, and is credited with each better one as soon as it has it.
    options |= {"observer": observe, "initial": "lacam"} if name == "lns" else {}
    if found := pymapf.solve(problem, name, **options):
        post([found.paths[it.name] for it in agents])


PEERS: dict[str, dict[str, Peer]] = {
    "w9-pathfinding": {name: partial(by_w9, name) for name in ["HCAStar", "WHCAStar", "CBS"]},
    "pymapf": {name: partial(by_pymapf, name) for name in ["prioritized", "wcbs", "lns"]},
}


def timed(peer: Peer, puzzle: halfway.Puzzle, seconds: float, pipe: Connection) -> None:
    def run() -> float:
        began = time.perf_counter()
        peer(puzzle, seconds, lambda routes: pipe.send((routes, began, time.perf_counter())))
        return time.perf_counter() - began

    if run() < seconds / REPEATS:
        for _ in range(REPEATS - 1):
            run()
    pipe.send(None)


def plans_by(peer: Peer, puzzle: halfway.Puzzle, seconds: float) -> list[tuple[int, float]]:
    """The sum of costs and the time of each legal plan. Peers overrun their limits, so each has a process to kill."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=timed, args=(peer, puzzle, seconds, theirs))
    process.start()
    deadline, posted = time.perf_counter() + 1.1 * seconds, []
    while ours.poll(max(0, deadline - time.perf_counter())) and (message := ours.recv()):
        posted.append(message)
    process.kill()
    process.join()
    # For each cost, the first time at which each run had it.
    times: dict[int, dict[float, float]] = defaultdict(dict)
    for routes, began, now in posted:
        if routes and (cost := cost_of(puzzle, routes)):
            times[cost].setdefault(began, now - began)
    return [(cost, median(runs.values())) for cost, runs in times.items()]


def cost_of(puzzle: halfway.Puzzle, routes: Routes) -> int | None:
    try:
        return halfway.verify_plan(puzzle, routes).sum_of_costs
    except halfway.Fault:
        return None


def overhead(call: Callable[..., halfway.Result]) -> float:
    """All that a call adds to a short search, which is charged to halfway."""
    began = time.perf_counter()
    searched = float(call(gap=1000).stats["seconds"])
    return time.perf_counter() - began - searched


def beside_the_peers(puzzles: Sequence[tuple[str, halfway.Puzzle]], seconds: float) -> None:
    print("| Map | Agents | halfway's cost | Package | Its best | Cost | s | halfway's s to match | Sooner |")
    ratios: dict[str, list[float]] = {package: [] for package in PEERS}
    for name, puzzle in puzzles:
        grid, starts, goals = puzzle.grid, puzzle.starts, puzzle.goals
        call = partial(halfway.mapf, grid, starts, goals, objective="sum_of_costs", threads=1)
        found = call(time_limit=seconds)
        histories = [call(time_limit=seconds / REPEATS).stats["history"] for _ in range(REPEATS)]
        extra = median(overhead(call) for _ in range(REPEATS))
        halfway.verify(found)
        for package, peers in PEERS.items():
            plans = [(*plan, key) for key, peer in peers.items() for plan in plans_by(peer, puzzle, seconds)]
            row = f"| {name} | {len(starts)} | {found.sum_of_costs} | {package} |"
            if not plans:
                print(f"{row} No plan |", flush=True)
                continue
            cost, taken, key = min(plans)
            match = extra + median(
                next((at for at, best, _ in it if best <= cost), np.inf) for it in histories
            )
            ratios[package].append(taken / match)
            print(f"{row} {key} | {cost} | {taken:.3f} | {match:.4f} | {taken / match:.1f} |", flush=True)
    for package, sooner in ratios.items():
        print(f"{package}: {geometric_mean(sooner):.1f} times sooner in the geometric mean of {len(sooner)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--command", type=Path, default=Path(sysconfig.get_path("scripts")) / "halfway")
    parser.add_argument("--part", choices=["calls", "peers"], default="calls")
    args = parser.parse_args()

    def scenario(name: str) -> Path:
        return Path(args.data, "scen", f"{name}-random-1.scen")

    if args.part == "calls":
        small_call()
        for name in LARGE:
            beside_the_command(scenario(name), args.command)
    else:
        puzzles = [(name, halfway.read_movingai(scenario(name), agents=agents)) for name, agents in INSTANCES]
        beside_the_peers(puzzles, args.seconds)


if __name__ == "__main__":
    main()
