//! The real turns of a method: those of all its steps, with the puzzle held any way.
//!
//! A step's task knows its moves in one frame. Where an earlier step has chosen another colour or
//! slot, they are *spoken* in that frame: with the cross on F, a step's `U` is the real `B`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::move_set::MoveSet;
use super::moves::Move;
use super::options::Metric;
use super::task::Task;
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::space::Space;

/// A real turn, by its number in the [`Alphabet`], and the frame after it.
#[derive(Clone, Copy)]
pub struct Spoken {
    pub turn: usize,
    pub next: usize,
}

pub struct Alphabet {
    task: Arc<Task>,
    /// The moves of `task` are first.
    turns: IndexMap<Perm, Move>,
    rules: Canonical,
    /// `products[a][b]` is the frame of the rotation `a` followed by `b`.
    products: Vec<Vec<usize>>,
    /// The frame of each rotation's inverse.
    inverses: Vec<usize>,
}

fn counts_quarters(task: &Task) -> bool {
    matches!(task.options().metric, Metric::Qtm | Metric::Qstm)
}

impl Alphabet {
    /// The turns of the whole `task` and of its `steps`. Where its moves are listed or can be blocked,
    /// there are no others.
    pub fn new(task: &Arc<Task>, steps: &[&Task]) -> Self {
        let (puzzle, frames) = (task.puzzle(), &task.move_set.frames);
        let mut turns = IndexMap::new();
        let mut add = |m: Move| _ = turns.entry(m.perm(puzzle)).or_insert(m);
        task.move_set.moves.iter().cloned().for_each(&mut add);
        if task.options().moves.is_none() && task.blocking.is_none() {
            let moves = || steps.iter().flat_map(|step| &step.move_set.moves);
            moves().cloned().for_each(&mut add);
            for m in Vec::from_iter(turns.values().cloned()) {
                for rotation in frames.rotations() {
                    let perm = m.perm(puzzle).conjugate(rotation);
                    if !turns.contains_key(&perm)
                        && let Some(rotated) = m.rotated(puzzle, rotation)
                    {
                        turns.insert(perm, rotated);
                    }
                }
            }
        }
        let MoveSet { costs, pricing, .. } = &task.move_set;
        let cost = |(number, (perm, m)): (usize, (&Perm, &Move))| {
            let of_turn = |turn: &Move| pricing.of(turn, &turn.perm(puzzle));
            match costs.get(number) {
                Some(&cost) => cost,
                None if !task.has_costs() => 1,
                None if m.is_sequence() => m.turns(puzzle).iter().map(of_turn).fold(0, u8::max),
                None if counts_quarters(task) => {
                    let step = Move { steps: m.steps.signum(), ..m.clone() };
                    of_turn(&step).saturating_mul(m.steps.unsigned_abs() as u8)
                }
                None => pricing.of(m, perm),
            }
        };
        let space = Space { moves: turns.keys().cloned().collect(), ..task.whole_space() }
            .with_costs(turns.iter().enumerate().map(cost).collect());
        let frame = |rotation: Perm| frames.number(&rotation).expect("the rotations are a group");
        let row = |a: &Perm| frames.rotations().iter().map(|b| frame(a.then(b))).collect();
        Self {
            rules: Canonical::new(space.into()),
            products: frames.rotations().iter().map(row).collect(),
            inverses: frames.rotations().iter().map(|r| frame(r.inverse())).collect(),
            task: task.clone(),
            turns,
        }
    }

    pub fn perm(&self, turn: usize) -> &Perm {
        self.turns.get_index(turn).expect("a turn is one of the alphabet's").0
    }

    pub fn rotation(&self, frame: usize) -> &Perm {
        self.task.move_set.frames.rotation(frame)
    }

    /// The frame of the rotation `first` followed by `second`.
    pub fn product(&self, first: usize, second: usize) -> usize {
        self.products[first][second]
    }

    pub fn inverse(&self, frame: usize) -> usize {
        self.inverses[frame]
    }

