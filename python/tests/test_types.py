"""The types, for a checker and at run time."""

import inspect
import re
import subprocess
import sys
import typing

import pytest

import halfway


def run(folder, *words):
    return subprocess.run(
        [sys.executable, "-m", *words], cwd=folder, capture_output=True, text=True, check=False
    )


def test_the_shipped_types_match_the_module_and_catch_mistakes(tmp_path):
    stubtest = run(tmp_path, "mypy.stubtest", "_halfway")
    assert stubtest.returncode == 0, stubtest.stdout
    call = "halfway.mapf(['..'], [(0, 0)], [(1, 0)], {})"
    keywords = ["objective='sum_of_costs', time_limit=5", "objective='fastest'", "timelimit=5"]
    (tmp_path / "user.py").write_text("\n".join(["import halfway", *map(call.format, keywords)]))
    assert re.findall(r"user.py:(\d): error", run(tmp_path, "mypy", "--strict", "user.py").stdout) == [
        "3",
        "4",
    ]


def test_a_typed_loop_over_named_values_passes_mypy(tmp_path):
    (tmp_path / "user.py").write_text("""
import halfway
objectives: list[halfway.Objective] = ["makespan", "sum_of_costs"]
puzzle = halfway.Puzzle.mapf([".."], [(0, 0)], [(1, 0)])
statuses: list[halfway.Status] = [halfway.solve(puzzle, objective=it).status for it in objectives]
found = halfway.solve(puzzle, objective=puzzle.objective, following=puzzle.following)
if found.paths is not None:
    length: int = halfway.verify_plan(puzzle, found.paths).length
""")
    checked = run(tmp_path, "mypy", "--strict", "user.py")
    assert checked.returncode == 0, checked.stdout


def test_every_annotation_resolves_at_run_time():
    for name in halfway.__all__:
        it = getattr(halfway, name)
        if typing.get_origin(it) is typing.Literal:
            continue
        members = [it]
        if inspect.isclass(it):
            members += [getattr(one, "fget", getattr(one, "func", one)) for one in vars(it).values()]
        for member in members:
            member = getattr(member, "__func__", member)
            if member is it or inspect.isfunction(member):
                assert typing.get_type_hints(member).keys() >= inspect.get_annotations(member).keys()
    assert "time_limit" in typing.get_type_hints(
        *typing.get_args(typing.get_type_hints(halfway.solve)["keywords"])
    )


def test_the_named_values_are_those_that_are_taken(passing):
    found, piece = halfway.solve(passing), halfway.Puzzle.jump([".."], [(0, 0)], [(1, 0)])
    for names, call in [
        (halfway.Objective, lambda: passing.replace(objective="?")),
        (halfway.Jumps, lambda: piece.replace(jumps="?")),
        (halfway.Algorithm, lambda: halfway.solve(passing, algorithm="?")),
        (halfway.ExportKind, lambda: halfway.export("?", found)),
        (halfway.Status, lambda: halfway.Result.from_json(found.to_json().replace("optimal", "?"))),
    ]:
        with pytest.raises(ValueError, match=f"(?m)of {', '.join(typing.get_args(names))}$"):
            call()
