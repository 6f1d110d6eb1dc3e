//! What other branches and worktrees have added, started or finished. Only the files that they changed are read.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use rayon::prelude::*;

use super::{BoardStatus, Collision, Elsewhere, Holder, Work};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::base::words::{count, fold};
use crate::engine::Request;
use crate::engine::boards::Loaded;
use crate::formats::FormatBoard;
use crate::git::{ObjectId, Repository, load};
use crate::model::snapshot::{Scope, Snapshot};
use crate::model::{AnyBoard, Item, Status};

/// Of those that have written to a board, the newest are read.
const MAX_PLACES: usize = 50;

#[derive(Default)]
pub struct Others {
    places: Vec<Place>,
    unread: usize,
}

struct Place {
    name: String,
    /// The newest commit that it shares with HEAD.
    fork: ObjectId,
    tree: Tree,
    /// The boards' files that it has written since.
    written: Vec<RepoPath>,
}

enum Tree {
    Commit(ObjectId),
    Worktree(PathBuf),
}

impl Others {
    pub fn find(request: &Request<'_>, folders: &[RepoPath]) -> Result<Self> {
        let (repository, git) = (request.repository, &request.repository.git);
        let mut refs = git.refs(&["--sort=-committerdate", "refs/heads", "refs/remotes"])?;
        let has_worktrees = repository.common_dir.join("worktrees").exists();
        if folders.is_empty() || (!has_worktrees && refs.iter().all(|(tip, _)| *tip == refs[0].0)) {
            return Ok(Self::default());
        }
        let Some(head) = repository.head()? else { return Ok(Self::default()) };
        let mut worktrees = if has_worktrees { repository.worktree_heads()? } else { Vec::new() };
        worktrees
            .retain(|(root, _)| repository.root().is_ok_and(|here| here != root) && root.exists());
        // A worktree stands for its branch, and a local branch for its copy on a remote.
        let mut seen: HashSet<_> = worktrees.iter().map(|(_, tip)| *tip).chain([head]).collect();
        let local: HashSet<_> = refs
            .iter()
            .filter(|(_, name)| name.starts_with("refs/heads/"))
            .map(|(tip, _)| *tip)
            .collect();
        refs.retain(|(tip, name)| {
            !name.ends_with("/HEAD")
                && (name.starts_with("refs/heads/") || !local.contains(tip))
                && seen.insert(*tip)
        });
        // What other branches have only inherited from the main one is reported as its work.
        if refs.len() > 1 {
            let main = repository.main_branches(request.settings.main_branch.as_deref())?;
            refs.sort_by_key(|(tip, _)| main.iter().all(|(_, other)| other != tip));
        }
        let forks = git.forks(head, &Vec::from_iter(seen))?;

        let (mut others, objects) = (Self::default(), repository.objects()?);
        for (root, tip) in worktrees {
            let (fork, other) = (forks.get(&tip).copied().unwrap_or(tip), Repository::at(&root)?);
            let changed = other.git.files_changed_since(fork, folders)?;
            let written = changed.into_iter().chain(other.git.untracked_files(folders)?).collect();
            let name = format!("worktree {}", root.file_name().unwrap_or_default().display());
            others.places.push(Place { name, fork, tree: Tree::Worktree(root), written });
        }
        for (tip, name) in refs {
            let Some(&fork) = forks.get(&tip) else { continue };
            let written = objects.written_since(fork, tip, folders)?;
            let name = format!("branch {}", name.splitn(3, '/').last().unwrap_or_default());
            others.places.extend((!written.is_empty()).then_some(Place {
                name,
                fork,
                tree: Tree::Commit(tip),
                written,
            }));
        }
        others.unread = others.places.len().saturating_sub(MAX_PLACES);
        others.places.truncate(MAX_PLACES);
        Ok(others)
    }

    pub fn compare(&self, request: &Request<'_>, ours: &Loaded, status: &mut BoardStatus) {
        let found: Vec<_> = self.places.par_iter().map(|place| place.news(request, ours)).collect();
        let mut reported = HashSet::new();
        let mut holders = BTreeMap::<_, (String, Vec<Holder>)>::new();
        for (place, news) in self.places.iter().zip(found) {
            let mut news = match news {
                Ok(news) => news,
                Err(error) => {
                    status.not_checked.push(format!("{}, as {}", place.name, error.message()));
                    continue;
                }
            };
            for (n, list) in
                [&mut news.added, &mut news.started, &mut news.finished].into_iter().enumerate()
            {
                list.retain(|work| {
                    reported.insert((n, work.key(), work.path.clone(), work.title.clone()))
                });
            }
            if news.added.len() + news.started.len() + news.finished.len() == 0 {
                continue;
            }
            let board = &*ours.board as &dyn AnyBoard;
            for work in news.added.iter().filter(|work| work.line.is_none()) {
                let Some(collection) =
                    board.collections.iter().find(|one| one.kind.name() == work.kind)
                else {
                    continue;
                };
                let here =
                    collection.group(&work.key().1).into_iter().flat_map(|group| group.items());
                let here = here
                    .filter(|item| item.part.is_none())
                    .map(|item| holder("here", Work::of(item)));
                let (_, all) = holders
                    .entry(work.key())
                    .or_insert_with(|| (work.name.clone(), here.collect()));
                if all
                    .iter()
                    .all(|known| known.path != work.path || fold(&known.title) != fold(&work.title))
                {
                    all.push(holder(&place.name, work.clone()));
                }
            }
            status.elsewhere.push(news);
        }
        let contested = holders.into_values().filter(|(_, holders)| holders.len() > 1);
        status.collisions = contested.map(|(name, holders)| Collision { name, holders }).collect();
        status.not_checked.extend((self.unread > 0).then(|| count(self.unread, "older branch")));
    }
}

