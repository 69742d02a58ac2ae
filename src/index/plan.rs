//! Choosing an index: a few orders of features are costed, and the best one is built.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::actions::ActionTable;
use super::builder::Builder;
use super::count::has_unrankable_part;
use super::diagram::varying;
use super::digit::{first_state, has_side, span};
use super::held::HeldAnyWay;
use super::orders::MAX_PREFIX;
use super::packed::{MAX_COLOURINGS, cut_into_bytes};
use super::reduction::Reduction;
use super::room::with_room;
use super::stepping::{CostInputs, StepMethod, Stepping, table_allowance};
use super::{Feature, Index, IndexError, Symmetry, orders};
use crate::group::{Perm, Point, mix, orbit_ids};
use crate::space::{FreeSpace, Keeping, Pieces, Space, Symmetries};
use crate::sys::clock::Instant;

/// `Full` sorts this many prefixes into classes even where that takes longer than it saves.
const FULL_PREFIX: u64 = 1 << 18;
/// A search of fewer nanoseconds is over before symmetry could be planned for it.
const QUICK: f64 = 100e6;
/// No search of so many states is that quick, so symmetry is planned for it without waiting to see.
const NEVER_QUICK: u64 = 1 << 31;
/// `Auto` reduces only if that is this much quicker by the estimates, which are rough.
const MARGIN: f64 = 1.3;
/// `Full` may have more classes than its entries leave room for in the move tables. It then takes
/// up to this many bytes for those, if stepping without them would be several times slower.
const FULL_ALLOWANCE: u64 = 512 << 20;
/// The planes of more entries than this fit few machines' memory, and a search in files takes about
/// so many times as long.
const PAST_MEMORY: (f64, f64) = ((1u64 << 36) as f64, 4.0);
/// The most sets of identical pieces that are tried as the first digit.
const MAX_LEADS: usize = 4;

/// When the side of a two-sided space is the first digit. That serves a count or a table of one bit, and
/// only slows others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Never,
    /// Unless it rules out a quicker method.
    WhereItPays,
    Always,
}

/// An order of features that could become the index.
struct Candidate<'a> {
    builder: Builder<'a>,
    /// The symmetries, and how many digits they reduce.
    reduction: Option<(ActionTable, usize)>,
    kept: Vec<bool>,
    entries: f64,
    /// The ways to step it, the quickest first.
    steppings: Vec<Stepping>,
}

impl<'a> Candidate<'a> {
    fn plain(builder: Builder<'a>, ranks: u64) -> Self {
        let kept = vec![true; builder.digits.len() + 1];
        Self { builder, reduction: None, kept, entries: ranks as f64, steppings: Vec::new() }
            .estimated(ranks, Symmetry::None)
    }

    /// `builder` with a prefix reduced by `group`: the longest that is cheap to sort into classes,
    /// or a longer one if that would waste entries. `None` if no digit can be reduced.
    fn reduced(
        builder: Builder<'a>,
        group: ActionTable,
        ranks: u64,
        symmetry: Symmetry,
    ) -> Option<Self> {
        let kept = builder.kept_cuts(group.symmetries());
        let waste = waste(&builder, &group);
        let order = group.actions().len() as u64;
        let ways = group.rotations().len() as u64;
        // Each class takes as long to set up as some thousand entries take to search.
        let floor = if symmetry == Symmetry::Full { FULL_PREFIX * ways } else { 0 };
        let cheap = (ranks / order / 1250 * ways).max(floor);
        let limit = (ranks >> 11).max(2 * floor);
        // The side alone reduces nothing.
        let sides = usize::from(has_side(&builder.digits));
        let mut prefix = 0;
        for longer in (1 + sides..kept.len()).filter(|&cut| kept[cut]) {
            let size = span(&builder.digits[sides..longer]);
            let is_needed = prefix == 0 || waste[prefix] > 1.1 && size <= limit;
            if size > MAX_PREFIX * ways || size > cheap && !is_needed {
                break;
            }
            prefix = longer;
        }
        let entries = ranks as f64 / order as f64 * waste[prefix];
        let reduction = Some((group, prefix));
        (prefix > 0).then(|| {
            Self { builder, reduction, kept, entries, steppings: Vec::new() }
                .estimated(ranks, symmetry)
        })
    }

