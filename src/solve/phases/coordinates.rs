//! Which coordinates a phase's tables have: those that its author lists, or else a choice of our own.
//!
//! Merging the colours that the goal moves exchange leaves a colouring that every goal has. Each of
//! its classes of pieces gives a small coordinate, and a table takes as many of those as fit.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::real_puzzle::RealPuzzle;
use crate::coord::{MAX_COORDINATES, MAX_VALUES, Pairing, PhaseMoves, Spec, StickerSet, Subset};
use crate::group::{Perm, Point, orbit_ids};
use crate::prune::PhaseTables;
use crate::solve::chain_error::PhaseFault;
use crate::space::{Class, Pieces, Space};

/// Fewer subsets than this have a move table.
const LEAST_SUBSETS: usize = 1 << 17;

/// The most values times moves of a coordinate that we choose. More would take long to list.
const MAX_STEPS: usize = 1 << 21;

const MAX_TABLES: usize = 8;

/// `colours`, with those merged that `moves` exchange.
pub fn merged(colours: &[u32], moves: &[Perm]) -> Vec<u32> {
    let mut colours = colours.to_vec();
    for (home, &place) in moves.iter().flat_map(|m| m.iter().enumerate()) {
        let (a, b) = (colours[home], colours[usize::from(place)]);
        if a != b {
            colours.iter_mut().filter(|colour| **colour == a.max(b)).for_each(|c| *c = a.min(b));
        }
    }
    colours
}

/// The colours when only the items of `list` are tracked.
pub fn tracked(puzzle: &RealPuzzle, list: &str) -> Result<Vec<u32>, String> {
    let colours = puzzle.task.tracked_colours(list)?;
    let mut known = vec![None; colours.len()];
    let mut pairs = puzzle.space.colours.iter().zip(&colours);
    if !pairs.all(|(&own, colour)| *known[own as usize].get_or_insert(colour) == colour) {
        return Err("it tells apart pieces that look the same in the puzzle's goal".into());
    }
    let split = Pieces::new(&Space { colours, ..Space::clone(&puzzle.space) }).colours;
    Ok(split.into_iter().map(|colour| colour as u32).collect())
}

/// A colouring, and its classes of pieces in the orbits of a phase's moves.
struct Colouring {
    space: Space,
    pieces: Pieces,
    point_orbits: Vec<Point>,
}

impl Colouring {
    /// The stickers of `moving` with these `colours`.
    fn new(moving: &Space, colours: Vec<u32>) -> Self {
        let (slots, moves) = (moving.slots.clone(), moving.moves.clone());
        let space = Space { slots, colours, moves, ..Space::default() };
        let point_orbits = orbit_ids(space.degree(), &space.moves);
        Self { pieces: Pieces::new(&space), point_orbits, space }
    }

    fn classes(&self, orbit: usize) -> impl Iterator<Item = &Class> + Clone {
        self.pieces.orbits[orbit].iter().map(|&class| &self.pieces.classes[class])
    }

    fn slots(&self, orbit: usize) -> Vec<usize> {
        self.classes(orbit).flat_map(|class| class.slots.iter().copied()).collect()
    }

    /// One colour of each of `classes`. Pieces outside their orbit may stand in for them.
    fn sticker_set(&self, classes: &[&Class], by_slot: bool) -> StickerSet {
        let (colours, mut homes) = (&self.space.colours, Vec::new());
        for class in classes {
            // Where the moves keep an orientation, this picks the sides that show it.
            let sides = self.pieces.ranges[class.slots[0]].clone();
            let marked = sides.min_by_key(|&p| self.point_orbits[p]).map(|p| colours[p]);
            for sides in &self.pieces.ranges {
                let own = sides.clone().filter(|&p| Some(colours[p]) == marked);
                homes.extend(own.take(if by_slot { 1 } else { usize::MAX }).map(|p| p as Point));
            }
        }
        StickerSet { homes, slots: self.slots(classes[0].orbit), by_slot }
    }

    /// A set of stickers for each class of `orbit`, but for one that the others decide.
    fn sticker_sets(&self, orbit: usize, with_orientation: bool) -> Vec<(StickerSet, usize)> {
        let mut classes = Vec::from_iter(self.classes(orbit));
        let by_slot = |class: &Class| class.looks == 1 || !with_orientation;
        if let Some(last) = classes.iter().rposition(|class| by_slot(class)) {
            classes.remove(last);
        }
        classes
            .iter()
            .map(|class| (self.sticker_set(&[class], by_slot(class)), class.slots.len()))
            .collect()
    }
}

/// The coordinate of a phase whose moves can be blocked. Where all stickers differ, it is exact.
pub fn with_blocked_moves(colours: &[u32], phase: &PhaseMoves) -> Spec {
    if FxHashSet::from_iter(colours).len() == colours.len() {
        return Spec::Coset;
    }
    // A coset would tell identical pieces apart, and so overstate the depths.
    Spec::Shape { colours: merged(colours, &phase.goal_moves.concat()) }
}

