//! The command line: one file per command, and the few that they share.
//!
//! Results go to standard output and everything else to standard error. The exit status is 0 for
//! success, 1 for bad input or a failed check, and 2 for bad usage.

mod failure;
mod interrupt;
mod meter;
mod ui;

mod completions;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::text;
use failure::{Failure, Result};
use ui::Ui;

/// Tablebases for twisty puzzles: generate complete depth tables, and solve optimally from them.
#[derive(Parser)]
#[command(name = "twistbase", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, display_order = 901, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Print no progress and no notes
    #[arg(long, short, global = true, display_order = 902)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print a script that completes twistbase's arguments in a shell
    Completions(completions::Args),
}

impl Command {
    fn run(self, ui: &Ui) -> Result {
        match self {
            Self::Completions(args) => completions::run(args, ui),
        }
    }
}

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    crate::sys::signals::survive_file_size_limit();
    interrupt::install();
    let ui = Ui::new(cli.json, cli.quiet);
    // This thread joins the pool, so that one thread means one, and no work waits for a hand-over.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, usize::from))
        .use_current_thread()
        .build_global();
    let result = pool
        .map_err(Failure::from)
        .and_then(|()| cli.command.run(&ui));
    ui.finish(result)
}
