//! The schedule of annealing: one rise of the price of a conflict, and the length of the next.

use std::time::Duration;

use web_time::Instant;

use super::pathfinder::STEP;
use super::traffic::MAX_PRICE;
use crate::limits::Budget;

/// The price of a conflict, in steps, at the start of a cycle.
const FIRST_PRICE: f64 = 0.45;
/// By its planned end, the price has been multiplied by the first so many times, to about 3 steps.
const RISE: (f64, f64) = (1.005, 380.0);
const FIRST_ROUNDS: f64 = 4.0;
const GROWTH: f64 = 4.0;
/// Past its planned end, a cycle moves at least so far in a round, and is given up at so much progress.
const OVERRUN: (f64, f64) = (0.02, 100.0);
/// The share of the time left by which a cycle reaches its planned end.
const TIME_SHARE: f64 = 0.5;

pub(super) struct Cycle {
    began: Instant,
    rounds: f64,
    /// What the time limit leaves for it. Only a cycle that this hurries depends on the clock.
    time: Duration,
    /// From 0 at the start to 1 at the planned end, and on while conflicts remain.
    pub progress: f64,
}

impl Cycle {
    pub fn first(budget: &Budget) -> Self {
        Self::new(FIRST_ROUNDS, budget)
    }

    /// A cycle that ended early earns less growth.
    pub fn next(&self, budget: &Budget) -> Self {
        Self::new(
            self.rounds * (GROWTH * self.progress).clamp(1.0, GROWTH),
            budget,
        )
    }

    fn new(rounds: f64, budget: &Budget) -> Self {
        let time = budget
            .time_left()
            .map_or(Duration::MAX, |left| left.mul_f64(TIME_SHARE));
        Self {
            began: Instant::now(),
            rounds,
            time,
            progress: 0.0,
        }
    }

    pub fn advance(&mut self) {
        let least = if self.progress < 1.0 { 0.0 } else { OVERRUN.0 };
        let by_clock = self.began.elapsed().div_duration_f64(self.time);
        self.progress = by_clock.max(self.progress + self.rounds.recip().max(least));
    }

    pub fn is_given_up(&self) -> bool {
        self.progress >= OVERRUN.1
    }

    pub fn has_time_for_next(&self, budget: &Budget) -> bool {
        budget
            .time_left()
            .is_none_or(|left| left > self.began.elapsed().mul_f64(GROWTH))
    }

    pub fn price(&self) -> u16 {
        // `powf` would link the C maths library, which slows start-up and differs between systems.
        let steps = FIRST_PRICE * RISE.0.powi((RISE.1 * self.progress) as i32);
        ((f64::from(STEP) * steps) as u16).min(MAX_PRICE)
    }
}
