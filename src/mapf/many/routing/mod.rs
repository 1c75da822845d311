//! Cheapest routes through space and time, under whatever prices a method sets.

mod router;
mod strips;

pub(super) use router::{Router, Tariff};
pub(super) use strips::{LANES, Nearness, Side, Strips};
