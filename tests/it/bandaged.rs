//! Bandaged cubes, and `Illegal` lines.

use serde_json::json;

use crate::support::{Sandbox, repository, strings, text, words};

/// The counts are those of ladislavdubravsky/bandaged-cube-explorer's shapes.
#[test]
fn named_shapes_have_their_known_graphs() {
    let sandbox = Sandbox::new();
    let report = |shape: &str| sandbox.json(&["shapes", "--shape", shape]);
    assert_eq!(report("bicube-fuse")["depths"], json!([1, 6, 15, 18, 33, 27, 15, 6]));
    assert_eq!([&report("Alcatraz")["shapes"], &report("shark fin soup")["shapes"]], [1449, 1938]);
    let bicube = report("33EC01800846");
    assert_eq!([&bicube["shapes"], &bicube["group_order"]], [440, 2520]);
    for written in ["cubelist", "blocks"] {
        assert_eq!(report(text(&bicube[written]))["signature"], "33EC01800846");
    }
    for moves in strings(&bicube["loops"]) {
        assert_eq!(
            sandbox.ok(&["solve", "bandaged", "--shape", "bicube", "--track", "shape", moves]),
            "\n"
        );
    }
    let farthest = strings(&bicube["farthest"])[0];
    let way = sandbox.json(&["shapes", "--shape", "bicube", "--to", farthest, "--dot", "g.dot"]);
    assert_eq!(
        text(&way["way"]).split(' ').count() + 1,
        bicube["depths"].as_array().unwrap().len()
    );
    assert!(String::from_utf8(sandbox.read("g.dot")).unwrap().contains(farthest));
}

#[test]
fn bad_shapes_and_blocked_turns_are_named() {
    let sandbox = Sandbox::new();
    sandbox.fails(&words("shapes --shape 1,1,0"), "27");
    sandbox.fails(&words("shapes --shape UBL+UFR"), "separate parts");
    sandbox.fails(
        &words("solve bandaged --shape UF+UFR \"D R\""),
        "`R` is blocked: it would cut the block UF+UFR",
    );
    let solid = ["1"; 27].join(".");
    assert_eq!(sandbox.json(&["generate", "bandaged", "--shape", &solid])["depths"], json!([1]));
    assert_eq!(sandbox.json(&["shapes", "--shape", &solid])["group_order"], 1);
}

#[test]
fn a_scrambled_cube_can_be_given_by_its_present_shape() {
    let sandbox = Sandbox::new();
    let farthest =
        strings(&sandbox.json(&words("shapes --shape bicube"))["farthest"])[0].to_owned();
    let way = sandbox.json(&["shapes", "--shape", "bicube", "--to", &farthest]);
    let facelets = sandbox.facelets("3x3x3", text(&way["way"]));
    let by_moves = sandbox.json(&["solve", "bandaged", "--shape", "bicube", text(&way["way"])]);
    for shape in [&["bicube"][..], &[&farthest], &[&farthest, "--present"]] {
        assert_eq!(
            sandbox
                .json(&[&["solve", "bandaged", "--state", &facelets, "--shape"], shape].concat()),
            by_moves
        );
    }
}

#[test]
fn a_single_fused_pair_gets_a_solution_that_is_marked() {
    let sandbox = Sandbox::new();
    let scramble = sandbox.ok(&words("scramble bandaged --shape UF+UFR --seed 1 --length 60"));
    let answer =
        sandbox.json(&["solve", "bandaged", "--shape", "UF+UFR", &scramble, "--time-limit", "0.2"]);
    assert_eq!(answer["optimal"], false);
    let all = format!("{scramble} {}", text(&answer["solution"]));
    assert_eq!(sandbox.ok(&["solve", "bandaged", "--shape", "UF+UFR", &all]), "\n");
}

#[test]
fn illegal_lines_forbid_destinations() {
    let sandbox = Sandbox::new();
    let ring =
        "Set A 4 1\nSolved\nEnd\nMove L\nA\n2 3 4 1\nEnd\nMove X\nA\n2 1 3 4\nEnd\nIllegal A 3 1\n";
    sandbox.write("ring.tws", ring);
    assert_eq!(sandbox.json(&words("generate ring.tws"))["states"], 18);
    sandbox.fails(&words("solve ring.tws L2"), "illegal");
    sandbox.ok(&["generate", &repository("tests/cases/features.tws"), "-o", "t.depth"]);
    sandbox.ok(&words("verify t.depth --deep"));
}
