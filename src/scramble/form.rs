//! The form that competitions have for a built-in puzzle's scrambles: the WCA's regulation 4b3.

use crate::catalog::Source;
use crate::puzzle::{Metric, Options};
use crate::random::Random;
use crate::store::Subject;

/// The form of one puzzle's scrambles.
#[derive(Clone, Copy)]
pub struct Form {
    /// No state that fewer moves solve is drawn. Tips count.
    pub least_moves: usize,
    /// Turns of order 3 that move no tracked piece. Each is added at random.
    pub tips: &'static [&'static str],
    pub family: Family,
}

/// The puzzles that come in sizes, each with its number of layers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Cube(usize),
    Minx(usize),
    Other,
}

impl Family {
    /// The family of the built-in puzzle `name`.
    pub fn of(name: &str) -> Self {
        if let Some(Ok(layers)) = name.strip_prefix("minx").map(str::parse) {
            return Self::Minx(layers);
        }
        match Vec::from_iter(name.split('x').map(str::parse))[..] {
            [Ok(a), Ok(b), Ok(c)] if a == b && b == c => Self::Cube(a),
            _ => Self::Other,
        }
    }
}

/// The name of `subject`'s puzzle, if that is built in.
pub fn builtin_name(subject: &Subject) -> Option<&str> {
    match subject.recipe.puzzle {
        Source::Builtin { .. } => Some(&subject.task.puzzle().name),
        _ => None,
    }
}

impl Form {
    /// No demand at all.
    pub const FREE: Self = Self { least_moves: 0, tips: &[], family: Family::Other };

    /// The form for `subject`. Only a built-in with all its pieces and moves has any demands.
    pub fn of(subject: &Subject) -> Self {
        let options = subject.task.options();
        let is_plain = options.metric != Metric::Listed
            && *options == Options { metric: options.metric, ..Options::default() };
        let Some(name) = builtin_name(subject).filter(|_| is_plain) else {
            return Self::FREE;
        };
        let least_moves = match name {
            "2x2x2" => 4,
            "pyraminx" => 6,
            "skewb" => 7,
            "square1" => 11,
            _ => 2,
        };
        let tips: &[&str] = if name == "pyraminx" { &["u", "l", "r", "b"] } else { &[] };
        Self { least_moves, tips, family: Family::of(name) }
    }

    /// A turn of each tip that chance does not leave alone.
    pub fn random_tips(&self, rng: &mut impl Random) -> Vec<String> {
        let turn = |tip| ["", "'"].get(rng.index(3)).map(|amount| format!("{tip}{amount}"));
        self.tips.iter().filter_map(turn).collect()
    }
}

/// The WCA's random moves of a cube with so many `layers`: 60 for five, and 20 more for each further.
///
/// Each turns an outer block. Among neighbouring moves of one axis, no block is turned twice.
pub fn random_cube_moves(layers: usize, rng: &mut impl Random) -> String {
    let (mut moves, mut axis, mut turned) = (Vec::new(), 0, Vec::new());
    while moves.len() < 20 * (layers - 2) {
        // A block is known by the cut below it, counted from U, R or F.
        let (next_axis, cut) = (rng.index(3), 1 + rng.index(layers - 1));
        if next_axis != axis {
            axis = next_axis;
            turned.clear();
        } else if turned.contains(&cut) {
            continue;
        }
        turned.push(cut);
        let face = [["U", "D"], ["R", "L"], ["F", "B"]][axis][usize::from(2 * cut > layers)];
        let amount = rng.pick(&["", "2", "'"]);
        moves.push(match cut.min(layers - cut) {
            1 => format!("{face}{amount}"),
            2 => format!("{face}w{amount}"),
            depth => format!("{depth}{face}w{amount}"),
        });
    }
    moves.join(" ")
}

/// The WCA's random moves of a megaminx: seven rows of `R++ D-- …`, each with ten of those and a `U`.
///
/// Those cut only below the outer layers. So on a minx with more `layers`, each is followed by a
/// wide turn, and there are 14 rows for each further cut.
pub fn random_minx_moves(layers: usize, rng: &mut impl Random) -> String {
    let inner_cuts = layers / 2 - 1;
    let mut moves = Vec::new();
    for _ in 0..(14 * inner_cuts).max(7) {
        let mut signs = "";
        for [half, wide] in [["R", "u"], ["D", "r"]].repeat(5) {
            signs = *rng.pick(&["++", "--"]);
            moves.push(format!("{half}{signs}"));
            if inner_cuts > 0 {
                let amount = rng.pick(&["", "2", "2'", "'"]);
                moves.push(match 2 + rng.index(inner_cuts) {
                    2 => format!("{wide}{amount}"),
                    depth => format!("{depth}{wide}{amount}"),
                });
            }
        }
        moves.push(if signs == "++" { "U" } else { "U'" }.into());
    }
    moves.join(" ")
}
