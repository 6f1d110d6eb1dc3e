//! A merge that is only looked at. Its objects go to a temporary folder, never to the repository.

use tempfile::TempDir;

use super::{ObjectId, Repository, parse_id};
use crate::error::{Context, Result};

pub struct TrialMerge {
    /// The repository with the merge's objects added.
    pub repository: Repository,
    /// Conflicts are in its files, as markers.
    pub commit: ObjectId,
    _objects: TempDir,
}

impl TrialMerge {
    pub fn new(real: &Repository, ours: ObjectId, theirs: ObjectId) -> Result<Self> {
        let objects = TempDir::new().context("cannot make a temporary folder")?;
        let info = objects.path().join("info");
        std::fs::create_dir(&info)
            .and_then(|()| {
                std::fs::write(
                    info.join("alternates"),
                    real.objects_dir.as_os_str().as_encoded_bytes(),
                )
            })
            .cannot("write", &info)?;
        let mut repository = real.clone();
        repository.objects_dir = objects.path().into();
        repository.git = repository.git.with_env("GIT_OBJECT_DIRECTORY", objects.path());

        let [ours, theirs] = [ours, theirs].map(|id| id.to_string());
        let merged = repository
            .git
            .call(&["merge-tree", "--write-tree", "--no-messages", &ours, &theirs])
            .text_despite(&[1])?;
        let nobody = repository
            .git
            .clone()
            .with_setting("user.name=git medic")
            .with_setting("user.email=medic@invalid");
        let tree = merged.lines().next().unwrap_or_default();
        let commit = nobody
            .call(&[
                "commit-tree",
                "--no-gpg-sign",
                "-m",
                "Merge",
                "-p",
                &ours,
                "-p",
                &theirs,
                tree,
            ])
            .text()?;
        Ok(Self { repository, commit: parse_id(&commit)?, _objects: objects })
    }
}
