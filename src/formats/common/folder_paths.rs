//! The places in a text that name an item's folder.

use std::collections::BTreeSet;

use crate::base::path::RepoPath;
use crate::model::numbering::{FileName, NameParts};
use crate::model::snapshot::Snapshot;
use crate::model::{Collection, Item};
use crate::syntax::markdown::{self, Line};
use crate::syntax::path_starts::{Starts, is_in_name, is_root_variable, way_in};
use crate::syntax::{Document, wording};

/// A file says within this many lines where it lies.
const OPENING_LINES: usize = 12;
/// The labels of such lines.
const LABEL_WORDS: &str =
    "input branch feature spec specification plan prerequisites path directory";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Here,
    /// To a namesake.
    Elsewhere,
    /// Into a project that is not known to be this one.
    OtherProject,
    Unknown,
}

/// Tells which paths in one file lead into the folder `parent`.
pub struct Paths<'a> {
    snapshot: &'a Snapshot,
    parent: &'a RepoPath,
    file: &'a RepoPath,
    source: &'a str,
    starts: Starts<'a>,
}

impl<'a> Paths<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        parent: &'a RepoPath,
        file: &'a RepoPath,
        document: &'a Document,
    ) -> Self {
        let source = document.source();
        Self { snapshot, parent, file, source, starts: Starts::new(file, source) }
    }

    /// Where `name`, which stands at this offset, lies.
    pub fn lead_at(&self, at: usize, name: &str) -> Lead {
        match self.lead(&way_in(&self.source[..at]), name) {
            Lead::Here if self.starts.may_be_foreign(at) => Lead::OtherProject,
            lead => lead,
        }
    }

    /// Where `name` lies when `way` stands before it. A path may start at any folder above its file.
    fn lead(&self, way: &str, name: &str) -> Lead {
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
        let is_miscounted =
            self.start_of(way).is_some_and(|start| start.chars().all(|c| matches!(c, '.' | '/')));
        if is_miscounted || targets.iter().any(is_ours) {
            return Lead::Here;
        }
        let Some(project) = self.project_in(way) else { return Lead::Unknown };
        let is_this_project = if project.contains(['$', '}', '%']) {
            project.rsplit(['$', ':', '=']).next().is_some_and(is_root_variable)
        } else {
            self.is_stated(way, name)
        };
        if is_this_project { Lead::Here } else { Lead::OtherProject }
    }

    /// What stands before `parent` in a way that ends with it.
    fn start_of<'w>(&self, way: &'w str) -> Option<&'w str> {
        way.strip_suffix('/')?.strip_suffix(self.parent.as_str())
    }

    /// The project's folder in a machine's whole path, as agents write it, or the variable that scripts use.
    fn project_in(&self, way: &str) -> Option<String> {
        let start = self.start_of(way)?;
        let is_absolute = start.starts_with(['/', '~']) || start.contains([':', '$', '}', '%']);
        let project = start.strip_suffix('/')?.rsplit('/').next()?;
        (is_absolute && !project.is_empty()).then(|| project.to_lowercase())
    }

    /// The projects in which the labelled lines at the top of the folder's files say that it lies.
    fn stated_projects(&self, folder: &RepoPath) -> Vec<String> {
        let is_number = |c: char| c.is_ascii_digit() || c == '.';
        let slug = folder.file_name().trim_start_matches(is_number);
        let mut projects = BTreeSet::new();
        for document in self.snapshot.below(folder).filter_map(|(_, file)| file.document()) {
            for line in document.source().lines().take(OPENING_LINES) {
                // What is quoted there is the user's request, which may name any project.
                let line = line.split('"').next().unwrap_or_default();
                if line.split_once(':').is_some_and(|(label, _)| is_label(label)) {
                    for (at, _) in line.match_indices(slug) {
                        projects.extend(
                            self.project_in(&way_in(line[..at].trim_end_matches(is_number))),
                        );
                    }
                }
            }
        }
        Vec::from_iter(projects)
    }

    /// Whether the files of the folder `name` state the project in which `way` starts, and no other.
    pub fn is_stated(&self, way: &str, name: &str) -> bool {
        let stated = self.parent.child(name).map(|folder| self.stated_projects(&folder));
        self.project_in(way).is_some_and(|project| stated.is_ok_and(|stated| stated == [project]))
    }

    /// Each place that names one of the folders. `parts` reads the name that a text starts with.
    pub fn names(
        &self,
        collection: &Collection,
        parts: fn(&str) -> Option<NameParts<'_>>,
    ) -> Vec<FileName> {
        let mut names = Vec::new();
        for line in markdown::lines(self.source, 0) {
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
        match self.lead_at(line.start + at, name) {
            Lead::Here => Some(false),
            Lead::Elsewhere => None,
            Lead::OtherProject => Some(true),
            Lead::Unknown if !goes_on && self.start_of(&way).is_none() && names_branch(before) => {
                None
            }
            // Among the board's files, and in a drawing of the tree, the name stands alone.
            Lead::Unknown => {
                let is_drawn = before.trim_end().ends_with(['─', '-'])
                    && before.contains(['├', '└', '|', '`']);
                Some(!way.is_empty() || !(is_drawn || self.file.is_within(self.parent)))
            }
        }
    }
}

fn is_label(text: &str) -> bool {
    let mut words =
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(|word| wording::is_in(LABEL_WORDS, word))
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
