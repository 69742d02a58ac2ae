//! `twistbase completions`: a completion script for a shell.

use clap::CommandFactory;

use super::{Cli, Result, Ui};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "twistbase", &mut script);
    if ui.json {
        return ui.object(serde_json::json!({ "script": String::from_utf8_lossy(&script) }));
    }
    ui.write(&script)
}
