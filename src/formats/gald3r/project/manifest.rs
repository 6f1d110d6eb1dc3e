//! The workspace manifest: the repositories that this project controls, and what is amiss in it.
//!
//! The stub that every board ships lists none, and is never a workspace.

use std::collections::HashSet;

use crate::base::path::RepoPath;
use crate::base::words::{list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::layout::MANIFESTS;
use crate::model::finding::Subject;
use crate::model::{Location, Readable};
use crate::syntax::Document;
use crate::syntax::yaml::{self, Node};

const ROLES: [&str; 4] =
    ["control_project", "controlled_member", "autonomous_child", "migration_source"];
const LIFECYCLES: [&str; 9] = [
    "active",
    "active_bootstrap",
    "active_member",
    "adopted",
    "planned_clean_member",
    "planned_adopting_member",
    "migration_source",
    "deprecated",
    "retired",
];
const TOUCH_POLICIES: [&str; 4] = ["source_only", "generated_output", "multi_repo", "docs_only"];
const SYSTEM: &str = if cfg!(windows) {
    "windows"
} else if cfg!(target_os = "macos") {
    "mac"
} else {
    "linux"
};

pub struct Manifest {
    pub path: RepoPath,
    /// The git repositories that are in use or planned.
    pub members: Vec<Member>,
    /// Of every repository, retired ones too.
    pub ids: Vec<String>,
    pub flaws: Vec<(Location, String)>,
    pub is_parsed: bool,
}

pub struct Member {
    pub id: String,
    pub location: Location,
    pub path: String,
    pub is_planned: bool,
    pub is_marker_only: bool,
    pub needs_board: bool,
    /// The branch that it is meant to be on, where the manifest says.
    pub branch: Option<String>,
}

impl Member {
    pub fn subject(&self) -> Subject {
        Subject::named("member", self.id.clone())
    }
}

/// The first that is more than the template's stub.
pub fn read(board: &Board) -> Readable<Manifest> {
    let paths = board.layout.each_of(&board.snapshot, &MANIFESTS).into_iter();
    let outcomes = paths.map(|path| read_at(board, path));
    outcomes.reduce(Result::or).unwrap_or(Err("there is no workspace manifest".into()))
}

fn read_at(board: &Board, path: RepoPath) -> Readable<Manifest> {
    let manifest = Manifest {
        path,
        members: Vec::new(),
        ids: Vec::new(),
        flaws: Vec::new(),
        is_parsed: false,
    };
    let unusable = |mut manifest: Manifest, line, cause| {
        manifest.flaws.push((Location::line(&manifest.path, line), cause));
        Ok(manifest)
    };
    let document = match board.trusted(&manifest.path) {
        Ok(document) => document,
        Err(cause) => return unusable(manifest, 1, cause),
    };
    let root = match yaml::parse(document.source(), 0..document.source().len()) {
        Err(error) => {
            return unusable(
                manifest,
                document.line_at(error.offset),
                format!("invalid YAML: {}", error.cause),
            );
        }
        Ok(Some(root)) if !matches!(root, Node::Map(_)) && !root.is_blank() => {
            return unusable(manifest, 1, "expected `key: value` lines".into());
        }
        Ok(root) => root,
    };
    if let Some(root @ Node::Map(entries)) = &root
        && items(root, &["repositories"]).is_empty()
        && let Some(other) =
            entries.iter().find(|entry| entry.value.items().iter().any(is_repository))
    {
        let line = document.line_at(other.key_span.start);
        return unusable(
            manifest,
            line,
            format!(
                "{} lists repositories, and has to be spelled `repositories`",
                quote(&other.key)
            ),
        );
    }
    let root =
        root.filter(|root| root.get("repositories").is_some_and(|node| !node.items().is_empty()));
    let root = root.ok_or("the workspace manifest lists no repository")?;
    let mut reader = Reader { document, manifest: Manifest { is_parsed: true, ..manifest } };
    reader.workspace(&root);
    Ok(reader.manifest)
}

fn is_repository(node: &Node) -> bool {
    ["local_path", "workspace_role"].iter().any(|key| node.get(key).is_some())
}

struct Reader<'a> {
    document: &'a Document,
    manifest: Manifest,
}

fn items<'n>(node: &'n Node, path: &[&str]) -> &'n [Node] {
    path.iter().try_fold(node, |node, key| node.get(key)).map_or(&[], Node::items)
}

