//! `twistbase tables`: the folder where tables are kept between runs.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Result, Ui, report, text};
use crate::table::{Cache, Header, Table};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the tables in $TWISTBASE_TABLES, or else in the platform's cache folder
    List,
    /// Verify a table, plain or packed, and keep it there
    Add { file: PathBuf },
    /// Remove a table by the name that `list` shows, with or without its hash
    Remove { name: String },
}

fn list(path: &Path, ui: &Ui) -> Result {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (mut object, about) = match Header::of(path) {
        Ok(header) => {
            let (size, contents) = (text::bytes(header.layout.file_len()), &header.contents);
            (
                report::table_object(&header, path),
                format!(
                    "{size:>9}  {} states of {}",
                    text::count(contents.states),
                    contents.recipe
                ),
            )
        }
        Err(error) => (
            json!({ "path": path.to_string_lossy(), "error": error.to_string() }),
            error.to_string(),
        ),
    };
    object["name"] = json!(name);
    ui.report(object, format!("{name}  {about}"))
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let cache = Cache::standard()?;
    match args.action {
        Action::List => {
            let tables = cache.list()?;
            ui.note(format!("Tables in {}: {}.", cache.folder().display(), tables.len()));
            tables.iter().try_for_each(|(_, path)| list(path, ui))
        }
        Action::Add { file } => {
            let path = cache.add(&Table::open(&file)?, ui.progress())?;
            ui.progress().end();
            list(&path, ui)
        }
        Action::Remove { name } => cache.remove(&name)?.iter().try_for_each(|path| {
            ui.report(
                json!({ "removed": path.to_string_lossy() }),
                format!("Removed {}", path.display()),
            )
        }),
    }
}
