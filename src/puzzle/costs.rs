//! What each move costs, from a list such as `half=2,B=3,U=0`.

use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::moves::{Move, read_list};
use super::options::{Metric, Options};
use crate::group::Perm;
use crate::notation::{excerpt, is_blank};

/// The name of a Square-1's slash, in the built-in puzzle and in the files of cubing.js.
const SLASH: &str = "_SLASH_";

/// The costs of some options. The most exact name of a move counts: its own, its layer's, `half`,
/// and last `other`.
pub(super) struct Costs {
    named: Vec<Named>,
    half: Option<u8>,
    other: Option<u8>,
    counts_slashes: bool,
}

/// A move that the list names.
struct Named {
    named: Move,
    perm: Perm,
    cost: u8,
}

/// The names and the numbers of a list such as `F=20,R2=12`. A message calls the numbers `noun`.
pub(super) fn read_numbers<'a>(
    list: &'a str,
    noun: &str,
    most: u32,
) -> Result<Vec<(&'a str, u32)>, String> {
    let is_gap = |c: char| c == ',' || is_blank(c);
    let (mut pairs, mut rest) = (Vec::new(), list.trim_matches(is_gap));
    while !rest.is_empty() {
        let Some((name, after)) = rest.split_once('=') else {
            return Err(format!("{} lacks a {noun}, as in F=20", excerpt(rest)));
        };
        let after = after.trim_start_matches(is_blank);
        let (text, after) = after.split_once(is_gap).unwrap_or((after, ""));
        let Some(number) = text.parse().ok().filter(|&number| number <= most) else {
            return Err(format!("{} is no whole number from 0 to {most}", excerpt(text)));
        };
        pairs.push((name.trim_matches(is_blank), number));
        rest = after.trim_matches(is_gap);
    }
    Ok(pairs)
}

fn refusal(why: impl ToString) -> PuzzleError {
    PuzzleError::option(OptionName::Cost, why)
}

impl Costs {
    pub fn read(puzzle: &Puzzle, options: &Options) -> Result<Self, PuzzleError> {
        let counts_slashes = options.metric == Metric::Slash;
        if counts_slashes && puzzle.model.turns(false).iter().all(|turn| turn.name != SLASH) {
            let why = "slash is for the Square-1. Elsewhere, the option cost makes moves free";
            return Err(PuzzleError::option(OptionName::Metric, why));
        }
        let mut costs = Self { named: Vec::new(), half: None, other: None, counts_slashes };
        let Some(list) = &options.cost else { return Ok(costs) };
        let pairs = read_numbers(list, "cost", u8::MAX.into()).map_err(refusal)?;
        if pairs.is_empty() {
            return Err(refusal("the list is empty"));
        }
        for (name, cost) in pairs {
            let cost = cost as u8;
            match (name, read_list(puzzle, name).as_deref()) {
                ("half", _) => costs.half = Some(cost),
                ("other", _) => costs.other = Some(cost),
                (_, Ok([named])) => {
                    costs.named.push(Named { named: named.clone(), perm: named.perm(puzzle), cost })
                }
                _ => {
                    return Err(refusal(format!("{} is not a move, half or other", excerpt(name))));
                }
            }
        }
        Ok(costs)
    }

    /// The cost of the move `m`, which does `perm`.
    pub fn of(&self, m: &Move, perm: &Perm) -> u8 {
        let is_exact = |Named { named, perm: own, .. }: &&Named| {
            (named.steps != 1 || named.is_sequence()) && own == perm
        };
        let is_layer =
            |Named { named, .. }: &&Named| named.steps == 1 && named.turn.name == m.turn.name;
        let named = self.named.iter().rfind(is_exact).or(self.named.iter().rfind(is_layer));
        let half = self.half.filter(|_| m.turn.reduce(m.steps).abs() > 1);
        let usual = u8::from(!self.counts_slashes || m.turn.name == SLASH);
        named.map(|named| named.cost).or(half).or(self.other).unwrap_or(usual)
    }

    /// The items of the list that name no move.
    pub fn general_items(&self) -> impl Iterator<Item = String> {
        let items = [("half", self.half), ("other", self.other)].into_iter();
        items.filter_map(|(name, cost)| Some(format!("{name}={}", cost?)))
    }

    /// Whether the list names some move. If not, holding the puzzle another way changes no cost.
    pub fn names_moves(&self) -> bool {
        !self.named.is_empty()
    }

    /// Refuses a name that is none of `moves`. A list may have such names where a step inherits it.
    pub fn refuse_strangers(&self, puzzle: &Puzzle, moves: &[Move]) -> Result<(), PuzzleError> {
        let is_known = |Named { named, perm, .. }: &&Named| {
            named.steps == 1 && moves.iter().any(|m| m.turn.name == named.turn.name)
                || moves.iter().any(|m| m.perm(puzzle) == *perm)
        };
        let Some(stranger) = self.named.iter().find(|named| !is_known(named)) else {
            return Ok(());
        };
        let name = excerpt(&stranger.named.as_item(puzzle));
        Err(refusal(format!("{name} is not one of the moves, which `describe` lists")))
    }
}
