//! Listing the solutions of one length from a complete table.
//!
//! The search goes through just the states that are no deeper than the length that is left. With
//! move tables it steps their entries, and ranks no permutation but the first.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::method::Found;
use crate::bfs::{EntryWalks, PermWalks, Walks};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::index::Entry;
use crate::progress::Progress;
use crate::table::{Result, Table};

/// The search asks whether to stop once in so many nodes.
const POLL: u64 = 64;

/// The bit of a mask that says that it is known.
const KNOWN: u32 = 1 << 31;

/// What a small table of residues keeps in memory for very many searches.
pub struct InFull {
    /// The depth of each entry.
    pub depths: Vec<u8>,
    /// For each entry that a search has been to, a bit for each move that leads closer. It is empty
    /// if entries stand for several states, whose moves differ, or if the moves are too many.
    closer: Vec<AtomicU32>,
}

impl InFull {
    /// The bytes that it may take for each entry.
    pub const BYTES: u64 = 5;

    /// For the `depths` of `table`, which is searched with so many `moves`.
    pub fn new(table: &Table, depths: Vec<u8>, moves: usize) -> Self {
        let has_masks = table.index().symmetry_order() == 1 && moves < 32;
        let masks = if has_masks { depths.len() } else { 0 };
        Self { depths, closer: (0..masks).map(|_| AtomicU32::new(0)).collect() }
    }
}

pub struct TableTree<'a> {
    pub table: &'a Table,
    pub in_full: Option<&'a InFull>,
    /// For each move that `rules` know, its number in the table.
    pub moves: &'a [usize],
    pub rules: &'a Canonical,
    pub found: Found<'a>,
    pub progress: &'a dyn Progress,
}

/// A state on the way from the root.
#[derive(Clone, Default)]
struct Level {
    depth: usize,
    /// The length that is left.
    left: usize,
    /// The moves that may follow, and the first that is yet to be tried.
    allowed: Vec<bool>,
    next: usize,
    /// If only the moves that lead closer can be of use and are known, a bit for each.
    closer: Option<u32>,
}

impl TableTree<'_> {
    /// Tells `found` of each solution of `state` that has this `length` and passes no goal. Returns
    /// the nodes that it expanded.
    pub fn search(&self, state: &Perm, length: usize) -> Result<u64> {
        let index = self.table.index();
        match self.table.move_tables() {
            Some(tables) => self.walk(EntryWalks::new(index, tables), state, length),
            None => self.walk(PermWalks::new(index), state, length),
        }
    }

    fn walk(&self, mut walks: impl Walks, root: &Perm, length: usize) -> Result<u64> {
        let depth = match walks.start(root).zip(self.in_full) {
            Some((entry, in_full)) => in_full.depths[entry.place()].into(),
            None => self.table.exact_depth(root)?,
        };
        let has_free_moves = self.table.space().has_free_moves();
        let is_goal = |entry: Entry| !has_free_moves || self.table.is_goal(entry);
        if depth > length || depth == 0 && is_goal(self.table.entry(root)?) {
            if depth == length {
                (self.found)(&[]);
            }
            return Ok(1);
        }
        let mut levels = vec![Level::default(); length + 1];
        levels[0] =
            Level { depth, left: length, allowed: self.rules.openings(), ..Level::default() };
        let mut path = Vec::with_capacity(length);
        let mut nodes = 1;
        loop {
            if levels.len() == path.len() + 1 {
                levels.push(Level::default());
            }
            let (before, after) = levels.split_at_mut(path.len() + 1);
            let level = &mut before[path.len()];
            let Some((turn, entry, depth)) = self.next_child(&mut walks, level, path.len())? else {
                if path.pop().is_none() {
                    return Ok(nodes);
                }
                continue;
            };
            nodes += 1;
            if nodes.is_multiple_of(POLL) && self.progress.cancelled() {
                return Ok(nodes);
            }
            path.push(turn);
            let left = level.left - usize::from(self.rules.space().cost(turn));
            if depth > 0 || !is_goal(entry) {
                let child = &mut after[0];
                child.left = left;
                child.depth = depth;
                child.next = 0;
                child.closer = None;
                if depth == left {
                    child.closer = self.closer(&mut walks, path.len(), entry);
                }
                self.rules.follow(&path, &level.allowed, &mut child.allowed);
                continue;
            }
            if left == 0 {
                (self.found)(&path);
            }
            path.pop();
        }
    }

    /// A bit for each move that leads closer from `entry`, where `walk` stands, if those are kept.
    #[inline]
    fn closer(&self, walks: &mut impl Walks, walk: usize, entry: Entry) -> Option<u32> {
        let InFull { depths, closer } = self.in_full?;
        let kept = closer.get(entry.place())?;
        if kept.load(Relaxed) == 0 {
            let mut mask = KNOWN;
            for (turn, &stored) in self.moves.iter().enumerate() {
                let next = walks.branch(walk, stored);
                let is_closer =
                    next.is_some_and(|next| depths[next.place()] < depths[entry.place()]);
                mask |= u32::from(is_closer) << turn;
            }
            kept.store(mask, Relaxed);
        }
        Some(kept.load(Relaxed) & !KNOWN)
    }

    /// The depth of `entry`, which is one move from a state of the depth `near`.
    #[inline]
    fn depth_near(&self, entry: Entry, near: usize) -> Result<usize> {
        if let Some(in_full) = self.in_full {
            return Ok(in_full.depths[entry.place()].into());
        }
        let code = usize::from(self.table.code(entry)?);
        Ok(match self.table.encoding().modulus() {
            // Of a depth, the one before and the one after, each has another residue.
            Some(modulus) => (near + 1).saturating_sub((near + 1 + modulus - code) % modulus),
            None => code,
        })
    }

    /// The next move from `level`, which is `made` moves from the root, to a state that can be solved
    /// in the length that is left. It comes with that state's entry and depth.
    #[inline]
    fn next_child(
        &self,
        walks: &mut impl Walks,
        level: &mut Level,
        made: usize,
    ) -> Result<Option<(usize, Entry, usize)>> {
        if let Some(closer) = &mut level.closer {
            while *closer != 0 {
                let turn = closer.trailing_zeros() as usize;
                *closer &= *closer - 1;
                if level.allowed[turn]
                    && let Some(entry) = walks.branch(made, self.moves[turn])
                {
                    return Ok(Some((turn, entry, level.depth - 1)));
                }
            }
            return Ok(None);
        }
        let turns = (level.next..self.moves.len()).filter(|&turn| level.allowed[turn]);
        if self.table.is_read_in_place() {
            self.table
                .fetch(turns.clone().filter_map(|turn| walks.branch(made, self.moves[turn])))?;
        }
        for turn in turns {
            let Some(entry) = walks.branch(made, self.moves[turn]) else { continue };
            let depth = self.depth_near(entry, level.depth)?;
            if usize::from(self.rules.space().cost(turn)) + depth <= level.left {
                level.next = turn + 1;
                return Ok(Some((turn, entry, depth)));
            }
        }
        Ok(None)
    }
}
