//! Drawing states of some depths from a table, each with the same chance.
//!
//! Where those depths are common, states are drawn from all until one fits. Where they are rare,
//! their entries are listed first: from the header, by a search from the goals, or by a pass over all.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::descent::Descent;
use super::error::Result;
use super::method::Method;
use crate::group::Perm;
use crate::index::{Entry, Goals, Rank};
use crate::progress::Progress;
use crate::random::Random;
use crate::store;
use crate::table::{self, Encoding, Table, TableError};

/// Up to so many tries for each state, nothing is listed.
const FEW_TRIES: u64 = 8;

/// The ways are compared by their cost in look-ups: what one try costs for a hundred states, and how
/// many entries a pass over all gets through for one. The choice does not depend on how many
/// states are wanted, so that a seed always gives the same.
const TRY_COST: u64 = 1000;
const PASSED_FOR_ONE: u64 = 20;

/// How many entries one thread looks through at a time.
const BLOCK: u64 = 1 << 16;

/// Draws the states whose depths are in a range.
pub struct RandomStates {
    depths: RangeInclusive<usize>,
    /// If their entries are listed: each, with the states up to and including its own.
    listed: Option<Vec<(Entry, u64)>>,
    /// About how many states are tried for each that fits.
    tries: u64,
}

impl RandomStates {
    /// Gets ready to draw from `table`. Some state must have one of the `depths`. A list may cost
    /// `spare` more look-ups than the tries for a hundred states would.
    pub fn new(
        table: &Table,
        depths: RangeInclusive<usize>,
        spare: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (index, counts) = (table.index(), table.counts());
        let wanted: u64 =
            counts.iter().take(depths.end().saturating_add(1)).skip(*depths.start()).sum();
        if wanted == 0 {
            return Err(table.wrong(format!("it has no state at depth {}", depths.start())).into());
        }
        let if_all = |entries: Vec<Entry>| {
            let mut states = 0;
            let listed = Vec::from_iter(entries.into_iter().map(|entry| {
                states += index.weight(entry);
                (entry, states)
            }));
            (states == wanted * index.state_weight()).then_some(listed)
        };
        let deepest = table.deepest_entries().filter(|(depth, _)| depths.contains(depth));
        let mut listed = if_all(deepest.map(|(_, entry)| entry).collect());
        let tries = index.states() / wanted;
        if listed.is_none() && tries > FEW_TRIES {
            let inside: u64 = counts.iter().take(*depths.end()).sum();
            let from_goals = inside.saturating_mul(table.space().moves.len() as u64);
            let by_pass = index.entries() / PASSED_FOR_ONE;
            let by_tries = tries.saturating_mul(TRY_COST).saturating_add(spare);
            if from_goals < by_pass.min(by_tries) && table.space().has_unit_steps() {
                listed = near_goals(table, &depths, progress)?.and_then(if_all);
            }
            if listed.is_none() && by_pass < by_tries && counts.len() <= 256 {
                listed = if_all(among_all(table, &depths, progress)?);
            }
        }
        Ok(Self { depths, tries: listed.as_ref().map_or(tries, |_| 1), listed })
    }

    /// The table of `descent`, made ready for drawing `count` states.
    pub fn table_for(
        &self,
        descent: &Descent,
        count: u64,
        progress: &dyn Progress,
    ) -> Result<Arc<Table>> {
        descent.expect(count.saturating_mul(self.tries), Default::default(), progress)?;
        Ok(descent.table())
    }

    /// A state from each of `streams`, and a shortest solution of it. Their descents go in step.
    pub fn draw_each(
        &self,
        descent: &Descent,
        table: &Table,
        streams: &mut [&mut impl Random],
        progress: &dyn Progress,
    ) -> Result<Vec<(Perm, Vec<usize>)>> {
        let has_fitting_code = |state: &Perm| {
            let code = usize::from(table.code(table.entry(state)?)?);
            Ok(self.depths.clone().take(256).find(|&depth| table.encoding().code(depth) == code))
        };
        let mut drawn = vec![None; streams.len()];
        for _ in 0..self.tries.saturating_mul(100) {
            let open = Vec::from_iter((0..drawn.len()).filter(|&number| drawn[number].is_none()));
            if open.is_empty() {
                return Ok(drawn.into_iter().flatten().collect());
            }
            let mut states = Vec::new();
            for &number in &open {
                states.push(self.draw_if(table, streams[number], progress, has_fitting_code)?.0);
            }
            let solutions = table.descend_each(&Vec::from_iter(&states))?;
            for ((number, state), solution) in open.into_iter().zip(states).zip(solutions) {
                if self.depths.contains(&table.space().cost_of(&solution)) {
                    let alignment = &descent.alignment;
                    drawn[number] =
                        Some((alignment.asked_state(state), alignment.asked_moves(solution)));
                }
            }
        }
        Err(self.none_found(table).into())
    }

