//! A phase of a pass as permutations and lists of stickers, before any table is made.

use std::sync::Arc;

use super::inner_cube::Cube;
use crate::coord::{PhaseMoves, Spec, Subset};
use crate::group::{Perm, Point};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::solve::phases::chain::Phase;
use crate::solve::phases::coordinates;
use crate::solve::phases::file::PhaseText;
use crate::solve::phases::passes::{BeamText, ScoreText};
use crate::solve::phases::real_puzzle::{RealPuzzle, Word};
use crate::solve::phases::views::View;
use crate::store::Subject;

/// The most scores of a phase.
const MAX_SCORES: usize = 32;

/// A small cube, under the name that its tables are stored by.
pub struct SmallCube {
    pub cube: Cube,
    pub subject: Subject,
}

/// How a score is worked out from its coordinates.
#[derive(Clone)]
pub enum Kind {
    /// By a table, whose goals these moves make of all coordinates together, if there are any.
    Table { joint_moves: Vec<usize> },
    /// By counting the neighbours that two subsets differ in. Each is a bit of the first and of the second.
    Differences { neighbours: Vec<[usize; 2]> },
}

#[derive(Clone)]
pub struct Score {
    pub kind: Kind,
    pub specs: Vec<Spec>,
    /// The phase's moves, and those that lead to each coordinate's own goals.
    pub moves: PhaseMoves,
    pub weight: u32,
}

/// Moves that are made before the scramble, so that pieces stand in for others.
#[derive(Clone)]
pub struct Labelling {
    pub perm: Perm,
    pub word: Word,
}

#[derive(Clone)]
pub struct BeamPhase {
    /// Its number among the phases of all passes, from 0.
    pub number: usize,
    name: Option<String>,
    pub small: Arc<SmallCube>,
    pub moves: Vec<Perm>,
    /// The number of each of those among the small cube's moves.
    pub turns: Vec<usize>,
    /// The sequences that relabel its pieces.
    pub relabel: Vec<Labelling>,
    pub scores: Vec<Score>,
    large_scores: Vec<Score>,
    /// The views of the large cube, the plain one first. Empty if it goes on in the view before it.
    pub views: Vec<View>,
    pub share: usize,
    pub is_balanced: bool,
}

fn field(name: &str, why: impl std::fmt::Display) -> PhaseFault {
    PhaseFault::Field(format!("{name}: {why}"))
}

/// The labelling that `sequence` makes.
fn labelling(puzzle: &RealPuzzle, sequence: &str) -> Result<Labelling, PhaseFault> {
    let turns = puzzle.task.turns_of(sequence).map_err(|why| field("relabel", why))?;
    let mut phase = Phase::default();
    phase.add(puzzle, &turns)?;
    let only = phase.moves.pop().zip(phase.words.pop());
    let (perm, word) = only.ok_or(field("relabel", "a sequence must change something"))?;
    Ok(Labelling { perm, word })
}

impl Score {
    fn read(
        cube: &Cube,
        moves: &[Perm],
        text: &ScoreText,
        phase: &BeamText,
    ) -> Result<Self, PhaseFault> {
        let puzzle = &*cube.puzzle;
        let goal_moves = match text.goal_moves.as_ref().or(phase.goal_moves.as_ref()) {
            Some(list) => {
                vec![puzzle.task.powers_of(list).map_err(|why| field("goal-moves", why))?]
            }
            None => Vec::new(),
        };
        let with_goals = PhaseMoves::new(&puzzle.space.slots, moves, goal_moves);
        let goal_moves = with_goals.goal_moves.concat();
        let plain = PhaseMoves::new(&puzzle.space.slots, moves, Vec::new());
        let named = |lists: &[String]| -> Result<Vec<Spec>, PhaseFault> {
            lists.iter().map(|list| coordinates::named(puzzle, list, &with_goals)).collect()
        };
        let weight = text.weight.map_or(1, |weight| weight.get().into());
        match (&text.table, &text.alike, &text.differences) {
            (Some(lists), None, None) => {
                let mut specs = named(lists)?;
                if let [spec] | [spec, _] = &mut specs[..] {
                    *spec = coordinates::as_subset(spec, &with_goals).unwrap_or(spec.clone());
                }
                let kind = Kind::Table { joint_moves: Vec::new() };
                Ok(Self { kind, specs, moves: with_goals, weight })
            }
            (None, Some(lists), None) => {
                let numbers = goal_moves.iter().map(|goal| moves.iter().position(|m| m == goal));
                let joint_moves = numbers.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty());
                let why = "it needs goal-moves that are all among the phase's moves";
                let kind = Kind::Table { joint_moves: joint_moves.ok_or(field("alike", why))? };
                Ok(Self { kind, specs: named(lists)?, moves: plain, weight })
            }
            (None, None, Some(lists)) => {
                let why = "it needs two sets of alike pieces, in orbits of at most 24 that lie \
                           side by side";
                let differences = Self::differences(cube, &named(lists)?, plain, weight);
                differences.ok_or(field("differences", why))
            }
            _ => Err(field("scores", "each needs just one of table, alike and differences")),
        }
    }

    fn differences(cube: &Cube, specs: &[Spec], moves: PhaseMoves, weight: u32) -> Option<Self> {
        let (mut subsets, mut places) = (Vec::new(), Vec::new());
        for spec in specs {
            let Spec::Places { sets } = spec else { return None };
            let [set] = &sets[..] else { return None };
            // The set may have further alike pieces in other orbits.
            let is_in_orbit = |home: &Point| set.slots.contains(&moves.space.slot_of(*home));
            let homes = Vec::from_iter(set.homes.iter().copied().filter(is_in_orbit));
            Subset::new(&homes, &moves)?;
            places.push(Subset::places(&homes, moves.moves())?);
            subsets.push(Spec::Subset { homes });
        }
        let neighbours = cube.neighbours(&places[0], &places[1]);
        if !(1..=u64::BITS as usize).contains(&neighbours.len()) {
            return None;
        }
        Some(Self { kind: Kind::Differences { neighbours }, specs: subsets, moves, weight })
    }
}

