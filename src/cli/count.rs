//! `twistbase count`: the states at each depth, with no table.

use std::time::Instant;

use serde_json::{Value, json};
use twistbase::{Census, Cluster, ErrorKind, Puzzle, Settings};

use super::arguments::{TableArgs, pieces, solver};
use super::engine::{EngineArgs, report_plan};
use super::failure::{Failure, Result};
use super::ui::Ui;
use super::{method, report, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Count only up to this depth, which works for a puzzle of any size
    #[arg(long, value_name = "D", conflicts_with = "dry_run")]
    max_depth: Option<usize>,
    /// Count only the states in which these pieces are solved, as --track names them
    #[arg(long, value_name = "LIST", conflicts_with_all = ["max_depth", "dry_run", "mpi"])]
    given: Vec<String>,
    /// Count each phase of this chain or method. Their greatest depths add up to a bound on God's number
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["max_depth", "given", "dry_run", "mpi"])]
    phases: Option<String>,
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
        ("mean_depth", census.mean_depth().map(Value::from)),
        ("antipode", census.antipode.clone().map(Value::from)),
        ("out_of_memory", census.is_out_of_memory.then_some(true.into())),
    ];
    for (name, value) in known {
        value.into_iter().for_each(|value| object[name] = value);
    }
    object
}

fn listing(census: &Census) -> String {
    let states = if census.is_folded { "positions" } else { "states" };
    let total = text::count(census.counts.iter().sum::<u64>());
    if let Some((histogram, mean)) = census.histogram().zip(census.mean_depth()) {
        return format!(
            "{histogram}\n\nThat is all {total} {states}. The mean depth is {mean:.3}."
        );
    }
    let width = total.len().max(6);
    let row = |(depth, count)| format!("{depth:>5}  {:>width$}\n", text::count(count));
    let rows = String::from_iter(census.counts.iter().enumerate().map(row));
    let whole = census.states.as_ref().map(|states| format!(" of {}", text::count(states)));
    let end = if census.is_out_of_memory { " The next level does not fit the memory." } else { "" };
    let whole = whole.unwrap_or_default();
    format!("depth  {:>width$}\n{rows}\nThat is {total}{whole} {states}.{end}", states)
}

/// Reports the count of each phase of the chain `name`, and the bound that they give.
fn count_phases(puzzle: &Puzzle, name: &str, settings: &Settings, ui: &Ui) -> Result {
    let phases = puzzle.count_phases(&method::find(puzzle, name)?, settings)?;
    let depths = Vec::from_iter(phases.iter().map(|(_, census)| census.counts.len() - 1));
    let (mut objects, mut text) = (Vec::new(), String::new());
    for (name, census) in &phases {
        let mut phase = object(census);
        phase["name"] = json!(name);
        objects.push(phase);
        text += &format!("{name}\n{}\n\n", listing(census));
    }
    let (bound, metric) = (depths.iter().sum::<usize>(), puzzle.metric());
    let sum = Vec::from_iter(depths.iter().map(usize::to_string)).join(" + ");
    text += &format!("No state needs more than {sum} = {bound} moves in {metric}.");
    ui.report(json!({ "phases": objects, "bound": bound, "metric": metric }), text)
}

pub fn run(args: Args, ui: &Ui, cluster: &Cluster) -> Result {
    let start = Instant::now();
    let ((puzzle, table), settings) = (args.table.open(ui)?, args.engine.settings(ui));
    if let Some(name) = &args.phases {
        return count_phases(&puzzle, name, &settings, ui);
    } else if args.engine.dry_run {
        return report_plan(&cluster.plan_count(&puzzle, &settings).map_err(with_advice)?, ui);
    }
    let census = match args.max_depth {
        _ if !args.given.is_empty() => {
            solver(&puzzle, table.as_ref(), &settings)?.count_given(&pieces(&args.given)?)?
        }
        Some(_) => cluster.count(&puzzle, args.max_depth, &settings)?,
        None => cluster.count(&puzzle, None, &settings).map_err(with_advice)?,
    };
    let mut object = object(&census);
    object["metric"] = json!(puzzle.metric());
    let costs = if puzzle.costs().any(|cost| cost != 1) { ", by cost" } else { "" };
    let traffic = args.engine.traffic(cluster, &mut object);
    ui.report(object, format!("{} Depths are in {}{costs}.", listing(&census), puzzle.metric()))?;
    let time = start.elapsed();
    ui.note(if census.is_out_of_memory {
        format!("The memory ran out in level {}, after {time:.1?}.", census.counts.len())
    } else {
        format!("Done in {time:.1?}.{traffic}")
    });
    Ok(())
}
