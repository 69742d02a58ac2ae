//! Shortening a solution by short cuts between the states that it passes.
//!
//! A breadth-first search spreads from all of those states at once. Where the searches from two of
//! them meet, there is a way between them, which may be shorter than the solution's own.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::word::Multiplier;
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::shapes::Shapes;

/// How many states one round visits. More find longer short cuts, and take longer.
const STATES: usize = 30_000;
const MAX_ROUNDS: usize = 6;

struct Node {
    state: Perm,
    shape: usize,
    /// After how many moves the solution passes the state that this one was reached from.
    origin: usize,
    /// The moves from there.
    moves: Vec<usize>,
}

/// A solution of `state` that is no longer than `solution`, whose moves must be legal.
pub fn shorten(
    state: &Perm,
    mut solution: Vec<usize>,
    shapes: &Shapes,
    multiplier: &Multiplier,
    progress: &dyn Progress,
) -> Vec<usize> {
    for _ in (0..MAX_ROUNDS).take_while(|_| !progress.cancelled()) {
        match round(state, &solution, shapes, multiplier) {
            Some(shorter) if shorter.len() < solution.len() => solution = shorter,
            _ => break,
        }
    }
    solution
}

fn round(
    state: &Perm,
    solution: &[usize],
    shapes: &Shapes,
    multiplier: &Multiplier,
) -> Option<Vec<usize>> {
    let space = multiplier.space;
    // For each place in the solution, the ways to it from earlier places.
    let mut cuts = vec![Vec::<(usize, Vec<usize>)>::new(); solution.len() + 1];
    let (mut nodes, mut known) = (Vec::<Node>::new(), FxHashMap::default());
    let mut visit = |nodes: &mut Vec<Node>, node: Node| match known
        .entry((node.shape, space.colouring(&node.state)))
    {
        Entry::Vacant(new) => {
            new.insert(nodes.len());
            nodes.push(node);
        }
        Entry::Occupied(met) => {
            let mut ends = [&node, &nodes[*met.get()]];
            ends.sort_by_key(|end| end.origin);
            let [a, b] = ends;
            if a.origin + a.moves.len() + b.moves.len() < b.origin {
                let way = a.moves.iter().copied().chain(multiplier.undoing(&b.moves));
                cuts[b.origin].push((a.origin, way.collect()));
            }
        }
    };
    let (mut state, mut shape) = (state.clone(), shapes.of(state)?);
    for origin in 0..=solution.len() {
        let node = Node { state: state.clone(), shape, origin, moves: Vec::new() };
        visit(&mut nodes, node);
        if let Some(&turn) = solution.get(origin) {
            state.apply(&space.moves[turn]);
            shape = shapes.graph.next(shape, turn)?;
        }
    }
    let mut from = 0;
    while from < nodes.len() && nodes.len() < STATES {
        for (turn, shape) in shapes.graph.edges(nodes[from].shape) {
            let parent = &nodes[from];
            let node = Node {
                state: parent.state.then(&space.moves[turn]),
                shape,
                origin: parent.origin,
                moves: [&parent.moves[..], &[turn]].concat(),
            };
            visit(&mut nodes, node);
        }
        from += 1;
    }

    // The shortest way to each place in turn.
    let mut best = vec![Vec::new()];
    for (place, cuts) in cuts.iter().enumerate().skip(1) {
        let ways = cuts.iter().map(|(from, way)| (*from, &way[..]));
        let ways = ways.chain([(place - 1, &solution[place - 1..place])]);
        let (from, way) = ways.min_by_key(|&(from, way)| Vec::len(&best[from]) + way.len())?;
        best.push([&best[from][..], way].concat());
    }
    Some(multiplier.word(&best.pop()?).moves)
}
