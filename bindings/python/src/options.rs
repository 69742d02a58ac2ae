//! What each keyword means to the library. They have the names of the command line's flags.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::prelude::*;
use pyo3::types::PyBool;
use twistbase::frontend::files;
use twistbase::frontend::{Flag, with};
use twistbase::{Encoding, Heuristic, Query, Search, Settings, Spec, Symmetry};

use crate::keywords::Keywords;
use crate::state::Reader;
use crate::values::{Argument, Failure, Object, Result, expected, read};

/// `value` after `set`, if the switch for that is on.
fn when<T>(value: T, is_on: bool, set: impl FnOnce(T) -> T) -> T {
    if is_on { set(value) } else { value }
}

fn parsed<T: FromStr<Err: Display>>(
    keywords: &mut Keywords,
    name: &'static str,
) -> Result<Option<T>> {
    let parse = |text: String| text.parse().map_err(|why| Failure::Input(format!("{name}: {why}")));
    keywords.get(name)?.map(parse).transpose()
}

/// Strings, or the text of the file at a `pathlib.Path`.
pub struct Texts(pub Vec<String>);

impl Argument for Texts {
    fn read(name: &str, value: &Object) -> Result<Self> {
        if value.hasattr("__fspath__")? {
            return Ok(Self(vec![files::read_text(read::<PathBuf>(name, value)?)?]));
        }
        Ok(Self(read(name, value)?))
    }
}

/// Items with commas between them, as one string or as several.
pub fn list(keywords: &mut Keywords, name: &str) -> Result<Option<String>> {
    Ok(keywords.get::<Texts>(name)?.map(|items| items.0.join(",")))
}

/// A text, as one string or as its lines.
pub fn lines(keywords: &mut Keywords, name: &'static str) -> Result<Option<String>> {
    Ok(keywords.get::<Texts>(name)?.map(|lines| lines.0.join("\n")))
}

/// Bytes, or a size such as `"512M"`.
struct Size(u64);

impl Argument for Size {
    fn read(name: &str, value: &Object) -> Result<Self> {
        let bytes = match value.extract::<String>() {
            Ok(text) => parse_size::Config::new().with_binary().parse_size(text.trim()).ok(),
            Err(_) => value.extract().ok(),
        };
        let size = bytes.filter(|&bytes| bytes > 0).map(Self);
        size.ok_or_else(|| expected(name, "bytes, or a size such as '512M'", value))
    }
}

/// The options that say which table of a puzzle is meant.
pub fn spec(mut spec: Spec, keywords: &mut Keywords) -> Result<Spec> {
    for value in keywords.values() {
        if value.hasattr("__fspath__")? {
            spec = spec.read_from(value.extract::<PathBuf>()?);
        }
    }
    for flag in Flag::ALL {
        let keyword = flag.name.replace('-', "_");
        let values = match flag.value {
            None => Vec::from_iter(keywords.flag(&keyword)?.then(String::new)),
            Some(_) if flag.repeats => {
                keywords.get::<Texts>(&keyword)?.map_or(Vec::new(), |all| all.0)
            }
            Some(_) => Vec::from_iter(list(keywords, &keyword)?),
        };
        for value in values {
            spec = spec.flag(flag.name, &value)?;
        }
    }
    Ok(with(spec, lines(keywords, "steps")?.as_deref(), Spec::steps))
}

/// The options for generating tables, and for the folder and the source that may have them.
pub fn settings(keywords: &mut Keywords) -> Result<Settings> {
    let encodings = [
        ("1bit", Encoding::OneBit),
        ("2bit", Encoding::TwoBit),
        ("nibble", Encoding::Nibble),
        ("byte", Encoding::Byte),
    ];
    let symmetries = [("auto", Symmetry::Auto), ("full", Symmetry::Full), ("none", Symmetry::None)];
    let mut all = Settings::default();
    all = with(all, keywords.choice("encoding", &encodings)?, Settings::encoding);
    all = with(all, keywords.choice("symmetry", &symmetries)?, Settings::symmetry);
    all = with(all, parsed(keywords, "kernel")?, Settings::kernel);
    all = with(all, keywords.get::<Size>("memory")?.map(|size| size.0), Settings::memory);
    all = with(all, keywords.get("checkpoint")?, Settings::checkpoint);
    all = with(all, keywords.get::<PathBuf>("source")?, Settings::source);
    Ok(match keywords.object("folder") {
        Some(value) if value.is_instance_of::<PyBool>() => {
            when(all, !value.is_truthy()?, Settings::without_folder)
        }
        Some(value) => all.folder(read::<PathBuf>("folder", &value)?),
        None => all,
    })
}

