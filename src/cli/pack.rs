//! `twistbase pack` and `unpack`: between a table and its packed form.

use std::path::{Path, PathBuf};

use serde_json::json;

use twistbase::Table;

use super::failure::{Failure, Result};
use super::report::size_of_file;
use super::text;
use super::ui::Ui;

const PACKED_EXTENSION: &str = ".zst";

#[derive(clap::Args)]
pub struct Args {
    /// A table, plain or packed
    file: PathBuf,
    /// Where to write [default: the same name, with or without .zst]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PackArgs {
    #[command(flatten)]
    files: Args,
    /// zstd's level
    #[arg(long, default_value_t = Table::USUAL_LEVEL, value_parser = clap::value_parser!(i32).range(1..=22))]
    level: i32,
}

fn report(table: &Table, output: &Path, ui: &Ui) -> Result {
    let (bytes, plain) = (size_of_file(output), table.info().plain_bytes());
    ui.report(
        json!({ "path": output.to_string_lossy(), "bytes": bytes, "plain_bytes": plain, "digest": table.digest() }),
        format!("{}: {}, {:.1}% of the plain table", output.display(), text::bytes(bytes), 100.0 * bytes as f64 / plain as f64),
    )
}

pub fn pack(PackArgs { files, level }: PackArgs, ui: &Ui) -> Result {
    let table = Table::open(&files.file)?.watched_by(&ui.settings());
    let output = match files.output {
        Some(output) => output,
        None if table.is_packed() => {
            return Err(Failure::message(format!("{} is packed already", files.file.display())));
        }
        None => [files.file.into_os_string(), PACKED_EXTENSION.into()]
            .into_iter()
            .collect::<std::ffi::OsString>()
            .into(),
    };
    table.pack(&output, level)?;
    report(&table, &output, ui)
}

pub fn unpack(args: Args, ui: &Ui) -> Result {
    let (table, shown) = (Table::open(&args.file)?.watched_by(&ui.settings()), args.file.display());
    let output = match args.output {
        Some(output) => output,
        None if !table.is_packed() => {
            return Err(Failure::message(format!("{shown} is not packed")));
        }
        None if args.file.extension().is_some_and(|ending| *ending == PACKED_EXTENSION[1..]) => {
            args.file.with_extension("")
        }
        None => {
            return Err(Failure::usage(format!(
                "{shown} does not end in {PACKED_EXTENSION}, so say where to write with -o"
            )));
        }
    };
    table.unpack(&output)?;
    report(&table, &output, ui)
}
