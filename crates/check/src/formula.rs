//! Whether some agents can all arrive in time, as the checker's own question for a SAT solver.

use foldhash::HashMap;
use halfway_model::Cell;
use halfway_sat::{Lit, Sat};
use halfway_search::limits::Stop;

use super::counting::Bound;
use super::simultaneous::{Time, collide, destinations};
use super::trips::{Trip, Trips};
use super::unproved::{Unproved, require};

/// For each cell that an agent can be on at one time, the variable that says so.
type Layer = HashMap<Cell, Lit>;

/// One more than the horizon, if `agents` cannot all arrive within that.
pub(super) fn bound_shown(
    trips: Trips<'_>,
    agents: &[usize],
    rings: &[Vec<Cell>],
) -> Result<Bound, Unproved> {
    require_forbidden(trips, rings)?;
    let all = Vec::from_iter(agents.iter().map(|&agent| (agent, trips.horizon)));
    Ok(Some(if can_all_arrive(trips, &all, rings)? {
        0
    } else {
        trips.horizon + 1
    }))
}

/// That the rules forbid agents to move at once from each cell of a ring to the next.
pub(super) fn require_forbidden(trips: Trips<'_>, rings: &[Vec<Cell>]) -> Result<(), Unproved> {
    let is_ring = |ring: &Vec<Cell>| {
        ring.len() > 1
            && ring
                .iter()
                .zip(ring.iter().cycle().skip(1))
                .all(|(from, to)| from != to)
    };
    require(rings.iter().all(is_ring), "a ring does not move")?;
    require(
        rings.is_empty() || !trips.rules.rotation(),
        "it forbids rings that the rules allow",
    )
}

/// Any routes that arrive in time without colliding would satisfy this formula, if none rotate round one of `rings`.
pub(super) fn can_all_arrive(
    trips: Trips<'_>,
    core: &[(usize, u32)],
    rings: &[Vec<Cell>],
) -> Result<bool, Stop> {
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
        for ring in rings {
            meter.spend(16 * (ring.len() * agents.len()) as u64)?;
            forbid_ring(
                ring,
                agents.iter().map(|agent| &agent.2).zip(&layers),
                &mut sat,
            )?;
        }
        agents
            .iter_mut()
            .zip(layers)
            .for_each(|(agent, layer)| agent.2 = layer);
    }
    sat.solve(&[], trips.budget)
}

/// For one step of two agents, each with its layers before and after.
fn forbid_collisions(
    trips: Trips<'_>,
    own: [&Layer; 2],
    other: [&Layer; 2],
    sat: &mut Sat,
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

/// For one step, with each agent's layers before and after: not every edge of `ring` is used.
fn forbid_ring<'a>(
    ring: &[Cell],
    steps: impl Iterator<Item = (&'a Layer, &'a Layer)> + Clone,
    sat: &mut Sat,
) -> Result<(), Stop> {
    let mut are_unused = Vec::new();
    for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let is_used = sat.variable()?;
        for (&was, &is) in steps
            .clone()
            .filter_map(|(before, after)| before.get(from).zip(after.get(to)))
        {
            sat.require([!was, !is, is_used].into_iter())?;
        }
        are_unused.push(!is_used);
    }
    sat.require(are_unused.into_iter())
}
