//! The records that a commit shows its author to have seen.

use std::collections::BTreeSet;
use std::sync::PoisonError;

use super::origin::Past;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::ItemId;
use crate::model::commits::CommitNo;
use crate::model::file_log::{FileChange, Version};
use crate::model::history::Sightings;
use crate::model::numbering::Certainty;
use crate::syntax::{Document, line_changes};

const MAX_TITLE: usize = 200;
/// Of what stands before an id's digits, such as `TASK-`.
const MAX_PREFIX: usize = 10;

/// The commit edits the record, mints the id that follows it, or writes of it.
pub fn in_commit(past: &Past<'_>, commit: CommitNo) -> Sightings {
    let key = (past.board.id().folder.clone(), past.kind, commit);
    let all = || past.log.sightings.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = all().get(&key) {
        return known.clone();
    }
    let found = find(past, commit);
    all().insert(key, found.clone());
    found
}

fn find(past: &Past<'_>, commit: CommitNo) -> Sightings {
    let mut seen = Vec::new();
    for change in past.log.files.changes_in(commit) {
        seen.push(edited_or_followed(past, change));
        let read = |version: &Version| past.history.read(version.blob).ok().flatten();
        let Some((version, new)) = change.new.as_ref().and_then(|new| Some((new, read(new)?)))
        else {
            continue;
        };
        let old = change.old.as_ref().and_then(read);
        let old_source = old.as_ref().map_or("", |old| old.source());
        for line in line_changes::between(old_source, new.source()).added {
            seen.extend(titled(past, line, commit));
        }
        let known = old.map(|old| cited(past, version, &old)).unwrap_or_default();
        let ids = cited(past, version, &new);
        seen.extend(ids.difference(&known).map(|id| referred_to(past, id, commit)));
    }
    seen.retain(|births| !births.is_empty());
    seen.into_iter().map(|births| births.iter().map(|birth| birth.commit).collect()).collect()
}

fn edited_or_followed<'a>(past: &Past<'a>, change: &FileChange) -> Vec<&'a FileChange> {
    let numbering = past.numbering;
    let id_of = |version: &Version| Some(numbering.name_parts(&version.path)?.id);
    let before = |id: ItemId| {
        let number = numbering.number(&id)?.checked_sub(1)?;
        numbering.parent(&id).or_else(|| numbering.with_number(number))
    };
    let id = match &change.old {
        Some(old) => id_of(old),
        None => change.new.as_ref().and_then(id_of).and_then(before),
    };
    let births = id.map(|id| past.mintings_before(&id, change.commit)).unwrap_or_default();
    let (same, others): (Vec<_>, Vec<_>) = births.into_iter().partition(|birth| {
        birth.new.as_ref().map(|new| &new.path) == change.old.as_ref().map(|old| &old.path)
    });
    if same.is_empty() { others } else { same }
}

/// For each number on the line, the records whose title stands beside it, as in `Task 2: Horn`,
/// `task-2-Horn.md` or `Horn (Task 2)`.
fn titled<'a>(past: &Past<'a>, line: &str, commit: CommitNo) -> Vec<Vec<&'a FileChange>> {
    let mut seen = Vec::new();
    for (at, _) in line.match_indices(|c: char| c.is_ascii_digit()) {
        let (before, rest) = line.split_at(at);
        // `- [ ] #2` numbers a criterion.
        if before.ends_with(|c: char| c.is_ascii_digit()) || before.ends_with("] #") {
            continue;
        }
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = rest[..rest.len() - after.len()].parse().ok();
        let Some(id) = number.and_then(|number| past.numbering.with_number(number)) else {
            continue;
        };
        let after = fold(&after[..after.floor_char_boundary(MAX_TITLE)]);
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(MAX_TITLE))..];
        let before = before.rsplit_once('(').filter(|(_, prefix)| prefix.len() <= MAX_PREFIX);
        let before = before.map(|(before, _)| fold(before)).unwrap_or_default();
        let matched = |birth: &FileChange| {
            let parts = past.numbering.name_parts(&birth.new.as_ref()?.path)?;
            let title = fold(parts.slug.trim_end_matches(".md"));
            let is_beside = after.starts_with(&title) || before.ends_with(&title);
            (is_beside && !title.is_empty()).then_some(title.len())
        };
        // `API docs` does not name `API`.
        let mut births = past.mintings_before(&id, commit);
        let longest = births.iter().filter_map(|birth| matched(birth)).max();
        births.retain(|birth| longest.is_some() && matched(birth) == longest);
        seen.push(births);
    }
    seen
}

/// A reference may announce a record that its branch adds later, so those count too.
fn referred_to<'a>(past: &Past<'a>, id: &ItemId, commit: CommitNo) -> Vec<&'a FileChange> {
    let mut births = past.mintings_before(id, commit);
    if !births.is_empty() {
        births.extend(past.mintings(id).iter().filter(|birth| birth.commit > commit));
    }
    births
}

/// The ids that a record unmistakably refers to.
fn cited(past: &Past<'_>, version: &Version, document: &Document) -> BTreeSet<ItemId> {
    let is_record = past.numbering.name_parts(&version.path).is_some();
    let Some(path) = RepoPath::new(&version.path).ok().filter(|_| is_record) else {
        return BTreeSet::new();
    };
    let mentions = past.numbering.mentions(past.board, &path, document).ids.into_iter();
    mentions.filter(|one| one.certainty > Certainty::Doubtful).map(|one| one.id).collect()
}
