//! Runs the parts of a job on threads of their own.

use std::panic::resume_unwind;
use std::thread::{Builder, scope};

use super::Budget;

/// The results of `work` for each part, in order. The calling thread does part 0, and afterwards
/// any part for which the system refused a thread.
pub fn in_parallel<T: Send>(
    parts: usize,
    budget: &Budget,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    if parts == 1 {
        return vec![work(0)];
    }
    let work = &work;
    scope(|scope| {
        let threads: Vec<_> = (1..parts)
            .map(|part| {
                (
                    part,
                    Builder::new().spawn_scoped(scope, move || budget.timing(|| work(part))),
                )
            })
            .collect();
        let mut results = vec![work(0)];
        results.extend(threads.into_iter().map(|(part, thread)| match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => work(part),
        }));
        results
    })
}
