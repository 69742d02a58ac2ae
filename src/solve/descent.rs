//! Solving from a complete table, by always taking a move that leads one level nearer.

use std::sync::{Arc, Mutex, OnceLock};

use super::error::Result;
use super::method::{Found, Method, Outcome, Request};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::index::Symmetry;
use crate::progress::{Progress, quiet};
use crate::prune::{Claim, Growth, Resources, SPARE, Workload};
use crate::store::{self, Alignment, Generation, Subject};
use crate::sys::threads::lock;
use crate::table::{self, Encoding, Table, TableError};

/// About how many entries one descent reads.
const LOOK_UPS_PER_STATE: u64 = 40;

/// A look-up in a reduced table takes about this many seconds longer, so a long batch has the table
/// made again without symmetry. That takes the second number for each state, of at most the third.
const REDUCED_LOOK_UP: f64 = 2e-6;
const UNREDUCED_STATE: f64 = 2e-9;
const MAX_UNREDUCED: u64 = 1 << 29;

pub struct Descent {
    subject: Subject,
    pub alignment: Alignment,
    /// Once enough has been asked of it, a copy that is all in memory takes its place.
    table: Mutex<Arc<Table>>,
    claim: Claim,
    /// The same depths without symmetry.
    unreduced: OnceLock<(Table, Claim)>,
    resources: Resources,
    /// The seconds that its look-ups would have taken less without symmetry.
    growth: Growth,
}

impl Descent {
    /// Checks that `table` has the depths of `subject`.
    pub fn new(subject: &Subject, table: Table, resources: &Resources) -> table::Result<Self> {
        let alignment = store::align(subject, &table)?;
        table.require_depths()?;
        let (bytes, free) = (table.header().sections.payload, resources.budget.free());
        if bytes > free + SPARE {
            table.hold_at_most(free + SPARE);
        }
        Ok(Self {
            subject: subject.clone(),
            alignment,
            table: Mutex::new(table.into()),
            claim: resources.budget.claim(bytes.min(free)),
            unreduced: OnceLock::new(),
            resources: resources.clone(),
            growth: Growth::default(),
        })
    }

    pub fn table(&self) -> Arc<Table> {
        lock(&self.table).clone()
    }

    /// The table without symmetry, if that pays by now and fits the memory.
    fn without_symmetry(
        &self,
        workload: Workload,
        progress: &dyn Progress,
    ) -> Option<(Table, Claim)> {
        let (table, budget) = (self.table(), &self.resources.budget);
        let states = table.index().states();
        // With the moves in another order, it could give other solutions than the table itself.
        if table.index().symmetry_order() == 1
            || states > MAX_UNREDUCED
            || !self.growth.pays(states as f64 * UNREDUCED_STATE, workload)
            || table.space().moves != self.subject.space().moves
        {
            return None;
        }
        let memory = Some(budget.room_to_grow());
        let options = store::Options {
            symmetry: Symmetry::None,
            encoding: None,
            memory,
            ..self.resources.generation()
        };
        let plan =
            Generation::plan(&self.subject, &options).ok().filter(|plan| plan.needs().fits)?;
        let mut made = Table::new(plan.in_memory(&quiet(progress)).ok()?).ok()?;
        made.expect(u64::MAX, 0, progress).ok()?;
        (made.counts() == table.counts()).then(|| (made, budget.claim(plan.payload_len())))
    }

    /// A shortest solution of each state.
    pub fn shortest(&self, states: &[&Perm]) -> table::Result<Vec<Vec<usize>>> {
        if let Some((table, _)) = self.unreduced.get() {
            return table.descend_each(states);
        }
        let stored = Vec::from_iter(states.iter().map(|state| self.alignment.stored_state(state)));
        let solutions = self.table().descend_each(&Vec::from_iter(stored.iter().map(|s| &**s)))?;
        Ok(solutions.into_iter().map(|moves| self.alignment.asked_moves(moves)).collect())
    }
}

impl Method for Descent {
    fn solve(&self, state: &Perm, request: Request, _: &dyn Progress) -> Result<Outcome> {
        Ok(Outcome::optimal(self.shortest(&[state])?, 0).within(request))
    }

    /// Goes through every state that is no deeper than the moves that are left.
    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        rules: &Canonical,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let (table, space) = (self.table(), self.subject.space());
        let depth_near = |state: &Perm, near: usize| -> table::Result<usize> {
            let code = table.code(table.entry(&self.alignment.stored_state(state))?)?;
            Ok(match table.encoding() {
                // Of a depth, the one before and the one after, each has another residue.
                Encoding::TwoBit => (near + 1).saturating_sub((near + 4 - usize::from(code)) % 3),
                _ => code.into(),
            })
        };
        let depth = self.shortest(&[state])?[0].len();
        let (mut nodes, mut path) = (0, Vec::new());
        // Each node has the length of its parent's path, its move, and the moves that may follow.
        let mut stack = vec![(0, None, state.clone(), depth, rules.openings())];
        while let Some((above, turn, state, depth, allowed)) = stack.pop() {
            path.truncate(above);
            path.extend(turn);
            nodes += 1;
            if progress.cancelled() {
                break;
            } else if depth == 0 {
                if path.len() == length {
                    found(&path);
                }
                continue;
            }
            let (above, turns) = (path.len(), (0..allowed.len()).rev());
            for turn in turns.filter(|&turn| allowed[turn] && space.allows(&state, turn)) {
                let next = state.then(&space.moves[turn]);
                let depth = depth_near(&next, depth)?;
                if above + depth < length {
                    let mut after = Vec::new();
                    rules.follow(&[&path[..], &[turn]].concat(), &allowed, &mut after);
                    stack.push((above, Some(turn), next, depth, after));
                }
            }
        }
        Ok(nodes)
    }

    fn is_instant(&self, request: Request) -> bool {
        !request.is_list
    }

    /// Each time that the look-ups so far have doubled, the table is asked whether loading pays.
    fn expect(&self, states: u64, request: Request, progress: &dyn Progress) -> Result<()> {
        let before = (self.growth.spent() / REDUCED_LOOK_UP) as u64;
        let total = before.saturating_add(states.saturating_mul(LOOK_UPS_PER_STATE).min(1 << 48));
        self.growth.spend((total - before) as f64 * REDUCED_LOOK_UP);
        if total.max(1024).ilog2() == before.max(1024).ilog2() {
            return Ok(());
        }
        let mut table = Table::clone(&self.table());
        // The copy is made beside what has been read of the file.
        let room = self.claim.bytes().min(self.resources.budget.free()) + SPARE;
        match table.expect(total, room, progress) {
            // The table serves as it is, only more slowly.
            Err(TableError::Cancelled | TableError::NoMemory { .. } | TableError::Io { .. }) => {}
            result => *lock(&self.table) = result.map(|()| table.into())?,
        }
        let workload = Workload { waiting: 0, ..request.workload };
        if self.unreduced.get().is_none()
            && let Some(unreduced) = self.without_symmetry(workload, progress)
        {
            let _ = self.unreduced.set(unreduced);
        }
        Ok(())
    }

    /// Descents are interleaved, so that their cache misses overlap.
    fn solve_each(
        &self,
        states: &[&Perm],
        request: Request,
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        let outcome = |moves| Ok(Outcome::optimal(vec![moves], 0).within(request));
        match self.shortest(states) {
            Ok(each) => each.into_iter().map(outcome).collect(),
            // A failure may concern only one of the states.
            _ => states.iter().map(|state| self.solve(state, request, progress)).collect(),
        }
    }
}
