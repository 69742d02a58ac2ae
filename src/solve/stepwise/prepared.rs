//! A method that has been read and checked for one puzzle, and the same with its tables.

use std::sync::Arc;

use rayon::prelude::*;

use super::choices;
use super::step::{self, Step, TABLE_PATIENCE, Variant};
use crate::group::Perm;
use crate::notation::excerpt;
use crate::progress::Progress;
use crate::puzzle::{Alphabet, Held, Steps};
use crate::solve::chain_error::ChainError;
use crate::solve::error::Result;
use crate::solve::method::{Config, Method};
use crate::solve::phases::ChainFile;
use crate::store::Subject;

/// A method for one puzzle.
pub struct Stepwise {
    pub(super) subject: Subject,
    pub(super) file: ChainFile,
    pub(super) alphabet: Alphabet,
    pub(super) steps: Vec<Step>,
}

/// A method, with the table or the search of each variant of each step.
pub(super) struct Ready<'a> {
    pub method: &'a Stepwise,
    pub progress: &'a dyn Progress,
    pub searches: Vec<Vec<Arc<dyn Method>>>,
    /// For each step, those of the pieces that it looks ahead to. Only a search for shorter wholes has any.
    pub look_aheads: Vec<Vec<Arc<dyn Method>>>,
}

impl Stepwise {
    /// The method in `text`, unless one of its steps cannot follow the one before. With `any_colour`,
    /// its first step may be solved in any rotation. No table is loaded or built yet.
    pub fn new(
        subject: Subject,
        text: &str,
        any_colour: bool,
        named: &Steps,
        config: &Config,
    ) -> Result<Self> {
        let mut file = ChainFile::read(text)?;
        if !file.passes.is_empty() {
            return Err(ChainError::Syntax("a method can have no [[pass]]".into()).into());
        }
        if any_colour {
            file.phases[0].any_colour = Some(true);
        }
        // A step's limits are numbers of moves.
        let dearest = usize::from(subject.task.moving_space().greatest_cost());
        for phase in &mut file.phases {
            let limits = [&mut phase.max_length, &mut phase.search_length].into_iter().flatten();
            limits.for_each(|limit| *limit = limit.saturating_mul(dearest));
        }
        let mut steps = step::read(&subject, &file, named, config)?;
        let variants = steps.iter().flat_map(|step| &step.variants);
        let alphabet = Alphabet::new(&subject.task, &Vec::from_iter(variants.map(Variant::task)));
        for variant in steps.iter_mut().flat_map(|step| &mut step.variants) {
            variant.spoken = alphabet.speak_moves(variant.task());
            variant.repriced.iter_mut().for_each(|other| other.spoken.clone_from(&variant.spoken));
        }
        choices::link(&subject.task, &file, &alphabet, &mut steps)?;
        Ok(Self { subject, file, alphabet, steps })
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether it may end before the puzzle is solved.
    pub fn is_partial(&self) -> bool {
        self.file.partial
    }

    /// The first step that has a move which the puzzle's metric does not count as one.
    pub fn step_with_other_moves(&self) -> Option<&Step> {
        let is_own = |variant: &Variant| self.alphabet.has_only_own_moves(variant.task());
        self.steps.iter().find(|step| !step.variants.iter().all(is_own))
    }

    /// Whether a step turns a layer that the puzzle's metric does not, such as a slice.
    pub fn turns_other_layers(&self) -> bool {
        self.alphabet.has_other_layers()
    }

    /// Why it cannot switch to the inverse, if it cannot.
    pub fn why_no_niss(&self) -> Option<String> {
        let of_step = |step: &Step| {
            let why = step.variants.iter().find_map(|variant| variant.why_no_niss.as_ref())?;
            Some(format!("in the step {}, {why}", excerpt(&step.name)))
        };
        self.steps.iter().find_map(of_step)
    }

    /// The frame in which the first step takes up `held`. Without fixed centres, any may do: it is the
    /// first in which the step's moves can solve it, from the one that it is held in.
    pub(super) fn first_frame(&self, held: &Held) -> Result<usize> {
        let (task, first) = (&self.subject.task, &self.steps[0]);
        let (anchored, _) = task.normalise(held)?;
        if !task.is_held_any_way() || task.puzzle().has_fixed_centres() {
            return Ok(anchored);
        }
        let perm = held.perm();
        let suits = |rotation: &Perm| {
            first.choices[0].iter().any(|choice| {
                let seen = perm.then(rotation).conjugate(self.alphabet.rotation(choice.frame));
                first.variants[choice.variant].task().reaches(&seen)
            })
        };
        Ok(task.rotations().iter().position(suits).unwrap_or(anchored))
    }

    /// Loads or builds the tables of all steps. If it `improves` on first solutions, that takes some more.
    pub fn prepare(&self, improves: bool, progress: &dyn Progress) -> Result<()> {
        self.ready(improves, progress).map(drop)
    }

    pub(super) fn ready<'a>(
        &'a self,
        improves: bool,
        progress: &'a dyn Progress,
    ) -> Result<Ready<'a>> {
        let search = |variant: &Variant| variant.search(progress);
        let searches = self.steps.iter().map(|step| step.variants.iter().map(search).collect());
        let searches: Vec<Vec<_>> = searches.collect::<Result<_>>()?;
        let mut look_aheads = vec![Vec::new(); self.steps.len()];
        if improves {
            for (step, tables) in self.steps.iter().zip(&mut look_aheads) {
                for solver in &step.look_ahead {
                    tables.push(solver.shortest_method(TABLE_PATIENCE, progress)?);
                }
            }
            let all = Vec::from_iter(searches.iter().chain(&look_aheads).flatten());
            all.par_iter().try_for_each(|search| search.expect_bounds(progress))?;
        }
        Ok(Ready { method: self, progress, searches, look_aheads })
    }
}
