//! Standard output and error, signals, and the progress line.
//!
//! Output is buffered for speed. A watcher thread flushes it while a long case runs, draws the
//! progress line, and ends the process if a signal comes while it waits for input.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use halfway::{Cancel, Progress};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::{Exit, Failure};

const TICK: Duration = Duration::from_millis(50);
/// Shorter cases show no progress.
const PROGRESS_AFTER: Duration = Duration::from_millis(300);
/// A second signal this long after the first ends the process without waiting for the output.
const SECOND_SIGNAL_AFTER: Duration = Duration::from_secs(1);

/// A lock that outlives a panic, which `main` reports.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Console {
    output: Mutex<BufWriter<Stdout>>,
    /// `None` unless standard error is a terminal.
    progress: Option<Mutex<ProgressLine>>,
    cancelled: Arc<AtomicBool>,
    /// The last signal, and one that the watcher has not yet seen; 0 for none.
    signals: [Arc<AtomicUsize>; 2],
    /// Set while waiting for input, when all results are out.
    idle: AtomicBool,
    exit: Mutex<Exit>,
    /// Unfinished files.
    drafts: Mutex<Vec<PathBuf>>,
}

#[derive(Default)]
struct ProgressLine {
    /// The case, when it began, and how far it has come.
    latest: Option<(u64, Instant, Progress)>,
    is_shown: bool,
}

impl ProgressLine {
    fn erase(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }

    fn draw(&mut self) {
        if let Some((case, began, progress)) = self.latest.filter(|(_, began, _)| began.elapsed() >= PROGRESS_AFTER) {
            let best = progress.best.map_or_else(|| "none yet".into(), |best| best.to_string());
            let (bound, states, seconds) = (progress.lower_bound, progress.states, began.elapsed().as_secs_f64());
            let line = format!("\rcase {case}: bound {bound}, best plan {best}, {states} states, {seconds:.1} s\x1b[K");
            self.is_shown = io::stderr().write_all(line.as_bytes()).is_ok();
        }
    }
}

impl Console {
    pub fn start() -> Arc<Self> {
        let console = Arc::new(Self {
            output: Mutex::new(BufWriter::with_capacity(64 << 10, io::stdout())),
            progress: io::stderr().is_terminal().then(Mutex::default),
            cancelled: Arc::default(),
            signals: Default::default(),
            idle: AtomicBool::new(false),
            exit: Mutex::new(Exit::Decided),
            drafts: Mutex::default(),
        });
        let watched = Arc::clone(&console);
        // Without a watcher, signals keep their usual effect.
        if std::thread::Builder::new().spawn(move || watched.watch()).is_ok() {
            for signal in [SIGINT, SIGTERM] {
                for slot in &console.signals {
                    let _ = signal_hook::flag::register_usize(signal, Arc::clone(slot), signal as usize);
                }
                let _ = signal_hook::flag::register(signal, Arc::clone(&console.cancelled));
            }
        }
        console
    }

    /// Thrown by a signal, or when the run has failed.
    pub fn cancel(&self) -> Cancel {
        Arc::clone(&self.cancelled).into()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(SeqCst)
    }

    /// Makes the exit code at least this bad.
    pub fn record(&self, exit: Exit) {
        let mut worst = lock(&self.exit);
        *worst = exit.max(*worst);
    }

    /// Runs `write` with standard output to itself.
    pub fn write<T>(&self, write: impl FnOnce(&mut BufWriter<Stdout>) -> T) -> T {
        let _progress = self.clear_progress();
        write(&mut lock(&self.output))
    }

    pub fn flush(&self) -> io::Result<()> {
        self.write(Write::flush)
    }

    /// Writes a line to standard error, after the results before it.
    pub fn note(&self, message: &str) {
        self.write(|output| {
            let _ = output.flush();
            let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
        });
    }

    pub fn shows_progress(&self) -> bool {
        self.progress.is_some()
    }

    /// Of the cases under way, the line shows the first.
    pub fn set_progress(&self, case: u64, began: Instant, progress: Progress) {
        if let Some(mut line) = self.progress.as_ref().map(lock)
            && line.latest.is_none_or(|(shown, ..)| case <= shown)
        {
            line.latest = Some((case, began, progress));
        }
    }

    /// Has `draft` removed if a signal ends the process without unwinding.
    pub fn remove_at_exit(&self, draft: &Path) {
        lock(&self.drafts).push(draft.into());
    }

    pub fn while_idle<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.idle.store(true, SeqCst);
        let result = wait();
        self.idle.store(false, SeqCst);
        result
    }

    /// Flushes the output, reports any failure, and gives the exit code.
    pub fn finish(&self, outcome: Result<(), Failure>) -> Exit {
        // A failed flush also ends the input, so it is the cause of any failure to read.
        let outcome = self.flush().map_err(Failure::Output).and(outcome);
        let failure = match outcome {
            Ok(()) => None,
            // The reader has all that it wants.
            Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => None,
            Err(Failure::Output(error)) => Some((Exit::BadInput, format!("cannot write the output: {error}"))),
            Err(Failure::BadInput(message)) => Some((Exit::BadInput, message)),
            Err(Failure::Internal(cause)) => {
                Some((Exit::Internal, format!("internal fault, please report it: {cause}")))
            }
        };
        if let Some((exit, message)) = failure {
            self.note(&format!("error: {message}"));
            self.record(exit);
        }
        self.signal().unwrap_or_else(|| *lock(&self.exit))
    }

    fn signal(&self) -> Option<Exit> {
        Some(self.signals[0].load(SeqCst) as u8).filter(|&number| number != 0).map(Exit::Signal)
    }

    fn clear_progress(&self) -> Option<MutexGuard<'_, ProgressLine>> {
        let mut line = lock(self.progress.as_ref()?);
        line.erase();
        line.latest = None;
        Some(line)
    }

    fn watch(&self) {
        let mut first_signal: Option<Instant> = None;
        loop {
            std::thread::sleep(TICK);
            let is_repeat = self.signals[1].swap(0, SeqCst) != 0
                && first_signal.get_or_insert_with(Instant::now).elapsed() >= SECOND_SIGNAL_AFTER;
            if let Some(signal) = self.signal().filter(|_| is_repeat || self.idle.load(SeqCst)) {
                lock(&self.drafts).iter().for_each(|draft| _ = std::fs::remove_file(draft));
                std::process::exit(signal.code().into());
            }
            if let Ok(mut output) = self.output.try_lock() {
                // A failure stays in the buffer, for the next write to find.
                let _ = output.flush();
            }
            if let Some(Ok(mut line)) = self.progress.as_ref().map(Mutex::try_lock) {
                line.draw();
            }
        }
    }
}
