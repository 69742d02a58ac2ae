//! What `generate` plans, and that it does as it has planned.

use crate::support::{Sandbox, repository, words};

fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_dry_run_writes_nothing_and_foretells_the_table() {
    let sandbox = Sandbox::new();
    for (table, method) in [
        ("3x3x3 --track DF,DR,DB,DL,UF", "words"),
        ("5x5x5 --track U.xcentres,F.tcentres --moves U,R,F,Uw,Rw,Fw --symmetry none", "tiles"),
        ("4x4x4 --track U+D", "states"),
    ] {
        let plan = sandbox.json(&words(&format!("generate {table} -o t.depth --dry-run")));
        sandbox.ok(&words(&format!("generate {table} --dry-run")));
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
        assert!(plan["method"] == method && number(&plan["seconds"]) > 0.0, "{plan}");

        let made = sandbox.json(&words(&format!("generate {table} -o t.depth")));
        assert_eq!([&plan["states"], &plan["entries"]], [&made["states"], &made["entries"]]);
        assert_eq!(made["word_bits"] == 0, method == "states");
        assert!((number(&plan["bytes"]) / number(&made["bytes"]) - 1.0).abs() < 0.05, "{plan}");
        std::fs::remove_file(sandbox.path("t.depth")).unwrap();
    }
}

#[test]
fn a_count_in_memory_needs_no_disk_unless_checkpoints_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("lrx.tws", std::fs::read(repository("benches/puzzles/lrx-33.tws")).unwrap());
    let count = "count lrx.tws --metric qtm --threads 1 --dry-run";
    assert!(sandbox.ok(&words(count)).contains("on disk while it runs, if there is room"));
    assert_eq!(sandbox.json(&words(count))["scratch"], 0);
    assert!(number(&sandbox.json(&words(&format!("{count} --checkpoint 120")))["scratch"]) > 0.0);
}

#[test]
fn a_file_without_rotations_is_reduced_by_the_symmetries_of_its_moves() {
    let sandbox = Sandbox::new();
    let read = |name| std::fs::read_to_string(repository(&format!("benches/puzzles/{name}.tws")));
    for (name, fewer) in
        [("redi", 40.0), ("fto-no-centres", 7.0), ("centres-5x5x5", 7.0), ("cube-corners", 40.0)]
    {
        sandbox.write("bare.tws", read(name).unwrap().split("Move x").next().unwrap());
        let plan = sandbox.json(&words("generate bare.tws --dry-run"));
        assert!(number(&plan["entries"]) * fewer <= number(&plan["states"]), "{name}: {plan}");
    }
}

#[test]
fn a_budget_is_answered_in_words_and_changes_no_byte() {
    let sandbox = Sandbox::new();
    for (table, remark) in [
        ("4x4x4 --track U+D", "stays in memory"),
        ("5x5x5 --track U.xcentres,F.tcentres --symmetry none", "works in files"),
    ] {
        sandbox.ok(&words(&format!("generate {table} -o free.depth")));
        let run = sandbox.run(&words(&format!("generate {table} -o tight.depth --memory 200K")));
        assert!(run.status == 0 && run.stderr.contains(remark), "{run:?}");
        assert!(sandbox.read("free.depth") == sandbox.read("tight.depth"));
    }
}

/// A long batch is solved from a copy without symmetry, unless the memory forbids it.
#[test]
fn a_long_batch_gets_the_answers_of_the_reduced_table() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("generate skewb --symmetry full -o t.depth"));
    sandbox.write("in.txt", sandbox.run(&words("scramble t.depth -n 400 --seed 1")).stdout);
    let [copied, direct] = ["", " --memory 1"]
        .map(|flag| sandbox.run(&words(&format!("solve t.depth --input in.txt{flag}"))).stdout);
    assert!(copied.lines().count() == 400 && copied == direct);
}
