//! Proving that a table's entries are true distances, one state at a time on plain permutations. This
//! serves for samples, and for tables that have no move tables of a sensible size.
//!
//! The distance is the only function that is 0 on the goals and elsewhere the least sum of a move's cost
//! and its value after that move. So each entry is given the depth that the table claims for it, and
//! that rule is checked. Free moves could bear each other out in a circle, so they must lead to a way down. A residue claims the length of the descent from it, which must reach a goal.

use std::sync::atomic::{AtomicU16, Ordering};

use rayon::prelude::*;

use super::recount::sum;
use super::second_search::compare_counts;
use crate::group::Perm;
use crate::group::sample_stream;
use crate::index::Entry;
use crate::progress::Progress;
use crate::table::{Depth, Field, Result, Table, TableError};
use crate::table::{Encoding, LINE_ENTRIES};

/// About how many look-ups the descents from an entry and its neighbours take.
const LOOK_UPS: u64 = 500;
/// How many entries one thread checks at a time.
const BATCH: u64 = 4096;

/// Which entries are to be proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// All of them, however many there are.
    All,
    /// This many, drawn at random.
    Sample(u64),
}

/// The extent of a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// How many entries.
    pub entries: u64,
    /// Whether those were drawn at random, and are not all.
    pub sampled: bool,
}

/// How a table's codes are read as claims about depths.
enum Claims {
    /// The codes are depths.
    Stored,
    /// The codes are residues. For each entry, one more than the length of its descent once that is
    /// known. It is empty where there is no room for it.
    Descents(Vec<AtomicU16>),
    /// The codes are a window above `base`. For a whole proof, `inner` has the entries under the
    /// window, in order, with their depths. Without it they all count as being at `base`.
    Window { base: u32, inner: Option<Vec<(Entry, u32)>> },
}

impl Coverage {
    /// How many of so many `entries` are drawn, unless all are proven.
    pub(super) fn sample(self, entries: u64) -> Option<u64> {
        match self {
            Self::Sample(size) if size < entries => Some(size),
            _ => None,
        }
    }
}

/// Proves that entries are true distances, or true bounds. `seed` draws any sample.
pub fn prove(
    table: &Table,
    sample: Option<u64>,
    memory: u64,
    seed: u64,
    to: &dyn Progress,
) -> Result<()> {
    Prover { table: table.clone(), memory }.prove(sample, seed, to)
}

struct Prover {
    table: Table,
    memory: u64,
}

impl Prover {
    fn prove(&mut self, sample: Option<u64>, seed: u64, to: &dyn Progress) -> Result<()> {
        let entries = self.table.index().entries();
        if self.table.header().sections.payload > self.memory / 2 {
            self.table.hold_at_most(self.memory / 2);
        }
        let look_ups = sample.unwrap_or(entries).saturating_mul(LOOK_UPS);
        self.table.expect(look_ups, self.memory / 2, to)?;
        let claims = self.claims(sample.is_none(), to)?;
        to.begin("proving", sample.unwrap_or(entries), "entries");
        match sample {
            Some(size) => self.prove_sample(&claims, size, seed, to)?,
            None => self.prove_all(&claims, to)?,
        }
        if self.table.header().is_exact() {
            for (depth, entry) in
                self.table.deepest_entries().take(sample.unwrap_or(entries) as usize)
            {
                if self.check(&claims, entry)? as usize != depth {
                    return Err(self.table.misplaced(entry, depth));
                }
            }
        }
        Ok(())
    }

    fn claims(&self, whole: bool, progress: &dyn Progress) -> Result<Claims> {
        let entries = self.table.index().entries();
        Ok(match self.table.encoding() {
            Encoding::Nibble | Encoding::Byte => Claims::Stored,
            Encoding::OneBit | Encoding::TwoBit => {
                let room = whole && entries < self.memory / 4;
                let known = (0..if room { entries } else { 0 }).map(|_| AtomicU16::new(0));
                Claims::Descents(known.collect())
            }
            Encoding::Bound { base } => Claims::Window {
                base: base.into(),
                inner: (whole.then(|| self.inner_depths(base.into(), progress))).transpose()?,
            },
        })
    }

