//! The search core, on random graphs, against plain distances.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fastrand::Rng;
use halfway::search::{Limits, Outcome, Ranking, Search, Sink, Space, check_promises};

/// A graph of numbered nodes that tells the search only what its settings allow.
#[derive(Default)]
struct Graph<const REVERSIBLE: bool> {
    edges: Vec<Vec<u32>>,
    reverse_edges: Option<Vec<Vec<u32>>>,
    ranked: bool,
    to_goal: Option<Vec<u32>>,
    from_start: Option<Vec<u32>>,
}

impl<const REVERSIBLE: bool> Space for Graph<REVERSIBLE> {
    type State = u32;
    const REVERSIBLE: bool = REVERSIBLE;

    fn successors(&self, &node: &u32, next: &mut impl Sink<u32>) {
        next.push_all(self.edges[node as usize].iter().copied());
    }

    fn predecessors(&self, node: &u32, previous: &mut impl Sink<u32>) {
        match &self.reverse_edges {
            Some(edges) => previous.push_all(edges[*node as usize].iter().copied()),
            None => OneWay.predecessors(node, previous),
        }
    }

    fn ranking(&self) -> Option<&impl Ranking<u32>> {
        self.ranked.then_some(self)
    }

    fn moves_to_goal(&self, &node: &u32) -> u32 {
        self.to_goal
            .as_ref()
            .map_or(0, |bounds| bounds[node as usize])
    }

    fn moves_from_start(&self, &node: &u32) -> u32 {
        self.from_start
            .as_ref()
            .map_or(0, |bounds| bounds[node as usize])
    }
}

impl<const REVERSIBLE: bool> Ranking<u32> for Graph<REVERSIBLE> {
    fn count(&self) -> u64 {
        self.edges.len() as u64
    }

    fn rank(&self, &node: &u32) -> u64 {
        node.into()
    }

    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

/// From `n` to `n + 1` and `2n`, without end and with no way back.
pub struct OneWay;

impl Space for OneWay {
    type State = u32;

