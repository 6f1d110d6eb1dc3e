//! Gathers what an examination needs from the disk and from git. Never writes.

use std::path::Path;
use std::sync::LazyLock;

use super::case::Case;
use super::visits::Visits;
use super::{Occasion, Request, Source};
use crate::board::gald3r::{self, Layout, harness};
use crate::board::{self, backlog};
use crate::error::{Error, Result};
use crate::git::{GitHistory, ObjectId, parse_id};
use crate::history::Unread;
use crate::neighbours::{Neighbours, Unvisited};
use crate::path::RepoPath;
use crate::progress;
use crate::rules::{self, Surroundings};
use crate::snapshot::{self, File, Interest, Scope, Snapshot};

/// The folders in which a board may be.
pub fn candidates(request: &Request<'_>) -> Vec<Layout> {
    candidates_in(request, &request.source)
}

fn candidates_in(request: &Request<'_>, source: &Source) -> Vec<Layout> {
    if let Some(folder) = request.named_board() {
        return vec![Layout::new(folder.clone())];
    }
    let usual =
        gald3r::NAMES.into_iter().chain(backlog::FOLDERS).map(|name| RepoPath::root().join(name));
    let mut folders: Vec<_> = usual.collect();
    let named =
        root_config(request, source).and_then(|file| backlog::named_folder(file.document()?));
    folders.extend(named.filter(|named| !folders.contains(named)));
    folders.into_iter().map(Layout::new).collect()
}

/// It decides what the snapshot holds, so it is read first. One that cannot be read names no folder.
fn root_config(request: &Request<'_>, source: &Source) -> Option<File> {
    let (repository, path) = (request.repository, RepoPath::root().join(backlog::ROOT_CONFIG));
    if let Source::Revision(name) = source {
        let objects = repository.objects().ok()?;
        let commit = parse_id(name).ok().or_else(|| repository.commit(name).ok()?)?;
        return Some(File::from_bytes(
            objects.read(objects.entry(commit, path.as_str()).ok()??).ok()?,
        ));
    }
    let file = path.on_disk(repository.root().ok()?);
    file.symlink_metadata()
        .is_ok_and(|metadata| metadata.is_file())
        .then(|| snapshot::read_file(&file))
}

pub fn scope_roots(request: &Request<'_>, layouts: &[Layout]) -> Vec<RepoPath> {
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
    let roots = layouts.iter().flat_map(|layout| {
        layout.roots().into_iter().chain(beside.iter().map(|name| layout.project.join(name)))
    });
    distinct(roots.chain([RepoPath::root().join(backlog::ROOT_CONFIG)]))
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
    progress::step("Reading the board");
    let repository = request.repository;
    let layouts = candidates_in(request, baseline.as_ref().unwrap_or(&request.source));
    let interest = |path: &RepoPath| {
        if path.as_str() == backlog::ROOT_CONFIG {
            return Interest::Content;
        }
        let owner =
            layouts.iter().find(|layout| path.is_within(&layout.folder)).or(layouts.first());
        owner.and_then(|layout| layout.interest(path)).unwrap_or(Interest::None)
    };
    let scope = Scope { roots: scope_roots(request, &layouts), interest: &interest };
    let (snapshot, tip) = match baseline.as_ref().unwrap_or(&request.source) {
        Source::Worktree => {
            require_checked_out(request, &layouts)?;
            (Snapshot::of_worktree(repository.root()?, &scope), None)
        }
        Source::Index => (Snapshot::of_index(repository, &scope, &request.blobs)?, None),
        Source::Revision(name) => {
            let commit = repository.require_commit(name)?;
            (Snapshot::of_commit(repository, commit, &scope, &request.blobs)?, Some(commit))
        }
    };
    tracing::info!(source = ?request.source, "read the snapshot");

    let history = GitHistory::new(
        repository,
        tip,
        distinct(layouts.iter().flat_map(Layout::historic_roots)),
        board::lineage_key,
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
        genealogy: (baseline.is_none() && request.occasion != Occasion::Hook).then_some(&history),
        reviewed: request.fix.iter().map(|rule| rule.info.name).collect(),
        keep: &request.keep,
        honours_waivers: request.settings.honours_waivers,
        prefer: request.prefer,
        crawl_max_age_days: request.settings.crawl_max_age_days,
        folder_name: repository.folder_name().filter(|_| is_here),
        home_mcp_config: home_config
            .as_deref()
            .filter(|path| Path::is_file(path))
            .map(snapshot::read_file),
    };
    // Any project may have a folder called backlog.
    let is_board = |folder: &RepoPath| {
        request.named_board().is_some()
            || gald3r::NAMES.contains(&folder.as_str())
            || backlog::Config::find(folder, &snapshot).is_some()
    };
    let present = layouts
        .iter()
        .filter(|Layout { folder, .. }| snapshot.exists(folder) && is_board(folder))
        .cloned()
        .collect();
    progress::step("Examining the board");
    let result = work(Case::new(request, &around, present, snapshot));
    progress::stop();
    result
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
