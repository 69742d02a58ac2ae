//! Refusing, for every command and before any work, an output that would replace an input.

use std::path::PathBuf;

use clap::ArgMatches;
use twistbase::Spec;
use twistbase::frontend::files;

use super::failure::Result;

/// The arguments that name a file to write. Any other that names a file is an input.
const OUTPUTS: [&str; 5] = ["output", "csv", "html", "svg", "dot"];

/// The files that the text of the argument `id` may name. A word such as `cross` names none.
fn files_in(id: &str, text: &str) -> Vec<PathBuf> {
    if id == "puzzle" {
        Spec::name_or_path(text, None).files()
    } else if text.contains(['.', '/', '\\']) {
        vec![text.into()]
    } else {
        Vec::new()
    }
}

/// Checks the arguments of the command in `matches`.
pub fn check(matches: &ArgMatches) -> Result {
    if let Some((_, command)) = matches.subcommand() {
        return check(command);
    }
    let (mut outputs, mut inputs) = (Vec::new(), Vec::new());
    for id in matches.ids().map(clap::Id::as_str) {
        if let Ok(Some(paths)) = matches.try_get_many::<PathBuf>(id) {
            let list = if OUTPUTS.contains(&id) { &mut outputs } else { &mut inputs };
            list.extend(paths.cloned());
        } else if let Ok(Some(texts)) = matches.try_get_many::<String>(id) {
            inputs.extend(texts.flat_map(|text| files_in(id, text)));
        }
    }
    // Standard input may come from a file too.
    for input in inputs.iter_mut().filter(|input| input.as_os_str() == "-") {
        *input = "/dev/stdin".into();
    }
    Ok(files::check_outputs(&outputs, &inputs)?)
}
