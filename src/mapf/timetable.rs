//! Who is on each node when, as lists of stays. Its size follows the routes, not the board times time.

use crate::board::Node;
use crate::limits::{Budget, Lease, Stop};

/// The end of a piece's last stay.
pub(super) const FOREVER: u32 = u32::MAX;

/// One piece on one node, from time `from` to time `until`, both included.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub from: u32,
    pub until: u32,
    /// The node on which the piece was at `from - 1`.
    pub came_from: Node,
}

/// The stays of routes that do not collide. Each node's are in order of time.
pub(super) struct Timetable {
    stays: Vec<Vec<Stay>>,
    lease: Lease,
}

impl Timetable {
    pub fn new(nodes: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut lease = budget.empty_lease();
        Ok(Self {
            stays: lease.filled(nodes, Vec::new())?,
            lease,
        })
    }

    #[inline(always)]
    pub fn stays(&self, node: Node) -> &[Stay] {
        &self.stays[node as usize]
    }

    /// Where the piece that enters `node` at `time` comes from.
    pub fn came_from(&self, node: Node, time: u32) -> Option<Node> {
        let stays = self.stays(node);
        let index = stays.binary_search_by_key(&time, |stay| stay.from).ok()?;
        Some(stays[index].came_from)
    }

    pub fn add(&mut self, route: &[Node]) -> Result<(), Stop> {
        for (node, stay) in stays_of(route) {
            let stays = &mut self.stays[node as usize];
            self.lease.reserve(stays, 1)?;
            stays.insert(stays.partition_point(|other| other.from < stay.from), stay);
        }
        Ok(())
    }

    /// Takes out a route that was added.
    pub fn remove(&mut self, route: &[Node]) {
        for (node, stay) in stays_of(route) {
            let stays = &mut self.stays[node as usize];
            stays.remove(stays.partition_point(|other| other.from < stay.from));
        }
    }
}

fn stays_of(route: &[Node]) -> impl Iterator<Item = (Node, Stay)> {
    route
        .chunk_by(|before, after| before == after)
        .scan(0, move |time: &mut usize, run| {
            let from = std::mem::replace(time, *time + run.len());
            let until = if *time == route.len() {
                FOREVER
            } else {
                *time as u32 - 1
            };
            Some((
                run[0],
                Stay {
                    from: from as u32,
                    until,
                    came_from: route[from.saturating_sub(1)],
                },
            ))
        })
}
