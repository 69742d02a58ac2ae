//! `twistbase info`: what a table says about itself, and its farthest states.

use std::path::PathBuf;

use super::{Result, Ui, report};
use crate::draw::histogram;
use crate::sys::replace;
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// A table, plain or packed
    file: PathBuf,
    /// Also list scrambles of up to this many of the farthest states
    #[arg(long, value_name = "N")]
    antipodes: Option<u64>,
    /// Write the states at each depth as CSV to this file, or alone to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Draw the states at each depth in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let table = Table::open(&args.file)?;
    let mut object = report::table_object(table.header(), &args.file);
    let mut text = report::table_text(table.header(), &args.file);
    if let Some(wanted) = args.antipodes {
        let (task, mut scrambles) = (table.task()?, Vec::new());
        for state in table.antipodes(wanted, ui.progress())? {
            scrambles.push(task.scramble(&state, &table.descend(&state)?)?);
        }
        text = format!("{text}\n\nantipodes\n{}", scrambles.join("\n"));
        object["antipodes"] = scrambles.into();
    }
    if let Some(path) = &args.svg {
        replace::write(
            path,
            histogram::svg(table.counts(), &table.recipe().to_string()).as_bytes(),
        )?;
    }
    let csv = histogram::csv(table.counts());
    match &args.csv {
        Some(path) if path.as_os_str() == "-" => {
            (object["csv"], text) = (csv.clone().into(), csv.trim_end().into())
        }
        Some(path) => replace::write(path, csv.as_bytes())?,
        None => {}
    }
    ui.report(object, text)
}
