//! The choices that make one table of a puzzle: moves, metric, tracked pieces and goals.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// What counts as one move.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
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
    /// Any turns about one axis, as on a robot with a motor for each face.
    Axial,
    /// A Square-1's slash. Its other turns cost nothing.
    Slash,
}

impl Metric {
    /// Whether slice turns are moves.
    pub(crate) fn has_slices(self) -> bool {
        matches!(self, Self::Stm | Self::Qstm)
    }

    /// Whether every power of a turn is a move.
    pub(crate) fn has_powers(self) -> bool {
        matches!(self, Self::Htm | Self::Stm | Self::Axial | Self::Slash)
    }

    /// Whether it is a name for some costs, so that the length of a solution is its cost.
    pub(crate) fn is_by_cost(self) -> bool {
        matches!(self, Self::Axial | Self::Slash)
    }
}

impl FromStr for Metric {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::VARIANTS.iter().find(|m| m.to_string().eq_ignore_ascii_case(text));
        found.copied().ok_or_else(|| "expected htm, qtm, stm, qstm, listed, axial or slash".into())
    }
}

/// Which table of a puzzle is meant. The default is the whole puzzle with all its turns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Only these moves and their powers, such as `U,R2,F2`. A sequence in brackets is one move.
    pub moves: Option<String>,
    /// What counts as one move.
    pub metric: Metric,
    /// The moves that cost more or less than 1, such as `half=2,B=3,U=0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<String>,
    /// Only these pieces matter, such as `edges:orientation,DF+DB`; or the text of a pattern.
    pub track: Option<String>,
    /// Scrambles or states that count as solved, in place of the solved puzzle.
    pub goals: Vec<String>,
    /// Whatever these moves reach from a goal is solved too, such as `U,D,(R U R')`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal_moves: Option<String>,
    /// The tracked pieces are solved if they are so with the puzzle held any way.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub anywhere: bool,
    /// Any rotation of the step counts as solved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any_colour: bool,
    /// With `any_colour`: the moves belong to the step, so each colour has them rotated with it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moves_turn: bool,
    /// Keeps the puzzle solved held any way, although pieces are listed: `M` acts as `R L'` and a
    /// rotation. Named steps and the 3x3x3's pattern databases have this in the slice metrics.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub centred: bool,
}

impl Options {
    /// Whether the puzzle is held one way, because moves or pieces are singled out.
    pub fn fixes_frame(&self) -> bool {
        !self.centred && (self.moves.is_some() || self.track.is_some())
    }

    /// The arguments that ask for them, each after a blank. Their values pass through `shown`.
    pub fn flags(&self, shown: impl Fn(&str) -> String) -> String {
        let metric = (self.metric != Metric::Htm).then(|| self.metric.to_string());
        let quoted = |flag: &str, list: &String| {
            if list.contains([' ', '(', '\'']) {
                format!(" --{flag} \"{}\"", shown(list))
            } else {
                format!(" --{flag} {}", shown(list))
            }
        };
        let mut flags = Vec::new();
        for (flag, list) in [("moves", &self.moves), ("metric", &metric), ("cost", &self.cost)] {
            flags.extend(list.iter().map(|list| quoted(flag, list)));
        }
        flags.extend(self.track.iter().map(|list| format!(" --track {}", shown(list))));
        flags.extend(self.goals.iter().map(|goal| format!(" --goal \"{}\"", shown(goal))));
        flags.extend(self.goal_moves.iter().map(|list| quoted("goal-moves", list)));
        flags.extend((self.anywhere || self.centred).then(|| " --anywhere".into()));
        flags.extend(self.any_colour.then(|| " --any-colour".into()));
        flags.concat()
    }

    /// Whether the states are those of the whole puzzle, each told from all others.
    pub fn is_whole(&self) -> bool {
        let has_lists = self.moves.is_some() || self.track.is_some() || self.goal_moves.is_some();
        !has_lists && !self.anywhere && !self.any_colour
    }
}

/// The rules by which a definition and its options are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Current,
    /// Those of release 0.1.0, which took some texts that are now refused or read otherwise. Its
    /// tables hold such texts, and must still open as the same puzzle.
    FirstRelease,
}
