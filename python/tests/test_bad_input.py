import numpy as np
import pytest

import halfway

GOOD = {"grid": ["#.##", "...."], "starts": [(0, 1), (3, 1)], "goals": [(3, 1), (0, 1)]}
LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"grid": "#.##\n...."}, "list of rows"),
        ({"grid": None}, "found NoneType"),
        ({"grid": []}, "board"),
        ({"grid": ["#.#", "...."]}, "row"),
        ({"grid": ["#.@#", "...."]}, "@"),
        ({"grid": ["#.\ud800#", "...."]}, "surrogate"),
        ({"grid": [[0], [0, 0]]}, "differ in length"),
        ({"grid": np.zeros((2, 4, 3))}, r"shape \(2, 4, 3\)"),
        ({"grid": np.zeros((0, 4))}, "board"),
        ({"grid": np.broadcast_to(0, (10**6, 10**6))}, "limit is 2048"),
        ({"starts": [(0, 1)]}, "goals"),
        ({"starts": [(0, 1), (0, 1)]}, r"\(0,1\)"),
        ({"starts": [(0, 0), (3, 1)]}, r"\(0,0\)"),
        ({"starts": [(-1, 1), (3, 1)]}, "starts.*`-1`"),
        ({"starts": [(10**30, 1), (3, 1)]}, "starts"),
        ({"starts": [(0.5, 1), (3, 1)]}, "starts"),
        ({"starts": [(0, 1, 0), (3, 1, 0)]}, "starts"),
        ({"starts": (0, 1)}, "starts"),
        ({"starts": np.ma.masked_equal([(0, 1), (3, 1)], 3)}, "starts.*masked"),
        ({"goals": list(np.ma.masked_equal([(3, 1), (0, 1)], 3))}, "masked"),
        ({"kinds": np.ma.masked_equal([1, 2], 2)}, "kinds.*masked"),
        ({"starts": None}, "starts"),
        ({"starts": 3}, "starts"),
        ({"starts": {(0, 1): "a", (3, 1): "b"}}, "starts.*mapping"),
        ({"kinds": {0: "a", 1: "a"}}, "kinds.*mapping"),
        ({"interchangeable": np.ones(2)}, "interchangeable"),
        ({"starts": LOOP}, "Circular"),
        ({"starts": {(0, 1), (3, 1)}}, "no order"),
        ({"starts": [(1, 0), (1, 3)], "goals": [(1, 3), (1, 0)]}, r"a cell is \(x, y\)"),
        ({"objective": "fastest"}, "sum_of_costs"),
        ({"following": "no"}, "following"),
        ({"interchangeable": "no"}, "interchangeable"),
        ({"kinds": ["a"]}, "kinds"),
        ({"kinds": "ab", "interchangeable": True}, "one kind"),
        ({"time_limit": -1}, "time_limit"),
        ({"time_limit": float("nan")}, "time_limit"),
        ({"threads": 0}, "threads"),
        ({"max_moves": 2.5}, "max_moves"),
        ({"seed": 2**64}, "seed"),
        ({"memory_limit": "lots"}, "memory_limit"),
        ({"algorithm": "astar"}, "auto, bfs, bidirectional"),
        ({"algorithm": "bfs", "objective": "sum_of_costs"}, "auto"),
        ({"progress": True}, "progress"),
        ({"start_from": [[(0, 1), (3, 1)]]}, "goal"),
        ({"start_from": [[0, 1]]}, "start_from"),
        ({"start_from": 5}, "start_from"),
    ],
)
def test_bad_input_is_a_value_error_with_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        halfway.mapf(**GOOD | change)


@pytest.mark.parametrize("keyword", ["timeout", "chains"])
def test_an_unknown_keyword_is_a_type_error(keyword):
    with pytest.raises(TypeError, match=keyword):
        halfway.mapf(**GOOD, **{keyword: True})


def test_a_question_of_the_other_family_is_refused(passing):
    with pytest.raises(ValueError, match="step and jump"):
        halfway.count(passing)
    with pytest.raises(ValueError, match="chains"):
        halfway.solve(passing, chains=True)
