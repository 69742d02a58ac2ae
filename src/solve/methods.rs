//! The ways to solve one puzzle. Each is prepared when a plan first asks for it, in the background,
//! and then serves all states.

use std::cell::Cell;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use strum::EnumCount;

use super::descent::Descent;
use super::error::{Result, SolveError};
use super::method::{Config, Heuristic, Method, Search};
use super::neutral::{self, Neutral};
use super::phases::{self, ChainFile};
use super::{cube3, factoring, general};
use crate::canonical::Canonical;
use crate::index::{Index, IndexError, Symmetry};
use crate::progress::Progress;
use crate::prune::Resources;
use crate::space::{Pieces, Space};
use crate::store::{self, Generation, StoreError, Subject};
use crate::sys::threads::{Deferred, lock};
use crate::table::{Fault, Table, TableFile};

/// A complete table is generated if one core would take no longer than this.
pub const TABLE_PATIENCE: Duration = Duration::from_secs(30);

/// No table of more than 2^39 states is quick to generate, and even planning one can take long.
const QUICK_BITS: u64 = 39;

/// Whether a whole puzzle that has no formula for its states has too many for a quick table. An index
/// without symmetry says so at once, where one with symmetry can take minutes to plan.
fn is_counted_too_large(subject: &Subject) -> bool {
    let space = subject.space();
    subject.task.options().is_whole()
        && space.blocking.is_none()
        && Pieces::new(space).assemblies().bits() > QUICK_BITS
        && Index::plan(space, Symmetry::None).map_or(true, |index| index.states() >> QUICK_BITS > 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub enum MethodName {
    /// Descent through the complete table.
    Table,
    /// The whole 3x3x3's own search.
    Cube,
    /// The general search.
    Search,
    /// The general search for a few moves only, which costs next to nothing.
    Nearby,
    /// The chain that the user has given.
    OwnChain,
    TunedChain,
    /// A second tuned chain, for long time limits.
    LongChain,
    AutomaticChain,
    Factoriser,
}

/// The methods for shortest solutions. The first that suits is used.
pub const SHORTEST: &[MethodName] = &[MethodName::Table, MethodName::Cube, MethodName::Search];

/// A table or a chain that the user has named.
#[derive(Clone, Default)]
pub enum Given {
    #[default]
    Nothing,
    Table(Table),
    /// A pruning table of the 3x3x3.
    Cube(cube3::Plan),
    Chain(Arc<ChainFile>),
}

/// A method, or why there is none and with how much patience that was tried.
type Prepared<T> = std::result::Result<T, (SolveError, Duration)>;

pub struct Methods {
    pub subject: Subject,
    pub given: Given,
    config: Config,
    resources: Resources,
    /// Where any colour counts: the methods of each step that the colours are rotations of.
    colours: Vec<Arc<Methods>>,
    prepared: [Deferred<Prepared<Arc<dyn Method>>>; MethodName::COUNT],
    descent: Deferred<Prepared<Arc<Descent>>>,
    /// The plan of the complete table, unless the folder or the source has it.
    generation: Deferred<Prepared<Option<Arc<Generation>>>>,
    /// The fault that the folder's table has been found to have.
    damage: Mutex<Option<Fault>>,
}

/// Waits for `value`, which `work` makes. If `progress` cancels the wait, the work goes on. That a
/// method does not suit is remembered, but after any other failure a later call tries again.
fn wait<T: Clone + Send + 'static>(
    value: &Deferred<Prepared<T>>,
    work: impl Fn() -> Result<T> + Clone + Send + 'static,
    patience: Duration,
    progress: &dyn Progress,
) -> Result<T> {
    let is_stale = |prepared: &Prepared<T>| match prepared {
        Ok(_) => false,
        Err((SolveError::TooSlow, tried)) => *tried < patience,
        Err((error, _)) => !error.rules_out_method(),
    };
    value.forget_if(is_stale);
    let work = move || work().map_err(|error| (error, patience));
    match value.wait(work.clone(), || progress.cancelled()) {
        // This is the end of an earlier call's work, which had less patience.
        Some(Err((SolveError::TooSlow, tried))) if tried < patience => {
            value.forget_if(is_stale);
            value.wait(work, || progress.cancelled())
        }
        prepared => prepared,
    }
    .ok_or(SolveError::Cancelled)?
    .map_err(|(error, _)| error)
}

impl Methods {
    pub fn new(subject: Subject, given: Given, config: Config, resources: Resources) -> Arc<Self> {
        let part = |part| Self::new(part, given.clone(), config.clone(), resources.clone());
        let mut colours = Vec::from_iter(neutral::parts(&subject).into_iter().map(part));
        if let Given::Table(table) = &given
            && colours.iter().any(|part| store::align(&part.subject, table).is_err())
        {
            colours.clear();
        }
        Arc::new(Self {
            subject,
            given,
            config,
            resources,
            colours,
            prepared: Default::default(),
            descent: Deferred::default(),
            generation: Deferred::default(),
            damage: Mutex::default(),
        })
    }

    /// Refuses a given table that is not of this puzzle.
    pub fn check(&self) -> Result<()> {
        if let (Given::Table(table), []) = (&self.given, &self.colours[..]) {
            store::align(&self.subject, table)?;
        }
        Ok(())
    }

    /// Whether it has any of the tuned chain's tables in the folder.
    pub fn has_stored_phases(&self) -> bool {
        self.resources.folder.as_ref().is_some_and(|f| f.has_phases_of(&self.subject.recipe))
    }

    /// Whether no plan has asked for the method `name` yet.
    pub fn is_idle(&self, name: MethodName) -> bool {
        self.prepared[name as usize].is_idle()
    }

    /// The limit that the puzzle is past, if that is why the method `name` has been ruled out.
    pub fn refusal(&self, name: MethodName) -> Option<SolveError> {
        let (error, _) = self.prepared[name as usize].peek()?.err()?;
        matches!(error, SolveError::CannotFactorise(_) | SolveError::TooFree).then_some(error)
    }

    /// Gives back the memory of the method `name`. The next plan that asks for it starts afresh.
    pub fn forget(&self, name: MethodName) {
        self.prepared[name as usize].forget_if(|_| true);
        self.colours.iter().for_each(|colour| colour.forget(name));
    }

    /// The method `name`, with its tables ready. If generating them would take one core longer than
    /// `patience`, the error says so.
    pub fn get(
        self: &Arc<Self>,
        name: MethodName,
        patience: Duration,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Method>> {
        let own = self.clone();
        let work = move || {
            let method = own.prepare(name, patience);
            own.resources.progress.end();
            // Work that is cancelled may fail in any way, which says nothing about the method.
            SolveError::unless_cancelled(&*own.resources.progress).and(method)
        };
        wait(&self.prepared[name as usize], work, patience, progress)
    }

    fn prepare(self: &Arc<Self>, name: MethodName, patience: Duration) -> Result<Arc<dyn Method>> {
        let Self { subject, config, resources, .. } = &**self;
        let progress = &*resources.progress;
        if !self.colours.is_empty() {
            let each = self.colours.iter().map(|colour| colour.get(name, patience, progress));
            return Ok(Arc::new(Neutral::new(subject, each.collect::<Result<_>>()?)));
        }
        Ok(match name {
            MethodName::Table => self.descent(patience, progress)?,
            MethodName::Cube => Arc::new(self.cube()?.solver(config, resources)?),
            MethodName::Search => {
                Arc::new(general::Solver::new(self.searchable_space()?, resources))
            }
            MethodName::Nearby => Arc::new(general::Nearby::new(self.searchable_space()?)),
            MethodName::OwnChain => {
                let Given::Chain(file) = &self.given else { return Err(SolveError::Unsuited) };
                phases::from_file(subject, file, true, patience, resources)?
            }
            MethodName::TunedChain => {
                let file = ChainFile::read(phases::tuned(subject).ok_or(SolveError::Unsuited)?)?;
                match phases::from_file(subject, &file, false, patience, resources) {
                    Err(SolveError::Chain(why)) => {
                        progress
                            .note(&format!("Solutions will be longer than they could be: {why}."));
                        return Err(SolveError::Unsuited);
                    }
                    chain => chain?,
                }
            }
            MethodName::LongChain => {
                let text = phases::tuned_for_long(subject).ok_or(SolveError::Unsuited)?;
                match phases::from_file(
                    subject,
                    &ChainFile::read(text)?,
                    false,
                    patience,
                    resources,
                ) {
                    Err(SolveError::Chain(_)) => return Err(SolveError::Unsuited),
                    chain => chain?,
                }
            }
            MethodName::AutomaticChain => match phases::automatic(subject, patience, resources) {
                Err(SolveError::Chain(_)) => return Err(SolveError::Unsuited),
                chain => Arc::new(chain?),
            },
            MethodName::Factoriser => Arc::new(factoring::Factoring::new(subject, resources)?),
        })
    }

    fn searchable_space(&self) -> Result<Space> {
        let space = self.subject.space();
        if space.has_free_moves() && !Canonical::new(space.clone().into()).is_finite() {
            return Err(SolveError::TooFree);
        }
        Ok(space.clone())
    }

    /// Whether the user has asked for one of the 3x3x3's classic methods.
    fn is_classic(&self) -> bool {
        (self.config.heuristic, self.config.search) != (Heuristic::Auto, Search::Ida)
    }

    fn cube(&self) -> Result<cube3::Plan> {
        if let Given::Cube(plan) = &self.given {
            return Ok(plan.clone());
        }
        match cube3::Problem::new(self.subject.space()) {
            Some(problem) if self.is_classic() || problem.suits_the_databases() => {
                Ok(cube3::Plan::new(problem))
            }
            None if self.is_classic() => Err(SolveError::NotACube),
            _ => Err(SolveError::Unsuited),
        }
    }

    /// The plan of the complete table. `None` if that is at hand.
    fn generation(self: &Arc<Self>, progress: &dyn Progress) -> Result<Option<Arc<Generation>>> {
        let own = self.clone();
        let plan = move || {
            let Self { subject, resources, given, .. } = &*own;
            let task = &subject.task;
            let states = task.puzzle().states.as_ref().filter(|_| task.options().is_whole());
            let bits = states.map_or(0, |states| states.bits());
            if matches!(given, Given::Table(_)) {
                return Ok(None);
            } else if matches!(given, Given::Cube(_)) || own.is_classic() || bits > 60 {
                return Err(SolveError::Unsuited);
            }
            task.check_space().map_err(|_| SolveError::Unsuited)?;
            if resources.supply().has(subject, &*resources.progress)? {
                return Ok(None);
            } else if bits > QUICK_BITS || states.is_none() && is_counted_too_large(subject) {
                return Err(SolveError::Unsuited);
            }
            match Generation::plan(subject, &resources.generation()) {
                Ok(generation) if generation.needs().fits => Ok(Some(generation.into())),
                Ok(_)
                | Err(StoreError::Index(IndexError::TooLarge | IndexError::TooComplex(_))) => {
                    Err(SolveError::Unsuited)
                }
                Err(error) => Err(error.into()),
            }
        };
        wait(&self.generation, plan, Duration::ZERO, progress)
    }

    /// The seconds of one core and the bytes that the complete table would take, if it is missing
    /// and will be generated under this `patience`.
    pub fn table_cost(
        self: &Arc<Self>,
        patience: Duration,
        progress: &dyn Progress,
    ) -> Result<(u64, u64)> {
        let mut cost = (0, 0);
        let parts =
            if self.colours.is_empty() { std::slice::from_ref(self) } else { &self.colours };
        for part in parts {
            match part.generation(progress) {
                Ok(Some(plan)) if plan.needs().seconds <= patience.as_secs() => {
                    cost = cost.max((plan.needs().seconds, plan.payload_len()));
                }
                Err(error) if !error.rules_out_method() => return Err(error),
                _ => {}
            }
        }
        Ok(cost)
    }

    /// The descent through the complete table of the subject's own space, even if any colour counts.
    pub fn descent(
        self: &Arc<Self>,
        patience: Duration,
        progress: &dyn Progress,
    ) -> Result<Arc<Descent>> {
        let own = self.clone();
        wait(&self.descent, move || own.load_table(patience).map(Arc::new), patience, progress)
    }

    fn load_table(self: &Arc<Self>, patience: Duration) -> Result<Descent> {
        let Self { subject, resources, .. } = &**self;
        let progress = &*resources.progress;
        if let Given::Table(table) = &self.given {
            return Ok(Descent::new(subject, table.clone(), resources)?);
        }
        let mut planned = self.generation(progress)?;
        if planned.is_none() && !resources.supply().keeps(subject) {
            let open = |file| Descent::new(subject, Table::new(file)?, resources);
            if let Some(descent) = store::stored(resources.supply(), subject, open, progress)? {
                return Ok(descent);
            }
            // The source has failed, and the table may be too large to generate.
            self.generation.forget_if(|_| true);
            planned = self.generation(progress)?;
        }
        if planned.as_ref().is_some_and(|plan| plan.needs().seconds > patience.as_secs()) {
            return Err(SolveError::TooSlow);
        }
        let generate = |destination: Option<store::Destination>| match &planned {
            Some(plan) => plan.make(destination, progress),
            None => Generation::plan(subject, &resources.generation())?.make(destination, progress),
        };
        // The damaged file is the first to be opened, and its replacement the second.
        let damage = Cell::new(lock(&self.damage).take());
        let open = |file: TableFile| match damage.take() {
            Some(fault) => Err(fault.of(file.path())),
            None => Descent::new(subject, Table::new(file)?, resources),
        };
        let descent = store::obtain(resources.supply(), subject, generate, open, progress);
        progress.end();
        match descent {
            Err(StoreError::TooDeep) => {
                progress
                    .note("No table holds depths past 255 with costs, or without inverse moves.");
                Err(SolveError::Unsuited)
            }
            Err(error) if error.is_lack_of_memory() => Err(SolveError::Unsuited),
            descent => Ok(descent?),
        }
    }

    /// If `error` is a fault of the folder's complete table, has that built anew when it is next
    /// asked for, and says so.
    pub fn mend(&self, error: &SolveError) -> bool {
        let Some((path, fault)) = error.damage().filter(|_| matches!(self.given, Given::Nothing))
        else {
            return false;
        };
        let mut is_mended = self.colours.iter().any(|colour| colour.mend(error));
        self.descent.forget_if(|descent| {
            let is_damaged = descent.as_ref().is_ok_and(|own| own.table().path() == path);
            if is_damaged {
                *lock(&self.damage) = Some(fault.clone());
                is_mended = true;
            }
            is_damaged
        });
        self.prepared[MethodName::Table as usize].forget_if(|_| is_mended);
        is_mended
    }
}
