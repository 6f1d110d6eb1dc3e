//! Pairs each file that has rules for its frontmatter with those rules.
//!
//! Registry patterns also catch drafts, READMEs and indexes. Those are never validated.

use std::borrow::Cow;
use std::sync::Arc;

use crate::board::gald3r::schemas::{self, Field, Registered, Schema};
use crate::board::{Board, Record, Term};
use crate::finding::{Fault, Location, Withheld};
use crate::path::RepoPath;
use crate::rules::Outcome;
use crate::series::Edit;
use crate::syntax::Document;
use crate::syntax::fields::Value;
use crate::syntax::frontmatter::Fields;

pub struct Validated<'a> {
    pub board: &'a Board,
    pub path: &'a RepoPath,
    pub document: &'a Document,
    pub fields: &'a Fields,
    pub record: Option<&'a Record>,
    pub registered: Option<&'a Registered>,
}

/// The readable records, and the subsystem specs and PRDs that an installed schema covers.
pub fn files<'a>(board: &'a Board, out: &mut Outcome) -> Vec<Validated<'a>> {
    let records = out
        .readable(board.records())
        .into_iter()
        .map(|(record, document, fields)| (&record.path, document, fields, Some(record)));
    let prds = board
        .snapshot
        .below(&board.layout.folder.join("prds"))
        .filter(|(path, _)| path.file_name().starts_with("prd"));
    let specs = board.subsystems.specs.iter().map(|spec| (&spec.path, &spec.file));
    let others = specs.chain(prds).filter_map(|(path, file)| {
        Some((path, file.document()?, file.document()?.fields()?, None))
    });
    records
        .chain(others)
        .map(|(path, document, fields, record)| Validated {
            board,
            path,
            document,
            fields,
            record,
            registered: board.schemas.registered(path),
        })
        .filter(|file| file.record.is_some() || file.schema().is_some())
        .filter(|file| {
            file.registered.is_none_or(|registered| file.version() <= registered.version)
        })
        .collect()
}

impl<'a> Validated<'a> {
    pub fn schema(&self) -> Option<&'a Schema> {
        self.registered?.schema.as_ref()
    }

    pub fn field(&self, key: &str) -> Option<&'a Field> {
        self.schema()?.field(key)
    }

    pub fn version(&self) -> u32 {
        schemas::version_of(self.document)
    }

    /// The schema's required keys with those that migration adds, or else the format's own.
    pub fn required(&self) -> Cow<'a, [&'a str]> {
        let Some(schema) = self.schema() else {
            return self.record.map_or(&[][..], |record| record.dialect.required).into();
        };
        let mut keys: Vec<_> = schema.required.iter().map(|(key, _)| key.as_str()).collect();
        let added = schema
            .added
            .iter()
            .filter(|(version, _)| *version > self.version())
            .flat_map(|(_, keys)| keys);
        for key in
            added.filter(|key| schema.field(key).is_some_and(|field| field.default.is_some()))
        {
            if !keys.contains(&key.as_str()) {
                keys.push(key);
            }
        }
        keys.into()
    }

    pub fn fault(&self, key: Option<&str>, message: String) -> Fault {
        let line = key.map_or(1, |key| self.document.line_of(key));
        Fault::new(Location::line(self.path, line), message).about(self.board.subject_at(self.path))
    }

    pub fn set(&self, values: &[(&str, Value)]) -> Result<Vec<Edit>, Withheld> {
        Ok(vec![Edit::set_fields(self.path, self.document, values)?])
    }
}

/// The word to write for a status: the first that the file's schema accepts.
pub fn status_word(board: &Board, path: &RepoPath, term: &Arc<Term>) -> Value {
    let field = board
        .schemas
        .registered(path)
        .and_then(|registered| registered.schema.as_ref()?.field("status"));
    let accepted = term.words.iter().find(|word| field.is_none_or(|field| field.accepts(word)));
    Value::text(accepted.map_or(term.word(), String::as_str))
}
