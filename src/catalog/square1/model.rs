//! The Square-1 as a puzzle: its pieces, its turns, and what blocks them.

use std::borrow::Cow;

use super::moves::{self, BOTTOM, NAMES, SLASH, TOP};
use super::wedges::{LAYER, MIDDLE, PIECES, SIDES, ends_corner, starts_corner};
use super::{karnaukh, picture, state};
use crate::group::{Perm, Point};
use crate::puzzle::{Dialect, Model, MoveName, Patch, Position, Puzzle, Set, Spelling, Turn};
use crate::space::HiddenAnchor;

/// The slots that end at the cut.
const BEFORE_CUT: [usize; 4] = [5, 11, 17, 23];

struct Square1([Turn; 3]);

pub fn puzzle() -> Puzzle {
    let is_corner = |wedge: &usize| starts_corner(*wedge) || ends_corner(*wedge);
    let (corners, edges): (Vec<usize>, Vec<usize>) = (0..MIDDLE).partition(is_corner);
    let starts = || (0..MIDDLE).filter(|&wedge| starts_corner(wedge));
    // A corner's wedges are told apart by the faces that they show, as in `UFL.F`.
    let name = |wedge: usize| {
        if is_corner(&wedge) {
            format!("{}.{}", PIECES[wedge], &SIDES[wedge..=wedge])
        } else {
            PIECES[wedge].into()
        }
    };
    let slot_names = (0..MIDDLE).map(name).collect();
    let wedges = Set { name: "WEDGES".into(), slots: MIDDLE, sides: 1, slot_names };
    let middle = Set { name: "middle".into(), slots: 1, sides: 2, slot_names: vec!["E".into()] };
    let groups = [
        ("corners", corners),
        ("edges", edges),
        ("U", (0..LAYER).collect()),
        ("D", (LAYER..MIDDLE).collect()),
        ("shape", Vec::new()),
        ("equator", vec![MIDDLE]),
    ];
    let by_corner = starts().map(|wedge| (PIECES[wedge], vec![wedge, wedge + 1]));
    let groups = groups.into_iter().chain(by_corner);
    Puzzle {
        name: "square1".into(),
        sets: vec![wedges, middle],
        colours: (0..MIDDLE as u32 + 2).collect(),
        other_goals: Vec::new(),
        rotations: Vec::new(),
        mirror: None,
        anchor: Vec::new(),
        pivots: Vec::new(),
        groups: groups.map(|(name, slots)| (name.into(), slots)).collect(),
        fused: starts().map(|wedge| vec![wedge, wedge + 1]).collect(),
        axis_slots: Vec::new(),
        illegal: starts().flat_map(|wedge| BEFORE_CUT.map(|slot| (slot, wedge))).collect(),
        states: None,
        notes: Vec::new(),
        dialect: Dialect::Current,
        model: Box::new(Square1::new()),
    }
}

impl Square1 {
    fn new() -> Self {
        let (layer, middle) = (LAYER as Point, MIDDLE as Point);
        let swaps = (layer / 2..layer).map(|wedge| vec![wedge, wedge + layer / 2]);
        let swaps = Vec::from_iter(swaps.chain([vec![middle, middle + 1]]));
        Self([
            Turn::new(NAMES[TOP], &[(0..layer).collect()], false).spelled(Spelling::Top),
            Turn::new(NAMES[BOTTOM], &[(layer..middle).collect()], false).spelled(Spelling::Bottom),
            Turn::new(NAMES[SLASH], &swaps, false).spelled(Spelling::Slash),
        ])
    }
}

impl Model for Square1 {
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String> {
        let turn = |(turn, steps): (usize, i64)| (Cow::Borrowed(&self.0[turn]), steps);
        let name = |(length, turns): moves::Named| MoveName {
            length,
            turns: turns.into_iter().map(turn).collect(),
        };
        Ok(moves::read(text)?.map(name))
    }

    /// `(3)` is a name, though one that is refused. Otherwise it would pass for a count of moves.
    fn name_length(&self, text: &str) -> Result<Option<usize>, String> {
        match moves::lone_number(text) {
            Some(length) => Ok(Some(length)),
            None => Ok(moves::read(text)?.map(|(length, _)| length)),
        }
    }

    fn translate(&self, moves: &str) -> Option<Result<String, String>> {
        karnaukh::translate(moves)
    }

    fn rotations(&self) -> Vec<Cow<'_, Turn>> {
        Vec::new()
    }

    /// The half of the middle layer that the slash leaves alone. Turning the puzzle half round about its
    /// axis trades the halves, and so takes the slash to the slash and a turn upside down.
    fn hidden_anchor(&self) -> Option<HiddenAnchor> {
        // From what it does to a wedge, and to the four sides of the middle layer's halves.
        let perm = |wedge: fn(usize) -> usize, middle: [usize; 4]| {
            let images = (0..MIDDLE).map(wedge).chain(middle.map(|side| MIDDLE + side));
            Perm::new(images.map(|p| p as Point).collect())
        };
        let upside_down =
            perm(|w| (1 - w / LAYER) * LAYER + (w + LAYER / 2) % LAYER, [1, 0, 3, 2])?;
        let half_round = perm(|w| w / LAYER * LAYER + (w + LAYER / 2) % LAYER, [2, 3, 0, 1])?;
        let mirror = perm(|w| MIDDLE - 1 - w, [0, 1, 2, 3])?;
        let rotations = vec![Perm::identity(upside_down.len()), upside_down];
        Some(HiddenAnchor { rotations, symmetries: vec![half_round, mirror] })
    }

    fn turns(&self, _slices: bool) -> Vec<Cow<'_, Turn>> {
        self.0.iter().map(Cow::Borrowed).collect()
    }

    fn rotated(&self, _turn: &Turn, _rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)> {
        None
    }

    fn join(&self, words: &[&str]) -> String {
        moves::join(words)
    }

    fn read_state(&self, text: &str) -> Option<Result<Position, String>> {
        state::read(text)
    }

    fn write_state(&self, position: &Position) -> String {
        state::write(position)
    }

    fn picture(&self, position: &Position) -> Option<Vec<Patch>> {
        Some(picture::patches(position))
    }
}
