//! Which rank holds which bytes of the planes, and fetching bytes from the others.
//!
//! Every rank has addresses for whole planes, but memory only for its own *share* and for what it
//! has fetched. Fetched bytes lie at their own addresses, so a stepper reads them as it reads any.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::cluster::Cluster;
use crate::sys::zstd;

/// The bytes a second that a rank receives: as a rule, and at best.
pub const NETWORK_SPEED: (f64, f64) = (1e9, 16e9);

/// About the most bytes of a grain: a huge page.
const GRAIN: usize = 2 << 20;

/// The planes are cut into *grains*, and each rank has a run of those.
#[derive(Clone)]
pub struct Shares {
    pub cluster: Cluster,
    grain: usize,
    length: usize,
}

/// Some bytes of the frontier that are stepped in one pass, and what must be fetched for that.
#[derive(Clone, Default)]
pub struct Window {
    pub sources: Range<usize>,
    pub fetched: Vec<Range<usize>>,
}

/// A plane, or something that has `scale.0` bytes for each `scale.1` of one.
pub struct Array<'a> {
    pub bytes: &'a mut [u8],
    pub scale: (usize, usize),
}

impl<'a> Array<'a> {
    pub fn plane(bytes: &'a mut [u8]) -> Self {
        Self { bytes, scale: (1, 1) }
    }
}

