//! Scrambles, states and files as people type and save them.

use crate::support::{Sandbox, cases, puzzle, repository, strings, text, words};

#[test]
fn every_typed_case_is_read_or_refused() {
    let sandbox = Sandbox::new();
    for case in cases("tests/cases/typed-input.json") {
        let name = text(&case["puzzle"]);
        let position = case["state"]
            .as_str()
            .map_or_else(|| vec![text(&case["scramble"])], |state| vec!["--state", state]);
        let arguments = [&["solve", name], &position[..], &strings(&case["args"])].concat();
        let Some(plain) = case["same_as"].as_str() else {
            sandbox.fails(&arguments, text(&case["error_names"]));
            continue;
        };
        let answer = sandbox.json(&arguments);
        assert!(answer["length"] == case["optimal"] && answer["optimal"] == true, "{case}");
        assert!(
            sandbox.ends_solved(name, &format!("{plain} {}", text(&answer["solution"]))),
            "{case}"
        );
    }
}

#[test]
fn a_bad_line_is_reported_and_the_others_are_solved() {
    let sandbox = Sandbox::new();
    let file = "\u{feff}# list\r\n1. R U\r\n\r\nR Q\r\nUUUURRRRFFFFDDDDLLLLBBB\r\nF2 // last";
    let utf16 = Vec::from_iter(file.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [file.as_bytes(), &utf16] {
        let run = sandbox.feed(&words("solve 2x2x2 --input - --json"), bytes);
        let [first, unknown, short, last] = &run.objects()[..] else { panic!("{run:?}") };
        assert!(run.status == 1 && first["length"] == 2 && last["length"] == 1);
        assert!(unknown["line"] == 4 && text(&unknown["error"]).contains("column 3: `Q`"));
        assert!(short["line"] == 5 && text(&short["error"]).contains("23"));
    }
}

#[test]
fn a_definition_survives_other_line_ends_and_comments() {
    let (sandbox, original) = (Sandbox::new(), std::fs::read_to_string(puzzle("lrx-10")).unwrap());
    for end in ["\r\n", "\r", "\t # note\n\n  "] {
        sandbox.write(
            "ring.tws",
            format!("\u{feff}{}", original.replace(' ', "\t").replace('\n', end)),
        );
        assert_eq!(sandbox.json(&words("describe ring.tws"))["states"], 3_628_800);
    }
}

#[test]
fn what_is_past_a_limit_or_has_two_meanings_is_refused() {
    let sandbox = Sandbox::new();
    let nested = "(".repeat(5000);
    for (name, scramble, cause) in [
        ("3x3x3", "((((R U)9999)9999)9999)9999", "limit"),
        ("3x3x3", &nested, "limit"),
        ("3x3x3", "R99999999999999999999", "limit"),
        ("101x101x101", "R", "limit"),
        ("minx61", "R", "limit"),
        ("5x5x5", "U3Fw", "ambiguous"),
        ("4x4x4", "M", "lacks"),
        ("3x3x3", "4R", "lacks"),
        ("minx3", "4R", "lacks"),
    ] {
        sandbox.fails(&["show", name, scramble], cause);
    }
    sandbox.fails(&words("describe 3x3x3 --track UD"), "`UD`");
    sandbox.fails(&words("describe 3x3x3 --moves U --goal R --goal F"), "reach each other");
    sandbox.fails(&words("describe missing.tws"), "missing.tws");
}

#[test]
fn a_gap_file_is_counted_in_generators_and_their_inverses() {
    let sandbox = Sandbox::new();
    sandbox.write("lrx.gap", "L := (1,2,3,4,5,6,7,8); X := (1,2);");
    sandbox.write("own.txt", "ring --track STICKERS.1\rpowers --track STICKERS.1 --metric htm\r");
    for (flags, metric, diameter) in [
        ("", "qtm", 28),
        ("--metric htm", "htm", 24),
        ("--steps own.txt --step ring", "qtm", 4),
        ("--steps own.txt --step powers", "htm", 1),
        ("--steps own.txt --step powers --metric qtm", "qtm", 4),
    ] {
        let count = sandbox.json(&words(format!("count lrx.gap {flags}").trim()));
        assert_eq!(count["depths"].as_array().unwrap().len() - 1, diameter, "{flags}");
        assert_eq!(count["metric"], metric);
    }
    for command in [
        "generate lrx.gap -o lrx.depth",
        "info lrx.depth",
        "lookup lrx.depth L",
        "solve lrx.gap L",
        "count lrx.gap",
    ] {
        assert_eq!(sandbox.json(&words(command))["metric"], "qtm", "{command}");
        let run = sandbox.feed(&words(command), "");
        assert!((run.stdout + &run.stderr).contains("qtm"), "{command}");
    }
}

/// Both fixtures were written for this definition when every power of a generator cost 1.
#[test]
fn tables_of_gap_files_keep_their_metric_and_their_goal() {
    let sandbox = Sandbox::new();
    sandbox.write("lrx.gap", "L := (1,2,3,4,5,6); X := (1,2);\n");
    // Their goals were given as `1 0 2 3 4 5`, with labels from 0, and as `L X L, X`.
    for (file, goal) in [("gap-powers", "X"), ("gap-goal", "L X L X")] {
        let (table, scramble) =
            (repository(&format!("tests/fixtures/{file}.depth")), format!("{goal} L^3"));
        let info = sandbox.json(&["info", &table]);
        assert!(info["metric"] == "htm" && text(&info["puzzle"]).contains("--metric htm"));
        assert_eq!(sandbox.json(&["verify", &table, "--deep"])["ok"], true);
        assert_eq!(sandbox.json(&["lookup", &table, goal])["depth"], 0);
        assert_eq!(sandbox.json(&["solve", &table, &scramble])["length"], 1);
        let asked = ["solve", "lrx.gap", "--goal", goal, &scramble];
        sandbox.fails(&[&asked[..], &["--table", &table]].concat(), "metric htm");
        sandbox.json(&["tables", "add", &table]);
        assert_eq!(sandbox.json(&asked)["length"], 3);
        assert_eq!(sandbox.json(&[&asked[..], &["--metric", "htm"]].concat())["length"], 1);
    }
    sandbox.json(&["generate", "lrx.gap", "--goal", "L X L, X", "-o", "new.depth"]);
    assert_eq!(sandbox.json(&["lookup", "new.depth", "[L X L, X]"])["depth"], 0);
}
