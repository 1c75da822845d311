//! `halfway generate`.

use std::collections::HashSet;

use halfway::format::movingai::{Scenario, read_map};
use halfway::format::{ghosts, solitaire};
use halfway::{Cell, MapfPuzzle, Options};

use crate::{answers, run};

fn is_connected(mut cells: HashSet<Cell>) -> bool {
    let mut waiting = Vec::from_iter(cells.iter().next().copied());
    while let Some(cell @ Cell { x, y }) = waiting.pop() {
        if cells.remove(&cell) {
            waiting.extend(
                [
                    (x + 1, y),
                    (x.wrapping_sub(1), y),
                    (x, y + 1),
                    (x, y.wrapping_sub(1)),
                ]
                .map(|(x, y)| Cell::new(x, y)),
            );
        }
    }
    cells.is_empty()
}

fn length(puzzle: &MapfPuzzle, pieces: std::ops::Range<usize>) -> u32 {
    let part = MapfPuzzle::new(
        puzzle.grid().clone(),
        puzzle.starts()[pieces.clone()].into(),
        puzzle.goals()[pieces].into(),
    );
    halfway::mapf::solve(&part.unwrap(), &Options::new())
        .unwrap()
        .length()
        .unwrap()
}

#[test]
fn mazes_keep_every_promise_and_hard_ones_are_hard() {
    for (width, height, count, hard) in [
        (16, 16, 3, false),
        (4, 4, 1, false),
        (4, 9, 2, false),
        (16, 16, 3, true),
        (6, 5, 2, true),
    ] {
        let flag = if hard { "--hard" } else { "" };
        let text = answers(
            &format!(
                "generate ghosts --cases 12 --width {width} --height {height} --ghosts {count} {flag}"
            ),
            "",
        );
        assert!(text.ends_with("#\n0 0 0\n") && !text.contains('.'));
        let puzzles: Vec<_> = ghosts::Reader::new(text.as_bytes())
            .map(Result::unwrap)
            .collect();
        assert_eq!(puzzles.len(), 12);
        for puzzle in puzzles {
            let grid = puzzle.grid();
            assert_eq!(
                (grid.width(), grid.height(), puzzle.starts().len()),
                (width, height, count)
            );
            let cells = (0..width).flat_map(|x| (0..height).map(move |y| Cell::new(x, y)));
            let (free, walls): (HashSet<_>, HashSet<_>) =
                cells.partition(|&cell| grid.is_free(cell));
            for &Cell { x, y } in &free {
                assert!(
                    (1..width - 1).contains(&x) && (1..height - 1).contains(&y),
                    "{grid}"
                );
                assert!(
                    [(x + 1, y), (x, y + 1), (x + 1, y + 1)]
                        .iter()
                        .any(|&(x, y)| walls.contains(&Cell::new(x, y))),
                    "{grid}"
                );
            }
            assert!(is_connected(free) && is_connected(walls), "{grid}");
            let alone = (0..count)
                .map(|piece| length(&puzzle, piece..piece + 1))
                .max()
                .unwrap();
            assert!(
                2 * length(&puzzle, 0..count) >= if hard { 3 } else { 2 } * alone,
                "{puzzle:?}"
            );
        }
    }
}

#[test]
fn solitaire_cases_mix_yes_and_no_near_the_limit() {
    let text = answers("generate solitaire --cases 60", "");
    assert_eq!(
        solitaire::Reader::new(text.as_bytes())
            .map(Result::unwrap)
            .count(),
        60
    );
    let yes_within = |moves| {
        answers(&format!("solitaire --max-moves {moves}"), &text)
            .matches("YES")
            .count()
    };
    assert_eq!((yes_within(5), yes_within(10)), (0, 60));
    assert!((18..=42).contains(&yes_within(8)));
}

#[test]
fn scenarios_stay_in_one_region_and_have_the_usual_fields() {
    let map = "type octile\nheight 2\nwidth 5\nmap\n.@...\n.@...\n";
    for agents in [1, 3, 4, 6] {
        let text = answers(&format!("generate mapf --map - --agents {agents}"), map);
        let puzzle = Scenario::read(text.as_bytes(), None)
            .unwrap()
            .puzzle(read_map(map.as_bytes()).unwrap())
            .unwrap();
        assert_eq!(puzzle.starts().len(), agents);
        for (row, (start, goal)) in text
            .lines()
            .skip(1)
            .zip(puzzle.starts().iter().zip(puzzle.goals()))
        {
            assert!(start.x >= 2 && goal.x >= 2 && start != goal);
            let fields = Vec::from_iter(row.split('\t'));
            assert_eq!(
                (fields.len(), fields[8].parse()),
                (
                    9,
                    Ok(f64::from(
                        start.x.abs_diff(goal.x) + start.y.abs_diff(goal.y)
                    ))
                )
            );
        }
    }
    assert!(
        run("generate mapf --map - --agents 7", map)
            .stderr
            .contains("largest connected part has 6 cells")
    );
}

#[test]
fn a_seed_repeats_and_another_differs() {
    for kind in [
        "ghosts --cases 2",
        "solitaire",
        "mapf --map examples/depot.map --agents 5",
    ] {
        let [first, again, other] =
            [7, 7, 8].map(|seed| answers(&format!("generate {kind} --seed {seed}"), ""));
        assert!(first == again && first != other, "{kind}");
    }
}

#[test]
fn what_cannot_be_made_is_refused() {
    let cases = [
        ("--width 17", "from 4 to 16"),
        ("--ghosts 4", "1 to 3 ghosts"),
        ("--ghosts 1 --hard", "two ghosts or three"),
        ("--width 4 --height 4", "try a larger one"),
    ];
    for (flags, cause) in cases {
        let run = run(&format!("generate ghosts {flags}"), "");
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{flags}: {}",
            run.stderr
        );
    }
}
