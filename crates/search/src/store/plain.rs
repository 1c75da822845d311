//! The store in which every search begins: a list of states, and a sparse table of their places.
//!
//! It is the quickest while it fits the nearer caches, and costs next to nothing for each layer.
//! A state costs its own size and, once there are many, 8 to 16 bytes more. It takes up to 2^30.

use std::hash::Hash;
use std::ops::Range;

use super::hash::{hash_of, is_among};
use super::slots::Slots;
use crate::Space;
use crate::limits::{Budget, Lease, Stop};
use crate::step::{Halt, Side, Step, Tally};

const FIRST_SLOTS: usize = 256;
/// A smaller table is kept three quarters empty and grows fourfold; a larger one, half and twofold.
const SPARSE_SLOTS: usize = 1 << 16;

pub(super) struct Plain<State> {
    states: Vec<State>,
    slots: Slots,
    /// The number of states at which the table must grow.
    capacity: usize,
    /// For each side and depth, the places of that layer.
    layers: [Vec<Range<usize>>; 2],
    lease: Lease,
}

impl<State: Clone + Eq + Hash> Plain<State> {
    pub fn new(budget: &Budget) -> Result<Self, Stop> {
        let (mut lease, capacity) = (budget.empty_lease(), FIRST_SLOTS / 4);
        let (states, mut slots) = (lease.vec(capacity)?, Slots::default());
        slots.rebuild(FIRST_SLOTS, states.iter(), &mut lease, budget)?;
        Ok(Self {
            states,
            slots,
            capacity,
            layers: [lease.vec(16)?, lease.vec(16)?],
            lease,
        })
    }

    pub fn len(&self) -> u64 {
        self.states.len() as u64
    }

    pub fn depths(&self, side: Side) -> Range<u32> {
        0..self.layers[side as usize].len() as u32
    }

    pub fn layer(&self, side: Side, depth: u32) -> &[State] {
        &self.states[self.places(side, depth)]
    }

    pub fn holds(&self, state: &State, side: Side, depth: u32) -> bool {
        self.find(state)
            .is_ok_and(|place| self.places(side, depth).contains(&place))
    }

    /// Makes `states` the first layer of a side.
    pub fn seed<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        states: &[State],
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let mut meter = step.budget.meter();
        self.add_layer(step.side, tally, |store, opposite, tally| {
            states.iter().try_for_each(|state| {
                meter.spend(4)?;
                store.offer(state.clone(), step, opposite, tally)
            })
        })
    }

    pub fn grow<S: Space<State = State>>(
        &mut self,
        step: &Step<'_, S>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let ((side, depth), mut meter) = (step.source(), step.budget.meter());
        self.add_layer(step.side, tally, |store, opposite, tally| {
            store.places(side, depth).try_for_each(|place| {
                step.neighbours(
                    &store.states[place].clone(),
                    &mut meter,
                    tally,
                    #[inline(always)]
                    |neighbour, tally| store.offer(neighbour, step, opposite, tally),
                )
            })
        })
    }

    /// `fill` is told the places of the other side's newest layer: to find a state there is to meet it.
    #[inline(always)]
    fn add_layer(
        &mut self,
        side: Side,
        tally: &mut Tally,
        fill: impl FnOnce(&mut Self, &Range<usize>, &mut Tally) -> Result<(), Halt<State>>,
    ) -> Result<(), Halt<State>> {
        self.lease.reserve(&mut self.layers[side as usize], 1)?;
        let (first, opposite) = (
            self.states.len(),
            self.layers[side.other() as usize].last().cloned(),
        );
        let growth = fill(self, &opposite.unwrap_or_default(), tally);
        self.layers[side as usize].push(first..self.states.len());
        tally.added = (self.states.len() - first) as u64;
        growth
    }

    #[inline(always)]
    fn offer<S: Space<State = State>>(
        &mut self,
        state: State,
        step: &Step<'_, S>,
        opposite: &Range<usize>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        let state = step.space.canonical(state);
        match self.find(&state) {
            Ok(place) if is_among(place, opposite) => Err(Halt::Met(state)),
            Ok(_) => Ok(()),
            Err(slot) => self.add(state, slot, step, tally),
        }
    }

    /// Out of line, so that the loop over repeats keeps its state in registers.
    #[inline(never)]
    fn add<S: Space<State = State>>(
        &mut self,
        state: State,
        slot: usize,
        step: &Step<'_, S>,
        tally: &mut Tally,
    ) -> Result<(), Halt<State>> {
        if step.admits(&state, tally)? {
            self.lease.grow(step.space.heap_bytes(&state))?;
            self.slots.fill(slot, self.states.len());
            self.states.push(state);
            if self.states.len() == self.capacity {
                self.enlarge(step.budget)?;
            }
        }
        Ok(())
    }

    /// The place of `state`, or else the slot that it would take.
    #[inline(always)]
    fn find(&self, state: &State) -> Result<usize, usize> {
        self.slots
            .find(hash_of(state), &self.states, |found| found == state)
    }

    #[cold]
    fn enlarge(&mut self, budget: &Budget) -> Result<(), Stop> {
        let factor = if self.slots.len() < SPARSE_SLOTS {
            4
        } else {
            2
        };
        let len = self.slots.len().checked_mul(factor).ok_or(Stop::Memory)?;
        self.slots.clear(&mut self.lease);
        self.capacity = len / factor;
        let more = self.capacity - self.states.len();
        self.lease.reserve(&mut self.states, more)?;
        self.slots
            .rebuild(len, self.states.iter(), &mut self.lease, budget)
    }

    fn places(&self, side: Side, depth: u32) -> Range<usize> {
        self.layers[side as usize][depth as usize].clone()
    }
}
