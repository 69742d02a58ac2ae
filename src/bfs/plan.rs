//! The plan of a search: how it steps, and what memory, disk and time it takes. This is decided
//! once, before any work, and the search then does as it says.

use std::time::Duration;

use super::layout::PlaneLayout;
use super::listed::Opening;
use super::shares::NETWORK_SPEED;
use super::stepper::Stepper;
use super::stripes::MARKER_BYTES;
use super::{BfsError, Options, checkpoint, tiles};
use crate::index::{Index, StepMethod, Stepping, table_allowance};
use crate::kernel::{Kernel, TILE_ROWS};
use crate::sys::memory;

/// The bytes that the process takes however small its budget is: for its code, the index and writing. Planes
/// in files need about as much again, so planes of this size stay in memory under any budget.
const RESERVE: u64 = 32 << 20;

/// With planes in files, each level passes over them once for each window.
const MAX_WINDOWS: u64 = 64;

/// The bytes a second that a disk writes, for estimates of the time.
pub const DISK_SPEED: f64 = 500e6;

/// Unless it is told otherwise, a search runs this many seconds between two checkpoints, or this
/// many times as long as it takes to save one if that is longer.
const CHECKPOINT_GAP: (f64, f64) = (120.0, 20.0);

/// How much a search keeps of each depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only how many states have it. No table can be made of such a search.
    Counts,
    /// The depth mod 3. That is enough for a table where every move's inverse is a move.
    Residue,
    /// The depth mod 4, where the first digit is the side. A table then needs only the upper bit.
    Sides,
    /// The whole depth. Memory is planned for depths up to `expected`, and one past `limit`, which
    /// is at most 255, is an error.
    Whole { expected: usize, limit: usize },
    /// Which entries are at most `base` deep, and which one or two more. The search ends there. For
    /// each `line` of entries, which is over 128, it also keeps the least depth.
    Window { base: u8, line: u64 },
}

impl Detail {
    /// How many binary digits of a depth it keeps up to the depth `deepest`, where no move costs more
    /// than `greatest`. A count needs only to tell the last levels apart, as older states in a frontier do no harm.
    pub(super) fn digits(self, greatest: usize, deepest: usize) -> usize {
        let bits = |number: usize| (usize::BITS - number.leading_zeros()) as usize;
        match self {
            Self::Counts => bits(deepest).min(bits(greatest) + 1),
            _ => bits(deepest),
        }
    }

    /// How many residue planes it takes.
    pub(super) fn residues(self, has_costs: bool) -> usize {
        match self {
            Self::Counts | Self::Window { .. } if !has_costs => 2,
            Self::Sides => 4,
            _ => 3,
        }
    }
}

impl Default for Detail {
    fn default() -> Self {
        Self::Whole { expected: 255, limit: 255 }
    }
}

/// The memory, disk and time of a search. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub memory: u64,
    /// Whether the planes are within the budget.
    pub fits: bool,
    /// Disk space for the planes, if they are files.
    pub scratch: u64,
    /// A rough guess at the seconds of one core. It is only for choosing between methods.
    pub seconds: u64,
}

/// The most bytes of a stepper's tables.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub move_tables: u64,
    /// The maps inside rows of words.
    pub maps: u64,
    /// What is free only while they are made, since the planes come later.
    pub passing: u64,
}

/// How a search will run.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) stepping: Stepping,
    pub(super) kernel: Kernel,
    pub(super) layout: PlaneLayout,
    pub(super) allowance: Allowance,
    /// Where the planes are files: how many of their bytes are held at a time, and how many of each
    /// stream past those at a time.
    pub(super) resident: Option<usize>,
    pub(super) block: usize,
    /// Whether those files are larger than the machine's memory, and if so, what the first levels may take as lists.
    pub(super) is_past_cache: bool,
    pub(super) opening: Opening,
    /// In a cluster, how many bytes of the other ranks' frontier are held at a time.
    pub(super) fetched: usize,
    pub(super) ranks: usize,
    /// The bytes of memory that it was made for.
    budget: u64,
    /// The threads of all ranks.
    pub threads: usize,
    /// Whether a quicker method was given up, because its tables do not fit the memory.
    pub is_slowed_by_memory: bool,
    /// If the search cannot run even in files: the bytes that it needs, and those that it may have.
    pub(super) refusal: Option<(u64, u64)>,
    /// If a rank cannot map the whole planes: the bytes that it needs, and those that it may map.
    pub(super) unmappable: Option<(u64, u64)>,
    pub needs: Needs,
    /// An estimate of the seconds on the current threads.
    pub seconds: f64,
    pub(super) checkpoint_bytes: u64,
    /// Whether its planes are, at every moment, whole levels and a part of the next.
    pub(super) resumes_in_place: bool,
}

