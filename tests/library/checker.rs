//! The checker, given each kind of illegal plan and each kind of false figure.

use halfway::format::record::Reader;
use halfway::{Cell, Directions, Grid, JumpPuzzle, MapfPuzzle, Plan, Puzzle, check};

type Positions<'a> = &'a [&'a [(u16, u16)]];

fn cells(pairs: &[(u16, u16)]) -> Vec<Cell> {
    pairs.iter().map(|&(x, y)| Cell::new(x, y)).collect()
}

fn plan(positions: Positions<'_>) -> Plan {
    Plan::new(positions.iter().map(|position| cells(position)))
}

fn verdict(puzzle: impl Into<Puzzle>, plan: &Plan) -> String {
    check::plan(&puzzle.into(), plan).map_or_else(|fault| fault.to_string(), |()| "ok".into())
}

fn mapf(starts: &[(u16, u16)], goals: &[(u16, u16)]) -> MapfPuzzle {
    MapfPuzzle::new(
        Grid::from_rows(&["...", "..#"]),
        cells(starts),
        cells(goals),
    )
    .unwrap()
}

#[test]
fn following_and_rotating_are_legal() {
    let (train, moved) = ([(0, 0), (1, 0)], [(1, 0), (2, 0)]);
    assert_eq!(
        verdict(mapf(&train, &moved), &plan(&[&train, &moved])),
        "ok"
    );
    let (ring, turned) = (
        [(0, 0), (1, 0), (1, 1), (0, 1)],
        [(1, 0), (1, 1), (0, 1), (0, 0)],
    );
    assert_eq!(
        verdict(mapf(&ring, &turned), &plan(&[&ring, &turned])),
        "ok"
    );
}

#[test]
fn each_illegal_simultaneous_plan_is_named() {
    let (starts, goals): (&[_], &[_]) = (&[(0, 0), (1, 0)], &[(1, 0), (2, 0)]);
    let cases: [(Positions<'_>, &str); 10] = [
        (&[], "the plan is empty: it must list the starts"),
        (&[goals], "step 0: piece 0 is on (1,0), but starts on (0,0)"),
        (
            &[starts, starts],
            "step 1: piece 0 ends on (0,0), but its goal is (1,0)",
        ),
        (
            &[starts, &[(1, 0)]],
            "step 1: the plan lists 1 pieces, but the puzzle has 2",
        ),
        (
            &[starts, &[(1, 0), (1, 0)]],
            "step 1: pieces 0 and 1 are both on (1,0)",
        ),
        (
            &[starts, starts, &[(1, 0), (0, 0)]],
            "step 2: pieces 0 and 1 exchange the cells (0,0) and (1,0)",
        ),
        (
            &[starts, &[(2, 0), (1, 0)]],
            "step 1: piece 0 goes from (0,0) to (2,0), which is not next to it",
        ),
        (
            &[starts, &[(1, 1), (1, 0)]],
            "step 1: piece 0 goes from (0,0) to (1,1), which is not next to it",
        ),
        (
            &[starts, goals, &[(1, 0), (2, 1)]],
            "step 2: piece 1 enters the blocked cell (2,1)",
        ),
        (
            &[starts, goals, &[(1, 0), (3, 0)]],
            "step 2: piece 1 leaves the board",
        ),
    ];
    for (positions, expected) in cases {
        assert_eq!(verdict(mapf(starts, goals), &plan(positions)), expected);
    }
}

/// Moves piece 0 of `a b . c .`, above a row with one wall, and asks for it to end on `goal`.
fn jump_verdict(directions: Directions, hops: Option<&[(u16, u16)]>, to: (u16, u16)) -> String {
    let (starts, after) = ([(0, 0), (1, 0), (3, 0)], [to, (1, 0), (3, 0)]);
    let grid = Grid::from_rows(&[".....", "#....", "....."]);
    let goals = if grid.is_free(Cell::new(to.0, to.1)) && !starts.contains(&to) {
        after
    } else {
        starts
    };
    let puzzle = JumpPuzzle::new(grid, cells(&starts), cells(&goals), vec!['a', 'b', 'c']).unwrap();
    let plan = plan(&[&starts, &after]);
    let plan = hops.map_or(plan.clone(), |hops| plan.with_hops([cells(hops)]));
    verdict(
        puzzle
            .with_directions(directions)
            .with_chains(hops.is_some()),
        &plan,
    )
}

#[test]
fn each_illegal_step_or_jump_is_named() {
    use Directions::{Eight, Four, Six};
    let neither =
        |to| format!("step 1: piece 0 goes from (0,0) to {to}, which is neither a step nor a jump");
    assert_eq!(jump_verdict(Four, None, (2, 0)), "ok");
    assert_eq!(jump_verdict(Eight, None, (1, 1)), "ok");
    assert_eq!(jump_verdict(Four, Some(&[(2, 0), (4, 0)]), (4, 0)), "ok");
    assert_eq!(jump_verdict(Four, None, (1, 1)), neither("(1,1)"));
    assert_eq!(jump_verdict(Six, None, (1, 1)), neither("(1,1)"));
    assert_eq!(jump_verdict(Four, None, (4, 0)), neither("(4,0)"));
    assert_eq!(jump_verdict(Eight, None, (2, 1)), neither("(2,1)"));
    assert_eq!(jump_verdict(Four, None, (0, 0)), "step 1: no piece moves");
    assert_eq!(
        jump_verdict(Four, None, (1, 0)),
        "step 1: pieces 0 and 1 are both on (1,0)"
    );
    assert_eq!(
        jump_verdict(Four, None, (0, 1)),
        "step 1: piece 0 enters the blocked cell (0,1)"
    );
    assert_eq!(
        jump_verdict(Four, None, (0, 2)),
        "step 1: piece 0 jumps from (0,0) to (0,2) over no piece"
    );
    assert_eq!(
        jump_verdict(Four, Some(&[(2, 0)]), (4, 0)),
        "step 1: piece 0 ends its move on (4,0), but its hops do not"
    );
    assert_eq!(
        jump_verdict(Four, Some(&[(2, 0), (2, 1)]), (2, 1)),
        "step 1: piece 0 steps from (2,0) to (2,1) within a chain of jumps"
    );
}

#[test]
fn kinds_hops_and_single_movers_are_checked() {
    let (starts, moved): (&[_], &[_]) = (&[(0, 0), (1, 0)], &[(2, 0), (1, 0)]);
    let puzzle = |kinds: &str| {
        JumpPuzzle::new(
            Grid::from_rows(&["...."]),
            cells(starts),
            cells(&[(1, 0), (2, 0)]),
            kinds.chars().collect(),
        )
        .unwrap()
    };
    let jump = plan(&[starts, moved]);
    assert_eq!(verdict(puzzle("aa"), &jump), "ok");
    assert_eq!(
        verdict(puzzle("ab"), &jump),
        "step 1: piece 0 ends on (2,0), which is no goal for kind a"
    );
    assert_eq!(
        verdict(puzzle("aa"), &plan(&[starts, &[(1, 0), (2, 0)]])),
        "step 1: pieces 0 and 1 both move"
    );
    assert_eq!(
        verdict(puzzle("aa").with_chains(true), &jump),
        "the puzzle has chains, but the plan lists no hops"
    );
    let there_and_back = jump.clone().with_hops([cells(&[(2, 0), (0, 0), (2, 0)])]);
    assert_eq!(
        verdict(puzzle("aa").with_chains(true), &there_and_back),
        "ok"
    );
    assert_eq!(
        verdict(puzzle("aa"), &there_and_back),
        "step 1: piece 0 makes a chain of jumps in a puzzle without chains"
    );
    assert_eq!(
        verdict(puzzle("aa"), &jump.with_hops([cells(&[]), cells(&[])])),
        "there are hops for 2 moves, not 1"
    );
}

#[test]
fn each_false_figure_is_named() {
    let record = r#"{"format":1,"puzzle":{"rules":"mapf","board":["..."],"starts":[[0,0]],"goals":[[1,0]]},
        "status":"optimal","length":1,"lower_bound":1,"sum_of_costs":1,"plan":[[[0,0]],[[1,0]]]}"#;
    let cases: [(&[(&str, &str)], &str); 10] = [
        (&[], "ok"),
        (
            &[(r#""length":1"#, r#""length":2"#)],
            "length is 2, but the plan's is 1",
        ),
        (
            &[(r#"costs":1"#, r#"costs":0"#)],
            "sum_of_costs is 0, but the plan's is 1",
        ),
        (
            &[(r#"bound":1"#, r#"bound":0"#)],
            "the status is optimal, but length is 1 and lower_bound is 0",
        ),
        (
            &[(r#"bound":1"#, r#"bound":2"#)],
            "lower_bound is 2, but the plan's length is only 1",
        ),
        (
            &[("optimal", "feasible")],
            "the status is feasible, but length is 1 and lower_bound is 1",
        ),
        (
            &[("optimal", "unsolvable")],
            "the status is unsolvable, but there is a plan",
        ),
        (
            &[("[[[0,0]],[[1,0]]]", "null")],
            "the status is optimal, but there is no plan",
        ),
        (
            &[("[[[0,0]],[[1,0]]]", "null"), ("optimal", "unknown")],
            "length is 1, but there is no plan",
        ),
        (
            &[
                ("[[1,0]]]}", "[[1,0]],[[1,0]]]}"),
                (r#""length":1"#, r#""length":2"#),
            ],
            "step 1: every piece is on its goal, but length is 2",
        ),
    ];
    for (edits, expected) in cases {
        let text = edits
            .iter()
            .fold(record.to_owned(), |text, (old, new)| text.replace(old, new));
        let record = Reader::new(text.as_bytes()).next().unwrap().unwrap();
        let verdict = check::claim(&record.puzzle, &record.claim)
            .map_or_else(|fault| fault.to_string(), |()| "ok".into());
        assert_eq!(verdict, expected);
    }
}
