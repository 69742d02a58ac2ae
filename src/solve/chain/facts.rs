//! Which facts a phase's tables hold: those that its author lists, or else a choice of our own.
//!
//! Merging the colours that the goal moves exchange leaves a colouring that every goal has. Each of
//! its classes of pieces gives a small fact, and a table takes as many of those as fit.

use super::coordinate::{Fact, MAX_VALUES};
use super::layout::MAX_FACTORS;
use super::listing::Action;
use super::probe::{Probe, list_places};
use super::turns::Turns;
use crate::group::{Perm, Point, orbit_ids};
use crate::solve::chain_error::PhaseFault;
use crate::space::{Class, Pieces, Space};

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
pub fn tracked(turns: &Turns, list: &str) -> Result<Vec<u32>, String> {
    let colours = turns.task.tracked_colours(list)?;
    let mut known = vec![None; colours.len()];
    let mut pairs = turns.space.colours.iter().zip(&colours);
    if !pairs.all(|(&own, colour)| *known[own as usize].get_or_insert(colour) == colour) {
        return Err("it tells apart pieces that look the same in the puzzle's goal".into());
    }
    let split = Pieces::new(&Space { colours, ..Space::clone(&turns.space) }).colours;
    Ok(split.into_iter().map(|colour| colour as u32).collect())
}

/// A colouring, and its classes of pieces in the orbits of a phase's moves.
struct Colouring {
    space: Space,
    pieces: Pieces,
    point_orbits: Vec<Point>,
}

impl Colouring {
    fn new(whole: &Space, colours: Vec<u32>, moves: &[Perm]) -> Self {
        let space = Space {
            slots: whole.slots.clone(),
            colours,
            moves: moves.to_vec(),
            ..Space::default()
        };
        Self { pieces: Pieces::new(&space), point_orbits: orbit_ids(space.degree(), moves), space }
    }

    fn classes(&self, orbit: usize) -> impl Iterator<Item = &Class> + Clone {
        self.pieces.orbits[orbit].iter().map(|&class| &self.pieces.classes[class])
    }

    fn slots(&self, orbit: usize) -> Vec<usize> {
        self.classes(orbit).flat_map(|class| class.slots.iter().copied()).collect()
    }

    /// One colour of each of `classes`. Pieces outside their orbit may stand in for them.
    fn probe(&self, classes: &[&Class], by_slot: bool) -> Probe {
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
        Probe::new(&self.space, homes, &self.slots(classes[0].orbit), by_slot)
    }

    /// A probe for each class of `orbit`, but for one that the others decide.
    fn probes(&self, orbit: usize, with_orientation: bool) -> Vec<(Probe, usize)> {
        let mut classes = Vec::from_iter(self.classes(orbit));
        let by_slot = |class: &Class| class.looks == 1 || !with_orientation;
        classes.iter().rposition(|class| by_slot(class)).map(|last| classes.remove(last));
        classes
            .iter()
            .map(|class| (self.probe(&[class], by_slot(class)), class.slots.len()))
            .collect()
    }
}

/// The fact that `text` names: a list of pieces, or a set and `:parity` or `:pairs`.
pub fn named(turns: &Turns, text: &str, moves: &[Perm]) -> Result<Fact, PhaseFault> {
    let colours = |list: &str| {
        tracked(turns, list).map_err(|why| PhaseFault::Field(format!("tables: {why}")))
    };
    let slots = |list| {
        let pieces = Colouring::new(&turns.space, colours(list)?, &turns.space.moves).pieces;
        let told_apart = |&slot: &usize| {
            let class = &pieces.classes[pieces.class_of[slot]];
            class.slots.len() == 1 && pieces.orbits[class.orbit].len() > 1
        };
        Ok(Vec::from_iter((0..pieces.ranges.len()).filter(told_apart)))
    };
    Ok(match text.rsplit_once(':') {
        Some((list, "parity")) => Fact::Parity(slots(list)?),
        Some((list, "pairs")) => Fact::Pairing(slots(list)?),
        _ => {
            let colouring = Colouring::new(&turns.space, colours(text)?, moves);
            let moving =
                (0..colouring.pieces.orbits.len()).flat_map(|orbit| colouring.probes(orbit, true));
            Fact::Places(moving.map(|(probe, _)| probe).collect())
        }
    })
}

