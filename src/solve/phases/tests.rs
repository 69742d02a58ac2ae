//! The parts of a chain, each beside a plain way to the same answer.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::file::{ChainFile, TUNED};
use super::prepare::prepare;
use super::real_puzzle::RealPuzzle;
use super::{coordinates, phase_search};
use crate::coord::{Coordinate, MAX_VALUES, MaskForm, Masks, PhaseMoves, Product};
use crate::group::Perm;
use crate::kernel::Choice;
use crate::progress::Silent;
use crate::prune::Resources;
use crate::solve::SolveError;
use crate::solve::chain_error::ChainError;
use crate::store::{PhaseSubject, Subject};
use crate::sys::pages::Pages;
use crate::table::{Header, TableFile};
use crate::testing;
use crate::verify::{self, Coverage};

/// A phase of a built-in puzzle, with a coordinate for each of some lists.
struct Example {
    subject: Subject,
    puzzle: RealPuzzle,
    phase: PhaseMoves,
    coordinates: Vec<Arc<Coordinate>>,
}

impl Example {
    fn new(name: &str, moves: &str, goal: &str, lists: &[&str]) -> Self {
        let subject = testing::subject(testing::recipe(name, "", "", &[]));
        let puzzle = RealPuzzle::new(&subject.task);
        let goal_moves = Vec::from_iter(subject.task.powers_of(goal));
        let moves = subject.task.powers_of(moves).unwrap();
        let phase = PhaseMoves::new(&puzzle.space.slots, &moves, goal_moves);
        let coordinate = |list: &&str| {
            let spec = coordinates::named(&puzzle, list, &phase).unwrap();
            let subset = coordinates::as_subset(&spec, &phase).filter(|_| lists.len() == 1);
            Coordinate::new(&subset.unwrap_or(spec), &phase, MAX_VALUES).unwrap().into()
        };
        let coordinates = lists.iter().map(coordinate).collect();
        Self { subject, puzzle, phase, coordinates }
    }

    fn product(&self, is_folded: bool) -> Product {
        let moves = self.phase.moves();
        let images = |s: &Perm| {
            moves.iter().map(|m| moves.iter().position(|other| *other == m.conjugate(s))).collect()
        };
        let symmetries = self.puzzle.symmetries.iter().filter_map(|s| images(&s.perm));
        let symmetries = Vec::from_iter(symmetries.filter(|_| is_folded));
        Product::new(self.coordinates.clone(), &symmetries).unwrap()
    }

    fn table(&self, product: &Product, masks: &Masks) -> TableFile {
        let name = PhaseSubject::pruning(&self.subject, &self.phase, product, masks.form);
        name.generate((product, masks), Choice::default(), None, &Silent).unwrap()
    }

    fn step(&self, values: &[u32], turn: usize) -> Vec<u32> {
        let step = |(own, &value): (&Arc<Coordinate>, &u32)| match own.formula() {
            Some(formula) => formula.stepper(value)(turn),
            None => own.step(value, turn),
        };
        self.coordinates.iter().zip(values).map(step).collect()
    }

    fn values(&self, state: &Perm) -> Vec<u32> {
        self.coordinates.iter().map(|own| own.value(state).unwrap()).collect()
    }

    /// The depth of each list of values that the moves reach, by a plain search.
    fn plain_depths(&self) -> FxHashMap<Vec<u32>, u8> {
        let mut queue = vec![self.values(&Perm::identity(self.phase.space.degree()))];
        let mut depths = FxHashMap::from_iter([(queue[0].clone(), 0)]);
        let mut done = 0;
        while let Some(values) = queue.get(done).cloned() {
            let depth = depths[&values] + 1;
            for next in (0..self.phase.moves().len()).map(|turn| self.step(&values, turn)) {
                depths.entry(next.clone()).or_insert_with(|| (queue.push(next), depth).1);
            }
            done += 1;
        }
        depths
    }
}

/// The entry of `values`, and the symmetry that folds it.
fn locate(product: &Product, values: &[u32]) -> (usize, usize) {
    let leading = product.leading().iter().zip(values);
    let row = leading.fold(0, |row, (own, &value)| row * own.size + value as usize);
    let (row, symmetry) = product.fold.as_ref().map_or((row, 0), |fold| fold.of(row));
    let value = values[values.len() - 1];
    let column = product.last().formula().map_or(value, |formula| formula.entry(value));
    (row * product.columns + product.column_image(column, symmetry) as usize, symmetry)
}

#[test]
fn each_tuned_chain_can_solve_every_state() {
    for (name, text) in TUNED {
        let puzzle = RealPuzzle::new(&testing::task(name, "", "", &[]).into());
        let chain = Chain::read(puzzle.into(), &ChainFile::read(text).unwrap());
        assert_eq!(chain.err(), None, "{name}");
    }
}

