//! Writing any state as a short word in the moves, though not a shortest one.
//!
//! A solution is made as a fewest-moves solver makes one. First comes a `skeleton`, from a
//! stabiliser `chain` of words, which is then `shorten`ed. On a small puzzle, or one whose moves can
//! be blocked, it solves everything. On a large one it leaves out each `orbit` for which
//! `commutators` give all the 3-`cycles`, and those orbits are then solved in turn by `insertion`.
//! The choices on the way are made by a `beam`, and more effort is a wider one.

mod beam;
mod chain;
mod commutators;
mod cycles;
mod greedy;
mod insertion;
mod orbit;
mod shorten;
mod skeleton;
#[cfg(test)]
mod tests;
mod word;

use std::sync::Mutex;
use std::time::Duration;

use beam::Node;
use chain::WordChain;
use cycles::Cycles;
use shorten::shorten;
use skeleton::Skeleton;
use word::{Alphabet, Word, after};

use super::error::{Result, SolveError};
use crate::group::Perm;
use crate::progress::{Progress, Silent};
use crate::space::Space;
use crate::store::{Folder, WordsFile};
use crate::sys::clock::Instant;
use crate::sys::threads::lock;

/// So many bytes are always allowed, and more than so many are of no use.
const ROOM: (u64, u64) = (24 << 20, 1 << 30);

pub const MAX_POINTS: usize = 8192;

/// A stabiliser chain alone is tried for so few stickers. It is kept if each of its levels does
/// with words of this length, or about as long as the longest 3-cycle.
const FEW_POINTS: usize = 80;
const SHORT_WORD: usize = 32;

/// No level of a chain may need a longer word.
const MAX_WORD: usize = 1 << 17;

/// Words that took longer than this to find are kept for the next run. Change the version whenever
/// other words would be found.
const SLOW: Duration = Duration::from_millis(500);
const VERSION: u32 = 1;

/// Each node of a beam's width allows so many states in shortening, and takes about so many bytes.
const SHORTENING: usize = 400;
const SCRATCH: usize = 64 << 10;

/// The most bytes that all threads together take for solving.
const MAX_SCRATCH: usize = 32 << 20;

/// Trying more insertions gains more than a wider beam does. So where there are insertions, only
/// each so many units of effort add a node to the beams.
const UNITS_PER_NODE: usize = 16;

/// How many insertions are tried at each step, for each unit of effort.
const TRIES: usize = 3000;

/// The longest word that is shortened.
const MAX_SHORTENED: usize = 400;

/// The units of effort for a first solution where moves can be blocked, since no other solver is
/// quick there. Elsewhere it gets one unit. Each further solution gets twice as many.
const THOROUGH: usize = 96;

/// How hard a [`Factoriser`] tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A first solution. It is the same on every run, and is finished even if the work is cancelled.
    First,
    /// The first solution of at most this many moves, if one is found before the work is cancelled.
    Within(usize),
    /// The shortest solution that is found before the work is cancelled: at worst the first.
    Best,
    /// One solution, with so many units of effort. On a 3x3x3, 64 take a hundredth of a second.
    Units(usize),
}

/// Solves every state of one space, whether or not its moves can be blocked.
pub struct Factoriser {
    alphabet: Alphabet,
    skeleton: Skeleton,
    chain: WordChain,
    /// The orbits that are solved by insertions, in that order.
    tables: Vec<Cycles>,
    /// Whether a state that cannot reach the first goal might still reach another.
    has_further_goals: bool,
    /// The bytes that all threads together may take for solving.
    scratch: usize,
    /// A thread holds one of these while it makes a first solution, so that they stay within that.
    permits: Vec<Mutex<()>>,
}

impl Factoriser {
    /// Takes at most `room` bytes, now and afterwards. What is slow to prepare is kept in `folder`,
    /// in a file that is called after the puzzle's `name`.
    pub fn new(
        space: &Space,
        room: u64,
        folder: Option<&Folder>,
        name: &str,
        progress: &dyn Progress,
    ) -> Result<Self> {
        // Rounded, so that the words do not change with the memory that happens to be free.
        let room = ROOM.0.max(1 << room.clamp(ROOM.0, ROOM.1).ilog2()) as usize;
        let (share, moves) = (room / 4, space.moves.len() as u64);
        if space.degree() > MAX_POINTS {
            let why = "it has more than 8,192 stickers that move, and past that only a whole cube \
                       of up to 64 layers has a chain";
            return Err(SolveError::CannotFactorise(why));
        } else if moves * (16 * moves + 8 * space.degree() as u64) > share as u64 {
            return Err(SolveError::CannotFactorise("it has too many moves for this memory"));
        }
        let alphabet = Alphabet::new(Space {
            slots: space.slots.clone(),
            colours: space.fine_colours().to_vec(),
            moves: space.moves.clone(),
            blocking: space.blocking.clone(),
            ..Space::default()
        })?;
        let file =
            folder.map(|folder| WordsFile::new(folder, name, &(VERSION, room, &*alphabet.space)));
        let (skeleton, chain, tables) = match file.as_ref().and_then(|file| file.load(progress)) {
            Some::<(_, Vec<_>)>((chain, tables)) => {
                (Skeleton::new(&alphabet, &tables, share)?, chain, tables)
            }
            None => {
                let started = Instant::now();
                progress.begin("finding sequences", 0, "sequences");
                let found = find_words(&alphabet, share, progress);
                progress.end();
                let (skeleton, chain, tables) = found?;
                if let Some(file) = file.filter(|_| started.elapsed() > SLOW) {
                    file.save(&(&chain, &tables), progress);
                }
                (skeleton, chain, tables)
            }
        };
        let scratch = share.min(MAX_SCRATCH);
        Ok(Self {
            has_further_goals: space.goals.len() > 1 || !space.has_listed_goals(),
            scratch,
            permits: (0..(scratch / SCRATCH / THOROUGH).max(1)).map(|_| Mutex::new(())).collect(),
            alphabet,
            skeleton,
            chain,
            tables,
        })
    }

