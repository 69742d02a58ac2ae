//! Random definitions in each format against a plain search, and the formats' fine points.

use fastrand::Rng;

use super::*;
use crate::bfs;
use crate::catalog::{Recipe, Source};
use crate::index::{Index, Symmetry};
use crate::progress::Silent;
use crate::puzzle::{Metric, Options, Task};

fn task(text: &str, options: Options) -> Task {
    let puzzle = Source::Definition { name: "test".into(), text: text.into() };
    Recipe { puzzle, options }.task().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn depths(task: &Task) -> Vec<u64> {
    let index = Index::plan(task.space(), Symmetry::Full).unwrap();
    bfs::run(&index, &bfs::Options::default(), &Silent).unwrap().counts
}

/// For each slot, a label or a source, and an orientation.
type Slots = Vec<(usize, usize)>;

/// A puzzle of one set in the formats' own terms, with none of the library's.
struct Sample {
    sides: usize,
    solved: Slots,
    /// The label whose orientation does not count.
    blind: usize,
    moves: Vec<Slots>,
}

impl Sample {
    fn new(rng: &mut Rng) -> Self {
        let (slots, sides, labels) = (rng.usize(2..6), rng.usize(1..4), rng.usize(2..7));
        let moves = (0..rng.usize(2..4)).map(|_| {
            let mut sources = Vec::from_iter(0..slots);
            rng.shuffle(&mut sources);
            sources.into_iter().map(|source| (source, rng.usize(..sides))).collect()
        });
        let (moves, blind) = (moves.collect(), rng.usize(..5));
        let solved = (0..slots).map(|slot| {
            (slot % labels, if slot % labels == blind { 0 } else { rng.usize(..sides) })
        });
        Self { sides, solved: solved.collect(), blind, moves }
    }

    fn after(&self, state: &Slots, turn: &Slots, is_blind: &dyn Fn(usize) -> bool) -> Slots {
        let piece = |&(source, delta): &(usize, usize)| {
            let (label, turned) = state[source];
            (label, if is_blind(label) { 0 } else { (turned + delta) % self.sides })
        };
        turn.iter().map(piece).collect()
    }

    /// The states at each depth, from goals that the first move makes, backwards along the `moves`.
    fn depths(&self, moves: usize, metric: Metric, goals: &[usize], tracked: usize) -> Vec<u64> {
        let masked = |&(label, turned): &(usize, usize)| {
            if label < tracked { (label, turned) } else { (99, 0) }
        };
        let is_blind = |label| label == self.blind || label == 99;
        let mut steps = Vec::new();
        for turn in &self.moves[..moves] {
            let mut powers = vec![turn.clone()];
            while !powers[powers.len() - 1]
                .iter()
                .copied()
                .eq((0..).map(|slot| (slot, 0)).take(turn.len()))
            {
                powers.push(self.after(&powers[powers.len() - 1], turn, &|_| false));
            }
            let back = powers[powers.len().saturating_sub(2)].clone();
            steps.extend(match metric {
                Metric::Htm => powers,
                Metric::Qtm => vec![turn.clone(), back],
                _ => vec![back],
            });
        }
        let goal = |&times: &usize| {
            (0..times).fold(self.solved.iter().map(masked).collect(), |s, _| {
                self.after(&s, &self.moves[0], &is_blind)
            })
        };
        let (mut seen, mut counts) = (std::collections::BTreeSet::new(), Vec::new());
        let mut level: Vec<Slots> = goals.iter().map(goal).collect();
        loop {
            level.retain(|state| seen.insert(state.clone()));
            if level.is_empty() {
                return counts;
            }
            counts.push(level.len() as u64);
            level = level
                .iter()
                .flat_map(|state| steps.iter().map(|step| self.after(state, step, &is_blind)))
                .collect();
        }
    }

    fn tws(&self, old: bool) -> String {
        let row = |items: Vec<String>| items.join(" ");
        let labels = |slots: &Slots| {
            row(slots.iter().map(|(label, _)| (label + usize::from(old)).to_string()).collect())
        };
        let turns = self.solved.iter().map(|&(label, turned)| {
            if label == self.blind { "?".into() } else { turned.to_string() }
        });
        let (solved, keyword) =
            if old { ("Solved", "Move") } else { ("StartState", "MoveTransformation") };
        let mut text = format!(
            "Set S {} {}\n{solved}\nS\n{}\n{}\nEnd\n",
            self.solved.len(),
            self.sides,
            labels(&self.solved),
            row(turns.collect())
        );
        for (name, turn) in "ABC".chars().zip(&self.moves) {
            let mut ordered = turn.clone();
            ordered.sort_by_key(|&(source, _)| source * usize::from(old));
            text += &format!(
                "{keyword} {name}\nS\n{}\n{}\nEnd\n",
                labels(turn),
                row(ordered.iter().map(|(_, d)| d.to_string()).collect())
            );
        }
        text
    }

    fn kpuzzle(&self) -> String {
        let split = |slots: &Slots| slots.iter().copied().unzip::<_, _, Vec<_>, Vec<_>>();
        let (pieces, turns) = split(&self.solved);
        let moduli = Vec::from_iter(pieces.iter().map(|&label| u8::from(label == self.blind)));
        let moves = "ABC".chars().zip(self.moves.iter().map(split));
        let moves = moves.map(|(name, (p, o))| {
            format!(r#""{name}": {{"S": {{"permutation": {p:?}, "orientationDelta": {o:?}}}}}"#)
        });
        format!(
            r#"{{"orbits": [{{"orbitName": "S", "numPieces": {}, "numOrientations": {}}}], "moves": {{{}}},
            "defaultPattern": {{"S": {{"pieces": {pieces:?}, "orientation": {turns:?}, "orientationMod": {moduli:?}}}}}}}"#,
            pieces.len(),
            self.sides,
            Vec::from_iter(moves).join(",")
        )
    }

    /// Only for pieces of one side.
    fn gap(&self) -> String {
        let mut text = String::new();
        for (name, turn) in "ABC".chars().zip(&self.moves) {
            let sources =
                crate::group::Perm::new(turn.iter().map(|&(source, _)| source as u16).collect())
                    .unwrap();
            let cycle = |cycle: Vec<u16>| {
                format!("({})", Vec::from_iter(cycle.iter().map(|p| (p + 1).to_string())).join(","))
            };
            text += &format!(
                "M_{name}:={};\n",
                String::from_iter(sources.inverse().cycles().into_iter().map(cycle))
            );
        }
        let class = |label| {
            Vec::from_iter((1..=self.solved.len()).filter(|slot| self.solved[slot - 1].0 == label))
        };
        text + &format!("ip:={:?};\n", Vec::from_iter((0..6).map(class)))
    }
}

