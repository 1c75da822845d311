//! One end of a search by cost.
//!
//! Once it is large, its time goes to cache misses, so it expands several states at once, and fetches what their neighbours
//! will need before it looks at any. A state may thus be expanded too soon; if a cheaper way to it turns up,
//! it is opened again, as A* must do anyway under a bound that is not consistent.

use smallvec::SmallVec;

use super::queue::{Entry, Queue};
use super::table::Table;
use super::{Halt, Word};
use crate::limits::{Budget, Lease, Meter, Stop};
use crate::prefetch::prefetch;
use crate::space::sealed::Sealed;
use crate::step::{EXPANSION_WORK, GoalTest, Side};
use crate::store::hash_of;
use crate::{Sink, Space};

const MAX_BATCH: usize = 64;
/// A batch is at most this small a part of the open list, so that few states come too soon;
const OPEN_PER_BATCHED: usize = 64;
/// and of the states reached under lower keys, since among equal keys A* may need only one path.
const EARLIER_PER_BATCHED: usize = 1024;

/// What both ends know.
pub(super) struct Race<'a, S: Space> {
    pub space: &'a S,
    pub budget: &'a Budget,
    pub meter: Meter<'a>,
    pub is_goal: Option<GoalTest<'a, S::State>>,
    /// Whether the forward end adds the space's bound to its keys.
    pub uses_bound: bool,
    /// Whether any such bound was above zero.
    pub is_informed: bool,
    /// Only cheaper paths are wanted: it is the cost of the best so far, if there is one.
    pub ceiling: u64,
    /// Where the best path's halves end in each side's table. A goal that was tested is in only the first.
    pub best: Option<[Option<usize>; 2]>,
}

pub(super) struct Front<State, W> {
    side: Side,
    pub table: Table<State, W>,
    queue: Queue<W>,
    /// The highest floor of the queue so far, and the number of states when that was reached.
    plateau: (u64, usize),
    /// Each with the place that most likely holds its state. Empty between batches.
    offers: Vec<(Offer<State>, usize)>,
    lease: Lease,
}

struct Offer<State> {
    state: State,
    hash: u64,
    cost: u64,
    parent: u32,
}

impl<State: Clone + Eq + std::hash::Hash, W: Word> Front<State, W> {
    pub fn new<S: Space<State = State>>(
        side: Side,
        ends: &[State],
        other: Option<&Table<State, W>>,
        race: &mut Race<'_, S>,
    ) -> Result<Self, Halt> {
        let (table, queue) = (Table::new(race.budget)?, Queue::new(race.budget));
        let mut front = Self {
            side,
            table,
            queue,
            plateau: (0, 0),

            offers: Vec::new(),
            lease: race.budget.empty_lease(),
        };
        for end in ends {
            race.meter.spend(4)?;
            let (state, parent) = (
                race.space.canonical(end.clone()),
                front.table.nodes.len() as u32,
            );
            front.relax(
                Offer {
                    hash: hash_of(&state),
                    state,
                    cost: 0,
                    parent,
                },
                other,
                race,
            )?;
        }
        Ok(front)
    }

    /// The lowest key of an open state; `u64::MAX` if there is none.
    #[inline(always)]
    pub fn floor(&mut self) -> Result<u64, Stop> {
        let floor = self.queue.floor()?;
        if floor > self.plateau.0 {
            self.plateau = (floor, self.table.nodes.len());
        }
        Ok(floor)
    }

    /// Expands some open states, less those from which the `other` end, which has closed all within `radius`, is
    /// too far. Returns how many came out, and whether `radius` says more of the last than its bound does.
    #[inline(always)]
    pub fn advance<S: Space<State = State>>(
        &mut self,
        other: Option<&Table<State, W>>,
        radius: u64,
        race: &mut Race<'_, S>,
    ) -> Result<(usize, bool), Halt> {
        if self.table.is_small() {
            let Some(entry) = self.queue.pop()? else {
                return Ok((0, false));
            };
            return Ok((1, self.expand::<S, false>(entry, other, radius, race)?));
        }
        self.advance_batch(other, radius, race)
    }

    fn advance_batch<S: Space<State = State>>(
        &mut self,
        other: Option<&Table<State, W>>,
        radius: u64,
        race: &mut Race<'_, S>,
    ) -> Result<(usize, bool), Halt> {
        let len = (self.queue.len() / OPEN_PER_BATCHED)
            .min(self.plateau.1 / EARLIER_PER_BATCHED)
            .clamp(1, MAX_BATCH);
        let mut batch = SmallVec::<[_; MAX_BATCH]>::new();
        while batch.len() < len
            && let Some(entry) = self.queue.pop()?
        {
            prefetch(&self.table.nodes[entry.1 as usize]);
            batch.push(entry);
        }
        let mut radius_helps = false;
        for &entry in &batch {
            radius_helps = self.expand::<S, true>(entry, other, radius, race)?;
        }
        let mut offers = std::mem::take(&mut self.offers);
        for (offer, guess) in &mut offers {
            *guess = self.table.index.guess(offer.hash, 0);
            prefetch(&self.table.nodes[*guess]);
        }
        for (offer, guess) in offers.drain(..) {
            self.lease.shrink(race.space.heap_bytes(&offer.state));
            let guess = &self.table.nodes[guess];
            if (guess.cost.into() > offer.cost) | (guess.state != offer.state) {
                race.meter.spend(8)?;
                self.relax(offer, other, race)?;
            }
        }
        self.offers = offers;
        Ok((len, radius_helps))
    }