    fn successors(&self, &number: &u32, next: &mut impl Sink<u32>) {
        next.push_all([number.wrapping_add(1), number.wrapping_mul(2)]);
    }
}

fn distances(edges: &[Vec<u32>], sources: &[u32]) -> Vec<Option<u32>> {
    let mut distances = vec![None; edges.len()];
    let mut queue: VecDeque<_> = sources.iter().map(|&source| (source, 0)).collect();
    while let Some((node, distance)) = queue.pop_front() {
        if distances[node as usize].is_none() {
            distances[node as usize] = Some(distance);
            queue.extend(
                edges[node as usize]
                    .iter()
                    .map(|&next| (next, distance + 1)),
            );
        }
    }
    distances
}

/// The walks from a start to a goal of the least `length`.
fn count_paths(edges: &[Vec<u32>], starts: &[u32], goals: &[u32], length: u32) -> u128 {
    let from_start = distances(edges, starts);
    let mut ways = BTreeMap::from_iter(starts.iter().map(|&start| (start, 1u128)));
    for depth in 1..=length {
        for (node, count) in std::mem::take(&mut ways) {
            for &next in BTreeSet::from_iter(&edges[node as usize]) {
                if from_start[next as usize] == Some(depth) {
                    *ways.entry(next).or_default() += count;
                }
            }
        }
    }
    ways.iter()
        .filter(|(node, _)| goals.contains(node))
        .map(|(_, count)| count)
        .sum()
}

/// Checks one random graph with random settings against plain distances.
fn check_random_graph<const REVERSIBLE: bool>(
    rng: &mut Rng,
    nodes: u32,
    edge_count: u32,
    reach: u32,
) -> bool {
    let (mut edges, mut reverse) = (
        vec![Vec::new(); nodes as usize],
        vec![Vec::new(); nodes as usize],
    );
    for _ in 0..edge_count {
        let from = rng.u32(0..nodes);
        let to = (from + rng.u32(0..reach)) % nodes;
        for (from, to) in [(from, to), (to, from)]
            .into_iter()
            .take(1 + usize::from(REVERSIBLE))
        {
            edges[from as usize].push(to);
            reverse[to as usize].push(from);
        }
    }
    let [starts, goals] = [(); 2].map(|()| {
        (0..rng.u8(1..=3))
            .map(|_| rng.u32(0..nodes))
            .collect::<Vec<_>>()
    });
    let (from_start, to_goal) = (distances(&edges, &starts), distances(&reverse, &goals));
    let expected = goals
        .iter()
        .filter_map(|&goal| from_start[goal as usize])
        .min();
    // Admissible, but far from consistent.
    let mut weakened = |exact: &[Option<u32>]| {
        rng.bool().then(|| {
            exact
                .iter()
                .map(|distance| rng.u32(0..=distance.unwrap_or(30)))
                .collect()
        })
    };
    let (to_goal_bounds, from_start_bounds) = (weakened(&to_goal), weakened(&from_start));
    let graph = Graph::<REVERSIBLE> {
        edges,
        reverse_edges: (REVERSIBLE || rng.bool()).then_some(reverse),
        ranked: rng.bool(),
        to_goal: to_goal_bounds,
        from_start: from_start_bounds,
    };
    let threads = rng.usize(1..=3);
    let search = || Search::new(&graph).threads(threads);
    let ends = || (starts.iter().copied(), goals.iter().copied());
    let outcomes = [
        search().shortest(ends().0, ends().1),
        search().one_way().shortest(ends().0, ends().1),
        search().shortest_to(ends().0, |node| goals.contains(node)),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.length(), expected);
        let Some(path) = outcome.path() else {
            assert_eq!(outcome, Outcome::Unsolvable);
            continue;
        };
        assert!(starts.contains(&path[0]) && goals.contains(&path[path.len() - 1]));
        assert!(
            path.windows(2)
                .all(|step| graph.edges[step[0] as usize].contains(&step[1]))
        );
    }
    let ways = expected.map(|length| count_paths(&graph.edges, &starts, &goals, length));
    for paths in [
        search().all_shortest(ends().0, ends().1),
        search().one_way().all_shortest(ends().0, ends().1),
        search().all_shortest_to(ends().0, |node| goals.contains(node)),
    ] {
        assert_eq!(
            paths
                .as_ref()
                .ok()
                .and_then(|paths| paths.count().to_u128()),
            ways
        );
        let listed = BTreeSet::from_iter(paths.iter().flat_map(|paths| paths.iter().take(50)));
        assert_eq!(listed.len() as u128, ways.unwrap_or(0).min(50));
        for path in listed {
            assert!(
                Some(path.len() as u32 - 1) == expected
                    && starts.contains(&path[0])
                    && goals.contains(&path[path.len() - 1])
            );
            assert!(
                path.windows(2)
                    .all(|step| graph.edges[step[0] as usize].contains(&step[1]))
            );
        }
    }
    let (farthest, distance) = search().farthest(ends().0).unwrap();
    assert_eq!(Some(&Some(distance)), from_start.iter().max());
    assert!(
        (0..nodes)
            .filter(|&node| from_start[node as usize] == Some(distance))
            .eq(BTreeSet::from_iter(farthest))
    );
    assert_eq!(check_promises(&graph, ends().0, ends().1, 40), Ok(()));

    let max_moves = rng.u32(0..=expected.unwrap_or(5) + 1);
    match search()
        .limits(Limits::new().max_moves(max_moves))
        .shortest(ends().0, ends().1)
    {
        Outcome::OverMaxMoves { lower_bound } => {
            assert!((max_moves + 1..=expected.unwrap_or(u32::MAX)).contains(&lower_bound))
        }
        outcome => assert!(
            outcome.length() == expected && expected <= Some(max_moves),
            "{outcome:?}"
        ),
    }
    let mut layers = vec![
        0;
        from_start
            .iter()
            .flatten()
            .max()
            .map_or(0, |&depth| depth as usize + 1)
    ];
    from_start
        .iter()
        .flatten()
        .for_each(|&depth| layers[depth as usize] += 1);
    let census = search().count_layers(ends().0);
    assert_eq!((&census.layers, census.is_complete), (&layers, true));
    let census = search()
        .limits(Limits::new().max_moves(2))
        .count_layers(ends().0);
    assert_eq!(
        (&*census.layers, census.is_complete),
        (&layers[..layers.len().min(3)], layers.len() < 3)
    );
    expected.is_some()
}