/// `spec` as a subset, if it is one whose moves are quicker to work out than to look up.
pub fn as_subset(spec: &Spec, phase: &PhaseMoves) -> Option<Spec> {
    let Spec::Places { sets } = spec else { return None };
    let [StickerSet { homes, slots, .. }] = &sets[..] else { return None };
    // Where a piece can be turned in its slot, most subsets of the places could not occur.
    let places = Subset::places(homes, phase.moves())?;
    let seen = places.iter().map(|&p| phase.space.slot_of(p)).filter(|slot| slots.contains(slot));
    let suits = FxHashSet::from_iter(seen).len() == places.len()
        && Subset::new(homes, phase)?.size >= LEAST_SUBSETS;
    suits.then(|| Spec::Subset { homes: homes.clone() })
}

/// The first point of each of `slots`, and for each goal move whether it takes that piece elsewhere.
/// *Partners*, such as the wings of an edge, are pieces that agree in that.
fn movers(slots: &[usize], phase: &PhaseMoves) -> Vec<(Point, Vec<bool>)> {
    let (space, ranges) = (&phase.space, phase.space.slot_ranges());
    let of_slot = |&slot: &usize| {
        let point = ranges[slot].start as Point;
        let moves = phase.goal_moves.iter().flatten();
        (point, moves.map(|m| space.slot_of(m.at(point)) != slot).collect())
    };
    slots.iter().map(of_slot).collect()
}

/// Whether the pieces of `slots` are permuted evenly. Two partners that the phase's moves keep in
/// different orbits count as one piece, which lies where the one in the first orbit does.
fn parity(puzzle: &Space, slots: &[usize], phase: &PhaseMoves) -> Spec {
    let (whole, halves) = (puzzle.slot_orbits(), phase.space.slot_orbits());
    let movers = movers(slots, phase);
    let (mut pieces, mut counted) = (Vec::new(), Vec::new());
    for (&slot, (point, own)) in slots.iter().zip(&movers) {
        let is_partner = |&(&other, (_, theirs)): &(&usize, &(Point, Vec<bool>))| {
            whole[other] == whole[slot]
                && halves[other] < halves[slot]
                && theirs == own
                && own.contains(&true)
        };
        let partner = slots.iter().zip(&movers).find(is_partner).map(|(&other, _)| other);
        pieces.push((*point, partner.unwrap_or(slot) as u16));
        if partner.is_none() {
            counted.push(slot);
        }
    }
    Spec::Parity { pieces, slots: counted }
}

/// Which of the pieces of `slots` lie with their partners. `None` unless those make sets of one size.
fn partners(slots: &[usize], phase: &PhaseMoves) -> Option<Spec> {
    let mut sets = BTreeMap::<_, Vec<Point>>::new();
    for (point, movers) in movers(slots, phase) {
        sets.entry(movers).or_default().push(point);
    }
    let together = sets.values().next()?.len();
    if together == 1 || sets.values().any(|set| set.len() != together) {
        return None;
    }
    // The first of each pair is in the orbit of the first slot.
    let orbits = phase.space.slot_orbits();
    let is_second = |&point: &Point| orbits[phase.space.slot_of(point)] != orbits[slots[0]];
    let pairs = sets.values().filter_map(|set| <[Point; 2]>::try_from(&set[..]).ok());
    let mut pairs = Vec::from_iter(pairs);
    pairs.iter_mut().for_each(|pair| pair.sort_by_cached_key(is_second));
    pairs.sort_unstable();
    if Pairing::new(&pairs, phase).is_some_and(|pairing| pairing.size() > MAX_VALUES) {
        return Some(Spec::Pairing { pairs });
    }
    Some(Spec::Partners { homes: sets.into_values().flatten().collect(), together })
}

/// The coordinate that `text` names: a list of pieces, or a set and `:parity` or `:pairs`.
pub fn named(puzzle: &RealPuzzle, text: &str, phase: &PhaseMoves) -> Result<Spec, PhaseFault> {
    let colours = |list: &str| {
        tracked(puzzle, list).map_err(|why| PhaseFault::Field(format!("tables: {why}")))
    };
    let slots = |list| -> Result<Vec<usize>, PhaseFault> {
        let pieces = Colouring::new(&puzzle.space, colours(list)?).pieces;
        let told_apart = |&slot: &usize| {
            let class = &pieces.classes[pieces.class_of[slot]];
            class.slots.len() == 1 && pieces.orbits[class.orbit].len() > 1
        };
        Ok(Vec::from_iter((0..pieces.ranges.len()).filter(told_apart)))
    };
    match text.rsplit_once(':') {
        Some((list, "parity")) => Ok(parity(&puzzle.space, &slots(list)?, phase)),
        Some((list, "pairs")) => partners(&slots(list)?, phase).ok_or(PhaseFault::NoPartners),
        _ => {
            let colouring = Colouring::new(&phase.space, colours(text)?);
            let orbits = 0..colouring.pieces.orbits.len();
            let sets = orbits.flat_map(|orbit| colouring.sticker_sets(orbit, true));
            Ok(Spec::Places { sets: sets.map(|(set, _)| set).collect() })
        }
    }
}

