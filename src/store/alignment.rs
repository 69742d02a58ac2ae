//! Recognising one table under two spellings.
//!
//! The moves `U,R` and `R,U` give spaces that number their moves differently. Two goals in either
//! order give spaces whose states count from different first goals. The depths are the same, so one
//! table serves both, once states and move numbers are translated.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::group::{Perm, Point};
use crate::space::{Blocking, Space};

/// Translates between a space that is asked about and the space of a table.
#[derive(Clone, Debug)]
pub struct Alignment {
    /// The goal that is the table's first, inverted. `None` if both spaces start from the same.
    rebase: Option<Perm>,
    /// For each of the table's moves, its number in the asked space.
    moves: Vec<usize>,
    /// For each move of the asked space, a move of the table that does the same.
    pub stored_moves: Vec<usize>,
}

/// A goal as the table sees it: the colour on each point, and where any blocks lie.
type Picture = (Vec<u32>, Option<Vec<Vec<Point>>>);

/// The pictures of all goals, sorted. Colours are numbered in the order in which they occur in the
/// goal `first`, whose own picture is returned too.
fn pictures(space: &Space, first: &Perm) -> (Picture, Vec<Picture>) {
    let mut numbers = FxHashMap::default();
    let mut picture = |goal: &Perm| {
        let number = |colour: u32| {
            let next = numbers.len() as u32;
            *numbers.entry(colour).or_insert(next)
        };
        let colours = space.colouring(goal).into_iter().map(number).collect();
        (colours, space.blocking.as_ref().map(|rule| rule.shape(goal)))
    };
    let own = picture(first);
    let mut all = Vec::from_iter(space.goals.iter().map(picture));
    all.sort_unstable();
    all.dedup();
    (own, all)
}

fn forbidden_places(space: &Space) -> Option<&[Vec<Point>]> {
    match &space.blocking {
        Some(Blocking::Forbidden { places, .. }) => Some(places),
        _ => None,
    }
}

impl Alignment {
    /// `None` unless a table of the space `stored` has the depths of the space `asked`.
    pub fn new(asked: &Space, stored: &Space) -> Option<Self> {
        if asked.slots != stored.slots
            || forbidden_places(asked) != forbidden_places(stored)
            || !asked.has_subgroups_of(stored)
        {
            return None;
        }
        let [own, theirs] = [asked, stored].map(|space| {
            let turns = space.distinct_moves().into_iter();
            FxHashMap::from_iter(turns.map(|turn| ((&space.moves[turn], space.layer(turn)), turn)))
        });
        let is_priced_alike = |(effect, &turn): (_, &usize)| {
            theirs.get(effect).is_some_and(|&same| stored.cost(same) == asked.cost(turn))
        };
        if own.len() != theirs.len() || !own.iter().all(is_priced_alike) {
            return None;
        }
        let number = |turn: usize| {
            let effect = (&stored.moves[turn], stored.layer(turn));
            // Of two moves with one effect, the one with the same number keeps its name.
            let is_same = turn < asked.moves.len()
                && effect == (&asked.moves[turn], asked.layer(turn))
                && asked.cost(turn) == stored.cost(turn);
            if is_same { Some(turn) } else { own.get(&effect).copied() }
        };
        let moves = (0..stored.moves.len()).map(number).collect::<Option<_>>()?;
        let stored_number = |turn| theirs.get(&(&asked.moves[turn], asked.layer(turn))).copied();
        let stored_moves = (0..asked.moves.len()).map(stored_number).collect::<Option<_>>()?;
        let wanted = pictures(stored, &stored.goals[0]);
        let first = asked.goals.iter().find(|goal| pictures(asked, goal) == wanted)?;
        if !first.is_identity() && !asked.has_listed_goals() {
            return None;
        }
        Some(Self { rebase: (!first.is_identity()).then(|| first.inverse()), moves, stored_moves })
    }

    /// The table's state for a state of the asked space.
    pub fn stored_state<'a>(&self, state: &'a Perm) -> Cow<'a, Perm> {
        self.rebase.as_ref().map_or(Cow::Borrowed(state), |rebase| Cow::Owned(rebase.then(state)))
    }

    /// The asked space's state for one of the table's.
    pub fn asked_state(&self, state: Perm) -> Perm {
        match &self.rebase {
            Some(rebase) => rebase.inverse().then(&state),
            None => state,
        }
    }

    /// The asked space's numbers for some of the table's moves.
    pub fn asked_moves(&self, mut moves: Vec<usize>) -> Vec<usize> {
        moves.iter_mut().for_each(|turn| *turn = self.moves[*turn]);
        moves
    }
}
