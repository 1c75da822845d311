//! What a search reports, while it runs and when it ends.

use std::fmt;

use crate::limits::Stop;

/// How a search for a shortest path ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome<State> {
    /// A shortest path: a start, the states between, and a goal.
    Shortest(Vec<State>),
    /// No path exists, of any length.
    Unsolvable,
    /// No path exists within [`Limits::max_moves`](super::Limits::max_moves).
    OverMaxMoves {
        /// No path has fewer moves than this.
        lower_bound: u32,
    },
    /// A limit ended the search first.
    Stopped {
        /// The limit.
        reason: Stop,
        /// No path has fewer moves than this.
        lower_bound: u32,
    },
}

impl<State> Outcome<State> {
    /// The shortest path, if one was found.
    pub fn path(&self) -> Option<&[State]> {
        match self {
            Self::Shortest(path) => Some(path),
            _ => None,
        }
    }

    /// The same, taken out of the outcome. To tell a limit from there being no path, use [`into_result`](Self::into_result).
    pub fn into_path(self) -> Option<Vec<State>> {
        self.into_result().ok()
    }

    /// The shortest path, or why there is none.
    pub fn into_result(self) -> Result<Vec<State>, NoPath> {
        match self {
            Self::Shortest(path) => Ok(path),
            Self::Unsolvable => Err(NoPath::Unsolvable),
            Self::OverMaxMoves { lower_bound } => Err(NoPath::OverMaxMoves {
                lower_bound: lower_bound.into(),
            }),
            Self::Stopped {
                reason,
                lower_bound,
            } => Err(NoPath::Stopped {
                reason,
                lower_bound: lower_bound.into(),
            }),
        }
    }

    /// The number of moves in the shortest path, if one was found.
    pub fn length(&self) -> Option<u32> {
        self.path().map(|path| path.len().saturating_sub(1) as u32)
    }

    /// The same outcome with each state of the path converted, such as from a packed form.
    pub fn map<Other>(self, convert: impl FnMut(State) -> Other) -> Outcome<Other> {
        match self {
            Self::Shortest(path) => Outcome::Shortest(path.into_iter().map(convert).collect()),
            Self::Unsolvable => Outcome::Unsolvable,
            Self::OverMaxMoves { lower_bound } => Outcome::OverMaxMoves { lower_bound },
            Self::Stopped {
                reason,
                lower_bound,
            } => Outcome::Stopped {
                reason,
                lower_bound,
            },
        }
    }
}

/// Why a search has no path to give.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoPath {
    /// No path exists, of any length.
    Unsolvable,
    /// No path exists within [`Limits::max_moves`](super::Limits::max_moves).
    OverMaxMoves {
        /// No path has fewer moves or, where they count, a lower cost.
        lower_bound: u64,
    },
    /// A limit ended the search first.
    Stopped {
        /// The limit.
        reason: Stop,
        /// No path has fewer moves or, where they count, a lower cost.
        lower_bound: u64,
    },
}

impl fmt::Display for NoPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Stopped { reason, .. } = self {
            write!(formatter, "the search was stopped by the {reason}; ")?;
        }
        formatter.write_str("there is no path")?;
        match self {
            Self::Unsolvable => Ok(()),
            Self::OverMaxMoves { lower_bound } | Self::Stopped { lower_bound, .. } => {
                write!(formatter, " of less than {lower_bound}")
            }
        }
    }
}

impl std::error::Error for NoPath {}

crate::debug_as_display!(NoPath);

/// The states of a space, counted by their distance from the starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Census {
    /// `layers[d]` states are exactly `d` moves away. Only whole layers are listed.
    pub layers: Vec<u64>,
    /// Whether every state was counted: neither a limit nor a move bound came first.
    pub is_complete: bool,
    /// The time or memory limit, or the cancellation, that ended the count.
    pub stopped: Option<Stop>,
}

/// How far a running search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// No path has fewer moves than this or, where they count, a lower cost.
    pub lower_bound: u32,
    /// The length of the best plan so far, from solvers that improve a plan over time.
    pub best: Option<u32>,
    /// No plan has a smaller sum of costs, where that is asked for.
    pub sum_lower_bound: Option<u64>,
    /// The best plan's sum of costs, likewise.
    pub best_sum: Option<u64>,
    /// States visited.
    pub states: u64,
}
