//! A task, bug or feature file. Its name gives an id too, so a broken file never loses that.

use std::sync::{Arc, OnceLock};

use chrono::{DateTime, TimeDelta, Utc};

use super::{Dialect, Kind, RecordId, Status, Term, Vocabulary};
use crate::finding::{Location, Subject};
use crate::path::RepoPath;
use crate::snapshot::File;
use crate::syntax::Document;
use crate::syntax::dates::Moment;
use crate::syntax::frontmatter::Fields;
use crate::syntax::markdown::{self, Line};
use crate::syntax::yaml::Node;
use crate::words::fold;

/// The first is the one that gets written.
pub const CREATED_KEYS: [&str; 3] = ["created_date", "created", "created_at"];

#[derive(Debug)]
pub struct Record {
    pub kind: Kind,
    pub dialect: Arc<Dialect>,
    pub id: RecordId,
    pub path: RepoPath,
    pub file: File,
    /// `None` if the status is absent, unreadable or unknown.
    pub term: Option<Arc<Term>>,
    pub(super) dependencies: OnceLock<Vec<(Kind, RecordId)>>,
}

/// A record outside the live board.
#[derive(Debug)]
pub struct Archived {
    pub record: Record,
    /// A backup or an import is not the record that a row with its id means.
    pub is_copy: bool,
}

/// One row of a `## Status History` table.
pub struct Transition<'a> {
    pub time: &'a str,
    pub to: &'a str,
    pub message: &'a str,
}

impl Record {
    pub fn new(
        dialect: &Arc<Dialect>,
        vocabulary: &Vocabulary,
        id: RecordId,
        path: &RepoPath,
        file: &File,
    ) -> Self {
        let status = file.document().and_then(|document| document.fields()?.text("status"));
        let term = status.and_then(|word| vocabulary.by_word(word)).cloned();
        Self {
            kind: dialect.kind,
            dialect: dialect.clone(),
            id,
            path: path.clone(),
            file: file.clone(),
            dependencies: OnceLock::new(),
            term,
        }
    }

    pub fn subject(&self) -> Subject {
        self.kind.subject(&self.id)
    }

    pub fn document(&self) -> Option<&Document> {
        self.file.document()
    }

    pub fn fields(&self) -> Option<&Fields> {
        self.document()?.fields()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields()?.text(key)
    }

    pub fn status(&self) -> Option<Status> {
        self.term.as_ref().map(|term| term.status)
    }

    /// The line that holds `key`.
    pub fn line_of(&self, key: &str) -> Option<Line<'_>> {
        let offset = self.fields()?.entry(key)?.key_span.start;
        markdown::lines(self.document()?.source(), 0).find(|line| line.next > offset)
    }

    pub fn location_of(&self, key: &str) -> Location {
        Location::line(&self.path, self.document().map_or(1, |document| document.line_of(key)))
    }

    pub fn subsystems(&self) -> impl Iterator<Item = &str> {
        self.fields().into_iter().flat_map(|fields| {
            ["subsystems", "subsystem"].into_iter().flat_map(|key| fields.texts(key))
        })
    }

    pub fn is_open(&self) -> bool {
        self.status().is_some_and(|status| !status.is_finished())
    }

    /// The top-level checkboxes under Acceptance Criteria.
    pub fn criteria(&self) -> Vec<&str> {
        self.document().map(criteria).unwrap_or_default()
    }

    /// The title and each line that says what is to be done, with its number.
    pub fn statements(&self) -> Vec<(usize, &str)> {
        const ASIDES: [&str; 5] =
            ["statushistory", "outofscope", "nongoals", "notinscope", "alternatives"];
        let is_aside = |title: &str| ASIDES.iter().any(|aside| fold(title).starts_with(aside));
        let mut aside = markdown::Section::default();
        let body = self.document().into_iter().flat_map(Document::prose);
        let body = body.filter(|line| {
            !aside.holds(*line, is_aside) && !line.text.trim_start().starts_with("<!--")
        });
        let title = self.line_of("title").map(|line| line.number).zip(self.text("title"));
        title.into_iter().chain(body.map(|line| (line.number, line.text))).collect()
    }

    /// How long it has had its status at least, by the latest date that it records.
    pub fn unchanged_for(&self, now: DateTime<Utc>) -> Option<TimeDelta> {
        let transitions = self.transitions();
        let times = transitions.iter().map(|row| row.time).chain(self.text("status_changed"));
        let changes = times.filter_map(|text| Moment::parse(text).ok());
        changes.chain(self.created()).map(|moment| moment.age(now)).min()
    }

    /// The day that the frontmatter gives for its creation.
    pub fn created(&self) -> Option<Moment> {
        CREATED_KEYS.iter().find_map(|key| Moment::parse(self.text(key)?).ok())
    }

    pub fn transitions(&self) -> Vec<Transition<'_>> {
        let is_title = |line: &Line<'_>| {
            line.heading().is_some_and(|(_, text)| text.text.eq_ignore_ascii_case("status history"))
        };
        let prose = self.document().into_iter().flat_map(Document::prose);
        let section = prose
            .skip_while(|line| !is_title(line))
            .skip(1)
            .take_while(|line| line.heading().is_none());
        let rows = section.filter_map(|line| match line.cells()?[..] {
            [time, _, to, ref rest @ ..] => Some(Transition {
                time: time.text,
                to: to.text,
                message: rest.last().map_or("", |cell| cell.text),
            }),
            _ => None,
        });
        rows.collect()
    }

    /// Failed attempts, from the old list or the newer history rows, whichever has more.
    pub fn failures(&self) -> usize {
        let listed = match self.fields().and_then(|fields| fields.get("failure_history")) {
            Some(Node::List(attempts)) => attempts.len(),
            _ => 0,
        };
        if !self.document().is_some_and(|document| document.source().contains("FAIL:")) {
            return listed;
        }
        listed.max(self.transitions().iter().filter(|row| row.message.starts_with("FAIL:")).count())
    }
}

pub fn criteria(document: &Document) -> Vec<&str> {
    let lines =
        document.section(|title| title.to_ascii_lowercase().contains("acceptance criteria"));
    let items = lines.filter(|line| line.indent() < 2).filter_map(Line::list_item);
    let boxes =
        items.filter_map(|item| ["[ ]", "[x]", "[X]"].iter().find_map(|mark| item.strip(mark)));
    boxes.map(|item| item.text.trim()).collect()
}
