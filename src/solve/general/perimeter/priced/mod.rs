//! The perimeter of a space with costs. Filter `n` has the states that cost at most `n` to solve.
//!
//! The search goes by [`Steps`], so it never sees a free move: a Square-1 has 14 ways on from a position,
//! and not 23 moves of which one counts. A solution is *unfolded* into moves afterwards.

mod search;
mod unfolding;

use rayon::prelude::*;
pub use search::PricedRules;

use super::filter::{Filling, Writer};
use super::steps::{Order, Step, Steps, as_bytes};
use crate::group::Perm;
use crate::progress::Progress;
use crate::space::{Folding, Pieces, Space};

/// The most pairs of steps, and the most things that free moves may do to one shape.
const MAX_PAIRS: usize = 1 << 19;
const MAX_KEEPERS: usize = 64;

/// Threads share at least so many branches.
const BRANCHES: usize = 256;

/// The moves of the random walk that shows which stickers tell where others lie.
const WALK: usize = 2000;

pub struct Priced {
    folding: Folding,
    /// The keepers of each class, as bytes.
    keepers: Vec<Vec<Box<[u8]>>>,
    forwards: Steps,
    backwards: (Steps, Order),
    /// The stickers that are followed. A *row* has the place of each.
    watched: Vec<usize>,
    /// Whether each of those has a colour of its own.
    are_all_alone: bool,
    /// A random number for each of those in each place, and for each class. A hash is a sum of them.
    keys: Vec<u64>,
    class_keys: Vec<u64>,
    /// The goals, folded, each after its class.
    goals: Vec<(usize, Perm)>,
    /// At most how many positions lie within each cost.
    pub sizes: Vec<f64>,
}

/// The stickers to follow. One whose colour `is_alone` is left out if the place of an earlier such sticker
/// tells its own all along a random walk, as a corner's first side does. A wrong guess only lets more
/// nodes pass a filter.
fn watched(space: &Space, is_alone: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut rng, mut walk) = (fastrand::Rng::with_seed(1), vec![Perm::identity(space.degree())]);
    for _ in 0..WALK {
        walk.extend(space.after(&walk[walk.len() - 1], &[rng.usize(..space.moves.len())]));
    }
    let tells = |first: usize, second: usize| {
        let mut places = [None; 256];
        walk.iter().all(|s| *places[usize::from(s[first])].get_or_insert(s[second]) == s[second])
    };
    let mut watched = Vec::new();
    for point in 0..space.degree() {
        if !is_alone(point) || !watched.iter().any(|&p| is_alone(p) && tells(p, point)) {
            watched.push(point);
        }
    }
    watched
}

/// The sequences into which the threads cut those of `order` that start in `class`, with their costs.
/// Only those that cost less than `open` are made longer.
fn branches(steps: &Steps, order: &Order, class: usize, open: usize) -> Vec<(Vec<u32>, usize)> {
    let mut all = vec![(Vec::<u32>::new(), 0)];
    while all.len() < BRANCHES && all.iter().any(|(_, cost)| *cost < open) {
        for (path, cost) in std::mem::take(&mut all) {
            if cost >= open {
                all.push((path, cost));
                continue;
            }
            for &step in order.after(&path, class) {
                all.push(([&path[..], &[step]].concat(), cost + steps.get(step).cost));
            }
        }
    }
    all
}

impl Order {
    fn after(&self, path: &[u32], class: usize) -> &[u32] {
        path.last().map_or(&self.openings[class], |&last| &self.follows[last as usize])
    }
}

