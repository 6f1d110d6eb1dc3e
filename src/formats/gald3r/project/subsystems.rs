//! The subsystem registry in SUBSYSTEMS.md, and the spec files under `subsystems/`.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::Layout;
use crate::model::Readable;
use crate::model::finding::Subject;
use crate::model::snapshot::{File, Snapshot};
use crate::syntax::frontmatter::Fields;
use crate::syntax::{Document, Line, Piece, Row, Splice, Table, markdown};

const GENERATED: [&str; 4] = ["SYSTEM_", "SUBSYSTEM_TREE", "DEPENDENCY_GRAPH", "README"];

pub struct Subsystems {
    pub path: RepoPath,
    pub registry: Readable<Registry>,
    /// In path order.
    pub specs: Vec<Spec>,
}

pub struct Registry {
    pub document: Arc<Document>,
    pub entries: Vec<Subsystem>,
    /// Every folded name that the file gives to anything, entry or not.
    pub known: HashSet<String>,
}

pub struct Subsystem {
    pub name: String,
    pub line: usize,
    /// The spec file that the row names.
    pub spec_file: Option<String>,
    /// The folded name, and the row's code and spec file where it has them.
    pub keys: Vec<String>,
}

pub struct Spec {
    pub path: RepoPath,
    pub name: String,
    pub file: File,
}

pub fn subject(name: &str) -> Subject {
    Subject::named("subsystem", name.to_owned())
}

impl Spec {
    pub fn subject(&self) -> Subject {
        subject(&self.name)
    }

    pub fn keys(&self) -> [String; 2] {
        [fold(&self.name), fold(self.path.file_stem())]
    }

    pub fn fields(&self) -> Option<&Fields> {
        self.file.document()?.fields()
    }

    /// The lines of its Activity Log, with the heading.
    pub fn activity(&self) -> impl Iterator<Item = Line<'_>> {
        self.file
            .document()
            .into_iter()
            .flat_map(|document| document.section(|title| fold(title).contains("activitylog")))
    }

    pub fn logs_a_task(&self) -> bool {
        let mut rows = self.file.document().into_iter().flat_map(Document::rows);
        rows.any(|(_, row)| row.cells.get(1).is_some_and(|kind| kind.text == "TASK"))
    }
}

impl Subsystems {
    pub fn read(layout: &Layout, snapshot: &Snapshot) -> Self {
        let path = layout.path("SUBSYSTEMS.md");
        let specs = snapshot
            .below(&layout.path("subsystems"))
            .filter(|(path, _)| {
                path.has_extension("md")
                    && !GENERATED.iter().any(|start| path.file_name().starts_with(start))
            })
            .filter(|(path, _)| {
                !path.file_name().starts_with('_') && !path.as_str().contains("/archive/")
            })
            .map(|(path, file)| {
                let name = file.document().and_then(|document| document.fields()?.text("name"));
                Spec {
                    path: path.clone(),
                    name: name.unwrap_or(path.file_stem()).to_owned(),
                    file: file.clone(),
                }
            });
        Self {
            registry: snapshot.trusted(&path).map(Registry::parse),
            path,
            specs: specs.collect(),
        }
    }

    pub fn without_spec<'a>(
        &self,
        registry: &'a Registry,
    ) -> impl Iterator<Item = &'a Subsystem> + use<'a> {
        let described: HashSet<_> = self.specs.iter().flat_map(Spec::keys).collect();
        registry
            .entries
            .iter()
            .filter(move |entry| !entry.keys.iter().any(|key| described.contains(key)))
    }

    pub fn spec_named(&self, name: &str) -> Option<&Spec> {
        let name = fold(name);
        self.specs.iter().find(|spec| spec.keys().contains(&name))
    }

    pub fn spec_at(&self, path: &RepoPath) -> Option<&Spec> {
        self.specs.binary_search_by(|spec| spec.path.cmp(path)).ok().map(|n| &self.specs[n])
    }
}

