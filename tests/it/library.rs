//! The public interface.

use twistbase::{Depth, Encoding, ErrorKind, Metric, Settings, Spec, Table};

use crate::support::Sandbox;

#[test]
fn a_table_is_generated_packed_and_used_from_bytes() {
    let sandbox = Sandbox::new();
    let puzzle =
        Spec::builtin("3x3x3").moves("U,R").track("corners").metric(Metric::Qtm).build().unwrap();
    let table =
        puzzle.generate(sandbox.path("t"), &Settings::default().encoding(Encoding::Byte)).unwrap();
    table.pack(sandbox.path("t.zst")).unwrap();
    let mut packed = Table::from_bytes(sandbox.read("t.zst")).unwrap();
    packed.prove().unwrap();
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
        let solutions =
            puzzle.solve(&states, &Settings::default().folder(sandbox.cache())).unwrap();
        assert_eq!([&solutions[0].moves, &solutions[1].moves], ["U' R'", ""]);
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
