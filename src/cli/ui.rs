//! The two output streams: results on one, and progress, notes and errors on the other.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use super::meter::Meter;
use super::{Failure, Result};
use crate::progress::Progress;

pub struct Ui {
    /// Whether results are to be JSON objects.
    pub json: bool,
    meter: Meter,
}

impl Ui {
    pub fn new(json: bool, quiet: bool) -> Self {
        let meter = Meter::new(quiet);
        Self { json, meter }
    }

    /// Whether results go to a terminal that may be coloured.
    pub fn colour(&self) -> bool {
        io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|v| v.is_empty())
    }

    /// Prints a result, and a line end.
    pub fn print(&self, text: impl Display) -> Result {
        self.write(format!("{text}\n").as_bytes())
    }

    /// Prints a result as one line of JSON.
    pub fn object(&self, object: serde_json::Value) -> Result {
        self.print(object)
    }

    /// Prints `object` under `--json`, and otherwise `text`.
    pub fn report(&self, object: serde_json::Value, text: impl Display) -> Result {
        if self.json { self.object(object) } else { self.print(text) }
    }

    /// Prints results that have their line ends.
    pub fn write(&self, bytes: &[u8]) -> Result {
        let written = self.meter.without_bar(|| {
            let mut out = io::stdout().lock();
            out.write_all(bytes).and_then(|()| out.flush())
        });
        written.map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::message(format!("cannot write the output: {error}")),
        })
    }

    pub fn progress(&self) -> &dyn Progress {
        &self.meter
    }

    /// Tells the user something that is not a result.
    pub fn note(&self, message: impl Display) {
        self.meter.note(&message.to_string());
    }

    /// Reports a fault, even under `--quiet`.
    pub fn error(&self, message: impl Display) {
        self.meter.line(&format!("error: {message}"));
    }

    /// Reports how the command ended.
    pub fn finish(self, result: Result) -> ExitCode {
        self.meter.end();
        let (message, status) = match result {
            Ok(()) | Err(Failure::OutputClosed) => return ExitCode::SUCCESS,
            Err(Failure::Reported) => return ExitCode::FAILURE,
            Err(Failure::Error(message)) => (message, 1),
            Err(Failure::Usage(message)) => (message, 2),
        };
        self.error(&message);
        if self.json {
            let _ = self.object(serde_json::json!({ "error": message }));
        }
        ExitCode::from(status)
    }
}