    fn prove_all(&self, claims: &Claims, progress: &dyn Progress) -> Result<()> {
        let (index, counts) = (self.table.index(), self.table.counts());
        let batches = (0..index.entries().div_ceil(BATCH)).into_par_iter();
        let tallies = batches.map(|batch| -> Result<Vec<u64>> {
            TableError::unless_cancelled(progress)?;
            let mut tally = vec![0; counts.len()];
            for entry in (batch * BATCH..index.entries().min((batch + 1) * BATCH)).map(Entry) {
                if let Some(states) = tally.get_mut(self.check(claims, entry)? as usize) {
                    *states += index.weight(entry);
                }
            }
            progress.advance(BATCH);
            Ok(tally)
        });
        let found = tallies.try_reduce(Vec::new, |a, b| Ok(sum(a, b)))?;
        // Rounding up keeps a sum that is no whole number of states from passing.
        let states = found.iter().map(|weight| weight.div_ceil(index.state_weight()));
        compare_counts(&self.table, &Vec::from_iter(states))
    }

    /// Random entries are nearly all deep, so each comes with a random walk from a goal.
    fn prove_sample(&self, claims: &Claims, size: u64, seed: u64, to: &dyn Progress) -> Result<()> {
        (0..size).into_par_iter().try_for_each(|number| {
            TableError::unless_cancelled(to)?;
            let mut rng = sample_stream(seed, number);
            self.check(claims, Entry(rng.u64(..self.table.index().entries())))?;
            let (state, steps) = self.walk_away(&mut rng);
            let (Depth::Exact(claimed) | Depth::AtLeast(claimed)) = self.table.depth(&state)?;
            if claimed > steps {
                let entry = self.table.entry(&state)?;
                return Err(self.table.wrong(format!(
                    "entry {entry} claims depth {claimed}, and {steps} moves solve it"
                )));
            }
            to.advance(1);
            Ok(())
        })
    }

    /// A state near a goal, and a cost that is enough to solve it.
    fn walk_away(&self, rng: &mut fastrand::Rng) -> (Perm, u32) {
        let space = self.table.space();
        let (mut state, mut steps) = (space.goals[rng.usize(..space.goals.len())].clone(), 0);
        for _ in 0..rng.usize(..=self.table.counts().len().min(100)) {
            let Some(turn) = rng.choice(0..space.moves.len()) else {
                break;
            };
            let before = state.then(&space.moves[turn].inverse());
            if space.allows(&before, turn) && self.table.index().entry(&before).is_some() {
                (state, steps) = (before, steps + u32::from(space.cost(turn)));
            }
        }
        (state, steps)
    }

    /// Checks the rule at `entry`, and returns its depth.
    fn check(&self, claims: &Claims, entry: Entry) -> Result<u32> {
        let state = self.table.index().state_of_entry(entry);
        let claimed = self.claim(claims, &state, entry)?;
        let space = self.table.space();
        let mut least = u32::MAX;
        for (turn, next) in self.table.neighbours(&state) {
            let after = self.claim(claims, &next, self.table.entry(&next)?)?;
            least = least.min(after.saturating_add(space.cost(turn).into()));
        }
        let goal =
            (self.table.is_goal(entry) || claimed == 0) && self.table.space().is_goal(&state);
        let expected = if goal { 0 } else { least };
        let expected = match *claims {
            // Whether a neighbour under the window is right at its base is not known.
            Claims::Window { base, inner: None } if claimed == base && expected <= base + 1 => base,
            Claims::Window { base, .. } => expected.min(base + 3),
            _ => expected,
        };
        if claimed != expected {
            return Err(self.table.wrong(if goal {
                format!("entry {entry} is a goal, and claims depth {claimed}")
            } else {
                format!("entry {entry} claims depth {claimed}, and its neighbours make it {least}")
            }));
        }
        // A whole plateau could claim too little, and each of its entries would agree with its neighbours.
        if space.has_free_moves() && !goal && self.table.way_down(&state)?.is_none() {
            return Err(self.table.dead_end(entry));
        }
        if let Claims::Window { inner: Some(_), .. } = claims {
            let minimum = u32::from(self.table.field(Field::line_minimum(entry))?);
            if minimum > claimed {
                let line = entry.0 / LINE_ENTRIES;
                return Err(self.table.wrong(format!(
                    "line {line} claims a minimum of {minimum}, and has an entry at depth {claimed}"
                )));
            }
        }
        Ok(claimed)
    }

