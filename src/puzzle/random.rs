//! Scrambles of random moves, for puzzles whose states cannot be drawn from a table.

use super::Task;
use super::moves::Move;

impl Task {
    /// A length after which random moves have mixed the puzzle well.
    pub fn mixing_length(&self) -> usize {
        let slots = self.puzzle().sets.iter().map(|set| set.slots).sum::<usize>();
        (slots + 14).min(20 * slots.isqrt()).max(30)
    }

    /// Up to `length` legal moves from the first goal, none of which cancels or merges with
    /// another. Fewer come only where the puzzle leaves no choice.
    pub fn random_moves(&self, length: usize, rng: &mut fastrand::Rng) -> String {
        let (setting, puzzle) = (&self.setting, self.puzzle());
        let start = self.goals[0].scramble.as_deref().unwrap_or("");
        let mut positions = vec![
            setting.read_scramble(start).map_or_else(|_| puzzle.solved(), |held| held.position),
        ];
        let (mut made, mut order): (Vec<&Move>, Vec<&Move>) =
            (Vec::new(), setting.moves.iter().collect());
        for _ in 0..50 * length {
            let Some(position) = positions.last().filter(|_| made.len() < length) else {
                break;
            };
            rng.shuffle(&mut order);
            let passed =
                |next: &Move| made.iter().rev().take_while(|m| setting.commute(m, next)).count();
            let is_apart =
                |next: &&&Move| made.last().is_none_or(|last| !setting.commute(last, next));
            let is_fresh = |next: &&&Move| {
                made.iter().rev().take(passed(next)).all(|m| m.turn.name != next.turn.name)
            };
            // A move that commutes with the last is the second choice: with it, it could be a rotation.
            let mut choices = order.iter().filter(is_apart).chain(order.iter().filter(is_fresh));
            let legal = choices.find_map(|&next| {
                let Some(rules) = &setting.rules else {
                    return Some((next, None));
                };
                let mut after = position.clone();
                rules.turn(puzzle, &mut after, &next.turn, next.steps, None).ok()?;
                Some((next, Some(after)))
            });
            match legal {
                Some((next, after)) => {
                    made.push(next);
                    positions.extend(after);
                }
                None if setting.rules.is_some() && made.pop().is_some() => drop(positions.pop()),
                None => break,
            }
        }
        let words = made.iter().map(|m| m.spell(puzzle));
        let words: Vec<String> =
            (!start.is_empty()).then(|| start.into()).into_iter().chain(words).collect();
        words.join(" ")
    }
}