    fn estimated(mut self, ranks: u64, symmetry: Symmetry) -> Self {
        let builder = &self.builder;
        let space = self.builder.space();
        let identity = [Perm::identity(space.degree())];
        let (symmetries, first) = match &self.reduction {
            Some((group, prefix)) => (group.symmetries(), *prefix),
            None => (&identity[..], builder.leading()),
        };
        let cuts: Vec<usize> = (first..self.kept.len()).filter(|&cut| self.kept[cut]).collect();
        let open = varying(space, builder.generators(builder.digits.len()));
        let packed = |&cut: &usize| {
            if ranks / span(&builder.digits[..cut]) > MAX_COLOURINGS {
                return None;
            }
            if !builder.leaves_colours(cut) {
                return None;
            }
            packed_bytes(space, builder.generators(cut))
        };
        let lean = table_allowance(self.entries as u64);
        let inputs = CostInputs {
            space,
            digits: &builder.digits,
            tail: (0..space.degree() as Point).filter(|&p| open[usize::from(p)]).collect(),
            symmetries,
            packed: cuts.iter().map(packed).collect(),
            cuts,
            ranks,
            entries: self.entries,
            is_open: true,
            allowance: if symmetry == Symmetry::Full { lean.max(FULL_ALLOWANCE) } else { lean },
        };
        let classes =
            self.reduction.as_ref().map_or(0.0, |_| 80.0 * span(&builder.digits[..first]) as f64);
        let mut steppings = inputs.steppings();
        steppings.iter_mut().for_each(|stepping| stepping.nanoseconds += classes);
        let quickest_lean = steppings
            .iter()
            .find(|stepping| stepping.table_bytes <= lean)
            .map_or(0.0, |s| s.nanoseconds);
        steppings.retain(|stepping| {
            stepping.table_bytes <= lean || 3.0 * stepping.nanoseconds < quickest_lean
        });
        self.steppings = steppings;
        self
    }

    fn nanoseconds(&self) -> f64 {
        self.steppings[0].nanoseconds
    }

