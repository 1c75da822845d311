//! Scenarios and plans in the forms that other tools write.

use std::fs;

use crate::mapf::{MAP, SCENARIO, folder, on_map};
use crate::{Run, answers, run};

const SOLVED: &str = "status=optimal makespan=6 lower_bound=6 sum_of_costs=11 agents=2 ";

fn beside_the_map(name: &str, map: &str, scenario: &str) -> Run {
    let path = folder(name, map).join("it.scen");
    fs::write(&path, scenario).unwrap();
    run(&format!("mapf {}", path.display()), "")
}

#[test]
fn scenarios_may_leave_out_what_is_not_needed() {
    let scenarios = [
        SCENARIO.replace("5\t3", "0\t0"),
        SCENARIO.replace("version 1\n", ""),
        SCENARIO.replace("\t4\n", "\n"),
        SCENARIO.replace("hall.map", "hall"),
        SCENARIO.replace("hall.map", r"C:\work\hall"),
        format!(
            "# made today\n{}  #end",
            SCENARIO.replace("\t4\n", "\t4 # a cart\n")
        ),
        SCENARIO
            .replace("version 1\n", "")
            .replace("\t4\n", "\n")
            .replace("hall.map\t5\t3", "/gone/hall 0 0"),
    ];
    for scenario in scenarios {
        let run = beside_the_map(
            "forms",
            &format!("# a hall\n{}", MAP.replace(".....", "E.G.S")),
            &scenario,
        );
        assert!(
            run.stdout.starts_with(SOLVED) && run.stderr.is_empty(),
            "{scenario}: {}",
            run.stderr
        );
    }
}

#[test]
fn another_size_is_one_warning() {
    for size in ["3\t5", "8\t8"] {
        let run = beside_the_map("size", MAP, &SCENARIO.replace("5\t3", size));
        assert!(
            run.code == 0 && run.stdout.starts_with(SOLVED),
            "{}",
            run.stderr
        );
        assert_eq!(run.stderr.matches("warning: ").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn another_map_is_a_warning_and_leads_an_error() {
    let (mapf, scenario) = (
        on_map("other", MAP),
        SCENARIO.replace("hall.map", "yard.map"),
    );
    let fits = run(&mapf, &scenario);
    assert!(
        fits.stdout.starts_with(SOLVED) && fits.stderr.matches("warning: ").count() == 1,
        "{}",
        fits.stderr
    );
    let in_a_wall = run(&mapf, scenario.replace("3\t0\t1", "3\t0\t0"));
    for (run, beginning) in [(&fits, "warning: "), (&in_a_wall, "error: ")] {
        let first = run.stderr.lines().next().unwrap();
        assert!(
            first.starts_with(beginning) && first.ends_with("the scenario names, \"yard.map\""),
            "{first}"
        );
    }
    assert!(
        in_a_wall
            .stderr
            .contains("the start of agent 0, (0,0), is blocked")
            && !in_a_wall.stderr.contains("swapping")
    );
}

#[test]
fn rows_that_share_cells_say_how_many_agents_would_work() {
    let rows = ["0 1 4 1", "1 1 3 1", "2 1 4 1", "0 1 2 0"]
        .map(|cells| format!("0 hall.map 5 3 {cells} 1\n"));
    let run = run(&on_map("single", MAP), rows.concat());
    assert!(
        run.code == 2
            && run
                .stderr
                .contains("`--agents 1` would work, and so would up to `--agents 2`")
    );
}

#[test]
fn each_place_tried_for_a_map_is_listed_once() {
    let run = beside_the_map(
        "gone",
        MAP,
        &SCENARIO.replace("hall.map", "/nowhere/gone.map"),
    );
    let places = run
        .stderr
        .split_once("none of ")
        .unwrap()
        .1
        .split_once('\n')
        .unwrap()
        .0
        .split(", ");
    let distinct = std::collections::HashSet::<_>::from_iter(places.clone());
    assert_eq!(
        (run.code, places.count(), distinct.len()),
        (2, 4, 4),
        "{}",
        run.stderr
    );
}

#[test]
fn plans_may_have_headings_or_a_line_for_each_agent() {
    let path = folder("plans", MAP).join("it.scen");
    fs::write(&path, SCENARIO).unwrap();
    let verify = format!("verify --scen {}", path.display());
    let by_agent = "Agent 0: (1,0)->(1,1)->(1,2)->(0,2)->(1,2)->(1,3)->(1,4)->\n\
                    Agent 1: (1,4)->(1,3)->(1,3)->(1,2)->(1,1)->(1,0)->\n";
    let steps = [
        "0,1 4,1", "1,1 3,1", "2,1 3,1", "2,0 2,1", "2,1 1,1", "3,1 0,1", "4,1 0,1",
    ]
    .iter()
    .enumerate();
    let headings = steps
        .map(|(step, cells)| format!("{step}:({},Y_MINUS),\n", cells.replace(' ', ",X_PLUS),(")));
    for plan in [
        by_agent.into(),
        by_agent.replace(": ", ":"),
        by_agent.replace("->\n", "\n"),
        headings.collect(),
    ] {
        assert_eq!(
            answers(&verify, &plan),
            "ok: agents=2 makespan=6 sum_of_costs=11\n",
            "{plan}"
        );
    }
    let refused = [
        (
            by_agent.replace("Agent 1", "Agent 2"),
            2,
            "expected agent 1",
        ),
        ("0:(0,1,7),".into(), 1, "a cell"),
    ];
    for (plan, line, cause) in refused {
        crate::bad_input::assert_refused(&verify, &plan, line, cause);
    }
}
