//! Distances and regions on a board, by plain breadth-first search.

use halfway_model::prelude::*;
use halfway_model::{Cell, Grid, Puzzle};
use halfway_search::limits::{Budget, Lease, Stop};

use super::simultaneous::{Time, destinations};

/// The distance or the region of a cell that is not reached.
pub(super) const NEVER: u32 = u32::MAX;

/// Those of `ends`, the starts or the goals, that are for the kind of `piece`.
pub(super) fn ends_of_kind(puzzle: &Puzzle, ends: &[Cell], piece: usize) -> Vec<Cell> {
    let kinds = puzzle.kind_numbers();
    let like = ends.iter().zip(kinds).filter(|end| *end.1 == kinds[piece]);
    like.map(|end| *end.0).collect()
}

/// A number for each cell.
pub(super) struct Labels<'a> {
    grid: &'a Grid,
    labels: Vec<u32>,
    queue: Vec<Cell>,
    lease: Lease,
}

impl<'a> Labels<'a> {
    /// The steps of a lone piece from the nearest of `sources`, which are free cells; or backward, to it.
    pub fn distances(
        puzzle: &'a Puzzle,
        sources: &[Cell],
        time: Time,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut distances = Self::new(puzzle.grid(), budget)?;
        sources
            .iter()
            .try_for_each(|&source| distances.reach(source, 0))?;
        distances.spread(puzzle, &[time], 1, budget)?;
        distances
            .lease
            .shrink(std::mem::take(&mut distances.queue).capacity() * size_of::<Cell>());
        Ok(distances)
    }

    /// The steps to the nearest goal that `piece` may take.
    pub fn to_goal(puzzle: &'a Puzzle, piece: usize, budget: &Budget) -> Result<Self, Stop> {
        Self::distances(
            puzzle,
            &ends_of_kind(puzzle, puzzle.goals(), piece),
            Time::Backward,
            budget,
        )
    }

    /// The same number for the cells that moves join to one start, either way, without touching
    /// the `closed` cells. Each of those is a region of its own.
    pub fn regions(puzzle: &'a Puzzle, closed: &[Cell], budget: &Budget) -> Result<Self, Stop> {
        let mut regions = Self::new(puzzle.grid(), budget)?;
        let own_number = |cell| puzzle.grid().index(cell) as u32;
        closed
            .iter()
            .for_each(|&cell| regions.labels[puzzle.grid().index(cell)] = own_number(cell));
        for &start in puzzle.starts() {
            regions.reach(start, own_number(start))?;
            regions.spread(puzzle, &[Time::Forward, Time::Backward], 0, budget)?;
        }
        Ok(regions)
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> u32 {
        self.labels[self.grid.index(cell)]
    }

    fn new(grid: &'a Grid, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        Ok(Self {
            grid,
            labels: lease.filled(grid.area(), NEVER)?,
            queue: Vec::new(),
            lease,
        })
    }

    fn reach(&mut self, cell: Cell, label: u32) -> Result<(), Stop> {
        if self.at(cell) == NEVER {
            self.labels[self.grid.index(cell)] = label;
            self.lease.reserve(&mut self.queue, 1)?;
            self.queue.push(cell);
        }
        Ok(())
    }

    /// Labels all that the queue leads to, adding `rise` at each step. A jump goes nowhere that two steps do not.
    fn spread(
        &mut self,
        puzzle: &Puzzle,
        times: &[Time],
        rise: u32,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut meter, mut head, grid) = (budget.meter(), 0, self.grid);
        while let Some(&cell) = self.queue.get(head) {
            meter.spend(8)?;
            let label = self.at(cell) + rise;
            match puzzle.family() {
                Family::Mapf(_) => times
                    .iter()
                    .flat_map(|&time| destinations(grid, cell, time))
                    .try_for_each(|next| self.reach(next, label))?,
                Family::Jump(puzzle) => {
                    let around = puzzle
                        .directions()
                        .offsets()
                        .iter()
                        .filter_map(|&way| cell.offset(way));
                    around
                        .filter(|&next| grid.is_free(next))
                        .try_for_each(|next| self.reach(next, label))?;
                }
            }
            head += 1;
        }
        self.queue.clear();
        Ok(())
    }
}
