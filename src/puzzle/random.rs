//! Scrambles of random moves, for puzzles whose states cannot be drawn from a table.

use super::moves::Move;
use super::task::Task;
use crate::canonical::earliest_place;
use crate::random::Random;

impl Task {
    /// A length after which random moves have mixed the puzzle well.
    pub fn mixing_length(&self) -> usize {
        let slots = self.puzzle().sets.iter().map(|set| set.slots).sum::<usize>();
        (slots + 14).min(20 * slots.isqrt()).max(30)
    }

    /// Up to `length` legal moves from the first goal, none of which cancels or merges with
    /// another. Fewer come only where the puzzle leaves no choice.
    pub fn random_moves(&self, length: usize, rng: &mut impl Random) -> String {
        if self.has_moves_by_colour() {
            return self.rotated_steps[0].task.random_moves(length, rng);
        }
        let (move_set, puzzle) = (&self.move_set, self.puzzle());
        let start = self.goals[0].scramble.as_deref().unwrap_or("");
        let mut positions = vec![
            move_set.read_scramble(start).map_or_else(|_| puzzle.solved(), |held| held.position),
        ];
        let (mut made, mut order): (Vec<&Move>, Vec<&Move>) =
            (Vec::new(), move_set.moves.iter().collect());
        for _ in 0..50 * length {
            let Some(position) = positions.last().filter(|_| made.len() < length) else {
                break;
            };
            rng.shuffle(&mut order);
            let is_on_new_axis =
                |next: &&&Move| made.last().is_none_or(|last| !move_set.commute(last, next));
            let is_new_layer = |next: &&&Move| {
                let passed = &made[earliest_place(&made, |m| move_set.commute(m, next))..];
                passed.iter().all(|m| m.turn.name != next.turn.name)
            };
            // A move that commutes with the last is only the second choice, since the two together
            // can be a rotation, as `R L'` is on a 2x2x2.
            let mut choices =
                order.iter().filter(is_on_new_axis).chain(order.iter().filter(is_new_layer));
            let legal = choices.find_map(|&next| {
                let Some(restrictions) = &move_set.restrictions else {
                    return Some((next, None));
                };
                let mut after = position.clone();
                restrictions.turn(puzzle, &mut after, &next.turn, next.steps, None).ok()?;
                Some((next, Some(after)))
            });
            match legal {
                Some((next, after)) => {
                    made.push(next);
                    positions.extend(after);
                }
                None if move_set.restrictions.is_some() && made.pop().is_some() => {
                    drop(positions.pop())
                }
                None => break,
            }
        }
        let words = made.iter().map(|m| m.spell(puzzle));
        let words: Vec<String> =
            (!start.is_empty()).then(|| start.into()).into_iter().chain(words).collect();
        puzzle.model.join(&Vec::from_iter(words.iter().map(String::as_str)))
    }
}
