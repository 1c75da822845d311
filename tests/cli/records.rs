//! `--json` and `verify`.

use serde_json::{Value, json};

use crate::bad_input::assert_refused;
use crate::{DEAD_END, MAZE, answers, run};

/// As the first release writes it. Every later release must read it.
const FORMAT_1: &str = r##"{"format":1,"case":1,"puzzle":{"rules":"mapf","board":["#...#"],"starts":[[1,0]],"goals":[[3,0]]},"status":"optimal","length":2,"lower_bound":2,"sum_of_costs":2,"plan":[[[1,0]],[[2,0]],[[3,0]]]}"##;

fn record(args: &str, input: &str) -> Value {
    serde_json::from_str(&answers(args, input)).unwrap()
}

#[test]
fn a_record_has_the_documented_keys() {
    let mut written = record("ghosts --json --threads 1 --seed 7", "5 1 1\n#a A#\n");
    let fields = written.as_object_mut().unwrap();
    let (stats, source) = (
        fields.remove("stats").unwrap(),
        fields.remove("source").unwrap(),
    );
    assert_eq!(written, serde_json::from_str::<Value>(FORMAT_1).unwrap());
    assert_eq!(source, json!({"file": "<stdin>"}));
    assert_eq!(
        [&stats["algorithm"], &stats["seed"], &stats["threads"]],
        [&json!("auto"), &json!(7), &json!(1)]
    );
    assert!(stats["states"].is_u64() && stats["seconds"].is_f64() && stats["version"].is_string());
}

#[test]
fn records_without_a_plan_say_why() {
    let figures = |record: Value| {
        ["status", "length", "lower_bound", "plan"].map(|key| record[key].to_string())
    };
    assert_eq!(
        figures(record("ghosts --json", DEAD_END)),
        ["\"unsolvable\"", "null", "null", "null"]
    );
    assert_eq!(
        figures(record("ghosts --json --max-moves 5", MAZE)),
        ["\"over_max_moves\"", "null", "6", "null"]
    );
}

#[test]
fn a_solitaire_record_numbers_pieces_in_input_order_and_is_optimal() {
    let record = record("solitaire --json", "2 1 1 1 1 2 5 8\n5 8 1 3 1 2 2 1\n");
    assert_eq!(
        record["puzzle"]["starts"],
        json!([[0, 1], [0, 0], [1, 0], [7, 4]])
    );
    assert_eq!(record["puzzle"]["kinds"], json!(["o", "o", "o", "o"]));
    assert_eq!(
        (&record["status"], &record["plan"][1]),
        (&json!("optimal"), &json!([[0, 1], [2, 0], [1, 0], [7, 4]]))
    );
}

#[test]
fn verify_passes_what_every_algorithm_writes() {
    for algorithm in ["auto", "bfs", "bidirectional"] {
        let mut records = answers(
            &format!("ghosts --json --algorithm {algorithm}"),
            format!("{MAZE}{DEAD_END}"),
        );
        records += &answers(
            &format!("solitaire --json --algorithm {algorithm}"),
            "1 1 1 2 2 1 2 2 1 3 1 2 2 1 2 2",
        );
        let verdicts = "record 1: ok: a legal plan of length 6\nrecord 2: no plan: its status is unsolvable\n\
                        record 3: ok: a legal plan of length 1\n";
        assert_eq!(answers("verify", records), verdicts);
    }
}

/// Here, repair finds plans in which all are home before the deadline, and some then leave again.
#[test]
fn plans_cut_short_by_any_time_limit_verify() {
    let maze = "20 2 4\nab...c....d#........\n............A.B.D.C.\n";
    for halvings in 0..10 {
        let records = run(
            &format!(
                "ghosts --json --threads 1 --time-limit {}",
                0.1 / f64::from(1 << halvings)
            ),
            maze,
        )
        .stdout;
        assert!(answers("verify", records).starts_with("record 1: "));
    }
}

#[test]
fn verify_takes_pretty_printed_records_and_unknown_keys() {
    let mut record: Value = serde_json::from_str(FORMAT_1).unwrap();
    record["note"] = json!({"text": "a } and a \" in a string"});
    assert_eq!(
        answers("verify", format!("{record:#}\r\n\r\n{FORMAT_1}"))
            .matches(": ok: ")
            .count(),
        2
    );
}

