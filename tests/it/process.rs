//! The process among others: pipes, signals, limits, permissions and terminals.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use crate::support::{Run, Sandbox, words};

/// Writes a line, and waits for a line.
fn ask(child: &mut Child, line: &str) -> String {
    writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
    let mut answer = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
    answer
}

fn ended(child: Child) -> Run {
    child.wait_with_output().unwrap().into()
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("generate 2x2x2 --moves U,R -o t.depth"));
    for (command, answer) in [
        ("solve skewb", "U' R'"),
        ("solve 4x4x4 --json", "\"length\":2"),
        ("lookup t.depth", "\t2\t"),
        ("show 2x2x2 --format facelets", "UUFFUBRRRRFDDBDBFDLLLLUB"),
    ] {
        let mut child = sandbox.command(&words(&format!("{command} --input -"))).spawn().unwrap();
        for (line, expected) in [("R U", answer), ("Q", "line"), ("R U", answer)] {
            let found = ask(&mut child, line);
            assert!(found.contains(expected), "{command}: {found}");
        }
        let run = ended(child);
        assert!(run.status == 1 && run.stderr.contains("line 2"), "{run:?}");
    }
}

#[test]
fn no_name_sends_a_command_to_the_terminal() {
    let sandbox = Sandbox::new();
    let name = "a\u{9b}2J\u{202e}\u{7f}";
    let set = format!("{name}\u{1b}[0m").replace('\u{1b}', "\\u001b");
    let definition = r#"{"name":"SET","orbits":[{"orbitName":"SET","numPieces":2,"numOrientations":1}],
        "defaultPattern":{"SET":{"pieces":[0,1],"orientation":[0,0]}},
        "moves":{"A":{"SET":{"permutation":[1,0],"orientationDelta":[0,0]}}}}"#;
    let [file, table] = ["json", "depth"].map(|ending| format!("{name}.{ending}"));
    sandbox.write(&file, definition.replace("SET", &set));
    for arguments in [
        &["describe", &file][..],
        &["describe", &file, "--track", "none"],
        &["generate", &file, "-o", &table],
        &["verify", &table],
        &["info", "\u{1b}[2J\u{202e}"],
    ] {
        for json in [&[][..], &["--json"]] {
            let run = sandbox.run(&[arguments, json].concat());
            let printed = run.stdout + &run.stderr;
            let is_clean = !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7f}']);
            assert!(is_clean && printed.contains("202e"), "{printed:?}");
        }
    }
    assert_eq!(sandbox.json(&["verify", &table])["path"], table);
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn signal(child: &Child, name: &str) {
        let kill = format!("kill -{name} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Reads the child's notes until one has `text`.
    fn wait_for_note(child: &mut Child, text: &str) {
        let mut notes = BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines();
        assert!(notes.any(|note| note.unwrap().contains(text)));
    }

    /// Runs `script`, in which `$0` is the binary.
    fn shell(sandbox: &Sandbox, script: &str) -> Child {
        sandbox.program("sh").args(["-c", script, env!("CARGO_BIN_EXE_twistbase")]).spawn().unwrap()
    }

    #[test]
    fn ctrl_c_ends_a_search_with_its_lower_bound() {
        let sandbox = Sandbox::new();
        let scramble = sandbox.ok(&words("scramble 4x4x4 --length 60 --seed 1"));
        let mut child = sandbox
            .command(&["solve", "4x4x4", &scramble, "--json", "--memory", "1M"])
            .spawn()
            .unwrap();
        wait_for_note(&mut child, "searching depth");
        signal(&child, "INT");
        let run = ended(child);
        assert!(run.status == 1 && run.objects()[0]["lower_bound"].as_u64() > Some(1), "{run:?}");
    }

    #[test]
    fn a_signal_during_generation_leaves_no_file() {
        let generate = "generate 3x3x3 --track UF,UR,UB,UL,DF,DR,DB,DL --symmetry none";
        let solve = "solve 3x3x3 --memory 1G \"R U F D L B R2 U2 F2 D2 L2 B2 R' U' F' D' L' B'\"";
        for (command, name, status) in [
            (generate, "INT", 130),
            (generate, "TERM", 143),
            (generate, "HUP", 129),
            (solve, "INT", 130),
        ] {
            let sandbox = Sandbox::new();
            let mut child = sandbox.command(&words(command)).spawn().unwrap();
            wait_for_note(&mut child, "Generating");
            signal(&child, name);
            assert_eq!(ended(child).status, status, "{command} {name}");
            assert_eq!(std::fs::read_dir(sandbox.cache()).unwrap().count(), 0);
        }
    }

    #[test]
    fn a_hang_up_that_is_ignored_stays_ignored() {
        let sandbox = Sandbox::new();
        let mut child = shell(&sandbox, "trap '' HUP; exec \"$0\" solve skewb --input -");
        assert_eq!(ask(&mut child, "R"), "R'\n");
        signal(&child, "HUP");
        assert_eq!(ask(&mut child, "U"), "U'\n");
        assert_eq!(ended(child).status, 0);
    }

    #[test]
    fn a_table_that_is_truncated_while_in_use_is_named() {
        let sandbox = Sandbox::new();
        sandbox.ok(&words("generate 2x2x2 -o t.depth"));
        let mut child = sandbox.command(&words("solve t.depth --input -")).spawn().unwrap();
        assert_ne!(ask(&mut child, "R"), "");
        sandbox.write("t.depth", "");
        assert_eq!(ask(&mut child, "R U F"), "");
        let run = ended(child);
        assert!(run.status == 1 && run.stderr.contains("t.depth was truncated"), "{run:?}");
    }

    #[test]
    fn a_replaced_file_keeps_its_permissions() {
        let sandbox = Sandbox::new();
        for (command, mode) in [("generate skewb -o out", 0o600), ("show skewb R --svg out", 0o440)]
        {
            let _ = std::fs::remove_file(sandbox.path("out"));
            sandbox.write("out", "old");
            std::fs::set_permissions(sandbox.path("out"), PermissionsExt::from_mode(mode)).unwrap();
            sandbox.ok(&words(command));
            let file = sandbox.path("out").metadata().unwrap();
            assert!(file.len() > 3 && file.permissions().mode() & 0o777 == mode, "{command}");
        }
    }

    #[test]
    fn an_open_stream_is_added_to_and_never_replaced() {
        let sandbox = Sandbox::new();
        for (command, status) in [
            ("show skewb R --svg /dev/stdout >> log", 0),
            ("show skewb R --svg /dev/fd/3 3>> log", 0),
            ("generate skewb -o /dev/stdout >> log", 1),
        ] {
            sandbox.write("log", "earlier\n");
            assert_eq!(ended(shell(&sandbox, &format!("\"$0\" {command}"))).status, status);
            let mut log = String::new();
            std::fs::File::open(sandbox.path("log")).unwrap().read_to_string(&mut log).unwrap();
            assert!(log.starts_with("earlier\n") && log.contains("</svg>") == (status == 0));
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn work_keeps_within_a_limit_on_the_address_space() {
        let sandbox = Sandbox::new();
        let script = "ulimit -v 450000; exec \"$0\" generate 3x3x3 --memory 1G --threads 2 --json";
        let run = ended(shell(&sandbox, script));
        assert!(run.status == 0 && run.stderr.contains("of memory is free"), "{run:?}");
        let script = "ulimit -v 150000; exec \"$0\" solve skewb R --threads 4";
        assert_eq!(ended(shell(&sandbox, script)).stdout, "R'\n");
        let script = "ulimit -v 150000; exec \"$0\" count 3x3x3 --max-depth 9 --threads 2 --json";
        let count = ended(shell(&sandbox, script)).objects().remove(0);
        assert!(count["depths"][6] == 7_618_438 && count["out_of_memory"] == true, "{count}");
        let script = "ulimit -v 1000000; exec \"$0\" cases 100x100x100 --given corners --list";
        let run = ended(shell(&sandbox, &format!("{script} --threads 2")));
        assert!(run.status == 1 && run.stderr.contains("too large to analyse"), "{run:?}");
    }
}
