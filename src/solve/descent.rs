//! Every optimal solution, by following every way down a complete table.

use rustc_hash::FxHashMap;

use super::{Limits, MAX_SOLUTIONS, Outcome};
use crate::group::Perm;
use crate::puzzle::Task;
use crate::table::{Table, TableError};

/// The optimal solutions of `state`, without most of those that only reorder moves that commute.
pub fn all_solutions(
    table: &Table,
    task: &Task,
    state: &Perm,
    limits: &Limits,
) -> Result<Outcome, TableError> {
    let first = table.descend(state)?;
    let (mut solutions, mut nodes, mut may_follow) = (Vec::new(), 0, FxHashMap::default());
    let (mut path, mut stack) = (Vec::new(), vec![(0, None, state.clone())]);
    while let Some((depth, turn, state)) = stack.pop() {
        path.truncate(depth);
        path.extend(turn);
        nodes += 1;
        if path.len() == first.len() {
            solutions.push(path.clone());
            continue;
        }
        if solutions.len() >= MAX_SOLUTIONS || limits.reached() {
            solutions.push(first);
            return Ok(Outcome { cut_short: true, ..Outcome::optimal(solutions, nodes) });
        }
        for (next, state) in table.steps_down(&state)? {
            if turn.is_none_or(|last| {
                *may_follow.entry((last, next)).or_insert_with(|| task.may_follow(last, next))
            }) {
                stack.push((path.len(), Some(next), state));
            }
        }
    }
    solutions.push(first);
    Ok(Outcome::optimal(solutions, nodes))
}
