//! Solving from a complete table, by always taking a move that leads one level nearer.

use std::sync::{Arc, Mutex};

use super::error::Result;
use super::method::{Found, Method, Outcome, Request};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::Progress;
use crate::prune::{Budget, Claim, Resources, SPARE};
use crate::store::{self, Alignment, Subject};
use crate::sys::threads::lock;
use crate::table::{self, Encoding, LookUps, Table, WarmingTable};

pub struct Descent {
    subject: Subject,
    pub alignment: Alignment,
    table: WarmingTable,
    budget: Budget,
    /// The memory of the payload, and of the move tables.
    _payload: Claim,
    move_tables: Mutex<Claim>,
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
            table: WarmingTable::new(table),
            budget: resources.budget.clone(),
            _payload: resources.budget.claim(bytes.min(free)),
            move_tables: Mutex::new(resources.budget.claim(0)),
        })
    }

    pub fn table(&self) -> Arc<Table> {
        self.table.table()
    }

    /// A shortest solution of each state.
    pub fn shortest(&self, states: &[&Perm]) -> table::Result<Vec<Vec<usize>>> {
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

    fn expect(&self, states: u64, request: Request, progress: &dyn Progress) -> Result<()> {
        let each = self.table().look_ups_per_descent();
        let [now, later] = [states, request.workload.waiting].map(|n| n.saturating_mul(each));
        let coming = LookUps { now, later, descend: true };
        // The payload is loaded beside what has been read of the file.
        self.table.expect(coming, self.budget.free() + SPARE, progress)?;
        let bytes = self.table().move_tables().map_or(0, |tables| tables.bytes);
        *lock(&self.move_tables) = self.budget.claim(bytes);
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
