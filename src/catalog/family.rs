//! The parts that a family of built-in puzzles supplies, and the [`Puzzle`] that follows from it.

use std::borrow::Cow;
use std::sync::OnceLock;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::geometry::{Geometry, LayerRange, Slot};
use super::orbit::Orbit;
use super::outline::{self, Polygon, Vector};
use super::rotations::{Products, meeting_faces};
use super::solid::Face;
use super::{facelets, layers, misfits, schemes};
use crate::group::{Perm, Point};
use crate::notation::{excerpt, read_amount};
use crate::puzzle::{Dialect, Model, MoveName, Net, Position, Puzzle, Renaming, Set, Tip, Turn};

/// A move's name as it was found at the start of some text.
pub struct NamedMove {
    pub length: usize,
    /// Each with its number of clockwise steps.
    pub ranges: Vec<(LayerRange, i64)>,
}

impl NamedMove {
    /// A name for one clockwise step.
    pub fn of(length: usize, range: LayerRange) -> Self {
        let ranges = vec![(range, 1)];
        Self { length, ranges }
    }
}

/// What sets one family of puzzles apart: its geometry and its notation.
pub trait Family: Send + Sync {
    fn geometry(&self) -> &Geometry;

    /// As [`Model::read_move`].
    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String>;

    /// Refuses a `word` that could be cut into this family's moves, but is one move in some other
    /// notation. The error completes a sentence about the word.
    fn check_word(&self, _word: &str) -> Result<(), String> {
        Ok(())
    }

    /// As [`Model::translate`].
    fn translate(&self, _moves: &str) -> Option<Result<String, String>> {
        None
    }

    /// As [`Model::renaming`].
    fn renaming(&self, _moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        Ok(None)
    }

    /// The name of the base move that turns these layers, and whether that move is anticlockwise.
    fn spell(&self, range: &LayerRange) -> (String, bool);

    /// As [`Model::turns`].
    fn turned_layers(&self, slices: bool) -> Vec<LayerRange>;

    /// The slots whose points are [`Puzzle::anchor`].
    fn anchor(&self) -> Vec<&str>;

    /// The slots that are [`Puzzle::pivots`].
    fn pivots(&self) -> &[&str] {
        &[]
    }

    /// Where a reflection of the puzzle takes each face.
    fn mirror(&self) -> Vec<Face> {
        self.geometry().solid.mirrored()
    }

    /// The names of rotations that generate all. Those that the puzzle lacks are passed over.
    fn rotation_names(&self) -> &[&str] {
        &["x", "x2", "y", "y2", "z", "z2", "Uv", "Fv", "Rv"]
    }

    /// As [`Model::joins`].
    fn joins(&self) -> bool {
        true
    }

    /// As [`Model::broken_rule`]. Where a family states no laws, they are found from its moves.
    fn broken_law(&self, _position: &Position) -> Option<String> {
        None
    }

    /// As [`Puzzle::states`].
    fn states(&self) -> Option<BigUint> {
        None
    }

    /// As [`Puzzle::other_goals`].
    fn other_goals(&self) -> Vec<String> {
        Vec::new()
    }

    /// The outline of each facelet on the net.
    fn outlines(&self) -> Vec<Polygon>;

    /// Where each facelet's letter lies in a net of text, if not in the middle of its outline.
    fn letter_places(&self) -> Option<Vec<Vector>> {
        None
    }

    /// Reads a state in a form that only this family has, as the face on each point.
    fn read_own_state(&self, _text: &str) -> Option<Result<Vec<Face>, String>> {
        None
    }
}

/// The puzzle of a family, under a name.
pub fn puzzle(name: String, family: Box<dyn Family>) -> Puzzle {
    let geometry = family.geometry();
    let mirror = geometry.symmetry(&family.mirror());
    let (sets, groups) = sets_and_groups(geometry);
    let anchor = family.anchor();
    let anchor = geometry.slots.iter().filter(|slot| anchor.contains(&&*slot.name));
    let is_pivot = |&slot: &usize| family.pivots().contains(&&*geometry.slots[slot].name);
    Puzzle {
        name,
        sets,
        colours: colours(geometry),
        other_goals: family.other_goals(),
        rotations: geometry.rotations(),
        mirror: Some(mirror),
        anchor: (anchor.flat_map(|slot| slot.points.clone())).map(|p| p as Point).collect(),
        pivots: (0..geometry.slots.len()).filter(is_pivot).collect(),
        groups,
        fused: Vec::new(),
        axis_slots: Vec::new(),
        illegal: Vec::new(),
        states: family.states(),
        notes: Vec::new(),
        dialect: Dialect::Current,
        model: Box::new(Builtin { family, net: OnceLock::new(), products: OnceLock::new() }),
    }
}

/// Pieces that look the same are identical, such as the centres of one orbit and face, and tips are
/// not told apart at all. Each colour is the least point that has it.
fn colours(geometry: &Geometry) -> Vec<u32> {
    let mut shared = FxHashMap::default();
    let mut colours = Vec::with_capacity(geometry.degree());
    for Slot { orbit, points, faces, .. } in &geometry.slots {
        colours.extend(points.clone().map(|point| {
            let look = (*faces, geometry.face(point), geometry.class(point));
            *shared.entry((orbit, (*orbit != Orbit::Tips).then_some(look))).or_insert(point as u32)
        }));
    }
    colours
}

