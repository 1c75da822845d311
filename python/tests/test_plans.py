"""Plans from other solvers."""

import io
import itertools

import numpy as np
import pytest

import halfway

PATHS = [[(0, 1), (1, 1), (1, 0), (1, 1), (2, 1), (3, 1)], [(3, 1), (2, 1), (1, 1), (0, 1)]]


def by_step(paths):
    return [[path[min(step, len(path) - 1)] for path in paths] for step in range(max(map(len, paths)))]


@pytest.mark.parametrize(
    "plan",
    [
        PATHS,
        [np.array(path, np.uint8) for path in PATHS],
        [PATHS[0], PATHS[1] + [(0, 1)] * 9],
        by_step(PATHS),
        by_step(PATHS) + by_step(PATHS)[-1:],
        np.swapaxes(by_step(PATHS), 0, 1),
    ],
)
def test_a_plan_in_either_layout_has_its_costs(passing, plan):
    assert halfway.verify_plan(passing, plan) == halfway.Costs(length=5, sum_of_costs=8, costs=[5, 3])
    assert halfway.solve(passing, start_from=plan).length == 5


def test_the_layouts_are_told_apart_where_the_first_path_runs_through_the_starts():
    paths = [[(0, 0), (1, 0), (2, 0)], [(1, 0), (2, 0), (2, 1)], [(2, 0), (3, 0), (3, 0)]]
    puzzle = halfway.Puzzle.mapf(["....", "...."], paths[0], [path[-1] for path in paths])
    for plan, kinds in itertools.product([paths, by_step(paths)], [None, "aaa"]):
        assert halfway.verify_plan(puzzle.replace(kinds=kinds), plan).costs == [2, 2, 1]


def test_steps_and_jumps_have_only_a_length(examples):
    found = halfway.solve(halfway.read_jump(examples / "frogs.toml"))
    for plan in [found.plan, found.paths]:
        assert halfway.verify_plan(found.puzzle, plan) == halfway.Costs(15, None, None)


@pytest.mark.parametrize(
    ("plan", "step", "pieces"),
    [
        ([PATHS[0], PATHS[1][:3]], 3, [0, 1]),
        ([PATHS[0][:-1], PATHS[1]], 4, [0]),
        ([PATHS[0], PATHS[1][1:]], 0, [1]),
        ([PATHS[0], []], 0, [1]),
        (PATHS[:1], 0, []),
        ([by_step(PATHS)[0], [(1, 1)]], 1, []),
        ([], None, []),
    ],
)
def test_a_fault_is_found_in_the_layout_that_was_meant(passing, plan, step, pieces):
    with pytest.raises(halfway.Fault) as caught:
        halfway.verify_plan(passing, plan)
    assert (caught.value.step, caught.value.pieces) == (step, pieces)


@pytest.mark.parametrize("x", [-1, -7, 4, 65535, 1 << 40])
@pytest.mark.parametrize("step", [0, 1])
def test_a_cell_off_the_board_is_named(passing, x, step):
    plan = np.array(by_step(PATHS))
    plan[step, 1, 0] = x
    cause = rf"step {step}: piece 1 is on \({x},1\), which is off the board"
    with pytest.raises(halfway.Fault, match=cause):
        halfway.verify_plan(passing, plan)
    with pytest.raises(ValueError, match=f"start_from: {cause}"):
        halfway.solve(passing, start_from=plan)


def test_exchanged_coordinates_get_their_hint(passing):
    for plan in [np.flip(by_step(PATHS), 2), [np.flip(path, 1) for path in PATHS]]:
        with pytest.raises(halfway.Fault, match="x and y seem to be exchanged"):
            halfway.verify_plan(passing, plan)
    wide = halfway.Puzzle.mapf(["..."], [(2, 0)], [(1, 0)])
    with pytest.raises(halfway.Fault, match=r"\(0,2\), which is off the board; x and y seem"):
        halfway.verify_plan(wide, [[(0, 2), (0, 1)]])


def test_a_hop_off_the_board_is_named():
    puzzle = halfway.Puzzle.jump(["..."], [(0, 0)], [(2, 0)], chains=True)
    with pytest.raises(halfway.Fault, match=r"\(-2,0\), which is off the board"):
        halfway.verify_plan(puzzle, [[(0, 0)], [(2, 0)]], hops=[[(-2, 0), (2, 0)]])


def test_a_negative_coordinate_in_a_file_stays_negative():
    assert halfway.read_plan(io.StringIO("0:(0,1),\n1:(-1,1),\n")).tolist() == [[[0, 1]], [[-1, 1]]]


def test_a_masked_cell_is_refused(passing):
    plan = np.ma.array(by_step(PATHS))
    assert halfway.verify_plan(passing, plan).length == 5
    plan[2, 0] = np.ma.masked
    for given in [plan, list(plan), [list(row) for row in plan]]:
        with pytest.raises(ValueError, match=r"plan\[2\]: a cell is masked"):
            halfway.verify_plan(passing, given)


def test_a_faulty_plan_is_named_with_its_step_and_pieces(passing):
    through = [[(step, 1), (3 - step, 1)] for step in range(4)]
    with pytest.raises(halfway.Fault) as caught:
        halfway.verify_plan(passing, through)
    assert (caught.value.step, caught.value.pieces) == (2, [0, 1])


@pytest.mark.parametrize("shift", [1 << 16, 1 << 32, -(1 << 16), -(1 << 32)])
def test_a_cell_far_off_the_board_does_not_wrap_onto_it(passing, shift):
    with pytest.raises(halfway.Fault):
        halfway.verify_plan(passing, halfway.solve(passing).plan.astype(np.int64) + shift)