impl Reader<'_> {
    fn location(&self, node: &Node) -> Location {
        Location::line(
            &self.manifest.path,
            self.document.line_at(node.offset().unwrap_or_default()),
        )
    }

    fn flaw(&mut self, node: &Node, message: String) {
        self.manifest.flaws.push((self.location(node), message));
    }

    fn one_of(&mut self, what: &str, nodes: &[Node], allowed: &[&str]) {
        for node in nodes {
            let text = node.text().unwrap_or_default();
            if !allowed.iter().any(|word| word.eq_ignore_ascii_case(text)) {
                self.flaw(node, format!("{what} {} is not one of {}", quote(text), list(allowed)));
            }
        }
    }

    fn workspace(&mut self, root: &Node) {
        let Some(Node::List(repositories)) = root.get("repositories") else {
            return self.flaw(root, "`repositories` is not a list".into());
        };
        let declared: Vec<_> = items(root, &["routing_policy", "workspace_touch_policy_values"])
            .iter()
            .filter_map(Node::text)
            .collect();
        let policies = if declared.is_empty() { &TOUCH_POLICIES[..] } else { &declared };
        let ids: Vec<_> = repositories.iter().filter_map(|entry| entry.text_at("id")).collect();
        self.one_of(
            "owner_repository_id",
            items(root, &["workspace", "owner_repository_id"]),
            &ids,
        );
        self.one_of(
            "controlled member",
            items(root, &["controlled_members", "repository_ids"]),
            &ids,
        );
        self.manifest.ids = ids.iter().map(|id| (*id).to_owned()).collect();
        let mut seen = HashSet::new();
        for entry in repositories {
            match entry.text_at("id") {
                None => self.flaw(entry, "a repository has no `id`".into()),
                Some(id) if !seen.insert(id) => {
                    self.flaw(entry, format!("the id {} is used twice", quote(id)))
                }
                Some(id) => self.repository(id, entry, policies),
            }
        }
    }

    fn repository(&mut self, id: &str, entry: &Node, policies: &[&str]) {
        let is_in_id = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
        if !id.starts_with(|c: char| c.is_ascii_lowercase()) || !id.chars().all(is_in_id) {
            self.flaw(
                entry,
                format!(
                    "the id {} is not a lower-case letter, then letters, digits and _",
                    quote(id)
                ),
            );
        }
        let is = |key, word: &str| {
            entry.text_at(key).is_some_and(|text| text.to_lowercase().starts_with(word))
        };
        let is_git = entry.text_at("node_type").is_none() || is("node_type", "git_repo");
        let path = entry
            .get("os_paths")
            .and_then(|paths| paths.text_at(SYSTEM))
            .or(entry.text_at("local_path"));
        let has_path = path.is_some() || !is_git || !items(entry, &["os_paths"]).is_empty();
        let required = ["workspace_role", "lifecycle_status", "allowed_write_policy"].into_iter();
        for key in required
            .filter(|key| items(entry, &[key]).is_empty())
            .chain((!has_path).then_some("local_path"))
        {
            self.flaw(entry, format!("{id} has no `{key}`"));
        }
        if entry.text_at("allowed_write_policy").is_some() {
            self.flaw(
                entry,
                format!("{id}'s `allowed_write_policy` is one word, and has no `write_allowed`"),
            );
        }
        self.one_of(&format!("{id}'s role"), items(entry, &["workspace_role"]), &ROLES);
        self.one_of(
            &format!("{id}'s lifecycle status"),
            items(entry, &["lifecycle_status"]),
            &LIFECYCLES,
        );
        self.one_of(
            &format!("{id}'s write_allowed"),
            items(entry, &["allowed_write_policy", "write_allowed"]),
            &["true", "false"],
        );
        self.one_of(
            &format!("{id}'s touch policy"),
            items(entry, &["allowed_write_policy", "allowed_touch_policies"]),
            policies,
        );

        let is_gone = is("lifecycle_status", "retired") || is("lifecycle_status", "deprecated");
        if let Some(path) = path
            && is_git
            && !is_gone
        {
            if let Some(twin) = self.manifest.members.iter().find(|other| other.path == path) {
                self.flaw(entry, format!("{id} has the same path as {}", twin.id));
            }
            self.manifest.members.push(Member {
                id: id.into(),
                location: self.location(entry),
                path: path.into(),
                is_planned: is("lifecycle_status", "planned"),
                is_marker_only: is("workspace_role", "controlled_member"),
                needs_board: is("workspace_role", "controlled_member")
                    || is("workspace_role", "autonomous_child"),
                branch: entry.text_at("expected_branch").map(Into::into),
            });
        }
    }
}
