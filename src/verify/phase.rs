//! Checking the table of a chain's phase, which is a product of coordinates.
//!
//! The proof lists the coordinates anew from the header, and then reads each entry and its
//! neighbours one at a time. It shares the move tables with the generator, and none of its stepping.
//! Random sequences of real moves tie those tables to the puzzle.

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use crate::coord::{CoordError, Coordinate, MAX_VALUES, MaskForm, Masks, PhaseMoves, Product};
use crate::group::Perm;
use crate::progress::Progress;
use crate::table::{Phase, Result, TableError, TableFile};

/// How many entries one thread checks at a time.
const BATCH: usize = 4096;

/// How many real moves are compared with the move tables.
const WALK: usize = 10_000;

/// Checks every byte, and that each depth is as frequent as the header says.
pub fn recount(file: &TableFile, phase: &Phase, progress: &dyn Progress) -> Result<()> {
    let (contents, masks) = (&file.header().contents, phase.description.masks);
    let count_depths = |offset: usize, block: &[u8]| {
        let entries = block.get((phase.start as usize).saturating_sub(offset)..).unwrap_or(&[]);
        let mut tally = vec![0; 256];
        for entry in entries.chunks_exact(masks.bytes()) {
            tally[usize::from(entry[masks.bytes() - 1])] += 1;
        }
        tally
    };
    let found = super::recount::tally_blocks(file, count_depths, progress)?;
    let mut expected = vec![0; 256];
    for (depth, entries) in contents.depths.iter().enumerate() {
        expected[depth.min(masks.deepest().into())] += entries;
    }
    let rest = usize::from(phase.rest.min(masks.deepest()));
    expected[rest] += contents.entries - contents.depths.iter().sum::<u64>();
    super::recount::compare(file, &found, &expected)
}

/// The product and the masks that the header of `file` describes.
fn rebuild(file: &TableFile, phase: &Phase) -> Result<(PhaseMoves, Product, Masks)> {
    let (contents, description) = (&file.header().contents, &phase.description);
    let moves =
        PhaseMoves { space: contents.space.clone(), goal_moves: description.goal_moves.clone() };
    let unfit = |error: CoordError| file.wrong(format!("it has {error}"));
    let list = |spec| Coordinate::new(spec, &moves, MAX_VALUES).map(Arc::new).map_err(unfit);
    let coordinates = description.coordinates.par_iter().map(list).collect::<Result<_>>()?;
    let product = Product::new(coordinates, &description.symmetries).map_err(unfit)?;
    let product = product.with_joint_moves(description.joint_moves.clone()).map_err(unfit)?;
    let fits = product.entries() as u64 == contents.entries
        && product.symmetries() == description.symmetries;
    match Masks::new(description.masks, &product, moves.moves()) {
        Some(masks) if fits => Ok((moves, product, masks)),
        _ => Err(file.wrong("its coordinates do not give its entries".into())),
    }
}

