//! The folders in which a board may be, the files to load for them, and which format each has.

use std::collections::BTreeSet;

use super::discovery::{Markers, is_glob};
use super::{Request, Source};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::formats::{self, FORMATS, FormatSpec};
use crate::git::{Repository, load, parse_id};
use crate::model::snapshot::{File, Interest, Snapshot};
use crate::rules::{Need, Purpose};

/// A folder, and a format that it may have.
#[derive(Clone)]
pub struct Place {
    pub format: &'static FormatSpec,
    pub folder: RepoPath,
}

pub struct Places {
    all: Vec<Place>,
    /// Each folder or glob that the user named, with the folders that it stands for.
    named: Vec<(RepoPath, Vec<RepoPath>)>,
    /// The format whose files lie all over the repository, and where they are looked for.
    scattered: Option<(&'static FormatSpec, Vec<RepoPath>)>,
}

impl Places {
    /// The named folders in any format, or else each format's usual ones from the root down to where
    /// the command was started.
    pub fn of(request: &Request<'_>, source: &Source) -> Result<Self> {
        let patterns = request.named_boards();
        let markers =
            patterns.iter().any(is_glob).then(|| Markers::of(request, source)).transpose()?;
        let mut named = Vec::new();
        for pattern in patterns {
            let folders = match &markers {
                Some(markers) if is_glob(pattern) => {
                    markers.matching(pattern)?.into_iter().collect()
                }
                _ => with_usual_folders(request, source, pattern),
            };
            named.push((pattern.clone(), folders));
        }
        let mut projects = Vec::from_iter(patterns.is_empty().then(RepoPath::root));
        if request.boards.is_empty() {
            projects.extend(request.start.iter().flat_map(RepoPath::with_ancestors));
        }

        let mut all = Vec::new();
        for folder in named.iter().flat_map(|(_, folders)| folders).chain(&request.former_boards) {
            let formats = FORMATS.iter().filter(|format| !format.is_scattered());
            all.extend(formats.map(|&format| Place { format, folder: folder.clone() }));
        }
        for project in &projects {
            for &format in FORMATS {
                let usual = format
                    .usual_folders(project, &|path| read_early(request.repository, source, path));
                all.extend(usual.into_iter().map(|folder| Place { format, folder }));
            }
        }
        let has_root = patterns.is_empty() || patterns.contains(&RepoPath::root());
        let format = FORMATS.iter().copied().find(|format| format.is_scattered() && has_root);
        let scattered = format.map(|format| (format, scattered_roots(request, source, format)));
        Ok(Self { all, named, scattered })
    }

    /// Each once, in the order in which boards are listed.
    pub fn folders(&self) -> Vec<RepoPath> {
        let mut folders = Vec::new();
        for place in &self.all {
            if !folders.contains(&place.folder) {
                folders.push(place.folder.clone());
            }
        }
        folders
    }

    /// The same, without those of auxiliary boards.
    pub fn main_folders(&self) -> Vec<RepoPath> {
        let mut folders = self.folders();
        folders.retain(|folder| {
            self.all.iter().any(|place| place.folder == *folder && !place.format.is_auxiliary)
        });
        folders
    }

    /// What the user named that leads to none of these `boards`.
    pub fn unmatched(&self, boards: &[RepoPath]) -> Vec<RepoPath> {
        let idle = self.named.iter().filter(|(pattern, folders)| {
            !boards.contains(pattern) && !folders.iter().any(|one| boards.contains(one))
        });
        idle.map(|(pattern, _)| pattern.clone()).collect()
    }

    /// Everything that the readers need, and the rules that run.
    pub fn roots(&self, request: &Request<'_>) -> Vec<RepoPath> {
        self.roots_with(request, |_| true)
    }

    /// Those whose change is worth an examination. A README is not, in every project that might have a board.
    pub fn watched(&self, request: &Request<'_>) -> Vec<RepoPath> {
        self.roots_with(request, |format| !format.has_common_name)
    }

    fn roots_with(
        &self,
        request: &Request<'_>,
        reads_beside: fn(&FormatSpec) -> bool,
    ) -> Vec<RepoPath> {
        let mut roots = BTreeSet::from_iter(self.scattered_roots().iter().cloned());
        for Place { format, folder } in &self.all {
            roots.extend((format.roots)(folder));
            let mut beside = request.also_reads.to_vec();
            let rules = request.rules().filter(|_| reads_beside(format));
            for rule in rules.filter_map(|rule| request.version(format, rule)) {
                for need in rule.needs() {
                    if let Need::Reads(names) | Need::Edits(names) = need {
                        beside.extend_from_slice(names);
                    }
                }
            }
            roots.extend(beside.into_iter().map(|name| folder.parent().join(name)));
        }
        roots.into_iter().collect()
    }

    pub fn scattered_roots(&self) -> &[RepoPath] {
        self.scattered.as_ref().map_or(&[], |(_, roots)| roots)
    }

    pub fn interest(&self, path: &RepoPath) -> Interest {
        if self.scattered.as_ref().is_some_and(|(format, _)| {
            (format.interest)(&RepoPath::root(), path) == Interest::Content
        }) {
            return Interest::Content;
        }
        let is_inside = |place: &Place| path.is_within(&place.folder);
        let has_owner = self.all.iter().any(is_inside);
        if has_owner && formats::is_report(path) {
            return Interest::None;
        }
        let concerned = self.all.iter().filter(|place| !has_owner || is_inside(place));
        concerned
            .map(|place| (place.format.interest)(&place.folder, path))
            .max()
            .unwrap_or(Interest::None)
    }

