//! The 27 cells of a cube, the 54 bonds between neighbours, and how turns and symmetries move them.
//!
//! A cell's number is 9 × layer (U, E, D) + 3 × row (B, S, F) + column (L, M, R). Bonds are
//! numbered as in the hexadecimal signature, whose bit `53 - k` is bond `k`.

use std::sync::LazyLock;

/// The number of cells, the core included.
pub const CELLS: usize = 27;

/// The faces, in the order of their numbers.
pub const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];

pub(super) const BOND_COUNT: usize = 54;

/// A cell's place: how far it lies towards R, U and F.
pub type Vector = [i8; 3];

/// Which way each face looks.
pub const NORMALS: [Vector; 6] =
    [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0], [-1, 0, 0], [0, 0, -1]];

/// The two cells of the bond that each bit of a signature stands for.
pub(super) static BONDS: LazyLock<Vec<[usize; 2]>> = LazyLock::new(|| {
    let mut bonds = Vec::new();
    for layer in [0, 9, 18] {
        for row in [layer, layer + 3, layer + 6] {
            bonds.extend([[row, row + 1], [row + 1, row + 2]]);
            if row < layer + 6 {
                bonds.extend((row..row + 3).map(|cell| [cell, cell + 3]));
            }
        }
        if layer < 18 {
            bonds.extend((layer..layer + 9).map(|cell| [cell, cell + 9]));
        }
    }
    bonds.reverse();
    bonds
});

/// The place of `cell`.
pub fn place(cell: usize) -> Vector {
    let cell = cell as i8;
    [cell % 3 - 1, 1 - cell / 9, cell / 3 % 3 - 1]
}

/// The cell at a place.
pub fn cell_at([x, y, z]: Vector) -> usize {
    (9 * (1 - y) + 3 * (z + 1) + x + 1) as usize
}

fn in_layer(cell: usize, face: usize) -> bool {
    let (v, n) = (place(cell), NORMALS[face]);
    (0..3).any(|axis| v[axis] * n[axis] == 1)
}

/// A cell's name: its faces, U or D first and R or L last. The core is `C`.
pub fn cell_name(cell: usize) -> String {
    let faces = [0, 3, 2, 5, 1, 4].into_iter();
    let name: String =
        (faces.filter(|&face| in_layer(cell, face))).map(|face| FACES[face]).collect();
    if name.is_empty() { "C".into() } else { name }
}

/// The cell with this name, whose letters may come in any order.
pub(super) fn cell_named(name: &str) -> Option<usize> {
    (0..CELLS).find(|&cell| {
        let own = cell_name(cell);
        own.len() == name.len() && own.chars().all(|letter| name.contains(letter))
    })
}

/// Where a motion of the cells takes each bond.
pub(super) struct BondMap {
    /// The bonds that it tears apart.
    torn: u64,
    /// The bonds that it takes elsewhere.
    moved: u64,
    images: [u8; BOND_COUNT],
}

impl BondMap {
    /// The map in which the cells that are `carried` go where `motion` takes them.
    fn new(carried: impl Fn(usize) -> bool, motion: impl Fn(Vector) -> Vector) -> Self {
        let mut map = Self { torn: 0, moved: 0, images: [0; BOND_COUNT] };
        for (bit, &[a, b]) in BONDS.iter().enumerate() {
            if carried(a) != carried(b) {
                map.torn |= 1 << bit;
            } else if carried(a) {
                let [a, b] = [a, b].map(|cell| cell_at(motion(place(cell))));
                let image = BONDS.iter().position(|&bond| bond == [a.min(b), a.max(b)]);
                map.moved |= 1 << bit;
                map.images[bit] = image.unwrap_or(bit) as u8;
            }
        }
        map
    }

    /// The image of a set of bonds, unless one of them is torn.
    #[inline]
    pub(super) fn apply(&self, bonds: u64) -> Option<u64> {
        if bonds & self.torn != 0 {
            return None;
        }
        let (mut image, mut rest) = (bonds & !self.moved, bonds & self.moved);
        while rest != 0 {
            image |= 1 << self.images[rest.trailing_zeros() as usize];
            rest &= rest - 1;
        }
        Some(image)
    }
}

/// The quarter turns: number `2 * face` is clockwise, and the next is its inverse.
pub(super) static TURNS: LazyLock<[BondMap; 12]> = LazyLock::new(|| {
    std::array::from_fn(|turn| {
        let (face, sense) = (turn / 2, if turn % 2 == 0 { 1 } else { -1 });
        let n = NORMALS[face];
        let rotate = |v: Vector| {
            let cross =
                |i: usize| v[(i + 1) % 3] * n[(i + 2) % 3] - v[(i + 2) % 3] * n[(i + 1) % 3];
            std::array::from_fn(|i| n[i] + sense * cross(i))
        };
        BondMap::new(|cell| in_layer(cell, face), rotate)
    })
});

/// The 48 rotations and reflections of the cube.
pub(super) fn symmetries() -> impl Iterator<Item = BondMap> {
    (0..48usize).map(|number| {
        let (signs, first, step) = (number % 8, number / 8 % 3, 1 + number / 24);
        let sign = |i: usize| if signs >> i & 1 == 0 { 1 } else { -1 };
        let motion = |v: Vector| std::array::from_fn(|i| sign(i) * v[(first + i * step) % 3]);
        BondMap::new(|_| true, motion)
    })
}
