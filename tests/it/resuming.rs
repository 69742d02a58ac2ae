//! Runs that are killed, and runs that meet.

use std::time::Duration;

use crate::support::{Run, Sandbox, words};

const COMMAND: &str =
    "generate 3x3x3 --track corners --symmetry none --checkpoint 0 -o t.depth --json";

#[test]
fn a_run_that_is_killed_at_any_point_resumes_to_the_same_file() {
    let (sandbox, mut resumed) = (Sandbox::new(), 0);
    sandbox.ok(&words(COMMAND));
    let whole = sandbox.read("t.depth");
    let size = |name| sandbox.path(name).metadata().map_or(0, |file| file.len());
    // While a checkpoint is written, at some times after the first, and while the table is written.
    let points = [
        (".t.depth.checkpoint", 0),
        (".t.depth.checkpoint", 60),
        (".t.depth.checkpoint", 200),
        ("..t.depth.checkpoint.partial", 0),
        (".t.depth.partial", 0),
    ];
    for (file, delay) in points {
        std::fs::remove_file(sandbox.path("t.depth")).unwrap();
        let mut child = sandbox.command(&words(COMMAND)).spawn().unwrap();
        while size(file) == 0 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(size("t.depth") == 0 || sandbox.read("t.depth") == whole);
        let was_saved = size(".t.depth.checkpoint") > 0;
        let run = sandbox.run(&words(COMMAND));
        assert!(run.status == 0 && run.stderr.contains("resumes") == was_saved, "{run:?}");
        assert!(sandbox.read("t.depth") == whole);
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
        resumed += usize::from(was_saved);
    }
    assert!(resumed > 0);
}

#[test]
fn runs_that_want_the_same_table_do_not_harm_each_other() {
    let sandbox = Sandbox::new();
    let start = |command| sandbox.command(&words(command)).spawn().unwrap();
    let solve = "solve dino \"UFR DBL'\"";
    let children =
        [solve, "generate dino --checkpoint 0", solve, "generate dino --checkpoint 0"].map(start);
    for run in children.map(|child| Run::from(child.wait_with_output().unwrap())) {
        assert_eq!(run.status, 0, "{run:?}");
    }
    let files = Vec::from_iter(
        std::fs::read_dir(sandbox.cache()).unwrap().map(|file| file.unwrap().path()),
    );
    assert_eq!(files.len(), 1);
    sandbox.ok(&["verify", files[0].to_str().unwrap()]);
}
