//! The `.dino` file of LucasAlfare/DinoCubeSolver: no header, and a byte for each even permutation
//! of eleven edges, in lexicographic order.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::error::{Cause, Error, ErrorKind};
use super::spec::Spec;
use super::table::Table;
use crate::group::{Perm, Point};
use crate::space::Space;
use crate::store;

const EDGES: usize = 11;

/// The moves of `space` as permutations of its slots, if it has the edges and one goal.
fn slot_moves(space: &Space) -> Option<BTreeSet<Vec<usize>>> {
    let ranges = space.slot_ranges();
    let on_slots = |m: &Perm| ranges.iter().map(|sides| space.slot_of(m[sides.start])).collect();
    (ranges.len() == EDGES && space.goals.len() == 1 && space.has_listed_goals())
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
    /// The table of `dino-pinned` as the `.dino` file of LucasAlfare/DinoCubeSolver. The depths are
    /// found again, and each is checked against what the table stores.
    pub fn to_dino(&self) -> Result<Vec<u8>, Error> {
        let (table, progress) = (self.indexed()?, &*self.progress);
        let refusal = || {
            let path = table.path().display();
            let why = "is not a table of dino-pinned, the one puzzle that the dino format holds";
            Error::new(ErrorKind::Input, format!("{path} {why}"))
        };
        let pinned = Spec::builtin("dino-pinned").build()?;
        let (index, count) = (table.index(), (3..=EDGES).product::<usize>());
        if slot_moves(pinned.task().space()) != slot_moves(table.space())
            || !self.puzzle().task().options().goals.is_empty()
            || index.states() != count as u64
            || !table.header().is_exact()
        {
            return Err(refusal());
        }
        let mut depths = vec![0; index.entries() as usize];
        let found = store::search_again(table, progress).map_err(Cause::public)?;
        crate::table::Encoding::Byte.encode(&found, 0, &mut depths);
        progress.begin("exporting", 0, "entries");
        let (ranges, mut file) = (table.space().slot_ranges(), vec![0; count]);
        let blank = || vec![0; table.space().degree()];
        file.par_iter_mut().enumerate().try_for_each_init(blank, |state, (number, byte)| {
            for (place, piece) in ranges.iter().zip(even_permutation(number)) {
                (ranges[piece].clone().zip(place.clone()))
                    .for_each(|(home, to)| state[home] = to as Point);
            }
            let entry = index.entry(state).ok_or_else(refusal)?;
            *byte = depths[entry.place()];
            if usize::from(table.code(entry).map_err(Cause::public)?)
                == table.encoding().code((*byte).into())
            {
                Ok(())
            } else {
                Err(table
                    .wrong(format!("entry {entry} is at depth {byte}, and holds another"))
                    .public())
            }
        })?;
        progress.end();
        Ok(file)
    }
}
