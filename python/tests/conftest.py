import random
from pathlib import Path

import pytest

import halfway


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def examples(root):
    return root / "examples"


@pytest.fixture
def passing():
    """Two agents that must pass in a corridor with one bay."""
    return halfway.Puzzle.mapf(["#.##", "...."], [(0, 1), (3, 1)], [(3, 1), (0, 1)])


@pytest.fixture(scope="session")
def endless():
    """A crowd whose least sum of costs takes far longer to prove than any test runs."""
    dice, cells = random.Random(1), [(x, y) for x in range(24) for y in range(24)]
    starts, goals = dice.sample(cells, 300), dice.sample(cells, 300)
    return halfway.Puzzle.mapf(["." * 24] * 24, starts, goals, objective="sum_of_costs")
