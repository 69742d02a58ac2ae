//! From an index to a finished file: check the room, search, then pack, hash and store in one pass.

use std::convert::Infallible;
use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::error::{Result, TableError};
use super::header::{Contents, Digest, Header};
use crate::bfs::{self, Depths, Encoding};
use crate::catalog::Recipe;
use crate::index::Index;
use crate::progress::Progress;
use crate::sys::bulk;
use crate::sys::replace::{self, Replacement};
use crate::{kernel, text};

/// How a table is to be made. Only the encoding changes its bytes.
#[derive(Clone, Debug)]
pub struct Options {
    /// `None` is the narrowest that is sound.
    pub encoding: Option<Encoding>,
    pub kernel: kernel::Choice,
    /// The most bytes of memory. `None` is what the machine has.
    pub memory: Option<u64>,
    /// The least time between two checkpoints. `None` writes none.
    pub checkpoint: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            encoding: None,
            kernel: kernel::Choice::default(),
            memory: None,
            checkpoint: Some(Duration::from_secs(120)),
        }
    }
}

impl Options {
    /// The search's options for a table that will be at `path`.
    fn search(&self, path: &Path) -> bfs::Options {
        let checkpoint = self.checkpoint.zip(replace::sibling(path, "checkpoint").ok());
        bfs::Options {
            encoding: self.encoding,
            kernel: self.kernel,
            memory: self.memory,
            scratch: replace::folder_of(path).into(),
            checkpoint: checkpoint.map(|(every, path)| bfs::Checkpoint { path, every }),
        }
    }
}

/// A part of the work, and how long it took.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    pub name: &'static str,
    pub seconds: f64,
    /// Whether one thread does it, however many there are.
    pub serial: bool,
}

impl Phase {
    /// The phase that began at `clock`, which is then set to now.
    pub fn ending(name: &'static str, serial: bool, clock: &mut Instant) -> Self {
        let start = std::mem::replace(clock, Instant::now());
        Self { name, seconds: (*clock - start).as_secs_f64(), serial }
    }
}

/// A table that has been written.
#[derive(Clone, Debug)]
pub struct Generated {
    pub header: Header,
    pub phases: Vec<Phase>,
    /// The states in a word, or 0 if the search stepped one state at a time.
    pub word_bits: usize,
}

/// What generating a table at `path` takes.
pub fn needs(index: &Index, options: &Options, path: &Path) -> bfs::Needs {
    bfs::needs(index, &options.search(path))
}

/// Generates the table of `index` and makes it the file at `path`. On failure that is untouched.
pub fn generate(
    recipe: &Recipe,
    label: &str,
    index: &Index,
    options: &Options,
    path: &Path,
    progress: &dyn Progress,
) -> Result<Generated> {
    let job = Job { recipe, label, index, options, path };
    job.run(begin_replacement(path, progress)?, progress)
}

/// Takes the sole right to write `path`, and so also its checkpoint.
pub(super) fn begin_replacement(path: &Path, progress: &dyn Progress) -> Result<Replacement> {
    let shown = path.display();
    let tell = || progress.note(&format!("Waiting for another run that is writing {shown}."));
    Replacement::begin(path, tell).map_err(TableError::io("write", path))
}

/// Refuses what `folder` has no room for. Where the system cannot say, the write will.
pub(super) fn check_room(folder: &Path, needed: u64) -> Result<()> {
    match fs4::available_space(folder) {
        Ok(free) if free < needed => {
            Err(TableError::NoRoom { folder: folder.into(), needed, free })
        }
        _ => Ok(()),
    }
}

pub(super) struct Job<'a> {
    pub recipe: &'a Recipe,
    pub label: &'a str,
    pub index: &'a Index,
    pub options: &'a Options,
    pub path: &'a Path,
}

impl Job<'_> {
    pub fn run(&self, replacement: Replacement, progress: &dyn Progress) -> Result<Generated> {
        let failed = TableError::io("write", self.path);
        let mut clock = Instant::now();
        let search = self.options.search(self.path);
        self.announce(&search, replacement.folder(), progress)?;
        let mut phases = vec![Phase::ending("prepare", true, &mut clock)];

        let depths = bfs::run(self.index, &search, progress)?;
        phases.extend(depths.phases.iter().map(|&(name, seconds)| Phase {
            name,
            seconds,
            serial: false,
        }));
        clock = Instant::now();

        let mut header = Header::new(self.contents(&depths)).map_err(&failed)?;
        phases.push(Phase::ending("header", true, &mut clock));
        store(&depths, &mut header, &replacement, progress).map_err(&failed)?;
        let word_bits = depths.word_bits;
        drop(depths);
        phases.push(Phase::ending("write", false, &mut clock));

        progress.begin("syncing", 0, "bytes");
        // The checkpoint goes only once the table is safe, and before the next writer gets the lock.
        let lock = replacement.file().try_clone();
        replacement.commit().map_err(&failed)?;
        if let Some(checkpoint) = search.checkpoint {
            let _ = std::fs::remove_file(checkpoint.path);
        }
        drop(lock);
        phases.push(Phase::ending("sync", true, &mut clock));
        progress.end();
        Ok(Generated { header, phases, word_bits })
    }

    /// Says what the work needs, and refuses it if the disk is too small.
    fn announce(&self, search: &bfs::Options, folder: &Path, to: &dyn Progress) -> Result<()> {
        let needs = bfs::needs(self.index, search);
        check_room(folder, needs.payload.saturating_add(needs.scratch))?;
        let scratch = match needs.scratch {
            0 => String::new(),
            bytes => format!(", with {} more while it runs", text::bytes(bytes)),
        };
        to.note(&format!(
            "Generating {}: {} states. It needs {} of memory and {} on disk{scratch}.",
            self.path.display(),
            text::count(self.index.states()),
            text::bytes(needs.memory),
            text::bytes(needs.payload),
        ));
        Ok(())
    }

    fn contents(&self, depths: &Depths) -> Contents {
        Contents {
            label: self.label.into(),
            states: self.index.states(),
            entries: self.index.entries(),
            encoding: depths.encoding,
            depths: depths.counts.clone(),
            recipe: self.recipe.clone(),
            space: self.index.space().clone(),
            index: self.index.description(),
            deepest: depths.deepest.clone(),
        }
    }
}

/// Each chunk is hashed while it is still in the cache, and its planes are freed once it is packed.
fn store(
    depths: &Depths,
    header: &mut Header,
    replacement: &Replacement,
    progress: &dyn Progress,
) -> std::io::Result<()> {
    let layout = header.layout;
    let digests: Vec<OnceLock<Digest>> = vec![OnceLock::new(); layout.chunks()];
    progress.begin("writing", layout.payload, "bytes");
    let fill = |offset: u64, block: &mut [u8]| {
        let first = (offset >> layout.chunk_bits) as usize;
        for (chunk, bytes) in (first..).zip(block.chunks_mut(layout.chunk_len())) {
            depths.pack(layout.chunk(chunk).start as u64, bytes);
            let _ = digests[chunk].set(blake3::hash(bytes).into());
        }
        depths.release(offset..offset + block.len() as u64);
        progress.advance(block.len() as u64);
        Ok::<(), Infallible>(())
    };
    let Ok(()) = bulk::write_blocks(replacement.file(), layout.into(), fill)?;
    header.seal(digests.into_iter().filter_map(OnceLock::into_inner));
    bulk::write_at(replacement.file(), 0, header.bytes())
}
