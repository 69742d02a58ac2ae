//! Short sequences that cycle three pieces and move nothing else.
//!
//! If two sequences move just one piece in common, their commutator is such a cycle. Setting it up
//! with other moves gives all the others of its orbit.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alphabet::{Alphabet, Sequence};
use crate::group::{Perm, Point};

/// How many sequences that move few pieces are tried against how many of their conjugates.
const SMALL: usize = 320;
const CONJUGATES: usize = 24_000;

/// How many commutators of an orbit are set up, and the most cycles that are kept of all orbits.
const SEEDS: usize = 24;
const MAX_CYCLES: usize = 600_000;

/// The points that a sequence moves, each with its image, in the order of the images.
pub type Shifts = Box<[(Point, Point)]>;

/// What a sequence does, and its letters.
pub type Sparse = (Shifts, Vec<usize>);

pub fn shifts(perm: &Perm) -> Shifts {
    (perm.inverse().iter().copied().zip(0..)).filter(|(from, to)| from != to).collect()
}

/// A bit for each slot whose piece `perm` moves or turns.
fn support(alphabet: &Alphabet, perm: &Perm) -> Vec<u64> {
    let slots = &alphabet.space.slots;
    let mut bits = vec![0; slots.last().map_or(0, |&last| usize::from(last) / 64 + 1)];
    for (_, &slot) in perm.iter().zip(0..).zip(slots).filter(|((image, p), _)| *image != p) {
        bits[usize::from(slot) / 64] |= 1 << (slot % 64);
    }
    bits
}

/// Sequences that move few pieces: moves, slices, and commutators of those.
fn small(alphabet: &Alphabet, rng: &mut fastrand::Rng) -> Vec<Sequence> {
    let count = alphabet.space.moves.len();
    let least = |mut all: Vec<Sequence>, kept: usize| {
        let mut seen = FxHashSet::default();
        all.retain(|one| !one.perm.is_identity() && seen.insert(one.perm.clone()));
        all.sort_by_cached_key(|one| {
            one.perm.iter().zip(0..).filter(|&(&image, p)| image != p).count()
        });
        all.truncate(kept);
        all
    };
    let letters = Vec::from_iter((0..count).map(|letter| alphabet.letter(letter)));
    let moved = Vec::from_iter(letters.iter().map(|letter| shifts(&letter.perm).len()));
    let pairs = (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter_map(|(a, b)| {
        let pair = alphabet.product(&letters[a], &letters[b]);
        (shifts(&pair.perm).len() < moved[a].max(moved[b])).then_some(pair)
    });
    let mut small = least(letters.iter().cloned().chain(pairs).collect(), 3 * SMALL / 4);
    if small.is_empty() {
        return small;
    }
    let mut pick = || &small[rng.usize(..small.len())];
    let commutators = (0..SMALL).map(|_| alphabet.commutator(pick(), pick()));
    let mut commutators = least(commutators.collect(), SMALL);
    commutators.sort_by_key(|one| one.letters.len());
    small.extend(commutators.into_iter().take(SMALL / 4));
    small
}

/// The shortest commutators of each orbit that has some.
fn seeds(alphabet: &Alphabet) -> Vec<Vec<Sequence>> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (small, orbits) = (small(alphabet, &mut rng), alphabet.space.slot_orbits());
    let conjugates = (0..CONJUGATES).zip(small.iter().cycle()).map(|(number, one)| {
        let depth = if number < small.len() { 0 } else { 1 + number * 2 / CONJUGATES };
        (0..depth).fold(one.clone(), |one, _| {
            let letter = rng.usize(..alphabet.space.moves.len());
            let perm = one.perm.conjugate(&alphabet.space.moves[letter]);
            Sequence { letters: alphabet.conjugate(&one.letters, letter), perm }
        })
    });
    let conjugates = Vec::from_iter(conjugates);
    let supports = Vec::from_iter(conjugates.iter().map(|one| support(alphabet, &one.perm)));
    let mut pairs: FxHashMap<u16, Vec<(usize, usize, usize)>> = FxHashMap::default();
    for (a, own) in supports[..small.len()].iter().enumerate() {
        for (b, other) in supports.iter().enumerate() {
            let mut shared =
                own.iter().zip(other).map(|(x, y)| x & y).enumerate().filter(|word| word.1 != 0);
            if let Some((word, bit)) =
                shared.next().filter(|word| word.1.is_power_of_two() && shared.next().is_none())
            {
                let length = conjugates[a].letters.len() + conjugates[b].letters.len();
                let list =
                    pairs.entry(orbits[64 * word + bit.trailing_zeros() as usize]).or_default();
                if list.first().is_none_or(|first| length < first.0) {
                    list.clear();
                }
                list.extend(
                    list.first().is_none_or(|first| length == first.0).then_some((length, a, b)),
                );
            }
        }
    }
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_unstable_by_key(|(orbit, _)| *orbit);
    let commutators = |(_, mut list): (u16, Vec<(usize, usize, usize)>)| {
        rng.shuffle(&mut list);
        let all = list.iter().map(|&(_, a, b)| alphabet.commutator(&conjugates[a], &conjugates[b]));
        let all = all.take(16 * SEEDS).filter(|one| !one.perm.is_identity()).take(SEEDS);
        all.flat_map(|one| [alphabet.inverse(&one), one]).collect()
    };
    pairs.into_iter().map(commutators).collect()
}

/// Cycles of three pieces, each with its letters. A small puzzle may have none.
pub fn find(alphabet: &Alphabet) -> Vec<Sparse> {
    let seeds = seeds(alphabet);
    let most = MAX_CYCLES / seeds.len().max(1);
    let set_up = |seeds: Vec<Sequence>| {
        let mut all =
            Vec::from_iter(seeds.into_iter().map(|seed| (shifts(&seed.perm), seed.letters)));
        let mut seen = FxHashSet::from_iter(all.iter().map(|(shifts, _)| shifts.clone()));
        let (mut done, mut image) = (0, Vec::new());
        while done < all.len() && all.len() < most {
            for (letter, m) in alphabet.space.moves.iter().enumerate() {
                image.clear();
                image.extend(all[done].0.iter().map(|&(from, to)| (m.at(from), m.at(to))));
                image.sort_unstable_by_key(|shift| shift.1);
                if image[..] != all[done].0[..] && !seen.contains(&image[..]) {
                    seen.insert(image[..].into());
                    all.push((image[..].into(), alphabet.conjugate(&all[done].1, letter)));
                }
            }
            done += 1;
        }
        all
    };
    seeds.into_par_iter().flat_map_iter(set_up).collect()
}
