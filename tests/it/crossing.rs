//! Features together: every built-in and each of its steps, in each metric, with and without slice
//! moves, with costs and sequences, by each method, from a scramble and from stickers.
//!
//! Each solution is played on the whole puzzle, and its stickers must then show what the step means.
//! One that is called optimal is compared with all sequences of up to two moves.
//!
//! To save time, the steps of the 3x3x3 and of larger puzzles take the metrics in turns when they are
//! solved without a table. With `TWISTBASE_CROSS` set, each takes all.

mod meanings;
mod stickers;

use std::collections::{HashMap, HashSet};

use twistbase::{Metric, Model, Position, Puzzle, Query, Settings, Solution, Solver, Spec, States};

use meanings::Meaning;
use stickers::{Face, Shift, Stickers, colours, shifted};

/// The moves of a short scramble. All sequences of fewer are tried.
const SHORT: usize = 3;

/// The most states of a table that is generated.
const TABLE_STATES: u64 = 1 << 20;

/// Lists of moves with slices, wide moves or rotations, beside those that the metrics have.
fn listed_moves(puzzle: &str) -> &'static [&'static str] {
    match puzzle {
        "3x3x3" => &["U,D,R,L,F,B,Rw", "R,U,F,Rw,M", "U,D,R,F,B,(R L')"],
        "bandaged" => &["U,R,F,L,Rw"],
        "5x5x5" => &["U,D,R,F,Rw,3Rw"],
        "pyraminx" => &["U,L,Rv"],
        _ => &[],
    }
}

fn spec(puzzle: &str) -> Spec {
    match puzzle {
        "bandaged" => Spec::bandaged("bicube"),
        _ => Spec::builtin(puzzle),
    }
}

/// One built-in puzzle, and what its moves do to its stickers.
struct Builtin {
    name: &'static str,
    /// `None` for the Square-1.
    stickers: Option<Stickers>,
    shifts: HashMap<String, Shift>,
}

/// One step in one metric.
struct Case<'a> {
    builtin: &'a Builtin,
    step: &'a str,
    puzzle: Puzzle,
    moves: Vec<String>,
    costs: Vec<usize>,
    /// `None` for the Square-1.
    meaning: Option<Meaning>,
    is_listed: bool,
}

impl Builtin {
    fn new(name: &'static str) -> Self {
        let mut builtin = Self { name, stickers: None, shifts: HashMap::new() };
        if name != "square1" {
            let free = match name {
                "bandaged" => "3x3x3",
                "dino-pinned" => "dino",
                _ => name,
            };
            let puzzle = Spec::builtin(free).metric(Metric::Stm).build().unwrap();
            let outer = meanings::outer_turns(name);
            let turns = Vec::from_iter(puzzle.moves().chain(outer.iter().copied()));
            builtin.stickers = Some(Stickers::new(&puzzle.model(), &turns, &outer));
        }
        builtin
    }

    fn learn(&mut self, moves: &[String]) {
        if let Some(stickers) = &self.stickers {
            for name in moves {
                self.shifts.entry(name.clone()).or_insert_with(|| stickers.shift(name));
            }
        }
    }

    fn is_blocked(&self) -> bool {
        ["bandaged", "square1"].contains(&self.name)
    }

    fn is_large(&self) -> bool {
        self.stickers.as_ref().is_some_and(|stickers| stickers.places.len() > 90)
    }

    fn is_held_one_way(&self) -> bool {
        ["dino-fixed", "dino-pinned"].contains(&self.name)
    }
}

