//! States in bulk, as lists of labels, with their depths: training data.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::error::{Cause, Error, ErrorKind};
use super::puzzle::{Puzzle, State};
use super::settings::Settings;
use super::table::Table;
use crate::group::Perm;
use crate::puzzle::{Labels, MAX_LABELS};
use crate::solve::RandomStates;
use crate::sys::memory;
use crate::sys::threads::lock;
use crate::table::{Depth, TableError};

/// How many states one thread takes at a time. Each such part of a sample has a generator of its own.
const PART: usize = 256;

/// Samples are large, so listing the states of a depth is worth so many look-ups: about half a second.
const LIST_COST: u64 = 1 << 21;

/// Writes the states of a puzzle as lists of bytes, and reads them back.
///
/// A list has a label for each sticker, in the order of the facelets or else of a definition's sets.
/// Stickers that the puzzle's options do not tell apart share a label. Labels are numbered as they
/// first occur in the solved puzzle, which is 0, 1, 2 and so on if all its stickers differ.
#[derive(Clone)]
pub struct Labelling {
    puzzle: Puzzle,
    labels: Arc<Labels>,
}

/// Draws states from a complete table and looks up their depths, by the million. Threads can share it.
///
/// ```
/// use twistbase::{Sampler, Settings, Spec};
///
/// let settings = Settings::default().without_folder();
/// let sampler = Sampler::new(&Spec::builtin("ivy").build()?.table(&settings)?)?;
/// let sample = sampler.sample(100, 5..=5, 1, &settings)?;
/// assert_eq!(sample.labels.len(), 100 * 18);
/// assert_eq!(sampler.depths(&sample.labels, &settings)?, [5; 100]);
/// # Ok::<(), twistbase::Error>(())
/// ```
pub struct Sampler {
    table: Table,
    /// A puzzle whose stickers have no labels can still be asked for the depths of its states.
    labelling: Result<Labelling, Error>,
    /// A source of random states for each range of depths that has been asked for.
    drawers: Mutex<Vec<(RangeInclusive<usize>, Arc<RandomStates>)>>,
}

/// Some states and their depths.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The states one after another, as their [`Labelling`] writes them.
    pub labels: Vec<u8>,
    /// The depth of each.
    pub depths: Vec<u32>,
}

/// The generator of the part with this `number`. A table has fewer states than it has seeds.
fn generator(seed: u64, number: u64) -> fastrand::Rng {
    let hash = blake3::hash([seed, number].map(u64::to_le_bytes).as_flattened());
    fastrand::Rng::with_seed(u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]))
}

impl Puzzle {
    /// Its states as lists of bytes. It fails if more than 256 kinds of sticker are told apart.
    pub fn labelling(&self) -> Result<Labelling, Error> {
        let labels = Labels::new(self.task()).ok_or_else(|| {
            let why =
                format!("a byte has {MAX_LABELS} labels, and this puzzle more kinds of sticker");
            Error::new(ErrorKind::TooLarge, why)
        })?;
        Ok(Labelling { puzzle: self.clone(), labels: labels.into() })
    }
}

impl Labelling {
    /// The length of a list.
    pub fn stickers(&self) -> usize {
        self.labels.stickers()
    }

    /// How many different labels a list has.
    pub fn labels(&self) -> usize {
        self.labels.count()
    }

    /// The list of `state`, held as the puzzle's tables hold it.
    pub fn write(&self, state: &State) -> Result<Vec<u8>, Error> {
        let mut list = vec![0; self.stickers()];
        self.labels.write(self.puzzle.task(), self.puzzle.own(state)?, &mut list);
        Ok(list)
    }

    /// The state of `list`. Pieces that share their labels are put in some order.
    pub fn read(&self, list: &[u8]) -> Result<State, Error> {
        self.puzzle.state(self.labels.position(self.puzzle.task(), list).map(Into::into))
    }
}

impl Sampler {
    /// A sampler of `table`, which must not be a pattern database.
    pub fn new(table: &Table) -> Result<Self, Error> {
        table.indexed()?.require_depths().map_err(Cause::public)?;
        Ok(Self {
            labelling: table.puzzle().labelling(),
            table: table.clone(),
            drawers: Mutex::default(),
        })
    }

    fn drawer(
        &self,
        depths: &RangeInclusive<usize>,
        settings: &Settings,
    ) -> Result<Arc<RandomStates>, Error> {
        if let Some((_, drawer)) = lock(&self.drawers).iter().find(|(known, _)| known == depths) {
            return Ok(drawer.clone());
        }
        let drawer = RandomStates::new(
            self.table.indexed()?,
            depths.clone(),
            LIST_COST,
            &*settings.watcher(),
        );
        let drawer = Arc::new(drawer.map_err(Cause::public)?);
        lock(&self.drawers).push((depths.clone(), drawer.clone()));
        Ok(drawer)
    }

