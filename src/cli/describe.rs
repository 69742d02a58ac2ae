//! `twistbase describe`: a puzzle's states, pieces and moves, without any search.

use serde_json::{Value, json};

use twistbase::{Method, PieceSet, States, Step};

use super::arguments::TableArgs;
use super::failure::Result;
use super::report::number;
use super::text;
use super::ui::Ui;

/// How many sets and moves are listed for a person.
const LISTED: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    table: TableArgs,
    /// Only print this built-in method, as a file to edit
    #[arg(long, value_name = "NAME")]
    method: Option<String>,
}

fn shortened(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > LISTED {
        let more = format!("and {} more", items.len() - LISTED);
        items.splice(LISTED.., [more]);
    }
    items.join(separator)
}

/// A line for each name with the words about it. The first has the `heading`.
fn listing(heading: &str, items: &[(String, String)]) -> Vec<String> {
    let width = items.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let headings = std::iter::once(heading).chain(std::iter::repeat(""));
    let line =
        |(heading, (name, about)): (_, &(_, _))| format!("{heading:8}{name:width$}  {about}");
    headings.zip(items).map(line).collect()
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let (puzzle, _) = args.table.open(ui)?;
    if let Some(name) = &args.method {
        let method = puzzle.method(name)?;
        let object =
            json!({ "name": method.name(), "about": method.about(), "text": method.text() });
        return ui.report(object, method.text().trim_end());
    }
    let methods = puzzle.methods();
    let method = |method: &Method| json!({ "name": method.name(), "about": method.about() });
    let about = puzzle.describe(&ui.settings())?;
    let moves = Vec::from_iter(puzzle.moves().map(String::from));
    let set = |PieceSet { name, pieces, orientations, names, .. }: &PieceSet| json!({ "name": name, "pieces": pieces, "orientations": orientations, "names": names });
    let steps = puzzle.steps()?;
    let step = |Step { name, options, about, .. }: &Step| json!({ "name": name, "options": options, "about": about });
    let mut object = json!({
        "name": about.name,
        "states": null,
        "metric": about.metric,
        "moves": moves,
        "sets": Value::from_iter(about.sets.iter().map(set)),
        "steps": Value::from_iter(steps.iter().map(step)),
        "methods": Value::from_iter(methods.iter().map(method)),
    });
    let mut shown = moves.clone();
    if puzzle.has_costs() {
        object["costs"] = puzzle.costs().collect();
        for (name, cost) in shown.iter_mut().zip(puzzle.costs()) {
            if name.contains(' ') {
                *name = format!("({name})");
            }
            if cost != 1 {
                *name = format!("{name}={cost}");
            }
        }
    }
    let states = match about.states {
        States::Exact(states) => {
            object["states"] = number(states.clone());
            text::count(states)
        }
        States::AtMost { bound, reason } => {
            (object["states_at_most"], object["reason"]) = (number(bound.clone()), json!(reason));
            format!("at most {} ({reason})", text::count(bound))
        }
    };
    let set = |set: &PieceSet| format!("{} ({} × {})", set.name, set.pieces, set.orientations);
    let mut lines = vec![
        format!("puzzle  {puzzle}"),
        format!("states  {states}"),
        format!("sets    {}", shortened(about.sets.iter().map(set).collect(), ", ")),
        format!("moves   {} in {}: {}", moves.len(), about.metric, shortened(shown, " ")),
    ];
    let step = |step: &Step| {
        (step.name.clone(), if step.about.is_empty() { &step.options } else { &step.about }.clone())
    };
    lines.extend(listing("steps", &Vec::from_iter(steps.iter().map(step))));
    let method = |method: &Method| (method.name().into(), method.about().into());
    lines.extend(listing("methods", &Vec::from_iter(methods.iter().map(method))));
    ui.report(object, lines.join("\n"))
}
