//! The perimeter of a space with costs. Filter `n` has the states that cost at most `n` to solve.
//!
//! The search goes by [`Steps`], so it never sees a free move: a Square-1 has 14 ways on from a position,
//! and not 23 moves of which one counts. A solution is *unfolded* into moves afterwards.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::filter::{Filling, Filter, Writer};
use super::steps::{Order, Step, Steps, as_bytes};
use crate::canonical::{Canonical, Pair};
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::ida::{self, Cut, Iteration, Tree};
use crate::solve::method::{Found, Outcome};
use crate::space::{Folding, Pieces, ShapeClass, Space};

/// The most pairs of steps, and the most things that free moves may do to one shape.
const MAX_PAIRS: usize = 1 << 19;
const MAX_KEEPERS: usize = 64;

/// Threads share at least so many branches, and a search asks whether to stop once in so many nodes.
const BRANCHES: usize = 256;
const POLL: u64 = 1024;

/// The moves of the random walk that shows which stickers tell where others lie.
const WALK: usize = 2000;

pub struct Priced {
    space: Space,
    classes: Vec<ShapeClass>,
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

/// All that free moves make of `state`.
fn plateau(space: &Space, state: &Perm) -> IndexSet<Perm> {
    let (mut all, mut next) = (IndexSet::from([state.clone()]), 0);
    while let Some(state) = all.get_index(next).cloned() {
        let free = (0..space.moves.len()).filter(|&turn| space.cost(turn) == 0);
        all.extend(free.filter_map(|turn| space.after(&state, &[turn])));
        next += 1;
    }
    all
}

/// The class of `state`, and a state of its plateau that has the first shape of that.
fn fold(space: &Space, classes: &[ShapeClass], state: &Perm) -> Option<(usize, Perm)> {
    let firsts = IndexSet::<_>::from_iter(classes.iter().map(|class| space.layout(&class.state)));
    let mut all = plateau(space, state).into_iter();
    all.find_map(|state| Some((firsts.get_index_of(&space.layout(&state))?, state)))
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
        let classes = Folding::new(space)?.classes;
        let steps = classes.iter().flat_map(|class| &class.moves);
        let pairs: usize = steps.map(|step| classes[step.to].moves.len()).sum();
        if pairs > MAX_PAIRS || classes.iter().any(|class| class.keepers.len() > MAX_KEEPERS) {
            return None;
        }
        let goals = space.goals.iter().map(|goal| fold(space, &classes, goal));
        let goals: Vec<_> = goals.collect::<Option<_>>()?;
        let undone = Steps::new(&classes, true);
        let order = undone.best_order(&classes);
        let starts = Vec::from_iter(goals.iter().map(|(class, _)| *class));
        let (mut sizes, mut sum) = (undone.counts(&order, &starts, |_| 1.0), goals.len() as f64);
        for size in &mut sizes {
            sum += *size;
            *size = sum;
        }

        let (colours, forwards) = (Pieces::new(space).colours, Steps::new(&classes, false));
        let is_alone = |point: usize| colours.iter().filter(|&&c| c == colours[point]).count() == 1;
        let watched = watched(space, is_alone);
        let keys = |seed: usize, count: usize| {
            let mut rng = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed as u64).u64(..));
            Vec::from_iter((0..count).map(|_| rng.u64(..)))
        };
        Some(Self {
            space: space.clone(),
            keepers: classes.iter().map(|c| c.keepers.iter().map(as_bytes).collect()).collect(),
            forwards,
            are_all_alone: watched.iter().all(|&point| is_alone(point)),
            backwards: (undone, order),
            keys: watched.iter().flat_map(|&point| keys(colours[point], space.degree())).collect(),
            class_keys: keys(usize::MAX, classes.len()),
            watched,
            classes,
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
        let open = radius.saturating_sub(self.space.greatest_cost().into());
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

/// The sequences of steps that a search goes through.
pub struct PricedRules {
    priced: Arc<Priced>,
    order: Order,
}

impl PricedRules {
    /// The sequences for one solution, or for a list that has these `rules`.
    pub fn new(priced: Arc<Priced>, rules: Option<&Canonical>) -> Self {
        let Priced { space, classes, forwards, .. } = &*priced;
        let turns = |step: &Step| {
            let is_it =
                |&t: &usize| space.moves[t] == step.perm && step.cost == usize::from(space.cost(t));
            Vec::from_iter((0..space.moves.len()).filter(is_it))
        };
        let order = match rules {
            None => forwards.best_order(classes),
            Some(_) if space.has_free_moves() => forwards.order(|_, _| true),
            Some(rules) => forwards.order(|first, second| {
                let may_follow = |a: usize, b: usize| match rules.pair(a, b) {
                    Pair::Cancels | Pair::Merges(_) => false,
                    Pair::Commutes => b >= a,
                    Pair::Unrelated => true,
                };
                let seconds = turns(second);
                turns(first).iter().any(|&a| seconds.iter().any(|&b| may_follow(a, b)))
            }),
        };
        Self { priced, order }
    }

    /// For each cost, about how many nodes a search looks up before it has come so far.
    pub fn counts(&self) -> Vec<f64> {
        let Self { priced, order } = self;
        let children = |step: u32| order.follows[step as usize].len() as f64;
        // The class of the solved shape has more steps than most, so another stands for all.
        let class = priced.classes.len() / 2;
        let mut counts = vec![1.0];
        let mut sum = order.openings[class].len() as f64;
        for count in priced.forwards.counts(order, &[class], children) {
            sum += count;
            counts.push(sum);
        }
        counts
    }

    /// Finds the first solution of `state` that has this `length`, or tells `each` of all that the
    /// `rules` allow. `None` if no moves give the state its shape.
    pub fn search(
        &self,
        filters: &[Arc<Filter>],
        state: &Perm,
        length: usize,
        (rules, each): (&Canonical, Option<Found>),
        progress: &dyn Progress,
    ) -> Option<Outcome> {
        let Priced { space, classes, forwards, .. } = &*self.priced;
        let (class, root) = fold(space, classes, state)?;
        let unfold = |path: &[usize], found: &mut dyn FnMut(&[usize]) -> ControlFlow<()>| {
            let (mut folded, mut stops) = (root.clone(), Vec::new());
            for Step { perm, cost, .. } in path.iter().map(|&step| &forwards.all[step]) {
                folded.apply(perm);
                stops.push((*cost, plateau(space, &folded)));
            }
            let is_list = each.is_some();
            let mut unfolding = Unfolding { space, rules, is_list, path: Vec::new(), found };
            _ = unfolding.extend(state, &stops, &rules.openings());
        };
        let list = |path: &[usize]| {
            unfold(path, &mut |moves| {
                each.inspect(|each| each(moves));
                ControlFlow::Continue(())
            });
        };
        let tree = Sequences { rules: self, filters, class, root: &root };
        let mut outcome =
            ida::deepen(&tree, length..=length, each.map(|_| &list as Found), progress);
        if let Some(path) = outcome.solutions.pop() {
            unfold(&path, &mut |moves| {
                outcome.solutions.push(moves.to_vec());
                ControlFlow::Break(())
            });
        }
        Some(outcome)
    }
}

/// Finds the moves that go through some positions.
struct Unfolding<'a> {
    space: &'a Space,
    rules: &'a Canonical,
    /// Whether the rules hold for the whole. Otherwise they hold only within each run of free moves.
    is_list: bool,
    path: Vec<usize>,
    found: &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>,
}

impl Unfolding<'_> {
    /// Goes on from `state` with an `allowed` move. Each of `stops` has a cost, and the states of a position.
    fn extend(
        &mut self,
        state: &Perm,
        stops: &[(usize, IndexSet<Perm>)],
        allowed: &[bool],
    ) -> ControlFlow<()> {
        let space = self.space;
        if stops.is_empty() && space.is_goal(state) {
            return (self.found)(&self.path);
        }
        let mut turns = Vec::from_iter((0..allowed.len()).filter(|&turn| allowed[turn]));
        turns.sort_by_cached_key(|&turn| space.cost(turn) == 0);
        for turn in turns {
            let Some(next) = space.after(state, &[turn]) else { continue };
            let cost = usize::from(space.cost(turn));
            let later = match stops {
                _ if cost == 0 => stops,
                [(own, states), later @ ..] if *own == cost && states.contains(&next) => later,
                _ => continue,
            };
            self.path.push(turn);
            let mut after = self.rules.openings();
            if self.is_list || cost == 0 {
                self.rules.follow(&self.path, allowed, &mut after);
            }
            self.extend(&next, later, &after)?;
            self.path.pop();
        }
        ControlFlow::Continue(())
    }
}

