//! The built-in puzzles' notation and typed states, as people write them.

use fastrand::Rng;

use super::{Recipe, Source};
use crate::puzzle::{Options, Puzzle};

fn puzzle(name: &str) -> Puzzle {
    Recipe::new(name, None, Options::default()).unwrap().puzzle.puzzle().unwrap()
}

fn facelets(puzzle: &Puzzle, text: &str) -> String {
    let position = puzzle.read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    puzzle.model.write_state(&position)
}

#[track_caller]
fn refuses(puzzle: &Puzzle, text: &str, cause: &str) {
    let error = puzzle.read(text).err().unwrap_or_else(|| panic!("{text} is taken")).to_string();
    assert!(error.contains(cause), "{text}: {error}");
}

/// The rotations and the minxes' wide turns were compared with cubing.js 0.56.
#[test]
fn other_spellings_make_the_same_position() {
    for (name, typed, plain) in [
        ("3x3x3", "R@0 U2@46 F'@782.5 @2020-01-01 10:00:00", "R U2 F'"),
        ("3x3x3", "U [R2 x'] [U D']2 [M r]'", "U R2 x' U2 D2 r' M'"),
        ("3x3x3", "(R U) F [3]", "R U F"),
        ("3x3x3", "(R U)2 [4]", "R U R U"),
        ("3x3x3", "R -> U'->F → D", "R U' F D"),
        ("3x3x3", "RU-R-U2F2-", "R U' R' U2 F2"),
        ("3x3x3", "R-U-", "R' U'"),
        ("3x3x3", "R+U-F+", "R U' F"),
        ("3x3x3", "R\u{1fbf} U\u{55a} F\u{2b9}D\u{384}", "R' U' F' D'"),
        ("3x3x3", "R^-1*U^2*(F*D)^-1 L⁻¹", "R' U2 D' F' L'"),
        ("3x3x3", "[r] U [u'] F [f2]", "x U y' F z2"),
        ("3x3x3", "E1. R U", "R U"),
        ("3x3x3", "RUr'UrU2", "R U Rw' U Rw U2"),
        ("4x4x4", "UFv", "x y2"),
        ("4x4x4", "UFRv R", "x y R"),
        ("4x4x4", "D_R_Fv'", "z' x'"),
        ("4x4x4", "R r' R'r", "R Rw' R' Rw"),
        ("minx3", "u", "Uv D"),
        ("minx3", "2U2'", "Uv2' D2' U2"),
        ("minx3", "3U Rw", "D' Rv DL"),
        ("minx3", "Bl U Br2'Fr", "BL U BR2' FR"),
        ("minx3", "x2", "R_DRv"),
        ("minx3", "(U_F_Rv)3 UFv2 R->U", "R U"),
        ("minx3", "(R U)x2", "R U R U"),
        ("minx2", "U x2 x2'", "U"),
        ("minx2", "u", "U 2U"),
        ("minx5", "3u", "U 2U 3U"),
        ("minx5", "4U 2-5u", "2D' 2U 3U Dw'"),
        ("skewb", "Rv", "x y'"),
        ("skewb", "Uv Lv", "x' y x' y'"),
        ("skewb", "Bv ULv' UFRv", "x' z' z' x x y"),
        ("pyraminx", "ULRB B L", "U L R B B L"),
        ("dino", "UFR->UBL- UFv", "UFR UBL' x y2"),
    ] {
        let puzzle = puzzle(name);
        assert_eq!(facelets(&puzzle, typed), facelets(&puzzle, plain), "{name}: {typed}");
    }
}

#[test]
fn a_word_with_two_readings_is_refused() {
    for (name, typed, cause) in [
        ("minx5", "Br U", "BR"),
        ("minx5", "UFl'", "FL"),
        ("minx3", "Dbl", "not a face"),
        ("minx3", "Ur", "not a face"),
        ("minx3", "4U", "lacks"),
        ("4x4x4", "(Rr) U", "Rw"),
        ("4x4x4", "U (L'l')", "Lw"),
        ("5x5x5", "(Uu)2", "Uw"),
        ("5x5x5", "f2F2", "Fw"),
        ("3x3x3", "Rs U", "not one move"),
        ("3x3x3", "RLv", "not a rotation"),
        ("4x4x4", "M2 U2", "m2"),
        ("pyraminx", "U BL'", "BL"),
        ("pyraminx", "LRv", "not a rotation"),
        ("skewb", "DRF", "write D"),
        ("3x3x3", "R-U-F", "hyphen"),
        ("3x3x3", "RU-R'U", "hyphen"),
        ("3x3x3", "R'-U", "hyphen"),
        ("3x3x3", "(R U) [3]", "ambiguous"),
        ("3x3x3", "[R U]", "at once"),
        ("3x3x3", "[R]", "["),
        ("3x3x3", "R@ U", "@"),
        ("100x100x100", "(x y)500000", "limit"),
    ] {
        refuses(&puzzle(name), typed, cause);
    }
}

