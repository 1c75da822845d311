//! Runs the `console` blocks of the README and the docs, and compares what they print.
//!
//! A line that begins with `$ ` is a command, and the lines under it are its output and errors.
//! In those, `…` stands for any text within a line. The `trycmd` crate runs no pipes, and most of these have one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::HALFWAY;

fn matches(expected: &str, actual: &str) -> bool {
    match expected.split_once('…') {
        None => expected == actual,
        Some((head, tail)) => actual.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len())
                .any(|skipped| rest.get(skipped..).is_some_and(|rest| matches(tail, rest)))
        }),
    }
}

/// An empty folder but for a link to the examples, so that commands may write files.
fn working_folder() -> PathBuf {
    let folder = crate::scratch_folder("docs");
    std::os::unix::fs::symlink(
        fs::canonicalize("examples").unwrap(),
        folder.join("examples"),
    )
    .unwrap();
    folder
}

#[test]
fn commands_in_the_docs_print_what_they_show() {
    let folder = working_folder();
    let path = format!(
        "{}:{}",
        Path::new(HALFWAY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let pages = fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain(["README.md".into()]);
    let mut commands_run = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap());
        for session in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
            let script = format!(
                "exec 2>&1; {}",
                command.replace("cargo run --release --", "halfway")
            );
            let output = Command::new("sh")
                .args(["-c", &script])
                .env("PATH", &path)
                .current_dir(&folder)
                .output()
                .unwrap();
            let actual = String::from_utf8(output.stdout).unwrap();
            let agrees = expected.lines().count() == actual.lines().count()
                && expected
                    .lines()
                    .zip(actual.lines())
                    .all(|(expected, actual)| matches(expected, actual));
            assert!(
                agrees,
                "in {}, `{command}` printed:\n{actual}",
                page.display()
            );
            commands_run += 1;
        }
    }
    assert!(commands_run >= 8, "only {commands_run} commands were found");
}
