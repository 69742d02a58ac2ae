//! Named steps: sets of options such as `cross`, read from text.
//!
//! ```text
//! [3x3x3]                           # The puzzles that the next lines are for
//! cross   --track DF,DR,DB,DL       # What the step is
//! xcross  --track cross,DFR,FR      # A step may use those above it
//! square  --track DL,BL,DBL --centres L
//! ```

use std::collections::BTreeSet;

use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::flags::{Flag, Flags};
use super::mask;
use super::options::{Metric, Options};
use crate::notation::{self, excerpt, is_blank};

/// The most steps of a puzzle, and the most bytes of a list once the steps in it are written out.
const MAX_STEPS: usize = 1024;
const MAX_LIST: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Step {
    pub name: String,
    /// They name no other step.
    pub options: Options,
    pub about: String,
    /// The step is solved against the fixed centres that the pieces of these items touch.
    touching: BTreeSet<String>,
}

/// The steps of one puzzle.
#[derive(Clone, Debug)]
pub struct Steps {
    steps: Vec<Step>,
    /// The puzzle's usual metric, which a step has unless it names another.
    usual_metric: Metric,
}

/// Whether `pattern` stands for the puzzle `name`. `*` is any puzzle, `cuboid` any cuboid, and
/// `4x4x4+` or `minx4+` that one and the larger ones.
fn matches(pattern: &str, name: &str) -> bool {
    // A bandaged cube's name goes on with its shape.
    let name = if name.starts_with("bandaged ") { "bandaged" } else { name };
    let size = |name: &str| match name.strip_prefix("minx") {
        Some(layers) => Some((true, vec![layers.parse::<u32>().ok()?])),
        None => Some((false, name.split('x').map(|n| n.parse().ok()).collect::<Option<_>>()?)),
    };
    let is_even = |sides: &[u32]| sides.iter().all(|side| *side == sides[0]);
    let alias = [("kilominx", "minx2"), ("megaminx", "minx3"), ("gigaminx", "minx5")];
    let pattern = alias.iter().find(|(alias, _)| *alias == pattern).map_or(pattern, |a| a.1);
    match (pattern.strip_suffix('+').and_then(size), size(name)) {
        (Some((family, least)), Some((own, sides))) => {
            family == own && is_even(&sides) && sides >= least
        }
        (_, Some((_, sides))) if pattern == "cuboid" => !is_even(&sides),
        _ => pattern == "*" || pattern.eq_ignore_ascii_case(name),
    }
}

/// Reads flags such as `--moves U,R --anywhere`, and the value of `--centres` if that is among them.
fn read_flags(text: &str) -> Result<(Flags, Option<String>), String> {
    let (mut flags, mut centres, mut seen) = (Flags::default(), None, Vec::new());
    let text = format!(" {}", text.replace(is_blank, " "));
    let mut items = text.split(" --");
    if let Some(stray) = items.next().filter(|stray| !stray.trim().is_empty()) {
        let stray = excerpt(stray.trim());
        return Err(format!("expected a flag such as --track, and found {stray}"));
    }
    for item in items {
        let (name, value) = item.split_once([' ', '=']).unwrap_or((item, ""));
        let flag =
            if ["centres", "centers"].contains(&name) { None } else { Some(Flag::named(name)?) };
        let is_switch = flag.is_some_and(|flag| flag.value.is_none());
        if seen.contains(&name) && !flag.is_some_and(|flag| flag.repeats) {
            return Err(format!("--{name} is given twice"));
        } else if is_switch && !value.trim().is_empty() {
            return Err(format!("--{name} takes no value"));
        } else if !is_switch && value.trim().is_empty() {
            return Err(format!("--{name} needs a value"));
        }
        seen.push(name);
        let value = value.trim().trim_matches('"');
        match flag {
            Some(flag) => flags.set(flag.name, value)?,
            None => centres = Some(value.to_owned()),
        }
    }
    Ok((flags, centres))
}

