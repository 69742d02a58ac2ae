//! The bit planes that a search works in, in memory or in files.
//!
//! A state at depth `d` is in residue plane `d mod 3`. The newest residue serves as the frontier:
//! the older states in it are harmless, since all their neighbours are visited. Where whole depths
//! are stored, further planes hold `d / 3` in binary. A count keeps no depths, and a window only the
//! last two, so two residue planes do: one to read, and one to write.
//!
//! In a two-sided space a table keeps depths mod 4, in four residue planes. There each plane has
//! states of only one side, and may leave out the other half. With [costs](super::costs) the planes have
//! other uses.

use std::io;
use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;

use super::layout::PlaneLayout;
use super::level::Level;
use super::shares::{Array, Shares};
use crate::index::Entry;
use crate::kernel::PADDING;
use crate::sys::FAULT_AROUND;
use crate::sys::kept::KeptFile;
use crate::sys::pages::{Pages, ReadAhead};

/// Where the planes are files: their folder, and how many bytes of each are taken at a time.
pub struct Files {
    pub folder: PathBuf,
    pub block: usize,
    /// Whether they are larger than the machine's memory. Its cache would then fill with bytes that are
    /// not read again in time, and have no room for huge pages.
    pub are_past_cache: bool,
    /// The checkpoint, if the residues lie in that.
    pub kept: Option<KeptFile>,
}

pub struct Planes {
    pub layout: PlaneLayout,
    pub shares: Shares,
    /// From two to four.
    pub residues: Vec<Pages>,
    /// The binary digits of `d / 3`, the lowest first. Unvisited states have the latest value. With
    /// costs they are the digits of `d` itself.
    pub quotient: Vec<Pages>,
    /// The states before the frontier, where the search steps state by state. Otherwise it is empty.
    pub stepped: Pages,
    files: Option<Files>,
    /// In a cluster, the residue plane that still has the memory of the last window.
    fetched_into: usize,
}

/// The planes as one level uses them.
pub struct Roles<'a> {
    /// The planes of the level before the frontier, and of the one before that. Where one of those is
    /// `next` or `frontier`, it is given as `frontier`.
    pub older: &'a [u8],
    pub oldest: &'a [u8],
    pub visited: Visited<'a>,
    pub frontier: &'a [u8],
    pub next: &'a mut Pages,
    pub stepped: &'a mut Pages,
}

/// The planes that say, with `next`, which of the states that a level can reach are visited.
pub struct Visited<'a> {
    /// `None` where `next` alone says it.
    planes: Option<[&'a [u8]; 2]>,
    zeros: Vec<u8>,
}

impl Visited<'_> {
    /// Gets ready for reads of up to `length` bytes.
    pub fn expect(&mut self, length: usize) {
        if self.planes.is_none() {
            self.zeros = vec![0; length + PADDING];
        }
    }

    /// The two planes from byte `start` on.
    pub fn from(&self, start: usize) -> [&[u8]; 2] {
        self.planes.map_or([&self.zeros; 2], |planes| planes.map(|plane| &plane[start..]))
    }
}

/// The number of [`Planes::stepped`], after those of the residues.
pub const STEPPED: usize = 4;

impl Planes {
    /// So many empty `residues`, in memory unless `files` are given.
    pub fn new(
        layout: PlaneLayout,
        shares: Shares,
        (residues, has_stepped): (usize, bool),
        files: Option<Files>,
    ) -> io::Result<Self> {
        let (stepped, quotient) = (Pages::zeroed(0)?, Vec::new());
        let mut planes = Self {
            layout,
            shares,
            residues: Vec::new(),
            quotient,
            stepped,
            files,
            fetched_into: 0,
        };
        let residue = |number: usize| match planes.kept() {
            Some(file) => Ok(file
                .pages(number as u64 * layout.saved_bytes(), layout.padded_bytes()?)?
                .in_huge_pages()),
            None => planes.empty(),
        };
        planes.residues = (0..residues).map(residue).collect::<io::Result<_>>()?;
        if has_stepped {
            planes.stepped = planes.empty()?;
        }
        Ok(planes)
    }

    /// The checkpoint, if the residues lie in that.
    pub fn kept(&self) -> Option<&KeptFile> {
        self.files.as_ref()?.kept.as_ref()
    }

