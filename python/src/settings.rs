//! The keyword arguments that are the command's flags, with the command's defaults.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use halfway::{Algorithm, Limits, Options, Stop};
use halfway_cli as cli;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::job::{Job, bad_input};

/// Asking the system for its cores and memory takes longer than a small puzzle, so answers are kept this long.
const RESOURCES_KEEP: Duration = Duration::from_secs(1);

#[pyclass(frozen, module = "_halfway.native")]
pub struct Settings {
    options: Options,
    limits: Limits,
    pub time: Option<Duration>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(flags: BTreeMap<String, String>) -> PyResult<Self> {
        let (mut options, mut limits, mut wanted) =
            (Options::new(), Limits::new(), Wanted::default());
        let mut time = None;
        for (name, text) in &flags {
            let refused = |cause: &str| bad_input(format!("{name}={text:.80}: {cause}"));
            match &**name {
                "time_limit" => time = Some(cli::parse_seconds(text).map_err(refused)?),
                "max_moves" => limits = limits.max_moves(cli::parse_whole(text).map_err(refused)?),
                "memory_limit" => wanted.memory = Some(cli::parse_size(text).map_err(refused)?),
                "threads" => wanted.threads = Some(cli::parse_count(text).map_err(refused)?),
                "seed" => options = options.seed(cli::parse_whole(text).map_err(refused)?),
                "gap" => options = options.gap(cli::parse_percent(text).map_err(refused)?),
                "algorithm" => {
                    options =
                        options.algorithm(choose(name, text, Algorithm::ALL, Algorithm::name)?)
                }
                _ => {
                    return Err(PyTypeError::new_err(format!(
                        "unexpected keyword argument '{name}'"
                    )));
                }
            }
        }
        let (threads, memory) = wanted.granted();
        let limits = time.into_iter().fold(limits, Limits::time);
        Ok(Self {
            time,
            options: options.threads(threads),
            limits: memory.into_iter().fold(limits, Limits::memory),
        })
    }
}

impl Settings {
    pub fn limits(&self, job: &Job) -> Limits {
        self.limits.clone().cancel(job.cancel.clone())
    }

    pub fn options(&self, job: &Job) -> Options {
        let (options, job) = (self.options.clone().limits(self.limits(job)), job.clone());
        options.on_progress(move |progress| job.report(progress))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Wanted {
    threads: Option<NonZeroUsize>,
    memory: Option<usize>,
}

/// The threads, and the solvers' memory if it is known.
type Granted = (usize, Option<usize>);

impl Wanted {
    fn granted(self) -> Granted {
        thread_local!(static LAST: Cell<Option<(Wanted, Instant, Granted)>> = const { Cell::new(None) });
        if let Some((wanted, time, granted)) = LAST.get()
            && wanted == self
            && time.elapsed() < RESOURCES_KEEP
        {
            return granted;
        }
        let threads = cli::threads(self.threads);
        let granted = (threads, cli::solvers_share(self.memory, threads));
        LAST.set(Some((self, Instant::now(), granted)));
        granted
    }
}

/// The one of `choices` that is called `name` in any letter case and with `-` and `_` alike, as the value of `keyword`.
pub fn choose<T: Copy>(
    keyword: &str,
    name: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> PyResult<T> {
    let plain = |name: &str| name.to_ascii_lowercase().replace('_', "-");
    let chosen = choices
        .iter()
        .copied()
        .find(|&choice| plain(name_of(choice)) == plain(name));
    chosen.ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().copied().map(name_of)).join(", ");
        bad_input(format!("{keyword}={name:.80}: expected one of {names}"))
    })
}

/// The keyword argument that set this limit.
pub fn keyword_of(stop: Stop) -> &'static str {
    match stop {
        Stop::Time => "time_limit",
        Stop::Memory => "memory_limit",
        _ => "progress",
    }
}
