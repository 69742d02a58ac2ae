//! Finding short 3-cycles, and an order in which they solve the orbits.
//!
//! If two words move just one piece of an orbit in common, their commutator cycles three pieces of
//! that orbit. It leaves alone the orbits in which they move none in common. Any others that it
//! disturbs must be solved later, so the order is chosen from the last orbit backwards. On a big
//! cube, `[Rw, U' Lw' U]` cycles three blocks: centres come before wings, and corners last.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::beam::Shortlist;
use super::cycles::Cycles;
use super::orbit::Orbit;
use super::word::{Alphabet, Letter, Word};
use crate::group::{Perm, Point};
use crate::progress::Progress;
use crate::solve::error::{Result, SolveError};

/// The most rounds. Each pairs words that move fewer pieces than those of the one before.
const ROUNDS: usize = 5;

/// How many such factors a round has beside the moves, at least, and how many conjugates of them.
const FACTORS: usize = 48;
const CONJUGATES: usize = 8000;

/// A stabiliser chain does well with four pieces of each orbit and so many more, so no further
/// round is spent on those.
const FEW_PIECES: usize = 8;

/// How many short words have their powers tried.
const BASES: usize = 2000;

/// How many words are kept for one support, and how many pairs for one kind of commutator.
const VARIANTS: usize = 4;
const PAIRS: usize = 1024;

/// A bit for each piece that a word moves or twists. Each orbit starts at a new `u64`.
type Support = Box<[u64]>;

/// The shortest words that are known for some supports.
type Words = IndexMap<Support, Vec<Word>, FxBuildHasher>;

/// For each list of the orbits that a commutator disturbs, each with whether it gets a 3-cycle: the
/// least length, and pairs of factors with it. A factor that is paired with itself is a 3-cycle.
type Kinds = IndexMap<Vec<(u16, bool)>, (usize, Vec<[u32; 2]>), FxBuildHasher>;

fn keep(words: &mut Words, support: Support, word: Word) {
    let known = words.entry(support).or_default();
    known.retain(|other| other.len() <= word.len());
    let is_shortest = known.first().is_none_or(|other| other.len() == word.len());
    if is_shortest && known.len() < VARIANTS && !known.contains(&word) {
        known.push(word);
    }
}

/// How long the 3-cycles that come of a word are likely to be, if it moves so many `pieces`.
fn rating(length: usize, pieces: usize) -> usize {
    length * pieces * pieces
}

fn moved(perm: &Perm) -> impl Iterator<Item = Point> {
    (0..perm.len() as Point).filter(|&p| perm.at(p) != p)
}

fn pieces_moved(alphabet: &Alphabet, word: &[Letter]) -> usize {
    let perm = alphabet.perm(word);
    let slots = Vec::from_iter(moved(&perm).map(|p| alphabet.space.slot_of(p)));
    slots.chunk_by(|a, b| a == b).count()
}

/// Pairs of moves that move fewer stickers than one of them does, such as `Rw R'`.
fn slices(alphabet: &Alphabet) -> Vec<Word> {
    let letters = alphabet.letters();
    let sizes = Vec::from_iter(alphabet.space.moves.iter().map(|m| moved(m).count()));
    let pairs =
        letters.iter().flat_map(|&a| letters.iter().map(move |&b| Word::from_slice(&[a, b])));
    let most = |pair: &Word| sizes[usize::from(pair[0])].max(sizes[usize::from(pair[1])]);
    pairs.filter(|pair| moved(&alphabet.perm(pair)).count() < most(pair)).collect()
}

/// Powers of short words in which most cycles have come round. A word with cycles of 3 and 7
/// pieces has a 3-cycle as its 7th power.
fn powers(alphabet: &Alphabet) -> impl Iterator<Item = Word> {
    let (letters, mut rng) = (alphabet.letters(), fastrand::Rng::with_seed(1));
    let mut best = Shortlist::new(4 * FACTORS);
    for number in 0..BASES {
        let base = Vec::from_iter((0..=number % 8).map(|_| letters[rng.usize(..letters.len())]));
        // For each exponent, how many stickers have come round.
        let mut home = vec![0; 64 + alphabet.space.degree().min(512)];
        for length in alphabet.perm(&base).cycles().iter().map(Vec::len) {
            home.iter_mut().step_by(length).for_each(|count| *count += length);
        }
        let exponents = (1..home.len()).filter(|&k| home[k] < home[0]);
        if let Some((cost, k)) =
            exponents.map(|k| (rating(k * base.len(), home[0] - home[k]), k)).min()
        {
            best.offer(cost, base.repeat(k));
        }
    }
    best.into_sorted().map(|power| alphabet.reduced(&power))
}

