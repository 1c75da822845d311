//! `ghosts` and `solitaire`: answers, flags and ordinary variations of the input.

use crate::{DEAD_END, MAZE, answers, crowd, run};

const NEAR: &str = "1 1 1 2 2 1 2 2\n2 3 2 4 3 3 3 2\n";
const FAR: &str = "1 1 1 2 1 3 1 4\n8 5 8 6 8 7 8 8\n";

#[test]
fn all_algorithms_give_the_judges_output() {
    for algorithm in ["auto", "bfs", "bidirectional"] {
        let ghosts = answers(
            &format!("ghosts --algorithm {algorithm}"),
            format!("{MAZE}{DEAD_END}0 0 0\n"),
        );
        assert_eq!(ghosts, "6\n-1\n");
        assert_eq!(
            answers(
                &format!("solitaire - --algorithm {algorithm}"),
                format!("{NEAR}{FAR}")
            ),
            "YES\nNO\n"
        );
    }
}

#[test]
fn a_move_bound_hides_longer_plans_and_unsolvable_cases_alike() {
    assert_eq!(
        answers("ghosts --max-moves 6", format!("{MAZE}{DEAD_END}")),
        "6\n>6\n"
    );
    assert_eq!(answers("ghosts --max-moves 5", MAZE), ">5\n");
    assert_eq!(answers("solitaire --max-moves 3", NEAR), "NO\n");
    assert_eq!(answers("solitaire --max-moves 40", FAR), "YES\n");
}

#[test]
fn files_as_people_save_them_give_the_same_answers() {
    let ghosts = format!("{MAZE}{DEAD_END}");
    let variants = [
        ghosts.replace('\n', "\r\n"),
        ghosts.replace('\n', "\r"),
        format!("\u{feff}{ghosts}"),
        format!("\n{MAZE}\n \n{DEAD_END}\n"),
        ghosts.replace('\n', "  \n"),
        ghosts.trim_end().to_owned(),
        ghosts.replace(' ', "\u{a0}"),
        ghosts.replace("7 4 2", "7,\t4, 2").replace("B A", "B.A"),
    ];
    for variant in variants {
        assert_eq!(answers("ghosts", &variant), "6\n-1\n", "{variant:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{ghosts}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(answers("ghosts", utf16), "6\n-1\n");
    let solitaire = format!("{NEAR}{FAR}");
    for variant in [
        format!("2\n\n{solitaire}"),
        solitaire.replace('\n', " "),
        solitaire.replace(' ', ","),
    ] {
        assert_eq!(answers("solitaire", &variant), "YES\nNO\n", "{variant:?}");
    }
}

#[test]
fn an_input_with_no_cases_says_so() {
    for (command, input) in [
        ("ghosts", ""),
        ("ghosts", "0 0 0\n"),
        ("solitaire", "0\n"),
        ("solve", " \n"),
    ] {
        let run = run(command, input);
        assert_eq!(
            (run.code, &*run.stdout, &*run.stderr),
            (0, "", "warning: <stdin> holds no cases\n")
        );
    }
}

#[test]
fn mazes_need_keep_none_of_the_contests_promises() {
    assert_eq!(answers("ghosts", "3 2 1\na A\n   \n"), "2\n");
    assert_eq!(
        answers("ghosts", "5 1 2\naA#bB\n3 1 1\na#A\n2 1 0\n##\n"),
        "1\n-1\n0\n"
    );
}

#[test]
fn a_batch_keeps_its_order_on_any_number_of_threads() {
    let corridor = |length: usize| format!("{} 1 1\na{}A\n", length + 1, ".".repeat(length - 1));
    let lengths: Vec<usize> = (0..3000).map(|case| 1 + case * 37 % 200).collect();
    let input: String = lengths.iter().map(|&length| corridor(length)).collect();
    let expected: String = lengths.iter().map(|length| format!("{length}\n")).collect();
    for threads in [1, 2, 7] {
        assert_eq!(
            answers(&format!("ghosts --threads {threads}"), &input),
            expected
        );
    }
}

#[test]
fn a_limit_leaves_one_case_open_and_the_next_goes_on() {
    for (flags, limit) in [
        ("--time-limit 0.05", "time"),
        ("--memory-limit 16M --threads 2", "memory"),
    ] {
        let run = run(
            &format!("ghosts --algorithm bfs {flags}"),
            format!("{0}{0}2 1 1\naA\n", crowd()),
        );
        assert_eq!((run.code, &*run.stdout), (4, "?\n?\n1\n"));
        assert!(
            run.stderr.starts_with(&format!(
                "case 1: stopped at the {limit} limit; lower bound 1,"
            )),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn stats_go_to_standard_error() {
    let run = run("ghosts --stats", "3 1 1\na.A\n");
    assert_eq!((run.code, &*run.stdout), (0, "2\n"));
    assert!(
        run.stderr
            .starts_with("case 1: optimal, lower bound 2 by the distance of ghost a; "),
        "{}",
        run.stderr
    );
}
