//! `twistbase tables`: the folder where tables are kept between runs.

use std::path::PathBuf;

use serde_json::json;
use twistbase::{Entry, Folder, Table};

use super::failure::{Failure, Result};
use super::ui::Ui;
use super::{report, text};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the tables in $TWISTBASE_TABLES, or else in the platform's cache folder
    List,
    /// Verify tables, plain or packed, and keep them there
    Add {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Remove a table and its unfinished files by the name that `list` shows, with or without its hash
    Remove { name: String },
}

fn list(Entry { name, path, bytes, info, of_chain, .. }: &Entry, ui: &Ui) -> Result {
    let (size, path) = (text::bytes(*bytes), path.to_string_lossy());
    let (mut object, about) = match info {
        Some(Ok(info)) => {
            let (states, puzzle) = (text::count(info.states()), info.puzzle());
            let unit = if info.is_of_chain() { "entries of a phase" } else { "states" };
            (report::table_object(info), format!("{size:>9}  {states} {unit} of {puzzle}"))
        }
        Some(Err(error)) => {
            (json!({ "path": path, "error": error.to_string() }), error.to_string())
        }
        None if *of_chain => (
            json!({ "path": path, "bytes": bytes, "sequences": true }),
            format!("{size:>9}  sequences for solving piece by piece"),
        ),
        None => (
            json!({ "path": path, "bytes": bytes, "unfinished": true }),
            format!("{size:>9}  unfinished: {path}"),
        ),
    };
    object["name"] = json!(name);
    ui.report(object, format!("{name}  {about}"))
}

/// A file that cannot be added is reported, and the others are still added.
fn add(folder: &Folder, files: &[PathBuf], ui: &Ui) -> Result {
    let mut result = Ok(());
    for file in files {
        match Table::open(file).and_then(|table| folder.add(&table.watched_by(&ui.settings()))) {
            Ok(entry) => list(&entry, ui)?,
            Err(error) => {
                ui.finish(Err(error.into()));
                result = Err(Failure::Reported);
            }
        }
    }
    result
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let folder = Folder::standard()?;
    match args.action {
        Action::List => {
            let entries = folder.list()?;
            let tables =
                entries.iter().filter(|entry| entry.info.is_some() || entry.of_chain).count();
            ui.note(format!("Tables in {}: {tables}.", folder.path().display()));
            entries.iter().try_for_each(|entry| list(entry, ui))
        }
        Action::Add { files } => add(&folder, &files, ui),
        Action::Remove { name } => folder.remove(&name)?.iter().try_for_each(|path| {
            ui.report(
                json!({ "removed": path.to_string_lossy() }),
                format!("Removed {}", path.display()),
            )
        }),
    }
}
