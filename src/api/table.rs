//! An open table.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::answer::{Answer, Solution};
use super::error::{Cause, Error};
use super::files::check_outputs;
use super::info::TableInfo;
use super::puzzle::{Parts, Puzzle, Ranking, State};
use super::settings::Settings;
use crate::group::Perm;
use crate::progress::{Progress, Silent};
use crate::prune::Budget;
use crate::solve::{self, DepthFinder, Outcome, Reading};
use crate::store::{self, Subject};
use crate::sys::identity;
use crate::table::{self, Depth, TableError, TableFile, Url};
use crate::verify::{self, Coverage, Proof};

/// How many states one thread looks up at a time.
const PART: usize = 256;

/// The depth of every state of a puzzle. Opening checks the header, and each part of the payload
/// is checked against its digest when it is first read. Threads can share one, and so do clones.
#[derive(Clone)]
pub struct Table {
    pub(super) file: TableFile,
    /// The file with its index, and the finder of many depths. The table of a chain's phase has none.
    indexed: Option<(table::Table, Arc<DepthFinder>)>,
    pub(super) progress: Arc<dyn Progress + Send>,
    memory: Option<u64>,
    /// The budget for that memory. Asking the system how much is free takes longer than a look-up.
    budget: OnceLock<Budget>,
    puzzle: Puzzle,
    info: TableInfo,
}

impl Table {
    /// The usual zstd level for [`Table::pack`]. Higher ones take far longer, and gain next to nothing.
    pub const USUAL_LEVEL: i32 = table::USUAL_LEVEL;

    pub(super) fn new(file: TableFile) -> Result<Self, Error> {
        let has_index = file.header().contents.index.is_some();
        let indexed = has_index.then(|| table::Table::new(file.clone())).transpose();
        let with_finder = |table: table::Table| (table.clone(), DepthFinder::new(table).into());
        let indexed = indexed.map_err(Cause::public)?.map(with_finder);
        let (recipe, task) = store::task_of(file.header(), file.path()).map_err(Cause::public)?;
        let label = file.header().contents.label.clone();
        let subject = Subject { recipe: recipe.into(), task: task.into(), label };
        let files = [identity::absolute(file.path())].into();
        let puzzle = Puzzle::new(Parts { subject, own_steps: "".into(), files, is_stored: true });
        let info = TableInfo::of(&file)?;
        Ok(Self {
            file,
            indexed,
            progress: Arc::new(Silent),
            memory: None,
            budget: OnceLock::new(),
            puzzle,
            info,
        })
    }

    /// The table with its index, in which states can be looked up.
    pub(super) fn indexed(&self) -> Result<&table::Table, Error> {
        Ok(&self.with_finder()?.0)
    }

    fn with_finder(&self) -> Result<&(table::Table, Arc<DepthFinder>), Error> {
        let only_bounds = || TableError::OnlyBounds { path: self.file.path().into() }.public();
        self.indexed.as_ref().ok_or_else(only_bounds)
    }

