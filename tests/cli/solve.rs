//! `halfway solve`.

use serde_json::{Value, json};

use crate::bad_input::assert_refused;
use crate::{MAZE, answers, run};

const HALL: &str =
    r#"{"puzzle":{"rules":"mapf","board":["..."],"starts":[[0,0]],"goals":[[2,0]]}}"#;

#[test]
fn puzzles_and_whole_records_give_a_record_each() {
    let frogs = answers("jump examples/frogs.toml --json", "");
    let records = answers(
        "solve",
        format!(
            "{HALL}\n{}\n{frogs}",
            answers("ghosts --json --max-moves 1", MAZE)
        ),
    );
    let figures = |line| {
        serde_json::from_str(line)
            .map(|record: Value| [&record["case"], &record["length"]].map(Value::as_u64))
    };
    let figures = Vec::from_iter(
        records
            .lines()
            .map(|line| figures(line).unwrap().map(Option::unwrap)),
    );
    assert_eq!(figures, [[1, 2], [2, 6], [3, 15]]);
    assert_eq!(answers("verify", records).matches(": ok").count(), 3);
}

#[cfg(unix)]
#[test]
fn each_record_comes_while_the_input_is_still_open() {
    let mut child = crate::spawn("solve");
    for case in 1..=3 {
        let record = crate::process::ask(&mut child, &format!("{HALL}\n"));
        assert!(
            record.starts_with(&format!(r#"{{"format":1,"case":{case},"#)),
            "{record}"
        );
    }
    assert_eq!(crate::finish(child).code, 0);
}

#[test]
fn bad_requests_are_refused() {
    assert_refused(
        "solve",
        r#"{"rules":"mapf"}"#,
        1,
        "the key `puzzle` is missing",
    );
    assert_refused(
        "solve",
        &HALL.replace(r#"{"puzzle""#, r#"{"format":2,"puzzle""#),
        1,
        "this is format 2",
    );
    assert_refused(
        "solve",
        &HALL.replace(r#""rules""#, r#""wrap":true,"rules""#),
        1,
        "the key `wrap` is unknown",
    );
    assert_refused(
        "solve",
        &HALL.replace("[[0,0]]", "[0,0]"),
        1,
        "a cell, which is [x, y]",
    );
    assert_refused("verify", HALL, 1, "`halfway solve` reads");
    assert_refused("verify", &answers("ghosts", MAZE), 1, "add `--json`");
    assert_refused("solve", MAZE, 1, "`halfway ghosts` reads");
}

/// The hall's request, with more keys.
fn hall_with(keys: &str) -> String {
    format!("{{{keys},{}\n", &HALL[1..])
}

fn parsed(lines: &str) -> Vec<Value> {
    lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn any_id_comes_back_as_it_was_written() {
    for id in [
        "null",
        "123456789012345678901234567890",
        "1.50",
        "\"a\u{a0}b\"",
        r#"{"z":[1],"a":true}"#,
    ] {
        let record = answers("solve", hall_with(&format!(r#""id":{id}"#)));
        assert!(
            record.starts_with(&format!(r#"{{"format":1,"case":1,"id":{id},"puzzle""#)),
            "{record}"
        );
        assert!(answers("verify", record).contains(": ok"));
    }
    let pretty = format!("{:#}", parsed(&hall_with(r#""id":[1,{"a":"b c"}]"#))[0]);
    assert_eq!(
        parsed(&answers("solve", pretty))[0]["id"],
        json!([1, {"a": "b c"}])
    );
}

#[test]
fn options_override_the_flags_for_one_request() {
    let options = [
        r#"{"max_moves":1,"seed":7,"colour":1}"#,
        r#"{"algorithm":"bfs","time_limit":0,"colour":2}"#,
        r#"{"seed":null}"#,
    ];
    let run = run(
        "solve --seed 3",
        options
            .map(|options| hall_with(&format!(r#""options":{options}"#)))
            .concat(),
    );
    let figures = |it: &Value| json!([it["status"], it["stats"]["seed"], it["stats"]["algorithm"]]);
    assert_eq!(
        Value::from_iter(parsed(&run.stdout).iter().map(figures)),
        json!([
            ["over_max_moves", 7, "auto"],
            ["unknown", 3, "bfs"],
            ["optimal", 3, "auto"]
        ])
    );
    assert_eq!(
        (
            run.code,
            run.stderr
                .matches(r#"the option "colour" is unknown"#)
                .count()
        ),
        (4, 1)
    );
    assert_eq!(
        answers(
            "solve --plan --max-moves 9",
            hall_with(r#""options":{"max_moves":1}"#)
        ),
        ">1\n"
    );
    for (options, cause) in [
        (r#"{"time_limit":-1}"#, "0 or more"),
        (r#"{"algorithm":"dfs"}"#, "none of auto"),
    ] {
        assert_refused(
            "solve",
            &hall_with(&format!(r#""options":{options}"#)),
            1,
            cause,
        );
    }
}

#[test]
fn keep_going_answers_each_bad_request_once_and_loses_no_good_one() {
    let bad = [
        "nonsense\n".into(),
        r#"{"puzzle":{"rules":"mapf","#.to_owned() + "\n",
        "{\n".into(),
        "{\n  \"puzzle\": oops,\n  \"more\": {\n  }\n}\n".into(),
        format!("{{\"note\":\"{}\"}}\n", "x".repeat(6 << 20)),
        hall_with(r#""id":"last""#).replace("[[0,0]]", "[[9,9]]"),
    ];
    let input: String = bad.iter().map(|bad| format!("{bad}{HALL}\n")).collect();
    for threads in [1, 3] {
        let run = run(
            &format!("solve --keep-going --memory-limit 16M --threads {threads}"),
            input.repeat(3),
        );
        let answers = parsed(&run.stdout);
        assert_eq!(
            (run.code, answers.len(), &*run.stderr),
            (2, 6 * bad.len(), ""),
            "{}",
            run.stdout
        );
        for (case, answer) in (1..).zip(&answers) {
            assert_eq!(
                (&answer["case"], answer["error"].is_string()),
                (&json!(case), case % 2 == 1),
                "{answer}"
            );
        }
        assert!(
            answers[8]["error"]
                .as_str()
                .unwrap()
                .contains("past the limit of memory")
        );
        assert_eq!(answers[10]["id"], "last");
    }
    assert_eq!(run("solve --keep-going", HALL).code, 0);
}

#[cfg(unix)]
#[test]
fn keep_going_answers_a_request_that_breaks_off_without_waiting() {
    let mut child = crate::spawn("solve --keep-going");
    for case in [1, 3, 5] {
        let error = crate::process::ask(&mut child, "{\"puzzle\":{\n");
        assert!(
            error.starts_with(&format!(r#"{{"case":{case},"error":"line {case}: "#)),
            "{error}"
        );
        assert!(crate::process::ask(&mut child, &format!("{HALL}\n")).contains("optimal"));
    }
    assert_eq!(crate::finish(child).code, 2);
}
