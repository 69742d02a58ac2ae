//! `twistbase export`: a puzzle or a table in another program's format.

use std::path::PathBuf;

use serde_json::json;
use twistbase::Table;
use twistbase::frontend::files;

use super::arguments::TableArgs;
use super::failure::{Failure, Result};
use super::text;
use super::ui::Ui;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A puzzle, for twsearch
    Tws,
    /// A puzzle, for cubing.js and twips
    Kpuzzle,
    /// The table of dino-pinned, for LucasAlfare/DinoCubeSolver. PUZZLE is then that table's file
    Dino,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// What to write
    #[arg(long)]
    format: Format,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let definition = |format| -> Result<Vec<u8>> {
        let export = args.table.open(ui)?.0.export(format)?;
        export.notes.iter().for_each(|note| ui.note(note));
        Ok(export.text.into())
    };
    let bytes = match args.format {
        Format::Tws => definition(twistbase::Format::Tws)?,
        Format::Kpuzzle => definition(twistbase::Format::KPuzzle)?,
        Format::Dino if args.table.has_flags() => {
            return Err(Failure::usage(
                "--format dino takes a table as it is, and no flags of a table",
            ));
        }
        Format::Dino => {
            let path = args.table.puzzle.puzzle.as_deref().unwrap_or_default();
            Table::open(path)?.watched_by(&ui.settings()).to_dino()?
        }
    };
    if args.output.as_os_str() == "-" {
        return ui.print_file(&bytes);
    }
    files::write(&args.output, &bytes)?;
    let object = json!({ "path": args.output.to_string_lossy(), "bytes": bytes.len() });
    ui.report(object, format!("{}: {}", args.output.display(), text::bytes(bytes.len() as u64)))
}