    /// Draws `count` states from those of these `depths`, each as likely as any other. The same
    /// table and `seed` give the same on any threads, and a longer sample starts with a shorter one.
    pub fn sample(
        &self,
        count: usize,
        depths: RangeInclusive<usize>,
        seed: u64,
        settings: &Settings,
    ) -> Result<Sample, Error> {
        let Labelling { puzzle, labels } = self.labelling.as_ref().map_err(Error::clone)?;
        let (least, deepest) = (*depths.start(), self.table.counts().len() - 1);
        if least > deepest {
            let why = format!("{least} is too deep: no state needs more than {deepest} moves");
            return Err(Error::new(ErrorKind::Input, why));
        } else if depths.is_empty() {
            let why = format!("no depth is at least {least} and at most {}", depths.end());
            return Err(Error::new(ErrorKind::Input, why));
        }
        // The caller needs room for a copy.
        let (width, room) = (labels.stickers(), memory::available() / 2);
        if (count as u64).saturating_mul(width as u64 + 4) > room {
            let why = format!("{count} states of {width} stickers do not fit the memory");
            return Err(Error::new(ErrorKind::TooLarge, why));
        }
        let (depths, progress) = (least..=deepest.min(*depths.end()), settings.watcher());
        let drawer = self.drawer(&depths, settings)?;
        let expected = (count as u64).saturating_mul(drawer.tries());
        let table = self.table.clone().watched_by(settings);
        let reading = table.reading(expected)?;
        let mut sample = Sample { labels: vec![0; count * width], depths: vec![0; count] };
        let parts =
            sample.labels.par_chunks_mut(PART * width).zip(sample.depths.par_chunks_mut(PART));
        progress.begin("sampling", count as u64, "states");
        let filled = parts.enumerate().try_for_each(|(number, (lists, found))| {
            let mut rng = generator(seed, number as u64);
            for (list, depth) in lists.chunks_mut(width).zip(&mut *found) {
                let accept = |state: &Perm| reading.depth_among(state, &depths);
                let (state, exact) =
                    drawer.draw_if(&reading.table, &mut rng, &*progress, accept)?;
                labels.write(puzzle.task(), &state, list);
                *depth = exact as u32;
            }
            progress.advance(found.len() as u64);
            Ok::<_, TableError>(())
        });
        progress.end();
        filled.map(|()| sample).map_err(Cause::public)
    }

    /// The depth of each of the states whose lists lie one after another in `labels`.
    pub fn depths(&self, labels: &[u8], settings: &Settings) -> Result<Vec<u32>, Error> {
        let Labelling { puzzle, labels: reader } = self.labelling.as_ref().map_err(Error::clone)?;
        let width = reader.stickers();
        let state = |number: usize| {
            let list = &labels[number * width..labels.len().min((number + 1) * width)];
            reader.unchecked_state(puzzle.task(), list).map_err(Cause::public)
        };
        self.look_up(labels.len().div_ceil(width), state, settings)
    }

    /// The depth of each of `states`.
    pub fn depths_of(&self, states: &[State], settings: &Settings) -> Result<Vec<u32>, Error> {
        self.look_up(states.len(), |n| self.table.puzzle().own(&states[n]).cloned(), settings)
    }

    fn look_up(
        &self,
        count: usize,
        state: impl Fn(usize) -> Result<Perm, Error> + Sync,
        settings: &Settings,
    ) -> Result<Vec<u32>, Error> {
        let progress = settings.watcher();
        let table = self.table.clone().watched_by(settings);
        let reading = table.reading(count as u64)?;
        let about = |number: usize, error: Error| {
            Error::new(error.kind(), format!("state {number}: {error}"))
        };
        let mut depths = vec![0; count];
        progress.begin("looking up depths", count as u64, "states");
        let parts = depths.par_chunks_mut(PART).enumerate().map(|(part, depths)| {
            TableError::unless_cancelled(&*progress).map_err(Cause::public)?;
            progress.advance(depths.len() as u64);
            let numbers = part * PART..part * PART + depths.len();
            let states = numbers.clone().map(|number| state(number).map_err(|e| about(number, e)));
            let states: Vec<Perm> = states.collect::<Result<_, _>>()?;
            let found = reading.depths(&Vec::from_iter(&states));
            for ((number, found), depth) in numbers.zip(found).zip(depths) {
                let (Depth::Exact(found) | Depth::AtLeast(found)) =
                    found.map_err(|error| about(number, error.public()))?;
                *depth = found;
            }
            Ok(())
        });
        let failure = parts.find_map_first(Result::err);
        progress.end();
        failure.map_or(Ok(depths), Err)
    }
}

impl fmt::Debug for Labelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Labelling({})", self.puzzle)
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sampler({})", self.table.puzzle())
    }
}
