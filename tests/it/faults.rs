//! Damaged files, full disks and closed pipes.

use crate::support::{Sandbox, text, words};

/// A sandbox with a plain and a packed table of the pyraminx.
fn stocked() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("generate pyraminx -o t.depth"));
    sandbox.ok(&words("pack t.depth"));
    sandbox
}

#[test]
fn truncated_extended_and_flipped_files_are_refused() {
    let (sandbox, mut rng) = (stocked(), fastrand::Rng::with_seed(1));
    for name in ["t.depth", "t.depth.zst"] {
        let sound = sandbox.read(name);
        let cuts = [0, 3, 40, 5000, sound.len() / 2, sound.len() - 1]
            .map(|length| sound[..length].to_vec());
        let extended = [[&sound[..], &[0]].concat(), sound.repeat(2)];
        let places = [0, 9, 13, 17, 26, 40, 100, sound.len() - 1, sound.len() - 12].into_iter();
        let flipped = places.chain((0..12).map(|_| rng.usize(..sound.len()))).map(|place| {
            let mut bytes = sound.clone();
            bytes[place] ^= 1;
            bytes
        });
        for bytes in cuts.into_iter().chain(extended).chain(flipped) {
            sandbox.write("bad", bytes);
            sandbox.fails(&words("verify bad"), "bad ");
            sandbox.fails(&words("unpack bad -o out"), "bad ");
            assert!(!sandbox.path("out").exists());
        }
    }
}

#[test]
fn lying_headers_and_endless_artifacts_are_refused() {
    let sandbox = stocked();
    let sound = sandbox.read("t.depth");
    let patched =
        |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    let endless = zstd::encode_all(
        std::io::Read::chain(&sound[..], std::io::Read::take(std::io::repeat(0), 1 << 30)),
        1,
    );
    for (bytes, cause) in [
        (patched(8, &[3]), "newer twistbase"),
        (patched(16, &[255; 8]), "claims a size"),
        (patched(24, &[255; 8]), "claims a size"),
        (endless.unwrap(), "goes on past"),
    ] {
        sandbox.write("bad", bytes);
        sandbox.fails(&words("info bad"), cause);
    }
    sandbox.fails(&words("solve skewb R --table t.depth"), "is a table for pyraminx");
    sandbox.fails(
        &words("solve pyraminx R --metric listed --table t.depth"),
        "other pieces, moves or goals",
    );
}

#[test]
fn a_damaged_table_in_the_cache_is_named_and_rebuilt() {
    let sandbox = Sandbox::new();
    let made = sandbox.json(&words("generate pyraminx"));
    let (path, sound) = (text(&made["path"]), std::fs::read(text(&made["path"])).unwrap());
    let payload = sound.len() - 933_120 / 4;
    for bytes in [sound[..100].to_vec(), [&sound[..payload], &vec![0; 933_120 / 4]].concat()] {
        std::fs::write(path, bytes).unwrap();
        let run = sandbox.run(&["solve", "pyraminx", "R U"]);
        assert!(
            run.stdout == "U' R'\n" && run.stderr.contains(&format!("{path} is damaged")),
            "{run:?}"
        );
        assert!(std::fs::read(path).unwrap() == sound);
    }
}

#[test]
fn a_table_too_big_for_the_machine_is_refused_at_once() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        &words("generate 3x3x3 --moves U,R,F,L --track edges,UFR,UFL,UBL,UBR --symmetry none"),
        "not enough disk space",
    );
    sandbox.fails(&words("generate 4x4x4"), "too many");
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    // A file in the folder's place stops even a user whom permissions do not.
    sandbox.write("cache", "");
    sandbox.fails(&words("generate pyraminx"), "table folder");
    let run = sandbox.run(&words("solve pyraminx R"));
    assert!(run.stdout == "R'\n" && run.stderr.contains("will not be kept"), "{run:?}");
}

/// A limit on file sizes fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_table_and_nothing_else() {
    let sandbox = stocked();
    let before = sandbox.read("t.depth");
    for command in
        ["generate skewb -o t.depth", "pack t.depth.zst -o t.depth", "unpack t.depth.zst"]
    {
        let script = format!("ulimit -f 64; exec \"$0\" {command}");
        let output =
            sandbox.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_twistbase")]).output();
        let run = crate::support::Run::from(output.unwrap());
        assert!(run.status == 1 && run.stderr.contains("cannot write t.depth"), "{run:?}");
        assert!(sandbox.read("t.depth") == before);
        assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_closed_output_ends_the_command_quietly() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command(&words("scramble pyraminx -n 100000000 --quiet")).spawn().unwrap();
    drop(child.stdout.take());
    let run = crate::support::Run::from(child.wait_with_output().unwrap());
    assert!(run.status == 0 && run.stderr.is_empty(), "{run:?}");
}

