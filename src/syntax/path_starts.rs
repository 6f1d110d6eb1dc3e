//! Whether a path in a script or a program starts in this repository.
//!
//! After `cd ../other`, or in `other + "/specs"`, a path that looks like ours is someone else's.

use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;

use super::{markdown, wording};
use crate::base::words::fold;

/// No path is longer, with what it is joined to.
const MAX_PATH: usize = 400;
/// The variables that stand for this repository's root, folded.
const ROOT_NAMES: &str = "root rootdir rootpath repo reporoot repodir gitroot projectroot projectdir \
    projectpath claudeprojectdir ciprojectdir githubworkspace workspacefolder workspaceroot pwd curdir";
/// The last words of the ways in which a program finds its own place, folded.
const OWN_PLACES: &str = "toplevel dirname bashsource scriptdir psscriptroot oldpwd workspace cwd \
    getcwd file parent parents cargomanifestdir";

/// A command that changes the folder, and its argument.
static CHANGE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let command = r"(?:cd|pushd|Set-Location|working-directory:|-C)[ \t]|chdir\(|popd\b";
    Regex::new(&format!(r"(?:^|[^\w/-])({command})([^;&|>`#]*)")).ok()
});

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Folder {
    Root,
    /// It may be a submodule or a clone.
    Below,
    Outside,
}

pub struct Starts<'a> {
    source: &'a str,
    /// The offsets at which the working folder changes.
    changes: OnceCell<Vec<(usize, Folder)>>,
}

pub fn is_root_variable(name: &str) -> bool {
    wording::is_in(ROOT_NAMES, &fold(name))
}

impl<'a> Starts<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, changes: OnceCell::new() }
    }

    /// For the path that goes on at `at`.
    pub fn may_be_foreign(&self, at: usize) -> bool {
        let before = &self.source[self.source.floor_char_boundary(at.saturating_sub(MAX_PATH))..at];
        let before = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let head = before.trim_end_matches(|c: char| c.is_alphanumeric() || "-_./\\".contains(c));
        let path = &before[head.len()..];
        if let Some(base) = base_of(head, path) {
            return !is_this_repository(base);
        }
        if path.starts_with(['/', '\\']) || head.ends_with(['$', '%']) {
            return false;
        }
        let changes = self.changes.get_or_init(|| changes(self.source));
        match changes[..changes.partition_point(|(from, _)| *from <= at)].last() {
            Some((_, Folder::Outside)) => true,
            Some((_, Folder::Below)) => !path.starts_with(".."),
            _ => false,
        }
    }
}

/// The expression that `path` is joined to, if `head` ends with one.
fn base_of<'h>(head: &'h str, path: &str) -> Option<&'h str> {
    let last = head.chars().next_back()?;
    if !matches!(last, '"' | '\'') || head.matches(last).count().is_multiple_of(2) {
        return (path.starts_with(['/', '\\']) && "\"')}".contains(last)).then_some(head);
    }
    let code = head[..head.len() - 1].trim_end();
    let calls = ["join(", "Join(", "joinpath(", "resolve(", "Combine(", "Path("];
    if let Some(earlier) = code.strip_suffix(',') {
        return calls.iter().any(|call| earlier.contains(call)).then_some(earlier);
    }
    if let Some(receiver) = calls.iter().find_map(|call| code.strip_suffix(call)?.strip_suffix('.'))
    {
        // `path.join` and `filepath.Join` have no base of their own.
        return (!receiver.ends_with("path")).then_some(receiver);
    }
    code.strip_suffix(['+', '/']).or_else(|| code.strip_suffix(" ."))
}

/// By its last word: `$(dirname "$0")/..` is, and `$ROOT/../other` is not.
fn is_this_repository(expression: &str) -> bool {
    let mut words = expression.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    match words.find(|word| word.contains(char::is_alphabetic)) {
        Some(word) => is_root_variable(word) || wording::is_in(OWN_PLACES, &fold(word)),
        None => !expression.contains(['$', '~']),
    }
}

/// A change lasts to the end of its block of code, and one into a subfolder to a blank line.
fn changes(source: &str) -> Vec<(usize, Folder)> {
    let (mut changes, mut folder) = (Vec::new(), Folder::Root);
    let Some(pattern) = &*CHANGE else { return changes };
    for line in markdown::lines(source, 0) {
        let is_fence = ["```", "~~~"].iter().any(|mark| line.text.trim_start().starts_with(mark));
        if is_fence || (line.is_blank() && folder == Folder::Below) {
            folder = Folder::Root;
        }
        if changes.last().is_some_and(|(_, last)| *last != folder) {
            changes.push((line.start, folder));
        }
        let (mut on_line, mut scanned, mut is_local) = (folder, 0, false);
        for found in pattern.captures_iter(line.text) {
            let Some((command, argument)) = found.get(1).zip(found.get(2)) else { continue };
            let is_option = command.as_str().starts_with('-');
            let mut target = argument.as_str().trim();
            if is_option {
                target = target.split(' ').next().unwrap_or_default();
            }
            on_line = on_line.changed_to(target);
            let end = argument.end() - argument.as_str().trim_start().len() + target.len();
            changes.push((line.start + end, on_line));
            // In a subshell, a string or a sentence, it ends with the line.
            is_local |= is_option || line.text[scanned..command.start()].contains(['(', '"', '`']);
            scanned = argument.end();
            if !is_local {
                folder = on_line;
            }
        }
    }
    changes
}

impl Folder {
    fn changed_to(self, target: &str) -> Self {
        let target = target.trim_start_matches(['"', '\'']);
        let is_far = target.starts_with(['/', '~', '$', '%', '<'])
            || target.contains("..")
            || target.contains(':');
        if is_this_repository(target) {
            Self::Root
        } else {
            self.max(if is_far { Self::Outside } else { Self::Below })
        }
    }
}
