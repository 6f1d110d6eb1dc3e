//! The rules, skills and hooks that agents load. Never runs one.

use std::collections::BTreeMap;

use crate::board::Board;
use crate::path::RepoPath;

/// Each folder, from the project's root, and what it holds.
pub const FOLDERS: [(&str, &str); 9] = [
    (".agent/hooks", "hook"),
    (".agent/rules", "rule"),
    (".agent/skills", "skill"),
    (".claude/hooks", "hook"),
    (".claude/rules", "rule"),
    (".claude/skills", "skill"),
    (".cursor/hooks", "hook"),
    (".cursor/rules", "rule"),
    (".cursor/skills", "skill"),
];
const SCRIPTS: [&str; 7] = ["sh", "bash", "ps1", "py", "js", "mjs", "ts"];
const DEFAULT_THRESHOLD: usize = 20;

pub struct Part<'a> {
    pub kind: &'static str,
    pub name: &'a str,
    pub path: &'a RepoPath,
    pub text: &'a str,
}

/// A part that several platforms have counts once.
pub fn parts(board: &Board) -> Vec<Part<'_>> {
    let mut parts = BTreeMap::new();
    for (folder, kind) in FOLDERS {
        let folder = board.layout.project.join(folder);
        for (path, file) in board.snapshot.below(&folder) {
            let name = match kind {
                "skill" => path
                    .below(&folder)
                    .and_then(|inside| inside.strip_suffix("/SKILL.md")?.rsplit('/').next()),
                "hook" if !SCRIPTS.iter().any(|extension| path.has_extension(extension)) => None,
                _ => Some(path.file_stem())
                    .filter(|stem| !stem.is_empty() && !stem.eq_ignore_ascii_case("readme")),
            };
            if let Some((name, document)) = name.zip(file.document()) {
                parts.entry((kind, name)).or_insert(Part {
                    kind,
                    name,
                    path,
                    text: document.source(),
                });
            }
        }
    }
    parts.into_values().collect()
}

/// How many of the latest tasks count: `harness_age_threshold` in AGENT_CONFIG.md.
pub fn threshold(board: &Board) -> usize {
    let files = [
        board.layout.folder.join("config/AGENT_CONFIG.md"),
        board.layout.folder.join("AGENT_CONFIG.md"),
    ];
    let values = files
        .iter()
        .filter_map(|path| board.snapshot.document(path))
        .flat_map(|file| file.source().split("harness_age_threshold").skip(1));
    let mut numbers = values.filter_map(|rest| {
        rest.trim_start_matches([':', '*', '`', ' '])
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    });
    numbers.find(|&number| number > 0).unwrap_or(DEFAULT_THRESHOLD)
}
