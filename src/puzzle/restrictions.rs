//! A puzzle's fused blocks and forbidden places: stating them as the [`Blocking`] of a space, and
//! saying in words what that finds against a turn of the real puzzle.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::data::Puzzle;
use super::position::Position;
use super::turn::Turn;
use crate::group::{Perm, Point};
use crate::space::Blocking;

/// Tests the turns of a puzzle that has fused blocks or forbidden places.
pub(super) struct Restrictions {
    slots: Vec<u16>,
    ranges: Vec<Range<usize>>,
    /// The rule of the forbidden places, which is the same for every turn.
    forbidden: OnceLock<Blocking>,
}

impl Restrictions {
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        (!puzzle.fused.is_empty() || !puzzle.illegal.is_empty()).then(|| Self {
            slots: puzzle.slots(),
            ranges: puzzle.slot_ranges(),
            forbidden: OnceLock::new(),
        })
    }

    fn slot(&self, point: Point) -> usize {
        usize::from(self.slots[usize::from(point)])
    }

    /// For each slot, whether it lies in the layer of `turn`.
    fn layer(&self, puzzle: &Puzzle, turn: &Turn) -> Vec<bool> {
        let mut layer = vec![false; self.ranges.len()];
        let moved = turn.points().iter().map(|&p| self.slot(p));
        let turns = |name: &String| {
            *name == turn.name || turn.parts.iter().any(|(part, _)| part.name == *name)
        };
        let on_axis = puzzle.axis_slots.iter().filter(|(name, _)| turns(name));
        for slot in moved.chain(on_axis.map(|&(_, slot)| slot)) {
            layer[slot] = true;
        }
        layer
    }

    /// Makes a move of the space, or says what blocks it. Forbidden places are those after the
    /// rotation `frame`.
    pub fn turn(
        &self,
        puzzle: &Puzzle,
        position: &mut Position,
        turn: &Turn,
        steps: i64,
        frame: Option<&Perm>,
    ) -> Result<(), String> {
        self.turn_whole_blocks(puzzle, position, turn, steps)?;
        match self.illegal_placement(puzzle, position, frame) {
            Some(what) if !turn.rotation => Err(format!("is blocked: after it {what}")),
            _ => Ok(()),
        }
    }

    /// Checks a turn of a scramble, which need not end in a position that counts.
    pub fn scramble_turn(
        &self,
        puzzle: &Puzzle,
        position: &mut Position,
        turn: &Turn,
        steps: i64,
        frame: Option<&Perm>,
    ) -> Result<(), String> {
        if puzzle.fused.is_empty() {
            self.turn(puzzle, position, turn, steps, frame)
        } else {
            self.turn_whole_blocks(puzzle, position, turn, steps)
        }
    }

    /// Makes a turn, unless it would cut a block.
    fn turn_whole_blocks(
        &self,
        puzzle: &Puzzle,
        position: &mut Position,
        turn: &Turn,
        steps: i64,
    ) -> Result<(), String> {
        if !turn.rotation && !puzzle.fused.is_empty() {
            let (state, identity) = (position.perm(), Perm::identity(puzzle.degree()));
            let rule = self.fused(puzzle, &[turn], &identity);
            if let Some((block, _)) = rule.obstacle_in(&state, 0, &identity) {
                return Err(format!("is blocked: it would cut {}", block_name(puzzle, block)));
            }
        }
        position.turn(turn, steps);
        Ok(())
    }

    /// Which piece lies where it may not, if one does.
    pub fn illegal_placement(
        &self,
        puzzle: &Puzzle,
        position: &Position,
        frame: Option<&Perm>,
    ) -> Option<String> {
        let identity = (!puzzle.illegal.is_empty()).then(|| Perm::identity(puzzle.degree()))?;
        let rule = self.forbidden.get_or_init(|| self.blocking(puzzle, &[], &identity));
        let rotation = frame.unwrap_or(&identity);
        let (_, place) = rule.obstacle_in(&position.perm(), 0, rotation)?;
        let (slot, home) =
            (self.slot(rotation.at(place)), self.slot(position.0[usize::from(place)]));
        if let Some(block) = puzzle.fused.iter().position(|block| block.contains(&home)) {
            let block = block_name(puzzle, block);
            return Some(format!(
                "{block} blocks `/`, and only positions in which that turns count"
            ));
        }
        let (slot, home) = (puzzle.slot_name(slot), puzzle.slot_name(home));
        Some(format!("the piece from {home} lies in {slot}, which is illegal"))
    }

    fn points(&self, slots: &[usize]) -> Vec<Point> {
        let points = slots.iter().flat_map(|&slot| self.ranges[slot].clone());
        points.map(|p| p as Point).collect()
    }

    /// Where `goal` has the stickers of `slots`, in ascending order.
    fn in_goal(&self, slots: &[usize], goal: &Perm) -> Vec<Point> {
        let mut block: Vec<Point> = self.points(slots).into_iter().map(|p| goal.at(p)).collect();
        block.sort_unstable();
        block
    }

    fn fused(&self, puzzle: &Puzzle, turns: &[&Turn], goal: &Perm) -> Blocking {
        let layer = |turn: &&Turn| {
            let layer = self.layer(puzzle, turn);
            let inside = (0..layer.len()).filter(|&slot| layer[slot] || turn.rotation);
            self.points(&inside.collect::<Vec<_>>())
        };
        Blocking::Fused {
            blocks: puzzle.fused.iter().map(|slots| self.in_goal(slots, goal)).collect(),
            layers: turns.iter().map(layer).collect(),
        }
    }

    /// The same restrictions for a space whose moves are powers of `turns`, and whose first goal
    /// is `goal`.
    pub fn blocking(&self, puzzle: &Puzzle, turns: &[&Turn], goal: &Perm) -> Blocking {
        if puzzle.illegal.is_empty() {
            return self.fused(puzzle, turns, goal);
        }
        let mut barred: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &(slot, home) in &puzzle.illegal {
            barred.entry(home).or_default().push(slot);
        }
        // Pieces that are barred from the same slots need not be told apart.
        let mut classes: BTreeMap<Vec<usize>, Vec<usize>> = BTreeMap::new();
        for (home, mut slots) in barred {
            slots.sort_unstable();
            slots.dedup();
            classes.entry(slots).or_default().push(home);
        }
        Blocking::Forbidden {
            blocks: classes.values().map(|slots| self.in_goal(slots, goal)).collect(),
            places: classes.keys().map(|slots| self.points(slots)).collect(),
        }
    }
}

/// A block by its own name if it has one, as a Square-1's corner does, and else by its slots.
fn block_name(puzzle: &Puzzle, block: usize) -> String {
    let slots = &puzzle.fused[block];
    let names = || Vec::from_iter(slots.iter().map(|&slot| puzzle.slot_name(slot))).join("+");
    match puzzle.groups.iter().find(|(_, group)| group == slots) {
        Some((name, _)) => format!("the piece {name}"),
        None => format!("the block {}", names()),
    }
}
