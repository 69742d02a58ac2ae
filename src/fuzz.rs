//! Seeded mutation of real inputs for every parser. A refusal is fine; a panic is not.
//!
//! `TWISTBASE_FUZZ=100 cargo test fuzzed` runs a hundred times as many rounds.

use fastrand::Rng;

use crate::catalog::bandaged::{self, Shape};
use crate::catalog::{Recipe, Source};
use crate::puzzle::{Metric, Options, Task};
use crate::testing::task;

pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("TWISTBASE_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

const SPLINTERS: &str = "0 1 2 9 12 255 65535 65536 4294967296 99999999999999999999 - + ++ ? ' ’ ² ( ) [ ] { } : , ; . \" # // /* \
    / \n \r \t \u{feff} \0 é 𝄞 x w v i M U UFR 2-3 0x End Set Move Solved Illegal MoveSequence CPOS Scramble null :=";

fn mutated(text: &str, rng: &mut Rng) -> String {
    let (mut text, splinters): (Vec<char>, Vec<&str>) =
        (text.chars().collect(), SPLINTERS.split(' ').chain([" "]).collect());
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=text.len());
        let part = start..text.len().min(start + [0, 1, 1, 2, 5, 40][rng.usize(..6)]);
        let other = rng.usize(..=text.len());
        let new: Vec<char> = match rng.u8(..5) {
            0 => Vec::new(),
            1 => text[other..].iter().take(part.len()).copied().collect(),
            2 => text[part.clone()].repeat(2),
            _ => splinters[rng.usize(..splinters.len())].chars().collect(),
        };
        text.splice(part, new);
    }
    text.into_iter().collect()
}

/// Runs `work` on mutants of `samples`. It says whether it took one, and some must go each way.
fn fuzz(usual: u64, samples: &[String], work: impl Fn(&str, &mut Rng) -> bool) {
    let taken = (0..rounds(usual)).filter(|&seed| {
        let mut rng = Rng::with_seed(seed);
        let text = mutated(&samples[rng.usize(..samples.len())], &mut rng);
        let attempt = std::panic::AssertUnwindSafe(|| work(&text, &mut rng));
        std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("seed {seed} panics: {text:?}"))
    });
    assert!((1..rounds(usual) as usize).contains(&taken.count()));
}

fn definitions() -> [String; 3] {
    [
        include_str!("../tests/cases/features.tws"),
        include_str!("../tests/cases/features.kpuzzle.json"),
        include_str!("../tests/cases/features.gap"),
    ]
    .map(Into::into)
}

fn defined(text: &str, options: Options) -> Option<Task> {
    Recipe { puzzle: Source::Definition { name: "fuzz".into(), text: text.into() }, options }
        .task()
        .ok()
}

/// Reads `text` as a position. If that works, what is written for it reads as the same state.
fn reads(task: &Task, text: &str) -> bool {
    crate::notation::records(text).iter().for_each(|(_, record)| _ = task.read_state(record));
    let Ok(state) = task.read(text).and_then(|held| task.state(&held)) else {
        return false;
    };
    let again = task.read_state(&task.write_state(&state)).and_then(|held| task.state(&held));
    assert!(again.is_err() || task.space().same_state(&state, &again.unwrap()));
    true
}

#[test]
fn fuzzed_definitions() {
    fuzz(4000, &definitions(), |text, rng| {
        let metric = [Metric::Htm, Metric::Qtm, Metric::Stm, Metric::Listed][rng.usize(..4)];
        let task = defined(text, Options { metric, ..Options::default() });
        task.filter(|task| task.puzzle().degree() < 200).is_some_and(|task| {
            crate::index::count(task.space());
            reads(&task, &task.random_moves(5, rng))
        })
    });
}

#[test]
fn fuzzed_scrambles_and_states() {
    let mut tasks = Vec::from(
        ["dino", "2x2x2", "3x3x3", "5x5x5", "minx2", "minx3", "pyraminx", "skewb"]
            .map(|name| task(name, "", "", &[])),
    );
    tasks.extend(definitions().iter().map(|text| defined(text, Options::default()).unwrap()));
    tasks
        .push(Recipe::new("bandaged", Some("bicube"), Options::default()).unwrap().task().unwrap());
    for task in tasks {
        let scramble = task.random_moves(6, &mut Rng::with_seed(1));
        let (model, held) = (&task.puzzle().model, task.read(&scramble).unwrap());
        let mut samples = vec![
            format!("3. [{scramble}: ({scramble})2'] x // end"),
            scramble,
            model.write_state(&held),
        ];
        samples.extend(
            ["0x123456789abc", "0 1 2 3 4 5 6 7 8 9 10", "R++ D-- U' (1,-3)/ 2-3Rw2 (21f)"]
                .map(Into::into),
        );
        samples.push("UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR".into());
        samples.extend(
            ["Scramble a\nA\n2 1 3 3\n0 0 ? ?\nEnd", "ScrambleAlg a\nP Q\nEnd", "CPOS 0366012"]
                .map(Into::into),
        );
        samples.extend(model.net().map(|net| crate::draw::net::text(net, &held, false)));
        fuzz(3000, &samples, |text, _| reads(&task, text));
    }
}

#[test]
fn fuzzed_options() {
    let lists = [
        "U,R2,F'",
        "<Rw, M, x>",
        "UF+UR:position,corners:orientation,DFR",
        "edges.1-3, centres",
        "R U R'",
    ]
    .map(Into::into);
    fuzz(1500, &lists, |text, rng| {
        let mut options = Options::default();
        match rng.u8(..3) {
            0 => options.moves = Some(text.into()),
            1 => options.track = Some(text.into()),
            _ => options.goals = vec![text.into(), String::new()],
        }
        Recipe::new("3x3x3", None, options).unwrap().task().is_ok_and(|task| reads(&task, "R y U"))
    });
}

#[test]
fn fuzzed_shapes() {
    let samples = [
        "33EC01800846",
        "1.1.0.1.1.0.0.0.0.2.2.3.2.2.4.5.6.7.2.2.3.2.2.4.5.6.7",
        "UBL+UB, B+BD+D+C",
        "s = [1, 1, 0]",
    ];
    fuzz(5000, &samples.map(Into::into), |text, _| {
        text.parse::<Shape>().is_ok_and(|shape| {
            let written = [shape.to_string(), shape.cubelist(), shape.block_list()];
            assert!(written.iter().all(|text| text.parse() == Ok(shape)));
            bandaged::puzzle(shape).fused.len() == shape.blocks().len()
        })
    });
}
