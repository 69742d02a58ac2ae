//! The subject of a table: its puzzle and options.

use std::sync::Arc;

use crate::catalog::Recipe;
use crate::puzzle::Task;
use crate::space::Space;

/// A puzzle with its options, and which of the tables of that space is meant.
#[derive(Clone)]
pub struct Subject {
    pub recipe: Arc<Recipe>,
    /// The recipe's task.
    pub task: Arc<Task>,
    /// Empty for the recipe's complete table, and otherwise the name of a pattern database.
    pub label: String,
}

impl Subject {
    pub fn space(&self) -> &Space {
        self.task.space()
    }
}
