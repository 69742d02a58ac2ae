//! The flags that say which table of a puzzle is meant. The command line, the files of steps, Python
//! and JavaScript all take them from [`Flag::ALL`], and give their values to [`Flags::set`].

use super::options::{Metric, Options};
use crate::notation::excerpt;

/// One of the flags that say which table of a puzzle is meant.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flag {
    /// As the command line has it, without the dashes before it.
    pub name: &'static str,
    /// Another spelling of the name.
    pub alias: Option<&'static str>,
    /// The name of its value in the help. A switch has none.
    pub value: Option<&'static str>,
    /// Whether it may be given several times. Its value may then also be the text of a pattern file.
    pub repeats: bool,
    /// A line of help.
    pub help: &'static str,
}

impl Flag {
    /// All of them, in the order of the help.
    pub const ALL: [Self; 9] = [
        Self::new(
            "moves",
            "LIST",
            "Only these moves and their powers, such as U,R2,F2. A sequence, as in U,(R L), is one move",
        ),
        Self::new(
            "metric",
            "METRIC",
            "What counts as one move: htm, qtm, stm, qstm, listed, axial or slash [default: htm; for \
             GAP, qtm]",
        ),
        Self::new("cost", "LIST", "Moves that cost more or less than 1, such as half=2,B=3,U=0"),
        Self::repeated(
            "track",
            "LIST",
            "Only these pieces matter, such as DF,DR or edges:orientation; or a pattern file",
        ),
        Self::repeated(
            "goal",
            "SCRAMBLE",
            "A scramble, state or pattern file that counts as solved; repeat it for several",
        ),
        Self::new(
            "goal-moves",
            "LIST",
            "Whatever these moves reach from the goal is solved, such as U,D,R2 or U,(R U R')",
        ),
        Self::switch(
            "anywhere",
            None,
            "The tracked pieces are solved if they are so with the puzzle held any way",
        ),
        Self::switch(
            "any-colour",
            Some("any-color"),
            "Any rotation of the step counts, such as the best of six crosses",
        ),
        Self::new(
            "step",
            "NAME",
            "A named set of these flags, such as cross or dr. `describe` lists them",
        ),
    ];

    const fn new(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { name, alias: None, value: Some(value), repeats: false, help }
    }

    const fn repeated(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { repeats: true, ..Self::new(name, value, help) }
    }

    const fn switch(name: &'static str, alias: Option<&'static str>, help: &'static str) -> Self {
        Self { name, alias, value: None, repeats: false, help }
    }

    pub(super) fn named(name: &str) -> Result<Self, String> {
        let found =
            Self::ALL.into_iter().find(|flag| flag.name == name || flag.alias == Some(name));
        found.ok_or_else(|| unknown(name))
    }
}

fn unknown(name: &str) -> String {
    format!("{} is no flag of a table", excerpt(&format!("--{name}")))
}

/// The flags that have been given.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Their metric is settled by [`Flags::options`].
    pub options: Options,
    pub metric: Option<Metric>,
    pub step: Option<String>,
}

impl Flags {
    /// Takes the flag `name` with its `value`, which a switch ignores. Besides those of
    /// [`Flag::ALL`] there are two switches that only a step sets, and that a recipe holds.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (options, text) = (&mut self.options, value.to_owned());
        match name {
            "moves" => options.moves = Some(text),
            "metric" => self.metric = Some(value.parse()?),
            "cost" => options.cost = Some(text),
            "track" => match &mut options.track {
                Some(list) => list.extend([",", value]),
                None => options.track = Some(text),
            },
            "goal" => options.goals.push(text),
            "goal-moves" => options.goal_moves = Some(text),
            "anywhere" => options.anywhere = true,
            "any-colour" => options.any_colour = true,
            "step" => self.step = Some(text),
            "centred" => options.centred = true,
            "moves-turn" => options.moves_turn = true,
            _ => return Err(unknown(name)),
        }
        Ok(())
    }

    /// The options, for a puzzle whose metric is `usual` unless a flag names another.
    pub fn options(&self, usual: Metric) -> Options {
        Options { metric: self.metric.unwrap_or(usual), ..self.options.clone() }
    }
}
