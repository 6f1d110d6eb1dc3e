//! Paths that still have the number that an item's folder had before it was renumbered by hand.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;

use crate::base::path::RepoPath;
use crate::base::regex;
use crate::model::code::Fate;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Severity};
use crate::model::numbering::Record;
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Collection, Location};
use crate::references::WrittenPath;
use crate::rules::{Context, Environment, Outcome, Purpose};
use crate::syntax::{Document, Line, Place, markdown};

/// How a line writes a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Plain,
    /// In a labelled field, with the way from some machine's root.
    Absolute,
    InCommand,
    /// It starts outside the project.
    Foreign,
    /// `--rewrite` names its line.
    Asked,
}

/// The paths in one file, and of one form, to a folder that does not exist.
struct Stale<'a> {
    file: &'a RepoPath,
    document: &'a Document,
    old: RepoPath,
    /// The one folder with the same slug.
    namesake: &'a RepoPath,
    form: Form,
    places: Vec<(WrittenPath<'a>, Line<'a>)>,
}

struct Search<'a> {
    board: &'a dyn AnyBoard,
    collection: &'a Collection,
    env: &'a Environment<'a>,
    /// `None` where several folders have the slug.
    by_slug: HashMap<&'a str, Option<&'a RepoPath>>,
}

pub fn check(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let Some(numbering) = board.collections.iter().find_map(|all| board.numbering(all.kind)) else {
        return;
    };
    // Where a tool renumbers and archives its folders as a matter of course, old paths are history.
    if numbering.scheme().record != Record::Folder {
        return;
    }
    let (collection, mut by_slug) = (numbering.collection(), HashMap::new());
    for folder in collection.items.iter().map(|item| item.home()) {
        if let Some(parts) = (numbering.scheme().in_name)(folder.file_name()) {
            by_slug.entry(parts.slug).and_modify(|only| *only = None).or_insert(Some(folder));
        }
    }
    let search = Search { board, collection, env, by_slug };
    let inside = board.snapshot.below(&board.id.folder).map(|(path, _)| path.clone());
    let mut files: Vec<_> = inside.filter(|path| path.has_extension("md")).collect();
    files.iter().for_each(|path| out.pass_over(&board.snapshot, path));
    files.extend(board.signposts.iter().map(|name| board.id.folder.parent().join(name)));
    let found: Vec<_> = files.par_iter().flat_map_iter(|file| search.in_file(file)).collect();

    // Only the fixes depend on history.
    let gone: BTreeSet<_> = found.iter().map(|one| one.old.clone()).collect();
    let is_wanted = !gone.is_empty() && !matches!(env.purpose, Purpose::Hook | Purpose::Baseline);
    let fates = if is_wanted { env.code.fates(&Vec::from_iter(gone)).ok() } else { None };
    for stale in &found {
        out.add(stale.fault(&search, fates.as_ref().map(|fates| fates.get(&stale.old))));
    }
}

impl<'a> Search<'a> {
    fn in_file(&self, file: &'a RepoPath) -> Vec<Stale<'a>> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9]{3,}-[\w.-]*\w"));
        let (snapshot, parent) = (&self.board.snapshot, &self.collection.folder);
        let Ok(document) = snapshot.trusted(file) else { return Vec::new() };
        let mut lines = markdown::lines(document.source(), 0).peekable();
        let (mut found, mut has_both) = (BTreeMap::new(), HashMap::new());
        for way in NAME.find_iter(document.source()) {
            let name = way.as_str();
            let namesake = self.by_slug.get(name.trim_start_matches(|c: char| c.is_ascii_digit()));
            let namesake = namesake.copied().flatten().filter(|one| one.file_name() != name);
            let (Some(namesake), Ok(old)) = (namesake, parent.child(name)) else { continue };
            if snapshot.exists(&old) {
                continue;
            }
            while lines.next_if(|line| line.next <= way.start()).is_some() {}
            let Some(line) = lines.peek() else { continue };
            // A line with both names is about the move.
            let has_namesake = || line.text.contains(namesake.file_name());
            if *has_both.entry((line.number, namesake)).or_insert_with(has_namesake) {
                continue;
            }
            let Some(path) = WrittenPath::around((file, document), way.range(), parent) else {
                continue;
            };
            let Some(mut form) = self.form(&path, &old) else { continue };
            if self.env.choices.opt_ins.iter().any(|one| one.covers(file, line.number)) {
                form = Form::Asked;
            }
            let new = || Stale { file, document, old, namesake, form, places: Vec::new() };
            found.entry((name, form)).or_insert_with(new).places.push((path, *line));
        }
        found.into_values().collect()
    }

    /// `None` for a sample, and for a path to something else than `old`.
    fn form(&self, path: &WrittenPath<'_>, old: &RepoPath) -> Option<Form> {
        let starts = path.starts(&old.parent(), &old.parent());
        let targets: Vec<_> =
            starts.iter().filter_map(|start| start.folder.resolve(path.head())).collect();
        let is_elsewhere =
            path.text.contains("://") || targets.iter().any(|target| self.env.code.exists(target));
        let is_in_board =
            path.head().ends_with(&format!("/{}/{}", old.parent().file_name(), old.file_name()));
        match path.place {
            Some(Place::CodeBlock | Place::Comment) => None,
            // A name alone is as often a branch's.
            _ if is_elsewhere || path.is_name_alone() => None,
            Some(_) if targets.contains(old) && path.is_in_code() => Some(Form::InCommand),
            _ if targets.contains(old) => Some(Form::Plain),
            Some(Place::Field) if is_in_board && path.is_absolute() => Some(Form::Absolute),
            _ => (is_in_board && path.is_absolute()).then_some(Form::Foreign),
        }
    }
}

