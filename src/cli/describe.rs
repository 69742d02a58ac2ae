//! `twistbase describe`: a puzzle's states, pieces and moves, without any search.

use serde_json::{Value, json};

use super::arguments::TableArgs;
use super::report::number;
use super::{Result, Ui, text};
use crate::index::{self, Count};
use crate::puzzle::{Set, Task};

/// How many sets and moves are listed for a person.
const LISTED: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
}

fn shortened(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > LISTED {
        let more = format!("and {} more", items.len() - LISTED);
        items.splice(LISTED.., [more]);
    }
    items.join(separator)
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let recipe = args.table.recipe(None, ui)?;
    let task: Task = recipe.task()?;
    let puzzle = task.puzzle();
    ui.progress().begin("counting", 0, "states");
    let count = match &puzzle.states {
        Some(states) if !recipe.options.fixes_frame() => Count::Exact(states.clone()),
        _ => index::count(task.space()),
    };
    ui.progress().end();
    let moves: Vec<String> =
        (0..task.space().moves.len()).map(|turn| task.move_name(turn).into()).collect();
    let set = |set: &Set| json!({ "name": set.name, "pieces": set.slots, "orientations": set.sides, "names": set.slot_names });
    let mut object = json!({
        "name": puzzle.name,
        "states": null,
        "metric": recipe.options.metric,
        "moves": moves,
        "sets": Value::from_iter(puzzle.sets.iter().map(set)),
    });
    let states = match count {
        Count::Exact(states) => {
            object["states"] = number(states.clone());
            text::count(states)
        }
        Count::AtMost { bound, reason } => {
            (object["states_at_most"], object["reason"]) =
                (number(bound.clone()), reason.clone().into());
            format!("at most {} ({reason})", text::count(bound))
        }
    };
    let sets = puzzle
        .sets
        .iter()
        .map(|set| format!("{} ({} × {})", set.name.escape_debug(), set.slots, set.sides));
    let (sets, count) = (shortened(sets.collect(), ", "), moves.len());
    let moves = shortened(moves, " ");
    ui.report(
        object,
        format!(
            "puzzle  {recipe}\nstates  {states}\nsets    {sets}\nmoves   {count} in {}: {moves}",
            recipe.options.metric
        ),
    )
}
