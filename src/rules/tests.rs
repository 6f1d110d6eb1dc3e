//! The neutral rules on a board that shares nothing with the real formats: its items are the lines
//! of one checklist, and its ids are words.

use std::ops::Deref;
use std::sync::Arc;

use super::graph::Graph;
use super::{Environment, NEUTRAL, Need};
use crate::base::path::RepoPath;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::Fault;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{
    AnyBoard, Board, Collection, Item, ItemChange, ItemId, Kind, Located, Reference, Status, Term,
    Vocabulary,
};
use crate::syntax::{Splice, markdown};

const STEP: Kind = Kind("step");
const PROVIDES: [Need; 3] = [Need::StatusWords, Need::Dependencies, Need::Cancellation];

struct Checklist(Board);

/// Each line is `- <status> <id> [<dependency>]`.
fn read(text: &str) -> Checklist {
    let folder = RepoPath::root().join("plan");
    let (path, file) = (folder.join("steps.md"), File::from_bytes(text.into()));
    let term = |status, word: &str| {
        Arc::new(Term { status, words: vec![word.into()], markers: vec![], folders: vec![] })
    };
    let terms = vec![term(Status::Pending, "to-do"), term(Status::Cancelled, "dropped")];
    let vocabulary = Vocabulary { terms, ..Vocabulary::default() };
    let mut items = Vec::new();
    for line in markdown::lines(text, 0) {
        let (status, rest) = line.list_item().unwrap().split_once(' ').unwrap();
        let (id, after) =
            rest.split_once(' ').map_or((rest, None), |(id, after)| (id, Some(after)));
        let reference =
            after.map(|after| Reference::new(STEP, ItemId::new(after.text), after.span(), "after"));
        items.push(Arc::new(Item {
            part: Some(line.piece().span()),
            is_readable: true,
            id_span: Some(id.span()),
            status_word: Some(Located { value: status.text.into(), span: status.span() }),
            term: vocabulary.by_word(status.text).cloned(),
            depends_on: Vec::from_iter(reference),
            ..Item::unread(STEP, ItemId::new(id.text), &path, &file)
        }));
    }
    let mut steps = Collection::new(STEP, folder.clone(), Ok(vocabulary), items, None);
    steps.has_dependencies = true;
    let mut board =
        Board::new("checklist", &folder, Snapshot::default().with([(path, Some(file))]));
    board.collections.push(steps.into());
    Checklist(board)
}

impl Deref for Checklist {
    type Target = Board;

    fn deref(&self) -> &Board {
        &self.0
    }
}

impl AnyBoard for Checklist {
    fn edit(&self, item: &Item, change: ItemChange<'_>) -> Result<Vec<Edit>, Withheld> {
        let (ItemChange::SetStatus(word), Some(old)) = (change, &item.status_word) else {
            return Err("a step has only a status to change".into());
        };
        let splice = Splice::replace(old.span.clone(), word);
        Ok(vec![Edit::splice(&item.path, item.document().unwrap(), vec![splice])?])
    }
}

fn faults(board: &Checklist) -> Vec<(&'static str, Fault)> {
    let is_provided = |need: &Need| !need.is_of_format() || PROVIDES.contains(need);
    let mut faults = Vec::new();
    for rule in NEUTRAL.iter().filter(|rule| rule.needs().iter().all(is_provided)) {
        let outcome = rule.run(board, &Environment::bare());
        faults.extend(outcome.faults.into_iter().map(|fault| (rule.info().name, fault)));
    }
    faults
}

#[test]
fn each_fault_is_found_at_its_own_columns() {
    let board = read(
        "- to_do wash\n- soon dry wash\n- to-do fold iron\n- to-do egg hen\n- to-do hen egg\n\
         - dropped mend\n- to-do wear mend\n- to-do pack\n- to-do pack dry\n",
    );
    let describe = |(rule, fault): (_, Fault)| {
        let columns = fault.location.columns.unwrap();
        format!(
            "{rule} {} {}:{}-{}",
            fault.subject.unwrap(),
            fault.location,
            columns.start,
            columns.end
        )
    };
    assert_eq!(
        faults(&board).into_iter().map(describe).collect::<Vec<_>>(),
        [
            "status-spelling step wash plan/steps.md:1:3-8",
            "unknown-status step dry plan/steps.md:2:3-7",
            "duplicate-id step pack plan/steps.md:8:9-13",
            "missing-dependency step fold plan/steps.md:3:14-18",
            "dependency-cycle step egg plan/steps.md:4:13-16",
            "dead-dependency step wear plan/steps.md:7:14-18",
        ]
    );
}

#[test]
fn a_fix_is_the_formats_own_edit() {
    let board = read("- to-do wash\n- to_do dry wash\n");
    let [(_, fault)] = &faults(&board)[..] else { panic!("expected one fault") };
    let edits = fault.offered_fix().unwrap().edits().to_vec();
    let (_, repaired) = crate::series::make(&board.snapshot, edits).unwrap();
    let document = repaired.document(&board.collections[0].items[0].path).unwrap();
    assert_eq!(document.source(), "- to-do wash\n- to-do dry wash\n");
    assert_eq!(Graph::of(&board).edges.len(), 1);
}
