//! How long work reports on itself. The library never prints: it calls a [`Progress`].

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

    /// Whether a table that is being generated should be given up. It is asked often.
    fn cancelled(&self) -> bool {
        false
    }
}

/// Discards all reports.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silent;

impl Progress for Silent {}
