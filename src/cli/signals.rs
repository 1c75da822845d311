//! SIGINT, SIGTERM and SIGHUP, which cancel the work and leave time to write the result.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use crate::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;
use super::linux::{self, SignalState};
use keyboard::Keyboard;

/// The same on every Unix.
const SIGHUP: i32 = 1;

#[derive(Default)]
pub struct Signals {
    cancelled: Arc<AtomicBool>,
    /// 0 for none.
    last: Arc<AtomicUsize>,
    is_new: Arc<AtomicBool>,
    keyboard: OnceLock<Keyboard>,
}

impl Signals {
    /// Catches those that were not ignored at the start, as by `nohup` or a shell's `&`. Where that
    /// is not known, SIGHUP is left alone.
    pub fn catch(&self) {
        let SignalState {
            ignored,
            has_terminal,
        } = linux::signal_state().unwrap_or(SignalState {
            ignored: 1 << (SIGHUP - 1),
            has_terminal: true,
        });
        for signal in [SIGINT, SIGTERM, SIGHUP]
            .into_iter()
            .filter(|signal| ignored >> (signal - 1) & 1 == 0)
        {
            if signal == SIGINT && has_terminal {
                self.keyboard.get_or_init(Keyboard::watch);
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
    pub fn die_if_typed(&self) {
        if self.last() == Some(Exit::Signal(SIGINT as u8))
            && self.keyboard.get().is_some_and(|it| it.interrupted())
        {
            let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
        }
    }
}

#[cfg(target_os = "linux")]
mod keyboard {
    use std::sync::Mutex;

    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithRawSiginfo;

    /// The `si_code` of a signal from the terminal driver; see sigaction(2).
    const SI_KERNEL: i32 = 0x80;

    pub struct Keyboard(Option<Mutex<SignalsInfo<WithRawSiginfo>>>);

    impl Keyboard {
        pub fn watch() -> Self {
            Self(SignalsInfo::new([super::SIGINT]).ok().map(Mutex::new))
        }

        pub fn interrupted(&self) -> bool {
            self.0.iter().any(|signals| {
                crate::cli::lock::lock(signals)
                    .pending()
                    .any(|info| info.si_code == SI_KERNEL)
            })
        }
    }
}

/// Here it is not known who sent a signal.
#[cfg(not(target_os = "linux"))]
mod keyboard {
    pub struct Keyboard;

    impl Keyboard {
        pub fn watch() -> Self {
            Self
        }

        pub fn interrupted(&self) -> bool {
            cfg!(unix) && std::io::IsTerminal::is_terminal(&std::io::stderr())
        }
    }
}
