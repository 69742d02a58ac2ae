//! The puzzle of a shape: a 3x3x3 with fused slots, and one more slot for its core.

use std::borrow::Cow;

use super::cells::{CELLS, FACES, cell_name, cell_named};
use super::parse::from_labels;
use super::shape::Shape;
use crate::catalog::cube::Cube;
use crate::catalog::family;
use crate::group::{Perm, Point};
use crate::puzzle::{Model, MoveName, Net, Position, Puzzle, Set, Turn};

/// The points and the slots of the cube without its core, which comes after them.
const POINTS: usize = 54;
const CORE: usize = CELLS - 1;

pub(super) fn cube() -> Puzzle {
    family::puzzle("3x3x3".into(), Box::new(Cube::new(3)))
}

/// The cell of each slot.
fn cells(cube: &Puzzle) -> Vec<usize> {
    let names = (0..CORE).map(|slot| cube.slot_name(slot)).chain(["C".into()]);
    names.filter_map(|name| cell_named(&name)).collect()
}

/// The cube that has `shape` when it is solved.
pub fn puzzle(shape: Shape) -> Puzzle {
    let mut puzzle = cube();
    let cells = cells(&puzzle);
    let slot = |cell: usize| cells.iter().position(|&own| own == cell).unwrap_or(CORE);
    for face in FACES.map(String::from) {
        let centre = cell_named(&face).map_or(CORE, slot);
        puzzle.axis_slots.extend([
            (face.clone(), centre),
            (format!("{face}w"), centre),
            (format!("{face}w"), CORE),
        ]);
    }
    puzzle.axis_slots.extend(["M", "E", "S"].map(|slice| (slice.into(), CORE)));
    puzzle.fused =
        (shape.blocks().iter().map(|block| block.iter().copied().map(slot).collect())).collect();
    if puzzle.fused.is_empty() {
        return puzzle;
    }
    puzzle.sets.push(Set {
        name: "core".into(),
        slots: 1,
        sides: 1,
        slot_names: vec![cell_name(cells[CORE])],
    });
    puzzle.colours.push(POINTS as u32);
    let with_core = |rotation: &Perm| Perm::new([&rotation[..], &[POINTS as Point]].concat());
    Puzzle {
        name: format!("bandaged {shape}"),
        rotations: puzzle.rotations.iter().filter_map(with_core).collect(),
        mirror: None,
        states: None,
        model: Box::new(WithCore(puzzle.model)),
        ..puzzle
    }
}

/// The shape after `perm`. `None` if it tears a block apart.
pub fn shape_after(shape: Shape, perm: &Perm) -> Option<Shape> {
    let cube = cube();
    let (cells, slots, before) = (cells(&cube), cube.slots(), shape.labels());
    let mut labels = before;
    for (sides, &cell) in cube.slot_ranges().iter().zip(&cells) {
        labels[cells[usize::from(slots[usize::from(perm[sides.start])])]] = before[cell];
    }
    from_labels(&labels).ok()
}

/// A cube's model for positions that have the core too.
struct WithCore(Box<dyn Model>);

impl Model for WithCore {
    fn read_move(&self, text: &str) -> Result<Option<MoveName<'_>>, String> {
        let mut name = self.0.read_move(text)?;
        // Two layers under another face are spelled as that face's, so that the slots on their axis
        // are known.
        for (turn, steps) in name.iter_mut().flat_map(|name| &mut name.turns) {
            let face = turn.name.strip_prefix("2-3").or(turn.name.strip_prefix('3'));
            if let Some(face) =
                face.and_then(|face| FACES.iter().position(|&f| face.starts_with(f)))
            {
                let wide = if turn.name.ends_with('w') { "w" } else { "" };
                let opposite = self.0.read_move(&format!("{}{wide}", FACES[(face + 3) % 6]))?;
                if let Some((other, _)) = opposite.and_then(|mut name| name.turns.pop()) {
                    (*turn, *steps) = (other, -*steps);
                }
            }
        }
        Ok(name)
    }

    fn read_word(&self, word: &str) -> Result<Option<MoveName<'_>>, String> {
        self.0.read_word(word)
    }

    fn translate(&self, moves: &str) -> Option<Result<String, String>> {
        self.0.translate(moves)
    }

    fn rotations(&self) -> Vec<Cow<'_, Turn>> {
        self.0.rotations()
    }

    fn turns(&self, slices: bool) -> Vec<Cow<'_, Turn>> {
        self.0.turns(slices)
    }

    fn rotated(&self, turn: &Turn, rotation: &Perm) -> Option<(Cow<'_, Turn>, i64)> {
        self.0.rotated(turn, rotation)
    }

    fn read_state(&self, text: &str) -> Option<Result<Position, String>> {
        let with_core =
            |position: Position| Position([&position.0[..], &[POINTS as Point]].concat());
        Some(self.0.read_state(text)?.map(with_core))
    }

    fn read_colours(&self, text: &str) -> Option<Vec<(usize, bool)>> {
        self.0.read_colours(text)
    }

    fn write_state(&self, position: &Position) -> String {
        self.0.write_state(position)
    }

    fn broken_rule(&self, position: &Position) -> Option<String> {
        self.0.broken_rule(position)
    }

    fn net(&self) -> Option<&Net> {
        self.0.net()
    }
}
