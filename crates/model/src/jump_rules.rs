//! How pieces may step and jump.

/// The lines along which pieces step and jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Directions {
    /// Up, down, left and right.
    #[default]
    Four,
    /// Those, up-right and down-left: the Chinese Checkers grid.
    Six,
    /// All four diagonals too: Halma.
    Eight,
}

impl Directions {
    /// The directions for 4, 6 or 8.
    pub fn from_count(count: u32) -> Option<Self> {
        [Self::Four, Self::Six, Self::Eight]
            .into_iter()
            .find(|directions| directions.count() == count)
    }

    /// 4, 6 or 8.
    pub fn count(self) -> u32 {
        match self {
            Self::Four => 4,
            Self::Six => 6,
            Self::Eight => 8,
        }
    }
}

/// What the other crates also ask of a [`Directions`].
#[easy_ext::ext(DirectionsExt)]
pub impl Directions {
    fn ways(self) -> &'static [Way] {
        &Way::ALL[..self.count() as usize]
    }

    /// In the order of the ways.
    fn offsets(self) -> &'static [(i16, i16)] {
        &[
            (1, 0),
            (-1, 0),
            (0, 1),
            (0, -1),
            (1, -1),
            (-1, 1),
            (1, 1),
            (-1, -1),
        ][..self.count() as usize]
    }
}

/// One direction of travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Way {
    Right,
    Left,
    Down,
    Up,
    UpRight,
    DownLeft,
    DownRight,
    UpLeft,
}

impl Way {
    /// Every one: first those of four directions, and then those that six and eight add.
    pub const ALL: &[Self] = &[
        Self::Right,
        Self::Left,
        Self::Down,
        Self::Up,
        Self::UpRight,
        Self::DownLeft,
        Self::DownRight,
        Self::UpLeft,
    ];

    /// The name that files use, such as `up-left`.
    pub fn name(self) -> &'static str {
        [
            "right",
            "left",
            "down",
            "up",
            "up-right",
            "down-left",
            "down-right",
            "up-left",
        ][self as usize]
    }
}

/// What the other crates also ask of a [`Way`].
#[easy_ext::ext(WayExt)]
pub impl Way {
    fn offset(self) -> (i16, i16) {
        Directions::Eight.offsets()[self as usize]
    }
}

/// What a piece may jump over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Jumps {
    /// Any piece.
    #[default]
    Any,
    /// A piece of another kind, as in Toads and Frogs.
    Other,
    /// Nothing, as with sliding tiles.
    None,
}

impl Jumps {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Any, Self::Other, Self::None];

    /// `any`, `other` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Other => "other",
            Self::None => "none",
        }
    }
}
