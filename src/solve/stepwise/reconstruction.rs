//! A method's solution as people write it: a line for each step, and then the whole.

use std::fmt;

use serde::Serialize;

use super::node::{Node, Part, View};
use super::prepared::Stepwise;
use super::step::Mark;
use crate::group::Perm;
use crate::puzzle::{Held, PuzzleError, Side, with_brackets};
use crate::solve::chain_error::PhaseFault;
use crate::solve::error::Result;

/// A solution by a method, step by step. It has been replayed on the puzzle, and it displays as a line
/// for each step and one for the whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reconstruction {
    /// The whole, as plain moves after cancelling. If only a part of the puzzle is solved, moves on
    /// the inverse stay in their brackets.
    #[serde(rename = "solution")]
    pub moves: String,
    /// How many those are.
    pub length: usize,
    /// What they cost, if the puzzle has costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<usize>,
    /// The steps, in order.
    pub steps: Vec<SolvedStep>,
    /// If the method ends before the puzzle is solved, the cycles that are left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<String>,
}

/// One step of a [`Reconstruction`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SolvedStep {
    /// The name that the method gives it.
    pub name: String,
    /// Its slot, face or axis as the puzzle is held, such as `FR`, `D` or `F/B`, if it had a choice or
    /// is the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<String>,
    /// Its moves. Those on the inverse are last, in brackets.
    pub moves: String,
    /// How many those are.
    pub length: usize,
    /// What they cost, if the puzzle has costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<usize>,
    /// How many of them are free turns, which count neither when a shortest solution is chosen nor
    /// against the step's limit.
    pub free: usize,
}

/// A solution in real turns.
pub struct Whole {
    parts: Vec<Part>,
    /// Its turns after cancelling, on the scramble and on its inverse. The second are part of the first
    /// if it solves the whole puzzle.
    normal: Vec<usize>,
    inverse: Vec<usize>,
    /// The length of those, which with costs is their cost, and the cost of the steps before cancelling.
    pub length: usize,
    pub cost: usize,
    /// Wholes that have one key count as one.
    pub key: Vec<usize>,
}

impl Stepwise {
    /// The length of the turns on two sides, and their cost if the puzzle has costs.
    fn measure(&self, normal: &[usize], inverse: &[usize]) -> (usize, Option<usize>) {
        let (task, alphabet) = (&self.subject.task, &self.alphabet);
        let cost = alphabet.cost(normal) + alphabet.cost(inverse);
        let length = task.length(alphabet.length(normal) + alphabet.length(inverse), cost);
        (length, task.has_costs().then_some(cost))
    }

    /// The solution that has led to the `last` node.
    pub(super) fn whole(&self, last: &Node) -> Result<Whole> {
        let alphabet = &self.alphabet;
        let nodes = std::iter::successors(Some(last), |node| node.before.as_deref());
        let mut parts = Vec::from_iter(nodes.take(last.steps).map(|node| node.part.clone()));
        parts.reverse();
        let mut normal = Vec::from_iter(parts.iter().flat_map(|part| part.normal.iter().copied()));
        let mut inverse =
            Vec::from_iter(parts.iter().flat_map(|part| part.inverse.iter().copied()));
        if !self.file.partial && !self.subject.task.is_step() {
            let view = last.part.view;
            let View { colours, hands } =
                if last.side == Side::Normal { view } else { view.of_inverse() };
            // The puzzle ends solved but for a rotation, which renames the moves that are undone.
            let undone =
                alphabet.undo(&inverse, alphabet.product(hands, alphabet.inverse(colours)));
            let why = "a move on the inverse has no name when the puzzle is held this way";
            normal.extend(undone.ok_or_else(|| PuzzleError::Unwritable(why.into()))?);
            inverse.clear();
        }
        let (normal, inverse) = (alphabet.cancel(&normal), alphabet.cancel(&inverse));
        let (length, cost) = self.measure(&normal, &inverse);
        Ok(Whole {
            length: cost.unwrap_or(length),
            cost: last.cost,
            key: [alphabet.key(&normal), vec![usize::MAX], alphabet.key(&inverse)].concat(),
            parts,
            normal,
            inverse,
        })
    }

