//! Checking every byte of a table, and counting its codes against the header.

use std::ops::Range;

use bitvec::prelude::*;
use rayon::prelude::*;

use crate::index::Entry;
use crate::progress::Progress;
use crate::table::{Encoding, LINE_ENTRIES};
use crate::table::{Field, Result, Table, TableError, TableFile};
use crate::text::count;

/// How many states have each code.
type Tally = Vec<u64>;

/// Adds `b` to `a`, place by place.
pub(super) fn sum(mut a: Tally, b: Tally) -> Tally {
    a.resize(a.len().max(b.len()), 0);
    a.iter_mut().zip(b).for_each(|(a, b)| *a += b);
    a
}

/// Checks the digest of every chunk, and adds up what `count` finds in each block of the payload.
pub(super) fn tally_blocks(
    file: &TableFile,
    count: impl Fn(usize, &[u8]) -> Tally + Sync,
    progress: &dyn Progress,
) -> Result<Tally> {
    let sections = file.header().sections;
    progress.begin("checking", sections.payload, "bytes");
    let length = sections.payload as usize;
    let offsets = (0..length).into_par_iter().step_by(sections.block_len());
    let tallies = offsets.map_init(Vec::new, |block, offset| -> Result<Tally> {
        TableError::unless_cancelled(progress)?;
        block.resize(sections.block_len().min(length - offset), 0);
        file.copy(offset, block)?;
        progress.advance(block.len() as u64);
        Ok(count(offset, block))
    });
    tallies.try_reduce(Vec::new, |a, b| Ok(sum(a, b)))
}

/// Checks that as many states were `found` with each code as the header makes `expected`.
pub(super) fn compare(file: &TableFile, found: &[u64], expected: &[u64]) -> Result<()> {
    let Some(code) = (0..found.len()).find(|&code| found[code] != expected[code]) else {
        return Ok(());
    };
    let (found, expected) = (count(found[code]), count(expected[code]));
    Err(file.wrong(format!(
        "{found} states have the code {code}, and its depth counts make that {expected}"
    )))
}

/// Checks the digest of every chunk, and that each code is as frequent as the depth counts say.
pub fn recount(table: &Table, progress: &dyn Progress) -> Result<()> {
    let contents = &table.header().contents;
    let found = tally_blocks(table, |offset, block| tally(table, offset as u64, block), progress)?;
    let mut expected = vec![0; found.len()];
    for (depth, states) in contents.depths.iter().enumerate() {
        expected[contents.encoding.code(depth)] += states;
    }
    // What a pattern database has not counted lies beyond its window.
    expected[3] += contents.states - contents.depths.iter().sum::<u64>();
    let each = table.index().state_weight();
    // Rounding up keeps a sum that is no whole number of states from passing.
    compare(table, &Vec::from_iter(found.iter().map(|weight| weight.div_ceil(each))), &expected)?;
    for (depth, entry) in table.deepest_entries() {
        if usize::from(table.code(entry)?) != contents.encoding.code(depth) {
            return Err(table.misplaced(entry, depth));
        }
    }
    Ok(())
}

/// Counts the codes in `block`, which starts at byte `offset` of the payload.
fn tally(table: &Table, offset: u64, block: &[u8]) -> Tally {
    let (index, encoding) = (table.index(), table.encoding());
    let first = encoding.first_entry(offset);
    let end = match offset + block.len() as u64 {
        end if end == table.header().sections.payload => index.entries(),
        end => encoding.first_entry(end),
    };
    let even =
        index.even_entries().filter(|_| encoding == Encoding::OneBit).unwrap_or(index.entries());
    let run = if index.entries() == index.states() { even } else { index.class_len() };
    let (mut tally, mut entry) = (vec![0; 256], first);
    while entry < end {
        let stop = (entry + 1).next_multiple_of(run).min(end);
        let entries = entry - first..stop - first;
        // The side is the lower bit of a `1bit` code. No run has entries of both.
        let tally = &mut tally[usize::from(entry >= even)..];
        add_codes(encoding, block, entries, index.weight(Entry(entry)), tally);
        entry = stop;
    }
    tally
}

