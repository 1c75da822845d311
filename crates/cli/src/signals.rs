//! SIGINT, SIGTERM and SIGHUP, which cancel the work and leave time to write the result.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use halfway_search::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;

/// The same on every Unix.
const SIGHUP: i32 = 1;

#[derive(Default)]
pub struct Signals {
    cancelled: Arc<AtomicBool>,
    /// 0 for none.
    last: Arc<AtomicUsize>,
    is_new: Arc<AtomicBool>,
    was_interrupted: Arc<AtomicBool>,
}

impl Signals {
    /// Catches those that were not ignored at the start, as by `nohup` or a shell's `&`. Where that
    /// is not known, SIGHUP is left alone.
    pub fn catch(&self) {
        // Past `ulimit -f`, a write then fails like any other, and its draft is removed.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
        for signal in [SIGINT, SIGTERM, SIGHUP]
            .into_iter()
            .filter(|signal| ignored >> (signal - 1) & 1 == 0)
        {
            if signal == SIGINT {
                let _ = flag::register(signal, Arc::clone(&self.was_interrupted));
            }
            let _ = flag::register_usize(signal, Arc::clone(&self.last), signal as usize);
            let _ = flag::register(signal, Arc::clone(&self.is_new));
            let _ = flag::register(signal, Arc::clone(&self.cancelled));
        }
    }

    /// Thrown by a signal, or when the run has failed.
    pub fn cancel(&self) -> Cancel {
        Arc::clone(&self.cancelled).into()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(SeqCst)
    }

    pub fn last(&self) -> Option<Exit> {
        Some(self.last.load(SeqCst) as u8)
            .filter(|&number| number != 0)
            .map(Exit::Signal)
    }

    /// Whether a signal has come since this was last asked.
    pub fn take_new(&self) -> bool {
        self.is_new.swap(false, SeqCst)
    }

    /// A shell stops its loop after Ctrl-C only if the child dies by that signal.
    pub fn die_if_interrupted(&self) {
        if cfg!(unix) && self.was_interrupted.load(SeqCst) {
            let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
        }
    }
}

/// Bit `n - 1` is set if signal `n` is ignored. Only Linux tells, since asking `sigaction` would need `unsafe`.
fn ignored_signals() -> Option<u64> {
    // The file claims to be empty, so `fs::read_to_string` would take it a few bytes at a time.
    let mut stat = [0; 1024];
    let length = File::open("/proc/self/stat").ok()?.read(&mut stat).ok()?;
    // It is field 33 of proc_pid_stat(5). The second is a name in brackets, which may hold spaces.
    let stat = String::from_utf8_lossy(&stat[..length]);
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields.nth(33 - 3)?.parse().ok()
}