#[test]
fn moves_without_blanks_are_read_to_the_limit() {
    // In quadratic time these would take minutes.
    for (name, pair, spaced) in
        [("3x3x3", "RU", "R U"), ("skewb", "RB", "R B"), ("dino", "UFRUBL", "UFR UBL")]
    {
        let puzzle = puzzle(name);
        assert_eq!(
            facelets(&puzzle, &pair.repeat(200_000)),
            facelets(&puzzle, &format!("({spaced})200000"))
        );
    }
}

fn scrambles(name: &str) -> impl Iterator<Item = String> {
    let task = crate::testing::task(name, "", "", &[]);
    (2..30).map(move |length| task.random_moves(length, &mut Rng::with_seed(length as u64)))
}

#[test]
fn the_facelets_of_one_puzzle_are_not_moves_of_another() {
    let tws = "Set A 2 1\nSolved\nEnd\n".to_owned()
        + &String::from_iter("URFDLB".chars().map(|c| format!("Move {c}\nA\n2 1\nEnd\n")));
    let defined = Source::Definition { name: "six".into(), text: tws }.puzzle().unwrap();
    for (own, other, count) in
        [("3x3x3", "2x2x2", "54"), ("3x3x3", "4x4x4", "54"), ("4x4x4", "dino", "96")]
    {
        for scramble in scrambles(own) {
            let state = facelets(&puzzle(own), &scramble);
            refuses(&puzzle(other), &state, count);
            refuses(&defined, &state, count);
        }
    }
    let reid = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";
    refuses(&puzzle("2x2x2"), reid, "54");
    refuses(&puzzle("3x3x3"), &facelets(&puzzle("3x3x3"), "R U F")[..45], "45");
    let minx = facelets(&puzzle("minx3"), "R U");
    let unlabelled = Vec::from_iter(minx.split(' ').filter(|word| !word.ends_with(':')));
    refuses(&puzzle("minx2"), &unlabelled.join(" "), "132");
    refuses(&puzzle("minx3"), &unlabelled[1..].join(" "), "131");
}

