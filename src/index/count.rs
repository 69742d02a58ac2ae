//! How many states a space has, without ranking them.

use num_bigint::BigUint;

use super::builder::Builder;
use super::diagram::Diagram;
use super::{Digit, Index, IndexError, MAX_BITS, Symmetry};
use crate::group::{Perm, Point, StabiliserChain};
use crate::space::{Lens, Pieces, Space};

const EFFORT: usize = 1 << 28;

/// Up to this many points, a group is analysed at once rather than orbit by orbit.
const SMALL_DEGREE: usize = 64;

/// Past this many points, a space with identical pieces that no table can hold is only bounded.
const LARGE_DEGREE: usize = 600;

/// The number of states of a space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    /// Exactly this many.
    Exact(BigUint),
    /// No more than `bound`.
    AtMost {
        /// An upper bound.
        bound: BigUint,
        /// Why the exact number is not known.
        reason: String,
    },
}

/// The number of states of `space`: exact for distinct pieces and for whatever can be ranked.
pub fn count(space: &Space) -> Count {
    if let Some(cosets) = &space.cosets {
        return match count(&space.without_cosets()) {
            Count::Exact(states) => Count::Exact(states / cosets.trades.order()),
            Count::AtMost { bound, reason } => {
                Count::AtMost { bound: bound / cosets.trades.order(), reason }
            }
        };
    }
    let pieces = Pieces::new(space);
    let at_most = |reason: &str| Count::AtMost {
        bound: pieces.assemblies(),
        reason: format!("{reason}, so every way to assemble the pieces is counted"),
    };
    let identical = "the identical pieces have too many arrangements to count exactly";
    if !pieces.are_distinct() && space.degree() > LARGE_DEGREE && has_unrankable_part(space) {
        return at_most(identical);
    }
    match exactly(space, &pieces) {
        Ok(Some(states)) => Count::Exact(states),
        Ok(None) => match Index::plan(space, Symmetry::None) {
            Ok(index) => Count::Exact(index.states().into()),
            Err(_) => at_most(identical),
        },
        Err(IndexError::TooComplex(reason)) => at_most(reason),
        Err(error) => at_most(&error.to_string()),
    }
}

/// The orbits of the points that have a colour to themselves, one after another, times the
/// colourings that are left when those are fixed.
fn exactly(space: &Space, pieces: &Pieces) -> Result<Option<BigUint>, IndexError> {
    let builder = Builder::new(space)?;
    let group = builder.group();
    let degree = space.degree();
    let shapes: BigUint = builder.digits.iter().map(Digit::radix).product();
    let mut sharing = vec![0usize; degree];
    pieces.colours.iter().for_each(|&c| sharing[c] += 1);
    let is_shared = |&p: &Point| sharing[pieces.colours[usize::from(p)]] > 1;
    let mut base: Vec<Point> = (0..degree as Point).collect();
    base.sort_by_cached_key(is_shared);
    let alone = base.partition_point(|p| !is_shared(p));
    if alone == degree {
        return Ok(Some(shapes * group.order()));
    }
    let mut rng = fastrand::Rng::with_seed(4);
    let sample = || group.random(&mut rng);
    let rebased =
        Perm::new(base).and_then(|base| StabiliserChain::sampled(base, &group.order(), sample));
    let rest = rebased.ok_or(IndexError::Inconsistent)?.stabiliser(alone);
    let diagram = Diagram::of_orbit(space, &rest, EFFORT);
    Ok(diagram.map(|diagram| shapes * group.order() / rest.order() * diagram.count()))
}

/// Whether a few orbits of a large space already have more states than a rank can number. This
/// refuses a big cube without analysing its whole group.
pub(super) fn has_unrankable_part(space: &Space) -> bool {
    if space.degree() <= SMALL_DEGREE || space.blocking.is_some() {
        return false;
    }
    let whole = Pieces::new(space);
    let mut points = 0;
    let mut wanted = SMALL_DEGREE / 2;
    (1..whole.orbits.len()).any(|orbits| {
        points += whole.points(&[orbits - 1]).len();
        if points < wanted {
            return false;
        }
        wanted = 2 * points;
        let lens = Lens::new(space.degree(), whole.points(&Vec::from_iter(0..orbits)));
        lens.space(space).is_some_and(|mut part| {
            part.moves.sort_unstable();
            part.moves.dedup();
            let pieces = Pieces::new(&part);
            // Where identical pieces defeat the count, they have far too many arrangements anyway.
            pieces.assemblies().bits() > MAX_BITS
                && exactly(&part, &pieces).is_ok_and(|n| n.is_none_or(|n| n.bits() > MAX_BITS))
        })
    })
}
