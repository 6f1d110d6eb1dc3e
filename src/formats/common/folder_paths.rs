//! The places in a text that name an item's folder.

use std::collections::BTreeSet;

use crate::base::path::RepoPath;
use crate::model::numbering::{FileName, NameParts};
use crate::model::snapshot::Snapshot;
use crate::model::{Collection, Item};
use crate::syntax::Document;
use crate::syntax::markdown::{self, Line};

/// No path is longer.
const MAX_PATH: usize = 400;
/// A file says within this many lines where it lies.
const OPENING_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Here,
    /// To a namesake.
    Elsewhere,
    Unknown,
}

/// Tells which paths in one file lead into the folder `parent`.
pub struct Paths<'a> {
    pub snapshot: &'a Snapshot,
    pub parent: &'a RepoPath,
    pub file: &'a RepoPath,
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

/// The part of a path that ends `text`, with forward slashes.
pub fn way_in(text: &str) -> String {
    if !text.ends_with(['/', '\\']) {
        return String::new();
    }
    let text = &text[text.floor_char_boundary(text.len().saturating_sub(MAX_PATH))..];
    let way = text.rsplit(|c: char| !is_in_name(c) && !"/\\.:~$}%".contains(c)).next();
    way.unwrap_or_default().replace("\\\\", "/").replace('\\', "/")
}

impl Paths<'_> {
    /// Where `name` lies when `way` stands before it. A path may start at any folder above its file.
    pub fn lead(&self, way: &str, name: &str) -> Lead {
        if way.contains("://") && !way.starts_with("file:") {
            return Lead::Unknown;
        }
        let bases: Vec<_> = [RepoPath::root()].into_iter().chain(self.file.ancestors()).collect();
        let targets: Vec<_> =
            bases.iter().rev().filter_map(|base| base.resolve(&format!("{way}{name}"))).collect();
        let is_ours = |target: &RepoPath| target.parent() == *self.parent;
        if let Some(target) = targets.iter().find(|target| self.snapshot.exists(target)) {
            return if is_ours(target) { Lead::Here } else { Lead::Elsewhere };
        }
        let Some(start) =
            way.strip_suffix('/').and_then(|way| way.strip_suffix(self.parent.as_str()))
        else {
            return if targets.iter().any(is_ours) { Lead::Here } else { Lead::Unknown };
        };
        let is_miscounted = start.chars().all(|c| matches!(c, '.' | '/'));
        let is_rooted =
            self.project_in(way).is_some() && self.is_this_project(way, name) != Some(false);
        if is_rooted || is_miscounted || targets.iter().any(is_ours) {
            Lead::Here
        } else {
            Lead::Unknown
        }
    }

    /// The project's folder in a machine's whole path, as agents write it, or the variable that scripts use.
    pub fn project_in(&self, way: &str) -> Option<String> {
        let start = way.strip_suffix('/')?.strip_suffix(self.parent.as_str())?;
        let is_absolute = start.starts_with(['/', '~']) || start.contains([':', '$', '}', '%']);
        let project = start.strip_suffix(['/', ':'])?.rsplit('/').next()?;
        (is_absolute && !project.is_empty()).then(|| project.to_lowercase())
    }

    /// Whether a whole path starts in the project where the files of the folder `name` say that they
    /// lie. `None` if they name none, or several.
    pub fn is_this_project(&self, way: &str, name: &str) -> Option<bool> {
        let project = self.project_in(way).filter(|project| !project.contains(['$', '}', '%']))?;
        let slug = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let folder = self.parent.child(name).ok()?;
        let mut own = BTreeSet::new();
        for document in self.snapshot.below(&folder).filter_map(|(_, file)| file.document()) {
            for line in document.source().lines().take(OPENING_LINES) {
                // What is quoted there is the user's request, which may name any project.
                let line = line.split('"').next().unwrap_or_default();
                for (at, _) in line.match_indices(slug) {
                    let before =
                        line[..at].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
                    own.extend(self.project_in(&way_in(before)));
                }
            }
        }
        match (own.len(), own.contains(&project)) {
            (0, _) | (2.., true) => None,
            (_, is_own) => Some(is_own),
        }
    }

    /// Each place that names one of the folders. `parts` reads the name that a text starts with.
    pub fn names(
        &self,
        collection: &Collection,
        document: &Document,
        parts: fn(&str) -> Option<NameParts<'_>>,
    ) -> Vec<FileName> {
        let mut names = Vec::new();
        for line in markdown::lines(document.source(), 0) {
            for (at, c) in line.text.char_indices() {
                let (before, rest) = line.text.split_at(at);
                if !(c.is_ascii_digit() || c.is_ascii_uppercase())
                    || before.ends_with(|c| is_in_name(c) || c == '.')
                {
                    continue;
                }
                let Some(parts) = parts(rest) else { continue };
                let holders =
                    collection.group(&parts.id).into_iter().flat_map(|group| group.items());
                let named = holders.filter(|item| {
                    item.folder.is_some() && starts_with_name(rest, item.home().file_name())
                });
                let Some(item) = named.max_by_key(|item| item.home().as_str().len()) else {
                    continue;
                };
                let Some(is_doubtful) = self.is_doubtful(line, at, item) else { continue };
                let end = line.start + line.text.len() - parts.slug.len();
                names.push(FileName {
                    file: item.path.clone(),
                    id: parts.id,
                    digits: end - parts.digits.len()..end,
                    line: line.number,
                    is_doubtful,
                });
            }
        }
        names
    }

    /// `None` where the name is that of something else.
    fn is_doubtful(&self, line: Line<'_>, at: usize, item: &Item) -> Option<bool> {
        let name = item.home().file_name();
        let (before, after) = (&line.text[..at], &line.text[at + name.len()..]);
        let (way, goes_on) = (way_in(before), after.starts_with(['/', '\\']));
        if way.is_empty() && !goes_on && !before.ends_with("](") {
            let target = after
                .trim_start_matches(['`', '*'])
                .strip_prefix("](")
                .and_then(|rest| rest.split(')').next());
            let is_label = target
                .and_then(|target| target.split_once(name))
                .is_some_and(|(way, _)| self.lead(way, name) == Lead::Here);
            return (!names_branch(before)).then_some(!is_label);
        }
        match self.lead(&way, name) {
            Lead::Here => Some(false),
            Lead::Elsewhere => None,
            Lead::Unknown if !goes_on && names_branch(before) => None,
            // Among the board's files, and in a drawing of the tree, the name stands alone.
            Lead::Unknown => {
                let is_drawn = before.trim_end().ends_with(['─', '-'])
                    && before.contains(['├', '└', '|', '`']);
                Some(!way.is_empty() || !(is_drawn || self.file.is_within(self.parent)))
            }
        }
    }
}

pub fn starts_with_name(text: &str, name: &str) -> bool {
    text.strip_prefix(name)
        .is_some_and(|rest| !rest.strip_prefix('.').unwrap_or(rest).starts_with(is_in_name))
}

/// A branch is named after its folder, and keeps its name when the folder gets another.
fn names_branch(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(30))..];
    near.rsplit('|').take(2).any(|cell| cell.to_lowercase().contains("branch"))
}
