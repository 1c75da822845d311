//! The turns and reflections of a board that help a search.

use super::cell_set::CellSet;
use super::layout::Layout;
use super::position::Position;
use crate::board::Cell;
use crate::model::Directions;

/// A map of the board onto itself that takes directions to directions, and so moves to moves.
#[derive(PartialEq)]
pub(super) struct Symmetry<const WORDS: usize> {
    image_of_cell: Vec<CellSet<WORDS>>,
}

impl<const WORDS: usize> Symmetry<WORDS> {
    /// Every symmetry of the board but the identity.
    fn all(layout: &Layout<WORDS>, directions: Directions) -> Vec<Self> {
        let offsets = directions.offsets();
        let mut all = vec![Self { image_of_cell: (0..layout.cells.len()).map(CellSet::single).collect() }];
        // A linear map is fixed by where it sends one step right and one step down.
        for (right, down) in offsets.iter().flat_map(|&right| offsets.iter().map(move |&down| (right, down))) {
            let map = |(x, y): (i16, i16)| (x * right.0 + y * down.0, x * right.1 + y * down.1);
            if offsets.iter().all(|&offset| offsets.iter().any(|&source| map(source) == offset)) {
                all.extend(Self::fitted(layout, map).filter(|symmetry| !all.contains(symmetry)));
            }
        }
        all.split_off(1)
    }

    /// Shifts the board's image under `map` back onto the board, if it fits.
    fn fitted(layout: &Layout<WORDS>, map: impl Fn((i16, i16)) -> (i16, i16)) -> Option<Self> {
        let points = layout.cells.iter().map(|cell| (cell.x as i16, cell.y as i16));
        // A shift keeps the order of points, so it takes the least to the least.
        let (least, least_image) = (points.clone().min()?, points.clone().map(&map).min()?);
        let corner = Cell::new(least.0 as u16, least.1 as u16);
        let image_of_cell = points.map(map).map(|(x, y)| {
            Some(CellSet::single(layout.number(corner.offset((x - least_image.0, y - least_image.1))?)?))
        });
        Some(Self { image_of_cell: image_of_cell.collect::<Option<_>>()? })
    }

    #[inline(always)]
    pub fn image<const PLANES: usize>(&self, position: &Position<WORDS, PLANES>) -> Position<WORDS, PLANES> {
        Position(position.0.map(|plane| plane.fold(CellSet::EMPTY, |image, cell| image | self.image_of_cell[cell])))
    }
}

#[derive(Default)]
pub(super) struct Symmetries<const WORDS: usize> {
    /// Those that fix both the start and the goal, kind by kind. Only these may merge positions.
    pub merging: Vec<Symmetry<WORDS>>,
    /// One that exchanges the start and the goal.
    pub mirror: Option<Symmetry<WORDS>>,
}

impl<const WORDS: usize> Symmetries<WORDS> {
    pub fn find<const PLANES: usize>(
        layout: &Layout<WORDS>,
        directions: Directions,
        [start, goal]: [Position<WORDS, PLANES>; 2],
    ) -> Self {
        let mut found = Self::default();
        for symmetry in Symmetry::all(layout, directions) {
            let images = [symmetry.image(&start), symmetry.image(&goal)];
            if images == [start, goal] {
                found.merging.push(symmetry);
            } else if images == [goal, start] {
                found.mirror = Some(symmetry);
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, JumpPuzzle};

    fn count(rows: &[&str], directions: Directions) -> usize {
        let puzzle = JumpPuzzle::new(Grid::from_rows(rows), vec![], vec![], vec![]).unwrap();
        Symmetry::all(&Layout::<1>::new(&puzzle), directions).len() + 1
    }

    #[test]
    fn boards_have_the_symmetries_of_their_shapes_and_directions() {
        let (square, hexagon) = (["...", "...", "..."], ["#..", "...", "..#"]);
        assert_eq!([Directions::Four, Directions::Six, Directions::Eight].map(|ways| count(&square, ways)), [8, 4, 8]);
        assert_eq!(count(&hexagon, Directions::Six), 12);
        assert_eq!(count(&hexagon, Directions::Four), 4);
        assert_eq!(count(&["####", "#...", "#..."], Directions::Four), 4);
        assert_eq!(count(&["....."], Directions::Four), 2);
        assert_eq!(count(&["...", "..#"], Directions::Eight), 1);
    }
}
