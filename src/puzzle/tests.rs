//! Fixed frames: typed states as they are held, rotations that change nothing, and lists of moves.

use fastrand::Rng;

use super::{OptionName, Task};
use crate::testing::{recipe, task};

fn is_same(task: &Task, a: &str, b: &str) -> bool {
    let state = |text| task.read(text).and_then(|held| task.state(&held));
    let [a, b] = [a, b].map(|text| state(text).unwrap_or_else(|error| panic!("{text}: {error}")));
    task.space().same_state(&a, &b)
}

fn facelets(task: &Task, scramble: &str) -> String {
    task.puzzle().model.write_state(&task.puzzle().read(scramble).unwrap())
}

#[test]
fn a_typed_state_is_solved_with_the_moves_as_it_is_held() {
    let mut rng = Rng::with_seed(1);
    for (name, moves, rotations) in [
        ("3x3x3", "R,U", ["z2", "y", "x y'"]),
        ("3x3x3", "M,U", ["z2", "y", "x y'"]),
        ("3x3x3", "Rw,R,U", ["x2", "y2", "z"]),
        ("2x2x2", "R,U,F", ["z2", "y", "x y'"]),
        ("4x4x4", "Rw,U", ["z2", "y", "x y'"]),
        ("minx3", "R,U", ["Fv", "x2", "Rv2 Uv"]),
        ("pyraminx", "R,U", ["Uv", "Lv'", "Uv Rv'"]),
        ("skewb", "R,U", ["z2", "y", "x y'"]),
    ] {
        let task = task(name, moves, "", &[]);
        for rotation in rotations.repeat(4) {
            let scramble = task.random_moves(rng.usize(5..20), &mut rng);
            let typed = facelets(&task, &format!("{rotation} {scramble}"));
            assert!(is_same(&task, &typed, &scramble), "{name} {rotation} {scramble}");
            let colours = typed.replace('U', "y").replace('D', "w").replace('F', "g");
            assert!(name != "3x3x3" || is_same(&task, &colours, &scramble), "{colours}");
        }
    }
    let task = task("3x3x3", "R,U", "", &[]);
    assert!(task.state(&task.read(&facelets(&task, "z2 R F")).unwrap()).is_err());
}

#[test]
fn a_state_keeps_its_frame_as_text() {
    let corners = task("2x2x2", "U,R", "UFR,UBR,DFR", &[]);
    assert!(is_same(&corners, &facelets(&corners, "R y"), "R"));
    let mut rng = Rng::with_seed(1);
    let (mut plain, mut with_frame) = (0, 0);
    for task in [
        corners,
        task("2x2x2", "", "UFR,UBR", &[]),
        task("2x2x2", "R,U,F", "", &[]),
        task("3x3x3", "M,U", "edges", &[]),
        task("3x3x3", "", "DF,DR", &[]),
        task("dino-fixed", "UFR,UBR", "", &[]),
    ] {
        for rotation in ["", "y", "x z'", "z2"].repeat(5) {
            let held =
                task.read(&format!("{} {rotation}", task.random_moves(6, &mut rng))).unwrap();
            let text = task.write_held(&held);
            let again = task.read(&text).unwrap();
            assert!(
                task.space().same_state(&task.state(&held).unwrap(), &task.state(&again).unwrap())
            );
            assert_eq!(again.frame, held.frame, "{text}");
            assert_eq!(task.puzzle().read(&text).unwrap(), *again);
            *(if text.contains("held") { &mut with_frame } else { &mut plain }) += 1;
        }
    }
    assert!(plain > with_frame && with_frame > 0);
}