/// The most memory of a process: what was `asked` for, but never more than 15/16 of what is
/// `available`, which is also the default.
pub fn memory_limit(asked: Option<u64>, available: u64) -> u64 {
    asked.unwrap_or(u64::MAX).min(available / 16 * 15)
}

pub(super) fn budget(options: &Options) -> u64 {
    memory_limit(options.memory, options.cluster.memory())
}

impl Plan {
    /// The quickest plan for `index` that keeps within the memory.
    pub fn new(index: &Index, options: &Options) -> Result<Self, BfsError> {
        let (best, budget) = (index.stepping(), budget(options));
        let fits = |stepping: &Stepping| stepping.table_bytes <= RESERVE + budget / 2;
        if fits(&best) {
            return Self::with(index, options, best, budget);
        }
        let stepping = index.steppings().into_iter().find(fits).unwrap_or(best);
        Ok(Self { is_slowed_by_memory: true, ..Self::with(index, options, stepping, budget)? })
    }

    /// The memory that `stepper` takes for what this plan could only guess.
    pub(super) fn table_bytes(&self, stepper: &mut dyn Stepper) -> u64 {
        // The plan has two bits of marks for each word, and short rows take more.
        let marks = stepper.frontier_marks().map_or(0, |(marks, _)| 2 * marks.len() as u64);
        stepper.table_bytes() + marks.saturating_sub(self.layout.runs() / 4) / self.ranks as u64
    }

    /// This plan, for move tables of so many bytes if that is well over the estimate.
    pub(super) fn revised(
        &self,
        index: &Index,
        options: &Options,
        table_bytes: u64,
    ) -> Result<Self, BfsError> {
        if table_bytes <= self.stepping.table_bytes + RESERVE / 2 {
            return Ok(self.clone());
        }
        let stepping = Stepping { table_bytes, ..self.stepping };
        Self::with_layout(index, options, (stepping, self.layout), self.budget)
    }

    /// The plan that needs no move tables.
    pub(super) fn state_by_state(index: &Index, options: &Options) -> Result<Self, BfsError> {
        let stepping =
            index.steppings().into_iter().find(|other| other.method == StepMethod::States);
        Self::with(index, options, stepping.expect("any index has states"), budget(options))
    }

    pub(super) fn with(
        index: &Index,
        options: &Options,
        stepping: Stepping,
        budget: u64,
    ) -> Result<Self, BfsError> {
        let mut layout = PlaneLayout::new(index.stored(), stepping.cut);
        if matches!(options.detail, Detail::Counts | Detail::Sides)
            && stepping.method != StepMethod::States
        {
            layout.even = index.even_entries();
        }
        Self::with_layout(index, options, (stepping, layout), budget)
    }

    /// The plan for the [second search](super::second), whose planes always hold both sides.
    pub(super) fn for_proof(
        index: &Index,
        options: &Options,
        stepping: Stepping,
        budget: u64,
    ) -> Result<Self, BfsError> {
        let layout = PlaneLayout::new(index.stored(), stepping.cut);
        let plan = Self::with_layout(index, options, (stepping, layout), budget)?;
        // It must not step as the first search does.
        Ok(Self { opening: Opening::default(), ..plan })
    }

