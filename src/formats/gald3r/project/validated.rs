//! Pairs each file that has rules for its frontmatter with those rules.
//!
//! Registry patterns also catch drafts, READMEs and indexes. Those are never validated.

use std::borrow::Cow;

use super::schemas::{self, Field, Registered, Schema};
use crate::base::path::RepoPath;
use crate::formats::common::records;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::records::Kind;
use crate::model::Says;
use crate::model::edit::{Edit, Withheld};
use crate::model::fields::{Incomplete, Source};
use crate::model::finding::Fault;
use crate::model::snapshot::File;
use crate::model::{Item, Location, Status, Term};
use crate::syntax::Document;
use crate::syntax::fields::Value;
use crate::syntax::frontmatter::Fields;

pub struct Validated<'a> {
    pub board: &'a Board,
    pub path: &'a RepoPath,
    pub document: &'a Document,
    pub fields: &'a Fields,
    pub item: Option<&'a Item>,
    pub registered: Option<&'a Registered>,
}

/// The readable records, and the subsystem specs and PRDs that an installed schema covers.
pub fn files(board: &Board) -> impl Iterator<Item = Validated<'_>> {
    let records = board
        .records()
        .filter_map(|record| Validated::of(board, &record.path, &record.file, Some(&**record)));
    let prds = board
        .snapshot
        .below(&board.layout.wherever(&board.snapshot, "prds"))
        .filter(|(path, _)| path.file_name().starts_with("prd"));
    let specs = board.subsystems.specs.iter().map(|spec| (&spec.path, &spec.file));
    let others =
        specs.chain(prds).filter_map(|(path, file)| Validated::of(board, path, file, None));
    records.chain(others.filter(|file| file.schema().is_some()))
}

impl<'a> Validated<'a> {
    /// `None` for a file that cannot be read, or that follows a newer schema than ours.
    pub fn of(
        board: &'a Board,
        path: &'a RepoPath,
        file: &'a File,
        item: Option<&'a Item>,
    ) -> Option<Self> {
        let document = file.document()?;
        let registered = board.schemas.registered(path);
        let file = Self { board, path, document, fields: document.fields()?, item, registered };
        registered.is_none_or(|registered| file.version() <= registered.version).then_some(file)
    }

    pub fn schema(&self) -> Option<&'a Schema> {
        self.registered?.schema.as_ref()
    }

    /// The schema that its values are held to, which may be our own.
    pub fn standard(&self) -> Option<&'a Schema> {
        let is_task = self.item.is_some_and(|item| Kind::of(item.kind) == Kind::Task);
        self.schema().or(self.board.schemas.built_in.as_ref().filter(|_| is_task))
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
            return self.item.map_or(&[][..], |item| Kind::of(item.kind).required()).into();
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

    /// `None` if it has every required field.
    pub fn incomplete(&self) -> Option<Incomplete> {
        let required = self.required();
        let absent = required.iter().filter(|key| !records::has(self.fields, key));
        let missing: Vec<_> = absent.map(|&key| (key.to_owned(), self.source(key))).collect();
        (!missing.is_empty()).then(|| Incomplete { path: self.path.clone(), missing })
    }

    fn source(&self, key: &str) -> Source {
        let field = self.field(key);
        let populate = field.and_then(|field| field.auto_populate.as_deref());
        if key == "created_date" || populate == Some("git_creation_date") {
            return Source::History;
        }
        let value = match key {
            "id" => self.item.map(|item| Kind::of(item.kind).id_value(&item.id)),
            "status" => self.status_from_row(),
            "schema_version" => self.registered.map(|registered| Value::Text(registered.stamp())),
            "gald3r_rel_version" => {
                self.board.recorded_version().map(|version| Value::Text(version.to_string()))
            }
            _ => field.and_then(Field::default_value),
        };
        match value {
            Some(value) => Source::Known(value),
            None if key == "priority" && field.is_none_or(|field| field.accepts("medium")) => {
                Source::Known(Value::text("medium"))
            }
            None => Source::Person { choices: field.map(|field| field.values.clone()) },
        }
    }

    fn status_from_row(&self) -> Option<Value> {
        let item = self.item?;
        let ledger = self.board.ledger(Kind::of(item.kind));
        let [row] = ledger.rows_of(&item.id).ok()?.1[..] else { return None };
        let term = match row.says() {
            Says::NoFileYet => ledger.vocabulary.by_status(Status::Pending)?,
            // ❌ may mean failed or cancelled, and is not guessed at.
            Says::OneOf(terms) if terms.len() == 1 => terms.first()?,
            _ => return None,
        };
        Some(Value::text(status_word(self.board, self.path, term)))
    }

    pub fn fault(&self, key: &str, message: String) -> Fault {
        Fault::new(Location::field(self.path, self.document, key), message)
            .about(self.board.subject_at(self.path))
    }

    pub fn set(&self, values: &[(&str, Value)]) -> Result<Vec<Edit>, Withheld> {
        Ok(vec![Edit::set_fields(self.path, self.document, values)?])
    }
}

/// The word to write for a status: the first that the file's schema accepts.
pub fn status_word<'t>(board: &Board, path: &RepoPath, term: &'t Term) -> &'t str {
    let field = board
        .schemas
        .registered(path)
        .and_then(|registered| registered.schema.as_ref()?.field("status"));
    let accepted = term.words.iter().find(|word| field.is_none_or(|field| field.accepts(word)));
    accepted.map_or(term.word(), String::as_str)
}