/// One round of the search, which looks only at the orbits that have no 3-cycles yet.
struct Round<'a> {
    alphabet: &'a Alphabet,
    /// Where each of those orbits starts in a support, and where the last ends.
    starts: Vec<usize>,
    /// For each slot of theirs its bit, and for each bit a point of its slot.
    bits: Vec<Option<usize>>,
    points: Vec<Point>,
    /// The most bytes for each of its lists.
    room: usize,
}

impl<'a> Round<'a> {
    fn new(alphabet: &'a Alphabet, orbits: &[Orbit], room: usize) -> Self {
        let (mut starts, mut points) = (vec![0], Vec::new());
        let mut bits = vec![None; alphabet.space.degree()];
        for orbit in orbits {
            for point in orbit.firsts().map(|first| orbit.points[first]) {
                bits[alphabet.space.slot_of(point)] = Some(points.len());
                points.push(point);
            }
            points.resize(points.len().next_multiple_of(64), 0);
            starts.push(points.len() / 64);
        }
        Self { alphabet, starts, bits, points, room }
    }

    fn bit(&self, point: Point) -> Option<usize> {
        self.bits[self.alphabet.space.slot_of(point)]
    }

    /// Whether `word` takes the piece of `bit` to another slot.
    fn carries(&self, word: &[Letter], bit: usize) -> bool {
        let mut point = self.points[bit];
        word.iter().for_each(|&m| point = self.alphabet.space.moves[usize::from(m)].at(point));
        self.bit(point) != Some(bit)
    }

    fn support(&self, points: impl Iterator<Item = Point>) -> Support {
        let mut support = vec![0; self.points.len() / 64];
        for bit in points.filter_map(|p| self.bit(p)) {
            support[bit / 64] |= 1 << (bit % 64);
        }
        support.into()
    }

    /// `words` by their supports, the most promising first.
    fn rated(&self, words: impl Iterator<Item = Word>) -> Words {
        let size = |support: &Support| support.iter().map(|bits| bits.count_ones() as usize).sum();
        let mut all = Words::default();
        for word in words.filter(|word| 64 * FACTORS * word.len() < self.room) {
            let perm = self.alphabet.perm(&word);
            let is_carried =
                |p: Point| self.bit(p).is_some() && self.bit(p) != self.bit(perm.at(p));
            // Words that only twist pieces make no 3-cycles.
            if moved(&perm).any(is_carried) {
                keep(&mut all, self.support(moved(&perm)), word);
            }
        }
        all.sort_by_cached_key(|support, words| rating(words[0].len(), size(support)));
        all
    }

    /// Adds to `all` its conjugates by one move, and by more until there are `enough`.
    fn conjugate(&self, all: &mut Words, enough: usize) {
        let (factors, letters) = (all.len(), self.alphabet.letters());
        let (mut done, mut bytes) = (0, 0);
        while let Some((support, words)) = all.get_index(done)
            && (done < factors || all.len() < enough)
            && bytes < self.room
        {
            let has = |&bit: &usize| support[bit / 64] >> (bit % 64) & 1 == 1;
            let points = Vec::from_iter((0..self.points.len()).filter(has).map(|b| self.points[b]));
            let (words, before) = (words.clone(), all.len());
            for &letter in &letters {
                let perm = &self.alphabet.space.moves[usize::from(letter)];
                let image = self.support(points.iter().map(|&p| perm.at(p)));
                for word in &words {
                    let undo = self.alphabet.inverse(&[letter]);
                    keep(all, image.clone(), self.alphabet.join([&undo, word, &[letter]]));
                }
            }
            let each = 150 + self.points.len() / 8 + VARIANTS * (50 + 2 * words[0].len());
            bytes += (all.len() - before) * each;
            done += 1;
        }
    }

    /// The kinds of commutator of the first `factors` of `all` with the others, and the commutators
    /// that are the best factors for a next round.
    fn pairs(&self, all: &Words, factors: usize, progress: &dyn Progress) -> (Kinds, Vec<Word>) {
        let (mut kinds, mut smallest) = (Kinds::default(), Shortlist::new(8 * FACTORS));
        let (mut kind, mut bytes) = (Vec::new(), 0);
        for (a, (own, words)) in all.iter().enumerate().take(factors) {
            for (b, (other, others)) in all.iter().enumerate().skip(a) {
                let (mut overlap, wanted) = (0, if a == b { 3 } else { 1 });
                let length =
                    if a == b { words[0].len() } else { 2 * (words[0].len() + others[0].len()) };
                kind.clear();
                for (orbit, ends) in (0..).zip(self.starts.windows(2)) {
                    let (before, mut bit) = (overlap, 0);
                    for i in (ends[0]..ends[1]).filter(|&i| own[i] & other[i] != 0) {
                        overlap += (own[i] & other[i]).count_ones() as usize;
                        bit = 64 * i + (own[i] & other[i]).trailing_zeros() as usize;
                    }
                    if overlap > before {
                        let is_carried =
                            || self.carries(&words[0], bit) && self.carries(&others[0], bit);
                        kind.push((orbit, overlap - before == wanted && is_carried()));
                    }
                }
                if a != b && overlap > 0 {
                    smallest.offer(rating(length, 3 * overlap), (a, b));
                }
                // Unlike a commutator, a factor itself could change another orbit's parity.
                let is_pure = || pieces_moved(self.alphabet, &words[0]) == 3;
                if !kind.iter().any(|&(_, is_cycle)| is_cycle) || a == b && !is_pure() {
                    continue;
                } else if kinds.get(&kind).is_none_or(|known| length < known.0) {
                    bytes += 200 + 4 * kind.len();
                    kinds.insert(kind.clone(), (length, Vec::new()));
                }
                let (least, pairs) = &mut kinds[&kind];
                if length == *least && pairs.len() < PAIRS {
                    pairs.push([a as u32, b as u32]);
                    bytes += 16;
                }
            }
            if bytes > self.room || progress.cancelled() {
                break;
            }
        }
        let commutator = |(a, b): (usize, usize)| self.alphabet.commutator(&all[a][0], &all[b][0]);
        (kinds, smallest.into_sorted().map(commutator).collect())
    }
}

