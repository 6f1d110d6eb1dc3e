//! What the targets in `.ci/fuzz/` do with their input. Each panics on a fault.

#![expect(clippy::unwrap_used, reason = "a panic is how a fuzzer hears of a fault")]

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde_yaml::Mapping;

use crate::base::path::RepoPath;
use crate::companions::{context, grid, scope};
use crate::formats::{self, FORMATS, FormatBoard, FormatSpec};
use crate::model::commits::CommitNo;
use crate::model::edit::{Edit, Fix, Withheld};
use crate::model::file_log::{BlobId, FileChange, FileLog};
use crate::model::finding::{Fault, RuleInfo};
use crate::model::history::{Branch, FileHistory, Log, NamesElsewhere, Unknown, Unread};
use crate::model::snapshot::{File, Snapshot};
use crate::model::{ItemId, Kind};
use crate::references::Scene;
use crate::rules::{Choices, Environment};
use crate::series::{self, Repairable};
use crate::syntax::fields::{self, Value};
use crate::syntax::{Checkbox, Document, Piece, Text, apply_splices, dates, quoting};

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

/// The outline's lines cover the text, and each part that it finds is where it says.
pub fn outline(bytes: &[u8]) {
    let File::Text(document) = File::from_bytes(bytes.to_vec()) else { return };
    let source = document.source();
    let is_in_place = |piece: Piece<'_>| source.get(piece.span()) == Some(piece.text);
    let mut end = 0;
    for line in document.lines() {
        assert_eq!(std::mem::replace(&mut end, line.next), line.start);
    }
    assert_eq!(end, source.len());
    for line in document.lines().chain(document.paragraphs()) {
        let mut pieces = line.plain_parts();
        pieces.extend([line.piece(), line.content()]);
        pieces.extend(line.heading().map(|(_, text)| text));
        pieces.extend(line.list_item());
        pieces.extend(Checkbox::of(line).map(|(_, text)| text));
        pieces.extend(line.row().into_iter().flat_map(|row| row.cells));
        pieces.extend(line.fields().iter().map(|field| field.value));
        assert!(pieces.into_iter().all(is_in_place), "line {}", line.number);
        document.place_at(line.start);
    }
    for target in document.places().link_targets() {
        assert!(source.get(target.clone()).is_some(), "a link's target is not in the text");
    }
}

/// Every reader, rule and fix, on a board of any format.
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
    let usual = FORMATS.iter().flat_map(|&format| {
        format
            .usual_folders(&RepoPath::root(), &|_| None)
            .into_iter()
            .map(move |folder| (format, folder))
    });
    let Some((format, folder)) = usual.into_iter().find(|(_, folder)| snapshot.exists(folder))
    else {
        return;
    };
    let keep = snapshot.below(&folder).map(|(path, _)| path.clone()).collect();
    let choices = Choices { fix: vec!["id-gap".into()], keep, ..Choices::default() };
    let env = Environment {
        file_history: Some(&Unread),
        choices: &choices,
        platform: Some("claude"),
        ..Environment::bare()
    };
    let sample = Sample { format, board: (format.read)(&folder, snapshot), env: &env };
    let rules: Vec<_> =
        formats::rules().iter().filter_map(|rule| format.version_of(*rule)).collect();
    for rule in &rules {
        rule.run(&*sample.board, &env);
    }
    sample.board.summary(&env);
    let repairs: Vec<_> = rules.iter().map(|rule| rule.info()).collect();
    series::plan(sample, &repairs, vec![folder]).unwrap();
}

/// The readers that go by line: an index and its ids, a task's contract, Grid's books, a transcript.
pub fn lines(bytes: &[u8]) {
    context::Assessment::of(&context::Reader::of_bytes(bytes), None);
    let File::Text(document) = File::from_bytes(bytes.to_vec()) else { return };
    formats::gald3r::exercise(&document);
    let contract = scope::Contract::read(&document, std::path::Path::new(""));
    contract.interaction(&document, |_| true);
    scope::Handoff::read(None, &document).judge(&contract, &[], &[], &mut Default::default());
    grid::exercise(&document);
}

struct Sample<'a> {
    format: &'static FormatSpec,
    board: Box<dyn FormatBoard>,
    env: &'a Environment<'a>,
}

impl Repairable for Sample<'_> {
    fn following(&self, edits: &[&Edit]) -> Result<(Vec<Fix>, Snapshot), Withheld> {
        let scene =
            Scene { snapshot: &self.board.snapshot, boards: vec![&*self.board], opt_ins: &[] };
        let fixes = scene
            .references(edits)
            .iter()
            .filter_map(|one| scene.fix(one))
            .collect::<Result<_, _>>()?;
        Ok((fixes, scene.snapshot.clone()))
    }

    fn with_snapshot(&self, snapshot: Snapshot) -> Self {
        Self { board: (self.format.read)(&self.board.id.folder, snapshot), ..*self }
    }

    fn changed_meanings(&self, after: &Self, fixed: &[&Fault]) -> Vec<(usize, Withheld)> {
        crate::rules::ids::changed_meanings(&*self.board, &*after.board, fixed)
    }

    fn fixable(&self, rule: &'static RuleInfo) -> Vec<Fault> {
        let mut faults = formats::rule(rule.name).unwrap().run(&*self.board, self.env).faults;
        faults.retain(|fault| fault.offered_fix().is_some());
        faults
    }
}

impl FileHistory for Unread {
    fn reserved(&self, _: &RepoPath, _: Kind) -> Result<Vec<ItemId>, Unknown> {
        Ok(Vec::new())
    }

    fn log(&self) -> Result<&Log, Unknown> {
        Err("there are no commits yet".into())
    }

    fn log_outside(&self, _: &[RepoPath]) -> Result<Arc<FileLog>, Unknown> {
        Ok(Arc::default())
    }

    fn written_outside(&self, _: CommitNo) -> Result<Vec<FileChange>, Unknown> {
        Ok(Vec::new())
    }

    fn each_untracked(&self, _: &mut dyn FnMut(&Document)) -> Result<(), Unknown> {
        Ok(())
    }

    fn squash_message(&self) -> &str {
        ""
    }

    fn committed_file(&self, _: &RepoPath) -> Result<Option<BlobId>, Unknown> {
        Ok(None)
    }

    fn committed(&self) -> Result<&BTreeMap<RepoPath, BlobId>, Unknown> {
        Err("there are no commits yet".into())
    }

    fn staged(&self) -> Result<&BTreeMap<RepoPath, BlobId>, Unknown> {
        self.committed()
    }

    fn read(&self, _: BlobId) -> Result<Option<Arc<Document>>, Unknown> {
        Ok(None)
    }

    fn main_branches(&self) -> Result<&[Branch], Unknown> {
        Ok(&[])
    }

    fn names_elsewhere(&self) -> Result<&NamesElsewhere, Unknown> {
        static NONE: LazyLock<NamesElsewhere> = LazyLock::new(NamesElsewhere::default);
        Ok(&NONE)
    }

    fn versions_elsewhere(&self, _: &RepoPath) -> Result<Vec<Arc<Document>>, Unknown> {
        Ok(Vec::new())
    }
}

/// The seeds, and each input that once found a fault.
#[test]
fn the_kept_cases_pass() {
    for (target, run) in [
        ("frontmatter", frontmatter as fn(&[u8])),
        ("board", board),
        ("lines", lines),
        ("outline", outline),
    ] {
        let folder =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(".ci/fuzz/cases").join(target);
        std::fs::read_dir(folder)
            .unwrap()
            .for_each(|case| run(&std::fs::read(case.unwrap().path()).unwrap()));
    }
}
