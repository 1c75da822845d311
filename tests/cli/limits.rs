//! Input past the limits, and searches at the edges of theirs.

use std::process::Command;

use crate::{HALFWAY, answers, crowd, run};

/// Runs `halfway ARGS` on the output of a shell command, under a cap on address space.
fn capped(source: &str, args: &str, megabytes: u32) -> (Option<i32>, String) {
    let script = format!(
        "{{ {source}; }} | (ulimit -v {}; exec \"$0\" {args}) 2>&1",
        megabytes * 1024
    );
    let output = Command::new("sh")
        .args(["-c", &script, HALFWAY])
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
    )
}

#[test]
fn endless_input_and_huge_claims_are_refused_by_name() {
    let puzzle = r#"printf '{"format":1,"status":"unknown","puzzle":{"rules":"mapf","#;
    let cases = [
        ("echo 999999 999999 3".into(), "ghosts", "2048 x 2048"),
        ("echo 9 9 27".into(), "ghosts", "26 pieces"),
        ("yes 1 | tr -d '\\n'".into(), "solitaire", "1 MiB"),
        ("yes '# a comment'".into(), "jump", "2 MiB"),
        (
            "printf 'type octile\\nheight 4000000000\\n'".into(),
            "generate mapf --agents 1 --map -",
            "2048 x 2048",
        ),
        (
            "echo version 1; yes 0 a.map 9 9 0 0 1 1 2".into(),
            "mapf -",
            "10000 pieces",
        ),
        (
            format!(
                r#"{puzzle}"board":['; yes '"",' | head -n 9000000 | tr -d '\n'; echo '""]}}}}'"#
            ),
            "solve",
            "2048 x 2048",
        ),
        (
            format!(
                r#"{puzzle}"starts":['; yes '[0,0],' | head -n 20000 | tr -d '\n'; echo '[0,0]]}}}}'"#
            ),
            "verify",
            "10000 pieces",
        ),
    ];
    for (source, args, limit) in cases {
        let (code, output) = capped(&source, args, 300);
        assert!(
            code == Some(2) && output.contains(&format!("past the limit of {limit}")),
            "{args}: {output}"
        );
    }
}

#[test]
fn a_record_that_is_one_huge_string_or_nest_does_not_end_the_process() {
    for (opening, filler, closing) in [
        (r#"{"status":""#, "a", r#""}"#),
        (r#"{"unknown":"#, "[", "0}"),
    ] {
        let source = format!(
            "printf '{opening}'; head -c 40000000 /dev/zero | tr '\\0' '{filler}'; echo '{closing}'"
        );
        let (code, output) = capped(&source, "verify", 200);
        assert!(
            code == Some(2) && output.contains("past the limit of memory"),
            "{output}"
        );
    }
}

#[test]
fn a_cap_on_address_space_stops_a_search_cleanly() {
    let (code, output) = capped(
        &format!("printf '{}'", crowd()),
        "ghosts --algorithm bfs --threads 1",
        150,
    );
    assert!(
        code == Some(4) && output.contains("stopped at the memory limit"),
        "{output}"
    );
}

#[test]
fn the_largest_move_bound_is_a_bound_like_any_other() {
    let corridor = format!("22 1 2\nabB{}A\n", ".".repeat(18));
    for algorithm in ["auto", "bfs", "bidirectional"] {
        let flags = format!("--max-moves 4294967295 --algorithm {algorithm}");
        assert_eq!(
            answers(&format!("ghosts {flags}"), &corridor),
            ">4294967295\n"
        );
        assert_eq!(
            answers(&format!("jump {flags}"), "start = 'ab'\ngoal = 'ba'"),
            ">4294967295\n"
        );
    }
}

#[test]
fn a_winding_way_for_one_ghost_needs_next_to_no_memory_and_heeds_the_clock() {
    let row = |y: usize| match y % 4 {
        1 => format!("{}.\n", "#".repeat(60)),
        3 => format!(".{}\n", "#".repeat(60)),
        _ => format!("{}\n", ".".repeat(61)),
    };
    let maze = format!(
        "61 61 1\na{}A\n",
        &(0..61).map(row).collect::<String>()[1..61 * 62 - 2]
    );
    assert_eq!(
        answers("ghosts --memory-limit 8M --threads 1", &maze),
        "1920\n"
    );
    assert_eq!(
        run("ghosts --algorithm bfs --time-limit 0", "3 1 1\na.A\n").stdout,
        "?\n"
    );
}

#[test]
fn the_memory_limit_counts_the_input() {
    // Thousands of parked agents on a large board, in a record with a plan of 20 MB.
    let cells = Vec::from_iter((0..2000).map(|agent| [agent % 200, agent / 200]));
    let board = vec![".".repeat(1024); 1024];
    let puzzle =
        serde_json::json!({"rules": "mapf", "board": board, "starts": cells, "goals": cells});
    let request = format!(
        "{{\"puzzle\":{puzzle},\"plan\":[{}[]]}}\n",
        format!("{},", puzzle["starts"]).repeat(1200)
    );
    let (record, peak) = solve_and_measure("--memory-limit 48M", &request);
    assert!(
        record["status"].is_string() && peak <= 48 << 20,
        "{peak} bytes"
    );
    let refused = run("solve --memory-limit 16M", request);
    assert!(
        refused.code == 2 && refused.stderr.contains("counts the input too"),
        "{}",
        refused.stderr
    );
}

#[test]
fn a_search_too_large_stops_within_its_memory_with_a_true_bound() {
    let request = run("jump --json --time-limit 0", crate::jump::ten_men()).stdout;
    let (record, peak) = solve_and_measure(
        "--algorithm bidirectional --memory-limit 48M --threads 2",
        &request,
    );
    assert!(
        record["status"] == "unknown"
            && (10..=27).contains(&record["lower_bound"].as_u64().unwrap())
    );
    assert!(peak <= (48 + 32) << 20, "{peak} bytes");
}

/// The record, and the most memory that the process has had resident.
fn solve_and_measure(flags: &str, request: &str) -> (serde_json::Value, u64) {
    let mut child = crate::spawn(&format!("solve {flags}"));
    let record = serde_json::from_str(&crate::process::ask(&mut child, request)).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let kibibytes = status
        .split_once("VmHWM:")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap();
    crate::finish(child);
    (record, kibibytes.parse::<u64>().unwrap() << 10)
}
