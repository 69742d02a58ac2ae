//! The chain for puzzles whose moves have no handy subgroups: a phase for each piece, whose table
//! has sequences that bring it home and keep the pieces before it.
//!
//! Its solutions are long, as a beginner's are. A beam over the phases prefers the sequences that
//! are short, cancel with the last, or bring a second piece home.

mod alphabet;
mod cycles;
mod levels;

use alphabet::{Alphabet, Sequence};
use cycles::{Shifts, Sparse};
use levels::Levels;

use crate::group::{Chain, Perm, Point};
use crate::progress::Progress;
use crate::reach::{Effort, Lift, Membership};
use crate::solve::chain_error::ChainError;
use crate::solve::error::{Result, SolveError};
use crate::solve::method::{Outcome, Request};
use crate::space::Space;

const MAX_POINTS: usize = 1024;
const MAX_CHAIN_BYTES: usize = 128 << 20;

/// The width of the first beam, and of the widest.
const FIRST_WIDTH: usize = 8;
const MAX_WIDTH: usize = 1 << 13;

/// What a piece that is brought home is worth, in moves.
const PIECE_WORTH: i32 = 5;

/// The width and the depth of the beam that tries to undo a short scramble.
const UNDOING: (usize, usize) = (24, 12);

pub struct Sequences {
    /// Renumbers the space's points in the order in which they are solved.
    order: Perm,
    alphabet: Alphabet,
    group: Membership,
    /// For each point of the base: the point, and for each place the sequences that bring it home.
    levels: Vec<(Point, Vec<Vec<Sparse>>)>,
    /// Whether each point is the first of its slot, and so counts for its piece.
    is_first: Vec<bool>,
}

/// A solution in the making.
#[derive(Clone)]
struct Attempt {
    letters: Vec<usize>,
    /// The sticker on each point.
    stickers: Vec<Point>,
    worth: i32,
}

/// `space` with its orbits in the order in which they are solved, and the renumbering. Pieces with
/// more sides are moved by fewer of the moves, so they go first.
fn reordered(space: &Space) -> Option<(Space, Perm)> {
    let (mut ranges, orbits) = (space.slot_ranges(), space.slot_orbits());
    ranges.sort_by_key(|sides| {
        (std::cmp::Reverse(sides.len()), orbits[usize::from(space.slots[sides.start])])
    });
    let points = Vec::from_iter(ranges.iter().cloned().flatten().map(|p| p as Point));
    let colours = points.iter().map(|&p| space.fine_colours()[usize::from(p)]).collect();
    let order = Perm::new(points)?.inverse();
    let space = Space {
        slots: ranges.iter().zip(0..).flat_map(|(sides, slot)| vec![slot; sides.len()]).collect(),
        colours,
        moves: space.moves.iter().map(|m| m.conjugate(&order)).collect(),
        ..Space::default()
    };
    Some((space, order))
}

impl Sequences {
    pub fn new(space: &Space, progress: &dyn Progress) -> std::result::Result<Self, ChainError> {
        let too_large = || ChainError::NoChain("its group is too large to analyse");
        if space.degree() > MAX_POINTS {
            return Err(ChainError::NoChain("it has more than 1,024 stickers that move"));
        }
        progress.begin("finding commutators", 0, "sequences");
        let (space, order) = reordered(space).ok_or_else(too_large)?;
        let chain =
            Chain::within(space.degree(), &space.moves, MAX_CHAIN_BYTES).ok_or_else(too_large)?;
        let group = Membership::new(&space, &space.moves, Effort::Thorough);
        let alphabet =
            Alphabet::new(space).ok_or(ChainError::NoChain("a move takes too long to undo"))?;
        let cycles = cycles::find(&alphabet);
        let Some(Levels { cells, .. }) = Levels::new(&alphabet, &chain, &cycles, progress) else {
            let too_long = ChainError::NoChain("its sequences get too long");
            return Err(too_long);
        };
        let options = |cell: Option<Sequence>| {
            Vec::from_iter(cell.map(|one| (cycles::shifts(&one.perm), one.letters)))
        };
        let mut cells = Vec::from_iter(
            cells.into_iter().map(|level| Vec::from_iter(level.into_iter().map(options))),
        );
        for cycle in cycles {
            let (place, point) = cycle.0[0];
            cells[usize::from(point)]
                .get_mut(usize::from(place))
                .into_iter()
                .zip([cycle])
                .for_each(|(cell, cycle)| cell.push(cycle));
        }
        let levels = (0..).zip(cells).filter(|(_, level)| !level.is_empty()).collect();
        let slots = &alphabet.space.slots;
        let is_first = (0..slots.len()).map(|p| p == 0 || slots[p] != slots[p - 1]).collect();
        progress.end();
        Ok(Self { order, alphabet, group, levels, is_first })
    }

    fn attempt(&self, start: &Sequence) -> Attempt {
        let stickers = start.perm.inverse().to_vec();
        let home = stickers
            .iter()
            .zip(0..)
            .filter(|&(&sticker, p)| sticker == p && self.is_first[usize::from(p)]);
        Attempt {
            letters: start.letters.clone(),
            worth: PIECE_WORTH * home.count() as i32,
            stickers,
        }
    }

