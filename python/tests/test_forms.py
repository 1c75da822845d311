"""Files as other tools write them, and what the readers say of a doubtful one."""

import re
from io import StringIO

import pytest

import halfway

COURSE = "2 4\n@ . @ @\n. . . .\n2\n1 0 1 3\n1 3 1 0\n"
SCENARIO = "version 1\n0 bay.map 4 2 0 1 3 1 3\n0 bay.map 4 2 3 1 0 1 3\n"
MAP = "type octile\nheight 2\nwidth 4\nmap\n@.@@\n....\n"
YAML = """
map: {dimensions: [3, 2], obstacles: []}
agents:
  - {name: red, start: [0, 0], goal: [1, 0]}
  - {name: blue, start: [0, 1], goal: [2, 1]}
"""
SCHEDULE = """
schedule:
  blue: [{x: 0, y: 1, t: 0}, {x: 1, y: 1, t: 1}, {x: 2, y: 1, t: 2}]
  red: [{x: 0, y: 0, t: 0}, {x: 1, y: 0, t: 1}]
"""
MAZE = "3 1 1\na.A\n0 0 0\n"
REQUEST = '{"puzzle":{"rules":"mapf","board":[".."],"starts":[[0,0]],"goals":[[1,0]]}}'


def test_a_course_instance_and_a_map_with_no_header_are_read(passing):
    assert halfway.read_course(StringIO(COURSE)) == passing
    assert halfway.read_course(StringIO(COURSE), agents=1).starts.tolist() == [[0, 1]]
    assert halfway.read_map(StringIO("#.@#\n....\n")) == passing.board
    assert halfway.read_movingai(StringIO(SCENARIO), map=StringIO("#.##\n....\n")) == passing


def test_a_schedule_is_matched_by_name():
    puzzle = halfway.read_yaml(StringIO(YAML))
    assert halfway.read_plan(StringIO(SCHEDULE))[0].tolist() == [[0, 1], [0, 0]]
    plan = halfway.read_plan(StringIO(SCHEDULE), names=puzzle.names)
    assert halfway.verify_plan(puzzle, plan).costs == [1, 2]
    with pytest.raises(ValueError, match="`blue` is not the name"):
        halfway.read_plan(StringIO(SCHEDULE), names=["red", "green"])


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (halfway.read_yaml, YAML + "speed: 2\n", "speed"),
        (halfway.read_plan, SCHEDULE + "speed: 2\n", "speed"),
        (halfway.read_ghosts, MAZE + MAZE, "follows `0 0 0`"),
        (halfway.read_jump, "start = '01'\ngoal = '10'", "`0` is a piece"),
        (halfway.read_puzzles, REQUEST.replace("{", '{"following":false,', 1), "following"),
    ],
)
def test_what_is_ignored_gets_a_warning_at_the_callers_line(read, text, cause):
    with pytest.warns(UserWarning, match=cause) as caught:
        read(StringIO(text))
    assert [warning.filename for warning in caught] == [__file__]


def test_a_misplaced_obstacle_is_refused():
    with pytest.raises(ValueError, match="obstacles"):
        halfway.read_yaml(StringIO(YAML + "obstacles: [[1, 1]]\n"))


def test_a_result_on_another_map_is_not_exported_as_the_benchmarks(tmp_path):
    scenario = tmp_path / "bay-random-1.scen"
    scenario.write_text(SCENARIO)
    (tmp_path / "bay.map").write_text(MAP)
    own = halfway.read_movingai(scenario, map=tmp_path / "bay.map")
    assert '"bay"' in halfway.export("tracker", halfway.solve(own))
    (tmp_path / "edited").mkdir()
    (tmp_path / "edited/bay.map").write_text(MAP.replace("@", "."))
    with pytest.warns(UserWarning, match="differs from this map"):
        other = halfway.read_movingai(scenario, map=tmp_path / "edited/bay.map")
    with pytest.raises(ValueError, match="cannot be exported"):
        halfway.export("tracker", halfway.solve(other, objective="sum_of_costs"))


TEXTS = {
    halfway.read_course: COURSE,
    halfway.read_movingai: SCENARIO,
    halfway.read_map: MAP,
    halfway.read_yaml: YAML,
    halfway.read_plan: SCHEDULE,
    halfway.read_ghosts: MAZE,
    halfway.read_jump: "start = 'a.'\ngoal = '.a'",
    halfway.read_puzzles: REQUEST,
}


@pytest.mark.parametrize("right", TEXTS)
def test_a_file_for_another_reader_is_sent_to_that_function(right):
    with pytest.raises(ValueError, match=f"`{right.__name__}`"):
        halfway.read_records(StringIO(TEXTS[right]))
    for wrong in TEXTS.keys() - {right}:
        with pytest.raises(ValueError, match="<file>") as caught:
            wrong(StringIO(TEXTS[right]))
        assert not re.search(r"`halfway |--[a-z]", str(caught.value))


def test_a_hint_names_the_keyword():
    rows = SCENARIO + SCENARIO.splitlines()[1]
    with pytest.raises(ValueError, match=r"`agents=1` would work.*`agents=2`"):
        halfway.read_movingai(StringIO(rows), map=StringIO(MAP))