impl<'a> Stale<'a> {
    /// The first place on each line.
    fn lines(&self) -> impl Iterator<Item = &(WrittenPath<'a>, Line<'a>)> {
        self.places.chunk_by(|(_, one), (_, next)| one.number == next.number).map(|same| &same[0])
    }

    /// `history` is `None` if it is unknown, and has no fate for a folder that it never had.
    fn fault(
        &self,
        &Search { board, collection, env, .. }: &Search<'_>,
        history: Option<Option<&Fate>>,
    ) -> Fault {
        let Self { file, document, ref old, namesake, form, .. } = *self;
        let fate = history.flatten();
        let successor = fate.and_then(|fate| fate.successor.as_ref());
        let new = successor.unwrap_or(namesake);
        let is_own = file.is_within(new);
        // A line that was written with or after the rename may tell of it.
        let is_older = |commit, line: &Line<'_>| {
            let former = file.below(new).and_then(|rest| old.resolve(rest)).unwrap_or_default();
            env.code.had(
                commit,
                &former,
                line.text.trim_start_matches(['-', '*', ' ', '[', 'x', 'X', ']']),
            )
        };
        let is_certain = match fate {
            Some(&Fate { commit: Some(commit), .. }) if is_own => {
                self.lines().all(|(_, line)| is_older(commit, line))
            }
            Some(fate) => successor.is_some() && (is_own || fate.is_certain),
            None => history.is_some(),
        };
        let proof = match form {
            Form::Asked => Some(Proof::Asked),
            Form::Plain if is_certain && is_own => Some(Proof::SelfReference),
            Form::Plain if is_certain && successor.is_some() => Some(Proof::Moved),
            Form::Plain | Form::Absolute if is_own || successor.is_some() => Some(Proof::Heuristic),
            _ => None,
        };
        let message = match is_own || successor.is_some() {
            true => format!("{old} is now {new}"),
            false => format!("{old} does not exist, and {new} has the same name"),
        };
        let (aspect, reason) = match form {
            Form::Plain => ("", "history does not show that they are one item"),
            Form::Absolute => (" absolute", "the path may lead into another project"),
            Form::InCommand => (" command", "it is part of a command"),
            Form::Foreign => (" foreign", "the path may lead into another project"),
            Form::Asked => (" asked", ""),
        };
        let aspect = format!("{}{aspect}", old.file_name());
        let mut locations = self
            .lines()
            .map(|(path, line)| Location::span_on_line(file, document, &path.span, line.number));
        let location = locations.next().unwrap_or_default();
        let fault = match collection.items.iter().find(|item| file.is_within(item.home())) {
            Some(item) => {
                let name = file.below(item.home()).unwrap_or_default();
                item.folder_fault(&format!("{name} {aspect}"), location, message)
            }
            None => Fault::new(location, message).aspect(aspect),
        };
        let fault =
            fault.related(locations).at_most((form == Form::Foreign).then_some(Severity::Note));
        let Some(proof) = proof else {
            return fault
                .withheld(format!("{reason}; `--rewrite PATH:LINE` changes it all the same"));
        };
        let splice = |(path, _): &(WrittenPath<'_>, _)| {
            let rest = &path.text[path.head().len()..];
            path.splice(&path.with_end(&old.resolve(rest)?, &new.resolve(rest)?)?)
        };
        let splices = self
            .places
            .iter()
            .map(splice)
            .collect::<Option<_>>()
            .ok_or_else(|| format!("write {new} there"));
        let edit = splices.and_then(|splices| Edit::rewrite(file, document, splices));
        fault.fix(
            proof,
            edit.map(|edit| {
                vec![if board.data_files.contains(file) { edit.in_data() } else { edit }]
            }),
        )
    }
}
