//! `twistbase scramble`: random states where a table fits, and otherwise random moves.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::arguments::TableArgs;
use super::{Failure, Result, Ui};
use crate::puzzle::Task;
use crate::solve::{Lottery, Supply};
use crate::table::{self, Cache, Key, Table, TableError};

/// How many scrambles are made before any is printed.
const ROUND: u64 = 4096;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// How many to make
    #[arg(short = 'n', long, default_value_t = 1)]
    count: u64,
    /// The same seed gives the same scrambles [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only states that need at least this many moves
    #[arg(long, value_name = "D")]
    min_depth: Option<usize>,
    /// Make this many random moves, and not a random state
    #[arg(long, value_name = "N", conflicts_with = "min_depth")]
    #[arg(value_parser = clap::value_parser!(u16).range(..=10_000))]
    length: Option<u16>,
}

/// The scrambles that are still to be made. Each has a generator of its own, so threads change nothing.
struct Order<'a> {
    numbers: std::ops::Range<u64>,
    seed: u64,
    ui: &'a Ui,
}

impl Order<'_> {
    fn fill(
        &mut self,
        make: impl Fn(&mut fastrand::Rng) -> std::result::Result<Result<Value>, TableError> + Sync,
    ) -> std::result::Result<Result, TableError> {
        let progress = self.ui.progress();
        progress.begin("scrambling", self.numbers.end - self.numbers.start, "scrambles");
        while !self.numbers.is_empty() {
            let round =
                self.numbers.start..self.numbers.end.min(self.numbers.start.saturating_add(ROUND));
            let made = round.clone().into_par_iter().map(|number| {
                let hash = blake3::hash([self.seed, number].map(u64::to_le_bytes).as_flattened());
                let seed = u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]);
                make(&mut fastrand::Rng::with_seed(seed)).inspect(|_| progress.advance(1))
            });
            for object in made.collect::<std::result::Result<Vec<_>, _>>()? {
                let printed = object.and_then(|object| {
                    self.ui.report(object.clone(), object["scramble"].as_str().unwrap_or(""))
                });
                if printed.is_err() {
                    return Ok(printed);
                }
            }
            self.numbers.start = round.end;
        }
        Ok(Ok(()))
    }

    fn draw(
        &mut self,
        task: &Task,
        table: &mut Table,
        least: usize,
    ) -> std::result::Result<Result, TableError> {
        let deepest = table.counts().len() - 1;
        let too_deep = || {
            Failure::message(format!(
                "--min-depth {least} is too deep: no state needs more than {deepest} moves"
            ))
        };
        let tries = Lottery::new(table, least).map_or(0, |lottery| lottery.tries());
        table.expect(
            self.numbers.end.saturating_mul(tries).saturating_mul(40),
            self.ui.progress(),
        )?;
        let Some(lottery) = Lottery::new(table, least) else {
            return Ok(Err(too_deep()));
        };
        self.fill(|rng| {
            let (state, solution) = lottery.draw(rng)?;
            let object = |scramble| json!({ "scramble": scramble, "kind": "random state", "depth": solution.len() });
            Ok(task.scramble(&state, &solution).map(object).map_err(Failure::from))
        })
    }
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let recipe = args.table.recipe(None, ui)?;
    let (task, cache, options) = (recipe.task()?, Cache::standard()?, table::Options::default());
    let mut order =
        Order { numbers: 0..args.count, seed: args.seed.unwrap_or_else(|| fastrand::u64(..)), ui };
    let supply = match args.length {
        Some(_) => Supply::None,
        None => Supply::find(&recipe, &task, &cache, &options, None)?,
    };
    if !matches!(supply, Supply::None) {
        ui.note("These are random states, each as likely as any other.");
        let (key, least) = (Key::complete(&recipe, task.space()), args.min_depth.unwrap_or(0));
        return cache
            .obtain(&key, &options, &|| supply.index(&task), ui.progress(), |table| {
                order.draw(&task, table, least)
            })?
            .1;
    }
    if args.min_depth.is_some_and(|least| least > 0) {
        return Err(Failure::message(
            "--min-depth needs a complete table, and this puzzle has none and is too big to get one quickly",
        ));
    }
    let why = if args.length.is_some() {
        "as --length asks"
    } else {
        "since the puzzle has no complete table"
    };
    ui.note(format!("These are random moves, {why}."));
    let length = args.length.map_or(task.mixing_length(), usize::from);
    order.fill(|rng| {
        Ok(Ok(json!({ "scramble": task.random_moves(length, rng), "kind": "random moves" })))
    })?
}
