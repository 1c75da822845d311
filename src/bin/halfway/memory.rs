//! How much memory the solvers may claim.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The program itself, its buffers and its stacks, which no solver counts.
const OVERHEAD: usize = 8 << 20;
/// Small puzzles are solved under any limit.
const LEAST: usize = 256 << 10;
/// The address space that the C allocator sets aside for each further thread.
const ADDRESSES_PER_THREAD: usize = 72 << 20;

/// The solvers' part of `limit`, or by default of what the system leaves. `None` if that is unknown.
pub fn for_solvers(limit: Option<usize>, threads: usize) -> Option<usize> {
    // Passing a cap on address space would abort the process, so it holds under any limit.
    let addressable = addressable(threads).map(most_of);
    let limit = limit.or_else(|| in_machine().into_iter().chain(in_container()).min().map(most_of));
    Some(limit.into_iter().chain(addressable).min()?.saturating_sub(OVERHEAD).max(LEAST))
}

fn most_of(bytes: usize) -> usize {
    bytes / 5 * 4
}

fn in_machine() -> Option<usize> {
    Some(number_after("MemAvailable:", &read_to_string("/proc/meminfo").ok()?)?.saturating_mul(1024))
}

/// The tightest limit of this process's control group and those above it, in either version.
fn in_container() -> Option<usize> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let limits_of = |line: &str| {
        let (root, file, group) = match (line.strip_prefix("0::/"), line.split_once(":memory:/")) {
            (Some(group), _) => ("/sys/fs/cgroup", "memory.max", group),
            (_, Some((_, group))) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let limit_of = |group| read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group).ancestors().filter_map(limit_of).min()
    };
    groups.lines().filter_map(limits_of).min()
}

/// What `ulimit -v` and `ulimit -d` leave.
fn addressable(threads: usize) -> Option<usize> {
    let limits = read_to_string("/proc/self/limits").ok()?;
    let addresses = number_after("Max address space", &limits)
        .map(|bytes| bytes.saturating_sub(threads.saturating_mul(ADDRESSES_PER_THREAD)).max(bytes / 4));
    addresses.into_iter().chain(number_after("Max data size", &limits)).min()
}

/// These files claim to be empty, so `fs::read_to_string` would take them a few bytes at a time.
fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    let mut text = String::with_capacity(4096);
    File::open(path)?.take(u64::MAX).read_to_string(&mut text).map(|_| text)
}

fn number_after(label: &str, text: &str) -> Option<usize> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}
