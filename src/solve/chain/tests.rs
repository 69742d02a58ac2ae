//! The parts of a chain, each beside a plain way to the same answer.

use std::sync::Arc;

use fastrand::Rng;

use super::coordinate::Coordinate;
use super::file::{ChainFile, TUNED};
use super::fold::Fold;
use super::keeper::Keeper;
use super::layout::Layout;
use super::listing::Action;
use super::masks::Masks;
use super::outline::Outline;
use super::phase::Phases;
use super::turns::Turns;
use super::{depths, facts, lane, slopes};
use crate::group::Perm;
use crate::progress::Silent;
use crate::solve::chain_error::ChainError;
use crate::sys::pages::Pages;
use crate::testing;

const KEEPER: Keeper =
    Keeper { folder: None, puzzle: "", progress: &Silent, memory: u64::MAX, generated: u64::MAX };

fn turns(name: &str) -> Arc<Turns> {
    Turns::new(&testing::task(name, "", "", &[]).into()).into()
}

/// The moves of a phase, and a coordinate for each of `lists`.
fn phase(
    turns: &Turns,
    moves: &str,
    goal: &str,
    lists: &[&str],
) -> (Vec<Perm>, Vec<Arc<Coordinate>>) {
    let moves = turns.task.powers_of(moves).unwrap();
    let goal_moves = Vec::from_iter(turns.task.powers_of(goal));
    let action = Action { moves: &moves, goal_moves: &goal_moves };
    let coordinate = |list: &&str| {
        let fact = facts::named(turns, list, &moves).unwrap();
        Coordinate::new(&turns.space, &fact, lists.len() == 1, action, KEEPER).unwrap().into()
    };
    let coordinates = lists.iter().map(coordinate).collect();
    (moves, coordinates)
}

fn value(coordinate: &Coordinate, state: &Perm) -> u32 {
    coordinate.key(state).and_then(coordinate.finder()).unwrap()
}

#[test]
fn each_tuned_chain_can_solve_every_state() {
    for (name, text) in TUNED {
        let outline = Outline::read(turns(name), &ChainFile::read(text).unwrap());
        assert_eq!(outline.err(), None, "{name}");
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
        let turns = turns(name);
        let (moves, coordinates) = phase(&turns, moves, goal, &[list]);
        let (coordinate, mut state) = (&coordinates[0], Perm::identity(turns.space.degree()));
        assert_eq!((coordinate.size, coordinate.goals), (size, 1), "{list}");
        for turn in std::iter::repeat_with(|| rng.usize(..moves.len())).take(300) {
            let before = value(coordinate, &state);
            state.apply(&moves[turn]);
            let stepped = match coordinate.formula() {
                Some(formula) => formula.stepper(before)(turn),
                None => coordinate.step(before, turn),
            };
            assert_eq!(stepped, value(coordinate, &state), "{list}");
        }
    }
}

#[test]
fn folded_tables_and_masks_agree_with_a_plain_search() {
    let turns = turns("3x3x3");
    let lists = ["FR+FL+BR+BL:position", "UFR+UFL+UBL+UBR:position"];
    let (moves, coordinates) = phase(&turns, "U,R,F,D,L,B", "", &lists);
    let [rows, columns] = [0, 1].map(|n| &*coordinates[n]);
    let next = |(row, column): (u32, u32), turn| (rows.step(row, turn), columns.step(column, turn));
    let (mut plain, mut queue) = (rustc_hash::FxHashMap::from_iter([((0, 0), 0)]), vec![(0, 0)]);
    for done in 0..rows.size * columns.size {
        let depth = plain[&queue[done]] + 1;
        for after in Vec::from_iter((0..moves.len()).map(|turn| next(queue[done], turn))) {
            plain.entry(after).or_insert_with(|| (queue.push(after), depth).1);
        }
    }
    let image =
        |s: &Perm| moves.iter().map(|m| moves.iter().position(|o| *o == m.conjugate(s))).collect();
    let symmetries: Vec<Vec<usize>> =
        turns.symmetries.iter().filter_map(|s| image(&s.perm)).collect();
    let fold = Fold::new(&coordinates[..1], columns, &symmetries).unwrap();
    assert_eq!((fold.symmetries.len(), fold.classes.len()), (16, 45));
    let layout = Layout {
        rows: fold.classes.len(),
        fold: Some(fold),
        ..Layout::new(coordinates.clone(), &[]).unwrap()
    };
    let (masks, fold) = (Masks::new(&layout, &moves).unwrap(), layout.fold.as_ref().unwrap());
    let [mut bytes, mut words] = [1, 4].map(|size| Pages::zeroed(size * layout.entries()).unwrap());
    depths::search(&layout, &mut bytes, &Silent).unwrap();
    masks.search(&layout, &mut words, &Silent).unwrap();
    for (&values, &depth) in &plain {
        let (class, symmetry) = fold.of(values.0 as usize);
        let entry = class * columns.size
            + fold.columns[symmetry * columns.size + values.1 as usize] as usize;
        assert_eq!(bytes[entry], depth);
        for left in depth.saturating_sub(2)..depth + 2 {
            let near = (0..moves.len()).filter(|&turn| plain[&next(values, turn)] <= left);
            let allowed = masks.allowed(words.as_chunks().0[entry], symmetry, left);
            assert_eq!(allowed & ((1 << moves.len()) - 1), near.map(|turn| 1 << turn).sum::<u64>());
        }
    }
}

