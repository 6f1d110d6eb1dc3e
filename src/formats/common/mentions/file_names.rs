//! The names of records' files, in paths and links and on their own.

use percent_encoding::percent_decode_str;

use super::Grammar;
use crate::base::path::RepoPath;
use crate::model::numbering::FileName;
use crate::model::{Board, Item};
use crate::syntax::markdown::Line;
use crate::syntax::path_starts::Starts;

/// No path to a record is longer.
const MAX_FOLDER: usize = 300;

pub struct Search<'a, G> {
    pub grammar: &'a G,
    pub board: &'a dyn Board,
    /// The file that is searched.
    pub path: &'a RepoPath,
    pub is_inside: bool,
    pub starts: Starts<'a>,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_')
}

impl<G: Grammar> Search<'_, G> {
    pub fn in_line(&self, line: Line<'_>) -> Vec<FileName> {
        let mut names = Vec::new();
        for (at, c) in line.text.char_indices() {
            let (before, rest) = line.text.split_at(at);
            if !c.is_ascii_alphabetic() || before.ends_with(is_in_name) {
                continue;
            }
            let Some(spelled) = self.grammar.in_file_name(rest) else { continue };
            let Some(group) = self.grammar.collection().group(&spelled.id) else { continue };
            let folder = folder_before(before);
            let mut items: Vec<_> = group.items().filter(|item| has_name(rest, item)).collect();
            let mut is_doubtful = folder.contains(':');
            if items.is_empty() {
                items = group
                    .items()
                    .filter(|item| has_stem(rest, item, spelled.digits.end()))
                    .collect();
                // Branches and folders are named after records too.
                is_doubtful = !self.is_inside
                    || !folder.is_empty()
                    || before
                        [before.floor_char_boundary(before.len().saturating_sub(MAX_FOLDER))..]
                        .to_lowercase()
                        .contains("branch");
            }
            let Some(first) = items.first() else { continue };
            let files = match self.existing(&folder, first.path.file_name()) {
                Some(file) => vec![file],
                None => {
                    is_doubtful |= !self.is_outdated(&folder);
                    items.iter().map(|item| item.path.clone()).collect()
                }
            };
            let start = line.start + at;
            is_doubtful |= files.len() > 1 || self.starts.may_be_foreign(start);
            names.extend(files.into_iter().map(|file| FileName {
                file,
                id: spelled.id.clone(),
                digits: start + spelled.digits.start..start + spelled.digits.end(),
                line: line.number,
                is_doubtful,
            }));
        }
        names
    }

    /// The file that the path leads to. It may be an archived namesake, or another board's.
    fn existing(&self, folder: &str, name: &str) -> Option<RepoPath> {
        self.readings(&format!("{folder}{name}"))
            .into_iter()
            .find(|path| self.board.snapshot().file(path).is_some())
    }

    /// Whether a path that leads nowhere names a folder in which the record may once have been.
    fn is_outdated(&self, folder: &str) -> bool {
        let own = &self.grammar.collection().folder;
        let is_own = |path: &RepoPath| {
            path == own || (path.is_within(own) && self.board.snapshot().exists(path))
        };
        folder.is_empty() || self.readings(folder).iter().any(is_own)
    }

    fn readings(&self, written: &str) -> Vec<RepoPath> {
        let board = &self.board.id().folder;
        let bases = [self.path.parent(), RepoPath::root(), board.parent(), board.clone()];
        bases.iter().filter_map(|base| base.resolve(written)).collect()
    }
}

/// The folders that are written in front of a name, with their last slash.
fn folder_before(before: &str) -> String {
    if !before.ends_with(['/', '\\']) {
        return String::new();
    }
    let is_in_path = |c: &char| is_in_name(*c) || matches!(c, '/' | '\\' | '.' | '~' | '%' | ':');
    let length: usize =
        before.chars().rev().take(MAX_FOLDER).take_while(is_in_path).map(char::len_utf8).sum();
    percent_decode_str(&before[before.len() - length..]).decode_utf8_lossy().replace('\\', "/")
}

fn has_name(written: &str, item: &Item) -> bool {
    let after = after_name(written, item.path.file_name());
    after.is_some_and(|after| !after.trim_start_matches('.').starts_with(is_in_name))
}

/// A name without its extension counts only if it says more than the id, which ends at `id_end`.
fn has_stem(written: &str, item: &Item, id_end: usize) -> bool {
    let stem = item.path.file_stem();
    let Some(after) = after_name(written, stem) else { return false };
    let signs: &[char] = if stem.contains(' ') { &['.', ' '] } else { &['.'] };
    let next = after.strip_prefix(signs).unwrap_or(after);
    stem.len() > id_end && !next.starts_with(is_in_name) && !after.starts_with('/')
}

/// What follows `name`, any byte of which may be percent-encoded or have a backslash before it.
fn after_name<'a>(written: &'a str, name: &str) -> Option<&'a str> {
    let mut rest = written.as_bytes();
    for byte in name.bytes() {
        rest = match rest {
            [b'%', high, low, after @ ..] if hex::decode([*high, *low]) == Ok(vec![byte]) => after,
            [first, after @ ..] if *first == byte => after,
            [b'\\', first, after @ ..] if *first == byte => after,
            _ => return None,
        };
    }
    written.get(written.len() - rest.len()..)
}
