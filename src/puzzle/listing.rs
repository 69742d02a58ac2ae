//! Which solutions belong in a list, and how they are written there.
//!
//! The rules are those of the real puzzle, even where the tracked pieces cannot tell two moves
//! apart: `R` and `Rw` on the corners, or `R U` and `U R` on a 4x4x4's centres. But a puzzle that is
//! held any way tracks every piece. There two moves with one effect turn the two halves of one cut,
//! as `F` and `B` do on a 2x2x2, and count as one.
//!
//! A search skips most of what breaks the rules. It cannot see all: that a solution passes through
//! a goal when its commuting moves are made in another order, or that two turns commute between
//! which the frame changes. So each solution is judged here, as it is written.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::adjust::FreeTurn;
use super::axes::Axes;
use super::ease::Weights;
use super::error::PuzzleError;
use super::inversion::Inversion;
use super::moves::{Move, merged, spell_all};
use super::position::Held;
use super::spelling::WrittenMove;
use super::task::Task;
use crate::canonical::{Canonical, Pair, in_order};
use crate::group::Perm;
use crate::space::{Keeping, Symmetries};

/// The code in a key for the turn of a tip.
pub(super) const TIP: u16 = u16::MAX;

/// The rules for the lists of one task.
pub struct Lister {
    pub task: Arc<Task>,
    /// The sequences that a search has to try.
    pub rules: Canonical,
    is_held_any_way: bool,
    axes: Axes,
    numbers: FxHashMap<String, usize>,
    /// For each pair of moves: 0 until it is asked, then 1 plus whether they commute.
    commuting: Vec<AtomicU8>,
    symmetries: OnceLock<Vec<(Perm, Vec<usize>)>>,
    inversion: OnceLock<Result<Inversion, PuzzleError>>,
}

/// One list's own choices, beside the puzzle's rules.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub free: FreeTurn,
    /// The weights for the cost of turning its solutions, if that is asked.
    pub weights: Option<Weights>,
    /// Whether, of two solutions that differ only in the direction of a last move, it has just the
    /// one that turns clockwise.
    pub drops_twins: bool,
}

/// A solution as a list has it.
pub struct Written {
    pub text: String,
    /// Its moves with the free turns. Neighbours that commute may be in another order than in `text`.
    pub turns: Vec<usize>,
    /// The cost of turning it by hand, if that is asked.
    pub ease: Option<u64>,
    /// The colour that it solves, if any counts and `turns` alone do not tell.
    pub colour: Option<String>,
    /// Solutions with one key count as one. Keys sort in the order of the puzzle's moves.
    pub key: Vec<u16>,
}

/// One turn of a solution.
#[derive(Clone, Copy)]
pub(super) struct Letter<'a> {
    pub written: &'a WrittenMove,
    /// The move whose relations to the other turns it has.
    number: usize,
    /// Its place in the order of the moves.
    pub rank: u16,
}

impl Lister {
    pub fn new(task: Arc<Task>) -> Self {
        let (mut layers, has_sequences) = (FxHashMap::default(), task.has_sequences());
        let layers = Vec::from_iter(task.move_set.moves.iter().map(|m| {
            // Where `R L` is a move, its two turns merge.
            if has_sequences {
                return 0;
            }
            let (mut points, fresh) = (m.turn.points().to_vec(), layers.len());
            points.sort_unstable();
            *layers.entry(points).or_insert(fresh)
        }));
        let is_held_any_way = task.is_held_any_way();
        Self {
            is_held_any_way,
            axes: Axes::new(&task.move_set),
            symmetries: OnceLock::new(),
            inversion: OnceLock::new(),
            commuting: (0..layers.len().pow(2)).map(|_| AtomicU8::new(0)).collect(),
            rules: Canonical::for_lists(task.whole_space().into(), layers, !is_held_any_way),
            numbers: task.spellings.names().iter().cloned().zip(0..).collect(),
            task,
        }
    }

    /// What a list with NISS has to know, or why the task can have none.
    pub fn inversion(&self) -> Result<&Inversion, PuzzleError> {
        self.inversion.get_or_init(|| Inversion::new(&self.task)).as_ref().map_err(Clone::clone)
    }

    /// The symmetries of the task's space that keep these rules, each with the image of every move.
    pub fn symmetries(&self) -> &[(Perm, Vec<usize>)] {
        let keeps_rules = |images: &Vec<usize>| {
            let keeps_pair = |a: usize, b: usize| {
                let image = self.rules.pair(images[a], images[b]);
                match self.rules.pair(a, b) {
                    Pair::Merges(merged) => image == Pair::Merges(images[merged]),
                    pair => image == pair,
                }
            };
            let moves = 0..images.len();
            moves.clone().all(|a| images.contains(&a) && moves.clone().all(|b| keeps_pair(a, b)))
        };
        self.symmetries.get_or_init(|| {
            let Symmetries { perms, move_images } =
                Symmetries::listed(self.task.moving_space(), Keeping::Depths);
            perms
                .into_iter()
                .zip(move_images)
                .skip(1)
                .filter(|(_, images)| keeps_rules(images))
                .collect()
        })
    }

