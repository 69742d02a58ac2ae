//! How long work reports on itself, and learns that it should stop.
//!
//! The library never prints: it calls a [`Progress`]. Cancelling and time limits reach the work by
//! the same road, since each is a [`Progress`] whose `cancelled` turns true.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::sys::clock::Instant;

/// Receives reports from long work, possibly from several threads at once.
pub trait Progress: Sync {
    /// A stage of `total` units of work starts, and the one before it is over.
    /// A total of 0 means that the amount is unknown. `unit` is a plural noun.
    fn begin(&self, _stage: &str, _total: u64, _unit: &str) {}

    /// `units` more of the current stage are done.
    fn advance(&self, _units: u64) {}

    /// The current stage is over, and no other follows at once.
    fn end(&self) {}

    /// Something that the user should be told, as one sentence.
    fn note(&self, _message: &str) {}

    /// Whether the work should be given up. It is asked often.
    fn cancelled(&self) -> bool {
        false
    }
}

/// Discards all reports.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}

/// A token that cancels work from any thread. Its clones are the same token.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that has this token to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets work that starts from now on run again.
    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Another [`Progress`], with one more reason to stop.
pub struct Until<P, F> {
    pub progress: P,
    pub stop: F,
}

/// `progress`, cancelled from `deadline` on. It reads the clock, so ask once in many nodes.
pub fn until(progress: &dyn Progress, deadline: Option<Instant>) -> impl Progress {
    Until { progress, stop: move || deadline.is_some_and(|end| Instant::now() >= end) }
}

/// A progress that reports nothing, and is cancelled with `progress`.
pub fn quiet(progress: &dyn Progress) -> impl Progress {
    Until { progress: &Silent, stop: || progress.cancelled() }
}

impl<P: Deref<Target: Progress> + Sync, F: Fn() -> bool + Sync> Progress for Until<P, F> {
    fn begin(&self, stage: &str, total: u64, unit: &str) {
        self.progress.begin(stage, total, unit);
    }

    fn advance(&self, units: u64) {
        self.progress.advance(units);
    }

    fn end(&self) {
        self.progress.end();
    }

    fn note(&self, message: &str) {
        self.progress.note(message);
    }

    fn cancelled(&self) -> bool {
        (self.stop)() || self.progress.cancelled()
    }
}