    /// The memory that it holds. Solving takes a quarter of the room beside that, 32 MiB at most.
    pub fn bytes(&self) -> u64 {
        let tables: usize = self.tables.iter().map(|table| table.bytes).sum();
        let (letters, degree) = (self.alphabet.inverses.len(), self.alphabet.space.degree());
        let moves = letters * (16 * letters + 4 * degree);
        (moves + self.skeleton.bytes + self.chain.bytes() + tables) as u64
    }

    /// Moves that take `state` to the first goal. `None` if `effort` finds none, or if the state's
    /// identical pieces are too hard to tell apart.
    pub fn solve(
        &self,
        state: &Perm,
        effort: Effort,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<usize>>> {
        let (alphabet, space) = (&self.alphabet, &self.alphabet.space);
        let start = match self.skeleton.start(alphabet, &self.tables, state) {
            Ok(Some(start)) => start,
            Err(error) if !self.has_further_goals => return Err(error),
            _ => return Ok(None),
        };
        let usual = if space.blocking.is_some() { THOROUGH } else { 1 };
        let (mut units, enough, most) = match effort {
            Effort::First => (usual, usize::MAX, usize::MAX),
            Effort::Within(most) => (usual, most, most),
            Effort::Best => (usual, 0, usize::MAX),
            Effort::Units(units) => (units, usize::MAX, usize::MAX),
        };
        let (colouring, thread) = (space.colouring(state), rayon::current_thread_index());
        let permit = lock(&self.permits[thread.unwrap_or(0) % self.permits.len()]);
        let mut found = Vec::from_iter(self.word(&start, &colouring, units, &Silent));
        if space.blocking.is_none() {
            found.extend(greedy::undo(alphabet, &colouring));
        }
        drop(permit);
        let spelt = found.iter().map(|word| alphabet.spell(word));
        let mut best = spelt.min_by_key(Vec::len).ok_or(SolveError::Unreachable)?;
        let affordable = self.scratch / rayon::current_num_threads() / (SCRATCH + 8 * best.len());
        while best.len() > enough && self.width(2 * units) <= affordable && !progress.cancelled() {
            units *= 2;
            let moves = self.word(&start, &colouring, units, progress).map(|w| alphabet.spell(&w));
            best = moves.filter(|moves| moves.len() < best.len()).unwrap_or(best);
        }
        Ok(Some(best).filter(|best| best.len() <= most))
    }

    fn width(&self, units: usize) -> usize {
        if self.tables.is_empty() { units } else { units.div_ceil(UNITS_PER_NODE) }
    }

    /// One solution of the state that has this `colouring`, unless the work is cancelled.
    fn word(
        &self,
        start: &Node<Perm>,
        colouring: &[u32],
        units: usize,
        progress: &dyn Progress,
    ) -> Option<Word> {
        let (alphabet, skeleton) = (&self.alphabet, &self.skeleton);
        let width = self.width(units);
        let mut word = self.chain.solve(alphabet, start.clone(), width, progress)?;
        let state =
            after(start.state.clone(), &alphabet.inverse(&start.word), &skeleton.space.moves);
        while word.len() <= MAX_SHORTENED
            && !progress.cancelled()
            && let Some(shorter) = shorten(alphabet, skeleton, &state, &word, SHORTENING * width)
        {
            word = shorter;
        }
        for cycles in &self.tables {
            let limits = (width, TRIES * units / width);
            word = insertion::solve(alphabet, cycles, colouring, word, limits, progress)?;
        }
        Some(word)
    }
}

/// The words for the alphabet's space. The skeleton, its chain and the tables each take `room`
/// bytes at most.
fn find_words(
    alphabet: &Alphabet,
    room: usize,
    progress: &dyn Progress,
) -> Result<(Skeleton, WordChain, Vec<Cycles>)> {
    let with = |tables: Vec<Cycles>, extra: &[Word], longest: usize| {
        let skeleton = Skeleton::new(alphabet, &tables, room)?;
        let chain = WordChain::new(alphabet, &skeleton, extra, (longest, room), progress)?;
        Ok((skeleton, chain, tables))
    };
    if alphabet.space.blocking.is_some() {
        return with(Vec::new(), &[], MAX_WORD);
    }
    let (tables, extra) = commutators::find(alphabet, room, progress)?;
    // Where pieces travel far, as round a ring, set-up moves cost more than a chain's words do.
    let is_far = tables
        .iter()
        .any(|table| table.longest - table.shortest > table.orbit.pieces().max(SHORT_WORD));
    let is_small = alphabet.space.degree() <= FEW_POINTS;
    if !tables.is_empty() && (is_far || is_small) {
        let longest = tables.iter().map(|table| table.longest).fold(SHORT_WORD, usize::max);
        // On a large ring, a chain wins even if some of its words are longer than any 3-cycle.
        let longest = if is_small { longest } else { 2 * longest };
        match with(Vec::new(), &[], longest) {
            Err(SolveError::CannotFactorise(_)) => {}
            result => return result,
        }
    }
    with(tables, &extra, MAX_WORD)
}