    /// Replays and writes `solution` of `held`, which starts after the amount `before` of the free
    /// turn, unless it does not belong in a list whose least length is `shortest`. None that can
    /// start or end with a free move does.
    pub fn write(
        &self,
        held: &Held,
        before: usize,
        solution: &[usize],
        shortest: usize,
        Style { free, weights, drops_twins }: &Style,
    ) -> Result<Option<Written>, PuzzleError> {
        let made = [&free.amounts[before][..], solution].concat();
        let (played, ending) = self.task.replay_with_ending(held, &made, free)?;
        let (opening, turns) = played.split_at(free.amounts[before].len());
        let letters = self.letters(turns);
        let is_at_an_end = |place: usize| {
            let swaps = |other: &Letter| self.swaps(other, &letters[place]);
            letters[..place].iter().all(swaps)
                || !free.follows_goal && letters[place + 1..].iter().all(swaps)
        };
        let spare = self.rules.space().cost_of(solution).saturating_sub(shortest);
        let may_waste = spare >= self.rules.space().least_depth();
        let is_free = |place: usize| free.moves.contains(&solution[place]) && is_at_an_end(place);
        if (0..letters.len()).any(is_free)
            || may_waste && self.repeats_a_layer(&letters)
            || self.respells_an_axis(&letters)
        {
            return Ok(None);
        } else if may_waste || *drops_twins {
            let mut end = held.clone();
            opening.iter().chain(turns).for_each(|turn| turn.swaps.apply(&mut end.position));
            let has_twin = |Move { turn, steps }: &Move| {
                let mut twin = end.clone();
                twin.position.turn(turn, -2 * steps);
                self.task.is_solved_but_for(&twin, free)
            };
            if *drops_twins && self.anticlockwise_endings(&letters).any(has_twin)
                || self.is_solved_without(&mut end, &letters, &mut Vec::new(), spare, free)
            {
                return Ok(None);
            }
        }
        let ordered = self.ordered(&letters);
        // Where places are forbidden, only the order that was replayed is known to be legal.
        let shown = if self.task.puzzle().illegal.is_empty() { &ordered } else { &letters };
        let shown = Vec::from_iter(shown.iter().map(|letter| letter.written));
        let tips = self.task.tips_after(held, &played)?;
        let parts = [
            self.bracketed(opening),
            self.task.join_with_tips(&shown, &tips),
            ending.rotations,
            self.bracketed(&ending.turns),
        ];
        let by_hand = shown.iter().map(|turn| &turn.read).chain(&tips);
        Ok(Some(Written {
            text: Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" "),
            turns: made.into_iter().chain(ending.turns.iter().map(|turn| turn.number)).collect(),
            colour: None,
            ease: weights.as_ref().map(|weights| weights.cost(self.task.puzzle(), by_hand)),
            key: ordered.iter().map(|letter| letter.rank).chain(tips.iter().map(|_| TIP)).collect(),
        }))
    }

    pub(super) fn letters<'a>(&self, turns: &[&'a WrittenMove]) -> Vec<Letter<'a>> {
        let letter = |&written: &&'a WrittenMove| {
            let named = self.numbers.get(&written.text).copied();
            let rank = named.unwrap_or(self.numbers.len() + written.number) as u16;
            let number = named.filter(|_| self.is_held_any_way).unwrap_or(written.number);
            Letter { written, rank, number }
        };
        turns.iter().map(letter).collect()
    }

    /// `letters`, with neighbours that commute in the order of the moves.
    pub(super) fn ordered<'a>(&self, letters: &[Letter<'a>]) -> Vec<Letter<'a>> {
        in_order(letters, |a, b| self.commute(a, b), |letter| letter.rank)
    }

    /// Whether the turn at `place` can be made after all the later `letters`.
    pub(super) fn can_be_last(&self, letters: &[Letter], place: usize) -> bool {
        letters[place + 1..].iter().all(|later| self.swaps(&letters[place], later))
    }

    /// The anticlockwise turns that can be made last, and that are moves in the other direction too.
    pub(super) fn anticlockwise_endings<'a>(
        &'a self,
        letters: &'a [Letter],
    ) -> impl Iterator<Item = &'a Move> {
        let has_inverse = |letter: &Letter| {
            let mut moves = 0..self.task.move_set.moves.len();
            moves.any(|other| self.rules.pair(letter.number, other) == Pair::Cancels)
        };
        let endings = letters.iter().enumerate().filter(move |&(place, letter)| {
            letter.written.read.steps < 0 && self.can_be_last(letters, place) && has_inverse(letter)
        });
        endings.map(|(_, letter)| &letter.written.read)
    }

    /// A free turn as it is written: `(U2)`, even where the metric makes that two moves.
    fn bracketed(&self, turns: &[&WrittenMove]) -> String {
        if turns.is_empty() {
            return String::new();
        }
        let puzzle = self.task.puzzle();
        let turns = merged(turns.iter().flat_map(|turn| turn.read.turns(puzzle)));
        format!("({})", spell_all(puzzle, &turns))
    }

    /// What is left of `spare` without `letter`, unless that costs more.
    pub(super) fn spare_without(&self, letter: &Letter, spare: usize) -> Option<usize> {
        spare.checked_sub(self.rules.space().cost(letter.written.number).into())
    }

    fn commute(&self, a: &Letter, b: &Letter) -> bool {
        self.commute_numbers(a.number, b.number)
    }

    fn commute_numbers(&self, a: usize, b: usize) -> bool {
        let known = &self.commuting[a * self.task.move_set.moves.len() + b];
        if known.load(Relaxed) == 0 {
            known.store(1 + u8::from(self.task.moves_commute(a, b)), Relaxed);
        }
        known.load(Relaxed) == 2
    }

    /// Whether two neighbours may be made in the other order too.
    fn swaps(&self, a: &Letter, b: &Letter) -> bool {
        self.commute(a, b)
            && (self.task.puzzle().illegal.is_empty()
                || self.rules.pair(a.number, b.number) != Pair::Unrelated)
    }

    /// Whether turns of one layer can be brought together, and fewer would do as much.
    pub(super) fn repeats_a_layer(&self, letters: &[Letter]) -> bool {
        let mut bound = Vec::new();
        letters.iter().enumerate().any(|(place, letter)| {
            // These later turns cannot be made before it, and so keep apart what cannot pass them.
            bound.clear();
            let mut run = 1;
            letters[place + 1..].iter().any(|later| {
                if !bound.iter().all(|other| self.swaps(other, later)) || !self.swaps(letter, later)
                {
                    bound.push(*later);
                    return false;
                }
                run += usize::from(later.number == letter.number);
                run > self.rules.longest_run(letter.number)
                    || matches!(
                        self.rules.pair(letter.number, later.number),
                        Pair::Cancels | Pair::Merges(_)
                    )
            })
        })
    }

    /// Whether turns of one axis can be brought together, and are not the one spelling of what they do.
    pub(super) fn respells_an_axis(&self, letters: &[Letter]) -> bool {
        letters.iter().enumerate().any(|(place, first)| {
            let Some(axis) = self.axes.of(first.number) else { return false };
            let mut run = vec![first.number];
            // These later turns cannot be made before the run, and so keep apart what cannot pass them.
            let mut bound: Vec<&Letter> = Vec::new();
            for later in &letters[place + 1..] {
                let is_on_axis = self.axes.of(later.number) == Some(axis);
                let passes = bound.iter().all(|other| self.swaps(other, later));
                if passes && is_on_axis {
                    run.push(later.number);
                } else if !passes
                    || !run.iter().all(|&turn| self.commute_numbers(turn, later.number))
                {
                    bound.push(later);
                }
            }
            !self.axes.is_the_spelling(&self.task.move_set, axis, &run)
        })
    }

    /// Whether the puzzle is solved, but for a `free` turn, without some turns that can be made last,
    /// and that cost up to `spare`. `held` is where the turns of `head` and of `kept` lead. Undoes each turn of
    /// `head` that can be made last, and then further ones before it.
    pub(super) fn is_solved_without<'a>(
        &self,
        held: &mut Held,
        head: &[Letter<'a>],
        kept: &mut Vec<Letter<'a>>,
        spare: usize,
        free: &FreeTurn,
    ) -> bool {
        let kept_before = kept.len();
        let may_waste = spare >= self.rules.space().least_depth();
        for (place, letter) in head.iter().enumerate().rev().take_while(|_| may_waste) {
            if let Some(spare) = self.spare_without(letter, spare)
                && kept.iter().all(|later| self.swaps(letter, later))
            {
                let read = &letter.written.read;
                held.position.turn(&read.turn, -read.steps);
                if self.task.is_solved_but_for(held, free)
                    || self.is_solved_without(held, &head[..place], kept, spare, free)
                {
                    return true;
                }
                letter.written.swaps.apply(&mut held.position);
            }
            kept.push(*letter);
        }
        kept.truncate(kept_before);
        false
    }
}
