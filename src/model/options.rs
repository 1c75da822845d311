//! How a puzzle is to be solved.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::Plan;
use crate::limits::{Budget, Limits};
use crate::search::{Progress, Search, Space};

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
/// use halfway::{Algorithm, Limits, Options};
///
/// let options = Options::new().algorithm(Algorithm::Bidirectional).limits(Limits::new().max_moves(8));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) algorithm: Algorithm,
    pub(crate) effort: Effort,
    pub(crate) limits: Limits,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    /// As a fraction.
    pub(crate) gap: f64,
    pub(crate) start: Option<Arc<Plan>>,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Options {
    /// The tuned path, a tidy plan, no limits, one thread and seed 0.
    pub fn new() -> Self {
        Self {
            algorithm: Algorithm::default(),
            effort: Effort::default(),
            limits: Limits::new(),
            threads: 1,
            seed: 0,
            gap: 0.0,
            start: None,
            on_progress: None,
        }
    }

    /// Sets the method of search.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets how good a plan must be.
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets the move bound, the time and memory limits, and cancellation.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Lets the solver use up to this many threads. A proved length never depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: threads.max(1),
            ..self
        }
    }

    /// Seeds random choices. On one thread, with no limit reached, a seed always gives one plan.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Lets a solver that improves its plan over time stop once that is proved to cost at most `percent`
    /// more than the optimum. It may thus be only [`Feasible`](crate::Status::Feasible).
    pub fn gap(self, percent: f64) -> Self {
        Self {
            gap: percent.max(0.0) / 100.0,
            ..self
        }
    }

    /// Begins from `plan`, which must be legal. The result is never worse, if `plan` keeps to the move bound.
    pub fn start_from(self, mut plan: Plan) -> Self {
        if plan.hops.is_none() {
            plan.end_at_first_arrival(|piece| piece);
        }
        Self {
            start: Some(Arc::new(plan)),
            ..self
        }
    }

    /// Calls `report`, on any of the solver's threads, as a long search's bounds move.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            on_progress: Some(Arc::new(report)),
            ..self
        }
    }

    /// Starts the clock of one solution.
    pub(crate) fn budget(&self) -> Budget {
        Budget::keeping_layers(&self.limits, self.algorithm != Algorithm::Auto)
    }

    /// A search of `space` under these options, spending from `budget`.
    pub(crate) fn search<'a, S>(&'a self, space: &'a S, budget: &'a Budget) -> Search<'a, S>
    where
        S: Space<State: Send + Sync + 'static> + Sync,
    {
        let search = Search::new(space)
            .within(budget, self.limits.max_moves)
            .threads(self.threads);
        let search = search.on_progress(|progress| self.report(progress));
        if self.algorithm == Algorithm::Bfs {
            search.one_way()
        } else {
            search
        }
    }

    /// These options, with any plan to start from ended as soon as pieces of these `kinds` are all home.
    pub(crate) fn fitted_to(&self, kinds: &[usize]) -> Cow<'_, Self> {
        let mut options = Cow::Borrowed(self);
        if self.start.is_some()
            && let Some(plan) = &mut options.to_mut().start
        {
            Arc::make_mut(plan).end_at_first_arrival(|piece| kinds[piece]);
        }
        options
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(report) = &self.on_progress {
            report(progress);
        }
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
            .field("algorithm", &self.algorithm)
            .field("effort", &self.effort)
            .field("limits", &self.limits)
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .field("gap", &self.gap)
            .finish_non_exhaustive()
    }
}
