"""Spreads a benchmark over a Dask cluster, and ends with a table and a plot.

    pip install "dask[distributed]" pandas matplotlib
    python examples/sweep.py examples/depot.scen --agents 10 20 30

Each worker needs halfway, but none of the files: a puzzle travels whole. Dask gives the work of a worker
that dies to another. An instance that fails is reported, the rest go on, and the exit code is 1.

Results are added to results.jsonl as they come. A second run solves only what that file lacks, so give
another --out for another time limit.
"""

import argparse
import io
import itertools
import os
import sys
from functools import partial
from pathlib import Path

import pandas as pd
from dask.distributed import Client, as_completed
from matplotlib.figure import Figure

import halfway


def read_instances(scenarios: list[Path], counts: list[int]) -> tuple[dict[halfway.Puzzle, str], int]:
    """Each puzzle with its name, and the number that could not be read."""
    names, failures = {}, 0
    for file, agents in itertools.product(scenarios, counts):
        name = f"{file} with {agents} agents"
        try:
            names[halfway.read_movingai(file, agents=agents).replace(objective="sum_of_costs")] = name
        except (OSError, ValueError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)
            failures += 1
    return names, failures


def read_earlier(log: Path) -> list[halfway.Result]:
    """The results of earlier runs. It leaves the file ready to be added to."""
    with log.open("a+b") as file:
        file.seek(0)
        text = file.read()
        whole = text[: text.rfind(b"\n") + 1]
        results = halfway.read_records(io.BytesIO(whole)) if whole.strip() else []
        if last := text[len(whole) :]:
            try:
                results.append(halfway.Result.from_json(last))
                file.write(b"\n")
            except ValueError:
                if not b'{"format":'.startswith(last[:10]):
                    raise
                # A run was killed as it wrote this record.
                file.truncate(len(whole))
    return results


def sweep(
    client: Client, names: dict[halfway.Puzzle, str], seconds: float, log: Path
) -> list[halfway.Result]:
    # Dask keeps every core busy, so each search gets one thread and a share of the memory.
    solve = partial(halfway.solve, time_limit=seconds, threads=1, memory_limit="1G")
    futures = dict(zip(client.map(solve, list(names), pure=False), names.values(), strict=True))
    results = []
    with log.open("a", encoding="utf-8") as records:
        for future in as_completed(list(futures)):
            try:
                result = future.result()
                halfway.verify(result)
            except Exception as error:  # noqa: BLE001, since a worker may raise anything.
                print(f"{futures[future]} failed: {error}", file=sys.stderr)
                continue
            print(result.to_json(), file=records, flush=True)
            results.append(result)
    return results


def tabulate(results: list[halfway.Result]) -> pd.DataFrame:
    table = pd.read_csv(io.StringIO(halfway.export("csv", results)))
    table["gap_percent"] = pd.Series([result.gap for result in results], dtype=float).round(2)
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


def save(file: Path, text: str) -> None:
    """Replaces the file only once all of the text is written."""
    file = file.resolve()
    draft = file.with_name(f"{file.name}.{os.getpid()}.part")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="+", type=Path)
    parser.add_argument("--agents", nargs="+", type=int, required=True)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--scheduler", help="the address of a cluster; by default, this machine's cores")
    parser.add_argument("--out", type=Path, default=Path("sweep"))
    args = parser.parse_args()

    names, failures = read_instances(args.scenarios, args.agents)
    args.out.mkdir(parents=True, exist_ok=True)
    log = args.out / "results.jsonl"
    try:
        results = read_earlier(log)
    except ValueError as error:
        parser.error(f"cannot add to {log}: {error}")
    if results:
        print(f"keeping the {len(results)} results in {log}", file=sys.stderr)
    for result in results:
        names.pop(result.puzzle, None)
    if names:
        with Client(args.scheduler) if args.scheduler else Client(threads_per_worker=1) as client:
            solved = sweep(client, names, args.time_limit, log)
        results += solved
        failures += len(names) - len(solved)
    if results:
        table, picture = tabulate(results), io.StringIO()
        print(table.to_string(index=False))
        save(args.out / "table.csv", table.to_csv(index=False, lineterminator="\n"))
        plot(table).savefig(picture, format="svg")
        save(args.out / "gaps.svg", picture.getvalue())
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
