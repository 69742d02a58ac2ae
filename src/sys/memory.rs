//! How much memory this process can have.

/// The bytes that can be claimed now without swapping, within any container's limit.
#[cfg(target_os = "linux")]
pub fn available() -> u64 {
    linux::available(|path| std::fs::read_to_string(path).ok())
}

/// The bytes of address space that are left, if that is limited. Mapped files count against it.
pub fn address_space() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return linux::left(linux::PROCESS_LIMITS[0], |path| std::fs::read_to_string(path).ok());
    #[cfg(not(target_os = "linux"))]
    None
}

/// The bytes of memory that can be mapped without ever being touched, if that is limited: by
/// `ulimit -v`, by `ulimit -d`, or because the system promises no more memory than it has. So many
/// `processes` share what the system has.
pub fn mappable(processes: u64) -> Option<u64> {
    #[cfg(target_os = "linux")]
    return linux::mappable(processes, |path| std::fs::read_to_string(path).ok());
    #[cfg(not(target_os = "linux"))]
    {
        let _ = processes;
        None
    }
}

/// Whether `ulimit -v` or `ulimit -d` is set. This is quick to ask.
pub(super) fn are_addresses_limited() -> bool {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().any(|limit| getrlimit(limit).current.is_some())
    }
    #[cfg(not(target_os = "linux"))]
    false
}

/// The bytes that can be claimed now without swapping.
#[cfg(not(target_os = "linux"))]
pub fn available() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // These systems count what they can compress or drop as used.
    system.available_memory().max(system.total_memory() / 2)
}

