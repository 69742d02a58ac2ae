//! Solving from a complete table, by always taking a move that leads nearer.

use std::sync::{Arc, Mutex, OnceLock};

use super::depths;
use super::error::Result;
use super::method::{Found, Method, Outcome, Request};
use super::table_tree::{InFull, TableTree};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::{Progress, quiet};
use crate::prune::{Budget, Claim, Resources, SPARE};
use crate::puzzle::Task;
use crate::store::{self, Alignment, Subject};
use crate::sys::threads::lock;
use crate::table::{self, LookUps, Table, WarmingTable};

/// For very many bounds, a table of up to so many entries is searched again for its whole depths, which
/// takes some milliseconds. Any table gets the move tables that so many look-ups pay for.
const MOST_IN_FULL: u64 = 1 << 21;
const MANY_LOOK_UPS: u64 = 1 << 20;

pub struct Descent {
    pub alignment: Alignment,
    task: Arc<Task>,
    table: WarmingTable,
    budget: Budget,
    /// The memory of the payload, and of the move tables.
    _payload: Claim,
    move_tables: Mutex<Claim>,
    /// The table as it was made ready for very many bounds, and the depth of each of its entries.
    in_full: OnceLock<(Arc<Table>, InFull, Claim)>,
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
            alignment,
            task: subject.task.clone(),
            table: WarmingTable::new(table),
            budget: resources.budget.clone(),
            _payload: resources.budget.claim(bytes.min(free)),
            move_tables: Mutex::new(resources.budget.claim(0)),
            in_full: OnceLock::new(),
        })
    }

    pub fn table(&self) -> Arc<Table> {
        self.table.table()
    }

    /// Gets the table ready for the look-ups that are `coming`, as far as that pays.
    fn expect_look_ups(&self, coming: LookUps, progress: &dyn Progress) -> Result<()> {
        // The payload is loaded beside what has been read of the file.
        if self.table.expect(coming, self.budget.free() + SPARE, progress)? {
            let bytes = self.table().move_tables().map_or(0, |tables| tables.bytes);
            *lock(&self.move_tables) = self.budget.claim(bytes);
        }
        Ok(())
    }

    /// The cost of a `solution` that it has given.
    pub fn cost_of(&self, solution: &[usize]) -> usize {
        self.task.moving_space().cost_of(solution)
    }

    fn outcome(&self, solution: Vec<usize>, request: Request) -> Result<Outcome> {
        Ok(Outcome::cheapest(solution, self.task.moving_space()).within(request))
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
        self.outcome(self.shortest(&[state])?.swap_remove(0), request)
    }

    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        rules: &Canonical,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let (state, moves) = (self.alignment.stored_state(state), &self.alignment.stored_moves);
        if let Some((table, in_full, _)) = self.in_full.get() {
            let tree = TableTree { table, in_full: Some(in_full), moves, rules, found, progress };
            return Ok(tree.search(&state, length)?);
        }
        let table = self.table();
        let tree = TableTree { table: &table, in_full: None, moves, rules, found, progress };
        let nodes = tree.search(&state, length)?;
        let now = nodes * moves.len() as u64 + table.look_ups_per_descent();
        self.expect_look_ups(LookUps { now, later: 0, descend: true }, progress)?;
        Ok(nodes)
    }

    fn bound(&self, state: &Perm) -> Result<usize> {
        let state = self.alignment.stored_state(state);
        Ok(match self.in_full.get() {
            Some((table, in_full, _)) => in_full.depths[table.entry(&state)?.place()].into(),
            None => self.table().exact_depth(&state)?,
        })
    }

    fn expect_bounds(&self, progress: &dyn Progress) -> Result<()> {
        if self.in_full.get().is_some() {
            return Ok(());
        }
        self.expect_look_ups(LookUps { now: 0, later: MANY_LOOK_UPS, descend: true }, progress)?;
        let table = self.table();
        let entries = table.index().entries();
        let is_small = entries <= MOST_IN_FULL.min(self.budget.free() / (2 * InFull::BYTES))
            && table.counts().len() <= 256;
        if is_small && table.encoding().modulus().is_some() {
            let depths = depths::in_full(&table, &quiet(progress))?;
            let in_full = InFull::new(&table, depths, self.alignment.stored_moves.len());
            let _ = self.in_full.set((table, in_full, self.budget.claim(entries * InFull::BYTES)));
        }
        Ok(())
    }

    fn is_instant(&self, request: Request) -> bool {
        !request.is_list
    }

    fn expect(&self, states: u64, request: Request, progress: &dyn Progress) -> Result<()> {
        let each = self.table().look_ups_per_descent();
        let [now, later] = [states, request.workload.waiting].map(|n| n.saturating_mul(each));
        self.expect_look_ups(LookUps { now, later, descend: true }, progress)
    }

    /// Descents are interleaved, so that their cache misses overlap.
    fn solve_each(
        &self,
        states: &[&Perm],
        request: Request,
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        let outcome = |moves| self.outcome(moves, request);
        match self.shortest(states) {
            Ok(each) => each.into_iter().map(outcome).collect(),
            // A failure may concern only one of the states.
            _ => states.iter().map(|state| self.solve(state, request, progress)).collect(),
        }
    }
}
