//! Satisfiability and least hitting sets, under the limits of a search. halfway's solvers and its checker both trust these.

mod hitting_set;
mod solver;

pub use hitting_set::{Demand, HittingSets, Threshold};
pub use solver::{Lit, Sat};
