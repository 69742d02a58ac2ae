//! The shapes of a bandaged cube.

use pyo3::prelude::*;
use twistbase::Settings;

use crate::call::Call;
use crate::keywords::Given;
use crate::records;
use crate::values::{Object, Result, integer, read, record};

/// Where the blocks of a bandaged 3x3x3 lie: a cubelist, a signature, a list of blocks or a name.
///
/// `str()` gives its signature, and `Puzzle("bandaged", shape=shape)` its puzzle. In a notebook it
/// shows as a picture.
#[pyclass(frozen, eq, hash, module = "twistbase")]
#[derive(PartialEq, Hash)]
pub struct Shape(pub twistbase::Shape);

#[pymethods]
impl Shape {
    #[new]
    fn new(shape: &Object) -> Result<Self> {
        Ok(Self(shape.str()?.to_string().parse()?))
    }

    /// A block's number for each of the 27 cubies.
    #[getter]
    fn cubelist(&self) -> String {
        self.0.cubelist()
    }

    /// Its blocks, as "UBL+UB,UF+F".
    #[getter]
    fn blocks(&self) -> String {
        self.0.blocks()
    }

    /// Whether a cube that has this shape when solved can have its blocks as in the typed `state`.
    fn fits(&self, state: &Object) -> Result<bool> {
        let (py, state) = (state.py(), read::<String>("state", state)?);
        Call::plain(py, None)?.run(Settings::default(), |_| Ok(self.0.fits(&state)?))
    }

    /// The shape of the solved cube, if this is its shape in the typed `state`.
    fn when_solved(&self, state: &Object) -> Result<Self> {
        Ok(Self(self.0.when_solved(&read::<String>("state", state)?)?))
    }

    /// Finds every shape that it can be turned into.
    #[pyo3(signature = (**options))]
    fn explore<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<ShapeGraph> {
        Call::plain(py, options)?
            .run(Settings::default(), |all| Ok(ShapeGraph(self.0.explore(all)?)))
    }

    /// The cube from two opposite corners, as SVG.
    fn svg(&self) -> String {
        self.0.svg()
    }

    fn _repr_svg_(&self) -> String {
        self.0.svg()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Shape('{}')", self.0)
    }
}

/// The shapes that quarter turns make of one shape. `Shape.explore` gives it.
#[pyclass(frozen, module = "twistbase")]
pub struct ShapeGraph(pub twistbase::ShapeGraph);

#[pymethods]
impl ShapeGraph {
    /// The shapes, in order of their distance from the first.
    fn shapes(&self) -> Vec<Shape> {
        self.0.shapes().map(Shape).collect()
    }

    /// The shapes that are farthest from the first.
    fn farthest(&self) -> Vec<Shape> {
        self.0.farthest().into_iter().map(Shape).collect()
    }

    /// The number of shapes at each distance from the first.
    #[getter]
    fn histogram<'py>(&self, py: Python<'py>) -> Result<Object<'py>> {
        records::histogram(py, &self.0.histogram(), "shapes")
    }

    /// A shortest way from the first shape to `shape`.
    fn way_to(&self, shape: &Object) -> Result<String> {
        Ok(self.0.way_to(Shape::new(shape)?.0)?)
    }

    /// Finds its diameter and radius, and the group of its first shape.
    #[pyo3(signature = (**options))]
    fn analyse<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        let found =
            Call::plain(py, options)?.run(Settings::default(), |all| Ok(self.0.analyse(all)?))?;
        Ok(record!(
            py,
            ShapeAnalysis {
                diameter: found.diameter,
                radius: found.radius,
                group_order: integer(py, &found.group_order)?,
                states: integer(py, &found.states)?,
                loops: found.loops,
            }
        ))
    }

    /// The graph for Graphviz.
    fn dot(&self) -> String {
        self.0.dot()
    }

    fn __len__(&self) -> usize {
        self.0.shapes().len()
    }
}
