//! Nets of positions.

use std::fmt::Write;

use anstyle::{AnsiColor, RgbColor};

use super::svg::Svg;
use crate::puzzle::{Net, Patch, Position};

const MARGIN: f64 = 16.0;
const CAPTION: f64 = 24.0;

/// The net as text, with each facelet's home face in its place. With `colour` it has that face's
/// colour behind it, so what is copied from a terminal can still be read as a state.
pub fn text(net: &Net, position: &Position, colour: bool) -> String {
    let width = net.faces.iter().map(|(name, _)| name.len()).max().unwrap_or(1);
    let (mut text, mut line) = (String::new(), 0);
    for spots in net.lines() {
        text.push_str(
            &"\n".repeat(spots[0].cell.0 - std::mem::replace(&mut line, spots[0].cell.0)),
        );
        let mut column = 0;
        for spot in spots {
            let (name, [red, green, blue]) = net.faces[net.face(position, spot)];
            let (gap, filled) = (spot.cell.1 - column, if colour { width + 1 } else { name.len() });
            let _ = if colour {
                let style = AnsiColor::Black.on(RgbColor(red, green, blue));
                write!(text, "{:gap$}{style}{name:filled$}{style:#}", "")
            } else {
                write!(text, "{:gap$}{name}", "")
            };
            column = spot.cell.1 + filled;
        }
    }
    text
}

/// The pictures of some positions, in rows, each under its caption.
pub fn svg(title: &str, positions: &[(String, Vec<Patch>)]) -> String {
    let patches = || positions.iter().map(|(_, patches)| patches);
    let corners = || patches().flatten().flat_map(|patch| &patch.outline);
    let [wide, high] = [0, 1].map(|axis| corners().map(|corner| corner[axis]).fold(0.0, f64::max));
    let columns = positions.len().clamp(1, 4);
    let stickers_across = (patches().map(Vec::len).max().unwrap_or(1) as f64).sqrt() * 1.8;
    let width = (if columns == 1 { 560.0f64 } else { 240.0 }).max(5.0 * stickers_across);
    let (scale, border) = (width / wide, (width / stickers_across / 24.0).clamp(0.3, 1.5));
    let cell = [width + MARGIN, high * scale + MARGIN + CAPTION];
    let mut svg = Svg::default();
    for (number, (caption, patches)) in positions.iter().enumerate() {
        let left = MARGIN + (number % columns) as f64 * cell[0];
        let top = MARGIN + (number / columns) as f64 * cell[1] + CAPTION;
        svg.text([left, top - 12.0], "start", caption);
        for patch in patches {
            let corners = patch.outline.iter().map(|[x, y]| [left + x * scale, top + y * scale]);
            svg.polygon(corners, patch.colour, border);
        }
    }
    let rows = positions.len().div_ceil(columns) as f64;
    svg.finish([MARGIN + columns as f64 * cell[0], MARGIN + rows * cell[1]], title)
}
