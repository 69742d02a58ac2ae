//! Counting a puzzle's states at each depth, with no table.

use super::count::Count;
use super::describe::States;
use super::error::{Cause, Error};
use super::info::Histogram;
use super::puzzle::Puzzle;
use super::settings::Settings;
use crate::cluster::Cluster;
use crate::draw::histogram;
use crate::store::{self, Plan};

/// How many states there are at each distance from a goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// The states at each depth, from 0. Each of these levels is whole.
    pub counts: Vec<u64>,
    /// Whether that is every state.
    pub is_complete: bool,
    /// Whether the counts end before the depth that was asked for, since the next level does not
    /// fit the memory.
    pub is_out_of_memory: bool,
    /// The number of all states, if that is known.
    pub states: Option<Count>,
    /// How many entries stood for all states, if all were searched by their ranks.
    pub entries: Option<u64>,
    /// In that case too, one of the deepest states, as [`Puzzle::read_state`] takes it.
    pub antipode: Option<String>,
    /// Whether states that only free moves tell apart count as one position. That is so where a rule
    /// forbids places, as for a Square-1 in slashes.
    pub is_folded: bool,
}

impl Census {
    fn new(puzzle: &Puzzle, found: store::Census) -> Self {
        let total = found.is_complete.then(|| found.counts.iter().sum());
        Self {
            states: found.ranked.map(|(states, _)| states).or(total).map(Count::from),
            entries: found.ranked.map(|(_, entries)| entries),
            is_complete: found.is_complete,
            is_out_of_memory: found.is_out_of_memory,
            counts: found.counts,
            antipode: found.antipode.map(|state| puzzle.task().write_state(&state)),
            is_folded: puzzle.task().space().is_folded(),
        }
    }

    /// The census of a set whose states have all been counted.
    pub(super) fn of_all(counts: Vec<u64>) -> Self {
        let states = Some(counts.iter().sum::<u64>().into());
        Self {
            counts,
            is_complete: true,
            is_out_of_memory: false,
            states,
            entries: None,
            antipode: None,
            is_folded: false,
        }
    }

    /// The mean depth of a state, if the counts are complete.
    pub fn mean_depth(&self) -> Option<f64> {
        histogram::mean(&self.counts).filter(|_| self.is_complete)
    }

    /// The counts for drawing, if they are complete.
    pub fn histogram(&self) -> Option<Histogram> {
        let total = self.counts.iter().sum();
        let unit = if self.is_folded { "positions" } else { "states" };
        self.is_complete.then(|| Histogram { counts: self.counts.clone(), total, unit })
    }
}

impl Puzzle {
    pub(super) fn planned_count(
        &self,
        settings: &Settings,
        cluster: &Cluster,
    ) -> Result<store::Generation, Error> {
        settings.watcher().begin("planning", 0, "states");
        let planned =
            store::Generation::plan_count(&self.tabulated()?, &settings.config.generation);
        settings.watcher().end();
        planned.and_then(|plan| plan.shared(cluster)).map_err(Cause::public)
    }

    /// The time, memory and disk that [`Puzzle::count`] will take. This does none of it, and writes nothing.
    pub fn plan_count(&self, settings: &Settings) -> Result<Plan, Error> {
        Ok(self.planned_count(settings, &Cluster::default())?.count_summary())
    }

    /// Counts the states at every depth, by the search that generates a table. Its checkpoints are
    /// kept in the table folder until it ends, and the same call resumes from them.
    pub fn count(&self, settings: &Settings) -> Result<Census, Error> {
        self.count_on(&Cluster::default(), settings)
    }

    pub(super) fn count_on(&self, cluster: &Cluster, settings: &Settings) -> Result<Census, Error> {
        let (options, folder) =
            ((&settings.config.generation, cluster), settings.config.folder.as_ref());
        let found = store::count(&self.tabulated()?, options, folder, &*settings.watcher());
        Ok(Census::new(self, found.map_err(Cause::public)?))
    }

    /// Counts the states at each depth up to `max_depth`, in a puzzle of any size. If the memory
    /// runs out first, it gives the levels that are whole.
    ///
    /// ```
    /// use twistbase::{Settings, Spec};
    ///
    /// let census = Spec::builtin("3x3x3").build()?.count_to(3, &Settings::default())?;
    /// assert_eq!(census.counts, [1, 18, 243, 3240]);
    /// # Ok::<(), twistbase::Error>(())
    /// ```
    pub fn count_to(&self, max_depth: usize, settings: &Settings) -> Result<Census, Error> {
        self.count_to_on(&Cluster::default(), max_depth, settings)
    }

    pub(super) fn count_to_on(
        &self,
        cluster: &Cluster,
        max_depth: usize,
        settings: &Settings,
    ) -> Result<Census, Error> {
        let (options, folder) =
            ((&settings.config.generation, cluster), settings.config.folder.as_ref());
        let found =
            store::count_to(&self.tabulated()?, max_depth, options, folder, &*settings.watcher());
        let mut census = Census::new(self, found.map_err(Cause::public)?);
        if census.states.is_none()
            && !census.is_folded
            && let States::Exact(states) = self.describe(settings)?.states
        {
            // The last level may be the deepest, though no search has found the next one empty.
            census.is_complete = states == census.counts.iter().sum::<u64>().into();
            census.is_out_of_memory &= !census.is_complete;
            census.states = Some(states);
        }
        Ok(census)
    }
}
