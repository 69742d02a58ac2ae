//! The keyword arguments of a call. Each part of the call takes its own, and any others are refused.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::values::{Argument, Failure, Object, Result, choose, read_some};

/// What PyO3 gives for `**options`.
pub type Given<'py> = Bound<'py, PyDict>;

/// The object, the method and the keywords of the call that made an object. Its pickle repeats that call.
pub struct Origin {
    pub owner: Py<PyAny>,
    pub method: &'static str,
    pub keywords: Py<PyDict>,
}

impl Origin {
    /// It leaves out the keywords that only watch or stop the one call.
    pub fn new<'py>(
        owner: &Object<'py>,
        method: &'static str,
        given: Option<&Given<'py>>,
    ) -> PyResult<Self> {
        let keywords = PyDict::new(owner.py());
        for (name, value) in given.into_iter().flatten() {
            if name.ne("progress")? && name.ne("cancel")? {
                keywords.set_item(name, value)?;
            }
        }
        Ok(Self { owner: owner.clone().unbind(), method, keywords: keywords.unbind() })
    }
}

pub struct Keywords<'py> {
    left: Vec<(String, Object<'py>)>,
    /// All that has been asked for.
    known: Vec<String>,
}

impl<'py> Keywords<'py> {
    pub fn new(given: Option<&Given<'py>>) -> Self {
        let left = given.into_iter().flatten().map(|(name, value)| (name.to_string(), value));
        Self { left: left.collect(), known: Vec::new() }
    }

    /// How many have not been taken yet.
    pub fn left(&self) -> usize {
        self.left.len()
    }

    /// The value of `name`, unless that is missing or `None`.
    pub fn object(&mut self, name: &str) -> Option<Object<'py>> {
        self.known.push(name.into());
        let place = self.left.iter().position(|(given, _)| given == name)?;
        Some(self.left.remove(place).1).filter(|value| !value.is_none())
    }

    pub fn get<T: Argument>(&mut self, name: &str) -> Result<Option<T>> {
        read_some(name, self.object(name).as_ref())
    }

    /// The values that have not been taken yet.
    pub fn values(&self) -> impl Iterator<Item = &Object<'py>> {
        self.left.iter().map(|(_, value)| value)
    }

    /// Whether `name` is given and true.
    pub fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn choice<T: Copy>(&mut self, name: &str, all: &[(&str, T)]) -> Result<Option<T>> {
        self.object(name).map(|value| choose(name, &value, all)).transpose()
    }

    /// Refuses whatever has not been taken.
    pub fn finish(self) -> Result<()> {
        self.left.first().map_or(Ok(()), |(name, _)| {
            let known = self.known.join(", ");
            Err(Failure::Input(format!("{name} is no option of this call, which takes {known}")))
        })
    }
}
