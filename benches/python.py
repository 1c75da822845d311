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
from collections.abc import Callable, Sequence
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
#: Gives each agent's route, and the seconds to its plan's cost if it reached that before it ended.
Peer: TypeAlias = Callable[[halfway.Puzzle, float], tuple[Routes, float | None]]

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


def by_w9(name: str, puzzle: halfway.Puzzle, seconds: float) -> tuple[Routes, None]:
    solver = getattr(w9, name)(Grid(np.where(puzzle.grid, -1, 1).tolist(), edge_collision=True))
    starts, goals = ([(x, y) for x, y in cells.tolist()] for cells in (puzzle.starts, puzzle.goals))
    limit = {"max_time": seconds} if name == "CBS" else {}
    return solver.mapf(starts, goals, max_length=500, **limit), None


def by_pymapf(name: str, puzzle: halfway.Puzzle, seconds: float) -> tuple[Routes, float | None]:
    ends = zip(puzzle.starts[:, ::-1].tolist(), puzzle.goals[:, ::-1].tolist(), strict=True)
    agents = [pymapf.Agent(str(index), tuple(start), tuple(goal)) for index, (start, goal) in enumerate(ends)]
    problem = pymapf.MAPFProblem(pymapf.GridMap(puzzle.grid.tolist()), agents)
    began, first_seen = time.perf_counter(), dict[int, float]()

    def observe(event: Any) -> None:
        if event.kind == "expand":
            first_seen.setdefault(event.payload["cost"], time.perf_counter() - began)

    options: dict[str, Any] = {} if name == "prioritized" else {"time_limit": seconds}
    # LNS always runs to its limit, so it is credited with the time at which it first had its last cost.
    options |= {"observer": observe, "initial": "lacam"} if name == "lns" else {}
    found = pymapf.solve(problem, name, **options)
    if found is None:
        return [], None
    return [[(x, y) for y, x in found.paths[it.name]] for it in agents], first_seen.get(found.sum_of_costs)


PEERS: dict[str, Peer] = {f"w9 {name}": partial(by_w9, name) for name in ["HCAStar", "WHCAStar", "CBS"]} | {
    f"pymapf {name}": partial(by_pymapf, name) for name in ["prioritized", "wcbs", "lns"]
}


def timed(peer: Peer, puzzle: halfway.Puzzle, seconds: float, pipe: Connection) -> None:
    began = time.perf_counter()
    try:
        routes, sooner = peer(puzzle, seconds)
    except RuntimeError:  # This is how w9's CBS tells of its time limit.
        routes, sooner = [], None
    pipe.send((routes, sooner or time.perf_counter() - began))


def cost_by(peer: Peer, puzzle: halfway.Puzzle, seconds: float) -> tuple[int, float] | None:
    """The sum of costs of the peer's plan, and its time. Some take no limit, so each has a process to kill."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=timed, args=(peer, puzzle, seconds, theirs))
    process.start()
    routes, taken = ours.recv() if ours.poll(1.2 * seconds) else ([], 0)
    process.kill()
    process.join()
    if not routes:
        return None
    steps = max(map(len, routes))
    plan = np.array([route + route[-1:] * (steps - len(route)) for route in routes]).swapaxes(0, 1)
    try:
        halfway.verify_plan(puzzle, plan)
    except halfway.Fault:
        return None
    has_moved = (plan[1:] != plan[:-1]).any(axis=2)
    return int((has_moved * np.arange(1, steps)[:, None]).max(axis=0).sum()), taken


def beside_the_peers(puzzles: Sequence[tuple[str, halfway.Puzzle]], seconds: float) -> None:
    print(
        "\n| Map | Agents | halfway | Each package's best | Its cost | Its s | halfway's s to match | Sooner |"
    )
    ratios: dict[str, list[float]] = {"w9": [], "pymapf": []}
    for name, puzzle in puzzles:
        began = time.perf_counter()
        found = halfway.solve(puzzle, objective="sum_of_costs", threads=1, time_limit=seconds)
        # What the call adds to the search is charged to halfway.
        extra = time.perf_counter() - began - found.stats["seconds"]
        halfway.verify(found)
        for package, sooner in ratios.items():
            runs = (
                (cost_by(it, puzzle, seconds), key) for key, it in PEERS.items() if key.startswith(package)
            )
            row = f"| {name} | {len(puzzle.starts)} | {found.sum_of_costs} |"
            if not (plans := [(*run, key) for run, key in runs if run]):
                print(f"{row} {package}: no plan |", flush=True)
                continue
            cost, taken, key = min(plans)
            times = (
                at + extra for at, best, _ in found.stats["history"] if best is not None and best <= cost
            )
            match = next(times, np.inf)
            sooner.append(taken / match)
            print(f"{row} {key} | {cost} | {taken:.3f} | {match:.4f} | {sooner[-1]:.1f} |", flush=True)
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
