//! Statistics: the lengths of the solutions of random states, and of all states of a set.

use std::fmt;

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::census::Census;
use super::error::{Cause, Error};
use super::method::MethodSolver;
use super::puzzle::{Puzzle, State};
use super::settings::{Query, Settings};
use super::sheets;
use super::solver::Solver;
use crate::draw::histogram;
use crate::progress::Progress;
use crate::puzzle::{Given, OptionName};
use crate::random::{Seed, Stream};
use crate::scramble::given;
use crate::solve::{Method, Request, SolveError};
use crate::text;

/// How many random states are drawn and solved at a time.
const ROUND: u64 = 256;

/// The most states of a set whose depths are looked up in a table.
const MAX_LOOKED_UP: usize = 1 << 21;

/// Which random states a survey solves. Each is as likely as any other.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sampling {
    count: u64,
    seed: Seed,
    given: Option<String>,
}

/// How many solutions have each length.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lengths(Vec<u64>);

/// The lengths of the solutions of random states. It displays as a histogram, after a line for each step.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// Those of the whole solutions.
    #[serde(flatten)]
    pub whole: Lengths,
    /// With a method, those of each step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<SurveyedStep>,
    /// How many further states had no solution within the limits. They are in no mean.
    pub unsolved: u64,
    /// Whether every solution is proven to be a shortest.
    pub optimal: bool,
}

/// One step of a method, in a [`Survey`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SurveyedStep {
    /// The name that the method gives it.
    pub name: String,
    /// The lengths of its solutions, with their free turns.
    #[serde(flatten)]
    pub lengths: Lengths,
    /// The mean number of free turns.
    pub free: f64,
}

impl Sampling {
    /// So many states. The same `seed` gives the same states, for every method of one puzzle. It is
    /// [`Seed::random`], or a `u64`.
    pub fn new(count: u64, seed: impl Into<Seed>) -> Self {
        Self { count, seed: seed.into(), given: None }
    }

    /// Only states in which these pieces are solved. `list` has the items of
    /// [`Spec::track`](crate::Spec::track).
    pub fn given(self, list: &str) -> Self {
        Self { given: Some(list.into()), ..self }
    }

    /// Gives its states to `solve`, a round at a time.
    fn each_round(
        &self,
        puzzle: &Puzzle,
        settings: &Settings,
        progress: &dyn Progress,
        mut solve: impl FnMut(&[State]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let task = puzzle.task();
        let given = match &self.given {
            Some(list) => puzzle.given(list, settings)?,
            None => Given::nothing(task).map_err(Cause::public)?,
        };
        let draw = |number: u64| {
            let drawn = given.random(task, &mut Stream::new(self.seed, number));
            puzzle.state(drawn.map(|selected| selected.held(task)))
        };
        progress.begin("solving random states", self.count, "states");
        let surveyed = (0..self.count).step_by(ROUND as usize).try_for_each(|first| {
            let numbers = first..self.count.min(first.saturating_add(ROUND));
            let states: Vec<State> = numbers.into_par_iter().map(draw).collect::<Result<_, _>>()?;
            solve(&states)?;
            progress.advance(states.len() as u64);
            SolveError::unless_cancelled(progress).map_err(Cause::public)
        });
        progress.end();
        surveyed
    }
}

impl Lengths {
    fn add(&mut self, length: usize, count: u64) {
        self.0.resize(self.0.len().max(length + 1), 0);
        self.0[length] += count;
    }

    /// How many have each length, from 0.
    pub fn counts(&self) -> &[u64] {
        &self.0
    }

    /// How many solutions there are.
    pub fn samples(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Their mean length, if there are any.
    pub fn mean(&self) -> Option<f64> {
        histogram::mean(&self.0)
    }

    /// The standard error of that mean, if there are at least two.
    pub fn error(&self) -> Option<f64> {
        let (samples, mean) = (self.samples() as f64, self.mean().filter(|_| self.samples() > 1)?);
        let square =
            |(length, &count): (usize, &u64)| count as f64 * (length as f64 - mean).powi(2);
        let variance = self.0.iter().enumerate().map(square).sum::<f64>() / (samples - 1.0);
        Some((variance / samples).sqrt())
    }
}

impl Serialize for Lengths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (samples, mean, error) = (self.samples(), self.mean(), self.error());
        serde_json::json!({ "samples": samples, "mean": mean, "error": error, "lengths": self.0 })
            .serialize(serializer)
    }
}

/// The mean and its error, as in `5.812 ± 0.018`.
impl fmt::Display for Lengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.mean(), self.error()) {
            (Some(mean), Some(error)) => write!(f, "{mean:.3} ± {error:.3}"),
            (Some(mean), None) => write!(f, "{mean:.3}"),
            (None, _) => f.write_str("unknown"),
        }
    }
}

impl Survey {
    /// The name and the lengths of each step, and last those of the whole.
    fn columns(&self) -> impl Iterator<Item = (&str, &Lengths)> + Clone {
        let steps = self.steps.iter().map(|step| (step.name.as_str(), &step.lengths));
        steps.chain([("whole", &self.whole)])
    }

    /// A row for each length, with a column for each step and one for the whole.
    pub fn csv(&self) -> String {
        let names = self.columns().map(|(name, _)| sheets::as_text(name));
        let heading = Vec::from_iter(std::iter::once("length".into()).chain(names));
        let row = |length: usize| {
            let counts = self.columns().map(|(_, own)| own.0.get(length).unwrap_or(&0).to_string());
            Vec::from_iter(std::iter::once(length.to_string()).chain(counts))
        };
        let rows = self.columns().map(|(_, lengths)| lengths.0.len()).max().unwrap_or(0);
        sheets::csv(std::iter::once(heading).chain((0..rows).map(row)))
    }

