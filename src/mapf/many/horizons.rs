//! The two methods that shorten the makespan. Each picks horizons, and negotiates within them.

use super::attempt::Attempt;
use super::method::{Desk, Method};
use super::negotiation::Negotiation;
use crate::limits::{Budget, Stop};

/// Its horizon is the lower bound, so its success settles the puzzle.
pub(super) struct AtBound;

impl<'a> Method<'a> for AtBound {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let mut attempt = desk.take_at_bound(budget)?;
        attempt.run(work, desk.incumbent, budget)?;
        desk.at_bound = Some(attempt);
        Ok(())
    }
}

/// Its horizons lie between the bound and the best plan.
#[derive(Default)]
pub(super) struct Between<'a> {
    attempt: Option<Attempt<'a>>,
    /// The last horizon that was given up. It steers the next one, and proves nothing.
    out_of_reach: u32,
}

impl<'a> Method<'a> for Between<'a> {
    fn take_turn(&mut self, desk: &mut Desk<'a>, work: u64, budget: &Budget) -> Result<(), Stop> {
        let bound = desk.open_bound(budget)?;
        let longest = desk
            .incumbent
            .longest_wanted()
            .unwrap_or(u32::MAX)
            .max(bound);
        if self.out_of_reach > longest {
            // It was in reach after all.
            self.out_of_reach = bound.midpoint(longest);
        }
        let too_short = self.out_of_reach.clamp(bound, longest);
        let horizon_of = |attempt: &Attempt<'_>| attempt.negotiation.horizon();
        let mut attempt = match self.attempt.take() {
            Some(attempt) if horizon_of(&attempt) == longest => attempt,
            Some(attempt)
                if (bound..longest).contains(&horizon_of(&attempt)) && !attempt.is_stalled() =>
            {
                attempt
            }
            Some(attempt)
                if horizon_of(&attempt) > longest && longest - too_short <= too_short / 2 =>
            {
                attempt.tightened(too_short + (longest - too_short).div_ceil(2))
            }
            // More time for routes that are already nearly agreed. That is far quicker than coming
            // down from a long plan, since a short horizon leaves less to search.
            earlier => {
                let earlier = earlier.filter(|attempt| horizon_of(attempt) < longest);
                let nearly = earlier
                    .as_ref()
                    .or(desk.at_bound.as_ref())
                    .map(|attempt| &attempt.negotiation);
                let too_short = nearly
                    .map_or(bound, Negotiation::horizon)
                    .clamp(bound, longest);
                let routes = nearly.map(Negotiation::routes);
                // Once a horizon has been given up, the next is much later.
                let part = if earlier.is_some() { 4 } else { 7 };
                drop(earlier);
                self.out_of_reach = too_short;
                let more = (too_short / part + 1).min((longest - too_short).div_ceil(2));
                desk.attempt(too_short + more, routes, budget)?
            }
        };
        attempt.run(work, desk.incumbent, budget)?;
        self.attempt = Some(attempt);
        Ok(())
    }
}
