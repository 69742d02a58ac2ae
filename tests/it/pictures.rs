//! The models of the built-in puzzles, and what `show` makes of them.

use crate::support::{Sandbox, cases, text, words};

/// The stickers come from an independent model, in which a move is a renaming of faces.
#[test]
fn random_sequences_give_the_stickers_of_an_independent_model() {
    let sandbox = Sandbox::new();
    for case in cases("tests/cases/stickers.json") {
        let expected = text(&case["stickers"]).replace('\n', " ");
        assert_eq!(
            sandbox.facelets(text(&case["puzzle"]), text(&case["moves"])),
            expected,
            "{}",
            case["puzzle"]
        );
    }
}

#[test]
fn whatever_is_shown_is_read_back() {
    let sandbox = Sandbox::new();
    for name in words("dino 2x2x2 3x3x3 4x4x4 7x7x7 minx2 minx3 minx4 minx7 pyraminx skewb") {
        let scramble = sandbox.ok(&["scramble", name, "--length", "30", "--seed", "1"]) + " y";
        let facelets = sandbox.facelets(name, &scramble);
        for format in ["net", "facelets", "spiral"] {
            let shown = sandbox.ok(&["show", name, &scramble, "--format", format]);
            let again = sandbox.run(&["show", name, "--state", &shown, "--format", "facelets"]);
            assert!(
                again.stdout.trim_end() == facelets && again.stderr.is_empty(),
                "{name} {format} {again:?}"
            );
        }
    }
}

#[test]
fn the_largest_sizes_turn_and_turn_back() {
    let sandbox = Sandbox::new();
    for (name, moves) in [("100x100x100", "37-50Rw 12U' 99Fw2"), ("minx60", "30Rw 12U' DL2")] {
        assert!(!sandbox.ends_solved(name, moves));
        assert!(sandbox.ends_solved(name, &format!("{moves} ({moves})'")));
    }
}

#[test]
fn pictures_have_a_polygon_for_each_sticker() {
    let sandbox = Sandbox::new();
    let polygons = |command: &str| {
        sandbox.ok(&words(&format!("{command} --svg p.svg")));
        String::from_utf8(sandbox.read("p.svg")).unwrap().matches("<polygon").count()
    };
    assert_eq!(polygons("show minx3 R"), 132);
    assert_eq!(polygons("solve pyraminx \"R U\""), 3 * 36);
    assert_eq!(polygons("shapes --shape bicube"), 6 + 54);
}
