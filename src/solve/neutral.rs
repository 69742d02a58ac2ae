//! Solving a step in any colour: the best of what the step's own method finds for each rotation.
//!
//! The six crosses share the one table of the cross, so no table of all edges is needed.

use std::sync::{Arc, OnceLock};

use super::error::{Result, SolveError};
use super::method::{Found, Method, Outcome, Request};
use crate::canonical::Canonical;
use crate::catalog::Recipe;
use crate::group::Perm;
use crate::progress::Progress;
use crate::puzzle::{Lister, RotatedStep, Task};
use crate::store::Subject;

/// The different steps that the colours of `subject` are rotations of. There is one, unless the
/// moves are not the same for all colours, and none unless any colour counts.
pub fn parts(subject: &Subject) -> Vec<Subject> {
    let mut parts: Vec<Subject> = Vec::new();
    for RotatedStep { task, .. } in subject.task.rotated_steps() {
        if !parts.iter().any(|part| Arc::ptr_eq(&part.task, task)) {
            let (puzzle, options) = (subject.recipe.puzzle.clone(), task.options().clone());
            let recipe = Recipe { puzzle, options }.into();
            parts.push(Subject { recipe, task: task.clone(), label: String::new() });
        }
    }
    parts
}

struct Part {
    task: Arc<Task>,
    method: Arc<dyn Method>,
    /// The rules of a list, in the numbers of this part's moves.
    lister: OnceLock<Lister>,
}

pub struct Neutral {
    task: Arc<Task>,
    parts: Vec<Part>,
}

impl Neutral {
    /// Each of the [`parts`] of `subject` has its method in `methods`.
    pub fn new(subject: &Subject, methods: Vec<Arc<dyn Method>>) -> Self {
        let part = |(part, method): (Subject, _)| Part {
            task: part.task,
            method,
            lister: OnceLock::new(),
        };
        let parts = parts(subject).into_iter().zip(methods).map(part).collect();
        Self { task: subject.task.clone(), parts }
    }

    fn colours(&self) -> impl Iterator<Item = (&RotatedStep, &Part)> {
        self.task.rotated_steps().iter().filter_map(|step| {
            Some((step, self.parts.iter().find(|part| Arc::ptr_eq(&part.task, &step.task))?))
        })
    }

    /// For each state, what all colours together find within the length of `request`.
    fn best(
        &self,
        states: &[&Perm],
        request: Request,
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        let whole = Vec::from_iter(states.iter().map(|state| self.task.whole_perm(state)));
        let mut best = vec![Err(SolveError::Unreachable); states.len()];
        for (step, part) in self.colours() {
            // A search is asked for one length after another, so its first solution is a shortest.
            let is_open = |number: &usize| {
                self.is_instant(request)
                    || !self.is_exact()
                    || !best[*number].as_ref().is_ok_and(is_solved)
            };
            let rotated = |number: usize| Some((number, step.state(&whole[number])?));
            let rotated = Vec::from_iter((0..states.len()).filter(is_open).filter_map(rotated));
            let asked = Vec::from_iter(rotated.iter().map(|(_, state)| state));
            let outcomes = part.method.solve_each(&asked, request, progress).into_iter();
            let outcomes = outcomes.map(|outcome| Ok(outcome?.priced(part.task.moving_space())));
            for ((number, _), outcome) in rotated.iter().zip(outcomes) {
                let known = std::mem::replace(&mut best[*number], Err(SolveError::Unreachable));
                best[*number] = match (known, outcome.map(|own| renumbered(own, step))) {
                    (Err(SolveError::Unreachable), only) | (only, Err(SolveError::Unreachable)) => {
                        only
                    }
                    (Err(error), _) | (_, Err(error)) => Err(error),
                    (Ok(a), Ok(b)) => Ok(better(a, b)),
                };
            }
        }
        best
    }
}

fn is_solved(outcome: &Outcome) -> bool {
    !outcome.solutions.is_empty()
}

fn renumbered(mut outcome: Outcome, step: &RotatedStep) -> Outcome {
    outcome.solutions.iter_mut().flatten().for_each(|turn| *turn = step.moves[*turn]);
    outcome
}

/// The outcome with the shorter solution, and with the bound that holds for both.
fn better(a: Outcome, b: Outcome) -> Outcome {
    let (lower_bound, nodes) = (a.lower_bound.min(b.lower_bound), a.nodes + b.nodes);
    let length = |outcome: &Outcome| outcome.length().unwrap_or(usize::MAX);
    Outcome { lower_bound, nodes, ..if length(&b) < length(&a) { b } else { a } }
}

impl Method for Neutral {
    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        if self.is_instant(request) || !self.is_exact() {
            return self.best(&[state], request, progress).swap_remove(0);
        }
        // All colours are searched to one length, since one of them may be far shorter than the rest.
        let (mut length, mut nodes) = (request.lower_bound, 0);
        loop {
            let bounded = Request { max_length: Some(length), lower_bound: length, ..request };
            let outcome = self.best(&[state], bounded, progress).swap_remove(0)?;
            nodes += outcome.nodes;
            length = length.max(outcome.lower_bound as usize);
            if is_solved(&outcome) || length > request.longest() || progress.cancelled() {
                return Ok(Outcome { lower_bound: length as u32, nodes, ..outcome });
            }
        }
    }

    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        _: &Canonical,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let (whole, mut nodes) = (self.task.whole_perm(state), Err(SolveError::Unreachable));
        for (step, part) in self.colours() {
            let Some(state) = step.state(&whole) else {
                continue;
            };
            let rules = &part.lister.get_or_init(|| Lister::new(part.task.clone())).rules;
            let found =
                |turns: &[usize]| found(&Vec::from_iter(turns.iter().map(|&t| step.moves[t])));
            match part.method.enumerate(&state, length, rules, &found, progress) {
                Err(SolveError::Unreachable) => {}
                more => nodes = Ok(nodes.unwrap_or(0) + more?),
            }
        }
        nodes
    }

    fn is_exact(&self) -> bool {
        self.parts.iter().all(|part| part.method.is_exact())
    }

    fn is_instant(&self, request: Request) -> bool {
        self.parts.iter().all(|part| part.method.is_instant(request))
    }

    fn expect(&self, states: u64, request: Request, progress: &dyn Progress) -> Result<()> {
        self.colours().try_for_each(|(_, part)| part.method.expect(states, request, progress))
    }

    fn solve_each(
        &self,
        states: &[&Perm],
        request: Request,
        progress: &dyn Progress,
    ) -> Vec<Result<Outcome>> {
        if self.is_instant(request) {
            return self.best(states, request, progress);
        }
        states.iter().map(|state| self.solve(state, request, progress)).collect()
    }
}
