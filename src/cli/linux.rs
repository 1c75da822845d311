//! What Linux tells a process through its files. On other systems, these are absent.
//!
//! The `sysinfo` crate reads them too, but it slows start-up, ignores `memory.high`, and counts a
//! container's cached files as used, which in a busy one leaves next to nothing.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The names that one version of control groups gives its files.
struct Version {
    mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` that count cached files, which the kernel gives up when asked.
    cached: [&'static str; 2],
}

const V1: Version = Version {
    mount: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cached: ["total_inactive_file", "total_active_file"],
};

const V2: Version = Version {
    mount: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cached: ["inactive_file", "active_file"],
};

/// Version 1 writes "no limit" as a number beyond this.
const UNLIMITED: u64 = 1 << 62;

/// The memory that both the machine and the container have left.
pub fn memory_left() -> Option<u64> {
    bytes_in("/proc/meminfo", "MemAvailable:")
        .into_iter()
        .chain(left_in_container(Path::new("/")))
        .min()
}

/// A size that `file` gives in kibibytes after `label`.
pub fn bytes_in(file: &str, label: &str) -> Option<u64> {
    let text = read(Path::new(file))?;
    let kibibytes = text.split_once(label)?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// How the process stands to signals. Asking `sigaction` would need `unsafe`.
pub struct SignalState {
    /// Bit `n - 1` is set if signal `n` is ignored.
    pub ignored: u64,
    pub has_terminal: bool,
}

pub fn signal_state() -> Option<SignalState> {
    let stat = read(Path::new("/proc/self/stat"))?;
    // Fields are numbered as in proc_pid_stat(5). The second is a name in brackets, which may hold spaces.
    let field = |number: usize| stat.rsplit_once(')')?.1.split_whitespace().nth(number - 3);
    Some(SignalState {
        ignored: field(33)?.parse().ok()?,
        has_terminal: field(7)? != "0",
    })
}

/// The least that this process's control group, or any above it, has left. `None` if none has a limit.
fn left_in_container(root: &Path) -> Option<u64> {
    let groups = read(&root.join("proc/self/cgroup"))?;
    let group_of = |controller| {
        groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers
                .split(',')
                .any(|name| name == controller)
                .then(|| group.trim_start_matches('/'))
        })
    };
    let (version, group) = group_of("memory")
        .map(|group| (V1, group))
        .or_else(|| Some((V2, group_of("")?)))?;
    // A container may see its own group at the mount point, which is the last of these.
    Path::new(group)
        .ancestors()
        .filter_map(|group| version.left_in(&root.join(version.mount).join(group)))
        .min()
}

impl Version {
    fn left_in(&self, group: &Path) -> Option<u64> {
        let number = |file: &&str| read(&group.join(file))?.trim().parse::<u64>().ok();
        let limit = self
            .limits
            .iter()
            .filter_map(number)
            .min()
            .filter(|&limit| limit < UNLIMITED)?;
        let stat = read(&group.join("memory.stat")).unwrap_or_default();
        let lines = stat.lines().filter_map(|line| line.split_once(' '));
        let cached = lines
            .filter(|(key, _)| self.cached.contains(key))
            .filter_map(|(_, it)| it.parse::<u64>().ok());
        Some(
            limit.saturating_sub(
                number(&self.usage)
                    .unwrap_or(0)
                    .saturating_sub(cached.sum()),
            ),
        )
    }
}

/// These files claim to be empty, so `fs::read_to_string` would take them a few bytes at a time.
fn read(path: &Path) -> Option<String> {
    let mut text = String::with_capacity(4096);
    File::open(path)
        .ok()?
        .take(u64::MAX)
        .read_to_string(&mut text)
        .ok()
        .map(|_| text)
}

#[test]
fn the_tightest_group_counts_less_what_it_uses_beyond_its_cache() {
    let left = |files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root
                .path()
                .join(if name.starts_with("proc") {
                    ""
                } else {
                    "sys/fs/cgroup"
                })
                .join(name);
            std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(path, text))
                .unwrap();
        }
        left_in_container(root.path())
    };
    let mut v2 = vec![
        ("proc/self/cgroup", "0::/pod/job\n"),
        ("pod/job/memory.max", "max\n"),
    ];
    assert_eq!(left(&v2), None);
    v2.extend([
        ("pod/memory.max", "1000\n"),
        ("pod/memory.current", "700\n"),
    ]);
    assert_eq!(left(&v2), Some(300));
    v2.push((
        "pod/memory.stat",
        "anon 400\nfile 300\ninactive_file 200\nactive_file 50\n",
    ));
    assert_eq!(left(&v2), Some(550));
    v2.extend([
        ("pod/job/memory.high", "500\n"),
        ("pod/job/memory.current", "100\n"),
    ]);
    assert_eq!(left(&v2), Some(400));

    let mut v1 = vec![(
        "proc/self/cgroup",
        "5:cpu:/\n4:blkio,memory:/docker/abc\n0::/\n",
    )];
    v1.push(("memory/memory.limit_in_bytes", "9223372036854771712\n"));
    assert_eq!(left(&v1), None);
    v1.extend([
        ("memory/memory.limit_in_bytes", "900\n"),
        ("memory/memory.usage_in_bytes", "600\n"),
    ]);
    v1.push((
        "memory/memory.stat",
        "inactive_file 5\ntotal_inactive_file 100\n",
    ));
    assert_eq!(left(&v1), Some(400));
}
