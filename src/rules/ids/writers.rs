//! Which commits wrote a mention. Editing the text around it does not write it again.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::corpus::Text;
use super::origin::IdHistory;
use crate::model::commits::CommitNo;
use crate::model::file_log::{BlobId, FileChange, FileLog};
use crate::model::history::Unknown;
use crate::model::numbering::{Mention, Numbering};
use crate::syntax::{Document, line_changes};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writer {
    Commit(CommitNo),
    Staged,
    Unstaged,
}

/// A file after a change, and as each parent had it.
struct Revision {
    writer: Writer,
    new: Arc<Document>,
    old: Vec<Arc<Document>>,
}

/// For each line, who added it, and the lines that the same change removed.
type Additions = HashMap<String, Vec<(Writer, Arc<[String]>)>>;

/// One file's past. Each part is read once, when a mention first needs it.
pub struct Writers<'a> {
    id_history: &'a IdHistory<'a>,
    text: &'a Text<'a>,
    /// The changes before the first holder came, and those since. Undone ones are left out.
    changes: [Vec<&'a FileChange>; 2],
    committed: Option<BlobId>,
    revisions: OnceCell<Result<Vec<Revision>, Unknown>>,
    additions: [OnceCell<Result<Additions, Unknown>>; 2],
}

impl<'a> Writers<'a> {
    pub fn new(
        id_history: &'a IdHistory<'a>,
        log: &'a FileLog,
        text: &'a Text<'a>,
        since: CommitNo,
    ) -> Self {
        let path = id_history.committed_path(text.path);
        let mut older = log.revisions(path.as_str());
        let committed = match id_history.history.committed().ok().and_then(|files| files.get(path))
        {
            None if !text.is_inside => older.last().and_then(|last| Some(last.new.as_ref()?.blob)),
            blob => blob.copied(),
        };
        older.retain(|change| !id_history.log.commits.is_undone(change.commit));
        let recent = older.split_off(older.partition_point(|change| change.commit < since));
        let (revisions, additions) = Default::default();
        Self { id_history, text, changes: [older, recent], committed, revisions, additions }
    }

    /// Empty where history does not show it.
    pub fn of(&self, numbering: &dyn Numbering, mention: &Mention) -> BTreeSet<Writer> {
        let writers = match &mention.key {
            Some(key) => self.under_key(numbering, key, mention),
            None => self.in_line(mention),
        };
        writers.unwrap_or_default()
    }

    /// A list can be reordered or restyled, so what counts is how often the key has the id.
    fn under_key(
        &self,
        numbering: &dyn Numbering,
        key: &str,
        mention: &Mention,
    ) -> Result<BTreeSet<Writer>, Unknown> {
        let count = |document: &Document| match document.fields() {
            Some(_) => {
                numbering.ids_under(document, key).iter().filter(|id| **id == mention.id).count()
            }
            None => usize::from(numbering.may_mention(document, &mention.id)),
        };
        let revisions = self.revisions.get_or_init(|| {
            // The board's tool may read frontmatter more leniently than YAML does.
            let lenient = |document: &Arc<Document>| match self.text.document.dialect() {
                Some(dialect) => Arc::new(document.in_dialect(dialect)),
                None => document.clone(),
            };
            let mut revisions = Vec::new();
            for part in 0..2 {
                self.each_revision(part, |Revision { writer, new, old }| {
                    let old = old.iter().map(lenient).collect();
                    revisions.push(Revision { writer, new: lenient(&new), old });
                })?;
            }
            Ok(revisions)
        });
        let mut writers = BTreeSet::new();
        for Revision { writer, new, old } in revisions.as_ref().map_err(Clone::clone)? {
            if count(new) > old.iter().map(|old| count(old)).max().unwrap_or_default() {
                writers.insert(*writer);
            }
        }
        Ok(writers)
    }

    /// Follows the line back through each edit that kept the id and most of its words.
    fn in_line(&self, mention: &Mention) -> Result<BTreeSet<Writer>, Unknown> {
        let digits = &self.text.document.source()[mention.span.clone()];
        let (mut writers, mut seen) = (BTreeSet::new(), HashSet::new());
        let mut pending = vec![self.text.line_of(mention).trim()];
        while let Some(line) = pending.pop() {
            if !seen.insert(line) {
                continue;
            }
            let mut additions = self.additions(1)?.get(line);
            if additions.is_none() && self.text.is_inside {
                additions = self.additions(0)?.get(line);
            }
            let Some(additions) = additions else { return Ok(BTreeSet::new()) };
            for (writer, removed) in additions {
                let earlier = removed.iter().filter(|old| is_edited_into(old, line, digits));
                let count = pending.len();
                pending.extend(earlier.map(String::as_str));
                if pending.len() > count {
                    continue;
                }
                if self.may_have_moved(*writer, removed, line, digits)? {
                    return Ok(BTreeSet::new());
                }
                writers.insert(*writer);
            }
        }
        Ok(writers)
    }

