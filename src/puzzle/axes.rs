//! One spelling for each turn of an axis, so that a list does not have `Rw M` beside `R`.
//!
//! An *axis* is here a set of moves that commute, and whose layers overlap, as those of `R`, `Rw` and
//! `M` do. Several products of them then have one effect. Its spelling is the one with the fewest
//! moves, and of those the first in the order of the moves. With costs, a cheaper one passes too.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::move_set::MoveSet;
use crate::group::{Point, orbit_ids};
use crate::sys::threads::lock;

/// The most points that are stored for the products of one axis. Longer products are let pass.
const MAX_STORED: usize = 1 << 23;

pub(super) struct Axes {
    /// The axis of each move, if it shares one with another layer.
    numbers: Vec<Option<usize>>,
    axes: Vec<Axis>,
}

struct Axis {
    moves: Vec<usize>,
    products: Mutex<Products>,
}

/// The products of some moves, as far as they have been asked for. Each is known by where it takes
/// one point of each orbit, which says all about a product of moves that commute.
#[derive(Default)]
struct Products {
    start: Vec<Point>,
    spellings: FxHashMap<Vec<Point>, Vec<usize>>,
    /// Those with the most moves so far, in the order of their spellings.
    longest: Vec<Vec<Point>>,
    length: usize,
}

impl Axes {
    pub fn new(move_set: &MoveSet) -> Self {
        let moves = &move_set.moves;
        let mut axes = Self { numbers: vec![None; moves.len()], axes: Vec::new() };
        // Where moves can be blocked, one spelling may be legal and another not. A definition has no
        // geometry, and its moves that commute need not be layers of anything.
        if move_set.restrictions.is_some() || move_set.puzzle.model.net().is_none() {
            return axes;
        }
        let mut turns = Vec::<Vec<usize>>::new();
        for (number, m) in moves.iter().enumerate() {
            match turns.iter_mut().find(|turn| moves[turn[0]].turn.name == m.turn.name) {
                Some(turn) => turn.push(number),
                None => turns.push(vec![number]),
            }
        }
        while !turns.is_empty() {
            let mut axis = vec![turns.remove(0)];
            let mut is_moved = vec![false; move_set.puzzle.degree()];
            loop {
                let last = &moves[axis[axis.len() - 1][0]];
                last.turn.points().iter().for_each(|&p| is_moved[usize::from(p)] = true);
                let joins = |turn: &Vec<usize>| {
                    let commutes =
                        |&a: &usize| turn.iter().all(|&b| move_set.commute(&moves[a], &moves[b]));
                    moves[turn[0]].turn.points().iter().any(|&p| is_moved[usize::from(p)])
                        && axis.iter().flatten().all(commutes)
                };
                let Some(next) = turns.iter().position(joins) else { break };
                axis.push(turns.remove(next));
            }
            if axis.len() > 1 {
                let mut moves = axis.concat();
                moves.sort_unstable();
                moves.iter().for_each(|&number| axes.numbers[number] = Some(axes.axes.len()));
                axes.axes.push(Axis { moves, products: Mutex::default() });
            }
        }
        axes
    }

    /// The axis of the move with this number, if it shares one with another layer.
    pub fn of(&self, number: usize) -> Option<usize> {
        self.numbers[number]
    }

    /// Whether the moves of `run`, in any order, are the spelling of what they do to their `axis`.
    /// `R R` and `R' R'` are one spelling here, since they turn the same layer equally far.
    pub fn is_the_spelling(&self, move_set: &MoveSet, axis: usize, run: &[usize]) -> bool {
        let size = |number: usize| move_set.moves[number].turn.size();
        let points = |number: usize| move_set.moves[number].turn.points();
        let is_first_layer = |&number: &usize| {
            size(number) == size(run[0])
                && points(number).iter().all(|p| points(run[0]).contains(p))
        };
        // The turns of a single layer have rules of their own, whatever their names.
        if run[1..].iter().all(is_first_layer) {
            return true;
        }
        let Axis { moves, products } = &self.axes[axis];
        let mut products = lock(products);
        products.extend_to(run.len(), move_set, moves);
        let mut product = products.start.clone();
        for &number in run {
            let perm = move_set.moves[number].perm(&move_set.puzzle);
            product.iter_mut().for_each(|point| *point = perm.at(*point));
        }
        let cost = |run: &[usize]| run.iter().map(|&n| u32::from(move_set.costs[n])).sum::<u32>();
        products.spellings.get(&product).is_none_or(|spelling| {
            cost(spelling) > cost(run)
                || spelling.len() == run.len()
                    && amounts(move_set, spelling) == amounts(move_set, run)
        })
    }
}

/// How far `run` turns each layer.
fn amounts<'a>(move_set: &'a MoveSet, run: &[usize]) -> FxHashMap<&'a str, i64> {
    let mut amounts = FxHashMap::default();
    for m in run.iter().map(|&number| &move_set.moves[number]) {
        let amount = amounts.entry(m.turn.name.as_str()).or_insert(0);
        *amount = m.turn.reduce(*amount + m.steps);
    }
    amounts
}

impl Products {
    /// Finds the products of up to `length` of the `moves`.
    fn extend_to(&mut self, length: usize, move_set: &MoveSet, moves: &[usize]) {
        if self.length >= length {
            return;
        }
        let puzzle = &move_set.puzzle;
        let perms = Vec::from_iter(moves.iter().map(|&number| move_set.moves[number].perm(puzzle)));
        if self.spellings.is_empty() {
            self.start = orbit_ids(puzzle.degree(), &perms);
            self.start.sort_unstable();
            self.start.dedup();
            self.spellings.insert(self.start.clone(), Vec::new());
            self.longest.push(self.start.clone());
        }
        while self.length < length {
            for product in std::mem::take(&mut self.longest) {
                for (&number, perm) in moves.iter().zip(&perms) {
                    if self.spellings.len() * self.start.len() > MAX_STORED {
                        break;
                    }
                    let longer = Vec::from_iter(product.iter().map(|&point| perm.at(point)));
                    if !self.spellings.contains_key(&longer) {
                        let spelling = [&self.spellings[&product][..], &[number]].concat();
                        self.spellings.insert(longer.clone(), spelling);
                        self.longest.push(longer);
                    }
                }
            }
            self.length += 1;
        }
    }
}
