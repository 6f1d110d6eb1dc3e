//! Stub files for what an index lists and the board lacks.

use std::sync::Arc;

use chrono::NaiveDate;

use super::{Kind, Ledger};
use crate::base::path::RepoPath;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::index::{Index, Row};
use crate::model::Term;
use crate::model::ids;
use crate::syntax::Text;
use crate::syntax::fields::Value;

/// How the body of every stub begins.
pub const NOTICE: &str = "TODO: this stub was made from its row in";
const MAX_SLUG: usize = 40;

pub fn record_path(
    ledger: &Ledger,
    index: &Index,
    row: &Row,
    term: &Arc<Term>,
) -> Result<RepoPath, String> {
    let model = ledger
        .records
        .iter()
        .find(|record| record.term.as_ref() == Some(term))
        .or(ledger.records.last());
    let is_sorted = model.is_some_and(|record| record.path.parent() != ledger.folder);
    let folder = term
        .folders
        .first()
        .filter(|_| is_sorted)
        .map(|name| format!("{name}/"))
        .unwrap_or_default();
    let prefix = if ledger.kind == Kind::Task { "task" } else { "feat" };
    let name = format!(
        "{folder}{prefix}{}_{}.md",
        ids::padded(row.id.as_str(), 3),
        slug(&title(index, row), "_")
    );
    // The row's own link, if it would lead to such a record, keeps working that way.
    let linked = index.link(row).filter(|path| {
        path.parent() == ledger.folder
            || path.parent().parent() == ledger.folder
                && term.folders.iter().any(|name| name == path.parent().file_name())
    });
    let linked = linked.filter(|path| {
        path.has_extension("md")
            && ledger.kind.id_in_file_name(path.file_name()).as_ref() == Some(&row.id)
    });
    linked.map_or_else(|| ledger.folder.child(&name).map_err(|error| error.message()), Ok)
}

pub fn record(
    board: &Board,
    path: &RepoPath,
    (index, row): (&Index, &Row),
    kind: Kind,
    status: Value,
    today: NaiveDate,
) -> Text {
    let mut fields = vec![
        ("id", kind.id_value(&row.id)),
        ("title", Value::Text(title(index, row))),
        ("status", status),
    ];
    if kind == Kind::Task {
        fields.extend([
            ("type", Value::text("feature")),
            ("priority", Value::text("medium")),
            ("created_date", Value::Literal(today.to_string())),
        ]);
    }
    file(
        board,
        path,
        fields,
        "",
        &format!("## Objective\n\n{NOTICE} {}.\n", index.path.file_name()),
    )
}

pub fn subsystem(board: &Board, path: &RepoPath, name: &str) -> Text {
    let body = &format!("{NOTICE} SUBSYSTEMS.md.\n\n## Activity Log\n");
    file(board, path, vec![("name", Value::text(name))], "locations: []\n", body)
}

fn file(
    board: &Board,
    path: &RepoPath,
    mut fields: Vec<(&str, Value)>,
    more: &str,
    body: &str,
) -> Text {
    if let Some(registered) =
        board.schemas.registered(path).filter(|registered| registered.schema.is_some())
    {
        fields.push(("schema_version", Value::Text(registered.stamp())));
        fields.extend(
            board
                .recorded_version()
                .map(|version| ("gald3r_rel_version", Value::Text(version.to_string()))),
        );
    }
    let lines: String = fields.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
    Text::plain(format!("---\n{lines}{more}---\n\n{body}"))
}

/// The row's title, without the markup and the file name around it.
fn title(index: &Index, row: &Row) -> String {
    let text = index.text(&row.title);
    let text = text
        .rsplit_once(" (`")
        .filter(|_| text.ends_with(".md`)"))
        .map_or(text, |(title, _)| title);
    let text = text
        .rsplit_once("](")
        .filter(|(title, _)| !title.contains('['))
        .map_or(text, |(title, _)| title);
    let text = Text::portable(text).replace("\\|", "|");
    let parts = text.split('`').enumerate().map(|(n, part)| {
        if n % 2 == 0 { part.replace("~~", "").replace("**", "") } else { part.to_owned() }
    });
    let title = parts.collect::<Vec<_>>().join("`");
    if title.trim().is_empty() { "Untitled".into() } else { title.trim().to_owned() }
}

/// Only lower-case letters, digits and `separator`, so no title can lead anywhere.
pub fn slug(text: &str, separator: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join(separator).to_lowercase().chars().take(MAX_SLUG).collect();
    if slug.is_empty() { "stub".into() } else { slug.trim_end_matches(separator).to_owned() }
}
