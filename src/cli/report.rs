//! How counts and tables are reported, by more than one command.

use std::path::Path;

use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::draw::histogram;
use crate::table::Header;
use crate::text::{bytes, count};

/// A count in JSON: a number while every reader holds it exactly, and a string of digits after that.
pub fn number(count: impl Into<BigUint>) -> Value {
    let count = count.into();
    match u64::try_from(&count) {
        Ok(small) if small <= 1 << 53 => small.into(),
        _ => count.to_string().into(),
    }
}

fn size_of_file(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

pub fn table_object(header: &Header, path: &Path) -> Value {
    let contents = &header.contents;
    json!({
        "puzzle": contents.recipe.to_string(),
        "states": number(contents.states),
        "depths": Value::from_iter(contents.depths.iter().copied().map(number)),
        "mean_depth": header.mean_depth(),
        "entries": number(contents.entries),
        "encoding": contents.encoding.name(),
        "digest": header.digest(),
        "bytes": size_of_file(path),
        "path": path.to_string_lossy(),
    })
}

pub fn table_text(header: &Header, path: &Path) -> String {
    let contents = &header.contents;
    let mean = match header.mean_depth() {
        Some(mean) => format!("{mean:.3}, and {} at most", contents.depths.len() - 1),
        None => "not known: a pattern database counts only the levels of its window".into(),
    };
    format!(
        "puzzle      {}\nstates      {}\nmean depth  {mean}\nentries     {} ({})\nfile        {} ({})\ndigest      {}\n\n{}",
        contents.recipe,
        count(contents.states),
        count(contents.entries),
        contents.encoding.name(),
        path.display(),
        bytes(size_of_file(path)),
        header.digest(),
        histogram::text(&contents.depths, contents.states)
    )
}
