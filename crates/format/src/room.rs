//! The memory that a reader may take. It asks before it builds anything that grows with its input.

use super::lines::SizeLimit;

const NAME: &str = "memory, which counts the input too";

/// Bytes that are not yet taken.
#[derive(Clone, Copy, Debug)]
pub struct Room(pub usize);

impl Room {
    pub const ANY: Self = Self(usize::MAX);

    /// The error is the cause, for the reader to show at its place in the file.
    pub(super) fn take(&mut self, bytes: usize) -> Result<(), String> {
        let cause = || format!("here the input is past the limit of {NAME}");
        self.0 = self.0.checked_sub(bytes).ok_or_else(cause)?;
        Ok(())
    }

    /// `limit`, unless less text than that fits here.
    pub(super) fn narrow(self, limit: SizeLimit) -> SizeLimit {
        match self.0 {
            bytes if bytes < limit.bytes => SizeLimit { bytes, name: NAME },
            _ => limit,
        }
    }
}
