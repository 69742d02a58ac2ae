//! The objects of options, and what each means to the library.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use twistbase::frontend::{Flag, with};
use twistbase::{
    Encoding, Puzzle, Query, Sampling, Scrambler, Seed, Settings, Spec, State, Symmetry,
};

use crate::values::{self, Result, Thrown};
use crate::work;

/// The switches that only a step sets, and that come back in a puzzle's recipe.
const RECIPE_SWITCHES: [&str; 2] = ["centred", "moves-turn"];

/// The most scrambles of one call, which are all in memory at once.
const MAX_SCRAMBLES: u64 = 100_000;

pub fn scramble_count(count: f64) -> Result<u64> {
    let count = Some(values::whole("count", count)?).filter(|&count| count <= MAX_SCRAMBLES);
    count.ok_or_else(|| Thrown::input(format!("count: one call makes at most {MAX_SCRAMBLES}")))
}

pub fn parse<T: FromStr<Err: Display>>(option: &str, text: &str) -> Result<T> {
    text.parse().map_err(|error| Thrown::input(format!("{option}: {error}")))
}

/// For a call that takes only callbacks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// The options that say which table of a puzzle is meant.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Table {
    shape: Option<String>,
    steps: Option<String>,
    /// The library's flags, in camel case.
    #[serde(flatten)]
    flags: BTreeMap<String, Value>,
}

/// A puzzle and its options.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub name: String,
    pub definition: Option<String>,
    #[serde(default)]
    pub options: Table,
}

impl Recipe {
    pub fn spec(&self) -> Result<Spec> {
        self.options.apply(match (&self.definition, self.options.shape.as_deref()) {
            (Some(_), Some(_)) => Err(Thrown::input("shape: only the puzzle `bandaged` has one"))?,
            (Some(text), None) => Spec::definition(&self.name, text),
            (None, shape) => Spec::name_or_path(&self.name, shape),
        })
    }
}

impl Table {
    fn apply(&self, spec: Spec) -> Result<Spec> {
        let mut spec = with(spec, self.steps.as_deref(), Spec::steps);
        for (key, value) in &self.flags {
            let dashed = |c: char| {
                c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()])
            };
            let name = if key == "goals" {
                "goal".into()
            } else {
                String::from_iter(key.chars().flat_map(dashed))
            };
            let is_switch = match Flag::ALL.iter().find(|flag| flag.name == name) {
                Some(flag) => flag.value.is_none(),
                None if RECIPE_SWITCHES.contains(&&*name) => true,
                None => return Err(Thrown::input(format!("options: unknown field `{key}`"))),
            };
            let texts = match value {
                Value::Null => Some(Vec::new()),
                Value::Bool(is_on) if is_switch => Some(Vec::from_iter(is_on.then_some(""))),
                Value::String(text) if !is_switch => Some(vec![&**text]),
                Value::Array(items) if key == "goals" => items.iter().map(Value::as_str).collect(),
                _ => None,
            };
            let wanted = if is_switch { "a boolean" } else { "a string" };
            let wrong =
                || Thrown::input(format!("options: invalid type of {key}, expected {wanted}"));
            for text in texts.ok_or_else(wrong)? {
                spec = spec.flag(&name, text)?;
            }
        }
        Ok(spec)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Generate {
    encoding: Option<String>,
    symmetry: Option<String>,
    kernel: Option<String>,
}

