//! Files of positions as people and timers write them, whole and as they trickle through a pipe.

use std::io::{self, BufRead, BufReader, Read};

use super::{Record, RecordError};
use crate::puzzle::{Position, Task};
use crate::testing::task;

const MINX: [&str; 2] =
    ["R++ D-- R-- D++ R++ D++ R-- D-- R++ D++ U", "R-- D-- R++ D-- R++ D-- R-- D++ R-- D-- U'"];

fn records(task: &Task, bytes: impl BufRead) -> Vec<Record> {
    task.puzzle().records(bytes).map(Result::unwrap).collect()
}

/// Each position of `file`, or its refusal.
fn read(task: &Task, file: &str) -> Vec<Result<Position, String>> {
    let position = |record: Record| {
        let text = record.text.map_err(|error| error.to_string())?;
        task.read(&text).map(|held| (*held).clone()).map_err(|error| error.to_string())
    };
    records(task, file.as_bytes()).into_iter().map(position).collect()
}

/// Checks that `file` has the positions of `expected`, with any line ends. An item that starts with
/// `!` stands for a refusal with those words.
#[track_caller]
fn check(puzzle: &str, file: &str, expected: &[&str]) {
    let task = task(puzzle, "", "", &[]);
    let stickers = |position: &Position| task.puzzle().model.write_state(position);
    for end in ["\n", "\r\n", "\r"] {
        let found = read(&task, &file.replace('\n', end));
        assert_eq!(found.len(), expected.len(), "{file}\n{found:?}");
        for (found, expected) in found.iter().zip(expected) {
            match (found, expected.strip_prefix('!')) {
                (Err(error), Some(cause)) => assert!(error.contains(cause), "{file}\n{error}"),
                (Ok(found), None) => {
                    assert_eq!(stickers(found), stickers(&task.read(expected).unwrap()), "{file}");
                }
                _ => panic!("{file}\nexpected {expected}, and found {found:?}"),
            }
        }
    }
}

fn minx_scramble(first: usize) -> Vec<&'static str> {
    (first..first + 7).map(|line| MINX[line * line / 3 % 2]).collect()
}

#[test]
fn the_lines_of_a_minx_scramble_are_one_position() {
    let [a, b] = [0, 1].map(minx_scramble);
    let whole = [a.join(" "), b.join(" ")];
    let both = [&whole[0][..], &whole[1]];
    for (labels, joint) in [
        (["", ""], "\n"),
        (["1. ", "2. "], "\n"),
        (["1. 1:02.33   ", "2. (DNF(59.10))   "], " \n  "),
        (["5)\n", "E1.\n"], " // a line\n"),
        (["Scramble 1: ", "Scramble 2: "], "\n# a comment\n"),
        (["", ""], " /* two\nlines */\n"),
        (["1. ", "2. "], "\n\n"),
    ] {
        let [a, b] = [&a, &b].map(|lines| lines.join(joint));
        check(
            "minx3",
            &format!("{}{a}\n{}{b}\n   @2020-01-01 10:00:00\n", labels[0], labels[1]),
            &both,
        );
    }
    check("minx3", &format!("1. {}\n2. {}", MINX[0], MINX[1]), &MINX);
    check("minx3", &format!("{}\n\n{}\nR U", MINX[0], MINX[1]), &[MINX[0], MINX[1], "R U"]);
    let kilominx = format!("{0} x2\n{1} x2\n{0}\n", MINX[0], MINX[1]);
    check("minx2", &kilominx.repeat(2), &[&kilominx, &kilominx]);
    let cell = format!("No.;Scramble\n1;\"{}\"\n2;\"{}\"", a.join("\n"), b.join("\n"));
    check("minx3", &cell, &both);
    check("minx3", &serde_json::json!([a.join("\n"), b.join("\n")]).to_string(), &both);
}

