//! Cheapest routes through space and time, under whatever prices a method sets.

mod counts;
mod router;
mod strips;

pub(super) use counts::{Counts, each_mark, holders_in, meetings};
pub(super) use router::{Router, StripTolls, Tariff};
pub(super) use strips::{LANES, Nearness, Side, Strips};
