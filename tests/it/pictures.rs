//! The models of the built-in puzzles, and what `show` makes of them.

use twistbase::frontend::Painting;
use twistbase::{Metric, Spec};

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

#[test]
fn a_painting_is_kept_as_typed_and_its_wrong_stickers_are_named() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in words("2x2x2 3x3x3 5x5x5 1x3x3 2x2x3 dino redi ivy skewb pyraminx fto minx2 minx3")
    {
        let puzzle = Spec::builtin(name).build().unwrap();
        let moves = Vec::from_iter(puzzle.moves());
        for _ in 0..10 {
            let scramble = [0; 20].map(|_| moves[rng.usize(..moves.len())]).join(" ");
            let mut faces = puzzle.model().read(&scramble).unwrap().faces().unwrap();
            let paint = |faces: &[(&str, Vec<&str>)]| {
                let lines = faces.iter().map(|(face, on)| format!("{face}: {}", on.join(" ")));
                puzzle.model().read_painting(&Vec::from_iter(lines).join("\n")).unwrap()
            };
            assert_eq!(paint(&faces).wrong, [0; 0], "{name} {scramble}");

            let place = rng.usize(..faces[0].1.len());
            let others = faces.iter().map(|face| face.0).filter(|&face| face != faces[0].1[place]);
            faces[0].1[place] = rng.choice(Vec::from_iter(others)).unwrap();
            let Painting { stickers, wrong, .. } = paint(&faces);
            assert!(stickers.iter().map(|s| &s.home).eq(faces.iter().flat_map(|face| &face.1)));
            assert!(wrong.contains(&place), "{name} {faces:?}");
            assert!(wrong.len() <= stickers.len() / 3, "{name} {faces:?}");
        }
        assert!(puzzle.model().read_painting(moves[0]).is_none());
    }
}

#[test]
fn the_stickers_of_a_block_are_known_wherever_it_is_turned() {
    let position = Spec::bandaged("UF+UFR").model().unwrap().read("U").unwrap();
    let stickers = position.stickers().unwrap();
    let fused = (0..stickers.len()).filter(|&number| stickers[number].block == Some(0));
    // U4 and U7, F1, and L2 and L3.
    assert_eq!(Vec::from_iter(fused), [3, 6, 18, 37, 38]);
}

#[test]
fn the_options_of_a_step_are_known_by_its_name() {
    let name = |spec: Spec| spec.build().unwrap().step().unwrap().map(|step| step.name);
    let cube = || Spec::builtin("3x3x3");
    assert_eq!(name(cube().step("xcross").moves("R,U,F,D")).as_deref(), Some("xcross"));
    assert_eq!(name(cube().step("cross").any_colour()).as_deref(), Some("cross"));
    assert_eq!(name(cube().step("f2l").metric(Metric::Stm)).as_deref(), Some("f2l"));
    assert_eq!(name(cube().step("htr")).as_deref(), Some("htr"));
    assert_eq!(name(cube().track("DF,DR")), None);
    assert_eq!(name(cube()), None);
}
