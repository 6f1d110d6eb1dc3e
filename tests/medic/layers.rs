//! Imports flow one way through `src/`, and the neutral folders know no format.

use std::path::Path;

use regex::Regex;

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
        // A format's commands drive the whole program, as those in `cli/` do.
        let layer = if path.split('/').nth(2) == Some("commands") { "cli" } else { &layer };
        let own = rank(layer).unwrap_or_else(|| panic!("src/{layer}/ is no layer"));
        for folder in imports(&source) {
            assert!(rank(folder).is_some_and(|other| other <= own), "{path} imports {folder}");
        }
        let depth = path.matches('/').count() + usize::from(!path.ends_with("/mod.rs"));
        let outer = source.split("mod tests {").next().unwrap();
        assert!(!outer.contains(&"super::".repeat(depth)), "{path} climbs out of its folder");
    }
}

#[test]
fn only_the_registry_and_help_texts_name_a_format() {
    let help = Regex::new(r#"(?s)\b(explanation|example): "(\\.|[^"\\])*""#).unwrap();
    let options_help = Regex::new("(?m)^    /// .*").unwrap();
    let name = Regex::new(r"(?i)gald3?r|\.trent|backlog|spec.?kit|\bgsd\b|tasks\.md").unwrap();
    let may_import = ["engine", "companions", "report", "cli"];
    for (layer, path, source) in sources() {
        if layer == "formats" || path == "cli/registry.rs" {
            continue;
        }
        let mut code = help.replace_all(&source, "").into_owned();
        if layer == "cli" {
            code = options_help.replace_all(&code, "").into_owned();
        }
        assert_eq!(name.find(&code).map(|found| found.as_str()), None, "{path} names a format");
        let imports_formats = imports(&source).contains(&"formats");
        assert!(!imports_formats || may_import.contains(&&*layer), "{path} imports formats");
    }
}
