//! States as rows of bytes, and their hashes.
//!
//! A row has each slot's label in [`SlotLabels`]. Each label has a random key in each slot, and a
//! row's hash is the exclusive or of its slots' keys.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::group::{Perm, Point, orbit_ids};
use crate::space::{Pieces, SlotLabels, Space};

/// The most goals that a subgroup is spelt out as. A larger one only merges the labels it mixes.
const MAX_GOALS: usize = 1 << 12;

/// The most keys, which take 8 bytes each.
const MAX_KEYS: usize = 1 << 18;

pub struct Labels {
    labels: SlotLabels,
    /// The points of each slot.
    pub slots: Vec<Range<usize>>,
    /// For each slot, the key of each label of its orbit.
    keys: Vec<Vec<u64>>,
    /// Every row that a goal has.
    pub goals: Vec<Vec<u8>>,
}

/// Each trade of the space's cosets as the colour that each of `colours` becomes.
fn trades(space: &Space, colours: &[usize]) -> Vec<Vec<usize>> {
    let Some(cosets) = &space.cosets else { return Vec::new() };
    let colour = |block: usize| colours[usize::from(cosets.blocks[block][0])];
    let recolouring = |trade: &Perm| {
        let mut images = Vec::from_iter(0..colours.len());
        (0..).zip(trade.iter()).for_each(|(from, &to)| images[colour(from)] = colour(to.into()));
        images
    };
    cosets.trades.generators().iter().map(recolouring).collect()
}

/// The colourings of all the goals, unless those of a subgroup are too many.
fn every_goal(space: &Space, colours: &[usize]) -> Option<Vec<Vec<usize>>> {
    let closure = |goal: &Perm, neighbours: &dyn Fn(&[usize]) -> Vec<Vec<usize>>| {
        let mut all = IndexSet::from([goal.arrange(colours)]);
        let mut done = 0;
        while let Some(next) = all.get_index(done).map(|row| neighbours(row)) {
            all.extend(next);
            done += 1;
            if all.len() > MAX_GOALS {
                return None;
            }
        }
        Some(all)
    };
    let trades = trades(space, colours);
    let mut goals = Vec::new();
    for goal in &space.goals {
        let traded = |row: &[usize], trade: &Vec<usize>| row.iter().map(|&c| trade[c]).collect();
        goals.extend(closure(goal, &|row| trades.iter().map(|t| traded(row, t)).collect())?);
    }
    for group in &space.goal_subgroups {
        let moves = group.subgroup.generators();
        goals.extend(closure(&group.goal, &|row| moves.iter().map(|m| m.arrange(row)).collect())?);
    }
    Some(goals)
}

/// Coarser colours, in which all goals of one subgroup or coset look alike, and the goals in those.
fn merged(space: &Space) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut colours = Pieces::new(space).colours;
    for group in &space.goal_subgroups {
        let homes = group.goal.inverse();
        let ids = orbit_ids(space.degree(), group.subgroup.generators());
        for (&home, &first) in homes.iter().zip(&ids) {
            let [a, b] = [home, homes.at(first)].map(|p: Point| colours[usize::from(p)]);
            colours.iter_mut().filter(|colour| **colour == a).for_each(|colour| *colour = b);
        }
    }
    let goals = space.goals.iter().chain(space.goal_subgroups.iter().map(|group| &group.goal));
    let goals = goals.map(|goal| goal.arrange(&colours)).collect();
    (colours, goals)
}

impl Labels {
    /// `None` if an orbit has more than 256 colours, or the keys would take too much room.
    pub fn new(space: &Space) -> Option<Self> {
        let pieces = Pieces::new(&space.without_cosets());
        let (colours, goals) = match every_goal(space, &pieces.colours) {
            Some(goals) => (pieces.colours.clone(), goals),
            None => merged(space),
        };
        let labels = SlotLabels::new(&pieces, &colours);
        let slots = pieces.ranges;
        let sizes = Vec::from_iter(slots.iter().map(|sides| labels.radix(sides.start)));
        let is_small =
            sizes.iter().all(|&size| size <= 256) && sizes.iter().sum::<usize>() <= MAX_KEYS;
        if !is_small || !labels.tell_all_sides() {
            return None;
        }
        let numbered =
            |point: usize| ((labels.orbits[point], colours[point]), labels.of_sticker[point] as u8);
        let numbers = FxHashMap::from_iter((0..colours.len()).map(numbered));
        let row = |goal: &Vec<usize>| {
            let label = |first: usize| numbers.get(&(labels.orbits[first], goal[first])).copied();
            slots.iter().map(|sides| label(sides.start)).collect()
        };
        let goals = goals.iter().map(row).collect::<Option<_>>()?;
        let mut rng = fastrand::Rng::with_seed(0);
        let keys = sizes.iter().map(|&size| (0..size).map(|_| rng.u64(..)).collect()).collect();
        Some(Self { labels, slots, keys, goals })
    }

    /// The row of `state`. `None` if it has a piece where no move can take it.
    pub fn row(&self, state: &Perm) -> Option<Vec<u8>> {
        let is_in_orbits = state.arrange(&self.labels.orbits) == self.labels.orbits;
        is_in_orbits.then(|| self.labels.row(state).into_iter().map(|label| label as u8).collect())
    }

    pub fn hash(&self, row: &[u8]) -> u64 {
        row.iter().zip(&self.keys).fold(0, |hash, (&label, keys)| hash ^ keys[usize::from(label)])
    }

    /// For each label that `slot` can hold, what it becomes as its first point goes to `place` in
    /// slot `target`, and how that changes the hash.
    pub fn moved(
        &self,
        slot: usize,
        target: usize,
        place: Point,
    ) -> impl Iterator<Item = (u8, u64)> {
        let sides_on = (self.slots[target].end - usize::from(place)) % self.slots[slot].len();
        let new_first = self.slots[slot].start + sides_on;
        self.keys[slot].iter().enumerate().map(move |(label, key)| {
            let first = self.labels.of_sticker[self.labels.sticker(new_first, label)] as u8;
            (first, key ^ self.keys[target][usize::from(first)])
        })
    }
}
