//! The public interface.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use twistbase::frontend::OptionName;
use twistbase::{
    Cancel, Depth, Encoding, ErrorKind, Format, Generation, Metric, Progress, Query, Scrambler,
    Settings, Solver, Spec, Table,
};

use crate::support::Sandbox;

#[test]
fn a_table_is_generated_packed_and_used_from_bytes() {
    let sandbox = Sandbox::new();
    let puzzle =
        Spec::builtin("3x3x3").moves("U,R").track("corners").metric(Metric::Qtm).build().unwrap();
    let table =
        puzzle.generate(sandbox.path("t"), &Settings::default().encoding(Encoding::Byte)).unwrap();
    table.pack(sandbox.path("t.zst"), Table::USUAL_LEVEL).unwrap();
    let packed = Table::from_bytes(sandbox.read("t.zst")).unwrap();
    assert!(!packed.prove_entries(twistbase::Coverage::All, 0).unwrap().sampled);
    let (ranking, mut counts) = (puzzle.ranking().unwrap(), vec![0; table.counts().len()]);
    for rank in 0..ranking.states() {
        let state = ranking.unrank(rank).unwrap();
        assert_eq!(ranking.rank(&puzzle.read(&state.to_string()).unwrap()).unwrap(), rank);
        let length = packed.solve(&state).unwrap().length;
        assert_eq!(table.depth(&state).unwrap(), Depth::Exact(length as u32));
        counts[length] += 1;
    }
    assert!(counts == packed.counts() && ranking.unrank(ranking.states()).is_none());
}

#[test]
fn solving_takes_a_table_or_a_search() {
    let sandbox = Sandbox::new();
    for name in ["skewb", "4x4x4"] {
        let puzzle = Spec::builtin(name).build().unwrap();
        let states = ["R U", ""].map(|scramble| puzzle.read(scramble).unwrap());
        let solver = Solver::new(&puzzle, &Settings::default().folder(sandbox.cache())).unwrap();
        let moves =
            |answer: Result<twistbase::Answer, _>| answer.unwrap().solutions.remove(0).moves;
        assert!(solver.solve_each(&states).into_iter().map(moves).eq(["U' R'", ""]));
    }
}