    fn none_found(&self, table: &Table) -> TableError {
        table
            .wrong(format!("it counts states at depth {}, and none was found", self.depths.start()))
    }

    /// About how many states are tried for each that fits.
    pub fn tries(&self) -> u64 {
        self.tries
    }

    /// A state of `table`, and what `accept` has said of it. That must turn down just the states
    /// of other depths.
    pub fn draw_if<T>(
        &self,
        table: &Table,
        rng: &mut impl Random,
        progress: &dyn Progress,
        accept: impl Fn(&Perm) -> table::Result<Option<T>>,
    ) -> table::Result<(Perm, T)> {
        let index = table.index();
        for _ in 0..self.tries.saturating_mul(100) {
            TableError::unless_cancelled(progress)?;
            let state = match &self.listed {
                None => index.unrank(Rank(rng.below(index.states()))),
                Some(listed) => {
                    let number = rng.below(listed[listed.len() - 1].1);
                    let (entry, _) =
                        listed[listed.partition_point(|&(_, states)| states <= number)];
                    index.image(&index.state_of_entry(entry), rng.index(index.symmetry_order()))
                }
            };
            if let Some(found) = accept(&state)? {
                return Ok((state, found));
            }
        }
        Err(self.none_found(table))
    }
}

/// The entries of `depths`, by a breadth-first search that goes no deeper.
fn near_goals(
    table: &Table,
    depths: &RangeInclusive<usize>,
    progress: &dyn Progress,
) -> Result<Option<Vec<Entry>>> {
    let index = table.index();
    let Ok(goals) = Goals::new(table.space(), &[]) else {
        return Ok(None);
    };
    let entries =
        (0..goals.count()).into_par_iter().flat_map_iter(|n| index.entries_of(&goals.get(n)));
    let (mut level, mut before, mut found) = (entries.collect::<Vec<_>>(), Vec::new(), Vec::new());
    for depth in 0..=*depths.end() {
        TableError::unless_cancelled(progress)?;
        level.par_sort_unstable();
        level.dedup();
        found.extend(level.iter().filter(|_| depths.contains(&depth)));
        if depth < *depths.end() {
            let neighbours = |&entry: &Entry| {
                let state = index.state_of_entry(entry);
                Vec::from_iter(
                    table.neighbours(&state).flat_map(|(_, next)| index.entries_of(&next)),
                )
            };
            let is_new =
                |entry: &Entry| [&level, &before].iter().all(|l| l.binary_search(entry).is_err());
            let next = level.par_iter().flat_map_iter(neighbours).filter(is_new).collect();
            before = std::mem::replace(&mut level, next);
        }
    }
    Ok(Some(found))
}

/// The entries of `depths`, by a pass over all. Depths mod 3 are found again in full for that.
fn among_all(
    table: &Table,
    depths: &RangeInclusive<usize>,
    progress: &dyn Progress,
) -> Result<Vec<Entry>> {
    let is_residue = table.encoding().modulus().is_some();
    let found_again = is_residue.then(|| store::search_again(table, progress)).transpose()?;
    let entries = table.index().entries();
    progress.begin("listing the states of that depth", entries, "entries");
    let in_block = |block: u64| -> table::Result<Vec<Entry>> {
        TableError::unless_cancelled(progress)?;
        let range = block * BLOCK..entries.min((block + 1) * BLOCK);
        let mut bytes = vec![0; (range.end - range.start) as usize];
        match &found_again {
            Some(found) => Encoding::Byte.encode(found, range.start, &mut bytes),
            None => {
                bytes = range.clone().map(|e| table.code(Entry(e))).collect::<table::Result<_>>()?
            }
        }
        progress.advance(BLOCK);
        let fitting = range.zip(bytes).filter(|&(_, depth)| depths.contains(&depth.into()));
        Ok(fitting.map(|(entry, _)| Entry(entry)).collect())
    };
    let blocks: table::Result<Vec<_>> =
        (0..entries.div_ceil(BLOCK)).into_par_iter().map(in_block).collect();
    progress.end();
    Ok(blocks?.concat())
}
