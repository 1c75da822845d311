//! The methods for the sum of costs. An agent's *delay* is its cost less its distance.
//!
//! Plans come from `annealing`, and `chains` improve the best. Bounds come from `tolls`; and `cores` and
//! `exact` each end with both a plan and its proof.

mod annealing;
mod chains;
mod cores;
mod crew;
mod cycle;
mod exact;
mod pages;
mod pathfinder;
#[cfg(test)]
mod tests;
mod tolls;
mod traffic;

pub(super) use annealing::Annealing;
pub(super) use chains::Chains;
pub(super) use cores::Cores;
pub(super) use crew::{Crew, Hand};
pub(super) use exact::Exact;
pub(super) use tolls::Tolls;
