//! The generators' error.

/// Why no puzzle of the kind asked for could be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(pub(super) String);
