//! The Dino cube, from the first command to its export.

use sha2::{Digest, Sha256};

use crate::support::{Sandbox, puzzle, text, words};

#[test]
fn solutions_continue_from_the_puzzle_as_it_is_held() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let moves = words("UFR UFL' UBL UBR' DFR DFL DBL' DBR x y' z2");
    let scrambles = Vec::from_iter(
        (0..12).map(|_| Vec::from_iter((0..30).map(|_| moves[rng.usize(..moves.len())])).join(" ")),
    );
    for name in ["dino", "dino-either"] {
        let answers = sandbox
            .feed(&["solve", name, "--input", "-", "--json"], scrambles.join("\n"))
            .objects();
        assert_eq!(answers.len(), scrambles.len());
        for (scramble, answer) in scrambles.iter().zip(answers) {
            assert!(
                sandbox.ends_solved(name, &format!("{scramble} {}", text(&answer["solution"])))
            );
            assert!(answer["optimal"] == true && answer["length"].as_u64() <= Some(11));
        }
    }
    sandbox.fails(&words("solve dino-pinned DFL"), "reach");
}

#[test]
fn the_export_is_the_published_file() {
    let sandbox = Sandbox::new();
    for source in ["dino-pinned", &puzzle("dino-pinned")] {
        sandbox.ok(&["generate", source, "-o", "t.depth"]);
        sandbox.ok(&words("export t.depth --format dino -o t.dino"));
        let digest = format!("{:x}", Sha256::digest(sandbox.read("t.dino")));
        assert_eq!(digest, "1b2ec5cc7956fb3dcd8b123b7afa694e6fc9946f87a4bb54222355108abc4677");
    }
    sandbox.ok(&words("generate dino -o t.depth"));
    sandbox.fails(&words("export t.depth --format dino -o t.dino"), "dino-pinned");
}
