//! Choosing the databases, and getting them from the engine and the cache.

use super::address::Address;
use super::database::Database;
use super::error::Error;
use super::geometry::{Geometry, PUZZLE};
use super::korf::{self, Korf};
use super::ladder::{self, FIRST, LADDER, Rung};
use super::problem::Problem;
use crate::bfs::Encoding;
use crate::catalog::Recipe;
use crate::index::{Index, IndexError, Symmetry};
use crate::progress::Progress;
use crate::puzzle::{Metric, Options, Task};
use crate::space::Space;
use crate::sys::memory;
use crate::sys::pages::Pages;
use crate::table::{self, Cache, Key, Table};
use crate::text;

/// A user who has a smaller database than this is told of it.
const RECOMMENDED_BYTES: u64 = 2500 << 20;

/// A table of some pieces of the cube.
struct Pattern {
    recipe: Recipe,
    space: Space,
    label: String,
}

impl Pattern {
    fn new(metric: Metric, track: String, label: String) -> Result<Self, Error> {
        let options = Options {
            metric,
            track: Some(track),
            centred: metric.has_slices(),
            ..Options::default()
        };
        let recipe = Recipe::new(PUZZLE, None, options)?;
        let space = recipe.task()?.space().clone();
        Ok(Self { recipe, space, label })
    }

    fn key(&self) -> Key<'_> {
        Key { recipe: &self.recipe, space: &self.space, label: &self.label }
    }
}

/// What it takes to build, find or read one subgroup database.
pub struct Blueprint {
    rung: Rung,
    metric: Metric,
    pattern: Pattern,
}

impl Blueprint {
    pub(super) fn new(rung: Rung, metric: Metric) -> Result<Self, Error> {
        let pattern = Pattern::new(metric, rung.track(), rung.label(metric))?;
        Ok(Self { rung, metric, pattern })
    }

    /// Whether these databases can serve `task`.
    pub fn exists_for(task: &Task) -> bool {
        Problem::new(task).is_some()
    }

    /// The database that solving `task` within `memory` bytes uses.
    pub fn for_task(
        task: &Task,
        cache: &Cache,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let problem = Problem::new(task).ok_or(Error::Unsupported)?;
        Self::choose(problem.metric, cache, memory.or(Some(FIRST.bytes())), progress)
    }

    /// The largest that `memory` and the machine allow. Without `memory`, the largest in the cache.
    pub(super) fn choose(
        metric: Metric,
        cache: &Cache,
        memory: Option<u64>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let available = memory::available();
        let is_ready = |rung: Rung| {
            rung.bytes() <= available
                && Self::new(rung, metric).is_ok_and(|found| cache.contains(&found.key()))
        };
        // Building takes three bits an entry, where the database has two.
        let is_in_reach = |rung: Rung| rung.bytes() / 2 * 3 <= available || is_ready(rung);
        let Some(memory) = memory else {
            let rung = ladder::largest(u64::MAX, |rung| rung == FIRST || is_ready(rung));
            let rung = rung.unwrap_or(FIRST);
            let better = ladder::largest(RECOMMENDED_BYTES, is_in_reach);
            if let Some(better) = better.filter(|better| better.bytes() > rung.bytes()) {
                progress.note(&advice(rung, better, metric));
            }
            return Self::new(rung, metric);
        };
        let asked = ladder::largest(memory, |_| true).ok_or(Error::TooLittleMemory {
            kind: "pattern database takes",
            given: memory,
            least: LADDER[0].bytes(),
        })?;
        let rung = ladder::largest(memory, is_in_reach).unwrap_or(LADDER[0]);
        if rung != asked {
            progress.note(&format!(
                "Only {} of memory is free, so the pattern database is the one of {}, not {}.",
                text::bytes(available),
                text::bytes(rung.bytes()),
                text::bytes(asked.bytes())
            ));
        }
        Self::new(rung, metric)
    }

    /// Its name in the cache.
    pub fn key(&self) -> Key<'_> {
        self.pattern.key()
    }

    pub fn encoding(&self) -> Encoding {
        let base = self.rung.base(self.metric);
        Encoding::Bound { base }
    }

    pub fn index(&self) -> Result<Index, IndexError> {
        Index::with_features(&self.pattern.space, self.rung.features())
    }

    pub(super) fn load(&self, cache: &Cache, progress: &dyn Progress) -> Result<Database, Error> {
        let options =
            table::Options { encoding: Some(self.encoding()), ..table::Options::default() };
        let (table, payload) = cache.load(&self.key(), &options, &|| self.index(), progress)?;
        self.read(&table, payload)
    }

    fn read(&self, table: &Table, payload: Pages) -> Result<Database, Error> {
        let geometry = Geometry::get();
        match (table.encoding(), Address::probe(geometry, self.rung, table.index())) {
            (Encoding::Bound { base }, Some(address)) => {
                Ok(Database::new(geometry, address, payload, base))
            }
            _ => Err(Error::Layout { label: self.pattern.label.clone() }),
        }
    }
}

fn advice(rung: Rung, better: Rung, metric: Metric) -> String {
    let flag = match metric {
        Metric::Htm => String::new(),
        other => format!(" --metric {other}"),
    };
    format!(
        "Using a pattern database of {}. Long solutions come many times faster after \
         `twistbase generate {PUZZLE}{flag} --memory {}M`.",
        text::bytes(rung.bytes()),
        better.bytes().div_ceil(1 << 20).next_multiple_of(100)
    )
}

/// Reads a database that the user has named.
pub fn adopt(problem: &Problem, table: &Table, progress: &dyn Progress) -> Result<Database, Error> {
    let metric = table.recipe().options.metric;
    let mut rungs = LADDER.into_iter();
    let rung = rungs.find(|rung| rung.entries() == table.index().entries());
    let blueprint = Blueprint::new(rung.ok_or(Error::NotADatabase)?, metric)?;
    table.check_serves(&blueprint.pattern.recipe, &blueprint.pattern.space)?;
    if !problem.moves.belong_to(metric) {
        return Err(Error::OtherMetric { found: metric, needed: problem.metric });
    }
    blueprint.read(table, table.load(progress)?)
}

/// Korf's tables: with `memory` those with the most edges that fit, and otherwise those with six.
pub fn korf(
    metric: Metric,
    cache: &Cache,
    memory: Option<u64>,
    progress: &dyn Progress,
) -> Result<Korf, Error> {
    let fitting = |given: u64| {
        let edges = korf::SET_SIZES.rev().find(|&edges| korf::bytes(edges) <= given);
        edges.ok_or(Error::TooLittleMemory {
            kind: "tables of --heuristic korf take",
            given,
            least: korf::bytes(korf::SET_SIZES.start),
        })
    };
    let edges = memory.map_or(Ok(korf::USUAL_SET_SIZE), fitting)?;
    let options = table::Options { encoding: Some(Encoding::Nibble), ..table::Options::default() };
    let load = |(track, label): (String, String)| {
        let pattern = Pattern::new(metric, track, format!("{metric}-{label}"))?;
        let plan = || Index::plan(&pattern.space, Symmetry::None);
        let (table, payload) = cache.load(&pattern.key(), &options, &plan, progress)?;
        match table.encoding() {
            Encoding::Nibble => Ok((table, payload)),
            _ => Err(Error::Layout { label: pattern.label }),
        }
    };
    let tables = korf::patterns(edges).into_iter().map(load);
    tables.collect::<Result<_, _>>().map(Korf)
}