#[test]
fn coordinates_step_as_the_states_do() {
    let mut rng = Rng::with_seed(1);
    let (domino, wide) = ("U,D,R2,L2,F2,B2", "U,D,R2,L2,F2,B2,Rw2,Lw2,Fw2,Bw2");
    for (name, moves, goal, list, size) in [
        ("3x3x3", "U,R,F,D,L,B", "", "edges:orientation", 2048),
        ("3x3x3", "U,D,R2,L2,F2,B2", "U2,D2,R2,L2,F2,B2", "corners", 420),
        ("3x3x3", "U,R", "U2,R2", "corners:parity", 2),
        ("4x4x4", "U,D,F,B,R2,L2,Uw2,Rw2,Fw2", "U,D,R,L,F,B", "corners,edges:parity", 2),
        ("4x4x4", "U,D,F,B,R2,L2,Uw2,Rw2,Fw2", "U,D,R,L,F,B", "edges:pairs", 239_500_800),
        ("5x5x5", "U,R,F,Uw,Rw,Fw,Dw,Lw,Bw", "", "R.tcentres+L.tcentres", 735_471),
        // The centres of F lie in two orbits here, and so do those of R.
        ("5x5x5", wide, "", "F.xcentres,R.xcentres", 36),
        (
            "5x5x5",
            wide,
            domino,
            "UFr,UF,ULf,UL,UBl,UB,URb,UR,DFl,DF,DRf,DR,DBr,DB,DLb,DL:pairs",
            40_320,
        ),
        (
            "5x5x5",
            "Uw2,R2,L2,F2,B2",
            domino,
            "FRu,FR,FRd,FLu,FL,FLd,BLu,BL,BLd,BRu,BR,BRd:pairs",
            96,
        ),
    ] {
        let example = Example::new(name, moves, goal, &[list]);
        let (coordinate, moves) = (&example.coordinates[0], example.phase.moves());
        assert_eq!((coordinate.size, coordinate.goals), (size, 1), "{list}");
        let mut state = Perm::identity(example.phase.space.degree());
        for turn in std::iter::repeat_with(|| rng.usize(..moves.len())).take(300) {
            let before = example.values(&state);
            state.apply(&moves[turn]);
            assert_eq!(example.step(&before, turn), example.values(&state), "{list}");
        }
    }
}

/// These are stepped by tiles and by entries, folded or not, and some have entries that cannot occur.
fn products() -> Vec<(Example, bool, MaskForm)> {
    let cube = |moves, lists: &[&str]| Example::new("3x3x3", moves, "", lists);
    let slices = ["FR+FL+BR+BL:position", "UFR+UFL+UBL+UBR:position"];
    vec![
        (cube("U,R,F,D,L,B", &slices), true, MaskForm::Packed),
        (cube("U,R,F,D,L,B", &slices), false, MaskForm::None),
        (cube("U,R,F", &["UF", "UFR,UBR:position", "FR"]), false, MaskForm::Packed),
        (cube("U,R", &["corners:position", "edges:parity"]), false, MaskForm::None),
        (cube("U,R,F", &["UF,UR", "UF,FR:position"]), false, MaskForm::None),
        (cube("U,R2,F", &["corners:orientation"]), false, MaskForm::Plain),
        (
            Example::new("4x4x4", "U,R,L,F,Uw,Rw", "", &["R.centres+L.centres"]),
            false,
            MaskForm::Plain,
        ),
    ]
}

#[test]
fn tables_of_products_and_their_masks_agree_with_a_plain_search() {
    let mut has_formula = false;
    for (example, is_folded, form) in products() {
        let product = example.product(is_folded);
        assert_eq!(product.fold.is_some(), is_folded);
        has_formula |= product.last().formula().is_some();
        let masks = Masks::new(form, &product, example.phase.moves()).unwrap();
        let payload = example.table(&product, &masks).load(&Silent).unwrap();
        let (plain, moves) = (example.plain_depths(), product.moves());
        let depths = Vec::from_iter(payload.chunks(form.bytes()).map(|own| own[form.bytes() - 1]));
        if !is_folded && form != MaskForm::Packed {
            assert_eq!(depths.iter().filter(|&&depth| depth < 255).count(), plain.len());
        }
        for (values, &depth) in plain.iter().step_by(1 + plain.len() / 20_000) {
            let (entry, symmetry) = locate(&product, values);
            assert_eq!(depths[entry], depth);
            for left in (depth.saturating_sub(2)..depth + 2).filter(|_| form != MaskForm::None) {
                let near = (0..moves).filter(|&turn| plain[&example.step(values, turn)] <= left);
                let allowed = masks.allowed(&payload, entry, symmetry, left);
                assert_eq!(allowed & ((1 << moves) - 1), near.map(|turn| 1 << turn).sum::<u64>());
            }
        }
    }
    assert!(has_formula);
}