#[test]
fn random_definitions_in_each_format_give_the_plain_depths() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let sample = Sample::new(&mut rng);
        let (moves, tracked) =
            (rng.usize(1..=sample.moves.len()), rng.usize(1..=sample.solved.len()));
        let goals = Vec::from_iter((0..rng.usize(1..3)).map(|_| rng.usize(..4)));
        let metric = [Metric::Htm, Metric::Qtm, Metric::Listed][rng.usize(..3)];
        let expected = sample.depths(moves, metric, &goals, tracked);
        let mut texts =
            vec![("S", sample.tws(true)), ("S", sample.tws(false)), ("S", sample.kpuzzle())];
        texts.extend((sample.sides == 1).then(|| ("STICKERS", sample.gap())));
        for (set, text) in texts {
            let mut options = Options { metric, ..Options::default() };
            options.goals = goals.iter().map(|times| format!("A{times}")).collect();
            (options.moves, options.track) =
                (Some("A,B,C"[..2 * moves - 1].into()), Some(format!("{set}.1-{tracked}")));
            let read = task(&text, options.clone());
            assert_eq!(depths(&read), expected, "{options:?}\n{text}");
            if goals.len() == 1 && metric == Metric::Htm && !read.space().moves.is_empty() {
                for write in [write_tws, write_kpuzzle] {
                    let written =
                        write(read.puzzle(), read.goal_colours(), &read.base_moves()).unwrap();
                    assert_eq!(depths(&task(&written, Options::default())), expected, "{written}");
                }
            }
        }
    }
}

#[test]
fn the_two_kinds_of_move_block_index_their_turns_differently() {
    let text = "Set A 3 3\nSolved\nEnd\nMove M\nA\n2 3 1\n1 0 0\nEnd\nMoveTransformation T\nA\n1 2 0\n1 0 0\nEnd";
    let task = task(text, Options::default());
    let same = |a: &str, b: &str| assert_eq!(*task.read(a).unwrap(), *task.read(b).unwrap());
    same("M", "Scramble s\nA\n2 3 1\n0 0 1\nEnd");
    same("T", "ScrambleState s\r\nA\r\n1 2 0 # pieces\r\n1 0 0\r\nEnd");
    same("T", r#"{"A": {"pieces": [1, 2, 0], "orientation": [1, 0, 0]}}"#);
    same("T", "CPOS 460");
    same("M T'", "ScrambleAlg s\nM\nT'\nEnd");
}

#[test]
fn aliases_rotations_and_wide_turns_are_read_and_not_turned() {
    let names = |text| {
        Vec::from_iter(
            task(text, Options::default()).base_moves().into_iter().map(|(name, _)| name),
        )
    };
    assert_eq!(names(include_str!("../../tests/cases/features.tws")), ["P", "Both", "Q"]);
    assert_eq!(names(include_str!("../../tests/cases/features.kpuzzle.json")), ["P", "R", "Q"]);
    assert_eq!(names(include_str!("../../tests/cases/features.gap")), ["P", "2Q"]);
}

#[test]
fn a_malformed_definition_is_refused_with_its_cause() {
    let start = "Set A 3 2\nSolved\nEnd\n";
    let cases = [
        (format!("{start}Ignore\nEnd"), "line 4, column 1: `Ignore` is not a supported"),
        (format!("{start}Move M\nA\n1 1 2\nEnd"), "not a permutation"),
        (format!("{start}Move M\nA\n1 2\nEnd"), "has 3 pieces"),
        (format!("{start}Move M\nA\n1 2 3\n0 2 0\nEnd"), "line 7, column 3"),
        (format!("{start}Move M\nA\n1 2 3\n0 ? 0\nEnd"), "`?`"),
        (format!("{start}Move M\nB\n1 2 3\nEnd"), "`B`"),
        (format!("{start}Move M\nA\n1 2 3"), "no `End`"),
        (format!("{start}MoveAlias M N\nMoveAlias N M"), "cycle"),
        (format!("{start}Move M\nEnd\nMove M\nEnd"), "twice"),
        (format!("{start}Move M\nEnd\nIllegal A 4 1"), "no slot 4"),
        (start.into(), "no moves"),
        ("Set A 60000 60000".into(), "limit"),
        ("M_A:=(1,2)(2,3);".into(), "twice"),
        ("M_A:=(1,70000);".into(), "limit"),
        (r#"{"orbits": []}"#.into(), "defaultPattern"),
        ("[".repeat(100_000), "not a KPuzzle"),
    ];
    for (text, cause) in cases {
        let error = read("test", &text).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
