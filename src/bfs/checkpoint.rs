//! Saving a search between two levels, and taking it up again.
//!
//! The file is each plane and the minima, each padded to whole blocks, then a summary in JSON, the
//! summary's length and a digest of everything. It replaces the one before in one step. It is a
//! working file and no format: another release may refuse it and start afresh.
//!
//! A count whose planes are files works [in the checkpoint itself](super::in_place), which then has no
//! digests of the planes.
//!
//! The ranks of a cluster each write their blocks of the one file, so any number can take it up.

use std::convert::Infallible;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::BfsError;
use super::layout::SAVED_BLOCK as BLOCK;
use super::search::{Bfs, Tallies};
use crate::cluster::SharedFile;
use crate::sys::bulk::Blocks;
use crate::sys::map::Map;
use crate::sys::pages::Pages;
use crate::sys::replace::is_being_written;

/// Where a search saves itself, and the least time between two saves.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub path: PathBuf,
    /// `None` leaves it to the plan.
    pub every: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    identity: String,
    quotient_planes: usize,
    tallies: Tallies,
    /// Whether the planes have been worked in since, and so may have a part of the next level.
    is_in_place: bool,
}

/// The end of a file: `summary`, its length, and the digest of that and of the `blocks`' digests.
fn ending(blocks: &[Vec<u8>], summary: &[u8]) -> Vec<u8> {
    [summary, &(summary.len() as u64).to_le_bytes(), seal(blocks, summary).as_bytes()].concat()
}

/// The bytes of a checkpoint of so many `planes` of `bytes` each, and of `minima` bytes.
pub(super) fn size(planes: u64, bytes: u64, minima: u64) -> u64 {
    let blocks = |length: u64| (length / BLOCK as u64 + 1) * BLOCK as u64;
    planes.saturating_mul(blocks(bytes)).saturating_add(blocks(minima) + BLOCK as u64)
}

/// Why a checkpoint was not used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error("is missing")]
    Missing,
    #[error("is damaged")]
    Damaged,
    #[error("belongs to another table")]
    Foreign,
}

/// The digest of a file, from those of its blocks in order.
fn seal(blocks: &[Vec<u8>], summary: &[u8]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    blocks.iter().for_each(|digests| _ = hasher.update(digests));
    hasher.update(summary).finalize()
}