impl Priced {
    /// `None` if the space is too large, if a move lacks its inverse, or if its goals are not listed.
    pub fn new(space: &Space) -> Option<Self> {
        let is_bandaged = space.blocking.is_some() && !space.is_folded();
        if !(1..=256).contains(&space.degree()) || !space.has_listed_goals() || is_bandaged {
            return None;
        }
        let folding = Folding::new(space)?;
        let classes = &folding.classes;
        let steps = classes.iter().flat_map(|class| &class.moves);
        let pairs: usize = steps.map(|step| classes[step.to].moves.len()).sum();
        if pairs > MAX_PAIRS || classes.iter().any(|class| class.keepers.len() > MAX_KEEPERS) {
            return None;
        }
        let goals = space.goals.iter().map(|goal| folding.fold(goal));
        let goals: Vec<_> = goals.collect::<Option<_>>()?;
        let undone = Steps::new(classes, true);
        let order = undone.best_order(classes);
        let starts = Vec::from_iter(goals.iter().map(|(class, _)| *class));
        let (mut sizes, mut sum) = (undone.counts(&order, &starts, |_| 1.0), goals.len() as f64);
        for size in &mut sizes {
            sum += *size;
            *size = sum;
        }

        let (colours, forwards) = (Pieces::new(space).colours, Steps::new(classes, false));
        let is_alone = |point: usize| colours.iter().filter(|&&c| c == colours[point]).count() == 1;
        let watched = watched(space, is_alone);
        let keys = |seed: usize, count: usize| {
            let mut rng = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed as u64).u64(..));
            Vec::from_iter((0..count).map(|_| rng.u64(..)))
        };
        Some(Self {
            keepers: classes.iter().map(|c| c.keepers.iter().map(as_bytes).collect()).collect(),
            forwards,
            are_all_alone: watched.iter().all(|&point| is_alone(point)),
            backwards: (undone, order),
            keys: watched.iter().flat_map(|&point| keys(colours[point], space.degree())).collect(),
            class_keys: keys(usize::MAX, classes.len()),
            watched,
            folding,
            goals,
            sizes,
        })
    }

    /// The hash of the state of `class` that `images` make of `row`.
    #[inline(always)]
    fn hash(&self, row: &[u8], images: &[u8], class: usize) -> u64 {
        let each = row.iter().zip(self.keys.chunks_exact(images.len()));
        let keys = each.map(|(&place, keys)| keys[usize::from(images[usize::from(place)])]);
        keys.fold(self.class_keys[class], u64::wrapping_add)
    }

    /// The hash of the position that `step` makes of `row`. `spare` is room for a row.
    #[inline(always)]
    fn hash_after(&self, row: &[u8], step: &Step, spare: &mut [u8]) -> u64 {
        if self.keepers[step.to].len() == 1 {
            return self.hash(row, &step.images, step.to);
        }
        step.apply(row, spare);
        self.hash_of_position(&spare[..row.len()], step.to)
    }

    /// One hash for all the states that the keepers of `class` make of `row`.
    fn hash_of_position(&self, row: &[u8], class: usize) -> u64 {
        let keepers = &self.keepers[class];
        if !self.are_all_alone {
            return keepers.iter().map(|k| self.hash(row, k, class)).fold(0, u64::wrapping_add);
        }
        // Where no stickers are alike, the least of the rows stands for all.
        let mut least = &keepers[0];
        for keeper in &keepers[1..] {
            let mut pairs = row.iter().map(|&p| (keeper[usize::from(p)], least[usize::from(p)]));
            if pairs.find(|(own, other)| own != other).is_some_and(|(own, other)| own < other) {
                least = keeper;
            }
        }
        self.hash(row, least, class)
    }

    /// The row of `start` after `path`, and room for those of `more` further steps.
    fn rows(&self, start: &Perm, steps: &Steps, path: &[u32], more: usize) -> Vec<u8> {
        let mut state = start.clone();
        path.iter().for_each(|&step| state.apply(&steps.get(step).perm));
        let mut rows = Vec::from_iter(self.watched.iter().map(|&point| state[point] as u8));
        rows.resize((more + 1) * self.watched.len(), 0);
        rows
    }

    /// Adds the states within `radius`, on all threads if the work `is_shared`. False if that is cancelled.
    pub fn fill(
        &self,
        filling: &Filling,
        radius: usize,
        is_shared: bool,
        progress: &dyn Progress,
    ) -> bool {
        let (steps, order) = &self.backwards;
        let open = radius.saturating_sub(self.folding.space.greatest_cost().into());
        let mut tasks = Vec::new();
        for (class, goal) in &self.goals {
            let all = branches(steps, order, *class, if is_shared { open } else { 0 });
            // The states on the way to the branches are few, and a task adds them again.
            let deepest = all.iter().map(|(_, cost)| *cost).max().unwrap_or(0);
            tasks.push((*class, goal, Vec::new(), deepest));
            tasks.extend(all.into_iter().map(|(path, cost)| (*class, goal, path, radius - cost)));
        }
        let add = |writer: &mut Writer,
                   (class, goal, path, left): &(usize, &Perm, Vec<u32>, usize)| {
            let mut rows = self.rows(goal, steps, path, *left);
            let end = path.last().map_or(*class, |&last| steps.get(last).to);
            self.add_below(writer, &mut rows, (end, order.after(path, *class)), *left, progress);
            if is_shared {
                progress.advance(1);
            }
        };
        if is_shared {
            let stage = format!("finding the states within a cost of {radius}");
            progress.begin(&stage, tasks.len() as u64, "branches");
            tasks.par_iter().with_max_len(16).for_each_init(|| filling.writer(), add);
        } else {
            let mut writer = filling.writer();
            tasks.iter().for_each(|task| add(&mut writer, task));
        }
        !progress.cancelled()
    }

    /// Adds the position of the first of `rows`, which is in `class`, and all that lie within the cost
    /// `left` by one of the steps `next`.
    fn add_below(
        &self,
        writer: &mut Writer,
        rows: &mut [u8],
        (class, next): (usize, &[u32]),
        left: usize,
        progress: &dyn Progress,
    ) {
        let ((steps, order), (row, later)) =
            (&self.backwards, rows.split_at_mut(self.watched.len()));
        writer.add(self.hash_of_position(row, class));
        if left == 0 || left > 2 && progress.cancelled() {
            return;
        }
        for &number in next {
            let step @ Step { cost, to, .. } = steps.get(number);
            if *cost == left {
                writer.add(self.hash_after(row, step, later));
            } else if *cost < left {
                step.apply(row, later);
                self.add_below(
                    writer,
                    later,
                    (*to, &order.follows[number as usize]),
                    left - cost,
                    progress,
                );
            }
        }
    }
}