/// The least fact that a table may take or leave.
struct Atom {
    probe: Probe,
    size: f64,
    /// The slots of its orbit, unless it tells only orientations.
    slots: Option<Vec<usize>>,
    /// How many of those it fills.
    pieces: usize,
}

fn atoms(space: &Space, colours: &[u32], action: Action) -> Vec<Atom> {
    let atom = |probe: Probe, slots, pieces| {
        let limit = (4 * MAX_STEPS / action.moves.len().max(1)).min(MAX_VALUES);
        let found = list_places(std::slice::from_ref(&probe), action, limit)?;
        (found.size > found.goals).then_some(Atom { probe, size: found.size as f64, slots, pieces })
    };
    let coarse = Colouring::new(space, merged(colours, &action.goal_moves.concat()), action.moves);
    let mut atoms = Vec::new();
    for orbit in 0..coarse.pieces.orbits.len() {
        let classes = Vec::from_iter(coarse.classes(orbit));
        let all_show = classes.iter().all(|class| class.looks > 1);
        let orientation = all_show.then(|| atom(coarse.probe(&classes, false), None, 0)).flatten();
        let probes = coarse.probes(orbit, orientation.is_none()).into_iter();
        atoms.extend(orientation);
        atoms.extend(
            probes.filter_map(|(probe, pieces)| atom(probe, Some(coarse.slots(orbit)), pieces)),
        );
    }
    // Identical pieces merge colours that the goals only partly mix, so each kind is looked at too.
    let fine = Colouring::new(space, colours.to_vec(), action.moves);
    for class in fine.pieces.classes.iter().filter(|class| class.slots.len() > 1) {
        let merged = &coarse.pieces.classes[coarse.pieces.class_of[class.slots[0]]];
        if merged.slots.len() > class.slots.len() {
            atoms.extend(atom(fine.probe(&[class], true), Some(fine.slots(class.orbit)), 0));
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
pub fn chosen(space: &Space, colours: &[u32], action: Action, entries: f64) -> Vec<Vec<Fact>> {
    let (atoms, mut tables) = (atoms(space, colours, action), Vec::new());
    let mut is_told = vec![false; atoms.len()];
    while let Some(first) =
        is_told.iter().position(|told| !told).filter(|_| tables.len() < MAX_TABLES)
    {
        let (mut parts, mut total) = (Vec::<Part>::new(), 1.);
        let mut order = Vec::from_iter((first..atoms.len()).chain(0..first));
        order.sort_by_key(|&number| is_told[number]);
        for number in order {
            let atom = &atoms[number];
            let has_room = |part: &Part, growth| {
                part.size * growth * action.moves.len() as f64 <= MAX_STEPS as f64
            };
            let joined = parts.iter().enumerate().find_map(|(place, part)| {
                Some((place, part.growth(atom).filter(|&growth| has_room(part, growth))?))
            });
            let (place, growth) = joined.unwrap_or((parts.len(), atom.size));
            if number == first || total * growth <= entries && place < MAX_FACTORS {
                parts.extend((place == parts.len()).then(|| Part { atoms: Vec::new(), size: 1. }));
                parts[place].atoms.push(atom);
                parts[place].size *= growth;
                (total, is_told[number]) = (total * growth, true);
            }
        }
        parts.sort_by(|a, b| a.size.total_cmp(&b.size));
        let fact =
            |part: &Part| Fact::Places(part.atoms.iter().map(|atom| atom.probe.clone()).collect());
        tables.push(parts.iter().map(fact).collect());
    }
    tables
}
