//! Gathers what an examination needs from the disk and from git. Never writes.

use std::path::Path;
use std::sync::LazyLock;

use super::case::Case;
use super::visits::Visits;
use super::{Request, Source};
use crate::board::gald3r::{self, Layout, harness};
use crate::error::{Error, Result};
use crate::git::{GitHistory, ObjectId};
use crate::history::Unread;
use crate::neighbours::{Neighbours, Unvisited};
use crate::path::RepoPath;
use crate::rules::{self, Surroundings};
use crate::snapshot::{self, Interest, Scope, Snapshot};

/// The folders in which a board may be.
pub fn candidates(request: &Request<'_>) -> Vec<Layout> {
    match request.board.as_ref().or(request.settings.board.as_ref()) {
        Some(folder) => vec![Layout::new(folder.clone())],
        None => gald3r::NAMES.map(|name| Layout::new(RepoPath::root().join(name))).into(),
    }
}

pub fn scope_roots(request: &Request<'_>) -> Vec<RepoPath> {
    let runs =
        |rule: &rules::Rule| request.reaches(&rule.info) && request.severity(&rule.info).is_some();
    let has_surgery = rules::all().any(|rule| rule.info.level == 3 && runs(rule));
    let harness = harness::FOLDERS
        .map(|(folder, _)| folder)
        .into_iter()
        .filter(|_| has_surgery || runs(&rules::UNUSED_HARNESS));
    let commands = harness::COMMAND_FOLDERS.into_iter().filter(|_| has_surgery);
    let beside: Vec<_> =
        harness.chain(commands).chain(request.also_reads.iter().copied()).collect();
    let layouts = candidates(request);
    distinct(layouts.iter().flat_map(|layout| {
        layout.roots().into_iter().chain(beside.iter().map(|name| layout.project.join(name)))
    }))
}

pub fn with_case<T>(request: &Request<'_>, work: impl FnOnce(Case<'_>) -> Result<T>) -> Result<T> {
    load(request, None, work)
}

/// An earlier commit in the request's own surroundings, so that those never count as a change.
/// It is examined without history, which only fixes and messages need.
pub fn with_baseline<T>(
    request: &Request<'_>,
    commit: ObjectId,
    work: impl FnOnce(Case<'_>) -> Result<T>,
) -> Result<T> {
    load(request, Some(Source::Revision(commit.to_string())), work)
}

fn load<T>(
    request: &Request<'_>,
    baseline: Option<Source>,
    work: impl FnOnce(Case<'_>) -> Result<T>,
) -> Result<T> {
    let repository = request.repository;
    let layouts = candidates(request);
    let interest = |path: &RepoPath| {
        let owner =
            layouts.iter().find(|layout| path.is_within(&layout.folder)).or(layouts.first());
        owner.and_then(|layout| layout.interest(path)).unwrap_or(Interest::None)
    };
    let scope = Scope { roots: scope_roots(request), interest: &interest };
    let (snapshot, tip) = match baseline.as_ref().unwrap_or(&request.source) {
        Source::Worktree => {
            require_checked_out(request, &layouts)?;
            (Snapshot::of_worktree(repository.root()?, &scope), None)
        }
        Source::Index => (Snapshot::of_index(repository, &scope)?, None),
        Source::Revision(name) => {
            let commit = repository
                .commit(name)?
                .ok_or_else(|| Error::new(format!("`{name}` is not a commit")))?;
            (Snapshot::of_commit(repository, commit, &scope)?, Some(commit))
        }
    };
    tracing::info!(source = ?request.source, "read the snapshot");

    let history = GitHistory::new(
        repository,
        tip,
        distinct(layouts.iter().flat_map(Layout::historic_roots)),
        gald3r::lineage_key,
    );
    let is_here = matches!(request.source, Source::Worktree);
    let home_config =
        std::env::home_dir().filter(|_| is_here).map(|home| home.join(".cursor/mcp.json"));
    let ignored = LazyLock::new(|| {
        let folders = distinct(layouts.iter().map(|layout| layout.folder.clone()));
        let overlooked = || {
            repository
                .git
                .index_entries(&folders)
                .into_iter()
                .flatten()
                .filter(|entry| entry.overlooked)
                .map(|entry| entry.path)
        };
        let paths = is_here.then(|| {
            repository.git.ignored_files(&folders).into_iter().flatten().chain(overlooked())
        });
        paths.into_iter().flatten().collect::<std::collections::BTreeSet<_>>()
    });
    let visits = repository
        .root()
        .ok()
        .filter(|_| is_here)
        .map(|root| Visits::new(root, repository.main_root().unwrap_or(root)));
    let around = Surroundings {
        neighbours: visits.as_ref().map_or(&Unvisited, |visits| visits as &dyn Neighbours),
        peer_max_age_days: request.settings.peer_max_age_days,
        is_ignored: &|path| ignored.contains(path),
        now: request.now,
        level: request.level,
        platform: request.platform.as_deref(),
        history: if baseline.is_some() { &Unread } else { &history },
        honours_waivers: request.settings.honours_waivers,
        prefer: request.prefer,
        crawl_max_age_days: request.settings.crawl_max_age_days,
        folder_name: repository.folder_name().filter(|_| is_here),
        home_mcp_config: home_config
            .as_deref()
            .filter(|path| Path::is_file(path))
            .map(snapshot::read_file),
    };
    let present =
        layouts.iter().filter(|layout| snapshot.exists(&layout.folder)).cloned().collect();
    work(Case::new(request, &around, present, snapshot))
}

fn distinct(paths: impl Iterator<Item = RepoPath>) -> Vec<RepoPath> {
    paths.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Files outside a sparse checkout would look missing, and be "restored" as stubs.
fn require_checked_out(request: &Request<'_>, layouts: &[Layout]) -> Result<()> {
    let repository = request.repository;
    if !repository.git_dir.join("info/sparse-checkout").exists() {
        return Ok(());
    }
    let root = repository.root()?;
    let entries = repository
        .git
        .index_entries(&distinct(layouts.iter().map(|layout| layout.folder.clone())))?;
    let absent =
        entries.into_iter().find(|entry| entry.overlooked && !entry.path.on_disk(root).exists());
    let folder =
        absent.and_then(|entry| layouts.iter().find(|layout| entry.path.is_within(&layout.folder)));
    folder.map_or(Ok(()), |Layout { folder, .. }| {
        Err(Error::new(format!("the sparse checkout leaves out files of {folder}"))
            .hint(format!("`git sparse-checkout add {folder}` brings them in; `git medic check --rev HEAD` needs none")))
    })
}
