//! Cutting a [`Transducer`] into rows: its later stages become the maps inside a row, and its
//! earlier ones say which rows are a row's sources.

use std::io;
use std::ops::Range;

use super::transducer::{BLOCKED, Stage, Transducer};
use crate::kernel::{Kernel, Maps, RowShape, Source};

pub struct Wiring {
    /// The stages of a row's number.
    stages: Vec<Stage>,
    pub maps: Maps,
}

/// The nanoseconds that a search spends on each word and move because of its rows, roughly. Short
/// rows cost look-ups of their sources. Long ones, and their maps, fall out of the caches.
fn row_cost(shape: RowShape, maps: usize, steps: f64) -> f64 {
    let links = (maps * shape.words) as f64;
    let overflow = |bytes: f64, cache: f64| (1.0 - cache / bytes).max(0.0);
    150.0 / shape.words as f64
        + 2.0 * overflow(shape.bytes() as f64, 6000.0)
        + 2.0 * overflow(4.0 * links, 600e3)
        + 10.0 * links / steps
}

impl Wiring {
    /// `None` if no cut leaves maps that fit `bytes`.
    pub fn new(
        transducer: Transducer,
        bits: usize,
        kernel: Kernel,
        bytes: usize,
    ) -> Option<io::Result<Self>> {
        let Transducer { mut stages, shuffles } = transducer;
        let words = |stages: &[Stage]| stages.iter().map(|stage| stage.radix).product();
        let steps = words(&stages) as f64 * stages[0].carries() as f64;
        let choices = (1..=stages.len()).map(|cut| {
            let shape = RowShape { bits, words: words(&stages[cut..]) };
            (cut, shape, stages.get(cut).map_or(shuffles.len(), Stage::carries))
        });
        let fits = |&(_, shape, maps): &(_, RowShape, usize)| {
            shape.can_link(shuffles.len()) && 8 * maps * shape.words <= bytes
        };
        let cost = |&(_, shape, maps): &(_, _, _)| row_cost(shape, maps, steps);
        let (cut, shape, count) =
            choices.filter(fits).min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let inner = stages.split_off(cut);
        let maps = Maps::new(kernel, shape, &shuffles, count, |map, links| {
            links.clear();
            expand(&inner, (0, map as u32), links);
        });
        Some(maps.map(|maps| Self { stages, maps }))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let stages = self.stages.iter().map(|stage| size_of_val(&stage.outcomes[..]));
        self.maps.bytes() + stages.sum::<usize>()
    }

    pub fn rows(&self) -> usize {
        self.stages.iter().map(|stage| stage.radix).product()
    }

    /// Lists the sources of those of `rows` that are `open`, as far as they are `wanted`.
    #[inline]
    pub fn sources(
        &self,
        rows: Range<usize>,
        open: impl Fn(usize) -> bool,
        wanted: impl Fn(usize) -> bool,
        out: &mut Vec<Source>,
    ) {
        let (last, leading) = self.stages.split_last().expect("there is a first stage");
        let moves = self.stages[0].carries();
        let (mut count, mut row, mut reached) = (0, rows.start, Vec::with_capacity(moves));
        out.resize(rows.len() * moves, Source::default());
        while row < rows.end {
            // The leading digits are passed once for all values of the last one.
            reached.clear();
            reached.extend((0..moves as u32).map(|turn| (0, turn)));
            let mut weight = self.rows();
            for stage in leading {
                weight /= stage.radix;
                let value = row / weight % stage.radix;
                reached.retain_mut(|(source, carry)| {
                    let outcome = stage.of(*carry)[value];
                    (*source, *carry) = (*source + outcome.0 as usize * weight, outcome.1);
                    *carry != BLOCKED
                });
            }
            let first = row / last.radix * last.radix;
            let end = rows.end.min(first + last.radix);
            for row in (row..end).filter(|&row| open(row - rows.start)) {
                for &(base, carry) in &reached {
                    let (value, map) = last.outcomes[carry as usize * last.radix + row - first];
                    let (source, target) = (base + value as usize, (row - rows.start) as u32);
                    out[count] = Source { row: source, map, target };
                    count += usize::from((map != BLOCKED) & wanted(source));
                }
            }
            row = end;
        }
        out.truncate(count);
    }
}

/// Lists the outcome of every value of `stages`, given the outcome of the digits before them.
fn expand(stages: &[Stage], (before, carry): (u32, u32), out: &mut Vec<(u32, u32)>) {
    let Some((stage, later)) = stages.split_first() else {
        return out.push((before, carry));
    };
    let outcomes =
        stage.of(carry).iter().map(|&(value, carry)| (before * stage.radix as u32 + value, carry));
    match later {
        [] => out.extend(outcomes),
        _ => outcomes.for_each(|outcome| expand(later, outcome, out)),
    }
}
