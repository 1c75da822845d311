//! What signals do to a search, and to the shell that runs it.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::mapf::rush_hour;
use crate::process::{ask, signal};
use crate::{HALFWAY, MAZE, crowd, finish, scratch_folder, spawn};

fn shell(program: &str, args: &[&str]) -> Child {
    let mut command = Command::new(program);
    command
        .args(args)
        .env("HALFWAY", HALFWAY)
        .env("SHELL", "/bin/sh");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn a_signal_writes_the_result_so_far_and_leaves_no_draft() {
    for (name, code) in [("TERM", 143), ("HUP", 129)] {
        let ((mapf, scenario), folder) = (rush_hour("signal"), scratch_folder("signal-paths"));
        let mut child = spawn(&format!(
            "{mapf} --paths {}",
            folder.join("plan.txt").display()
        ));
        child
            .stdin
            .take()
            .unwrap()
            .write_all(scenario.as_bytes())
            .unwrap();
        std::thread::sleep(Duration::from_secs(2));
        signal(&child, name);
        let run = finish(child);
        assert!(
            run.code == code && run.stdout.starts_with("status=feasible makespan="),
            "{}",
            run.stdout
        );
        let files = Vec::from_iter(
            folder
                .read_dir()
                .unwrap()
                .map(|file| file.unwrap().file_name()),
        );
        assert_eq!(files, ["plan.txt"]);
    }
}

#[test]
fn a_signal_during_a_wait_for_input_leaves_no_draft() {
    let folder = scratch_folder("signal-show");
    let mut child = spawn(&format!("show -o {}", folder.join("plan.html").display()));
    let mut still_open = child.stdin.take().unwrap();
    still_open
        .write_all(crate::answers("ghosts --json", MAZE).as_bytes())
        .unwrap();
    let files = |folder: &Path| folder.read_dir().unwrap().count();
    while files(&folder) == 0 {
        std::thread::sleep(Duration::from_millis(10));
    }
    signal(&child, "HUP");
    assert_eq!((finish(child).code, files(&folder)), (129, 0));
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let mut child = shell("sh", &["-c", "trap '' INT HUP; exec \"$HALFWAY\" ghosts"]);
    for name in ["INT", "HUP"] {
        assert_eq!(ask(&mut child, MAZE), "6\n");
        signal(&child, name);
    }
    assert_eq!(ask(&mut child, MAZE), "6\n");
    assert_eq!(finish(child).code, 0);
}

/// `script` gives the loop a terminal, and `env` undoes any `&` above these tests.
#[test]
fn ctrl_c_writes_the_result_and_stops_a_shell_loop() {
    let mazes = scratch_folder("ctrl-c").join("mazes.txt");
    std::fs::write(&mazes, format!("{MAZE}{}", crowd())).unwrap();
    let run = format!(
        "\"$HALFWAY\" ghosts --algorithm bfs --threads 1 --time-limit 20 {}",
        mazes.display()
    );
    let script = format!(
        "exec env --default-signal=INT bash -c 'for run in 1 2; do {run}; echo next; done'"
    );
    let mut child = shell(
        "script",
        &["--quiet", "--return", "--command", &script, "/dev/null"],
    );
    assert_eq!(ask(&mut child, "").trim_end(), "6");
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    let screen = finish(child).stdout;
    assert!(
        screen.contains("case 2: interrupted") && !screen.contains("next"),
        "{screen}"
    );
}
