//! Fixes and edits as data. `series` makes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::proof::{Proof, Safety, Site};
use super::snapshot::Snapshot;
use crate::base::path::RepoPath;
use crate::syntax::fields::{self, Value};
use crate::syntax::{Document, Encoding, Place, Splice, Text, links};

/// Edits that are made together or not at all. Each of them is one that its proof allows.
#[derive(Debug, Clone)]
pub struct Fix {
    proof: Proof,
    edits: Vec<Edit>,
    safety: Safety,
}

impl Fix {
    pub fn new(proof: Proof, edits: Vec<Edit>) -> Result<Self, Withheld> {
        let mut safety = proof.best_safety();
        for edit in &edits {
            let proof = if edit.is_asked { Proof::Asked } else { proof };
            for site in &edit.sites {
                let Some(needed) = proof.safety_at(*site) else {
                    return Err(format!(
                        "nothing proves that this text of {} may change",
                        edit.path
                    ));
                };
                safety = safety.max(needed);
            }
        }
        Ok(Self { proof, edits, safety })
    }

    /// Stands for a fix whose edits are made elsewhere, or later.
    pub fn promised(proof: Proof) -> Self {
        Self { proof, edits: Vec::new(), safety: proof.best_safety() }
    }

    pub fn proof(&self) -> Proof {
        self.proof
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn safety(&self) -> Safety {
        self.safety
    }

    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Safe
    }

    /// For a move that some text cannot follow safely. Nothing makes a fix safer.
    pub fn require_review(&mut self) {
        self.safety = Safety::Review;
    }
}

/// Why a fix is not offered, in words for the user.
pub type Withheld = String;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    pub from: RepoPath,
    pub to: RepoPath,
}

impl Move {
    /// Where each file started and ended, however often it moved between.
    pub fn net<'a>(moves: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut origins = BTreeMap::new();
        for Self { from, to } in moves {
            let origin = origins.remove(from).unwrap_or(from);
            origins.insert(to, origin);
        }
        origins.retain(|to, from| to != from);
        origins.into_iter().map(|(to, from)| Self { from: from.clone(), to: to.clone() }).collect()
    }
}

#[derive(Debug, Clone)]
pub struct Edit {
    pub path: RepoPath,
    pub action: Action,
    sites: Vec<Site>,
    /// Whether an option asks for it, whatever the rest of its fix rests on.
    is_asked: bool,
}

#[derive(Debug, Clone)]
pub enum Action {
    /// `keys` names the frontmatter values that the splices are meant to change.
    Splice {
        splices: Vec<Splice>,
        keys: Vec<String>,
    },
    Create(Arc<Text>),
    Replace(Arc<Text>),
    Reencode(Encoding),
    MoveTo(RepoPath),
    /// Deletes a copy of this file. Paths to the copy then lead there.
    DropFor(RepoPath),
    /// Says that the path is a folder, and where the other edits take its files.
    FolderTo(RepoPath),
}

impl Edit {
    fn new(path: &RepoPath, action: Action, sites: Vec<Site>) -> Self {
        Self { path: path.clone(), action, sites, is_asked: false }
    }

    /// Splices that leave every frontmatter value as it is.
    pub fn splice(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
    ) -> Result<Self, Withheld> {
        Self::checked(path, document, splices, Vec::new())
    }

    /// Splices that may change the frontmatter values under `keys`, and no others.
    pub fn splice_fields(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
        keys: &[&str],
    ) -> Result<Self, Withheld> {
        Self::checked(path, document, splices, keys.iter().map(|&key| key.to_owned()).collect())
    }

    /// Splices anywhere, in the body or the frontmatter.
    pub fn rewrite(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
    ) -> Result<Self, Withheld> {
        let keys = links::keys_under(document, &splices);
        Self::splice_fields(path, document, splices, &keys)
    }

    /// Says that the file, which is not Markdown, is the format's own data.
    pub fn in_data(self) -> Self {
        Self { sites: vec![Site::Data], ..self }
    }