#[test]
fn worked_out_subsets_and_slopes_agree_with_a_table_of_moves() {
    let (turns, mut rng) = (turns("4x4x4"), Rng::with_seed(3));
    let (moves, list) = ("U,R,L,F,Uw,Rw", "R.centres+L.centres");
    let (moves, listed, worked_out) = {
        // Beside another list, it has a table of moves.
        let (_, mut beside) = phase(&turns, moves, "", &[list, "UFR"]);
        let (moves, mut alone) = phase(&turns, moves, "", &[list]);
        (moves, beside.remove(0), alone.remove(0))
    };
    let formula = worked_out.formula().unwrap();
    assert!(listed.formula().is_none() && listed.size == worked_out.size);
    let table = |coordinate: &Arc<Coordinate>, has_slopes: bool| {
        let layout = Layout::new(vec![coordinate.clone()], &[]).unwrap();
        let mut pages = Pages::zeroed(slopes::BYTES * layout.entries()).unwrap();
        let search = if has_slopes { slopes::search } else { depths::search };
        search(&layout, &mut pages, &Silent).unwrap();
        pages
    };
    let (plain, bytes) = (table(&listed, false), table(&worked_out, false));
    let sloped = [table(&listed, true), table(&worked_out, true)];
    for _ in 0..500 {
        let mut state = Perm::identity(turns.space.degree());
        (0..rng.usize(..20)).for_each(|_| state.apply(&moves[rng.usize(..moves.len())]));
        let entries = [value(&listed, &state), formula.entry(value(&worked_out, &state))];
        let depth = plain[entries[0] as usize];
        assert_eq!(bytes[entries[1] as usize], depth);
        for left in depth.saturating_sub(2)..depth + 2 {
            let is_near = |&turn: &usize| plain[listed.step(entries[0], turn) as usize] <= left;
            let near: u64 = (0..moves.len()).filter(is_near).map(|turn| 1 << turn).sum();
            for (pages, entry) in sloped.iter().zip(entries) {
                let allowed = slopes::allowed(pages.as_chunks().0[entry as usize], left);
                assert_eq!(allowed & ((1 << moves.len()) - 1), near);
            }
        }
    }
}

#[test]
fn the_last_tables_give_up_their_moves_first_as_memory_shrinks() {
    let text = r#"
        [[phase]]
        moves = "U,R"
        tables = [["corners:orientation"]]
        [[phase]]
        moves = "U,R2"
        tables = [["UF,UR,UB,UL"]]
    "#;
    let turns = Arc::new(Turns::new(&testing::task("3x3x3", "U,R", "", &[]).into()));
    let outline = Arc::new(Outline::read(turns, &ChainFile::read(text).unwrap()).unwrap());
    let (mut memory, mut seen) = (1 << 16, Vec::new());
    let refusal = loop {
        match Phases::new(outline.clone(), None, Keeper { memory, ..KEEPER }) {
            Ok(phases) => seen.push([0, 1].map(|n| phases.list[n].bounds[0].knows_moves())),
            Err(error) => break error,
        }
        memory -= memory / 16;
    };
    seen.dedup();
    assert_eq!(seen, [[true, true], [true, false], [false, false]]);
    assert!(matches!(refusal, ChainError::NoMemory { needed, .. } if needed > memory));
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
        lane::sweep(&mut links, held.iter_mut().collect());
        assert!(held.iter().map(|&end| moves(&way(&links, end))).eq(before.iter().map(moves)));
        assert_eq!(links.len(), rustc_hash::FxHashSet::from_iter(before.concat()).len());
    }
}
