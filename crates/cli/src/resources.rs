//! The threads and the memory that the flags and the system allow.

use std::num::NonZeroUsize;

use halfway_model::Options;
use halfway_search::{Limits, Progress};

use super::args::ResourceArgs;
use super::memory;
use super::process::Process;

/// More threads than this would only take memory.
const MAX_THREADS: usize = 256;

pub struct Resources {
    pub threads: usize,
    /// For the solvers; `None` if it is unknown.
    pub memory: Option<usize>,
}

impl Resources {
    pub fn new(args: &ResourceArgs) -> Self {
        let threads = threads(args.threads);
        Self {
            threads,
            memory: memory::for_command(args.memory_limit, threads),
        }
    }
}

/// Those that are `wanted`, or by default one for each core.
pub fn threads(wanted: Option<NonZeroUsize>) -> usize {
    let threads = wanted.or_else(|| std::thread::available_parallelism().ok());
    threads.map_or(1, usize::from).min(MAX_THREADS)
}

/// Runs the only search of a command, with all that `args` allow.
pub fn search_once<T>(
    args: &ResourceArgs,
    max_moves: Option<u32>,
    process: &'static Process,
    search: impl FnOnce(Options) -> T,
) -> T {
    let Resources { threads, memory } = Resources::new(args);
    let limits = limits(process, max_moves, args.time_limit, memory);
    with_progress(
        Options::new().threads(threads).limits(limits),
        1,
        process,
        search,
    )
}

pub fn limits(
    process: &Process,
    max_moves: Option<u32>,
    time: Option<std::time::Duration>,
    memory: Option<usize>,
) -> Limits {
    let limits = Limits::new().cancel(process.signals.cancel());
    let limits = max_moves.into_iter().fold(limits, Limits::max_moves);
    let limits = time.into_iter().fold(limits, Limits::time);
    memory.into_iter().fold(limits, Limits::memory)
}

/// Runs `search` with its progress on the terminal, as that of case `number`.
pub fn with_progress<T>(
    options: Options,
    number: u64,
    process: &'static Process,
    search: impl FnOnce(Options) -> T,
) -> T {
    let Some(line) = &process.console.progress else {
        return search(options);
    };
    line.update(number, Progress::default());
    let answer = search(options.on_progress(move |progress| line.update(number, progress)));
    line.end(number);
    answer
}