#[test]
fn a_wrapped_item_of_a_numbered_list_is_one_position() {
    check("4x4x4", "1. R U'\nF Rw\n2. L B'\nD2\n", &["R U' F Rw", "L B' D2"]);
    check("4x4x4", "7. R U'\n   F Rw\n   D\n\nL B'\n", &["R U' F Rw D", "L B'"]);
    check("3x3x3", "12. U F R\nR U'\nF2\n", &["U F R", "R U'", "F2"]);
    check("3x3x3", "R U /* a\nlong comment */ F\n/* and\nthis */\nD", &["R U F", "D"]);
    check("3x3x3", "5. R\nE1 U F\nE2 L\nE2 M2", &["R", "U F", "L", "E2 M2"]);
    check("3x3x3", "3, R U\n4,F\nE2. M2. S2.\n8.\n9. D", &["R U", "F", "E2 M2 S2", "", "D"]);
}

#[test]
fn a_state_on_several_lines_is_one_position() {
    for name in ["2x2x2", "3x3x3", "4x4x4", "dino", "skewb", "pyraminx", "minx2", "minx3"] {
        let task = task(name, "", "", &[]);
        let (net, turn) = (task.puzzle().model.net().unwrap(), task.move_name(0));
        for seed in 0..12 {
            let scramble = task.random_moves(seed * 2, &mut fastrand::Rng::with_seed(seed as u64));
            let held = task.read(&scramble).unwrap();
            let names =
                |face: &[_]| Vec::from_iter(face.iter().map(|f| net.faces[net.face(&held, f)].0));
            let faces = || net.faces.iter().zip(net.by_face().map(names));
            let gap = if name.starts_with("minx") { " " } else { "" };
            let forms = [
                crate::draw::net::text(net, &held, false),
                String::from_iter(faces().map(|(_, face)| face.join(gap) + "\n")),
                String::from_iter(
                    faces().map(|((face, _), on)| format!("{face}: {}\n", on.join(" "))),
                ),
                String::from_iter(
                    faces().map(|((face, _), on)| format!("{face}:\n{}\n\n", on.join(gap))),
                ),
            ];
            for form in forms {
                check(
                    name,
                    &format!("{turn}\n{form}\n{form}\n{turn}'"),
                    &[turn, &scramble, &scramble, &format!("{turn}'")],
                );
            }
        }
    }
    let reid = "UF UR UB UL DF DR DB DL FR FL BR BL\nUFR URB UBL ULF DRF DFL DLB DBR";
    check("3x3x3", reid, &[""]);
    let rows = "UUF\nUUF\nUUF\n\nRRR\nRRR\nRRR\n\nFFD\nFFD\nFFD\n\nDDB\nDDB\nDDB\n\nLLL\nLLL\nLLL\n\nUBB\nUBB\nUBB";
    check("3x3x3", rows, &["R"]);
}

#[test]
fn lines_that_are_nearly_a_state_are_not_read_as_scrambles() {
    let faces = "FUUFUULRR\nBLLDRRDRR\nBDDBFFUFF\nRLLDDBDDB\nRRULLULLF\nFFDUBBUBB\n";
    check("2x2x2", faces, &["!54 facelets"]);
    check("3x3x3", &faces[..50], &["!45 facelets"]);
    check("3x3x3", &faces.replace("RLLDD", "RLDD"), &["!53 facelets"]);
    check("3x3x3", &faces.replace("RLLDD", "RLLLD"), &["!times"]);
    check(
        "3x3x3",
        "     U U\n     F F\nF D  R R  U B  L L\nL L  F D  R R  U B\n     D B\n     D B",
        &["!24 facelets"],
    );
    let pairs = ["R U", "F D", "L B", "U R", "D F", "B L"].repeat(2);
    check("2x2x2", &pairs.join("\n"), &pairs);
    check("2x2x2", "  R U\n  F R\n  U F\n", &["R U", "F R", "U F"]);
}

