//! Orders of features that end in a full word.
//!
//! Any order gives a perfect ranking. The order decides how many states fit a word of the BFS, and
//! with symmetry how much is saved. Features come in *runs*: the positions of one orbit, or its
//! orientations. The word is put together from the ends of runs, and the rest goes before it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::builder::{Builder, MAX_RADIX};
use super::digit::{has_side, span};
use super::partitions::kept_partitions;
use super::stepping::{WORD_BITS, word_cost};
use super::{Digit, Feature, IndexError};
use crate::group::{Perm, Point, orbit_ids};
use crate::space::Pieces;

/// The most prefixes that are sorted into classes.
pub(super) const MAX_PREFIX: u64 = 1 << 23;

/// A word of this many states is not worth trying to better.
const GOOD_WORD: u64 = 108;

/// Features of one orbit that go together, each with its radix in the order as it stands.
struct FeatureRun {
    orbit: usize,
    orientations: bool,
    features: Vec<(Feature, u64)>,
}

/// The largest product of last digits that fits a word.
fn word_bits(digits: &[Digit]) -> u64 {
    let spans = (0..digits.len()).map(|cut| span(&digits[cut..]));
    spans.into_iter().find(|&b| b <= WORD_BITS).unwrap_or(1)
}

/// An order of the positions and orientations of the classes of pieces.
pub(super) fn plain<'a>(start: &Builder<'a>, pieces: &Pieces) -> Result<Builder<'a>, IndexError> {
    let mut best = by_pieces(start, pieces, None)?;
    let mut orbits: Vec<&Vec<usize>> = pieces.orbits.iter().collect();
    // No word holds the places of a piece that has more slots than a word has bits.
    let slots = |classes: &[usize]| {
        classes.iter().map(|&c| pieces.classes[c].slots.len() as u64).sum::<u64>()
    };
    orbits.retain(|classes| slots(classes) <= WORD_BITS);
    orbits.sort_by_cached_key(|classes| std::cmp::Reverse(classes.len()));
    for (opening, split) in orbits.into_iter().take(3).flat_map(|classes| openings(pieces, classes))
    {
        if word_bits(&best.digits) >= GOOD_WORD || best.span().bits() < 22 {
            break;
        }
        let mut start = start.clone();
        if start.push(&opening)?.is_some_and(|radix| radix > 1) {
            let other = by_pieces(&start, pieces, split)?;
            if cost(&other) < cost(&best) && other.span() >= best.span() {
                best = other;
            }
        }
    }
    Ok(best)
}

/// Features of one orbit that make room for a larger word if they come first.
///
/// One is how all its pieces are turned, after which their positions can end the order. The other
/// is the two slots that its first two pieces fill. Which piece is in which of them is then a digit
/// of 2 values that can come last: where parity leaves a word of only 5·4·3 = 60 states, that makes
/// it 120. The first piece's class comes with that feature.
fn openings(pieces: &Pieces, classes: &[usize]) -> Vec<(Feature, Option<usize>)> {
    let joined =
        |parts: Vec<Feature>| Feature::set(parts.iter().flat_map(Feature::points).collect());
    let turned =
        classes.iter().filter_map(|&class| Feature::orientation(pieces, &pieces.classes[class]));
    let pair =
        classes.iter().take(2).map(|&class| Feature::position(pieces, &pieces.classes[class]));
    vec![(joined(turned.collect()), None), (joined(pair.collect()), Some(classes[0]))]
}

/// Completes `start` with each class's features. The position of class `split` is a run of its own.
fn by_pieces<'a>(
    start: &Builder<'a>,
    pieces: &Pieces,
    split: Option<usize>,
) -> Result<Builder<'a>, IndexError> {
    let mut runs = Vec::new();
    let mut builder = start.clone();
    for orientations in [false, true] {
        for (orbit, classes) in pieces.orbits.iter().enumerate() {
            let is_split = !orientations && classes.first() == split.as_ref();
            let (first, rest) = classes.split_at(if is_split { 2 } else { 0 });
            for classes in [first, rest] {
                let mut features = Vec::new();
                for class in classes.iter().map(|&class| &pieces.classes[class]) {
                    let feature = if orientations {
                        Feature::orientation(pieces, class)
                    } else {
                        Some(Feature::position(pieces, class))
                    };
                    if let Some(feature) = feature {
                        let radix = builder.push(&feature)?;
                        features.extend(radix.map(|radix| (feature, radix)));
                    }
                }
                runs.push(FeatureRun { orbit, orientations, features });
            }
        }
    }
    arrange(start, builder, runs, pieces)
}

fn cost(builder: &Builder) -> f64 {
    word_cost(word_bits(&builder.digits))
}

