//! The names of a definition's moves: finding one in a scramble, and working out those that are
//! defined by others.

use std::borrow::Cow;

use indexmap::IndexMap;

use crate::group::Perm;
use crate::notation::{self, Kind, MoveNames, excerpt, read_amount};
use crate::puzzle::{MoveName, Turn};

/// The most moves of a definition, the most points in all of them, and the longest name.
const MAX_NAMES: usize = 4096;
const MAX_POINTS: usize = 1 << 25;
const MAX_LENGTH: usize = 64;
/// The most points that working out derived moves may touch.
const MAX_WORK: usize = 1 << 29;

/// twsearch and cubing.js know a rotation by its name alone.
pub fn is_rotation(name: &str) -> bool {
    let axis = name.strip_suffix('v').filter(|axis| !axis.is_empty());
    matches!(name.strip_suffix(['2', '\'']).unwrap_or(name), "x" | "y" | "z")
        || axis.is_some_and(|axis| axis.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}

#[derive(Default)]
pub struct Names {
    pub turns: IndexMap<String, Turn>,
    /// Moves that are still to be worked out, by their place in `turns`, each with its scramble.
    derived: Vec<(usize, String)>,
    /// The length of the longest name.
    longest: usize,
}

impl Names {
    pub fn add(&mut self, name: &str, perm: &Perm) -> Result<(), String> {
        let shown = excerpt(name);
        let is_spelled = |c: char| !c.is_control() && !notation::is_blank(c);
        if !(1..=MAX_LENGTH).contains(&name.len())
            || !name.chars().all(is_spelled)
            || name.starts_with(|c| "#,;.:)]\"".contains(c))
        {
            return Err(format!("{shown} cannot be a move's name"));
        }
        if self.turns.len() >= MAX_NAMES.min(MAX_POINTS / perm.len().max(1)) {
            return Err(format!(
                "{shown} is past the limit of {MAX_NAMES} moves, or {MAX_POINTS} stickers in all moves"
            ));
        }
        self.longest = self.longest.max(name.len());
        match self.turns.insert(name.into(), Turn::from_perm(name, perm, is_rotation(name))) {
            Some(_) => Err(format!("the move {shown} is defined twice")),
            None => Ok(()),
        }
    }

    /// Marks as rotations the names such as `rv`, where `r` is a move. cubing.js's pyraminx has
    /// them.
    pub fn mark_lower_case_rotations(&mut self) {
        for place in 0..self.turns.len() {
            let axis = self.turns[place].name.strip_suffix('v');
            let is_axis = |axis: &str| axis.len() == 1 && self.turns.contains_key(axis);
            let is_rotation = axis.is_some_and(is_axis);
            self.turns[place].rotation |= is_rotation;
        }
    }

    /// Adds a move that `scramble` defines. It does nothing until [`Names::resolve`].
    pub fn derive(&mut self, name: &str, scramble: &str, degree: usize) -> Result<(), String> {
        self.derived.push((self.turns.len(), scramble.into()));
        self.add(name, &Perm::identity(degree))
    }

    /// The moves of `text` by number, each with its steps.
    fn steps(&self, text: &str) -> Result<Vec<(usize, i64)>, String> {
        let mut all = Vec::new();
        for step in notation::parse(text, self, Kind::List).map_err(|fault| fault.to_string())? {
            let (_, mut turns) = self.find(&text[step.span.start..]).unwrap_or_default();
            if turns.len() > 1 && step.amount != 1 {
                return Err(format!("{} cannot be repeated here", excerpt(&text[step.span])));
            }
            all.extend(
                turns.drain(..).map(|(turn, steps)| (turn, steps.saturating_mul(step.amount))),
            );
        }
        Ok(all)
    }

    fn product(
        &self,
        steps: &[(usize, i64)],
        degree: usize,
        work: &mut usize,
    ) -> Result<Perm, String> {
        *work += steps.len() * degree;
        if *work > MAX_WORK {
            return Err(format!("it is past the limit of {MAX_WORK} moved stickers"));
        }
        let mut perm = Perm::identity(degree);
        steps.iter().for_each(|&(turn, steps)| perm.apply(&self.turns[turn].power(degree, steps)));
        Ok(perm)
    }

    /// The permutation of the scramble `text`.
    pub fn play(&self, text: &str, degree: usize) -> Result<Perm, String> {
        self.product(&self.steps(text)?, degree, &mut 0)
    }

    /// Works out the derived moves, which may use each other in any order.
    pub fn resolve(&mut self, degree: usize) -> Result<(), String> {
        let mut waiting: IndexMap<usize, String> =
            std::mem::take(&mut self.derived).into_iter().collect();
        let (mut stack, mut work) = (Vec::new(), 0);
        while let Some(&turn) = stack.last().or(waiting.keys().next()) {
            let name = self.turns[turn].name.clone();
            let about = |why| format!("the move {}: {why}", excerpt(&name));
            let steps = self.steps(&waiting[&turn]).map_err(about)?;
            work += 64 * steps.len();
            match steps.iter().find(|(used, _)| waiting.contains_key(used)) {
                _ if work > MAX_WORK => {
                    return Err(about(format!(
                        "it is past the limit of {MAX_WORK} moved stickers"
                    )));
                }
                Some((used, _)) if stack.contains(used) => {
                    return Err(about("it is defined by itself, in a cycle".into()));
                }
                Some(&(used, _)) => stack.push(used),
                None => {
                    let perm = self.product(&steps, degree, &mut work).map_err(about)?;
                    self.turns[turn] = Turn::from_perm(&name, &perm, self.turns[turn].rotation);
                    waiting.swap_remove(&turn);
                    stack.pop();
                }
            }
        }
        Ok(())
    }

    /// The length of the longest name at the start of `text`, and what it stands for.
    fn find(&self, text: &str) -> Option<(usize, Vec<(usize, i64)>)> {
        let word = text.bytes().take(self.longest).take_while(|byte| *byte != b' ').count();
        let exact = |length: usize| {
            let (number, name, turn) = self.turns.get_full(text.get(..length)?)?;
            // After a name such as `F2`, digits are an amount only where a solver would write one.
            let (_, amount) = read_amount(&text[length..]);
            let runs_on = name.ends_with(|c: char| c.is_ascii_digit())
                && text[length..].starts_with(|c: char| c.is_ascii_digit());
            let is_power = |amount: i64| (2..=turn.order() / 2).contains(&amount.abs());
            (!runs_on || amount.is_some_and(is_power)).then(|| (length, vec![(number, 1)]))
        };
        self.special(text).or_else(|| (1..=word).rev().find_map(exact))
    }

    /// The notations of the Square-1, the clock and minx scrambles, under cubing.js's names.
    fn special(&self, text: &str) -> Option<(usize, Vec<(usize, i64)>)> {
        let number = |name: &str| self.turns.get_index_of(name);
        if text.starts_with('/') {
            return Some((1, vec![(number("_SLASH_")?, 1)]));
        }
        if let Some(rest) = text.strip_prefix('(') {
            let (top, bottom) = (number("U_SQ_")?, number("D_SQ_")?);
            let end = rest.bytes().take(24).position(|byte| byte == b')')?;
            let (up, down) = rest[..end].split_once(',')?;
            let steps = |text: &str| text.trim().parse::<i32>().ok().map(i64::from);
            return Some((end + 2, vec![(top, steps(up)?), (bottom, steps(down)?)]));
        }
        let letters = text.bytes().take(MAX_LENGTH).take_while(u8::is_ascii_alphabetic).count();
        let digits = text[letters..].bytes().take(9).take_while(u8::is_ascii_digit).count();
        let (name, rest) = (&text[..letters], &text[letters + digits..]);
        let sign = if rest.starts_with('+') { 1 } else { rest.starts_with('-').then_some(-1)? };
        match text[letters..letters + digits].parse::<i64>() {
            Ok(steps) => Some((
                letters + digits + 1,
                vec![(number(&format!("{name}_PLUS_"))?, sign * steps)],
            )),
            Err(_) if rest[1..].starts_with(&rest[..1]) => {
                Some((letters + 2, vec![(number(&format!("{name}_PLUSPLUS_"))?, sign)]))
            }
            Err(_) => None,
        }
    }

    pub fn read(&self, text: &str) -> Option<MoveName<'_>> {
        let (length, turns) = self.find(text)?;
        let turns =
            turns.into_iter().map(|(turn, steps)| (Cow::Borrowed(&self.turns[turn]), steps));
        Some(MoveName { length, turns: turns.collect() })
    }
}

impl MoveNames for Names {
    fn name(&self, text: &str) -> Result<Option<usize>, String> {
        Ok(self.find(text).map(|(length, _)| length))
    }

    /// Only single letters can follow each other without blanks and keep one meaning.
    fn joins(&self) -> bool {
        self.turns.keys().all(|name| name.len() == 1)
    }

    fn has_numbered_names(&self) -> bool {
        self.turns.keys().any(|name| name.starts_with(|c: char| c.is_ascii_digit()))
    }
}
