//! Reads a path back out of the layers, which keep no parent pointers.

use foldhash::HashSet;

use super::Space;
use super::space::{BROKEN_SPACE, has_predecessors};
use super::step::{Side, Step};
use super::store::Store;
use crate::limits::{Budget, Stop};

pub(super) struct Retrace<'a, S: Space> {
    pub space: &'a S,
    pub budget: &'a Budget,
    pub store: &'a Store<S::State>,
    /// The starts and the goals.
    pub ends: [&'a [S::State]; 2],
}

impl<S: Space> Retrace<'_, S> {
    /// The path through `meeting`, which is `depths[side]` moves from each side's end.
    pub fn path(&self, meeting: S::State, depths: [u32; 2]) -> Result<Vec<S::State>, Stop> {
        let [forward, backward] = depths;
        if !has_predecessors(self.space, &meeting) {
            return self.replay(meeting, forward);
        }
        let mut path = Vec::with_capacity((forward + backward) as usize + 1);
        path.push(meeting);
        self.descend(&mut path, Side::Forward, forward)?;
        path.reverse();
        self.descend(&mut path, Side::Backward, backward)?;
        Ok(path)
    }

    /// Extends `path`, whose last state is at `depth` on `side`, down to that side's end. A retired layer
    /// may claim a state that it never held; no end is near enough to that one, so it is a dead end.
    fn descend(&self, path: &mut Vec<S::State>, side: Side, depth: u32) -> Result<(), Stop> {
        let full_len = path.len() + depth as usize;
        let mut dead_ends: Option<HashSet<(S::State, u32)>> = None;
        while path.len() < full_len {
            let below = (full_len - path.len() - 1) as u32;
            let is_end = |class: &S::State| {
                self.ends[side as usize]
                    .iter()
                    .any(|end| self.space.canonical(end.clone()) == *class)
            };
            let leads_on = |class: &S::State| {
                self.store.may_hold(self.space, class, side, below)
                    && dead_ends
                        .as_ref()
                        .is_none_or(|dead_ends| !dead_ends.contains(&(class.clone(), below)))
                    && (below > 0 || is_end(class))
            };
            match self.neighbour(&path[path.len() - 1], side.other(), &leads_on)? {
                Some(next) => path.push(next),
                None => {
                    let dead_end = path
                        .pop()
                        .filter(|_| below + 1 < depth)
                        .expect(BROKEN_SPACE);
                    dead_ends
                        .get_or_insert_default()
                        .insert((self.space.canonical(dead_end), below + 1));
                }
            }
        }
        Ok(())
    }

    /// Without predecessors, each layer is scanned for a parent. That gives a chain of canonical
    /// states, which is then walked forward by real moves.
    fn replay(&self, goal: S::State, depth: u32) -> Result<Vec<S::State>, Stop> {
        let mut path = vec![goal];
        for depth in (0..depth).rev() {
            let child = &path[path.len() - 1];
            let mut parent = None;
            for candidate in self.store.listed_layer(Side::Forward, depth) {
                if self
                    .neighbour(candidate, Side::Forward, &|class| class == child)?
                    .is_some()
                {
                    parent = Some(candidate.clone());
                    break;
                }
            }
            path.push(parent.expect(BROKEN_SPACE));
        }
        path.reverse();
        for time in 1..path.len() {
            let next = self.neighbour(&path[time - 1], Side::Forward, &|class| {
                *class == path[time]
            })?;
            path[time] = next.expect(BROKEN_SPACE);
        }
        Ok(path)
    }

    /// The first neighbour of `state`, in the direction that `side` grows, whose canonical state
    /// is `wanted`.
    fn neighbour(
        &self,
        state: &S::State,
        side: Side,
        wanted: &dyn Fn(&S::State) -> bool,
    ) -> Result<Option<S::State>, Stop> {
        self.budget.check()?;
        Step::plain(self.space, self.budget, side).find_neighbour(
            state,
            &mut self.budget.meter(),
            &mut |neighbour| Ok(wanted(&self.space.canonical(neighbour.clone()))),
        )
    }
}
