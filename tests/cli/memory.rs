//! `--memory-limit` holds while files are read and proofs are checked.

use std::process::{Command, Stdio};

use crate::{Folder, HALFWAY};

const LIMIT_MEBIBYTES: u64 = 30;

/// The exit code of a run that must stay within the limit.
#[track_caller]
fn within_limit(folder: &Folder, args: &str) -> i32 {
    // A child's peak starts from that of its parent, so a small shell stands between.
    let script = format!(
        "\"$0\" {args} --memory-limit {LIMIT_MEBIBYTES}M >&2 & child=$!; peak=0
         while size=$(grep -s VmHWM /proc/$child/status); do peak=$size; done
         echo $peak; wait $child"
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, HALFWAY]).current_dir(&folder.0);
    let output = shell.stderr(Stdio::null()).output().unwrap();
    let peak = String::from_utf8(output.stdout).unwrap();
    let kibibytes: u64 = (peak.split_whitespace().nth(1)).map_or(0, |it| it.parse().unwrap());
    assert!(
        kibibytes <= LIMIT_MEBIBYTES << 10,
        "{args}: {kibibytes} KiB"
    );
    output.status.code().unwrap()
}

#[test]
fn a_small_file_that_would_grow_is_refused() {
    let folder = Folder::new("memory-growth");
    let numbered = |count, item: fn(usize) -> String| String::from_iter((0..count).map(item));
    let record = folder.sh("halfway mapf hall.scen --json").stdout;
    let with =
        |key: &str, value: String| record.replace("\"stats\"", &format!("\"{key}\":{value},\"s\""));
    let (jump, mapf, verify) = ("jump a", "mapf a.yaml", "verify --scen hall.scen a");
    let cases = [
        (jump, format!("a = [{}]", "1,".repeat(1_000_000))),
        (jump, "\n".repeat(2_000_000)),
        (
            mapf,
            format!("a: [{}]", numbered(500_000, |it| format!("&{it:x} 0,"))),
        ),
        (
            mapf,
            format!("{{{}}}", numbered(600_000, |it| format!("{it:x},"))),
        ),
        (
            verify,
            numbered(4_000, |it| format!("{it}:{}\n", "(0,0)".repeat(2_000))),
        ),
        (
            "mapf hall.scen --start-from a",
            numbered(9_000, |it| {
                format!(
                    "Agent {it}: {}\n",
                    "(0,0)".repeat(if it == 0 { 9_000 } else { 1 })
                )
            }),
        ),
        (
            verify,
            "schedule: {a: [{x: 0, y: 0, t: 0}, {x: 0, y: 0, t: 80000000}]}".into(),
        ),
        (
            "verify a",
            with(
                "stats",
                format!("{{\"a\":[{}0]}}", "{\"\":0},".repeat(200_000)),
            ),
        ),
        (
            "verify --proofs a",
            with(
                "proof",
                format!(
                    "{{\"lower_bound\":{{\"cores\":[{}[]]}}}}",
                    "[],".repeat(3_000_000)
                ),
            ),
        ),
    ];
    for (args, text) in cases {
        folder.put(if args == mapf { "a.yaml" } else { "a" }, text);
        assert_eq!(within_limit(&folder, args), 2, "{args}");
        let script = format!("halfway {args} --memory-limit {LIMIT_MEBIBYTES}M");
        folder.expect(&script, 2, "past the limit of memory");
    }
}

#[test]
fn a_proof_on_the_largest_board_is_checked_or_stopped_within_the_limit() {
    let folder = Folder::new("memory-proofs");
    for proof in [
        r#""distance","piece":0"#,
        r#""walls""#,
        r#""bottleneck","cells":[[1,0]],"count":1"#,
        r#""cut","pieces":[0],"spots":[]"#,
        r#""search","pieces":[0]"#,
    ] {
        let board = serde_json::json!(vec![".".repeat(2048); 2048]);
        let puzzle =
            format!(r#"{{"rules":"mapf","board":{board},"starts":[[0,0]],"goals":[[2047,2047]]}}"#);
        let figures = r#""format":1,"status":"unknown","lower_bound":4094"#;
        let record = format!(
            r#"{{{figures},"puzzle":{puzzle},"proof":{{"lower_bound":{{"by":{proof}}}}}}}"#
        );
        folder.put("a", record);
        assert!(within_limit(&folder, "verify --proofs a") < 2, "{proof}");
    }
}