    /// Makes every entry unvisited.
    pub fn clear(&mut self) {
        let (length, step) =
            (self.residues[0].len(), self.files.as_ref().map_or(1 << 30, |f| f.block));
        for block in (0..length).step_by(step).map(|start| start..length.min(start + step)) {
            self.residues.iter_mut().for_each(|plane| plane[block.clone()].fill(0));
            self.release(block);
        }
    }

    fn empty(&self) -> io::Result<Pages> {
        let length = self.layout.padded_bytes()?;
        let mut pages = match &self.files {
            Some(files) => Pages::in_file(&files.folder, length)?.in_huge_pages(),
            None if self.shares.cluster.is_alone() => Pages::zeroed(length)?,
            None => Pages::sparse(length)?,
        };
        pages.populate(self.shares.own());
        Ok(pages)
    }

    /// The number of the residue plane of `depth`.
    pub fn residue(&self, depth: usize) -> usize {
        depth % self.residues.len()
    }

    /// The planes that hold the depths.
    pub fn all(&self) -> impl Iterator<Item = &Pages> {
        self.residues.iter().chain(&self.quotient)
    }

    /// Whether `entry` is in this rank's share, and is not visited.
    pub fn lacks(&self, entry: Entry) -> bool {
        let (at, bit) = self.layout.place(entry);
        let lacks = |(number, plane): (usize, &Pages)| {
            !self.layout.held(number).contains(&entry.0) || plane[at] & bit == 0
        };
        self.owns(entry) && self.residues.iter().enumerate().all(lacks)
    }

    /// Puts `entries` into the plane of `depth`.
    pub fn add(&mut self, depth: usize, entries: &[Entry]) {
        let plane = self.residue(depth);
        for (at, bit) in entries.iter().map(|&entry| self.layout.place(entry)) {
            self.residues[plane][at] |= bit;
        }
    }

    /// Whether `entry` is in this rank's share.
    pub fn owns(&self, entry: Entry) -> bool {
        self.shares.own().contains(&self.layout.place(entry).0)
    }

    /// Adds a plane for one more binary digit.
    pub fn widen_quotient(&mut self) -> io::Result<()> {
        self.quotient.push(self.empty()?);
        Ok(())
    }

