//! A phase of a pass with its tables: how a beam reads, moves and scores its states.
//!
//! A state is a value for each coordinate. Its score is a sum of depths, which is no lower bound, since
//! one move may lower several. It only says which states are the more promising.

use std::sync::Arc;

use indexmap::IndexMap;

use super::phase::{BeamPhase, Labelling};
use crate::coord::{Coordinate, PhaseMoves};
use crate::group::{Perm, Point};
use crate::prune::{Child, ClaimedCoordinate, Parent, ProductTable};
use crate::solve::phases::ready::{follows, mask};
use crate::solve::phases::real_puzzle::Word;

/// A state from which no moves reach a goal has at least this score, and no other has.
pub const HOPELESS: u32 = 1 << 23;

/// The most that any other depth adds to a score.
const MOST_POINTS: u32 = HOPELESS / 64;

/// The most ways to relabel a state.
const MAX_LABELLINGS: usize = 1 << 14;

/// Counts the pairs of neighbours in which two subsets differ.
pub struct Differences {
    /// The two, each with its place among the phase's coordinates.
    subsets: [(usize, Arc<Coordinate>); 2],
    /// For each of the two and each byte of its value, a bit for each pair that those pieces are in.
    pairs: Box<[[[u64; 256]; 3]; 2]>,
    /// Where the two differ when they are solved: nowhere, unless one lists the other pieces.
    solved: u64,
}

impl Differences {
    /// Each of `neighbours` is a bit of the first of `subsets`, and one of the second.
    pub fn new(places: &[usize], subsets: &[Arc<Coordinate>], neighbours: &[[usize; 2]]) -> Self {
        let pairs_of = |side: usize, value: u64| -> u64 {
            neighbours.iter().zip(0..).map(|(pair, bit)| (value >> pair[side] & 1) << bit).sum()
        };
        let of_byte =
            |side, i| std::array::from_fn(|byte| pairs_of(side, (byte as u64) << (8 * i)));
        // A subset has its homes in its lowest bits.
        let [first, second] = [0, 1].map(|n| pairs_of(n, (1 << subsets[n].homes().len()) - 1));
        Self {
            subsets: [0, 1].map(|n| (places[n], subsets[n].clone())),
            pairs: Box::new([0, 1].map(|side| [0, 1, 2].map(|i| of_byte(side, i)))),
            solved: first ^ second,
        }
    }

    #[inline(always)]
    fn count(&self, first: u32, second: u32) -> u8 {
        let pairs_of = |side: usize, value: u32| -> u64 {
            let bytes = self.pairs[side].iter().zip(value.to_le_bytes());
            bytes.map(|(pairs, byte)| pairs[usize::from(byte)]).sum()
        };
        (pairs_of(0, first) ^ pairs_of(1, second) ^ self.solved).count_ones() as u8
    }

    /// Gives each of `children` its count after its move, as its depth.
    fn measure(&self, nodes: &[u32], children: &mut [Child]) {
        let [(a, first), (b, second)] = &self.subsets;
        let (first, second) = first.formula().zip(second.formula()).expect("both are subsets");
        for child in children {
            let (node, turn) = (&nodes[child.node as usize..], usize::from(child.turn));
            child.depth = self.count(first.stepper(node[*a])(turn), second.stepper(node[*b])(turn));
        }
    }
}

/// One term of a score.
pub enum Term {
    Table(Box<ProductTable>),
    Differences(Differences),
}

impl Term {
    /// Makes `found` the depths of the states in `values`, each of which has so many.
    fn depths(&self, values: &[u32], width: usize, found: &mut Vec<Child>) {
        found.clear();
        let states = (0..values.len() as u32).step_by(width);
        found.extend(states.map(|state| Child::new(state, 0, u8::MAX)));
        match self {
            Self::Table(table) => table.screen(values, found),
            Self::Differences(differences) => {
                let [(a, _), (b, _)] = differences.subsets;
                for (child, state) in found.iter_mut().zip(values.chunks_exact(width)) {
                    child.depth = differences.count(state[a], state[b]);
                }
            }
        }
    }

