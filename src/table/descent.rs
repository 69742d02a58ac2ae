//! Descent through a table: from any state, some move leads as much nearer as it costs.

use super::code::Field;
use super::encoding::Encoding;
use super::error::{Result, TableError};
use super::reader::Table;
use crate::bfs::{EntryWalks, PermWalks, Trial, Walks};
use crate::canonical::{Canonical, Pair};
use crate::group::Perm;
use crate::index::Entry;

/// How many descents advance in step, so that their look-ups are in flight together.
const IN_STEP: usize = 128;

/// In a table that is read in place: how many advance in step, and the most neighbours of one state
/// that are asked for together. Each look-up there takes the memory of a chunk.
const IN_STEP_HOSTED: usize = 8;
const NEIGHBOURS: usize = 64;

/// From so many descents on, it pays to work out which pairs of moves cancel.
const MANY: usize = 8;

/// How far one descent has come.
struct Descending {
    moves: Vec<usize>,
    entry: Entry,
    /// The code that a move of cost 1 must lead to. `None` until the first state's is known.
    wanted: Option<u8>,
    /// How many moves have been tried at `entry`.
    tried: usize,
}

/// After `R`, neither `R'` nor `R2` leads down: one move or none would have done as much.
#[inline]
fn may_lead_down(turn: usize, path: &Descending, canonical: Option<&Canonical>) -> bool {
    let pair = canonical.zip(path.moves.last()).map(|(rules, &last)| rules.pair(last, turn));
    !matches!(pair, Some(Pair::Cancels | Pair::Merges(_)))
}

impl Table {
    /// A shortest solution of `state`, as numbers of the space's moves.
    pub fn descend(&self, state: &Perm) -> Result<Vec<usize>> {
        Ok(self.descend_each(&[state])?.pop().unwrap_or_default())
    }

    /// The depth of `state` in a complete table.
    pub fn exact_depth(&self, state: &Perm) -> Result<usize> {
        self.require_depths()?;
        match self.encoding().modulus() {
            Some(_) => Ok(self.descend(state)?.len()),
            None => Ok(self.code(self.entry(state)?)?.into()),
        }
    }

    /// A shortest solution of each state. It depends on neither the other states nor the move tables.
    pub fn descend_each(&self, states: &[&Perm]) -> Result<Vec<Vec<usize>>> {
        self.require_depths()?;
        if self.space().has_free_moves() {
            return states.iter().map(|state| self.descend_over_plateaus(state)).collect();
        }
        let pays = states.len() >= MANY || self.move_tables().is_some() || self.is_read_in_place();
        // With costs, `R R` may lead down as well as `R2` does.
        let canonical = (pays && !self.space().has_costs()).then(|| self.canonical());
        let in_step = if self.is_read_in_place() { IN_STEP_HOSTED } else { IN_STEP };
        let mut solutions = Vec::with_capacity(states.len());
        for states in states.chunks(in_step) {
            let paths = match self.move_tables() {
                Some(tables) => {
                    self.descend_in_step(EntryWalks::new(self.index(), tables), states, canonical)
                }
                None => self.descend_in_step(PermWalks::new(self.index()), states, canonical),
            };
            solutions.extend(paths?.into_iter().map(|path| path.moves));
        }
        if self.space().has_costs() {
            let tidied = |(moves, state): (_, &&Perm)| self.canonical().tidied(state, moves);
            solutions = solutions.into_iter().zip(states).map(tidied).collect();
        }
        Ok(solutions)
    }

    fn descend_in_step(
        &self,
        mut walks: impl Walks,
        states: &[&Perm],
        canonical: Option<&Canonical>,
    ) -> Result<Vec<Descending>> {
        let mut paths = Vec::with_capacity(states.len());
        let mut trials = Vec::with_capacity(states.len());
        for (walk, state) in states.iter().enumerate() {
            let entry = walks.start(state).ok_or_else(|| self.unreachable())?;
            let moves = Vec::with_capacity(self.counts().len().min(64));
            paths.push(Descending { moves, entry, wanted: None, tried: 0 });
            trials.push(Trial { walk, turn: self.space().moves.len(), entry: Some(entry) });
        }
        while !trials.is_empty() {
            if self.is_read_in_place() {
                self.fetch_neighbours(&mut walks, &mut trials, &paths, canonical)?;
            }
            trials.iter().filter_map(|trial| trial.entry).for_each(|entry| self.prefetch(entry));
            let mut open = 0;
            for place in 0..trials.len() {
                let trial = trials[place];
                let path = &mut paths[trial.walk];
                if !self.take_step(&mut walks, trial, path)? {
                    trials[open] =
                        Trial { turn: self.next_turn(trial.turn, path, canonical)?, ..trial };
                    open += 1;
                }
            }
            trials.truncate(open);
            walks.try_moves(&mut trials);
        }
        Ok(paths)
    }