#[test]
fn closer_masks_have_just_the_moves_that_lead_down_by_their_cost() {
    let mut example = Example::new("3x3x3", "U,R,F,D,L,B", "", &[]);
    let costs =
        Vec::from_iter(example.phase.moves().iter().map(|m| 1 + u8::from(*m == m.inverse())));
    example.phase.space.costs.clone_from(&costs);
    for list in ["FR+FL+BR+BL:position", "UFR+UFL+UBL+UBR:position"] {
        let spec = coordinates::named(&example.puzzle, list, &example.phase).unwrap();
        example
            .coordinates
            .push(Coordinate::new(&spec, &example.phase, MAX_VALUES).unwrap().into());
    }
    let product = example.product(true);
    let masks = Masks::new(MaskForm::Closer, &product, example.phase.moves()).unwrap();
    let file = example.table(&product, &masks);
    verify::prove(&file, Coverage::All, None, 0, &Silent).unwrap();
    let payload = file.load(&Silent).unwrap();
    let depth = |values: &[u32]| payload[8 * locate(&product, values).0 + 7];
    for values in example.plain_depths().keys().step_by(7) {
        let (entry, symmetry) = locate(&product, values);
        for (turn, &cost) in costs.iter().enumerate().filter(|(_, cost)| **cost <= depth(values)) {
            let left = depth(values) - cost;
            let allows = |left| masks.allowed(&payload, entry, symmetry, left) >> turn & 1 == 1;
            assert_eq!(allows(left), depth(&example.step(values, turn)) == left);
            assert!(allows(left + 1) && (left == 0 || !allows(left - 1)));
        }
    }
}

#[test]
fn a_proof_takes_each_table_of_a_product_and_finds_any_one_wrong_byte() {
    let mut rng = Rng::with_seed(2);
    let prove = |file: &TableFile| verify::prove(file, Coverage::All, None, 0, &Silent);
    for (example, is_folded, form) in products().into_iter().take(6) {
        let product = example.product(is_folded);
        let masks = Masks::new(form, &product, example.phase.moves()).unwrap();
        let file = example.table(&product, &masks);
        verify::recount(&TableFile::from_bytes(file.to_bytes().unwrap()).unwrap(), &Silent)
            .unwrap();
        assert_eq!(prove(&file).unwrap().entries, product.entries() as u64);
        // An entry's depth, and the first of its masks' bits.
        for place in [form.bytes() - 1, 0] {
            let mut payload = Pages::zeroed(file.header().sections.payload as usize).unwrap();
            file.copy(0, &mut payload).unwrap();
            payload[rng.usize(..product.entries()) * form.bytes() + place] ^= 1;
            let wrong = TableFile::in_memory(Header::clone(file.header()), payload);
            assert!(prove(&wrong).unwrap_err().to_string().contains("is wrong: entry"));
        }
    }
}

#[test]
fn the_last_tables_give_up_their_masks_first_as_memory_shrinks() {
    let text = r#"
        [[phase]]
        moves = "U,R"
        tables = [["corners:orientation"]]
        [[phase]]
        moves = "U,R2"
        tables = [["UF,UR,UB,UL"]]
    "#;
    let subject = testing::subject(testing::recipe("3x3x3", "U,R", "", &[]));
    let puzzle = RealPuzzle::new(&subject.task).into();
    let chain = Arc::new(Chain::read(puzzle, &ChainFile::read(text).unwrap()).unwrap());
    let (mut memory, mut seen) = (1 << 16, Vec::new());
    let refusal = loop {
        let resources = Resources::in_memory(Some(memory));
        match prepare(&subject, chain.clone(), None, Duration::MAX, &resources) {
            Ok(ready) => seen.push([0, 1].map(|n| ready.phases[n].tables[0].has_masks())),
            Err(error) => break error,
        }
        assert_eq!(resources.budget.free(), memory);
        memory -= memory / 16;
    };
    seen.dedup();
    assert_eq!(seen, [[true, true], [true, false], [false, false]]);
    assert!(
        matches!(refusal, SolveError::Chain(ChainError::NoMemory { needed, .. }) if needed > memory)
    );
}

#[test]
fn a_sweep_keeps_just_the_ways_to_the_held_links() {
    let mut rng = Rng::with_seed(4);
    let way = |links: &[(u32, u8)], end: u32| {
        let back = std::iter::successors(Some(end), |&n| (n > 0).then(|| links[n as usize].0));
        Vec::from_iter(back.map(|link| (link, links[link as usize].1)))
    };
    let moves = |way: &Vec<(u32, u8)>| Vec::from_iter(way.iter().map(|link| link.1));
    for _ in 0..50 {
        let mut links = Vec::from_iter((0..500).map(|n| (rng.u32(..n.max(1)), rng.u8(..))));
        let mut held = Vec::from_iter((0..10).map(|_| rng.u32(..500)));
        let before = Vec::from_iter(held.iter().map(|&end| way(&links, end)));
        phase_search::sweep(&mut links, held.iter_mut().collect());
        assert!(held.iter().map(|&end| moves(&way(&links, end))).eq(before.iter().map(moves)));
        assert_eq!(links.len(), rustc_hash::FxHashSet::from_iter(before.concat()).len());
    }
}
