//! Tables that are wrong though every digest is valid, and headers that lie.

use std::path::Path;

use fastrand::Rng;
use serde_json::Value;

use super::*;
use crate::index::{Entry, Rank, Symmetry};
use crate::progress::Silent;
use crate::store::{Generation, Options, task_of};
use crate::table::Encoding;
use crate::table::TableFile;
use crate::table::{Field, Header, PREAMBLE, Table, checksum};
use crate::testing::{recipe, subject};

fn made(track: &str, encoding: Encoding, symmetry: Symmetry) -> Vec<u8> {
    let (folder, subject) =
        (tempfile::tempdir().unwrap(), subject(recipe("3x3x3", "", track, &[])));
    let options = Options { encoding: Some(encoding), symmetry, ..Options::default() };
    let path = folder.path().join("t");
    Generation::plan(&subject, &options).unwrap().write(&path, &Silent).unwrap();
    std::fs::read(path).unwrap()
}

/// `file` with other codes for some entries, and digests to match.
fn forged(file: &[u8], codes: &[(Entry, u8)]) -> Table {
    let mut header = Header::read(file).unwrap();
    let mut payload = file[header.sections.header_len()..].to_vec();
    for &(entry, code) in codes {
        let field = Field::code(header.contents.encoding, entry);
        let (byte, shift) = (
            &mut payload[field.byte as usize],
            (0..8).find(|shift| field.of(1 << shift) == 1).unwrap(),
        );
        *byte ^= (field.of(*byte) ^ code) << shift;
    }
    header
        .seal(payload.chunks(header.sections.chunk_len()).map(|chunk| blake3::hash(chunk).into()));
    TableFile::from_bytes([header.bytes(), &payload].concat()).and_then(Table::new).unwrap()
}

#[test]
fn a_proof_finds_one_wrong_entry_and_swapped_entries_that_keep_every_count() {
    let mut rng = Rng::with_seed(1);
    for encoding in
        [Encoding::TwoBit, Encoding::Nibble, Encoding::Byte, Encoding::Bound { base: 3 }]
    {
        for symmetry in [Symmetry::None, Symmetry::Full] {
            let file = made("DF,DB,UF", encoding, symmetry);
            let sound = forged(&file, &[]);
            assert!(second_search::prove(&sound, None, 0, &Silent).unwrap());
            prove::prove(&sound, None, 1 << 30, 0, &Silent).unwrap();
            assert!(prove(&sound, Coverage::Sample(300), None, 0, &Silent).unwrap().sampled);
            for _ in 0..25 {
                let [a, b] = [(); 2].map(|()| Entry(rng.u64(..sound.index().entries())));
                let [own, other] = [a, b].map(|entry| sound.code(entry).unwrap());
                if own == other {
                    continue;
                }
                let one = forged(&file, &[(a, other)]);
                assert!(recount(&one, &Silent).is_err());
                let fault = prove(&one, Coverage::All, None, 0, &Silent).unwrap_err();
                assert!(fault.to_string().contains(&format!("is wrong: entry {a} ")), "{fault}");
                let swapped = forged(&file, &[(a, other), (b, own)]);
                for fault in [
                    second_search::prove(&swapped, None, 0, &Silent).unwrap_err(),
                    prove::prove(&swapped, None, 1 << 30, 0, &Silent).unwrap_err(),
                ] {
                    assert!(fault.to_string().contains("is wrong"), "{fault}");
                }
            }
        }
    }
}

#[test]
fn the_second_search_proves_every_kind_of_index() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let plain = ["one-way", "reduced", "bandaged", "tail", "bound", "cosets", "goal-subgroups"];
    let packed = ["any-way", "held", "subset", "subset-classes", "reduced-subset", "holdings"];
    let names = plain.map(|name| format!("{name}.depth"));
    for name in names.into_iter().chain(packed.map(|name| format!("{name}.depth.zst"))) {
        let table = TableFile::open(&folder.join(&name)).and_then(Table::new).unwrap();
        assert!(second_search::prove(&table, None, 1, &Silent).unwrap(), "{name}");
    }
}

#[test]
fn a_stored_table_of_a_phase_is_still_that_of_its_coordinates() {
    for name in ["phase", "coordinate"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let file = TableFile::open(&folder.join(format!("{name}.depth.zst"))).unwrap();
        recount(&file, &Silent).unwrap();
        let proof = prove(&file, Coverage::All, None, 0, &Silent).unwrap();
        assert_eq!(proof.entries, file.header().contents.entries);
    }
}

#[test]
fn a_proof_finds_counts_that_are_wrong_by_three_levels() {
    let file = redescribed(&made("DF,DB,UF", Encoding::TwoBit, Symmetry::None), |description| {
        for (depth, change) in [(1, 1), (4, -1)] {
            let count = &mut description["depths"][depth];
            *count = (count.as_i64().unwrap() + change).into();
        }
    });
    let table = TableFile::from_bytes(file).unwrap();
    recount(&table, &Silent).unwrap();
    let fault = prove(&table, Coverage::All, None, 0, &Silent).unwrap_err();
    assert!(fault.to_string().contains("are at depth 1, and its header says"), "{fault}");
}