    /// Whether the writer may only have wrapped the text anew, or brought it from another file.
    fn may_have_moved(
        &self,
        writer: Writer,
        removed: &[String],
        line: &str,
        digits: &str,
    ) -> Result<bool, Unknown> {
        let own = words_before(line, digits);
        if removed.iter().any(|old| !words_before(old, digits).is_disjoint(&own)) {
            return Ok(true);
        }
        let (Writer::Commit(commit), true) = (writer, self.text.is_inside) else {
            return Ok(false);
        };
        Ok(self
            .id_history
            .lines_removed_by(commit)?
            .iter()
            .any(|old| is_edited_into(old, line, digits)))
    }

    fn additions(&self, part: usize) -> Result<&Additions, Unknown> {
        let read = || {
            let has_digit = |line: &&str| line.bytes().any(|byte| byte.is_ascii_digit());
            let mut additions = Additions::new();
            self.each_revision(part, |Revision { writer, new, old }| {
                let old: Vec<_> = old.iter().map(|document| document.source()).collect();
                let changes = line_changes::from_all(&old, new.source());
                let removed: Arc<[_]> =
                    changes.removed.into_iter().filter(has_digit).map(str::to_owned).collect();
                for line in changes.added.into_iter().filter(has_digit) {
                    additions.entry(line.to_owned()).or_default().push((writer, removed.clone()));
                }
            })?;
            Ok(additions)
        };
        self.additions[part].get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// The recent part ends with what is not committed yet.
    fn each_revision(&self, part: usize, mut visit: impl FnMut(Revision)) -> Result<(), Unknown> {
        let mut last = None::<(BlobId, Option<Arc<Document>>)>;
        let mut read = |blob| {
            if last.as_ref().is_none_or(|(known, _)| *known != blob) {
                last = Some((blob, self.id_history.history.read(blob)?));
            }
            Ok::<_, Unknown>(last.as_ref().and_then(|(_, document)| document.clone()))
        };
        for change in &self.changes[part] {
            let mut old = Vec::new();
            for blob in change.old_blobs() {
                old.extend(read(blob)?);
            }
            if let Some(new) = change.new.as_ref().map_or(Ok(None), |new| read(new.blob))? {
                visit(Revision { writer: Writer::Commit(change.commit), new, old });
            }
        }
        if part == 1 {
            let mut old = Vec::from_iter(self.committed.map_or(Ok(None), &mut read)?);
            let now = self.text.document;
            if old.first().is_some_and(|old| old.source() == now.source()) {
                return Ok(());
            }
            if let Some(blob) = self.id_history.staged(self.text.path)
                && let Some(new) = read(blob)?
            {
                let old = std::mem::replace(&mut old, vec![new.clone()]);
                visit(Revision { writer: Writer::Staged, new, old });
            }
            let new = Arc::new(now.revised(now.source().to_owned()));
            visit(Revision { writer: Writer::Unstaged, new, old });
        }
        Ok(())
    }
}

/// The word before each place where the number stands, such as `TASK`.
fn words_before<'t>(line: &'t str, digits: &str) -> HashSet<&'t str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut words = HashSet::new();
    for (at, _) in line.match_indices(digits) {
        if !line[..at].ends_with(is_digit) && !line[at + digits.len()..].starts_with(is_digit) {
            let before = line[..at].trim_end_matches([' ', '-', '#']);
            words.extend(before.rsplit(|c: char| !c.is_alphabetic()).next());
        }
    }
    words
}

/// Whether `old` has the number, and the two lines share most of the shorter one's words.
fn is_edited_into(old: &str, new: &str, digits: &str) -> bool {
    if words_before(old, digits).is_empty() {
        return false;
    }
    let [old, new] = [old, new].map(|line| {
        let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.collect::<HashSet<_>>()
    });
    old.intersection(&new).count() * 4 >= old.len().min(new.len()) * 3
}
