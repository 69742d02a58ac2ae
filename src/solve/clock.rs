//! The time limit of a batch of states.
//!
//! The limit has one meaning: each state may take that long. Waiting for tables counts too, and all the
//! batch's states share that wait evenly. So ten states with a second each end after ten seconds.

use std::time::Duration;

use super::plan::{Attempt, Time, Wait};
use crate::sys::clock::Instant;

/// How long past its time an attempt still waits for tables. With it, a tiny limit does not fail for
/// want of a table that is nearly ready.
const GRACE: Duration = Duration::from_millis(250);

/// How long past the limit a chain may load its stored tables, and then look for a first solution.
const FIRST_SOLUTION_GRACE: Duration = Duration::from_secs(2);

/// A state whose time has all gone into waiting for tables is still searched this long.
const LEAST_SEARCH: Duration = Duration::from_millis(30);

pub struct Clock {
    /// The time for each state, and how many the batch has.
    limit: Option<Duration>,
    states: u32,
    /// How long the batch has waited for tables, and how long the present round has searched.
    waited: Duration,
    searched: Duration,
}

fn after(time: Duration) -> Option<Instant> {
    Instant::now().checked_add(time)
}

impl Clock {
    pub fn new(limit: Option<Duration>, states: usize) -> Self {
        let states = u32::try_from(states).unwrap_or(u32::MAX).max(1);
        Self { limit, states, waited: Duration::ZERO, searched: Duration::ZERO }
    }

    pub fn limit(&self) -> Option<Duration> {
        self.limit
    }

    /// The time of all states together.
    pub fn total(&self) -> Option<Duration> {
        self.limit.map(|limit| limit.saturating_mul(self.states))
    }

    pub fn begin_round(&mut self) {
        self.searched = Duration::ZERO;
    }

    pub fn add_wait(&mut self, time: Duration) {
        self.waited += time;
    }

    pub fn add_search(&mut self, time: Duration) {
        self.searched += time;
    }

    /// How much longer the present states may be searched.
    fn left(&self) -> Option<Duration> {
        let own = self.limit?.saturating_sub(self.waited / self.states);
        Some(own.max(self.limit?.min(LEAST_SEARCH)).saturating_sub(self.searched))
    }

    /// The time that is left for the present states and those that are `waiting` together.
    pub fn left_for_all(&self, waiting: u64) -> Option<Duration> {
        let each = self.left()? + self.searched;
        Some(
            each.saturating_mul(waiting.try_into().unwrap_or(u32::MAX))
                .saturating_add(self.left()?),
        )
    }

    /// When `attempt` stops waiting for a method that it asks for now. `is_stored` says that the
    /// method only has to load its tables.
    pub fn end_of_wait(&self, attempt: &Attempt, is_stored: bool) -> Option<Instant> {
        let total = self.total()?;
        let until = |end: Duration| after(end.saturating_sub(self.waited + self.searched));
        match (attempt.wait, attempt.time) {
            (Wait::Always, _) => None,
            (Wait::Briefly, _) if is_stored => until(total.saturating_add(FIRST_SOLUTION_GRACE)),
            (Wait::Briefly, _) => until(total.saturating_add(GRACE)),
            (Wait::InTime, Time::Share(share)) => until(total.mul_f64(2.0 * share)),
            (Wait::InTime, _) => until(total.saturating_add(GRACE)),
        }
    }

    /// When `attempt` stops searching, if it starts now.
    pub fn end_of_search(&self, attempt: &Attempt) -> Option<Instant> {
        let own = match attempt.time {
            Time::Rest | Time::BeforeTable => Duration::MAX,
            Time::Share(share) => self.limit.map_or(Duration::MAX, |limit| limit.mul_f64(share)),
            Time::AtMost(time) => time,
            Time::FirstSolution if attempt.wait == Wait::Always => return None,
            Time::FirstSolution => return after(self.left()?.saturating_add(FIRST_SOLUTION_GRACE)),
        };
        after(own.min(self.left().unwrap_or(Duration::MAX)))
    }
}