impl Bfs<'_> {
    /// A hash of all that decides what the planes mean.
    fn identity(&self) -> io::Result<String> {
        let layout = self.planes.layout;
        let form = format!("{} {layout:?} {:?}", env!("CARGO_PKG_VERSION"), self.detail);
        let mut hasher = blake3::Hasher::new();
        hasher.update(form.as_bytes()).update(&[self.planes.residues.len() as u8]);
        self.graph.describe(io::BufWriter::new(&mut hasher))?;
        Ok(hasher.finalize().to_string())
    }

    pub(super) fn save(&mut self, checkpoint: &Checkpoint) -> io::Result<()> {
        let (cluster, own) = (self.planes.shares.cluster.clone(), self.planes.shares.own());
        let file = SharedFile::begin(&cluster, &checkpoint.path, || ())?;
        // A rank writes the blocks that start in its share, and the last has the padding too.
        let (length, padded) = (self.planes.layout.bytes() as usize, self.planes.residues[0].len());
        let first_after = |at: usize| if at == length { padded } else { at }.div_ceil(BLOCK);
        let blocks = first_after(own.start)..first_after(own.end);
        self.planes.fetch(blocks.start * BLOCK..blocks.end * BLOCK)?;
        let minima = 0..if cluster.rank() == 0 { self.minima.len().div_ceil(BLOCK) } else { 0 };
        let parts = self.planes.all().map(|plane| (plane, blocks.clone()));
        let parts = Vec::from_iter(parts.chain([(&self.minima, minima)]));
        let total = parts.iter().map(|part| (part.1.len() * BLOCK) as u64).sum();
        file.reserve(parts.iter().map(|part| part.0.len().next_multiple_of(BLOCK) as u64).sum())?;
        self.progress.begin("saving a checkpoint", total, "bytes");
        let (mut start, mut digests) = (0, Vec::new());
        for (part, blocks) in parts {
            let written = cluster.agree(self.write_part(&file, start, part, blocks))?;
            digests.extend(cluster.gather_bytes(&written)?);
            start += part.len().next_multiple_of(BLOCK) as u64;
        }
        let summary = serde_json::to_vec(&Summary {
            identity: self.identity()?,
            quotient_planes: self.planes.quotient.len(),
            tallies: self.tallies.clone(),
            is_in_place: false,
        })?;
        file.write_once(start, &ending(&digests, &summary))?;
        file.commit()
    }

    /// If the planes lie in the checkpoint, says there that the last level is whole.
    pub(super) fn save_in_place(&self) -> io::Result<()> {
        let Some(file) = self.planes.kept() else { return Ok(()) };
        self.planes.all().try_for_each(Pages::flush)?;
        let mut tallies = self.tallies.clone();
        tallies.deepest.clear();
        let summary =
            Summary { identity: self.identity()?, quotient_planes: 0, tallies, is_in_place: true };
        let mut summary = serde_json::to_vec(&summary)?;
        // An end of whole pages keeps its length, so one write replaces it.
        summary.resize((summary.len() + 40).next_multiple_of(4096) - 40, b' ');
        file.end_with(self.end_of_planes(), &ending(&[], &summary))
    }

    pub(super) fn end_of_planes(&self) -> u64 {
        self.planes.residues.len() as u64 * self.planes.layout.saved_bytes()
    }

    /// Writes some `blocks` of the `part` that begins at `start` in `file`, and returns their digests.
    fn write_part(
        &self,
        file: &SharedFile,
        start: u64,
        part: &Pages,
        blocks: Range<usize>,
    ) -> io::Result<Vec<u8>> {
        let (digests, skipped) = (vec![OnceLock::new(); blocks.len()], blocks.start * BLOCK);
        let fill = |offset: u64, block: &mut [u8]| {
            let at = skipped + offset as usize;
            let (used, padding) = block.split_at_mut(BLOCK.min(part.len() - at));
            used.copy_from_slice(&part[at..][..used.len()]);
            padding.fill(0);
            part.release(at.saturating_sub(8 * BLOCK)..at + BLOCK);
            let _ = digests[offset as usize / BLOCK].set(*blake3::hash(block).as_bytes());
            self.progress.advance(BLOCK as u64);
            Ok::<(), Infallible>(())
        };
        let (start, length) = (start + skipped as u64, (blocks.len() * BLOCK) as u64);
        let Ok(()) = file.write_blocks(Blocks { start, length, size: BLOCK }, fill)?;
        Ok(digests.into_iter().filter_map(OnceLock::into_inner).flatten().collect())
    }

    /// Takes up the search that is saved at `path`. If that is unusable, this one is left as it was.
    pub(super) fn restore(&mut self, path: &Path) -> Result<Result<(), Unusable>, BfsError> {
        if self.planes.kept().is_some_and(|file| !file.is_old) {
            return Ok(Err(Unusable::Missing));
        }
        let Ok(file) = self.planes.shares.cluster.agree(Map::open(path)) else {
            return Ok(Err(Unusable::Missing));
        };
        // A count that ended in its first levels has left only the planes.
        if file.len() as u64 == self.end_of_planes() {
            return Ok(Err(Unusable::Missing));
        }
        let Some(summary) = self.checked(&file)? else {
            return Ok(Err(Unusable::Damaged));
        };
        // The planes change while another count works in them.
        if summary.is_in_place
            && self.resumes_in_place
            && self.planes.kept().is_none()
            && is_being_written(path)
        {
            return Ok(Err(Unusable::Missing));
        }
        // Only a stepper that leaves the planes whole at every moment can finish a level that is begun.
        if summary.identity != self.identity()? || summary.is_in_place && !self.resumes_in_place {
            return Ok(Err(Unusable::Foreign));
        }
        let blocks = |length: usize| length.next_multiple_of(BLOCK);
        let plane = blocks(self.planes.residues[0].len());
        let planes = self.planes.residues.len() + summary.quotient_planes;
        if summary.quotient_planes > 9 || file.len() < planes * plane + blocks(self.minima.len()) {
            return Ok(Err(Unusable::Damaged));
        }
        for _ in 0..summary.quotient_planes {
            self.planes.widen_quotient().map_err(BfsError::Planes)?;
        }
        let (own, lines) = (self.planes.shares.own(), 0..self.minima.len());
        let own = if self.planes.kept().is_some() { 0..0 } else { own };
        let planes = self.planes.residues.iter_mut().chain(&mut self.planes.quotient);
        let parts = planes.map(|plane| (plane, own.clone())).chain([(&mut self.minima, lines)]);
        for ((part, bytes), start) in parts.zip((0..).step_by(plane)) {
            let size = 4 * BLOCK * rayon::current_num_threads();
            for at in bytes.clone().step_by(size) {
                let end = bytes.end.min(at + size);
                let pairs = part[at..end]
                    .par_chunks_mut(BLOCK)
                    .zip(file[start + at..start + end].par_chunks(BLOCK));
                pairs.for_each(|(to, from)| to.copy_from_slice(from));
                part.release(0..end);
                file.release(0..start + end);
            }
        }
        if summary.is_in_place {
            self.begun = self.begun_level(&summary.tallies);
            if self.begun.is_none() {
                self.planes.clear();
                return Ok(Err(Unusable::Damaged));
            }
        }
        self.tallies = summary.tallies;
        Ok(Ok(()))
    }

    /// The summary of `file`, if every byte of it is as it was written. Each rank checks a part.
    fn checked(&self, file: &Map) -> io::Result<Option<Summary>> {
        let parts = file.split_last_chunk::<32>().and_then(|(rest, digest)| {
            let (rest, length) = rest.split_last_chunk()?;
            let end = rest.len().checked_sub(u64::from_le_bytes(*length) as usize)?;
            Some((rest.split_at(end), *digest))
        });
        let ((blocks, summary), digest) = parts.unwrap_or_default();
        if seal(&[], summary) == digest && !blocks.is_empty() {
            return Ok(serde_json::from_slice(summary).ok().filter(|s: &Summary| s.is_in_place));
        }
        let (cluster, count) = (&self.planes.shares.cluster, blocks.len().div_ceil(BLOCK));
        let [first, end] = [0, 1].map(|next| (cluster.rank() + next) * count / cluster.ranks());
        self.progress.begin("checking the checkpoint", ((end - first) * BLOCK) as u64, "bytes");
        let own = blocks.par_chunks(BLOCK).enumerate().take(end).skip(first);
        let digests = own.flat_map_iter(|(number, block)| {
            let digest = *blake3::hash(block).as_bytes();
            file.release(number.saturating_sub(4) * BLOCK..number * BLOCK + block.len());
            self.progress.advance(BLOCK as u64);
            digest
        });
        let digests = cluster.gather_bytes(&digests.collect::<Vec<_>>())?;
        let is_sound = cluster.gather(seal(&digests, summary) == digest)?.iter().all(|&is| is);
        Ok(serde_json::from_slice(summary).ok().filter(|_| is_sound))
    }
}
