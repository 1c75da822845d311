//! Pipes, signals and a full disk.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command};

use crate::{HALFWAY, MAZE, crowd, finish, spawn};

/// Sends `input`, leaves the pipe open, and waits for one line of answer.
pub fn ask(child: &mut Child, input: &str) -> String {
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let mut answer = String::new();
    BufReader::new(child.stdout.as_mut().unwrap())
        .read_line(&mut answer)
        .unwrap();
    answer
}

pub fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn each_answer_comes_before_more_input_even_amid_the_next_case() {
    let mut child = spawn("ghosts");
    assert_eq!(ask(&mut child, &format!("{MAZE}3 1 1\n")), "6\n");
    assert_eq!(ask(&mut child, "a.A\r"), "2\n");
    assert_eq!(finish(child).code, 0);
    let mut child = spawn("solitaire");
    assert_eq!(
        ask(&mut child, "1 1 1 2 2 1 2 2\n2 3 2 4 3 3 3 2\n"),
        "YES\n"
    );
    assert_eq!(finish(child).code, 0);
}

#[test]
fn a_signal_ends_a_search_after_writing_what_is_known() {
    for (name, code) in [("INT", -2), ("TERM", 143)] {
        let mut child = spawn("ghosts --algorithm bfs --threads 1");
        assert_eq!(ask(&mut child, &format!("{MAZE}{}{MAZE}", crowd())), "6\n");
        signal(&child, name);
        let run = finish(child);
        assert_eq!((run.code, &*run.stdout), (code, "?\n"));
        assert!(
            run.stderr.starts_with("case 2: interrupted; lower bound 1"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_signal_ends_a_wait_for_input() {
    let mut child = spawn("ghosts");
    assert_eq!(ask(&mut child, MAZE), "6\n");
    let _still_open = child.stdin.take();
    signal(&child, "INT");
    assert_eq!(finish(child).code, -2);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = spawn("ghosts");
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    while stdin.write_all(MAZE.as_bytes()).is_ok() {}
    let run = finish(child);
    assert_eq!((run.code, &*run.stderr), (0, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for args in [
        "ghosts examples/ghosts.txt",
        "--help",
        "--version",
        "help mapf",
    ] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let mut command = Command::new(HALFWAY);
        let output = command.args(args.split(' ')).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args}");
        let message = b"error: cannot write the output: ";
        assert!(output.stderr.starts_with(message), "{args}");
    }
}

#[test]
fn the_terminator_ends_a_run_whose_input_stays_open() {
    let mut child = spawn("ghosts");
    assert_eq!(ask(&mut child, &format!("{MAZE}0 0 0\n")), "6\n");
    let _still_open = child.stdin.take();
    let run = finish(child);
    assert_eq!((run.code, &*run.stderr), (0, ""));
}
