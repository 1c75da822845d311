//! The life of the process: what all its threads share, and how it ends.
//!
//! A watcher thread refreshes the console while a long case runs, and ends the process if a signal
//! comes while there is nothing to do but wait for input.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::console::Console;
use super::exit::{Exit, Failure};
use super::lock::lock;
use super::output::Claims;
use super::signals::Signals;

const TICK: Duration = Duration::from_millis(50);
/// A second signal this long after the first ends the process without waiting for the output.
const SECOND_SIGNAL_AFTER: Duration = Duration::from_secs(1);

pub struct Process {
    pub console: Console,
    pub signals: Signals,
    /// One for the reader, unless it waits for input, and one for each [`Busy`].
    jobs: AtomicUsize,
    exit: Mutex<Exit>,
    claims: Mutex<Claims>,
    /// Unfinished files.
    drafts: Mutex<Vec<PathBuf>>,
}

/// While this lives, a signal waits for a result to be written.
pub struct Busy(&'static Process);

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.jobs.fetch_sub(1, SeqCst);
    }
}

impl Process {
    pub fn start() -> &'static Self {
        let process: &'static Self = Box::leak(Box::new(Self {
            console: Console::new(),
            signals: Signals::default(),
            jobs: AtomicUsize::new(1),
            exit: Mutex::new(Exit::Decided),
            claims: Mutex::new(Claims::new()),
            drafts: Mutex::default(),
        }));
        if std::thread::Builder::new()
            .spawn(|| process.watch())
            .is_ok()
        {
            process.signals.catch();
        }
        process
    }

    /// Makes the exit code at least this bad.
    pub fn record(&self, exit: Exit) {
        let mut worst = lock(&self.exit);
        *worst = exit.max(*worst);
    }

    pub fn claims(&self) -> MutexGuard<'_, Claims> {
        lock(&self.claims)
    }

    /// Runs `job`, which not even a second signal cuts short.
    pub fn unbroken<T>(&self, job: impl FnOnce() -> T) -> T {
        let _drafts = lock(&self.drafts);
        job()
    }

    /// Has `draft` removed if a signal ends the process without unwinding.
    pub fn remove_at_exit(&self, draft: &Path) {
        lock(&self.drafts).push(draft.into());
    }

    pub fn busy(&'static self) -> Busy {
        self.jobs.fetch_add(1, SeqCst);
        Busy(self)
    }

    /// Runs `wait`, which may never return, once all results so far are out.
    pub fn wait_for_input<T>(&self, wait: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        if self.signals.is_cancelled() || self.console.flush().is_err() {
            return Err(io::Error::other("the run has ended"));
        }
        self.jobs.fetch_sub(1, SeqCst);
        let result = wait();
        self.jobs.fetch_add(1, SeqCst);
        result
    }

    /// `source`, each read of which is a [wait for input](Self::wait_for_input).
    pub fn patient(&'static self, source: impl Read + Send) -> impl Read + Send {
        struct Patient<R>(&'static Process, R);

        impl<R: Read> Read for Patient<R> {
            fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
                self.0.wait_for_input(|| self.1.read(buffer))
            }
        }
        Patient(self, source)
    }

    /// Flushes the output, reports any failure, and gives the exit code.
    pub fn finish(&self, outcome: Result<(), Failure>) -> Exit {
        // A failed flush also ends the input, so it is the cause of any failure to read.
        if let Err(failure) = self.console.flush().map_err(Failure::Output).and(outcome)
            && !failure.is_closed_pipe()
        {
            self.console.note(&format!("error: {failure}"));
            self.record(failure.exit());
        }
        self.signals.die_if_interrupted();
        self.signals.last().unwrap_or_else(|| *lock(&self.exit))
    }

    fn watch(&self) {
        let mut first_signal: Option<Instant> = None;
        loop {
            std::thread::sleep(TICK);
            let is_repeat = self.signals.take_new()
                && first_signal.get_or_insert_with(Instant::now).elapsed() >= SECOND_SIGNAL_AFTER;
            if let Some(signal) = self
                .signals
                .last()
                .filter(|_| is_repeat || self.jobs.load(SeqCst) == 0)
            {
                let drafts = lock(&self.drafts);
                drafts.iter().for_each(|it| _ = std::fs::remove_file(it));
                self.signals.die_if_interrupted();
                std::process::exit(signal.code().into());
            }
            self.console.refresh();
        }
    }
}
