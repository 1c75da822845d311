//! How much memory the solvers may claim.

use super::console::Console;
use super::linux;

/// The program itself, its buffers, its stacks and small cases that wait, which no solver counts.
const OVERHEAD: usize = 8 << 20;
/// One part in this many is left for the allocator, which cannot give back all that is freed.
const WASTE_SHARE: usize = 16;
/// Small puzzles are solved under any limit.
const LEAST: usize = 256 << 10;
/// So is a file of this size read.
const LEAST_INPUT: usize = 5 << 20;

/// As [`solvers_share`], with a warning if `limit` seems to lack its unit.
pub fn for_solvers(limit: Option<usize>, threads: usize, console: &Console) -> Option<usize> {
    if let Some(bytes) = limit.filter(|&bytes| bytes < 1 << 20) {
        console.warn(&format!(
            "--memory-limit is only {bytes} bytes; a size takes a unit, such as 512M or 4G"
        ));
    }
    solvers_share(limit, threads)
}

/// The solvers' part of `limit`, or by default of what the system leaves. `None` if that is unknown.
pub fn solvers_share(limit: Option<usize>, threads: usize) -> Option<usize> {
    // Passing a cap on address space would abort the process, so it holds under any limit.
    let addressable = addressable(threads).map(most_of);
    let limit = limit.or_else(|| linux::memory_left().map(most_of));
    let limit = limit.into_iter().chain(addressable).min()?;
    Some(
        (limit - limit / WASTE_SHARE)
            .saturating_sub(OVERHEAD)
            .max(LEAST),
    )
}

/// The most text that may be read under `limit`, if it takes `growth` times its size while it is parsed.
pub fn for_input(limit: Option<usize>, growth: usize) -> Option<usize> {
    // A board is spelled out once more before it is packed.
    Some((limit?.saturating_sub(OVERHEAD + LEAST_INPUT) / growth).max(LEAST_INPUT))
}

fn most_of(bytes: u64) -> usize {
    usize::try_from(bytes / 5 * 4).unwrap_or(usize::MAX)
}

/// What `ulimit -v` and `ulimit -d` leave.
#[cfg(target_os = "linux")]
fn addressable(threads: usize) -> Option<u64> {
    /// The address space that the C allocator sets aside for each further thread.
    const PER_THREAD: u64 = 72 << 20;
    // A Python process may have mapped much of its allowance already.
    let left = |resource: rlimit::Resource, label| {
        let cap = resource.get_soft().ok();
        let cap = cap.filter(|&bytes| bytes != rlimit::INFINITY)?;
        Some(cap.saturating_sub(linux::bytes_in("/proc/self/status", label).unwrap_or(0)))
    };
    // The watcher takes the place of the main thread here, and several solvers come with a reader.
    let set_aside = (threads as u64 + u64::from(threads > 1)) * PER_THREAD;
    let addresses = left(rlimit::Resource::AS, "VmSize:")
        .map(|bytes| bytes.saturating_sub(set_aside).max(bytes / 4));
    addresses
        .into_iter()
        .chain(left(rlimit::Resource::DATA, "VmData:"))
        .min()
}

#[cfg(not(target_os = "linux"))]
fn addressable(_: usize) -> Option<u64> {
    None
}