/// Residues that count from another state agree with all their neighbours.
#[test]
fn residues_that_lead_elsewhere_fail_the_proof_and_the_descent() {
    let file = made("DF,DB,UF", Encoding::TwoBit, Symmetry::None);
    let sound = forged(&file, &[]);
    let (index, task) = (sound.index(), task_of(sound.header(), sound.path()).unwrap().1);
    let mut elsewhere = task.space().clone();
    elsewhere.goals = vec![task.state(&task.read("F R D").unwrap()).unwrap()];
    let states = crate::testing::plain_search(&elsewhere, 20_000).unwrap();
    let codes = Vec::from_iter(
        states.iter().map(|(state, depth)| (index.entry(state).unwrap(), (depth % 3) as u8)),
    );
    let wrong = forged(&file, &codes);
    assert!(
        wrong.descend(&elsewhere.goals[0]).unwrap_err().to_string().contains("reaches no goal")
    );
    for coverage in [Coverage::All, Coverage::Sample(200)] {
        assert!(prove(&wrong, coverage, None, 0, &Silent).is_err());
    }
}

/// Changes one part of `value`: a number, the length of a list, or a character.
fn mutate(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let place = rng.usize(..fields.len());
            fields.values_mut().skip(place).take(1).for_each(|field| mutate(field, rng));
        }
        Value::Array(items) if !items.is_empty() => {
            let [a, b] = [(); 2].map(|()| rng.usize(..items.len()));
            match rng.u8(..12) {
                0 => drop(items.remove(a)),
                1 => items.push(items[a].clone()),
                2 => items.swap(a, b),
                3 => items.truncate(a),
                _ => mutate(&mut items[a], rng),
            }
        }
        Value::String(text) if !text.is_empty() && text.is_ascii() => {
            let mut bytes = std::mem::take(text).into_bytes();
            let [a, b] = [(); 2].map(|()| rng.usize(..bytes.len()));
            bytes.swap(a, b);
            *text = String::from_utf8(bytes).unwrap();
        }
        Value::Bool(flag) => *flag ^= true,
        _ => {
            *value = [0, 1, 2, 7, 255, 65_535, 1 << 32, u64::MAX, value.as_u64().unwrap_or(0) ^ 1]
                [rng.usize(..9)]
            .into()
        }
    }
}

/// `file` with another description, under a valid checksum.
fn redescribed(file: &[u8], change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let sections = Header::read(file).unwrap().sections;
    let end = PREAMBLE + u64::from_le_bytes(file[16..24].try_into().unwrap()) as usize;
    let mut description = serde_json::from_slice(&file[PREAMBLE..end]).unwrap();
    change(&mut description);
    let description = description.to_string();
    let mut header =
        [&file[..PREAMBLE], description.as_bytes(), &file[end..][..32 * sections.chunks()]]
            .concat();
    header[16..24].copy_from_slice(&(description.len() as u64).to_le_bytes());
    header.resize(header.len().next_multiple_of(4096), 0);
    let checksum = checksum(&header);
    header[32..PREAMBLE].copy_from_slice(&checksum);
    [&header, &file[sections.header_len()..]].concat()
}

#[test]
fn a_representative_that_splits_a_piece_is_refused() {
    let file = redescribed(include_bytes!("../../tests/fixtures/masked.depth"), |description| {
        let last = description["index"]["digits"].as_array().unwrap().len() - 1;
        let slot = &mut description["index"]["digits"][last]["representatives"][1];
        let mut images = slot.as_str().unwrap().as_bytes().to_vec();
        let end = images.len();
        images[end - 6..].rotate_left(2);
        *slot = String::from_utf8(images).unwrap().into();
    });
    let error = TableFile::from_bytes(file).and_then(Table::new).err().unwrap().to_string();
    assert!(error.contains("a digit is invalid"), "{error}");
}

#[test]
fn fuzzed_headers_with_valid_checksums_never_panic() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let files = ["plain", "masked", "one-way", "reduced", "bandaged", "tail", "bound"]
        .map(|name| std::fs::read(folder.join(name).with_extension("depth")).unwrap());
    let extended = ["subset", "subset-classes", "any-way", "differences"].map(|name| {
        let packed = std::fs::read(folder.join(name).with_extension("depth.zst")).unwrap();
        zstd::decode_all(&packed[..]).unwrap()
    });
    let files = [&files[..], &extended].concat();
    let (mut opened, mut refused) = (0, 0);
    for seed in 0..crate::fuzz::rounds(1500) {
        let mut rng = Rng::with_seed(seed);
        let file = redescribed(&files[rng.usize(..files.len())], |description| {
            for _ in 0..rng.usize(1..3) {
                let part = [
                    "space", "index", "index", "depths", "deepest", "recipe", "encoding", "entries",
                ][rng.usize(..8)];
                mutate(&mut description[part], &mut rng);
            }
        });
        let Ok(table) = TableFile::from_bytes(file).and_then(Table::new) else {
            refused += 1;
            continue;
        };
        opened += 1;
        let state = table.index().unrank(Rank(rng.u64(..table.index().states())));
        let _ = (
            table.depth(&state),
            recount(&table, &Silent),
            crate::solve::antipodes(&table, 2, &|_| Vec::new(), &Silent),
        );
        if let Ok((_, task)) = task_of(table.header(), table.path()) {
            let _ = (
                task.write_state(&state),
                table.descend(&state).map(|moves| task.scramble(&state, &moves)),
            );
            let _ = prove(&table, Coverage::Sample(5), None, seed, &Silent);
            if table.index().entries() < 100_000 {
                let _ = second_search::prove(&table, None, seed, &Silent);
            }
        }
    }
    assert!(opened > 100 && refused > 100, "{opened} {refused}");
}

/// No command makes a `bound` table that is small enough to keep, so its fixture comes from here.
#[test]
#[ignore = "writes a fixture, which is done once for each format version"]
fn write_the_bound_fixture() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/bound.depth");
    std::fs::write(&path, made("DF,DB,UF", Encoding::Bound { base: 3 }, Symmetry::None)).unwrap();
    assert!(!TableFile::open(&path).unwrap().header().is_exact());
}
