//! Reads Backlog.md boards, whose task files are the whole board. Never judges them.

mod config;

use std::sync::Arc;

pub use config::{CONFIGS, Config, DEFAULT_PREFIX, FOLDERS, ROOT_CONFIG, named_folder};
use rayon::prelude::*;

use super::gald3r::{self, Layout};
use super::{Archived, Board, Dialect, Format, Kind, Ledger, Record, Status, Term, Vocabulary};
use crate::path::RepoPath;
use crate::snapshot::{File, Snapshot};
use crate::syntax::frontmatter::Frontmatter;
use crate::words::fold;

const ONLY_TASKS: &str = "a Backlog.md board keeps nothing but its tasks";
/// The tool quotes a bare `@name` under these keys before it parses.
const HANDLES: [&str; 2] = ["assignee", "reporter"];
const SECTIONS: [&str; 7] = [
    "SECTION:DESCRIPTION",
    "AC",
    "DOD",
    "SECTION:PLAN",
    "SECTION:NOTES",
    "COMMENTS",
    "SECTION:FINAL_SUMMARY",
];

pub fn read(layout: Layout, config: Config, snapshot: Snapshot) -> Board {
    let snapshot = with_handles(&layout.folder, snapshot);
    let tasks = tasks(&layout.folder, &config, &snapshot);
    Board {
        format: Format::Backlog,
        project_files: Err(ONLY_TASKS.into()),
        config: Some(config),
        tasks,
        snapshot,
        ..gald3r::read(layout, Snapshot::default())
    }
}

fn with_handles(folder: &RepoPath, snapshot: Snapshot) -> Snapshot {
    let files: Vec<_> = snapshot.below(folder).collect();
    let reread = files.into_par_iter().filter_map(|(path, file)| {
        let document = file.document().filter(|document| document.handles().is_empty())?;
        matches!(document.frontmatter(), Frontmatter::Malformed { .. })
            .then(|| (path.clone(), Some(File::Text(document.with_handles(&HANDLES).into()))))
    });
    let reread: Vec<_> = reread.collect();
    if reread.is_empty() { snapshot } else { snapshot.with(reread) }
}

fn tasks(folder: &RepoPath, config: &Config, snapshot: &Snapshot) -> Ledger {
    let dialect = Arc::new(Dialect {
        kind: Kind::Task,
        prefix: Some(config.prefix.clone().unwrap_or(DEFAULT_PREFIX.into())),
        required: &["id", "title", "status", "created_date"],
        parent_key: Some("parent_task_id"),
        section_markers: &SECTIONS,
        is_strict: true,
        archive_discards: true,
    });
    let vocabulary = vocabulary(config.statuses.as_deref().unwrap_or_default());
    let records_in = |name| -> Vec<_> {
        let files: Vec<_> = snapshot.below(&folder.join(name)).collect();
        files
            .into_par_iter()
            .filter_map(|(path, file)| record(&dialect, &vocabulary, path, file))
            .collect()
    };
    // The tool does not look into subfolders.
    let (live, filed_away): (Vec<_>, Vec<_>) = ["completed", "tasks"]
        .into_iter()
        .flat_map(records_in)
        .partition(|task| task.path.parent().parent() == *folder);
    let archived = filed_away
        .into_iter()
        .chain(["archive/tasks", "archive/drafts"].into_iter().flat_map(records_in));
    let archived: Vec<_> = archived.map(|record| Archived { record, is_copy: false }).collect();
    let drafts = records_in("drafts");

    let no_index = (folder.join("TASKS.md"), Err(ONLY_TASKS.into()));
    let mut ledger = Ledger::new(dialect, vocabulary, folder.clone(), no_index, live);
    ledger.retired = archived.iter().map(|old| old.record.id.clone()).collect();
    (ledger.archived, ledger.drafts) = (archived, drafts);
    ledger.blind_spot =
        ["tasks", "completed"].into_iter().find_map(|name| snapshot.blind_spot(&folder.join(name)));
    ledger
}

/// The tool goes by the frontmatter's id, so that one comes first.
fn record(
    dialect: &Arc<Dialect>,
    vocabulary: &Vocabulary,
    path: &RepoPath,
    file: &File,
) -> Option<Record> {
    let named = dialect.in_file_name(path.file_name()).filter(|_| path.has_extension("md"))?;
    let declared =
        file.document().and_then(|document| dialect.parse(document.fields()?.text("id")?));
    Some(Record::new(dialect, vocabulary, declared.unwrap_or(named.id), path, file))
}

fn vocabulary(statuses: &[String]) -> Vocabulary {
    let terms = statuses.iter().enumerate().map(|(n, word)| {
        let status = match n {
            _ if n + 1 == statuses.len() => Status::Completed,
            0 => Status::Pending,
            _ if fold(word) == "inprogress" => Status::InProgress,
            _ => Status::Custom,
        };
        let folders = ["tasks"].into_iter().chain(status.is_finished().then_some("completed"));
        Arc::new(Term {
            status,
            words: vec![word.clone()],
            markers: Vec::new(),
            folders: folders.map(Into::into).collect(),
        })
    });
    Vocabulary { terms: terms.collect(), profile_words: Vec::new() }
}
