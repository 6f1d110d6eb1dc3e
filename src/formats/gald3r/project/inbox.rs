//! The inbox through which linked projects (PCAC, later WPAC) reach this one.
//!
//! It is never read for a project that declares no link: every board ships an inbox.

use super::links::Peer;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::Layout;
use crate::model::Readable;
use crate::model::snapshot::Snapshot;
use crate::syntax::{Document, Row};

const KINDS: [&str; 5] = ["conflict", "request", "broadcast", "sync", "info"];
const CLOSED: [&str; 3] = ["done", "resolved", "closed"];

pub struct Inbox {
    pub items: Vec<Item>,
}

/// An open item.
pub struct Item {
    pub path: RepoPath,
    pub is_conflict: bool,
    pub line: usize,
    pub text: String,
}

impl Inbox {
    pub fn conflicts(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_conflict)
    }
}

pub fn read(layout: &Layout, snapshot: &Snapshot, peers: &Readable<Vec<Peer>>) -> Readable<Inbox> {
    peers.as_ref()?;
    let mut open = Vec::new();
    for path in
        layout.each_of(snapshot, &["linking/INBOX.md", "workspace/inbox.md", "workspace/INBOX.md"])
    {
        open.extend(items(&path, snapshot.trusted(&path)?));
    }
    Ok(Inbox { items: open })
}

fn items(path: &RepoPath, inbox: &Document) -> Vec<Item> {
    let mut items = Vec::new();
    // The depth and kind of the section whose checklist holds items.
    let mut section = None::<(usize, &str)>;
    // The depth of a heading under which everything is settled.
    let mut settled_below = None;
    let mut is_in_entry = false;
    for line in inbox.prose() {
        let item = |kind: &str, text: &str| Item {
            path: path.clone(),
            is_conflict: kind == KINDS[0],
            line: line.number,
            text: text.trim().to_owned(),
        };
        if let Some((depth, title)) = line.heading() {
            let title = title.text.trim_start_matches(|c: char| !c.is_ascii_graphic());
            let (tag, rest) = title
                .strip_prefix('[')
                .and_then(|rest| rest.split_once(']'))
                .unwrap_or((title, ""));
            let is_settled =
                is_closed(tag) || ["[RESOLVED]", "[DONE]"].iter().any(|mark| rest.contains(mark));
            settled_below =
                settled_below.filter(|outer| *outer < depth).or(is_settled.then_some(depth));
            let kind = KINDS.into_iter().find(|kind| *kind == fold(tag) && settled_below.is_none());
            is_in_entry = kind.is_some() && is_entry(rest);
            section = match kind {
                // An entry's own checklist is not more items.
                Some(_) if is_in_entry => None,
                Some(kind) => Some((depth, kind)),
                None => section.filter(|(outer, _)| *outer < depth && settled_below.is_none()),
            };
            items.extend(kind.filter(|_| is_in_entry).map(|kind| item(kind, rest)));
        } else if is_in_entry && line.field("status").is_some_and(|status| is_closed(status.text)) {
            items.pop();
            is_in_entry = false;
        } else if let Some(((_, kind), text)) =
            section.zip(line.list_item().and_then(|item| item.strip("[ ]")))
        {
            items.extend(
                (line.indent() < 2 && !["", "none"].contains(&fold(text.text).as_str()))
                    .then(|| item(kind, text.text)),
            );
        } else if let Some((kind, text)) = line.row().and_then(|row| table_item(&row))
            && settled_below.is_none()
        {
            items.push(item(kind, &text));
        }
    }
    items
}

fn is_closed(status: &str) -> bool {
    status.contains('✅') || CLOSED.iter().any(|word| fold(status).starts_with(word))
}

/// `ORD-3 — from: api` is an entry; the template's `— Items That Block Work` is a section title.
fn is_entry(after_tag: &str) -> bool {
    after_tag.contains("from:")
        || after_tag
            .split_whitespace()
            .next()
            .is_some_and(|id| id.contains(|c: char| c.is_ascii_digit()) && !id.starts_with('('))
}

fn table_item(row: &Row<'_>) -> Option<(&'static str, String)> {
    let cell = |name, usual| Some(row.cell(name).or(row.cells.get(usual).copied())?.text);
    let (status, kind) = (cell("status", 0)?, cell("type", 2)?);
    let kind = KINDS
        .into_iter()
        .find(|known| *known == fold(status) || (*known == fold(kind) && !is_closed(status)))?;
    Some((kind, [cell("id", 1), cell("subject", 4)].map(Option::unwrap_or_default).join(" ")))
}