fn scaled(bytes: &Range<usize>, (times, each): (usize, usize)) -> Range<usize> {
    bytes.start / each * times..bytes.end / each * times
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

impl Shares {
    /// Shares of planes of `length` bytes, which may be cut at multiples of `unit`.
    pub fn new(cluster: &Cluster, length: usize, unit: usize) -> Self {
        let grain = (length / (64 * cluster.ranks())).clamp(1, GRAIN).next_multiple_of(unit);
        Self { cluster: cluster.clone(), grain, length }
    }

    fn grains(&self) -> usize {
        self.length.div_ceil(self.grain)
    }

    fn bytes(&self, grains: Range<usize>) -> Range<usize> {
        self.length.min(grains.start * self.grain)..self.length.min(grains.end * self.grain)
    }

    fn grains_of(&self, rank: usize) -> Range<usize> {
        let first = |rank: usize| rank * self.grains() / self.cluster.ranks();
        first(rank)..first(rank + 1)
    }

    /// The bytes of this rank. There may be none.
    pub fn own(&self) -> Range<usize> {
        self.bytes(self.grains_of(self.cluster.rank()))
    }

    /// The windows that cover this rank's sources, each with at most about `room` bytes to fetch.
    /// `sources` calls its argument with the bytes of each. All ranks get as many windows. Also says
    /// whether a byte goes to more than two ranks, on average.
    pub fn windows(
        &self,
        room: usize,
        sources: impl FnOnce(&(dyn Fn(Range<usize>) + Sync)),
    ) -> io::Result<(Vec<Window>, bool)> {
        let needed = Vec::from_iter((0..self.grains()).map(|_| AtomicBool::new(false)));
        sources(&|bytes| {
            let grains = &needed[bytes.start / self.grain..bytes.end.div_ceil(self.grain)];
            grains.iter().filter(|grain| !grain.load(Relaxed)).for_each(|g| g.store(true, Relaxed));
        });
        let own = self.grains_of(self.cluster.rank());
        let is_fetched = |grain: &usize| !own.contains(grain) && needed[*grain].load(Relaxed);
        let (all, most) = (0..self.grains(), room.div_ceil(self.grain));
        // Each rank starts at its own share, so that they do not all ask the same one at once.
        let count = all.clone().filter(is_fetched).count();
        let start = if count <= most { 0 } else { own.start };
        let mut windows = Vec::new();
        for mut left in [start..all.end, 0..start] {
            while !left.is_empty() {
                let end = left.clone().filter(is_fetched).nth(most.max(1)).unwrap_or(left.end);
                let grains = std::mem::replace(&mut left.start, end)..end;
                let fetched = grains.clone().filter(is_fetched);
                let fetched = fetched.map(|grain| self.bytes(grain..grain + 1)).collect();
                windows.push(Window { sources: self.bytes(grains), fetched });
            }
        }
        let ranks = self.cluster.gather((windows.len(), count))?;
        windows.resize(ranks.iter().map(|rank| rank.0).max().unwrap_or(0), Window::default());
        Ok((windows, ranks.iter().map(|rank| rank.1).sum::<usize>() > 2 * all.end))
    }

    /// Copies the ascending `wanted` bytes of each of `arrays` from the ranks that hold them. Where
    /// all ranks say `is_packed`, they are sent through zstd.
    pub fn fetch(
        &self,
        wanted: &[Range<usize>],
        arrays: Vec<Array>,
        is_packed: bool,
    ) -> io::Result<()> {
        let (cluster, own) = (&self.cluster, self.own());
        if cluster.is_alone() {
            return Ok(());
        }
        let request = |rank: usize| -> Vec<[usize; 2]> {
            let share = self.bytes(self.grains_of(rank));
            let parts = wanted.iter().map(|bytes| overlap(bytes, &share));
            let parts = parts.filter(|part| rank != cluster.rank() && !part.is_empty());
            parts.map(|part| [part.start, part.end]).collect()
        };
        let requests = Vec::from_iter((0..cluster.ranks()).map(request));
        let asked = cluster.swap_lists(&requests)?;
        for Array { bytes, scale } in arrays {
            let range = |&[start, end]: &[usize; 2]| scaled(&(start..end), scale);
            let own = scaled(&own, scale);
            let (below, rest) = bytes.split_at_mut(own.start);
            let (held, above) = rest.split_at_mut(own.len());
            let (mut sends, mut receives) = (Vec::new(), Vec::new());
            let (mut sides, mut passed) = ([below, above], [0, own.end]);
            for (rank, (asked, request)) in asked.iter().zip(&requests).enumerate() {
                let part = |part: Range<usize>| &held[part.start - own.start..part.end - own.start];
                sends.extend(asked.iter().map(|asked| (rank, part(range(asked)))));
                let side = usize::from(rank > cluster.rank());
                for part in request.iter().map(range) {
                    let rest = &mut std::mem::take(&mut sides[side])[part.start - passed[side]..];
                    let (place, rest) = rest.split_at_mut(part.len());
                    (sides[side], passed[side]) = (rest, part.end);
                    receives.push((rank, place));
                }
            }
            if is_packed {
                exchange_packed(cluster, &sends, receives)?;
            } else {
                cluster.exchange(&sends, &mut receives)?;
            }
        }
        Ok(())
    }

    /// Gives every rank the bytes that each has in its `own` part of `array`. Parts may overlap,
    /// and `join` makes one byte of two.
    pub fn spread(
        &self,
        array: &mut [u8],
        own: Range<usize>,
        join: impl Fn(u8, u8) -> u8,
    ) -> io::Result<()> {
        if !self.cluster.is_alone() {
            let starts = self.cluster.gather(own.start)?;
            for (start, part) in starts.into_iter().zip(self.cluster.gather_bytes(&array[own])?) {
                array[start..].iter_mut().zip(part).for_each(|(old, new)| *old = join(*old, new));
            }
        }
        Ok(())
    }
}

/// [`Cluster::exchange`] through zstd. A part that several ranks want is packed once.
fn exchange_packed(
    cluster: &Cluster,
    sends: &[(usize, &[u8])],
    receives: Vec<(usize, &mut [u8])>,
) -> io::Result<()> {
    let place = |part: &[u8]| (part.as_ptr() as usize, part.len());
    let parts: IndexMap<_, _> = sends.iter().map(|&(_, part)| (place(part), part)).collect();
    let pack = |part: &[u8]| zstd::compressor(1)?.compress(part);
    let frames = Vec::from_iter(parts.values().copied()).into_par_iter();
    let frames: io::Result<Vec<_>> = frames.map(pack).collect();
    let frames = IndexMap::<_, _>::from_iter(parts.keys().zip(frames?));
    let sends = Vec::from_iter(sends.iter().map(|&(rank, part)| (rank, &frames[&place(part)][..])));
    let mut lengths = vec![Vec::new(); cluster.ranks()];
    sends.iter().for_each(|(rank, frame)| lengths[*rank].push(frame.len()));
    // What is received comes in the order of the ranks, as its lengths do.
    let lengths = cluster.swap_lists(&lengths)?.concat();
    let mut inbox = Vec::from_iter(lengths.into_iter().map(|length| vec![0; length]));
    let places = receives.iter().zip(&mut inbox).map(|(own, frame)| (own.0, &mut frame[..]));
    cluster.exchange(&sends, &mut Vec::from_iter(places))?;
    let inflate =
        |((_, place), frame): ((usize, &mut [u8]), Vec<u8>)| zstd::inflate(&frame, place).map(drop);
    receives.into_par_iter().zip(inbox).try_for_each(inflate).map_err(io::Error::other)
}