/// A series of subgroups that `symmetries` keep, in the smallest steps that can be found.
pub(super) fn symmetric<'a>(
    start: &Builder<'a>,
    pieces: &Pieces,
    symmetries: &[Perm],
) -> Result<Builder<'a>, IndexError> {
    let (builder, runs) = symmetric_runs(start, pieces, symmetries)?;
    arrange(start, builder, runs, pieces)
}

/// Such orders, each of which ends with all the features of another orbit. A move then permutes
/// the columns alike in every row, which suits tiles.
///
/// Each comes again with the twists of that orbit before its positions. They are then numbered by slot
/// and not by piece, so what a move does to the positions does not depend on them. Otherwise every
/// trade of identical pieces would be another carry.
pub(super) fn symmetric_products<'a>(
    start: &Builder<'a>,
    pieces: &Pieces,
    symmetries: &[Perm],
) -> Vec<Builder<'a>> {
    let space = start.space();
    let runs = symmetric_runs(start, pieces, symmetries).map_or(Vec::new(), |found| found.1);
    let orbits = BTreeSet::from_iter(runs.iter().map(|run| run.orbit));
    let partitions = kept_partitions(&pieces.colours, symmetries);
    let ending_with = |(orbit, twists_first): (usize, bool)| {
        let (last, first): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.orbit == orbit);
        let mut builder = start.clone();
        builder.push_all(features_of(&first)).ok()?;
        if twists_first {
            let slots =
                |block: &[Point]| BTreeSet::from_iter(block.iter().map(|&p| space.slot_of(p)));
            let own = slots(&Vec::from_iter(features_of(&last).flat_map(Feature::points)));
            // Such a partition has one side of each of the orbit's pieces in each block.
            let is_twist = |partition: &&Feature| {
                partition.blocks.iter().all(|block| block.len() == own.len() && slots(block) == own)
            };
            let twists = partitions.iter().filter(is_twist).cloned().collect();
            if descend(&mut builder, twists).ok()?.is_empty() {
                return None;
            }
        }
        builder.push_all(features_of(&last)).ok()?;
        builder.push_all(&Feature::atoms(space, pieces)).ok()?;
        Some(builder)
    };
    let choices = orbits.iter().take(3).flat_map(|&orbit| [(orbit, false), (orbit, true)]);
    let choices = Vec::from_iter(choices.filter(|choice| choice.1 || orbits.len() > 1));
    choices.into_par_iter().filter_map(ending_with).collect()
}

fn features_of<'r>(runs: &[&'r FeatureRun]) -> impl Iterator<Item = &'r Feature> {
    runs.iter().flat_map(|run| &run.features).map(|(feature, _)| feature)
}

fn symmetric_runs<'a>(
    start: &Builder<'a>,
    pieces: &Pieces,
    symmetries: &[Perm],
) -> Result<(Builder<'a>, Vec<FeatureRun>), IndexError> {
    let space = start.space();
    let all: Vec<Perm> = space.moves.iter().chain(symmetries).cloned().collect();
    let ids = orbit_ids(space.degree(), &all);
    let ranges = space.slot_ranges();
    let orbit = |feature: &Feature| {
        let sides = |p| ranges[usize::from(space.slots[usize::from(p)])].clone();
        let least = feature.points().flat_map(sides).map(|p| ids[p]).min();
        least.map_or(0, usize::from)
    };
    let mut runs = Vec::new();
    let mut builder = start.clone();
    let classes: Vec<usize> =
        space.slots.iter().map(|&slot| pieces.class_of[usize::from(slot)]).collect();
    for (orientations, labels) in [(false, &classes), (true, &pieces.colours)] {
        let mut partitions = kept_partitions(labels, symmetries);
        partitions.sort_by_cached_key(orbit);
        for partitions in partitions.chunk_by(|a, b| orbit(a) == orbit(b)) {
            runs.push(FeatureRun {
                orbit: orbit(&partitions[0]),
                orientations,
                features: descend(&mut builder, partitions.to_vec())?,
            });
        }
    }
    Ok((builder, runs))
}

