//! Why the 3x3x3 solver cannot answer.

use crate::catalog::RecipeError;
use crate::puzzle::Metric;
use crate::table::TableError;
use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "this search needs the whole 3x3x3 without --track, and moves that are face turns or the \
         slice moves of --metric stm or qstm"
    )]
    Unsupported,
    #[error(
        "--memory {} is too little: the smallest {kind} {}",
        text::bytes(*.given),
        text::bytes(*.least)
    )]
    TooLittleMemory { kind: &'static str, given: u64, least: u64 },
    #[error("the pattern database {label} has another layout than this version reads; remove it")]
    Layout { label: String },
    #[error(
        "the open list of A* is full at {} nodes. No solution has fewer than {lower_bound} moves. \
         Use --search ida, which needs no list, or a larger --memory",
        text::count(*.nodes)
    )]
    OpenListFull { nodes: u64, lower_bound: usize },
    #[error("this table is not a pattern database of `twistbase generate 3x3x3 --memory SIZE`")]
    NotADatabase,
    #[error("this pattern database is for --metric {found}, and these moves need one for {needed}")]
    OtherMetric { found: Metric, needed: Metric },
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error(transparent)]
    Table(#[from] TableError),
}
