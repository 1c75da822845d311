//! Where an agent can be at each time, if it is to arrive within a horizon.

use halfway_model::{Cell, MapfPuzzle, Puzzle};
use halfway_search::limits::{Budget, Stop};

use super::floor::{Labels, NEVER};
use super::simultaneous::{Time, destinations};

#[derive(Clone, Copy)]
pub(super) struct Trips<'a> {
    pub puzzle: &'a Puzzle,
    /// The same puzzle.
    pub rules: &'a MapfPuzzle,
    pub horizon: u32,
    pub budget: &'a Budget,
}

pub(super) struct Trip<'a> {
    puzzle: &'a Puzzle,
    pub start: Cell,
    pub to_goal: Labels<'a>,
}

impl<'a> Trips<'a> {
    pub fn len(self) -> usize {
        self.puzzle.starts().len()
    }

    /// `None` if the agent cannot arrive within the horizon even alone.
    pub fn of(self, agent: usize) -> Result<Option<Trip<'a>>, Stop> {
        let (puzzle, start) = (self.puzzle, self.puzzle.starts()[agent]);
        let trip = Trip {
            puzzle,
            start,
            to_goal: Labels::to_goal(puzzle, agent, self.budget)?,
        };
        Ok((trip.distance() != NEVER && trip.distance() <= self.horizon).then_some(trip))
    }
}

impl Trip<'_> {
    pub fn distance(&self) -> u32 {
        self.to_goal.at(self.start)
    }

    pub fn is_goal(&self, cell: Cell) -> bool {
        self.to_goal.at(cell) == 0
    }

    /// Where a step from `from` that ends at `time` can go, for an arrival by `latest`.
    pub fn onward(&self, from: Cell, time: u32, latest: u32) -> impl Iterator<Item = Cell> {
        let in_time =
            move |&to: &Cell| u64::from(time) + u64::from(self.to_goal.at(to)) <= u64::from(latest);
        destinations(self.puzzle.grid(), from, Time::Forward).filter(in_time)
    }
}
