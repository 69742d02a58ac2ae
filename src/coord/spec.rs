//! Coordinates and their products as plain data, which is how a table's header holds them.

use serde::{Deserialize, Serialize};

use crate::group::{Perm, Point};
use crate::space::Space;

/// The most points of a puzzle that has coordinates.
pub const MAX_POINTS: usize = 1024;

/// The most moves of a phase. A search has a bit of a word for each.
pub const MAX_MOVES: usize = 64;

/// The moves that a phase's coordinates are stepped by, and those that lead to its goals.
#[derive(Clone, Debug)]
pub struct PhaseMoves {
    /// The puzzle's slots, the phase's moves and what blocks them. Each move's inverse is a move.
    pub space: Space,
    /// The goals are the solved puzzle after any moves of the first list, then any of the second,
    /// and so on.
    pub goal_moves: Vec<Vec<Perm>>,
}

impl PhaseMoves {
    /// The phase with these `moves` of a puzzle that has these `slots`. No move is blocked.
    pub fn new(slots: &[u16], moves: &[Perm], goal_moves: Vec<Vec<Perm>>) -> Self {
        let space = Space {
            slots: slots.to_vec(),
            colours: vec![0; slots.len()],
            moves: moves.to_vec(),
            goals: vec![Perm::identity(slots.len())],
            ..Space::default()
        };
        Self { space, goal_moves }
    }

    pub fn moves(&self) -> &[Perm] {
        &self.space.moves
    }
}

/// Some stickers that are not told apart, and the slots in which they are looked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StickerSet {
    pub homes: Vec<Point>,
    pub slots: Vec<usize>,
    /// Whether only the slot counts, and not the side.
    pub by_slot: bool,
}

/// The property of a state that a coordinate numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Spec {
    /// Where each of these sets of stickers lies.
    Places { sets: Vec<StickerSet> },
    /// Where one set of identical pieces lies, among at most 24 places. It needs no move table.
    Subset { homes: Vec<Point> },
    /// Whether some pieces are permuted evenly. Each is a point, and the slot that it counts as
    /// coming from. It counts only while it lies in one of the `slots`.
    Parity { pieces: Vec<(Point, u16)>, slots: Vec<usize> },
    /// Which sets of slots hold partners, such as an edge's two wings, but not which partners. Of
    /// `homes`, so many in a row are partners as `together` says.
    Partners { homes: Vec<Point>, together: usize },
    /// Partners too, for up to 12 pairs that the moves keep in two halves. It needs no move table.
    Pairing { pairs: Vec<[Point; 2]> },
    /// The coset of the goal moves' group. Moves may be blocked.
    Coset,
    /// The shape, and the colour on each point when the stickers have these. Moves may be blocked.
    Shape { colours: Vec<u32> },
}

impl Spec {
    /// Whether it names only points and slots that `space` has.
    fn fits(&self, space: &Space) -> bool {
        let slot_count = space.slot_ranges().len();
        let are_points = |points: &[Point]| points.iter().all(|&p| usize::from(p) < space.degree());
        let are_slots = |slots: &[usize]| slots.iter().all(|&slot| slot < slot_count);
        match self {
            Self::Places { sets } => {
                sets.iter().all(|set| are_points(&set.homes) && are_slots(&set.slots))
            }
            Self::Subset { homes } => are_points(homes),
            Self::Parity { pieces, slots } => {
                pieces.iter().all(|piece| are_points(&[piece.0])) && are_slots(slots)
            }
            Self::Partners { homes, together } => are_points(homes) && *together > 0,
            Self::Pairing { pairs } => are_points(pairs.as_flattened()),
            Self::Coset => true,
            Self::Shape { colours } => colours.len() == space.degree(),
        }
    }
}

/// Which [masks](super::masks) a table has beside its depths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MaskForm {
    None,
    Packed,
    Plain,
    Closer,
}

impl MaskForm {
    /// The bytes of an entry.
    #[inline(always)]
    pub fn bytes(self) -> usize {
        match self {
            Self::None => 1,
            Self::Packed => 4,
            Self::Closer => 8,
            Self::Plain => 16,
        }
    }

    /// The greatest depth that an entry holds. A greater one is held as this, which is a bound too.
    pub fn deepest(self) -> u8 {
        if self == Self::Packed { 15 } else { u8::MAX }
    }
}

/// All that decides the payload of a phase's table, beside the phase's space.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub goal_moves: Vec<Vec<Perm>>,
    pub coordinates: Vec<Spec>,
    /// The symmetries that reduce it, each as the number of every move's image.
    pub symmetries: Vec<Vec<usize>>,
    /// The moves that make its goals of all coordinates together, by their numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joint_moves: Vec<usize>,
    pub masks: MaskForm,
    /// Whether the payload starts with the keys and the move table of its one coordinate.
    pub has_move_table: bool,
}

impl Description {
    /// The name of this kind of table among the format's extensions.
    pub const EXTENSION: &str = "coordinates";

    /// Whether a description from a file suits `space`, so that no index can be out of range.
    pub fn fits(&self, space: &Space) -> bool {
        let moves = space.moves.len();
        let renames_moves =
            |image: &Vec<usize>| image.len() == moves && (0..moves).all(|m| image.contains(&m));
        space.degree() <= MAX_POINTS
            && moves <= MAX_MOVES
            && space.has_inverses()
            && self.goal_moves.iter().flatten().all(|m| m.len() == space.degree())
            && self.coordinates.iter().all(|spec| spec.fits(space))
            && self.symmetries.iter().all(renames_moves)
            && self.joint_moves.iter().all(|&turn| turn < moves)
    }
}