/// The views that `text` asks for. Colours can be changed only where the cube is solved held any way.
fn views(large: &RealPuzzle, text: &BeamText) -> Result<Vec<View>, PhaseFault> {
    if text.views.is_empty() && text.colours.is_empty() {
        return Ok(Vec::new());
    }
    let symmetry = |name: &str, sequence: &String| {
        let turns = large.task.turns_of(sequence).map_err(|why| field(name, why))?;
        let mut rotation = Perm::identity(large.space.degree());
        turns.iter().for_each(|turn| rotation.apply(turn));
        let number = large.symmetries.iter().position(|s| s.perm == rotation);
        number.ok_or(field(name, "each must be a rotation, such as `x` or `y z`"))
    };
    let mut symmetries = vec![0];
    for sequence in &text.views {
        symmetries.push(symmetry("views", sequence)? as u16);
    }
    let mut rotations = vec![0];
    for sequence in &text.colours {
        let rotation = &large.symmetries[symmetry("colours", sequence)?].perm;
        rotations.extend(large.rotations.iter().position(|r| r == rotation).map(|r| r as u16));
    }
    let mut views = Vec::new();
    for rotation in rotations {
        views.extend(symmetries.iter().map(|&symmetry| View {
            rotation,
            symmetry,
            inverts: false,
        }));
    }
    Ok(views)
}

impl BeamPhase {
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("phase {}", self.number + 1))
    }

    /// The phase with its large scores, if it has any.
    pub fn enlarged(&self) -> Option<Self> {
        if self.large_scores.is_empty() {
            return None;
        }
        Some(Self { scores: self.large_scores.clone(), large_scores: Vec::new(), ..self.clone() })
    }

    pub fn fault(&self, fault: PhaseFault) -> ChainError {
        ChainError::Phase { number: self.number + 1, name: self.name.clone(), fault }
    }

    pub fn read(
        text: &BeamText,
        number: usize,
        small: Arc<SmallCube>,
        large: &RealPuzzle,
    ) -> Result<Self, PhaseFault> {
        let puzzle = &*small.cube.puzzle;
        let only_moves = PhaseText { moves: text.moves.clone(), ..PhaseText::default() };
        let Phase { moves, words, .. } = Phase::read(puzzle, &only_moves)?;
        if !(1..=MAX_SCORES).contains(&text.scores.len()) || text.large_scores.len() > MAX_SCORES {
            return Err(field("scores", format!("there must be from 1 to {MAX_SCORES}")));
        }
        let scores = |texts: &[ScoreText]| -> Result<Vec<Score>, PhaseFault> {
            texts.iter().map(|score| Score::read(&small.cube, &moves, score, text)).collect()
        };
        let relabel = text.relabel.iter().map(|sequence| labelling(puzzle, sequence));
        Ok(Self {
            number,
            name: text.name.clone(),
            scores: scores(&text.scores)?,
            large_scores: scores(&text.large_scores)?,
            views: views(large, text)?,
            share: text.share.map_or(1, |share| share.get().into()),
            is_balanced: text.balance,
            turns: words.concat(),
            relabel: relabel.collect::<Result<_, _>>()?,
            moves,
            small,
        })
    }
}