/// Adds `weight` to `tally` for the code of each of the `entries` of `payload`.
fn add_codes(
    encoding: Encoding,
    payload: &[u8],
    entries: Range<u64>,
    weight: u64,
    tally: &mut [u64],
) {
    match encoding {
        Encoding::OneBit => {
            let bits = &payload.view_bits::<Lsb0>()[entries.start as usize..entries.end as usize];
            let ones = count_ones(bits);
            tally[0] += (bits.len() as u64 - ones) * weight;
            tally[2] += ones * weight;
        }
        Encoding::TwoBit => add_pairs(payload, entries, weight, tally),
        Encoding::Bound { .. } => {
            for line in entries.start / LINE_ENTRIES..entries.end.div_ceil(LINE_ENTRIES) {
                let start = entries.start.max(line * LINE_ENTRIES);
                let end = entries.end.min((line + 1) * LINE_ENTRIES);
                // Each line before this one has two places that are not entries.
                add_pairs(payload, start + 2 * line..end + 2 * line, weight, tally);
            }
        }
        Encoding::Nibble | Encoding::Byte => {
            for field in entries.map(|entry| Field::code(encoding, Entry(entry))) {
                tally[usize::from(field.of(payload[field.byte as usize]))] += weight;
            }
        }
    }
}

/// The set `bits`, counted a word at a time where they fill words.
fn count_ones(bits: &BitSlice<u8>) -> u64 {
    let Some((head, bytes, tail)) = bits.domain().region() else { return bits.count_ones() as u64 };
    let (words, rest) = bytes.as_chunks();
    let ends = [head, tail].into_iter().flatten().map(|part| part.load_value());
    let in_bytes = ends.chain(rest.iter().copied()).map(u8::count_ones);
    let in_words = words.iter().map(|&word| u64::from_le_bytes(word).count_ones());
    in_bytes.chain(in_words).map(u64::from).sum()
}

/// Counts the codes in some of the pairs of bits in `payload`, 32 at a time.
fn add_pairs(payload: &[u8], pairs: Range<u64>, weight: u64, tally: &mut [u64]) {
    let (words, tail) = payload.as_chunks();
    let last = tail.iter().rev().fold(0, |w, &b| w << 8 | u64::from(b));
    let (mut lows, mut highs, mut both) = (0, 0, 0);
    for place in pairs.start / 32..pairs.end.div_ceil(32) {
        let word = (words.get(place as usize)).map_or(last, |&word| u64::from_le_bytes(word));
        let before = pairs.start.saturating_sub(place * 32);
        let after = ((place + 1) * 32).saturating_sub(pairs.end);
        let mask = 0x5555_5555_5555_5555 & u64::MAX << (2 * before) & u64::MAX >> (2 * after);
        let (low, high) = (word & mask, word >> 1 & mask);
        lows += u64::from(low.count_ones());
        highs += u64::from(high.count_ones());
        both += u64::from((low & high).count_ones());
    }
    let neither = pairs.end - pairs.start + both - lows - highs;
    for (total, found) in tally.iter_mut().zip([neither, lows - both, highs - both, both]) {
        *total += found * weight;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_by_words_agrees_with_counting_by_entries() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (encoding, unit) in
            [(Encoding::OneBit, 2), (Encoding::TwoBit, 1), (Encoding::Bound { base: 3 }, 1)]
        {
            for _ in 0..300 {
                let end = rng.u64(1..900);
                let entries = rng.u64(0..end)..end;
                let payload: Vec<u8> = (0..encoding.payload_len(end)).map(|_| rng.u8(..)).collect();
                let (mut fast, mut plain) = ([0; 4], [0; 4]);
                add_codes(encoding, &payload, entries.clone(), 3, &mut fast);
                for field in entries.map(|entry| Field::code(encoding, Entry(entry))) {
                    plain[unit * usize::from(field.of(payload[field.byte as usize]))] += 3;
                }
                assert_eq!(fast, plain);
            }
        }
    }
}
