//! The one search of all chains.
//!
//! Each phase has a [`PhaseSearch`], which solves the states that wait for it in order of promise,
//! and a [`Handover`] passes each result on to the next phase. The phases share the work evenly, so
//! the search tries more and more solutions of the early ones, and can be stopped at any time.

use std::mem::take;
use std::rc::Rc;

use super::candidate::{Candidate, PathCache};
use super::handover::Handover;
use super::phase_search::PhaseSearch;
use super::ready::ReadyChain;
use super::real_puzzle::{RealPuzzle, Word};
use crate::group::{Perm, Point};

/// A phase that has been chosen works for this many look-ups.
const SPELL: u64 = 1024;

/// The cost of writing a solution, in look-ups.
const WRITE_WORK: u64 = 100;

/// The most and the fewest states that may wait for one phase.
const MOST_WAITING: u64 = 1 << 15;
const LEAST_WAITING: u64 = 1 << 7;

/// A solution in real turns.
#[derive(Clone, Default)]
pub struct Solution {
    pub moves: Word,
    /// How many of those are made when each phase ends, if the chain shows that.
    pub ends: Vec<usize>,
    /// By how much the weight of its moves is more than their number.
    surplus: usize,
    /// The state that it solves.
    pub start: Start,
}

impl Solution {
    /// `parts` in a row, without the moves that cancel.
    pub fn joined(puzzle: &RealPuzzle, parts: Vec<Word>, shows_ends: bool) -> Self {
        let mut found = Self::default();
        for part in parts {
            for turn in part {
                // Where moves cancel across the end of a phase, that phase has so many fewer.
                let length = found.moves.len();
                let place = puzzle.canonical.push_and_locate(&mut found.moves, turn);
                let lost = length.saturating_sub(found.moves.len());
                for end in found.ends.iter_mut().rev().take_while(|end| **end > place) {
                    *end = place.max(end.saturating_sub(lost));
                }
            }
            if shows_ends {
                found.ends.push(found.moves.len());
            }
        }
        found.surplus = puzzle.space.cost_of(&found.moves) - found.moves.len();
        found
    }

    /// The weight of its moves, and of those that led to its start.
    pub fn total(&self) -> usize {
        self.start.cost + self.moves.len() + self.surplus
    }
}

/// A state to solve, and how many moves have led to it. Of several, a search solves the one that
/// gives the least total.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Start {
    pub state: Vec<Point>,
    pub cost: usize,
}

impl From<&Perm> for Start {
    fn from(state: &Perm) -> Self {
        Self { state: state.to_vec(), cost: 0 }
    }
}

pub struct ChainSearch<'a> {
    chain: &'a ReadyChain,
    /// For each phase, what brings states to it and what solves them.
    searches: Vec<(Handover<'a>, PhaseSearch)>,
    /// The stickers along the last phase's moves.
    path: PathCache,
    /// Only solutions with fewer moves are looked for.
    pub limit: usize,
    pub best: Option<Solution>,
    steps: u64,
}

/// The first phase's handover, to which so many `views` of each of `starts` have been offered.
fn first_handover<'a>(chain: &'a ReadyChain, starts: &[Start], views: usize) -> Handover<'a> {
    let mut handover = Handover::new(chain, 0);
    handover.views = &handover.views[..views.min(handover.views.len())];
    for Start { state, cost } in starts {
        let start = Candidate { state: state[..].into(), cost: *cost, ..Candidate::default() };
        handover.offer(&start.into(), &[], usize::MAX);
    }
    handover
}

/// No fewer moves take `state` to the first phase's goal.
pub fn first_bound(chain: &ReadyChain, state: &Perm) -> Option<usize> {
    first_handover(chain, &[state.into()], 1).least_bound()
}

impl<'a> ChainSearch<'a> {
    /// A search for `starts` in about `room` bytes. Of `parts` searches that share their views, it is
    /// number `part`.
    pub fn new(
        chain: &'a ReadyChain,
        starts: &[Start],
        limit: usize,
        (part, parts): (usize, usize),
        room: u64,
    ) -> Self {
        // A waiting state may keep one of the phase before alive, and a few hashes are remembered.
        let state_bytes = chain.chain.puzzle.space.degree() * size_of::<Point>();
        let bytes = 2 * (size_of::<Candidate>() + state_bytes) + 256;
        let most_waiting = room / (bytes * chain.phases.len()) as u64;
        let search = || PhaseSearch::new(most_waiting.clamp(LEAST_WAITING, MOST_WAITING) as usize);
        let (mut handover, mut first) = (first_handover(chain, starts, usize::MAX), search());
        let mut numbers = (0..parts).cycle();
        handover.pass(&mut first, usize::MAX, || numbers.next() == Some(part));
        let later = (1..chain.phases.len()).map(|number| (Handover::new(chain, number), search()));
        let searches = [(handover, first)].into_iter().chain(later).collect();
        Self { chain, searches, path: PathCache::default(), limit, best: None, steps: 0 }
    }