    fn with_layout(
        index: &Index,
        options: &Options,
        (stepping, layout): (Stepping, PlaneLayout),
        budget: u64,
    ) -> Result<Self, BfsError> {
        let kernel = Kernel::new(options.kernel).ok_or(BfsError::Kernel(options.kernel))?;
        let threads = rayon::current_num_threads() as u64;
        let has_costs = index.space().has_costs();
        let greatest = usize::from(index.space().greatest_cost());
        let with_digits = |deepest| 3 + options.detail.digits(greatest, deepest) as u64;
        let (saved, minima) = match options.detail {
            Detail::Counts if has_costs => (with_digits(usize::MAX), 0),
            Detail::Whole { expected, .. } if has_costs => (with_digits(expected), 0),
            _ if has_costs => return Err(BfsError::Costs),
            Detail::Counts | Detail::Residue | Detail::Sides => {
                (options.detail.residues(false) as u64, 0)
            }
            Detail::Whole { expected, .. } => (4 + u64::from((expected / 3).max(1).ilog2()), 0),
            Detail::Window { line, .. } => (2, layout.entries / line),
        };
        let (ranks, all_threads) = (options.cluster.ranks() as u64, options.cluster.threads());
        let share = layout.bytes().div_ceil(ranks);
        let (planes, stepper) = match stepping.method {
            StepMethod::Words => (saved, layout.runs() / 4 / ranks),
            StepMethod::Tiles => {
                (saved, 3 * layout.runs() + (threads * tiles::thread_bytes(layout)).min(share))
            }
            StepMethod::States => {
                (saved + 1, 2 * layout.runs() + (threads * MARKER_BYTES).min(share))
            }
        };
        let (in_planes, beside) =
            (planes.saturating_mul(share), stepping.table_bytes + stepper + minima);

        // A larger block has fewer pauses, in which the threads wait for each other.
        let block = (budget / 16 / planes).clamp(1 << 20, 1 << 30);
        let (mut memory, mut window, mut windows) = (in_planes.saturating_add(beside), None, 1);
        let (mut refusal, mut fetched) = (None, 0);
        if ranks > 1 {
            // A push reads two planes of its sources.
            let read = 1 + u64::from(stepping.method == StepMethod::States);
            // Among more than two ranks, a window is also held packed, to send and as received.
            let read = read + if ranks > 2 { 2 } else { 0 };
            let room = budget.max(2 * RESERVE).saturating_sub(memory) / read;
            fetched = room.clamp(share.div_ceil(8), share);
            (memory, windows) =
                (memory + read * fetched, (layout.bytes() - share).div_ceil(fetched));
            refusal = (memory > budget.saturating_add(2 * RESERVE)).then_some((memory, budget));
        } else if memory > budget && in_planes > RESERVE {
            let fixed = beside + planes * layout.bytes().min(2 * block);
            let least = layout.bytes().div_ceil(MAX_WINDOWS);
            let (mapped, addresses) =
                (in_planes.saturating_add(beside + RESERVE), memory::address_space());
            refusal = match addresses {
                _ if fixed + least > budget.saturating_add(2 * RESERVE) => {
                    Some((fixed + least, budget))
                }
                left => left.filter(|&left| mapped > left).map(|left| (mapped, left)),
            };
            let room = budget
                .saturating_sub(fixed)
                .max(least)
                .max((budget + RESERVE).saturating_sub(fixed).min(RESERVE));
            windows = layout.bytes().div_ceil(room);
            (memory, window) = (fixed + room.min(2 * layout.bytes()), Some(room as usize));
        }

        // A rank has addresses for the whole planes, though it touches only its share and a window.
        let mapped = planes.saturating_mul(layout.bytes()).saturating_add(beside + RESERVE);
        let mappable = if ranks > 1 { options.cluster.mappable() } else { None };
        let unmappable = mappable.filter(|&left| mapped > left).map(|left| (mapped, left));

        // Each further window lists the sources again, and only a single row moves its states again.
        let repeated = if layout.runs() == 1 { 0.8 } else { 0.25 };
        let slowdown =
            1.0 + window.map_or(0.0, |_| 0.4) + repeated * windows.saturating_sub(1) as f64;
        // About ten levels have a frontier that is too large to pack well.
        let wanted = (layout.bytes() - share).min(share * index.space().moves.len() as u64);
        let sending = 10.0 * wanted as f64 / NETWORK_SPEED.0;
        let one_core = stepping.nanoseconds * slowdown / 1e9;
        let room =
            table_allowance(layout.entries).max(stepping.table_bytes).min(2 * RESERVE + budget / 2);
        Ok(Self {
            stepping,
            kernel,
            layout,
            allowance: Allowance {
                // Stepping without them is so much slower that they may take what the planes leave.
                move_tables: budget.saturating_sub(in_planes).clamp(room + room / 2, 3 * room),
                maps: (RESERVE / 2 + layout.entries / 32).min(RESERVE / 8 + budget / 16),
                // The allocator may keep small tables that are freed.
                passing: memory.saturating_sub(beside + 2 * RESERVE),
            },
            resident: window,
            block: block as usize,
            is_past_cache: window.is_some() && in_planes > memory::available(),
            // A level on the disk moves each plane several times.
            opening: Opening {
                nanoseconds: 1e9 * threads as f64 * layout.bytes() as f64 / DISK_SPEED,
                bytes: window.unwrap_or(0) / 8,
            },
            fetched: fetched as usize,
            ranks: ranks as usize,
            budget,
            threads: all_threads,
            is_slowed_by_memory: false,
            refusal,
            unmappable,
            needs: Needs {
                memory: memory + RESERVE.min(memory),
                scratch: window.map_or(0, |_| in_planes),
                fits: in_planes.saturating_add(stepper + minima) <= budget,
                seconds: one_core as u64,
            },
            seconds: one_core / all_threads as f64 + sending,
            checkpoint_bytes: checkpoint::size(saved, layout.bytes(), minima),
            resumes_in_place: options.detail == Detail::Counts
                && stepping.method != StepMethod::States
                && ranks == 1
                && !has_costs,
        })
    }