#[test]
fn timers_exports_give_their_scrambles() {
    let three = ["R U2 F'", "F R' U", "U R2"];
    for file in [
        "Generated By csTimer on 2020-01-01\nsolves/total: 2/3\n\nsingle\n    best: 3.02\n\nmean of 3\n    \
         current: DNF (σ = 0.84)\n\nAverage: 4.21\n\nTime List:\n1. 4.21+[a [good] one]   R U2 F' \n\
         2. (3.02=1.00+2.02)   F R' U   @2020-01-01 10:00:00\n3. (DNF(1:07.22))   U R2",
        "由csTimer自动生成于2020-01-01\n五次平均: 4.21\n\n时间列表:\n1. 4.21 R U2 F'\n2. 3.02 F R' U\n3. 7.22 U R2",
        "avg of 3: 4.21\n4.21 R U2 F'\n(3,02) F R' U\nDNF U R2",
        "No.;Time;Comment;Scramble;Date;P.1\n1;4.21;\"a;\"\"b\"\"\nc\";R U2 F';2020-01-01 10:00:00;4.21\n\
         2;3.02;F2;F R' U;;\n;;;;;\n3;DNF(7.22);;U R2;2020-01-01 10:00:00;7.22\n",
        "sep=,\nMy solves,,\n,,\nTime, SCRAMBLE ,Note\n4.21,\"R, U2, F'\",\n3.02,F R' U,x\n7.22,U R2,",
        "Puzzle,Category,Time(millis),Date(millis),Scramble,Penalty,Comment\n\
         \"333\";\"Normal\";\"4210\";\"1600000000000\";\"R U2 F'\";\"0\";\"a 5\" cube\"\n\
         \"333\";\"OH\";\"3020\";\"1600000000000\";\"F R' U\";\"1\";\"two\nlines\"\n\
         \"333\";\"Normal\";\"7220\";\"1600000000000\";\"U R2\";\"2\";\"\"\n",
        "\"Puzzle\";\"Category\";\"Time(millis)\";\"Date(millis)\";\"Scramble\";\"Penalty\";\"Comment\"\n\
         \"333\";\"Normal\";\"4210\";\"1\";\"R U2 F'\";\"0\";\"he said \\\"go\\\"\nthen\"\n\
         \"333\";\"Normal\";\"3020\";\"1\";\"F R' U\";\"0\";\"\"\n\"333\";\"\";\"1\";\"1\";\"U R2\";\"0\";\"\"",
        "\"4.21\";\"R U2 F'\";\"2025-01-08T19:50:06.123+01:00\"\n\"3.02\";\"F R' U\";\"2025-01-08T19:51:06Z\"\n\
         \"1:07.22\";\"U R2\";\"2025-01-08T19:52:06+01:00\";\"DNF\"",
        "Puzzle,Category,Scramble,Comment;;;\n333;a;R U2 F';\n333;a;F R' U;a, b\n333;a;U R2;",
        "\"Puzzle,Scramble,Comment\"\n333,R U2 F',\n333\tF R' U\ta\n333;U R2;",
        "1\t4.21\tR U2 F'\t2020-01-01\n2\tF R' U\n7.22,U R2,2020-01-01",
        "```text\nScramble\nR U2 F'\nF R' U\nU R2\n```",
        "[\n  \"R U2 F'\",\n  \"F R' U\\nU R2\"\n]",
        "{\"scramble\":\"R U2 F'\",\"kind\":\"random moves\"}\n{\"scrambles\":[\"F R' U\"],\"extraScrambles\":[\"U R2\"]}",
        r#"{"session1":[[[0,4210],"R U2 F'","{",1],[[-1,3020],"F R' U","",2]],"session2":[[[0,1],"U R2","",3]],
           "properties":{"sessionData":"{\"1\":{\"name\":1,\"opt\":{}}}","color":"R"}}"#,
    ] {
        check("3x3x3", file, &three);
    }
}