impl Case<'_> {
    /// Whether the stickers show the step, held any way. With `keeps_frame`, only one way fits.
    fn shows(&self, colours: &[Face], keeps_frame: bool) -> bool {
        let (Some(stickers), Some(meaning)) = (&self.builtin.stickers, &self.meaning) else {
            return false;
        };
        // The whole puzzle is held one way if its moves are listed, and two Dinos always are.
        let is_fixed = self.builtin.is_held_one_way() || self.step.is_empty() && self.is_listed;
        let ways = &stickers.rotations[..if is_fixed { 1 } else { stickers.rotations.len() }];
        let has = |colours: &[Face]| {
            ways.iter().any(|rotation| {
                stickers.places.iter().zip(rotation).all(|(place, &from)| {
                    meaning(place, colours[from])
                        && (!keeps_frame
                            || meanings::keeps_frame(self.builtin.name, place, colours[from]))
                })
            })
        };
        let mirror = |colour: &Face| match *colour {
            "L" => "R",
            "R" => "L",
            other => other,
        };
        has(colours)
            || self.builtin.name == "dino-either"
                && has(&Vec::from_iter(colours.iter().map(mirror)))
    }

    fn is_solved(&self, position: &Position) -> bool {
        match self.builtin.name {
            "square1" => {
                meanings::square1_has(self.step, position, &self.puzzle.model().read("").unwrap())
            }
            _ => self.shows(&colours(position), false),
        }
    }

    /// Whether fewer than [`SHORT`] of the moves solve `position` at a cost below `length`.
    fn has_shorter(&self, position: &Position, length: usize) -> bool {
        let Some(stickers) = self.builtin.stickers.as_ref().filter(|_| length > 0) else {
            return false;
        };
        let shifts = Vec::from_iter(self.moves.iter().map(|name| &self.builtin.shifts[name]));
        // In face turns, a step lies as it does on the solved puzzle, even Roux's blocks.
        let stays = |place: usize| shifts.iter().all(|shift| shift[place] == place);
        let mut centres = (0..stickers.places.len()).filter(|&p| stickers.places[p].is_centre());
        let keeps_frame = centres.all(stays) && !self.moves.iter().any(|turn| turn.contains('v'));
        let mut reached = vec![(colours(position), 0)];
        for _ in 1..if shifts.len() > 100 { 2 } else { SHORT } {
            for (from, spent) in reached.clone() {
                let moves =
                    shifts.iter().zip(&self.costs).filter(|(_, cost)| spent + *cost < length);
                reached.extend(moves.map(|(shift, cost)| (shifted(&from, shift), spent + cost)));
            }
        }
        reached.iter().any(|(colours, _)| self.shows(colours, keeps_frame))
    }

    /// A scramble that `length` of the moves undo. It may start with a rotation and end with tips.
    fn scramble(&self, length: usize, rng: &mut fastrand::Rng) -> String {
        let mut words = Vec::<String>::new();
        // A cost of one layer is that of the layer before any rotation.
        let is_even = !self.puzzle.to_string().contains("=3");
        let may_rotate =
            !self.is_listed && is_even && !self.builtin.is_held_one_way() && rng.bool();
        if let Some(stickers) = self.builtin.stickers.as_ref().filter(|_| may_rotate) {
            words.extend(rng.choice(&stickers.rotation_names).map(|name| name.to_string()));
        }
        let end = words.len() + length;
        while words.len() < end {
            let turn = rng.choice(&self.moves).unwrap();
            // Where moves can be blocked, each has an inverse.
            words.push(if self.builtin.is_blocked() { turn.clone() } else { format!("({turn})'") });
            if self.builtin.is_blocked() && self.puzzle.read(&words.join(" ")).is_err() {
                words.pop();
            }
        }
        if self.builtin.name == "pyraminx" {
            words.extend(rng.choice(["u", "l'", "r b'"]).map(String::from));
        }
        words.join(" ")
    }

    /// Solves `scramble` and the stickers that it makes. Says what is wrong, if anything is.
    fn check(&self, solver: &Solver, scramble: &str, query: &Query) -> Result<bool, String> {
        let position = self.puzzle.model().read(scramble).unwrap();
        let (mut optimal, mut has_searched) = (HashSet::new(), false);
        for state in [self.puzzle.read(scramble), self.puzzle.read_state(&position.to_string())] {
            let answer = state.and_then(|state| solver.answer(&state, query));
            let answer = answer.map_err(|error| error.to_string())?;
            has_searched |= answer.nodes > 0;
            let solution = answer.into_solution().map_err(|error| error.to_string())?;
            self.replay(&position, &solution).map_err(|why| format!("`{solution}` {why}"))?;
            if solution.optimal {
                optimal.insert(solution.depth);
            }
        }
        let Some(&length) = optimal.iter().next() else { return Ok(has_searched) };
        // A tip takes a move of its own, which is none of the table's.
        let tips = self.builtin.name == "pyraminx" && self.step.is_empty();
        if optimal.len() > 1 {
            Err(format!("has the optimal lengths {optimal:?}"))
        } else if !tips && !self.builtin.is_blocked() && self.has_shorter(&position, length) {
            Err(format!("has a solution that is shorter than {length}"))
        } else {
            Ok(has_searched)
        }
    }

    /// The least cost of `turns`, if they are the puzzle's moves in a row.
    fn cost_of(&self, turns: &[&str]) -> Option<usize> {
        let with_first = |(name, cost): (&String, &usize)| {
            let own = Vec::from_iter(name.split(' '));
            Some(cost + self.cost_of(turns.strip_prefix(&own[..])?)?)
        };
        let least = self.moves.iter().zip(&self.costs).filter_map(with_first).min();
        if turns.is_empty() { Some(0) } else { least }
    }

    fn replay(&self, position: &Position, solution: &Solution) -> Result<(), String> {
        let steps = position.steps(&solution.moves).map_err(|error| error.to_string())?;
        let is_allowed =
            |turn: &String| self.moves.contains(turn) || turn.starts_with(['u', 'l', 'r', 'b']);
        let turns = Vec::from_iter(steps.iter().map(|(turn, _)| turn.as_str()));
        let has_sequences = self.moves.iter().any(|turn| turn.contains([' ', '/']));
        if !self.is_solved(steps.last().map_or(position, |(_, end)| end)) {
            Err("does not solve it".into())
        } else if self.puzzle.has_costs()
            && self.cost_of(&turns).is_some_and(|cost| cost != solution.depth)
        {
            Err(format!("does not cost {}", solution.depth))
        } else if self.puzzle.has_costs() && has_sequences {
            Ok(())
        } else if steps.len() != solution.length {
            Err(format!("does not have {} moves", solution.length))
        } else if self.is_listed && !steps.iter().all(|(turn, _)| is_allowed(turn)) {
            Err("has a move that is not listed".into())
        } else {
            Ok(())
        }
    }
}

