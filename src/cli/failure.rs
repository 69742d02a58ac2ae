//! Why a command ends early, which decides its exit status.

use std::fmt::Display;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or a failed check.
    Error(String),
    /// Arguments that do not go together.
    Usage(String),
    /// Bad input that the command has already reported.
    Reported,
    /// Whoever read the output has stopped reading, as `head` does. That is no fault.
    OutputClosed,
}

impl Failure {
    pub fn message(message: impl Display) -> Self {
        Self::Error(message.to_string())
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(message.to_string())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::message(error)
    }
}
