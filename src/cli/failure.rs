//! Why a command ends early, which decides its exit status.

use std::fmt::{self, Display};

use twistbase::frontend::OptionName;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// Bad input or a failed check.
    Error(String),
    /// Arguments that do not go together.
    Usage(String),
    /// Bad input that the command has already reported.
    Reported,
    /// Ctrl-C, at a time when there was nothing to report.
    Interrupted,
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

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error(message) | Self::Usage(message) => message,
            Self::Reported => "the input is bad",
            Self::Interrupted => "it was interrupted",
            Self::OutputClosed => "the output was closed",
        })
    }
}

/// An error about an option starts with that option's name, which two dashes make a flag. It
/// calls any other "the option NAME".
impl From<twistbase::Error> for Failure {
    fn from(error: twistbase::Error) -> Self {
        match error.option() {
            Some(OptionName::Encoding) => Self::usage(format!("--{error}")),
            Some(_) => Self::message(format!("--{error}").replace("the option ", "--")),
            None => Self::message(error),
        }
    }
}