/// The sequences of steps from one folded state. A branch is their first steps, with their cost.
struct Sequences<'a> {
    rules: &'a PricedRules,
    filters: &'a [Arc<Filter>],
    class: usize,
    root: &'a Perm,
}

type Branch = (Vec<u32>, usize);

impl Tree for Sequences<'_> {
    type Branch = Branch;

    fn cut(&self, length: usize, _: Cut<Branch>) -> Cut<Branch> {
        let PricedRules { priced, order } = self.rules;
        let inside = self.filters.len() + usize::from(priced.space.greatest_cost());
        let branches = branches(&priced.forwards, order, self.class, length.saturating_sub(inside));
        Cut { is_shared: branches.len() >= BRANCHES, branches, nodes: 0 }
    }

    fn search(&self, iteration: &Iteration<Branch>) {
        let priced = &*self.rules.priced;
        while let Some((branch, (path, cost))) = iteration.take() {
            let (left, path, children) = (iteration.length - cost, path.clone(), Vec::new());
            let mut rows = priced.rows(self.root, &priced.forwards, &path, left);
            let mut walk = Walk { tree: self, iteration, branch, path, children, nodes: 0 };
            let is_over = iteration.is_over_for(branch) || walk.below(&mut rows, left).is_break();
            iteration.count(walk.nodes);
            if is_over {
                break;
            }
        }
    }
}