type Groups = Vec<(String, Vec<usize>)>;

/// A set for each orbit, under the widest name that covers no other. Every other name is a group,
/// and so are the centres of one face: `U.centres`, or `U` where no piece has that name. A piece in
/// several parts is a group too.
fn sets_and_groups(geometry: &Geometry) -> (Vec<Set>, Groups) {
    let mut by_name = FxHashMap::<&str, Vec<usize>>::default();
    for (number, slot) in geometry.slots.iter().enumerate() {
        by_name.entry(&slot.name).or_default().push(number);
    }
    let mut groups = std::collections::BTreeMap::<String, Vec<usize>>::new();
    let mut start = 0;
    for slots in geometry.orbits() {
        let numbers = start..start + slots.len();
        start = numbers.end;
        let face_of = |&slot: &usize| geometry.face(geometry.slots[slot].points.start);
        let names = slots[0].orbit.names();
        let mut add = |name: String, slots: &[usize]| groups.entry(name).or_default().extend(slots);
        let numbers: Vec<usize> = numbers.collect();
        names.iter().for_each(|name| add(name.clone(), &numbers));
        if slots[0].faces.count_ones() == 1 {
            for on_face in numbers.chunk_by(|a, b| face_of(a) == face_of(b)) {
                let face = geometry.solid.names[face_of(&on_face[0])];
                (names.iter()).for_each(|name| add(format!("{face}.{name}"), on_face));
                if !by_name.contains_key(face) {
                    add(face.to_owned(), on_face);
                }
            }
        }
    }
    let parted = by_name.into_iter().filter(|(_, slots)| slots.len() > 1);
    groups.extend(parted.map(|(name, slots)| (name.to_owned(), slots)));
    let american: Groups = (groups.iter().filter(|(name, _)| name.contains("centre")))
        .map(|(name, slots)| (name.replace("centre", "center"), slots.clone()))
        .collect();
    groups.extend(american);
    let set = |slots: &[Slot]| {
        let mut names = slots[0].orbit.names().into_iter();
        let name = names.find(|name| groups[name].len() == slots.len());
        let name = name.expect("an orbit's last name is its own");
        groups.remove(&name);
        Set {
            name,
            slots: slots.len(),
            sides: slots[0].points.len(),
            slot_names: slots.iter().map(|slot| slot.name.clone()).collect(),
        }
    };
    let sets = geometry.orbits().map(set).collect();
    (sets, groups.into_iter().collect())
}

/// The model of a family's member.
struct Builtin {
    family: Box<dyn Family>,
    net: OnceLock<Net>,
    products: OnceLock<Products>,
}

impl Builtin {
    /// The base move of some layers, and how many of its steps turn them `steps` clockwise.
    fn turn(&self, range: &LayerRange, steps: i64) -> (Cow<'_, Turn>, i64) {
        let geometry = self.family.geometry();
        let (name, backwards) = self.family.spell(range);
        let is_whole = *range == geometry.whole(range.axis);
        let mut turn = Turn::new(name, geometry.cycles(range), is_whole);
        if backwards {
            turn.reverse();
        }
        (Cow::Owned(turn), if backwards { -steps } else { steps })
    }

    fn move_name(&self, named: NamedMove) -> MoveName<'_> {
        let turns = named.ranges.iter().map(|(range, steps)| self.turn(range, *steps));
        MoveName { length: named.length, turns: turns.collect() }
    }

    fn read_name(&self, text: &str) -> Result<Option<NamedMove>, String> {
        match text.strip_prefix('[') {
            Some(inside) => Ok(self.read_bracketed_rotation(inside)),
            None => self.family.read_move(text),
        }
    }

    /// Whether `text` is moves that are named by three faces each. On an Ivy cube, so many letters
    /// are a face too, but no such list has each colour equally often.
    fn is_names(&self, text: &str) -> bool {
        let is_name = |word: &str| {
            word.len() == 3 && matches!(self.read_name(word), Ok(Some(NamedMove { length: 3, .. })))
        };
        self.family.geometry().sizes[0] == 3 && text.split_whitespace().all(is_name)
    }

    /// Reads what follows the `[` of `[r]` or `[u']`, the WCA's old way to write a rotation.
    fn read_bracketed_rotation(&self, text: &str) -> Option<NamedMove> {
        let face = layers::letters(text, "urfdlb");
        let (length, amount) = read_amount(&text[face.len()..]);
        text[face.len() + length..].strip_prefix(']')?;
        let rotation = self.family.read_move(&format!("{}v", face.to_uppercase())).ok()??;
        let (range, _) = { rotation.ranges }.pop().filter(|_| rotation.length == face.len() + 1)?;
        Some(NamedMove { length: face.len() + length + 2, ranges: vec![(range, amount?)] })
    }

    /// Reads the rotation about an edge or a corner that `word` starts with, if it does.
    fn read_rotation(&self, word: &str) -> Result<Option<NamedMove>, String> {
        let geometry = self.family.geometry();
        let letters = layers::letters(word, "URFDLB_");
        let is_whole_name =
            |read| matches!(read, Ok(Some(NamedMove { length, .. })) if length > letters.len());
        let is_minx = geometry.solid.names.len() == 12;
        let (faces, length) = match word.as_bytes() {
            // Kilominx scrambles turn the puzzle over, as cubing.js does.
            [b'x', b'2', ..] if is_minx => ("L_DL", 2),
            _ if letters.len() < 2 || !word[letters.len()..].starts_with('v') => return Ok(None),
            _ if is_whole_name(self.family.read_move(word)) => return Ok(None),
            _ => (letters, letters.len() + 1),
        };
        let products = self.products.get_or_init(|| Products::new(geometry));
        let ranges =
            meeting_faces(&geometry.solid, faces).and_then(|f| products.about(geometry, f));
        let unknown = "is not a rotation about one face, edge or corner; put blanks between moves";
        Ok(Some(NamedMove { length, ranges: ranges.ok_or(unknown)? }))
    }
}

