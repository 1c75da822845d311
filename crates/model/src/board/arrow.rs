//! The mark of a one-way lane.

/// The arrow on a cell of a one-way lane. No move goes against the arrow of the cell that it leaves
/// or enters, but a move may cross it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arrow {
    /// `<`
    Left,
    /// `>`
    Right,
    /// `^`
    Up,
    /// `v`
    Down,
}

impl Arrow {
    /// The arrow that maps and records draw as `mark`.
    pub fn from_mark(mark: char) -> Option<Self> {
        [Self::Left, Self::Right, Self::Up, Self::Down]
            .into_iter()
            .find(|arrow| arrow.mark() == mark)
    }
}

/// What the other crates also ask of an [`Arrow`].
#[easy_ext::ext(ArrowExt)]
pub impl Arrow {
    fn mark(self) -> char {
        ['<', '>', '^', 'v'][self as usize]
    }

    fn offset(self) -> (i16, i16) {
        [(-1, 0), (1, 0), (0, -1), (0, 1)][self as usize]
    }
}
