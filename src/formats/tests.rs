//! Random definitions in each format against a plain search, and the formats' fine points.

use fastrand::Rng;

use super::*;
use crate::bfs;
use crate::catalog::{Recipe, Source};
use crate::index::{Index, Symmetry};
use crate::progress::Silent;
use crate::puzzle::{Dialect, Metric, Options, Task};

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
            if goals.len() == 1 && !read.space().moves.is_empty() {
                for format in [Format::Tws, Format::KPuzzle] {
                    let written = export(&read, format).unwrap().text;
                    assert_eq!(
                        depths(&task(&written, Options { metric, ..Options::default() })),
                        expected,
                        "{written}"
                    );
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
        ("Group((1,2), A);".into(), "`A` is not defined"),
        ("a:=(1,2); b:=(2,3); Group(a^b);".into(), "a^b"),
        ("Group((1,2)); Group((2,3));".into(), "second group"),
        (r#"{"orbits": []}"#.into(), "defaultPattern"),
        ("[".repeat(100_000), "not a KPuzzle"),
    ];
    for (text, cause) in cases {
        let error = read("test", &text, Dialect::Current).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn states(text: &str) -> u64 {
    depths(&task(text, Options::default())).iter().sum()
}

fn move_names(task: &Task) -> Vec<String> {
    task.base_moves().into_iter().map(|(name, _)| name).collect()
}

#[test]
fn a_gap_group_is_that_of_its_generators() {
    for (text, names, order) in [
        ("wheels := Group(\n ( 1, 2, 3, 4),\n ( 4, 5, 6, 7) );", "A B", 5040),
        ("Group([ (1,2)(3,4), (1,3) ])", "A B", 8),
        ("x := (1,2,3);; y := (3,4);; unused := (4,5);; G := Group(x, y); Size(G);", "x y", 24),
        ("x := (1,2,3); y := (3,4);", "x y", 24),
        ("gap> gens := [ (1,2),\n>   (2,3) ];;\ngap> G := GroupWithGenerators( gens );", "A B", 6),
        ("gens := [(1,2), (1,1\\\n0)];", "A B", 6),
        ("A := (1,2,3,4); b := (1,2); c := A * b^-1; Group(A^2, c, (5,6));", "c A2 B", 24),
    ] {
        assert_eq!(move_names(&task(text, Options::default())).join(" "), names, "{text}");
        assert_eq!(states(text), order, "{text}");
    }
    let task = task("a := (1,2,3); b := (3,4); c := a*b;", Options::default());
    assert_eq!(*task.read("c").unwrap(), *task.read("a b").unwrap());
}

#[test]
fn a_gap_state_counts_from_one() {
    let task = task("L := (1,2,3,4); X := (1,2);", Options::default());
    let written = |text| task.write_held(&task.read(text).unwrap());
    for same in ["L", "(1,2,3,4)", "(2, 3, 4, 1)", "4 1 2 3", "[4, 1, 2, 3]", "(3, 0, 1, 2)"] {
        assert_eq!(written(same), "4 1 2 3", "{same}");
    }
    assert_eq!(written("(1,2)(3,4)"), "2 1 4 3");
    assert!(task.read("(1,5)").is_err() && task.read("(1,2)(2,3)").is_err());
}

/// A KPuzzle of one set, `name`, whose moves are given by their sources and one piece's twist.
fn kpuzzle(name: &str, sides: usize, moves: &[(&str, &[u32], i32)]) -> String {
    let slots = moves[0].1.len();
    let moves = moves.iter().map(|&(own, sources, twist)| {
        let twists = Vec::from_iter((0..slots).map(|slot| if slot == 0 { twist } else { 0 }));
        (
            own.into(),
            serde_json::json!({ name: { "permutation": sources, "orientationDelta": twists } }),
        )
    });
    serde_json::json!({
        "orbits": [{ "orbitName": name, "numPieces": slots, "numOrientations": sides }],
        "defaultPattern": { name: { "pieces": Vec::from_iter(0..slots), "orientation": vec![0; slots] } },
        "moves": serde_json::Map::from_iter(moves),
    })
    .to_string()
}

#[test]
fn the_peculiar_definitions_of_cubing_js_are_read_as_meant() {
    let dial = task(&kpuzzle("DIAL", 12, &[("A", &[0], -1), ("B", &[0], 14)]), Options::default());
    assert_eq!(*dial.read("A2'").unwrap(), *dial.read("B").unwrap());

    let moves: [(&str, &[u32], i32); 3] =
        [("r", &[1, 0, 2], 0), ("rv", &[1, 2, 0], 0), ("rev", &[0, 1, 2], 1)];
    let text = kpuzzle("A", 2, &moves);
    assert_eq!(move_names(&task(&text, Options::default())), ["r", "rev"]);
    let first =
        Task::new(read("", &text, Dialect::FirstRelease).unwrap(), Options::default()).unwrap();
    let recipe = Recipe {
        puzzle: Source::Definition { name: "test".into(), text },
        options: Options::default(),
    };
    assert_eq!(move_names(&recipe.stored_task(first.space()).unwrap()), ["r", "rv", "rev"]);

    let shared = format!("```json\n// a dial\n{}\n```", kpuzzle("A", 4, &[("A", &[0], 1)]));
    assert_eq!(states(&shared.replace("[1]", "[1.0]").replace(":4", ":\"4\"")), 4);

    let unused =
        kpuzzle("A", 1, &[("R", &[1, 2, 0], 0), ("R2", &[1, 0, 2], 0), ("R'", &[2, 0, 1], 0)]);
    assert!(matches!(task(&unused, Options::default()).notes(), [note] if note.contains("`R2`")));
}

#[test]
fn a_square_1_cannot_be_cut_through_a_corner() {
    let runs = [
        [11..12, 0..11, 12..24, 0..0],
        [0..12, 23..24, 12..23, 0..0],
        [0..6, 12..18, 6..12, 18..24],
    ];
    let [top, bottom, slash] = runs.map(|runs| Vec::from_iter(runs.into_iter().flatten()));
    let moves: [(&str, &[u32], i32); 3] =
        [("U_SQ_", &top, 0), ("D_SQ_", &bottom, 0), ("_SLASH_", &slash, 0)];
    let square = task(&kpuzzle("WEDGES", 1, &moves), Options::default());
    for legal in ["/", "(1,0) /", "(0,-1) /", "(1,0) / (-3,3) / (2,-1) / (-2,-5) /"] {
        square.read(legal).unwrap();
    }
    for blocked in ["(2,0) /", "(-1,0) /", "(0,1) /"] {
        assert!(square.read(blocked).unwrap_err().to_string().contains("blocked"));
    }
    assert!(square.notes().is_empty());
    assert!(task(&kpuzzle("OTHER", 1, &moves), Options::default()).notes()[0].contains("blocks"));
}

/// A definition whose moves have these names, and are random permutations of 6 pieces.
fn with_names(names: &[&str], rng: &mut Rng) -> String {
    let block = |name| {
        let mut sources = ["1", "2", "3", "4", "5", "6"];
        rng.shuffle(&mut sources);
        format!("Move {name}\nA\n{}\nEnd\n", sources.join(" "))
    };
    "Set A 6 1\nSolved\nEnd\n".to_owned() + &String::from_iter(names.iter().map(block))
}

#[test]
fn moves_named_like_powers_stay_apart_in_solutions_and_in_exports() {
    let mut rng = Rng::with_seed(1);
    for names in [
        &["R", "R2"][..],
        &["g1", "g12", "g"],
        &["R", "R'", "R2'"],
        &["1", "12"],
        &["a+", "é", "2-R"],
    ]
    .repeat(20)
    {
        let metric = [Metric::Htm, Metric::Qtm, Metric::Listed][rng.usize(..3)];
        let options = Options { metric, ..Options::default() };
        let own = task(&with_names(names, &mut rng), options.clone());
        for (number, perm) in own.space().moves.iter().enumerate() {
            let before = own.position(&perm.inverse()).into();
            let written = own.spell(&before, &[number]).unwrap().0;
            assert_eq!(
                own.state(&own.read_scramble(&written).unwrap()).unwrap(),
                *perm,
                "{written}"
            );
        }
        for format in [Format::Tws, Format::KPuzzle] {
            let Export { text, notes } = export(&own, format).unwrap();
            let again = task(&text, options.clone());
            assert_eq!(depths(&again), depths(&own), "{text}");
            assert_eq!(
                notes.iter().any(|note| note.contains("renamed")),
                move_names(&again) != move_names(&own)
            );
            let is_letters = |name: &String| {
                name.trim_end_matches('2').bytes().all(|b| b.is_ascii_alphabetic() || b == b'_')
            };
            assert!(format == Format::Tws || move_names(&again).iter().all(is_letters), "{text}");
        }
    }
}

#[test]
fn an_export_is_the_same_puzzle_or_says_how_it_differs() {
    for (name, moves, track, metric) in [
        ("2x2x2", "R,y", "UFR,UBR,DFR", Metric::Htm),
        ("3x3x3", "", "DF,DR,DB", Metric::Stm),
        ("3x3x3", "r,L,U2", "DF,UR,U", Metric::Htm),
        ("3x3x3", "R2,R,U'", "DF,UR", Metric::Listed),
        ("minx3", "U2,R", "U_F,U_R", Metric::Qtm),
    ] {
        let mut recipe = crate::testing::recipe(name, moves, track, &[]);
        recipe.options.metric = metric;
        let own = recipe.task().unwrap();
        for format in [Format::Tws, Format::KPuzzle] {
            let Export { text, notes } = export(&own, format).unwrap();
            let is_noted = notes.iter().any(|note| note.contains("metric"));
            let options = Options {
                metric: if is_noted { metric } else { Metric::Htm },
                ..Options::default()
            };
            assert_eq!(depths(&task(&text, options)), depths(&own), "{recipe}");
        }
    }
    let ring = task(
        &format!("R := ({});", Vec::from_iter((1..=256).map(|n| n.to_string())).join(",")),
        Options::default(),
    );
    assert!(export(&ring, Format::Tws).unwrap().notes[0].contains("255 pieces"));
}
