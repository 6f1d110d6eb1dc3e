//! How git treats a path: its attributes, and whether it is ignored.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;

use super::{Git, Repository};
use crate::base::error::{Context, Result};
use crate::base::path::RepoPath;

/// The files whose content decides how other files are treated.
const RULE_FILES: [&str; 2] = [".gitattributes", ".gitignore"];

#[derive(Debug, Clone, Default)]
pub struct Treatment {
    attributes: BTreeMap<String, String>,
    /// By the patterns alone, whether or not the file is tracked.
    pub is_ignored: bool,
}

impl Treatment {
    /// The name of the clean filter through which it is stored.
    pub fn filter(&self) -> Option<&str> {
        self.attributes.get("filter").map(String::as_str).filter(|name| *name != "unset")
    }

    /// An attribute that it has and `other` has not, as `.gitattributes` writes it. The filter comes first.
    pub fn lost_in(&self, other: &Self) -> Option<String> {
        let lost = self
            .attributes
            .iter()
            .filter(|(name, value)| other.attributes.get(*name) != Some(value));
        let (name, value) = lost.min_by_key(|(name, _)| *name != "filter")?;
        Some(match value.as_str() {
            "set" => name.clone(),
            "unset" => format!("-{name}"),
            _ => format!("{name}={value}"),
        })
    }
}

pub fn is_rule_file(path: &RepoPath) -> bool {
    RULE_FILES.contains(&path.file_name())
}

impl Repository {
    /// How git treats each path, which need not exist, once the `written` rule files have these contents.
    pub fn treatments(
        &self,
        paths: &[&RepoPath],
        written: &[(&RepoPath, &[u8])],
    ) -> Result<HashMap<RepoPath, Treatment>> {
        if written.is_empty() || paths.is_empty() {
            return treatments(&self.git, paths);
        }
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let write = |path: &RepoPath, bytes: &[u8]| {
            let file = path.on_disk(scratch.path());
            fs::create_dir_all(path.parent().on_disk(scratch.path())).cannot("create", &file)?;
            fs::write(&file, bytes).cannot("write", &file)
        };
        let folders = paths.iter().flat_map(|path| path.ancestors()).chain([RepoPath::root()]);
        for folder in BTreeSet::from_iter(folders) {
            for file in RULE_FILES.map(|name| folder.join(name)) {
                if let Ok(bytes) = fs::read(file.on_disk(self.root()?)) {
                    write(&file, &bytes)?;
                }
            }
        }
        written.iter().try_for_each(|(path, bytes)| write(path, bytes))?;
        let git = self
            .git
            .clone()
            .with_env("GIT_DIR", &self.git_dir)
            .with_env("GIT_WORK_TREE", scratch.path());
        treatments(&git.in_directory(scratch.path()), paths)
    }
}

fn treatments(git: &Git, paths: &[&RepoPath]) -> Result<HashMap<RepoPath, Treatment>> {
    if paths.is_empty() {
        return Ok(HashMap::new());
    }
    let ignored = git.ignored(paths)?;
    let mut all = HashMap::new();
    for &path in paths {
        all.insert(
            path.clone(),
            Treatment { is_ignored: ignored.contains(path), ..Treatment::default() },
        );
    }
    let listing = git.call(&["check-attr", "--all", "-z", "--stdin"]).records(paths).text()?;
    for record in Vec::from_iter(listing.split('\0')).chunks_exact(3) {
        if let Some(treatment) = all.get_mut(record[0]) {
            treatment.attributes.insert(record[1].into(), record[2].into());
        }
    }
    Ok(all)
}
