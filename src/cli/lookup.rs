//! `twistbase lookup`: a state's rank and depth.

use std::path::PathBuf;

use serde_json::json;
use twistbase::{Depth, Error, State, Table};

use super::arguments::PositionArgs;
use super::failure::{Failure, Result};
use super::input::Session;
use super::report::number;
use super::text;
use super::ui::Ui;

#[derive(clap::Args)]
pub struct Args {
    /// A table, plain or packed
    file: PathBuf,
    #[command(flatten)]
    position: PositionArgs,
    /// The state with this rank, from 0
    #[arg(long, value_name = "N", conflicts_with_all = ["scramble", "state", "input"])]
    #[arg(required_unless_present_any = ["scramble", "state", "input"])]
    rank: Option<u64>,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let table = Table::open(&args.file)?;
    let (puzzle, ranking) = (table.puzzle(), table.ranking());
    let metric = puzzle.metric();
    // A position of a file gets one line, and a lone one four.
    let look_up = |state: &State| -> std::result::Result<String, Error> {
        let (rank, depth) = (ranking.rank(state)?, table.depth(state)?);
        let state = state.to_table_text();
        let mut object = json!({ "rank": number(rank), "depth": null, "state": state });
        object["metric"] = json!(metric);
        match depth {
            Depth::Exact(depth) => object["depth"] = depth.into(),
            Depth::AtLeast(bound) => object["lower_bound"] = bound.into(),
        }
        Ok(match args.position.input {
            Some(_) => ui.line(object, format!("{rank}\t{depth}\t{state}")),
            None => ui.line(
                object,
                format!("rank   {rank}\ndepth  {depth}\nstate  {state}\nmetric {metric}"),
            ),
        })
    };
    if let Some(path) = &args.position.input {
        ui.name_metric(metric);
        let answer = |text: &str| look_up(&puzzle.read(text)?);
        return Session::new(ui).answer_each(path, &puzzle.model(), answer, Ui::print);
    }
    let state = match (args.rank, args.position.state_text()?) {
        (Some(rank), _) => ranking.unrank(rank).ok_or_else(|| {
            let states = text::count(ranking.states());
            Failure::message(format!("rank {rank} is out of range: the table has {states} states"))
        })?,
        (None, Some(state)) => puzzle.read_state(&state)?,
        (None, None) => puzzle.read(args.position.scramble.as_deref().unwrap_or(""))?,
    };
    state.note().inspect(|note| ui.note(note));
    ui.print(&look_up(&state)?)
}
