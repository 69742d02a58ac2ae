//! Generating a table. Every table is planned by [`Generation::plan`], and started from there.

use std::path::Path;
use std::time::Duration;

use super::destination::{Destination, remove_download};
use super::error::{Result, StoreError};
use super::names;
use super::offer::Offer;
use super::source::Source;
use super::subject::Subject;
use crate::bfs::{self, BfsError, DISK_SPEED, Depths, Detail};
use crate::cluster::{Cluster, SharedFile};
use crate::group::Perm;
use crate::index::{Entry, Features, Index, Side, StepMethod, Symmetry};
use crate::progress::Progress;
use crate::space::Folding;
use crate::sys::clock::Instant;
use crate::sys::{files, memory, replace};
use crate::table::{self, Contents, Encoding, Header, IN_MEMORY, Table, TableError, TableFile};
use crate::{kernel, text};

/// For the estimate of the time: the seconds that one core takes to encode and hash an entry.
const ENCODING_TIME: f64 = 0.4e-9;

/// By how much a process may exceed its memory, which an estimate of the needs includes.
const MARGIN: u64 = 64 << 20;

/// How a table is to be made. The kernel, the memory and the checkpoints change none of its bytes.
#[derive(Clone, Debug)]
pub struct Options {
    /// `None` is the narrowest that is sound.
    pub encoding: Option<Encoding>,
    pub symmetry: Symmetry,
    /// The index's digits, for a search that computes entries itself. They overrule `symmetry`.
    pub features: Option<Features>,
    pub kernel: kernel::Choice,
    /// The most bytes of memory. `None` is what the machine has.
    pub memory: Option<u64>,
    /// The least time between two checkpoints. `None` goes by how long one takes to save.
    pub checkpoint: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            encoding: None,
            symmetry: Symmetry::Auto,
            features: None,
            kernel: kernel::Choice::default(),
            memory: None,
            checkpoint: None,
        }
    }
}

impl Options {
    /// The search's options, for a table that will be at `path` or else in memory.
    fn for_search(&self, detail: Detail, cluster: &Cluster, path: Option<&Path>) -> bfs::Options {
        let checkpoint = path.and_then(|path| replace::sibling(path, names::CHECKPOINT).ok());
        bfs::Options {
            detail,
            cluster: cluster.clone(),
            kernel: self.kernel,
            memory: self.memory,
            scratch: path.map_or_else(files::temporary_folder, |p| replace::folder_of(p).into()),
            checkpoint: checkpoint.map(|path| bfs::Checkpoint { path, every: self.checkpoint }),
        }
    }
}

/// A part of a generation, and how long it took.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Phase {
    /// One word, such as `plan`, `search` or `write`.
    pub name: &'static str,
    /// Its time on the clock.
    pub seconds: f64,
    /// Whether one thread does it, however many there are.
    pub serial: bool,
}

impl Phase {
    /// The phase that began at `clock`, which is then set to now.
    fn ending(name: &'static str, serial: bool, clock: &mut Instant) -> Self {
        let start = std::mem::replace(clock, Instant::now());
        Self { name, seconds: (*clock - start).as_secs_f64(), serial }
    }
}

/// A table that has been written.
#[derive(Clone, Debug)]
pub struct Generated {
    pub header: Header,
    pub phases: Vec<Phase>,
    /// As [`bfs::Plan::word_bits`] gives it.
    pub word_bits: usize,
}

/// The time, memory and disk that generating a table will take. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The number of states.
    pub states: u64,
    /// How many of them the table stores. With symmetry that is fewer.
    pub entries: u64,
    /// The most states that share an entry.
    pub symmetries: usize,
    /// How the search steps from one depth to the next.
    pub method: StepMethod,
    /// Whether a quicker method was given up, because its move tables do not fit the memory.
    pub is_slowed_by_memory: bool,
    /// About the most memory that it takes.
    pub memory: u64,
    /// About how large the file is.
    pub bytes: u64,
    /// Disk space for the search's bit planes. It is 0 where they fit in memory.
    pub scratch: u64,
    /// Disk space for checkpoints. It is 0 where the search should end before the first.
    pub checkpoints: u64,
    /// In place of that, the space for the checkpoints of a count in memory, if none were asked for.
    /// It goes without them where the disk has no room.
    pub optional_checkpoints: u64,
    /// An estimate of the time on the current threads, which may be out by a factor of 2 or 3.
    pub seconds: f64,
}