impl Generate {
    pub fn settings(&self) -> Result<Settings> {
        let encoding = self.encoding.as_deref().map(|name| match name {
            "1bit" => Ok(Encoding::OneBit),
            "2bit" => Ok(Encoding::TwoBit),
            "nibble" => Ok(Encoding::Nibble),
            "byte" => Ok(Encoding::Byte),
            _ => Err(Thrown::input("encoding: expected 1bit, 2bit, nibble or byte")),
        });
        let symmetry = self.symmetry.as_deref().map(|name| match name {
            "auto" => Ok(Symmetry::Auto),
            "full" => Ok(Symmetry::Full),
            "none" => Ok(Symmetry::None),
            _ => Err(Thrown::input("symmetry: expected auto, full or none")),
        });
        let kernel = self.kernel.as_deref().map(|text| parse("kernel", text));
        let settings = with(work::settings(), encoding.transpose()?, Settings::encoding);
        let settings = with(settings, symmetry.transpose()?, Settings::symmetry);
        Ok(with(settings, kernel.transpose()?, Settings::kernel))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Count {
    pub max_depth: Option<usize>,
    pub given: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Read {
    pub niss: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Antipodes {
    pub classes: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Solve {
    fast: bool,
    max_length: Option<usize>,
    all: bool,
    slack: Option<usize>,
    limit: Option<usize>,
    adjust: Option<String>,
    time_limit: Option<f64>,
    niss: bool,
    up_to: Option<usize>,
    no_twins: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ByMethod {
    pub any_colour: bool,
    #[serde(flatten)]
    pub solve: Solve,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Survey {
    pub method: Option<String>,
    pub any_colour: bool,
    seed: Option<u64>,
    given: Option<String>,
    #[serde(flatten)]
    pub solve: Solve,
}

/// The seed that is `given`, or else one from the system.
fn seed(given: Option<u64>) -> Result<Seed> {
    Ok(given.map_or_else(Seed::random, |seed| Ok(seed.into()))?)
}

impl Survey {
    pub fn sampling(&self, count: u64) -> Result<Sampling> {
        if self.any_colour && self.method.is_none() {
            return Err(Thrown::input(
                "anyColour: without a method, it is an option of the puzzle",
            ));
        }
        Ok(with(Sampling::new(count, seed(self.seed)?), self.given.as_deref(), Sampling::given))
    }
}

impl Solve {
    /// Reads `position`, whose brackets are the inverse if NISS is asked for.
    pub fn read(&self, puzzle: &Puzzle, position: &str) -> Result<State> {
        Ok(if self.niss { puzzle.read_niss(position) } else { puzzle.read(position) }?)
    }

    pub fn query(&self) -> Result<Query> {
        let limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        let limit = limit.map_err(|_| Thrown::input("timeLimit: expected seconds, from 0"))?;
        let query = with(Query::new(), limit, Query::time_limit);
        let query = if self.all { query.all() } else { query };
        let query = with(query, self.slack, Query::slack);
        let query = with(query, self.limit, Query::limit);
        let query = with(query, self.max_length, Query::max_length);
        let query = with(query, self.adjust.as_deref(), Query::adjust);
        let query = with(query, self.up_to, Query::up_to);
        let query = if self.niss { query.niss() } else { query };
        let query = if self.no_twins { query.without_twins() } else { query };
        let is_list = self.all || self.slack.or(self.limit).or(self.up_to).is_some();
        if self.fast && (is_list || self.adjust.is_some() || self.niss || self.no_twins) {
            let why = "fast: it takes no all, slack, limit, upTo, noTwins, adjust or niss";
            return Err(Thrown::input(why));
        }
        Ok(if self.fast { query.fast() } else { query })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Scramble {
    pub seed: Option<u64>,
    random_state: bool,
    min_depth: Option<usize>,
    max_depth: Option<usize>,
    given: Option<String>,
    whole: bool,
}

impl Scramble {
    pub fn seed(&self) -> Result<Seed> {
        seed(self.seed)
    }

    pub fn narrow(&self, mut scrambler: Scrambler) -> Result<Scrambler> {
        if let Some(depth) = self.min_depth {
            scrambler = scrambler.min_depth(depth)?;
        }
        if let Some(depth) = self.max_depth {
            scrambler = scrambler.max_depth(depth)?;
        }
        if let Some(list) = &self.given {
            scrambler = scrambler.given(list)?;
        }
        let scrambler = if self.whole { scrambler.whole()? } else { scrambler };
        Ok(if self.random_state { scrambler.random_state()? } else { scrambler })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Verify {
    pub deep: bool,
}
