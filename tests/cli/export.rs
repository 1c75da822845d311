//! `halfway export`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{DEAD_END, MAZE, answers, run, yaml};

/// One agent goes right twice and then down. The other waits, and then goes up.
fn record() -> Value {
    json!({
        "format": 1, "case": 3, "status": "optimal", "length": 3, "lower_bound": 3, "sum_of_costs": 5,
        "puzzle": {"rules": "mapf", "board": ["...", "..."], "starts": [[0, 0], [0, 1]], "goals": [[2, 1], [0, 0]]},
        "plan": [[[0, 0], [0, 1]], [[1, 0], [0, 1]], [[2, 0], [0, 0]], [[2, 1], [0, 0]]],
        "stats": {"seconds": 0.25, "algorithm": "auto"},
        "source": {"scenario": "scen/two-by-3-even-12.scen", "map": "two-by-3.map"},
    })
}

fn export(kind: &str, record: &Value) -> String {
    answers(&format!("export {kind}"), record.to_string())
}

#[test]
fn a_plan_is_written_by_step_by_agent_and_as_a_schedule() {
    assert_eq!(
        export("paths", &record()),
        "0:(0,0),(0,1),\n1:(1,0),(0,1),\n2:(2,0),(0,0),\n3:(2,1),(0,0),\n"
    );
    assert_eq!(
        export("by-agent", &record()),
        "Agent 0: (0,0)->(0,1)->(0,2)->(1,2)->\nAgent 1: (1,0)->(1,0)->(0,0)->\n"
    );
    let file: Value =
        serde_saphyr::from_str(&export("yaml", &record()).replace(" y:", " \"y\":")).unwrap();
    assert_eq!(
        file["statistics"],
        json!({"cost": 5, "makespan": 3, "runtime": 0.25})
    );
    let waits_then_moves =
        json!([{"x": 0, "y": 1, "t": 0}, {"x": 0, "y": 1, "t": 1}, {"x": 0, "y": 0, "t": 2}]);
    assert_eq!(
        (
            &file["schedule"]["agent0"][3]["t"],
            &file["schedule"]["agent1"]
        ),
        (&json!(3), &waits_then_moves)
    );
}

#[test]
fn a_schedule_keeps_the_inputs_names_as_text() {
    #[derive(serde::Deserialize)]
    struct File {
        schedule: BTreeMap<String, Vec<serde::de::IgnoredAny>>,
    }
    let names = |name: &str| {
        let record = yaml::on_file("names.yaml", "--json", yaml::HALL.replace("cart", name)).stdout;
        let text = answers("export yaml", record);
        (
            Vec::from_iter(
                serde_saphyr::from_str::<File>(&text)
                    .unwrap()
                    .schedule
                    .into_keys(),
            ),
            text,
        )
    };
    assert_eq!(names("cart").0, ["cart", "truck"]);
    assert_eq!(
        names(r#""!!a: \"b\"\n\x85#é""#).0,
        ["!!a: \"b\"\n\u{85}#é", "truck"]
    );
    assert!(names("007").1.contains("\n  \"007\":\n"));
    assert_eq!(names("truck").0, ["agent0", "agent1"]);
}

#[test]
fn a_submission_names_its_instance_and_spells_the_moves() {
    let submission: Value =
        serde_json::from_str(&answers("export tracker", format!("{0}\n{0}", record()))).unwrap();
    let entry = json!({
        "map_name": "two-by-3", "scen_type": "even", "type_id": 12, "agents": 2,
        "solution_cost": 5, "solution_plan": "2rd\nwu",
    });
    assert_eq!(submission, json!([entry, entry]));

    let parked = answers(
        "solve",
        r#"{"puzzle":{"rules":"mapf","board":["."],"starts":[[0,0]],"goals":[[0,0]]}}"#,
    );
    assert!(
        run("export tracker", &parked)
            .stderr
            .contains("such as den312d-random-1.scen")
    );
    let submission = answers(
        "export tracker",
        parked.replace(r#""file":"<stdin>""#, r#""scenario":"a-even-1.scen""#),
    );
    assert!(
        submission.contains(r#""solution_plan":"""#) && !submission.contains("solution_cost"),
        "{submission}"
    );
}

#[test]
fn a_table_has_a_row_for_each_record_and_no_formula() {
    let mut risky = record();
    (risky["source"], risky["id"]) = (
        json!({"scenario": "=cmd|' /c x'!A0", "map": "a,\"b\"\n"}),
        json!("@me"),
    );
    let others =
        answers("ghosts --json", DEAD_END) + &answers("jump examples/frogs.toml --json", "");
    let table = answers("export csv", format!("{risky}\n{others}"));
    let rows: Vec<BTreeMap<String, String>> = csv::Reader::from_reader(table.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect();
    let column = |name: &str| Vec::from_iter(rows.iter().map(|row| row[name].as_str()));
    assert_eq!(
        (column("status"), column("length")),
        (
            vec!["optimal", "unsolvable", "optimal"],
            vec!["3", "", "15"]
        )
    );
    let first = ["file", "id", "map", "seconds", "sum_of_costs"].map(|name| column(name)[0]);
    assert_eq!(
        first,
        ["'=cmd|' /c x'!A0", "'@me", "a,\"b\"\n", "0.25", "5"]
    );
}

#[test]
fn what_does_not_fit_is_refused_and_the_rest_is_kept() {
    let records = answers("ghosts --json", format!("{MAZE}{DEAD_END}"));
    let first = run("export paths", &records);
    assert!(
        first.code == 0 && first.stdout.lines().count() == 7 && first.stderr.contains("--record")
    );
    let cases = [
        (
            "yaml --record 2",
            records,
            "it has no plan: its status is unsolvable",
        ),
        (
            "paths",
            answers("jump examples/frogs.toml --json", ""),
            "it is a jump puzzle",
        ),
        (
            "csv",
            record().to_string().replace("[2,0]", "[2,1]"),
            "it is faulty: step 2",
        ),
        ("csv", String::new(), "holds no records"),
    ];
    for (args, input, cause) in cases {
        let run = run(&format!("export {args}"), input);
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
    }
    let mixed = run(
        "export tracker",
        format!("{}{}", answers("ghosts --json", DEAD_END), record()),
    );
    assert_eq!(
        (
            mixed.code,
            serde_json::from_str::<Vec<Value>>(&mixed.stdout)
                .unwrap()
                .len()
        ),
        (2, 1)
    );
}

#[test]
fn a_table_keeps_every_digit_of_an_id() {
    for id in [
        "123456789012345678901234567890",
        "-0.10000000000000000000001",
    ] {
        let record = record()
            .to_string()
            .replacen('{', &format!("{{\"id\":{id},"), 1);
        assert!(answers("export csv", record).contains(&format!("\n3,{id},")));
    }
}

#[cfg(unix)]
#[test]
fn a_submission_must_be_for_the_scenarios_own_map() {
    let folder = crate::Folder::new("export-other-map");
    let setup = "mv hall.scen hall-even-1.scen && mkdir copy open && cp hall.map copy \
        && tr @ . < hall.map > open/hall.map && cp hall.map yard.map";
    folder.expect(setup, 0, "");
    for (map, code, words) in [
        ("copy/hall.map", 0, "solution_plan"),
        ("open/hall.map", 2, "is not the tracker's map"),
        ("yard.map", 2, "is not the tracker's map"),
    ] {
        let solve = format!("halfway mapf hall-even-1.scen --map {map} --json");
        let script = format!("{solve} | halfway solve --resume | halfway export tracker");
        folder.expect(&script, code, words);
    }
}