    /// The worth of the pieces that `shifts` bring home, less that of those that they take away.
    fn gain(&self, stickers: &[Point], shifts: &[(Point, Point)]) -> i32 {
        let counted = shifts
            .iter()
            .filter(|shift| self.is_first[usize::from(stickers[usize::from(shift.0)])]);
        let gain = |&(from, to): &(Point, Point)| {
            let sticker = stickers[usize::from(from)];
            i32::from(sticker == to) - i32::from(sticker == from)
        };
        PIECE_WORTH * counted.map(gain).sum::<i32>()
    }

    /// The best `width` of the `options` of each attempt.
    fn extend<'a>(
        &self,
        beam: &[Attempt],
        width: usize,
        options: impl Fn(&Attempt) -> &'a [Sparse],
    ) -> Vec<Attempt> {
        let mut scored = Vec::new();
        for (number, attempt) in beam.iter().enumerate() {
            let tail = &attempt.letters[attempt.letters.len().saturating_sub(4)..];
            let mut joined = Vec::new();
            for (option, (shifts, letters)) in options(attempt).iter().enumerate() {
                let head = &letters[..letters.len().min(3)];
                joined.clear();
                joined.extend(tail);
                self.alphabet.append(&mut joined, head);
                let length =
                    attempt.letters.len() + letters.len() + joined.len() - tail.len() - head.len();
                let worth = attempt.worth + self.gain(&attempt.stickers, shifts);
                scored.push((length as i32 - worth, worth, number, option));
            }
        }
        scored.sort_unstable();
        let made = scored.iter().take(width).map(|&(_, worth, number, option)| {
            let (before, mut after) = (&beam[number], Attempt { worth, ..beam[number].clone() });
            let (shifts, letters) = &options(before)[option];
            shifts.iter().for_each(|&(from, to)| {
                after.stickers[usize::from(to)] = before.stickers[usize::from(from)]
            });
            self.alphabet.append(&mut after.letters, letters);
            after
        });
        made.collect()
    }

    /// Single moves that bring the most pieces home, if that soon solves `state`.
    fn undo(&self, state: &Sequence) -> Option<Vec<usize>> {
        let (space, mut beam) = (&self.alphabet.space, vec![self.attempt(state)]);
        let letters = Vec::from_iter(
            space.moves.iter().zip(0..).map(|(m, letter)| (cycles::shifts(m), vec![letter])),
        );
        let is_solved = |attempt: &&Attempt| {
            attempt
                .stickers
                .iter()
                .zip(&space.colours)
                .all(|(&sticker, &own)| space.colours[usize::from(sticker)] == own)
        };
        (1..=UNDOING.1).find_map(|depth| {
            beam = self.extend(&beam, 4 * UNDOING.0, |_| &letters);
            let mut seen = rustc_hash::FxHashSet::default();
            beam.retain(|attempt| {
                attempt.letters.len() == depth && seen.insert(attempt.stickers.clone())
            });
            beam.truncate(UNDOING.0);
            beam.iter().find(is_solved).map(|attempt| attempt.letters.clone())
        })
    }

    fn beam(&self, state: &Sequence, width: usize, progress: &dyn Progress) -> Option<Vec<usize>> {
        let (mut rng, count) =
            (fastrand::Rng::with_seed(width as u64), self.alphabet.space.moves.len());
        let start = |number: usize| {
            let opening = (0..number.min(1) * rng.usize(1..5))
                .map(|_| self.alphabet.letter(rng.usize(..count)));
            self.attempt(
                &opening
                    .fold(state.clone(), |state, letter| self.alphabet.product(&state, &letter)),
            )
        };
        let (mut beam, stay) =
            (Vec::from_iter((0..width).map(start)), [(Shifts::default(), Vec::new())]);
        for (point, cells) in &self.levels {
            beam = self.extend(&beam, width, |attempt| {
                match attempt.stickers.iter().position(|p| p == point) {
                    Some(place) if place != usize::from(*point) => &cells[place],
                    _ => &stay,
                }
            });
            (width == FIRST_WIDTH || !progress.cancelled()).then_some(())?;
        }
        beam.into_iter().map(|attempt| attempt.letters).min_by_key(Vec::len)
    }

    /// Solves a state that is no goal. The beam is widened for as long as `request` asks.
    pub fn solve(
        &self,
        state: &Perm,
        request: Request,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        let state = match self.group.lift(&state.conjugate(&self.order)) {
            Lift::Member(perm) => Sequence { letters: Vec::new(), perm },
            Lift::Impossible => return Err(SolveError::Unreachable),
            Lift::Unknown => {
                return Err(
                    ChainError::NoChain("its identical pieces are too hard to tell apart").into()
                );
            }
        };
        let mut best = self.undo(&state).map(|letters| self.alphabet.spell(&letters));
        let mut width = FIRST_WIDTH;
        while let Some(letters) = self.beam(&state, width, progress) {
            let found = self.alphabet.spell(&letters);
            let length = best
                .insert(best.clone().filter(|best| best.len() <= found.len()).unwrap_or(found))
                .len();
            width *= 2;
            if width > MAX_WIDTH
                || request.max_length.map_or(!request.is_timed, |most| length <= most)
            {
                break;
            }
        }
        let solutions = Vec::from_iter(best.filter(|best| best.len() <= request.longest()));
        Ok(Outcome { solutions, ..Outcome::unsolved(1, 0) })
    }
}
