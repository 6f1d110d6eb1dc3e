//! Items in the folder of another status.

use super::{Context, Environment, Need, Outcome, Rule, Side};
use crate::base::words::quote;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::history::Unknown;
use crate::model::proof::Proof;
use crate::model::{Collection, Item, ItemChange, Status, Term};
use crate::syntax::markdown;

pub const WRONG_FOLDER: Rule = Rule {
    info: RuleInfo {
        name: "wrong-folder",
        check: "L1-D",
        level: 1,
        severity: Severity::Note,
        summary: "A record lies in the folder of another status",
        explanation: "The record is found wherever it lies, but people and scripts go by the folder. \
            Files directly in tasks/ or bugs/ may have any status; completed/ is for finished work.\n\n\
            The fix moves the file, and links to it follow. But where an unfinished record was put \
            among the completed ones with or after its status's last change, the status is what lags, \
            and the fix finishes it. `--prefer file` moves the file even then.",
        example: "tasks/open/task004_export.md says `status: completed`",
        repair: Some(Repair {
            proof: Proof::Heuristic,
            subject: "Bring folders and statuses into line",
        }),
    },
    needs: &[Need::StatusFolders],
    check: wrong_folder,
};

fn wrong_folder(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for item in out.readable(board.items()) {
        let (Some(collection), Some(term)) = (board.collection(item.kind), &item.term) else {
            continue;
        };
        let inside = item.path.below(&collection.folder).unwrap_or_default();
        let (Some((folder, _)), Some(home)) = (inside.split_once('/'), term.folders.first()) else {
            continue;
        };
        let is_home = |term: &Term| term.folders.iter().any(|name| name == folder);
        let mut terms = collection.vocabulary.iter().flat_map(|vocabulary| &vocabulary.terms);
        if is_home(term) || !terms.clone().any(|other| is_home(other)) {
            continue;
        }
        let finished = terms
            .find(|other| other.status == Status::Completed && is_home(other))
            .filter(|_| is_only_for_finished(collection, folder) && may_lag(collection, item));
        let lags = match (finished, env.choices.prefer) {
            (None, _) | (_, Some(Side::File)) => Ok(false),
            (_, Some(Side::Index)) => Ok(true),
            (_, None) => was_filed_last(env, item, folder),
        };
        let (subject, word) = (item.subject(), quote(term.word()));
        let misplaced = format!("{subject} is {word}, which belongs in {home}/");
        let (message, edits) = match (lags, finished) {
            (Ok(true), Some(finished)) => (
                format!("{subject} was filed in {folder}/, and its status still says {word}"),
                board.edit(item, ItemChange::SetStatus(finished.word())),
            ),
            (Ok(_), _) => (misplaced, board.edit(item, ItemChange::MoveTo(home))),
            (Err(reason), _) => (
                misplaced,
                Err(format!(
                    "{reason}; `--prefer file` moves it, and `--prefer index` finishes it"
                )),
            ),
        };
        out.add(
            Fault::new(item.status_location(), message).about(subject).fix(Proof::Heuristic, edits),
        );
    }
}

fn is_only_for_finished(collection: &Collection, folder: &str) -> bool {
    let mut terms = collection.vocabulary.iter().flat_map(|vocabulary| &vocabulary.terms);
    !terms.any(|term| {
        term.status == Status::Pending && term.folders.iter().any(|name| name == folder)
    })
}

/// A row that calls it unfinished too outweighs the folder.
fn may_lag(collection: &Collection, item: &Item) -> bool {
    let mut listings = collection.group(&item.id).into_iter().flat_map(|group| group.listings());
    item.is_open()
        && listings.all(|listing| listing.says().status().is_none_or(Status::is_finished))
}

fn was_filed_last(env: &Environment<'_>, item: &Item, folder: &str) -> Result<bool, Unknown> {
    let start = item.status_word.as_ref().map_or(0, |word| word.span.start);
    let mut lines = markdown::lines(item.document().map_or("", |document| document.source()), 0);
    let line = lines.find(|line| line.next > start).map_or("", |line| line.text);
    env.history.was_filed_last(&item.path, folder, line)
}
