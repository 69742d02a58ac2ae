//! The depth-first search through the steps of a space with costs.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::unfolding::{Unfolding, plateau};
use super::{BRANCHES, Priced, branches};
use crate::canonical::{Canonical, Pair};
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::general::perimeter::filter::Filter;
use crate::solve::general::perimeter::steps::{Order, Step};
use crate::solve::ida::{self, Cut, Iteration, Tree};
use crate::solve::method::{Found, Outcome};
use crate::space::Folding;

/// A search asks whether to stop once in so many nodes.
const POLL: u64 = 1024;

/// The sequences of steps that a search goes through.
pub struct PricedRules {
    priced: Arc<Priced>,
    order: Order,
}

impl PricedRules {
    /// The sequences for one solution, or for a list that has these `rules`.
    pub fn new(priced: Arc<Priced>, rules: Option<&Canonical>) -> Self {
        let Priced { folding: Folding { space, classes, .. }, forwards, .. } = &*priced;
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
        let class = priced.folding.classes.len() / 2;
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
        let Priced { folding, forwards, .. } = &*self.priced;
        let ((class, root), space) = (folding.fold(state)?, &folding.space);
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
        let inside = self.filters.len() + usize::from(priced.folding.space.greatest_cost());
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
        let space = &priced.folding.space;
        plateau(space, &end).iter().any(|state| space.is_goal(state))
    }
}
