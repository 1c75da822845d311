//! Search by cost: Dijkstra's algorithm or A* from the starts, and Dijkstra's from the goals.
//!
//! Invariant: while a path is cheaper than the best so far, one of its states is open at the forward end
//! at its true cost. The backward end has closed all within some *radius* of the goals, and that state is not
//! among them, or the two would have met there. So the path costs at least that state's key, and at least its
//! cost plus the radius. The space's bound need not be consistent.

mod front;
mod queue;
mod table;

use front::{Front, Race};
pub use table::Distances;
use table::Table;

use super::layers::Run;
use super::space::{BROKEN_SPACE, Listing};
use super::step::Side;
use super::{NoPath, Progress, Space};
use crate::limits::Stop;

/// Where the space's bound says more than the radius, the backward end gets only one turn in this many.
const TURNS_WHEN_INFORMED: usize = 32;

/// The type in which costs are stored.
trait Word: Copy + Ord + Into<u64> + TryFrom<u64> {}

impl Word for u32 {}
impl Word for u64 {}

#[derive(Clone, Copy)]
enum Halt {
    /// A cost does not fit the word.
    Overflow,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A path, with its cost.
type Found<State> = Option<(Vec<State>, u64)>;

impl<'a, S: Space> Run<'a, S> {
    /// Costs are kept in 32 bits, which saves a third of the memory. If one overflows, the search begins again.
    pub(super) fn cheapest(mut self) -> Result<(Vec<S::State>, u64), NoPath> {
        if !self.has_ends() {
            return Err(NoPath::Unsolvable);
        }
        let mut lower_bound = 0;
        let found = match self.cheapest_in::<u32>(&mut lower_bound) {
            Err(Halt::Overflow) => self.cheapest_in::<u64>(&mut lower_bound),
            found => found,
        };
        match (found.map_err(stop_of), self.max_moves) {
            (Ok(Some(found)), _) => Ok(found),
            (Ok(None), None) => Err(NoPath::Unsolvable),
            (Ok(None), Some(most)) => Err(NoPath::OverMaxMoves {
                lower_bound: u64::from(most) + 1,
            }),
            (Err(reason), _) => Err(NoPath::Stopped {
                reason,
                lower_bound,
            }),
        }
    }

    pub(super) fn distances(mut self) -> Result<Table<S::State, u64>, Stop> {
        let mut race = Race {
            uses_bound: false,
            ..self.race()
        };
        let mut front = Front::new(Side::Forward, self.starts, None, &mut race).map_err(stop_of)?;
        self.close_in(&mut front, None, &mut race, &mut 0)
            .map_err(stop_of)?;
        Ok(front.table)
    }

    fn race(&self) -> Race<'a, S> {
        Race {
            space: self.space,
            budget: self.budget,
            meter: self.budget.meter(),
            is_goal: self.is_goal,
            uses_bound: true,
            is_informed: false,
            ceiling: self.max_moves.map_or(u64::MAX, |most| u64::from(most) + 1),
            best: None,
        }
    }

    fn cheapest_in<W: Word>(&mut self, lower_bound: &mut u64) -> Result<Found<S::State>, Halt> {
        let mut race = self.race();
        let mut backward = (!self.goals.is_empty())
            .then(|| Front::<_, W>::new(Side::Backward, self.goals, None, &mut race))
            .transpose()?;
        let goals = backward.as_ref().map(|front| &front.table);
        let mut forward = Front::new(Side::Forward, self.starts, goals, &mut race)?;
        self.close_in(&mut forward, backward.as_mut(), &mut race, lower_bound)?;
        Ok(race.best.map(|[near, far]| {
            let mut classes = Vec::from_iter(
                near.into_iter()
                    .flat_map(|place| forward.table.trail(place)),
            );
            classes.reverse();
            if let Some((front, place)) = backward.as_ref().zip(far) {
                classes.extend(front.table.trail(place).skip(1));
            }
            (self.walk(&classes, race.ceiling), race.ceiling)
        }))
    }

    /// Expands states until no path can be cheaper than the ceiling.
    fn close_in<W: Word>(
        &mut self,
        forward: &mut Front<S::State, W>,
        mut backward: Option<&mut Front<S::State, W>>,
        race: &mut Race<'_, S>,
        lower_bound: &mut u64,
    ) -> Result<(), Halt> {
        self.budget.check()?;
        let (two_way, mut backward_turns, mut next_report) = (self.is_two_way(), 0, 0);
        loop {
            let radius = backward.as_mut().map_or(Ok(0), |front| front.floor())?;
            let floor = forward.floor()?;
            let bound = if race.is_informed {
                floor.max(radius)
            } else {
                floor.saturating_add(radius)
            };
            if bound >= race.ceiling {
                return Ok(());
            }
            *lower_bound = bound.max(*lower_bound);
            let states = forward.table.nodes.len()
                + backward.as_ref().map_or(0, |front| front.table.nodes.len());
            if states >= next_report {
                next_report = states + (states / 4).clamp(1, 1 << 18);
                let lower_bound = u32::try_from(*lower_bound).unwrap_or(u32::MAX);
                (self.report)(Progress {
                    lower_bound,
                    states: states as u64,
                    ..Progress::default()
                });
            }
            match &mut backward {
                Some(backward) if two_way && backward_turns >= TURNS_WHEN_INFORMED as isize => {
                    let (expanded, _) = backward.advance(Some(&forward.table), 0, race)?;
                    backward_turns -= (expanded * TURNS_WHEN_INFORMED) as isize;
                }
                _ => {
                    let other = backward.as_ref().map(|front| &front.table);
                    let (expanded, radius_helps) = forward.advance(other, radius, race)?;
                    backward_turns +=
                        (expanded * if radius_helps { TURNS_WHEN_INFORMED } else { 1 }) as isize;
                }
            }
        }
    }

    /// The path of real moves through these canonical states.
    fn walk(&self, classes: &[&S::State], cost: u64) -> Vec<S::State> {
        let mut path = Vec::with_capacity(classes.len());
        path.push(classes[0].clone());
        let (mut listing, mut spent) = (
            Listing {
                moves: Vec::new(),
                moves_left: None,
            },
            0,
        );
        for &class in &classes[1..] {
            self.space.successors(&path[path.len() - 1], &mut listing);
            let moves = listing
                .moves
                .drain(..)
                .filter(|(next, _)| self.space.canonical(next.clone()) == *class);
            let (next, cost) = moves.min_by_key(|&(_, cost)| cost).expect(BROKEN_SPACE);
            spent += u64::from(cost);
            path.push(next);
        }
        assert!(spent == cost, "{BROKEN_SPACE}");
        path
    }
}

/// No sum of fewer than 2^31 costs of 32 bits overflows 64.
fn stop_of(halt: Halt) -> Stop {
    match halt {
        Halt::Stopped(stop) => stop,
        Halt::Overflow => Stop::Memory,
    }
}