/// A metric, a list of moves if there is one, and what costs more or less.
type Choice = (Metric, Option<&'static str>, Costs);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Costs {
    Usual,
    DearHalves,
    /// The first layer costs 3, and the last nothing.
    Uneven,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Table,
    Search,
    Fast,
}

/// The metrics and lists in which `method` solves the step with this `number`.
fn choices(builtin: &Builtin, number: usize, method: Method) -> Vec<Choice> {
    let in_faces = [Metric::Htm, Metric::Qtm, Metric::Listed]
        .map(|metric| (metric, None, Costs::Usual))
        .to_vec();
    let in_slices = [Metric::Stm, Metric::Qstm].map(|metric| (metric, None, Costs::Usual)).to_vec();
    let lists = listed_moves(builtin.name)
        .iter()
        .map(|&list| (Metric::Htm, Some(list), Costs::Usual))
        .collect();
    let kinds: [Vec<Choice>; 3] = [in_faces, in_slices, lists];
    let in_turn = |all: &Vec<Choice>| all.iter().copied().cycle().nth(number + method as usize);
    let has_many_steps = ["3x3x3", "bandaged"].contains(&builtin.name);
    let joint = if builtin.name == "square1" { Metric::Slash } else { Metric::Axial };
    let mut priced =
        vec![(Metric::Htm, None, Costs::Uneven), (Metric::Htm, None, Costs::DearHalves)];
    if builtin.name != "pyraminx" && !builtin.is_large() {
        priced.extend([(joint, None, Costs::Usual), (joint, None, Costs::DearHalves)]);
    }
    if std::env::var_os("TWISTBASE_CROSS").is_some() {
        return [kinds.concat(), priced].concat();
    }
    let mut chosen = if builtin.is_large() && method != Method::Table
        || has_many_steps && method == Method::Fast
    {
        Vec::from_iter(in_turn(&kinds.concat()))
    } else if has_many_steps && method == Method::Search {
        kinds.iter().filter_map(in_turn).collect()
    } else {
        kinds.concat()
    };
    if !builtin.is_large() && (!has_many_steps || (number / 4).is_multiple_of(2)) {
        chosen.extend(in_turn(&priced));
    }
    chosen
}

