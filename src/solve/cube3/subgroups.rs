//! The subgroup databases: which there are, what each asks of the engine, and which to use.
//!
//! Each is the coset space of a subgroup that holds all turns of U and D and that the 16 symmetries
//! of the UD axis keep. All know the corners' twists, where the four edges of the middle slice are,
//! and the flips of the other eight. Three further facts, each known or not, make the sizes. The
//! slice's order alone is left out: it prunes no more than the slice's flips, at three times the size.

use super::cube::{CORNERS, FIRST_EDGE_POINT};
use crate::group::Point;
use crate::index::{Feature, Features};
use crate::puzzle::Metric;
use crate::table::Encoding;

/// The ways to place the slice's edges, and to order them.
pub const SLICES: u64 = 495;
pub const ORDERS: u64 = 24;

/// One of the subgroups, and so one database in each metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subgroup {
    /// Whether it knows which four corners belong to the U face.
    pub split: bool,
    /// Whether it tells the slice's edges apart.
    order: bool,
    /// Whether it knows the flips of the slice's edges.
    slice_flips: bool,
    /// The base of the `bound` encoding in `htm`, `qtm`, `stm` and `qstm`. At most a sixth of the
    /// entries are this near or nearer: with more, too many bounds are lost below the window.
    bases: [u8; 4],
}

/// The databases, from small to large.
pub const SUBGROUPS: [Subgroup; 7] = [
    Subgroup::new(false, false, false, [7, 8, 6, 7]),
    Subgroup::new(false, false, true, [8, 9, 7, 8]),
    Subgroup::new(true, false, false, [8, 10, 7, 8]),
    Subgroup::new(false, true, true, [9, 10, 8, 9]),
    Subgroup::new(true, false, true, [9, 11, 8, 9]),
    Subgroup::new(true, true, false, [9, 11, 8, 9]),
    Subgroup::new(true, true, true, [10, 12, 9, 10]),
];

/// The one that `generate` builds unless it is given a size: the largest that takes under a second.
pub const USUAL: Subgroup = SUBGROUPS[1];

impl Subgroup {
    const fn new(split: bool, order: bool, slice_flips: bool, bases: [u8; 4]) -> Self {
        Self { split, order, slice_flips, bases }
    }

    /// The number of symmetry classes of what it knows of the corners.
    pub fn classes(self) -> u64 {
        if self.split { 9930 } else { 168 }
    }

    pub fn orders(self) -> u64 {
        if self.order { ORDERS } else { 1 }
    }

    pub fn flips(self) -> u64 {
        if self.slice_flips { 2048 } else { 256 }
    }

    pub fn entries(self) -> u64 {
        self.classes() * SLICES * self.orders() * self.flips()
    }

    pub fn bytes(self) -> u64 {
        Encoding::Bound { base: 0 }.payload_len(self.entries())
    }

    pub fn base(self, metric: Metric) -> u8 {
        let [htm, qtm, stm, qstm] = self.bases;
        match metric {
            Metric::Qtm => qtm,
            Metric::Stm => stm,
            Metric::Qstm => qstm,
            _ => htm,
        }
    }

    /// Its part of a file name.
    pub fn label(self, metric: Metric) -> String {
        let split = if self.split { "-split" } else { "" };
        let order = if self.order { "-order" } else { "" };
        let flips = if self.slice_flips { "-flips" } else { "" };
        format!("{metric}-axis{split}{order}{flips}-base{}", self.base(metric))
    }

    /// The `--track` list of its space.
    pub fn track(self) -> String {
        let corners =
            if self.split { "UFR+UFL+UBL+UBR,DFR+DFL+DBL+DBR" } else { "corners:orientation" };
        let suffix = if self.slice_flips { "" } else { ":position" };
        let joint = if self.order { &format!("{suffix},") } else { "+" };
        let slice = ["FR", "FL", "BL", "BR"].join(joint);
        format!("{corners},UR+UF+UL+UB+DR+DF+DL+DB,{slice}{suffix}")
    }

    /// The digits of its index, in the order that [`Address`](super::address::Address) takes them.
    pub fn features(self) -> Features {
        let points = |points: &mut dyn Iterator<Item = usize>| points.map(|p| p as Point).collect();
        let block = |block: Vec<Point>| Feature::set(block);
        let edge = |number: usize| FIRST_EDGE_POINT + 2 * number;
        let slice_sides =
            |flips: usize| points(&mut (0..4).map(|i| edge(8 + i) + (flips >> i & 1)));

        let mut prefix = vec![block(points(&mut (0..CORNERS).map(|corner| 3 * corner)))];
        if self.split {
            prefix.push(block(points(&mut (0..3 * CORNERS / 2))));
        }
        let mut rest = vec![block(points(&mut (edge(8)..edge(12))))];
        if self.order {
            let blocks = (8..12).map(|i| points(&mut (edge(i)..edge(i + 1))));
            rest.push(Feature::new(blocks.collect(), true));
        }
        // Without the slice's flips their parity still counts. As a digit of its own, it leaves the
        // other eight edges 128 ways to be flipped, which is one word of the engine.
        rest.push(if self.slice_flips {
            block(slice_sides(0))
        } else {
            let even = (0..16usize).filter(|flips| flips.count_ones() % 2 == 0);
            Feature::new(even.map(slice_sides).collect(), false)
        });
        rest.push(block(points(&mut (0..8).map(edge))));
        Features { prefix, rest }
    }
}

/// The largest database of at most `bytes`.
pub fn largest(bytes: u64, mut admit: impl FnMut(Subgroup) -> bool) -> Option<Subgroup> {
    (SUBGROUPS.into_iter().rev()).find(|&subgroup| subgroup.bytes() <= bytes && admit(subgroup))
}