    /// The places that hold a board, each with the format whose claim on it is the strongest.
    pub fn occupied(&self, snapshot: &Snapshot) -> Vec<Place> {
        let mut occupied = Vec::new();
        for folder in self.folders().into_iter().filter(|folder| snapshot.exists(folder)) {
            let claims = FORMATS
                .iter()
                .filter(|format| !format.is_scattered())
                .filter_map(|format| Some(((format.claim)(&folder, snapshot)?, format.name)));
            let name = claims.max_by_key(|(claim, _)| *claim).map(|(_, name)| name);
            for &Place { format, .. } in self.all.iter().filter(|place| place.folder == folder) {
                if name.is_some_and(|name| name != format.name) {
                    continue;
                }
                for folder in name
                    .map(|_| folder.clone())
                    .into_iter()
                    .chain(format.boards_within(&folder, snapshot))
                {
                    if occupied.iter().all(|known: &Place| known.folder != folder) {
                        occupied.push(Place { format, folder });
                    }
                }
            }
        }
        if occupied.iter().all(|place| place.format.is_auxiliary) {
            occupied.splice(
                ..0,
                self.all
                    .iter()
                    .rfind(|place| (place.format.is_promised)(&place.folder, snapshot))
                    .cloned(),
            );
        }
        let scattered =
            self.scattered.as_ref().map(|&(format, _)| Place { format, folder: RepoPath::root() });
        occupied.extend(
            scattered.filter(|place| (place.format.claim)(&place.folder, snapshot).is_some()),
        );
        occupied
    }

    /// The board's folder and the item, such as `task 3`, that a file stands for, and that item's name.
    pub fn record<'p>(&self, path: &'p RepoPath) -> Option<((RepoPath, String), &'p str)> {
        if !path.has_extension("md") || formats::is_report(path) {
            return None;
        }
        self.all.iter().filter(|place| path.is_within(&place.folder)).find_map(|place| {
            let (key, name) = place.format.record(&place.folder, path)?;
            Some(((place.folder.clone(), key), name))
        })
    }

    /// The folders that would be taken for a board if these files were all there.
    pub fn likely_folders<'p>(
        &self,
        files: impl Iterator<Item = &'p RepoPath> + Clone,
    ) -> Vec<RepoPath> {
        let is_likely = |Place { format, folder }: &&Place| {
            !format.has_common_name
                || files.clone().any(|file| format.marked_by(file).as_ref() == Some(folder))
        };
        self.all.iter().filter(is_likely).map(|place| place.folder.clone()).collect()
    }

    /// Wherever a board's files may have lived, the `occupied` places first.
    pub fn in_history(&self, occupied: &[Place]) -> Vec<Place> {
        let mut places =
            Vec::from_iter(occupied.iter().filter(|place| !place.format.is_scattered()).cloned());
        for place @ &Place { format, .. } in &self.all {
            let names = format
                .former_folders
                .iter()
                .chain(format.folders.iter().filter(|_| !format.former_folders.is_empty()));
            let former = names.map(|name| place.folder.parent().join(name));
            places.extend(former.map(|folder| Place { format, folder }).chain([place.clone()]));
        }
        places
    }
}

/// The format's usual places. Its files in subfolders are looked for only if the root has one, and never in a hook.
fn scattered_roots(request: &Request<'_>, source: &Source, format: &FormatSpec) -> Vec<RepoPath> {
    let (repository, mut roots) = (request.repository, (format.roots)(&RepoPath::root()));
    let is_at_root = |name: &&'static str| {
        read_early(repository, source, &RepoPath::root().join(name)).is_some()
    };
    if request.purpose == Purpose::Hook {
        roots.extend(
            request
                .focus
                .iter()
                .filter(|path| format.scattered_names.contains(&path.file_name()))
                .cloned(),
        );
    } else if format.scattered_names.iter().any(is_at_root) {
        let entries = match source {
            Source::Revision(name) => repository
                .require_commit(name)
                .and_then(|commit| repository.objects()?.tree_entries(commit, &[])),
            _ => repository.git.index_entries(&[]),
        };
        let paths = entries.into_iter().flatten().map(|entry| entry.path);
        roots.extend(paths.filter(|path| format.scattered_names.contains(&path.file_name())));
    }
    roots
}

/// A named folder, and where it would keep a board if it were a project's.
fn with_usual_folders(request: &Request<'_>, source: &Source, folder: &RepoPath) -> Vec<RepoPath> {
    let usual = |project: &RepoPath| -> Vec<_> {
        let read = |path: &RepoPath| read_early(request.repository, source, path);
        FORMATS.iter().flat_map(|format| format.usual_folders(project, &read)).collect()
    };
    if *folder == RepoPath::root() {
        usual(folder)
    } else if usual(&folder.parent()).contains(folder) {
        vec![folder.clone()]
    } else {
        [vec![folder.clone()], usual(folder)].concat()
    }
}

/// A file that decides what the snapshot holds, and so is read before it.
pub(super) fn read_early(
    repository: &Repository,
    source: &Source,
    path: &RepoPath,
) -> Option<File> {
    if let Source::Revision(name) = source {
        let objects = repository.objects().ok()?;
        let commit = parse_id(name).ok().or_else(|| repository.commit(name).ok()?)?;
        let blob = objects.entry(commit, path.as_str()).ok()??;
        return Some(File::from_bytes(objects.read(blob).ok()?));
    }
    let file = path.on_disk(repository.root().ok()?);
    file.symlink_metadata().ok()?.is_file().then(|| load::read_file(&file))
}
