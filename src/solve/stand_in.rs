//! Another puzzle whose solutions solve the one that is asked about, and which may have a better chain.
//!
//! For a step it is the whole puzzle, so a step never takes more moves than that. For a definition
//! with the structure of a built-in it is that built-in, whose chain is tuned. Where costs leave a puzzle
//! without its tuned chain, it is the same puzzle without them.

use std::sync::Arc;

use super::method::Question;
use super::phases;
use super::recognise::Match;
use crate::catalog::Recipe;
use crate::group::Perm;
use crate::puzzle::{Options, Task};
use crate::store::Subject;

pub struct StandIn {
    pub subject: Subject,
    asked: Arc<Task>,
    /// The whole puzzle, if only a step of it is asked for.
    whole: Option<Arc<Task>>,
    /// The built-in puzzle that the whole one is, if it comes from a definition.
    builtin: Option<Match>,
}

/// The puzzle of `asked` with these `options`.
fn with_options(asked: &Subject, options: Options) -> Option<Subject> {
    let recipe = Recipe { puzzle: asked.recipe.puzzle.clone(), options };
    let task = recipe.task().ok()?.into();
    Some(Subject { recipe: recipe.into(), task, label: String::new() })
}

/// The puzzle of `asked` without its costs, if only that has a tuned chain.
fn without_costs(asked: &Subject) -> Option<Subject> {
    if asked.recipe.options.cost.is_none() || phases::tuned(asked).is_some() {
        return None;
    }
    let plain = with_options(asked, Options { cost: None, ..asked.recipe.options.clone() })?;
    Some(plain).filter(|plain| phases::tuned(plain).is_some())
}

impl StandIn {
    pub fn find(asked: &Subject) -> Option<Self> {
        let mut whole = None;
        if asked.task.is_step() {
            whole = Some(with_options(asked, asked.task.options_of_the_whole())?);
        }
        let whole = without_costs(whole.as_ref().unwrap_or(asked)).or(whole);
        let builtin = Match::find(whole.as_ref().unwrap_or(asked));
        let subject = builtin.as_ref().map(|found| &found.subject).or(whole.as_ref())?.clone();
        let whole = whole.map(|whole| whole.task);
        Some(Self { subject, asked: asked.task.clone(), whole, builtin })
    }

    /// Whether it has more to solve than the puzzle that is asked about.
    pub fn is_larger(&self) -> bool {
        self.whole.is_some()
    }

    /// Answers `question` with the solution that `solve` finds for the stand-in's state. `None` also
    /// where the pieces that a step ignores cannot be solved, or are not known.
    pub fn solve(
        &self,
        question: Question,
        solve: impl FnOnce(&Perm) -> Option<Vec<usize>>,
    ) -> Option<Vec<usize>> {
        let state = match &self.whole {
            Some(whole) => whole.state(question.held?).ok()?,
            None => question.state.clone(),
        };
        let solution = match &self.builtin {
            Some(builtin) => builtin.moves(&state, &solve(&builtin.state(&state)?)?)?,
            None => solve(&state)?,
        };
        let Some(whole) = &self.whole else { return Some(solution) };
        let mut moves = self.asked.same_turns(question.held?, whole, &solution)?;
        self.asked.end_at_a_goal(question.state, &mut moves).then_some(moves)
    }
}