#[test]
fn a_rotation_that_changes_nothing_is_refused_or_noted() {
    for (moves, track, goals) in
        [("", "DF,DR", &["", "x"][..]), ("", "DF", &["z y"]), ("R,U", "", &["R", "R y"])]
    {
        let recipe = recipe("3x3x3", moves, track, goals);
        let error = recipe.task().err().unwrap();
        assert!(
            error.option_name() == Some(OptionName::Goal) && error.to_string().contains("rotation")
        );
    }
    assert!(task("3x3x3", "", "DF", &["R y"]).notes()[0].contains("rotation"));
    assert!(task("3x3x3", "", "DF", &["", "x R", "M2"]).notes().is_empty());
    assert_eq!(task("dino-fixed", "", "", &["", "x2"]).space().goals.len(), 2);
    let is_noted = |task: &Task, scramble| task.note(&task.read(scramble).unwrap()).is_some();
    let (cross, minx) = (task("3x3x3", "", "DF", &[]), task("minx3", "", "U_F", &[]));
    assert!(is_noted(&cross, "R x y") && !is_noted(&cross, "y R") && !is_noted(&minx, "R++ D--"));
    assert!(!is_noted(&task("3x3x3", "", "", &[]), "R y"));
    assert!(!is_noted(&task("redi", "", "", &[]), "R y"));
}

#[test]
fn a_list_of_moves_has_no_sequences() {
    for list in ["R U R',U", "U,RF", "<R U, F>"] {
        let error = recipe("3x3x3", list, "", &[]).task().err().unwrap();
        assert_eq!(error.option_name(), Some(OptionName::Moves));
        assert!(error.to_string().starts_with("moves: ") && error.to_string().contains("sequence"));
    }
    for list in ["R U", "RU", "<R, U>", "R,U,"] {
        assert_eq!(task("3x3x3", list, "", &[]).space(), task("3x3x3", "R,U", "", &[]).space());
    }
}

#[test]
fn the_recipes_of_the_first_release_still_build_their_spaces() {
    for (name, track, [moves, goal], [same_moves, same_goal]) in [
        ("3x3x3", "DF", ["R U R',U", ""], ["R,U", ""]),
        ("3x3x3", "DF", ["", "x"], ["", ""]),
        ("4x4x4", "UFR", ["Rr", "(Rr)"], ["R,r", "R r"]),
        ("4x4x4", "UFR", ["", "UFv R"], ["", "U z R"]),
        ("pyraminx", "", ["BL", "BR"], ["B,L", "B R"]),
    ] {
        let stored = task(name, same_moves, track, &[same_goal]);
        let task = recipe(name, moves, track, &[goal]).stored_task(stored.space()).unwrap();
        assert_eq!(task.space(), stored.space());
        assert!(task.read("Rr BL").is_err());
    }
}

#[test]
fn listed_moves_solve_a_scramble_as_it_ends_up() {
    for (name, moves, typed, same) in [
        ("2x2x2", "R,U,F", "L x", "R"),
        ("3x3x3", "R,U", "F U y'", "R U"),
        ("3x3x3", "R,U", "z2 y R U R'", "R U R'"),
        ("3x3x3", "M,U", "y M' U2 M", "M' U2 M"),
        ("3x3x3", "R,U", "R U y", "R U"),
    ] {
        assert!(is_same(&task(name, moves, "", &[]), typed, same), "{typed}");
    }
    let task = task("3x3x3", "R,U", "", &[]);
    assert!(task.state(&task.read("y R F").unwrap()).is_err());
}

#[test]
fn the_goals_of_the_second_release_keep_their_meaning() {
    for (name, track, goal, same_goal) in [
        ("3x3x3", "DF,UR", "R U R', D", "R U R' D"),
        ("2x2x2", "", "R U R', F", "R U R' F"),
        ("4x4x4", "UFR", "r Uw r", "Rw Uw Rw"),
        ("3x3x3", "DF,UR", "r2.f2", "Rw2 Fw2"),
        ("3x3x3", "DF,UR", "1. R\n2. U", "R U"),
    ] {
        let stored = task(name, "", track, &[same_goal]);
        let task = recipe(name, "", track, &[goal]).stored_task(stored.space()).unwrap();
        assert_eq!(task.goal_colours(), stored.goal_colours(), "{goal}");
    }
}
