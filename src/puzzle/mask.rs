//! A puzzle's colours when only some pieces are tracked.
//!
//! Each item of the list says something about some pieces. Two pieces stay alike if no item
//! tells them apart.

use std::ops::Range;

use num_integer::gcd;
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::Puzzle;
use super::model::Tip;
use super::pattern::{Pattern, Piece, period};
use super::set::Set;
use crate::group::Point;
use crate::notation::{excerpt, is_blank};

/// How one piece is tracked, by the items so far.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Tracking {
    /// Whether it is told from all pieces that do not look the same.
    singled_out: bool,
    /// The `A+B` items that it is in.
    unions: Vec<usize>,
    oriented: bool,
}

/// One item of a list.
struct Item {
    slots: Vec<usize>,
    /// Whether it is `A+B`, which makes its pieces alike.
    is_union: bool,
    /// Whether it asks where the pieces are, and how they are turned.
    placed: bool,
    oriented: bool,
}

impl Item {
    fn read(puzzle: &Puzzle, item: &str) -> Result<Self, String> {
        let (names, placed, oriented) = match item.rsplit_once(':') {
            None => (item, true, true),
            Some((names, "position" | "positions")) => (names, true, false),
            Some((names, "orientation" | "orientations")) => (names, false, true),
            Some(_) => {
                return Err(format!("{} must end in :position or :orientation", excerpt(item)));
            }
        };
        let (slots, is_union) = match find(puzzle, names) {
            Some(slots) => (slots, false),
            None => (union(puzzle, names)?, true),
        };
        Ok(Self { slots, is_union, placed, oriented })
    }
}

/// Those items of `list` that can be read.
fn items(puzzle: &Puzzle, list: &str) -> Vec<Item> {
    with_commas(list).split(',').filter_map(|item| Item::read(puzzle, item).ok()).collect()
}

/// The slots that `list` says anything about.
pub(super) fn named_slots(puzzle: &Puzzle, list: &str) -> Vec<usize> {
    items(puzzle, list).into_iter().flat_map(|item| item.slots).collect()
}

/// The slots whose orientation `list` tracks.
pub(super) fn oriented_slots(puzzle: &Puzzle, list: &str) -> Vec<usize> {
    items(puzzle, list).into_iter().filter(|item| item.oriented).flat_map(|i| i.slots).collect()
}

/// Refuses an item that asks for what no position shows, such as how a cube's centres are turned.
pub(super) fn refuse_idle(puzzle: &Puzzle, item: &str) -> Result<(), String> {
    let (Ok(read), Ok(colours)) = (Item::read(puzzle, item), colours(puzzle, item)) else {
        return Ok(());
    };
    let slots = puzzle.slots();
    let is_named =
        |tip: &Tip| read.slots.contains(&slots[usize::from(tip.turn.points()[0])].into());
    if read.slots.is_empty() || read.oriented && puzzle.model.tips().iter().any(is_named) {
        return Ok(());
    }
    let shown = excerpt(item);
    if read.placed {
        let ranges = puzzle.slot_ranges();
        let is_plain = |&slot: &usize| {
            let (set, number) = puzzle.set_of(slot);
            let points = ranges[slot - number].start..ranges[slot - number + set.slots - 1].end;
            colours[points].windows(2).all(|pair| pair[0] == pair[1])
        };
        if read.slots.iter().all(is_plain) {
            return Err(format!("{shown} would change nothing, since it tells no pieces apart"));
        }
        return Ok(());
    }
    let keeps = |(from, to): (Point, Point)| colours[usize::from(from)] == colours[usize::from(to)];
    if puzzle.model.turns(true).iter().all(|turn| turn.images(1).all(keeps)) {
        return Err(format!(
            "{shown} would change nothing, since no move gives those pieces another orientation \
             that shows"
        ));
    }
    Ok(())
}

/// The colours of `puzzle` when only the items of `list` are tracked.
pub(super) fn colours(puzzle: &Puzzle, list: &str) -> Result<Vec<u32>, String> {
    let ranges = puzzle.slot_ranges();
    let looks = looks(puzzle, &ranges);
    let mut known = vec![Tracking::default(); ranges.len()];
    let list = with_commas(list);
    let items: Vec<&str> = list.split(',').filter(|item| !item.is_empty()).collect();
    if items.is_empty() {
        return Err("the list is empty".into());
    }
    for (number, &item) in items.iter().enumerate() {
        let Item { slots, is_union, placed, oriented } = Item::read(puzzle, item)?;
        if is_union && slots.windows(2).any(|w| ranges[w[0]].len() != ranges[w[1]].len()) {
            return Err(format!("{} joins pieces with different numbers of sides", excerpt(item)));
        }
        // Pieces that look the same cannot be tracked apart, since a typed state would not say
        // which is which.
        let chosen: FxHashSet<_> = slots.iter().map(|&slot| looks[slot]).collect();
        for (tracking, _) in known.iter_mut().zip(&looks).filter(|(_, l)| chosen.contains(l)) {
            tracking.oriented |= oriented;
            tracking.singled_out |= placed && !is_union;
            tracking.unions.extend((placed && is_union).then_some(number));
        }
    }
    let mut labels = FxHashMap::default();
    let piece = |(slot, tracking): (usize, &Tracking)| {
        let look = looks[slot];
        let period = if tracking.oriented { look.period } else { 1 };
        let key = (tracking.clone(), tracking.singled_out.then_some(look));
        let next = labels.len() as u32;
        Piece {
            label: *labels.entry(key).or_insert(next),
            orientation: puzzle.model.solved_orientation(slot) % period,
            period,
        }
    };
    let pattern = Pattern(known.iter().enumerate().map(piece).collect());
    Ok(pattern.colours(&puzzle.sets))
}

