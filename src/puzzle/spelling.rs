//! Writing the space's moves for the puzzle as the user holds it, and replaying what is written.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::frames::Grip;
use super::moves::Move;
use super::task::Setting;
use super::vocabulary::Swaps;
use super::{Held, Position, PuzzleError, Task};
use crate::group::Perm;
use crate::notation::excerpt;

/// One of the space's moves, made in one frame.
struct Spelled {
    text: String,
    /// What `text` is read as, and so what is replayed.
    read: Move,
    swaps: Swaps,
    /// The frame after it.
    next: usize,
}

/// Each move in each frame, worked out on first use.
pub(super) struct Spellings {
    names: Vec<String>,
    frames: Vec<OnceLock<Vec<OnceLock<Option<Spelled>>>>>,
}

impl Spellings {
    pub fn new(setting: &Setting) -> Self {
        Self {
            names: setting.moves.iter().map(|m| m.spell(&setting.puzzle)).collect(),
            frames: (0..setting.frames.count()).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }
}

impl Setting {
    fn spelled(&self, frame: usize, number: usize) -> Option<Spelled> {
        let (puzzle, frames) = (&self.puzzle, &self.frames);
        let (chosen, rotation) = (&self.moves[number], frames.rotation(frame));
        let perm = |m: &Move| m.turn.power(puzzle.degree(), m.steps);
        // The real turn, then the next frame, must do what this frame and the space's move do.
        let wanted = rotation.then(&frames.pin(puzzle, perm(chosen)));
        let next = |m: &Move| frames.number(&perm(m).inverse().then(&wanted));
        let rotated = match frame {
            0 => Some(chosen.clone()),
            _ => (puzzle.model.rotated(&chosen.turn, &rotation.inverse())).map(|(turn, steps)| {
                Move { turn: Arc::new(turn.into_owned()), steps: steps * chosen.steps }
            }),
        };
        let is_listed = |m: &&Move| self.moves.iter().any(|known| known.turn.name == m.turn.name);
        // The skewb's notation has names for only half its corners, and any grip needs no others.
        let listed =
            || self.moves.iter().find(|m| frames.grip == Grip::Pinned && next(m).is_some());
        let real = rotated.as_ref().filter(is_listed).or_else(listed).or(rotated.as_ref())?;
        let (text, mut read) = (real.spell(puzzle), Vec::new());
        let walked = puzzle.walk(&text, |turn, steps, _| {
            let (turn, steps) = (Arc::new(turn.clone()), turn.reduce(steps));
            read.push(Move { turn, steps });
            Ok(())
        });
        let read = read.pop().filter(|_| walked.is_ok() && read.is_empty())?;
        Some(Spelled { text, swaps: Swaps::new(&read.turn, read.steps), next: next(&read)?, read })
    }

    pub(super) fn commute(&self, a: &Move, b: &Move) -> bool {
        let [a, b] = [a, b].map(|m| m.turn.power(self.puzzle.degree(), m.steps));
        a.then(&b) == b.then(&a)
    }
}

impl Task {
    /// How the space's move `number` is written in the table's frame.
    pub fn move_name(&self, number: usize) -> &str {
        &self.spellings.names[number]
    }

    fn spelled(&self, frame: usize, number: usize) -> Result<&Spelled, PuzzleError> {
        let cells = || self.setting.moves.iter().map(|_| OnceLock::new()).collect();
        let cell = self.spellings.frames[frame].get_or_init(cells).get(number);
        let cell =
            cell.ok_or_else(|| PuzzleError::WrongSolution(format!("move number {number}")))?;
        let spelled = cell.get_or_init(|| self.setting.spelled(frame, number));
        spelled.as_ref().ok_or_else(|| {
            let name = excerpt(self.move_name(number));
            PuzzleError::Unwritable(format!("{name} has no name when the puzzle is held this way"))
        })
    }

    /// The real turns of `solution`, once replaying them has solved `held`.
    fn replay(&self, held: &Held, solution: &[usize]) -> Result<Vec<&Spelled>, PuzzleError> {
        let Setting { puzzle, frames, rules, .. } = &self.setting;
        let mut frame = frames.of(puzzle, held).ok_or(PuzzleError::Unreachable)?;
        let (mut position, mut is_legal) = (held.position.clone(), true);
        let mut turns = Vec::with_capacity(solution.len());
        for &number in solution {
            let spelled = self.spelled(frame, number)?;
            frame = spelled.next;
            match rules {
                None => spelled.swaps.apply(&mut position),
                Some(rules) => {
                    let (Move { turn, steps }, rotation) = (&spelled.read, frames.rotation(frame));
                    is_legal &=
                        rules.turn(puzzle, &mut position, turn, *steps, Some(rotation)).is_ok();
                }
            }
            turns.push(spelled);
        }
        match is_legal && self.is_solved(&position, frames.rotation(frame)) {
            true => Ok(turns),
            false => Err(PuzzleError::WrongSolution(join(&turns))),
        }
    }

