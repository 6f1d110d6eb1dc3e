//! The rules, skills and hooks that agents load. Never runs one.

use std::collections::BTreeMap;

use crate::board::Board;
use crate::path::RepoPath;
use crate::syntax::Document;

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
pub const COMMAND_FOLDERS: [&str; 3] = [".agent/commands", ".claude/commands", ".cursor/commands"];
const SCRIPTS: [&str; 7] = ["sh", "bash", "ps1", "py", "js", "mjs", "ts"];
const DEFAULT_THRESHOLD: usize = 20;

pub struct Part<'a> {
    pub kind: &'static str,
    pub name: &'a str,
    pub path: &'a RepoPath,
    pub document: &'a Document,
}

/// A part that several platforms have counts once.
pub fn parts(board: &Board) -> Vec<Part<'_>> {
    let firsts = copies(board).into_iter().rev().map(|part| ((part.kind, part.name), part));
    firsts.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// Each platform's copy of each skill.
pub fn skills(board: &Board) -> Vec<Part<'_>> {
    copies(board).into_iter().filter(|part| part.kind == "skill").collect()
}

pub fn skill_folders(project: &RepoPath) -> impl Iterator<Item = RepoPath> {
    FOLDERS.into_iter().filter(|(_, kind)| *kind == "skill").map(|(folder, _)| project.join(folder))
}

pub fn commands(board: &Board) -> impl Iterator<Item = (&RepoPath, &Document)> {
    let files = COMMAND_FOLDERS
        .into_iter()
        .flat_map(|folder| board.snapshot.below(&board.layout.project.join(folder)));
    files
        .filter(|(path, _)| path.has_extension("md"))
        .filter_map(|(path, file)| Some((path, file.document()?)))
}

fn copies(board: &Board) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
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
            parts.extend(name.zip(file.document()).map(|(name, document)| Part {
                kind,
                name,
                path,
                document,
            }));
        }
    }
    parts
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