#[test]
fn names_from_a_file_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a&b.tws",
        "Name ../../up\nSet <S> 3 1\nSolved\nEnd\nMove m/../<m>\n<S>\n2 3 1\nEnd\n",
    );
    let made = sandbox.json(&words("generate a&b.tws --moves m/../<m> --track <S>"));
    assert_eq!(std::path::Path::new(text(&made["path"])).parent(), Some(&*sandbox.cache()));
    sandbox.ok(&["info", text(&made["path"]), "--svg", "h.svg", "--csv", "h.csv"]);
    let svg = String::from_utf8(sandbox.read("h.svg")).unwrap();
    assert!(svg.contains("a&#38;b.tws --moves m/../&#60;m&#62;") && !svg.contains("<S>"));
    assert_eq!(sandbox.read("h.csv"), b"depth,states\n0,1\n1,2\n");
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let sandbox = stocked();
    sandbox.write("r.tws", "Set P 3 1\nSolved\nEnd\nMove A\nP\n2 3 1\nEnd\n");
    sandbox.write("r", sandbox.read("r.tws"));
    sandbox.write("my.steps", "one --track UF\n");
    sandbox.write("c.toml", "[[phase]]\n");
    sandbox.write("p.scr", "Scramble s\nP\n2 3 1\nEnd\n");
    // Each command reads the file, and its last flag takes the output.
    for (file, command) in [
        ("r.tws", "generate r.tws -o"),
        ("r", "generate r -o"),
        ("t.depth", "generate t.depth -o"),
        ("p.scr", "generate r.tws --goal p.scr -o"),
        ("p.scr", "generate r.tws --track p.scr -o"),
        ("my.steps", "generate 3x3x3 --steps my.steps --step one -o"),
        ("r.tws", "export r.tws --format kpuzzle -o"),
        ("t.depth", "pack t.depth -o"),
        ("t.depth.zst", "unpack t.depth.zst -o"),
        ("t.depth", "info t.depth --csv"),
        ("t.depth", "solve pyraminx R --table t.depth --svg"),
        ("c.toml", "solve ivy R --phases c.toml --svg"),
        ("p.scr", "show r.tws --state p.scr --svg"),
        ("r.tws", "cases r.tws --given P.1 --html"),
    ] {
        let before = sandbox.read(file);
        std::fs::hard_link(sandbox.path(file), sandbox.path("hard")).unwrap();
        let soft = cfg!(unix).then(|| "soft".into());
        let names = [file.to_string(), format!("./{file}"), "hard".into()];
        let names = Vec::from_iter(names.into_iter().chain(soft));
        #[cfg(unix)]
        std::os::unix::fs::symlink(file, sandbox.path("soft")).unwrap();
        for name in &names {
            sandbox.fails(&words(&format!("{command} {name}")), "the same file as the input");
        }
        assert!(sandbox.read(file) == before, "{command}");
        names[2..].iter().for_each(|link| std::fs::remove_file(sandbox.path(link)).unwrap());
    }
    for command in [
        "info t.depth --csv new --svg ./new",
        "cases r.tws --given P.1 --csv new --html new",
        "shapes --shape bicube --dot new --svg new",
    ] {
        sandbox.fails(&words(command), "the same file as the output");
    }
    // A built-in's name and a step's are no files.
    for name in ["ivy", "ivy", "one", "one"] {
        sandbox.ok(&["generate", "ivy", "-o", name]);
    }
    sandbox.ok(&words("generate 3x3x3 --steps my.steps --step one -o one"));
}

#[test]
fn the_library_replaces_no_file_that_it_has_read() {
    use twistbase::{Settings, Spec, Table};
    let (sandbox, settings) = (stocked(), Settings::default().without_folder());
    sandbox.write("r.tws", "Set P 3 1\nSolved\nEnd\nMove A\nP\n2 3 1\nEnd\n");
    let [definition, plain, packed] = ["r.tws", "t.depth", "t.depth.zst"].map(|n| sandbox.path(n));
    let puzzle = Spec::file(&definition).read_from(&packed).build().unwrap();
    let table = Table::open(&plain).unwrap();
    for error in [
        puzzle.generate(&definition, &settings).err(),
        puzzle.generate(&packed, &settings).err(),
        Spec::like(table.puzzle()).build().unwrap().generate(&plain, &settings).err(),
        table.pack(&plain, Table::USUAL_LEVEL).err(),
        Table::open(&packed).unwrap().unpack(&packed).err(),
    ] {
        assert!(error.unwrap().to_string().contains("the same file as the input"));
    }
}
