//! `twistbase lookup`: one state's rank and depth.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::PositionArgs;
use super::report::number;
use super::{Failure, Result, Ui, text};
use crate::puzzle::PuzzleError;
use crate::table::{Depth, Table};

#[derive(clap::Args)]
pub struct Args {
    /// A table, plain or packed
    file: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// The state with this rank, from 0
    #[arg(long, value_name = "N", conflicts_with_all = ["scramble", "state"])]
    #[arg(required_unless_present_any = ["scramble", "state"])]
    rank: Option<u64>,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let table = Table::open(&args.file)?;
    let (task, index) = (table.task()?, table.index());
    let state = match (args.position.read(&task)?, args.rank.unwrap_or(0)) {
        (Some(held), _) => task.state(&held?)?,
        (None, rank) if rank < index.states() => index.unrank(rank),
        (None, rank) => {
            let states = text::count(index.states());
            return Err(Failure::message(format!(
                "rank {rank} is out of range: the table has {states} states"
            )));
        }
    };
    let rank = index.rank(&state).ok_or(PuzzleError::Unreachable)?;
    let (depth, written) = (table.depth(&state)?, task.write_state(&state));
    let mut object = json!({ "rank": number(rank), "depth": null, "state": written });
    match depth {
        Depth::Exact(depth) => object["depth"] = depth.into(),
        Depth::AtLeast(bound) => object["lower_bound"] = bound.into(),
    }
    ui.report(object, format!("rank   {rank}\ndepth  {depth}\nstate  {written}"))
}
