//! The states that one end has reached, each with the cheapest way to it so far.

use std::hash::Hash;

use crate::Space;
use crate::limits::{Budget, Lease, Stop};
use crate::store::{Index, Slots, hash_of};

const FIRST_CAPACITY: usize = 64;
/// Up to this many nodes, the table is small: it has slots that are at most a quarter full, and grows fourfold.
const SMALL_LEN: usize = 1 << 14;
/// The index takes no place that has this bit.
const OPEN: u32 = 1 << 31;

pub(crate) struct Table<State, W> {
    pub(super) nodes: Vec<Node<State, W>>,
    slots: Slots,
    /// Takes the place of the slots once the table is large.
    pub(super) index: Index,
    /// The number of nodes at which the index must grow.
    capacity: usize,
    lease: Lease,
}

pub(super) struct Node<State, W> {
    pub state: State,
    pub cost: W,
    /// The place of the node before, or its own at an end; and `OPEN` until it is expanded at this cost.
    link: u32,
}

impl<State, W> Node<State, W> {
    #[inline(always)]
    pub fn reach(&mut self, cost: W, parent: u32) {
        (self.cost, self.link) = (cost, parent | OPEN);
    }

    /// Returns whether it was open.
    #[inline(always)]
    pub fn close(&mut self) -> bool {
        let link = self.link;
        self.link &= !OPEN;
        link & OPEN != 0
    }
}

impl<State: Eq + Hash, W> Table<State, W> {
    pub(super) fn new(budget: &Budget) -> Result<Self, Stop> {
        let mut table = Self {
            nodes: Vec::new(),
            slots: Slots::default(),
            index: Index::default(),
            capacity: 0,
            lease: budget.empty_lease(),
        };
        table.enlarge(budget)?;
        Ok(table)
    }

    #[inline(always)]
    pub(super) fn is_small(&self) -> bool {
        self.capacity <= SMALL_LEN
    }

    /// The place of `state`, or else its vacancy.
    #[inline(always)]
    pub(super) fn find(&self, state: &State, hash: u64) -> Result<usize, usize> {
        match self.is_small() {
            true => self
                .slots
                .find(hash, &self.nodes, |node| node.state == *state),
            false => self
                .index
                .find(hash, |place| self.nodes[place].state == *state),
        }
    }

    /// Adds an open node where `find` found none.
    #[inline(always)]
    pub(super) fn add<S: Space<State = State>>(
        &mut self,
        (state, hash, vacancy): (State, u64, usize),
        (cost, parent): (W, u32),
        space: &S,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.lease.grow(space.heap_bytes(&state))?;
        match self.is_small() {
            true => self.slots.fill(vacancy, self.nodes.len()),
            false => self.index.fill(vacancy, hash, self.nodes.len()),
        }
        self.nodes.push(Node {
            state,
            cost,
            link: parent | OPEN,
        });
        if self.nodes.len() == self.capacity {
            self.enlarge(budget)
        } else {
            Ok(())
        }
    }

    /// The states from `place` back to an end.
    pub(super) fn trail(&self, place: usize) -> impl Iterator<Item = &State> {
        let parent = |&place: &usize| {
            Some((self.nodes[place].link & !OPEN) as usize).filter(|&parent| parent != place)
        };
        std::iter::successors(Some(place), parent).map(|place| &self.nodes[place].state)
    }

    #[cold]
    fn enlarge(&mut self, budget: &Budget) -> Result<(), Stop> {
        let len = self.nodes.len();
        self.capacity = if len < SMALL_LEN {
            FIRST_CAPACITY.max(4 * len)
        } else {
            len + len / 2
        };
        self.lease.reserve(&mut self.nodes, self.capacity - len)?;
        if self.is_small() {
            let states = self.nodes.iter().map(|node| &node.state);
            return self
                .slots
                .rebuild(4 * self.capacity, states, &mut self.lease, budget);
        }
        self.slots.clear(&mut self.lease);
        self.index
            .reset(self.capacity, self.capacity, &mut self.lease)?;
        let mut meter = budget.meter();
        let runs = (0..).step_by(SMALL_LEN).zip(self.nodes.chunks(SMALL_LEN));
        self.index.refill(runs.map(|(first_place, nodes)| {
            meter.spend(nodes.len() as u64)?;
            Ok((first_place, nodes.iter().map(|node| hash_of(&node.state))))
        }))
    }
}

/// The least cost from the starts to each state. See [`Search::distances`](crate::Search::distances).
pub struct Distances<'a, S: Space> {
    space: &'a S,
    table: Table<S::State, u64>,
}

impl<'a, S: Space> Distances<'a, S> {
    pub(crate) fn new(space: &'a S, table: Table<S::State, u64>) -> Self {
        Self { space, table }
    }

    /// The distance to `state`, if it was reached.
    pub fn get(&self, state: &S::State) -> Option<u64> {
        let class = self.space.canonical(state.clone());
        let place = self.table.find(&class, hash_of(&class)).ok()?;
        Some(self.table.nodes[place].cost)
    }

    /// Each state that was reached and its distance, in no set order. Symmetric states come once.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&S::State, u64)> {
        self.table.nodes.iter().map(|node| (&node.state, node.cost))
    }
}

impl<S: Space<State: std::fmt::Debug>> std::fmt::Debug for Distances<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}
