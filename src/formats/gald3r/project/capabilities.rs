//! What this project and its peers offer, by `capabilities.md` and the copies of theirs.

use std::collections::{BTreeSet, HashMap};

use super::subsystems::is_placeholder;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::Board;
use crate::formats::gald3r::layout::LINKING;
use crate::formats::gald3r::records::Record;
use crate::model::{Location, Readable};
use crate::syntax::wording::{self, Phrase};
use crate::syntax::{Document, Splice, Table, markdown};

pub const THIS_PROJECT: &str = "this project";
const NEED_KEYS: [&str; 4] =
    ["capabilities", "capability", "requires_capabilities", "required_capabilities"];

pub struct Sheet<'a> {
    /// The peer's slug, or [`THIS_PROJECT`].
    pub owner: &'a str,
    pub path: &'a RepoPath,
    pub document: &'a Document,
    pub rows: Vec<Capability<'a>>,
}

pub struct Capability<'a> {
    pub name: &'a str,
    pub status: &'a str,
    pub line: usize,
}

/// A capability that a record relies on.
pub struct Need {
    pub name: String,
    /// The project that is to provide it, where the record says.
    pub from: Option<String>,
    pub location: Location,
    /// For a need that is only read from the wording, the clause.
    pub evidence: Option<String>,
}

impl Capability<'_> {
    pub fn is_ready(&self) -> bool {
        fold(self.status) == "ready"
    }
}

/// This project's sheet and its peers'. One with conflict markers stops whatever reads them.
pub fn sheets(board: &Board) -> Readable<Vec<Sheet<'_>>> {
    let files =
        LINKING.into_iter().flat_map(|name| board.snapshot.below(&board.layout.folder.join(name)));
    let owned = files.filter_map(|(path, _)| {
        let owner = match (path.parent().file_name(), path.file_name()) {
            ("peers" | "_peers", name) => name.strip_suffix("_capabilities.md"),
            (_, name) => (name == "capabilities.md").then_some(THIS_PROJECT),
        };
        Some((owner?, path))
    });
    owned.map(|(owner, path)| Ok(Sheet::parse(owner, path, board.trusted(path)?))).collect()
}

/// The owners of each folded name.
pub fn owners(board: &Board) -> Readable<HashMap<String, BTreeSet<&str>>> {
    let mut owners = HashMap::<_, BTreeSet<_>>::new();
    for sheet in sheets(board)? {
        for row in &sheet.rows {
            if ["planned", "inprogress", "ready"].contains(&fold(row.status).as_str()) {
                owners.entry(fold(row.name)).or_default().insert(sheet.owner);
            }
        }
    }
    let has_peers = owners.values().flatten().any(|owner| *owner != THIS_PROJECT);
    if has_peers { Ok(owners) } else { Err("no peer's capabilities are on file".into()) }
}

fn lists_capabilities(table: &Table) -> bool {
    table.column(&["name", "capability", "responsibility", "subsystem"]) == Some(0)
        && table.column(&["status"]).is_some()
}

impl<'a> Sheet<'a> {
    fn parse(owner: &'a str, path: &'a RepoPath, document: &'a Document) -> Self {
        let mut rows = Vec::new();
        for (line, row) in document.rows().filter(|(_, row)| lists_capabilities(row.table)) {
            let Some(status) = row.cell("status") else { continue };
            let (name, status) = (markdown::label(row.cells[0].text), markdown::label(status.text));
            if !is_placeholder(name) {
                rows.push(Capability { name, status, line: line.number });
            }
        }
        Self { owner, path, document, rows }
    }

    pub fn is_own(&self) -> bool {
        self.owner == THIS_PROJECT
    }

    /// A name in both tables is as ready as its readier row.
    pub fn find(&self, name: &str) -> Option<&Capability<'a>> {
        let name = fold(name);
        self.rows.iter().filter(|row| fold(row.name) == name).max_by_key(|row| row.is_ready())
    }

    /// A row at the end of the last table. It says `planned`: only a person can call it ready.
    pub fn insertion(&self, name: &str, today: chrono::NaiveDate) -> Result<Splice, String> {
        let table = self.document.tables().iter().rfind(|table| lists_capabilities(table));
        let Table { columns, end, .. } =
            table.ok_or("capabilities.md has no table to add a row to")?;
        let cells = columns.iter().enumerate().map(|(n, column)| match column.as_str() {
            _ if n == 0 => markdown::inline(name, true),
            "status" => "planned".into(),
            "lastupdated" => today.to_string(),
            _ => "—".into(),
        });
        Ok(Splice::insert_row(self.document, *end, cells))
    }
}

impl Need {
    /// The sheets that list it, among those that may provide it.
    pub fn offers<'s>(&self, sheets: &'s [Sheet<'s>]) -> Vec<(&'s Sheet<'s>, &'s Capability<'s>)> {
        let may_provide = |sheet: &&Sheet<'_>| {
            self.from.as_ref().is_none_or(|from| fold(from) == fold(sheet.owner))
        };
        sheets
            .iter()
            .filter(may_provide)
            .filter_map(|sheet| Some((sheet, sheet.find(&self.name)?)))
            .collect()
    }
}

/// What the record declares, then the unready capabilities that a clause of it says it needs.
pub fn needs(record: &Record, sheets: &[Sheet<'_>]) -> Vec<Need> {
    let declared = NEED_KEYS.into_iter().flat_map(|key| {
        let texts = record.fields().map(|fields| fields.texts(key)).unwrap_or_default();
        texts.into_iter().map(move |text| {
            let (from, name) =
                text.split_once(':').map_or((None, text), |(from, name)| (Some(from), name));
            Need {
                name: name.trim().into(),
                from: from.map(Into::into),
                location: record.location_of(key),
                evidence: None,
            }
        })
    });
    let ordered = record.cross_references().into_iter().filter_map(|reference| {
        let location = record.location_of(super::links::REFERENCE_KEY);
        let from = if let [only] = reference.projects[..] { Some(only.into()) } else { None };
        Some(Need { name: reference.capability?.into(), from, location, evidence: None })
    });
    let mut needs: Vec<_> = declared.chain(ordered).collect();

    // Work on a subsystem builds the capability of that name, and does not wait for it.
    let is_own_work = |name: &str| record.subsystems().any(|own| fold(own) == fold(name));
    let unready = sheets
        .iter()
        .flat_map(|sheet| &sheet.rows)
        .filter(|row| !row.is_ready() && !is_own_work(row.name));
    let phrases: Vec<_> =
        unready.filter_map(|row| Some((row.name, Phrase::new(row.name)?))).collect();
    for (line, text) in if phrases.is_empty() { Vec::new() } else { record.statements() } {
        for clause in
            wording::clauses(text).into_iter().filter(|clause| wording::states_a_need(clause))
        {
            needs.extend(phrases.iter().filter(|(_, phrase)| phrase.is_affirmed_in(clause)).map(
                |(name, _)| Need {
                    name: (*name).into(),
                    from: None,
                    location: Location::line(&record.path, line),
                    evidence: Some(clause.trim().into()),
                },
            ));
        }
    }
    let mut seen = BTreeSet::new();
    needs.retain(|need| seen.insert(fold(&need.name)));
    needs
}
