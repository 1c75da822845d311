//! `--proof` and `verify --proofs`.

use serde_json::{Value, json};

use crate::{DEAD_END, MAZE, answers, crowd, run};

#[test]
fn every_command_proves_every_status() {
    let records = [
        answers("ghosts --json --proof", format!("{MAZE}{DEAD_END}")),
        answers("ghosts --json --proof --max-moves 5", MAZE),
        run(
            "ghosts --json --proof --algorithm bfs --time-limit 0.05",
            crowd(),
        )
        .stdout,
        answers("solitaire examples/solitaire.txt --json --proof", ""),
        answers("jump examples/checkers.toml --json --proof", ""),
        answers("mapf examples/depot.scen --json --proof", ""),
        run(
            "solve --proof --time-limit 0.5",
            include_str!("../released/records.jsonl"),
        )
        .stdout,
    ];
    let verdicts = answers("verify --proofs", records.concat());
    assert_eq!(
        verdicts.matches("; the proof shows ").count(),
        records.concat().lines().count(),
        "{verdicts}"
    );
    assert!(!answers("ghosts --json", MAZE).contains("proof"));
    assert_eq!(run("ghosts --proof", MAZE).code, 2);
}

#[test]
fn each_verdict_says_why_a_bound_is_not_shown() {
    // A wait at the start, and figures to match: a legal plan that is falsely called optimal.
    let mut padded: Value = serde_json::from_str(&answers("ghosts --json --proof", MAZE)).unwrap();
    let start = padded["plan"][0].clone();
    padded["plan"].as_array_mut().unwrap().insert(0, start);
    (padded["length"], padded["lower_bound"]) = (json!(7), json!(7));
    padded["sum_of_costs"] = json!(padded["sum_of_costs"].as_u64().unwrap() + 2);
    let endless = run(
        "ghosts --json --proof --algorithm bfs --time-limit 0",
        crowd(),
    )
    .stdout;
    let endless = endless
        .replace(r#""unknown""#, r#""unsolvable""#)
        .replace(r#""lower_bound":1,"#, r#""lower_bound":null,"#);
    let cases = [
        (answers("ghosts --json", MAZE), "", "there is no proof"),
        (
            padded.to_string().replace("search", "faith"),
            "",
            "there is no proof that can be read",
        ),
        (
            padded.to_string(),
            "",
            "the proof shows less than is claimed: a bound of 6, and not 7",
        ),
        (
            endless.clone(),
            "--time-limit 0.1",
            "the check was stopped by the time limit",
        ),
        (
            endless,
            "--memory-limit 20M",
            "the check was stopped by the memory limit",
        ),
    ];
    for (record, flags, cause) in cases {
        answers("verify", &record);
        let run = run(&format!("verify --proofs {flags}"), &record);
        assert!(
            run.code == 1
                && run
                    .stdout
                    .starts_with(&format!("record 1: UNPROVED: {cause}")),
            "{}",
            run.stdout
        );
    }
}
