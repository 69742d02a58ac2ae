//! A bandaged cube's blocks, and the graph of its shapes.

use std::fmt::Write;

use super::svg::{INK, Svg};
use crate::catalog::bandaged::cells::{FACES, NORMALS, cell_at};
use crate::catalog::bandaged::{Graph, Shape};

/// The length of a cubie's edge, in pixels.
const EDGE: f64 = 44.0;
/// Half the gap between two blocks, in cubies.
const GAP: f64 = 0.06;

/// A colour for the block with this number. Neighbouring numbers get hues far apart.
fn tint(block: usize, light: f64) -> [u8; 3] {
    let hue = block as f64 * 2.4;
    [0.0, 2.1, 4.2].map(|phase: f64| (light * (170.0 + 85.0 * (hue + phase).cos())) as u8)
}

/// The cube from two opposite corners. Each block has a colour, and lone cubies are grey.
pub fn svg(shape: Shape) -> String {
    let (blocks, labels, mut svg) = (shape.blocks(), shape.labels(), Svg::default());
    for (faces, middle) in [([0, 1, 2], 140.0), ([3, 5, 4], 420.0)] {
        // The first face is on top, the second on the right and the third on the left.
        let axes = faces.map(|face| NORMALS[face]);
        let project = |[up, right, left]: [f64; 3]| {
            [middle + EDGE * 0.866 * (right - left), 176.0 + EDGE * (0.5 * (right + left) - up)]
        };
        let cell = |along: [i8; 3]| {
            cell_at([0, 1, 2].map(|i| (0..3).map(|axis| along[axis] * axes[axis][i]).sum()))
        };
        for (side, light) in [1.0, 0.72, 0.86].into_iter().enumerate() {
            fn placed<T: Copy>(side: usize, values: [T; 3]) -> [T; 3] {
                [0, 1, 2].map(|axis| values[(axis + 3 - side) % 3])
            }
            let patch = |[u0, u1]: [f64; 2], [v0, v1]: [f64; 2]| {
                [[u0, v0], [u1, v0], [u1, v1], [u0, v1]]
                    .map(|[u, v]| project(placed(side, [1.5, u, v])))
            };
            svg.polygon(patch([-1.5, 1.5], [-1.5, 1.5]), INK, 3.0);
            for (u, v) in (-1..=1).flat_map(|u| (-1..=1).map(move |v| (u, v))) {
                let own = cell(placed(side, [1, u, v]));
                let is_joined = |u: i8, v: i8| {
                    u.abs() < 2
                        && v.abs() < 2
                        && labels[cell(placed(side, [1, u, v]))] == labels[own]
                };
                let reach = |at: i8, is_joined: [bool; 2]| {
                    let half = is_joined.map(|joined| if joined { 0.52 } else { 0.5 - GAP });
                    [f64::from(at) - half[0], f64::from(at) + half[1]]
                };
                let across = reach(u, [is_joined(u - 1, v), is_joined(u + 1, v)]);
                let down = reach(v, [is_joined(u, v - 1), is_joined(u, v + 1)]);
                let block = blocks.iter().position(|block| block.contains(&own));
                let fill = block.map_or([(225.0 * light) as u8; 3], |block| tint(block, light));
                svg.polygon(patch(across, down), fill, 0.0);
            }
            let [x, y] = project(placed(side, [1.5, 0.0, 0.0]));
            svg.text([x, y + 5.0], "middle", &FACES[faces[side]].to_string());
        }
    }
    svg.text([16.0, 26.0], "start", &format!("bandaged {shape}"));
    svg.finish([560.0, 326.0], &shape.block_list())
}

/// The graph for Graphviz: a node for each shape's signature, and an arrow for each clockwise turn.
pub fn dot(Graph(graph): &Graph) -> String {
    let shapes = graph.shapes();
    let mut dot = format!("digraph shapes {{\n  \"{}\" [style=filled];\n", shapes[0]);
    for (from, shape) in shapes.iter().enumerate() {
        for (turn, to) in graph.edges(from).filter(|(turn, _)| turn % 2 == 0) {
            let _ = writeln!(
                dot,
                "  \"{shape}\" -> \"{}\" [label=\"{}\"];",
                shapes[to],
                Graph::spell(&[turn])
            );
        }
    }
    dot + "}\n"
}