pub fn is_placeholder(name: &str) -> bool {
    name.starts_with(['[', '{', '<', '('])
        || ["", "none", "na", "tbd"].contains(&fold(name).as_str())
}

impl Registry {
    fn parse(document: &Arc<Document>) -> Self {
        let mut registry =
            Self { document: document.clone(), entries: Vec::new(), known: HashSet::new() };
        let (mut under_subsystems, mut headings) = (false, Vec::new());
        for line in document.prose() {
            if let Some((depth, title)) = line.heading() {
                let name = markdown::label(title.text);
                registry.known.extend(name.split([':', '(', '—']).map(fold));
                if depth <= 2 {
                    under_subsystems = depth == 2 && fold(name).ends_with("subsystems");
                } else if depth == 3 && under_subsystems && !is_placeholder(name) {
                    headings.push(Subsystem {
                        name: name.to_owned(),
                        line: line.number,
                        spec_file: None,
                        keys: name.split([':', '(', '—']).map(fold).collect(),
                    });
                }
            } else if let Some(Row { table, cells }) = line.row() {
                let names = cells.iter().take(2).map(|cell| fold(markdown::label(cell.text)));
                registry.known.extend(names);
                registry.entries.extend(Subsystem::from_row(line, &cells, &table.columns));
            }
        }
        // With a table, headings only describe its rows again.
        if registry.table().is_none() {
            registry.entries = headings;
        }
        registry.known.extend(registry.entries.iter().flat_map(|entry| entry.keys.clone()));
        registry
    }

    /// The first table that lists subsystems.
    pub fn table(&self) -> Option<&Table> {
        self.document.tables().iter().find(|table| name_column(&table.columns).is_some())
    }

    /// A row for `name` at the end of the index table.
    pub fn insertion(
        &self,
        name: &str,
        status: &str,
        spec: Option<&str>,
    ) -> Result<Splice, String> {
        let Table { columns, end, .. } =
            self.table().ok_or("SUBSYSTEMS.md has no index table to add a row to")?;
        let cells = columns.iter().enumerate().map(|(n, column)| match (column.as_str(), spec) {
            _ if Some(n) == name_column(columns) => markdown::inline(name, true),
            ("status", _) => markdown::inline(status, true),
            ("spec" | "specfile", Some(spec)) => format!("`{}`", markdown::inline(spec, true)),
            _ => "—".into(),
        });
        Ok(Splice::insert_row(&self.document, *end, cells))
    }
}

/// `None` for a table about something else, such as sub-features.
fn name_column(columns: &[String]) -> Option<usize> {
    let at = usize::from(columns.first().is_some_and(|first| first == "id" || first.is_empty()));
    columns
        .get(at)
        .filter(|column| ["subsystem", "subsystemname", "name"].contains(&column.as_str()))
        .map(|_| at)
}

impl Subsystem {
    fn from_row(line: Line<'_>, cells: &[Piece<'_>], columns: &[String]) -> Option<Self> {
        let at = name_column(columns)?;
        let name = markdown::label(cells.get(at)?.text);
        if is_placeholder(name) || fold(name) == columns[at] {
            return None;
        }
        let spec_cell =
            columns.iter().position(|column| column.starts_with("spec")).and_then(|n| cells.get(n));
        let mut words = spec_cell
            .into_iter()
            .chain(cells.get(at))
            .flat_map(|cell| cell.text.rsplit(['(', ')', '`', ' ', '[', ']', '/']));
        let spec_file = words.find(|word| word.ends_with(".md"));
        let keys = cells[..=at]
            .iter()
            .map(|cell| markdown::label(cell.text))
            .chain(spec_file.and_then(|file| file.strip_suffix(".md")));
        Some(Self {
            name: name.to_owned(),
            line: line.number,
            spec_file: spec_file.map(str::to_owned),
            keys: keys.map(fold).collect(),
        })
    }
}
