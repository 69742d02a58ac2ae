//! Arguments, errors and records on their way between Python and the library.

use std::fmt::Display;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyString};
use twistbase::{Count, ErrorKind};

pub type Object<'py> = Bound<'py, PyAny>;
pub type Result<T> = std::result::Result<T, Failure>;

/// Why a call failed. Unlike an exception, it can be made without the GIL.
pub enum Failure {
    /// The library's error, after the place of the input that it is about.
    Library(String, twistbase::Error),
    /// An argument of the wrong type or size.
    Input(String),
    Python(PyErr),
}

impl Failure {
    /// The same about item `number` of a list.
    pub fn of_item(self, number: usize) -> Self {
        match self {
            Self::Library(_, error) => Self::Library(format!("item {number}: "), error),
            Self::Input(message) => Self::Input(format!("item {number}: {message}")),
            other => other,
        }
    }
}

impl From<twistbase::Error> for Failure {
    fn from(error: twistbase::Error) -> Self {
        Self::Library(String::new(), error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let (message, kind, option) = match failure {
            Failure::Python(error) => return error,
            Failure::Input(message) => (message, "input", None),
            Failure::Library(place, error) => {
                let kind = match error.kind() {
                    ErrorKind::Unreachable => "unreachable",
                    ErrorKind::BadTable => "bad_table",
                    ErrorKind::TooLarge => "too_large",
                    ErrorKind::Stopped => "stopped",
                    ErrorKind::Io => "io",
                    ErrorKind::Bug => "bug",
                    _ => "input",
                };
                // The message starts with the option's name, which here is a keyword.
                let name = error.option().map(|option| option.to_string());
                let keyword = name.as_ref().map(|name| name.replace('-', "_"));
                let message = match name.zip(keyword.as_ref()) {
                    Some((name, keyword)) => error.to_string().replacen(&name, keyword, 1),
                    None => error.to_string(),
                };
                (place + &message, kind, keyword)
            }
        };
        Python::attach(|py| {
            let made = class(py, "Error").and_then(|class| class.call1((message, kind, option)));
            made.map_or_else(|error| error, PyErr::from_value)
        })
    }
}

/// A class of `_records.py`.
pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module =
        MODULE.get_or_try_init(py, || py.import("twistbase._records").map(Bound::unbind))?;
    module.bind(py).getattr(name)
}

/// An instance of one of those classes: `record!(py, Proof { entries: 12, sampled: false })`.
macro_rules! record {
    ($py:expr, $class:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(stringify!($field), $value)?;)*
        $crate::values::class($py, stringify!($class))?.call((), Some(&fields))?
    }};
}
pub(crate) use record;

/// A Python integer of any size. `int` refuses texts of thousands of digits, and `Decimal` does not.
pub fn integer<'py>(py: Python<'py>, count: &Count) -> PyResult<Object<'py>> {
    let decimal = py.import("decimal")?.call_method1("Decimal", (count.to_string(),))?;
    py.get_type::<PyInt>().call1((decimal,))
}

/// The refusal of `value` for the argument `name`.
pub fn expected(name: &str, what: impl Display, value: &Object) -> Failure {
    let shown = value.py().import("reprlib").and_then(|short| short.call_method1("repr", (value,)));
    let shown = shown.map_or_else(|_| "something else".into(), |text| text.to_string());
    Failure::Input(format!("{name}: expected {what}, and found {shown}"))
}

/// What an argument can be read as.
pub trait Argument: Sized {
    fn read(name: &str, value: &Object) -> Result<Self>;
}

macro_rules! arguments {
    ($($type:ty: $what:literal,)*) => {$(
        impl Argument for $type {
            fn read(name: &str, value: &Object) -> Result<Self> {
                value.extract().map_err(|_| expected(name, $what, value))
            }
        }
    )*};
}

arguments! {
    bool: "True or False",
    f64: "a number",
    u16: "a whole number from 0 to 65,535",
    u64: "a whole number from 0, below 2**64",
    usize: "a whole number from 0",
    String: "a string",
    PathBuf: "a path",
}

/// One string, or several.
impl Argument for Vec<String> {
    fn read(name: &str, value: &Object) -> Result<Self> {
        if value.is_instance_of::<PyString>() {
            return Ok(vec![read(name, value)?]);
        }
        let items = value.try_iter().map_err(|_| expected(name, "one or more strings", value))?;
        items.map(|item| read(name, &item?)).collect()
    }
}

impl Argument for std::time::Duration {
    fn read(name: &str, value: &Object) -> Result<Self> {
        let seconds = value.extract::<f64>().ok().filter(|&seconds| seconds >= 0.);
        // A century is as good as for ever, and can still be added to a clock.
        let duration = seconds.map(|seconds| Self::from_secs_f64(seconds.min(3e9)));
        duration.ok_or_else(|| expected(name, "seconds, from 0", value))
    }
}

pub fn read<T: Argument>(name: &str, value: &Object) -> Result<T> {
    T::read(name, value)
}

/// The same for an argument that may be left out.
pub fn read_some<T: Argument>(name: &str, value: Option<&Object>) -> Result<Option<T>> {
    value.map(|value| read(name, value)).transpose()
}

/// The one of `choices` that the string `value` names.
pub fn choose<T: Copy>(name: &str, value: &Object, choices: &[(&str, T)]) -> Result<T> {
    let word = value.extract::<String>().unwrap_or_default();
    let chosen = choices.iter().find(|(known, _)| *known == word);
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|(word, _)| format!("'{word}'")));
        expected(name, format!("one of {}", words.join(", ")), value)
    })
}
