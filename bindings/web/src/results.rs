//! What the library returns, as the plain objects that `lib/types.ts` describes.

use serde_json::{Value, json};
use twistbase::frontend::{Painting, Sticker};
use twistbase::{
    Answer, Census, Description, Metric, Plan, Position, Reconstruction, Scramble, States, Step,
    Survey, TableInfo,
};

use crate::values::count;

pub fn description(description: &Description) -> Value {
    let sets = description.sets.iter().map(|set| {
        json!({
            "name": set.name,
            "pieces": set.pieces,
            "orientations": set.orientations,
            "names": set.names,
        })
    });
    let (states, is_exact) = match &description.states {
        States::Exact(states) => (states, true),
        States::AtMost { bound, .. } => (bound, false),
    };
    json!({
        "name": description.name,
        "metric": description.metric.to_string(),
        "states": count(states),
        "exact": is_exact,
        "sets": Vec::from_iter(sets),
    })
}

pub fn step(step: &Step) -> Value {
    json!({ "name": step.name, "options": step.options, "about": step.about })
}

/// The recipe of a table's header, with the names that `Puzzle.fromRecipe` takes.
pub fn recipe(text: &str) -> Value {
    let header: Value = serde_json::from_str(text).expect("the library writes JSON");
    let (puzzle, given) = (&header["puzzle"], &header["options"]);
    let mut options = json!({
        "shape": puzzle["shape"],
        "moves": given["moves"],
        "metric": given["metric"],
        "cost": given["cost"],
        "track": given["track"],
        "goals": given["goals"],
        "goalMoves": given["goal_moves"],
        "anywhere": given["anywhere"],
        "anyColour": given["any_colour"],
        "centred": given["centred"],
        "movesTurn": given["moves_turn"],
    });
    options.as_object_mut().expect("it is one").retain(|_, value| !value.is_null());
    match (&puzzle["name"], &puzzle["text"]) {
        (Value::Null, _) => json!({ "name": puzzle["kind"], "options": options }),
        (name, Value::Null) => json!({ "name": name, "options": options }),
        (name, text) => json!({ "name": name, "definition": text, "options": options }),
    }
}

fn stickers(all: &[Sticker]) -> Value {
    let sticker = |sticker: &Sticker| {
        let [red, green, blue] = sticker.colour;
        json!({
            "outline": sticker.outline,
            "face": sticker.face,
            "home": sticker.home,
            "colour": format!("#{red:02x}{green:02x}{blue:02x}"),
            "colourName": sticker.colour_name(),
            "block": sticker.block,
        })
    };
    all.iter().map(sticker).collect()
}

pub fn position(position: &Position) -> Value {
    let stickers = position.stickers().ok().map(|all| stickers(&all));
    json!({ "state": position.to_string(), "stickers": stickers })
}

pub fn painting(painting: &Painting) -> Value {
    json!({ "stickers": stickers(&painting.stickers), "wrong": painting.wrong })
}

pub fn answer(answer: &Answer, metric: Metric) -> Value {
    let first = answer.solutions.first();
    json!({
        "solution": first.map(|solution| &solution.moves),
        "length": first.map(|solution| solution.length),
        "cost": first.and_then(|solution| solution.cost),
        "metric": metric.to_string(),
        "optimal": first.is_some_and(|solution| solution.optimal),
        "colour": first.and_then(|solution| solution.colour.as_ref()),
        "solutions": Vec::from_iter(answer.solutions.iter().map(|solution| &solution.moves)),
        "complete": answer.complete,
        "lowerBound": answer.lower_bound,
        "nodes": answer.nodes,
    })
}

pub fn reconstruction(solution: &Reconstruction) -> Value {
    let mut object = json!(solution);
    object["text"] = solution.to_string().into();
    object
}

pub fn survey(survey: &Survey, title: &str) -> Value {
    let mut object = json!(survey);
    object["steps"] = json!(survey.steps);
    object["csv"] = survey.csv().into();
    object["svg"] = survey.svg(title).into();
    object
}

pub fn scramble(scramble: &Scramble, is_random_state: bool) -> Value {
    let kind = if is_random_state { "random state" } else { "random moves" };
    json!({ "scramble": scramble.moves, "kind": kind, "depth": scramble.depth })
}

pub fn plan(plan: &Plan) -> Value {
    json!({
        "states": count(plan.states),
        "entries": count(plan.entries),
        "memory": plan.memory + plan.scratch,
        "bytes": plan.bytes,
    })
}

pub fn census(census: &Census) -> Value {
    json!({
        "depths": census.counts,
        "complete": census.is_complete,
        "meanDepth": census.mean_depth(),
        "outOfMemory": census.is_out_of_memory,
        "antipode": census.antipode,
        "isFolded": census.is_folded,
    })
}

pub fn info(info: &TableInfo) -> Value {
    json!({
        "puzzle": info.puzzle(),
        "recipe": recipe(&info.recipe()),
        "states": count(info.states()),
        "entries": count(info.entries()),
        "depths": info.counts(),
        "meanDepth": info.mean_depth(),
        "exact": info.is_exact(),
        "encoding": info.encoding(),
        "digest": info.digest(),
        "bytes": info.plain_bytes(),
    })
}
