//! The 3x3x3 solver, with a small database.

use crate::support::{Sandbox, repository, text, words};

#[test]
fn short_positions_have_their_known_lengths_from_scrambles_and_facelets() {
    let (sandbox, file) = (
        Sandbox::new(),
        std::fs::read_to_string(repository("tests/cases/cube3-short.tsv")).unwrap(),
    );
    let rows = file.lines().skip(1).map(|line| Vec::from_iter(line.split('\t')));
    let rows = Vec::from_iter(rows.filter(|row| row[0].parse::<u32>().unwrap() <= 15));
    for column in [1, 2] {
        let input = Vec::from_iter(rows.iter().map(|row| row[column])).join("\n");
        let answers = sandbox.feed(&words("solve 3x3x3 --input - --json"), input).objects();
        assert_eq!(answers.len(), rows.len());
        for (row, answer) in rows.iter().zip(answers) {
            assert_eq!(answer["length"].to_string(), row[0]);
            assert!(
                sandbox.ends_solved("3x3x3", &format!("{} {}", row[1], text(&answer["solution"])))
            );
        }
    }
}

#[test]
fn every_method_and_metric_gives_the_optimal_length() {
    let sandbox = Sandbox::new();
    for (metric, length) in [("htm", 5), ("qtm", 6), ("stm", 4), ("qstm", 5)] {
        for method in ["", "--heuristic korf", "--heuristic manhattan", "--search astar"] {
            let answer = sandbox.json(&words(&format!(
                "solve 3x3x3 \"F M U2 R'\" --metric {metric} {method} --memory 50M"
            )));
            assert_eq!(answer["length"], length, "{metric} {method}");
            assert!(answer["nodes"].as_u64() > Some(0));
            assert!(
                sandbox.ends_solved("3x3x3", &format!("F M U2 R' {}", text(&answer["solution"])))
            );
        }
    }
    sandbox.fails(&words("solve 3x3x3 \"R U F L D B R2 U2 F2 L'\" --heuristic manhattan --search astar --memory 1M"), "open list");
}

#[test]
fn a_database_is_a_table_like_any_other_and_is_checked_before_use() {
    let sandbox = Sandbox::new();
    let made = sandbox.json(&words("generate 3x3x3 --memory 10M"));
    let path = text(&made["path"]);
    assert_eq!(made["encoding"], "bound");
    sandbox.ok(&["verify", path, "--deep", "--sample", "2000"]);
    sandbox.ok(&["pack", path, "-o", "small.zst"]);
    assert_eq!(sandbox.json(&words("solve 3x3x3 \"R U F D L\" --table small.zst"))["length"], 5);
    let mut bytes = std::fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 3;
    std::fs::write(path, bytes).unwrap();
    let run = sandbox.run(&words("solve 3x3x3 \"R U\" --memory 10M"));
    assert!(run.stdout == "U' R'\n" && run.stderr.contains("damaged"), "{run:?}");
}
