//! The `.dino` file of LucasAlfare/DinoCubeSolver: no header, and a byte for each even permutation
//! of eleven edges, in lexicographic order.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::error::{Result, TableError};
use super::reader::Table;
use crate::bfs::{self, Encoding};
use crate::catalog::Recipe;
use crate::group::{Perm, Point};
use crate::progress::Progress;
use crate::puzzle::Options;
use crate::space::Space;

const EDGES: usize = 11;

/// The moves of `space` as permutations of its slots, if it has the edges and one goal.
fn slot_moves(space: &Space) -> Option<BTreeSet<Vec<usize>>> {
    let ranges = space.slot_ranges();
    let on_slots = |m: &Perm| ranges.iter().map(|sides| space.slot_of(m[sides.start])).collect();
    (ranges.len() == EDGES && space.goals.len() == 1)
        .then(|| space.moves.iter().map(on_slots).collect())
}

/// The piece in each slot, for the even permutation with this number.
fn even_permutation(number: usize) -> [usize; EDGES] {
    let (mut code, mut rest) = ([0; EDGES], number);
    for slot in (0..EDGES - 2).rev() {
        (code[slot], rest) = (rest % (EDGES - slot), rest / (EDGES - slot));
    }
    code[EDGES - 2] = code.iter().sum::<usize>() % 2;
    for slot in (0..EDGES - 1).rev() {
        let piece = code[slot];
        code[slot + 1..].iter_mut().for_each(|later| *later += usize::from(*later >= piece));
    }
    code
}

impl Table {
    /// This table as a `.dino` file. A residue does not say a depth, so the depths are found again,
    /// and each is checked against what the table stores.
    pub fn to_dino(&self, progress: &dyn Progress) -> Result<Vec<u8>> {
        let refusal = || TableError::NotPinnedDino { path: self.path().into() };
        let pinned =
            Recipe::new("dino-pinned", None, Options::default()).and_then(|recipe| recipe.task());
        let (index, count) = (self.index(), (3..=EDGES).product::<usize>());
        let is_pinned =
            pinned.is_ok_and(|task| slot_moves(task.space()) == slot_moves(self.space()));
        let is_from_solved = self.recipe().options.goals.is_empty();
        if !is_pinned
            || !is_from_solved
            || index.states() != count as u64
            || !self.header().is_exact()
        {
            return Err(refusal());
        }
        let options = bfs::Options { encoding: Some(Encoding::Byte), ..bfs::Options::default() };
        let mut depths = vec![0; index.entries() as usize];
        bfs::run(index, &options, progress)?.pack(0, &mut depths);
        progress.begin("exporting", 0, "entries");
        let (ranges, mut file) = (self.space().slot_ranges(), vec![0; count]);
        let blank = || vec![0; self.space().degree()];
        file.par_iter_mut().enumerate().try_for_each_init(blank, |state, (number, byte)| {
            for (place, piece) in ranges.iter().zip(even_permutation(number)) {
                (ranges[piece].clone().zip(place.clone()))
                    .for_each(|(home, to)| state[home] = to as Point);
            }
            let entry = index.entry(state).ok_or_else(refusal)?;
            *byte = depths[entry as usize];
            match usize::from(self.code(entry)?) == self.encoding().code((*byte).into()) {
                true => Ok(()),
                false => {
                    Err(self.wrong(format!("entry {entry} is at depth {byte}, and holds another")))
                }
            }
        })?;
        Ok(file)
    }
}
