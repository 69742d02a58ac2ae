//! The manual's recipes, run as they are printed.

use crate::support::{Sandbox, repository, words};

/// In a `console` block, a line that starts with `$` is a command. Each line after it must be
/// part of what that command prints. A `tws` block is the file `mine.tws`.
#[test]
fn every_recipe_prints_what_the_manual_shows() {
    let (sandbox, mut commands) = (Sandbox::new(), 0);
    let manual = std::fs::read_to_string(repository("docs/recipes.md")).unwrap();
    for block in manual.split("```").skip(1).step_by(2) {
        if let Some(definition) = block.strip_prefix("tws") {
            sandbox.write("mine.tws", definition);
        }
        for example in block.split("$ twistbase ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap();
            let printed = sandbox.ok(&words(command));
            assert!(shown.lines().all(|line| printed.contains(line)), "{command}\n{printed}");
            commands += 1;
        }
    }
    assert!(commands >= 12);
}
