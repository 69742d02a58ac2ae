//! `twistbase shapes`: the shape graph of a bandaged cube, and its isotropy group.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use twistbase::frontend::files;
use twistbase::{Shape, ShapeAnalysis};

use super::failure::Result;
use super::report::number;
use super::text;
use super::ui::Ui;

/// How many of the farthest shapes are listed for a person.
const LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The blocks: 27 numbers, a hexadecimal signature, UBL+UB,UF+F or a name
    #[arg(long)]
    shape: String,
    /// Also find a shortest way from that shape to this one
    #[arg(long, value_name = "SHAPE")]
    to: Option<String>,
    /// Draw the blocks in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the graph to this file, for Graphviz
    #[arg(long, value_name = "FILE")]
    dot: Option<PathBuf>,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let (shape, start): (Shape, _) = (args.shape.parse()?, Instant::now());
    let graph = shape.explore(&ui.settings())?;
    let enumeration = start.elapsed().as_secs_f64();
    let way = args.to.as_ref().map(|to| graph.way_to(to.parse()?)).transpose()?;
    args.svg.iter().try_for_each(|path| files::write(path, shape.svg()))?;
    args.dot.iter().try_for_each(|path| files::write(path, graph.dot()))?;
    let ShapeAnalysis { diameter, radius, group_order, states, loops, .. } =
        graph.analyse(&ui.settings())?;

    let (shapes, histogram) = (graph.shapes().len(), graph.histogram());
    let farthest = Vec::from_iter(graph.farthest().iter().map(Shape::to_string));
    let more = if farthest.len() > LISTED { " …" } else { "" };
    let [count, order, total] = [&(shapes as u64).into(), &group_order, &states].map(text::count);
    let mut lines = vec![
        format!("signature  {shape}"),
        format!("cubelist   {}", shape.cubelist()),
        format!("blocks     {}", shape.blocks()),
        format!(
            "shapes     {count}, with diameter {diameter} and radius {radius} in quarter turns"
        ),
        format!("farthest   {}{more}", farthest[..farthest.len().min(LISTED)].join(" ")),
        format!("group      of order {order}, which makes {total} states"),
    ];
    lines.extend(loops.iter().map(|moves| format!("loop       {moves}")));
    lines.extend(way.iter().map(|moves| format!("way        {moves}")));
    lines.push(format!("\n{histogram}"));
    let mut object = json!({
        "signature": shape.to_string(),
        "cubelist": shape.cubelist(),
        "blocks": shape.blocks(),
        "shapes": shapes,
        "depths": histogram.counts(),
        "diameter": diameter,
        "radius": radius,
        "farthest": farthest,
        "group_order": number(group_order),
        "states": number(states),
        "loops": loops,
        "phases": { "enumerate": enumeration, "analyse": start.elapsed().as_secs_f64() - enumeration },
    });
    if let Some(way) = way {
        object["way"] = way.into();
    }
    ui.report(object, lines.join("\n"))
}
