//! Finds the records that an author must have seen, from the commits that they wrote.
//!
//! The work edits the record, mints the id that follows it, or writes of it: in any file, or in
//! the commit's message.

use std::collections::{BTreeSet, HashSet};
use std::sync::PoisonError;

use super::DUPLICATE_ID;
use super::origin::IdHistory;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::ItemId;
use crate::model::commits::CommitNo;
use crate::model::file_log::{BlobId, FileChange};
use crate::model::history::{SeenRecords, Unknown};
use crate::model::numbering::Certainty;
use crate::syntax::{Document, line_changes};

const MAX_TITLE: usize = 200;
/// Of what stands before an id's digits, such as `TASK-`.
const MAX_PREFIX: usize = 10;

/// `None` stands for what is not committed yet. The first answer for that is kept, so that the
/// planned patches do not count as the user's work.
pub fn in_work(id_history: &IdHistory<'_>, commit: Option<CommitNo>) -> SeenRecords {
    let key = (id_history.board.id.folder.clone(), id_history.kind, commit);
    let all = || id_history.log.seen_records.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = all().get(&key) {
        return known.clone();
    }
    let work =
        commit.map_or_else(|| uncommitted(id_history), |commit| committed(id_history, commit));
    let found = work.map(|work| work.seen.into_iter().collect());
    all().insert(key, found.clone());
    found
}

fn committed<'a>(id_history: &'a IdHistory<'a>, commit: CommitNo) -> Result<Work<'a>, Unknown> {
    let mut work = Work { id_history, tip: commit, own: HashSet::new(), seen: BTreeSet::new() };
    work.says(&id_history.log.commits[commit].message);
    let inside = id_history.log.files.changes_in(commit);
    for change in inside {
        match (&change.old, &change.new) {
            (Some(old), _) => work.edits(&old.path),
            (None, Some(new)) => work.adds(&new.path),
            (None, None) => {}
        }
    }
    for change in inside.iter().chain(&id_history.history.written_outside(commit)?) {
        if let Some(version) = &change.new
            && let Some(new) = id_history.history.read(version.blob)?
        {
            work.revises(&version.path, change.old_blobs(), &new)?;
        }
    }
    Ok(work)
}

fn uncommitted<'a>(id_history: &'a IdHistory<'a>) -> Result<Work<'a>, Unknown> {
    let (snapshot, folder) = (&id_history.board.snapshot, &id_history.board.id.folder);
    let committed = id_history.history.committed()?;
    let tip = id_history.log.commits.iter().next_back().map_or(CommitNo(0), |(tip, _)| tip);
    let mut work = Work { id_history, tip, own: HashSet::new(), seen: BTreeSet::new() };

    let paths = snapshot.below(folder).map(|(path, _)| id_history.committed_path(path));
    let added: Vec<_> = paths.filter(|path| !committed.contains_key(*path)).collect();
    work.own = added.iter().filter_map(|path| work.id_of(path.as_str())).collect();
    for path in added {
        work.adds(path.as_str());
    }
    for path in committed.keys() {
        if path.is_within(folder) && snapshot.file(path).is_none() {
            work.edits(path.as_str());
        }
    }
    work.says(id_history.history.squash_message());
    id_history.history.each_untracked(&mut |document| {
        // Saved output names both holders, and must not change the next run.
        let (text, rule) = (document.source(), DUPLICATE_ID.info.name);
        if !text.contains(&format!("[{rule}]")) && !text.contains(&format!("\"{rule}\"")) {
            // There may be many of these files, and reading a line for ids is slow.
            work.names(
                &[],
                &Vec::from_iter(text.lines().filter(|line| id_history.may_name_an_id(line))),
            );
            text.lines().for_each(|line| work.titles(line, false));
        }
    })?;
    for (path, file) in snapshot.files() {
        let Some(new) = file.document() else { continue };
        let old = id_history.history.committed_file(id_history.committed_path(path))?;
        let is_changed = work.revises(path.as_str(), old.into_iter(), new)?;
        if is_changed && old.is_some() && path.is_within(folder) {
            work.edits(id_history.committed_path(path).as_str());
        }
    }
    Ok(work)
}

struct Work<'a> {
    id_history: &'a IdHistory<'a>,
    /// The newest commit that it may have had.
    tip: CommitNo,
    /// The ids of its uncommitted records, which no commit stands for.
    own: HashSet<ItemId>,
    seen: BTreeSet<Vec<CommitNo>>,
}