#[test]
fn an_entry_that_is_no_scramble_of_this_puzzle_is_refused_alone() {
    let backup = "Puzzle,Category,Time(millis),Date(millis),Scramble,Penalty,Comment\n\
                  \"222\";\"a\";\"1\";\"1\";\"R\";\"0\";\"\"\n\"333\";\"a\";\"1\";\"1\";\"U\";\"0\";\"\"\n";
    check("3x3x3", backup, &["!2x2x2", "U"]);
    let sessions = r#"{"session1":[[[0,1],"R","",1]],"session2":[[[0,1],"U","",1]],"properties":
        {"sessionData":"{\"1\":{\"opt\":{}},\"2\":{\"opt\":{\"scrType\":\"222so\"}}}"}}"#;
    check("2x2x2", sessions, &["!3x3x3", "U"]);
    check(
        "3x3x3",
        "No.,Scramble\n1,R, U\n2,\n3,\"F\n4,D",
        &["!more cells", "!no scramble", "!quote", "D"],
    );
    check("3x3x3", "1. 4.21\n2. 3.02 R", &["!no scramble", "R"]);
    check("3x3x3", "{\"a\": 1}\n{\"scramble\": \n{\"scramble\": \"R\"}", &["!JSON", "!JSON", "R"]);
    check("3x3x3", "[\"R\", \"U\"]\n{\"scramble\": [\"R\", \"U\"]}", &["!JSON", "R U"]);
    check("3x3x3", "Blue\nR\n/* open\nU", &["!Blue", "R", "!never closed", "U"]);
}

#[test]
fn each_export_names_the_puzzle_in_its_own_way() {
    for file in [
        "scrambleId\tcompetitionId\teventId\tscramble\n1\tA2020\t333oh\tR U\n2\tA2020\tskewb\tB\n",
        "scramble\tid\tcompetition_id\tevent_id\nR U\t1\tA2020\t333\nB\t2\tA2020\tskewb\n",
        "222\tSkewbOpen2020\t333\tf\tB\t0\t1\tR U\n223\tA2020\tskewb\t1\tA\t0\t1\tB L\n",
        "cubetype,solvetype,time,date,steps,plustwo,blind,scrambleType,scramble,comment\n\
         3x3x3,Default,1.2,Jan 1 2020 - 10:00:00,,n,n,,R U,nice, easy cross\nSkewb,,1,,,n,n,,B,\n",
        "\"Category\";\"Time\";\"Scrambler\"\n\"Rubik's Cube\";\"1\";\"R U\"\n\"Skewb\";\"1\";\"B\"",
        "Index,Time,Scramble,Date,Cube Type\n2,9.10,R U,3x3,1/2/2024, 9:00:00\u{202f}AM\n\
         1,3.20,B,Skewb,1/2/2024, 10:00:00 PM",
        "1\t4.21\tR U\t3x3\n2\t4.21\tB\tSkewb",
        "Puzzle,Category,Scramble,Comment\n333\ta\tR U\t\nskewb;a;B;\"a,\nb, c, d\"",
        "| Puzzle | Scramble |\n|:--|--:|\n| 3x3 OH | R U |\n| skewb | B |",
        r#"[{"cubeType":"333","scramble":"R U"},{"event_id":"skewb","scramble":"B"}]"#,
        r#"{"session1":"[[[0,1],\"R U\",\"\"]]","session2":"[[[0,1],\"B\",\"\"]]","session3":"[]",
           "properties":"{\"sessionData\":\"{\\\"1\\\":{\\\"scr\\\":\\\"zbll\\\"},\\\"2\\\":{\\\"scr\\\":\\\"skbso\\\"}}\"}"}"#,
    ] {
        check("3x3x3", file, &["R U", "!another puzzle, skewb"]);
    }
    check("dino-fixed", "Event,Scramble\n333,R L\ndino,F", &["!3x3x3", "F"]);
    check("3x3x2", "Event,Scramble\n233,R2 U\n223,U\n888,U", &["R2 U", "!2x2x3", "!8x8x8"]);
    check("2x2x2", "Category,Algorithm\nCLL,R U\n", &["R U"]);
}