    /// Checks that the search can run in the memory that it is allowed.
    pub fn check(&self) -> Result<(), BfsError> {
        if let Some((needed, allowed)) = self.unmappable {
            return Err(BfsError::NoAddresses { needed, allowed });
        }
        match (self.refusal, self.ranks) {
            (None, _) => Ok(()),
            (Some((needed, allowed)), 1) => Err(BfsError::NoMemory { needed, allowed }),
            (Some((needed, allowed)), ranks) => {
                Err(BfsError::TooFewRanks { ranks, needed, allowed })
            }
        }
    }

    pub fn method(&self) -> StepMethod {
        self.stepping.method
    }

    /// How many states move at once: those of a word, or the rows of a tile. It is 0 where the search
    /// steps state by state.
    pub fn word_bits(&self) -> usize {
        match self.method() {
            StepMethod::Words => self.layout.bits,
            StepMethod::Tiles => TILE_ROWS,
            StepMethod::States => 0,
        }
    }

    /// The least time between two checkpoints: `every`, if that is given.
    pub(super) fn interval(&self, every: Option<Duration>) -> Duration {
        let saving = self.checkpoint_bytes as f64 / self.ranks as f64 / DISK_SPEED;
        every.unwrap_or(Duration::from_secs_f64(CHECKPOINT_GAP.0.max(CHECKPOINT_GAP.1 * saving)))
    }

    /// How many checkpoints that are at least `every` apart may be on the disk at one time.
    fn checkpoints(&self, every: Option<Duration>) -> u64 {
        // The estimate is rough, so a search may be saved well before it says. A new checkpoint is
        // written beside the last.
        let saves = (3.0 * self.seconds + 1e-3) / self.interval(every).as_secs_f64();
        saves.min(2.0) as u64
    }

    /// Whether its planes in files are the checkpoint too. That costs only a wait for the disk after
    /// each level, so any search has it that may outlast the least gap between two checkpoints.
    pub fn saves_in_place(&self, every: Option<Duration>) -> bool {
        let gap = every.map_or(CHECKPOINT_GAP.0, |every| every.as_secs_f64());
        self.resumes_in_place && self.resident.is_some() && 3.0 * self.seconds >= gap
    }

    /// The disk space for checkpoints that are at least `every` apart, beside that of the planes.
    pub fn checkpoint_bytes(&self, every: Option<Duration>) -> u64 {
        if self.saves_in_place(every) {
            return 0;
        }
        self.checkpoints(every).saturating_mul(self.checkpoint_bytes)
    }
}
