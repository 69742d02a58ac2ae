//! `twistbase show`: a position as a net, as facelets or as SVG.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::arguments::{PositionArgs, PuzzleArgs, text_or_file};
use super::{Failure, Result, Ui};
use crate::{draw, notation, sys};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// The puzzle unfolded: in colour on a terminal, and otherwise in letters
    Net,
    /// The state as one line
    Facelets,
    /// Each face's stickers on a line of their own, which on a minx spiral out from the middle
    Spiral,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// How to print the position. --state reads each of these back [default: net, if there is one]
    #[arg(long)]
    format: Option<Format>,
    /// Also draw the net in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: Args, ui: &Ui) -> Result {
    let PositionArgs { scramble, state } = &args.position;
    let puzzle = args.puzzle.recipe(state.as_deref(), ui)?.puzzle.puzzle()?;
    let position = match state {
        Some(state) => puzzle.read_state(&text_or_file(state)?)?,
        None => puzzle.read(scramble.as_deref().unwrap_or(""))?,
    };
    if let Some(rule) = puzzle.model.broken_rule(&position) {
        ui.note(format!("No moves solve this position: {rule}."));
    }
    let facelets = puzzle.model.write_state(&position);
    let Some(net) = puzzle.model.net() else {
        if args.svg.is_some() || args.format.is_some_and(|format| format != Format::Facelets) {
            return Err(Failure::message(
                "only the built-in puzzles can be drawn: a definition file has no geometry",
            ));
        }
        return ui.report(json!({ "facelets": facelets }), &facelets);
    };
    if let Some(path) = &args.svg {
        let caption = format!(
            "{} {}",
            puzzle.name,
            notation::excerpt(scramble.as_deref().unwrap_or("")).trim_matches('`')
        );
        sys::replace::write(
            path,
            draw::net::svg(net, &puzzle.name, &[(caption, position.clone())]).as_bytes(),
        )?;
    }
    let names = |spots: &[_]| {
        Vec::from_iter(spots.iter().map(|spot| net.faces[net.face(&position, spot)].0))
    };
    let faces = || net.faces.iter().map(|&(face, _)| face).zip(net.by_face().map(names));
    let lines = || {
        Vec::from_iter(faces().map(|(face, names)| format!("{face}: {}", names.join(" "))))
            .join("\n")
    };
    match args.format.unwrap_or(Format::Net) {
        Format::Facelets => ui.report(json!({ "facelets": facelets }), &facelets),
        Format::Spiral => {
            let faces =
                Map::from_iter(faces().map(|(face, names)| (face.into(), Value::from(names))));
            ui.report(json!({ "faces": faces, "facelets": facelets }), lines())
        }
        Format::Net => {
            let text = draw::net::text(net, &position, ui.colour() && !ui.json);
            ui.report(json!({ "net": text, "facelets": facelets }), &text)
        }
    }
}
