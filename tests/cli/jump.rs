//! `halfway jump`.

use crate::bad_input::assert_refused;
use crate::{answers, run};

/// Ten men in opposite corners of a Chinese Checkers rhombus. Bell (Integers 9, 2009) shows that they need 27 moves.
pub fn ten_men() -> String {
    let board = |is_man: fn(usize) -> bool| -> String {
        (0..9)
            .flat_map(|y| {
                (0..9)
                    .map(move |x| if is_man(x + y) { 'o' } else { '.' })
                    .chain(['\n'])
            })
            .collect()
    };
    format!(
        "directions = 6\nchains = true\nstart = '''\n{}'''\ngoal = '''\n{}'''\n",
        board(|sum| sum < 4),
        board(|sum| sum > 12)
    )
}

#[test]
fn toads_and_frogs_take_their_published_moves_by_every_algorithm() {
    for count in 1..=6 {
        let (toads, frogs) = ("t".repeat(count), "f".repeat(count));
        let file = format!("start = '{toads}.{frogs}'\ngoal = '{frogs}.{toads}'");
        for algorithm in ["auto", "bfs", "bidirectional"] {
            assert_eq!(
                answers(&format!("jump --algorithm {algorithm}"), &file),
                format!("{}\n", count * (count + 2))
            );
        }
    }
}

#[test]
fn a_chain_shows_and_records_each_hop() {
    let file = "chains = true\nstart = 'ab.b.'\ngoal = '.b.ba'";
    assert_eq!(
        answers("jump --plan", file),
        "1\n   1. a (0,0) jumps to (2,0), then (4,0)\n"
    );
    let record = answers("jump --json", file);
    assert!(
        record.contains(r#""kinds":["a","b","b"]"#) && record.contains(r#""hops":[[[2,0],[4,0]]]"#),
        "{record}"
    );
    assert_eq!(
        answers("verify", record),
        "record 1: ok: a legal plan of length 1\n"
    );
}

#[test]
fn puzzles_with_no_plan_are_answers() {
    for file in ["start = 'o#.'\ngoal = '.#o'", "start = 'ab'\ngoal = 'ba'"] {
        assert_eq!(answers("jump", file), "-1\n");
        assert_eq!(answers("jump --max-moves 3", file), ">3\n");
    }
}

#[test]
fn comments_indentation_and_blank_lines_change_nothing() {
    let file = "# A comment.\r\n\r\nstart = \"\"\"\r\n  o.#  \r\n\r\n  ...\r\n  \"\"\"\r\ngoal = \"..#\\n..o\" # another";
    assert_eq!(answers("jump", file), "3\n");
}

#[test]
fn bad_files_name_the_line_and_the_cause() {
    let with_goal = |goal: &str| format!("start = '''\noo.\n..#\n'''\ngoal = '''\n{goal}\n'''\n");
    let cases = [
        (
            with_goal("oo..\n..#."),
            5,
            "the boards differ in shape: `goal` is 4 x 2, but `start` is 3 x 2",
        ),
        (
            with_goal("oo.\n.#."),
            7,
            "`start` has a cell here, but `goal` has `#`",
        ),
        (
            with_goal("oo.\no.#"),
            5,
            "`goal` has 3 of `o`, but `start` has 2",
        ),
        (
            with_goal("oo.\nx.#"),
            5,
            "`goal` has 1 of `x`, but `start` has 0",
        ),
        (
            with_goal("oo.\n.."),
            7,
            "this row is 2 wide, but the first is 3",
        ),
        (with_goal("oo.\noo"), 7, "this row is 2 wide"),
        (with_goal("oo.\n.?#"), 7, "the mark '?' is not"),
        (with_goal(" oo\n..#"), 6, "the mark ' ' is not"),
        (with_goal("oo.\n.é#"), 7, "the mark 'é' is not"),
        (with_goal(&"o".repeat(33)), 6, "past the limit of 32 x 32"),
        (
            with_goal(&format!("{}\n", ".".repeat(20)).repeat(13)),
            5,
            "260 cells, past the limit of 256",
        ),
        (with_goal("###"), 5, "`goal` has no cells"),
        (
            with_goal("oo.\n..#") + "chain = true",
            9,
            "the key `chain` is unknown",
        ),
        (
            with_goal("oo.\n..#") + "directions = 5",
            9,
            "`directions` must be 4, 6 or 8",
        ),
        (
            with_goal("oo.\n..#") + "chains = 'yes'",
            9,
            "expected true or false",
        ),
        ("start = 'o.'\ngoal = ['.o']".into(), 2, "expected a string"),
        ("start = 'o.'\ngoal = .o".into(), 2, "this is not TOML"),
        ("start = 'o.'\n".into(), 1, "the key `goal` is missing"),
        ("5 3 1\n#####\n".into(), 1, "`halfway ghosts` reads"),
    ];
    for (file, line, cause) in cases {
        assert_eq!(
            assert_refused("jump", &file, line, cause).stdout,
            "",
            "{file}"
        );
    }
    assert!(
        run("ghosts", ten_men())
            .stderr
            .contains("`halfway jump` reads")
    );
}