#[test]
fn small_graphs_give_their_true_distances() {
    let mut rng = Rng::with_seed(1);
    let mut solvable = 0;
    for _ in 0..1500 {
        let nodes = rng.u32(1..300);
        let reach = rng.u32(2..nodes + 2);
        solvable += u32::from(check_random_graph::<true>(&mut rng, nodes, nodes, reach));
        solvable += u32::from(check_random_graph::<false>(
            &mut rng,
            nodes,
            2 * nodes,
            reach,
        ));
    }
    assert!((1000..2900).contains(&solvable), "{solvable} solvable");
}

/// Large enough for shards, threads, and old layers leaving the index.
#[test]
fn large_graphs_give_their_true_distances() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..5 {
        check_random_graph::<true>(&mut rng, 200_000, 500_000, 3000);
        check_random_graph::<false>(&mut rng, 200_000, 600_000, 6000);
    }
}

/// Numbers joined at random, where `n` and `n ^ 1` are mirror images.
struct Mirrored(Graph<true>);

impl Space for Mirrored {
    type State = u32;
    const REVERSIBLE: bool = true;

    fn successors(&self, node: &u32, next: &mut impl Sink<u32>) {
        self.0.successors(node, next);
    }

    fn ranking(&self) -> Option<&impl Ranking<u32>> {
        self.0.ranking()
    }

    fn moves_to_goal(&self, node: &u32) -> u32 {
        self.0.moves_to_goal(node)
    }

    fn mirror(&self, node: &u32) -> Option<u32> {
        Some(node ^ 1)
    }
}

#[test]
fn a_mirror_gives_true_distances_both_odd_and_even() {
    let mut rng = Rng::with_seed(3);
    let mut by_parity = [0; 2];
    for round in 0..412 {
        let pairs = if round < 12 { 60_000 } else { rng.u32(1..200) };
        let mut edges = vec![Vec::new(); 2 * pairs as usize];
        for _ in 0..2 * pairs {
            // The two halves are joined only at the far end, so that the search is long.
            let from = rng.u32(0..pairs);
            let to = (from + rng.u32(0..=pairs / 30 + 3)).min(pairs - 1);
            let (from, to) = (
                2 * from,
                2 * to + u32::from(from >= pairs - pairs / 8 - 1 && rng.u8(0..8) == 0),
            );
            for (from, to) in [
                (from, to),
                (to, from),
                (from ^ 1, to ^ 1),
                (to ^ 1, from ^ 1),
            ] {
                edges[from as usize].push(to);
            }
        }
        let start = 2 * rng.u32(0..=pairs / 20);
        let exact = distances(&edges, &[start ^ 1]);
        let to_goal = (round % 3 == 0).then(|| {
            exact
                .iter()
                .map(|distance| rng.u32(0..=distance.unwrap_or(9)))
                .collect()
        });
        let space = Mirrored(Graph {
            edges,
            ranked: round % 2 == 0,
            to_goal,
            ..Graph::default()
        });
        let outcome = Search::new(&space)
            .threads(2)
            .shortest([start], [start ^ 1]);
        assert_eq!(outcome.length(), exact[start as usize]);
        let paths = Search::new(&space)
            .threads(2)
            .all_shortest([start], [start ^ 1]);
        assert_eq!(
            paths.ok().and_then(|paths| paths.count().to_u128()),
            outcome.length().map(|length| count_paths(
                &space.0.edges,
                &[start],
                &[start ^ 1],
                length
            ))
        );
        if let Some(path) = outcome.path() {
            assert_eq!((path[0], path[path.len() - 1]), (start, start ^ 1));
            assert!(
                path.windows(2)
                    .all(|step| space.0.edges[step[0] as usize].contains(&step[1]))
            );
            by_parity[path.len() % 2] += 1;
        }
    }
    assert!(by_parity.iter().all(|&count| count > 30), "{by_parity:?}");
}