/// Those, and the options for how a solver searches.
pub fn solver_settings(keywords: &mut Keywords) -> Result<Settings> {
    let heuristics =
        [("auto", Heuristic::Auto), ("korf", Heuristic::Korf), ("manhattan", Heuristic::Manhattan)];
    let searches = [("ida", Search::Ida), ("astar", Search::Astar)];
    let all =
        with(settings(keywords)?, keywords.choice("heuristic", &heuristics)?, Settings::heuristic);
    Ok(with(all, keywords.choice("search", &searches)?, Settings::search))
}

/// The options that bound any search.
pub fn limits(keywords: &mut Keywords) -> Result<Query> {
    let query = with(Query::new(), keywords.get("time_limit")?, Query::time_limit);
    Ok(with(query, keywords.get("max_length")?, Query::max_length))
}

/// `reader` and `query`, with NISS if that is asked for.
pub fn niss(reader: &Reader, query: Query, keywords: &mut Keywords) -> Result<(Reader, Query)> {
    let mut reader = reader.clone();
    reader.is_niss = keywords.flag("niss")?;
    let query = when(query, reader.is_niss, Query::niss);
    Ok((reader, query))
}

/// The most solutions of a list, if that is given.
pub fn limit(keywords: &mut Keywords) -> Result<Option<usize>> {
    match keywords.get("limit")? {
        Some(0) => Err(Failure::Input("limit: a list has room for at least 1 solution".into())),
        limit => Ok(limit),
    }
}

/// The options that bound and order the solutions of any search, and whether that is by ease.
fn bounds(keywords: &mut Keywords) -> Result<(Query, bool)> {
    let query = when(limits(keywords)?, keywords.flag("no_twins")?, Query::without_twins);
    let is_by_ease = keywords.choice("sort", &[("length", false), ("ease", true)])? == Some(true);
    match list(keywords, "weights")? {
        Some(_) if !is_by_ease => Err(Failure::Input("weights: they need sort='ease'".into())),
        weights => {
            let by_ease = |query: Query| query.by_ease(&weights.unwrap_or_default());
            Ok((when(query, is_by_ease, by_ease), is_by_ease))
        }
    }
}

/// Those, and the options for one solution of each state.
pub fn query(keywords: &mut Keywords) -> Result<Query> {
    let (query, is_by_ease) = bounds(keywords)?;
    let (adjust, is_fast) = (keywords.get::<String>("adjust")?, keywords.flag("fast")?);
    if is_fast && (is_by_ease || adjust.is_some()) {
        return Err(Failure::Input("fast: it cannot be combined with adjust or sort".into()));
    }
    Ok(when(with(query, adjust.as_deref(), Query::adjust), is_fast, Query::fast))
}

/// The options for the solutions of a set's cases. With neither `slack` nor `limit`, a case has one.
pub fn set_query(keywords: &mut Keywords) -> Result<Query> {
    list_or(bounds(keywords)?.0, keywords, None)
}

/// The options for a list. Without any it has every optimal solution.
pub fn list_query(keywords: &mut Keywords) -> Result<Query> {
    let adjust = keywords.get::<String>("adjust")?;
    list_or(with(bounds(keywords)?.0, adjust.as_deref(), Query::adjust), keywords, Some(0))
}

/// `query` with the `slack` and the `limit` that are given, or else with the `usual` slack.
fn list_or(query: Query, keywords: &mut Keywords, usual: Option<usize>) -> Result<Query> {
    let (slack, limit) = (keywords.get("slack")?, limit(keywords)?);
    let query = with(query, slack.or(usual.filter(|_| limit.is_none())), Query::slack);
    Ok(with(with(query, limit, Query::limit), keywords.get("up_to")?, Query::up_to))
}

/// The seed that is given, or else a random one.
pub fn seed(py: Python, keywords: &mut Keywords) -> Result<u64> {
    match keywords.get("seed")? {
        Some(seed) => Ok(seed),
        // A generator of this process would give each of its forks the same seeds.
        None => Ok(py.import("secrets")?.call_method1("randbits", (64,))?.extract()?),
    }
}

/// The least and the greatest depth that `depth`, `min_depth` and `max_depth` ask for.
pub fn depths(keywords: &mut Keywords) -> Result<(Option<usize>, Option<usize>)> {
    match (keywords.get("depth")?, keywords.get("min_depth")?, keywords.get("max_depth")?) {
        (Some(depth), None, None) => Ok((Some(depth), Some(depth))),
        (Some(_), ..) => {
            Err(Failure::Input("depth: give it without min_depth and max_depth".into()))
        }
        (None, least, most) => Ok((least, most)),
    }
}
