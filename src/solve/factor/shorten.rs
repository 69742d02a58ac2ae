//! Shortening a word by short cuts between the states that it passes.
//!
//! A breadth-first search spreads from all of those states at once. Where the searches from two of
//! them meet, there is a way between them, which may be shorter than the word's own.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::skeleton::Skeleton;
use super::word::{Alphabet, Letter, Word, after};
use crate::group::Perm;

/// A state, as the moves that lead to it from the place `origin` in the word.
#[derive(Clone)]
struct Visit {
    origin: usize,
    moves: Word,
    shape: usize,
}

/// A shorter word than `word` that solves the skeleton's `state` too, if a search of about `most`
/// states finds one.
pub fn shorten(
    alphabet: &Alphabet,
    Skeleton { space, shapes, .. }: &Skeleton,
    state: &Perm,
    word: &[Letter],
    most: usize,
) -> Option<Word> {
    // For each place in the word, the ways to it from earlier places.
    let mut cuts = vec![Vec::<(usize, Word)>::new(); word.len() + 1];
    let (mut visits, mut known) = (Vec::<Visit>::new(), FxHashMap::default());
    let mut meet = |visits: &mut Vec<Visit>, visit: Visit, state: &Perm| {
        let hash = FxBuildHasher.hash_one((visit.shape, space.colouring(state)));
        let met = *known.entry(hash).or_insert(visits.len());
        let Some(met) = visits.get(met) else { return visits.push(visit) };
        let (a, b) = if met.origin < visit.origin { (met, &visit) } else { (&visit, met) };
        if a.origin + a.moves.len() + b.moves.len() < b.origin {
            cuts[b.origin].push((a.origin, alphabet.join([&a.moves, &alphabet.inverse(&b.moves)])));
        }
    };
    let mut passed = vec![state.clone()];
    for origin in 0..=word.len() {
        let shape = shapes.find(&space.layout(&passed[origin]))?;
        meet(&mut visits, Visit { origin, moves: Word::new(), shape }, &passed[origin]);
        passed.extend(word.get(origin).map(|&m| passed[origin].then(&space.moves[usize::from(m)])));
    }
    let (mut from, mut next) = (0, state.clone());
    while from < visits.len() && visits.len() < most {
        let Visit { origin, moves, shape } = visits[from].clone();
        let here = after(passed[origin].clone(), &moves, &space.moves);
        for (turn, shape) in shapes.edges(shape) {
            next.assign(&here, &space.moves[turn]);
            let mut moves = moves.clone();
            moves.push(turn as Letter);
            meet(&mut visits, Visit { origin, moves, shape }, &next);
        }
        from += 1;
    }

    // The shortest way to each place in turn.
    let mut best = vec![Word::new()];
    for (place, cuts) in cuts.iter().enumerate().skip(1) {
        let ways = cuts.iter().map(|(from, way)| (*from, &way[..]));
        let ways = ways.chain([(place - 1, &word[place - 1..place])]);
        let (from, way) = ways.min_by_key(|&(from, way)| best[from].len() + way.len())?;
        best.push(alphabet.join([&best[from], way]));
    }
    // Two states could share a hash, so the result is checked.
    let end = |new: &Word| space.colouring(&after(state.clone(), new, &space.moves));
    best.pop().filter(|new| new.len() < word.len() && end(new) == space.colours)
}
