//! What a caller allows, and the accounts that hold running work to it. Everything else stands on this.

mod allowance;
mod budget;
mod parallel;

pub use allowance::{Cancel, Limits, LimitsExt, Stop};
pub use budget::{Budget, Lease, Meter};
pub use parallel::in_parallel;
