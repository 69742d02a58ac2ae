//! `twistbase generate`: a complete table, or the pattern database of the whole 3x3x3.

use std::path::PathBuf;
use std::time::Instant;

use indicatif::HumanCount;
use serde_json::{Map, json};
use twistbase::frontend::with;
use twistbase::{Cluster, Encoding, Settings};

use super::arguments::TableArgs;
use super::engine::{EngineArgs, report_plan};
use super::failure::Result;
use super::report;
use super::ui::Ui;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Width {
    /// One bit of the depth, where every move is odd and has its inverse
    #[value(name = "1bit")]
    OneBit,
    /// The depth mod 3, which needs the inverse of every move
    #[value(name = "2bit")]
    TwoBit,
    /// Depths up to 15
    Nibble,
    /// Depths up to 255
    Byte,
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
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl Args {
    fn settings(&self, ui: &Ui) -> Settings {
        let encoding = |width| {
            [Encoding::OneBit, Encoding::TwoBit, Encoding::Nibble, Encoding::Byte][width as usize]
        };
        with(self.engine.settings(ui), self.encoding.map(encoding), Settings::encoding)
    }
}

pub fn run(args: Args, ui: &Ui, cluster: &Cluster) -> Result {
    let start = Instant::now();
    let generation = cluster.plan(&args.table.open(ui)?.0, &args.settings(ui))?;
    if args.engine.dry_run {
        return report_plan(&generation.summary()?, ui);
    }
    let done = match &args.output {
        Some(path) => generation.to_file(path)?,
        None => generation.to_folder()?,
    };
    let (mut object, phases) = (report::table_object(&done.info), done.phases.iter());
    object["phases"] =
        Map::from_iter(phases.clone().map(|phase| (phase.name.into(), json!(phase.seconds))))
            .into();
    object["serial_phases"] = phases.filter(|phase| phase.serial).map(|phase| phase.name).collect();
    object["word_bits"] = done.word_bits.into();
    let traffic = args.engine.traffic(cluster, &mut object);
    let time = start.elapsed();
    ui.report(object, report::table_text(&done.info))?;
    let rate = HumanCount((done.info.states() as f64 / time.as_secs_f64()) as u64);
    ui.note(format!("Done in {time:.1?}: {rate} states a second.{traffic}"));
    Ok(())
}
