//! `twistbase solve`: shortest solutions, from a complete table or by search.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::answer::Answer;
use super::arguments::{PositionArgs, TableArgs, seconds, size};
use super::{Failure, Result, Ui, interrupt, text};
use crate::catalog::Recipe;
use crate::group::Perm;
use crate::puzzle::{Held, PuzzleError, Task};
use crate::solve::cube3::{self, Heuristic, Method, Search};
use crate::solve::{Limits, Outcome, Searcher, SolveError, Supply, all_solutions};
use crate::table::{self, Cache, Key, Table, TableError};
use crate::{draw, notation, sys};

/// The largest file of positions.
const MAX_INPUT: u64 = 1 << 30;
/// How many positions one task descends, and how many are done before any is printed.
const TASK: usize = 128;
const ROUND: usize = 1 << 15;

#[derive(Clone, Copy, clap::ValueEnum)]
enum HeuristicName {
    /// A complete table if one fits, and otherwise the best pattern databases
    Auto,
    /// For the 3x3x3: tables of the corners and of two sets of edges
    Korf,
    /// For the 3x3x3: the pieces' summed distances from home
    Manhattan,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SearchName {
    Ida,
    /// For the 3x3x3: best first, within --memory
    Astar,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recipe: TableArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// A file with a scramble or a state on each line, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scramble", "state"])]
    #[arg(required_unless_present_any = ["scramble", "state"])]
    input: Option<PathBuf>,
    /// Use this table, plain or packed, and not the table folder
    #[arg(long, value_name = "FILE", conflicts_with = "heuristic")]
    table: Option<PathBuf>,
    /// List every optimal solution
    #[arg(long)]
    all: bool,
    /// The most memory for generating a table, or for pattern databases
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// Give up the search for a position after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Where lower bounds come from
    #[arg(long, default_value = "auto")]
    heuristic: HeuristicName,
    /// How the tree is searched
    #[arg(long, default_value = "ida")]
    search: SearchName,
    /// Draw the solution step by step
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    svg: Option<PathBuf>,
}

/// A position that is fit to solve, or why it is not.
type Read = std::result::Result<(Held, Perm), PuzzleError>;

/// One run of the command.
struct Session<'a> {
    args: &'a Args,
    ui: &'a Ui,
    task: &'a Task,
    /// The positions that are still to be answered, each with its line.
    records: &'a [(usize, &'a str)],
    /// The position on the command line, which stands for the only record.
    single: Option<Held>,
    has_failed: bool,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let recipe = args.recipe.recipe(args.position.state.as_deref(), ui)?;
    let task = recipe.task()?;
    if args.svg.is_some() && task.puzzle().model.net().is_none() {
        return Err(Failure::message("--svg draws only the built-in puzzles"));
    }
    let input =
        args.input.as_deref().map(|path| notation::read_file(path, MAX_INPUT)).transpose()?;
    let records = input.as_deref().map_or(vec![(1, "")], notation::records);
    let mut session = Session {
        args: &args,
        ui,
        task: &task,
        records: &records,
        single: None,
        has_failed: false,
    };
    // A bad position is refused before any table is built for it.
    match args
        .position
        .read(&task)?
        .map(|held| held.and_then(|held| task.state(&held).map(|_| held)))
    {
        Some(Err(error)) => session.report(&[Answer::refusal(error)])?,
        held => session.single = held.transpose()?,
    }
    if !session.records.is_empty() {
        session.solve(&recipe)?;
    }
    if session.has_failed { Err(Failure::Reported) } else { Ok(()) }
}

