//! The flags of the search and the report of its plan, for `generate` and `count`.

use std::time::Duration;

use indicatif::HumanDuration;
use serde_json::{Value, json};
use twistbase::frontend::with;
use twistbase::{Cluster, Kernel, Plan, Settings, Symmetry};

use super::arguments::{seconds, size};
use super::failure::Result;
use super::ui::Ui;
use super::{report, text};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Reduce {
    /// Where that is faster
    Auto,
    /// As far as possible
    Full,
    None,
}

#[derive(clap::Args)]
pub struct EngineArgs {
    /// Whether symmetric states share an entry
    #[arg(long, default_value = "auto")]
    symmetry: Reduce,
    /// The instructions to use: auto, avx512, avx2, neon or portable
    #[arg(long, default_value_t)]
    kernel: Kernel,
    /// The most memory to use. When generating for the whole 3x3x3, the size of its pattern database
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// The least time between two saves of the search, from which the same command resumes
    /// [default: 120, or more where saving is slow]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    checkpoint: Option<Duration>,
    /// Print the plan with an estimate of the time, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Share the work among the ranks that mpirun has started
    #[arg(long)]
    pub mpi: bool,
}

impl EngineArgs {
    pub fn settings(&self, ui: &Ui) -> Settings {
        let symmetry = [Symmetry::Auto, Symmetry::Full, Symmetry::None][self.symmetry as usize];
        let settings = ui.settings().symmetry(symmetry).kernel(self.kernel);
        let settings = with(settings, self.checkpoint, Settings::checkpoint);
        with(settings, self.memory, Settings::memory)
    }

    /// Under `--mpi`, adds the work of `cluster` to a result's `object`. Returns that as a sentence.
    pub fn traffic(&self, cluster: &Cluster, object: &mut Value) -> String {
        if !self.mpi {
            return String::new();
        }
        object["ranks"] = cluster.ranks().into();
        object["bytes_sent"] = report::number(cluster.bytes_sent());
        format!(" The {} ranks sent {}.", cluster.ranks(), text::bytes(cluster.bytes_sent()))
    }
}

pub fn report_plan(plan: &Plan, ui: &Ui) -> Result {
    let object = json!({
        "states": report::number(plan.states),
        "entries": report::number(plan.entries),
        "symmetries": plan.symmetries,
        "method": plan.method.to_string(),
        "memory": report::number(plan.memory),
        "bytes": report::number(plan.bytes),
        "scratch": report::number(plan.scratch.saturating_add(plan.checkpoints)),
        "seconds": plan.seconds,
    });
    let slowed =
        if plan.is_slowed_by_memory { ", as the move tables do not fit the memory" } else { "" };
    let time = Duration::try_from_secs_f64(plan.seconds).unwrap_or(Duration::MAX);
    let time =
        if time.as_secs() < 60 { format!("{time:.1?}") } else { HumanDuration(time).to_string() };
    let while_running =
        |bytes| (bytes > 0).then(|| format!("{} on disk while it runs", text::bytes(bytes)));
    let lines = [
        ("states", Some(text::count(plan.states))),
        ("entries", Some(text::count(plan.entries))),
        ("symmetries", Some(plan.symmetries.to_string())),
        ("method", Some(format!("{}{slowed}", plan.method))),
        ("memory", Some(text::bytes(plan.memory))),
        ("planes", while_running(plan.scratch)),
        ("checkpoints", while_running(plan.checkpoints)),
        (
            "checkpoints",
            while_running(plan.optional_checkpoints).map(|text| text + ", if there is room"),
        ),
        ("file", (plan.bytes > 0).then(|| text::bytes(plan.bytes))),
        ("time", Some(format!("about {time}"))),
    ];
    let lines = lines.into_iter().filter_map(|(name, value)| Some(format!("{name:13}{}", value?)));
    ui.report(object, Vec::from_iter(lines).join("\n"))
}
