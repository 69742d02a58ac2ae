//! The table folder.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use twistbase::{Entry, Settings};

use crate::call::Call;
use crate::keywords::Given;
use crate::records;
use crate::table::Table;
use crate::values::{Object, Result, read, read_some, record};

/// A folder where solvers keep their tables between runs.
///
/// Without a `path` it is the command line's: `$TWISTBASE_TABLES`, or else `twistbase` in the
/// platform's cache folder. Pass one to a call as `folder=`.
#[pyclass(frozen, module = "twistbase")]
pub struct Folder(pub twistbase::Folder);

fn entry(
    py: Python<'_>,
    Entry { name, path, bytes, info, of_chain, .. }: Entry,
) -> Result<Object<'_>> {
    let (info, error) = match info {
        Some(Ok(info)) => (Some(records::info(py, &info)?), None),
        other => (None, other.and_then(|read| read.err()).map(|error| error.to_string())),
    };
    Ok(record!(
        py,
        Entry {
            name: name,
            path: path,
            bytes: bytes,
            info: info,
            error: error,
            of_chain: of_chain
        }
    ))
}

#[pymethods]
impl Folder {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(path: Option<&Object>) -> Result<Self> {
        Ok(Self(match read_some::<PathBuf>("path", path)? {
            Some(path) => twistbase::Folder::new(path),
            None => twistbase::Folder::standard()?,
        }))
    }

    /// Where it is.
    #[getter]
    fn path(&self) -> &Path {
        self.0.path()
    }

    /// The tables in order of their names, and then what runs have left unfinished.
    fn entries<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        self.0.list()?.into_iter().map(|one| entry(py, one)).collect()
    }

    /// Checks every byte of a table or its file, and stores it unpacked where solvers find it.
    #[pyo3(signature = (table, **options))]
    fn add<'py>(&self, table: &Object<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        let (py, table) = (table.py(), Table::given(table)?);
        let add = |all: &_| Ok(self.0.add(&table.watched_by(all))?);
        entry(py, Call::plain(py, options)?.run(Settings::default(), add)?)
    }

    /// Removes the tables of this name, with or without its hash, and returns their paths.
    fn remove(&self, name: &Object) -> Result<Vec<PathBuf>> {
        Ok(self.0.remove(&read::<String>("name", name)?)?)
    }

    fn __fspath__(&self) -> &std::ffi::OsStr {
        self.0.path().as_os_str()
    }

    fn __repr__(&self) -> String {
        format!("Folder({:?})", self.0.path())
    }
}
