//! What there is to say about a board besides its findings. It outlives the board.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{FORMATS, gald3r};
use crate::base::path::RepoPath;
use crate::base::words::{count, list};
use crate::model::finding::Subject;
use crate::model::{AnyBoard, BoardId, Collection};
use crate::rules::health::{Health, Penalty, Progress};
use crate::rules::{AnyRule, Environment, files, frontmatter};

pub struct BoardSummary {
    pub id: BoardId,
    pub project: Option<String>,
    /// The release of the format's framework, in words.
    pub release: Option<String>,
    pub mode: Mode,
    pub health: Health,
    pub progress: Vec<Progress>,
    /// For each kind.
    pub counts: Vec<Counts>,
    /// What the board holds, in a few words each.
    pub facts: Vec<String>,
    pub archive: Vec<ArchivedFile>,
    /// Whether not even a report may be written into it.
    pub is_read_only: bool,
    /// Whether an apply writes a report into it without being asked to.
    pub keeps_reports: bool,
    /// Whether text for people shows the health score, rather than how much is done.
    pub is_scored: bool,
    /// What its format has to say after the findings.
    pub sections: Vec<Section>,
    /// A file for agents to read, by its name. It is written beside the reports.
    pub overview: Option<(&'static str, Section)>,
    /// In JSON every board has these keys, whatever its format.
    pub keys: gald3r::Keys,
}

#[derive(Default)]
pub struct Section {
    pub title: String,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    pub scores: Vec<Score>,
}

pub struct Score {
    pub name: &'static str,
    pub points: usize,
    pub grade: Option<&'static str>,
    pub penalties: Vec<Penalty>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Mode {
    /// A newer framework is installed.
    Upgrade,
    /// Something is missing or cannot be read.
    Repair,
    Maintain,
}

#[derive(Clone, Copy)]
pub struct Counts {
    pub noun: &'static str,
    pub files: usize,
    /// Each id counts once.
    pub rows: usize,
    /// Rows that have no file yet, and say so.
    pub planned: usize,
    pub archived: usize,
}

pub struct ArchivedFile {
    pub subject: Subject,
    pub path: RepoPath,
    /// Where an imported record says that it came from.
    pub origin: BTreeMap<&'static str, String>,
}

impl BoardSummary {
    /// What can be said of any board. Its format fills in the rest.
    pub fn of(board: &dyn AnyBoard, env: &Environment<'_>, penalties: Vec<Penalty>) -> Self {
        let reading = [
            &files::UNREADABLE_FILE,
            &files::CONFLICT_MARKERS,
            &frontmatter::MALFORMED_FRONTMATTER,
        ];
        let is_broken = reading.iter().any(|rule| !rule.run(board, env).faults.is_empty());
        let archived = board.collections.iter().flat_map(|collection| &collection.archived);
        let archive = archived.map(|item| ArchivedFile {
            subject: item.subject(),
            path: item.path.clone(),
            origin: BTreeMap::new(),
        });
        let title =
            FORMATS.iter().find(|format| format.name == board.id.format).map(|format| format.title);
        // Folders hold the other items, and so are named first.
        let mut collections = Vec::from_iter(&board.collections);
        collections.sort_by_key(|one| one.items.iter().all(|item| item.folder.is_none()));
        let mut kinds: Vec<_> =
            collections.iter().map(|one| count(one.items.len(), one.kind.name())).collect();
        let retired: usize = board.collections.iter().map(|one| one.archived.len()).sum();
        kinds.extend((retired > 0).then(|| format!("{retired} archived")));
        Self {
            id: board.id.clone(),
            project: None,
            release: None,
            mode: if is_broken { Mode::Repair } else { Mode::Maintain },
            health: Health::of(board, penalties),
            progress: Progress::of(board),
            counts: board.collections.iter().map(|collection| Counts::of(collection)).collect(),
            facts: vec![format!("{}: {}", title.unwrap_or_default(), list(kinds))],
            archive: archive.collect(),
            is_read_only: false,
            keeps_reports: false,
            is_scored: false,
            sections: Vec::new(),
            overview: None,
            keys: Default::default(),
        }
    }

    /// The `counts` of its JSON.
    pub fn counts_by_key(&self) -> BTreeMap<String, usize> {
        let mut all = BTreeMap::from([("subsystems".into(), self.keys.subsystems)]);
        let none = ["task", "bug", "feature"].map(|noun| Counts {
            noun,
            files: 0,
            rows: 0,
            planned: 0,
            archived: 0,
        });
        for &Counts { noun, files, rows, planned, archived } in none.iter().chain(&self.counts) {
            all.extend([
                (format!("{noun}s"), files),
                (format!("{noun}_rows"), rows),
                (format!("planned_{noun}s"), planned),
                (format!("archived_{noun}s"), archived),
            ]);
        }
        all
    }
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Upgrade => "UPGRADE",
            Self::Repair => "REPAIR",
            Self::Maintain => "MAINTAIN",
        }
    }
}

impl Counts {
    fn of(collection: &Collection) -> Self {
        Self {
            noun: collection.kind.name(),
            files: collection.items.len(),
            rows: collection.groups().filter(|group| !group.listing_positions.is_empty()).count(),
            planned: 0,
            archived: collection.archived.len(),
        }
    }
}
