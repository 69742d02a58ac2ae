//! Tables that earlier releases wrote. Every release must open them, so they are never rewritten.

use crate::support::{Run, Sandbox, cases, repository, text};

fn path(fixture: &serde_json::Value) -> String {
    repository(&format!("tests/fixtures/{}", text(&fixture["file"])))
}

#[test]
fn every_fixture_opens_whole_and_keeps_its_ranks() {
    let sandbox = Sandbox::new();
    for fixture in cases("tests/fixtures/fixtures.json") {
        let file = path(&fixture);
        let info = sandbox.json(&["info", &file]);
        assert_eq!([&info["digest"], &info["depths"]], [&fixture["digest"], &fixture["depths"]]);
        assert_eq!(sandbox.json(&["verify", &file, "--deep"])["sampled"], false);
        let found = sandbox.json(&["lookup", &file, text(&fixture["scramble"])]);
        for (field, value) in fixture["lookup"].as_object().unwrap() {
            assert_eq!(&found[field], value, "{file}");
        }
    }
}

/// The script knows only docs/table-format.md.
#[test]
fn the_python_reader_agrees_with_the_library() {
    let (sandbox, mut rng, mut compared) = (Sandbox::new(), fastrand::Rng::with_seed(1), 0);
    for fixture in
        cases("tests/fixtures/fixtures.json").iter().filter(|fixture| fixture["python_steps"] != 0)
    {
        let (file, table) = (sandbox.path("plain"), twistbase::Table::open(path(fixture)).unwrap());
        table.unpack(&file).unwrap();
        assert_eq!(sandbox.read("plain")[8], fixture["version"]);
        let (puzzle, ranking) = (table.puzzle(), table.ranking());
        let (mut state, mut walk, mut expected) =
            (puzzle.read("").unwrap(), Vec::new(), String::new());
        while walk.len() < fixture["python_steps"].as_u64().unwrap() as usize {
            let turn = rng.usize(..puzzle.moves().count());
            if let Some(next) = state.after(turn) {
                state = next;
                walk.push(turn.to_string());
                expected += &format!(
                    "{} {}\n",
                    ranking.rank(&state).unwrap(),
                    table.depth(&state).unwrap()
                );
            }
        }
        let output = sandbox
            .program("python3")
            .arg(repository("scripts/read_table.py"))
            .arg(file)
            .args(walk)
            .output();
        let run = Run::from(output.unwrap());
        assert_eq!(run.stdout, expected, "{} {run:?}", fixture["file"]);
        compared += 1;
    }
    assert_eq!(compared, 19);
}
