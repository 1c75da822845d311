//! Gathers a plan's cells from a file, within the limits on its size.

use halfway_model::prelude::*;
use halfway_model::solving::Rows;
use halfway_model::{Cell, Plan};

use super::room::Room;

/// As many cells as 512 MiB of the shortest, `(0,0),`, would be.
const MAX_CELLS: usize = (512 << 20) / 6;
const NO_MEMORY: &str = "there is not enough memory for this plan";

/// What each list of cells is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// Where all the agents are at one time.
    ByStep,
    /// Where one agent is at each time. It then stays there.
    ByAgent,
}

pub(super) struct Routes {
    pub layout: Layout,
    lists: Rows,
    longest: usize,
}

impl Routes {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            lists: Rows::default(),
            longest: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// Fails, with the cause, unless one more list of `cells` cells would fit.
    pub fn check_room(&self, cells: usize, mut room: Room) -> Result<(), String> {
        let (lists, longest) = (self.len() + 1, self.longest.max(cells));
        if longest.saturating_mul(lists) > MAX_CELLS {
            return Err("this plan is past the limit of 512 MiB for one record".into());
        }
        // The list in hand is held twice, and routes are turned into steps beside themselves.
        room.take(Rows::bytes(lists, self.lists.cell_count() + 2 * cells))?;
        match self.layout {
            Layout::ByStep => Ok(()),
            Layout::ByAgent => room.take(Rows::bytes(longest, longest * lists)),
        }
    }

    /// `cells` must not be empty.
    pub fn push(&mut self, cells: &[Cell], room: Room) -> Result<(), String> {
        self.check_room(cells.len(), room)?;
        self.longest = self.longest.max(cells.len());
        self.lists.try_reserve(cells.len()).or(Err(NO_MEMORY))?;
        self.lists.push(cells.iter().copied());
        Ok(())
    }

    pub fn into_plan(self) -> Result<Plan, String> {
        let mut positions = self.lists;
        if self.layout == Layout::ByAgent {
            let routes = std::mem::take(&mut positions);
            (positions.try_reserve(routes.len() * self.longest)).or(Err(NO_MEMORY))?;
            for time in 0..self.longest.max(1) {
                positions.push(routes.iter().map(|route| route[time.min(route.len() - 1)]));
            }
        }
        Ok(Plan::from_rows(positions, None))
    }
}
