//! The sum of costs, gaps, and plans to start from.

use serde_json::Value;

use crate::{answers, run, scratch_folder};

const DEPOT: &str = "mapf examples/depot.scen --threads 1";

fn record(flags: &str) -> Value {
    serde_json::from_str(&answers(&format!("{DEPOT} --json --proof {flags}"), "")).unwrap()
}

fn figure(record: &Value, key: &str) -> u64 {
    record[key].as_u64().unwrap()
}

#[test]
fn each_objective_is_proved_and_checked() {
    let [least, shortest] = ["sum-of-costs", "makespan-then-sum"]
        .map(|name| record(&format!("--agents 5 --objective {name}")));
    for record in [&least, &shortest] {
        assert_eq!(
            (&record["status"], &record["sum_lower_bound"]),
            (&"optimal".into(), &record["sum_of_costs"])
        );
        assert!(answers("verify --proofs", record.to_string()).contains("optimal"));
    }
    assert_eq!(
        (least.get("sum_horizon"), &shortest["sum_horizon"]),
        (None, &shortest["length"])
    );
    assert!(figure(&least, "sum_of_costs") <= figure(&shortest, "sum_of_costs"));
    assert_eq!(record("--agents 5").get("sum_lower_bound"), None);
}

#[test]
fn a_least_sum_under_a_move_bound_is_not_called_the_least_of_all() {
    let request = r###"{"puzzle":{"rules":"mapf","board":["..#..#..","##......"],"following":false,
        "starts":[[6,1],[2,1],[4,0],[4,1]],"goals":[[4,0],[2,1],[7,1],[3,0]],"objective":"sum_of_costs"}}"###;
    for (flag, sum, ending) in [
        ("", 15, "optimal\n"),
        (
            "--max-moves 7",
            16,
            "optimal among plans of at most 7 steps\n",
        ),
    ] {
        let record = answers(&format!("solve --proof {flag}"), request);
        assert_eq!(
            figure(&serde_json::from_str(&record).unwrap(), "sum_of_costs"),
            sum
        );
        assert!(answers("verify --proofs", record).ends_with(ending));
    }
}

#[test]
fn a_gap_ends_the_search_with_success_and_the_history_closes_in() {
    let record = record("--objective sum-of-costs --gap 40%");
    let (sum, bound) = (
        figure(&record, "sum_of_costs"),
        figure(&record, "sum_lower_bound"),
    );
    assert!(
        record["status"] == "feasible" && bound < sum && 10 * sum <= 14 * bound,
        "{sum} {bound}"
    );
    let history: Vec<(f64, u64, u64)> =
        serde_json::from_value(record["stats"]["history"].clone()).unwrap();
    assert!(
        history.is_sorted_by(|first, next| first.0 <= next.0
            && first.1 >= next.1
            && first.2 <= next.2)
    );
    assert!(
        (2..=200).contains(&history.len()) && history[history.len() - 1].2 == bound,
        "{history:?}"
    );
    answers("verify --proofs", record.to_string());
}

#[test]
fn a_plan_to_start_from_is_kept_even_with_no_time() {
    let (given, folder) = (
        record("--objective sum-of-costs --gap 40"),
        scratch_folder("start-from"),
    );
    let mut outputs = vec![run("solve --resume --time-limit 0.000001", given.to_string()).stdout];
    for (name, text) in [
        ("record", given.to_string()),
        ("paths", answers("export by-agent", given.to_string())),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
        let start = format!(
            "--objective sum-of-costs --json --start-from {}",
            folder.join(name).display()
        );
        outputs.push(run(&format!("{DEPOT} {start} --time-limit 0.000001"), "").stdout);
        let misfit = run(&format!("{DEPOT} {start} --agents 3"), "");
        assert_eq!((misfit.code, &*misfit.stdout), (2, ""), "{}", misfit.stderr);
    }
    for output in outputs {
        assert!(
            figure(&serde_json::from_str(&output).unwrap(), "sum_of_costs")
                <= figure(&given, "sum_of_costs")
        );
    }
}

#[test]
fn breadth_first_search_says_that_it_cannot_serve_a_sum() {
    let run = run(
        &format!("{DEPOT} --objective sum-of-costs --algorithm bfs"),
        "",
    );
    assert!(
        run.code == 2 && run.stderr.contains("bfs") && run.stdout.is_empty(),
        "{}",
        run.stderr
    );
}
