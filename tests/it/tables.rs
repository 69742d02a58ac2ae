//! Generating tables, and what can be read from them.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Sandbox, cases, puzzle, repository, strings, text, words};

#[test]
fn the_quick_known_tables_have_their_published_counts() {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    for known in cases("tests/cases/known-tables.json") {
        let located =
            |word: &str| if word.ends_with(".tws") { repository(word) } else { word.into() };
        let arguments = Vec::from_iter(strings(&known["args"]).into_iter().map(located));
        let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
        assert_eq!(
            sandbox.json(&[&["describe"], &arguments[..]].concat())["states"],
            // A count in positions has fewer than the puzzle has states.
            *known.get("described_states").unwrap_or(&known["states"])
        );
        let is_quick = known["states"].as_u64().is_some_and(|states| states < 600_000_000);
        for symmetry in ["none", "full"].into_iter().filter(|_| is_quick) {
            let table = sandbox.json(
                &[&["generate", "-o", "t.depth", "--symmetry", symmetry], &arguments[..]].concat(),
            );
            assert_eq!(table["depths"], known["depths"], "{arguments:?} {symmetry}");
            sandbox.ok(&["verify", "t.depth", "--deep", "--sample", "300"]);
            checked += 1;
        }
    }
    assert_eq!(checked, 68);
}

#[test]
fn the_file_is_the_same_for_any_threads_kernel_and_memory() {
    let (sandbox, corners) = (Sandbox::new(), puzzle("cube-corners"));
    for encoding in ["2bit", "nibble"] {
        let file = |flags: &str| {
            sandbox.ok(&[
                &["generate", &corners, "-o", "t.depth", "--encoding", encoding],
                &words(flags)[..],
            ]
            .concat());
            sandbox.read("t.depth")
        };
        let usual = file("");
        for flags in ["--threads 1", "--threads 7 --kernel portable", "--memory 16M"] {
            assert!(file(flags) == usual, "{encoding} {flags}");
        }
    }
}

#[test]
fn an_artifact_serves_in_place_and_plain_zstd_restores_it() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("generate 2x2x2 -o t.depth"));
    let plain = sandbox.read("t.depth");
    sandbox.ok(&words("pack t.depth"));
    assert!(zstd::decode_all(&sandbox.read("t.depth.zst")[..]).unwrap() == plain);
    sandbox.write("foreign.zst", zstd::encode_all(&plain[..], 3).unwrap());
    // As `pzstd` does it: a frame to skip before each of several frames.
    let with_size = |part| {
        let frame = zstd::bulk::compress(part, 3).unwrap();
        [[0x184D_2A50, 4, frame.len() as u32].map(u32::to_le_bytes).concat(), frame].concat()
    };
    sandbox.write("parallel.zst", Vec::from_iter(plain.chunks(300_000).flat_map(with_size)));
    let mut long = zstd::Encoder::new(Vec::new(), 3).unwrap();
    long.window_log(30).and_then(|()| std::io::Write::write_all(&mut long, &plain)).unwrap();
    sandbox.write("long.zst", long.finish().unwrap());
    for packed in ["t.depth.zst", "foreign.zst", "parallel.zst", "long.zst"] {
        sandbox.ok(&["unpack", packed, "-o", "again.depth"]);
        assert!(sandbox.read("again.depth") == plain);
        assert_eq!(sandbox.json(&["solve", "2x2x2", "R U F'", "--table", packed])["length"], 3);
    }
    // A look-up inflates only the frames that it touches, so damage elsewhere does not reach it.
    let mut packed = sandbox.read("t.depth.zst");
    let middle = packed.len() / 2;
    packed[middle] ^= 1;
    sandbox.write("t.depth.zst", packed);
    assert_eq!(sandbox.json(&words("lookup t.depth.zst --rank 0"))["depth"], 0);
    sandbox.fails(&words("verify t.depth.zst"), "damaged");
}

#[test]
fn ranks_states_and_antipodes_agree_with_each_other() {
    let sandbox = Sandbox::new();
    let ring = format!("\"{}\" --metric qtm", puzzle("lrx-10"));
    for table in [
        "pyraminx --symmetry full",
        "skewb",
        "dino-either",
        "3x3x3 --track DF,DR,DB,DL --symmetry full",
        "bandaged --shape bicube",
        &ring,
    ] {
        let depths =
            sandbox.json(&words(&format!("generate {table} -o t.depth")))["depths"].clone();
        let depths = depths.as_array().unwrap();
        let info = sandbox.json(&words("info t.depth --antipodes 5"));
        let mut ranks = BTreeSet::new();
        for scramble in strings(&info["antipodes"]) {
            let found = sandbox.json(&["lookup", "t.depth", scramble]);
            assert_eq!(found["depth"], depths.len() - 1, "{table}");
            assert_eq!(
                sandbox.json(&["lookup", "t.depth", "--state", text(&found["state"])]),
                found
            );
            let by_rank =
                sandbox.json(&["lookup", "t.depth", "--rank", &found["rank"].to_string()]);
            assert_eq!(by_rank["depth"], found["depth"]);
            let state = text(&by_rank["state"]);
            assert_eq!(sandbox.json(&["lookup", "t.depth", "--state", state]), by_rank);
            ranks.insert(found["rank"].as_u64());
        }
        assert_eq!(ranks.len() as u64, depths.last().unwrap().as_u64().unwrap().min(5));
        assert!(sandbox.ok(&words("info t.depth --csv")).starts_with("depth,states\n0,"));
    }
    sandbox.fails(&words("lookup t.depth --rank 3628800"), "out of range");
}

