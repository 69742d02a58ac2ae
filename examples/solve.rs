//! Solves a scramble of a built-in puzzle: `cargo run --release --example solve skewb "R U L'"`.

use twistbase::{Settings, Spec};

fn main() -> Result<(), twistbase::Error> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().unwrap_or("dino".into());
    let scramble = arguments.next().unwrap_or("UFR DBL' UBR DFL UFL'".into());

    let puzzle = Spec::builtin(&name).build()?;
    for solution in puzzle.solve(&[puzzle.read(&scramble)?], &Settings::default())? {
        println!("{solution} ({} moves)", solution.length);
    }
    Ok(())
}
