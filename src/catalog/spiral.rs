//! One face of an N-minx, as a spiral of stickers.

/// A face of an N-minx. Its stickers run from the middle outwards. Each ring starts at the corner
/// opposite the bottom edge, and runs clockwise. Edge 0 is the bottom one, and they too run
/// clockwise.
///
/// ```
/// let face = twistbase::frontend::MinxFace::new(8, (0..80).collect()).unwrap();
/// assert_eq!(face.slice(0, 4).unwrap(), [2, 3, 10, 15, 28, 37, 56, 69]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MinxFace<T> {
    layers: usize,
    stickers: Vec<T>,
}

impl<T> MinxFace<T> {
    /// The face of a minx of two or more `layers`. `None` unless it has that many `stickers`.
    pub fn new(layers: usize, stickers: Vec<T>) -> Option<Self> {
        let face = Self { layers, stickers };
        let fits = (2..1 << 15).contains(&layers) && face.ring(layers / 2).0 == face.stickers.len();
        fits.then_some(face)
    }

    /// Where the ring with this many inside it starts, and its steps along one side.
    fn ring(&self, inside: usize) -> (usize, usize) {
        let odd = self.layers % 2;
        (odd + 5 * inside * (inside + odd), 2 * inside + 1 + odd)
    }

    /// All stickers, in the order of the spiral.
    pub fn stickers(&self) -> &[T] {
        &self.stickers
    }

    /// The rings from the inside out. The middle sticker of an odd minx is in none.
    pub fn rings(&self) -> impl Iterator<Item = &[T]> {
        let rings = (0..self.layers / 2).map(|inside| self.ring(inside));
        rings.map(|(start, side)| &self.stickers[start..start + 5 * side])
    }

    /// Turns the face clockwise by `steps` fifths, or anticlockwise if that is negative.
    pub fn turn(&mut self, steps: i32) {
        for inside in 0..self.layers / 2 {
            let (start, side) = self.ring(inside);
            self.stickers[start..start + 5 * side]
                .rotate_right(side * steps.rem_euclid(5) as usize);
        }
    }

    fn places(&self, edge: usize, depth: usize) -> Option<Vec<usize>> {
        let innermost = (self.layers / 2).checked_sub(depth).filter(|_| depth > 0 && edge < 5)?;
        let mut places = Vec::new();
        for inside in innermost..self.layers / 2 {
            let ((start, side), out) = (self.ring(inside), inside - innermost);
            let step = if out == 0 { 1 } else { side + 2 * out };
            let offsets = (2 * side - out..=3 * side + out).step_by(step);
            places.extend(offsets.map(|offset| start + (offset + edge * side) % (5 * side)));
        }
        Some(places)
    }

    /// The stickers that layer `depth` moves along `edge`, those of the inner rings first. The
    /// outermost layer is 1. `None` if the face has no such edge or layer.
    pub fn slice(&self, edge: usize, depth: usize) -> Option<Vec<T>>
    where
        T: Clone,
    {
        Some(
            self.places(edge, depth)?
                .into_iter()
                .map(|place| self.stickers[place].clone())
                .collect(),
        )
    }

    /// Puts `stickers` into a [`slice`](Self::slice), and returns those that were there. `None`,
    /// and no change, if there is no such slice or it has another length.
    pub fn insert_slice(
        &mut self,
        edge: usize,
        depth: usize,
        mut stickers: Vec<T>,
    ) -> Option<Vec<T>> {
        let places = self.places(edge, depth).filter(|places| places.len() == stickers.len())?;
        for (place, sticker) in places.into_iter().zip(&mut stickers) {
            std::mem::swap(&mut self.stickers[place], sticker);
        }
        Some(stickers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::pentagon::cells;

    fn numbered(layers: u8) -> MinxFace<usize> {
        MinxFace::new(layers.into(), (0..cells(layers).len()).collect()).unwrap()
    }

    #[test]
    fn slices_are_the_known_ones() {
        assert_eq!(numbered(8).slice(0, 3).unwrap(), [11, 12, 13, 14, 29, 36, 57, 68]);
        assert_eq!(numbered(3).slice(0, 1).unwrap(), [5, 6, 7]);
        assert_eq!(numbered(9).slice(0, 4).unwrap(), [5, 6, 7, 18, 24, 41, 51, 74, 88]);
        assert_eq!(
            [numbered(4).slice(0, 3), numbered(4).slice(0, 0), numbered(4).slice(5, 1)],
            [None, None, None]
        );
        assert_eq!(MinxFace::new(3, vec![0; 10]), None);
    }

    #[test]
    fn a_slice_is_what_the_geometry_puts_in_that_layer() {
        for layers in 2..12 {
            let (face, cells) = (numbered(layers), cells(layers));
            assert_eq!(face.rings().flatten().count() + usize::from(layers % 2), cells.len());
            for (edge, depth) in
                (0..5).flat_map(|edge| (0..layers / 2).map(move |depth| (edge, depth)))
            {
                let mut slice = face.slice(edge, usize::from(depth) + 1).unwrap();
                let mut turned = face.clone();
                turned.turn(-(edge as i32));
                let old = turned.insert_slice(0, usize::from(depth) + 1, vec![0; layers.into()]);
                assert_eq!(old.as_ref(), Some(&slice));
                let own = (edge + 3) % 5;
                let is_in = |&place: &usize| {
                    let cell = cells[place];
                    (cell.corner, cell.before) == (own, depth)
                        || ((cell.corner + 1) % 5, cell.after) == (own, depth)
                };
                slice.sort_unstable();
                assert_eq!(slice, Vec::from_iter((0..cells.len()).filter(is_in)));
            }
        }
    }
}
