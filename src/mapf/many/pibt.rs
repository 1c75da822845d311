//! One step for all the agents, by priority inheritance with backtracking (Okumura et al., 2022).
//!
//! Agents choose in order. One that wants a taken node makes its occupant choose next, and looks
//! elsewhere if that one cannot move. Two that meet head-on in a corridor would push each other to
//! and fro for ever, so there one backs away to a junction and draws the other after it (Okumura,
//! "Improving LaCAM", 2023).

use fastrand::Rng;

use crate::board::{CLIFF, Node};
use crate::limits::{Lease, Meter, Stop};
use crate::mapf::instance::Instance;
use crate::mapf::rules::{Move, Rules};

pub(super) type AgentId = u16;

const NOBODY: AgentId = AgentId::MAX;
const UNDECIDED: Node = Node::MAX;
/// A dead end that is deeper than this is taken to have room.
const DEEPEST_DEAD_END: u32 = 8;

pub(super) struct Pibt<'a> {
    instance: &'a Instance,
    /// Never stricter than `NoRotation`.
    rules: Rules,
    /// By node: who is there now, and who will be. Between steps, nobody.
    occupants: Vec<AgentId>,
    claimants: Vec<AgentId>,
    now: Vec<Node>,
    /// The step's result.
    pub next: Vec<Node>,
    /// The agents that are choosing, each pushed by the one before.
    chain: Vec<Chooser>,
    rng: Rng,
    work: u64,
}

struct Chooser {
    agent: AgentId,
    /// Best first.
    choices: [Node; 5],
    count: u8,
    tried: u8,
    /// The agent to draw along, if this one is backing away from it.
    follower: Option<AgentId>,
}

impl<'a> Pibt<'a> {
    pub fn new(instance: &'a Instance, rng: Rng, lease: &mut Lease) -> Result<Self, Stop> {
        let nodes = instance.graph.len();
        let (occupants, claimants) = (lease.filled(nodes, NOBODY)?, lease.filled(nodes, NOBODY)?);
        Ok(Self {
            instance,
            rules: instance.rules.min(Rules::NoRotation),
            occupants,
            claimants,
            now: Vec::new(),
            next: Vec::new(),
            chain: Vec::new(),
            rng,
            work: 0,
        })
    }

    /// Looks for a legal step from `now` in which the first agents of `order` go to `forced`. If all
    /// are forced, it fails only when that step is illegal.
    pub fn step(
        &mut self,
        now: &[Node],
        order: &[AgentId],
        forced: &[Node],
        meter: &mut Meter<'_>,
    ) -> Result<bool, Stop> {
        now.clone_into(&mut self.now);
        self.next.clear();
        self.next.resize(now.len(), UNDECIDED);
        for (agent, &node) in now.iter().enumerate() {
            self.occupants[node as usize] = agent as AgentId;
        }
        let is_legal = order
            .iter()
            .zip(forced)
            .all(|(&agent, &node)| self.claim(agent, node))
            && order
                .iter()
                .all(|&agent| self.next[usize::from(agent)] != UNDECIDED || self.choose(agent));
        for (&node, &next) in now.iter().zip(&self.next) {
            self.occupants[node as usize] = NOBODY;
            if next != UNDECIDED {
                self.claimants[next as usize] = NOBODY;
            }
        }
        meter.spend(24 * now.len() as u64 + std::mem::take(&mut self.work))?;
        Ok(is_legal)
    }

    /// Sends `agent` to `node`, unless that conflicts with a move already chosen, or leaves it no way home.
    fn claim(&mut self, agent: AgentId, node: Node) -> bool {
        let step = Move {
            from: self.now[usize::from(agent)],
            to: node,
        };
        // Only an agent that goes to the node or comes from it can be in the way.
        let target_of = |other: AgentId| {
            self.next
                .get(usize::from(other))
                .copied()
                .filter(|&to| to != UNDECIDED)
        };
        let conflicts_with = |other: AgentId| {
            target_of(other).is_some_and(|to| {
                self.rules.conflict(
                    step,
                    Move {
                        from: self.now[usize::from(other)],
                        to,
                    },
                )
            })
        };
        let Instance {
            graph,
            agents,
            has_like_agents,
            ..
        } = self.instance;
        let is_trap = graph.grid().has_arrows()
            && !has_like_agents
            && agents[usize::from(agent)].slope.rise(step.from, node) > CLIFF as i32 / 2;
        let is_free = !conflicts_with(self.claimants[node as usize])
            && !conflicts_with(self.occupants[node as usize])
            && !is_trap
            && !self
                .rules
                .closes_ring(step, |node| target_of(self.occupants[node as usize]));
        if is_free {
            (self.claimants[node as usize], self.next[usize::from(agent)]) = (agent, node);
        }
        is_free
    }