    /// The name of the slot, face or axis that `mark` stands for in `view`.
    fn name_of(&self, mark: &Mark, view: View) -> Option<String> {
        let (task, back) = (&self.subject.task, self.alphabet.inverse(view.hands));
        match mark {
            Mark::Piece(point) => {
                let place = usize::from(self.alphabet.rotation(back)[*point]);
                Some(task.puzzle().slot_name(task.puzzle().slots()[place].into()))
            }
            Mark::Faces(points) => task.face_names(points, self.alphabet.rotation(view.hands)),
            Mark::Rotation if back != 0 => Some(task.rotations_to(back)),
            Mark::Rotation | Mark::Nothing => None,
        }
    }

    /// Writes `whole`, and replays what is written on `held`.
    pub(super) fn reconstruct(&self, held: &Held, whole: &Whole) -> Result<Reconstruction> {
        let (task, alphabet) = (&*self.subject.task, &self.alphabet);
        let (mut steps, mut variant) = (Vec::new(), 0);
        for (step, part) in self.steps.iter().zip(&whole.parts) {
            let (length, cost) = self.measure(&part.normal, &part.inverse);
            steps.push(SolvedStep {
                name: step.name.clone(),
                choice: self.name_of(&step.choices[variant][part.choice].mark, part.view),
                moves: with_brackets(&alphabet.write(&part.normal), &alphabet.write(&part.inverse)),
                length,
                cost,
                free: part.free,
            });
            variant = part.variant;
        }
        let (mut normal, inverse) = (alphabet.write(&whole.normal), alphabet.write(&whole.inverse));
        let premoves: Perm = task.puzzle().read_scramble(&inverse)?.perm().inverse();
        let end = task.apply(&held.after_premoves(&premoves), &normal)?;
        let (mut length, mut cost) = self.measure(&whole.normal, &whole.inverse);
        let mut left = None;
        match task.spell(&end, &[]) {
            Ok((_, 0)) => {}
            Ok((moves, turns)) => {
                normal = format!("{normal} {moves}").trim_start().into();
                length += turns;
                cost = cost.map(|cost| cost + turns);
                steps.push(SolvedStep {
                    name: "tips".into(),
                    choice: None,
                    moves,
                    length: turns,
                    cost: cost.map(|_| turns),
                    free: 0,
                });
            }
            Err(_) if self.file.partial => left = Some(task.puzzle().write_cycles(&end)),
            Err(_) => {
                return Err(self.file.fault(self.steps.len() - 1, PhaseFault::EndsEarly).into());
            }
        }
        Ok(Reconstruction { moves: with_brackets(&normal, &inverse), length, cost, steps, left })
    }
}

impl SolvedStep {
    /// Its name, and its choice if it has one: `pair 2 (FL)`.
    pub fn title(&self) -> String {
        match &self.choice {
            Some(choice) => format!("{} ({choice})", self.name),
            None => self.name.clone(),
        }
    }
}

/// All but the moves is a comment. After each step come its moves and those so far, as in `4/11`.
impl fmt::Display for Reconstruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = |step: &SolvedStep| step.title().replace(char::is_control, " ");
        let widest = |text: &dyn Fn(&SolvedStep) -> String| {
            self.steps.iter().map(|step| text(step).chars().count()).max().unwrap_or(0).min(200)
        };
        let (moves, titles) = (widest(&|step| step.moves.clone()), widest(&title));
        let mut count = 0;
        for step in &self.steps {
            count += step.length;
            writeln!(
                f,
                "{:moves$}  // {:titles$}  {:>2}/{count}",
                step.moves,
                title(step),
                step.length
            )?;
        }
        let unit = if self.length == 1 { "move" } else { "moves" };
        write!(f, "{}  // {} {unit} in all", self.moves, self.length)?;
        if let Some(cost) = self.cost.filter(|&cost| cost != self.length) {
            write!(f, ", at a cost of {cost}")?;
        }
        self.left.iter().try_for_each(|left| write!(f, "; {left}"))
    }
}
