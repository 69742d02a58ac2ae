//! Inputs that other solvers, or earlier releases of this one, misread. Each has one outcome: its
//! `lengths`, `states` or `facelets`, or a refusal that includes `error_names`.

use serde_json::Value;

use crate::support::{Sandbox, cases, strings, text};

#[test]
fn every_reported_input_has_its_outcome() {
    let sandbox = Sandbox::new();
    let mut wrong = Vec::new();
    for case in cases("tests/cases/faults.json") {
        for (name, content) in case["files"].as_object().into_iter().flatten() {
            sandbox.write(name, text(content));
        }
        let arguments = [&strings(&case["args"])[..], &["--json"]].concat();
        let run = sandbox.feed(&arguments, case["stdin"].as_str().unwrap_or(""));
        let objects = run.objects();
        let lengths = Value::from_iter(objects.iter().map(|object| object["length"].clone()));
        let outcomes = ["lengths", "states", "facelets", "error_names"];
        let is_right = match Vec::from_iter(outcomes.into_iter().filter(|&o| !case[o].is_null()))[..]
        {
            ["error_names"] => run.status == 1 && run.stderr.contains(text(&case["error_names"])),
            ["lengths"] => run.status == 0 && lengths == case["lengths"],
            [field] => run.status == 0 && objects[0][field] == case[field],
            _ => panic!("a case must have one outcome: {case}"),
        };
        if !is_right {
            wrong.push(format!("{arguments:?}: {run:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