/// Pushes, again and again, whichever of the unordered `partitions` has the least radix. One that
/// is settled as a partition is tried next with its blocks told apart.
fn descend(
    builder: &mut Builder,
    mut partitions: Vec<Feature>,
) -> Result<Vec<(Feature, u64)>, IndexError> {
    let mut pushed = Vec::new();
    loop {
        let settled = |feature: &Feature| builder.radix(feature, 1).is_some();
        partitions.retain_mut(|feature| {
            feature.ordered |= settled(feature);
            !settled(feature)
        });
        let least = [4, 64, 1024, MAX_RADIX / 2, MAX_RADIX, u64::MAX].iter().find_map(|&limit| {
            let radices = partitions.par_iter().enumerate();
            (radices.filter_map(|(i, feature)| Some((builder.radix(feature, limit)?, i)))).min()
        });
        let Some((radix, least)) = least else {
            let blocks = by_blocks(builder, &partitions)?;
            if blocks.is_empty() {
                return Ok(pushed);
            }
            pushed.extend(blocks);
            continue;
        };
        builder.push(&partitions[least])?;
        pushed.push((partitions[least].clone(), radix));
    }
}

/// Where each of `partitions` has too many values for one digit, pushes the one with the fewest blocks
/// a block at a time. The symmetries keep what all its blocks say together, as on a ring of 15 where
/// every third piece is of one block. Only a prefix needs that, so it is done only at the start.
fn by_blocks(
    builder: &mut Builder,
    partitions: &[Feature],
) -> Result<Vec<(Feature, u64)>, IndexError> {
    let several = partitions.iter().filter(|partition| partition.blocks.len() > 1);
    let Some(partition) = several.min_by_key(|partition| partition.blocks.len()) else {
        return Ok(Vec::new());
    };
    let sides = usize::from(has_side(&builder.digits));
    if builder.digits.len() > sides {
        return Ok(Vec::new());
    }
    let (mut tried, mut pushed) = (builder.clone(), Vec::new());
    for block in partition.blocks.iter().cloned().map(Feature::set) {
        match tried.push(&block)? {
            Some(radix) if tried.span() <= (MAX_PREFIX << sides).into() => {
                pushed.push((block, radix))
            }
            _ => return Ok(Vec::new()),
        }
    }
    if tried.digits.len() == sides {
        return Ok(Vec::new());
    }
    *builder = tried;
    Ok(pushed)
}

/// Reorders the order `first`, which is that of `runs`, for a cheaper word, and completes it.
fn arrange<'a>(
    start: &Builder<'a>,
    mut first: Builder<'a>,
    mut runs: Vec<FeatureRun>,
    pieces: &Pieces,
) -> Result<Builder<'a>, IndexError> {
    let atoms = Feature::atoms(start.space(), pieces);
    first.push_all(&atoms)?;
    runs.retain(|run| run.features.iter().any(|&(_, radix)| radix > 1));
    // Large digits go early: they have no place in a word, and a prefix gains most from them.
    let largest = |run: &FeatureRun| run.features.iter().map(|&(_, radix)| radix).max();
    runs.sort_by_cached_key(|run| (run.orientations, std::cmp::Reverse(largest(run))));
    let mut choices = Vec::new();
    list_words(&runs, &mut Vec::new(), 1, &mut choices);
    choices.sort_by(|a, b| word_cost(a.0).total_cmp(&word_cost(b.0)));

    let mut best = first;
    // Radices shift a little with the order, as parities do, so a choice has to be tried.
    for (bits, cuts) in choices.iter().take(4) {
        if word_cost(*bits) >= cost(&best) {
            break;
        }
        let halves = || runs.iter().zip(cuts).map(|(r, &cut)| r.features.split_at(cut));
        let order = halves().flat_map(|h| h.0).chain(halves().flat_map(|h| h.1));
        let mut builder = start.clone();
        builder.push_all(order.map(|(feature, _)| feature))?;
        builder.push_all(&atoms)?;
        if cost(&builder) < cost(&best) {
            best = builder;
        }
    }
    Ok(best)
}

/// Lists the words that the ends of `runs` can form: the size, and where each run is cut.
fn list_words(
    runs: &[FeatureRun],
    cuts: &mut Vec<usize>,
    bits: u64,
    out: &mut Vec<(u64, Vec<usize>)>,
) {
    let Some(run) = runs.get(cuts.len()) else {
        out.push((bits, cuts.clone()));
        return;
    };
    // A piece's orientation tells its position, so it cannot come before it.
    let mut earlier = runs.iter().zip(cuts.iter());
    let whole =
        run.orientations && earlier.any(|(r, &cut)| r.orbit == run.orbit && cut < r.features.len());
    let mut bits = bits;
    for cut in (0..=run.features.len()).rev() {
        let radix = run.features.get(cut).map(|&(_, radix)| radix);
        bits *= radix.unwrap_or(1);
        if bits > WORD_BITS || out.len() >= 4096 {
            return;
        }
        let may_cut = if whole { cut == 0 } else { radix != Some(1) };
        if may_cut {
            cuts.push(cut);
            list_words(runs, cuts, bits, out);
            cuts.pop();
        }
    }
}
