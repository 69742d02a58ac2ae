//! How much memory this process can have.

/// The bytes that can be claimed now without swapping, within any container's limit.
#[cfg(target_os = "linux")]
pub fn available() -> u64 {
    linux::available(|path| std::fs::read_to_string(path).ok())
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

    /// Where each version of control groups is mounted, its files for the limit and the use, and
    /// its name for the part of that use that is only cache.
    const GROUPS: [[&str; 4]; 2] = [
        ["/sys/fs/cgroup", "memory.max", "memory.current", "file"],
        ["/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_cache"],
    ];

    /// What is assumed where the system says nothing.
    const UNKNOWN: u64 = 4 << 30;

    fn field(text: &str, name: &str) -> Option<u64> {
        let line = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?;
        line.split_whitespace().next()?.parse().ok()
    }

    pub fn available(read: impl Fn(&Path) -> Option<String>) -> u64 {
        let text = |path: &str| read(Path::new(path)).unwrap_or_default();
        let machine = field(&text("/proc/meminfo"), "MemAvailable:");
        let mut least = machine.map_or(UNKNOWN, |kibibytes| kibibytes << 10);
        let (memberships, limits) = (text("/proc/self/cgroup"), text("/proc/self/limits"));
        for membership in memberships.lines() {
            let ([root, limit, used, cache], own) =
                match membership.splitn(3, ':').collect::<Vec<_>>()[..] {
                    [_, "", own] => (GROUPS[0], own),
                    [_, kinds, own] if kinds.contains("memory") => (GROUPS[1], own),
                    _ => continue,
                };
            // Any group above this process's own may be the one with the limit.
            for group in Path::new(own.trim_start_matches('/')).ancestors() {
                let file = |name| read(&Path::new(root).join(group).join(name));
                let number = |name| file(name)?.trim().parse::<u64>().ok();
                if let Some(limit) = number(limit) {
                    let cache = file("memory.stat").and_then(|stat| field(&stat, cache));
                    let used = number(used).unwrap_or(0).saturating_sub(cache.unwrap_or(0));
                    least = least.min(limit.saturating_sub(used));
                }
            }
        }
        least.min(field(&limits, "Max data size").unwrap_or(u64::MAX))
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
        let first_version = [
            ("/proc/self/cgroup", "3:cpu:/\n4:memory:/docker/1\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(with(&first_version), 6000);
    }
}
