//! Input past the limits, and searches at the edges of theirs.

use std::process::Command;

use crate::{HALFWAY, answers, crowd, run};

/// Runs `halfway ARGS` on the output of a shell command, under a cap on address space.
fn capped(source: &str, args: &str, megabytes: u32) -> (Option<i32>, String) {
    let script = format!("{{ {source}; }} | (ulimit -v {}; exec \"$0\" {args}) 2>&1", megabytes * 1024);
    let output = Command::new("sh").args(["-c", &script, HALFWAY]).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn endless_input_and_huge_claims_are_refused_by_name() {
    let puzzle = r#"printf '{"format":1,"puzzle":{"rules":"mapf","#;
    let cases = [
        ("echo 999999 999999 3".into(), "ghosts", "2048 x 2048"),
        ("echo 9 9 27".into(), "ghosts", "26 pieces"),
        ("yes 1 | tr -d '\\n'".into(), "solitaire", "1 MiB"),
        ("yes '# a comment'".into(), "jump", "2 MiB"),
        ("printf 'type octile\\nheight 4000000000\\n'".into(), "generate mapf --agents 1 --map -", "2048 x 2048"),
        ("echo version 1; yes 0 a.map 9 9 0 0 1 1 2".into(), "mapf -", "10000 pieces"),
        (
            format!(r#"{puzzle}"board":['; yes '"",' | head -n 9000000 | tr -d '\n'; echo '""]}}}}'"#),
            "solve",
            "2048 x 2048",
        ),
        (
            format!(r#"{puzzle}"starts":['; yes '[0,0],' | head -n 20000 | tr -d '\n'; echo '[0,0]]}}}}'"#),
            "verify",
            "10000 pieces",
        ),
    ];
    for (source, args, limit) in cases {
        let (code, output) = capped(&source, args, 300);
        assert!(code == Some(2) && output.contains(&format!("past the limit of {limit}")), "{args}: {output}");
    }
}

#[test]
fn a_record_that_is_one_huge_string_or_nest_does_not_end_the_process() {
    for (opening, filler, closing) in [(r#"{"status":""#, "a", r#""}"#), (r#"{"unknown":"#, "[", "0}")] {
        let source = format!("printf '{opening}'; head -c 40000000 /dev/zero | tr '\\0' '{filler}'; echo '{closing}'");
        let (code, output) = capped(&source, "verify", 200);
        assert!(code == Some(2) && output.contains("not enough memory"), "{output}");
    }
}

#[test]
fn a_cap_on_address_space_stops_a_search_cleanly() {
    let (code, output) = capped(&format!("printf '{}'", crowd()), "ghosts --algorithm bfs --threads 1", 150);
    assert!(code == Some(4) && output.contains("stopped at the memory limit"), "{output}");
}

#[test]
fn the_largest_move_bound_is_a_bound_like_any_other() {
    let corridor = format!("22 1 2\nabB{}A\n", ".".repeat(18));
    for algorithm in ["auto", "bfs", "bidirectional"] {
        let flags = format!("--max-moves 4294967295 --algorithm {algorithm}");
        assert_eq!(answers(&format!("ghosts {flags}"), &corridor), ">4294967295\n");
        assert_eq!(answers(&format!("jump {flags}"), "start = 'ab'\ngoal = 'ba'"), ">4294967295\n");
    }
}

#[test]
fn a_winding_way_for_one_ghost_needs_next_to_no_memory_and_heeds_the_clock() {
    let row = |y: usize| match y % 4 {
        1 => format!("{}.\n", "#".repeat(60)),
        3 => format!(".{}\n", "#".repeat(60)),
        _ => format!("{}\n", ".".repeat(61)),
    };
    let maze = format!("61 61 1\na{}A\n", &(0..61).map(row).collect::<String>()[1..61 * 62 - 2]);
    assert_eq!(answers("ghosts --memory-limit 8M --threads 1", &maze), "1920\n");
    assert_eq!(run("ghosts --algorithm bfs --time-limit 0", "3 1 1\na.A\n").stdout, "?\n");
}
