//! A word for every 3-cycle of one orbit's pieces.
//!
//! A few shortest words are stored. Every other 3-cycle is one of those after set-up moves, which
//! are found by descent through a table of lengths, with an entry for each set of three points.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::orbit::Orbit;
use super::word::{Alphabet, Letter, Word, after};
use crate::group::{Perm, Point};
use crate::progress::Progress;
use crate::solve::error::{Result, SolveError};

/// How many words are stored for one 3-cycle. Each cancels with other neighbours.
const VARIANTS: usize = 8;

/// The most rotations of one word, and the most bytes of all the stored words.
const MAX_ROTATIONS: usize = 32;
const MAX_WORD_BYTES: usize = 16 << 20;

/// The most moves that are made to fill a table.
const MAX_WORK: u64 = 1 << 32;

const UNREACHED: u16 = u16::MAX;

/// The sticker on each point goes to the next point, and takes its piece along.
pub type Cycle = [Point; 3];

#[derive(Serialize, Deserialize)]
pub struct Cycles {
    pub orbit: Orbit,
    /// The lengths of the shortest word and of the longest.
    pub shortest: usize,
    pub longest: usize,
    pub bytes: usize,
    /// By [`key`], the words that are at most one letter longer than the shortest.
    words: FxHashMap<usize, Vec<Word>>,
    /// By [`rank`], the length of each 3-cycle.
    lengths: Vec<u16>,
}

/// The number of a set of three points, among all such sets.
#[inline]
fn rank([a, b, c]: Cycle) -> usize {
    let (low, high) = (u64::from(a.min(b).min(c)), u64::from(a.max(b).max(c)));
    let middle = u64::from(a + b + c) - low - high;
    (triples(high) + middle * (middle - 1) / 2 + low) as usize
}

/// How many sets of three there are among so many `points`, which are at least one.
#[inline]
fn triples(points: u64) -> u64 {
    points * (points - 1) * points.saturating_sub(2) / 6
}

/// The rank, and one bit for the direction.
#[inline]
fn key(cycle @ [a, b, c]: Cycle) -> usize {
    2 * rank(cycle) + usize::from((a < b) ^ (b < c) ^ (c < a))
}

/// What `word` does to `orbit`, if it cycles three pieces and nothing else.
fn cycle_of(orbit: &Orbit, word: &[Letter]) -> Option<Cycle> {
    let cycles = after(Perm::identity(orbit.points.len()), word, &orbit.moves).cycles();
    let cycle = Cycle::try_from(&cycles.first()?[..]).ok()?;
    let [a, b, _] = cycle.map(|p| usize::from(p) / orbit.sides);
    Some(cycle).filter(|_| cycles.len() == orbit.sides && a != b)
}

impl Cycles {
    /// The table that grows from `seeds`, if it has every 3-cycle. The stored words take about
    /// `word_room` bytes at most, and the whole takes at most `room` while it is made.
    pub fn new(
        alphabet: &Alphabet,
        orbit: &Orbit,
        seeds: impl Iterator<Item = Word>,
        (word_room, room): (usize, usize),
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let mut moves = Vec::from_iter(orbit.moves.iter().filter(|m| !m.is_identity()));
        moves.sort_unstable();
        moves.dedup();
        let entries = triples(orbit.points.len() as u64);
        if entries * moves.len() as u64 > MAX_WORK {
            return Err(SolveError::CannotFactorise("one set of pieces is too large"));
        } else if 10 * entries > room as u64 {
            return Err(SolveError::NO_ROOM);
        }
        // A word with its first letter moved to its end is another 3-cycle, and as short.
        let (mut found, mut bytes) = (Vec::new(), 0);
        let word_room = word_room.min(MAX_WORD_BYTES);
        for (mut cycle, mut word) in seeds.filter_map(|word| Some((cycle_of(orbit, &word)?, word)))
        {
            for _ in 0..word.len().min(MAX_ROTATIONS) {
                bytes += 2 * orbit.sides * (100 + 2 * word.len());
                found.push((cycle, word.clone()));
                cycle = cycle.map(|p| orbit.moves[usize::from(word[0])].at(p));
                word = alphabet.join([&word[1..], &word[..1]]);
            }
            if bytes > word_room {
                break;
            }
        }
        found.sort_by_cached_key(|(_, word)| word.len());
        let shortest = found.first().map_or(0, |(_, word)| word.len());
        let (mut words, mut queue) = (FxHashMap::<_, Vec<Word>>::default(), Vec::new());
        let mut lengths = vec![UNREACHED; entries as usize];
        queue.reserve_exact(lengths.len());
        let mut reach = |queue: &mut Vec<_>, cycle: Cycle, length: usize| {
            if length < UNREACHED.into() && lengths[rank(cycle)] == UNREACHED {
                lengths[rank(cycle)] = length as u16;
                queue.push((cycle, length as u16));
            }
        };
        for (cycle, word) in found.into_iter().take_while(|(_, word)| word.len() <= shortest + 1) {
            for turn in 0..orbit.sides {
                let [a, b, c] = cycle.map(|p| orbit.turned(p.into(), turn) as Point);
                let known = words.entry(key([a, b, c])).or_default();
                if known.len() < VARIANTS && !known.contains(&word) {
                    known.push(word.clone());
                    words.entry(key([c, b, a])).or_default().push(alphabet.inverse(&word));
                }
                reach(&mut queue, [a, b, c], word.len());
            }
        }
        let (all, mut done) = (triples(orbit.pieces() as u64) as usize * orbit.sides.pow(3), 0);
        while queue.len() < all.max(1) {
            let Some(&([a, b, c], length)) = queue.get(done) else { return Ok(None) };
            if done % 4096 == 0 && progress.cancelled() {
                return Err(SolveError::Cancelled);
            }
            for m in &moves {
                reach(&mut queue, [m.at(a), m.at(b), m.at(c)], usize::from(length) + 2);
            }
            done += 1;
        }
        let (longest, bytes) = (queue[all - 1].1.into(), bytes + 2 * lengths.len());
        Ok(Some(Self { orbit: orbit.clone(), shortest, longest, bytes, words, lengths }))
    }

    #[inline]
    pub fn length(&self, cycle: Cycle) -> usize {
        self.lengths[rank(cycle)].into()
    }

    /// The stored words for `cycle`. There are none if it needs set-up moves.
    #[inline]
    pub fn variants(&self, cycle: Cycle) -> &[Word] {
        self.words.get(&key(cycle)).map_or(&[], |words| words)
    }

    /// A word for `cycle`: after any set-up moves, the stored one with the number `variant`.
    pub fn word(&self, alphabet: &Alphabet, mut cycle: Cycle, variant: usize) -> Word {
        let mut set_up = Word::new();
        while self.length(cycle) > self.shortest + 1 {
            let mut images = self.orbit.moves.iter().map(|m| cycle.map(|p| m.at(p))).zip(0..);
            let nearer = images.find(|&(image, _)| self.length(image) < self.length(cycle));
            let (image, letter) = nearer.expect("a move has led to each entry of the table");
            set_up.push(letter);
            cycle = image;
        }
        alphabet.join([&set_up, &self.variants(cycle)[variant], &alphabet.inverse(&set_up)])
    }
}