    /// The index for the quickest stepping whose tail can be built.
    fn build(self) -> Result<Index, IndexError> {
        let mut failure = IndexError::Inconsistent;
        for stepping in self.steppings.iter().take(3).chain(self.steppings.last()) {
            let digits = if stepping.wants_tail { stepping.cut } else { self.builder.digits.len() };
            match Index::finish(self.builder.clone().truncated(digits)) {
                Ok(index) => {
                    let kept = self.kept[..=digits].to_vec();
                    let index = match self.reduction {
                        None => index,
                        Some((group, prefix)) => {
                            let found = Reduction::find(group, &index.digits[..prefix], &kept);
                            index.reduced(found.ok_or(IndexError::Inconsistent)?)
                        }
                    };
                    let kept = OnceLock::from(kept);
                    let stepping = OnceLock::from(*stepping);
                    return Ok(Index { kept, stepping, ..index });
                }
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }
}

/// For each number of leading digits, how many times more entries there are than symmetry classes
/// of states if those digits are reduced. That is how many symmetries keep them, on average.
fn waste(builder: &Builder, group: &ActionTable) -> Vec<f64> {
    let digits = &builder.digits;
    let actions = group.actions();
    let samples = (8192 / actions.len()).max(64);
    let keeping = (0..samples).into_par_iter().map(|sample| {
        let number = fastrand::Rng::with_seed(mix(sample as u64)).u64(..span(digits));
        let g = first_state(digits, number, group.degree());
        let mut stripped = g.to_vec();
        let mut keeping = vec![0; digits.len() + 1];
        let own: Vec<_> = digits.iter().map(|digit| digit.strip(&mut stripped)).collect();
        for &action in actions {
            with_room(g.len(), |image| {
                group.apply(action, &g, image);
                let same =
                    digits.iter().zip(&own).take_while(|(digit, own)| digit.strip(image) == **own);
                keeping[..=same.count()].iter_mut().for_each(|n| *n += 1);
            });
        }
        keeping
    });
    let keeping: Vec<Vec<u32>> = keeping.collect();
    let mean =
        |cut: usize| keeping.iter().map(|one| f64::from(one[cut])).sum::<f64>() / samples as f64;
    (0..=digits.len()).map(mean).collect()
}

/// The bytes that the colourings under `generators` take when packed, if they can be.
fn packed_bytes(space: &Space, generators: &[Perm]) -> Option<usize> {
    let orbits = orbit_ids(space.degree(), generators);
    let mut colours = vec![Vec::new(); space.degree()];
    for (&orbit, &colour) in orbits.iter().zip(&space.colours) {
        let known: &mut Vec<u32> = &mut colours[usize::from(orbit)];
        known.extend((known.len() <= 256 && !known.contains(&colour)).then_some(colour));
    }
    let counts = space
        .slot_ranges()
        .into_iter()
        .map(|sides| colours[usize::from(orbits[sides.start])].len());
    Some(cut_into_bytes(&Vec::from_iter(counts.filter(|&count| count > 1)))?.len())
}

/// Sets of identical pieces whose place could be the first digit, each with the most values first.
fn leads(start: &Builder, pieces: &Pieces) -> Vec<Feature> {
    let classes = pieces.classes.iter().filter(|class| class.slots.len() > 1);
    let features = classes.map(|class| Feature::position(pieces, class));
    let mut leads =
        Vec::from_iter(features.filter_map(|lead| Some((start.radix(&lead, u64::MAX)?, lead))));
    leads.retain(|&(radix, _)| radix > 128);
    leads.sort_by_cached_key(|&(radix, _)| std::cmp::Reverse(radix));
    // The two colours of one orbit are one digit.
    let orbit = |lead: &Feature| {
        pieces.classes[pieces.class_of[start.space().slot_of(lead.blocks[0][0])]].orbit
    };
    let mut seen = Vec::new();
    leads.retain(|(_, lead)| {
        let is_repeat = seen.contains(&orbit(lead)) && pieces.orbits[orbit(lead)].len() == 2;
        seen.push(orbit(lead));
        !is_repeat
    });
    leads.into_iter().map(|lead| lead.1).take(MAX_LEADS).collect()
}

fn with_lead<'a>(start: &Builder<'a>, lead: &Feature) -> Option<Builder<'a>> {
    let mut builder = start.clone();
    builder.push(lead).ok()??;
    Some(builder)
}