impl Steps {
    pub fn new(usual_metric: Metric) -> Self {
        Self { steps: Vec::new(), usual_metric }
    }

    /// Adds the steps that `text` has for `puzzle`. One with a known name takes that step's place.
    pub fn read(&mut self, text: &str, puzzle: &Puzzle) -> Result<(), PuzzleError> {
        let mut applies = true;
        for ((_, line), number) in notation::lines(text).zip(1..) {
            let (line, about) = line.split_once('#').unwrap_or((line, ""));
            let line = line.trim_matches(is_blank);
            if let Some(names) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                applies = names.split(',').any(|pattern| matches(pattern.trim(), &puzzle.name));
            } else if applies && !line.is_empty() {
                self.add(line, about.trim(), puzzle).map_err(|why| {
                    PuzzleError::option(OptionName::Steps, format!("line {number}: {why}"))
                })?;
            }
        }
        Ok(())
    }

    fn add(&mut self, line: &str, about: &str, puzzle: &Puzzle) -> Result<(), String> {
        let (name, flags) = line.split_once(is_blank).unwrap_or((line, ""));
        let is_word = name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_word {
            return Err(format!("{} is no name: use letters, digits, - and _", excerpt(name)));
        } else if flags.is_empty() {
            return Err(format!("the step {} has no flags", excerpt(name)));
        } else if self.steps.len() == MAX_STEPS {
            return Err(format!("a puzzle can have at most {MAX_STEPS} steps"));
        }
        let (flags, centres) = read_flags(flags)?;
        let (options, step) = (flags.options(self.usual_metric), flags.step);
        let inherited = self.touching(puzzle, step.as_deref(), options.track.as_deref());
        let options = self.resolve(puzzle, step.as_deref(), options).map_err(|e| e.to_string())?;
        if let Some(list) = &centres {
            mask::colours(puzzle, list).map_err(|why| format!("centres: {why}"))?;
        }
        // A step that may lie anywhere is solved against only the centres that it tracks.
        let own = options.track.clone().filter(|_| !options.anywhere);
        let touching = mask::with_commas(&centres.or(inherited).or(own).unwrap_or_default());
        let touching = touching.split(',').map(String::from).collect();
        self.steps.retain(|step| !step.name.eq_ignore_ascii_case(name));
        self.steps.push(Step { name: name.into(), options, about: about.into(), touching });
        Ok(())
    }

    /// Takes their own metrics from the steps, since one has been asked for.
    pub fn drop_metrics(&mut self) {
        self.steps.iter_mut().for_each(|step| step.options.metric = self.usual_metric);
    }

    pub fn all(&self) -> &[Step] {
        &self.steps
    }

    pub fn find(&self, name: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The step that an item of a list of pieces names. The name of a piece comes first.
    fn named_by(&self, puzzle: &Puzzle, item: &str) -> Option<&Step> {
        let name = item.split(':').next()?;
        self.find(name).filter(|_| mask::find(puzzle, name).is_none())
    }

    /// The pieces whose centres `step` and the steps in `list` are solved against. `None` if no step
    /// is named.
    pub(super) fn touching(
        &self,
        puzzle: &Puzzle,
        step: Option<&str>,
        list: Option<&str>,
    ) -> Option<String> {
        let items = mask::with_commas(list.unwrap_or(""));
        let mut steps = Vec::from_iter(items.split(',').filter_map(|i| self.named_by(puzzle, i)));
        steps.extend(step.and_then(|name| self.find(name)));
        let items = BTreeSet::from_iter(steps.iter().flat_map(|s| &s.touching).map(String::as_str));
        (!steps.is_empty()).then(|| Vec::from_iter(items).join(","))
    }

    /// `options` with those of `step`, and with the pieces of each step that they track.
    pub fn resolve(
        &self,
        puzzle: &Puzzle,
        step: Option<&str>,
        mut options: Options,
    ) -> Result<Options, PuzzleError> {
        if let Some(list) = &mut options.track {
            *list =
                self.pieces(puzzle, list).map_err(|e| PuzzleError::option(OptionName::Track, e))?;
        }
        let Some(name) = step else {
            return Ok(options);
        };
        let refusal = |why: String| PuzzleError::option(OptionName::Step, why);
        let own = &self.find(name).ok_or_else(|| refusal(self.unknown(name)))?.options;
        let clashes = [
            (OptionName::Moves, own.moves.is_some() && options.moves.is_some()),
            (OptionName::Track, own.track.is_some() && options.track.is_some()),
            (OptionName::Goal, !own.goals.is_empty() && !options.goals.is_empty()),
            (OptionName::GoalMoves, own.goal_moves.is_some() && options.goal_moves.is_some()),
        ];
        if let Some((option, _)) = clashes.iter().find(|(_, clashes)| *clashes) {
            let (name, flags) = (excerpt(name), own.flags(str::to_owned));
            return Err(refusal(format!(
                "{name} cannot be combined with the option {option}, since it stands for{flags}"
            )));
        }
        options.goals.extend_from_slice(&own.goals);
        let any_colour = options.any_colour || own.any_colour;
        Ok(Options {
            moves_turn: any_colour && own.moves.is_some(),
            moves: options.moves.or(own.moves.clone()),
            metric: if options.metric == self.usual_metric { own.metric } else { options.metric },
            cost: options.cost.or(own.cost.clone()),
            track: options.track.or(own.track.clone()),
            goal_moves: options.goal_moves.or(own.goal_moves.clone()),
            anywhere: options.anywhere || own.anywhere,
            any_colour,
            ..options
        })
    }

    fn unknown(&self, name: &str) -> String {
        let known = Vec::from_iter(self.steps.iter().map(|step| &*step.name)).join(", ");
        if known.is_empty() {
            format!(
                "{} is unknown: this puzzle has no steps until the option steps adds some",
                excerpt(name)
            )
        } else {
            format!("{} is unknown; the steps of this puzzle are {known}", excerpt(name))
        }
    }

    /// `list`, with the pieces of each step in place of its name.
    pub fn pieces(&self, puzzle: &Puzzle, list: &str) -> Result<String, String> {
        if puzzle.model.read_pattern(notation::bare(list)).is_some() {
            return Ok(list.into());
        }
        let (items, mut written, mut has_steps) = (mask::with_commas(list), Vec::new(), false);
        let mut bytes = 0;
        let mut checked = BTreeSet::new();
        for item in items.split(',').filter(|item| !item.is_empty()) {
            let aspect = &item[item.find(':').unwrap_or(item.len())..];
            let Some(step) = self.named_by(puzzle, item) else {
                if checked.insert(item) {
                    mask::refuse_idle(puzzle, item)?;
                }
                written.push(item.to_owned());
                continue;
            };
            let Options {
                track: Some(pieces),
                moves: None,
                goal_moves: None,
                any_colour: false,
                goals,
                ..
            } = &step.options
            else {
                return Err(more_than_pieces(step));
            };
            if !goals.is_empty() || step.options.metric != self.usual_metric {
                return Err(more_than_pieces(step));
            }
            (has_steps, bytes) = (true, bytes + pieces.len());
            if bytes > MAX_LIST {
                return Err(format!("the list is past the limit of {MAX_LIST} bytes"));
            }
            // Of `oll:position` only the places count, so the items about orientation go.
            for piece in mask::with_commas(pieces).split(',').filter(|piece| !piece.is_empty()) {
                written.extend(match piece.split_once(':') {
                    None => Some(format!("{piece}{aspect}")),
                    Some((_, own)) => (aspect.is_empty()
                        || aspect[1..].trim_end_matches('s') == own.trim_end_matches('s'))
                    .then(|| piece.to_owned()),
                });
            }
        }
        Ok(if has_steps { written.join(",") } else { list.into() })
    }
}

fn more_than_pieces(step: &Step) -> String {
    format!(
        "the step {} is more than a list of pieces, so only the option step takes it",
        excerpt(&step.name)
    )
}
