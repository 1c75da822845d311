import io
import json
import pickle
import subprocess
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import halfway

COMMAND = Path(sysconfig.get_path("scripts")) / "halfway"


def command(*words, text=None):
    return subprocess.run([COMMAND, *words], input=text, capture_output=True, text=True, check=False)


def test_each_reader_gives_the_puzzles_of_the_command(examples):
    for name, file, puzzles in [
        ("mapf", "depot.scen", [halfway.read_movingai(examples / "depot.scen")]),
        ("mapf", "carts.yaml", [halfway.read_yaml(str(examples / "carts.yaml"))]),
        ("ghosts", "ghosts.txt", halfway.read_ghosts(examples / "ghosts.txt")),
        ("solitaire", "solitaire.txt", halfway.read_solitaire(examples / "solitaire.txt")),
        ("jump", "frogs.toml", [halfway.read_jump(examples / "frogs.toml")]),
    ]:
        records = command(name, examples / file, "--json").stdout
        assert halfway.read_puzzles(io.StringIO(records)) == puzzles
        assert [it.puzzle for it in halfway.read_records(io.BytesIO(records.encode("utf-16")))] == puzzles


def test_a_scenario_takes_a_map_and_a_number_of_agents(examples):
    with open(examples / "depot.scen") as scenario:
        puzzle = halfway.read_movingai(scenario, agents=3)
    assert puzzle.starts.shape == (3, 2)
    assert puzzle.board == halfway.read_map(examples / "depot.map")
    loose = (examples / "depot.scen").read_text()
    assert halfway.read_movingai(io.StringIO(loose), map=examples / "depot.map", agents=3) == puzzle
    with pytest.raises(ValueError, match="`map=FILE`"):
        halfway.read_movingai(io.StringIO(loose))
    with pytest.raises(ValueError, match="30"):
        halfway.read_movingai(examples / "depot.scen", agents=31)
    with pytest.warns(UserWarning, match="21"):
        halfway.read_movingai(io.StringIO(loose.replace("\t20\t", "\t21\t")), map=examples / "depot.map")


def test_a_bad_file_is_reported_at_its_line(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"maze\.txt"):
        halfway.read_ghosts(tmp_path / "maze.txt")
    (tmp_path / "maze.txt").write_text("5 1 1\na A\n")
    with pytest.raises(ValueError, match=r"maze\.txt:2: this row has 3 characters"):
        halfway.read_ghosts(tmp_path / "maze.txt")


def test_the_command_checks_a_record_from_python(examples):
    found = halfway.solve(halfway.read_movingai(examples / "depot.scen"), proof=True)
    assert command("verify", "--proofs", text=found.to_json()).returncode == 0
    assert json.loads(command("solve", text=found.puzzle.to_json()).stdout)["length"] == 32


def test_the_command_has_its_exit_codes():
    assert command("--version").stdout == f"halfway {halfway.__version__}\n"
    assert command("ghosts", text="5 1 1\na A\n").returncode == 2
    assert command("no-such-thing").returncode == 2


def test_released_records_open_whole(root):
    file = root / "tests/released/records.jsonl"
    for line, found in zip(file.read_text().splitlines(), halfway.read_records(file), strict=True):
        assert json.loads(found.to_json()) == json.loads(line)


@pytest.mark.parametrize("kind", ["paths", "by-agent", "yaml"])
def test_an_exported_plan_reads_back(passing, kind):
    found = halfway.solve(passing)
    assert np.array_equal(halfway.read_plan(io.StringIO(halfway.export(kind, found))), found.plan)
    assert len(halfway.export("csv", [found, found]).splitlines()) == 3
    with pytest.raises(ValueError, match="one result"):
        halfway.export(kind, [found, found])


def test_puzzles_results_and_errors_pickle(examples, endless):
    def copy(value):
        return pickle.loads(pickle.dumps(value))

    carts = halfway.read_yaml(examples / "carts.yaml")
    assert (copy(carts), copy(carts).names) == (carts, carts.names)
    assert carts.names
    for found in [halfway.solve(copy(carts), proof=True), halfway.solve(endless, time_limit=0.2)]:
        assert (copy(found).to_json(), copy(found).stopped) == (found.to_json(), found.stopped)
        assert np.array_equal(copy(found).plan, found.plan)
    fault = copy(halfway.Fault("a clash", 2, [0, 1]))
    assert (str(fault), fault.step, fault.pieces) == ("a clash", 2, [0, 1])


def test_a_notebook_gets_an_animation(passing):
    found = halfway.solve(passing)
    assert ElementTree.fromstring(found._repr_svg_()).tag.endswith("svg")
    assert "animat" in found._repr_svg_()
    assert "data:image/svg+xml" in found._repr_html_()
    assert found.to_html().lower().startswith("<!doctype html>")
