//! The edits that give records new ids. Never changes anything but digits.

use std::collections::{BTreeMap, HashMap};

use super::corpus::Corpus;
use crate::board::{Mention, Record, RecordId};
use crate::finding::Withheld;
use crate::path::RepoPath;
use crate::series::Edit;
use crate::syntax::{Document, Span, Splice, links};

#[derive(Default)]
pub struct Renumbering<'a> {
    /// Each with its file name, its `id` and every place that names its file.
    pub records: Vec<(&'a Record, RecordId)>,
    pub mentions: Vec<(&'a RepoPath, &'a Mention, RecordId)>,
}

impl<'a> Renumbering<'a> {
    pub fn edits(&self, corpus: &'a Corpus<'a>) -> Result<Vec<Edit>, Withheld> {
        let snapshot = &corpus.board.snapshot;
        let new_ids: HashMap<_, _> =
            self.records.iter().map(|(record, id)| (&record.path, id)).collect();
        let mut places = BTreeMap::<&RepoPath, Vec<(Span, &RecordId)>>::new();
        for (path, mention, id) in &self.mentions {
            places.entry(path).or_default().push((mention.digits.clone(), id));
        }
        for text in &corpus.texts {
            for (digits, id) in text
                .names
                .iter()
                .filter_map(|(digits, record)| Some((digits, *new_ids.get(&record.path)?)))
            {
                places.entry(text.path).or_default().push((digits.clone(), id));
            }
        }
        let mut edits = Vec::new();
        for (record, id) in &self.records {
            places
                .entry(&record.path)
                .or_default()
                .extend(declared_digits(record).map(|digits| (digits, id)));
            edits.extend(
                renamed(record, id)?
                    .map(|to| Edit::rename(snapshot, &record.path, to))
                    .transpose()?,
            );
        }
        for (path, places) in places {
            edits.push(respell(path, corpus.board.trusted(path)?, places)?);
        }
        Ok(edits)
    }
}

fn respell(
    path: &RepoPath,
    document: &Document,
    places: Vec<(Span, &RecordId)>,
) -> Result<Edit, Withheld> {
    let splice = |(digits, id): (Span, &RecordId)| {
        let written = document.source().get(digits.clone()).unwrap_or_default();
        Splice::replace(digits, id.spelled_like(written))
    };
    let splices: Vec<_> = places.into_iter().map(splice).collect();
    let keys = links::keys_under(document, &splices);
    Edit::splice_fields(path, document, splices, &keys)
}

fn declared_digits(record: &Record) -> Option<Span> {
    let mut declared = record.dialect.in_field(record.document()?, "id").into_iter();
    declared.find(|mention| mention.id == record.id).map(|mention| mention.digits)
}

/// `None` for a file whose name holds no id.
fn renamed(record: &Record, id: &RecordId) -> Result<Option<RepoPath>, Withheld> {
    let name = record.path.file_name();
    let Some(spelled) = record.dialect.in_file_name(name) else { return Ok(None) };
    if spelled.id != record.id {
        return Err(format!("the name of {name} gives another id than its frontmatter"));
    }
    let name =
        [&name[..spelled.digits.start], &id.spelled_like(spelled.digits.text), spelled.rest.text]
            .concat();
    record.path.parent().child(&name).map(Some).map_err(|error| error.message)
}
