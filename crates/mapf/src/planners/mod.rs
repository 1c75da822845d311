//! The methods that find plans. A planner's failure is never a bound.
//!
//! `lacam` finds a first plan. All the others improve plans by the one loop in `reroute`, each with its own strategy:
//!
//! | Strategy | For | A route costs | The penalty for a conflict | Who is rerouted |
//! |---|---|---|---|---|
//! | `negotiation` | The makespan | Its moves, within a horizon | Grows where conflicts recur | Those in conflict |
//! | `schedule` | The sum | Its time | Rises from round to round | Those in conflict, and some others |
//! | `lns` | The sum | Its time | Rises along a chain | A delayed agent, and those that it displaces |
//! | `tidy` | A plan to show | Its time, and then its moves | Forbids it | Each in turn |

mod cycle;
pub mod horizons;
pub mod lacam;
pub mod lns;
pub mod negotiation;
mod pibt;
pub mod reroute;
pub mod schedule;
pub mod tidy;
