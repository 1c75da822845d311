//! Mazes that keep the contest's promises: a walled border, connected corridors, connected walls,
//! and a wall in every 2 x 2 block.
//!
//! A cell is opened only if one of its four neighbours is free and the two corners across from that
//! one are walls. So the corridors form a tree, and the walls round the cell stay joined.

use fastrand::Rng;
use halfway_model::prelude::*;
use halfway_model::{Cell, Directions, Grid};

use super::random::{choose, index_below};

/// The free cells in the order opened, each with the index of the one that it was opened from.
pub(super) struct Tree {
    width: u16,
    height: u16,
    cells: Vec<(Cell, usize)>,
}

impl Tree {
    /// Opens cells until none can be. The higher `winding` is, out of 100, the longer the corridors.
    pub fn grow(rng: &mut Rng, width: u16, height: u16, winding: u8) -> Self {
        let root = Cell::new(rng.u16(1..width - 1), rng.u16(1..height - 1));
        let (mut cells, mut growing) = (vec![(root, 0)], vec![0]);
        let mut free = vec![vec![false; width.into()]; height.into()];
        while let Some(&newest) = growing.last() {
            free[usize::from(cells[newest].0.y)][usize::from(cells[newest].0.x)] = true;
            let turn = if rng.u8(..100) < winding {
                growing.len() - 1
            } else {
                index_below(rng, growing.len())
            };
            let opening = |&(x, y): &(i16, i16)| {
                let cell = cells[growing[turn]].0.offset((x, y))?;
                let is_inside =
                    (1..width - 1).contains(&cell.x) && (1..height - 1).contains(&cell.y);
                let mut around = [
                    (0, 0),
                    (x, y),
                    (y, x),
                    (-y, -x),
                    (x + y, y + x),
                    (x - y, y - x),
                ]
                .into_iter()
                .filter_map(|way| cell.offset(way));
                (is_inside && around.all(|near| !free[usize::from(near.y)][usize::from(near.x)]))
                    .then_some(cell)
            };
            let openings: Vec<Cell> = Directions::Four
                .offsets()
                .iter()
                .filter_map(opening)
                .collect();
            if openings.is_empty() {
                growing.remove(turn);
            } else {
                cells.push((openings[index_below(rng, openings.len())], growing[turn]));
                growing.push(cells.len() - 1);
            }
        }
        Self {
            width,
            height,
            cells,
        }
    }

    pub fn whole(&self) -> Grid {
        self.grid(&vec![true; self.cells.len()])
    }

    /// The longest corridor from the first cell, with up to `niches` single cells off it. The rest is
    /// walled up again, which keeps every promise.
    pub fn corridor(&self, rng: &mut Rng, niches: usize) -> Grid {
        let mut depths = vec![0; self.cells.len()];
        (1..self.cells.len()).for_each(|index| depths[index] = depths[self.cells[index].1] + 1);
        let end = (0..self.cells.len()).max_by_key(|&index| depths[index]);
        let mut kept = vec![false; self.cells.len()];
        std::iter::successors(end, |&index| (index > 0).then(|| self.cells[index].1))
            .for_each(|index| kept[index] = true);
        let mut beside: Vec<_> = (0..self.cells.len())
            .filter(|&index| !kept[index] && kept[self.cells[index].1])
            .collect();
        choose(rng, &mut beside, niches)
            .iter()
            .for_each(|&index| kept[index] = true);
        self.grid(&kept)
    }

    fn grid(&self, kept: &[bool]) -> Grid {
        let mut rows = vec![vec![false; self.width.into()]; self.height.into()];
        self.cells
            .iter()
            .zip(kept)
            .for_each(|((cell, _), &kept)| rows[usize::from(cell.y)][usize::from(cell.x)] = kept);
        Grid::from_fn(self.width, self.height, |cell| {
            rows[usize::from(cell.y)][usize::from(cell.x)]
        })
    }
}