#[test]
fn a_fault_is_exit_code_1_and_later_records_are_still_checked() {
    let run = run(
        "verify",
        format!("{}\n{FORMAT_1}\n", FORMAT_1.replace("[[2,0]]", "[[2,-1]]")),
    );
    assert_eq!(run.code, 1);
    assert_eq!(
        run.stdout,
        "record 1: FAULT: step 1: piece 0 leaves the board\nrecord 2: ok: a legal plan of length 2\n"
    );
}

#[test]
fn unreadable_records_are_refused() {
    let edits = [
        (r#""format":1"#, r#""format":2"#, "this is format 2"),
        (
            r#""format":1,"case":1,"puzzle""#,
            r#""format":2,"task""#,
            "this is format 2",
        ),
        ("mapf", "chess", "the rules \"chess\""),
        ("optimal", "perfect", "the status \"perfect\""),
        (
            r#""rules""#,
            r#""wrap":true,"rules""#,
            "the key `wrap` is unknown",
        ),
        (
            r#""rules""#,
            r#""chains":true,"rules""#,
            "the key `chains` is unknown",
        ),
        ("#...#", "#.x.#", "holds 'x'"),
        (
            r##""#...#""##,
            r##""#...#",".""##,
            "row 1 of the board has 1 cells",
        ),
        (
            r#""starts":[[1,0]]"#,
            r#""starts":[[0,0]]"#,
            "the start of piece 0, (0,0), is not a free cell",
        ),
        ("]]]}", "]]]", "the record is cut short"),
    ];
    for (old, new, cause) in edits {
        assert_refused("verify", &FORMAT_1.replace(old, new), 1, cause);
    }
    assert_refused("verify", MAZE, 1, "`halfway ghosts`");
    assert_eq!(run("verify", "\n").code, 2);
}

#[test]
fn every_figure_is_checked_or_refused() {
    let jump = answers("jump examples/frogs.toml --json", "");
    let unsolvable = answers("ghosts --json", DEAD_END);
    for (record, more, code, words) in [
        (FORMAT_1, r#""sum_lower_bound":2"#, 0, "ok: "),
        (FORMAT_1, r#""sum_lower_bound":3"#, 1, "sum is only 2"),
        (FORMAT_1, r#""sum_lower_bound":-1"#, 2, "a whole number"),
        (FORMAT_1, r#""sum_horizon":9"#, 1, "no sum_lower_bound"),
        (
            FORMAT_1,
            r#""sum_lower_bound":2,"sum_horizon":1"#,
            1,
            "length is 2",
        ),
        (FORMAT_1, r#""hops":[[[9,9]]]"#, 1, "no piece jumps"),
        (&jump, r#""sum_of_costs":1"#, 1, "sum_of_costs is 1"),
        (&jump, r#""sum_lower_bound":1"#, 1, "no sum of costs"),
        (&unsolvable, r#""sum_lower_bound":1"#, 1, "is unsolvable"),
        (&unsolvable, r#""hops":[]"#, 2, "no `plan`"),
    ] {
        let run = run("verify", record.replacen('{', &format!("{{{more},"), 1));
        let said = run.stdout + &run.stderr;
        assert!(run.code == code && said.contains(words), "{more}: {said}");
    }
    let proof = r#"{"sum_lower_bound":2,"proof":{"lower_bound":{"by":"distance","piece":0}},"#;
    let run = run("verify --proofs", FORMAT_1.replacen('{', proof, 1));
    assert!(run.code == 1 && run.stdout.contains("no argument for the sum"));
}

#[test]
fn a_resumed_record_keeps_its_source() {
    let first = answers("mapf examples/carts.yaml --json", "");
    let source = |args| record(args, &first)["source"].clone();
    let original = serde_json::from_str::<Value>(&first).unwrap();
    assert_eq!(source("solve --resume"), original["source"]);
    assert_eq!(source("solve"), json!({"file": "<stdin>"}));
}
