//! The library's results as dataclasses.

use pyo3::prelude::*;
use twistbase::{Census, Description, Histogram, Plan, States, TableInfo};

use crate::values::{Object, Result, integer, record};

pub fn histogram<'py>(py: Python<'py>, histogram: &Histogram, title: &str) -> Result<Object<'py>> {
    Ok(record!(
        py,
        Histogram {
            counts: histogram.counts(),
            text: histogram.to_string(),
            csv: histogram.csv(),
            svg: histogram.svg(title),
        }
    ))
}

pub fn census<'py>(py: Python<'py>, census: Census, title: &str) -> Result<Object<'py>> {
    Ok(record!(
        py,
        Census {
            counts: &census.counts,
            complete: census.is_complete,
            out_of_memory: census.is_out_of_memory,
            states: census.states.as_ref().map(|states| integer(py, states)).transpose()?,
            entries: census.entries,
            antipode: &census.antipode,
            is_folded: census.is_folded,
            mean_depth: census.mean_depth(),
            histogram: census.histogram().map(|all| histogram(py, &all, title)).transpose()?,
        }
    ))
}

pub fn description<'py>(py: Python<'py>, description: Description) -> Result<Object<'py>> {
    let (count, reason) = match description.states {
        States::Exact(count) => (count, None),
        States::AtMost { bound, reason } => (bound, Some(reason)),
    };
    let set = |twistbase::PieceSet { name, pieces, orientations, names, .. }| {
        Ok(record!(
            py,
            PieceSet { name: name, pieces: pieces, orientations: orientations, names: names }
        ))
    };
    let count = integer(py, &count)?;
    Ok(record!(
        py,
        Description {
            name: description.name,
            metric: description.metric.to_string(),
            states: reason.is_none().then_some(&count),
            states_at_most: &count,
            reason: reason,
            sets: description.sets.into_iter().map(set).collect::<Result<Vec<_>>>()?,
        }
    ))
}

pub fn plan(py: Python<'_>, plan: Plan) -> Result<Object<'_>> {
    Ok(record!(
        py,
        Plan {
            states: plan.states,
            entries: plan.entries,
            symmetries: plan.symmetries,
            method: plan.method.to_string(),
            memory: plan.memory,
            bytes: plan.bytes,
            scratch: plan.scratch.saturating_add(plan.checkpoints),
            seconds: plan.seconds,
        }
    ))
}

pub fn info<'py>(py: Python<'py>, info: &TableInfo) -> Result<Object<'py>> {
    Ok(record!(
        py,
        TableInfo {
            puzzle: info.puzzle(),
            path: info.path(),
            states: info.states(),
            entries: info.entries(),
            counts: info.counts(),
            mean_depth: info.mean_depth(),
            encoding: info.encoding(),
            exact: info.is_exact(),
            digest: info.digest(),
            plain_bytes: info.plain_bytes(),
        }
    ))
}