/// Of the orbits that are not `tried`, the one with the shortest 3-cycles that disturb only orbits
/// that are solved later, and the pairs of factors that give those.
fn next_orbit(kinds: &Kinds, is_later: &[bool], tried: &[bool]) -> Option<(usize, Vec<[u32; 2]>)> {
    let mut usable = Vec::new();
    for (kind, (length, pairs)) in kinds {
        let mut open = kind.iter().filter(|(orbit, _)| !is_later[usize::from(*orbit)]);
        if let (Some(&(orbit, true)), None) = (open.next(), open.next())
            && !tried[usize::from(orbit)]
        {
            usable.push(((*length, usize::from(orbit)), pairs));
        }
    }
    let best = usable.iter().map(|(choice, _)| *choice).min()?;
    usable.retain(|(choice, _)| *choice == best);
    Some((best.1, usable.into_iter().flat_map(|(_, pairs)| pairs.clone()).collect()))
}

/// The tables of the orbits that 3-cycles can solve, in the order of solving, and words that move
/// few pieces of the other orbits. The tables and the search each take `room` bytes at most.
pub fn find(
    alphabet: &Alphabet,
    room: usize,
    progress: &dyn Progress,
) -> Result<(Vec<Cycles>, Vec<Word>)> {
    let (mut orbits, mut tables) = (Orbit::all(&alphabet.space), Vec::<Cycles>::new());
    let (word_room, mut candidates) = (room / 2 / orbits.len().max(1), slices(alphabet));
    for number in 1.. {
        let round = Round::new(alphabet, &orbits, room / 2);
        let mut all = round.rated(alphabet.letters().into_iter().map(|m| Word::from_slice(&[m])));
        let mut best = round.rated(candidates.into_iter());
        best.truncate(all.len().max(FACTORS));
        candidates = best.values().flatten().cloned().collect();
        for (support, words) in best {
            words.into_iter().for_each(|word| keep(&mut all, support.clone(), word));
        }
        let factors = all.len();
        round.conjugate(&mut all, if number == 1 { 0 } else { CONJUGATES });
        let (kinds, smaller) = round.pairs(&all, factors, progress);
        let mut is_later = vec![false; orbits.len()];
        let mut tried = Vec::from_iter(orbits.iter().map(|orbit| orbit.most_symmetric().is_none()));
        while let Some((next, pairs)) = next_orbit(&kinds, &is_later, &tried) {
            let choices =
                (0..VARIANTS.pow(2)).flat_map(|n| pairs.iter().map(move |pair| (n, pair)));
            let seeds = choices.filter_map(|(n, &[a, b])| {
                let first = all[a as usize].get(n % VARIANTS)?;
                let second = all[b as usize].get(n / VARIANTS)?;
                Some(if a == b { first.clone() } else { alphabet.commutator(first, second) })
            });
            let left = room.saturating_sub(tables.iter().map(|table| table.bytes).sum());
            let table = Cycles::new(alphabet, &orbits[next], seeds, (word_room, left), progress)?;
            (tried[next], is_later[next]) = (true, table.is_some());
            tables.extend(table);
        }
        orbits =
            orbits.into_iter().zip(is_later).filter(|(_, later)| !later).map(|(o, _)| o).collect();
        let hard_pieces: usize = orbits.iter().map(|orbit| orbit.pieces().saturating_sub(4)).sum();
        if progress.cancelled() {
            return Err(SolveError::Cancelled);
        } else if number == ROUNDS || hard_pieces <= FEW_PIECES {
            candidates = all.into_values().filter_map(|mut words| words.pop()).collect();
            break;
        } else if number == 1 {
            candidates.extend(powers(alphabet));
        }
        candidates.extend(smaller);
    }
    tables.reverse();
    Ok((tables, candidates))
}
