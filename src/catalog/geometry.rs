//! Turns a list of stickers into pieces, points and permutations.
//!
//! A piece is known by its layer along each axis, and a sticker by its piece and its face. Any
//! turn, rotation or reflection is then only a renaming of faces, applied to some of the stickers.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::orbit::Orbit;
use super::solid::{Face, Faces, Solid, members};
use crate::group::{Perm, Point, closure};

/// A piece's layer along each axis, from 0 at the axis' own end.
pub type Depths = [u8; 14];

/// A direction about which layers turn clockwise.
pub struct Axis {
    pub through: Faces,
    /// The number of steps in a full turn.
    pub order: u8,
    pub layers: u8,
}

/// Some neighbouring layers of one axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerRange {
    pub axis: usize,
    pub layers: Range<u8>,
}

/// A sticker, as a family of puzzles lists it.
#[derive(Clone, Copy)]
pub struct Sticker {
    pub face: Face,
    pub depths: Depths,
    pub orbit: Orbit,
    /// The sticker of a piece with the least precedence is its side 0, by which its orientation is
    /// measured.
    pub precedence: u8,
    /// Moves must keep the cyclic order of a slot's sides. A piece that has no such order, because
    /// it shows two opposite faces, fills a slot for each of its parts.
    pub part: u8,
    /// Stickers of different classes never take each other's places. That tells apart two pieces
    /// with the same faces, if neither can be turned to look like the other.
    pub class: u32,
}

impl Sticker {
    /// A sticker of a piece that is in one part, and whose faces say all that there is to see.
    pub fn new(face: Face, depths: Depths, orbit: Orbit, precedence: u8) -> Self {
        // A wing cannot flip, so one that looks flipped is its twin.
        let class = if matches!(orbit, Orbit::Wings(_)) { precedence.into() } else { 0 };
        Self { face, depths, orbit, precedence, part: 0, class }
    }
}

/// A place for a piece.
pub struct Slot {
    pub name: String,
    pub orbit: Orbit,
    /// Its sides, clockwise.
    pub points: Range<usize>,
    /// The number of the piece that it is a part of. Nearly always it is the only one.
    pub piece: usize,
    /// The faces that the whole piece shows.
    pub faces: Faces,
}

type Cycles = Vec<Vec<Point>>;

pub struct Geometry {
    pub solid: Solid,
    pub axes: Vec<Axis>,
    /// Orbit by orbit.
    pub slots: Vec<Slot>,
    /// The point of each facelet: face by face, in the order of a facelet string.
    pub facelets: Vec<Point>,
    /// The number of stickers on each face.
    pub sizes: Vec<usize>,
    /// The sticker on each point.
    stickers: Vec<Sticker>,
    points: FxHashMap<(Face, Depths), Point>,
    /// For each axis, the cycles of each layer, found when the axis first turns.
    layers: Vec<OnceLock<Vec<Cycles>>>,
    all_rotations: OnceLock<Vec<Perm>>,
}

impl Geometry {
    /// `stickers` come in the order of a facelet string. `name` names a piece by its side 0. In
    /// each orbit, the slots named in `first` come first, in that order.
    pub fn new(
        solid: Solid,
        axes: Vec<Axis>,
        stickers: &[Sticker],
        name: impl Fn(&Sticker) -> String,
        first: &[&str],
    ) -> Self {
        let mut pieces = pieces(&solid, stickers)
            .into_iter()
            .map(|sides| (name(&sides[0]), sides))
            .collect::<Vec<_>>();
        pieces.sort_by_cached_key(|(name, sides)| {
            let place = first.iter().position(|listed| listed == name);
            (sides[0].orbit, place.unwrap_or(usize::MAX))
        });
        let mut by_point = Vec::with_capacity(stickers.len());
        let mut slots = Vec::with_capacity(pieces.len());
        let mut wholes = FxHashMap::<Depths, (usize, Faces)>::default();
        for sticker in stickers {
            let fresh = (wholes.len(), 0);
            wholes.entry(sticker.depths).or_insert(fresh).1 |= 1 << sticker.face;
        }
        for (name, sides) in pieces {
            let (piece, faces) = wholes[&sides[0].depths];
            slots.push(Slot {
                name,
                piece,
                faces,
                orbit: sides[0].orbit,
                points: by_point.len()..by_point.len() + sides.len(),
            });
            by_point.extend(sides);
        }
        let key = |sticker: &Sticker| (sticker.face, sticker.depths);
        let points: FxHashMap<_, Point> = by_point.iter().map(key).zip(0..).collect();
        let sizes = stickers.chunk_by(|a, b| a.face == b.face).map(<[_]>::len).collect();
        Self {
            sizes,
            facelets: stickers.iter().map(|s| points[&key(s)]).collect(),
            layers: axes.iter().map(|_| OnceLock::new()).collect(),
            all_rotations: OnceLock::new(),
            stickers: by_point,
            solid,
            axes,
            slots,
            points,
        }
    }

    /// The number of points.
    pub fn degree(&self) -> usize {
        self.stickers.len()
    }