    /// Whether the whole task has each move of `step`.
    pub fn has_only_own_moves(&self, step: &Task) -> bool {
        let number = |m: &Move| self.turns.get_index_of(&m.perm(step.puzzle()));
        step.move_set
            .moves
            .iter()
            .all(|m| number(m).is_some_and(|n| n < self.task.move_set.moves.len()))
    }

    /// Whether some turn is no power of a move of the whole task.
    pub fn has_other_layers(&self) -> bool {
        let own = &self.task.move_set.moves;
        self.turns
            .values()
            .filter(|m| !m.is_sequence())
            .any(|m| own.iter().all(|own| own.turn.name != m.turn.name))
    }

    /// The real turn that does `perm` to the puzzle after the rotation of `frame`. `effect` is `perm`,
    /// or that and a rotation.
    fn speak(&self, frame: usize, perm: &Perm, effect: &Perm) -> Option<Spoken> {
        let wanted = self.rotation(frame).then(effect);
        let spoken = |turn: usize| {
            let next =
                self.task.move_set.frames.number(&self.perm(turn).inverse().then(&wanted))?;
            Some(Spoken { turn, next })
        };
        match self.turns.get_index_of(&perm.conjugate(self.rotation(self.inverse(frame)))) {
            Some(turn) => spoken(turn),
            // A skewb has names for only half its corners, and turns the other half of the cut.
            None if self.task.is_held_any_way() => (0..self.turns.len()).find_map(spoken),
            None => None,
        }
    }

    /// For each frame, every move of `step` as a real turn, if all are among the alphabet's.
    pub fn speak_moves(&self, step: &Task) -> Vec<Option<Vec<Spoken>>> {
        let (real, effects) = (step.real_space().moves, step.whole_space().moves);
        let in_frame = |frame: usize| {
            real.iter().zip(&effects).map(|(m, effect)| self.speak(frame, m, effect)).collect()
        };
        (0..self.inverses.len()).map(in_frame).collect()
    }

    /// The turns that undo `word` on the puzzle after the rotation of `frame`.
    pub fn undo(&self, word: &[usize], mut frame: usize) -> Option<Vec<usize>> {
        let mut undone = Vec::with_capacity(word.len());
        for &turn in word.iter().rev() {
            let inverse = self.perm(turn).inverse();
            let spoken = self.speak(frame, &inverse, &inverse)?;
            undone.push(spoken.turn);
            frame = spoken.next;
        }
        Some(undone)
    }

    /// `word` after all its turns have cancelled or merged that can.
    pub fn cancel(&self, word: &[usize]) -> Vec<usize> {
        let mut shorter = Vec::with_capacity(word.len());
        word.iter().for_each(|&turn| self.rules.push(&mut shorter, turn));
        // A merged turn may merge again, as the `R` of `Rw M` does.
        if shorter.len() < word.len() { self.cancel(&shorter) } else { shorter }
    }

    /// One spelling for all words that differ only in the order of turns that commute.
    pub fn key(&self, word: &[usize]) -> Vec<usize> {
        self.rules.in_order(word)
    }

    /// How many moves `word` has. In a metric of quarter turns, a step's own `R2` is two.
    pub fn length(&self, word: &[usize]) -> usize {
        let counts_quarters = counts_quarters(&self.task);
        let is_one = |turn: usize| !counts_quarters || turn < self.task.move_set.moves.len();
        let length = |&turn: &usize| {
            if is_one(turn) { 1 } else { self.turns[turn].steps.unsigned_abs() as usize }
        };
        word.iter().map(length).sum()
    }

    /// The cost of `word`. Without costs, that is the number of its turns.
    pub fn cost(&self, word: &[usize]) -> usize {
        self.rules.space().cost_of(word)
    }

    pub fn write(&self, word: &[usize]) -> String {
        let puzzle = self.task.puzzle();
        let names = Vec::from_iter(word.iter().map(|&turn| self.turns[turn].spell(puzzle)));
        puzzle.model.join(&Vec::from_iter(names.iter().map(String::as_str)))
    }
}
