//! The files that every agent reads first: `AGENTS.md` and its kin, and the agents' rules and skills.

mod mentions;
mod stale;

use std::ops::Deref;

use include_dir::{Dir, include_dir};

use super::{BoardSummary, Claim, FormatBoard, FormatSpec};
use crate::base::path::RepoPath;
use crate::base::words::count;
use crate::model::edit::{Edit, Withheld};
use crate::model::snapshot::{File, Interest, Opaque, Snapshot};
use crate::model::{self, Item, ItemChange};
use crate::rules::{Environment, files};

/// These count in any folder.
const NAMES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
const FILES: [&str; 4] =
    [".github/copilot-instructions.md", ".claude/CLAUDE.md", ".cursorrules", ".windsurfrules"];
/// Each Markdown file in these is a rule.
const RULE_FOLDERS: [&str; 5] =
    [".claude/rules", ".cursor/rules", ".github/instructions", ".windsurf/rules", ".clinerules"];
const SKILL_FOLDERS: [&str; 5] =
    [".claude/skills", ".agents/skills", ".cursor/skills", ".github/skills", ".codex/skills"];

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures-repos/instructions");

pub static INSTRUCTIONS: FormatSpec = FormatSpec {
    is_auxiliary: true,
    scattered_names: &NAMES,
    rules: &[&[&files::CONFLICT_MARKERS, &stale::STALE_PATH]],
    has_common_name: true,
    claim: |_, snapshot| {
        snapshot.files().any(|(path, file)| is_member(path, file)).then_some(Claim::Likely)
    },
    roots: |root| {
        [&NAMES[..], &FILES, &RULE_FOLDERS, &SKILL_FOLDERS]
            .concat()
            .into_iter()
            .map(|name| root.join(name))
            .collect()
    },
    interest: |_, path| if is_instruction(path) { Interest::Content } else { Interest::None },
    demo: (&[&SAMPLE], "--fix stale-path"),
    demo_history: &[
        &["mv", "src/lamp.c", "src/beacon.c"],
        &["commit", "--quiet", "--message=Rename the lamp"],
    ],
    ..FormatSpec::new("instructions", "Instructions", |root, snapshot| {
        Box::new(Board::read(root, snapshot))
    })
};

fn is_in(folders: &[&str], path: &RepoPath) -> bool {
    folders
        .iter()
        .any(|folder| path.as_str().strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
}

fn is_instruction(path: &RepoPath) -> bool {
    // In a hidden folder, such a file belongs to the tool that made the folder.
    (NAMES.contains(&path.file_name()) && !path.as_str().starts_with('.'))
        || FILES.contains(&path.as_str())
        || (path.as_str().starts_with('.')
            && ((is_in(&RULE_FOLDERS, path)
                && (path.has_extension("md") || path.has_extension("mdc")))
                || (is_in(&SKILL_FOLDERS, path) && path.file_name() == "SKILL.md")))
}

fn is_member(path: &RepoPath, file: &File) -> bool {
    is_instruction(path) && !matches!(file, File::Opaque(Opaque::NotNeeded))
}

pub struct Board(model::Board);

impl Board {
    fn read(root: &RepoPath, snapshot: Snapshot) -> Self {
        // A link from `CLAUDE.md` to `AGENTS.md` is a second name, and the file is read once.
        let is_alias = |path: &RepoPath| {
            snapshot.link_target(path).is_some_and(|target| is_instruction(&target))
        };
        let files =
            snapshot.files().filter(|(path, file)| is_member(path, file) && !is_alias(path));
        let members = files.map(|(path, _)| path.clone()).collect();
        Self(model::Board { members, ..model::Board::new(INSTRUCTIONS.name, root, snapshot) })
    }
}

impl Deref for Board {
    type Target = model::Board;

    fn deref(&self) -> &model::Board {
        &self.0
    }
}

impl model::AnyBoard for Board {
    fn edit(&self, _: &Item, _: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        Err("instruction files have no items".into())
    }
}

impl FormatBoard for Board {
    fn summary(&self, env: &Environment<'_>) -> BoardSummary {
        let facts = vec![format!("Instructions for agents: {}", count(self.members.len(), "file"))];
        BoardSummary { facts, is_read_only: true, ..BoardSummary::of(self, env, Vec::new()) }
    }
}
