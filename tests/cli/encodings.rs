//! Every reader, on files as people save them.

use std::fs;

use crate::{MAZE, answers, run, scratch_folder};

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let texts = [
        windows.clone(),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        format!("\n\n{text}\n \n"),
        text.replace('\n', "  \n"),
        text.replace(' ', "\u{a0}"),
    ];
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn every_reader_gives_the_clean_files_result() {
    let folder = scratch_folder("encodings");
    let (paths, scenario) = (folder.join("paths.txt"), "examples/depot.scen");
    answers(
        &format!("mapf {scenario} --agents 3 --paths {}", paths.display()),
        "",
    );
    let record: serde_json::Value = serde_json::from_str(&answers("ghosts --json", MAZE)).unwrap();
    let file = |path: &str| fs::read_to_string(path).unwrap();
    let readers = [
        ("ghosts".into(), file("examples/ghosts.txt")),
        ("solitaire".into(), file("examples/solitaire.txt")),
        ("jump".into(), file("examples/checkers.toml")),
        ("verify".into(), format!("{record:#}\n{record}\n")),
        ("solve --plan".into(), format!("{record:#}\n{record}\n")),
        (
            "generate mapf --agents 9 --map -".into(),
            file("examples/depot.map"),
        ),
        (
            format!("verify --agents 3 --scen {scenario}"),
            fs::read_to_string(&paths).unwrap(),
        ),
        (
            format!(
                "verify --agents 3 --scen - --map examples/depot.map {}",
                paths.display()
            ),
            file(scenario),
        ),
    ];
    for (args, text) in readers {
        let expected = answers(&args, &text);
        assert!(!expected.is_empty());
        for (form, bytes) in saved_forms(&text).into_iter().enumerate() {
            assert_eq!(answers(&args, bytes), expected, "form {form} for {args}");
        }
        let unmarked = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let latin_1 = Vec::from_iter(
            text.replace([' ', '\t', ','], "\u{a0}")
                .chars()
                .map(|mark| mark as u8),
        );
        for run in [unmarked, latin_1].map(|bytes| run(&args, bytes)) {
            assert!(
                run.code == 2 && run.stderr.contains("encoding: save it as UTF-8"),
                "{args}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn stray_bytes_in_a_comment_or_an_ignored_field_do_no_harm() {
    let request =
        br#"{"puzzle":{"rules":"mapf","board":[".."],"starts":[[0,0]],"goals":[[1,0]]},"by":""#;
    let cases: [(&str, &[u8], &str); 4] = [
        ("jump", b"# caf\xe9\nstart = 'a.'\ngoal = '.a'", "1\n"),
        (
            "solve --plan",
            &[request, &b"Ren\xe9\"}"[..]].concat(),
            "1\n",
        ),
        (
            "mapf - --map examples/depot.map",
            b"# \xff\n\xe9 depot.map 20 7 0 0 1 0 \xbd\n",
            "status=optimal makespan=1 ",
        ),
        (
            "generate mapf --agents 1 --map -",
            b"type \xe9\nheight 1\nwidth 2\nmap\n..\n",
            "version 1\n",
        ),
    ];
    for (args, input, beginning) in cases {
        assert!(answers(args, input).starts_with(beginning), "{args}");
    }
}
