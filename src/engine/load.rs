//! Gathers what an examination needs from the disk and from git.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::accepted::{self, file::AcceptFile};
use super::boards::LoadedBoards;
use super::places::{Place, Places, read_early};
use super::steps::GitChanges;
use super::surroundings::Disk;
use super::{Request, Source};
use crate::base::error::{Error, Result};
use crate::base::progress;
use crate::base::words::shell_word;
use crate::git::{GitCode, GitHistory, ObjectId, Past, Repository, Tree, Walk, load};
use crate::model::AnyBoard;
use crate::model::change::NoChanges;
use crate::model::history::{FileHistory, Unread};
use crate::model::renumbering::Incoming;
use crate::model::snapshot::{File, Interest, Scope, Snapshot};
use crate::model::surroundings::{Nothing, Surroundings};
use crate::rules::changes::LOST_WORK;
use crate::rules::{Environment, Purpose};

pub fn with_boards<T>(
    request: &Request<'_>,
    work: impl FnOnce(LoadedBoards<'_>) -> Result<T>,
) -> Result<T> {
    load(request, Aim::Read, work)
}

/// The same, for work that runs the rules.
pub fn to_examine<T>(
    request: &Request<'_>,
    work: impl FnOnce(LoadedBoards<'_>) -> Result<T>,
) -> Result<T> {
    load(request, Aim::Examine, work)
}

/// An earlier commit in the request's own environment, so that this never counts as a change.
/// It is examined without history, which only fixes and messages need.
pub fn with_baseline<T>(
    request: &Request<'_>,
    commit: ObjectId,
    work: impl FnOnce(LoadedBoards<'_>) -> Result<T>,
) -> Result<T> {
    load(request, Aim::Baseline(commit), work)
}

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Read,
    Examine,
    Baseline(ObjectId),
}

fn load<T>(
    request: &Request<'_>,
    aim: Aim,
    work: impl FnOnce(LoadedBoards<'_>) -> Result<T>,
) -> Result<T> {
    progress::step("Reading the board");
    let repository = request.repository;
    let baseline = match aim {
        Aim::Baseline(commit) => Some(Source::Revision(commit.to_string())),
        Aim::Read | Aim::Examine => None,
    };
    let source = baseline.as_ref().unwrap_or(&request.source);
    let places = Places::of(request, source)?;
    // Only the worktree has anything around it.
    let root = if let Source::Worktree = request.source { repository.root().ok() } else { None };
    let (git, all) =
        (root.map(|_| &repository.git), [&places.folders(), places.scattered_roots()].concat());
    let tracked =
        LazyLock::new(|| git.and_then(|git| git.tracked_files(&all).ok()).unwrap_or_default());
    let ignored =
        LazyLock::new(|| git.and_then(|git| git.ignored_files(&all).ok()).unwrap_or_default());
    let (snapshot, tip) = std::thread::scope(|scope| {
        // An agent is waiting, and the walk through the folders leaves a core idle.
        if request.purpose == Purpose::Hook && matches!(source, Source::Worktree) {
            scope.spawn(|| LazyLock::force(&tracked));
        }
        snapshot(request, source, &places)
    })?;
    let occupied = places.occupied(&snapshot);
    tracing::info!(?source, "read the snapshot");

    let past = places.in_history(&occupied);
    let file_key = |path: &str| {
        let holds = |place: &&Place| {
            path.strip_prefix(place.folder.as_str()).is_some_and(|rest| rest.starts_with('/'))
        };
        past.iter().find(holds).or(past.first())?.format.file_key(path)
    };
    let incoming = match (&request.choices.merge, &baseline) {
        (Some(revision), None) => Some(incoming(request, revision, &places)?),
        _ => None,
    };
    let folders: Vec<_> = occupied
        .iter()
        .filter(|place| !place.format.is_scattered())
        .map(|place| place.folder.clone())
        .collect();
    let others = past.iter().map(|place| place.folder.clone()).filter(|one| !folders.contains(one));
    let walk = Walk {
        tip,
        former_folders: Vec::from_iter(others.collect::<BTreeSet<_>>()),
        folders: if folders.is_empty() {
            places.scattered_roots().to_vec()
        } else {
            folders.clone()
        },
        same_file: &file_key,
        main_branch: request.settings.main_branch.as_deref(),
        incoming: incoming.as_ref().map(|(commit, _)| *commit),
    };
    let history = GitHistory::new(repository, walk);

    let disk = root.map(|root| Disk::new(root, repository));
    let tree = match (source, tip) {
        (_, Some(commit)) => Tree::Commit(commit),
        (Source::Index, _) => Tree::Index,
        _ => Tree::Worktree,
    };
    let code = GitCode::new(&history, tree);
    let changes = GitChanges::new(request, &history, tree, folders, snapshot.clone());
    let env = Environment {
        code: &code,
        changes: if baseline.is_some() { &NoChanges } else { &changes },
        written: &request.focus,
        purpose: if baseline.is_some() { Purpose::Baseline } else { request.purpose },
        surroundings: disk.as_ref().map_or(&Nothing, |disk| disk as &dyn Surroundings),
        // A file whose changes git is told to overlook counts too.
        is_ignored: &|path| tracked.get(path).copied().unwrap_or_else(|| ignored.contains(path)),
        ignores_case: request.settings.ignores_case,
        now: request.now,
        level: request.level,
        platform: request.platform.as_deref(),
        history: if baseline.is_some() { &Unread } else { &history },
        file_history: (baseline.is_none() && request.purpose != Purpose::Hook).then_some(&history),
        choices: &request.choices,
        examined: if request.choices.answers.is_empty() {
            Snapshot::default()
        } else {
            snapshot.clone()
        },
        incoming: incoming.as_ref().map(|(_, incoming)| incoming),
        merged_sides: &|| match (request.purpose, &baseline) {
            (Purpose::Comparison, None) => merged_sides(request, &places).unwrap_or_default(),
            _ => Vec::new(),
        },
        options: request.fix_options(),
        // A rule that was asked for by name passes.
        honours_blocks: request.purpose == Purpose::Examination && request.only.is_empty(),
        honours_waivers: request.settings.honours_waivers,
        settings: &request.settings.of_formats,
    };
    progress::step("Examining the board");
    let result = std::thread::scope(|scope| {
        // Git lists the changes while the files are parsed.
        if aim == Aim::Examine
            && request.rules().any(|rule| rule.info().name == LOST_WORK.info.name)
        {
            scope.spawn(|| env.changes.steps().is_ok());
        }
        let mut boards = LoadedBoards::read(request, &env, occupied, snapshot);
        boards.unmatched =
            places.unmatched(&Vec::from_iter(boards.ids().into_iter().map(|id| id.folder)));
        if request.settings.honours_waivers && !boards.boards.is_empty() {
            let source = tip.map_or(source.clone(), |tip| Source::Revision(tip.to_string()));
            boards.accept_file = AcceptFile::read(accept_file(request, &source)?.as_ref()).into();
        }
        if !boards.may_renumber() {
            return work(boards);
        }
        // Git walks while the files are searched.
        scope.spawn(|| history.log().is_ok());
        scope.spawn(|| {
            LazyLock::force(&tracked);
            LazyLock::force(&ignored);
            history.main_branches().and(history.names_elsewhere()).and(history.committed()).is_ok()
        });
        let roots = boards.contested_folders();
        if !roots.is_empty() {
            let scope = Scope { roots, interest: &|_| Interest::Content };
            boards = boards.with_unread(&in_scope(request, source, &scope)?.0);
        }
        work(boards.with_tracked_files()?)
    });
    progress::stop();
    result
}

fn accept_file(request: &Request<'_>, source: &Source) -> Result<Option<File>> {
    let path = accepted::file::path();
    let Source::Index = source else { return Ok(read_early(request.repository, source, &path)) };
    let scope = Scope { roots: vec![path.clone()], interest: &|_| Interest::Content };
    Ok(in_scope(request, source, &scope)?.0.file(&path).cloned())
}

/// The boards of a commit that is yet to be merged into HEAD.
fn incoming(request: &Request<'_>, name: &str, places: &Places) -> Result<(ObjectId, Incoming)> {
    let repository = request.repository;
    let commit = repository.require_commit(name)?;
    let forks =
        repository.git.merge_bases(&["--all"], &[repository.require_commit("HEAD")?, commit])?;
    if forks.is_empty() {
        return Err(Error::refused(format!("HEAD and {name} have no commit in common"))
            .hint("in a shallow clone, `git fetch --unshallow` brings it"));
    }
    let mut shared = Vec::new();
    for &fork in &forks {
        let entries = repository.objects()?.tree_entries(fork, &places.folders())?;
        shared.extend(entries.into_iter().map(|entry| entry.path));
    }
    let added = Past::between(repository, &forks, commit)?.additions(&places.folders())?;
    let added = Vec::from_iter(added.into_iter().map(|(_, path)| path).collect::<BTreeSet<_>>());
    let (snapshot, _) = snapshot(request, &Source::Revision(commit.to_string()), places)?;
    let read =
        |Place { format, folder }| (format.read)(&folder, snapshot.clone()) as Box<dyn AnyBoard>;
    let boards = places.occupied(&snapshot).into_iter().map(read).collect();
    Ok((commit, Incoming { name: name.to_owned(), boards, forks, shared, added }))
}

fn merged_sides(request: &Request<'_>, places: &Places) -> Option<Vec<Snapshot>> {
    let side =
        |n| snapshot(request, &Source::Revision(format!("{}^{n}", request.tip())), places).ok();
    [2, 1].into_iter().map(|n| Some(side(n)?.0)).collect()
}

/// With the commit that it is of, if any.
fn snapshot(
    request: &Request<'_>,
    source: &Source,
    places: &Places,
) -> Result<(Snapshot, Option<ObjectId>)> {
    let scope = Scope { roots: places.roots(request), interest: &|path| places.interest(path) };
    if matches!(source, Source::Worktree) && !scope.roots.is_empty() {
        require_checked_out(request.repository, places)?;
    }
    in_scope(request, source, &scope)
}

fn in_scope(
    request: &Request<'_>,
    source: &Source,
    scope: &Scope<'_>,
) -> Result<(Snapshot, Option<ObjectId>)> {
    let repository = request.repository;
    Ok(match source {
        Source::Revision(name) if scope.roots.is_empty() => {
            (Snapshot::default(), Some(repository.require_commit(name)?))
        }
        _ if scope.roots.is_empty() => (Snapshot::default(), None),
        Source::Worktree => (load::worktree(repository.root()?, scope), None),
        Source::Index => (load::index(repository, scope, &request.blobs)?, None),
        Source::Revision(name) => {
            let commit = repository.require_commit(name)?;
            (load::commit(repository, commit, scope, &request.blobs)?, Some(commit))
        }
    })
}

/// Files outside a sparse checkout would look missing, and be "restored" as stubs.
fn require_checked_out(repository: &Repository, places: &Places) -> Result<()> {
    if !repository.git_dir.join("info/sparse-checkout").exists() {
        return Ok(());
    }
    let root = repository.root()?;
    let entries = repository.git.index_entries(&places.folders())?;
    let folders = places.likely_folders(entries.iter().map(|entry| &entry.path));
    for entry in entries {
        if entry.overlooked
            && !entry.path.on_disk(root).exists()
            && let Some(folder) = folders.iter().find(|folder| entry.path.is_within(folder))
        {
            let hint = format!(
                "`git sparse-checkout add {}` brings them in; `git medic check --rev HEAD` needs none",
                shell_word(folder.as_str())
            );
            return Err(Error::refused(format!(
                "the sparse checkout leaves out files of {folder}"
            ))
            .hint(hint));
        }
    }
    Ok(())
}
