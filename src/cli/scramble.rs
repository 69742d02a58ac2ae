//! `twistbase scramble`: random states, or random moves.

use serde_json::json;
use twistbase::{Event, Scramble, Scrambler, Seed};

use super::arguments::{TableArgs, pieces};
use super::failure::{Failure, Result};
use super::ui::Ui;

/// How many scrambles are made before any is printed.
const ROUND: u64 = 4096;

/// PUZZLE is not needed beside `--event`.
fn let_an_event_stand_for_the_puzzle(arg: clap::Arg) -> clap::Arg {
    if arg.get_id() == "puzzle" {
        arg.required(false).required_unless_present("event")
    } else {
        arg
    }
}

#[derive(clap::Args)]
#[command(mut_args(let_an_event_stand_for_the_puzzle))]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// A WCA event in place of PUZZLE: 222, 333, 444, 555, 666, 777, 333bf, 333fm, 333oh, 333mbf,
    /// 444bf, 555bf, minx, pyram, skewb or sq1
    #[arg(long, conflicts_with_all = ["puzzle", "length"])]
    event: Option<Event>,
    /// A random state, also where random moves are usual
    #[arg(long, conflicts_with = "length")]
    random_state: bool,
    /// How many to make
    #[arg(short = 'n', long, default_value_t = 1)]
    count: u64,
    /// The same seed gives the same scrambles [default: 256 random bits]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only states that need at least this many moves
    #[arg(long, value_name = "D")]
    min_depth: Option<usize>,
    /// Only states that need at most this many moves
    #[arg(long, value_name = "D")]
    max_depth: Option<usize>,
    /// Only states in which these pieces are solved, as --track names them
    #[arg(long, value_name = "LIST", conflicts_with = "length")]
    given: Vec<String>,
    /// For a trainer: also mix the pieces that are not tracked, and do not give the solution away
    #[arg(long, conflicts_with = "length")]
    whole: bool,
    /// Make this many random moves, and not a random state
    #[arg(long, value_name = "N", conflicts_with_all = ["min_depth", "max_depth"])]
    #[arg(value_parser = clap::value_parser!(u16).range(..=10_000))]
    length: Option<u16>,
}

fn line(scramble: &Scramble, is_state: bool, ui: &Ui) -> String {
    let object = match scramble.depth {
        Some(depth) => {
            json!({ "scramble": scramble.moves, "kind": "random state", "depth": depth })
        }
        None if is_state => json!({ "scramble": scramble.moves, "kind": "random state" }),
        None => json!({ "scramble": scramble.moves, "kind": "random moves" }),
    };
    ui.line(object, scramble)
}

fn scrambler(args: &Args, ui: &Ui) -> Result<Scrambler> {
    let settings = ui.settings();
    if let Some(event) = args.event {
        if args.table.has_flags() {
            return Err(Failure::usage("--event takes no flags that change the puzzle"));
        }
        return Ok(Scrambler::for_event(event, &settings)?);
    }
    let (puzzle, table) = args.table.open(ui)?;
    Ok(match (args.length, table) {
        (Some(length), _) => Scrambler::random_moves(&puzzle, length.into(), &settings),
        (None, Some(table)) => Scrambler::with_table(&puzzle, &table, &settings)?,
        (None, None) => Scrambler::new(&puzzle, &settings)?,
    })
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let scrambler = scrambler(&args, ui)?;
    let scrambler =
        if args.given.is_empty() { scrambler } else { scrambler.given(&pieces(&args.given)?)? };
    let scrambler = if args.whole { scrambler.whole()? } else { scrambler };
    let mut scrambler = if args.random_state { scrambler.random_state()? } else { scrambler };
    if let Some(depth) = args.min_depth {
        scrambler = scrambler.min_depth(depth)?;
    }
    if let Some(depth) = args.max_depth {
        scrambler = scrambler.max_depth(depth)?;
    }
    ui.note(match args.length {
        _ if scrambler.draws_states() => "These are random states, each as likely as any other.",
        Some(_) => "These are random moves, as --length asks.",
        None => "These are random moves. --random-state asks for random states.",
    });
    let seed = args.seed.map_or_else(Seed::random, |seed| Ok(seed.into()))?;
    ui.progress().begin("scrambling", args.count, "scrambles");
    for first in (0..args.count).step_by(ROUND as usize) {
        let scrambles =
            scrambler.scrambles(seed, first..args.count.min(first.saturating_add(ROUND)))?;
        ui.print(&String::from_iter(
            scrambles.iter().map(|scramble| line(scramble, scrambler.draws_states(), ui)),
        ))?;
        ui.progress().advance(scrambles.len() as u64);
    }
    Ok(())
}
