//! No following, no rotation, kinds and one-way lanes.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::{answers, run, scratch_folder};

/// Writes a map and a scenario with these trips, and returns the scenario's path.
fn scenario(name: &str, rows: &[&str], trips: &[[u16; 4]]) -> String {
    let (folder, width, height) = (scratch_folder(name), rows[0].len(), rows.len());
    let map = format!(
        "type octile\nheight {height}\nwidth {width}\nmap\n{}\n",
        rows.join("\n")
    );
    let row = |[a, b, c, d]: &[u16; 4]| format!("0 a.map {width} {height} {a} {b} {c} {d} 0\n");
    fs::write(folder.join("a.map"), map).unwrap();
    fs::write(
        folder.join("a.scen"),
        String::from_iter(trips.iter().map(row)),
    )
    .unwrap();
    folder.join("a.scen").display().to_string()
}

/// Four agents that each want the next one's cell round a square, with room beside it.
fn ring(name: &str) -> String {
    scenario(
        name,
        &["...", "..."],
        &[[0, 0, 1, 0], [1, 0, 1, 1], [1, 1, 0, 1], [0, 1, 0, 0]],
    )
}

fn proved(args: &str) -> Value {
    let record = answers(&format!("mapf {args} --json --proof"), "");
    assert!(answers("verify --proofs", &record).contains("the proof shows"));
    serde_json::from_str(&record).unwrap()
}

#[test]
fn each_flag_changes_the_answer_and_is_kept_in_the_record() {
    let ring = ring("rules-flags");
    for (flag, length, key, value) in [
        ("", 1, "following", Value::Null),
        ("--no-rotation", 3, "rotation", json!(false)),
        ("--no-following", 5, "following", json!(false)),
        ("--interchangeable", 0, "rotation", Value::Null),
    ] {
        let record = proved(&format!("{ring} {flag}"));
        assert_eq!(
            (&record["length"], &record["puzzle"][key]),
            (&json!(length), &value),
            "{flag}"
        );
        let again: Value = serde_json::from_str(&answers("solve", record.to_string())).unwrap();
        assert_eq!(
            (&again["length"], &again["puzzle"]),
            (&record["length"], &record["puzzle"])
        );
    }
}

#[test]
fn verify_holds_a_paths_file_to_the_flags() {
    let ring = ring("rules-verify");
    let verdict = |flags, paths: &str| run(&format!("verify --scen {ring} {flags}"), paths);
    let [rotating, still] = ["", "--interchangeable"]
        .map(|flag| run(&format!("mapf {ring} {flag} --paths -"), "").stdout);
    assert_eq!(verdict("", &rotating).code, 0);
    for (flag, word) in [("--no-rotation", "ring"), ("--no-following", "follow")] {
        let refusal = verdict(flag, &rotating);
        assert!(
            refusal.code == 1 && refusal.stdout.contains(word),
            "{}",
            refusal.stdout
        );
    }
    assert_eq!(
        [
            verdict("", &still).code,
            verdict("--interchangeable", &still).code
        ],
        [1, 0]
    );
}

#[test]
fn a_lane_may_be_crossed_but_not_driven_against() {
    let rows = ["...", ".<.", "..."];
    let length = |trip| proved(&scenario("rules-lanes", &rows, &[trip]))["length"].clone();
    assert_eq!(
        [[0, 1, 2, 1], [2, 1, 0, 1], [1, 0, 1, 2]].map(length),
        [4, 2, 2]
    );
    let wrong = scenario("rules-lanes", &rows, &[[0, 1, 2, 1]]);
    let refusal = run(
        &format!("verify --scen {wrong}"),
        "0:(0,1),\n1:(1,1),\n2:(2,1),\n",
    );
    assert!(
        refusal.code == 1 && refusal.stdout.contains("arrow"),
        "{}",
        refusal.stdout
    );
}

#[test]
fn the_picture_has_arrows_and_a_colour_for_each_kind() {
    let picture = scratch_folder("rules-picture").join("a.svg");
    let colours = |kinds: [&str; 3]| {
        let puzzle = json!({"rules": "mapf", "board": [">>>", "..."], "kinds": kinds,
            "starts": [[0, 0], [1, 0], [2, 0]], "goals": [[0, 1], [1, 1], [2, 1]]});
        let record = answers("solve", json!({"puzzle": puzzle}).to_string());
        answers(&format!("show -o {}", picture.display()), record);
        let svg = fs::read_to_string(&picture).unwrap();
        assert!(svg.contains("class=\"arrow\"") && !svg.contains("<script"));
        let discs = svg.split("<circle").skip(1);
        BTreeSet::from_iter(discs.map(|disc| disc.split("fill=").nth(1).unwrap()[..9].to_owned()))
            .len()
    };
    assert_eq!(
        [colours(["a", "b", "<script>"]), colours(["a", "b", "a"])],
        [3, 2]
    );
}

#[test]
fn a_rule_outside_the_puzzle_gets_a_warning() {
    let puzzle = json!({"rules": "mapf", "board": ["."], "starts": [], "goals": []});
    let run = run(
        "solve",
        json!({"puzzle": puzzle, "following": false}).to_string(),
    );
    assert!(
        run.code == 0 && run.stderr.contains("\"following\""),
        "{}",
        run.stderr
    );
}

#[test]
fn generated_trips_can_be_made_along_the_lanes() {
    let file = scenario("rules-generate", &[">>>>>....>>>>>"], &[]);
    for seed in 0..8 {
        let map = file.replace(".scen", ".map");
        fs::write(
            &file,
            answers(
                &format!("generate mapf --map {map} --agents 1 --seed {seed}"),
                "",
            ),
        )
        .unwrap();
        assert_eq!(proved(&file)["status"], "optimal");
    }
}

#[test]
fn like_agents_that_queue_at_a_door_are_counted() {
    let record = proved("examples/depot.scen --no-following --interchangeable");
    assert_eq!(
        (&record["length"], &record["proof"]["lower_bound"]["by"]),
        (&json!(61), &json!("bottleneck"))
    );
}