/// The colours of `puzzle` under a mask, which gives the piece from each slot a class.
pub(super) fn pattern_colours(puzzle: &Puzzle, mut mask: Pattern) -> Vec<u32> {
    let looks = looks(puzzle, &puzzle.slot_ranges());
    let mut classes = FxHashMap::default();
    for (slot, piece) in mask.0.iter_mut().enumerate() {
        piece.period = gcd(piece.period, looks[slot].period);
        // A mask may give identical pieces different numbers. They cannot be told apart, so all
        // take the class of the first.
        (piece.label, piece.period) =
            *classes.entry(looks[slot]).or_insert((piece.label, piece.period));
        piece.orientation = puzzle.model.solved_orientation(slot) % piece.period;
    }
    mask.colours(&puzzle.sets)
}

/// The look of a piece under the mask. Identical pieces of one set look the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Look {
    set: usize,
    least_colour: Option<u32>,
    /// After how many turns it looks the same.
    period: usize,
}

fn looks(puzzle: &Puzzle, ranges: &[Range<usize>]) -> Vec<Look> {
    let sets = puzzle.sets.iter().enumerate();
    let sets = sets.flat_map(|(number, set)| (0..set.slots).map(move |_| number));
    let look = |(set, sides): (usize, &Range<usize>)| {
        let colours = &puzzle.colours[sides.clone()];
        Look { set, least_colour: colours.iter().min().copied(), period: period(colours) }
    };
    sets.zip(ranges).map(look).collect()
}

/// The list with commas alone between its items, and no blanks.
pub(super) fn with_commas(list: &str) -> String {
    let mut tight = String::new();
    for word in list.split(is_blank).filter(|word| !word.is_empty()) {
        if !tight.ends_with(['+', ':']) && !word.starts_with(['+', ':']) {
            tight.push(',');
        }
        tight.push_str(word);
    }
    tight
}

fn union(puzzle: &Puzzle, names: &str) -> Result<Vec<usize>, String> {
    let mut slots = Vec::new();
    for name in names.split('+') {
        slots.extend(find(puzzle, name).ok_or_else(|| unknown(puzzle, name))?);
    }
    Ok(slots)
}

fn unknown(puzzle: &Puzzle, name: &str) -> String {
    let sets = puzzle.sets.iter().map(|set| set.name.as_str());
    let mut known: Vec<&str> = puzzle.groups.iter().map(|(name, _)| name.as_str()).collect();
    known.splice(0..0, sets.take(8));
    known.truncate(16);
    let (name, known, piece) = (excerpt(name), known.join(", "), puzzle.slot_name(0));
    format!("{name} names no pieces of this puzzle; try a set ({known}) or a piece such as {piece}")
}

/// The slots that `name` stands for. An exact name wins over one in another case or order.
pub(super) fn find(puzzle: &Puzzle, name: &str) -> Option<Vec<usize>> {
    let american = |text: &str| text.to_lowercase().replace("centre", "center");
    let (lower, upper) = (american(name), name.to_uppercase());
    let same_parts =
        |known: &str| sorted_parts(known).is_some_and(|k| Some(k) == sorted_parts(&upper));
    let tests: [&dyn Fn(&str) -> bool; 2] =
        [&|known| known == name, &|known| american(known) == lower];
    let mut sets = Vec::new();
    for set in &puzzle.sets {
        let first = sets.last().map_or(0, |(_, slots): &(_, Range<usize>)| slots.end);
        sets.push((set, first..first + set.slots));
    }
    let slot = |test: &dyn Fn(&str) -> bool| {
        let mut slots =
            sets.iter().flat_map(|(set, slots)| set.slot_names.iter().zip(slots.clone()));
        slots.find(|(known, _)| test(known)).map(|(_, slot)| vec![slot])
    };
    let by_test = |test: &dyn Fn(&str) -> bool| {
        let group = puzzle.groups.iter().find(|(known, _)| test(known));
        let set = || sets.iter().find(|(set, _)| test(&set.name));
        (group.map(|(_, slots)| slots.clone()))
            .or_else(|| set().map(|(_, slots)| slots.clone().collect()))
            .or_else(|| slot(test))
    };
    let numbered = || {
        let (set, numbers) = name.rsplit_once('.')?;
        let named = |(known, _): &&(&Set, _)| known.name == set;
        let alike = |(known, _): &&(&Set, _)| known.name.eq_ignore_ascii_case(set);
        let (_, slots) = sets.iter().find(named).or_else(|| sets.iter().find(alike))?;
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
        let fits = 1 <= first && first <= last && last <= slots.len();
        fits.then(|| (slots.start + first - 1..slots.start + last).collect())
    };
    let shape = || (name == "shape" && !puzzle.axis_slots.is_empty()).then(Vec::new);
    (tests.into_iter().find_map(by_test))
        .or_else(numbered)
        .or_else(|| slot(&same_parts))
        .or_else(shape)
}

/// The faces in a name such as `UFR` or `U_BL_BR`, sorted. `None` if it has layer numbers.
fn sorted_parts(name: &str) -> Option<Vec<&str>> {
    if !name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_') {
        return None;
    }
    let mut parts: Vec<&str> = if name.contains('_') {
        name.split('_').collect()
    } else {
        (0..name.len()).map(|i| &name[i..=i]).collect()
    };
    parts.sort_unstable();
    Some(parts)
}