/// csTimer's export of one solve of this type.
fn session(kind: &str, scramble: &str) -> String {
    let settings = serde_json::json!({ "1": { "opt": { "scrType": kind } } }).to_string();
    let solves = serde_json::json!([[[0, 1], scramble, "", 1]]);
    serde_json::json!({ "session1": solves, "properties": { "sessionData": settings } }).to_string()
}

#[test]
fn cstimers_files_are_read_in_its_notation() {
    for (puzzle, kind, scramble, plain) in [
        ("6x6x6", "666p", "2R U' 3F2 2D", "Rw U' 3Fw2 Dw"),
        ("7x7x7", "777s", "R&sup2;' U&sup3;2 F2", "Rw' 3Uw2 F2"),
        ("6x6x6", "666wca", "3Rw U' Fw2", "3Rw U' Fw2"),
        ("minx2", "klmso", "DR U DL2'", "FR U FL2'"),
        ("minx3", "mgmo", "DR DBL D", "FR DL D"),
    ] {
        check(puzzle, &session(kind, scramble), &[plain]);
        let sheet = format!("No.;Time;Comment;Scramble;Date;P.1\n1;1.00;;\"{scramble}\";;1.00");
        check(puzzle, &sheet, &[plain]);
        check(puzzle, &format!("Generated By csTimer\n\n1. 1.00   {scramble}"), &[plain]);
    }
    check("6x6x6", "2R U\nDR", &["2R U", "D R"]);
    check("redi", &session("redim", "R L R x L"), &["R B R x B"]);
    check("3x3x3", &session("r3ni", "1) R U\n2) F Rw"), &["R U", "F Rw"]);
    for kind in ["pll", "2gen", "nocache_333bldspec", "RrUu", "heli", "r234", "gearso"] {
        check("2x2x2", &session(kind, "R U"), &["!another puzzle"]);
    }
}

