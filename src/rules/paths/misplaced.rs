//! Links in an item's folder that miss the file of that name which the folder has.

use rayon::prelude::*;

use crate::base::words::quote;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Item, Location};
use crate::references::{self, Declared};
use crate::rules::{Context, Outcome};
use crate::syntax::{Splice, markdown};

pub fn check(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let items: Vec<_> = board.items().filter(|item| item.folder.is_some()).collect();
    out.faults.par_extend(items.par_iter().flat_map_iter(|item| in_folder(board, item)));
}

fn in_folder(board: &dyn AnyBoard, item: &Item) -> Vec<Fault> {
    let (folder, mut faults) = (item.home(), Vec::new());
    for (file, content) in board.snapshot.below(folder) {
        let Some(document) = content.document().filter(|text| text.source().contains("](")) else {
            continue;
        };
        for Declared { span, path, .. } in
            references::declared(document).into_iter().filter(|one| one.key.is_none())
        {
            let target = file.parent().resolve(&path).filter(|target| target.is_within(folder));
            let Some(target) = target.filter(|target| !board.snapshot.exists(target)) else {
                continue;
            };
            let mut namesakes = board
                .snapshot
                .below(folder)
                .filter(|(other, _)| other.file_name() == target.file_name());
            // A longer path is meant from the project's root, and is `renumbered`'s to judge.
            let (Some((found, _)), None, false) =
                (namesakes.next(), namesakes.next(), path.trim_start_matches("./").contains('/'))
            else {
                continue;
            };
            let new = found.seen_from(&file.parent());
            let message =
                format!("{} leads nowhere, and the file of that name is {new}", quote(&path));
            let aspect = format!("{} {path}", file.file_name());
            let fault = item.folder_fault(&aspect, Location::span(file, document, &span), message);
            let edit = Edit::splice(
                file,
                document,
                vec![Splice::replace(span, markdown::link_target(&new))],
            );
            faults.push(
                fault.at_most(Severity::Note).fix(Proof::Heuristic, edit.map(|edit| vec![edit])),
            );
        }
    }
    faults
}
