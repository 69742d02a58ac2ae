//! `twistbase generate`: a complete table, or the pattern database of the whole 3x3x3.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Map, json};

use super::arguments::{TableArgs, seconds, size};
use super::{Failure, Result, Ui, report, text};
use crate::bfs::Encoding;
use crate::index::{Index, IndexError, Symmetry};
use crate::kernel::Choice;
use crate::solve::cube3::Blueprint;
use crate::table::{self, Cache, Key, Phase};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Width {
    /// The depth mod 3, which needs the inverse of every move
    #[value(name = "2bit")]
    TwoBit,
    /// Depths up to 15
    Nibble,
    /// Depths up to 255
    Byte,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Reduce {
    /// Where that is faster
    Auto,
    /// As far as possible
    Full,
    None,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Where to write the table [default: the table folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What is stored for each state [default: the narrowest that holds it]
    #[arg(long)]
    encoding: Option<Width>,
    /// Whether symmetric states share an entry
    #[arg(long, default_value = "auto")]
    symmetry: Reduce,
    /// The instructions to use: auto, avx512, avx2, neon or portable
    #[arg(long, default_value_t)]
    kernel: Choice,
    /// The most memory to use. For the whole 3x3x3, the size of its pattern database
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// The least time between two saves of the search, from which the same command resumes
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "120")]
    checkpoint: Duration,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let (start, mut clock) = (Instant::now(), Instant::now());
    let recipe = args.table.recipe(None, ui)?;
    let task = recipe.task()?;
    let mut options = table::Options {
        encoding: args
            .encoding
            .map(|width| [Encoding::TwoBit, Encoding::Nibble, Encoding::Byte][width as usize]),
        kernel: args.kernel,
        memory: args.memory,
        checkpoint: Some(args.checkpoint),
    };
    ui.progress().begin("planning", 0, "states");
    let symmetry = [Symmetry::Auto, Symmetry::Full, Symmetry::None][args.symmetry as usize];
    let blueprint;
    let (key, index) = match Index::plan(task.space(), symmetry) {
        Err(IndexError::TooLarge) if Blueprint::exists_for(&task) => {
            if options.encoding.is_some() {
                return Err(Failure::usage(
                    "the whole 3x3x3 has only pattern databases, which take no --encoding",
                ));
            }
            blueprint =
                Blueprint::for_task(&task, &Cache::standard()?, args.memory, ui.progress())?;
            (options.encoding, options.memory) = (Some(blueprint.encoding()), None);
            (blueprint.key(), blueprint.index()?)
        }
        index => (Key::complete(&recipe, task.space()), index?),
    };
    let path = match args.output {
        Some(path) => path,
        None => Cache::standard()?.place(&key)?,
    };
    let planning = Phase::ending("plan", true, &mut clock);
    let generated = table::generate(key.recipe, key.label, &index, &options, &path, ui.progress())?;

    let phases = || [&planning].into_iter().chain(&generated.phases);
    let mut object = report::table_object(&generated.header, &path);
    object["phases"] =
        Map::from_iter(phases().map(|phase| (phase.name.into(), json!(phase.seconds)))).into();
    object["serial_phases"] =
        phases().filter(|phase| phase.serial).map(|phase| phase.name).collect();
    object["word_bits"] = generated.word_bits.into();
    let seconds = start.elapsed().as_secs_f64();
    ui.report(object, report::table_text(&generated.header, &path))?;
    ui.note(format!(
        "Done in {}: {} states a second.",
        text::duration(seconds),
        text::rounded(index.states() as f64 / seconds)
    ));
    Ok(())
}
