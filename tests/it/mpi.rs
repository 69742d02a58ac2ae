//! `--mpi`. With the feature `mpi`, these tests start ranks through Open MPI's `mpirun`.

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_it() {
    for command in ["generate", "count"] {
        crate::support::Sandbox::new().fails(&[command, "skewb", "--mpi"], "--features mpi");
    }
}

#[cfg(feature = "mpi")]
mod ranks {
    use std::process::Command;
    use std::time::Duration;

    use serde_json::Value;

    use crate::support::{Run, Sandbox, puzzle, words};

    /// `mpirun` with so many ranks for each of some command lines.
    fn mpirun(sandbox: &Sandbox, groups: &[(usize, &str)]) -> Command {
        let mut command = sandbox.program("mpirun");
        command
            .args(words("--allow-run-as-root --oversubscribe --mca btl self,vader --timeout 200"));
        for (number, (ranks, line)) in groups.iter().enumerate() {
            command.args((number > 0).then_some(":"));
            command.args(["-n", &ranks.to_string(), env!("CARGO_BIN_EXE_twistbase")]);
            command.args(words(line)).args(words("--mpi --json --threads 1"));
        }
        command
    }

    fn run(sandbox: &Sandbox, groups: &[(usize, &str)]) -> Run {
        mpirun(sandbox, groups).output().unwrap().into()
    }

    /// The one object that the ranks print.
    #[track_caller]
    fn object(run: &Run) -> Value {
        assert!(run.status == 0 && run.objects().len() == 1, "{run:?}");
        run.objects().remove(0)
    }

    #[test]
    fn any_number_of_ranks_writes_the_file_of_a_plain_run() {
        let sandbox = Sandbox::new();
        let one_way = format!(r#""{}" --metric listed"#, puzzle("lrx-10"));
        let tables = [
            (1, "3x3x3 --track DF,DR,DB"),
            (3, "3x3x3 --track DF,DR,DB,DL --symmetry full"),
            (7, "3x3x3 --track DF,DR"),
            (3, "4x4x4 --track U"),
            (3, "3x3x3 --moves U,R --track corners --metric qtm"),
            (3, "3x3x3 --track DF,DR,DB --cost half=2,U=0"),
            (3, "bandaged --shape bicube"),
            (3, &one_way),
        ];
        for (ranks, table) in tables {
            sandbox.ok(&words(&format!("generate {table} -o plain.depth")));
            let found =
                object(&run(&sandbox, &[(ranks, &format!("generate {table} -o shared.depth"))]));
            assert!(sandbox.read("plain.depth") == sandbox.read("shared.depth"), "{table}");
            assert_eq!(found["ranks"], ranks);
            assert_eq!(found["bytes_sent"].as_u64().unwrap() > 0, ranks > 1);
        }
    }

    #[test]
    fn ranks_count_what_one_process_counts() {
        let sandbox = Sandbox::new();
        for line in ["count 3x3x3 --track DF,DR,DB,DL", "count 3x3x3 --max-depth 4"] {
            let found = object(&run(&sandbox, &[(3, line)]));
            assert_eq!(found["depths"], sandbox.json(&words(line))["depths"]);
        }
    }

    #[test]
    fn ranks_that_differ_or_fail_end_the_job_with_the_cause() {
        let sandbox = Sandbox::new();
        let first = "generate 3x3x3 --track DF,DR -o t.depth";
        let others = [
            ("generate 3x3x3 --track DF,DB -o t.depth", "differ in their puzzle"),
            ("generate 3x3x3 --track DF,DR -o t.depth --symmetry none", "differ in their symmetry"),
            ("generate 3x3x3 --track DF,DR -o t.depth --encoding byte", "differ in their encoding"),
            ("generate 3x3x3 --track DF,DR -o u.depth", "differ in their output file"),
            ("count 3x3x3 --track DF,DR", "differ in their job"),
            ("generate missing.tws -o t.depth", "on rank 2: "),
        ];
        for (other, cause) in others {
            let run = run(&sandbox, &[(2, first), (1, other)]);
            assert!(run.status == 1 && run.stderr.matches(cause).count() == 1, "{run:?}");
            assert!(!sandbox.path("t.depth").exists());
        }
    }

    #[test]
    fn ranks_that_cannot_map_the_whole_planes_are_refused() {
        let sandbox = Sandbox::new();
        let job = mpirun(&sandbox, &[(3, &format!(r#"count "{}""#, puzzle("pancake-14")))]);
        let mut shell = sandbox.program("sh");
        shell.args(["-c", r#"ulimit -v 4000000; exec mpirun "$@""#, "sh"]).args(job.get_args());
        let run = Run::from(shell.output().unwrap());
        assert!(run.status == 1 && run.stderr.contains("not enough address space"), "{run:?}");
    }

    #[test]
    fn a_job_fails_when_a_rank_is_killed_and_the_same_command_resumes() {
        let sandbox = Sandbox::new();
        let table = format!(r#"generate "{}" --metric listed"#, puzzle("lrx-10"));
        let line = format!("{table} -o t.depth --checkpoint 0");
        let mut job = mpirun(&sandbox, &[(3, &line)]).spawn().unwrap();
        while !sandbox.path(".t.depth.checkpoint").exists() {
            assert!(job.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(1));
        }
        let ranks =
            std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", job.id())).unwrap();
        let last = ranks.split_whitespace().next_back().unwrap();
        assert!(Command::new("sh").args(["-c", "kill -KILL $0", last]).status().unwrap().success());
        assert!(!job.wait_with_output().unwrap().status.success());
        assert!(!sandbox.path("t.depth").exists());

        let again = run(&sandbox, &[(3, &line)]);
        assert!(again.stderr.contains("resumes after level"), "{again:?}");
        let plain = sandbox.json(&words(&format!("{table} -o plain.depth")));
        assert_eq!(object(&again)["digest"], plain["digest"]);
        assert!(!sandbox.path(".t.depth.checkpoint").exists());
    }
}
