//! The sum of the distances, and the least delays that satisfy some cores. Each core is refuted afresh.

use halfway_model::Cell;
use halfway_sat::{Demand, HittingSets};

use crate::formula::{can_all_arrive, require_forbidden};
use crate::trips::Trips;
use crate::unproved::{Unproved, require, require_own_goals};

pub(super) fn bound_shown(
    trips: Trips<'_>,
    cores: &[Vec<(usize, u32)>],
    rings: &[Vec<Cell>],
) -> Result<u64, Unproved> {
    require_own_goals(trips.rules)?;
    require_forbidden(trips, rings)?;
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
            !can_all_arrive(trips, core, rings)?,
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
