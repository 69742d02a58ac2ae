//! The flags that ask for a list of solutions, and printing one as it is found.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use twistbase::frontend::with;
use twistbase::{Answer, Error, Query, Solver, State};

use super::failure::{Failure, Result};
use super::ui::Ui;
use super::{answer, signals};

/// The message for a list that was ended because of its size.
pub const TOO_MANY: &str = "The list is too long to hold, so it ends early. Ask for less with \
                            --slack, --max-length or --limit.";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Order {
    /// The shortest first
    Length,
    /// The easiest to turn first, by a rough cost of its turns and regrips
    Ease,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// List every optimal solution, as --slack 0 does
    #[arg(long)]
    all: bool,
    /// List every solution that is at most K moves longer than the shortest
    #[arg(long, value_name = "K")]
    slack: Option<usize>,
    /// List every solution of at most N moves
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "slack", "max_length"])]
    up_to: Option<usize>,
    /// Of two solutions that differ only in the direction of the last move, give the clockwise one
    #[arg(long)]
    no_twins: bool,
    /// End the list after N solutions. By itself, list the N shortest
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Give no solution of more than N moves
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// A turn of these moves, such as U or U,D, is free before and after a solution, in brackets
    #[arg(long, value_name = "MOVES")]
    pub adjust: Option<String>,
    /// The order of a list [default: length]
    #[arg(long)]
    sort: Option<Order>,
    /// Other costs for --sort ease, such as F=20,B=40,half=0,regrip=30
    #[arg(long, value_name = "LIST")]
    weights: Option<String>,
}

impl ListArgs {
    pub fn is_list(&self) -> bool {
        self.all || self.slack.is_some() || self.limit.is_some() || self.up_to.is_some()
    }

    /// Makes `--max-length` by itself ask for all solutions up to that length.
    pub fn list_up_to_the_max_length(&mut self) {
        if !self.is_list() {
            self.up_to = self.max_length;
        }
    }

    pub fn query(&self) -> Result<Query> {
        let query = with(Query::new(), self.slack.or(self.all.then_some(0)), Query::slack);
        let query = with(query, self.limit.map(NonZeroUsize::get), Query::limit);
        let query = with(query, self.max_length, Query::max_length);
        let query = with(query, self.up_to, Query::up_to);
        let query = if self.no_twins { query.without_twins() } else { query };
        let query = with(query, self.adjust.as_deref(), Query::adjust);
        match (self.sort, &self.weights) {
            (Some(Order::Ease), weights) => Ok(query.by_ease(weights.as_deref().unwrap_or(""))),
            (_, Some(_)) => Err(Failure::usage("--weights changes nothing without --sort ease")),
            (_, None) => Ok(query),
        }
    }
}

/// Prints the solutions of `state` as they are found. The answer has only the first.
pub fn stream(
    solver: &Solver,
    state: &State,
    query: &Query,
    ui: &Ui,
) -> Result<std::result::Result<Answer, Error>> {
    let (mut printed, mut is_proven) = (Ok(()), None);
    let answer = signals::stoppable(|| {
        solver.list(state, query, |solutions| {
            let mut out = String::new();
            let is_proven = *is_proven.get_or_insert_with(|| answer::are_proven(solutions));
            answer::write_solutions(solutions, is_proven, &mut out);
            printed = ui.print(&out);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    printed.map(|()| answer)
}