    /// The least depth after one move from `depth`. A move may mend any number of differences.
    fn least_after(&self, depth: u8) -> u8 {
        match self {
            Self::Table(_) => depth.saturating_sub(1),
            Self::Differences(_) => 0,
        }
    }
}

/// What one move makes of some states, and the room to work that out in.
#[derive(Default)]
pub struct Brood {
    /// For each child, the number of its parent and its move.
    pub origins: Vec<(u32, u8)>,
    pub scores: Vec<u32>,
    children: Vec<Child>,
    /// For each term and each parent, the least that the term adds to a child's score.
    least: Vec<u32>,
}

pub struct ScoredPhase {
    pub phase: BeamPhase,
    coordinates: Vec<ClaimedCoordinate>,
    /// The stickers that each coordinate reads.
    homes: Vec<Vec<Point>>,
    /// Each term, and what each of its depths adds to the score.
    terms: Vec<(Term, [u32; 256])>,
    /// For each move, and last for none, a bit for each move that may follow.
    pub follows: Vec<u64>,
    /// The number of each move's inverse.
    pub inverses: Vec<u8>,
    /// The identity is first.
    pub labellings: Vec<Labelling>,
}

impl ScoredPhase {
    /// `terms` has one for each of the phase's scores.
    pub fn new(phase: BeamPhase, coordinates: Vec<ClaimedCoordinate>, terms: Vec<Term>) -> Self {
        // With squares, depths of 3 and 3 are better than 0 and 5.
        let power = if phase.is_balanced { 2 } else { 1 };
        let points = phase.scores.iter().map(|score| {
            std::array::from_fn(|depth| match depth as u8 {
                u8::MAX => HOPELESS,
                depth => (u32::from(depth).pow(power) * score.weight).min(MOST_POINTS),
            })
        });
        let terms = terms.into_iter().zip(points).collect();
        let slots = &phase.small.cube.puzzle.space.slots;
        let follows = follows(&PhaseMoves::new(slots, &phase.moves, Vec::new()).space);
        let homes = coordinates.iter().map(|claimed| claimed.coordinate.homes()).collect();
        let inverse = |m: &Perm| phase.moves.iter().position(|other| m.then(other).is_identity());
        let inverses = phase.moves.iter().map(|m| inverse(m).expect("it has all powers") as u8);
        let (inverses, labellings) = (inverses.collect(), Vec::new());
        let mut scored = Self { phase, coordinates, homes, terms, follows, inverses, labellings };
        scored.labellings = scored.find_labellings();
        let needed = scored.needed_moves();
        scored.follows.iter_mut().for_each(|moves| *moves &= needed);
        scored
    }

    fn coordinates(&self) -> impl Iterator<Item = &Coordinate> {
        self.coordinates.iter().map(|claimed| &*claimed.coordinate)
    }

    /// How many values a state has.
    pub fn width(&self) -> usize {
        self.coordinates.len()
    }

    /// One labelling for each way in which the coordinates can see the solved cube.
    fn find_labellings(&self) -> Vec<Labelling> {
        let space = &self.phase.small.cube.puzzle.space;
        let keys = |perm: &Perm| Vec::from_iter(self.coordinates().map(|c| c.key(perm)));
        let plain = Labelling { perm: Perm::identity(space.degree()), word: Word::new() };
        let mut found = IndexMap::from([(keys(&plain.perm), plain)]);
        let mut number = 0;
        while number < found.len() && found.len() < MAX_LABELLINGS {
            for next in &self.phase.relabel {
                let perm = found[number].perm.then(&next.perm);
                let word = [&found[number].word[..], &next.word].concat();
                found.entry(keys(&perm)).or_insert(Labelling { perm, word });
            }
            number += 1;
        }
        found.into_values().collect()
    }

    /// A bit for each move that is not another in disguise. On a 6x6x6, `3Dw2` is `3Uw2` and a
    /// rotation, so it adds nothing where that rotation keeps the goal.
    fn needed_moves(&self) -> u64 {
        let (puzzle, moves) = (&self.phase.small.cube.puzzle, &self.phase.moves);
        let keeps_goal = |rotation: &&Perm| {
            let mut values = Vec::new();
            self.read(rotation, &self.labellings[0], &mut rotation.to_vec(), &mut values);
            self.scores(&values) == [0]
        };
        let rotations = Vec::from_iter(puzzle.rotations[1..].iter().filter(keeps_goal));
        mask(moves.len(), |turn| {
            rotations.iter().all(|rotation| !moves[..turn].contains(&moves[turn].then(rotation)))
        })
    }

