//! What a change does to the boards, as text, Markdown and JSON.

use serde::Serialize;

use super::findings::{self, Detail};
use super::{Page, Role, json, markdown};
use crate::base::path::RepoPath;
use crate::engine::diff::{Difference, Happening, ItemDifference};
use crate::model::ItemId;

/// Text shows this many items of each sort, unless all are asked for.
const SHOWN: usize = 20;
const MAX_TITLE: usize = 80;
/// GitHub takes a job summary of up to 1 MiB.
const MAX_MARKDOWN: usize = 900_000;

/// As JSON gives it, and as a heading.
fn names(what: Happening) -> (&'static str, &'static str) {
    match what {
        Happening::Added => ("added", "Added"),
        Happening::Started => ("started", "Started"),
        Happening::Finished => ("finished", "Finished"),
        Happening::Cancelled => ("cancelled", "Cancelled"),
        Happening::Reopened => ("reopened", "Reopened"),
        Happening::Archived => ("archived", "Archived"),
        Happening::Removed => ("removed", "Removed"),
        Happening::Renumbered => ("renumbered", "Renumbered"),
        Happening::DependenciesChanged => ("dependencies", "Dependencies changed"),
    }
}

fn cells(one: &ItemDifference) -> [String; 2] {
    let ItemDifference { entry, old_name, dependencies_added, dependencies_removed, .. } = one;
    let title = entry.title.lines().next().unwrap_or_default();
    let mut title = match title.char_indices().nth(MAX_TITLE) {
        Some((end, _)) => format!("{}…", &title[..end]),
        None => title.to_owned(),
    };
    for (sign, ids) in [('+', dependencies_added), ('-', dependencies_removed)] {
        title.extend(ids.iter().map(|id| format!(" {sign}{}", entry.kind.subject(id).short())));
    }
    let name = old_name
        .as_ref()
        .map_or_else(|| entry.full_name(), |old| format!("{old} → {}", entry.full_name()));
    [name, title]
}

fn groups(difference: &Difference) -> impl Iterator<Item = (String, &[ItemDifference])> {
    let has_several = difference.items.len() > 1;
    difference.items.iter().flat_map(move |(board, items)| {
        let place = if has_several { format!(" in {board}/") } else { String::new() };
        let groups = items.chunk_by(|one, other| one.what == other.what);
        groups.map(move |group| {
            (format!("{}{place} ({})", names(group[0].what).1, group.len()), group)
        })
    })
}

pub fn text(page: &mut Page, difference: &Difference, detail: Detail) {
    if groups(difference).next().is_none() {
        page.line(Role::Plain, "No item has changed.");
    }
    for (heading, group) in groups(difference) {
        let shown = if detail == Detail::Everything { group.len() } else { SHOWN };
        page.gap();
        page.line(Role::Strong, heading);
        page.table("  ", &Vec::from_iter(group.iter().take(shown).map(cells)));
        if group.len() > shown {
            page.line(Role::Faint, format!("  and {} more; -v shows them", group.len() - shown));
        }
    }
    if !difference.findings.is_empty() {
        page.gap();
        page.line(Role::Strong, "New findings");
        findings::groups(page, &difference.findings, detail);
    }
}

pub fn in_markdown(difference: &Difference) -> String {
    let mut page = "# What this does to the plan\n".to_owned();
    if groups(difference).next().is_none() {
        page += "\nNo item has changed.\n";
    }
    for (heading, group) in groups(difference) {
        page += &format!("\n## {}\n\n", markdown::text(&heading));
        for [name, title] in group.iter().map(cells) {
            page += &format!("- **{}** {}\n", markdown::text(&name), markdown::text(&title));
        }
    }
    markdown::cut(
        &(page + &markdown::findings("## New findings", &difference.findings)),
        MAX_MARKDOWN,
    )
}

#[derive(Serialize)]
pub struct Json<'a> {
    items: Vec<JsonItem<'a>>,
    findings: Vec<json::Finding<'a>>,
}

#[derive(Serialize)]
struct JsonItem<'a> {
    change: &'static str,
    board: &'a RepoPath,
    kind: &'static str,
    id: &'a str,
    name: String,
    title: &'a str,
    path: &'a RepoPath,
    old_name: Option<&'a str>,
    dependencies_added: Vec<&'a str>,
    dependencies_removed: Vec<&'a str>,
}

pub fn in_json(difference: &Difference) -> Json<'_> {
    let mut items = Vec::new();
    for (board, all) in &difference.items {
        items.extend(all.iter().map(|one| JsonItem {
            change: names(one.what).0,
            board,
            kind: one.entry.kind.name(),
            id: one.entry.id.as_str(),
            name: one.entry.full_name(),
            title: &one.entry.title,
            path: &one.entry.path,
            old_name: one.old_name.as_deref(),
            dependencies_added: one.dependencies_added.iter().map(ItemId::as_str).collect(),
            dependencies_removed: one.dependencies_removed.iter().map(ItemId::as_str).collect(),
        }));
    }
    Json { items, findings: json::findings(&difference.findings) }
}
