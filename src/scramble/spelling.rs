//! Rewriting a scramble in the moves that timers play.
//!
//! Programs differ in what they read: csTimer takes a minx's `FR` for `F R`, and its `DR` is another
//! face than that of cubing.js. So each move is replaced by a *word* on which they agree. A word
//! may leave the puzzle held another way, as `y B` does for `DR`, or `R` for a 2x2x2's `L`. The
//! later moves are renamed for that, and the scramble makes the same state, held some way.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;

use super::form::{Family, Form, builtin_name};
use crate::group::{Perm, closure};
use crate::puzzle::Task;
use crate::store::Subject;

/// The rotations of a dodecahedron.
const MOST_ROTATIONS: usize = 60;

pub struct Speller {
    task: Arc<Task>,
    words: Vec<String>,
    /// The permutation of each word, and the puzzle's rotations. Both are made on first use.
    perms: OnceLock<Vec<Option<Perm>>>,
    rotations: OnceLock<Vec<Perm>>,
    /// For a move and the rotation before it: the word, and the rotation after it.
    known: DashMap<(String, usize), Option<(usize, usize)>>,
}

/// Each of `turns` with each of `amounts`.
fn powers(turns: &str, amounts: &[&str]) -> Vec<String> {
    let with_amounts = |turn| amounts.iter().map(move |amount| format!("{turn}{amount}"));
    turns.split(',').flat_map(with_amounts).collect()
}

/// The faces that have one name everywhere, and the other lower faces as `B` after a rotation.
fn minx_words(layers: usize) -> Vec<String> {
    let faces = "U,F,R,L,BR,BL,D,B,y B,y2 B,y2' B,y' B";
    let wide = if layers > 3 { format!(",{}", faces.to_lowercase()) } else { String::new() };
    powers(&format!("{faces}{wide}"), &["", "2", "2'", "'"])
}

impl Speller {
    /// The speller for `subject`'s scrambles in this `form`, if they need one.
    pub fn new(subject: &Subject, form: &Form) -> Option<Self> {
        let (name, options) = (builtin_name(subject)?, subject.task.options());
        // Moves and goals that the user has written keep the user's names.
        if options.moves.is_some() || !options.goals.is_empty() {
            return None;
        }
        let mut words = match (name, Family::of(name), form.family) {
            (_, _, Family::Cube(2)) => powers("U,R,F", &["", "2", "'"]),
            (_, _, Family::Cube(4)) => powers("U,R,F,D,L,B,Uw,Rw,Fw", &["", "2", "'"]),
            (_, Family::Minx(layers @ ..=5), _) => minx_words(layers),
            ("fto", ..) => powers("U,F,R,L,D,B,BL,BR", &["", "'"]),
            ("dino" | "dino-either" | "dino-fixed" | "dino-pinned" | "redi", ..) => {
                powers("F,L,B,R,f,l,b,r", &["", "'"])
            }
            _ => return None,
        };
        // A rotation is left out.
        if subject.task.is_held_any_way() {
            words.push(String::new());
        }
        Some(Self {
            task: subject.task.clone(),
            words,
            perms: OnceLock::new(),
            rotations: OnceLock::new(),
            known: DashMap::new(),
        })
    }

    /// `scramble` in words. `None` if one of its moves has no word, as a slice turn has none.
    pub fn rewrite(&self, scramble: &str) -> Option<String> {
        let (mut rotation, mut words) = (0, Vec::new());
        for turn in scramble.split_whitespace() {
            let entry = self.known.entry((turn.into(), rotation));
            let (word, next) = (*entry.or_insert_with(|| self.find(turn, rotation)))?;
            words.extend(self.words[word].split_whitespace());
            rotation = next;
        }
        Some(words.join(" "))
    }

    fn perm(&self, moves: &str) -> Option<Perm> {
        let mut perm = Perm::identity(self.task.puzzle().degree());
        self.task.turns_of(moves).ok()?.iter().for_each(|turn| perm.apply(turn));
        Some(perm)
    }

    /// The first word for which `before · word = turn · after`, and that rotation `after`.
    fn find(&self, turn: &str, before: usize) -> Option<(usize, usize)> {
        let puzzle = self.task.puzzle();
        let perms = self.perms.get_or_init(|| self.words.iter().map(|w| self.perm(w)).collect());
        let rotations = self.rotations.get_or_init(|| {
            closure(puzzle.degree(), &puzzle.rotations, MOST_ROTATIONS).unwrap_or_default()
        });
        let undone = self.perm(turn)?.inverse().then(rotations.get(before)?);
        perms.iter().enumerate().find_map(|(word, perm)| {
            let after = undone.then(perm.as_ref()?);
            Some((word, rotations.iter().position(|rotation| *rotation == after)?))
        })
    }
}
