//! `halfway solve`.

use serde_json::Value;

use crate::bad_input::assert_refused;
use crate::{MAZE, answers};

const HALL: &str = r#"{"puzzle":{"rules":"mapf","board":["..."],"starts":[[0,0]],"goals":[[2,0]]}}"#;

#[test]
fn puzzles_and_whole_records_give_a_record_each() {
    let frogs = answers("jump examples/frogs.toml --json", "");
    let records = answers("solve", format!("{HALL}\n{}\n{frogs}", answers("ghosts --json --max-moves 1", MAZE)));
    let figures =
        |line| serde_json::from_str(line).map(|record: Value| [&record["case"], &record["length"]].map(Value::as_u64));
    let figures = Vec::from_iter(records.lines().map(|line| figures(line).unwrap().map(Option::unwrap)));
    assert_eq!(figures, [[1, 2], [2, 6], [3, 15]]);
    assert_eq!(answers("verify", records).matches(": ok").count(), 3);
}

#[cfg(unix)]
#[test]
fn each_record_comes_while_the_input_is_still_open() {
    let mut child = crate::spawn("solve");
    for case in 1..=3 {
        let record = crate::process::ask(&mut child, &format!("{HALL}\n"));
        assert!(record.starts_with(&format!(r#"{{"format":1,"case":{case},"#)), "{record}");
    }
    assert_eq!(crate::finish(child).code, 0);
}

#[test]
fn bad_requests_are_refused() {
    assert_refused("solve", r#"{"rules":"mapf"}"#, 1, "the key `puzzle` is missing");
    assert_refused("solve", &HALL.replace(r#"{"puzzle""#, r#"{"format":2,"puzzle""#), 1, "this is format 2");
    assert_refused("solve", &HALL.replace(r#""rules""#, r#""wrap":true,"rules""#), 1, "unknown field `wrap`");
    assert_refused("solve", &HALL.replace("[[0,0]]", "[0,0]"), 1, "a cell, which is [x, y]");
    assert_refused("verify", HALL, 1, "`halfway solve` reads");
    assert_refused("verify", &answers("ghosts", MAZE), 1, "add `--json`");
    assert_refused("solve", MAZE, 1, "`halfway ghosts` reads");
}
