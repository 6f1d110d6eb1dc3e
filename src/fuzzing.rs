//! What the targets in `fuzz/` do with their input. Each panics on a fault. Never part of the binary.

#![expect(clippy::unwrap_used, reason = "a panic is how a fuzzer hears of a fault")]

use chrono::DateTime;
use serde_yaml::Mapping;

use crate::board::gald3r::Layout;
use crate::board::{self, Board, Kind};
use crate::finding::{Fault, RuleInfo};
use crate::history::{CommitId, Elsewhere, Genealogy, Pedigree, Unknown, Unread, Visit};
use crate::neighbours::Unvisited;
use crate::path::RepoPath;
use crate::rules::{self, Context, Surroundings};
use crate::series::{self, Patient};
use crate::snapshot::{File, Snapshot};
use crate::syntax::fields::{self, Value};
use crate::syntax::{Document, Text, apply_splices, dates, quoting};
use crate::{context, grid, scope};

/// Each file of the input starts with this and its path.
const FILE: &[u8] = b"\n@@ ";

/// Decoding, frontmatter, dates, and splices, with serde_yaml as the judge of what a splice changed.
pub fn frontmatter(bytes: &[u8]) {
    let Some(text) = Text::decode(bytes.to_vec()) else { return };
    assert_eq!(text.encode().as_deref(), Some(bytes));
    let document = Document::new(text);
    quoting::unquoted_values(&document);
    let values = |document: &Document| {
        serde_yaml::from_str::<Mapping>(&document.source()[document.fields()?.block.clone()]).ok()
    };
    let Some((fields, before)) = document.fields().zip(values(&document)) else { return };
    let last_line = document.source().lines().last().unwrap_or_default();
    dates::Moment::parse(last_line).ok();
    for key in fields.entries.iter().map(|entry| &*entry.key).take(4).chain(["added"]) {
        // The two parsers end an anchor's name at different characters, and so may see different keys.
        if key != "added" && !before.contains_key(key) {
            continue;
        }
        let Ok(edit) = fields::set(&document, &[(key, Value::text(last_line))]) else { continue };
        let edited = document.revised(apply_splices(document.source(), &edit.splices).unwrap());
        let Some(after) = values(&edited) else { continue };
        let is_edited = |name: &serde_yaml::Value| {
            name.as_str().is_none_or(|name| name.eq_ignore_ascii_case(key))
        };
        for (name, value) in before.iter().filter(|(name, _)| !is_edited(name)) {
            assert_eq!(after.get(name), Some(value), "setting `{key}` changed another value");
        }
    }
}

/// Every reader, rule and fix, on a board of either format.
pub fn board(bytes: &[u8]) {
    let starts: Vec<_> = memchr::memmem::find_iter(bytes, FILE).chain([bytes.len()]).collect();
    let files = starts.windows(2).filter_map(|pair| {
        let part = bytes.get(pair[0] + FILE.len()..pair[1])?;
        let (path, content) = part.split_at(memchr::memchr(b'\n', part)?);
        Some((
            RepoPath::new(str::from_utf8(path).ok()?).ok()?,
            Some(File::from_bytes(content[1..].to_vec())),
        ))
    });
    let snapshot = Snapshot::default().with(files);
    let folder = [".gald3r", "backlog"]
        .map(|name| RepoPath::root().join(name))
        .into_iter()
        .find(|folder| snapshot.exists(folder));
    let Some(folder) = folder else { return };
    let keep: Vec<_> = snapshot.below(&folder).map(|(path, _)| path.clone()).collect();
    let around = Surroundings {
        now: DateTime::from_timestamp(1_772_442_000, 0).unwrap(),
        history: &Unread,
        genealogy: Some(&Unread),
        reviewed: vec!["id-gap"],
        keep: &keep,
        neighbours: &Unvisited,
        is_ignored: &|_| false,
        level: 4,
        platform: Some("claude"),
        honours_waivers: true,
        prefer: None,
        crawl_max_age_days: 7,
        peer_max_age_days: 7,
        folder_name: Some("fuzz"),
        home_mcp_config: None,
    };
    let patient =
        Sample { board: board::read(Layout::new(folder.clone()), snapshot), around: &around };
    let context = Context { board: &patient.board, around: &around };
    rules::all().for_each(|rule| drop(rule.run(&context)));
    rules::health::assess(&context);
    let repairs: Vec<_> = rules::all().map(|rule| &rule.info).collect();
    series::plan(patient, &repairs, vec![folder]).unwrap();
}

/// The readers that go by line: an index and its ids, a task's contract, Grid's books, a transcript.
pub fn lines(bytes: &[u8]) {
    context::Assessment::of(&context::Reader::of_bytes(bytes), None);
    let File::Text(document) = File::from_bytes(bytes.to_vec()) else { return };
    let path = RepoPath::root().join("TASKS.md");
    for kind in Kind::ALL {
        let index = board::gald3r::read_index(kind, &path, &document);
        for row in &index.rows {
            assert!([&row.digits, &row.title].iter().all(|span| {
                document.source().get((*span).clone()).is_some()
                    && span.start >= row.span.start
                    && span.end <= row.span.end
            }));
        }
    }
    let contract = scope::Contract::read(&document);
    contract.interaction(&document, |_| true);
    scope::Handoff::read(None, &document).judge(&contract, &[], &[], &mut Default::default());
    grid::exercise(&document);
}

struct Sample<'a> {
    board: Board,
    around: &'a Surroundings<'a>,
}

impl Patient for Sample<'_> {
    fn snapshot(&self) -> &Snapshot {
        &self.board.snapshot
    }

    fn with_snapshot(&self, snapshot: Snapshot) -> Self {
        Self { board: board::read(self.board.layout.clone(), snapshot), ..*self }
    }

    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault> {
        let mut faults = rules::find(rule.name)
            .unwrap()
            .run(&Context { board: &self.board, around: self.around })
            .faults;
        faults.retain(|fault| fault.offered_fix().is_some());
        faults
    }
}

impl Genealogy for Unread {
    fn pedigree(&self, _: &RepoPath) -> Result<Pedigree, Unknown> {
        Ok(Pedigree::default())
    }

    fn revisions(&self, _: &RepoPath, _: &mut Visit<'_>) -> Result<(), Unknown> {
        Ok(())
    }

    fn has(&self, _: CommitId, _: &str) -> bool {
        false
    }

    fn elsewhere(&self, _: &RepoPath, _: &RepoPath) -> Result<Elsewhere, Unknown> {
        Ok(Elsewhere::default())
    }
}

/// The seeds, and each input that once found a fault.
#[test]
fn the_kept_cases_pass() {
    for (target, run) in
        [("frontmatter", frontmatter as fn(&[u8])), ("board", board), ("lines", lines)]
    {
        let folder =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/cases").join(target);
        std::fs::read_dir(folder)
            .unwrap()
            .for_each(|case| run(&std::fs::read(case.unwrap().path()).unwrap()));
    }
}
