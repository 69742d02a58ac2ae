//! Features: things about a state that one digit of its rank can tell.

use super::room::with_room;
use crate::group::{Perm, Point, Subgroup, mix, orbit_ids};
use crate::space::{Class, Cosets, Pieces, Space, on_blocks};

/// Where some blocks of points lie. The answer must depend on the colouring alone, as it does
/// when each block is a union of colour classes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature {
    /// The home points of each block.
    pub blocks: Vec<Vec<Point>>,
    /// Whether it matters which block lies where, or only which places are covered together.
    pub ordered: bool,
    /// For a coset, the ways to trade the blocks that change nothing. They are otherwise ordered.
    pub trades: Option<Subgroup>,
    /// Whether it says only if the blocks' points are, all in all, in an even or an odd order.
    pub is_sign: bool,
}

impl Feature {
    pub fn new(blocks: Vec<Vec<Point>>, ordered: bool) -> Self {
        Self { blocks, ordered, trades: None, is_sign: false }
    }

    /// Where one set of points lies.
    pub fn set(points: Vec<Point>) -> Self {
        Self::new(vec![points], true)
    }

    /// Which slots `class` fills.
    pub(super) fn position(pieces: &Pieces, class: &Class) -> Self {
        Self::set(pieces.points_of(class).collect())
    }

    /// Which slots `class` fills and how it is turned there, if turning it shows.
    pub(super) fn orientation(pieces: &Pieces, class: &Class) -> Option<Self> {
        let colour = pieces.colours[pieces.ranges[class.slots[0]].start];
        let marked = pieces.points_of(class).filter(|&p| pieces.colours[usize::from(p)] == colour);
        (class.looks > 1).then(|| Self::set(marked.collect()))
    }

    /// Features that together decide the state: all positions, all orientations, and then any cosets.
    pub(super) fn atoms(space: &Space, pieces: &Pieces) -> Vec<Self> {
        let positions = pieces.classes.iter().map(|class| Self::position(pieces, class));
        let orientations =
            pieces.classes.iter().filter_map(|class| Self::orientation(pieces, class));
        let cosets = space.cosets.iter().flat_map(|cosets| Self::of_cosets(space, cosets));
        positions.chain(orientations).chain(cosets).collect()
    }

    /// Features that decide a coset in small steps. Each looks at one more set of pieces that are
    /// traded among themselves: first only at their slots, and then at how they are turned too.
    fn of_cosets(space: &Space, cosets: &Cosets) -> Vec<Self> {
        let ranges = space.slot_ranges();
        let generators = cosets.trades.generators();
        let whole = |block: &Vec<Point>| {
            let slots = block.chunk_by(|&a, &b| space.slot_of(a) == space.slot_of(b));
            let sides = slots.flat_map(|sides| ranges[space.slot_of(sides[0])].clone());
            Vec::from_iter(sides.map(|p| p as Point))
        };
        let pieces = Vec::from_iter(cosets.blocks.iter().map(whole));
        let orbits = orbit_ids(pieces.len(), generators);
        // The numbers of the colours that each block of a feature is made of.
        let mut members = Vec::new();
        let mut blocks = Vec::new();
        let mut features = Vec::new();
        for points in [&pieces, &cosets.blocks] {
            let mut seen = Vec::<Vec<Point>>::new();
            let earlier = members.len();
            for orbit in (0..orbits.len() as Point).filter(|&c| orbits[usize::from(c)] == c) {
                for colour in (0..orbits.len()).filter(|&colour| orbits[colour] == orbit) {
                    if !seen.contains(&points[colour]) {
                        let same = (0..orbits.len()).filter(|&c| points[c] == points[colour]);
                        members.push(Vec::from_iter(same.map(|c| c as Point)));
                        seen.push(points[colour].clone());
                    }
                }
                if earlier + seen.len() == blocks.len() {
                    continue;
                }
                blocks.splice(earlier.., seen.iter().cloned());
                let both = |g: &Perm| {
                    let (first, second) = members.split_at(earlier);
                    let (first, second) = (on_blocks(first, g)?, on_blocks(second, g)?);
                    let second = second.iter().map(|block| block + earlier as Point);
                    Perm::new(first.iter().copied().chain(second).collect())
                };
                let trades = cosets.trades.map(blocks.len(), both);
                features.extend(
                    trades.is_some().then(|| Self { trades, ..Self::new(blocks.clone(), true) }),
                );
            }
        }
        features
    }

    /// A 64-bit hash of the feature's value, where `place(i)` is the place of the `i`th of
    /// [`Feature::points`]. Two of the at most 2^20 values of a digit collide with a chance of
    /// 2^-25, and then the digit cannot be built.
    #[inline]
    pub(super) fn key(&self, place: impl Fn(usize) -> Point) -> u64 {
        if let Some(trades) = &self.trades {
            return self.coset_key(trades, &place);
        }
        if self.is_sign {
            return self.sign(&place);
        }
        let mut key = 0u64;
        let mut start = 0;
        for (number, block) in self.blocks.iter().enumerate() {
            let mut sum = if self.ordered { number as u64 } else { 0 };
            for i in start..start + block.len() {
                sum = sum.wrapping_add(mix_point(place(i)));
            }
            key = key.wrapping_add(mix(sum));
            start += block.len();
        }
        key
    }

    /// How many pairs of points of one block lie in the wrong order, mod 2. The places of a block's
    /// points must be less than 128 past the first point.
    #[inline(never)]
    pub(super) fn sign(&self, place: &dyn Fn(usize) -> Point) -> u64 {
        let mut places = (0..).map(place);
        let mut pairs = 0;
        for block in &self.blocks {
            let mut seen = 0u128;
            for place in places.by_ref().take(block.len()) {
                let offset = place.wrapping_sub(block[0]) % 128;
                pairs ^= seen >> offset;
                seen |= 1 << offset;
            }
        }
        u64::from(pairs.count_ones() % 2)
    }

    /// The hash of the blocks' hashes, in the least order that `trades` can give them.
    #[inline(never)]
    fn coset_key(&self, trades: &Subgroup, place: &dyn Fn(usize) -> Point) -> u64 {
        with_room(2 * self.blocks.len(), |room: &mut [u64]| {
            let (sums, spare) = room.split_at_mut(self.blocks.len());
            let mut places = (0..).map(place);
            for (sum, block) in sums.iter_mut().zip(&self.blocks) {
                *sum = places.by_ref().take(block.len()).map(mix_point).fold(0, u64::wrapping_add);
            }
            trades.make_least(sums, spare);
            sums.iter().fold(0, |key, &sum| mix(key ^ sum))
        })
    }

    /// All the points of its blocks.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.blocks.iter().flatten().copied()
    }
}

/// A point's share of a hash. Those of the usual small puzzles are looked up.
#[inline]
fn mix_point(point: Point) -> u64 {
    static SMALL: [u64; 256] = {
        let mut table = [0; 256];
        let mut point = 0;
        while point < 256 {
            table[point] = mix(point as u64 + 1);
            point += 1;
        }
        table
    };
    SMALL.get(usize::from(point)).copied().unwrap_or_else(|| mix(u64::from(point) + 1))
}