/// The least coordinate that a table may take or leave.
struct Atom {
    set: StickerSet,
    size: f64,
    /// The slots of its orbit, unless it tells only orientations.
    slots: Option<Vec<usize>>,
    /// How many of those it fills.
    pieces: usize,
}

fn atoms(colours: &[u32], phase: &PhaseMoves, source: &PhaseTables) -> Vec<Atom> {
    let atom = |set: StickerSet, slots, pieces| {
        let limit = (4 * MAX_STEPS / phase.moves().len().max(1)).min(MAX_VALUES);
        let (size, goals) =
            source.count(&Spec::Places { sets: vec![set.clone()] }, phase, limit)?;
        (size > goals).then_some(Atom { set, size: size as f64, slots, pieces })
    };
    let coarse = Colouring::new(&phase.space, merged(colours, &phase.goal_moves.concat()));
    let mut atoms = Vec::new();
    for orbit in 0..coarse.pieces.orbits.len() {
        let classes = Vec::from_iter(coarse.classes(orbit));
        let all_show = classes.iter().all(|class| class.looks > 1);
        let orientation =
            all_show.then(|| atom(coarse.sticker_set(&classes, false), None, 0)).flatten();
        let sticker_sets = coarse.sticker_sets(orbit, orientation.is_none()).into_iter();
        atoms.extend(orientation);
        atoms.extend(
            sticker_sets.filter_map(|(set, pieces)| atom(set, Some(coarse.slots(orbit)), pieces)),
        );
    }
    // Identical pieces merge colours that the goals only partly mix, so each kind is looked at too.
    let fine = Colouring::new(&phase.space, colours.to_vec());
    for class in fine.pieces.classes.iter().filter(|class| class.slots.len() > 1) {
        let merged = &coarse.pieces.classes[coarse.pieces.class_of[class.slots[0]]];
        if merged.slots.len() > class.slots.len() {
            atoms.extend(atom(fine.sticker_set(&[class], true), Some(fine.slots(class.orbit)), 0));
        }
    }
    atoms
}

/// A coordinate in the making.
#[derive(Clone)]
struct Part<'a> {
    atoms: Vec<&'a Atom>,
    size: f64,
}

impl Part<'_> {
    /// About how many times more values it has with `atom`, which finds some slots filled.
    fn growth(&self, atom: &Atom) -> Option<f64> {
        let slots = atom.slots.as_ref().filter(|_| self.atoms[0].slots == atom.slots)?.len();
        let filled: usize = self.atoms.iter().map(|atom| atom.pieces).sum();
        let free = |piece| slots.saturating_sub(filled + piece) as f64 / (slots - piece) as f64;
        Some((atom.size * (0..atom.pieces).map(free).product::<f64>()).max(1.))
    }
}

/// Tables of up to about `entries` each, which together tell most of what the goal asks for.
pub fn chosen(
    colours: &[u32],
    phase: &PhaseMoves,
    entries: f64,
    source: &PhaseTables,
) -> Vec<Vec<Spec>> {
    let atoms = atoms(colours, phase, source);
    let mut tables = Vec::new();
    let mut is_told = vec![false; atoms.len()];
    while let Some(first) =
        is_told.iter().position(|told| !told).filter(|_| tables.len() < MAX_TABLES)
    {
        let (mut parts, mut total) = (Vec::<Part>::new(), 1.);
        let mut order = Vec::from_iter((first..atoms.len()).chain(0..first));
        order.sort_by_cached_key(|&number| is_told[number]);
        for number in order {
            let atom = &atoms[number];
            let has_room = |part: &Part, growth| {
                part.size * growth * phase.moves().len() as f64 <= MAX_STEPS as f64
            };
            let joined = parts.iter().enumerate().find_map(|(place, part)| {
                Some((place, part.growth(atom).filter(|&growth| has_room(part, growth))?))
            });
            let (place, growth) = joined.unwrap_or((parts.len(), atom.size));
            if number == first || total * growth <= entries && place < MAX_COORDINATES {
                if place == parts.len() {
                    parts.push(Part { atoms: Vec::new(), size: 1. });
                }
                parts[place].atoms.push(atom);
                parts[place].size *= growth;
                total *= growth;
                is_told[number] = true;
            }
        }
        parts.sort_by(|a, b| a.size.total_cmp(&b.size));
        let sets = |part: &Part| part.atoms.iter().map(|atom| atom.set.clone()).collect();
        tables.push(parts.iter().map(|part| Spec::Places { sets: sets(part) }).collect());
    }
    tables
}