    /// The planes for stepping from the frontier at `depth`.
    pub fn roles(&mut self, depth: usize) -> Roles<'_> {
        let count = self.residues.len();
        let numbers = [0, 1, count - 1, count - 2].map(|later| self.residue(depth + later));
        let mut planes = Vec::from_iter(self.residues.iter_mut().map(Some));
        let [Some(frontier), Some(next), older, oldest] =
            numbers.map(|number| planes[number].take())
        else {
            unreachable!("there are at least two residues");
        };
        let frontier = &frontier[..];
        let [older, oldest] =
            [older, oldest].map(|plane| plane.map_or(frontier, |plane| &plane[..]));
        let planes = match self.layout.even {
            None => Some([frontier, older]),
            Some(_) => (count > 2).then_some([older; 2]),
        };
        let visited = Visited { planes, zeros: Vec::new() };
        Roles { older, oldest, visited, frontier, next, stepped: &mut self.stepped }
    }

    /// The planes with these numbers.
    pub fn numbered(&mut self, numbers: &[usize]) -> impl Iterator<Item = &mut Pages> {
        let all = self.residues.iter_mut().enumerate().chain([(STEPPED, &mut self.stepped)]);
        all.filter(|(number, _)| numbers.contains(number)).map(|(_, plane)| plane)
    }

    /// Fetches those of `bytes` that other ranks hold, in all the planes that hold the depths.
    pub fn fetch(&mut self, bytes: Range<usize>) -> io::Result<()> {
        let planes = self.residues.iter_mut().chain(&mut self.quotient);
        self.shares.fetch(&[bytes], planes.map(|plane| Array::plane(plane)).collect(), false)
    }

    /// Makes ready to fetch `bytes` of the planes with these `numbers`, the first of which is a residue.
    /// The memory of the last window is used again where it lies alike, and the rest is given up.
    pub fn make_room(&mut self, numbers: &[usize], bytes: &[Range<usize>]) -> io::Result<()> {
        let (own, last) =
            (self.shares.own(), std::mem::replace(&mut self.fetched_into, numbers[0]));
        if let Ok([last, next]) = self.residues.get_disjoint_mut([last, numbers[0]]) {
            last.hand_over(own.clone(), next)?;
        }
        if !numbers.contains(&STEPPED) {
            self.stepped.keep_only(std::slice::from_ref(&own));
        }
        let mut kept = [bytes, &[own]].concat();
        kept.sort_by_cached_key(|range| range.start);
        self.numbered(numbers).for_each(|plane| plane.keep_only(&kept));
        Ok(())
    }

    /// Gives up the memory of the last window.
    pub fn drop_window(&mut self) -> io::Result<()> {
        self.make_room(&[self.fetched_into], &[])
    }

    /// Multiples of `unit` bytes that together cover this rank's share of a plane: one, unless the
    /// planes are files.
    pub fn blocks(&self, unit: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let Range { start, end } = self.shares.own();
        let size = self.files.as_ref().map_or(end.max(1), |f| f.block.next_multiple_of(unit));
        (start..end).step_by(size).map(move |start| start..end.min(start + size))
    }

    /// The numbers of the planes that say which states are new, in a step from the frontier at `depth`.
    pub fn streamed(&self, depth: usize) -> Vec<usize> {
        let is_of_side = |n: &usize| self.layout.held(*n) == self.layout.held(depth + 1);
        (0..self.residues.len()).filter(is_of_side).chain([STEPPED]).collect()
    }

    /// Starts to read `bytes` of the planes with these `numbers`, if they are on the disk alone and
    /// `level` is so large that it will need nearly all.
    pub fn read_ahead(
        &mut self,
        numbers: &[usize],
        bytes: Range<usize>,
        level: &Level,
    ) -> Vec<ReadAhead> {
        let pages = self.layout.bytes() / FAULT_AROUND as u64;
        let is_past_cache = self.files.as_ref().is_some_and(|files| files.are_past_cache);
        let is_large = level.frontier.min(level.unvisited) >= pages;
        if !is_past_cache || !is_large || level.progress.cancelled() {
            return Vec::new();
        }
        self.numbered(numbers).filter_map(|plane| plane.read_ahead(bytes.clone())).collect()
    }

    /// Hands `bytes` of each plane back to its file.
    pub fn release(&self, bytes: Range<usize>) {
        self.release_except(bytes, &[], 0..0);
    }

    /// Releases `bytes` of the planes, but those with the numbers `held` keep their `window`.
    pub fn release_except(&self, bytes: Range<usize>, held: &[usize], window: Range<usize>) {
        let bytes = bytes.start.saturating_sub(FAULT_AROUND)..bytes.end;
        let others = (STEPPED..).zip([&self.stepped].into_iter().chain(&self.quotient));
        for (number, plane) in self.residues.iter().enumerate().chain(others) {
            let kept = if held.contains(&number) { window.clone() } else { 0..0 };
            plane.release(bytes.start..bytes.end.min(kept.start));
            plane.release(bytes.start.max(kept.end)..bytes.end);
            if let Some(files) = self.files.as_ref().filter(|files| files.are_past_cache) {
                // The blocks before this one were still being written at their turn.
                let start = bytes.start.saturating_sub(2 * files.block);
                plane.evict(start..bytes.end.min(kept.start));
                plane.evict(start.max(kept.end)..bytes.end);
            }
        }
    }

    /// Counts all unvisited states up to `quotient`, which is the next value of `d / 3`.
    pub fn count_up(&mut self, quotient: usize) -> io::Result<()> {
        if quotient >> self.quotient.len() != 0 {
            self.widen_quotient()?;
        }
        for block in self.blocks(1) {
            let [a, b, c] = [0, 1, 2].map(|residue| &self.residues[residue][block.clone()]);
            for plane in &mut self.quotient[..=quotient.trailing_zeros() as usize] {
                let bytes = plane[block.clone()].par_iter_mut().zip(a).zip(b).zip(c);
                (bytes.with_min_len(1 << 16)).for_each(|(((byte, a), b), c)| *byte ^= !(a | b | c));
            }
            self.release(block);
        }
        Ok(())
    }

    /// Puts every visited state into both of the two planes. Each of the next two levels then adds
    /// to one of them, so two bits tell those levels from the earlier ones and from the rest.
    pub fn merge(&mut self) {
        for block in self.blocks(1) {
            let planes = self.residues.get_disjoint_mut([0, 1]).expect("there are two");
            let [a, b] = planes.map(|plane| &mut plane[block.clone()]);
            let bytes = a.par_iter_mut().zip(b).with_min_len(1 << 16);
            bytes.for_each(|(a, b)| [*a, *b] = [*a | *b; 2]);
            self.release(block);
        }
    }
}
