//! A place in the search tree, and the moves from it that may still lead to a solution.
//!
//! The walker never turns the whole puzzle, only each view's few points, so a node costs the same
//! on a big cube as on a small one. Look-ups are the expense, and three things save them:
//!
//! - A depth rises by at most one a move, so a view that is far below the bound is not asked.
//! - The views with the greatest depths are asked first, and the others only about what survives.
//! - All of a node's entries are worked out before any is read, so that the cache misses overlap.

use super::database::PatternDatabases;
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::index::Entry;
use crate::solve::shapes::Shapes;
use crate::space::Space;

/// The depth of a state that a pruning table does not hold, and of one that it was not asked about.
const UNKNOWN: usize = usize::MAX / 2;

/// A state to solve, and all that guides the search for it.
pub struct SearchInputs<'a> {
    pub space: &'a Space,
    pub canonical: &'a Canonical,
    pub shapes: Option<&'a Shapes>,
    pub databases: &'a PatternDatabases,
    /// The colouring of each goal.
    pub goals: &'a [Vec<u32>],
    pub state: &'a Perm,
}

/// One node of the current path.
#[derive(Clone)]
struct Node {
    /// The state in each view.
    states: Vec<Perm>,
    /// For each view, a number that its depth does not exceed.
    ceilings: Vec<usize>,
    /// The cost of the moves that have led here.
    spent: usize,
    /// The number of the shape, where there is a graph of them.
    shape: usize,
    /// Which moves keep the path in canonical form.
    canonical: Vec<bool>,
    /// The moves that are still to be tried, the next one last.
    children: Vec<usize>,
}

#[derive(Clone)]
pub struct Walker<'a> {
    problem: &'a SearchInputs<'a>,
    stack: Vec<Node>,
    path: Vec<usize>,
    /// How many nodes it has expanded.
    pub nodes: u64,
    scratch: Scratch,
}

/// Room that each expansion uses afresh.
#[derive(Clone, Default)]
struct Scratch {
    /// A state in each view.
    states: Vec<Perm>,
    views: Vec<usize>,
    /// For each effect of one view, its entry once that is worked out.
    entries: Vec<Option<Option<Entry>>>,
}

impl<'a> Walker<'a> {
    /// A walker at the problem's state, and a lower bound on its depth. `None` if the state is not
    /// in some pruning table or not among the shapes, and so has no solution.
    pub fn new(problem: &'a SearchInputs<'a>) -> Option<(Self, usize)> {
        let mut states = Vec::new();
        let mut ceilings = Vec::new();
        for (database, view) in &problem.databases.views {
            let state = view.see(problem.state)?;
            ceilings.push(database.depth(database.entry(&state)?));
            states.push(state);
        }
        let shape = (problem.shapes).map_or(Some(0), |shapes| shapes.of(problem.state))?;
        let distance = (problem.shapes).map_or(0, |shapes| shapes.distances[shape] as usize);
        let bound = ceilings.iter().copied().fold(distance, usize::max);
        let walker = Self {
            problem,
            path: Vec::new(),
            nodes: 0,
            scratch: Scratch { states: states.clone(), ..Scratch::default() },
            stack: vec![Node {
                states,
                ceilings,
                spent: 0,
                shape,
                canonical: problem.canonical.openings(),
                children: Vec::new(),
            }],
        };
        Some((walker, bound))
    }

    /// After how many nodes to read the clock, as a power of two. On the biggest puzzles the first
    /// node after each move takes many milliseconds.
    pub fn nodes_per_check(&self) -> u64 {
        if self.problem.space.degree() < 2000 { 64 } else { 1 }
    }

    /// The moves from the start to here.
    pub fn path(&self) -> &[usize] {
        &self.path
    }

    /// The cost of those.
    pub fn spent(&self) -> usize {
        self.stack[self.path.len()].spent
    }

