//! Runs slow work without the interpreter's lock, and stays alert to Ctrl-C meanwhile.
//!
//! Python handles signals only on its main thread, and only when asked. So the work gets a thread of
//! its own, which never touches the interpreter, while the caller's thread waits and asks.

use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use halfway::{Cancel, Progress};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

const TICK: Duration = Duration::from_millis(50);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// What the work and its caller share.
#[pyclass(frozen, module = "_halfway.native")]
#[derive(Clone, Default)]
pub struct Job {
    pub cancel: Cancel,
    progress: Arc<Mutex<Progress>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn stop(&self) {
        self.cancel.cancel();
    }

    fn progress(&self) -> (u32, Option<u32>, Option<u64>, Option<u64>, u64) {
        let it = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        (
            it.lower_bound,
            it.best,
            it.sum_lower_bound,
            it.best_sum,
            it.states,
        )
    }
}

impl Job {
    pub fn report(&self, progress: Progress) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }

    /// Runs `work`. An exception from a signal comes out at once: the work is cancelled, and left to wind up by itself.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, mut receiver) = mpsc::sync_channel(1);
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || _ = sender.send(work()))?;
        loop {
            // A receiver may be sent to another thread, but not shared with one.
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(TICK)) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Disconnected) => return Err(internal_fault("a panic")),
                Err(RecvTimeoutError::Timeout) => {}
            }
            py.check_signals().inspect_err(|_| self.stop())?;
        }
    }
}

/// Runs work that has no progress to tell of.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    Job::default().run(py, work)
}

pub fn internal_fault(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(format!("internal fault, please report it: {cause}"))
}
