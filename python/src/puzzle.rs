//! A puzzle, and the questions that can be asked of it.

use std::sync::Arc;

use halfway::format::record;
use halfway::search::NoPath;
use halfway::{JumpPuzzle, Options, check, jump};
use pyo3::prelude::*;

use crate::job::{self, Job, bad_input, internal_fault};
use crate::record::{Fault, Record, fault_of, text_of};
use crate::rows::{GivenPlan, plan_of};
use crate::settings::{Settings, keyword_of};

/// Where a puzzle came from: its record's `case`, `id`, `source` and `names`.
pub type Origin = (
    Option<u64>,
    Option<String>,
    Vec<(String, String)>,
    Vec<String>,
);
/// The keyword of the limit that ended a search, if one did.
type Stopped = Option<&'static str>;

const MOST_TINY_POSITIONS: u64 = 1 << 16;

#[pyclass(frozen, module = "_halfway.native")]
pub struct Puzzle {
    pub puzzle: Arc<halfway::Puzzle>,
    #[pyo3(get)]
    pub origin: Origin,
}

#[pymethods]
impl Puzzle {
    #[new]
    fn from_request(request: &str, origin: Option<Origin>) -> PyResult<Self> {
        let puzzle = record::PuzzleReader::new(request.as_bytes()).next();
        // The request is the package's own, so the number of its line would say nothing.
        let refused = |error| bad_input(format!("{error:#}").trim_start_matches("line 1: "));
        let puzzle = puzzle
            .ok_or_else(|| bad_input("there is no puzzle"))?
            .map_err(refused)?;
        Ok(Self::new(puzzle, origin.unwrap_or_default()))
    }

    fn to_json(&self) -> PyResult<String> {
        text_of(|output| record::write_request(output, &self.puzzle))
    }

    fn check(&self, py: Python<'_>, plan: GivenPlan) -> PyResult<Option<Fault>> {
        let (puzzle, plan) = (Arc::clone(&self.puzzle), plan_of(&plan));
        job::run(py, move || {
            Ok(check::plan(&puzzle, &plan).err().map(fault_of))
        })
    }

    fn solve(
        &self,
        py: Python<'_>,
        settings: &Settings,
        progress: Option<&Bound<'_, PyAny>>,
        start_from: Option<GivenPlan>,
        proof: bool,
    ) -> PyResult<(Record, Stopped)> {
        let (job, puzzle, origin) = (
            Job::default(),
            Arc::clone(&self.puzzle),
            self.origin.clone(),
        );
        let options = start_from
            .iter()
            .map(plan_of)
            .fold(settings.options(&job), Options::start_from);
        let work = move || {
            check::options(&puzzle, &options).map_err(bad_input)?;
            let solution = halfway::solve(&puzzle, &options).map_err(internal_fault)?;
            let (stopped, certificate) =
                (solution.stopped, proof.then(|| Ok(solution.certificate())));
            let mut record = record::Record::new(Arc::unwrap_or_clone(puzzle), solution);
            (record.case, record.id, record.source, record.names) = origin;
            record.certificate = certificate;
            Ok((record.into(), stopped.map(keyword_of)))
        };
        if self.is_tiny() {
            py.detach(work)
        } else {
            job.run(py, progress, work)
        }
    }

    /// The fewest moves, and the plans of that length in decimal.
    fn count(
        &self,
        py: Python<'_>,
        settings: &Settings,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Option<(u32, String)>, Stopped)> {
        Ok(
            match self.search_jumps(py, settings, progress, jump::count)? {
                Ok((moves, plans)) => (Some((moves, plans.to_string())), None),
                Err(NoPath::Stopped { reason, .. }) => (None, Some(keyword_of(reason))),
                Err(_) => (None, None),
            },
        )
    }

    fn explore(
        &self,
        py: Python<'_>,
        settings: &Settings,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Vec<u64>, Stopped)> {
        let census = self.search_jumps(py, settings, progress, jump::explore)?;
        Ok((census.layers, census.stopped.map(keyword_of)))
    }

    fn farthest(
        &self,
        py: Python<'_>,
        settings: &Settings,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<(Option<(Self, u32)>, Stopped)> {
        Ok(
            match self.search_jumps(py, settings, progress, jump::farthest)? {
                Ok((puzzle, moves)) => (Some((Self::new(puzzle, Origin::default()), moves)), None),
                Err(stop) => (None, Some(keyword_of(stop))),
            },
        )
    }
}

impl Puzzle {
    pub fn new(puzzle: impl Into<halfway::Puzzle>, origin: Origin) -> Self {
        Self {
            puzzle: Arc::new(puzzle.into()),
            origin,
        }
    }

    /// Whether any search is over within moments, so that a thread to watch it would be most of the cost.
    fn is_tiny(&self) -> bool {
        let (grid, pieces) = (self.puzzle.grid(), self.puzzle.starts().len() as u32);
        // A long thin board has few cells, but long plans.
        let side = u64::from(grid.width().max(grid.height()));
        side.saturating_pow(2 * pieces.max(2)) <= MOST_TINY_POSITIONS
    }

    fn search_jumps<T: Send + 'static>(
        &self,
        py: Python<'_>,
        settings: &Settings,
        progress: Option<&Bound<'_, PyAny>>,
        search: fn(&JumpPuzzle, &Options) -> T,
    ) -> PyResult<T> {
        let halfway::Puzzle::Jump(puzzle) = &*self.puzzle else {
            return Err(bad_input("this is only for pieces that step and jump"));
        };
        let job = Job::default();
        let (puzzle, options) = (puzzle.clone(), settings.options(&job));
        job.run(py, progress, move || Ok(search(&puzzle, &options)))
    }
}
