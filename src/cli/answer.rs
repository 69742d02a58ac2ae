//! What `solve` says about one position.

use std::io::Write;

use serde::Serialize;

use crate::puzzle::{Held, PuzzleError, Task};
use crate::solve::Outcome;

/// The fields of one line of JSON.
#[derive(Default, Serialize)]
pub struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimal: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<String>>,
    /// With `solutions`: whether they are all.
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Answer {
    pub fn refusal(error: impl ToString) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }

    /// Spells and replays what was found for `held`.
    pub fn new(
        task: &Task,
        held: &Held,
        outcome: &Outcome,
        all: bool,
    ) -> Result<Self, PuzzleError> {
        let solutions = all.then(|| task.spell_all(held, &outcome.solutions)).transpose()?;
        let first = outcome.solutions.first();
        let solution = match &solutions {
            Some(solutions) => solutions.first().cloned(),
            None => first.map(|moves| task.spell(held, moves)).transpose()?,
        };
        Ok(Self {
            solution,
            length: first.map(Vec::len),
            optimal: Some(outcome.is_optimal()),
            lower_bound: (!outcome.is_optimal()).then_some(outcome.lower_bound),
            complete: all.then_some(outcome.is_optimal() && !outcome.cut_short),
            solutions,
            nodes: (outcome.nodes > 0).then_some(outcome.nodes),
            ..Self::default()
        })
    }

    /// As text, a solution is a line of moves, and all else is a comment that a scramble may have.
    pub fn write(&self, json: bool, out: &mut Vec<u8>) {
        let bound = self.lower_bound.map(|bound| format!("none has fewer than {bound} moves"));
        let _ = match (&self.solution, bound, &self.solutions) {
            _ if json => serde_json::to_writer(&mut *out, self).map_err(Into::into),
            (None, None, _) => write!(out, "// line {} was refused", self.line.unwrap_or(1)),
            (None, Some(bound), _) => write!(out, "// no solution was found in time; {bound}"),
            (Some(solution), Some(bound), _) => {
                write!(out, "{solution} // not proven optimal; {bound}")
            }
            (_, None, Some(all)) if self.complete == Some(true) => {
                write!(out, "{}", all.join("\n"))
            }
            (_, None, Some(all)) => write!(out, "{}\n// there may be more", all.join("\n")),
            (Some(solution), None, None) => out.write_all(solution.as_bytes()),
        };
        out.push(b'\n');
    }
}
