//! The output of `solve` for one position.

use std::fmt::Write;

use serde::Serialize;
use serde_json::Value;
use twistbase::{Answer, Metric, Solution};

use super::text;

/// The fields of one line of JSON.
#[derive(Serialize)]
struct Object<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    optimal: bool,
    metric: Metric,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<Vec<&'a str>>,
    /// With `solutions`, where any colour counts: that of each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    colours: Vec<&'a str>,
    /// With costs or by ease: what `solution` costs, and each of `solutions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    costs: Vec<u64>,
    /// With `solutions`: whether they are all.
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    phases: Vec<Phase<'a>>,
}

/// A phase of a user's chain, and how many moves are made when it ends.
#[derive(Serialize)]
struct Phase<'a> {
    name: &'a str,
    end: usize,
}

fn object(answer: &Answer, metric: Metric, is_list: bool) -> Object<'_> {
    let first = answer.shortest();
    let optimal = first.is_some_and(|solution| solution.optimal);
    Object {
        solution: first.map(|solution| &*solution.moves),
        length: first.map(|solution| solution.length),
        optimal,
        metric,
        colour: first.and_then(|solution| solution.colour.as_deref()),
        colours: answer
            .solutions
            .iter()
            .filter(|_| is_list)
            .filter_map(|s| s.colour.as_deref())
            .collect(),
        lower_bound: (!optimal).then_some(answer.lower_bound),
        solutions: is_list.then(|| answer.solutions.iter().map(|s| &*s.moves).collect()),
        cost: first.and_then(|solution| solution.cost),
        costs: answer.solutions.iter().filter(|_| is_list).filter_map(|s| s.cost).collect(),
        complete: is_list.then_some(answer.complete),
        phases: first
            .iter()
            .flat_map(|s| &s.phases)
            .map(|(name, end)| Phase { name, end: *end })
            .collect(),
        nodes: (answer.nodes > 0).then_some(answer.nodes),
    }
}

/// Adds `answer` to `out` as a line of JSON.
pub fn write_json(answer: &Answer, metric: Metric, is_list: bool, out: &mut String) {
    out.extend([
        &*serde_json::to_string(&object(answer, metric, is_list)).unwrap_or_default(),
        "\n",
    ]);
}

/// Adds the same fields to another object.
pub fn add_fields(answer: &Answer, metric: Metric, is_list: bool, to: &mut Value) {
    if let (Ok(Value::Object(own)), Some(to)) =
        (serde_json::to_value(object(answer, metric, is_list)), to.as_object_mut())
    {
        to.extend(own);
    }
}

/// Whether the start of a list is more than the one solution that a search had when it was stopped.
/// Sorted by ease, it may have none of the shortest.
pub fn are_proven(solutions: &[Solution]) -> bool {
    solutions.len() > 1 || solutions.iter().any(|only| only.optimal)
}

/// Adds `answer` to `out`. A solution is a line of moves, and all else is a comment that a scramble
/// may have.
pub fn write_text(answer: &Answer, out: &mut String) {
    write_solutions(&answer.solutions, are_proven(&answer.solutions), out);
    write_ending(answer, out);
}

/// Adds a line for each of `solutions`, if their list `is_proven`.
pub fn write_solutions(solutions: &[Solution], is_proven: bool, out: &mut String) {
    for Solution { moves, colour, .. } in solutions.iter().filter(|_| is_proven) {
        out.push_str(moves);
        out.extend(
            colour
                .iter()
                .flat_map(|colour| [if moves.is_empty() { "// on " } else { " // on " }, colour]),
        );
        out.push('\n');
    }
}

/// Adds what follows those lines.
pub fn write_ending(answer: &Answer, out: &mut String) {
    let bound = || answer.bound_in_words();
    let _ = match answer.solutions.first() {
        None if answer.complete => writeln!(out, "// no solution is short enough; {}", bound()),
        None => writeln!(out, "// no solution was found in time; {}", bound()),
        Some(first) if !are_proven(&answer.solutions) => {
            let colour = first.colour.as_ref().map(|colour| format!("on {colour}; "));
            writeln!(
                out,
                "{first} // {}not proven optimal; {}",
                colour.unwrap_or_default(),
                bound()
            )
        }
        Some(_) => out.write_str(if answer.complete { "" } else { "// there may be more\n" }),
    };
    let phases = answer.solutions.iter().take(1).flat_map(|solution| &solution.phases);
    let ends =
        Vec::from_iter(phases.map(|(name, end)| format!("{} at {end}", name.escape_debug())));
    // An answer is one line, so this goes on the solution's.
    if !ends.is_empty() && out.pop().is_some() {
        let _ = writeln!(out, " // phases end: {}", ends.join(", "));
    }
}

/// A sentence about the shortest solution, if there is one.
pub fn summary(answer: &Answer, metric: Metric) -> Option<String> {
    let solution = answer.shortest()?;
    let moves = if solution.length == 1 { "move" } else { "moves" };
    let optimal = if solution.optimal { "optimal" } else { "not proven optimal" };
    let nodes = match answer.nodes {
        0 => String::new(),
        nodes => format!("; {} nodes expanded", text::count(nodes)),
    };
    if !answer.is_by_cost {
        Some(format!("{} {moves}, {optimal} in {metric}{nodes}.", solution.length))
    } else if matches!(metric, Metric::Axial | Metric::Slash) {
        Some(format!("A cost of {}, {optimal} in {metric}{nodes}.", solution.depth))
    } else {
        Some(format!(
            "{} {moves} at a cost of {}, {optimal}{nodes}.",
            solution.length, solution.depth
        ))
    }
}