/// Orders under `symmetries`, and under each subgroup that keeps a set of identical pieces.
fn reduced<'a>(
    start: &Builder<'a>,
    pieces: &Pieces,
    ranks: u64,
    symmetry: Symmetry,
) -> Vec<Candidate<'a>> {
    let symmetries = Symmetries::largest_keeping(start.space(), Keeping::DepthsAndShapes).perms;
    if symmetries.len() < 2 {
        return Vec::new();
    }
    let candidate = |builder: Builder<'a>, symmetries: Vec<Perm>| {
        let group =
            ActionTable::new(symmetries, &[]).filter(|group| group.symmetries().len() > 1)?;
        Candidate::reduced(builder, group, ranks, symmetry)
    };
    let is_long = |found: &Candidate| found.nanoseconds() > 20.0 * QUICK;
    let led = |lead: &Feature| {
        // Symmetries that swap the two colours of an orbit keep its digit too.
        let builder = with_lead(start, lead)?;
        let points = &lead.blocks[0];
        let keeps = |s: &&Perm| {
            points.iter().all(|&p| points.contains(&s.at(p)))
                || builder.kept_cuts(&[symmetries[0].clone(), (*s).clone()])[builder.digits.len()]
        };
        let kept = Vec::from_iter(symmetries.iter().filter(keeps).cloned());
        let with_tail = candidate(builder.clone(), kept.clone())?;
        // Further digits let several colours end in a word, which a tail of them all is too long for.
        let with_digits = Some(&with_tail)
            .filter(|found| is_long(found))
            .and_then(|_| candidate(orders::symmetric(&builder, pieces, &kept).ok()?, kept));
        Some([with_tail].into_iter().chain(with_digits))
    };
    let whole =
        || candidate(orders::symmetric(start, pieces, &symmetries).ok()?, symmetries.clone());
    let all_led = || leads(start, pieces).par_iter().filter_map(led).flatten_iter().collect();
    let (whole, led): (_, Vec<_>) = rayon::join(whole, all_led);
    let mut all = Vec::from_iter(whole.into_iter().chain(led));
    // Move tables that rival the planes have too many carries to stay in any cache.
    let is_slow = |found: &Candidate| {
        let Stepping { method, table_bytes, .. } = found.steppings[0];
        is_long(found)
            && (method == StepMethod::States || table_bytes as f64 > found.entries / 64.0)
    };
    if all.first().is_some_and(is_slow) {
        let products = orders::symmetric_products(start, pieces, &symmetries).into_par_iter();
        all.par_extend(products.filter_map(|builder| candidate(builder, symmetries.clone())));
    }
    all
}

/// The best of `candidates`. `Full` wants the fewest entries, and time only settles near ties.
fn choose(candidates: &[Candidate], symmetry: Symmetry) -> Option<usize> {
    let fewest = candidates.iter().map(|candidate| candidate.entries).reduce(f64::min)?;
    let cost = |candidate: &Candidate| {
        if symmetry == Symmetry::Full && candidate.entries > 1.1 * fewest {
            return f64::INFINITY;
        }
        let margin = if candidate.reduction.is_some() { MARGIN } else { 1.0 };
        let slowdown = if candidate.entries > PAST_MEMORY.0 { PAST_MEMORY.1 } else { 1.0 };
        // Every entry is also packed and written.
        margin * slowdown * candidate.nanoseconds() + 0.8 * candidate.entries
    };
    (0..candidates.len()).min_by(|&a, &b| cost(&candidates[a]).total_cmp(&cost(&candidates[b])))
}

/// An order of the `released` space of a puzzle with so many `states`, under all its symmetries.
fn held<'a>(
    released: &'a Space,
    free: &FreeSpace,
    (states, odd_moves): (u64, usize),
    symmetry: Symmetry,
) -> Option<Candidate<'a>> {
    let pieces = Pieces::new(released);
    let symmetries = free.symmetries(released).filter(|symmetries| symmetries.len() > 1)?;
    let start = Builder::new(released).ok()?.with_side(&pieces, odd_moves).ok()?;
    let builder = orders::symmetric(&start, &pieces, &symmetries).ok()?;
    let group = ActionTable::new(symmetries, &free.rotations)?;
    let ranks = states.checked_mul(group.rotations().len() as u64)?;
    if builder.span() * builder.tail().ok()?.radix() != ranks.into() {
        return None;
    }
    Candidate::reduced(builder, group, ranks, symmetry)
}

/// The order `first`, and if that is slow, others that are not reduced. `starts` are the builder
/// that it was made from, and perhaps the same without the side.
fn unreduced<'a>(
    first: Builder<'a>,
    starts: &[&Builder<'a>],
    pieces: &Pieces,
    states: u64,
) -> Vec<Candidate<'a>> {
    let mut candidates = vec![Candidate::plain(first, states)];
    let Stepping { method, nanoseconds, .. } = candidates[0].steppings[0];
    let is_slow = method != StepMethod::Words || nanoseconds > 5.0 * states as f64;
    if is_slow && nanoseconds > QUICK / 10.0 {
        let leads = leads(starts[0], pieces);
        // Only a first digit can be worked out, which may gain more than the side does.
        let pairs = leads.iter().flat_map(|lead| starts.iter().map(move |start| (start, lead)));
        let others = Vec::from_iter(pairs).into_par_iter();
        let others =
            others.filter_map(|(start, lead)| orders::plain(&with_lead(start, lead)?, pieces).ok());
        candidates.par_extend(others.map(|builder| Candidate::plain(builder, states)));
    }
    candidates
}

