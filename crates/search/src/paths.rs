//! All the shortest paths, as the graph of the states that lie on them.
//!
//! The layers of a search say which states may lie at each point of a shortest path. They may say so of too
//! many, and they merge symmetric states. So the graph is walked from the real starts by real moves, and
//! only a walk that ends on a goal counts.

use std::fmt;

use foldhash::{HashMap, HashSet};
use num_bigint::BigUint;

use super::layers::{Meeting, Run};
use super::space::has_predecessors;
use super::step::{Side, Step};
use super::{NoPath, Space};
use crate::limits::{Lease, Stop};

/// A number of paths, which may be too large for any integer type. It displays in full.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

crate::debug_as_display!(Count);

/// Every shortest path. Paths are lists of states, so two moves between the same states make one path.
#[derive(Clone, Debug)]
pub struct ShortestPaths<State> {
    /// By the moves made.
    layers: Vec<Vec<Node<State>>>,
    /// Each node's successors, as places in the next layer.
    links: Vec<u32>,
    count: Count,
}

#[derive(Clone, Debug)]
struct Node<State> {
    state: State,
    links: std::ops::Range<usize>,
    leads_to_goal: bool,
}

impl<State: Clone> ShortestPaths<State> {
    /// The number of moves in each.
    pub fn length(&self) -> u32 {
        self.layers.len() as u32 - 1
    }

    /// How many there are.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// Each path, from its start to its goal. They are made one at a time, so it is cheap to take a few of very many.
    pub fn iter(&self) -> impl Iterator<Item = Vec<State>> {
        let mut untried: Vec<(usize, usize)> = (0..self.layers[0].len())
            .rev()
            .map(|place| (0, place))
            .collect();
        let mut path = Vec::new();
        std::iter::from_fn(move || {
            loop {
                let (depth, place) = untried.pop()?;
                let node = &self.layers[depth][place];
                if node.leads_to_goal {
                    path.truncate(depth);
                    path.push(node.state.clone());
                    if path.len() == self.layers.len() {
                        return Some(path.clone());
                    }
                    untried.extend(
                        self.links[node.links.clone()]
                            .iter()
                            .rev()
                            .map(|&next| (depth + 1, next as usize)),
                    );
                }
            }
        })
    }
}

