//! The projects that this one is linked to, and what its records ask of them.
//!
//! gald3r calls such links PCAC, and later WPAC.

use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::Layout;
use crate::formats::gald3r::records::Record;
use crate::model::Readable;
use crate::model::snapshot::Snapshot;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Field, markdown};

pub const NOT_LINKED: &str = "no other project is linked";
const TOPOLOGIES: [&str; 3] =
    ["linking/link_topology.md", "workspace/topology.md", "workspace/link_topology.md"];
pub const REFERENCE_KEY: &str = "cross_project_ref";

pub struct Peer {
    pub name: String,
    /// Its repository, as the topology spells it.
    pub path: Option<String>,
}

/// One entry of a record's `cross_project_ref`.
pub struct CrossReference<'a> {
    pub projects: Vec<&'a str>,
    /// The name that a shared feature has in every project.
    pub slug: Option<&'a str>,
    pub capability: Option<&'a str>,
    pub status: Option<&'a str>,
    pub last_synced: Option<&'a str>,
}

/// At least one peer, or else why there is none.
pub fn peers(layout: &Layout, snapshot: &Snapshot) -> Readable<Vec<Peer>> {
    let in_project = snapshot
        .document(&layout.folder.join("PROJECT.md"))
        .map(named_in_prose)
        .unwrap_or_default();
    let mut peers = Vec::<Peer>::new();
    for path in layout.each_of(snapshot, &TOPOLOGIES) {
        match in_topology(snapshot, &path) {
            Ok(mut declared) => {
                declared
                    .retain(|one| peers.iter().all(|known| fold(&known.name) != fold(&one.name)));
                peers.extend(declared);
            }
            Err(reason) if in_project.is_empty() => return Err(reason),
            Err(_) => {}
        }
    }
    for name in in_project {
        if !peers.iter().any(|peer| fold(&peer.name) == fold(&name)) {
            peers.push(Peer { name, path: None });
        }
    }
    if peers.is_empty() { Err(NOT_LINKED.into()) } else { Ok(peers) }
}

fn in_topology(snapshot: &Snapshot, path: &RepoPath) -> Readable<Vec<Peer>> {
    match snapshot.trusted(path)?.frontmatter() {
        Frontmatter::Malformed { .. } => Err(format!("the frontmatter of {path} is malformed")),
        Frontmatter::Absent => Ok(Vec::new()),
        Frontmatter::Parsed(fields) => {
            let relatives =
                ["parent", "children", "siblings"].iter().filter_map(|key| fields.get(key));
            Ok(relatives.flat_map(Node::items).filter_map(declared).collect())
        }
    }
}

fn is_a_name(text: &str) -> bool {
    let text = markdown::label(text);
    let first = fold(text.split([' ', '(']).next().unwrap_or_default());
    !text.starts_with(['{', '[', '<', '(', '_'])
        && !["", "none", "null", "na", "no", "not", "unset", "tbd", "standalone"]
            .contains(&first.as_str())
}

fn declared(node: &Node) -> Option<Peer> {
    let field = |key| node.text_at(key).filter(|text| is_a_name(text));
    let name = ["project_name", "project_path", "project_id"].into_iter().find_map(field);
    let name = name.or(node.text().filter(|text| is_a_name(text)))?;
    Some(Peer { name: name.into(), path: field("project_path").map(Into::into) })
}

/// From lines such as `**Parent**: api` in the section on linking.
fn named_in_prose(project: &Document) -> Vec<String> {
    let lines = project
        .section(|title| ["linking", "pcac", "wpac"].iter().any(|word| fold(title).contains(word)));
    let values = lines.filter_map(|line| {
        let Field { label, value, .. } = Field::opening(line.content())?;
        let (key, value) = (fold(label), value.text);
        let key = key.trim_end_matches("projects").trim_end_matches("project");
        (["parent", "child", "children", "sibling", "siblings"].contains(&key) && is_a_name(value))
            .then_some(value)
    });
    let names =
        values.flat_map(|value| value.split('(').take(1)).flat_map(|value| value.split(','));
    names.map(|name| markdown::label(name).to_owned()).collect()
}

pub fn cross_references(document: &Document) -> Vec<CrossReference<'_>> {
    let nodes =
        document.fields().and_then(|fields| fields.get(REFERENCE_KEY)).map_or(&[][..], Node::items);
    let references = nodes.iter().map(|node| CrossReference {
        projects: ["project", "participating_projects"]
            .iter()
            .filter_map(|key| node.get(key))
            .flat_map(Node::texts)
            .collect(),
        slug: node.text_at("slug").or(node.text()),
        capability: node.text_at("capability"),
        status: node.text_at("status"),
        last_synced: node.text_at("last_synced"),
    });
    references.collect()
}

impl Record {
    pub fn cross_references(&self) -> Vec<CrossReference<'_>> {
        self.document().map(cross_references).unwrap_or_default()
    }
}
