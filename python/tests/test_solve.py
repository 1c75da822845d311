"""The answers, against a plain search written here."""

import itertools
import json
import pickle
import random

import numpy as np
import pytest

import halfway


def fewest_steps(grid, starts, goals, following):
    def moves(x, y):
        near = [(x, y), (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        return [(x, y) for x, y in near if 0 <= y < len(grid) and 0 <= x < len(grid[0]) and not grid[y, x]]

    def is_legal(old, new):
        pairs = itertools.permutations(range(len(old)), 2)
        return all(
            new[i] != new[j] and (new[i] != old[j] or (following and new[j] != old[i])) for i, j in pairs
        )

    layer, seen = {tuple(starts)}, set()
    for steps in itertools.count():
        if tuple(goals) in layer or not layer:
            return steps if layer else None
        seen |= layer
        options = ((old, itertools.product(*(moves(*cell) for cell in old))) for old in layer)
        layer = {new for old, news in options for new in news if is_legal(old, new)} - seen


@pytest.mark.parametrize("following", [True, False])
def test_lengths_agree_with_exhaustive_search_on_boards_that_are_not_square(following):
    dice, statuses = random.Random(7), set()
    for _ in range(60):
        grid = np.array([[dice.random() < 0.25 for _ in range(5)] for _ in range(2)])
        free = [(x, y) for y, x in np.argwhere(~grid)]
        starts, goals = dice.sample(free, 2), dice.sample(free, 2)
        found = halfway.mapf(grid, starts, goals, following=following, proof=True)
        assert found.length == fewest_steps(grid, starts, goals, following)
        halfway.verify(found, proofs=True)
        statuses.add(found.status)
        if found.plan is not None:
            assert found.plan.shape == (found.length + 1, 2, 2)
            assert np.array_equal(found.plan[[0, -1]], [starts, goals])
            assert not grid[found.plan[..., 1], found.plan[..., 0]].any()
    assert statuses == {"optimal", "unsolvable"}


def test_a_result_has_the_figures_of_its_record(passing):
    found = halfway.solve(passing, objective="makespan_then_sum")
    record = json.loads(found.to_json())
    for name in [
        "status",
        "length",
        "lower_bound",
        "sum_of_costs",
        "sum_lower_bound",
        "sum_horizon",
        "stats",
    ]:
        assert getattr(found, name) == record[name]
    assert (found.length, found.sum_of_costs, found.plan.tolist()) == (5, 8, record["plan"])
    assert (
        repr(found)
        == "<Result optimal length=5 lower_bound=5 sum_of_costs=8 sum_lower_bound=8 sum_horizon=5>"
    )
    assert repr(found.puzzle) == "<Puzzle mapf width=4 height=2 agents=2 objective='makespan_then_sum'>"


def test_no_plan_is_none(passing):
    found = halfway.solve(passing, max_moves=4)
    assert (found.status, found.plan, found.length, found.sum_of_costs) == (
        "over_max_moves",
        None,
        None,
        None,
    )


def test_every_rule_reaches_the_solver(passing):
    ring = [(0, 0), (1, 0), (1, 1), (0, 1)]
    assert halfway.mapf(["..", ".."], ring, ring[1:] + ring[:1]).length == 1
    assert halfway.mapf(["..", ".."], ring, ring[1:] + ring[:1], rotation=False).status == "unsolvable"
    assert halfway.mapf([".<."], [(0, 0)], [(2, 0)]).status == "unsolvable"
    assert halfway.solve(passing, interchangeable=True).length == 0
    assert halfway.solve(passing, kinds=np.array([4, 4])).length == 0
    assert halfway.solve(passing.replace(kinds="ab"), interchangeable=True).length == 0
    assert halfway.solve(passing.replace(kinds="aa"), kinds=None).length == 5


def test_the_rules_are_attributes(passing):
    def rules(puzzle, given):
        return {name: getattr(puzzle, name) for name in given}

    usual = {"objective": "makespan", "following": True, "rotation": True, "interchangeable": False}
    other = {"objective": "sum_of_costs", "following": False, "rotation": False, "interchangeable": True}
    assert (rules(passing, usual), rules(passing.replace(**other), other)) == (usual, other)
    one = halfway.Puzzle.jump(["..."], [(0, 0)], [(2, 0)])
    usual = {"directions": 4, "chains": False, "jumps": "any", "ways": {}}
    other = {"directions": 8, "chains": True, "jumps": "other", "ways": {"o": ["right"]}}
    assert (rules(one, usual), rules(one.replace(**other), other)) == (usual, other)
    for puzzle, name in [(one, "following"), (passing, "chains")]:
        with pytest.raises(AttributeError, match=f"{name} is a rule of"):
            getattr(puzzle, name)


def test_named_values_are_read_in_any_letter_case(passing):
    assert passing.replace(objective="Sum-Of-Costs").objective == "sum_of_costs"
    piece = halfway.Puzzle.jump([".."], [(0, 0)], [(1, 0)], jumps="OTHER", ways={"o": ["Right"]})
    assert (piece.jumps, piece.ways) == ("other", {"o": ["right"]})
    found = halfway.solve(passing, algorithm="BFS")
    assert found.stats["algorithm"] == "bfs"
    assert halfway.export("By_Agent", found) == halfway.export("by-agent", found)


def test_every_option_reaches_the_solver(passing, endless):
    stats = halfway.solve(passing, algorithm="bfs", seed=np.int64(3), threads=1).stats
    assert (stats["algorithm"], stats["seed"], stats["threads"]) == ("bfs", 3, 1)
    timed = halfway.solve(endless, time_limit=0.3)
    assert (timed.status, timed.stopped) == ("feasible", "time_limit")
    assert halfway.solve(endless, gap=1000).stopped is None
    assert halfway.solve(endless, memory_limit="1K").stopped == "memory_limit"
    assert halfway.solve(endless, start_from=timed, time_limit=0.001).sum_of_costs <= timed.sum_of_costs


@pytest.mark.parametrize(
    "grid",
    [
        ("#.##", "...."),
        [[1, 0, 1, 1], [0, 0, 0, 0]],
        [list("#.##"), list("....")],
        np.array(["#.##", "...."]),
        np.array([[256, 0, -1, 1], [0, 0, 0, 0]]),
        np.array([[0.5, 0, 1, 1], [0, 0, 0, 0]], order="F"),
        np.array([[1, 0], [0, 0], [1, 0], [1, 0]], bool).T,
        np.ma.array([[1, 0, 0, 0], [0, 0, 0, 0]], mask=[[0, 0, 1, 1], [0, 0, 0, 0]]),
        [np.ma.array([1, 0, 0, 0], mask=[0, 0, 1, 1]), [0, 0, 0, 0]],
        np.ma.array([list("#..."), list("....")], mask=[[0, 0, 1, 1], [0, 0, 0, 0]]),
    ],
)
def test_a_grid_may_take_any_usual_form(passing, grid):
    starts, goals = np.array([[0, 1], [3, 1]], np.uint8), zip([3, 0], np.ones(2, int), strict=True)
    assert halfway.Puzzle.mapf(grid, starts, goals) == passing


def test_arrays_are_read_only(passing):
    assert passing.grid.tolist() == [[True, False, True, True], [False] * 4]
    for array in [passing.grid, passing.starts, passing.goals, halfway.solve(passing).plan]:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_pieces_step_and_jump():
    row, start, goal = ["." * 6], [(0, 0), (1, 0), (3, 0)], [(4, 0), (1, 0), (3, 0)]
    assert halfway.jump(row, start, goal, kinds="abb").length == 2
    chained = halfway.jump(row, start, goal, kinds="abb", chains=True)
    assert [move.tolist() for move in chained.hops] == [[[2, 0], [4, 0]]]
    assert chained.sum_of_costs is None
    halfway.verify_plan(chained.puzzle, chained.plan, hops=chained.hops)
    assert halfway.jump(row, start, goal, kinds="abb", jumps="none").status == "unsolvable"
    assert halfway.jump(row, start, goal, kinds="abb", ways={"a": ["left"]}).status == "unsolvable"
    assert halfway.jump(["..", ".."], [(0, 0)], [(1, 1)], directions=8).length == 1


def test_counting_and_exploring(examples):
    assert halfway.count(halfway.read_jump(examples / "frogs.toml")) == (15, 2)
    assert halfway.count(halfway.read_jump(examples / "frogs.toml"), max_moves=14) == (None, 0)
    tiles = halfway.read_jump(examples / "tiles.toml", goal=False)
    assert halfway.explore(tiles, max_moves=3) == [1, 2, 4, 8]
    hardest, moves = halfway.farthest(tiles)
    assert moves == halfway.solve(hardest).length == 31
    with pytest.raises(halfway.Stopped, match="memory_limit") as caught:
        halfway.explore(tiles, memory_limit=1)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.stopped, error.layers[:4]) == ("memory_limit", [1, 2, 4, 8])


def test_like_pieces_can_be_made_unlike_or_more(passing, examples):
    alike = passing.replace(interchangeable=True)
    assert [halfway.solve(alike, interchangeable=it).length for it in (True, False)] == [0, 5]
    assert alike.replace(following=False).kinds == alike.kinds
    one = halfway.Puzzle.jump(["...."], [(0, 0)], [(3, 0)])
    assert one.replace(starts=[(0, 0), (1, 0)], goals=[(2, 0), (3, 0)]).kinds == ["o", "o"]
    assert one.replace(kinds=None) == one


def test_a_plan_with_chains_can_be_started_from(examples):
    found = halfway.solve(halfway.read_jump(examples / "checkers.toml"))
    assert halfway.solve(found.puzzle, start_from=found).length == found.length


def test_puzzles_and_results_are_values(passing):
    found = halfway.solve(halfway.Puzzle.from_json(passing.to_json().replace("{", '{"id":"a7",', 1)))
    assert '"id":"a7"' in found.to_json()
    assert pickle.loads(pickle.dumps(found)) == found != halfway.solve(passing, following=False)
    for value, name in [(passing, "starts"), (found, "plan")]:
        with pytest.raises(AttributeError, match="never changes"):
            setattr(value, name, None)
    with pytest.raises(ValueError, match="found 2"):
        halfway.Puzzle.from_json(f"{passing.to_json()}\n{passing.to_json()}")


def test_a_claim_needs_its_proof(passing):
    with pytest.raises(halfway.Unproved, match="proof=True"):
        halfway.verify(halfway.solve(passing), proofs=True)
    record = json.loads(halfway.solve(passing, proof=True).to_json())
    with pytest.raises(halfway.Fault):
        halfway.verify(halfway.Result.from_json(json.dumps(record | {"sum_of_costs": 7})))
    record["puzzle"]["board"][0] = "...."
    record["puzzle"]["goals"] = record["puzzle"]["starts"]
    record |= {"status": "unknown", "plan": None, "length": None, "sum_of_costs": None}
    with pytest.raises(halfway.Unproved):
        halfway.verify(halfway.Result.from_json(json.dumps(record)), proofs=True)
