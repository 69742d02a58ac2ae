//! The choices that make one table of a puzzle: moves, metric, tracked pieces and goals.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What counts as one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Any power of a turn.
    #[default]
    Htm,
    /// A turn or its inverse.
    Qtm,
    /// Any power of a turn or of a slice turn.
    Stm,
    /// A turn, a slice turn or the inverse of one.
    Qstm,
    /// Exactly the listed moves.
    Listed,
}

const NAMES: [(Metric, &str); 5] = [
    (Metric::Htm, "htm"),
    (Metric::Qtm, "qtm"),
    (Metric::Stm, "stm"),
    (Metric::Qstm, "qstm"),
    (Metric::Listed, "listed"),
];

impl Metric {
    /// Whether slice turns are moves.
    pub(crate) fn has_slices(self) -> bool {
        matches!(self, Self::Stm | Self::Qstm)
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        let unknown = || "expected htm, qtm, stm, qstm or listed".into();
        found.map(|&(metric, _)| metric).ok_or_else(unknown)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

/// Which table of a puzzle is meant. The default is the whole puzzle with all its turns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Only these moves and their powers, such as `U,R2,F2`.
    pub moves: Option<String>,
    /// What counts as one move.
    pub metric: Metric,
    /// Only these pieces matter, such as `edges:orientation,DF+DB`; or the text of a pattern.
    pub track: Option<String>,
    /// Scrambles or states that count as solved, in place of the solved puzzle.
    pub goals: Vec<String>,
    /// Whether the puzzle is held by its anchor even so. Pattern databases for slice moves are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub centred: bool,
}

impl Options {
    /// Whether the puzzle is held one way, because moves or pieces are singled out.
    pub fn fixes_frame(&self) -> bool {
        !self.centred && (self.moves.is_some() || self.track.is_some())
    }
}
