//! `twistbase count`: the states at each depth, with no table.

use std::time::Instant;

use serde_json::{Value, json};
use twistbase::{Census, Cluster, ErrorKind};

use super::arguments::TableArgs;
use super::engine::{EngineArgs, report_plan};
use super::failure::{Failure, Result};
use super::ui::Ui;
use super::{report, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Count only up to this depth, which works for a puzzle of any size
    #[arg(long, value_name = "D", conflicts_with = "dry_run")]
    max_depth: Option<usize>,
    #[command(flatten)]
    pub engine: EngineArgs,
}

/// The failure of a count of all states, with the way out if there are too many.
fn with_advice(error: twistbase::Error) -> Failure {
    match error.kind() {
        ErrorKind::TooLarge => Failure::message(format!(
            "{error}. --max-depth D counts the first levels of any puzzle"
        )),
        _ => error.into(),
    }
}

fn object(census: &Census) -> Value {
    let mut object = json!({
        "depths": Value::from_iter(census.counts.iter().copied().map(report::number)),
        "complete": census.is_complete,
    });
    let known = [
        ("states", census.states.clone().map(report::number)),
        ("entries", census.entries.map(report::number)),
        ("out_of_memory", census.is_out_of_memory.then_some(true.into())),
    ];
    for (name, value) in known {
        value.into_iter().for_each(|value| object[name] = value);
    }
    object
}

fn listing(census: &Census) -> String {
    let total = text::count(census.counts.iter().sum::<u64>());
    if let Some(histogram) = census.histogram() {
        return format!("{histogram}\n\nThat is all {total} states.");
    }
    let width = total.len().max(6);
    let row = |(depth, count)| format!("{depth:>5}  {:>width$}\n", text::count(count));
    let rows = String::from_iter(census.counts.iter().enumerate().map(row));
    let whole = census.states.as_ref().map(|states| format!(" of {}", text::count(states)));
    let end = if census.is_out_of_memory { " The next level does not fit the memory." } else { "" };
    let whole = whole.unwrap_or_default();
    format!("depth  {:>width$}\n{rows}\nThat is {total}{whole} states.{end}", "states")
}

pub fn run(args: Args, ui: &Ui, cluster: &Cluster) -> Result {
    let start = Instant::now();
    let (puzzle, settings) = (args.table.open(ui)?.0, args.engine.settings(ui));
    if args.engine.dry_run {
        return report_plan(&cluster.plan_count(&puzzle, &settings).map_err(with_advice)?, ui);
    }
    let census = match args.max_depth {
        Some(_) => cluster.count(&puzzle, args.max_depth, &settings)?,
        None => cluster.count(&puzzle, None, &settings).map_err(with_advice)?,
    };
    let mut object = object(&census);
    object["metric"] = json!(puzzle.metric());
    let traffic = args.engine.traffic(cluster, &mut object);
    ui.report(object, format!("{} Depths are in {}.", listing(&census), puzzle.metric()))?;
    let time = start.elapsed();
    ui.note(if census.is_out_of_memory {
        format!("The memory ran out in level {}, after {time:.1?}.", census.counts.len())
    } else {
        format!("Done in {time:.1?}.{traffic}")
    });
    Ok(())
}
