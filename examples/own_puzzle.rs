//! Defines a puzzle, tabulates it, and solves its farthest states from the table's bytes.

use twistbase::{Depth, Metric, Settings, Spec, Table};

/// A ring of six beads that can be shifted, and whose first two can be swapped.
const RING: &str = "Shift := (1,2,3,4,5,6); Swap := (1,2);";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let puzzle = Spec::definition("ring", RING).metric(Metric::Qtm).build()?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("ring.depth");
    println!("{:?}", puzzle.generate(&path, &Settings::default())?.counts());

    let table = Table::from_bytes(std::fs::read(&path)?)?;
    let (ranking, farthest) = (table.ranking(), table.counts().len() as u32 - 1);
    for state in (0..).map_while(|rank| ranking.unrank(rank)) {
        if table.depth(&state)? == Depth::Exact(farthest) {
            println!("{state} has rank {}: {}", ranking.rank(&state)?, table.solve(&state)?);
        }
    }
    Ok(())
}
