//! What makes one plan better than another.

/// What is minimised, for pieces that move at once. An agent's *cost* is the time of its last move, or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Objective {
    /// The length of the plan.
    #[default]
    Makespan,
    /// The sum of the agents' costs.
    SumOfCosts,
    /// The length, and then the sum among the shortest plans.
    MakespanThenSum,
}

impl Objective {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Makespan, Self::SumOfCosts, Self::MakespanThenSum];

    /// The name that records use, such as `sum_of_costs`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Makespan => "makespan",
            Self::SumOfCosts => "sum_of_costs",
            Self::MakespanThenSum => "makespan_then_sum",
        }
    }
}

/// What the other crates also ask of an [`Objective`].
#[easy_ext::ext(ObjectiveExt)]
pub impl Objective {
    fn counts_length(self) -> bool {
        self != Self::SumOfCosts
    }

    fn counts_sum(self) -> bool {
        self != Self::Makespan
    }

    /// The figures that count, of a plan or of a bound. The less, the better.
    fn cost(self, length: u32, sum: u64) -> (u32, u64) {
        (
            if self.counts_length() { length } else { 0 },
            if self.counts_sum() { sum } else { 0 },
        )
    }

    /// The length of the plans that a bound on the sum must hold for, given that of the best plan.
    fn sum_horizon(self, length: Option<u32>, max_moves: Option<u32>) -> Option<u32> {
        length
            .filter(|_| self.counts_length())
            .into_iter()
            .chain(max_moves)
            .min()
    }
}
