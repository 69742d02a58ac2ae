//! Scrambles in JSON: a list of strings, our own `scramble` objects, TNoodle's sets and csTimer's
//! export of its sessions.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::events;
use super::record::{Entry, RecordError};
use crate::notation::characters::is_blank;

/// No known format nests scrambles deeper.
const MAX_DEPTH: usize = 12;

/// Whether `line` starts JSON, and not a commutator or a list of pieces.
pub fn opens(line: &str) -> bool {
    let inside = line.strip_prefix('[').map(|rest| rest.trim_start_matches(is_blank));
    line.starts_with('{')
        || inside.is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', '{']))
}

/// How many more brackets `line` opens than it closes, outside strings.
pub fn nesting(line: &str) -> isize {
    let (mut depth, mut in_string, mut bytes) = (0, false, line.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if in_string => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth -= 1,
            _ => {}
        }
    }
    depth
}

/// The scrambles in `text`, in order.
pub fn scrambles(text: &str) -> Result<Vec<Entry>, RecordError> {
    let text = text.trim_matches(is_blank);
    let value: &RawValue = serde_json::from_str(text).map_err(|error| {
        // The full parser names the cause better, but takes many times the text's memory.
        let better = (text.len() < 1 << 20).then(|| serde_json::from_str::<Value>(text).err());
        RecordError::BadJson(better.flatten().unwrap_or(error).to_string())
    })?;
    let mut found = Vec::new();
    let outermost = Entry { has_one_per_line: true, ..Entry::default() };
    collect(value, value.get().starts_with('['), &outermost, 0, &mut found);
    Ok(found)
}

fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

/// Adds the scrambles in `value` to `found`. `is_wanted` says that its own strings are scrambles,
/// and `about` is what the values around it say about them.
fn collect(value: &RawValue, is_wanted: bool, about: &Entry, depth: usize, found: &mut Vec<Entry>) {
    match value.get().as_bytes().first() {
        _ if depth > MAX_DEPTH => {}
        Some(b'"') if is_wanted => {
            found.extend(parse(value).map(|text| Entry { text, ..about.clone() }));
        }
        Some(b'[') if value.get().contains('"') => {
            let items: Vec<&RawValue> = parse(value).unwrap_or_default();
            match items[..] {
                // csTimer's solve: `[[penalty, time], scramble, comment, date]`.
                [time, text, ..] if time.get().starts_with('[') && text.get().starts_with('"') => {
                    collect(text, true, about, depth + 1, found);
                }
                _ => items.iter().for_each(|v| collect(v, is_wanted, about, depth + 1, found)),
            }
        }
        Some(b'{') => collect_fields(&parse(value).unwrap_or_default(), about, depth, found),
        _ => {}
    }
}

type Fields<'a> = IndexMap<String, &'a RawValue>;

fn collect_fields(fields: &Fields, about: &Entry, depth: usize, found: &mut Vec<Entry>) {
    let keyed: Fields = fields.iter().map(|(name, &value)| (events::key(name), value)).collect();
    let named = |key: &str| events::puzzle(&parse::<String>(keyed.get(key)?)?);
    // In the WCA's format an event is an `id` with `rounds`.
    let event = named("id").filter(|_| keyed.contains_key("rounds"));
    let puzzle = events::FIELDS.into_iter().find_map(named).or(event);
    let about = Entry { puzzle: puzzle.or(about.puzzle.clone()), ..about.clone() };
    let sessions = cstimer_sessions(fields).unwrap_or_default();
    for (name, &value) in fields {
        let key = events::key(name);
        if let Some(number) = key.strip_prefix("session").filter(|n| n.parse::<u32>().is_ok()) {
            collect_session(value, &sessions[number], depth, found);
            continue;
        }
        let is_wanted = match &*key {
            "scramble" | "scrambles" | "extrascrambles" => true,
            "facelets" | "alg" | "algs" | "algorithm" | "algorithms" => {
                !keyed.contains_key("scramble")
            }
            _ => false,
        };
        // One scramble may be a list of its moves.
        match (key == "scramble").then(|| parse::<Vec<String>>(value)).flatten() {
            Some(moves) => found.push(Entry { text: moves.join(" "), ..about.clone() }),
            None => collect(value, is_wanted, &about, depth + 1, found),
        }
    }
}

/// Adds the scrambles of one of csTimer's sessions, which has these `settings`.
fn collect_session(solves: &RawValue, settings: &Value, depth: usize, found: &mut Vec<Entry>) {
    let kind = settings["opt"]["scrType"].as_str().or(settings["scr"].as_str());
    let kind = kind.unwrap_or(if settings["opt"].is_object() { "333" } else { "" });
    let about = Entry {
        puzzle: events::puzzle_in_cstimer(kind),
        cstimer_type: Some(kind.into()),
        has_one_per_line: true,
        ..Entry::default()
    };
    let text = unwrapped(solves);
    if let Ok(solves) = serde_json::from_str(&text) {
        collect(solves, false, &about, depth + 1, found);
    }
}

/// The JSON of `value`. csTimer keeps JSON inside strings, and its older versions do so everywhere.
fn unwrapped(value: &RawValue) -> Cow<'_, str> {
    parse::<String>(value).map_or(value.get().into(), Cow::Owned)
}

/// The settings of csTimer's sessions by number.
fn cstimer_sessions(fields: &Fields) -> Option<Value> {
    let properties = unwrapped(fields.get("properties")?);
    let properties: Fields = serde_json::from_str(&properties).ok()?;
    serde_json::from_str(&unwrapped(properties.get("sessionData")?)).ok()
}