#[test]
fn errors_have_kinds() {
    let [few, all] = ["U", "U,R"].map(|moves| Spec::builtin("2x2x2").moves(moves).build().unwrap());
    assert_eq!(few.read("Q").unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(few.read("R").unwrap_err().kind(), ErrorKind::Unreachable);
    assert_eq!(
        few.ranking().unwrap().rank(&all.read("R").unwrap()).unwrap_err().kind(),
        ErrorKind::Input
    );
    assert_eq!(Table::from_bytes(b"nothing").unwrap_err().kind(), ErrorKind::BadTable);
    assert_eq!(Spec::file("missing.tws").build().unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(
        Spec::builtin("3x3x3").build().unwrap().ranking().err().unwrap().kind(),
        ErrorKind::TooLarge
    );
}

#[test]
fn errors_have_a_source_and_name_no_flags() {
    let missing = [Spec::file("missing.tws").build().err(), Table::open("missing.depth").err()];
    for error in missing.iter().flatten() {
        assert!(error.source().unwrap().is::<std::io::Error>(), "{error}");
    }
    assert!(Spec::definition("bad", "Set A").build().unwrap_err().source().is_some());

    let (cube, settings) =
        (Spec::builtin("3x3x3").build().unwrap(), Settings::default().without_folder());
    let cross = Spec::like(&cube).track("DF").build().unwrap();
    let table = Generation::plan(&cross, &settings).unwrap().in_memory().unwrap();
    let errors = [
        (Spec::like(&cube).track("XY").build().err(), Some(OptionName::Track)),
        (Generation::plan(&cube, &settings.clone().memory(9)).err(), Some(OptionName::Memory)),
        (Scrambler::new(&cross, &settings).unwrap().min_depth(9).err(), Some(OptionName::MinDepth)),
        (Solver::with_table(&cube, &table, &settings).err(), None),
        (table.depth(&cube.read("R").unwrap()).err(), None),
    ];
    for (error, option) in errors.map(|(error, option)| (error.unwrap(), option)) {
        assert!(error.option() == option && !error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn moves_are_applied_and_pieces_are_read() {
    let cube = Spec::builtin("3x3x3").build().unwrap();
    let state = cube.read("R").unwrap().apply("U").unwrap();
    assert_eq!(state.to_string(), cube.read("R U").unwrap().to_string());
    assert!(state.apply("U' R'").unwrap().is_solved());
    let pieces = cube.read("F").unwrap().position().pieces();
    let top = pieces.iter().find(|piece| piece.slot == "UF").unwrap();
    assert_eq!((&*top.home, top.orientation), ("FL", 1));
}

/// Each thread of the pool meets a solver whose tables are not built yet.
#[test]
fn a_solver_is_shared_by_the_threads_of_a_pool() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    for (name, length) in [("pyraminx", 5), ("4x4x4", 3)] {
        let (puzzle, settings) =
            (Spec::builtin(name).build().unwrap(), Settings::default().without_folder());
        let scrambles =
            Scrambler::random_moves(&puzzle, length, &settings).scrambles(1, 0..40).unwrap();
        let states = Vec::from_iter(scrambles.iter().map(|made| puzzle.read(&made.moves).unwrap()));
        let solver = Solver::new(&puzzle, &settings).unwrap();
        let solve = |state| solver.solve(state).unwrap().into_solution().unwrap();
        let solutions: Vec<_> = pool.install(|| states.par_iter().map(solve).collect());
        for ((state, alone), in_batch) in
            states.iter().zip(solutions).zip(solver.solve_each(&states))
        {
            assert!(alone.optimal && state.apply(&alone.moves).unwrap().is_solved());
            assert_eq!(in_batch.unwrap().solutions, [alone]);
        }
    }
}

#[test]
fn each_state_of_a_batch_has_its_own_result() {
    let [cube, other] = ["4x4x4", "skewb"].map(|name| Spec::builtin(name).build().unwrap());
    let settings = Settings::default().without_folder().time_limit(Duration::from_millis(500));
    let hard =
        Scrambler::random_moves(&cube, 60, &settings).scrambles(1, 0..1).unwrap().remove(0).moves;
    let states = [cube.read(&hard), other.read("R"), cube.read("")].map(Result::unwrap);
    let [hard, foreign, solved] = &Solver::new(&cube, &settings).unwrap().solve_each(&states)[..]
    else {
        panic!()
    };
    assert!(hard.as_ref().is_ok_and(|answer| !answer.complete && answer.lower_bound > 0));
    assert!(foreign.as_ref().is_err_and(|error| !error.ends_batch()));
    assert!(solved.as_ref().is_ok_and(|answer| answer.complete));
}

/// Cancels its token when a stage whose name has this text begins.
struct CancelAt(&'static str, Cancel);

impl Progress for CancelAt {
    fn begin(&self, stage: &str, _total: u64, _unit: &str) {
        if stage.contains(self.0) {
            self.1.cancel();
        }
    }
}

#[test]
fn one_token_cancels_anything() {
    let (sandbox, token) = (Sandbox::new(), Cancel::new());
    let at = |stage| {
        token.reset();
        Settings::default()
            .without_folder()
            .cancel(&token)
            .progress(Arc::new(CancelAt(stage, token.clone())))
    };
    let [skewb, cube] = ["skewb", "4x4x4"].map(|name| Spec::builtin(name).build().unwrap());
    let table = skewb.generate(sandbox.path("t"), &Settings::default()).unwrap();
    let watched = |stage| table.clone().watched_by(&at(stage));
    let errors = [
        skewb.generate(sandbox.path("u"), &at("")).err(),
        skewb.generate(sandbox.path("u"), &at("writing")).err(),
        Solver::new(&skewb, &at("")).unwrap().solve(&skewb.read("R").unwrap()).err(),
        Scrambler::new(&skewb, &at("")).err(),
        cube.describe(&at("counting")).err(),
        "bicube".parse::<twistbase::Shape>().unwrap().explore(&at("")).err(),
        watched("checking").verify().err(),
        watched("proving").prove_entries(twistbase::Coverage::All, 0).err(),
        watched("packing").pack(sandbox.path("u"), Table::USUAL_LEVEL).err(),
    ];
    assert!(
        errors.iter().all(|e| e.as_ref().is_some_and(|e| e.kind() == ErrorKind::Stopped)),
        "{errors:?}"
    );
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);

    let settings = at("searching depth");
    let hard = cube.read("Rw U Fw D L' B Uw2 R F2 Dw L U' Bw R2 D' Fw' L2 U B2 Rw'").unwrap();
    let (solver, easy) = (Solver::new(&cube, &settings).unwrap(), cube.read("R").unwrap());
    assert!(solver.solve(&hard).unwrap().solutions.is_empty());
    token.reset();
    let own = Cancel::new();
    own.cancel();
    assert_eq!(
        solver.answer(&easy, &Query::new().cancel(&own)).unwrap_err().kind(),
        ErrorKind::Stopped
    );
    assert!(solver.solve(&easy).unwrap().complete);
}

#[test]
fn a_cube_from_a_file_gets_the_cubes_search() {
    let sandbox = Sandbox::new();
    let cube = Spec::builtin("3x3x3").build().unwrap();
    for format in [Format::Tws, Format::KPuzzle] {
        let puzzle = Spec::definition("mine", &cube.export(format).unwrap().text).build().unwrap();
        let solver =
            Solver::new(&puzzle, &Settings::default().folder(sandbox.cache()).memory(6 << 20))
                .unwrap();
        let state = puzzle.read("R U2 F' L D2 B R' F2 U' L2 D B'").unwrap();
        assert_eq!(solver.solve(&state).unwrap().into_solution().unwrap().length, 12);
        let stored = twistbase::Folder::new(sandbox.cache()).list().unwrap();
        assert!(
            matches!(&stored[..], [twistbase::Entry { info: Some(Ok(info)), .. }] if !info.is_exact()),
            "{stored:?}"
        );
    }
}