impl<S: Space> Run<'_, S> {
    pub(super) fn all_shortest(mut self) -> Result<ShortestPaths<S::State>, NoPath> {
        let meeting = self.meeting()?;
        self.raise_bound(meeting.depths[0] + meeting.depths[1]);
        let paths = self.paths_through(&meeting);
        self.free(meeting.store);
        paths.map_err(|reason| self.stopped(reason))
    }

    fn paths_through(&self, meeting: &Meeting<S::State>) -> Result<ShortestPaths<S::State>, Stop> {
        let (space, mut lease) = (self.space, self.budget.empty_lease());
        let length = meeting.depths[0] + meeting.depths[1];
        let goals = HashSet::from_iter(self.goals.iter().map(|goal| space.canonical(goal.clone())));
        // Every state in a backward layer leads on to a goal.
        let may_lead_on = |class: &S::State, depth: u32| match length - depth {
            0 => goals.contains(class) || self.is_goal.is_some_and(|is_goal| is_goal(class)),
            left => meeting.store.may_hold(space, class, Side::Backward, left),
        };
        let first_half = self.first_half(meeting, &may_lead_on, &mut lease)?;
        let mut paths = self.graph(length, &mut lease, &|class, depth| match first_half
            .get(depth as usize)
        {
            Some(classes) => classes.contains(class),
            None => may_lead_on(class, depth),
        })?;
        self.tally(&mut paths, &mut lease)?;
        Ok(paths)
    }

    /// For each whole forward layer, its states that lead to the backward end, and perhaps a few more.
    fn first_half(
        &self,
        Meeting {
            store,
            depths,
            unfinished,
            ..
        }: &Meeting<S::State>,
        may_lead_on: &dyn Fn(&S::State, u32) -> bool,
        lease: &mut Lease,
    ) -> Result<Vec<HashSet<S::State>>, Stop> {
        let (space, mut meter) = (self.space, self.budget.meter());
        let mut layers: Vec<HashSet<S::State>> = Vec::new();
        for depth in (0..depths[0] + u32::from(*unfinished == Side::Backward)).rev() {
            let mut classes = HashSet::default();
            let mut keep = |class: S::State| {
                let bytes = self.bytes_in_set(&class);
                if classes.insert(class) {
                    lease.grow(bytes)
                } else {
                    Ok(())
                }
            };
            let later = layers.last();
            if let Some(later) = later.filter(|_| has_predecessors(space, &self.starts[0])) {
                let step = Step::plain(space, self.budget, Side::Backward);
                for state in later {
                    step.find_neighbour(state, &mut meter, &mut |previous| {
                        let class = space.canonical(previous.clone());
                        if store.may_hold(space, &class, Side::Forward, depth) {
                            keep(class)?;
                        }
                        Ok(false)
                    })?;
                }
            } else {
                let horizon = Some(depths[0] + depths[1]);
                let step = Step {
                    depth: depth + 1,
                    horizon,
                    ..Step::plain(space, self.budget, Side::Forward)
                };
                store.visit_layer(space, Side::Forward, depth, &mut |state| {
                    let next = step.find_neighbour(state, &mut meter, &mut |next| {
                        let class = space.canonical(next.clone());
                        Ok(later.map_or_else(
                            || may_lead_on(&class, depth + 1),
                            |later| later.contains(&class),
                        ))
                    })?;
                    next.map_or(Ok(()), |_| keep(state.clone()))
                })?;
            }
            layers.push(classes);
        }
        layers.reverse();
        Ok(layers)
    }

    /// The states that the starts reach through those whose canonical state is `on_the_way` at that depth.
    fn graph(
        &self,
        length: u32,
        lease: &mut Lease,
        on_the_way: &dyn Fn(&S::State, u32) -> bool,
    ) -> Result<ShortestPaths<S::State>, Stop> {
        let (step, mut meter) = (
            Step::plain(self.space, self.budget, Side::Forward),
            self.budget.meter(),
        );
        let (mut layers, mut links) = (Vec::<Vec<Node<S::State>>>::new(), Vec::new());
        let (mut links_lease, mut found) = (lease.sibling(), Vec::new());
        for depth in 0..=length {
            let (mut nodes, mut places, mut scratch) =
                (Vec::new(), HashMap::default(), lease.sibling());
            let mut link_to = |state: &S::State, found: &mut Vec<u32>| {
                if let Some(&place) = places.get(state) {
                    found.push(place);
                } else if on_the_way(&self.space.canonical(state.clone()), depth) {
                    scratch.grow(self.bytes_in_set(state))?;
                    lease.grow(self.space.heap_bytes(state))?;
                    lease.reserve(&mut nodes, 1)?;
                    let place = u32::try_from(nodes.len()).or(Err(Stop::Memory))?;
                    nodes.push(Node {
                        state: state.clone(),
                        links: 0..0,
                        leads_to_goal: false,
                    });
                    places.insert(state.clone(), place);
                    found.push(place);
                }
                Ok(false)
            };
            if depth == 0 {
                self.starts
                    .iter()
                    .try_for_each(|start| link_to(start, &mut Vec::new()).map(drop))?;
            }
            for node in layers.last_mut().into_iter().flatten() {
                step.find_neighbour(&node.state, &mut meter, &mut |next| {
                    link_to(next, &mut found)
                })?;
                found.sort_unstable();
                found.dedup();
                links_lease.reserve(&mut links, found.len())?;
                node.links = links.len()..links.len() + found.len();
                links.append(&mut found);
            }
            layers.push(nodes);
        }
        Ok(ShortestPaths {
            layers,
            links,
            count: Count::default(),
        })
    }

    /// Counts the ways from each node to a goal, from the last layer back.
    fn tally(&self, paths: &mut ShortestPaths<S::State>, lease: &mut Lease) -> Result<(), Stop> {
        let (mut meter, mut later) = (self.budget.meter(), None::<(Vec<BigUint>, Lease)>);
        for nodes in paths.layers.iter_mut().rev() {
            let mut scratch = lease.sibling();
            let mut counts = scratch.vec(nodes.len())?;
            for node in nodes {
                let count: BigUint = match &later {
                    Some((later, _)) => paths.links[node.links.clone()]
                        .iter()
                        .map(|&next| &later[next as usize])
                        .sum(),
                    None => 1u8.into(),
                };
                let words = count.bits().div_ceil(64);
                meter.spend((4 + words) * (1 + node.links.len() as u64))?;
                scratch.grow(8 * (words as usize + 3))?;
                node.leads_to_goal = words > 0;
                counts.push(count);
            }
            later = Some((counts, scratch));
        }
        paths.count = Count(later.iter().flat_map(|(counts, _)| counts).sum());
        assert!(
            paths.count != Count::default(),
            "{}",
            super::space::BROKEN_SPACE
        );
        Ok(())
    }

    /// About what a hash set takes for `state`, while it grows.
    fn bytes_in_set(&self, state: &S::State) -> usize {
        3 * (size_of::<S::State>() + 5) + self.space.heap_bytes(state)
    }
}
