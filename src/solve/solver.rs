//! The solver of one puzzle: its methods, those of its stand-in, and the memory that they all share.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::descent::Descent;
use super::error::{Result, SolveError};
use super::method::{Config, Method, Search};
use super::methods::{Given, MethodName, Methods, SHORTEST, TABLE_PATIENCE};
use super::phases::{self, ChainFile};
use super::stand_in::StandIn;
use super::{cube3, factor};
use crate::progress::{Cancel, Progress, Until};
use crate::prune::{Budget, Growth, Resources};
use crate::puzzle::{Lister, Steps};
use crate::store::Subject;
use crate::table::Table;

pub struct Solver {
    pub(super) own: Arc<Methods>,
    stand_in: OnceLock<Option<(StandIn, Arc<Methods>)>>,
    config: Config,
    resources: Resources,
    /// The time that all states together have been searched in the hope of sparing a big table.
    pub(super) before_table: Growth,
    lister: OnceLock<Lister>,
    /// Ends the work in the background when the solver is dropped.
    dropped: Cancel,
}

impl Solver {
    /// A solver that uses `table`, or else chooses for itself. No table is loaded or built yet.
    pub fn new(subject: Subject, table: Option<Table>, config: Config) -> Result<Self> {
        let given = match table {
            None => Given::Nothing,
            Some(table) if !table.header().is_exact() => {
                Given::Cube(cube3::Plan::with_table(subject.space(), table)?)
            }
            Some(table) => Given::Table(table),
        };
        if matches!(given, Given::Table(_)) && config.search != Search::Ida {
            config.progress.note("A complete table needs no search, so A* is not used.");
        }
        let solver = Self::with(subject, given, config);
        solver.own.check().map(|()| solver)
    }

    /// A solver that uses the chain in `text`, unless that cannot solve every state.
    pub fn with_phases(
        subject: Subject,
        text: &str,
        steps: &Steps,
        config: Config,
    ) -> Result<Self> {
        let file = ChainFile::read(text)?.without_steps(steps, &subject.task)?;
        phases::check(&subject.task, &file)?;
        Ok(Self::with(subject, Given::Chain(file.into()), config))
    }

    /// A solver whose tables share the memory of `others`.
    pub fn sharing(subject: Subject, config: Config, others: &Resources) -> Self {
        Self::within(subject, Given::Nothing, config, others.budget.clone())
    }

    fn with(subject: Subject, given: Given, config: Config) -> Self {
        let budget = Budget::new(config.generation.memory);
        Self::within(subject, given, config, budget)
    }

    fn within(subject: Subject, given: Given, mut config: Config, budget: Budget) -> Self {
        let dropped = Cancel::new();
        let token = dropped.clone();
        config.progress =
            Arc::new(Until { progress: config.progress, stop: move || token.is_cancelled() });
        let resources = Resources { budget, ..config.resources() };
        Self {
            own: Methods::new(subject, given, config.clone(), resources.clone()),
            stand_in: OnceLock::new(),
            config,
            resources,
            before_table: Growth::default(),
            lister: OnceLock::new(),
            dropped,
        }
    }

    pub fn subject(&self) -> &Subject {
        &self.own.subject
    }

    pub fn budget(&self) -> &Budget {
        &self.resources.budget
    }

    fn stand_in_with_methods(&self) -> Option<&(StandIn, Arc<Methods>)> {
        let find = || {
            let stand_in = StandIn::find(self.subject())?;
            let (subject, config) = (stand_in.subject.clone(), self.config.clone());
            Some((stand_in, Methods::new(subject, Given::Nothing, config, self.resources.clone())))
        };
        self.stand_in.get_or_init(find).as_ref()
    }

    pub(super) fn stand_in(&self) -> Option<&StandIn> {
        self.stand_in_with_methods().map(|(stand_in, _)| stand_in)
    }

    /// Its own methods, or those of its stand-in.
    pub(super) fn methods(&self, of_stand_in: bool) -> &Arc<Methods> {
        let other = of_stand_in.then(|| self.stand_in_with_methods()).flatten();
        other.map_or(&self.own, |(_, methods)| methods)
    }

    pub fn has_own_chain(&self) -> bool {
        matches!(self.own.given, Given::Chain(_))
    }

    pub fn has_own_table(&self) -> bool {
        matches!(self.own.given, Given::Table(_))
    }

    /// Whether a chain has been tuned for the puzzle itself, under any names.
    pub(super) fn has_tuned_chain(&self) -> bool {
        let twin = || self.stand_in().filter(|stand_in| !stand_in.is_larger());
        phases::tuned(self.subject()).is_some()
            || !self.subject().task.is_step() && twin().is_some()
    }

    /// Whether it is too large for any method that gives quick solutions.
    pub(super) fn is_past_quick_methods(&self) -> bool {
        self.subject().task.moving_space().degree() > factor::MAX_POINTS && !self.has_tuned_chain()
    }

    /// Whether the puzzle has a chain. Where moves can be blocked, only a tuned one will do.
    pub fn has_chain(&self) -> bool {
        self.subject().task.moving_space().blocking.is_none() || self.has_tuned_chain()
    }

    /// The method `name`. Before another's tables are made, the general search gives back its memory.
    pub(super) fn method(
        &self,
        name: MethodName,
        of_stand_in: bool,
        patience: Duration,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Method>> {
        let methods = self.methods(of_stand_in);
        if methods.is_idle(name) && !matches!(name, MethodName::Search | MethodName::Nearby) {
            self.own.forget(MethodName::Search);
        }
        methods.get(name, patience, progress)
    }

    /// The first method for shortest solutions that suits the puzzle, and whose tables take one core no
    /// longer than `patience`.
    pub(super) fn shortest_method(
        &self,
        patience: Duration,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Method>> {
        let mut all = SHORTEST.iter().map(|&name| self.own.get(name, patience, progress));
        let suited = all.find(|method| !method.as_ref().is_err_and(SolveError::rules_out_method));
        suited.unwrap_or_else(|| {
            Err(self.own.refusal(MethodName::Search).unwrap_or(SolveError::Unsuited))
        })
    }

    /// The rules for its lists of solutions.
    pub fn lister(&self) -> &Lister {
        self.lister.get_or_init(|| Lister::new(self.subject().task.clone()))
    }

    /// A solver that descends through a complete table, if there is one or it is quick to make.
    pub fn descending(subject: Subject, config: Config) -> Result<Option<Self>> {
        let solver = Self::new(subject, None, config)?;
        let found = solver.with_table(&*solver.config.progress, |_| Ok(()))?;
        Ok(found.map(|()| solver))
    }

    /// Runs `work` on the complete table. `None` if that is missing, and is not quick to make. If
    /// `work` finds the folder's table damaged, that is built anew and `work` runs once more.
    pub fn with_table<T>(
        &self,
        progress: &dyn Progress,
        mut work: impl FnMut(&Descent) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut attempt = || work(&*self.own.descent(TABLE_PATIENCE, progress)?);
        let mut result = attempt();
        if result.as_ref().is_err_and(|error| self.own.mend(error)) {
            result = attempt();
        }
        match result {
            Err(SolveError::Unsuited | SolveError::TooSlow) => Ok(None),
            result => result.map(Some),
        }
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        self.dropped.cancel();
    }
}