    /// Whether `position` shows a goal's tracked colours, and has its shape, after `rotation`.
    fn is_solved(&self, position: &Position, rotation: &Perm) -> bool {
        self.goals.iter().any(|goal| {
            let mut stickers = position.0.iter().zip(rotation.iter());
            let shape = |rule: &crate::space::Blocking| {
                let back = self.goals[0].perm.inverse();
                rule.shape(&back.then(&position.perm()).then(rotation))
                    == rule.shape(&back.then(&goal.perm))
            };
            stickers.all(|(&sticker, &place)| {
                self.colours[usize::from(sticker)] == goal.colouring[usize::from(place)]
            }) && self.blocking.as_ref().is_none_or(shape)
        })
    }

    /// Writes `solution` for the puzzle as it is held. The written moves are replayed on the real
    /// puzzle, and refused unless each is legal and together they solve it.
    pub fn spell(&self, held: &Held, solution: &[usize]) -> Result<String, PuzzleError> {
        Ok(join(&self.replay(held, solution)?))
    }

    /// Like [`Task::spell`] for each solution. Those that differ only in the order of neighbours
    /// that commute are given once, in the order of the puzzle's turns.
    pub fn spell_all(
        &self,
        held: &Held,
        solutions: &[Vec<usize>],
    ) -> Result<Vec<String>, PuzzleError> {
        let names = self.spellings.names();
        let key =
            |turn: &Spelled| (names.iter().position(|name| *name == turn.text), turn.text.clone());
        let mut commuting = rustc_hash::FxHashMap::default();
        let mut distinct = BTreeMap::new();
        for solution in solutions {
            let turns = self.replay(held, solution)?;
            let mut ordered: Vec<(_, &Spelled)> = Vec::new();
            for &turn in &turns {
                // It sinks past neighbours that commute with it, to before the first greater one.
                let passes = |(_, other): &&(_, &Spelled)| {
                    let pair = (std::ptr::from_ref(*other), std::ptr::from_ref(turn));
                    *commuting
                        .entry(pair)
                        .or_insert_with(|| self.setting.commute(&other.read, &turn.read))
                };
                let free = ordered.len() - ordered.iter().rev().take_while(passes).count();
                let own = key(turn);
                let at =
                    free + ordered[free..].iter().take_while(|(other, _)| *other <= own).count();
                ordered.insert(at, (own, turn));
            }
            let (keys, sorted): (Vec<_>, Vec<_>) = ordered.into_iter().unzip();
            // Where places are forbidden, only the order that was replayed is known to be legal.
            let written = if self.puzzle().illegal.is_empty() { sorted } else { turns };
            distinct.entry(keys).or_insert_with(|| join(&written));
        }
        Ok(distinct.into_values().collect())
    }

    /// Whether a list of all solutions needs those with move `second` straight after `first`.
    /// It does not if the two commute and the other order is the listed one.
    pub fn may_follow(&self, first: usize, second: usize) -> bool {
        let keeps_frame = |number| self.spelled(0, number).is_ok_and(|spelled| spelled.next == 0);
        let moves = &self.setting.moves;
        let is_reordered = first > second
            && self.puzzle().illegal.is_empty()
            && keeps_frame(first)
            && keeps_frame(second)
            && self.setting.commute(&moves[first], &moves[second]);
        !is_reordered
    }

    /// A scramble that makes `state`: the goal that `solution` leads to, then `solution` undone.
    pub fn scramble(&self, state: &Perm, solution: &[usize]) -> Result<String, PuzzleError> {
        let (space, mut end) = (self.space(), state.clone());
        solution.iter().filter_map(|&m| space.moves.get(m)).for_each(|m| end.apply(m));
        let reached = space.goals.iter().position(|goal| space.same_state(goal, &end));
        let goal = &self.goals[reached.ok_or(PuzzleError::Unreachable)?];
        let unwritable =
            |why: &str| PuzzleError::Unwritable(format!("there is no scramble, since {why}"));
        let start =
            goal.scramble.clone().ok_or_else(|| unwritable("the goal was given as a state"))?;
        let (mut words, mut frame) = (vec![start], goal.frame);
        for &number in solution.iter().rev() {
            let leads_here = |before| {
                Some((before, self.spelled(before, number).ok().filter(|s| s.next == frame)?))
            };
            let mut frames = std::iter::once(frame).chain(0..self.setting.frames.count());
            let (before, spelled) =
                frames.find_map(leads_here).ok_or_else(|| unwritable("a turn has no name"))?;
            let Move { turn, steps } = spelled.read.clone();
            words.push(Move { turn, steps: -steps }.spell(self.puzzle()));
            frame = before;
        }
        words.retain(|word| !word.is_empty());
        Ok(words.join(" "))
    }
}

fn join(turns: &[&Spelled]) -> String {
    let mut text = String::with_capacity(turns.iter().map(|turn| turn.text.len() + 1).sum());
    for turn in turns {
        text.push_str(&turn.text);
        text.push(' ');
    }
    text.pop();
    text
}