#[test]
fn more_antipodes_are_found_than_the_header_lists() {
    let sandbox = Sandbox::new();
    for flags in ["", "--encoding nibble", "--symmetry full"] {
        let table = "3x3x3 --track UF+UB,UR+UL,DF";
        let depths =
            sandbox.json(&words(&format!("generate {table} {flags} -o t.depth")))["depths"].clone();
        let (diameter, count) = depths.as_array().unwrap().iter().enumerate().next_back().unwrap();
        assert!(count.as_u64() > Some(4096));
        let scrambles =
            strings(&sandbox.json(&words("info t.depth --antipodes 99999"))["antipodes"])
                .join("\n");
        let found = sandbox.feed(&words("lookup t.depth --input - --json"), scrambles).objects();
        assert!(found.iter().all(|state| state["depth"] == diameter));
        assert_eq!(
            *count,
            BTreeSet::from_iter(found.iter().map(|state| state["rank"].as_u64())).len()
        );
    }
}

#[test]
fn scrambles_are_seeded_uniform_and_deep_enough() {
    let sandbox = Sandbox::new();
    let make = |flags: &str| sandbox.ok(&words(&format!("scramble {flags}")));
    assert_eq!(make("skewb -n 9 --seed 4"), make("skewb -n 9 --seed 4 --threads 1"));
    assert_ne!(make("skewb -n 9 --seed 4"), make("skewb -n 9 --seed 5"));
    // Twelve states, and the 13 farthest of 2,048.
    for (table, states) in
        [("3x3x3 --track UF:position", 12), ("3x3x3 --track edges:orientation --min-depth 7", 13)]
    {
        let scrambles = make(&format!("{table} -n {} --seed 1", 200 * states));
        let distinct: BTreeSet<&str> = scrambles.lines().collect();
        let is_fair = |scramble: &&str| {
            (140..260).contains(&scrambles.lines().filter(|line| line == scramble).count())
        };
        assert!(distinct.len() == states && distinct.iter().all(is_fair), "{table}");
    }
    let solved =
        sandbox.feed(&words("solve 2x2x2 --input - --json"), make("2x2x2 -n 20 --min-depth 10"));
    assert_eq!(
        solved.objects().iter().filter(|answer| answer["length"].as_u64() >= Some(10)).count(),
        20
    );
    sandbox.fails(&words("scramble 2x2x2 --min-depth 12"), "11");
    for name in ["3x3x3", "4x4x4", "minx3"] {
        let made = sandbox.json(&["scramble", name, "--length", "30"]);
        let layers = Vec::from_iter(
            text(&made["scramble"]).split(' ').map(|word| word.trim_end_matches(['2', '\''])),
        );
        assert!(
            made["kind"] == "random moves"
                && layers.len() >= 30
                && layers.windows(2).all(|pair| pair[0] != pair[1])
        );
    }
}

#[test]
fn the_shipped_tables_match_the_manifest_and_enter_the_store() {
    let sandbox = Sandbox::new();
    let shipped = Vec::from_iter(
        cases("tables/manifest.json").into_iter().filter(|entry| entry["shipped"] == true),
    );
    for entry in &shipped {
        let path = repository(&format!("tables/{}.depth.zst", text(&entry["name"])));
        let added = sandbox.json(&["tables", "add", &path]);
        assert_eq!(
            [&added["digest"], &added["depths"], &added["bytes"]],
            [&entry["digest"], &entry["depths"], &entry["bytes"]]
        );
        let arguments = strings(&entry["args"]);
        let puzzle = arguments.split(|&word| word == "--symmetry").next().unwrap();
        let run = sandbox.run(&[&["solve"], puzzle, &[""]].concat());
        assert!(run.status == 0 && !run.stderr.contains("Generating"), "{run:?}");
    }
    assert!(std::fs::metadata(repository("tables/dino.depth.zst")).unwrap().len() < 100_000);
    sandbox.ok(&words("tables remove dino"));
    assert_eq!(sandbox.run(&words("tables list --json")).objects().len(), shipped.len() - 1);
    sandbox.write("outside.depth", "");
    sandbox.fails(&words("tables remove ../outside"), "no table");
    sandbox.fails(&words("tables add outside.depth"), "not a twistbase table");
}

#[test]
fn exported_puzzles_have_the_same_depths() {
    let sandbox = Sandbox::new();
    for table in [
        "dino-pinned",
        "pyraminx",
        "skewb",
        "3x3x3 --track FR+FL+BR+BL,corners:orientation",
        "minx2 --moves U,R2 --track corners:position",
    ] {
        let depths = sandbox.json(&words(&format!("generate {table}")))["depths"].clone();
        for format in ["tws", "kpuzzle"] {
            sandbox.ok(&words(&format!("export {table} --format {format} -o puzzle.txt")));
            assert_eq!(
                sandbox.json(&words("generate puzzle.txt"))["depths"],
                depths,
                "{table} {format}"
            );
        }
    }
    sandbox.ok(&words("export 3x3x3 --format kpuzzle -o cube.json"));
    assert_eq!(sandbox.json(&words("describe cube.json"))["states"], json!("43252003274489856000"));
}