/// A table that has been planned: its states are counted and ranked, and nothing is searched yet.
pub struct Generation {
    subject: Subject,
    index: Index,
    options: Options,
    /// A nibble that was not asked for is widened to a byte if the depths outgrow it.
    encoding: Encoding,
    detail: Detail,
    cluster: Cluster,
    search: bfs::Plan,
    planning: Phase,
}

impl Generation {
    pub fn plan(subject: &Subject, options: &Options) -> Result<Self> {
        Self::plan_for(subject, options, false)
    }

    /// The plan for [`Generation::count`] alone.
    pub fn plan_count(subject: &Subject, options: &Options) -> Result<Self> {
        Self::plan_for(subject, &Options { encoding: None, ..options.clone() }, true)
    }

    fn plan_for(subject: &Subject, options: &Options, is_count: bool) -> Result<Self> {
        let mut clock = Instant::now();
        let space = subject.space();
        let side = match options.encoding {
            None if is_count || space.has_unit_steps() => Side::WhereItPays,
            Some(Encoding::OneBit) => Side::Always,
            _ => Side::Never,
        };
        let index = match &options.features {
            _ if is_count && space.is_folded() => {
                let folded = Folding::new(space).and_then(|folding| folding.folded_space());
                Index::of_folded(&folded.ok_or(StoreError::Unplanned)?)?
            }
            Some(features) => Index::with_features(space, features.clone())?,
            None => Index::plan_with_side(space, options.symmetry, side)?,
        };
        let encoding = match (options.encoding, space.has_unit_steps()) {
            (Some(Encoding::TwoBit), false) => return Err(StoreError::NoInverses),
            (Some(Encoding::OneBit), has_unit_steps)
                if !has_unit_steps || index.even_entries().is_none() =>
            {
                return Err(StoreError::OneSided);
            }
            (Some(encoding), _) => encoding,
            (None, true) if index.even_entries().is_some() => Encoding::OneBit,
            (None, true) => Encoding::TwoBit,
            (None, false) => Encoding::Nibble,
        };
        let detail = match (encoding.detail(), options.encoding) {
            _ if is_count => Detail::Counts,
            (Detail::Whole { expected, .. }, None) => {
                let expected = (expected * usize::from(space.greatest_cost())).min(255);
                Detail::Whole { expected, limit: 255 }
            }
            (detail, _) => detail,
        };
        let cluster = Cluster::default();
        let search = bfs::Plan::new(&index, &options.for_search(detail, &cluster, None))?;
        let planning = Phase::ending("plan", true, &mut clock);
        Ok(Self {
            subject: subject.clone(),
            index,
            options: options.clone(),
            encoding,
            detail,
            cluster,
            search,
            planning,
        })
    }

    /// The same work for all the ranks of `cluster`, each of which must have planned it alike.
    pub fn shared(self, cluster: &Cluster) -> Result<Self> {
        if cluster.is_alone() {
            return Ok(self);
        }
        let index = serde_json::to_vec(&self.index.description()).unwrap_or_default();
        let facts = [
            ("encoding", format!("{:?}", self.encoding)),
            ("index", blake3::hash(&index).to_hex()[..16].into()),
        ];
        cluster.check_same(&facts).map_err(BfsError::Cluster)?;
        let mut shared = Self { cluster: cluster.clone(), ..self };
        shared.search = bfs::Plan::new(&shared.index, &shared.search_options(None))?;
        Ok(shared)
    }

