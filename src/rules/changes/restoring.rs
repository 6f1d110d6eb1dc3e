//! The edits that bring lost entries back into the files as they are now.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use similar::{DiffTag, TextDiff};

use super::losses::{Loss, Lost};
use crate::model::AnyBoard;
use crate::model::edit::{Edit, Withheld};
use crate::model::entry::{self, Entry, Form};
use crate::syntax::{Document, Splice, markdown};

/// Past this, the diff settles for a coarser answer.
const DIFF_TIME: Duration = Duration::from_secs(5);

pub fn edits(board: &dyn AnyBoard, now: &[Entry], lost: &[Lost]) -> Result<Vec<Edit>, Withheld> {
    let old: Vec<_> = lost.iter().map(|one| one.old.clone()).collect();
    let (mut splices, mut removed) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for (one, present) in lost.iter().zip(entry::successors(&old, now)) {
        let Some(entry) = present.map(|n| &now[n]).filter(|_| one.loss != Loss::Removed) else {
            removed.entry(&one.old.path).or_default().push(&one.old);
            continue;
        };
        let own = splices.entry(&entry.path).or_default();
        match (entry.form, entry.mark.clone().zip(one.old.written_mark())) {
            (Form::File, _) => own.extend(towards(&entry.document, &one.old.document)),
            (_, Some((span, mark))) => own.push(Splice::replace(span, mark)),
            _ => return Err(format!("{} has no status to set", entry.name)),
        }
    }
    let mut edits = Vec::new();
    for (path, entries) in removed {
        match board.snapshot.document(path) {
            Some(_) if entries[0].form == Form::File => {
                return Err(format!("{path} is in the way"));
            }
            Some(_)
                if let Some(taken) =
                    entries.iter().find(|old| now.iter().any(|new| holds_id_of(new, old))) =>
            {
                return Err(format!(
                    "{} is now another item; take what you need from the old {path}",
                    taken.name
                ));
            }
            Some(document) => {
                splices.entry(path).or_default().extend(insertions(document, now, &entries))
            }
            None => edits.push(Edit::create(
                &board.snapshot,
                path.clone(),
                entries[0].document.text().clone(),
            )?),
        }
    }
    for (path, splices) in splices {
        edits.push(Edit::rewrite(path, board.snapshot.trusted(path)?, splices)?);
    }
    Ok(edits)
}

fn holds_id_of(new: &Entry, old: &Entry) -> bool {
    (&new.path, new.kind, new.form, &new.id) == (&old.path, old.kind, old.form, &old.id)
}

/// Where each line starts, and then the end.
fn starts(document: &Document) -> Vec<usize> {
    markdown::lines(document.source(), 0)
        .map(|line| line.start)
        .chain([document.source().len()])
        .collect()
}

fn lines(document: &Document) -> Vec<&str> {
    markdown::lines(document.source(), 0).map(|line| line.text).collect()
}

/// Makes `current` what `old` was. Nobody has written to it since, or it would not count as lost.
fn towards(current: &Document, old: &Document) -> Vec<Splice> {
    let ([from, to], [own, other]) = ([current, old].map(starts), [current, old].map(lines));
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(&own, &other);
    let changed = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    let splice = |(own, other): (std::ops::Range<usize>, std::ops::Range<usize>)| {
        Splice::replace(
            from[own.start]..from[own.end],
            &old.source()[to[other.start]..to[other.end]],
        )
    };
    changed.map(|op| splice((op.old_range(), op.new_range()))).collect()
}

/// Puts each lost entry back where it stood. Where nothing has taken their place, the lines around it come too.
fn insertions(current: &Document, now: &[Entry], lost: &[&Entry]) -> Vec<Splice> {
    let old = &*lost[0].document;
    let ([from, to], [before, after]) = ([old, current].map(starts), [old, current].map(lines));
    let is_lost = |n: usize| {
        lost.iter().any(|entry| (entry.lines.start..=entry.lines.end).contains(&from[n]))
    };
    let present: HashSet<_> =
        now.iter().filter(|entry| entry.path == lost[0].path).map(Entry::text).collect();
    let mut splices = Vec::new();
    for op in TextDiff::configure().timeout(DIFF_TIME).diff_slices(&before, &after).ops() {
        if op.tag() == DiffTag::Equal || !op.old_range().any(is_lost) {
            continue;
        }
        // Later text that is no entry has only come to stand there, and belongs to what is above it.
        let is_replaced = op.new_range().any(|n| present.contains(after[n]));
        let is_alone = op.tag() == DiffTag::Delete
            || (!is_replaced && op.old_range().filter(|&n| is_lost(n)).count() > 1);
        let wanted =
            op.old_range().filter(|&n| is_lost(n) || (is_alone && !present.contains(before[n])));
        let at = to[if is_alone { op.new_range().end } else { op.new_range().start }];
        let line_end = current.line_end_at(at);
        let is_open =
            at == current.source().len() && at > 0 && !current.source().ends_with(['\n', '\r']);
        let text = String::from_iter(wanted.flat_map(|n| [before[n], line_end]));
        splices.push(Splice::insert(at, if is_open { format!("{line_end}{text}") } else { text }));
    }
    splices
}