    /// The quickest way to find the depths of `count` more states.
    pub(super) fn reading(&self, count: u64) -> Result<Reading<'_>, Error> {
        self.with_finder()?.1.expect(count, self.budget(), &*self.progress).map_err(Cause::public)
    }

    fn budget(&self) -> &Budget {
        self.budget.get_or_init(|| Budget::new(self.memory))
    }

    /// The table for so many descents now and later. It gets quicker the more it is asked.
    fn descending(&self, counts: (u64, u64)) -> Result<Arc<table::Table>, Error> {
        let finder = &self.with_finder()?.1;
        finder.for_descents(counts, self.budget(), &*self.progress).map_err(Cause::public)
    }

    /// Says that the depths of about so many states will be asked for. Whatever pays only for all of
    /// them is then made at once.
    pub fn expect(&self, states: u64) -> Result<(), Error> {
        if self.indexed()?.encoding().modulus().is_some() {
            self.descending((0, states))?;
        }
        Ok(())
    }

    /// Maps a plain or a packed table. Of a packed one, only the parts that are read are inflated.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(TableFile::open(path.as_ref()).map_err(Cause::public)?)
    }

    /// Opens the table at a path or a URL, [watched by](Table::watched_by) `settings`.
    ///
    /// A table at a URL is read in place: only the header is fetched now, and each chunk when it is
    /// first looked up, by an HTTP range. Checked chunks are kept in memory and in the table folder.
    pub fn open_with(place: impl AsRef<Path>, settings: &Settings) -> Result<Self, Error> {
        let cache = settings.config.folder.as_ref().map(store::Folder::chunks);
        let file = match Url::new(place.as_ref()) {
            Some(url) => TableFile::open_url(&url, cache, &*settings.watcher()),
            None => TableFile::open(place.as_ref()),
        };
        Ok(Self::new(file.map_err(Cause::public)?)?.watched_by(settings))
    }

    /// The URL that it is from, if it is from one.
    pub fn url(&self) -> Option<String> {
        self.file.remote().map(|remote| remote.url().text())
    }

    /// Opens the bytes of a plain or a packed table, such as those of `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Self::new(TableFile::from_bytes(bytes).map_err(Cause::public)?)
    }

    /// Whether `path` is meant as a table, by its ending or its first bytes. It may be damaged. Any
    /// URL is.
    pub fn is_table(path: impl AsRef<Path>) -> bool {
        table::looks_like_a_table(path.as_ref())
    }

    /// This table, with the progress, the token and the memory of `settings` for its long work.
    #[must_use]
    pub fn watched_by(mut self, settings: &Settings) -> Self {
        let progress = settings.watcher();
        self.file.watch(&progress);
        self.indexed.iter_mut().for_each(|(table, _)| table.watch(&progress));
        Self {
            progress,
            memory: settings.config.generation.memory,
            budget: OnceLock::new(),
            ..self
        }
    }

    /// The puzzle that it is a table of.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The facts in its header.
    pub fn info(&self) -> &TableInfo {
        &self.info
    }

    /// Whether its file is packed with zstd.
    pub fn is_packed(&self) -> bool {
        self.file.is_packed()
    }

    /// The ranking that it is stored in. That of the table of a chain's phase has no states.
    pub fn ranking(&self) -> Ranking {
        Ranking {
            puzzle: self.puzzle.clone(),
            index: self.indexed().map(|table| table.index().clone()),
        }
    }

    /// The number of states at each depth.
    pub fn counts(&self) -> &[u64] {
        self.file.counts()
    }

    /// The digest of its payload, in hexadecimal.
    pub fn digest(&self) -> String {
        self.info.digest()
    }

    /// How far `state` is from solved.
    pub fn depth(&self, state: &State) -> Result<Depth, Error> {
        let state = self.puzzle.own(state)?;
        let depth = match self.indexed()?.encoding().modulus() {
            Some(_) => self.descending((1, 0))?.depth(state),
            None => self.indexed()?.depth(state),
        };
        depth.map_err(Cause::public)
    }

    /// The depth of each of `states`, on all threads. One that fails does not affect the others.
    pub fn depths(&self, states: &[State]) -> Result<Vec<Result<Depth, Error>>, Error> {
        let reading = self.reading(states.len() as u64)?;
        self.progress.end();
        let of_part = |states: &[State]| {
            let own = Vec::from_iter(states.iter().map(|state| self.puzzle.own(state)));
            let mut depths =
                reading.depths(&Vec::from_iter(own.iter().flatten().copied())).into_iter();
            let mut next = move || depths.next().expect("each state has a depth");
            own.into_iter()
                .map(move |own| own.and_then(|_| next().map_err(Cause::public)))
                .collect::<Vec<_>>()
        };
        Ok(states.par_chunks(PART).flat_map_iter(of_part).collect())
    }

    /// A shortest solution of `state`. For many states, a [`Solver`](crate::Solver) is faster.
    pub fn solve(&self, state: &State) -> Result<Solution, Error> {
        let moves =
            self.descending((1, 0))?.descend(self.puzzle.own(state)?).map_err(Cause::public)?;
        Answer::single(state, &Outcome::cheapest(moves, self.puzzle.task().moving_space()))?
            .into_solution()
    }

    /// Scrambles of up to `count` different states that are as far from solved as any.
    pub fn antipodes(&self, count: u64) -> Result<Vec<String>, Error> {
        self.antipodes_by(count, &|_| Vec::new())
    }

    /// As [`Table::antipodes`], with one state of each symmetry class. Two states are of one class if a
    /// rotation or a reflection that keeps the moves and the goals takes one to the other.
    pub fn antipode_classes(&self, count: u64) -> Result<Vec<String>, Error> {
        self.antipodes_by(count, &*self.puzzle.task().symmetry_classes())
    }

    fn antipodes_by(&self, count: u64, class: solve::Class) -> Result<Vec<String>, Error> {
        let states = solve::antipodes(self.indexed()?, count, class, &*self.progress);
        let states = states.map_err(Cause::public)?;
        let scramble = |state: &Perm| {
            let solution = self.indexed()?.descend(state).map_err(Cause::public)?;
            if self.indexed()?.space().cost_of(&solution) + 1 != self.counts().len() {
                let entry = self.indexed()?.entry(state).map_err(Cause::public)?;
                return Err(self.indexed()?.misplaced(entry, self.counts().len() - 1).public());
            }
            self.puzzle.task().scramble(state, &solution).map_err(Cause::public)
        };
        states.par_iter().map(scramble).collect()
    }

    /// Ends the last stage of some work.
    pub(super) fn finish<T>(&self, result: Result<T, impl Cause>) -> Result<T, Error> {
        self.progress.end();
        result.map_err(Cause::public)
    }

    /// Checks every byte, and recounts the depths.
    pub fn verify(&self) -> Result<(), Error> {
        self.finish(verify::recount(&self.file, &*self.progress))
    }

    /// Checks every byte, and proves that all or some of the entries are true distances. `seed` draws any sample.
    pub fn prove_entries(&self, coverage: Coverage, seed: u64) -> Result<Proof, Error> {
        self.verify()?;
        self.finish(verify::prove(&self.file, coverage, self.memory, seed, &*self.progress))
    }

    /// The bytes of its plain file, all checked.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        self.file.to_bytes().map_err(Cause::public)
    }

    /// Writes it to `path`, packed with zstd at a `level` from 1 to 22, such as [`Table::USUAL_LEVEL`].
    pub fn pack(&self, path: impl AsRef<Path>, level: i32) -> Result<(), Error> {
        check_outputs(&[&path], &self.puzzle.parts.files)?;
        self.finish(self.file.pack(path.as_ref(), level, &*self.progress))
    }

    /// Writes it to `path` as a plain table.
    pub fn unpack(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        check_outputs(&[&path], &self.puzzle.parts.files)?;
        self.finish(self.file.unpack(path.as_ref(), &*self.progress))
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({})", self.puzzle)
    }
}
