//! The passes of a chain for cubes of any size, as their author writes them.
//!
//! Some layers of a large cube, with the others following them, turn as a smaller cube does. So each
//! phase of a pass is written for a small cube, and says which layers of the large one to use. It runs
//! on each choice of layers that the large cube has. Layers are counted from the face, which is 1.

use std::fmt;
use std::num::NonZeroU8;

use serde::{Deserialize, Deserializer, de};

use crate::notation::excerpt;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PassText {
    /// Its phases run for each of these in turn. Without any, they run once.
    pub rings: Option<Rings>,
    #[serde(rename = "phase")]
    pub phases: Vec<BeamText>,
}

/// A phase that is solved by a beam.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct BeamText {
    pub name: Option<String>,
    /// The size of the small cube.
    pub cube: usize,
    /// The layers of the large cube that are its second, its third and so on, short of a middle one.
    #[serde(default)]
    pub layers: Vec<Layer>,
    pub moves: Option<String>,
    /// Those of each score that has none of its own.
    pub goal_moves: Option<String>,
    /// The beam keeps the states for which these have the least sum. At a goal, all are 0.
    pub scores: Vec<ScoreText>,
    /// The scores that replace those once there is enough work to pay for their tables.
    #[serde(default)]
    pub large_scores: Vec<ScoreText>,
    /// Rotations under which the cube is tried too, and those that only change its colours.
    #[serde(default)]
    pub views: Vec<String>,
    #[serde(default)]
    pub colours: Vec<String>,
    /// Sequences that may be thought of as made before the scramble, so that pieces stand in for others.
    #[serde(default)]
    pub relabel: Vec<String>,
    /// How many times the chain's width its beam has.
    pub share: Option<NonZeroU8>,
    /// Whether its beam is kept from solving one part early, and then being stuck with the rest.
    #[serde(default)]
    pub balance: bool,
}

/// One term of a beam's score. It has one of `table`, `alike` and `differences`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ScoreText {
    /// The moves until each of these lists of pieces lies as some goal moves leave it.
    pub table: Option<Vec<String>>,
    /// The moves until all lie as the same goal moves leave them.
    pub alike: Option<Vec<String>>,
    /// How many pieces of these two orbits lie side by side and differ.
    pub differences: Option<[String; 2]>,
    pub goal_moves: Option<String>,
    pub weight: Option<NonZeroU8>,
}

/// A layer of the large cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Fixed(isize),
    /// So much deeper than half the cube's size, rounded down.
    Half(isize),
    /// So much deeper than the pass's present ring.
    Ring(isize),
    /// Each that is deeper than the layer before it in the list, from the middle outwards.
    Column,
}

impl Layer {
    fn read(text: &str) -> Result<Self, String> {
        let word = String::from_iter(text.split_whitespace());
        let offset = |name: &str| match word.strip_prefix(name)? {
            "" => Some(0),
            rest if rest.starts_with(['+', '-']) => rest.parse::<i8>().ok().map(isize::from),
            _ => None,
        };
        if word == "column" {
            Ok(Self::Column)
        } else if let Some(offset) = offset("half") {
            Ok(Self::Half(offset))
        } else if let Some(offset) = offset("ring") {
            Ok(Self::Ring(offset))
        } else if let Ok(number) = word.parse::<u8>() {
            Ok(Self::Fixed(number.into()))
        } else {
            Err(format!("{} is no layer, as 2, half-1, ring+1 and column are", excerpt(text)))
        }
    }

    /// Its number on a cube of this `size`, unless it stands for several.
    fn number(self, size: usize, ring: isize) -> Option<isize> {
        match self {
            Self::Fixed(layer) => Some(layer),
            Self::Half(offset) => Some(size as isize / 2 + offset),
            Self::Ring(offset) => Some(ring + offset),
            Self::Column => None,
        }
    }
}

/// Reads a layer from a number or from a text.
struct LayerVisitor;

impl de::Visitor<'_> for LayerVisitor {
    type Value = Layer;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a layer")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Layer, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Layer, E> {
        Layer::read(text).map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for Layer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LayerVisitor)
    }
}

/// The layers from one to another: `2 to half`, or `half-1 down to 2`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Rings {
    outer: Layer,
    inner: Layer,
    goes_outwards: bool,
}

impl TryFrom<String> for Rings {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let refusal = || format!("{} is not like `2 to half` or `half down to 2`", excerpt(&text));
        let end = |word: &str| match Layer::read(word)? {
            Layer::Ring(_) | Layer::Column => Err(refusal()),
            layer => Ok(layer),
        };
        if let Some((inner, outer)) = text.split_once(" down to ") {
            return Ok(Self { outer: end(outer)?, inner: end(inner)?, goes_outwards: true });
        }
        let (outer, inner) = text.split_once(" to ").ok_or_else(refusal)?;
        Ok(Self { outer: end(outer)?, inner: end(inner)?, goes_outwards: false })
    }
}

impl PassText {
    /// The rings that it runs for on a cube of this `size`. A pass without rings has the face alone.
    pub fn rings(&self, size: usize) -> Vec<isize> {
        let Some(Rings { outer, inner, goes_outwards }) = self.rings else { return vec![1] };
        let number = |layer: Layer| layer.number(size, 1).unwrap_or(1);
        let rings = number(outer)..=number(inner);
        if goes_outwards { rings.rev().collect() } else { rings.collect() }
    }
}

/// Each choice of `layers` with which a cube of this `size` turns as a `small` one does. An odd small
/// cube needs some layers left over for its middle, and an even one needs none to be.
pub fn choices(layers: &[Layer], small: usize, size: usize, ring: isize) -> Vec<Vec<usize>> {
    let deepest = |chosen: &[usize]| chosen.last().copied().unwrap_or(1);
    let mut choices = vec![Vec::new()];
    for layer in layers {
        let wanted = layer.number(size, ring);
        let longer = |chosen: &Vec<usize>| {
            let deeper = (deepest(chosen) + 1..=size / 2).rev();
            let next = deeper.filter(|&next| wanted.is_none_or(|wanted| wanted == next as isize));
            Vec::from_iter(next.map(|next| [&chosen[..], &[next]].concat()))
        };
        choices = choices.iter().flat_map(longer).collect();
    }
    choices.retain(|chosen| (2 * deepest(chosen) == size) == small.is_multiple_of(2));
    choices
}
