//! A puzzle as text, so that another process can make the same one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::error::{Cause, Error, ErrorKind};
use super::puzzle::{Parts, Puzzle};
use crate::catalog::Recipe;
use crate::space::Space;
use crate::store::Subject;

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    recipe: Cow<'a, Recipe>,
    own_steps: Cow<'a, str>,
    /// Only a table's puzzle has this. An earlier release may have read its recipe in another way,
    /// and the space tells which.
    space: Option<Cow<'a, Space>>,
}

impl Puzzle {
    /// All that [`Puzzle::from_json`] needs to make this puzzle again. A definition is written out,
    /// so its file need not be there then.
    pub fn to_json(&self) -> String {
        let saved = Saved {
            recipe: Cow::Borrowed(&self.parts.subject.recipe),
            own_steps: Cow::Borrowed(&self.parts.own_steps),
            space: self.parts.is_stored.then(|| Cow::Borrowed(self.task().space())),
        };
        serde_json::to_string(&saved).expect("a recipe and a space are plain data")
    }

    /// The puzzle that [`Puzzle::to_json`] has written, in this release.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let saved: Saved = serde_json::from_str(json).map_err(|why| {
            Error::new(ErrorKind::Input, format!("the text is no saved puzzle: {why}"))
        })?;
        let task = match &saved.space {
            Some(space) => saved.recipe.stored_task(space),
            None => saved.recipe.task(),
        };
        let subject = Subject {
            task: task.map_err(Cause::public)?.into(),
            recipe: saved.recipe.into_owned().into(),
            label: String::new(),
        };
        let (own_steps, is_stored) = (saved.own_steps.into(), saved.space.is_some());
        Ok(Puzzle::new(Parts { subject, own_steps, files: [].into(), is_stored }))
    }
}
