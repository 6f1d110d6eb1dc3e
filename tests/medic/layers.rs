//! Imports flow one way through `src/`, and the neutral folders know no format.

use std::path::Path;

use crate::support::read_tree;

/// Each imports only from those before it.
const LAYERS: [&str; 13] = [
    "base",
    "syntax",
    "model",
    "references",
    "series",
    "rules",
    "formats",
    "git",
    "transaction",
    "engine",
    "companions",
    "report",
    "cli",
];

/// Each source file in a folder, tests aside: its layer, its path and its text.
fn sources() -> Vec<(String, String, String)> {
    let mut sources = Vec::new();
    for (path, bytes) in read_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        match path.split_once('/') {
            Some((layer, rest)) if rest.ends_with(".rs") && !rest.ends_with("tests.rs") => {
                sources.push((layer.to_owned(), path.clone(), String::from_utf8(bytes).unwrap()));
            }
            Some(_) => {}
            None => assert!(["lib.rs", "main.rs", "fuzzing.rs"].contains(&&*path), "src/{path}"),
        }
    }
    assert!(sources.len() > LAYERS.len());
    sources
}

/// The folder that each `crate::` path begins with. A group, `crate::{a, b}`, gives several.
fn imports(source: &str) -> Vec<&str> {
    let mut folders = Vec::new();
    for rest in source.split("crate::").skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(group) => group.split_once('}').unwrap().0,
            None => rest.split_once(|c: char| !c.is_alphanumeric()).unwrap().0,
        };
        folders.extend(paths.split(',').map(|path| path.split("::").next().unwrap().trim()));
    }
    folders
}

#[test]
fn imports_flow_one_way() {
    let rank = |folder: &str| LAYERS.iter().position(|layer| *layer == folder);
    for (layer, path, source) in sources() {
        let own = rank(&layer).unwrap_or_else(|| panic!("src/{layer}/ is no layer"));
        for folder in imports(&source) {
            assert!(rank(folder).is_some_and(|other| other <= own), "{path} imports {folder}");
        }
        let depth = path.matches('/').count() + usize::from(!path.ends_with("/mod.rs"));
        let outer = source.split("mod tests {").next().unwrap();
        assert!(!outer.contains(&"super::".repeat(depth)), "{path} climbs out of its folder");
    }
}

#[test]
fn the_neutral_folders_name_no_format() {
    for (layer, path, source) in sources() {
        if ["model", "references", "series", "rules", "git", "transaction"].contains(&&*layer) {
            let source = source.to_lowercase();
            for name in ["gald3r", "galdr", ".trent", "backlog", "tasks.md"] {
                assert!(!source.contains(name), "{path} names {name}");
            }
            assert!(!imports(&source).contains(&"formats"), "{path} imports formats");
        }
    }
}
