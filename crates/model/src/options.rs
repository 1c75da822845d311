//! How a puzzle is to be solved.

use std::fmt;
use std::sync::Arc;

use halfway_search::{Limits, Progress};

use super::Plan;
use crate::prelude::*;
use crate::solving::Settings;

/// The method of search. All give the same length where they finish.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The tuned path, which picks its methods by the puzzle's rules and size.
    #[default]
    Auto,
    /// Plain breadth-first search from the start.
    Bfs,
    /// Plain breadth-first search from both ends.
    Bidirectional,
}

impl Algorithm {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Auto, Self::Bfs, Self::Bidirectional];

    /// `auto`, `bfs` or `bidirectional`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Bfs => "bfs",
            Self::Bidirectional => "bidirectional",
        }
    }
}

/// How good a plan must be before the solver returns it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effort {
    /// Any plan within [`Limits::max_moves`], which may thus be only
    /// [`Feasible`](crate::Status::Feasible).
    AnyPlan,
    /// A shortest plan, in which pieces with time to spare may wander.
    Shortest,
    /// A shortest plan, with needless moves and waits taken out.
    #[default]
    Tidy,
}

/// Settings for a solver.
///
/// ```
/// # use halfway_model as halfway;
/// # use halfway_search::Limits;
/// use halfway::{Algorithm, Options};
///
/// let options = Options::new().algorithm(Algorithm::Bidirectional).limits(Limits::new().max_moves(8));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options(Settings);

impl Options {
    /// The tuned path, a tidy plan, no limits, one thread and seed 0.
    pub fn new() -> Self {
        Self(Settings {
            algorithm: Algorithm::default(),
            effort: Effort::default(),
            limits: Limits::new(),
            threads: 1,
            seed: 0,
            gap: 0.0,
            start: None,
            on_progress: None,
        })
    }

    /// Sets the method of search.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self(Settings {
            algorithm,
            ..self.0
        })
    }

    /// Sets how good a plan must be.
    pub fn effort(self, effort: Effort) -> Self {
        Self(Settings { effort, ..self.0 })
    }

    /// Sets the move bound, the time and memory limits, and cancellation.
    pub fn limits(self, limits: Limits) -> Self {
        Self(Settings { limits, ..self.0 })
    }

    /// Lets the solver use up to this many threads. A proved length never depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self(Settings {
            threads: threads.max(1),
            ..self.0
        })
    }

    /// Seeds random choices. On one thread, with no limit reached, a seed always gives one plan.
    pub fn seed(self, seed: u64) -> Self {
        Self(Settings { seed, ..self.0 })
    }

    /// Lets a solver that improves its plan over time stop once that is proved to cost at most `percent`
    /// more than the optimum. It may thus be only [`Feasible`](crate::Status::Feasible).
    pub fn gap(self, percent: f64) -> Self {
        Self(Settings {
            gap: percent.max(0.0) / 100.0,
            ..self.0
        })
    }

    /// Begins from `plan`, which must be legal. The result is never worse, if `plan` keeps to the move bound.
    pub fn start_from(self, mut plan: Plan) -> Self {
        if plan.hops.is_none() {
            plan.end_at_first_arrival(|piece| piece);
        }
        Self(Settings {
            start: Some(Arc::new(plan)),
            ..self.0
        })
    }

    /// Calls `report`, on any of the solver's threads, as a long search's bounds move.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(Settings {
            on_progress: Some(Arc::new(report)),
            ..self.0
        })
    }
}

/// What the solvers ask of [`Options`].
#[easy_ext::ext(OptionsExt)]
pub impl Options {
    fn settings(&self) -> &Settings {
        &self.0
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Options")
            .field("algorithm", &self.0.algorithm)
            .field("effort", &self.0.effort)
            .field("limits", &self.0.limits)
            .field("threads", &self.0.threads)
            .field("seed", &self.0.seed)
            .field("gap", &self.0.gap)
            .finish_non_exhaustive()
    }
}
