//! `upgrade`: reads the two releases from disk, and delivers their difference.

use std::path::Path;

use crate::base::error::{Context, Error, Result};
use crate::base::mode::Mode;
use crate::base::path::RepoPath;
use crate::engine::origin::Origin;
use crate::engine::{Action, Delivery, Source, Workspace};
use crate::formats::gald3r::upgrade::{self, Release, Upgrade};
use crate::formats::gald3r::{Board, NAMES};
use crate::git::load;
use crate::series::Series;
use crate::transaction::{Manifest, require_no_links};

pub struct Upgraded {
    pub plan: Upgrade,
    pub delivery: Delivery,
    pub reports: Vec<RepoPath>,
}

impl Workspace<'_> {
    /// A release that is not named is looked for among the framework's files.
    pub fn upgrade(
        &self,
        from: Option<&Path>,
        to: Option<&Path>,
        action: Action<'_>,
    ) -> Result<Upgraded> {
        self.settle(action.dry_run)?;
        let (board, (plan, series)) = self.request(Source::Worktree)?.with_gald3r(|board| {
            Ok((board.layout.folder.clone(), self.plan_upgrade(board, from, to)?))
        })?;
        if plan.from_dir.is_none() {
            self.listener.warn("without `--from-dir`, no file is replaced or set aside");
        }
        let delivery =
            self.deliver_from(&Origin::Upgrade { board: board.clone() }, series, action)?;
        let reports =
            delivery.run.as_ref().map(|run| self.log_upgrade_run(&board, run)).unwrap_or_default();
        Ok(Upgraded { plan, delivery, reports })
    }

    fn plan_upgrade(
        &self,
        board: &Board,
        from: Option<&Path>,
        to: Option<&Path>,
    ) -> Result<(Upgrade, Series)> {
        let root = self.repository.root()?;
        // A default comes with the repository, so it must not lead out of it.
        let installed = |path: RepoPath| {
            require_no_links(root, &path).ok()?;
            Some(path.on_disk(root)).filter(|folder| folder.is_dir())
        };
        let recorded = || installed(board.layout.release(&board.recorded_version()?).ok()?);
        let from = from.map(Path::to_owned).or_else(recorded);
        let Some(to) = to.map(Path::to_owned).or_else(|| installed(board.layout.template())) else {
            return Err(Error::usage("no framework template is installed")
                .hint("`--to-dir DIR` names the new release's board"));
        };
        let (from, to) = (from.as_deref().map(read_release).transpose()?, read_release(&to)?);
        let local = load::folders(root, vec![board.layout.folder.clone()]);
        upgrade::plan(board, &local, from.as_ref(), &to, self.now.date_naive())
    }

    pub(in crate::engine) fn log_upgrade_run(
        &self,
        board: &RepoPath,
        run: &Manifest,
    ) -> Vec<RepoPath> {
        let mut lines = Vec::new();
        for patch in &run.patches {
            let action = patch.rule.trim_start_matches("upgrade-").to_uppercase();
            lines.extend(
                patch.files.iter().map(|file| format!("run={} | {action} | {file}", run.id)),
            );
        }
        self.log(board, "upgrade", &lines)
    }
}

/// `directory` is the board, or the folder that holds it.
fn read_release(directory: &Path) -> Result<Release> {
    let inner = Some(directory.join(NAMES[0])).filter(|inner| inner.is_dir());
    let directory =
        dunce::canonicalize(inner.as_deref().unwrap_or(directory)).cannot("open", directory)?;
    let folder = RepoPath::new(&directory.file_name().unwrap_or_default().to_string_lossy())?;
    let snapshot = load::folders(directory.parent().unwrap_or(&directory), vec![folder.clone()]);
    let is_executable = |name: &&str| {
        directory.join(name).metadata().is_ok_and(|file| Mode::of(&file).is_executable())
    };
    let names = snapshot.files().filter_map(|(path, _)| path.below(&folder));
    let executables = names.filter(is_executable).map(Into::into).collect();
    Release::new(directory, folder, snapshot, executables)
}
