//! The line that shows a long case's plan and bound closing in.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use halfway::Progress;
use indicatif::{ProgressBar, ProgressStyle};

use crate::lock::lock;

/// Shorter cases show no progress.
const SHOWN_AFTER: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct ProgressLine {
    /// The cases under way: when each began, and how far it has come. The line shows the first.
    cases: Mutex<BTreeMap<u64, (Instant, Progress)>>,
    shown: Mutex<Option<ProgressBar>>,
}

impl ProgressLine {
    /// `None` unless standard error is a terminal.
    pub fn new() -> Option<Self> {
        std::io::IsTerminal::is_terminal(&std::io::stderr()).then(Self::default)
    }

    pub fn update(&self, case: u64, progress: Progress) {
        lock(&self.cases)
            .entry(case)
            .or_insert_with(|| (Instant::now(), progress))
            .1 = progress;
    }

    pub fn end(&self, case: u64) {
        lock(&self.cases).remove(&case);
    }

    pub fn draw(&self) {
        let Some((&case, &(began, progress))) = lock(&self.cases).first_key_value() else {
            return;
        };
        if began.elapsed() >= SHOWN_AFTER {
            let style =
                || ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
            let mut shown = lock(&self.shown);
            let bar = shown.get_or_insert_with(|| ProgressBar::new_spinner().with_style(style()));
            bar.set_message(format!(
                "case {case}: {}, {:.1} s",
                in_words(progress),
                began.elapsed().as_secs_f64()
            ));
        }
    }

    pub fn erase(&self) {
        lock(&self.shown)
            .take()
            .iter()
            .for_each(ProgressBar::finish_and_clear);
    }
}

fn in_words(progress: Progress) -> String {
    let best = progress
        .best
        .map_or_else(|| "none yet".into(), |best| best.to_string());
    match progress.sum_lower_bound.zip(progress.best_sum) {
        Some((bound, sum)) => format!("{}, makespan {best}", sums_in_words(bound, sum)),
        None => {
            let gap = progress
                .best
                .map(|best| format!(", {}", gap(progress.lower_bound.into(), best.into())));
            format!(
                "bound {}, best plan {best}{}, {} states",
                progress.lower_bound,
                gap.unwrap_or_default(),
                progress.states
            )
        }
    }
}

pub fn sums_in_words(bound: u64, sum: u64) -> String {
    format!(
        "bound on the sum {bound}, best sum {sum}, {}",
        gap(bound, sum)
    )
}

fn gap(bound: u64, cost: u64) -> String {
    format!(
        "gap {:.2}%",
        100.0 * cost.saturating_sub(bound) as f64 / bound.max(1) as f64
    )
}
