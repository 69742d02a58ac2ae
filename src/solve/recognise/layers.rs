//! A built-in puzzle as stacks of layers, one stack on each axis.

use crate::group::Perm;
use crate::puzzle::Puzzle;

/// The most layers on an axis of a puzzle that is recognised.
const MAX_LAYERS: usize = 5;

/// A built-in puzzle's axes and sizes, which are known without building it.
pub struct Dimensions {
    pub name: &'static str,
    /// One face on each axis.
    pub faces: &'static [&'static str],
    /// A megaminx has three: two faces and the belt between them.
    pub layers: usize,
    /// The steps in a full turn.
    pub order: u8,
    /// How many points of a definition can matter. Some keep a corner still, some have one point
    /// for a wing where others have two, and some move the centres.
    pub points: std::ops::RangeInclusive<usize>,
    /// The points of its largest orbit.
    pub orbit: usize,
}

const fn cube(name: &'static str, layers: usize, least: usize) -> Dimensions {
    let points = least..=6 * layers * layers;
    Dimensions { name, faces: &["U", "R", "F"], layers, order: 4, points, orbit: 24 }
}

pub const CUBE3: Dimensions = cube("3x3x3", 3, 48);

/// The puzzles that are recognised.
pub const PUZZLES: [Dimensions; 4] = [
    CUBE3,
    cube("4x4x4", 4, 69),
    cube("5x5x5", 5, 120),
    Dimensions {
        name: "minx3",
        faces: &["U", "F", "R", "L", "BR", "BL"],
        layers: 3,
        order: 5,
        points: 120..=132,
        orbit: 60,
    },
];

/// Turns of the layers of one axis. On a 4x4x4, `Rw` has the steps 1, 1, 0, 0 and `L` has 0, 0, 0, 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AxisTurn {
    pub axis: usize,
    pub steps: [u8; MAX_LAYERS],
}

impl AxisTurn {
    /// Whether no layer turns.
    pub fn is_nothing(self) -> bool {
        self.steps == [0; MAX_LAYERS]
    }
}

impl Dimensions {
    /// `a` followed by `b`, which is on the same axis.
    pub fn sum(&self, a: AxisTurn, b: AxisTurn) -> AxisTurn {
        let steps = std::array::from_fn(|layer| (a.steps[layer] + b.steps[layer]) % self.order);
        AxisTurn { steps, ..a }
    }

    /// `turn` made `times` times.
    pub fn power(&self, turn: AxisTurn, times: u8) -> AxisTurn {
        AxisTurn { steps: turn.steps.map(|steps| steps * times % self.order), ..turn }
    }

    /// One step of each layer of `axis` that `is_turned`.
    fn turn(&self, axis: usize, is_turned: impl Fn(usize) -> bool) -> AxisTurn {
        let steps = std::array::from_fn(|layer| u8::from(layer < self.layers && is_turned(layer)));
        AxisTurn { axis, steps }
    }

    /// The whole puzzle turned by some `steps`.
    pub fn rotation(&self, axis: usize, steps: u8) -> AxisTurn {
        self.power(self.turn(axis, |_| true), steps)
    }

    /// Whether `turn` takes both outer layers along or neither, as `M` and `R L'` do.
    pub fn is_slice(&self, turn: AxisTurn) -> bool {
        let steps = &turn.steps[..self.layers];
        steps[0] == steps[self.layers - 1] && steps.iter().any(|&other| other != steps[0])
    }

    /// All that a definition's move may be: a block of neighbouring layers turned by any amount, or
    /// all but such a block. Turns of fewer layers come first.
    fn block_turns(&self) -> Vec<AxisTurn> {
        let mut turns = Vec::new();
        for axis in 0..self.faces.len() {
            for first in 0..self.layers {
                for last in first..self.layers {
                    let block = first..=last;
                    turns.push(self.turn(axis, |layer| block.contains(&layer)));
                    if first > 0 && last + 1 < self.layers {
                        turns.push(self.turn(axis, |layer| !block.contains(&layer)));
                    }
                }
            }
        }
        turns.sort_by_cached_key(|turn| turn.steps.iter().sum::<u8>());
        let powers = |turn| (1..self.order).map(move |times| self.power(turn, times));
        turns.into_iter().flat_map(powers).collect()
    }
}

/// The stickers of a built-in puzzle, and what its layers do to them.
pub struct Layers {
    pub dimensions: &'static Dimensions,
    pub slots: Vec<std::ops::Range<usize>>,
    pub colours: Vec<u32>,
    /// Each of [`Dimensions::block_turns`] with its permutation.
    pub turns: Vec<(AxisTurn, Perm)>,
    /// For each axis, one step of each layer.
    steps: Vec<Vec<Perm>>,
}

impl Layers {
    /// `puzzle` is the one that `dimensions` names.
    pub fn new(dimensions: &'static Dimensions, puzzle: &Puzzle) -> Option<Self> {
        let step = |face: &str, layer: usize| {
            let name = if layer == 1 { face.into() } else { format!("{layer}{face}") };
            Some(puzzle.read_scramble(&name).ok()?.perm())
        };
        let stack = |face: &&str| (1..=dimensions.layers).map(|layer| step(face, layer)).collect();
        let mut layers = Self {
            dimensions,
            slots: puzzle.slot_ranges(),
            colours: puzzle.colours.clone(),
            turns: Vec::new(),
            steps: dimensions.faces.iter().map(stack).collect::<Option<_>>()?,
        };
        layers.turns = dimensions.block_turns().into_iter().map(|t| (t, layers.perm(t))).collect();
        Some(layers)
    }

    pub fn degree(&self) -> usize {
        self.colours.len()
    }

    pub fn perm(&self, turn: AxisTurn) -> Perm {
        let mut perm = Perm::identity(self.degree());
        for (step, times) in self.steps[turn.axis].iter().zip(turn.steps) {
            (0..times).for_each(|_| perm.apply(step));
        }
        perm
    }
}