impl Session<'_> {
    fn solve(&mut self, recipe: &Recipe) -> Result {
        let (args, task, progress) = (self.args, self.task, self.ui.progress());
        let method = Method {
            heuristic: [Heuristic::Auto, Heuristic::Korf, Heuristic::Manhattan]
                [args.heuristic as usize],
            search: [Search::Ida, Search::Astar][args.search as usize],
        };
        if let Some(path) = &args.table {
            let mut table = Table::open(path)?;
            if !table.header().is_exact() {
                return self.search(Searcher::Cube(
                    cube3::Solver::with_table(task, &table, method.search, progress)?.into(),
                ));
            }
            table.check_serves(recipe, task.space())?;
            return self.descend(&mut table)?;
        }
        let (cache, options) = (
            Cache::standard()?,
            table::Options { memory: args.memory, ..table::Options::default() },
        );
        let supply = match method == Method::default() {
            true => Supply::find(recipe, task, &cache, &options, args.time_limit)?,
            false => Supply::None,
        };
        if matches!(supply, Supply::None) {
            return self.search(Searcher::new(task, &cache, method, args.memory, progress)?);
        }
        let key = Key::complete(recipe, task.space());
        cache
            .obtain(&key, &options, &|| supply.index(task), progress, |table| self.descend(table))?
            .1
    }

    fn read(&self, text: &str) -> Read {
        let held = self.single.clone().map_or_else(|| self.task.read(text), Ok)?;
        self.task.state(&held).map(|state| (held, state))
    }

    fn limits<'a>(&self, stop: &'a AtomicBool) -> Limits<'a> {
        let deadline = self.args.time_limit.map(|limit| Instant::now() + limit);
        Limits { deadline, stop, memory: self.args.memory, all: self.args.all }
    }

    /// Answers the remaining records from `table`. If that turns out to be damaged, no answer from
    /// the round that showed it has been printed.
    fn descend(&mut self, table: &mut Table) -> std::result::Result<Result, TableError> {
        table.expect(self.records.len() as u64 * 40, self.ui.progress())?;
        self.ui.progress().begin("solving", self.records.len() as u64, "positions");
        while !self.records.is_empty() {
            let round =
                &self.records[..self.records.len().min(if self.args.all { TASK } else { ROUND })];
            let tasks = round
                .par_chunks(if self.args.all { 1 } else { TASK })
                .map(|records| self.descend_each(table, records));
            for answers in tasks.collect::<std::result::Result<Vec<_>, _>>()? {
                if let Err(failure) = self.report(&answers) {
                    return Ok(Err(failure));
                }
            }
            self.ui.progress().advance(round.len() as u64);
        }
        Ok(Ok(()))
    }

    fn descend_each(
        &self,
        table: &Table,
        records: &[(usize, &str)],
    ) -> std::result::Result<Vec<Answer>, TableError> {
        let ranked = |(held, state): (Held, Perm)| {
            table.index().entry(&state).map(|_| (held, state)).ok_or(PuzzleError::Unreachable)
        };
        let reads: Vec<Read> =
            records.iter().map(|(_, text)| self.read(text).and_then(ranked)).collect();
        let states: Vec<&Perm> = reads.iter().flatten().map(|(_, state)| state).collect();
        let outcomes: Vec<Outcome> = match self.args.all {
            true => {
                let list = |state: &&Perm| {
                    all_solutions(table, self.task, state, &self.limits(Limits::none().stop))
                };
                states.iter().map(list).collect::<std::result::Result<_, _>>()?
            }
            false => table
                .descend_each(&states)?
                .into_iter()
                .map(|moves| Outcome::optimal(vec![moves], 0))
                .collect(),
        };
        let mut outcomes = outcomes.into_iter();
        let answer = |read: Read| {
            Answer::new(self.task, &read?.0, &outcomes.next().unwrap_or_default(), self.args.all)
        };
        Ok(reads
            .into_iter()
            .map(answer)
            .map(|answer| answer.unwrap_or_else(Answer::refusal))
            .collect())
    }

    fn search(&mut self, mut searcher: Searcher) -> Result {
        interrupt::stoppable(|stop| {
            while let Some((_, text)) = self.records.first() {
                let answer = self.read(text).map_err(SolveError::from).and_then(|(held, state)| {
                    let outcome = searcher.solve(&state, &self.limits(stop), self.ui.progress())?;
                    Ok(Answer::new(self.task, &held, &outcome, self.args.all)?)
                });
                self.ui.progress().end();
                self.report(&[answer.unwrap_or_else(Answer::refusal)])?;
                if stop.load(Ordering::Relaxed) && !self.records.is_empty() {
                    return Err(Failure::message(format!(
                        "interrupted with {} positions left",
                        self.records.len()
                    )));
                }
            }
            Ok(())
        })
    }

    /// Prints the answers to the next records.
    fn report(&mut self, answers: &[Answer]) -> Result {
        let (ui, mut out, is_single) = (self.ui, Vec::new(), self.args.input.is_none());
        for (answer, &(line, _)) in answers.iter().zip(self.records) {
            self.has_failed |= answer.solution.is_none();
            let Some(error) = &answer.error else {
                answer.write(ui.json, &mut out);
                out.extend((self.args.all && !is_single && !ui.json).then_some(b'\n'));
                continue;
            };
            ui.error(if is_single { error.clone() } else { format!("line {line}: {error}") });
            if ui.json || !is_single {
                let mut refusal = Answer::refusal(error);
                refusal.line = Some(line);
                refusal.write(ui.json, &mut out);
            }
        }
        self.records = &self.records[answers.len()..];
        ui.write(&out)?;
        if let (
            Some(held),
            [Answer { solution: Some(solution), length: Some(length), optimal, nodes, .. }],
        ) = (&self.single, answers)
        {
            let moves = if *length == 1 { "move" } else { "moves" };
            let optimal = if *optimal == Some(true) { "optimal" } else { "not proven optimal" };
            let nodes = nodes
                .map_or(String::new(), |nodes| format!("; {} nodes expanded", text::count(nodes)));
            ui.note(format!("{length} {moves}, {optimal}{nodes}."));
            self.args.svg.iter().try_for_each(|path| self.draw(held, solution, path))?;
        }
        Ok(())
    }

    fn draw(&self, held: &Held, solution: &str, path: &Path) -> Result {
        let puzzle = self.task.puzzle();
        let steps = puzzle.steps(held, solution)?.into_iter().zip(1..);
        let steps = steps.map(|((name, position), number)| (format!("{number}. {name}"), position));
        let frames = Vec::from_iter([("start".into(), (**held).clone())].into_iter().chain(steps));
        let svg = puzzle.model.net().map(|net| draw::net::svg(net, solution, &frames));
        Ok(sys::replace::write(path, svg.unwrap_or_default().as_bytes())?)
    }
}