#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;

    /// The names that one version of control groups uses.
    struct Version {
        root: &'static str,
        /// Past any of these the group is killed, or slowed to a crawl.
        limits: &'static [&'static str],
        used: &'static str,
        /// The field of `memory.stat` for the cached files, which the system can drop.
        cache: &'static str,
        /// The field for the part of that cache that has no disk behind it, and so cannot be dropped.
        shared: &'static str,
    }

    const V1: Version = Version {
        root: "/sys/fs/cgroup/memory",
        limits: &["memory.limit_in_bytes"],
        used: "memory.usage_in_bytes",
        cache: "total_cache",
        shared: "total_shmem",
    };
    const V2: Version = Version {
        root: "/sys/fs/cgroup",
        limits: &["memory.max", "memory.high"],
        used: "memory.current",
        cache: "file",
        shared: "shmem",
    };

    /// The limits of `ulimit -v` and `ulimit -d`, each with the field of the status that it limits.
    pub const PROCESS_LIMITS: [(&str, &str); 2] =
        [("Max address space", "VmSize:"), ("Max data size", "VmData:")];

    /// The free memory that is assumed where the system says nothing.
    const UNKNOWN: u64 = 4 << 30;

    fn field(text: &str, name: &str) -> Option<u64> {
        let after_name = |line: &str| {
            let rest = line.strip_prefix(name)?.strip_prefix([' ', '\t'])?;
            Some(rest.split_whitespace().next()?.parse().ok())
        };
        text.lines().find_map(after_name)?
    }

    /// The room that is left in one control group, if it has a limit.
    fn room(version: &Version, file: impl Fn(&str) -> Option<String>) -> Option<u64> {
        let number = |name: &str| file(name)?.trim().parse::<u64>().ok();
        let limit = version.limits.iter().filter_map(|name| number(name)).min()?;
        let stat = file("memory.stat").unwrap_or_default();
        let [cache, shared] = [version.cache, version.shared].map(|n| field(&stat, n).unwrap_or(0));
        let used = number(version.used).unwrap_or(0).saturating_sub(cache.saturating_sub(shared));
        Some(limit.saturating_sub(used))
    }

    /// The bytes left under one of [`PROCESS_LIMITS`], if it is set.
    pub fn left(
        (limit, used): (&str, &str),
        read: impl Fn(&Path) -> Option<String>,
    ) -> Option<u64> {
        let limit = field(&read(Path::new("/proc/self/limits"))?, limit)?;
        let status = read(Path::new("/proc/self/status")).unwrap_or_default();
        Some(limit.saturating_sub(field(&status, used).unwrap_or(0) << 10))
    }

    pub fn available(read: impl Fn(&Path) -> Option<String>) -> u64 {
        let text = |path: &str| read(Path::new(path)).unwrap_or_default();
        let machine = field(&text("/proc/meminfo"), "MemAvailable:");
        let mut least = machine.map_or(UNKNOWN, |kibibytes| kibibytes << 10);
        for membership in text("/proc/self/cgroup").lines() {
            let (version, own) = match membership.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", own] => (V2, own),
                [_, kinds, own] if kinds.contains("memory") => (V1, own),
                _ => continue,
            };
            // Any group above this process's own may be the one with the limit.
            for group in Path::new(own.trim_start_matches('/')).ancestors() {
                let file = |name: &str| read(&Path::new(version.root).join(group).join(name));
                least = least.min(room(&version, file).unwrap_or(u64::MAX));
            }
        }
        least.min(mappable(1, &read).unwrap_or(u64::MAX))
    }

    pub fn mappable(processes: u64, read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
        let own = PROCESS_LIMITS.into_iter().filter_map(|limit| left(limit, &read));
        own.chain(uncommitted(&read).map(|bytes| bytes / processes)).min()
    }

    /// The bytes that the system can still promise, if it does not overcommit.
    fn uncommitted(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
        if read(Path::new("/proc/sys/vm/overcommit_memory"))?.trim() != "2" {
            return None;
        }
        let memory = read(Path::new("/proc/meminfo"))?;
        Some(field(&memory, "CommitLimit:")?.saturating_sub(field(&memory, "Committed_AS:")?) << 10)
    }

    #[test]
    fn processes_share_what_a_strict_system_can_promise() {
        for (mode, expected) in [("0\n", None), ("2\n", Some(3000 << 10))] {
            let read = |path: &Path| match path.to_str() {
                Some("/proc/meminfo") => Some("CommitLimit: 9000 kB\nCommitted_AS: 3000 kB".into()),
                Some("/proc/sys/vm/overcommit_memory") => Some(mode.into()),
                _ => None,
            };
            assert_eq!(mappable(2, read), expected);
        }
    }

    #[test]
    fn the_tightest_limit_counts() {
        let with = |files: &[(&str, &str)]| {
            let all = [&[("/proc/meminfo", "MemAvailable:    8000 kB\n")], files].concat();
            available(|path| all.iter().find(|f| Path::new(f.0) == path).map(|f| f.1.into()))
        };
        assert_eq!(with(&[]), 8000 << 10);
        let second_version = [
            ("/proc/self/cgroup", "0::/a/b\n"),
            ("/sys/fs/cgroup/a/b/memory.max", "max\n"),
            ("/sys/fs/cgroup/a/memory.max", "5000\n"),
            ("/sys/fs/cgroup/a/memory.current", "3000\n"),
            ("/sys/fs/cgroup/a/memory.stat", "file_mapped 7\nfile 2000\n"),
        ];
        assert_eq!(with(&second_version), 4000);
        let throttled = [("/sys/fs/cgroup/a/b/memory.high", "2500\n")];
        assert_eq!(with(&[&throttled[..], &second_version].concat()), 2500);
        let shared = [("/sys/fs/cgroup/a/memory.stat", "file 2000\nshmem 1500\n")];
        assert_eq!(with(&[&shared[..], &second_version].concat()), 2500);
        let address_space = [
            (
                "/proc/self/limits",
                "Max data size  unlimited\nMax address space  9000  9000  bytes\n",
            ),
            ("/proc/self/status", "VmSize:\t       2 kB\n"),
        ];
        assert_eq!(with(&address_space), 9000 - 2048);
        let first_version = [
            ("/proc/self/cgroup", "3:cpu:/\n4:memory:/docker/1\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(with(&first_version), 6000);
    }
}
