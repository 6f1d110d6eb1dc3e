//! Stored records: a ref to a commit whose tree holds `manifest.json` and file contents.
//!
//! The private store is a bare repository under `medic/store`, which no push can publish. The
//! public one is the user's own repository, and never receives uncommitted content.

use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::error::{Context, Error, Result};
use crate::git::{Git, ObjectId, Objects, Pack, RefUpdate, Repository, parse_id};
use crate::series::Content;

/// The format of every manifest and journal. Readers refuse a higher one.
pub const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";

/// Names a proposal or a run.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(String);

impl Id {
    pub(super) fn new(digest: &Digest) -> Self {
        Self(digest.short(10))
    }

    /// The one item whose id starts with `prefix`.
    pub(super) fn find<'a, T>(
        items: &'a [T],
        id: fn(&T) -> &Id,
        prefix: &str,
        noun: &str,
    ) -> Result<&'a T> {
        let matches: Vec<_> = items
            .iter()
            .filter(|item| !prefix.is_empty() && id(item).0.starts_with(prefix))
            .collect();
        match matches[..] {
            [only] => Ok(only),
            [] => Err(Error::usage(format!("there is no {noun} `{prefix}`"))),
            _ => Err(Error::usage(format!("`{prefix}` names several {noun}s"))
                .details(matches.into_iter().map(id))),
        }
    }
}

impl TryFrom<String> for Id {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let is_hex = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_hex { Ok(Self(text)) } else { Err(Error::input(format!("`{text}` is not an id"))) }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Reads versioned JSON; `name` says which file it is.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], name: impl fmt::Display) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } =
        serde_json::from_slice(bytes).invalid(format_args!("{name} is damaged"))?;
    if version > FORMAT {
        return Err(Error::input(format!(
            "{name} has format {version}, and this git medic reads up to {FORMAT}"
        ))
        .hint("upgrade git medic"));
    }
    serde_json::from_slice(bytes).invalid(format_args!("{name} is damaged"))
}

pub fn serialise(value: &impl Serialize) -> Result<Vec<u8>> {
    let json = serde_json::to_string_pretty(value).context("cannot write JSON")?;
    Ok((json + "\n").into_bytes())
}

pub struct Store {
    git: Git,
    objects: Objects,
}

/// A record's manifest, and the commit that holds its files.
pub struct Stored<T> {
    pub manifest: T,
    pub commit: ObjectId,
}

pub enum Blob<'a> {
    Bytes(&'a [u8]),
    Existing(ObjectId),
}

impl Store {
    pub fn public(repository: &Repository) -> Result<Self> {
        Ok(Self { git: repository.git.clone(), objects: repository.objects()? })
    }

    /// `None` until something has been stored.
    pub fn private(repository: &Repository) -> Result<Option<Self>> {
        let store = store_of(repository);
        store.exists().then(|| Self::open(&store, repository)).transpose()
    }

    pub fn private_for_writing(repository: &Repository) -> Result<Self> {
        let store = store_of(repository);
        if !store.exists() {
            // Made beside its place, so that a kill leaves no half of one.
            let draft = clear_draft(repository);
            let init = Git::isolated(&repository.common_dir).call(&[
                "init",
                "--quiet",
                "--bare",
                "--template=",
            ]);
            let init = init.arg(format!("--object-format={}", repository.hash));
            init.args(super::sharing::init_option(repository)).arg(&draft).run()?;
            fs::rename(&draft, &store).cannot("create", &store)?;
        }
        Self::open(&store, repository)
    }

    fn open(store: &Path, repository: &Repository) -> Result<Self> {
        let git = Git::isolated(store).with_env("GIT_DIR", store);
        let git =
            git.with_setting("core.hooksPath=no-hooks").with_setting("core.logAllRefUpdates=false");
        Ok(Self { git, objects: Objects::open(&store.join("objects"), &[], repository.hash)? })
    }

    /// Stores a record's objects. No ref points at them yet.
    pub fn write(
        &self,
        manifest: &impl Serialize,
        files: Vec<(String, Blob<'_>)>,
        parent: Option<ObjectId>,
        time: DateTime<Utc>,
        subject: &str,
    ) -> Result<ObjectId> {
        let mut pack = Pack::new(self.objects.clone());
        let mut entries = vec![(MANIFEST.to_owned(), pack.blob(&serialise(manifest)?)?)];
        for (path, blob) in files {
            let id = match blob {
                Blob::Bytes(bytes) => pack.blob(bytes)?,
                Blob::Existing(id) => id,
            };
            entries.push((path, id));
        }
        let commit = pack.commit(&entries, parent, time.timestamp(), subject)?;
        pack.store(&self.git)?;
        Ok(commit)
    }

    pub fn update(&self, update: RefUpdate, lock: &File) -> Result<()> {
        self.git.update_refs(&[update], "medic", lock)
    }

    /// Drops unreachable content once enough has gathered. The caller holds the lock.
    pub fn collect_garbage(&self) -> Result<()> {
        let git = self.git.clone().with_setting("gc.autoDetach=false").with_setting("gc.auto=1000");
        git.call(&["gc", "--auto", "--quiet", "--prune=now"]).run()
    }

    pub fn list<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<Stored<T>>> {
        let refs = self.git.refs(&[prefix])?;
        if refs.is_empty() {
            return Ok(Vec::new());
        }
        let names: String =
            refs.iter().map(|(commit, _)| format!("{commit}:{MANIFEST}\n")).collect();
        let blobs =
            self.git.call(&["cat-file", "--batch-check=%(objectname)"]).input(names).text()?;
        let stored = refs.iter().zip(blobs.lines()).map(|((commit, name), blob)| {
            let blob =
                parse_id(blob).map_err(|_| Error::input(format!("{name} has no {MANIFEST}")))?;
            let manifest = parse(&self.objects.read(blob)?, format_args!("{name}:{MANIFEST}"))?;
            Ok(Stored { manifest, commit: *commit })
        });
        stored.collect()
    }

    /// A reader for the files of one record.
    pub fn files(&self, commit: ObjectId) -> Result<impl Fn(&str) -> Result<Content>> {
        let entries = self.objects.tree_entries(commit, &[])?;
        let ids: HashMap<_, _> = entries.into_iter().map(|entry| (entry.path, entry.id)).collect();
        Ok(move |path: &str| ids.get(path).map(|&id| Ok(self.objects.read(id)?.into())).transpose())
    }
}

/// Removes a store that a killed run had begun to make, and returns its place.
pub(super) fn clear_draft(repository: &Repository) -> PathBuf {
    let draft = store_of(repository).with_extension("new");
    fs::remove_dir_all(&draft).ok();
    draft
}

fn store_of(repository: &Repository) -> PathBuf {
    repository.common_dir.join("medic/store")
}

/// The `before/` and `after/` files of `changes`, below `prefix`.
pub fn sides<'a>(prefix: &str, changes: &'a [crate::series::Change]) -> Vec<(String, Blob<'a>)> {
    let sides = changes.iter().flat_map(|change| {
        [("before", &change.before), ("after", &change.after)].map(|side| (side, &change.path))
    });
    sides
        .filter_map(|((side, content), path)| {
            Some((format!("{prefix}{side}/{path}"), Blob::Bytes(content.as_deref()?)))
        })
        .collect()
}
