"""What a result works out from its record, and how it travels."""

import json
import pickle
import random
from xml.etree import ElementTree

import pytest

import halfway


def copy(value):
    return pickle.loads(pickle.dumps(value))


def test_each_agent_has_a_path_and_a_cost():
    found = halfway.mapf(["...", "..."], [(0, 0), (0, 1), (2, 1)], [(2, 0), (1, 1), (2, 1)])
    assert found.paths == [[(0, 0), (1, 0), (2, 0)], [(0, 1), (1, 1)], [(2, 1)]]
    assert (found.costs, found.sum_of_distances, found.gap, found.reason) == ([2, 1, 0], 3, 0, None)
    found.paths[0].clear()
    found.costs.clear()
    assert (len(found.paths[0]), len(found.costs)) == (3, 3)
    home = halfway.mapf(["."], [(0, 0)], [(0, 0)], objective="sum_of_costs")
    assert (home.paths, home.costs, home.sum_of_distances, home.gap) == ([[(0, 0)]], [0], 0, 0)


def test_figures_that_do_not_apply_are_none(passing):
    found = halfway.solve(passing, max_moves=4)
    assert (found.paths, found.costs, found.gap, found.reason, found.sum_of_distances) == (*[None] * 4, 6)
    found = halfway.jump(["..."], [(0, 0)], [(1, 0)])
    assert (found.paths, found.costs, found.sum_of_distances) == ([[(0, 0), (1, 0)]], None, None)


@pytest.mark.parametrize("kinds", [None, "aab"])
def test_the_distances_are_those_of_each_agent_solved_alone(kinds):
    dice, sums = random.Random(3), set()
    for _ in range(40):
        board = ["".join(dice.choices("........#<>^v", k=5)) for _ in range(3)]
        free = [(x, y) for y, row in enumerate(board) for x, mark in enumerate(row) if mark != "#"]
        starts, goals, each = dice.sample(free, 3), dice.sample(free, 3), []
        for start, kind in zip(starts, kinds or "abc", strict=True):
            own = [goal for goal, other in zip(goals, kinds or "abc", strict=True) if other == kind]
            lengths = {halfway.mapf(board, [start], [goal]).length for goal in own}
            each.append(min(lengths - {None}, default=None))
        found = halfway.mapf(board, starts, goals, kinds=kinds, max_moves=0)
        assert found.sum_of_distances == (None if None in each else sum(each))
        sums.add(found.sum_of_distances)
    assert None in sums
    assert len(sums) > 5


@pytest.mark.parametrize(
    ("objective", "bounds", "gap"),
    [
        ("makespan", {"lower_bound": 4}, 25),
        ("sum_of_costs", {"lower_bound": 1, "sum_lower_bound": 5}, 60),
        ("makespan_then_sum", {"lower_bound": 4}, 25),
        ("makespan_then_sum", {"lower_bound": 4, "sum_lower_bound": 5}, 60),
    ],
)
def test_the_gap_is_that_of_the_objective(passing, objective, bounds, gap):
    record = json.loads(halfway.solve(passing, objective=objective).to_json())
    assert halfway.Result.from_json(json.dumps(record | bounds | {"status": "feasible"})).gap == gap


def test_an_unsolvable_result_says_why_wherever_it_goes():
    found = halfway.mapf(["..#."], [(0, 0), (1, 0)], [(0, 0), (3, 0)])
    for it in [found, copy(found), halfway.Result.from_json(found.to_json())]:
        assert it.reason == "agent 1 cannot reach its goal"
    record = json.loads(found.to_json())
    del record["proof"]
    assert (
        halfway.Result.from_json(json.dumps(record)).reason == "agents 0 and 1 cannot all reach their goals"
    )
    assert "walled-off" in halfway.jump([".#."], [(0, 0)], [(2, 0)]).reason
    stuck = halfway.jump([".."], [(0, 0), (1, 0)], [(1, 0), (0, 0)], kinds="ab")
    assert stuck.reason == "no moves lead from the start to the goal"


def test_a_result_equals_its_pickle_and_its_record(examples):
    found = halfway.solve(halfway.read_movingai(examples / "depot.scen", agents=3))
    dice, record = random.Random(1), json.loads(found.to_json())
    record["stats"]["mine"] = [dice.random() * 10 ** dice.randint(-30, 30) for _ in range(200)]
    noted = halfway.Result.from_json(json.dumps(record))
    assert noted.stats == record["stats"]
    for it in [found, noted]:
        assert {it, copy(it), halfway.Result.from_json(it.to_json())} == {it}


def test_released_pickles_load(root, examples):
    old = pickle.loads((root / "python/tests/released.pickle").read_bytes())
    carts = halfway.read_yaml(examples / "carts.yaml")
    assert (old["puzzle"], old["puzzle"].names) == (carts, carts.names)
    halfway.verify(old["scenario"], proofs=True)
    assert (sum(old["scenario"].costs), old["jump"].length) == (25, 15)
    assert old["unsolvable"].reason == "agent 0 cannot reach its goal"
    assert (old["fault"].pieces, old["stopped"].layers, old["progress"].states) == ([0, 1], [1, 2], 4)


def test_a_still_picture_draws_each_route(passing):
    picture = halfway.solve(passing, objective="sum_of_costs").to_svg(still=True)
    assert "animate" not in picture
    lines = ElementTree.fromstring(picture).findall(".//{*}polyline")
    numbers = [[int(number) // 100 for number in line.get("points").split()] for line in lines]
    routes = [list(zip(it[::2], it[1::2], strict=True)) for it in numbers]
    assert [(route[0], route[-1]) for route in routes] == [((0, 1), (3, 1)), ((3, 1), (0, 1))]
    assert (1, 0) in routes[0]
    assert len({line.get("stroke") for line in lines}) == 2
    assert "No plan" in halfway.solve(passing, max_moves=1).to_svg(still=True)
