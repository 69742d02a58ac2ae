//! A group of symmetries as the index applies it to states, with its multiplication table.
//!
//! A symmetry `s` takes the state `g` to `s⁻¹ · g · s`, which has the same depth. A puzzle that is
//! solved held any way may also be turned in the hands afterwards, by a rotation `r`, which makes
//! `s⁻¹ · g · s · r`.

use rustc_hash::FxHashMap;

use crate::group::{Perm, Point, compose};
use crate::space::MAX_SYMMETRIES;

/// An action takes a state to another of the same depth: `g` becomes `left⁻¹ · g · right`. Both are
/// numbers of elements, and they differ only where the puzzle is held any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Action([u8; 2]);

impl Action {
    pub const IDENTITY: Self = Self([0, 0]);

    pub fn left(self) -> usize {
        self.0[0].into()
    }

    pub fn right(self) -> u8 {
        self.0[1]
    }

    pub fn bits(self) -> u16 {
        u16::from_le_bytes(self.0)
    }

    pub fn from_bits(bits: u16) -> Self {
        Self(bits.to_le_bytes())
    }
}

/// A group of symmetries with its multiplication table.
#[derive(Clone, Debug)]
pub(super) struct ActionTable {
    /// The symmetries, the identity first. Their products with the rotations follow, where those are
    /// no symmetries: a Square-1 can be held upside down, but then has another shape.
    elements: Vec<Perm>,
    symmetries: usize,
    inverses: Vec<u8>,
    products: Vec<Vec<u8>>,
    /// The numbers of the ways to hold the puzzle. There is only the identity in a fixed frame.
    rotations: Vec<u8>,
    actions: Vec<Action>,
}

impl ActionTable {
    /// `None` unless `symmetries` are a group with the identity first, and their products with `rotations` are one too.
    pub fn new(symmetries: Vec<Perm>, rotations: &[Perm]) -> Option<Self> {
        let degree = symmetries.first().filter(|first| first.is_identity())?.len();
        let (mut elements, symmetries) = (symmetries.clone(), symmetries.len());
        if elements.iter().chain(rotations).any(|s| s.len() != degree) {
            return None;
        }
        for rotation in rotations {
            if elements.len() <= MAX_SYMMETRIES && !elements.contains(rotation) {
                elements.extend(Vec::from_iter(
                    elements[..symmetries].iter().map(|s| s.then(rotation)),
                ));
            }
        }
        if elements.len() > MAX_SYMMETRIES {
            return None;
        }
        let numbers: FxHashMap<&[Point], u8> =
            elements.iter().map(|s| &s[..]).zip(0..=255).collect();
        let mut product = vec![0; degree];
        let mut row = |a: &Perm| -> Option<Vec<u8>> {
            let number = |b: &Perm| {
                compose(a, b, &mut product);
                numbers.get(&product[..]).copied()
            };
            elements.iter().map(number).collect()
        };
        let products: Vec<Vec<u8>> = elements.iter().map(&mut row).collect::<Option<_>>()?;
        let inverse = |row: &Vec<u8>| row.iter().position(|&product| product == 0).map(|s| s as u8);
        let rotations = rotations.iter().map(|r| numbers.get(&r[..]).copied());
        let mut rotations: Vec<u8> = rotations.chain([Some(0)]).collect::<Option<_>>()?;
        rotations.sort_unstable();
        rotations.dedup();
        if products[..symmetries]
            .iter()
            .flat_map(|row| &row[..symmetries])
            .any(|&s| usize::from(s) >= symmetries)
        {
            return None;
        }
        let actions = products[..symmetries].iter().zip(0..=255).flat_map(|(row, s)| {
            rotations.iter().map(move |&rotation| Action([s, row[usize::from(rotation)]]))
        });
        Some(Self {
            actions: actions.collect(),
            inverses: products.iter().map(inverse).collect::<Option<_>>()?,
            elements,
            symmetries,
            products,
            rotations,
        })
    }

    pub fn degree(&self) -> usize {
        self.elements[0].len()
    }

    pub fn elements(&self) -> &[Perm] {
        &self.elements
    }

    /// The first of its elements, which are those that an action has on the left.
    pub fn symmetries(&self) -> &[Perm] {
        &self.elements[..self.symmetries]
    }

    /// At `[a][b]`, the number of element `a` followed by `b`.
    pub fn products(&self) -> &[Vec<u8>] {
        &self.products
    }

    /// The numbers of the rotations, the identity first.
    pub fn rotations(&self) -> &[u8] {
        &self.rotations
    }

    /// Every action, the identity first.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The permutation that `action` applies to places.
    #[inline]
    pub fn right(&self, action: Action) -> &Perm {
        &self.elements[usize::from(action.0[1])]
    }

    /// `a` followed by `b`.
    #[inline]
    pub fn product(&self, Action(a): Action, Action(b): Action) -> Action {
        Action([0, 1].map(|side| self.products[usize::from(a[side])][usize::from(b[side])]))
    }

    /// `a` undone, followed by `b`.
    pub fn quotient(&self, Action(a): Action, b: Action) -> Action {
        self.product(Action(a.map(|s| self.inverses[usize::from(s)])), b)
    }

    /// For each symmetry, the points that it takes to `points`.
    pub fn sources(&self, points: &[Point]) -> Vec<Vec<Point>> {
        let inverses =
            self.inverses[..self.symmetries].iter().map(|&s| &self.elements[usize::from(s)]);
        inverses.map(|inverse| points.iter().map(|&p| inverse.at(p)).collect()).collect()
    }

    /// Writes the image of `g` under `action` to `out`.
    #[inline]
    pub fn apply(&self, action: Action, g: &[Point], out: &mut [Point]) {
        let right = self.right(action);
        for (&home, &place) in self.elements[action.left()].iter().zip(g) {
            out[usize::from(home)] = right.at(place);
        }
    }
}