impl Model for Builtin {
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String> {
        Ok(self.read_name(text)?.map(|named| self.move_name(named)))
    }

    fn name_length(&self, text: &str) -> Result<Option<usize>, String> {
        Ok(self.read_name(text)?.map(|named| named.length))
    }

    fn read_word(&self, word: &str) -> Result<Option<MoveName<'_>>, String> {
        let named = self.family.check_word(word).and_then(|()| self.read_rotation(word));
        let named = named.map_err(|why| format!("{} {why}", excerpt(word)))?;
        Ok(named.map(|named| self.move_name(named)))
    }

    fn translate(&self, moves: &str) -> Option<Result<String, String>> {
        self.family.translate(moves)
    }

    fn renaming(&self, moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        self.family.renaming(moves)
    }

    fn rotations(&self) -> Vec<Cow<'_, Turn>> {
        let named = |name: &&str| {
            let (turn, _) = self.read_move(name).ok()??.turns.pop()?;
            (turn.rotation && turn.name == *name).then_some(turn)
        };
        self.family.rotation_names().iter().filter_map(named).collect()
    }

    fn joins(&self) -> bool {
        self.family.joins()
    }

    fn turns(&self, slices: bool) -> Vec<Cow<'_, Turn>> {
        let ranges = self.family.turned_layers(slices);
        ranges.iter().map(|range| self.turn(range, 1).0).collect()
    }

    fn rotated(&self, turn: &Turn, rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)> {
        let (range, steps) = self.family.read_move(&turn.name).ok()??.ranges.pop()?;
        Some(self.turn(&self.family.geometry().rotated(range, rotation), steps))
    }

    fn tips(&self) -> Vec<Tip> {
        let geometry = self.family.geometry();
        let tip = |axis: usize| {
            let turn = self.turn(&LayerRange { axis, layers: 0..1 }, 1).0.into_owned();
            // Of the next layer, only the corner stays in its slot.
            let is_in_one_slot = |cycle: &&Vec<Point>| {
                let holds = |slot: &Slot| cycle.iter().all(|&p| slot.points.contains(&p.into()));
                geometry.slots.iter().any(holds)
            };
            let corner =
                geometry.cycles(&LayerRange { axis, layers: 1..2 }).find(is_in_one_slot)?;
            let on_its_face = |&point: &Point| {
                corner
                    .iter()
                    .copied()
                    .find(|&p| geometry.face(p.into()) == geometry.face(point.into()))
            };
            Some(Tip { below: turn.points().iter().map(on_its_face).collect::<Option<_>>()?, turn })
        };
        if geometry.slots.iter().all(|slot| slot.orbit != Orbit::Tips) {
            return Vec::new();
        }
        (0..geometry.axes.len()).filter_map(tip).collect()
    }

    fn read_state(&self, text: &str) -> Option<Result<Position, String>> {
        let geometry = self.family.geometry();
        match self.family.read_own_state(text) {
            Some(faces) => Some(faces.and_then(|faces| schemes::assemble(geometry, &faces))),
            None if self.is_names(text) => None,
            None => facelets::read(geometry, text, || self.net()),
        }
    }

    fn read_colours(&self, text: &str) -> Option<Vec<(usize, bool)>> {
        let geometry = self.family.geometry();
        let is_state = self.read_state(text)?.is_ok();
        let faces = facelets::as_typed(geometry, text, self.net()?)?;
        let mut wrong = misfits::wrong_points(geometry, &faces);
        if is_state {
            // The colours are in another scheme, or the faces in another order.
            wrong.fill(false);
        }
        Some(faces.into_iter().zip(wrong).collect())
    }

    fn write_state(&self, position: &Position) -> String {
        facelets::write(self.family.geometry(), position)
    }

    fn broken_rule(&self, position: &Position) -> Option<String> {
        self.family.broken_law(position)
    }

    fn net(&self) -> Option<&Net> {
        let family = &self.family;
        let make = || outline::net(family.geometry(), family.outlines(), family.letter_places());
        Some(self.net.get_or_init(make))
    }
}
