//! Whole numbers of the least sum that meet some demands, each of which says that one of a few
//! variables must reach its threshold. It is branch and bound, on independent parts, with a memo.

use foldhash::HashMap;
use halfway_search::limits::{Budget, Lease, Meter, Stop};
use smallvec::SmallVec;

/// A variable, and a value of 1 or more.
pub type Threshold = (usize, u32);
/// Its variables are distinct, and in rising order.
pub type Demand = SmallVec<[Threshold; 3]>;

/// Each decision takes a frame or two of the stack.
const MAX_DEPTH: usize = 600;

/// A sum, and the amounts that make it up. A variable may come up more than once.
type Answer = (u64, Vec<Threshold>);

enum Known {
    AtLeast(u64),
    Least(Answer),
}

pub struct HittingSets {
    memo: HashMap<Vec<Demand>, Known>,
    lease: Lease,
}

impl HittingSets {
    pub fn new(budget: &Budget) -> Self {
        Self {
            memo: HashMap::default(),
            lease: budget.empty_lease(),
        }
    }

    /// Amounts to add to the variables, from 0, that meet every demand. `None` if one is empty.
    pub fn least(
        &mut self,
        demands: Vec<Demand>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Threshold>>, Stop> {
        Ok(self
            .below(demands, u64::MAX, 0, meter)?
            .map(|(_, amounts)| amounts))
    }

    /// The least answer, if its sum is below `limit`.
    fn below(
        &mut self,
        mut demands: Vec<Demand>,
        limit: u64,
        depth: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Answer>, Stop> {
        meter.spend(60 * demands.len() as u64)?;
        let (mut sum, mut amounts) = (0, Vec::new());
        while let Some(forced) = demands.iter().find(|demand| demand.len() < 2) {
            let Some(&threshold) = forced.first() else {
                return Ok(None);
            };
            meter.spend(4 * demands.len() as u64)?;
            raise(&mut demands, threshold);
            sum += u64::from(threshold.1);
            amounts.push(threshold);
        }
        let parts = independent_parts(demands);
        let bounds = Vec::from_iter(parts.iter().map(|part| match self.memo.get(part) {
            Some(&Known::AtLeast(bound) | &Known::Least((bound, _))) => bound,
            None => lower_bound(part),
        }));
        sum += bounds.iter().sum::<u64>();
        for (part, bound) in parts.into_iter().zip(bounds) {
            let room = limit.checked_sub(sum).filter(|&room| room > 0);
            let Some(room) = room else { return Ok(None) };
            let Some(answer) =
                self.branch(part, bound, bound.saturating_add(room), depth, meter)?
            else {
                return Ok(None);
            };
            sum += answer.0 - bound;
            amounts.extend(answer.1);
        }
        Ok((sum < limit).then_some((sum, amounts)))
    }

    /// The same for a connected part, whose sum is at least `bound`.
    fn branch(
        &mut self,
        part: Vec<Demand>,
        bound: u64,
        limit: u64,
        depth: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Answer>, Stop> {
        if let Some(Known::Least(answer)) = self.memo.get(&part) {
            return Ok((answer.0 < limit).then(|| answer.clone()));
        }
        if depth > MAX_DEPTH {
            return Err(Stop::Memory);
        }
        // The variable in the most demands reaches the middle one of its thresholds, or it does not.
        let mut thresholds: Vec<Threshold> = part.iter().flatten().copied().collect();
        thresholds.sort_unstable();
        let busiest = thresholds
            .chunk_by(|first, second| first.0 == second.0)
            .max_by_key(|run| run.len())
            .unwrap_or_default();
        let threshold @ (variable, value) = busiest[(busiest.len() - 1) / 2];

        let mut raised = part.clone();
        raise(&mut raised, threshold);
        let mut best = self.below(raised, limit.saturating_sub(value.into()), depth + 1, meter)?;
        if let Some((sum, amounts)) = &mut best {
            *sum += u64::from(value);
            amounts.push(threshold);
        }
        let to_beat = best.as_ref().map_or(limit, |answer| answer.0);
        if to_beat > bound {
            let mut capped = part.clone();
            capped
                .iter_mut()
                .for_each(|demand| demand.retain(|other| other.0 != variable || other.1 < value));
            best = self.below(capped, to_beat, depth + 1, meter)?.or(best);
        }
        let bytes = 2 * size_of_val(&*part)
            + best.as_ref().map_or(0, |answer| size_of_val(&*answer.1))
            + 192;
        if self.lease.grow(bytes).is_err() {
            self.memo = HashMap::default();
            self.lease.shrink(usize::MAX);
        }
        self.memo.insert(
            part,
            best.clone().map_or(Known::AtLeast(limit), Known::Least),
        );
        Ok(best)
    }
}

/// What is left to meet, once a variable has risen by so much.
fn raise(demands: &mut Vec<Demand>, (variable, amount): Threshold) {
    demands.retain_mut(|demand| {
        let own = demand.iter_mut().find(|threshold| threshold.0 == variable);
        own.is_none_or(|threshold| {
            threshold.1 = threshold.1.saturating_sub(amount);
            threshold.1 > 0
        })
    });
}

/// Sets of demands that share no variable, each in order.
fn independent_parts(mut demands: Vec<Demand>) -> Vec<Vec<Demand>> {
    let mut leaders = Vec::from_iter(
        0..demands
            .iter()
            .flatten()
            .map(|threshold| threshold.0 + 1)
            .max()
            .unwrap_or(0),
    );
    let leader = |leaders: &mut [usize], mut variable: usize| {
        while leaders[variable] != variable {
            leaders[variable] = leaders[leaders[variable]];
            variable = leaders[variable];
        }
        variable
    };
    for pair in demands.iter().flat_map(|demand| demand.windows(2)) {
        let (first, second) = (
            leader(&mut leaders, pair[0].0),
            leader(&mut leaders, pair[1].0),
        );
        leaders[first] = second;
    }
    (0..leaders.len()).for_each(|variable| leaders[variable] = leader(&mut leaders, variable));
    let order = |demand: &Demand| (leaders[demand[0].0], demand.len());
    demands.sort_unstable_by(|first, second| {
        order(first)
            .cmp(&order(second))
            .then_with(|| first.cmp(second))
    });
    demands.dedup();
    demands
        .chunk_by(|first, second| order(first).0 == order(second).0)
        .map(<[_]>::to_vec)
        .collect()
}

/// Each demand in turn takes what it can from the cost of its variables' units, which no later one counts again.
fn lower_bound(part: &[Demand]) -> u64 {
    // For each variable, the stretches of its values that are taken, in order.
    let mut taken: Vec<SmallVec<[(u32, u32); 2]>> =
        vec![SmallVec::new(); part.iter().flatten().map(|it| it.0 + 1).max().unwrap_or(0)];
    let mut bound = 0;
    for demand in part {
        let left = |&(variable, value): &Threshold| {
            value
                - taken[variable]
                    .iter()
                    .map(|&(low, high)| high.min(value).saturating_sub(low))
                    .sum::<u32>()
        };
        let share = demand.iter().map(left).min().unwrap_or(0);
        bound += u64::from(share);
        // The highest units below each threshold are the least use to other demands.
        for &(variable, value) in demand.iter().filter(|_| share > 0) {
            let (mut low, mut high, mut wanted, stretches) =
                (value, value, share, &mut taken[variable]);
            while let Some(index) = stretches
                .iter()
                .rposition(|stretch| stretch.0 <= low && stretch.1 + wanted >= low)
            {
                let (first, last) = stretches.remove(index);
                (wanted, low, high) = (wanted - low.saturating_sub(last), first, high.max(last));
            }
            stretches.insert(
                stretches.partition_point(|stretch| stretch.0 < low),
                (low - wanted, high),
            );
        }
    }
    bound
}

#[test]
fn the_sum_is_the_least_of_all_assignments() {
    let (mut rng, budget) = (
        fastrand::Rng::with_seed(1),
        Budget::new(&halfway_search::Limits::new()),
    );
    let mut solver = HittingSets::new(&budget);
    for _ in 0..1500 {
        let random_demand = |rng: &mut fastrand::Rng| -> Demand {
            let first = rng.usize(..5);
            (first..5)
                .filter_map(|variable| {
                    (variable == first || rng.bool()).then_some((variable, rng.u32(1..6)))
                })
                .collect()
        };
        let demands = Vec::from_iter((0..rng.usize(..12)).map(|_| random_demand(&mut rng)));
        let meets = |values: &[u32; 5]| {
            demands
                .iter()
                .all(|demand| demand.iter().any(|&(at, least)| values[at] >= least))
        };
        let assignments =
            (0..6u32.pow(5)).map(|code| std::array::from_fn(|at| code / 6u32.pow(at as u32) % 6));
        let least = assignments
            .filter(meets)
            .map(|values| values.iter().sum::<u32>())
            .min()
            .unwrap();
        let mut values = [0; 5];
        solver
            .least(demands.clone(), &mut budget.meter())
            .unwrap()
            .unwrap()
            .iter()
            .for_each(|&(at, more)| values[at] += more);
        assert!(
            meets(&values) && values.iter().sum::<u32>() == least,
            "{demands:?}"
        );
        assert!(lower_bound(&demands) <= least.into(), "{demands:?}");
    }
}
