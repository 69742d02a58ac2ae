//! A puzzle unfolded into the plane: what pictures are drawn from, and letter nets are read by.

use super::position::Position;
use crate::group::Point;

/// One facelet of a net.
#[derive(Clone, Debug)]
pub struct Facelet {
    pub point: Point,
    /// Its corners. x runs right and y down, both from 0.
    pub outline: Vec<[f64; 2]>,
    /// Its line and its first column in a net of text. No two overlap or touch.
    pub cell: (usize, usize),
}

/// A sticker as it is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Its corners. x runs right and y down, both from 0.
    pub outline: Vec<[f64; 2]>,
    /// The face that it lies on.
    pub face: &'static str,
    /// The face that it lies on when the puzzle is solved.
    pub home: &'static str,
    /// Its red, green and blue.
    pub colour: [u8; 3],
    /// On a bandaged cube, the number of the block of fused pieces that it is on, if any.
    pub block: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Net {
    /// Face by face, in the order of a facelet string.
    pub spots: Vec<Facelet>,
    /// Each face's name and colour.
    pub faces: Vec<(&'static str, [u8; 3])>,
    /// The face that each sticker belongs to.
    pub homes: Vec<usize>,
}

impl Net {
    /// The home face of the sticker that `position` has on `spot`.
    pub fn face(&self, position: &Position, spot: &Facelet) -> usize {
        self.homes[usize::from(position.0[usize::from(spot.point)])]
    }

    /// The spots of each face.
    pub fn by_face(&self) -> impl Iterator<Item = &[Facelet]> {
        self.spots.chunk_by(|a, b| self.place(a) == self.place(b))
    }

    /// The face that `spot` lies on.
    fn place(&self, spot: &Facelet) -> usize {
        self.homes[usize::from(spot.point)]
    }

    /// Each spot with the sticker that `position` has on it.
    pub fn patches(&self, position: &Position) -> Vec<Patch> {
        self.spots.iter().map(|spot| self.patch(spot, self.face(position, spot))).collect()
    }

    /// `spot` in the colour of the face `home`.
    pub fn patch(&self, spot: &Facelet, home: usize) -> Patch {
        let (home, colour) = self.faces[home];
        let face = self.faces[self.place(spot)].0;
        Patch { outline: spot.outline.clone(), face, home, colour, block: None }
    }

    /// The spots of each line of text that has any, from left to right.
    pub fn lines(&self) -> Vec<Vec<&Facelet>> {
        let mut spots: Vec<&Facelet> = self.spots.iter().collect();
        spots.sort_by_cached_key(|spot| spot.cell);
        spots.chunk_by(|a, b| a.cell.0 == b.cell.0).map(<[_]>::to_vec).collect()
    }
}