    /// A histogram for each step and one for the whole, as SVG.
    pub fn svg(&self, title: &str) -> String {
        let panels = self.columns().map(|(name, own)| (format!("{name}: {own}"), own.counts()));
        histogram::svg_of_lengths(title, &Vec::from_iter(panels))
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, (name, lengths)) in self.columns().enumerate() {
            write!(f, "{}: mean {lengths}", name.replace(char::is_control, " "))?;
            if let Some(step) = self.steps.get(number).filter(|step| step.free > 0.0) {
                write!(f, ", of which {:.3} are free turns", step.free)?;
            }
            writeln!(f, "\n{}\n", histogram::text_of_lengths(lengths.counts()))?;
        }
        let samples = text::count(self.whole.samples());
        write!(f, "The mean of {samples} random states is {} moves.", self.whole)?;
        if self.unsolved > 0 {
            write!(f, " {} more had no solution within the limits.", text::count(self.unsolved))?;
        }
        Ok(())
    }
}

impl Solver {
    /// Answers `query` about random states, and counts the lengths of their shortest answers.
    ///
    /// ```
    /// use twistbase::{Query, Sampling, Settings, Solver, Spec};
    ///
    /// let cross = Spec::builtin("3x3x3").step("cross").build()?;
    /// let solver = Solver::new(&cross, &Settings::default().without_folder())?;
    /// let lengths = solver.survey(&Sampling::new(1000, 1), &Query::new())?.whole;
    /// assert!((lengths.mean().unwrap() - 5.812).abs() < 4.0 * lengths.error().unwrap());
    /// # Ok::<(), twistbase::Error>(())
    /// ```
    pub fn survey(&self, sampling: &Sampling, query: &Query) -> Result<Survey, Error> {
        let mut survey = Survey { optimal: true, ..Survey::default() };
        let progress = self.settings.watcher_of(query);
        sampling.each_round(self.puzzle(), &self.settings, &progress, |states| {
            for answer in self.answers(states, query).flatten() {
                match answer?.shortest() {
                    Some(solution) => {
                        survey.whole.add(solution.depth, 1);
                        survey.optimal &= solution.optimal;
                    }
                    None => survey.unsolved += 1,
                }
            }
            Ok(())
        })?;
        Ok(survey)
    }

    /// Counts the states at each depth among those in which the pieces of `list` are solved. They are
    /// looked up in the complete table if there is one, and otherwise solved as a set of cases.
    pub fn count_given(&self, list: &str) -> Result<Census, Error> {
        let (puzzle, progress) = (self.puzzle(), &*self.settings.watcher());
        let given = puzzle.given(list, &self.settings)?;
        let all =
            given::list(puzzle.task(), &given, MAX_LOOKED_UP, progress).map_err(Cause::public)?;
        let all = all.ok_or_else(|| {
            let most = text::count(MAX_LOOKED_UP);
            let why = format!(
                "it selects more than {most} states. Give more pieces, or survey some of them"
            );
            Error::about(OptionName::Given, why)
        })?;
        let looked_up = self.inner.with_table(progress, |descent| {
            descent.expect(all.len() as u64, Request::default(), progress)?;
            let depths = all.par_chunks(ROUND as usize).map(|some| {
                let states = Vec::from_iter(some.iter().map(|selected| &selected.state));
                Ok(Vec::from_iter(descent.shortest(&states)?.iter().map(|s| descent.cost_of(s))))
            });
            depths.collect::<Result<Vec<_>, SolveError>>()
        });
        let mut depths = Lengths::default();
        if let Some(found) = looked_up.map_err(Cause::public)? {
            found.into_iter().flatten().for_each(|depth| depths.add(depth, 1));
        } else {
            drop(all);
            let cases = puzzle.cases(list, None, &self.settings)?;
            let answers = cases.solve(self, &Query::new())?;
            if !answers.iter().all(|answer| answer.complete) {
                let why = "the depth of some of its states could not be proven";
                return Err(Error::about(OptionName::Given, why));
            }
            cases.lengths(&answers).iter().for_each(|tally| depths.add(tally.length, tally.states));
        }
        Ok(Census::of_all(depths.0))
    }
}

impl MethodSolver {
    /// Solves random states as `query` asks, and counts the lengths of each step and of the whole.
    pub fn survey(&self, sampling: &Sampling, query: &Query) -> Result<Survey, Error> {
        let named = |name: &String| SurveyedStep { name: name.clone(), ..SurveyedStep::default() };
        let steps = self.inner.steps().iter().map(|step| named(&step.name)).collect();
        let mut survey = Survey { steps, ..Survey::default() };
        let progress = self.settings.watcher_of(query);
        self.prepare(query)?;
        sampling.each_round(self.puzzle(), &self.settings, &progress, |states| {
            for solutions in self.solve_each(states, query) {
                let solutions = solutions?;
                let Some(best) = solutions.first() else {
                    survey.unsolved += 1;
                    continue;
                };
                survey.whole.add(best.cost.unwrap_or(best.length), 1);
                for (surveyed, step) in survey.steps.iter_mut().zip(&best.steps) {
                    surveyed.lengths.add(step.cost.unwrap_or(step.length), 1);
                    surveyed.free += step.free as f64;
                }
            }
            Ok(())
        })?;
        let samples = survey.whole.samples().max(1) as f64;
        survey.steps.iter_mut().for_each(|step| step.free /= samples);
        Ok(survey)
    }
}
