//! Reads cases ahead on a thread of its own, so that no answer waits for more input.

use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};

use super::case::{self, Reading};
use super::process::{Busy, Process};

/// Cases that wait to be solved are few enough to stay in the cache.
const MAX_WAITING: usize = 512;
/// Nothing is read past a larger case until it is answered, so those that wait take little memory.
const SMALL_BYTES: usize = 2 << 10;

pub type Cases = Box<dyn Iterator<Item = Reading> + Send>;

/// To be kept until its case is answered.
pub struct Ticket {
    _busy: Busy,
    _holds_reader: Option<Sender<()>>,
}

pub struct Feed(Receiver<(Reading, Ticket)>);

impl Feed {
    /// Gives `cases` back if the system refuses a thread.
    pub fn start(cases: Cases, process: &'static Process) -> Result<Self, Cases> {
        let ((hand_over, take_over), (sender, receiver)) =
            (channel::<Cases>(), sync_channel(MAX_WAITING));
        // Never joined, since it may wait for input after the run has ended.
        let _ = std::thread::Builder::new().spawn(move || {
            for reading in take_over.recv().into_iter().flatten() {
                let bytes = reading
                    .as_ref()
                    .map_or_else(|(id, _)| id.as_ref().map_or(0, String::len), case::bytes);
                let (holds_reader, answered) = (bytes > SMALL_BYTES).then(channel).unzip();
                if sender
                    .send((
                        reading,
                        Ticket {
                            _busy: process.busy(),
                            _holds_reader: holds_reader,
                        },
                    ))
                    .is_err()
                {
                    return;
                }
                answered.iter().for_each(|answered| _ = answered.recv());
            }
        });
        hand_over
            .send(cases)
            .map(|()| Self(receiver))
            .map_err(|unsent| unsent.0)
    }
}

/// Waits for one case, and takes with it those that are ready.
impl Iterator for Feed {
    type Item = (Vec<Reading>, Vec<Ticket>);

    fn next(&mut self) -> Option<Self::Item> {
        Some(
            std::iter::once(self.0.recv().ok()?)
                .chain(self.0.try_iter().take(MAX_WAITING - 1))
                .unzip(),
        )
    }
}