#[test]
fn facelets_are_read_in_any_scheme_and_with_any_separators() {
    let mut rng = Rng::with_seed(1);
    for name in ["2x2x2", "3x3x3", "4x4x4", "skewb", "pyraminx"] {
        let (puzzle, task) = (puzzle(name), crate::testing::task(name, "", "", &[]));
        let faces = if name == "pyraminx" { "FLRD" } else { "URFDLB" };
        for scramble in scrambles(name) {
            let state = facelets(&puzzle, &scramble);
            let letters = Vec::from_iter(state.split_inclusive(|_| true));
            for typed in [
                letters.join(","),
                letters.join(" "),
                format!("{letters:?}"),
                format!("{letters:?}").replace('"', "'"),
                format!("[{state}]"),
            ] {
                assert_eq!(facelets(&puzzle, &typed), state);
            }
            for alphabet in ["wrgyob", "URFDLB", "012345", "AKCPXZ"] {
                let mut scheme = Vec::from_iter(alphabet.chars());
                rng.shuffle(&mut scheme);
                let typed =
                    String::from_iter(state.chars().map(|c| scheme[faces.find(c).unwrap()]));
                let held = task.read(&typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
                task.state(&held).unwrap();
                // It is the same puzzle if undoing the scramble leaves each face in one colour.
                let undone = task.apply(&held, &format!("({scramble})'")).unwrap();
                let undone = puzzle.model.write_state(&undone).into_bytes();
                let is_plain = |face: &[u8]| face.iter().all(|sticker| *sticker == face[0]);
                assert!(undone.chunks(state.len() / faces.len()).all(is_plain), "{typed}");
            }
        }
    }
}

#[test]
fn faces_in_another_order_are_read_or_the_order_is_named() {
    for name in ["2x2x2", "3x3x3", "4x4x4"] {
        let (puzzle, mut taken) = (puzzle(name), 0);
        for scramble in scrambles(name) {
            let state = facelets(&puzzle, &scramble);
            let size = state.len() / 6;
            let face = |name| &state["URFDLB".find(name).unwrap() * size..][..size];
            for order in ["ULFRBD", "UDFBLR", "FRBLUD"] {
                let labelled =
                    String::from_iter(order.chars().map(|name| format!("{name}:{} ", face(name))));
                assert_eq!(facelets(&puzzle, &labelled), state);
                match puzzle.read(&String::from_iter(order.chars().map(face))) {
                    Ok(read) => {
                        assert_eq!(puzzle.model.write_state(&read), state, "{order} {scramble}")
                    }
                    Err(error) if error.to_string().contains("order") => continue,
                    Err(error) => panic!("{error}"),
                }
                taken += 1;
            }
        }
        assert!(taken > 50, "{name}: {taken}");
    }
}

#[test]
fn a_notation_is_known_by_the_whole_scramble() {
    for (name, typed, plain) in [
        ("3x3x3", "R U R', D", "R U R' D R U' R' D'"),
        ("3x3x3", "U,L E' L' // AB, then", "[U, L E' L']"),
        ("3x3x3", "(R U R', D)2 F", "[R U R', D]2 F"),
        ("3x3x3", "F:[L D' L',U2]", "[F: [L D' L', U2]]"),
        ("3x3x3", "x R': M', U2", "[x R': [M', U2]]"),
        ("3x3x3", "U: (M' U)4", "U (M' U)4 U'"),
        ("3x3x3", "U': M2 U M", "U' M2 U M U"),
        ("3x3x3", "[F: R U R', D] [U: D: R]", "F [R U R', D] F' U D R D' U'"),
        ("3x3x3", "R U R', D\nU2: [S, R2]; F", "[R U R', D] [U2: [S, R2]] F"),
        ("3x3x3", "R, U", "R U"),
        ("3x3x3", "R U R', D, F,\nR U R', D", "R U R' D F R U R' D"),
        ("3x3x3", "R U F,", "R U F"),
        ("3x3x3", "1. R U // cross\nF D\n7.22", "R U F D"),
        ("3x3x3", "r U Rw r", "Rw U Rw2"),
        ("4x4x4", "r2 U2 r2 Uw2 r2 u2", "2R2 U2 2R2 Uw2 2R2 2U2"),
        ("5x5x5", "Rw U l' 3Rw Fw", "Rw U 2L' 3Rw Fw"),
        ("4x4x4", "r U r' 3r", "Rw U Rw' 3Rw"),
        ("4x4x4", "r Uw r 2F", "Rw Uw Rw 2F"),
        ("3x3x3", "f0.r0.d1", "F R E"),
        ("3x3x3", "r2.f2", "L' B'"),
        ("4x4x4", "-f1 r3", "2F' L'"),
        ("4x4x4", "r2 f2", "Rw2 Fw2"),
        ("minx3", "DR DBL2' DL DBR", "FR DL2' FL DR"),
        ("minx3", "DR DL", "DR DL"),
        ("minx3", "FR DBR", "FR DR"),
        ("minx5", "2DR dl DBRw", "2FR FLw DRw"),
        ("redi", "R L R' x L R L' x R L R x L UFL", "R B R' x B R B' x R B R x B UFL"),
        ("redi", "R L R' x L", "UBR UFL UBR' x UFL"),
        ("square1", "10 U' M' U 01", "(1,0) / (-3,0) / (-1,-1) / (3,0) / (0,1)"),
        ("square1", "3. / W' e / // a comment", "/ (-3,0) / (3,0) / (3,3) /"),
        ("square1", "10/-1-1/01", "(1,0) / (-1,-1) / (0,1)"),
        ("square1", "/ 30 /", "/ (3,0) /"),
        ("square1", "/ U2D' /", "/ (6,-3) /"),
        ("square1", "(1, 0) (-1, -12)", "(0,0)"),
    ] {
        let puzzle = puzzle(name);
        assert_eq!(facelets(&puzzle, typed), facelets(&puzzle, plain), "{name}: {typed}");
    }
}

#[test]
fn a_scramble_with_two_readings_is_refused() {
    for (name, typed, cause) in [
        ("3x3x3", "M', U2", "`[M', U2]`"),
        ("3x3x3", "R U R' U', R' F R F'", "for a commutator"),
        ("3x3x3", "F: R U R'", "`[F: …]`"),
        ("3x3x3", "UB: [R U R', D]", "names the case"),
        ("3x3x3", "U: UUU R: RRR", "once"),
        ("3x3x3", "R U:", "once"),
        ("3x3x3", "F: R, U, D", "one comma"),
        ("3x3x3", "[R, U: D]", "one comma"),
        ("3x3x3", "1. R U F\n2. L D B", "line 2, column 1: `2.` starts another scramble"),
        ("3x3x3", "R U F\n\nScramble 2:\nL D B", "another scramble"),
        ("3x3x3", "7.22 R U\n6.10 F", "another scramble"),
        ("4x4x4", "r U r' Rw U", "2R"),
        ("5x5x5", "r U2 3Rw' r", "2R"),
        ("3x3x3", "f0.r3", "`1F 4R`"),
        ("3x3x3", "r2 f1", "Kaggle"),
        ("minx3", "FR DR DBR", "csTimer"),
        ("redi", "R x L x R x", "MoYu"),
        ("square1", "U' M' U", "Karnaukh"),
        ("square1", "10 U bJJ -10", "`bJJ`"),
    ] {
        refuses(&puzzle(name), typed, cause);
    }
}

#[test]
fn letters_of_ones_own_are_read_in_kaggles_order() {
    for name in ["2x2x2", "3x3x3", "4x4x4"] {
        let (puzzle, task) = (puzzle(name), crate::testing::task(name, "", "", &[]));
        for scramble in scrambles(name).skip(4) {
            let state = facelets(&puzzle, &scramble);
            let size = state.len() / 6;
            let face = |name| state["URFDLB".find(name).unwrap() * size..][..size].chars();
            let letter = |c| &"ABCDEF"["UFRBLD".find(c).unwrap()..][..1];
            let typed = Vec::from_iter("UFRBLD".chars().flat_map(face).map(letter)).join(";");
            let held = task.read(&typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
            let undone = task.apply(&held, &format!("({scramble})'")).unwrap();
            assert!(task.is_goal(&task.state(&undone).unwrap()), "{typed}");
        }
    }
}
