//! The structure of the source: no circles of imports, and the system only through `sys`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::support::repository;

/// The library's files under `folder` with their code, but without tests and comments.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for path in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
        if ["tests", "tests.rs", "testing.rs", "fuzz.rs"].iter().any(|name| path.ends_with(name)) {
            continue;
        } else if path.is_dir() {
            found.extend(sources(&path));
        } else {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines =
                text.lines().take_while(|line| !["#[test]", "mod tests {"].contains(&line.trim()));
            let code =
                Vec::from_iter(lines.filter(|line| !line.trim().starts_with("//"))).join("\n");
            found.push((path, code));
        }
    }
    found
}

/// The first name after each `prefix`, or each of the first names in braces there.
fn named_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    let name = |text: &'a str| text.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next();
    code.split(prefix).skip(1).flat_map(move |rest| match rest.strip_prefix('{') {
        Some(list) => Vec::from_iter(list.split(';').next().unwrap().split(',').filter_map(name)),
        None => Vec::from_iter(name(rest)),
    })
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_no_circle("src", ["store", "table"]);
    assert_no_circle("bindings/python/src", ["puzzle", "table"]);
    assert_no_circle("bindings/web/src", ["table", "puzzle"]);
}

/// That `user` imports `used` shows that the imports in `folder` are found at all.
fn assert_no_circle(folder: &str, [user, used]: [&str; 2]) {
    let root = PathBuf::from(repository(folder));
    let mut imports = BTreeMap::<PathBuf, BTreeSet<PathBuf>>::new();
    for (path, code) in sources(&root) {
        let module = path.with_extension("");
        // A path from the crate's root leads down to a folder that holds the module. The import is
        // one between two children of that folder.
        let (mut parent, mut prefix) = (root.clone(), String::from("crate::"));
        for name in module.strip_prefix(&root).unwrap() {
            let child = parent.join(name);
            for other in named_after(&code, &prefix).map(|name| parent.join(name)) {
                let is_module = other.is_dir() || other.with_extension("rs").exists();
                // What a folder's own file passes on is from a module that this test could not tell.
                assert!(is_module || parent == root, "{path:?} imports {other:?} from its parent");
                imports.entry(child.clone()).or_default().extend((other != child).then_some(other));
            }
            (parent, prefix) = (child, format!("{prefix}{}::", name.to_str().unwrap()));
        }
        let siblings = named_after(&code, "super::").map(|name| module.with_file_name(name));
        imports
            .entry(module.clone())
            .or_default()
            .extend(siblings.filter(|other| *other != module));
    }
    assert!(imports[&root.join(user)].contains(&root.join(used)));
    loop {
        let left = BTreeSet::from_iter(imports.keys().cloned());
        imports.retain(|_, imported| !imported.is_disjoint(&left));
        if imports.len() == left.len() {
            break;
        }
    }
    assert!(imports.is_empty(), "these are in a circle, or import one: {:#?}", imports.keys());
}

#[test]
fn files_maps_clocks_and_threads_are_reached_only_through_sys() {
    let root = PathBuf::from(repository("src"));
    let direct =
        ["std::fs", "std::thread", "std::env", "memmap2", "time::Instant", "Duration, Instant"];
    let mut files = sources(&root);
    assert!(files.iter().any(|(_, code)| code.contains(direct[0])));
    files.retain(|(path, code)| {
        let is_exempt = ["sys", "cli"].iter().any(|folder| path.starts_with(root.join(folder)));
        !is_exempt && direct.iter().any(|name| code.contains(name))
    });
    assert!(files.is_empty(), "{:#?}", Vec::from_iter(files.iter().map(|(path, _)| path)));
}