    /// Adds the values of `state` under `labelling` to `values`, unless no moves take that to a goal.
    /// `labelled` is a state to work in.
    pub fn read(
        &self,
        state: &[Point],
        labelling: &Labelling,
        labelled: &mut [Point],
        values: &mut Vec<u32>,
    ) -> bool {
        let known = values.len();
        for (coordinate, homes) in self.coordinates().zip(&self.homes) {
            for &home in homes {
                labelled[usize::from(home)] = state[usize::from(labelling.perm.at(home))];
            }
            let Some(value) = coordinate.value(labelled) else {
                values.truncate(known);
                return false;
            };
            values.push(value);
        }
        true
    }

    /// Makes `after` the values of each of `moves`, which is a state among `before` and a move.
    pub fn step(&self, before: &[u32], moves: &[(u32, u8)], after: &mut Vec<u32>) {
        let width = self.width();
        after.resize(moves.len() * width, 0);
        for (place, coordinate) in self.coordinates().enumerate() {
            let mut after = after.chunks_exact_mut(width);
            for family in moves.chunk_by(|a, b| a.0 == b.0) {
                let value = before[family[0].0 as usize * width + place];
                let children = family.iter().zip(&mut after);
                if let Some(formula) = coordinate.formula() {
                    let step = formula.stepper(value);
                    children.for_each(|(child, after)| after[place] = step(child.1.into()));
                } else {
                    let steps = &coordinate.steps()[value as usize * coordinate.moves..];
                    children.for_each(|(child, after)| after[place] = steps[usize::from(child.1)]);
                }
            }
        }
    }

    /// The scores of the states that have these `values`.
    pub fn scores(&self, values: &[u32]) -> Vec<u32> {
        let (mut scores, mut found) = (vec![0; values.len() / self.width()], Vec::new());
        for (term, points) in &self.terms {
            term.depths(values, self.width(), &mut found);
            for (score, child) in scores.iter_mut().zip(&found) {
                *score += points[usize::from(child.depth)];
            }
        }
        scores
    }

    /// Makes `brood` the children of the states in `values` whose scores are at most `most`. `turns`
    /// has a bit for each move of each state.
    ///
    /// A child starts with the least score that it could have, which each term then corrects. Most are
    /// past `most` after a term or two, and so take no further look-ups.
    pub fn expand(
        &self,
        values: &[u32],
        turns: impl Iterator<Item = u64>,
        most: u32,
        brood: &mut Brood,
    ) {
        let Brood { origins, scores, children, least } = brood;
        let (width, parents) = (self.width(), values.len() / self.width());
        least.clear();
        for (term, points) in &self.terms {
            term.depths(values, width, children);
            least.extend(
                children.iter().map(|own| points[usize::from(term.least_after(own.depth))]),
            );
        }
        origins.clear();
        scores.clear();
        children.clear();
        for (parent, turns) in turns.enumerate() {
            let score: u32 = least[parent..].iter().step_by(parents).sum();
            if score <= most {
                let node = (parent * width) as u32;
                Parent { node, left: 0, turns }.branch(children, |child| child);
                origins.resize(children.len(), (parent as u32, 0));
                scores.resize(children.len(), score);
            }
        }
        for ((term, points), least) in self.terms.iter().zip(least.chunks_exact(parents)) {
            match term {
                Term::Table(table) => table.measure(values, children),
                Term::Differences(differences) => differences.measure(values, children),
            }
            let mut kept = 0;
            for place in 0..children.len() {
                let (child, parent) = (children[place], origins[place].0);
                let score =
                    scores[place] + points[usize::from(child.depth)] - least[parent as usize];
                children[kept] = child;
                origins[kept] = (parent, child.turn);
                scores[kept] = score;
                kept += usize::from(score <= most);
            }
            children.truncate(kept);
        }
        origins.truncate(children.len());
        scores.truncate(children.len());
    }
}