    /// The look-ups so far, and the like.
    pub fn work(&self) -> u64 {
        self.searches.iter().map(|(_, search)| search.work).sum()
    }

    pub fn nodes(&self) -> u64 {
        self.searches.iter().map(|(_, search)| search.nodes).sum()
    }

    /// Whether it has had to leave out states that might have led to a shorter solution.
    pub fn has_dropped(&self) -> bool {
        self.searches.iter().any(|(_, search)| search.has_dropped)
    }

    /// Whether it has yet to try something that could be a solution of fewer than `moves`.
    pub fn may_find(&self, moves: usize) -> bool {
        self.searches.iter().any(|(_, search)| search.has_total_below(moves.min(self.limit)))
    }

    /// Works for some microseconds. False if nothing is left to try.
    pub fn advance(&mut self) -> bool {
        let Self { chain, searches, path, limit, best, steps } = self;
        let mut busy = (0..searches.len()).filter(|&number| searches[number].1.is_busy(*limit));
        *steps += 1;
        // Until there is a solution, every other step goes to the phase that is nearest to one.
        let chosen = if *limit == usize::MAX && steps.is_multiple_of(2) {
            busy.next_back()
        } else {
            busy.min_by_key(|&number| searches[number].1.work / chain.phases[number].share)
        };
        let Some(number) = chosen else { return false };
        let (earlier, later) = searches.split_at_mut(number + 1);
        let (handover, search) = &mut earlier[number];
        let phase = &*chain.phases[number];
        let end = search.work + SPELL;
        let before = *limit;
        let all = (&chain.chain.puzzle.rotations[0][..], &phase.images[..]);
        while search.work < end && *limit == before && search.is_busy(before) {
            if let Some((onward, next)) = later.first_mut() {
                let most = next.ceiling.map_or(before, |top| top.min(before));
                search.step(phase, before, |start, moves| onward.offer(start, moves, most));
                if onward.is_full() {
                    onward.pass(next, before, || true);
                }
                search.work += take(&mut onward.work);
            } else {
                let mut work = 0;
                search.step(phase, before, |start, moves| {
                    work += all.0.len() as u64 / 4;
                    if phase.may_end(path.follow(all, start, moves)) {
                        let found = write(chain, start, moves);
                        work += WRITE_WORK;
                        if found.total() < *limit {
                            *limit = found.total();
                            *best = Some(found);
                        }
                    }
                });
                search.work += work;
            }
            search.premoved.drain(..).for_each(|start| handover.offer_premoves(&start));
            handover.pass(search, before, || true);
            search.work += take(&mut handover.work);
        }
        if let Some((onward, next)) = later.first_mut() {
            onward.pass(next, before, || true);
            search.work += take(&mut onward.work);
        }
        true
    }
}

/// The solution that ends with these `moves` of the last phase from `last`.
fn write(ready: &ReadyChain, last: &Rc<Candidate>, moves: &[u8]) -> Solution {
    let (chain, puzzle) = (&ready.chain, &ready.chain.puzzle);
    let mut parts = Vec::<Word>::new();
    let mut step = Some((last, moves));
    for phase in chain.phases.iter().rev() {
        let Some((start, moves)) = step else { break };
        let word = |moves: &[u8]| {
            Word::from_iter(moves.iter().flat_map(|&m| phase.words[usize::from(m)].iter().copied()))
        };
        parts.insert(0, word(moves));
        if !start.premoves.is_empty() {
            parts.push(word(&start.premoves));
        }
        if let Some(inverses) = puzzle.inverses().filter(|_| start.view.inverts) {
            parts = vec![parts.concat().iter().rev().map(|&turn| inverses[turn]).collect()];
        }
        let back = &puzzle.symmetries[usize::from(start.view.symmetry)].back;
        parts.iter_mut().flatten().for_each(|turn| *turn = back[*turn]);
        step = start.before.as_ref().map(|(start, moves)| (start, &**moves));
    }
    let root = step.map_or(last, |(root, _)| root);
    let start = Start { state: root.state.to_vec(), cost: root.cost };
    Solution { start, ..Solution::joined(puzzle, parts, chain.shows_phases) }
}