impl Work<'_> {
    fn saw_one_of(&mut self, births: &[&FileChange]) {
        if !births.is_empty() {
            self.seen.insert(births.iter().map(|birth| birth.commit).collect());
        }
    }

    fn id_of(&self, path: &str) -> Option<ItemId> {
        Some(self.id_history.numbering.name_parts(path)?.id)
    }

    fn edits(&mut self, path: &str) {
        let Some(id) = self.id_of(path) else { return };
        let (same, others): (Vec<_>, Vec<_>) = (self.id_history.mintings_before(&id, self.tip))
            .into_iter()
            .partition(|birth| birth.new.as_ref().is_some_and(|new| *new.path == *path));
        self.saw_one_of(if same.is_empty() { &others } else { &same });
    }

    /// A new record follows its parent, or the id before its own.
    fn adds(&mut self, path: &str) {
        let numbering = self.id_history.numbering;
        let before = self.id_of(path).and_then(|id| {
            let number = numbering.number(&id)?.checked_sub(1)?;
            Some(numbering.parent(&id).unwrap_or_else(|| numbering.with_number(number)))
        });
        if let Some(id) = before.filter(|id| !self.own.contains(id)) {
            self.saw_one_of(&self.id_history.mintings_before(&id, self.tip));
        }
    }

    /// Returns whether a line changed.
    fn revises(
        &mut self,
        path: &str,
        old_blobs: impl Iterator<Item = BlobId>,
        new: &Document,
    ) -> Result<bool, Unknown> {
        let mut olds = Vec::new();
        for blob in old_blobs {
            olds.extend(self.id_history.history.read(blob)?);
        }
        let sources: Vec<_> = olds.iter().map(|old| old.source()).collect();
        let changes = line_changes::from_all(&sources, new.source());
        if changes.added.is_empty() {
            return Ok(!changes.removed.is_empty());
        }
        let folder = &self.id_history.board.id.folder;
        let is_inside = path.starts_with(folder.as_str());
        match RepoPath::new(path) {
            Ok(record) if record.is_within(folder) && self.id_of(path).is_some() => {
                let mut ids = self.cited(&record, new);
                for old in &olds {
                    ids = &ids - &self.cited(&record, old);
                }
                ids.iter().for_each(|id| self.refers_to(id));
            }
            _ => self.names(&changes.removed, &changes.added),
        }
        changes.added.iter().for_each(|line| self.titles(line, is_inside));
        Ok(true)
    }

    /// The ids that a record unmistakably refers to.
    fn cited(&self, path: &RepoPath, document: &Document) -> BTreeSet<ItemId> {
        let mentions =
            self.id_history.numbering.mentions(self.id_history.board, path, document).ids;
        let certain = mentions.into_iter().filter(|one| one.certainty > Certainty::Doubtful);
        certain.map(|one| one.id).collect()
    }

    fn says(&mut self, text: &str) {
        let lines = Vec::from_iter(text.lines());
        self.names(&[], &lines);
        lines.iter().for_each(|line| self.titles(line, false));
    }

    /// For any text but a record's.
    fn names(&mut self, removed: &[&str], added: &[&str]) {
        let [old, new] = [removed, added].map(|lines| {
            let ids = lines.iter().flat_map(|line| self.id_history.numbering.ids_in_message(line));
            ids.collect::<BTreeSet<_>>()
        });
        new.difference(&old).for_each(|id| self.refers_to(id));
    }

    /// A reference may announce a record that its branch adds later, so those count too.
    fn refers_to(&mut self, id: &ItemId) {
        let mut births = self.id_history.mintings_before(id, self.tip);
        if !births.is_empty() && !self.own.contains(id) {
            births.extend(
                self.id_history.mintings(id).iter().filter(|birth| birth.commit > self.tip),
            );
            self.saw_one_of(&births);
        }
    }

    /// The records whose title stands beside their number, as in `Task 2: Horn`, `task-2-Horn.md`
    /// or `Horn (Task 2)`. Outside the board, a number that follows no word is no id.
    fn titles(&mut self, line: &str, is_inside: bool) {
        let numbering = self.id_history.numbering;
        for (at, _) in line.match_indices(|c: char| c.is_ascii_digit()) {
            let (before, rest) = line.split_at(at);
            // `- [ ] #2` numbers a criterion.
            if before.ends_with(|c: char| c.is_ascii_digit()) || before.ends_with("] #") {
                continue;
            }
            let word = before.strip_suffix([' ', '-', '_', '/']).unwrap_or(before);
            if !is_inside && !word.ends_with(|c: char| c.is_alphabetic() || c == '#') {
                continue;
            }
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = rest[..rest.len() - after.len()].parse().ok();
            let id = number.map(|number| numbering.with_number(number));
            let mut births =
                id.map_or(Vec::new(), |id| self.id_history.mintings_before(&id, self.tip));
            if births.is_empty() {
                continue;
            }
            let after = fold(&after[..after.floor_char_boundary(MAX_TITLE)]);
            let before = &before[before.floor_char_boundary(at.saturating_sub(MAX_TITLE))..];
            let before = before.rsplit_once('(').filter(|(_, prefix)| prefix.len() <= MAX_PREFIX);
            let before = before.map(|(before, _)| fold(before)).unwrap_or_default();
            let matched = |birth: &FileChange| {
                let parts = numbering.name_parts(&birth.new.as_ref()?.path)?;
                let title = fold(parts.slug.trim_end_matches(".md"));
                let is_beside = after.starts_with(&title) || before.ends_with(&title);
                (is_beside && !title.is_empty()).then_some(title.len())
            };
            // `API docs` does not name `API`.
            let longest = births.iter().filter_map(|birth| matched(birth)).max();
            births.retain(|birth| longest.is_some() && matched(birth) == longest);
            self.saw_one_of(&births);
        }
    }
}
