"""Spreads a benchmark over a Dask cluster, and ends with a table and a plot.

    pip install "dask[distributed]" pandas matplotlib
    python examples/sweep.py examples/depot.scen --agents 10 20 30

Each worker needs halfway, but none of the files: a puzzle travels whole. Dask gives the work of a worker
that dies to another.
"""

import argparse
import io
from functools import partial
from pathlib import Path

import pandas as pd
from dask.distributed import Client, as_completed
from matplotlib.figure import Figure

import halfway


def sweep(client: Client, puzzles: list[halfway.Puzzle], seconds: float, out: Path) -> list[halfway.Result]:
    # Dask keeps every core busy, so each search gets one thread and a share of the memory.
    solve = partial(halfway.solve, objective="sum_of_costs", time_limit=seconds, threads=1, memory_limit="1G")
    futures = client.map(solve, puzzles, pure=False)
    results = []
    with (out / "results.jsonl").open("w") as records:
        for _, result in as_completed(futures, with_results=True):
            halfway.verify(result)
            print(result.to_json(), file=records, flush=True)
            results.append(result)
    return results


def tabulate(results: list[halfway.Result]) -> pd.DataFrame:
    table = pd.read_csv(io.StringIO(halfway.export("csv", results)))
    table["gap_percent"] = (100 * (table.sum_of_costs / table.sum_lower_bound - 1)).round(2)
    columns = ["file", "agents", "status", "sum_of_costs", "sum_lower_bound", "gap_percent", "seconds"]
    return table[columns].sort_values(["file", "agents"])


def plot(table: pd.DataFrame) -> Figure:
    figure = Figure(layout="constrained")
    axes = figure.add_subplot(xlabel="Agents", ylabel="Proved gap in the sum of costs (%)")
    scenarios = table.groupby("file")
    lines = [axes.plot(rows.agents, rows.gap_percent, marker="o")[0] for _, rows in scenarios]
    for label in axes.legend(lines, [Path(str(name)).stem for name, _ in scenarios]).get_texts():
        label.set_parse_math(False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="+", type=Path)
    parser.add_argument("--agents", nargs="+", type=int, required=True)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--scheduler", help="the address of a cluster; by default, this machine's cores")
    parser.add_argument("--out", type=Path, default=Path("sweep"))
    args = parser.parse_args()

    puzzles = [
        halfway.read_movingai(file, agents=agents) for file in args.scenarios for agents in args.agents
    ]
    args.out.mkdir(parents=True, exist_ok=True)
    with Client(args.scheduler) if args.scheduler else Client(threads_per_worker=1) as client:
        table = tabulate(sweep(client, puzzles, args.time_limit, args.out))
    print(table.to_string(index=False))
    table.to_csv(args.out / "table.csv", index=False)
    plot(table).savefig(args.out / "gaps.svg")


if __name__ == "__main__":
    main()
