//! The shapes of a bandaged cube, and the graph that its turns make of them.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::count::Count;
use super::error::{Cause, Error, ErrorKind};
use super::info::Histogram;
use super::settings::Settings;
use crate::catalog::bandaged::{self, Graph};
use crate::draw;
use crate::puzzle::PuzzleError;

/// Where the blocks of a bandaged 3x3x3 lie. It is read from a cubelist, a signature, a list of
/// blocks or a name, and displays as its hexadecimal signature.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape(bandaged::Shape);

/// The shapes that quarter turns make of one shape.
pub struct ShapeGraph(Arc<Graph>);

/// The facts about a graph of shapes that take longer to find out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShapeAnalysis {
    /// The largest distance from a shape to the shape farthest from it.
    pub diameter: u32,
    /// The smallest such distance.
    pub radius: u32,
    /// The number of states that have the first shape: the order of its isotropy group.
    pub group_order: Count,
    /// The states of the cube in all its shapes.
    pub states: Count,
    /// Short sequences that keep the shape, and generate that group.
    pub loops: Vec<String>,
}

impl Shape {
    /// A block's number for each of the 27 cubies.
    pub fn cubelist(self) -> String {
        self.0.cubelist()
    }

    /// Its blocks, as `UBL+UB,UF+F`.
    pub fn blocks(self) -> String {
        self.0.block_list()
    }

    /// The cube from two opposite corners, as SVG.
    pub fn svg(self) -> String {
        draw::bandaged::svg(self.0)
    }

    /// Every shape that it can be turned into.
    pub fn explore(self, settings: &Settings) -> Result<ShapeGraph, Error> {
        let explore = move || Graph::new(self.0).map(Arc::new).map_err(Cause::public);
        settings.in_background("listing the shapes", explore)?.map(ShapeGraph)
    }

    /// Whether a cube that has this shape when solved can have its blocks as in the typed `state`.
    pub fn fits(self, state: &str) -> Result<bool, Error> {
        let position = bandaged::puzzle(self.0).read_state(state).map_err(Cause::public)?;
        let graph = Graph::new(self.0).map_err(Cause::public)?;
        Ok(bandaged::shape_after(self.0, &position.perm())
            .is_some_and(|s| graph.0.find(&s).is_some()))
    }

    /// The shape of the solved cube, if this is its shape in the typed `state`.
    pub fn when_solved(self, state: &str) -> Result<Self, Error> {
        let position = bandaged::puzzle(self.0).read_state(state).map_err(Cause::public)?;
        bandaged::shape_after(self.0, &position.perm().inverse()).map(Self).ok_or_else(|| {
            let torn = "its pieces do not lie together as the blocks of the shape do";
            PuzzleError::Impossible(torn.into()).public()
        })
    }
}

impl ShapeGraph {
    /// The shapes, in order of their distance from the first.
    pub fn shapes(&self) -> impl ExactSizeIterator<Item = Shape> {
        self.0.0.shapes().iter().copied().map(Shape)
    }

    /// The number of shapes at each distance from the first.
    pub fn histogram(&self) -> Histogram {
        Histogram { counts: self.0.0.counts(), total: self.shapes().len() as u64, unit: "shapes" }
    }

    /// The shapes that are farthest from the first.
    pub fn farthest(&self) -> Vec<Shape> {
        let last_level = self.0.0.counts().last().map_or(0, |&count| count as usize);
        self.shapes().skip(self.shapes().len() - last_level).collect()
    }

    /// A shortest way from the first shape to `shape`.
    pub fn way_to(&self, shape: Shape) -> Result<String, Error> {
        let graph = &self.0.0;
        graph.find(&shape.0).map(|number| Graph::spell(&graph.route(number))).ok_or_else(|| {
            let message = format!("the shape {shape} is not reachable from {}", graph.shapes()[0]);
            Error::new(ErrorKind::Unreachable, message)
        })
    }

    /// Finds the graph's diameter and radius, and the group of its first shape.
    pub fn analyse(&self, settings: &Settings) -> Result<ShapeAnalysis, Error> {
        let graph = self.0.clone();
        settings.in_background("measuring the graph", move || {
            let (extent, (order, loops)) = rayon::join(|| graph.extent(), || graph.isotropy());
            let (diameter, radius) = (extent.diameter, extent.radius);
            let states = Count(&order * graph.0.shapes().len());
            ShapeAnalysis { diameter, radius, group_order: Count(order), states, loops }
        })
    }

    /// The graph for Graphviz.
    pub fn dot(&self) -> String {
        draw::bandaged::dot(&self.0)
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.parse::<bandaged::Shape>().map(Self).map_err(Cause::public)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shape({self})")
    }
}
