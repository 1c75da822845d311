//! Breadth-first search for the nearest few goals, whose work follows how far it goes and not the size of the graph.

use halfway_search::limits::{Budget, Lease, Meter, Stop};

use crate::problem::{Digraph, Node};

pub struct Nearest<'a> {
    graph: &'a Digraph,
    /// Invariant: set for just the nodes in the queue, which is kept until the next search.
    is_seen: Vec<bool>,
    queue: Vec<Node>,
    _lease: Lease,
}

impl<'a> Nearest<'a> {
    pub fn new(graph: &'a Digraph, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        let (is_seen, queue) = (lease.zeroed(graph.len())?, lease.vec(graph.len())?);
        Ok(Self {
            graph,
            is_seen,
            queue,
            _lease: lease,
        })
    }

    /// The `count` nodes nearest to `sources` that are `wanted`, with their distances, nearest first.
    /// There are fewer if no more can be reached.
    pub fn find(
        &mut self,
        sources: &[Node],
        count: usize,
        wanted: impl Fn(Node) -> bool,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<(Node, u32)>, Stop> {
        self.queue
            .drain(..)
            .for_each(|node| self.is_seen[node as usize] = false);
        sources.iter().for_each(|&source| self.reach(source));
        let (mut found, mut head, mut depth) = (Vec::new(), 0, 0);
        while head < self.queue.len() && found.len() < count {
            let layer = std::mem::replace(&mut head, self.queue.len())..head;
            meter.spend(3 * layer.len() as u64)?;
            for index in layer {
                let node = self.queue[index];
                found.extend(wanted(node).then_some((node, depth)));
                self.graph
                    .forward()
                    .neighbours(node)
                    .iter()
                    .for_each(|&next| self.reach(next));
            }
            depth += 1;
        }
        found.truncate(count);
        Ok(found)
    }

    #[inline(always)]
    fn reach(&mut self, node: Node) {
        if !std::mem::replace(&mut self.is_seen[node as usize], true) {
            self.queue.push(node);
        }
    }
}
