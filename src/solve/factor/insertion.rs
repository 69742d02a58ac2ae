//! Solving one orbit by inserting 3-cycles into a word, at the places where most moves cancel.
//!
//! This is how fewest-moves solvers finish a skeleton. Three pieces that are to be cycled at the
//! end can be cycled at any earlier time, wherever they lie then. So a word of 300 moves offers 300
//! different 3-cycles for the purpose, and some of those are short and cancel with their neighbours.

use super::beam::{self, Node, Shortlist};
use super::cycles::{Cycle, Cycles};
use super::orbit::Orbit;
use super::word::{Alphabet, Word, after};
use crate::group::{Perm, Point};
use crate::progress::Progress;

/// Costs are counted in these parts of a move.
const UNIT: usize = 8;

/// No insertion is expected to cancel more moves than this.
const MAX_SAVING: usize = 6;

/// The colour on each point at the end of a word, and the colour that belongs there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Colours {
    found: Vec<u32>,
    wanted: Vec<u32>,
}

impl Colours {
    fn unsolved(&self, orbit: &Orbit) -> Vec<usize> {
        orbit.firsts().filter(|&p| self.found[p] != self.wanted[p]).collect()
    }

    /// No 3-cycle may improve on one or two unsolved pieces, such as a swap that needs two identical
    /// pieces to be swapped as well. So from there on, each sticker has a colour of its own.
    fn settled(mut self, orbit: &Orbit) -> Option<Self> {
        if self.wanted == orbit.colours && matches!(self.unsolved(orbit).len(), 1 | 2) {
            self.wanted = Vec::from_iter(0..self.found.len() as u32);
            for (sticker, place) in (0..).zip(orbit.places(&self.found)?) {
                self.found[usize::from(place)] = sticker;
            }
        }
        Some(self)
    }

    /// At most `most` of the 3-cycles that help most, each with how many pieces it leaves unsolved.
    fn useful_cycles(&self, orbit: &Orbit, most: usize) -> Vec<(usize, Cycle)> {
        let (unsolved, sides) = (self.unsolved(orbit), orbit.sides);
        let points = Vec::from_iter(unsolved.iter().flat_map(|&first| first..first + sides));
        let fits = |from: usize, to: usize| self.found[from] == self.wanted[to];
        let mut homes = vec![Vec::new(); self.found.len()];
        for &from in &points {
            homes[from].extend(points.iter().copied().filter(|&to| fits(from, to)).take(8));
        }
        // The first two ways solve two pieces and one. The last is for pieces twisted in place.
        let anywhere = Vec::from_iter(0..self.found.len());
        let cycles_by = |way: usize| {
            let mut useful = Shortlist::new(most);
            for &a in &unsolved {
                for &b in if way < 2 { &homes[a] } else { &points } {
                    for &c in [&homes[b], &points, &anywhere][way] {
                        let solved = [fits(a, b), fits(b, c), fits(c, a)].map(usize::from);
                        let is_repeat = solved == [1; 3] && a > b.min(c);
                        let [x, y, z] = [a, b, c].map(|p| p / sides);
                        if x != y && y != z && z != x && !is_repeat {
                            let spoilt = usize::from(fits(c, c));
                            let left = unsolved.len() + spoilt - solved.iter().sum::<usize>();
                            useful.offer(left, (left, [a, b, c].map(|p| p as Point)));
                        }
                    }
                }
            }
            Vec::from_iter(useful.into_sorted())
        };
        (0..3).map(cycles_by).find(|useful| !useful.is_empty()).unwrap_or_default()
    }
}

/// `word` with insertions, after which it solves the orbit of `cycles` from `colouring`. `None` if
/// the work is cancelled. The word must already put right the orbit's parity and total twist. For
/// each node of a beam that is `width` wide, about so many `tries` are made at each step.
pub fn solve(
    alphabet: &Alphabet,
    cycles: &Cycles,
    colouring: &[u32],
    word: Word,
    (width, tries): (usize, usize),
    progress: &dyn Progress,
) -> Option<Word> {
    let orbit = &cycles.orbit;
    // Long set-ups cancel over long stretches of the word, which takes more places to find.
    let tries = tries * (1 + (cycles.longest - cycles.shortest) / 24);
    let identity = Perm::identity(orbit.points.len());
    let (start, back) = (orbit.colours_in(colouring), after(identity.clone(), &word, &orbit.moves));
    let found = back.inverse().iter().map(|&from| start[usize::from(from)]).collect();
    let state = Colours { found, wanted: orbit.colours.clone() }.settled(orbit)?;
    let mut beam = vec![Node { word, state }];
    // An insertion solves two or three pieces, and about three of its moves cancel.
    let piece_cost = UNIT * (cycles.shortest.max(5) - 3) * 2 / 5;
    let estimate =
        |unsolved: usize| piece_cost * [0, 6, 6, 4].get(unsolved).unwrap_or(&(unsolved + 2));
    let expand = |number, Node { word, state }: &Node<Colours>, shortlist: &mut Shortlist<_>| {
        if state.found == state.wanted {
            return shortlist.offer(UNIT * word.len(), (number, None));
        }
        let useful = state.useful_cycles(orbit, (tries / (word.len() + 1)).max(tries.isqrt()));
        // Where the sticker that ends on each point lies at the time of the insertion.
        let (mut earlier, mut tried) = (identity.clone(), 0);
        for place in (0..=word.len()).rev() {
            let (left, right) = word.split_at(place);
            if let Some(&letter) = right.first() {
                earlier.apply(&orbit.moves[alphabet.inverses[usize::from(letter)]]);
            }
            for &(unsolved, cycle) in &useful {
                let cost = |length: usize| UNIT * (word.len() + length) + estimate(unsolved);
                let least = |length: usize| cost(length).saturating_sub(UNIT * MAX_SAVING);
                if !shortlist.admits(least(cycles.shortest)) {
                    continue;
                }
                let then = cycle.map(|p| earlier.at(p));
                let candidate = |variant: usize| (number, Some((cycle, place, then, variant)));
                if cycles.length(then) > cycles.shortest + 1 {
                    shortlist.offer(cost(cycles.length(then)), candidate(0));
                    continue;
                }
                for (variant, inserted) in cycles.variants(then).iter().enumerate() {
                    let saving = alphabet.saving(left, inserted) + alphabet.saving(inserted, right);
                    let saving = saving.min(inserted.len());
                    shortlist.offer(cost(inserted.len() - saving), candidate(variant));
                    tried += 2;
                }
            }
            tried += useful.len() + earlier.len() / 8;
            if tried >= tries {
                break;
            }
        }
    };
    let child = |node: &Node<Colours>, insertion: Option<(Cycle, usize, Cycle, usize)>| {
        let Some((cycle, place, then, variant)) = insertion else { return node.clone() };
        let (left, right) = node.word.split_at(place);
        let mut state = node.state.clone();
        for turn in 0..orbit.sides {
            let [a, b, c] = cycle.map(|p| orbit.turned(p.into(), turn));
            state.found.swap(a, b);
            state.found.swap(a, c);
        }
        let word = alphabet.join([left, &cycles.word(alphabet, then, variant), right]);
        Node { word, state: state.settled(orbit).expect("a 3-cycle keeps the pieces") }
    };
    while beam.first().filter(|_| !progress.cancelled())?.state.found != beam[0].state.wanted {
        beam = beam::step(&beam, width, expand, child);
    }
    Some(beam.swap_remove(0).word)
}
