//! The moves that a metric and a list of turns allow, and what each costs.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexMap;
use num_integer::gcd;
use rustc_hash::FxHashMap;

use super::costs::Costs;
use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::frames::MAX_SYMMETRIES;
use super::moves::{MAX_POWERS, Move, read_list};
use super::options::{Metric, Options};
use super::turn::Turn;
use crate::canonical::commute;
use crate::group::{Perm, closure};
use crate::notation::excerpt;

/// The moves of a task.
#[derive(Default)]
pub(super) struct Chosen {
    /// No two have the same permutation.
    pub moves: Vec<Move>,
    pub costs: Vec<u8>,
    /// The moves from which the metric makes all of `moves`.
    pub generators: Vec<Move>,
    /// Moves are known by a hash, since the permutations of the largest cube take 100 MB.
    numbers: FxHashMap<blake3::Hash, usize>,
}

/// The turns that `options` list, or else those of the puzzle. The metric makes the moves of them.
pub(super) fn units(puzzle: &Puzzle, options: &Options) -> Result<Vec<Move>, PuzzleError> {
    let Some(list) = &options.moves else {
        let turns = puzzle.model.turns(options.metric.has_slices()).into_iter();
        return Ok(turns
            .map(|turn| Move { turn: Arc::new(turn.into_owned()), steps: 1 })
            .collect());
    };
    let refusal = |why: String| PuzzleError::option(OptionName::Moves, why);
    let units = read_list(puzzle, list).map_err(refusal)?;
    let can_block = !puzzle.fused.is_empty() || !puzzle.illegal.is_empty();
    match units.iter().find(|unit| can_block && unit.is_sequence()) {
        Some(unit) => Err(refusal(format!(
            "{} cannot be one move, since each of its turns can be blocked",
            excerpt(&unit.turn.name)
        ))),
        None => Ok(units),
    }
}

/// The moves of `options`, with these `costs`.
pub(super) fn choose(
    puzzle: &Puzzle,
    options: &Options,
    costs: &Costs,
) -> Result<Chosen, PuzzleError> {
    let (mut chosen, metric) = (Chosen::default(), options.metric);
    let mut count = 0usize;
    for Move { turn, steps: unit } in units(puzzle, options)? {
        let order = turn.order();
        let least = gcd(order, unit);
        let multiples = match metric {
            _ if metric.has_powers() => 1..order / least,
            Metric::Listed => 1..2,
            _ => 1..3,
        };
        count = count.saturating_add((multiples.end - 1) as usize);
        if count > MAX_POWERS {
            let name = excerpt(&turn.name);
            let message = format!(
                "the powers of {name} take the moves past the limit of {MAX_POWERS}; use qtm, or \
                 fewer moves"
            );
            return Err(PuzzleError::option(OptionName::Metric, message));
        }
        let mut is_new = false;
        for multiple in multiples {
            let steps = match multiple {
                _ if metric.has_powers() => multiple * least,
                1 => unit,
                _ => -unit,
            };
            let power = Move { turn: Arc::clone(&turn), steps: turn.reduce(steps) };
            let perm = power.perm(puzzle);
            let cost = costs.of(&power, &perm);
            is_new |= power.steps != 0 && chosen.add(power, &perm, cost);
        }
        if is_new {
            let steps = match metric {
                _ if metric.has_powers() => least,
                Metric::Listed => unit,
                _ => unit.abs(),
            };
            if metric.has_powers() {
                chosen.generators.retain(|g| g.turn.name != turn.name || g.steps % steps != 0);
            }
            chosen.generators.push(Move { turn, steps });
        }
    }
    if metric == Metric::Axial {
        chosen.join_axes(puzzle)?;
    }
    Ok(chosen)
}

impl Chosen {
    /// Takes the move `m`, which does `perm`, and says whether no earlier one does. Of two such the
    /// cheaper stays, and else one that has a name of its own.
    fn add(&mut self, m: Move, perm: &Perm, cost: u8) -> bool {
        match self.numbers.entry(blake3::hash(bytemuck::cast_slice(&perm[..]))) {
            Entry::Vacant(entry) => {
                entry.insert(self.moves.len());
                self.moves.push(m);
                self.costs.push(cost);
                true
            }
            Entry::Occupied(entry) => {
                let number = *entry.get();
                let rating = |m: &Move, cost: u8| (cost, m.is_sequence(), m.steps != 1);
                if rating(&m, cost) < rating(&self.moves[number], self.costs[number]) {
                    (self.moves[number], self.costs[number]) = (m, cost);
                }
                false
            }
        }
    }

    /// The numbers of the moves of each layer, axis by axis.
    ///
    /// The turns of one axis commute with the same rotations. Where no rotation shows an axis, they
    /// commute with the same turns.
    fn axes(&self, puzzle: &Puzzle) -> Vec<Vec<Vec<usize>>> {
        let mut layers = IndexMap::<&str, (&Turn, Vec<usize>)>::new();
        for (number, m) in self.moves.iter().enumerate() {
            if !m.is_sequence() && !m.turn.rotation {
                layers.entry(&m.turn.name).or_insert((&m.turn, Vec::new())).1.push(number);
            }
        }
        let degree = puzzle.degree();
        let rotations = closure(degree, &puzzle.rotations, MAX_SYMMETRIES).unwrap_or_default();
        let turns = Vec::from_iter(layers.values().map(|(turn, _)| turn.perm(degree)));
        let mut axes = IndexMap::<_, Vec<_>>::new();
        for ((turn, numbers), perm) in layers.into_values().zip(&turns) {
            let commuting = |others: &[Perm]| {
                let places = 0..others.len();
                Vec::from_iter(places.filter(|&n| commute(perm, turn.points(), &others[n])))
            };
            let about = commuting(&rotations);
            let key = if about.len() > 1 { Ok(about) } else { Err(commuting(&turns)) };
            axes.entry(key).or_default().push(numbers);
        }
        axes.into_values().collect()
    }

    /// Adds a move for each way to turn several layers of one axis. It costs as much as the dearest.
    fn join_axes(&mut self, puzzle: &Puzzle) -> Result<(), PuzzleError> {
        let refusal = |why: String| PuzzleError::option(OptionName::Metric, why);
        let is_inner = |m: &Move| m.moved_points().any(|p| puzzle.anchor.contains(&p));
        if !puzzle.fused.is_empty() && self.moves.iter().any(|m| !m.turn.rotation && is_inner(m)) {
            return Err(refusal("on a bandaged cube, axial takes only turns of the faces".into()));
        }
        let mut joint = Vec::new();
        for axis in self.axes(puzzle) {
            let mut ways = vec![Vec::new()];
            for layer in axis {
                for way in ways.clone() {
                    ways.extend(layer.iter().map(|&number| [&way[..], &[number]].concat()));
                }
                if joint.len() + ways.len() > MAX_POWERS {
                    return Err(refusal(format!(
                        "axial takes the moves past the limit of {MAX_POWERS}; list fewer"
                    )));
                }
            }
            ways.sort_by_cached_key(Vec::len);
            joint.extend(ways);
        }
        for way in joint.iter().filter(|way| way.len() > 1) {
            let turns = Vec::from_iter(way.iter().map(|&number| self.moves[number].clone()));
            let cost = way.iter().map(|&number| self.costs[number]).fold(0, u8::max);
            let together = Move::sequence(puzzle, &turns);
            let perm = together.perm(puzzle);
            if !perm.is_identity() {
                self.add(together, &perm, cost);
            }
        }
        Ok(())
    }
}
