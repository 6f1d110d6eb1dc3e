//! Two files that are one record. Never renumbers them, and never chooses between two texts.

use std::collections::HashSet;

use similar::TextDiff;

use super::attribution::Holder;
use crate::board::{Board, Ledger, Record};
use crate::finding::{Fault, Safety};
use crate::path::RepoPath;
use crate::series::Edit;
use crate::syntax::Document;
use crate::words::fold;

const MAX_DIFF_LINES: usize = 60;

fn is_identical(one: &Record, other: &Record) -> bool {
    one.document()
        .is_some_and(|one| other.document().is_some_and(|other| one.text() == other.text()))
}

/// Whether half the words of the shorter body are in the longer, which may have gained notes.
fn is_alike(one: &Record, other: &Record) -> bool {
    let [one, other] = [one, other].map(|record| {
        let lines = record
            .document()
            .into_iter()
            .flat_map(Document::prose)
            .filter(|line| !line.text.starts_with(['#', '<']));
        lines.flat_map(|line| line.text.split_whitespace()).collect::<HashSet<_>>()
    });
    one.intersection(&other).count() * 2 >= one.len().min(other.len())
}

/// Why the two are copies of one record, if they are.
fn kinship(one: &Holder<'_>, other: &Holder<'_>) -> Option<&'static str> {
    let [title, other_title] = [one, other]
        .map(|holder| holder.record.text("title").map(fold).filter(|title| !title.is_empty()));
    match (&one.pedigree, &other.pedigree) {
        _ if is_identical(one.record, other.record) => Some("identical byte for byte"),
        _ if !is_alike(one.record, other.record) => None,
        (Ok(one), Ok(other)) if !one.names.is_disjoint(&other.names) => {
            Some("descended from one file")
        }
        _ => (title.is_some() && title == other_title).then_some("with the same title"),
    }
}

/// The fault with what there is to say and do, or `None` if no two holders are copies.
pub fn describe(
    board: &Board,
    ledger: &Ledger,
    holders: &[Holder<'_>],
    keep: &[RepoPath],
    fault: &Fault,
) -> Option<Fault> {
    let mut pairs = holders
        .iter()
        .enumerate()
        .flat_map(|(n, one)| holders[n + 1..].iter().map(move |other| (one, other)));
    let (one, other, why) =
        pairs.find_map(|(one, other)| Some((one.record, other.record, kinship(one, other)?)))?;
    let mut fault = fault.clone();
    let which = if holders.len() == 2 {
        "they".into()
    } else {
        format!("{} and {}", one.path.file_name(), other.path.file_name())
    };
    fault.message += &format!("; {which} are copies of one {}, {why}", ledger.kind.name());
    if holders.iter().all(|holder| is_identical(one, holder.record)) {
        return Some(fault.fix(Safety::Review, archive(board, ledger, holders, keep)));
    }
    fault.message += ", so keep one and delete the other";
    let [old, new] = [one, other].map(|record| record.document().map_or("", Document::source));
    let diff = TextDiff::configure()
        .algorithm(similar::Algorithm::Patience)
        .diff_lines(old, new)
        .unified_diff()
        .context_radius(1)
        .header(one.path.as_str(), other.path.as_str())
        .to_string();
    fault.advice = diff.lines().take(MAX_DIFF_LINES).map(Into::into).collect();
    fault.advice.extend(
        diff.lines().nth(MAX_DIFF_LINES).map(|_| "… (`git diff --no-index` shows the rest)".into()),
    );
    Some(fault)
}

/// The copy that stays is the one that was asked for, else one that a row links to or that lies in its status's folder.
fn archive(
    board: &Board,
    ledger: &Ledger,
    holders: &[Holder<'_>],
    keep: &[RepoPath],
) -> Result<Vec<Edit>, String> {
    let mut copies: Vec<_> = holders.iter().map(|holder| holder.record).collect();
    copies.sort_by_key(|record| {
        let rows = ledger.holding(&record.id).into_iter().flat_map(|holding| holding.rows());
        let is_linked = rows
            .filter_map(|row| ledger.index.as_ref().ok()?.link(row))
            .any(|link| link == record.path);
        let is_home = record
            .term
            .iter()
            .flat_map(|term| &term.folders)
            .any(|folder| folder == record.path.parent().file_name());
        (!keep.contains(&record.path), !is_linked, !is_home)
    });
    let moves = copies.iter().enumerate().skip(1).map(|(n, copy)| {
        let tag = if n > 1 { format!("-{n}") } else { String::new() };
        let to = board.layout.folder.child(&format!(
            "archive/{}s/{}{tag}.md",
            ledger.kind.name(),
            copy.path.file_stem()
        ));
        Edit::rename(&board.snapshot, &copy.path, to.map_err(|error| error.message)?)
    });
    moves.collect()
}
