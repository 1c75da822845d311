//! The distance from every state to a goal.
//!
//! A table is read as a walker needs it: the distance at the start, and how each move changes it. That lets
//! a table on a plain grid take one bit a cell.

use halfway_search::limits::{Budget, Lease, Meter, Stop};

use super::bit_bfs::{BitBfs, BitTable, Tiles};
use crate::problem::{Graph, Location, State};

/// Stands for the distance of a state that has no way to the goal. Any true one is under half of it.
const NO_WAY: u32 = 1 << 30;

pub struct DistanceTable {
    pub at_start: u32,
    form: Form,
}

enum Form {
    Bits(BitTable),
    /// By state.
    Full(Vec<u32>),
}

impl DistanceTable {
    /// The table to the nearest of `goals`, on any graph.
    pub fn full(
        graph: &Graph,
        start: State,
        goals: &[State],
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        let distances = graph.predecessors().distances(goals, lease, meter)?;
        Ok(Self {
            at_start: distances[start as usize].min(NO_WAY),
            form: Form::Full(distances),
        })
    }

    /// From the start, if there is a way.
    pub fn distance(&self) -> Option<u32> {
        Some(self.at_start).filter(|&distance| distance < NO_WAY)
    }

    /// How the distance changes on the move from `from` to itself or a neighbour: -1 or more.
    #[inline(always)]
    pub fn change(&self, from: State, to: State) -> i32 {
        match &self.form {
            Form::Bits(table) => table.change(from, to),
            Form::Full(distances) => {
                let [from, to] = [from, to].map(|it| distances[it as usize].min(NO_WAY) as i32);
                to - from
            }
        }
    }

    /// The distance after a move, given the one before.
    #[inline(always)]
    pub fn after(&self, distance: u32, from: State, to: State) -> u32 {
        distance.wrapping_add_signed(self.change(from, to))
    }

    /// Whether there is no way to the goal from `state`, which the start leads to.
    #[inline(always)]
    pub fn is_trap(&self, state: State) -> bool {
        matches!(&self.form, Form::Full(distances) if distances[state as usize] >= NO_WAY)
    }
}

/// What all the tables on one graph share.
pub(super) struct Tables<'a> {
    graph: &'a Graph,
    tiles: Option<Tiles>,
}

/// Makes tables for one thread, each in the smallest form that the graph allows.
pub(super) struct Builder<'a> {
    graph: &'a Graph,
    bit_bfs: Option<BitBfs<'a>>,
    _lease: Lease,
}

impl<'a> Tables<'a> {
    pub fn new(graph: &'a Graph, lease: &mut Lease) -> Result<Self, Stop> {
        let tiles = graph
            .plain_grid()
            .map(|grid| Tiles::new(grid, lease))
            .transpose()?;
        Ok(Self { graph, tiles })
    }

    pub fn builder(&self, budget: &Budget) -> Result<Builder<'_>, Stop> {
        let mut lease = budget.empty_lease();
        let bit_bfs = self.tiles.as_ref().map(|it| BitBfs::new(it, &mut lease));
        Ok(Builder {
            graph: self.graph,
            bit_bfs: bit_bfs.transpose()?,
            _lease: lease,
        })
    }
}

impl Builder<'_> {
    /// A stop spoils the builder.
    pub fn table(
        &mut self,
        start: State,
        goal: Location,
        lease: &mut Lease,
        meter: &mut Meter<'_>,
    ) -> Result<DistanceTable, Stop> {
        let Some(bit_bfs) = &mut self.bit_bfs else {
            let goals = Vec::from_iter(self.graph.states_at(goal));
            return DistanceTable::full(self.graph, start, &goals, lease, meter);
        };
        let (table, distance) = bit_bfs.table([start, goal], lease, meter)?;
        Ok(DistanceTable {
            at_start: distance.unwrap_or(NO_WAY),
            form: Form::Bits(table),
        })
    }
}
