//! The generators' error.

/// Why no puzzle of the kind asked for could be made.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(pub(super) String);

halfway_search::debug_as_display!(GenerateError);
