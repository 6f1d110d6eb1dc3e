//! Finds boards by the files that mark them: for a glob, for a hint, and for a board that has moved.

use std::collections::BTreeSet;

use globset::GlobBuilder;

use super::places::read_early;
use super::{Request, Source};
use crate::base::error::{Context, Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::{count, shell_word};
use crate::formats::FORMATS;

/// More boards than this are counted, and not listed.
const LISTED: usize = 10;

pub fn is_glob(pattern: &RepoPath) -> bool {
    pattern.as_str().contains(['*', '?', '[', '{'])
}

impl Request<'_> {
    /// For a path outside the examined boards, which would otherwise pass unseen.
    pub fn require_on_no_board(&self, path: &RepoPath) -> Result<()> {
        let boards = Markers::of(self, &self.source)?.boards();
        let Some(board) =
            boards.iter().find(|board| path.is_within(board) || board.is_within(path))
        else {
            return Ok(());
        };
        let option = board.seen_from(&self.repository.current_folder());
        Err(Error::usage(format!(
            "the board {board}/ was not examined, so {path} cannot be judged"
        ))
        .hint(format!("`--board {}` examines it", shell_word(&option))))
    }
}

/// The files of one source that mark a board.
pub struct Markers<'a> {
    request: &'a Request<'a>,
    source: &'a Source,
    files: BTreeSet<RepoPath>,
}

impl<'a> Markers<'a> {
    /// In a worktree, those that git does not ignore.
    pub fn of(request: &'a Request<'a>, source: &'a Source) -> Result<Self> {
        let repository = request.repository;
        let entries = match source {
            Source::Revision(name) => {
                repository.objects()?.tree_entries(repository.require_commit(name)?, &[])?
            }
            _ => repository.git.index_entries(&[])?,
        };
        let mut files: BTreeSet<_> = entries.into_iter().map(|entry| entry.path).collect();
        files.retain(is_marker);
        if let Source::Worktree = source {
            let root = repository.root()?;
            files.retain(|path| path.on_disk(root).exists());
            files.extend(repository.git.untracked_files(&[])?.into_iter().filter(is_marker));
        }
        Ok(Self { request, source, files })
    }

    /// The boards in their projects' usual folders, at any depth.
    pub fn boards(&self) -> BTreeSet<RepoPath> {
        let read = |path: &RepoPath| {
            self.files
                .contains(path)
                .then(|| read_early(self.request.repository, self.source, path))?
        };
        let mut boards = BTreeSet::new();
        for file in &self.files {
            for format in FORMATS {
                let Some(folder) = format.marked_by(file) else { continue };
                if format.usual_folders(&folder.parent(), &read).contains(&folder) {
                    boards.insert(folder.clone());
                } else if (format.roots)(&folder.join("_")).contains(file) {
                    // A config beside the board, which may name its folder.
                    let usual = format.usual_folders(&folder, &read);
                    let named = usual.get(format.usual_folders(&folder, &|_| None).len());
                    boards.extend(named.or(usual.first()).cloned());
                }
            }
        }
        boards
    }

    /// The boards that the glob matches, and those of the projects that it matches.
    pub fn matching(&self, pattern: &RepoPath) -> Result<BTreeSet<RepoPath>> {
        let glob = GlobBuilder::new(pattern.as_str()).literal_separator(true).build();
        let glob =
            glob.invalid(format_args!("`{pattern}` is no pattern for a board"))?.compile_matcher();
        let is_match = |folder: &RepoPath| folder == pattern || glob.is_match(folder.as_str());
        let mut boards = self.boards();
        boards.retain(|board| is_match(board) || is_match(&board.parent()));
        // A folder of any name counts if the glob spells that name out.
        let marked = self.files.iter().filter_map(marked_by);
        boards.extend(
            marked.filter(|folder| folder.file_name() == pattern.file_name() && is_match(folder)),
        );
        Ok(boards)
    }

    /// The folders that are marked here and no longer in `later`.
    pub fn vacated_in(&self, later: &Markers<'_>) -> Vec<RepoPath> {
        let [before, now] = [(&self.files, self.boards()), (&later.files, later.boards())].map(
            |(files, boards)| BTreeSet::from_iter(files.iter().filter_map(marked_by).chain(boards)),
        );
        // A project's folder or a board's own subfolder may have such a file too.
        let gone: Vec<_> = before
            .difference(&now)
            .filter(|folder| **folder != RepoPath::root())
            .cloned()
            .collect();
        let boards = self.boards();
        let is_kin = |folder: &RepoPath| {
            boards.iter().any(|board| folder.below(board).or(board.below(folder)).is_some())
        };
        gone.into_iter().filter(|folder| boards.contains(folder) || !is_kin(folder)).collect()
    }

    /// Lists the boards that were not asked for, since many are templates or fixtures.
    pub fn offer(&self, error: Error) -> Error {
        let boards = self.boards();
        let Some(first) = boards.first() else { return error };
        let select = |board: &RepoPath| {
            format!("git config --add medic.board {}", shell_word(board.as_str()))
        };
        let mut lines: Vec<_> = boards.iter().take(LISTED).map(select).collect();
        if boards.len() > LISTED {
            lines.push(format!("and {} more", boards.len() - LISTED));
        }
        let here = self.request.repository.current_folder();
        error.details(lines).hint(format!(
            "the repository has {} elsewhere; each line above selects one, and `git medic --board {}` does so once",
            count(boards.len(), "board"),
            shell_word(&first.seen_from(&here))
        ))
    }
}

fn marked_by(file: &RepoPath) -> Option<RepoPath> {
    FORMATS.iter().find_map(|format| format.marked_by(file))
}

fn is_marker(file: &RepoPath) -> bool {
    marked_by(file).is_some()
}