    pub fn space(&self) -> &'a Space {
        self.problem.space
    }

    /// Goes to the end of `path`, whose moves must be allowed.
    pub fn go_to(&mut self, path: &[usize]) {
        let shared = self.path.iter().zip(path).take_while(|(a, b)| a == b).count();
        self.path.truncate(shared);
        path[shared..].iter().for_each(|&turn| self.descend(turn));
    }

    pub fn ascend(&mut self) {
        self.path.pop();
    }

    pub fn descend(&mut self, turn: usize) {
        let problem = self.problem;
        let depth = self.path.len();
        self.path.push(turn);
        if self.stack.len() == depth + 1 {
            self.stack.push(self.stack[depth].clone());
        }
        let (above, below) = self.stack.split_at_mut(depth + 1);
        let (parent, child) = (&above[depth], &mut below[0]);
        for (i, (database, view)) in problem.databases.views.iter().enumerate() {
            child.states[i].assign(&parent.states[i], &view.effects[view.effect_of[turn]]);
            child.ceilings[i] =
                if database.has_unit_steps { parent.ceilings[i] + 1 } else { UNKNOWN };
        }
        let next = (problem.shapes).and_then(|shapes| shapes.graph.next(parent.shape, turn));
        child.shape = next.unwrap_or(0);
        child.spent = parent.spent + usize::from(problem.space.cost(turn));
        problem.canonical.follow(&self.path, &parent.canonical, &mut child.canonical);
    }

    /// The next of the moves that [`Walker::expand`] found here.
    pub fn next_child(&mut self) -> Option<usize> {
        self.stack[self.path.len()].children.pop()
    }

    /// Finds the moves with which a goal might be reached at the cost `remaining`.
    pub fn expand(&mut self, remaining: usize) {
        self.nodes += 1;
        self.list_allowed(remaining);
        let node = &mut self.stack[self.path.len()];
        let scratch = &mut self.scratch;
        let views = &self.problem.databases.views;
        let cost = |turn: usize| usize::from(self.problem.space.cost(turn));
        scratch.views.clear();
        for (i, (database, _)) in views.iter().enumerate() {
            let ceiling = &mut node.ceilings[i];
            if *ceiling + 1 >= remaining {
                let entry = database.entry(&node.states[i]);
                *ceiling = entry.map_or(UNKNOWN, |entry| database.depth(entry));
            }
            if *ceiling + 1 >= remaining || !database.has_unit_steps {
                scratch.views.push(i);
            }
        }
        (scratch.views).sort_unstable_by_key(|&i| std::cmp::Reverse(node.ceilings[i]));
        for &i in &scratch.views {
            if node.children.is_empty() {
                break;
            }
            let (database, view) = &views[i];
            scratch.entries.clear();
            scratch.entries.resize(view.effects.len(), None);
            for effect in node.children.iter().map(|&turn| view.effect_of[turn]) {
                scratch.entries[effect].get_or_insert_with(|| {
                    scratch.states[i].assign(&node.states[i], &view.effects[effect]);
                    database.entry(&scratch.states[i])
                });
            }
            node.children.retain(|&turn| {
                let entry = scratch.entries[view.effect_of[turn]].flatten();
                entry.is_some_and(|entry| cost(turn) + database.depth(entry) <= remaining)
            });
        }
    }

    /// Lists the canonical moves that are not blocked, and leave the shape near enough to a goal's.
    fn list_allowed(&mut self, remaining: usize) {
        let SearchInputs { space, shapes, .. } = *self.problem;
        let whole = (shapes.is_none() && space.blocking.is_some()).then(|| self.whole_state());
        let node = &mut self.stack[self.path.len()];
        let cost = |turn: usize| usize::from(space.cost(turn));
        let is_allowed = |turn: usize| match (shapes, &whole) {
            (Some(shapes), _) => (shapes.graph.next(node.shape, turn))
                .is_some_and(|next| cost(turn) + shapes.distances[next] as usize <= remaining),
            (None, Some(state)) => space.allows(state, turn),
            (None, None) => true,
        };
        let turns = (0..space.moves.len()).rev().filter(|&turn| cost(turn) <= remaining);
        node.children.clear();
        (node.children).extend(turns.filter(|&turn| node.canonical[turn] && is_allowed(turn)));
    }

    fn whole_state(&self) -> Perm {
        let mut state = self.problem.state.clone();
        (self.path.iter()).for_each(|&turn| state.apply(&self.problem.space.moves[turn]));
        state
    }

    /// Whether one more move reaches a goal. Nearly always the first few stickers say that it does
    /// not.
    pub fn is_solved_by(&self, last: usize) -> bool {
        let SearchInputs { space, state, .. } = *self.problem;
        let turns = || self.path.iter().chain([&last]);
        let has_colours = |goal: &Vec<u32>| {
            state.iter().zip(&space.colours).all(|(&place, &colour)| {
                let end = turns().fold(place, |p, &turn| space.moves[turn].at(p));
                goal[usize::from(end)] == colour
            })
        };
        (!space.goal_subgroups.is_empty() || self.problem.goals.iter().any(has_colours))
            && space.is_goal(&self.whole_state().then(&space.moves[last]))
    }
}
