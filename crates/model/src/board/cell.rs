//! A place on a board.

use std::fmt;

/// A cell: column `x` and row `y`, from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }
}

/// What the other crates also ask of a [`Cell`].
#[easy_ext::ext(CellExt)]
pub impl Cell {
    /// The cell at any coordinates. One that no board reaches becomes another such, so that a plan
    /// which holds it is illegal and not unreadable.
    fn clamped(x: i64, y: i64) -> Self {
        let [x, y] = [x, y].map(|number| u16::try_from(number).unwrap_or(u16::MAX));
        Self::new(x, y)
    }

    /// Whether [`Self::clamped`] may have changed it.
    fn is_beyond_every_board(&self) -> bool {
        self.x.max(self.y) == u16::MAX
    }

    /// With x and y exchanged.
    fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    /// The cell at an offset, unless that is above or left of every board.
    fn offset(self, (dx, dy): (i16, i16)) -> Option<Cell> {
        Some(Self::new(
            self.x.checked_add_signed(dx)?,
            self.y.checked_add_signed(dy)?,
        ))
    }

    /// The name of the step to a neighbouring cell, or to this one.
    fn action_to(self, next: Self) -> &'static str {
        use std::cmp::Ordering::{Equal, Greater, Less};
        match (next.x.cmp(&self.x), next.y.cmp(&self.y)) {
            (Less, _) => "left",
            (Greater, _) => "right",
            (Equal, Less) => "up",
            (Equal, Greater) => "down",
            (Equal, Equal) => "wait",
        }
    }

    /// The steps to `other` on a board with no walls.
    fn manhattan(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({},{})", self.x, self.y)
    }
}

/// From `(x, y)`.
impl From<(u16, u16)> for Cell {
    fn from((x, y): (u16, u16)) -> Self {
        Self::new(x, y)
    }
}
