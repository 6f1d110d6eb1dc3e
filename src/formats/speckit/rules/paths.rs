//! Paths that still have the number that a feature had before it was renumbered by hand.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;
use regex::Regex;

use super::signs::{self, Intent};
use super::{Context, Rule};
use crate::base::path::RepoPath;
use crate::formats::common::folder_paths::{Lead, Paths};
use crate::formats::common::folders;
use crate::formats::speckit::board::Board;
use crate::formats::speckit::{SIGNPOSTS, ids};
use crate::model::Location;
use crate::model::edit::Safety;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::rules::{Need, Outcome, paths};
use crate::syntax::markdown;
use crate::syntax::path_starts::way_in;
use crate::syntax::{Document, Span, Splice};

pub const STALE_PATH: Rule = Rule {
    info: RuleInfo { level: 1, ..paths::STALE_PATH.info },
    needs: &[Need::Edits(SIGNPOSTS)],
    check: stale_path,
};

struct Search<'a> {
    board: &'a Board,
    /// Matches the way to a numbered folder, and its name.
    pattern: Regex,
    names: HashSet<&'a str>,
    /// The name of the folder with each slug; `None` where several have it.
    by_slug: HashMap<&'a str, Option<&'a str>>,
}

/// Why a path may be right as it stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Foreign,
    Meant,
}

impl Doubt {
    fn aspect(self) -> &'static str {
        match self {
            Self::Foreign => " foreign",
            Self::Meant => " meant",
        }
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Foreign => "the path may lead into another project",
            Self::Meant => "the sentence may be about the old folder",
        }
    }
}

struct Place {
    span: Span,
    line: usize,
    intent: Intent,
}

type Places<'t, 'a> = BTreeMap<(&'t str, &'a str, Option<Doubt>), Vec<Place>>;

fn stale_path(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let folder = &board.id.folder;
    let own = regex::escape(folder.file_name());
    let Ok(pattern) = Regex::new(&format!(r"(?:{own}|\.\.?)[/\\]+[0-9]{{3,}}-[\w.-]*\w")) else {
        return;
    };
    let names: HashSet<_> = board.features.iter().map(|one| one.folder().file_name()).collect();
    let mut by_slug = HashMap::new();
    for name in &names {
        if let Some(parts) = ids::in_folder_name(name) {
            by_slug.entry(parts.slug).and_modify(|only| *only = None).or_insert(Some(*name));
        }
    }
    let search = Search { board, pattern, names, by_slug };
    let inside = board
        .snapshot
        .below(folder)
        .map(|(path, _)| path.clone())
        .filter(|path| path.has_extension("md"));
    let paths: Vec<_> =
        inside.chain(SIGNPOSTS.iter().map(|name| folder.parent().join(name))).collect();
    let found = paths.par_iter().flat_map_iter(|path| match board.snapshot.trusted(path) {
        Ok(document) => search.faults(path, document),
        Err(_) => Vec::new(),
    });
    out.faults.par_extend(found);
    for path in paths.iter().filter(|path| path.is_within(folder)) {
        out.pass_over(&board.snapshot, path);
    }
}

impl<'a> Search<'a> {
    /// Each name in the text that no folder has, with its offset and the folder that has its slug.
    fn moved<'t>(&self, text: &'t str) -> impl Iterator<Item = (usize, &'t str, &'a str)> {
        self.pattern.find_iter(text).filter_map(|found| {
            let old = found
                .as_str()
                .rsplit(['/', '\\'])
                .next()
                .filter(|name| !self.names.contains(name))?;
            let new = (*self.by_slug.get(ids::in_folder_name(old)?.slug)?)?;
            Some((found.end() - old.len(), old, new))
        })
    }

    /// The places in a file, by the old name, the new one and what speaks against a change.
    fn places<'t>(&self, path: &RepoPath, document: &'t Document) -> Places<'t, 'a> {
        let (snapshot, parent) = (&self.board.snapshot, &self.board.id.folder);
        let (paths, source) = (Paths::new(snapshot, parent, path, document), document.source());
        let mut places = Places::new();
        for line in markdown::prose(source, 0) {
            let mut tells_move = HashMap::new();
            for (at, old, new) in self.moved(line.text) {
                let exists = parent.child(old).is_ok_and(|folder| snapshot.exists(&folder));
                if exists
                    || *tells_move
                        .entry(new)
                        .or_insert_with(|| signs::is_about_the_move(line.text, new))
                    || is_in_comment(&line.text[..at])
                {
                    continue;
                }
                let span = line.start + at..line.start + at + old.len();
                let intent = signs::intent(source, span.clone(), new);
                let doubt = match paths.lead_at(span.start, old) {
                    Lead::Elsewhere | Lead::Unknown => continue,
                    Lead::OtherProject if !paths.is_stated(&way_in(&source[..span.start]), new) => {
                        Some(Doubt::Foreign)
                    }
                    _ => (intent == Intent::MeansOld).then_some(Doubt::Meant),
                };
                let place = Place { span, line: line.number, intent };
                places.entry((old, new, doubt)).or_default().push(place);
            }
        }
        places
    }

    fn faults(&self, path: &RepoPath, document: &Document) -> Vec<Fault> {
        if self.moved(document.source()).next().is_none() {
            return Vec::new();
        }
        let (parent, all) = (&self.board.id.folder, self.places(path, document));
        let mut faults = Vec::new();
        for (&(old, new, doubt), places) in &all {
            let mut locations = places
                .iter()
                .map(|place| Location::span_on_line(path, document, &place.span, place.line));
            let Some(location) = locations.next() else { continue };
            let message = format!("{parent}/{old} is now {parent}/{new}");
            let aspect = format!("{old}{}", doubt.map_or("", Doubt::aspect));
            let fault = match self.board.feature_at(path) {
                Some(feature) => {
                    let file = path.below(feature.folder()).unwrap_or_default();
                    feature.fault(None, &format!("{file} {aspect}"), location, message)
                }
                None => Fault::new(location, message).aspect(aspect),
            };
            let edit = match doubt {
                Some(doubt) => Err(format!("{}; if not, write {new} there", doubt.reason())),
                None => {
                    let splices =
                        places.iter().map(|place| Splice::replace(place.span.clone(), new));
                    folders::rewritten(path, document, splices.collect()).map(|edit| vec![edit])
                }
            };
            // What one line says of the old folder may go on in the others.
            let is_discussed = all.contains_key(&(old, new, Some(Doubt::Meant)));
            let is_unclear = places.iter().any(|place| place.intent == Intent::Unclear);
            let safety = if is_discussed || is_unclear { Safety::Review } else { Safety::Safe };
            let ceiling = (doubt == Some(Doubt::Foreign)).then_some(Severity::Note);
            faults.push(fault.related(locations).at_most(ceiling).fix(safety, edit));
        }
        faults
    }
}

fn is_in_comment(before: &str) -> bool {
    before.rfind("<!--").is_some_and(|at| !before[at..].contains("-->"))
}