    /// If one of `trials` needs a round trip to the server, asks in the same trip for all that the
    /// later trials of each walk's step could need.
    fn fetch_neighbours(
        &self,
        walks: &mut impl Walks,
        trials: &mut [Trial],
        paths: &[Descending],
        canonical: Option<&Canonical>,
    ) -> Result<()> {
        let mut entries = Vec::from_iter(trials.iter().filter_map(|trial| trial.entry));
        if entries.iter().all(|&entry| self.is_at_hand(Field::code(self.encoding(), entry))) {
            return Ok(());
        }
        let moves = self.space().moves.len();
        for ahead in 0..moves.min(NEIGHBOURS) {
            let later =
                trials.iter().map(|&trial| Trial { turn: (trial.turn + ahead) % moves, ..trial });
            let mut later =
                Vec::from_iter(later.filter(|t| may_lead_down(t.turn, &paths[t.walk], canonical)));
            walks.try_moves(&mut later);
            entries.extend(later.iter().filter_map(|trial| trial.entry));
        }
        // A walk can make only the move that it has tried last. The first trials are of no move.
        if trials[0].turn < moves {
            walks.try_moves(trials);
        }
        self.fetch(entries.into_iter())
    }

    /// Makes the move of `trial` if that leads down. Says whether it has arrived at a goal.
    #[inline]
    fn take_step(
        &self,
        walks: &mut impl Walks,
        trial: Trial,
        path: &mut Descending,
    ) -> Result<bool> {
        let Some(entry) = trial.entry else { return Ok(false) };
        let code = self.code(entry)?;
        if let Some(wanted) = path.wanted {
            if usize::from(code) + usize::from(self.space().cost(trial.turn))
                != usize::from(wanted) + 1
            {
                return Ok(false);
            }
            path.moves.push(trial.turn);
            walks.make(trial.walk, trial.turn);
        }
        (path.entry, path.wanted, path.tried) = (entry, Some(self.code_below(code)), 0);
        Ok(code == 0 && self.is_goal(entry))
    }

    /// The move to try after `turn`. The moves go round in a circle, starting after the last one
    /// made. Those just before it failed in the previous state and are likely to fail again.
    #[inline]
    fn next_turn(
        &self,
        mut turn: usize,
        path: &mut Descending,
        canonical: Option<&Canonical>,
    ) -> Result<usize> {
        let moves = self.space().moves.len();
        while path.tried < moves && path.moves.len() + 1 < self.counts().len() {
            path.tried += 1;
            turn = if turn + 1 < moves { turn + 1 } else { 0 };
            if may_lead_down(turn, path, canonical) {
                return Ok(turn);
            }
        }
        Err(self.dead_end(path.entry))
    }

    /// About how many entries one descent reads: for each level, one in five moves and the right one.
    pub fn look_ups_per_descent(&self) -> u64 {
        (self.counts().len() * 3 / 4 * (1 + self.space().moves.len() / 5)).max(1) as u64
    }

    /// Each move that may be made in `state`, with the state that it gives.
    pub fn neighbours(&self, state: &Perm) -> impl Iterator<Item = (usize, Perm)> {
        let moves = self.space().moves.iter().enumerate();
        let allowed = moves.filter(|&(turn, _)| self.space().allows(state, turn));
        allowed.map(|(turn, perm)| (turn, state.then(perm)))
    }

    /// The code of the level below that of `code`.
    #[inline]
    pub fn code_below(&self, code: u8) -> u8 {
        match (self.encoding(), code) {
            (Encoding::OneBit, 0) => 3,
            (Encoding::TwoBit, 0) => 2,
            _ => code.wrapping_sub(1),
        }
    }

    pub fn dead_end(&self, entry: Entry) -> TableError {
        self.wrong(format!("descent through entry {entry} reaches no goal"))
    }

    /// Checks that the entries are depths, and not only bounds.
    pub fn require_depths(&self) -> Result<()> {
        if !self.header().is_exact() {
            return Err(TableError::OnlyBounds { path: self.path().into() });
        }
        Ok(())
    }
}