    /// Offers the neighbours of an entry's state, unless it is closed or of no use. Returns whether `radius` says more of it than its bound does.
    #[inline(always)]
    fn expand<S: Space<State = State>, const DEFERS: bool>(
        &mut self,
        (key, place): Entry<W>,
        other: Option<&Table<State, W>>,
        radius: u64,
        race: &mut Race<'_, S>,
    ) -> Result<bool, Halt> {
        let node = &mut self.table.nodes[place as usize];
        let (key, cost): (u64, u64) = (key.into(), node.cost.into());
        if key.max(cost.saturating_add(radius)) < race.ceiling && node.close() {
            race.meter.spend(EXPANSION_WORK)?;
            let (state, space, side) = (node.state.clone(), race.space, self.side);
            let mut sink = Collector::<S, W, DEFERS> {
                front: self,
                other,
                race,
                from: (cost, place),
                flow: Ok(()),
            };
            match side {
                Side::Forward => space.successors(&state, &mut sink),
                Side::Backward => space.predecessors(&state, &mut sink),
            }
            sink.flow?;
        }
        Ok(key <= cost.saturating_add(radius))
    }

    /// Keeps an offer for the end of the batch, and starts to fetch what it will need.
    #[inline(always)]
    fn defer<S: Space<State = State>>(
        &mut self,
        offer: Offer<State>,
        other: Option<&Table<State, W>>,
        space: &S,
    ) -> Result<(), Halt> {
        self.table.index.prefetch(offer.hash);
        if let Some(other) = other.filter(|other| !other.is_small()) {
            other.index.prefetch(offer.hash);
        }
        self.lease.grow(space.heap_bytes(&offer.state))?;
        self.lease.reserve(&mut self.offers, 1)?;
        self.offers.push((offer, 0));
        Ok(())
    }

    /// Opens a state if this is the cheapest way to it so far.
    #[inline(always)]
    fn relax<S: Space<State = State>>(
        &mut self,
        offer: Offer<State>,
        other: Option<&Table<State, W>>,
        race: &mut Race<'_, S>,
    ) -> Result<(), Halt> {
        match self.table.find(&offer.state, offer.hash) {
            Ok(place) if self.table.nodes[place].cost.into() <= offer.cost => Ok(()),
            found => self.open(offer, found, other, race),
        }
    }

    /// Opens a state where it was `found` or belongs, if it may lead to a path that is wanted.
    #[inline(always)]
    fn open<S: Space<State = State>>(
        &mut self,
        Offer {
            state,
            hash,
            cost,
            parent,
        }: Offer<State>,
        found: Result<usize, usize>,
        other: Option<&Table<State, W>>,
        race: &mut Race<'_, S>,
    ) -> Result<(), Halt> {
        let is_forward = self.side == Side::Forward;
        let bound = if is_forward && race.uses_bound {
            race.space.cost_to_goal(&state)
        } else {
            0
        };
        race.is_informed |= bound > 0;
        let key = cost.saturating_add(bound);
        if key >= race.ceiling {
            return Ok(());
        }
        let (Ok(key), Ok(narrow_cost)) = (W::try_from(key), W::try_from(cost)) else {
            return Err(Halt::Overflow);
        };
        let place = *found.as_ref().unwrap_or(&self.table.nodes.len());
        let rest = match other {
            Some(other) => other
                .find(&state, hash)
                .ok()
                .map(|there| (other.nodes[there].cost.into(), Some(there))),
            None => race
                .is_goal
                .is_some_and(|is_goal| is_goal(&state))
                .then_some((0, None)),
        };
        if let Some((rest, there)) = rest.filter(|&(rest, _)| cost + rest < race.ceiling) {
            race.ceiling = cost + rest;
            race.best = Some(if is_forward {
                [Some(place), there]
            } else {
                [there, Some(place)]
            });
        }
        match found {
            Ok(place) => self.table.nodes[place].reach(narrow_cost, parent),
            Err(vacancy) => self.table.add(
                (state, hash, vacancy),
                (narrow_cost, parent),
                race.space,
                race.budget,
            )?,
        }
        Ok(self.queue.push((key, place as u32))?)
    }
}

/// The sink that spaces see during a search by cost.
struct Collector<'a, 'b, S: Space, W, const DEFERS: bool> {
    front: &'a mut Front<S::State, W>,
    other: Option<&'a Table<S::State, W>>,
    race: &'a mut Race<'b, S>,
    /// The cost and the place of the state that is expanded.
    from: (u64, u32),
    flow: Result<(), Halt>,
}

impl<S: Space, W, const DEFERS: bool> Sealed for Collector<'_, '_, S, W, DEFERS> {}

impl<S: Space, W: Word, const DEFERS: bool> Sink<S::State> for Collector<'_, '_, S, W, DEFERS> {
    #[inline(always)]
    fn push(&mut self, state: S::State) {
        self.push_costing(state, 1);
    }

    #[inline(always)]
    fn push_costing(&mut self, state: S::State, cost: u32) {
        if self.flow.is_ok() {
            let state = self.race.space.canonical(state);
            let offer = Offer {
                hash: hash_of(&state),
                state,
                cost: self.from.0 + u64::from(cost),
                parent: self.from.1,
            };
            self.flow = match DEFERS {
                true => self.front.defer(offer, self.other, self.race.space),
                false => self.front.relax(offer, self.other, self.race),
            };
        }
    }

    #[inline(always)]
    fn is_stopped(&mut self) -> bool {
        self.flow = self.flow.and_then(|()| Ok(self.race.meter.spend(4)?));
        self.flow.is_err()
    }

    fn moves_left(&mut self) -> Option<u32> {
        None
    }
}
