//! The table folder: one table under many spellings, and files that are not this run's.

use crate::support::{Sandbox, repository, text, words};

fn files(sandbox: &Sandbox) -> Vec<String> {
    let names = std::fs::read_dir(sandbox.cache()).unwrap();
    Vec::from_iter(names.map(|file| file.unwrap().file_name().into_string().unwrap()))
}

#[test]
fn options_in_another_order_or_spelling_find_the_same_table() {
    for spellings in [
        &["3x3x3 --track DF,DR", "3x3x3 --track DR,DF", "3x3 --track rd --track \"FD, DR\""][..],
        &["2x2x2 --moves U,R", "2x2x2 --moves R,U", "2x2x2 --moves \"<R', U>\" --metric stm"],
        &["2x2x2 --moves U,R --metric qtm", "2x2x2 --metric qtm --moves R',U --track corners"],
        &["2x2x2 --moves U,R --goal R --goal U2", "2x2x2 --moves R,U --goal U2 --goal R"],
        &[
            "bandaged --shape UF+UFR --track shape --moves U,R,F --goal F --goal U",
            "bandaged --shape UFR+UF --track shape --moves F,R,U --goal U --goal F",
        ],
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&words(&format!("generate {}", spellings[0])));
        let table = format!("cache/{}", files(&sandbox)[0]);
        for options in spellings {
            let run = sandbox
                .run(&words(&format!("scramble {options} -n 20 --min-depth 1 --seed 1 --json")));
            assert!(run.status == 0 && !run.stderr.contains("Generating"), "{run:?}");
            let made = run.objects();
            let input = Vec::from_iter(made.iter().map(|one| text(&one["scramble"]))).join("\n");
            let command = format!("solve {options} --input - --json --all");
            let solve = |sandbox: &Sandbox, flags: &str| {
                let run = sandbox.feed(&words(&format!("{command} {flags}")), &input);
                assert!(run.status == 0 && !run.stderr.contains("Generating"), "{run:?}");
                Vec::from_iter(run.objects().iter().map(|answer| answer["solutions"].clone()))
            };
            let own = Sandbox::new();
            own.ok(&words(&format!("generate {options}")));
            let expected = solve(&own, "");
            assert_eq!(solve(&sandbox, ""), expected, "{options}");
            assert_eq!(solve(&sandbox, &format!("--table {table}")), expected, "{options}");
        }
        sandbox.ok(&words(&format!("generate {}", spellings[1])));
        assert_eq!(files(&sandbox).len(), 1, "{spellings:?}");
    }
}

/// The names are those that the first release gave these files.
#[test]
fn tables_that_the_first_release_stored_are_found() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.cache()).unwrap();
    for (fixture, name, options) in [
        ("plain", "2x2x2-u-r-225a3b11b1e6d5a2", "2x2x2 --moves R,U"),
        (
            "masked",
            "3x3x3-df-db-dfr-uf-position-2ee9cd41542b0a06",
            "3x3x3 --track UF:position,DFR,DB+DF",
        ),
        ("reduced", "3x3x3-corners-position-8e8c8f3cfbe36ef4", "3x3x3 --track corners:position"),
    ] {
        let stored = sandbox.cache().join(format!("{name}.depth"));
        std::fs::copy(repository(&format!("tests/fixtures/{fixture}.depth")), stored).unwrap();
        let run = sandbox.run(&words(&format!("solve {options} R")));
        assert!(run.stdout == "R'\n" && !run.stderr.contains("Generating"), "{run:?}");
    }
}