    fn search_options(&self, path: Option<&Path>) -> bfs::Options {
        self.options.for_search(self.detail, &self.cluster, path)
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The memory, disk and time of the search.
    pub fn needs(&self) -> bfs::Needs {
        self.search.needs
    }

    /// The size of the table, without its header.
    pub fn payload_len(&self) -> u64 {
        self.encoding.payload_len(self.index.entries())
    }

    /// The plan in figures.
    pub fn summary(&self) -> Result<Plan> {
        // The header's counts are not known yet. Its deepest entries are about as long as these.
        let deepest = vec![
            Entry(self.index.entries() / 2);
            self.index.entries().min(bfs::LISTED as u64) as usize
        ];
        let header = self.header(self.encoding, Vec::new(), vec![deepest], IN_MEMORY.as_ref())?;
        Ok(self.summary_for(header.sections.file_len()))
    }

    /// The plan of a count in figures.
    pub fn count_summary(&self) -> Plan {
        Plan { seconds: self.planning.seconds + self.search.seconds, ..self.summary_for(0) }
    }

    fn summary_for(&self, bytes: u64) -> Plan {
        let (index, search) = (&self.index, &self.search);
        let encoding = index.entries() as f64 * ENCODING_TIME / search.threads as f64;
        let checkpoints = search.checkpoint_bytes(self.options.checkpoint);
        let is_optional = self.detail == Detail::Counts
            && search.needs.scratch == 0
            && self.options.checkpoint.is_none();
        let optional_checkpoints = if is_optional { checkpoints } else { 0 };
        Plan {
            states: index.total_weight() / index.state_weight(),
            entries: index.entries(),
            symmetries: index.symmetry_order(),
            method: search.method(),
            is_slowed_by_memory: search.is_slowed_by_memory,
            memory: search.needs.memory,
            bytes,
            scratch: search.needs.scratch,
            checkpoints: checkpoints - optional_checkpoints,
            optional_checkpoints,
            seconds: self.planning.seconds + search.seconds + encoding + bytes as f64 / DISK_SPEED,
        }
    }

    /// Makes the table the file at `path`. On failure that is untouched.
    pub fn write(&self, path: &Path, progress: &dyn Progress) -> Result<Generated> {
        let facts = [("output file", path.display().to_string())];
        self.cluster.check_same(&facts).map_err(BfsError::Cluster)?;
        let file = table::begin_shared(&self.cluster, path, progress)?;
        self.write_to(file, path, progress).inspect(|_| remove_download(path))
    }

    /// The table from `source`, if that has it of this puzzle, and with the symmetry and the encoding
    /// that were asked for. With a `path` it becomes that file.
    pub fn fetch(
        &self,
        source: &Source,
        path: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Option<TableFile>> {
        let puzzle = serde_json::to_value(&self.subject.recipe.puzzle).unwrap_or_default();
        let fetch = |offer: &Offer| {
            let Contents { recipe, entries, encoding, .. } = &offer.header().contents;
            let suits = recipe["puzzle"] == puzzle
                && (self.options.symmetry == Symmetry::Auto || *entries == self.index.entries())
                && self.options.encoding.is_none_or(|asked| asked == *encoding);
            match path {
                _ if !suits => Ok(None),
                None => offer.read(progress).map(Some),
                Some(path) if offer.is_at(path, progress) => TableFile::open(path).map(Some),
                Some(path) => {
                    offer.save(path, progress).and_then(|()| TableFile::open(path)).map(Some)
                }
            }
        };
        let fetched = source.take(&self.subject, fetch, progress)?;
        if fetched.is_none() {
            source.tell_of_lack(&self.subject, progress);
        }
        Ok(fetched)
    }

    /// Makes the table for [`obtain`](super::obtain): at `destination`, or else in memory.
    pub fn make(
        &self,
        destination: Option<Destination>,
        progress: &dyn Progress,
    ) -> Result<TableFile> {
        let Some(Destination { path, replacement }) = destination else {
            return self.in_memory(progress);
        };
        self.write_to(replacement.into(), path, progress)?;
        Ok(TableFile::open(path)?)
    }

    fn write_to(
        &self,
        file: SharedFile,
        path: &Path,
        progress: &dyn Progress,
    ) -> Result<Generated> {
        let (mut clock, options) = (Instant::now(), self.search_options(Some(path)));
        self.announce(Some(path), (file.folder().unwrap_or(&options.scratch), 0), progress)?;
        let parallel = |(name, seconds)| Phase { name, seconds, serial: false };
        let [orders, classes] = self.index.parallel_seconds();
        let seconds = self.planning.seconds - orders - classes;
        let mut phases = vec![Phase { seconds, ..self.planning }];
        phases.extend([("orders", orders), ("classes", classes)].map(parallel));
        phases.push(Phase::ending("prepare", true, &mut clock));

        let mut depths = self.search(&options, progress)?;
        phases.extend(depths.phases.iter().copied().map(parallel));
        clock = Instant::now();

        let mut header = self.header_of(&depths, path)?;
        phases.push(Phase::ending("header", true, &mut clock));
        table::write(&mut depths, &mut header, &file, path, progress)?;
        let word_bits = depths.word_bits;
        drop(depths);
        phases.push(Phase::ending("write", false, &mut clock));

        progress.begin("syncing", 0, "bytes");
        // The checkpoint goes only once the table is safe, and before the next writer gets the lock.
        let lock = file.file().try_clone();
        file.commit().map_err(TableError::io("write", path))?;
        if let Some(checkpoint) = options.checkpoint {
            let _ = files::remove_file(checkpoint.path);
        }
        drop(lock);
        phases.push(Phase::ending("sync", true, &mut clock));
        progress.end();
        Ok(Generated { header, phases, word_bits })
    }

    /// Makes the table without a file.
    pub fn in_memory(&self, progress: &dyn Progress) -> Result<TableFile> {
        if !self.cluster.is_alone() {
            return Err(StoreError::NeedsFile);
        }
        let needs = self.needs();
        let scratch = if files::TAKE_MEMORY { needs.scratch } else { 0 };
        self.check_memory(needs.memory.saturating_add(scratch).saturating_add(self.payload_len()))?;
        let depths = self.search(&self.search_options(None), progress)?;
        let table = table::in_memory(&depths, self.header_of(&depths, IN_MEMORY.as_ref())?)?;
        progress.end();
        Ok(table)
    }

    /// Refuses work that needs more than the machine has, or far more than the options allow.
    fn check_memory(&self, needed: u64) -> Result<()> {
        let allowed = self.options.memory.map_or(u64::MAX, |most| most.saturating_add(MARGIN));
        let available = memory::available().min(allowed);
        if needed > available {
            return Err(TableError::NoMemory { path: IN_MEMORY.into(), needed, available }.into());
        }
        Ok(())
    }

    /// The states at each depth, and one of the deepest. Checkpoints are kept as if a table were to be at `path`.
    pub(super) fn count(
        &self,
        path: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<(Vec<u64>, Option<Perm>)> {
        let mut options = self.search_options(path);
        // A checkpoint that is worked in has taken its room already.
        let in_place =
            options.checkpoint.as_ref().filter(|saved| self.search.saves_in_place(saved.every));
        let taken = in_place.and_then(|saved| files::size(&saved.path)).unwrap_or(0);
        self.announce(None, (&options.scratch, taken), progress)?;
        let optional = self.count_summary().optional_checkpoints;
        if let Some(checkpoint) = &mut options.checkpoint
            && optional > 0
            && table::check_room(&options.scratch, optional).is_err()
        {
            progress.note("The disk has no room for a checkpoint, so the count saves none.");
            checkpoint.every = Some(Duration::MAX);
        }
        let found = self.search(&options, progress)?;
        let antipode = found.deepest.first().and_then(|entries| entries.first());
        // A folded space has further points after the puzzle's own.
        let own =
            |&entry| self.index.state_of_entry(entry)[..self.subject.space().degree()].to_vec();
        let antipode = antipode.map(own).and_then(Perm::new);
        let counts = found.into_counts();
        if let Some(checkpoint) = options.checkpoint {
            let _ = files::remove_file(checkpoint.path);
        }
        progress.end();
        Ok((counts, antipode))
    }

    fn search(&self, options: &bfs::Options, progress: &dyn Progress) -> Result<Depths> {
        let depths = self.search.run(&self.index, options, progress);
        depths.map_err(|error| match (error, self.options.encoding) {
            (BfsError::TooDeep(_), None) => StoreError::TooDeep,
            (BfsError::TooDeep(deepest), Some(encoding)) => {
                StoreError::TooNarrow { encoding, deepest }
            }
            (error, _) => error.into(),
        })
    }

    /// Says what the work needs, and refuses it if the disk is too small. A count has no `path`.
    fn announce(
        &self,
        path: Option<&Path>,
        (folder, taken): (&Path, u64),
        progress: &dyn Progress,
    ) -> Result<()> {
        let plan = self.summary_for(path.map_or(0, |_| self.payload_len()));
        let passing = plan.scratch.saturating_add(plan.checkpoints);
        if files::TAKE_MEMORY {
            self.check_memory(plan.memory.saturating_add(plan.scratch).saturating_add(plan.bytes))?;
        }
        table::check_room(folder, plan.bytes.saturating_add(passing).saturating_sub(taken))?;
        self.search.check()?;
        let (file, more) = (text::bytes(plan.bytes), text::bytes(passing));
        let disk = match (path, passing) {
            (None, 0) => String::new(),
            (None, _) => format!(", and {more} on disk while it runs"),
            (Some(_), 0) => format!(" and {file} on disk"),
            (Some(_), _) => format!(" and {file} on disk, with {more} more while it runs"),
        };
        let each = match self.cluster.ranks() {
            1 => String::new(),
            ranks => format!(" on each of {ranks} ranks"),
        };
        progress.note(&format!(
            "{} {} states. It needs {} of memory{each}{disk}.",
            path.map_or("Counting".into(), |path| format!("Generating {}:", path.display())),
            text::count(plan.states),
            text::bytes(plan.memory),
        ));
        let remarks = [
            (plan.scratch > 0, "The search does not fit the memory, so it works in files."),
            (
                plan.is_slowed_by_memory,
                "The move tables do not fit the memory, so the search is slower.",
            ),
            (
                plan.scratch == 0 && !self.needs().fits && self.cluster.is_alone(),
                "It stays in memory, since working in files would take as much.",
            ),
        ];
        remarks.iter().filter(|remark| remark.0).for_each(|remark| progress.note(remark.1));
        Ok(())
    }

    fn header_of(&self, depths: &Depths, path: &Path) -> Result<Header> {
        let is_outgrown =
            self.encoding.deepest().is_some_and(|most| depths.counts.len() > most + 1);
        let encoding = if is_outgrown { Encoding::Byte } else { self.encoding };
        self.header(encoding, depths.counts.clone(), depths.deepest.clone(), path)
    }

    fn header(
        &self,
        encoding: Encoding,
        depths: Vec<u64>,
        deepest: Vec<Vec<Entry>>,
        path: &Path,
    ) -> Result<Header> {
        let failed = TableError::io("write", path);
        let contents = Contents {
            label: self.subject.label.clone(),
            states: self.index.states(),
            entries: self.index.entries(),
            encoding,
            depths,
            recipe: serde_json::to_value(&*self.subject.recipe).map_err(|e| failed(e.into()))?,
            space: self.index.space().clone(),
            index: Some(self.index.description()),
            phase: None,
            deepest,
        };
        Ok(Header::new(contents).map_err(failed)?)
    }
}

/// The depths of `table` in full, a byte each. Residues do not say them, so they are found again.
pub fn search_again(table: &Table, progress: &dyn Progress) -> Result<Depths> {
    let options = bfs::Options { scratch: files::temporary_folder(), ..bfs::Options::default() };
    let mut index = Index::clone(table.index());
    index.expect(u64::MAX);
    Ok(bfs::run(&index, &options, progress)?)
}
