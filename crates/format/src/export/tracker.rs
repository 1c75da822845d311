//! A submission to the MAPF Tracker: a JSON list, with an entry for each instance.

use std::io::{self, Write};

use halfway_model::Plan;
use halfway_model::prelude::*;
use serde::Serialize;

use crate::movingai::map_stem;
use crate::record::Record;

pub(super) const END: &str = "\n]\n";

#[derive(Serialize)]
struct Entry<'a> {
    map_name: &'a str,
    scen_type: &'a str,
    type_id: u32,
    agents: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution_cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_cost: Option<u64>,
    solution_plan: String,
}

pub(super) fn write_entry(
    mut output: impl Write,
    record: &Record,
    is_first: bool,
) -> io::Result<()> {
    let no_plan = || {
        io::Error::other(format!(
            "it has no plan: its status is {}",
            record.claim.status
        ))
    };
    let plan = record.claim.plan.as_ref().ok_or_else(no_plan)?;
    // Its instances have the standard rules, under which a plan without following or rotation is legal too.
    let (is_standard, has_other_ends) = match record.puzzle.family() {
        Family::Mapf(puzzle) => (puzzle.has_standard_rules(), puzzle.has_like_pieces()),
        Family::Jump(_) => (false, true),
    };
    if has_other_ends {
        return Err(io::Error::other(
            "its agents may take each other's goals, which the tracker's may not",
        ));
    }
    let (map_name, scen_type, type_id) = instance_of(record).ok_or_else(|| {
        io::Error::other(
            "the tracker knows an instance by its scenario's file name, such as den312d-random-1.scen, \
             and this record's `source` has none like it",
        )
    })?;
    if let Some(map) = record.source_file("map")
        && (map_stem(map) != map_name || record.source_file("in_place_of").is_some())
    {
        return Err(io::Error::other(format!(
            "it was solved on {map:.200}, which is not the tracker's map {map_name:.200}"
        )));
    }
    let motions = Vec::from_iter((0..plan.pieces()).map(|agent| motions(plan, agent)));
    // The tracker charges 1 for an agent that never moves, and refuses a cost that differs from its own.
    let solution_cost = record
        .claim
        .sum_of_costs
        .filter(|_| !motions.iter().any(String::is_empty));
    // The tracker's bounds are for plans of any length.
    let lower_cost = record
        .claim
        .sum_lower_bound
        .filter(|_| is_standard && record.claim.sum_horizon.is_none());
    let entry = Entry {
        map_name,
        scen_type,
        type_id,
        agents: motions.len(),
        solution_cost,
        lower_cost,
        solution_plan: motions.join("\n"),
    };
    output.write_all(if is_first { b"[\n" } else { b",\n" })?;
    Ok(serde_json::to_writer(output, &entry)?)
}

/// The parts of a scenario's name, `MAP-TYPE-NUMBER.scen`.
fn instance_of(record: &Record) -> Option<(&str, &str, u32)> {
    let path = record.source_file("scenario")?;
    let mut parts = path
        .rsplit(['/', '\\'])
        .next()?
        .strip_suffix(".scen")?
        .rsplitn(3, '-');
    let (number, kind, map) = (parts.next()?.parse().ok()?, parts.next()?, parts.next()?);
    Some((map.strip_suffix(".map").unwrap_or(map), kind, number))
}

/// The initials of an agent's actions, with a count before each run of several. `u` is toward row 0,
/// as the tracker takes it unless an entry sets `flip_up_down`.
fn motions(plan: &Plan, agent: usize) -> String {
    let actions = Vec::from_iter(
        plan.route_to_arrival(agent)
            .windows(2)
            .map(|step| &step[0].action_to(step[1])[..1]),
    );
    let encoded = |run: &[&str]| {
        if run.len() > 1 {
            format!("{}{}", run.len(), run[0])
        } else {
            run[0].into()
        }
    };
    actions
        .chunk_by(|first, second| first == second)
        .map(encoded)
        .collect()
}
