//! `--memory` bounds the whole process, whatever the method and on any number of threads.
#![cfg(target_os = "linux")]

use crate::chains::SCRAMBLE;
use crate::support::{Sandbox, words};

/// Runs its arguments, and prints the most memory that they have held, in KiB.
const MEASURE: &str = "import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";

#[test]
fn the_whole_process_keeps_to_the_limit() {
    let sandbox = Sandbox::new();
    let big = sandbox.ok(&words("scramble 4x4x4 --length 60 --seed 1"));
    for (command, mebibytes) in [
        (format!("solve 3x3x3 \"{SCRAMBLE}\" --time-limit 1"), 20),
        (format!("solve 3x3x3 \"{SCRAMBLE}\" --fast --time-limit 1"), 20),
        (format!("solve 4x4x4 \"{}\" --time-limit 2", big.trim()), 30),
        ("generate 3x3x3".into(), 45),
    ] {
        let mut python = sandbox.program("python3");
        python.args(["-c", MEASURE, env!("CARGO_BIN_EXE_twistbase")]).args(words(&command));
        let output =
            python.args(["--threads", "16", "--memory", &format!("{mebibytes}M")]).output();
        let peak: u64 = String::from_utf8(output.unwrap().stdout).unwrap().trim().parse().unwrap();
        assert!((8 << 10..=(mebibytes + 64) << 10).contains(&peak), "{command}: {peak} KiB");
    }
}
