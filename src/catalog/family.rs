//! What a family of built-in puzzles supplies, and the [`Puzzle`] that follows from it.

use std::borrow::Cow;
use std::sync::OnceLock;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::geometry::{Geometry, Slot, Twist};
use super::orbit::Orbit;
use super::outline::{self, Outline};
use super::solid::Face;
use super::{facelets, laws};
use crate::group::{Perm, Point};
use crate::puzzle::{Model, MoveName, Net, Position, Puzzle, Set, Turn};

/// A move's name as it was found at the start of some text.
pub struct Word {
    pub length: usize,
    /// Each with its number of clockwise steps.
    pub twists: Vec<(Twist, i64)>,
}

impl Word {
    /// A name for one clockwise step.
    pub fn of(length: usize, twist: Twist) -> Self {
        let twists = vec![(twist, 1)];
        Self { length, twists }
    }
}

/// What sets one family of puzzles apart: its geometry and its notation.
pub trait Family: Send + Sync {
    fn geometry(&self) -> &Geometry;

    /// As [`Model::read_move`].
    fn read_move(&self, text: &str) -> Result<Option<Word>, String>;

    /// The name of the base move that turns these layers, and whether that move is anticlockwise.
    fn spell(&self, twist: &Twist) -> (String, bool);

    /// As [`Model::turns`].
    fn twists(&self, slices: bool) -> Vec<Twist>;

    /// The slots whose points are [`Puzzle::anchor`].
    fn anchor(&self) -> &[&str];

    /// As [`Puzzle::states`].
    fn states(&self) -> Option<BigUint> {
        None
    }

    /// As [`Puzzle::other_goals`].
    fn other_goals(&self) -> Vec<String> {
        Vec::new()
    }

    /// The outline of each facelet on the net.
    fn outlines(&self) -> Vec<Outline>;

    /// Reads a state in a form that only this family has, as the face on each point.
    fn read_own_state(&self, _text: &str) -> Option<Result<Vec<Face>, String>> {
        None
    }
}

/// The puzzle of a family, under a name.
pub fn puzzle(name: String, family: Box<dyn Family>) -> Puzzle {
    let geometry = family.geometry();
    let mirror = geometry.symmetry(&geometry.solid.mirrored());
    let (sets, groups) = sets_and_groups(geometry);
    let anchor = (geometry.slots.iter()).filter(|slot| family.anchor().contains(&&*slot.name));
    Puzzle {
        name,
        sets,
        colours: colours(geometry),
        other_goals: family.other_goals(),
        rotations: geometry.rotations(),
        mirror: Some(mirror),
        anchor: (anchor.flat_map(|slot| slot.points.clone())).map(|p| p as Point).collect(),
        groups,
        fused: Vec::new(),
        hubs: Vec::new(),
        illegal: Vec::new(),
        states: family.states(),
        model: Box::new(Builtin(family, OnceLock::new())),
    }
}

/// Centres of one orbit and face are identical, and tips are not told apart at all. Each colour is
/// the least point that has it.
fn colours(geometry: &Geometry) -> Vec<u32> {
    let mut shared = FxHashMap::default();
    let mut colours = Vec::with_capacity(geometry.degree());
    for Slot { orbit, points, .. } in &geometry.slots {
        colours.extend(points.clone().map(|point| {
            let class = match orbit {
                Orbit::Tips => None,
                _ if points.len() == 1 => Some(geometry.face(point)),
                _ => return point as u32,
            };
            *shared.entry((orbit, class)).or_insert(point as u32)
        }));
    }
    colours
}

type Groups = Vec<(String, Vec<usize>)>;

/// A set for each orbit, under the widest name that covers no other. Every other name is a group,
/// and so are the centres of one face: `U.centres`, or `U` where no piece has that name.
fn sets_and_groups(geometry: &Geometry) -> (Vec<Set>, Groups) {
    let has_middles = geometry.slots.iter().any(|s| s.orbit == Orbit::Middles);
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
        if slots[0].points.len() == 1 {
            for on_face in numbers.chunk_by(|a, b| face_of(a) == face_of(b)) {
                let face = geometry.solid.names[face_of(&on_face[0])];
                (names.iter()).for_each(|name| add(format!("{face}.{name}"), on_face));
                if !has_middles {
                    add(face.to_owned(), on_face);
                }
            }
        }
    }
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

struct Builtin(Box<dyn Family>, OnceLock<Net>);

impl Builtin {
    /// The base move of some layers, and how many of its steps turn them `steps` clockwise.
    fn turn(&self, twist: &Twist, steps: i64) -> (Cow<'_, Turn>, i64) {
        let geometry = self.0.geometry();
        let (name, backwards) = self.0.spell(twist);
        let mut cycles = geometry.cycles(twist);
        if backwards {
            cycles.iter_mut().for_each(|cycle| cycle.reverse());
        }
        let turn = Turn { name, cycles, rotation: *twist == geometry.whole(twist.axis) };
        (Cow::Owned(turn), if backwards { -steps } else { steps })
    }
}

impl Model for Builtin {
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String> {
        Ok(self.0.read_move(text)?.map(|word| MoveName {
            length: word.length,
            turns: (word.twists.iter().map(|(t, steps)| self.turn(t, *steps))).collect(),
        }))
    }

    fn turns(&self, slices: bool) -> Vec<Cow<'_, Turn>> {
        let twists = self.0.twists(slices);
        twists.iter().map(|twist| self.turn(twist, 1).0).collect()
    }

    fn rotated(&self, turn: &Turn, rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)> {
        let (twist, steps) = self.0.read_move(&turn.name).ok()??.twists.pop()?;
        Some(self.turn(&self.0.geometry().rotated(twist, rotation), steps))
    }

    fn read_state(&self, text: &str) -> Option<Result<Position, String>> {
        let geometry = self.0.geometry();
        let faces = (self.0.read_own_state(text))
            .or_else(|| facelets::read(geometry, text, || self.net()))?;
        Some(faces.and_then(|faces| facelets::assemble(geometry, &faces)))
    }

    fn write_state(&self, position: &Position) -> String {
        facelets::write(self.0.geometry(), position)
    }

    fn broken_rule(&self, position: &Position) -> Option<String> {
        laws::broken(self.0.geometry(), position)
    }

    fn net(&self) -> Option<&Net> {
        Some(self.1.get_or_init(|| outline::net(self.0.geometry(), self.0.outlines())))
    }
}
