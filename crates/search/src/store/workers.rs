//! Runs the stores' phases on one thread or several.
//!
//! Only `Search::threads` knows that a space is `Sync`. It records that knowledge as function
//! pointers, so that the rest of the search asks nothing of a space but `Space`.

use std::cell::OnceCell;
use std::sync::{Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::dense::Scan;
use super::phases::{Delivery, Frontier, Outbox};
use super::shard::Live;
use crate::Space;
use crate::limits::{Budget, Stop};
use crate::step::{Halt, Step, Tally};

/// A smaller frontier is expanded sooner than threads can be woken.
const MIN_PARALLEL_FRONTIER: u64 = 2048;

type Growth<S> = Result<(), Halt<<S as Space>::State>>;
type CollectAll<S> =
    fn(&ThreadPool, &Frontier<'_, S>, &mut [Outbox<<S as Space>::State>]) -> Result<(), Stop>;
type DeliverAll<S> =
    fn(&ThreadPool, &Step<'_, S>, &Live<'_>, &mut [Delivery<'_, <S as Space>::State>]) -> Growth<S>;
type ScanAll<S> = fn(&ThreadPool, &Scan<'_, S>, &mut [Tally]) -> Growth<S>;

pub(crate) struct Workers<S: Space>(Option<Team<S>>);

struct Team<S: Space> {
    threads: usize,
    /// Started when first needed; `None` inside if the system refused the threads.
    pool: OnceCell<Option<ThreadPool>>,
    collect: CollectAll<S>,
    deliver: DeliverAll<S>,
    scan: ScanAll<S>,
}

impl<S: Space> Workers<S> {
    pub fn one() -> Self {
        Self(None)
    }

    pub fn many(threads: usize) -> Self
    where
        S: Sync,
        S::State: Send + Sync,
    {
        Self((threads > 1).then(|| Team {
            threads,
            pool: OnceCell::new(),
            collect: |pool, frontier, outboxes| {
                share_out(pool, frontier.step.budget, outboxes, |outbox| {
                    outbox.collect(frontier)
                })
            },
            deliver: |pool, step, live, parts| {
                share_out(pool, step.budget, parts, |part| part.deliver(step, live))
            },
            scan: |pool, scan, tallies| {
                share_out(pool, scan.step.budget, tallies, |tally| scan.work(tally))
            },
        }))
    }

    /// How many threads should share a frontier of this size.
    pub(super) fn threads_for(&self, frontier: u64) -> usize {
        let wanted = self.0.as_ref().map_or(1, |team| team.threads);
        if frontier >= MIN_PARALLEL_FRONTIER && self.team(wanted).is_some() {
            wanted
        } else {
            1
        }
    }

    pub(super) fn collect(
        &self,
        frontier: &Frontier<'_, S>,
        outboxes: &mut [Outbox<S::State>],
    ) -> Result<(), Stop> {
        match self.team(outboxes.len()) {
            Some((team, pool)) => (team.collect)(pool, frontier, outboxes),
            None => outboxes
                .iter_mut()
                .try_for_each(|outbox| outbox.collect(frontier)),
        }
    }

    pub(super) fn deliver(
        &self,
        step: &Step<'_, S>,
        live: &Live<'_>,
        deliveries: &mut [Delivery<'_, S::State>],
        threads: usize,
    ) -> Growth<S> {
        match self.team(threads) {
            Some((team, pool)) => (team.deliver)(pool, step, live, deliveries),
            None => deliveries
                .iter_mut()
                .try_for_each(|delivery| delivery.deliver(step, live)),
        }
    }

    pub(super) fn scan(&self, scan: &Scan<'_, S>, tallies: &mut [Tally]) -> Growth<S> {
        match self.team(tallies.len()) {
            Some((team, pool)) => (team.scan)(pool, scan, tallies),
            None => tallies.iter_mut().try_for_each(|tally| scan.work(tally)),
        }
    }

    fn team(&self, threads: usize) -> Option<(&Team<S>, &ThreadPool)> {
        let team = self.0.as_ref().filter(|_| threads > 1)?;
        let pool = team.pool.get_or_init(|| {
            ThreadPoolBuilder::new()
                .num_threads(team.threads - 1)
                .build()
                .ok()
        });
        Some((team, pool.as_ref()?))
    }
}

/// Does `work` on every item, each taken by whichever thread is free, until one fails.
fn share_out<Item: Send, Error: Send>(
    pool: &ThreadPool,
    budget: &Budget,
    items: &mut [Item],
    work: impl Fn(&mut Item) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let shared = Mutex::new((items.iter_mut(), Ok(())));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next_item = || {
        if let (items, Ok(())) = &mut *lock() {
            items.next()
        } else {
            None
        }
    };
    on_every_thread(pool, budget, &|| {
        if let Err(error) = std::iter::from_fn(next_item).try_for_each(&work) {
            lock().1 = Err(error);
        }
    });
    shared
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .1
}

/// The calling thread works too. Not generic, so that the pool's code is compiled just once.
fn on_every_thread(pool: &ThreadPool, budget: &Budget, work: &(dyn Fn() + Sync)) {
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| budget.timing(work));
        work();
    });
}