    /// Finds a move for `first` and all that it pushes. A chain can be as long as the list of agents, so it
    /// is kept on the heap.
    fn choose(&mut self, first: AgentId) -> bool {
        // Late in a plan most agents are home, and stay there unless pushed.
        let here = self.now[usize::from(first)];
        if here == self.instance.agents[usize::from(first)].goal && self.claim(first, here) {
            return true;
        }
        self.join_chain(first);
        while let Some(chooser) = self.chain.last_mut() {
            let agent = chooser.agent;
            if chooser.tried == chooser.count {
                // It stays, taking its node back from the agent that pushed it.
                let here = self.now[usize::from(agent)];
                (self.claimants[here as usize], self.next[usize::from(agent)]) = (agent, here);
                self.chain.pop();
                continue;
            }
            let node = chooser.choices[usize::from(chooser.tried)];
            chooser.tried += 1;
            if !self.claim(agent, node) {
                continue;
            }
            let occupant = self.occupants[node as usize];
            if self.next.get(usize::from(occupant)) == Some(&UNDECIDED) {
                self.join_chain(occupant);
                continue;
            }
            while let Some(Chooser {
                agent,
                tried,
                follower,
                ..
            }) = self.chain.pop()
            {
                if let Some(follower) = follower
                    .filter(|&follower| tried == 1 && self.next[usize::from(follower)] == UNDECIDED)
                {
                    let [behind, ahead] =
                        [follower, agent].map(|agent| self.now[usize::from(agent)]);
                    if self.instance.graph.neighbours(behind).contains(&ahead) {
                        self.claim(follower, ahead);
                    }
                }
            }
            return true;
        }
        false
    }

    fn join_chain(&mut self, agent: AgentId) {
        let here = self.now[usize::from(agent)];
        let (moves, slope) = (
            self.instance.graph.moves(here),
            &self.instance.agents[usize::from(agent)].slope,
        );
        let pusher =
            (self.chain.last()).map(|pusher| &self.instance.agents[usize::from(pusher.agent)]);
        let mut noise = self.rng.u64(..);
        let mut ranked = [u64::MAX; 5];
        for (rank, &node) in ranked.iter_mut().zip(moves) {
            // Of two equal moves, the one out of the pusher's way is better.
            let hinders = pusher.is_some_and(|pusher| pusher.slope.rise(here, node) < 0);
            *rank = ((slope.rise(here, node) + 1) as u64) << 41
                | u64::from(hinders) << 40
                | (noise & 0xff) << 32
                | u64::from(node);
            noise >>= 8;
        }
        // A sorting network, which has no branches to mispredict.
        for (low, high) in [
            (0, 3),
            (1, 4),
            (0, 2),
            (1, 3),
            (0, 1),
            (2, 4),
            (1, 2),
            (3, 4),
            (2, 3),
        ] {
            (ranked[low], ranked[high]) =
                (ranked[low].min(ranked[high]), ranked[low].max(ranked[high]));
        }
        let mut choices = ranked.map(|rank| rank as Node);
        let follower = self.partner_to_pass(agent, choices[0]);
        if follower.is_some() {
            choices[..moves.len()].reverse();
        }
        self.chain.push(Chooser {
            agent,
            choices,
            count: moves.len() as u8,
            tried: 0,
            follower,
        });
    }

    /// The agent that `agent` must get past, and can by backing away from the node it wants.
    fn partner_to_pass(&mut self, agent: AgentId, wanted: Node) -> Option<AgentId> {
        let here = self.now[usize::from(agent)];
        if wanted == here {
            return None;
        }
        let ahead = self.occupants[wanted as usize];
        let partner = if self.next.get(usize::from(ahead)) == Some(&UNDECIDED)
            && self.must_pass(agent, ahead, here, wanted)
        {
            ahead
        } else {
            // One behind may need to get past this agent before it goes on.
            self.instance
                .graph
                .neighbours(here)
                .iter()
                .find_map(|&node| {
                    let behind = self.occupants[node as usize];
                    (behind != NOBODY
                        && node != wanted
                        && self.must_pass(behind, agent, here, wanted))
                    .then_some(behind)
                })?
        };
        self.has_junction_behind(wanted, here).then_some(partner)
    }

    /// Whether `pusher`, from `rear`, would push `pushed` from `front` down a corridor in vain.
    fn must_pass(
        &mut self,
        pusher: AgentId,
        pushed: AgentId,
        mut rear: Node,
        mut front: Node,
    ) -> bool {
        let [pusher, pushed] =
            [pusher, pushed].map(|agent| &self.instance.agents[usize::from(agent)]);
        while pusher.slope.rise(rear, front) < 0 {
            match self.ways_on(rear, front) {
                (0, _) => break,
                (1, onward) => (rear, front) = (front, onward),
                _ => return false,
            }
        }
        pushed.slope.rise(front, rear) < 0
            && (rear == pusher.goal || pusher.slope.rise(rear, front) < 0)
    }

    fn has_junction_behind(&mut self, wanted: Node, here: Node) -> bool {
        let (mut rear, mut front) = (wanted, here);
        // A ring leads back to where it began; the count covers any other way round.
        for _ in 0..self.instance.graph.len() {
            match self.ways_on(rear, front) {
                (1, onward) if onward != wanted => (rear, front) = (front, onward),
                (ways, _) => return ways > 1,
            }
        }
        false
    }

    /// How many ways lead on from `front`, and one of them.
    fn ways_on(&mut self, rear: Node, front: Node) -> (usize, Node) {
        self.work += 4;
        let onward = self.instance.graph.neighbours(front).iter();
        let ways =
            onward.filter(|&&node| node != rear && !self.is_full(front, node, DEEPEST_DEAD_END));
        ways.fold((0, front), |(count, _), &node| (count + 1, node))
    }

    /// Whether a dead end begins at `front`, in which every node has its owner on it.
    fn is_full(&self, rear: Node, front: Node, depth: u32) -> bool {
        let Instance { graph, agents, .. } = self.instance;
        let occupant = agents.get(usize::from(self.occupants[front as usize]));
        let mut onward = graph.neighbours(front).iter();
        depth > 0
            && occupant.is_some_and(|agent| agent.goal == front)
            && onward.all(|&node| node == rear || self.is_full(front, node, depth - 1))
    }
}