    /// Whether it is an NxNxN cube.
    pub fn is_cube(&self) -> bool {
        self.axes.iter().all(|axis| axis.order == 4)
    }

    /// The face that a point lies on.
    pub fn face(&self, point: usize) -> Face {
        self.stickers[point].face
    }

    /// The [`Sticker::class`] of a point.
    pub fn class(&self, point: usize) -> u32 {
        self.stickers[point].class
    }

    /// The points of each face, in the order of a facelet string.
    pub fn by_face(&self) -> impl Iterator<Item = &[Point]> {
        let mut rest = &self.facelets[..];
        self.sizes.iter().map(move |&size| rest.split_off(..size).unwrap_or_default())
    }

    /// The slots of each orbit.
    pub fn orbits(&self) -> impl Iterator<Item = &[Slot]> {
        self.slots.chunk_by(|a, b| a.orbit == b.orbit)
    }

    /// The axis through these faces.
    pub fn axis(&self, through: Faces) -> Option<usize> {
        self.axes.iter().position(|axis| axis.through == through)
    }

    /// All the layers of an axis.
    pub fn whole(&self, axis: usize) -> LayerRange {
        let layers = 0..self.axes[axis].layers;
        LayerRange { axis, layers }
    }

    /// One clockwise step of the whole puzzle about an axis.
    pub fn rotation(&self, axis: usize) -> Perm {
        let Axis { through, order, .. } = self.axes[axis];
        self.symmetry(&self.solid.turned(through, order))
    }

    /// Generators of all rotations: in each family, those about the first axis and the last.
    pub fn rotations(&self) -> Vec<Perm> {
        [0, self.axes.len() - 1].map(|axis| self.rotation(axis)).into()
    }

    /// Every rotation. A dodecahedron has the most, 60.
    pub fn all_rotations(&self) -> &[Perm] {
        self.all_rotations
            .get_or_init(|| closure(self.degree(), &self.rotations(), 60).unwrap_or_default())
    }

    /// How a symmetry of the solid, given by where each face goes, moves the stickers.
    pub fn symmetry(&self, faces: &[Face]) -> Perm {
        let axes = self.axis_images(faces);
        let image = |sticker: &Sticker| {
            let mut depths = Depths::default();
            for (&to, &depth) in axes.iter().zip(&sticker.depths) {
                depths[to] = depth;
            }
            self.points[&(faces[sticker.face], depths)]
        };
        Perm::new(self.stickers.iter().map(image).collect())
            .expect("a symmetry permutes the stickers")
    }

    /// The layers that `range` lies in once the puzzle has been turned by `rotation`.
    pub fn rotated(&self, range: LayerRange, rotation: &Perm) -> LayerRange {
        let image = |face: &[Point]| self.face(rotation.at(face[0]).into());
        let faces = Vec::from_iter(self.by_face().map(image));
        let axis = self.axis_images(&faces)[range.axis];
        LayerRange { axis, ..range }
    }

    /// The cycles of one clockwise step, in time proportional to their length.
    pub fn cycles(&self, range: &LayerRange) -> impl Iterator<Item = &Vec<Point>> + use<'_> {
        let layers = self.layers[range.axis].get_or_init(|| {
            let mut layers = vec![Cycles::new(); self.axes[range.axis].layers.into()];
            for cycle in self.rotation(range.axis).cycles() {
                let depth = self.stickers[usize::from(cycle[0])].depths[range.axis];
                layers[usize::from(depth)].push(cycle);
            }
            layers
        });
        layers[range.layers.start.into()..range.layers.end.into()].iter().flatten()
    }

    fn axis_images(&self, faces: &[Face]) -> Vec<usize> {
        let image = |axis: &Axis| self.axis(members(axis.through).map(|f| 1 << faces[f]).sum());
        let images: Option<_> = self.axes.iter().map(image).collect();
        images.expect("a symmetry permutes the axes")
    }
}

/// The stickers of each slot, clockwise from side 0, with slots in order of first appearance.
fn pieces(solid: &Solid, stickers: &[Sticker]) -> Vec<Vec<Sticker>> {
    let mut numbers = FxHashMap::default();
    let mut pieces: Vec<Vec<Sticker>> = Vec::new();
    for sticker in stickers {
        let number = *numbers.entry((sticker.depths, sticker.part)).or_insert(pieces.len());
        if number == pieces.len() {
            pieces.push(Vec::new());
        }
        pieces[number].push(*sticker);
    }
    for sides in &mut pieces {
        sides.sort_by_cached_key(|sticker| sticker.precedence);
        if let [a, b, c] = &mut sides[..]
            && !solid.is_clockwise([a.face, b.face, c.face])
        {
            std::mem::swap(b, c);
        } else if sides.len() == 4 {
            let step = solid.turned(sides.iter().map(|side| 1 << side.face).sum(), 4);
            let around = std::iter::successors(Some(sides[0].face), |&face| Some(step[face]));
            let around = Vec::from_iter(around.take(4));
            sides.sort_by_cached_key(|side| around.iter().position(|&face| face == side.face));
        }
    }
    pieces
}
