//! The number of the record format.

use serde::Deserialize;

use crate::InputError;
use crate::passage::Passage;

/// The version that is written, and the highest that is read.
pub(super) const FORMAT: u64 = 1;

/// A later format may differ anywhere, so its number explains a failure better than the failure does.
pub(super) fn parse<'a, T: Deserialize<'a>>(object: Passage<'a>) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let check_stated = || {
        object
            .parse()
            .map_or(Ok(()), |Version { format }| check(object, format))
    };
    object
        .parse()
        .or_else(|error| check_stated().and(Err(error)))
}

pub(super) fn check(object: Passage<'_>, format: u64) -> Result<(), InputError> {
    if (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    Err(object.error_at_key(
        "format",
        format!("this is format {format}, but this version reads format {FORMAT}"),
    ))
}