/// Proves that the entries are the true depths, as far as the table goes: all, or a random `sample`.
pub fn prove(
    file: &TableFile,
    phase: &Phase,
    sample: Option<u64>,
    seed: u64,
    progress: &dyn Progress,
) -> Result<()> {
    progress.begin("listing the coordinates", 0, "values");
    let (moves, product, masks) = rebuild(file, phase)?;
    let pages = file.load(progress)?;
    if phase.description.has_move_table {
        let stored = Coordinate::stored(&product.last().spec, &moves, pages.clone());
        if !stored.is_ok_and(|stored| stored.agrees_with(product.last())) {
            return Err(file.wrong("its move table is not that of its coordinate".into()));
        }
    }
    let (payload, width) = (&pages[phase.start as usize..], masks.form.bytes());
    let depth = |entry: usize| payload[(entry + 1) * width - 1];
    let cap = phase.rest.min(masks.form.deepest());
    let goals = product.goals();
    let costs = &product.last().costs;
    // Whether some move leads down from what free moves reach at the depth of `start`.
    let leads_down = |start: usize| {
        let (mut plateau, mut place) = (IndexSet::from([start]), 0);
        while let Some(&entry) = plateau.get_index(place) {
            let step = product.last().column_stepper((entry % product.columns) as u32);
            for (turn, &cost) in costs.iter().enumerate() {
                let (row, symmetry) = product.row_after(entry / product.columns, turn);
                let next =
                    row * product.columns + product.column_image(step(turn), symmetry) as usize;
                if depth(next).checked_add(cost) != Some(depth(entry)) {
                    continue;
                } else if cost > 0 {
                    return true;
                }
                plateau.insert(next);
            }
            if goals.binary_search(&entry).is_ok() {
                return true;
            }
            place += 1;
        }
        false
    };
    let has_free_moves = costs.contains(&0);
    // `sources` are the row that each move takes the entry's row to, and the symmetry that folds it.
    let check = |near: &mut Vec<u8>, sources: &[(usize, usize)], entry: usize| {
        let step = product.last().column_stepper((entry % product.columns) as u32);
        near.clear();
        near.extend(sources.iter().enumerate().map(|(turn, &(row, symmetry))| {
            depth(row * product.columns + product.column_image(step(turn), symmetry) as usize)
        }));
        let sums = near.iter().zip(costs).map(|(near, &cost)| near.saturating_add(cost));
        let least = sums.min().unwrap_or(u8::MAX);
        let expected = if goals.binary_search(&entry).is_ok() { 0 } else { least.min(cap) };
        if depth(entry) != expected {
            let found = depth(entry);
            return Err(file.wrong(format!("entry {entry} holds {found}, and should {expected}")));
        }
        if has_free_moves && expected < cap && !leads_down(entry) {
            return Err(file.wrong(format!("no moves lead down from entry {entry}")));
        }
        let is_right = |left: u8| {
            let allowed = masks.allowed(payload, entry, 0, left);
            near.iter().zip(0..).all(|(&after, turn)| (allowed >> turn & 1 == 1) == (after <= left))
        };
        let is_closer = |(turn, (&after, &cost)): (usize, (&u8, &u8))| {
            (payload[entry * width + turn / 8] >> (turn % 8) & 1 == 1)
                == (after.saturating_add(cost) <= expected)
        };
        let are_right = match masks.form {
            MaskForm::None => true,
            MaskForm::Closer => near.iter().zip(costs).enumerate().all(is_closer),
            _ => (expected.saturating_sub(1)..=expected).all(is_right),
        };
        if !are_right {
            return Err(file.wrong(format!("entry {entry} has the wrong moves leading closer")));
        }
        Ok(())
    };
    let count = sample.map_or(product.entries(), |sample| sample as usize);
    progress.begin("proving", count as u64, "entries");
    (0..count).into_par_iter().step_by(BATCH).try_for_each(|first| {
        TableError::unless_cancelled(progress)?;
        let mut rng = fastrand::Rng::with_seed(seed.wrapping_add(first as u64));
        let (mut near, mut sources, mut last_row) = (Vec::new(), Vec::new(), None);
        for number in first..count.min(first + BATCH) {
            let entry = sample.map_or(number, |_| rng.usize(..product.entries()));
            let row = entry / product.columns;
            if last_row.replace(row) != Some(row) {
                sources = (0..product.moves()).map(|turn| product.row_after(row, turn)).collect();
            }
            check(&mut near, &sources, entry)?;
        }
        progress.advance(BATCH as u64);
        Ok(())
    })?;
    if !follows_real_moves(&moves, &product, seed) {
        return Err(file.wrong("its coordinates do not follow the puzzle's moves".into()));
    }
    Ok(())
}

/// Whether each coordinate steps as the state does, along a random sequence of moves.
fn follows_real_moves(moves: &PhaseMoves, product: &Product, seed: u64) -> bool {
    let space = &moves.space;
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut state = Perm::identity(space.degree());
    (0..WALK).all(|_| {
        let turn = rng.choice(0..space.moves.len()).filter(|&turn| space.allows(&state, turn));
        let Some(turn) = turn else { return true };
        let after = state.then(&space.moves[turn]);
        let before = std::mem::replace(&mut state, after);
        product.coordinates.iter().all(|coordinate| {
            let stepped = coordinate.value(&before).map(|value| match coordinate.formula() {
                Some(formula) => formula.stepper(value)(turn),
                None => coordinate.step(value, turn),
            });
            stepped.is_some() && stepped == coordinate.value(&state)
        })
    })
}
