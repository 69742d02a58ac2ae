//! Descent where some moves are free. A *plateau* is what those reach without changing the depth.
//! No move need lead down from a state, but one does from some state of its plateau.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::error::{Result, TableError};
use super::reader::Table;
use crate::group::Perm;

/// The most states of one plateau that are searched.
const MAX_PLATEAU: usize = 1 << 22;

impl Table {
    /// A cheapest solution of `start`.
    pub(super) fn descend_over_plateaus(&self, start: &Perm) -> Result<Vec<usize>> {
        let (mut state, mut moves) = (start.clone(), Vec::new());
        while !self.is_goal(self.entry(&state)?) {
            let Some(way) = self.way_down(&state)? else {
                return Err(self.dead_end(self.entry(&state)?));
            };
            for turn in way {
                state.apply(&self.space().moves[turn]);
                moves.push(turn);
            }
        }
        Ok(self.canonical().tidied(start, moves))
    }

    /// The fewest moves that take `start` to a goal or a lesser depth, and waste no cost. Only a wrong
    /// table has none.
    pub fn way_down(&self, start: &Perm) -> Result<Option<Vec<usize>>> {
        let first = self.entry(start)?;
        let depth = usize::from(self.code(first)?);
        // For each entry, the number of the one before and the move from there.
        let mut seen = IndexMap::from([(first, (0, 0))]);
        let mut waiting = VecDeque::from([(0, start.clone())]);
        while let Some((mut number, state)) = waiting.pop_front() {
            for (turn, next) in self.neighbours(&state) {
                let (entry, cost) = (self.entry(&next)?, usize::from(self.space().cost(turn)));
                if usize::from(self.code(entry)?) + cost != depth {
                    continue;
                } else if cost > 0 || depth == 0 && self.is_goal(entry) {
                    let mut way = vec![turn];
                    while number > 0 {
                        way.push(seen[number].1);
                        number = seen[number].0;
                    }
                    way.reverse();
                    return Ok(Some(way));
                } else if !seen.contains_key(&entry) {
                    waiting.push_back((seen.len(), next));
                    seen.insert(entry, (number, turn));
                }
            }
            if seen.len() > MAX_PLATEAU {
                return Err(TableError::TooFree);
            }
        }
        Ok(None)
    }
}
