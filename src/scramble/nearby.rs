//! Whether a few moves solve a scramble, counted as the WCA counts them.
//!
//! The states near the solved one are kept, and a short search from the scramble looks for one of
//! them. A table could say it too, but a Square-1 has none, and a table's metric may be another.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::error::Result;
use crate::group::Perm;
use crate::puzzle::{Options, Task};
use crate::store::Subject;

pub struct Nearby {
    /// The whole puzzle in the half-turn metric.
    task: Task,
    /// Each move as the WCA counts them, in groups. Two of one group in a row are never needed.
    groups: Vec<Vec<Vec<usize>>>,
    /// The depth of each state within `radius` of solved, by its hash.
    depths: FxHashMap<u64, usize>,
    radius: usize,
}

/// A Square-1 has two groups: the slash, and the turns of the top, the bottom or both, as `(1,-3)`.
fn square1_groups(task: &Task) -> Vec<Vec<Vec<usize>>> {
    let named = |test: fn(&str) -> bool| {
        let turns = (0..task.moving_space().moves.len()).filter(|&turn| test(task.move_name(turn)));
        Vec::from_iter(turns.map(|turn| vec![turn]))
    };
    let tops = named(|name| name.ends_with(",0)"));
    let bottoms = named(|name| name.starts_with("(0,"));
    let both = tops.iter().flat_map(|top| bottoms.iter().map(|bottom| vec![top[0], bottom[0]]));
    vec![named(|name| name == "/"), [both.collect(), tops.clone(), bottoms.clone()].concat()]
}

impl Nearby {
    /// Gets ready for questions about up to `most` moves of `subject`'s puzzle.
    pub fn new(subject: &Subject, most: usize) -> Result<Self> {
        let task = Task::new(subject.recipe.puzzle.puzzle()?, Options::default())?;
        let groups = if task.puzzle().name == "square1" {
            square1_groups(&task)
        } else {
            (0..task.moving_space().moves.len()).map(|turn| vec![vec![turn]]).collect()
        };
        // This half of the search is done only once, so it is the larger.
        let radius = most.min(most / 2 + 1);
        let mut nearby = Self { task, groups, depths: FxHashMap::default(), radius };
        nearby.depths = nearby.distances(nearby.task.moving_space().goals.clone(), radius);
        Ok(nearby)
    }

    /// Whether at most so many `moves` solve `scramble`.
    pub fn solves(&self, scramble: &str, moves: usize) -> Result<bool> {
        let state = self.task.state(&self.task.read_scramble(scramble)?)?;
        let reached = self.distances(vec![state], moves.saturating_sub(self.radius));
        Ok(reached.iter().any(|(hash, distance)| {
            self.depths.get(hash).is_some_and(|depth| distance + depth <= moves)
        }))
    }

    /// The distance of each state within `radius` of `starts`, by its hash. If two states share a
    /// hash, that can only cost a sound scramble its place.
    fn distances(&self, starts: Vec<Perm>, radius: usize) -> FxHashMap<u64, usize> {
        let space = self.task.moving_space();
        let hash = |state: &Perm| FxBuildHasher.hash_one(space.key(state));
        let mut distances = FxHashMap::from_iter(starts.iter().map(|state| (hash(state), 0)));
        let mut level = Vec::from_iter(starts.into_iter().map(|state| (state, None)));
        for distance in 1..=radius {
            for (state, last_group) in std::mem::take(&mut level) {
                for group in (0..self.groups.len()).filter(|&group| Some(group) != last_group) {
                    for next in self.groups[group].iter().filter_map(|m| self.after(&state, m)) {
                        distances.entry(hash(&next)).or_insert_with(|| {
                            if distance < radius {
                                level.push((next, Some(group)));
                            }
                            distance
                        });
                    }
                }
            }
        }
        distances
    }

    /// `state` after `turns`, unless one is blocked. The turns of one move never block each other.
    fn after(&self, state: &Perm, turns: &[usize]) -> Option<Perm> {
        let space = self.task.moving_space();
        if !turns.iter().all(|&turn| space.allows(state, turn)) {
            return None;
        }
        let mut state = state.clone();
        turns.iter().for_each(|&turn| state.apply(&space.moves[turn]));
        Some(state)
    }
}

#[test]
fn a_square1_has_its_moves_counted_as_the_wca_does() {
    let recipe = crate::catalog::Recipe::new("square1", None, Options::default()).unwrap();
    let task = recipe.task().unwrap().into();
    let nearby = Nearby::new(&Subject { recipe: recipe.into(), task, label: String::new() }, 10);
    let nearby = nearby.unwrap();
    let moves = ["(1,0)", "/", "(-1,5)", "/", "(3,-3)", "/", "(-2,1)", "/", "(2,-4)", "/", "(1,3)"];
    for length in 1..=moves.len() {
        let scramble = moves[..length].join(" ");
        assert!(!nearby.solves(&scramble, length - 1).unwrap(), "{scramble}");
        assert!(nearby.solves(&scramble, length).unwrap(), "{scramble}");
    }
}
