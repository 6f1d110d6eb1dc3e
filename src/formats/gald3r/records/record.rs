//! A task, bug or feature file. Its name gives an id too, which serves when the text is broken.

use std::ops::Deref;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::Kind;
use crate::base::words::fold;
use crate::model::{Item, ItemId, Location};
use crate::syntax::dates::Moment;
use crate::syntax::frontmatter::Fields;
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Line, markdown};

/// An item, with what only gald3r reads of it.
#[derive(Debug)]
pub struct Record {
    pub kind: Kind,
    pub item: Arc<Item>,
}

impl Deref for Record {
    type Target = Item;

    fn deref(&self) -> &Item {
        &self.item
    }
}

impl Record {
    pub fn fields(&self) -> Option<&Fields> {
        self.document()?.fields()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields()?.text(key)
    }

    /// The line that holds `key`.
    pub fn line_of(&self, key: &str) -> Option<Line<'_>> {
        let offset = self.fields()?.entry(key)?.key_span.start;
        markdown::lines(self.document()?.source(), 0).find(|line| line.next > offset)
    }

    pub fn location_of(&self, key: &str) -> Location {
        match self.document() {
            Some(document) => Location::field(&self.path, document, key),
            None => Location::line(&self.path, 1),
        }
    }

    /// The records that it waits for.
    pub fn dependencies(&self) -> impl Iterator<Item = (Kind, &ItemId)> {
        self.depends_on.iter().map(|reference| (Kind::of(reference.kind), &reference.id))
    }

    pub fn subsystems(&self) -> impl Iterator<Item = &str> {
        self.fields().into_iter().flat_map(|fields| {
            ["subsystems", "subsystem"].into_iter().flat_map(|key| fields.texts(key))
        })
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
        let body = self.document().into_iter().flat_map(|document| document.outside(is_aside));
        let body = body.filter(|line| !line.text.trim_start().starts_with("<!--"));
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
