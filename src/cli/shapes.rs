//! `twistbase shapes`: the shape graph of a bandaged cube, and its isotropy group.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::report::number;
use super::{Failure, Result, Ui, text};
use crate::catalog::bandaged::{Graph, Shape};
use crate::draw::{bandaged, histogram};
use crate::sys::replace;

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
    let graph = Graph::new(shape)?;
    let enumeration = start.elapsed().as_secs_f64();
    let way = |to: &String| -> Result<String> {
        let apart = || Failure::message(format!("the shape {to} is not reachable from {shape}"));
        Ok(Graph::spell(&graph.0.route(graph.0.find(&to.parse()?).ok_or_else(apart)?)))
    };
    let way = args.to.as_ref().map(way).transpose()?;
    args.svg.iter().try_for_each(|path| replace::write(path, bandaged::svg(shape).as_bytes()))?;
    args.dot.iter().try_for_each(|path| replace::write(path, bandaged::dot(&graph).as_bytes()))?;
    ui.progress().begin("measuring the graph", 0, "shapes");
    let (extent, (order, loops)) = rayon::join(|| graph.extent(), || graph.isotropy());
    ui.progress().end();

    let (shapes, depths) = (graph.0.shapes(), graph.0.counts());
    let farthest = &shapes[shapes.len() - depths[depths.len() - 1] as usize..];
    let farthest: Vec<String> = farthest.iter().map(Shape::to_string).collect();
    let states = &order * shapes.len();
    let mut lines = vec![
        format!(
            "signature  {shape}\ncubelist   {}\nblocks     {}",
            shape.cubelist(),
            shape.block_list()
        ),
        format!(
            "shapes     {}, with diameter {} and radius {} in quarter turns",
            text::count(shapes.len()),
            extent.diameter,
            extent.radius
        ),
        format!(
            "farthest   {}{}",
            farthest[..farthest.len().min(LISTED)].join(" "),
            if farthest.len() > LISTED { " …" } else { "" }
        ),
        format!(
            "group      of order {}, which makes {} states",
            text::count(&order),
            text::count(&states)
        ),
    ];
    lines.extend(loops.iter().map(|moves| format!("loop       {moves}")));
    lines.extend(way.iter().map(|moves| format!("way        {moves}")));
    lines.push(format!(
        "\n{}",
        histogram::text(&depths, shapes.len() as u64).replacen("states", "shapes", 1)
    ));
    let mut object = json!({
        "signature": shape.to_string(),
        "cubelist": shape.cubelist(),
        "blocks": shape.block_list(),
        "shapes": shapes.len(),
        "depths": depths,
        "diameter": extent.diameter,
        "radius": extent.radius,
        "farthest": farthest,
        "group_order": number(order),
        "states": number(states),
        "loops": loops,
        "phases": { "enumerate": enumeration, "analyse": start.elapsed().as_secs_f64() - enumeration },
    });
    if let Some(way) = way {
        object["way"] = way.into();
    }
    ui.report(object, lines.join("\n"))
}