/// The depth-first search of one branch.
struct Walk<'a> {
    tree: &'a Sequences<'a>,
    iteration: &'a Iteration<'a, Branch>,
    branch: usize,
    path: Vec<u32>,
    /// The children of each node of the path, with their hashes.
    children: Vec<(u32, u64)>,
    nodes: u64,
}

impl Walk<'_> {
    /// Searches on from the first of `rows`, for the cost `left`.
    fn below(&mut self, rows: &mut [u8], left: usize) -> ControlFlow<()> {
        let Sequences { rules: PricedRules { priced, order }, filters, class, .. } = *self.tree;
        self.nodes += 1;
        if left == 0 && self.is_solved() {
            self.iteration
                .found(self.branch, self.path.iter().map(|&step| step as usize).collect());
        }
        if (left == 0 || self.nodes.is_multiple_of(POLL)) && self.iteration.is_over_for(self.branch)
        {
            return ControlFlow::Break(());
        }
        let ((row, later), first) = (rows.split_at_mut(priced.watched.len()), self.children.len());
        // All hashes are worked out before any is tested, so that their cache misses overlap.
        for &number in order.after(&self.path, class) {
            let step @ Step { cost, .. } = priced.forwards.get(number);
            if *cost <= left {
                let mut hash = 0;
                if let Some(filter) = filters.get(left - cost) {
                    hash = priced.hash_after(row, step, later);
                    filter.reader().fetch(hash);
                }
                self.children.push((number, hash));
            }
        }
        for place in first..self.children.len() {
            let (number, hash) = self.children[place];
            let step @ Step { cost, .. } = priced.forwards.get(number);
            if filters.get(left - cost).is_none_or(|filter| filter.reader().may_have(hash)) {
                step.apply(row, later);
                self.path.push(number);
                self.below(later, left - cost)?;
                self.path.pop();
            }
        }
        self.children.truncate(first);
        ControlFlow::Continue(())
    }

    /// Whether the path leads to the position of a goal. A filter may let a wrong one pass.
    fn is_solved(&self) -> bool {
        let (priced, mut end) = (&self.tree.rules.priced, self.tree.root.clone());
        self.path.iter().for_each(|&step| end.apply(&priced.forwards.get(step).perm));
        plateau(&priced.space, &end).iter().any(|state| priced.space.is_goal(state))
    }
}