    /// The depth that the table claims for `state`, whose entry is `entry`.
    fn claim(&self, claims: &Claims, state: &Perm, entry: Entry) -> Result<u32> {
        match claims {
            Claims::Stored => Ok(self.table.code(entry)?.into()),
            Claims::Descents(known) => self.descent_length(known, state, entry),
            Claims::Window { base, inner } => Ok(match (self.table.code(entry)?, inner) {
                (0, Some(inner)) => inner[inner.partition_point(|found| found.0 < entry)].1,
                (code, _) => base + u32::from(code),
            }),
        }
    }

    fn descent_length(&self, known: &[AtomicU16], state: &Perm, entry: Entry) -> Result<u32> {
        let recall = |entry: Entry| {
            let stored = known.get(entry.place())?.load(Ordering::Relaxed);
            u32::from(stored).checked_sub(1)
        };
        if let Some(length) = recall(entry) {
            return Ok(length);
        }
        let (mut state, mut at, mut passed) = (state.clone(), entry, Vec::new());
        let rest = 'descent: loop {
            let code = self.table.code(at)?;
            if let Some(length) = recall(at).or((code == 0 && self.table.is_goal(at)).then_some(0))
            {
                break length;
            }
            passed.push(at);
            if self.table.encoding().modulus().is_some_and(|modulus| usize::from(code) < modulus)
                && passed.len() < self.table.counts().len()
            {
                let from = state.clone();
                for (_, next) in self.table.neighbours(&from) {
                    (at, state) = (self.table.entry(&next)?, next);
                    if self.table.code(at)? == self.table.code_below(code) {
                        continue 'descent;
                    }
                }
            }
            return Err(self.table.dead_end(entry));
        };
        for (&entry, length) in passed.iter().rev().zip(rest + 1..) {
            if let (Some(place), Ok(stored)) = (known.get(entry.place()), (length + 1).try_into()) {
                place.store(stored, Ordering::Relaxed);
            }
        }
        Ok(rest + passed.len() as u32)
    }

    /// A plain search among the entries under the window. One that it does not reach within `base`
    /// moves is a fault.
    fn inner_depths(&self, base: u32, progress: &dyn Progress) -> Result<Vec<(Entry, u32)>> {
        let under =
            |entry| self.table.code(entry).map(|code| (code == 0).then_some((entry, u32::MAX)));
        let entries = (0..self.table.index().entries()).into_par_iter();
        let inner = entries.filter_map(|entry| under(Entry(entry)).transpose());
        let mut inner: Vec<(Entry, u32)> = inner.collect::<Result<_>>()?;
        progress.begin("searching near the goal", u64::from(base) + 1, "levels");
        for depth in 0..=base {
            TableError::unless_cancelled(progress)?;
            let nearer = |(_, next): (usize, Perm)| {
                let entry = self.table.index().entry(&next);
                let place = inner.binary_search_by_key(&entry, |found| Some(found.0));
                place.is_ok_and(|place| inner[place].1 < depth)
            };
            let reached = |&(entry, known): &(Entry, u32)| {
                let state = || self.table.index().state_of_entry(entry);
                match depth {
                    0 => self.table.space().is_goal(&state()),
                    _ => known == u32::MAX && self.table.neighbours(&state()).any(nearer),
                }
            };
            let level: Vec<usize> = inner.par_iter().positions(reached).collect();
            level.into_iter().for_each(|place| inner[place].1 = depth);
            progress.advance(1);
        }
        match inner.iter().find(|found| found.1 == u32::MAX) {
            None => Ok(inner),
            Some((entry, _)) => Err(self.table.wrong(format!(
                "entry {entry} claims a depth of at most {base}, and no such path leads to it"
            ))),
        }
    }
}