#[test]
fn a_table_from_a_newer_release_is_left_as_it_is() {
    for command in ["solve skewb R", "generate skewb", "tables add t.depth"] {
        let sandbox = Sandbox::new();
        let path = text(&sandbox.json(&words("generate skewb"))["path"]).to_owned();
        let mut newer = sandbox.read(&path);
        sandbox.write("t.depth", &newer);
        newer[8] = 200;
        sandbox.write(&path, &newer);
        let run = sandbox.run(&words(command));
        assert!(run.status == 0 && run.stderr.contains("newer twistbase"), "{run:?}");
        assert!(!sandbox.run(&words("solve skewb R")).stderr.contains("Generating"));
        assert!(sandbox.read(&path) == newer && files(&sandbox).len() == 2);
    }
}

#[test]
fn what_a_killed_run_left_is_listed_and_removed() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.cache()).unwrap();
    let name = "dino-0123456789abcdef";
    for file in [".NAME.depth.partial", ".NAME.depth.checkpoint", "..NAME.depth.checkpoint.partial"]
    {
        sandbox.write(&format!("cache/{}", file.replace("NAME", name)), "half");
    }
    let listed = sandbox.run(&words("tables list --json")).objects();
    assert!(listed.len() == 3 && listed.iter().all(|f| f["name"] == name && f["bytes"] == 4));
    let writer =
        std::fs::File::open(sandbox.cache().join(format!(".{name}.depth.partial"))).unwrap();
    writer.lock().unwrap();
    sandbox.fails(&words("tables remove dino"), "still writing");
    // Wine reports an error here, although it does unlock.
    let _ = writer.unlock();
    drop(writer);
    sandbox.ok(&words("tables remove dino"));
    assert!(files(&sandbox).is_empty());
}

#[test]
fn several_tables_are_added_and_a_bad_one_is_named() {
    let sandbox = Sandbox::new();
    let [plain, masked] =
        ["plain", "masked"].map(|f| repository(&format!("tests/fixtures/{f}.depth")));
    sandbox.fails(&["tables", "add", &plain, "missing.depth", &masked], "missing.depth");
    assert_eq!(files(&sandbox).len(), 2);
}

#[test]
fn a_table_needs_no_other_argument() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("generate 3x3x3 --track DF,DR --metric qtm -o t.depth"));
    sandbox.ok(&words("pack t.depth"));
    sandbox.write("unnamed.bin", sandbox.read("t.depth"));
    for table in [
        "t.depth",
        "t.depth.zst",
        "--table t.depth",
        "unnamed.bin",
        "t.depth --track DR,DF --metric qtm",
    ] {
        assert_eq!(
            sandbox.json(&words(&format!("solve {table} \"U R2\"")))["length"],
            2,
            "{table}"
        );
        let run = sandbox.feed(&words(&format!("solve {table} --input -")), "F\n");
        assert_eq!(run.stdout, "F'\n", "{run:?}");
    }
    let made = sandbox.json(&words("scramble t.depth.zst --min-depth 4"));
    assert_eq!(
        sandbox.json(&["lookup", "t.depth", text(&made["scramble"])])["depth"],
        made["depth"]
    );
    sandbox.fails(
        &words("solve t.depth R --track UF"),
        "is a table for 3x3x3 (metric qtm; track DF,DR)",
    );
    assert_eq!(sandbox.run(&words("solve t.depth")).status, 2);
    sandbox.ok(&words("generate 3x3x3 --memory 6M -o bounds.depth"));
    assert_eq!(sandbox.json(&words("solve bounds.depth \"R U F D L\""))["length"], 5);
    assert!(!sandbox.cache().exists());
}

#[test]
fn a_short_answer_does_not_wait_for_a_big_table() {
    let sandbox = Sandbox::new();
    let solve = |options| sandbox.ok(&words(&format!("solve 3x3x3 {options} \"R U F\"")));
    assert_eq!(solve("--track DF,DR,DB,DL,UF,UR,UB,UL"), "F' U' R'\n");
    assert!(!sandbox.cache().exists());
    assert_eq!(solve("--memory 1G"), "F' U' R'\n");
    assert!(sandbox.json(&words("tables list"))["bytes"].as_u64().unwrap() < 8 << 20);
}