    pub fn asked(self) -> Self {
        Self { is_asked: true, ..self }
    }

    pub fn set_fields(
        path: &RepoPath,
        document: &Document,
        values: &[(&str, Value)],
    ) -> Result<Self, Withheld> {
        let edit = fields::set(document, values)?;
        Self::checked(path, document, edit.splices, edit.keys)
    }

    fn checked(
        path: &RepoPath,
        document: &Document,
        splices: Vec<Splice>,
        keys: Vec<String>,
    ) -> Result<Self, Withheld> {
        let encoding = document.encoding();
        if splices.iter().any(|splice| encoding.encode(&splice.text).is_none()) {
            return Err(format!(
                "{} is {encoding}, which cannot hold the new text",
                path.file_name()
            ));
        }
        let sites = splices.iter().map(|splice| site_of(path, document, splice)).collect();
        Ok(Self::new(path, Action::Splice { splices, keys }, sites))
    }

    pub fn create(snapshot: &Snapshot, path: RepoPath, text: Text) -> Result<Self, Withheld> {
        require_free(snapshot, &path)?;
        Ok(Self::new(&path, Action::Create(text.into()), vec![Site::NewFile]))
    }

    /// Nothing is checked, so the caller vouches that `text` loses nothing of the user's.
    pub fn replace(path: &RepoPath, text: Text) -> Self {
        Self::new(path, Action::Replace(text.into()), vec![Site::WholeFile])
    }

    pub fn reencode(path: &RepoPath, encoding: Encoding) -> Self {
        Self::new(path, Action::Reencode(encoding), vec![Site::Encoding])
    }

    pub fn rename(snapshot: &Snapshot, from: &RepoPath, to: RepoPath) -> Result<Self, Withheld> {
        // Only the rules that know the file system rename a file to its own name in another case.
        if snapshot.twin_in_case(&to) != Some(from) || snapshot.exists(&to) {
            require_free(snapshot, &to)?;
        }
        Ok(Self::new(from, Action::MoveTo(to), vec![Site::Name]))
    }

    pub fn drop_copy(copy: &RepoPath, original: &RepoPath) -> Self {
        Self::new(copy, Action::DropFor(original.clone()), vec![Site::WholeFile])
    }

    pub fn folder_move(from: &RepoPath, to: &RepoPath) -> Self {
        Self::new(from, Action::FolderTo(to.clone()), Vec::new())
    }

    pub fn splices(&self) -> &[Splice] {
        if let Action::Splice { splices, .. } = &self.action { splices } else { &[] }
    }

    pub fn destination(&self) -> Option<&RepoPath> {
        match &self.action {
            Action::MoveTo(to) => Some(to),
            _ => None,
        }
    }
}

fn site_of(path: &RepoPath, document: &Document, splice: &Splice) -> Site {
    if !path.is_markdown() {
        return Site::OtherFile;
    }
    let old = document.source().get(splice.span.clone()).unwrap_or_default();
    // Indentation belongs to what follows it.
    let place = document.place_at(splice.span.end - old.trim_start_matches([' ', '\t']).len());
    let added = splice.text.strip_prefix(old).or_else(|| splice.text.strip_suffix(old));
    let is_line = |text: &str| text.starts_with(['\n', '\r']) || text.ends_with(['\n', '\r']);
    if place != Place::Frontmatter && added.is_some_and(is_line) {
        Site::NewLines
    } else {
        Site::Markdown(place)
    }
}

fn require_free(snapshot: &Snapshot, path: &RepoPath) -> Result<(), Withheld> {
    // The two would be one file or folder on macOS and Windows.
    let new = path.with_ancestors().find(|part| !snapshot.exists(part));
    if let Some(twin) = new.and_then(|part| snapshot.twin_in_case(&part)) {
        return Err(format!("{twin} differs from it only in letter case"));
    }
    match snapshot.obstacle(path).or_else(|| snapshot.exists(path).then(|| path.clone())) {
        Some(obstacle) => Err(format!("{obstacle} is in the way")),
        None => Ok(()),
    }
}
