//! The sum of the distances, and the least delays that satisfy some cores. Each core is refuted afresh.

use foldhash::HashMap;

use super::trips::{Trip, Trips};
use crate::board::Cell;
use crate::check::simultaneous::{Time, collide, destinations};
use crate::check::unproved::{Unproved, require, require_own_goals};
use crate::limits::Stop;
use crate::search::hitting_set::{Demand, HittingSets};
use crate::search::sat::{Lit, Sat};

/// For each cell that an agent can be on at one time, the variable that says so.
type Layer = HashMap<Cell, Lit>;

pub(super) fn bound_shown(trips: Trips<'_>, cores: &[Vec<(usize, u32)>]) -> Result<u64, Unproved> {
    require_own_goals(trips.rules)?;
    let mut distances = Vec::new();
    for agent in 0..trips.len() {
        let Some(trip) = trips.of(agent)? else {
            return Ok(u64::MAX);
        };
        distances.push(trip.distance());
    }
    let mut demands = Vec::<Demand>::new();
    for core in cores {
        require(
            core.is_sorted_by(|first, second| first.0 < second.0),
            "a core's agents are not in rising order",
        )?;
        let is_possible = |&(agent, latest): &(usize, u32)| {
            distances.get(agent).is_some_and(|&least| least <= latest)
        };
        require(
            core.iter().all(is_possible),
            "a core names no agent, or a time before one could arrive",
        )?;
        require(
            !can_all_arrive(trips, core)?,
            "the agents of a core can all arrive in time",
        )?;
        let can_be_later = core.iter().filter(|&&(_, latest)| latest < trips.horizon);
        demands.push(
            can_be_later
                .map(|&(agent, latest)| (agent, latest + 1 - distances[agent]))
                .collect(),
        );
    }
    let delays = HittingSets::new(trips.budget).least(demands, &mut trips.budget.meter())?;
    let sum = |delays: Vec<(usize, u32)>| {
        delays
            .into_iter()
            .map(|(_, delay)| delay)
            .chain(distances)
            .map(u64::from)
            .sum()
    };
    Ok(delays.map_or(u64::MAX, sum))
}

/// Any routes that arrive in time without colliding would satisfy this formula.
fn can_all_arrive(trips: Trips<'_>, core: &[(usize, u32)]) -> Result<bool, Stop> {
    let (mut sat, mut meter, grid) = (
        Sat::new(trips.budget),
        trips.budget.meter(),
        trips.puzzle.grid(),
    );
    let mut agents: Vec<(Trip<'_>, u32, Layer)> = Vec::new();
    for &(agent, latest) in core {
        let (Some(trip), at_start) = (trips.of(agent)?, sat.variable()?) else {
            return Ok(false);
        };
        sat.require([at_start].into_iter())?;
        let layer = Layer::from_iter([(trip.start, at_start)]);
        agents.push((trip, latest.min(trips.horizon), layer));
    }
    for time in 1..=agents.iter().map(|agent| agent.1).max().unwrap_or(0) {
        let mut layers: Vec<Layer> = Vec::new();
        for (trip, latest, before) in &agents {
            meter.spend(64 * (before.len() * agents.len()) as u64)?;
            // Once it has arrived, an agent stays on its goal.
            let (mut after, latest) = (Layer::default(), time.max(*latest));
            let mut cells = Vec::from_iter(
                before
                    .keys()
                    .flat_map(|&from| trip.onward(from, time, latest)),
            );
            cells.sort_unstable();
            cells.dedup();
            cells.into_iter().try_for_each(|cell| {
                sat.variable()
                    .map(|is_here| _ = after.insert(cell, is_here))
            })?;
            for (layer, beside, way) in [
                (before, &after, Time::Forward),
                (&after, before, Time::Backward),
            ] {
                for (&cell, &is_here) in layer {
                    sat.require(
                        destinations(grid, cell, way)
                            .filter_map(|next| beside.get(&next).copied())
                            .chain([!is_here]),
                    )?;
                }
            }
            for ((.., other_before), other_after) in agents.iter().zip(&layers) {
                forbid_collisions(
                    trips,
                    [before, &after],
                    [other_before, other_after],
                    &mut sat,
                )?;
            }
            layers.push(after);
        }
        agents
            .iter_mut()
            .zip(layers)
            .for_each(|(agent, layer)| agent.2 = layer);
    }
    sat.solve(&[])
}

/// For one step of two agents, each with its layers before and after. Rings are left free, which only admits more.
fn forbid_collisions(
    trips: Trips<'_>,
    own: [&Layer; 2],
    other: [&Layer; 2],
    sat: &mut Sat<'_>,
) -> Result<(), Stop> {
    let apart = [(own[1], other[1]), (own[0], other[1]), (own[1], other[0])];
    for (own, other) in &apart[..if trips.rules.following() { 1 } else { 3 }] {
        for (cell, &is_here) in *own {
            other
                .get(cell)
                .map_or(Ok(()), |&other| sat.require([!is_here, !other].into_iter()))?;
        }
    }
    for (&to, &is_here) in own[1] {
        let Some(&other_was) = other[0].get(&to) else {
            continue;
        };
        for from in destinations(trips.puzzle.grid(), to, Time::Backward)
            .filter(|&from| from != to && collide(trips.rules, (from, to), (to, from)))
        {
            if let (Some(&was), Some(&other_is)) = (own[0].get(&from), other[1].get(&from)) {
                sat.require([!was, !is_here, !other_was, !other_is].into_iter())?;
            }
        }
    }
    Ok(())
}
