//! A whole puzzle as coloured stickers, which knows nothing of pieces, masks or tables.

use std::collections::HashMap;

use twistbase::{Model, Position};

/// A face, or the colour that it has when the puzzle is solved.
pub type Face = &'static str;

/// For each place, the place that its sticker comes from.
pub type Shift = Vec<usize>;

/// A place for a sticker.
pub struct Place {
    pub face: Face,
    /// Its number on that face, in the order of the facelets.
    pub number: usize,
    /// The outer turns that move it. On a cube, an edge has two and a corner three.
    pub layers: Vec<&'static str>,
}

pub struct Stickers {
    pub places: Vec<Place>,
    /// All ways to hold the puzzle.
    pub rotations: Vec<Shift>,
    /// The rotations that the puzzle's notation has, of which the others are made.
    pub rotation_names: Vec<&'static str>,
    /// Mixed positions, enough that no two places show the same colours in all of them.
    probes: Vec<Position>,
    by_colours: HashMap<Vec<Face>, usize>,
}

pub fn colours(position: &Position) -> Vec<Face> {
    position.stickers().unwrap().iter().map(|sticker| sticker.home).collect()
}

pub fn shifted<T: Copy>(values: &[T], shift: &Shift) -> Vec<T> {
    shift.iter().map(|&from| values[from]).collect()
}

/// For each place, its colour in each of `positions`.
fn histories(positions: &[Position]) -> Vec<Vec<Face>> {
    let all = Vec::from_iter(positions.iter().map(colours));
    (0..all[0].len()).map(|place| all.iter().map(|colours| colours[place]).collect()).collect()
}

impl Stickers {
    /// `turns` mix the puzzle, and `outer` are its outer turns.
    pub fn new(model: &Model, turns: &[&str], outer: &[&'static str]) -> Self {
        let solved = model.read("").unwrap();
        let mut rotation_names = vec!["x", "y", "x2", "y2", "z2", "Uv", "Fv", "Lv", "Rv", "T"];
        rotation_names.retain(|name| solved.apply(name).is_ok());
        let mut rng = fastrand::Rng::with_seed(1);
        let mut probes = vec![solved.clone()];
        for _ in 0..30 {
            let mut moves = Vec::from_iter((0..30).filter_map(|_| rng.choice(turns).copied()));
            moves.extend(rng.choice(&rotation_names));
            probes.push(probes[probes.len() - 1].apply(&moves.join(" ")).unwrap());
        }
        let by_colours = HashMap::from_iter(histories(&probes).into_iter().zip(0..));
        let faces = colours(&solved);
        assert_eq!(by_colours.len(), faces.len(), "{model:?} is not mixed enough");
        let (places, rotations) = (Vec::new(), vec![Vec::from_iter(0..faces.len())]);
        let mut stickers = Self { places, rotations, rotation_names, probes, by_colours };

        let shifts = Vec::from_iter(outer.iter().map(|turn| stickers.shift(turn)));
        for (place, &face) in faces.iter().enumerate() {
            let moving = outer.iter().zip(&shifts).filter(|(_, shift)| shift[place] != place);
            stickers.places.push(Place {
                face,
                number: faces[..place].iter().filter(|&&other| other == face).count(),
                layers: moving.map(|(turn, _)| turn.trim_end_matches('2')).collect(),
            });
        }
        let named = Vec::from_iter(stickers.rotation_names.iter().map(|name| stickers.shift(name)));
        let mut next = 0;
        while next < stickers.rotations.len() {
            for shift in &named {
                let product = shifted(&stickers.rotations[next], shift);
                if !stickers.rotations.contains(&product) {
                    stickers.rotations.push(product);
                }
            }
            next += 1;
        }
        stickers
    }

    /// What `moves` do, as their effect on the colours shows it.
    pub fn shift(&self, moves: &str) -> Shift {
        let after = Vec::from_iter(self.probes.iter().map(|probe| probe.apply(moves).unwrap()));
        histories(&after).iter().map(|colours| self.by_colours[colours]).collect()
    }
}