/// The puzzle of a step, unless it is rightly refused.
fn build(
    builtin: &Builtin,
    step: &str,
    (metric, list, costs): Choice,
) -> Result<Option<Puzzle>, String> {
    let mut spec = spec(builtin.name).metric(metric);
    if !step.is_empty() {
        spec = spec.step(step);
    }
    if let Some(list) = list {
        spec = spec.moves(list);
    }
    if costs == Costs::DearHalves {
        spec = spec.cost("half=2");
    } else if costs == Costs::Uneven {
        let plain = spec.clone().build().map_err(|error| error.to_string())?;
        let moves = Vec::from_iter(plain.moves());
        let last = moves[moves.len() - 1].trim_end_matches('\'');
        spec = spec.cost(&format!("{}=3,{last}=0", moves[0]));
    }
    // Where moves can be blocked, a metric needs inverses, and on a Square-1 powers.
    let is_lacking = builtin.is_blocked() && metric == Metric::Listed
        || builtin.name == "square1" && [Metric::Qtm, Metric::Qstm].contains(&metric);
    match spec.build() {
        Ok(puzzle) => Ok(Some(puzzle)),
        Err(error) if is_lacking && error.to_string().starts_with("metric") => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

/// Gives `test` each case of `method`, and fails with all that it finds wrong.
fn cross(method: Method, mut test: impl FnMut(&Case, &mut fastrand::Rng) -> Result<(), String>) {
    let (mut wrong, mut number) = (Vec::new(), 0);
    for &name in Model::builtins().iter().chain(&["3x3x5", "bandaged"]) {
        let mut builtin = Builtin::new(name);
        let steps = spec(name).build().unwrap().steps().unwrap();
        let steps = steps.iter().map(|step| (step.name.as_str(), step.options.contains("--moves")));
        for (step, has_moves) in std::iter::once(("", false)).chain(steps) {
            number += 1;
            let mut rng = fastrand::Rng::with_seed(number as u64);
            let mut seen = HashSet::new();
            for (metric, list, costs) in choices(&builtin, number, method) {
                let list = list.filter(|_| !has_moves);
                let case = format!("{name} {step} {metric} {costs:?} {}", list.unwrap_or(""));
                println!("{case}");
                let outcome = build(&builtin, step, (metric, list, costs)).and_then(|puzzle| {
                    let Some(puzzle) = puzzle else { return Ok(()) };
                    let moves = Vec::from_iter(puzzle.moves().map(String::from));
                    // A puzzle without slices has the same moves in two metrics.
                    let costs = Vec::from_iter(puzzle.costs());
                    if !seen.insert((moves.clone(), costs.clone())) {
                        return Ok(());
                    }
                    builtin.learn(&moves);
                    let meaning = builtin.stickers.as_ref().map(|_| meanings::of(name, step));
                    let is_listed = has_moves || list.is_some();
                    test(
                        &Case { builtin: &builtin, step, puzzle, moves, costs, meaning, is_listed },
                        &mut rng,
                    )
                });
                if let Err(why) = outcome {
                    wrong.push(format!("{case}: {why}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn settings() -> Settings {
    Settings::default().without_folder()
}

/// Settings under which no complete table fits. The whole 3x3x3 needs its smallest pattern database.
fn without_tables(case: &Case) -> Settings {
    settings().memory(if case.builtin.name == "3x3x3" && case.step.is_empty() {
        6 << 20
    } else {
        1
    })
}

fn about(scramble: &str) -> impl Fn(String) -> String {
    move |why| format!("`{scramble}`: {why}")
}

#[test]
fn by_table() {
    let (mut tables, mut in_one_bit) = (0, 0);
    cross(Method::Table, |case, rng| {
        // Even counting the states of the others takes long.
        if case.builtin.is_large() && !["first-centre", "star"].contains(&case.step) {
            return Ok(());
        }
        let States::Exact(states) = case.puzzle.describe(&settings()).unwrap().states else {
            return Ok(());
        };
        if states > TABLE_STATES.into() {
            return Ok(());
        }
        let table = case.puzzle.table(&settings()).map_err(|error| error.to_string())?;
        // As from a file, of which the puzzle is built anew.
        let table = twistbase::Table::from_bytes(table.to_bytes().unwrap()).unwrap();
        let solver = Solver::from_table(&table, &settings()).unwrap();
        tables += 1;
        in_one_bit += usize::from(table.info().encoding() == "1bit");
        for length in [SHORT, SHORT, 25] {
            let scramble = case.scramble(length, rng);
            case.check(&solver, &scramble, &Query::new()).map_err(about(&scramble))?;
        }
        Ok(())
    });
    assert!(tables >= 100 && in_one_bit >= 3, "{tables} {in_one_bit}");
}

#[test]
fn by_search() {
    let mut searches = 0;
    cross(Method::Search, |case, rng| {
        let solver = Solver::new(&case.puzzle, &without_tables(case)).unwrap();
        let scramble = case.scramble(if case.moves.len() > 40 { 2 } else { SHORT }, rng);
        let has_searched =
            case.check(&solver, &scramble, &Query::new()).map_err(about(&scramble))?;
        searches += usize::from(has_searched);
        Ok(())
    });
    assert!(searches >= 100, "{searches}");
}

#[test]
fn by_fast() {
    cross(Method::Fast, |case, rng| {
        let solver = Solver::new(&case.puzzle, &without_tables(case)).unwrap();
        let scramble = case.scramble(if case.builtin.is_blocked() { SHORT } else { 25 }, rng);
        case.check(&solver, &scramble, &Query::new().fast()).map(drop).map_err(about(&scramble))
    });
}
