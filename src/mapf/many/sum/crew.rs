//! How two threads share the rounds of one annealing. Each has its own copy of the traffic, takes
//! agents from one queue, and posts their new routes to the other.
//!
//! Invariant: once both have read their post, they hold the same routes. Only the leader ends rounds and
//! offers plans, which it checks on its own copy, so a late route can never make a plan illegal.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::board::Node;
use crate::mapf::route::Route;

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// Whether it may have been in conflict at the end of the last round.
    pub is_unsettled: bool,
    /// The reroutings in a row that a conflict has forced.
    pub streak: u32,
    /// What its route paid beyond its steps, in steps.
    pub paid: u32,
}

/// What the assistant needs to know of a round.
pub(super) struct Terms {
    pub price: u16,
    /// Of the agents without a conflict, those to reroute.
    pub share: f64,
    pub history: Vec<(Node, usize, u16)>,
}

#[derive(Default)]
pub(super) struct Post {
    /// By agent; a later route replaces an earlier one.
    pub routes: BTreeMap<usize, (Route, Standing)>,
    pub terms: Option<Terms>,
    /// Whether the last round has been.
    pub is_over: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::mapf::many) enum Hand {
    Leader,
    Assistant,
}

#[derive(Default)]
pub(in crate::mapf::many) struct Crew(Mutex<Shared>);

#[derive(Default)]
struct Shared {
    queue: Vec<(usize, Standing)>,
    /// For each hand.
    post: [Post; 2],
}

impl Crew {
    pub(super) fn begin_round(&self, queue: Vec<(usize, Standing)>, terms: Terms) {
        let mut shared = self.lock();
        (shared.queue, shared.post[Hand::Assistant as usize].terms) = (queue, Some(terms));
    }

    pub(super) fn end(&self) {
        self.lock().post[Hand::Assistant as usize].is_over = true;
    }

    /// The next agent, if any, and what has changed.
    pub(super) fn next(&self, hand: Hand) -> (Option<(usize, Standing)>, Post) {
        let mut shared = self.lock();
        (
            shared.queue.pop(),
            std::mem::take(&mut shared.post[hand as usize]),
        )
    }

    pub(super) fn send(&self, hand: Hand, agent: usize, route: Route, standing: Standing) {
        let mut shared = self.lock();
        shared.post[hand as usize].routes.remove(&agent);
        shared.post[1 - hand as usize]
            .routes
            .insert(agent, (route, standing));
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