fn holder(place: &str, Work { title, path, .. }: Work) -> Holder {
    Holder { place: place.into(), title, path }
}

impl Place {
    fn news(&self, request: &Request<'_>, ours: &Loaded) -> Result<Elsewhere> {
        let mut news = Elsewhere {
            place: self.name.clone(),
            added: Vec::new(),
            started: Vec::new(),
            finished: Vec::new(),
        };
        let (format, folder) = (ours.format, &ours.board.id.folder);
        // An item that is a folder is read whole.
        let record = |path: &RepoPath| {
            let name = format.record(folder, path).map(|(_, name)| name);
            path.with_ancestors()
                .find(|part| Some(part.file_name()) == name)
                .unwrap_or_else(|| path.clone())
        };
        let roots = BTreeSet::from_iter(
            self.written
                .iter()
                .filter(|path| path.is_within(folder) && path.has_extension("md"))
                .map(record),
        );
        if roots.is_empty() {
            return Ok(news);
        }
        let scope = Scope {
            roots: Vec::from_iter(roots),
            interest: &|path| (format.interest)(folder, path),
        };
        let at = |commit| load::commit(request.repository, commit, &scope, &request.blobs);
        let read = |part: Snapshot| -> Box<dyn FormatBoard> {
            let settings =
                ours.board.settings().map(|(path, file)| (path.clone(), Some(file.clone())));
            (format.read)(folder, part.with(settings))
        };
        let before = read(at(self.fork)?);
        let after = read(match &self.tree {
            Tree::Commit(tip) => at(*tip)?,
            Tree::Worktree(root) => load::worktree(root, &scope),
        });
        let new_folders: Vec<_> = after
            .items()
            .filter(|item| item.folder.is_some() && twin(&*ours.board, item).is_none())
            .map(|item| item.home())
            .collect();
        for item in after.items().filter(|item| item.is_readable) {
            let (old, own) = (twin(&*before, item), twin(&*ours.board, item));
            let is_news = |has: fn(&Item) -> bool| {
                has(item)
                    && !old.is_some_and(has)
                    && own.is_some_and(|own| own.is_open() && !has(own))
            };
            if is_news(|item| item.status() == Some(Status::Completed)) {
                news.finished.push(Work::of(item));
            } else if is_news(|item| item.is_open() && item.status() != Some(Status::Pending)) {
                news.started.push(Work::of(item));
            } else if old.is_none() && own.is_none() && !self.had(request, ours, item)
                // The tasks of a new feature come with it.
                && (item.folder.is_some() || !new_folders.iter().any(|folder| item.path.is_within(folder)))
            {
                news.added.push(Work::of(item));
            }
        }
        news.added.sort_by_cached_key(Work::key);
        Ok(news)
    }

    /// Whether the fork had the record under another name, or this board has it under another id or in its archive.
    fn had(&self, request: &Request<'_>, ours: &Loaded, item: &Item) -> bool {
        let Some(collection) = ours.board.collection(item.kind).filter(|_| item.part.is_none())
        else {
            return false;
        };
        let was_there = |own: &Item| {
            let entry = |commit| {
                request
                    .repository
                    .objects()
                    .and_then(|all| all.entry(commit, own.home().as_str()))
                    .is_ok_and(|found| found.is_some())
            };
            entry(self.fork)
                && !match &self.tree {
                    Tree::Commit(tip) => entry(*tip),
                    Tree::Worktree(root) => own.home().on_disk(root).exists(),
                }
        };
        collection
            .items
            .iter()
            .chain(&collection.archived)
            .any(|own| own.title == item.title && is_same(own, item))
            || collection.group(&item.id).is_some_and(|group| group.items().any(was_there))
    }
}

/// The same item on another version of the board.
fn twin<'b>(board: &'b dyn AnyBoard, item: &Item) -> Option<&'b Item> {
    let mut holders = board.collection(item.kind)?.group(&item.id)?.items();
    holders.find(|other| {
        other.home() == item.home()
            || other.part.is_some() != item.part.is_some()
            || (item.part.is_none() && is_same(other, item))
    })
}

fn is_same(one: &Item, other: &Item) -> bool {
    match (&one.folder, &other.folder) {
        (Some(one), Some(other)) => one.key == other.key,
        _ => one
            .title
            .as_deref()
            .zip(other.title.as_deref())
            .is_some_and(|(one, other)| fold(one) == fold(other)),
    }
}