/// The index of `space` that is quickest to search, or for `Full` the smallest.
pub(super) fn plan(space: &Space, symmetry: Symmetry, side: Side) -> Result<Index, IndexError> {
    if has_unrankable_part(space) {
        return Err(IndexError::TooLarge);
    }
    let without_side = Builder::new(space)?;
    let pieces = Pieces::new(space);
    let odd_moves = if side == Side::Never { 0 } else { space.moves.len() };
    let start = without_side.with_side(&pieces, odd_moves)?;
    let first = orders::plain(&start, &pieces)?;
    let anchored = Index::finish(first.clone())?;
    let (states, clock, released) = (anchored.states, Instant::now(), OnceLock::new());
    let may_drop_side = side == Side::WhereItPays && has_side(&start.digits);
    let starts = &[&start, &without_side][..1 + usize::from(may_drop_side)];
    let plain = || unreduced(first, starts, &pieces, states);
    let held = || {
        let free = space.free.as_deref().filter(|_| space.has_listed_goals())?;
        held(released.get_or_init(|| free.released(space)), free, (states, odd_moves), symmetry)
    };
    let symmetric = || {
        let from = |start| reduced(start, &pieces, states, symmetry);
        let (mut all, held) = rayon::join(|| from(&start), held);
        all.extend(held);
        // The side halves the words and adds carries, so the move tables may fit only without it.
        if may_drop_side && all.iter().all(|one| one.steppings[0].method == StepMethod::States) {
            all.extend(from(&without_side));
        }
        all
    };
    let is_certain =
        symmetry == Symmetry::Full || symmetry == Symmetry::Auto && states >= NEVER_QUICK;
    let (mut candidates, others) = rayon::join(plain, || is_certain.then(symmetric));
    // The estimates halve the time of every two-sided space, though some gain less.
    let quick = if has_side(&start.digits) { QUICK / 2.0 } else { QUICK };
    let is_slow = candidates.iter().all(|candidate| candidate.nanoseconds() >= quick);
    let others = others.or_else(|| (symmetry == Symmetry::Auto && is_slow).then(symmetric));
    candidates.extend(others.into_iter().flatten());
    let trying_seconds = clock.elapsed().as_secs_f64();

    let mut failure = IndexError::Inconsistent;
    while let Some(best) = choose(&candidates, symmetry) {
        let candidate = candidates.remove(best);
        let is_held = !std::ptr::eq(candidate.builder.space(), space);
        match (candidate.build(), space.free.as_ref().filter(|_| is_held)) {
            (Ok(index), None) => return Ok(Index { trying_seconds, ..index }),
            (Ok(index), Some(free)) => {
                let held = HeldAnyWay::new(index, free.points.clone()).map(Box::new);
                return Ok(Index { held, trying_seconds, ..anchored });
            }
            (Err(error), _) => failure = error,
        }
    }
    Err(failure)
}

/// The ways to step a finished `index`, the quickest first.
pub(super) fn steppings(index: &Index) -> Vec<Stepping> {
    let cuts: Vec<usize> = index.cuts().collect();
    let tail: Vec<Point> = index.tail.points().collect();
    let bytes = tail.len().div_ceil(6);
    let inputs = CostInputs {
        space: &index.space,
        digits: &index.digits,
        symmetries: index.symmetries(),
        packed: cuts.iter().map(|_| index.has_tail().then_some(bytes)).collect(),
        tail,
        cuts,
        ranks: index.states,
        entries: index.entries() as f64,
        is_open: false,
        allowance: table_allowance(index.entries()),
    };
    inputs.steppings()
}
