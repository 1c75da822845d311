//! `--strict`, and the layers that `--stats` and records tell of.

use serde_json::{Value, json};

use crate::{DEAD_END, MAZE, answers, run};

const END: &str = "0 0 0\n";
const POSITIONS: &str = "1 1 1 2 2 1 2 2\n2 3 2 4 3 3 3 2\n";

#[track_caller]
fn assert_breaks(command: &str, input: &str, promise: &str, line: u32) {
    let refusal = run(&format!("{command} --strict"), input);
    let expected = format!("<stdin>:{line}: broken promise \"{promise}\"");
    assert!(refusal.stderr.contains(&expected), "{}", refusal.stderr);
    assert_eq!((refusal.code, run(command, input).code), (2, 0));
}

#[test]
fn generated_cases_keep_every_promise() {
    for command in ["ghosts", "solitaire"] {
        let cases = answers(&format!("generate {command} --seed 5"), "");
        for input in [cases.replace('\n', "\r\n"), cases] {
            let strict = answers(&format!("{command} --strict"), &input);
            assert_eq!(strict, answers(command, &input));
        }
    }
}

#[test]
fn each_broken_promise_of_a_maze_is_named_at_its_line() {
    let drawn = |header: &str, rows: &str| format!("{header}\n{}\n{END}", rows.replace('/', "\n"));
    let with = |old: &str, new: &str| MAZE.replacen(old, new, 1) + END;
    for (input, promise, line) in [
        (with("7 4", "7  4"), "single spaces", 1),
        (DEAD_END.to_owned() + END, "size", 1),
        (
            drawn("6 5 4", "######/#abcd#/######/#ABCD#/######"),
            "number of ghosts",
            1,
        ),
        (with("B A", "B.A"), "characters", 4),
        (with("#### ##", "#### ## "), "row width", 3),
        (with("#######", "#### ##"), "walled border", 2),
        (
            with("#### ##", "#######").replace("aB Ab", "aA#Bb"),
            "connected corridors",
            4,
        ),
        (with("#### ##", "###  ##"), "a wall in every 2 x 2 block", 3),
        (
            drawn("5 5 1", "#####/#a  #/# # #/#  A#/#####"),
            "connected walls",
            4,
        ),
        (with("#### ##", "#######"), "solvable", 1),
        (MAZE.into(), "terminator", 5),
        (format!("{MAZE}{END}{MAZE}"), "terminator", 7),
    ] {
        assert_breaks("ghosts", &input, promise, line);
    }
}

#[test]
fn more_than_ten_mazes_get_a_warning() {
    let many = run("ghosts --strict", MAZE.repeat(11) + END);
    assert!(many.code == 0 && many.stderr.contains("at most 10 cases"));
}

#[test]
fn each_broken_promise_of_solitaire_is_named_at_its_line() {
    let one_line = POSITIONS.replacen('\n', " ", 1);
    assert_breaks("solitaire", &one_line, "eight numbers a line", 1);
    let tabbed = POSITIONS.replace("2 4", "2\t4");
    assert_breaks("solitaire", &tabbed, "single spaces", 2);
}

#[test]
fn the_layers_are_in_records_and_in_stats() {
    let corridor = "5 1 1\na...A\n";
    for (algorithm, layers, lines) in [
        (
            "bfs",
            json!({"forward": [1, 1, 1, 1, 1], "backward": []}),
            1,
        ),
        ("auto", Value::Null, 0),
    ] {
        let command = format!("ghosts --algorithm {algorithm} --json --stats");
        let output = run(&command, corridor);
        let record: Value = serde_json::from_str(&output.stdout).unwrap();
        assert_eq!(record["stats"]["layers"], layers);
        assert_eq!(
            output.stderr.matches("forward layers: 1 1 1 1 1\n").count(),
            lines
        );
    }
    let output = run(
        "solitaire --algorithm bidirectional --json --stats",
        POSITIONS,
    );
    let record: Value = serde_json::from_str(&output.stdout).unwrap();
    for way in ["forward", "backward"] {
        let sizes = record["stats"]["layers"][way].as_array().unwrap();
        // A block of four in the corner has four steps and four jumps.
        assert!(way == "backward" || sizes[..2] == [1, 8]);
        let line = Vec::from_iter(sizes.iter().map(Value::to_string)).join(" ");
        assert!(output.stderr.contains(&format!("{way} layers: {line}\n")));
    }
}
