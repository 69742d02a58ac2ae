//! A stabiliser chain whose representatives are short sequences.
//!
//! Each level brings one sticker home and keeps those before it. The cycles of three fill most of
//! it. The rest is found as in T. Minkwitz, "An Algorithm for Solving the Factorization Problem in
//! Permutation Groups" (1998): sift products of what is known, and keep whatever is shorter.

use super::alphabet::{Alphabet, Sequence};
use super::cycles::Sparse;
use crate::group::{Chain, Perm, Point};
use crate::progress::Progress;

/// No sequence is longer than this.
const MAX_LENGTH: usize = 1 << 17;

/// How many products a round tries on each level, and how many random sequences.
const PRODUCTS: usize = 48;
const RANDOM: usize = 1500;

/// How many rounds shorten the sequences once none is missing.
const LAST_ROUNDS: usize = 4;

pub struct Levels<'a> {
    alphabet: &'a Alphabet,
    /// For each point and each place of its sticker, a sequence that takes it home from there.
    pub cells: Vec<Vec<Option<Sequence>>>,
    /// For each point, the places that have one.
    filled: Vec<Vec<Point>>,
    missing: usize,
    rng: fastrand::Rng,
}

impl<'a> Levels<'a> {
    /// The levels of `group`, which the letters generate. `None` if its sequences get too long, or
    /// the work is cancelled.
    pub fn new(
        alphabet: &'a Alphabet,
        group: &Chain,
        cycles: &[Sparse],
        progress: &dyn Progress,
    ) -> Option<Self> {
        let degree = alphabet.space.degree();
        let (cells, filled) = (vec![Vec::new(); degree], vec![Vec::new(); degree]);
        let mut levels =
            Self { alphabet, cells, filled, missing: 0, rng: fastrand::Rng::with_seed(1) };
        for point in group.base() {
            levels.cells[point] = vec![None; degree];
            levels.missing += group.returns(point).len() - 1;
        }
        progress.begin("finding sequences", levels.missing as u64, "sequences");
        for (shifts, letters) in cycles {
            let (place, point) = shifts[0];
            if levels.would_keep(point.into(), place, letters.len()) {
                let mut images = Vec::from_iter(0..degree as Point);
                shifts.iter().for_each(|&(from, to)| images[usize::from(from)] = to);
                levels.keep(
                    point.into(),
                    place,
                    Sequence { letters: letters.clone(), perm: Perm::new(images)? },
                );
            }
        }
        let (mut longest, mut last_rounds) = (24, 0);
        while last_rounds < LAST_ROUNDS {
            let before = levels.missing;
            levels.round(longest, progress)?;
            progress.advance((before - levels.missing) as u64);
            last_rounds += usize::from(levels.missing == 0);
            // Longer sequences are allowed only when the short ones have stopped filling gaps.
            if levels.missing > before - before / 8 - 1.min(before) {
                longest = Some(longest + longest / 4).filter(|&longest| longest <= MAX_LENGTH)?;
            }
        }
        Some(levels)
    }

    fn would_keep(&self, point: usize, place: Point, length: usize) -> bool {
        let cell =
            self.cells[point].get(usize::from(place)).filter(|_| usize::from(place) != point);
        cell.is_some_and(|cell| cell.as_ref().is_none_or(|known| length < known.letters.len()))
    }

    fn keep(&mut self, point: usize, place: Point, sequence: Sequence) -> Option<Sequence> {
        let old = self.cells[point][usize::from(place)].replace(sequence);
        if old.is_none() {
            self.filled[point].push(place);
            self.missing -= 1;
        }
        old
    }

    /// Offers `sequence` to its level, and what is left of it to the later ones.
    fn sift(&mut self, mut sequence: Sequence, longest: usize) {
        let mut first = 0;
        while let Some(point) =
            (first..sequence.perm.len()).find(|&p| usize::from(sequence.perm[p]) != p)
        {
            let (length, place) = (sequence.letters.len(), sequence.perm[point]);
            if length > longest {
                return;
            }
            let source =
                sequence.perm.iter().position(|&p| usize::from(p) == point).unwrap_or(point)
                    as Point;
            if source != place && self.would_keep(point, source, length) {
                self.keep(point, source, sequence.clone());
            }
            let replaced = (self.would_keep(point, place, length))
                .then(|| self.keep(point, place, self.alphabet.inverse(&sequence)));
            let way_home = match &replaced {
                Some(old) => old.as_ref(),
                None => self.cells[point].get(usize::from(place)).and_then(Option::as_ref),
            };
            let Some(way_home) = way_home else { return };
            self.alphabet.append(&mut sequence.letters, &way_home.letters);
            sequence.perm.apply(&way_home.perm);
            first = point + 1;
        }
    }

    /// One of the sequences of a level, more likely a short one.
    fn pick(&mut self, point: usize) -> Option<Sequence> {
        let mut places = (0..3).filter_map(|_| self.rng.choice(&self.filled[point]));
        let cells =
            places.by_ref().filter_map(|&place| self.cells[point][usize::from(place)].as_ref());
        cells.min_by_key(|sequence| sequence.letters.len()).cloned()
    }

    /// Makes each of a level's sequences follow `before`, which keeps the earlier points.
    fn spread(&mut self, point: usize, before: &Sequence, longest: usize) {
        for from in point + 1..before.perm.len() {
            let Some(rest) = &self.cells[point][usize::from(before.perm[from])] else { continue };
            let length = before.letters.len() + rest.letters.len();
            if length <= longest && self.would_keep(point, from as Point, length) {
                self.keep(point, from as Point, self.alphabet.product(before, rest));
            }
        }
    }

    fn round(&mut self, longest: usize, progress: &dyn Progress) -> Option<()> {
        let (alphabet, count) = (self.alphabet, self.alphabet.space.moves.len());
        (0..count).for_each(|letter| self.sift(alphabet.letter(letter), longest));
        for _ in 0..if count > 0 { RANDOM } else { 0 } {
            let most = if self.rng.bool() { 4 } else { 16 };
            let letters =
                (0..self.rng.usize(2..=most)).map(|_| alphabet.letter(self.rng.usize(..count)));
            let sequence = letters.reduce(|a, b| alphabet.product(&a, &b))?;
            self.sift(sequence, longest);
        }
        let base =
            Vec::from_iter((0..self.cells.len()).filter(|&point| !self.cells[point].is_empty()));
        for (number, &point) in base.iter().enumerate() {
            for _ in 0..PRODUCTS {
                let later =
                    if self.rng.bool() { point } else { base[self.rng.usize(number..base.len())] };
                let Some((own, other)) = self.pick(point).zip(self.pick(later)) else { continue };
                self.spread(point, &other, longest);
                let own = if self.rng.bool() { alphabet.inverse(&own) } else { own };
                let product = alphabet.product(&own, &other);
                self.sift(alphabet.product(&product, &alphabet.inverse(&own)), longest);
                self.sift(product, longest);
            }
            (!progress.cancelled()).then_some(())?;
        }
        Some(())
    }
}
