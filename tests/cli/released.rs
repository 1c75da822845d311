//! Files that released versions wrote or read. They must always verify, draw and solve, so they never change.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::{answers, run, scratch_folder};

const RECORDS: &str = concat!(
    include_str!("../released/records.jsonl"),
    include_str!("../released/proofs.jsonl")
);
/// From b348eaf, which added proofs and rules to the records of 88f0a2f.
const PROOFS: &str = include_str!("../released/proofs.jsonl");

fn parsed(records: &str) -> Vec<Value> {
    records
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn records_of_every_status_and_both_families_verify() {
    let records = parsed(RECORDS);
    let kinds = BTreeSet::from_iter(
        records
            .iter()
            .map(|it| (it["puzzle"]["rules"].as_str(), it["status"].as_str())),
    );
    assert_eq!(kinds.len(), 2 * 5);
    let verdicts = answers("verify", RECORDS);
    assert_eq!(verdicts.lines().count(), records.len());
    for (verdict, record) in verdicts.lines().zip(records) {
        assert_eq!(
            verdict.contains(": ok: "),
            record["plan"].is_array(),
            "{verdict}"
        );
    }
}

#[test]
fn proofs_of_every_kind_hold() {
    let records = parsed(PROOFS);
    let arguments = records
        .iter()
        .flat_map(|it| it["proof"].as_object().unwrap());
    let kinds = BTreeSet::from_iter(arguments.map(|(key, it)| (key, it["by"].as_str())));
    assert_eq!(kinds.len(), 6 + 4, "{kinds:?}");
    let verdicts = answers("verify --proofs", PROOFS);
    assert_eq!(verdicts.matches("the proof shows").count(), records.len());
}

#[test]
fn each_record_is_drawn_both_ways() {
    let folder = scratch_folder("released");
    for (record, name) in RECORDS
        .lines()
        .flat_map(|record| [(record, "it.svg"), (record, "it.html")])
    {
        answers(&format!("show -o {}", folder.join(name).display()), record);
        assert!(
            !fs::read_to_string(folder.join(name))
                .unwrap()
                .contains("This record is faulty"),
            "{record}"
        );
    }
}

#[test]
fn each_record_solves_again_to_the_same_puzzle_and_keys_within_its_bounds() {
    let solved = parsed(&run("solve --time-limit 1 --threads 1", RECORDS).stdout);
    assert_eq!(solved.len(), RECORDS.lines().count());
    for (old, new) in parsed(RECORDS).iter().zip(solved) {
        assert_eq!(
            (&new["format"], &new["puzzle"]),
            (&old["format"], &old["puzzle"])
        );
        let figure = |record: &Value, key: &str| record[key].as_u64().unwrap_or(u64::MAX);
        assert!(
            figure(old, "lower_bound") <= figure(&new, "length"),
            "{new}"
        );
        assert!(
            figure(&new, "lower_bound") <= figure(old, "length"),
            "{new}"
        );
        let is_decided = old["status"] == "optimal" || old["status"] == "unsolvable";
        if is_decided && old.get("proof").is_none() {
            assert_eq!(
                (&new["status"], &new["length"]),
                (&old["status"], &old["length"])
            );
            assert!(
                new.as_object()
                    .unwrap()
                    .keys()
                    .eq(old.as_object().unwrap().keys()),
                "{new}"
            );
        }
    }
}

#[test]
fn paths_and_jump_files_are_read() {
    let verdict = answers(
        "verify --scen tests/released/hall.scen tests/released/hall.paths",
        "",
    );
    assert_eq!(verdict, "ok: agents=2 makespan=8 sum_of_costs=15\n");
    let record = &parsed(&answers("jump tests/released/leap.toml --json", ""))[0];
    let is_same =
        |old: &Value| (&old["puzzle"], &old["length"]) == (&record["puzzle"], &record["length"]);
    assert!(parsed(RECORDS).iter().any(is_same), "{record}");
}