#[test]
fn an_export_may_be_longer_than_a_position() {
    let comment = "a".repeat(9 << 20);
    let file = format!(r#"{{"session1":[[[0,1],"R","{comment}"],[[0,1],"U","{comment}"]]}}"#);
    let found = records(&task("3x3x3", "", "", &[]), file.as_bytes());
    assert_eq!(found, ["R", "U"].map(|text| Record { line: 1, text: Ok(text.into()) }));
}

#[test]
fn a_cell_may_have_several_scrambles() {
    for file in [
        "eventId\tscramble\n333mbf\tR U F'|L D2",
        "eventId,scramble\n333mbf,\"R U F'\nL D2\"",
        "Time;Scramble\n1.00;\"1) R U F'\n2) L D2\"",
        "1\tA2020\t333mbf\tf\tA\t0\t1\tR U F'|L D2",
        "{\"scramble\": \"R U F'|L D2\"}",
        "R U F'|L D2",
    ] {
        check("3x3x3", file, &["R U F'", "L D2"]);
    }
    check("3x3x3", "Time;Scramble\n1.00;\"R U F'\nL D2\"\n", &["R U F' L D2"]);
    check("3x3x3", "R U | F D", &["!`|`"]);
    let minx = minx_scramble(0);
    check("minx3", &format!("eventId\tscramble\nminx\t{}", minx.join("|")), &[&minx.join(" ")]);
}

#[test]
fn a_stray_comma_or_quote_stays_in_its_cell() {
    let both = ["(1,0) / (-1,-1) /", "/ (3,0)"];
    for file in [
        "Time,Comment,Scramble,Date\n1.5,\"\",(1,0) / (-1,-1) /,2023-01-05\n2.5,\":(\",\"/ (3,0)\",",
        "Index,Time,Scramble,Date\n2,9.10,(1, 0) / (-1, -1) /,1/2/2024, 9:00:00 AM\n1,8.00,/ (3,0),",
        "\"12.34\";\"(1,0) / (-1,-1) /\";\"2024-01-02T10:11:12\"\n\"1.00\";\"/ (3,0)\";\"\";\"DNF\"",
        "12.34,(1,0) / (-1,-1) /,2024-01-02\n2\t/ (3,0)",
        "1,0/-1,-1/\n/3,0",
    ] {
        check("square1", file, &both);
    }
    let row = |scramble, comment| {
        format!("\"333\";\"a\";\"1.00\";\"1\";\"{scramble}\";\"0\";\"{comment}\"\n")
    };
    for comment in ["a 5\"", "he said \"go\"", "\"", "a \"b\"\nc", "a\n\nb \"c\"", "a\";\"b", "a\\"]
    {
        let header = "Puzzle,Category,Time(millis),Date(millis),Scramble,Penalty,Comment\n";
        let file = [header, &row("R", comment), &row("U", comment), &row("F", "")].concat();
        check("3x3x3", &file, &["R", "U", "F"]);
    }
}

#[test]
fn an_algorithm_sheet_gives_its_algorithms() {
    let three = ["R U' R'", "[R U R', D]", "F R"];
    for file in [
        "Case,Algorithm\nF,R U' R'\nSetup,[R U R', D]\nE,F R",
        "My algorithms\n\nName\tAlg 1\tMoves\nF\tR U' R'\t3\nUB\tR U R', D\t8\nE\tF R\t2",
        "Algs\nR U' R'\nR U R', D\nF R",
        "Case;Algs\nF;\"R U' R'\nR U R', D\"\nE;F R",
        "Aa\tR U' R'\nUB\t[R U R', D]\nF\tF R",
        "OLL 21,R U' R',fast\nF perm,[R U R', D]\nE,F R",
        "R U' R'\tSune\nR U R', D\tUB\nF R\tF",
        "#,Case,Alg\n1,F,R U' R'\n#N/A,E,[R U R', D]\n# a note, in a comment\n3,U,F R",
        "Ua - R U' R'\nT-Perm = R U R', D\nF: F R",
        "Alg Set,Main Algorithm,Alg (LH)\nF,R U' R',L\nE,\"R U R', D\",L\nU,F R,L",
        "Sune: R U' R'\nAB: R U R', D\nF: F R",
        "1\tSune\tR U' R'\nR U R', D\tcorners\n3. T perm: F R",
        r#"[{"name":"F","alg":"R U' R'"},{"name":"E","algs":["R U R', D","F R"]}]"#,
    ] {
        check("3x3x3", file, &three);
    }
    for row in [
        "F\tR U R'",
        "F,R U R'",
        "1;E;R U R'",
        "F: R U R'",
        "Sune\tU\tR U",
        "R U R'\tF",
        "AB,R U R', D fast",
        "T\tR U\tF R",
    ] {
        check("3x3x3", row, &["!header"]);
    }
    let scrambles = ["U, R U R'", "R\tU\tF", "R, U, F D", "R U\t F", "U'\tR U", "F:[R, U]"];
    check("3x3x3", &scrambles.join("\n"), &scrambles);
    check("3x3x3", "R U Q\tF D\nR U F, Q", &["!`Q`", "!`Q`"]);
}

#[test]
fn bytes_are_decoded_however_they_are_cut() {
    let (task, file) = (task("3x3x3", "", "", &[]), "\u{feff}R’ U\r\n\r\n// é\rF′\nD");
    let expected = [(1, "R’ U"), (4, "F′"), (5, "D")]
        .map(|(line, text)| Record { line, text: Ok(text.into()) });
    let units = || file.encode_utf16();
    let (little, big) = (units().flat_map(u16::to_le_bytes), units().flat_map(u16::to_be_bytes));
    for bytes in [Vec::from(file), little.collect(), big.collect()] {
        for size in 1..8 {
            assert_eq!(records(&task, BufReader::with_capacity(size, &bytes[..])), expected);
        }
    }
}

/// A pipe that holds some text. Reading past it is an error, where a real one would wait for ever.
fn pipe(text: &str) -> impl BufRead {
    struct Empty;
    impl Read for Empty {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    BufReader::new(text.as_bytes().chain(Empty))
}

#[test]
fn only_an_incomplete_position_waits_for_a_further_line() {
    let minx = minx_scramble(0).join("\n");
    for (name, text, waits) in [
        ("3x3x3", "R U R' U'", false),
        ("3x3x3", "R U F", false),
        ("3x3x3", "RUFDLBRUF", false),
        ("3x3x3", "12. U F R // cross", false),
        ("3x3x3", "(R U", false),
        ("3x3x3", "\"R U", false),
        ("3x3x3", "F: R U", false),
        ("3x3x3", "hello there", false),
        ("3x3x3", "{\"scramble\": \"R\"}", false),
        ("2x2x2", "U U", false),
        ("2x2x2", "RRUU", false),
        ("2x2x2", "UUUURRRRFFFFDDDDLLLLBBBB", false),
        ("minx3", &minx, false),
        ("minx3", "R++ D-- U", false),
        ("minx3", MINX[0], true),
        ("2x2x2", "     U U", true),
        ("3x3x3", "UUFUUFUUF", true),
        ("3x3x3", "{", true),
    ] {
        for end in ["\n", "\r"] {
            let text = format!("{text}{end}");
            let first = task(name, "", "", &[]).puzzle().records(pipe(&text)).next().unwrap();
            assert_eq!(first.is_err(), waits, "{text}");
        }
    }
    let task = task("3x3x3", "", "", &[]);
    let mut batch = task.puzzle().records(pipe("R\nU\n# more to come\n"));
    assert!(batch.next_arrived().is_none() && batch.next().unwrap().is_ok());
    assert!(batch.next_arrived().is_some() && batch.next_arrived().is_none());
    let slow = BufReader::new("1. R U\n".as_bytes().chain("   F D\n".as_bytes()));
    assert_eq!(records(&task, slow)[1].text, Err(RecordError::Late));
}

#[test]
fn a_line_past_the_limit_is_dropped_as_it_arrives() {
    let file = io::repeat(b'R').take(20 << 20).chain("\nU".as_bytes());
    let found = records(&task("dino", "", "", &[]), BufReader::new(file));
    assert_eq!(
        found,
        [
            Record { line: 1, text: Err(RecordError::TooLong) },
            Record { line: 2, text: Ok("U".into()) }
        ]
    );
}

/// A tab at the end keeps a line from the shortcut for face turns and for facelets.
#[test]
fn the_shortcut_for_plain_lines_changes_no_file() {
    let lines = [
        "R U'",
        "D2 F'",
        "1. R",
        "2.",
        "  F",
        "E1 U",
        "",
        "Time List:",
        "csTimer",
        "No.;Scramble",
        "UUFF",
        "UUUURRRRFFFFDDDDLLLLBBBB",
        "/* a",
        "*/",
    ];
    let (task, mut rng) = (task("2x2x2", "", "", &[]), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let file =
            String::from_iter((0..8).map(|_| format!("{}\n", lines[rng.usize(..lines.len())])));
        let mut plain =
            records(&task, file.replace("'\n", "'\t\n").replace("B\n", "B\t\n").as_bytes());
        plain
            .iter_mut()
            .flat_map(|record| &mut record.text)
            .for_each(|text| text.retain(|c| c != '\t'));
        assert_eq!(records(&task, file.as_bytes()), plain, "{file}");
    }
}
