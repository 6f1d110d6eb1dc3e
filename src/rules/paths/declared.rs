//! The paths that an open item or an index declares. Those on finished work are history, and are left alone.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::model::code::Fate;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Subject};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Indexing, Location};
use crate::references::{self, Declared};
use crate::rules::{Context, Environment, Outcome, Purpose};
use crate::syntax::fields::Value;
use crate::syntax::{Document, Span, Splice, markdown};

/// A path that leads nowhere.
struct Dead<'a> {
    file: &'a RepoPath,
    document: &'a Document,
    subject: Option<Subject>,
    span: Span,
    /// `None` for a link.
    key: Option<&'a str>,
    /// Each folder that it may start from, with where it then leads.
    readings: Vec<(RepoPath, RepoPath)>,
}

pub fn check(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let open = board
        .dependents()
        .flat_map(|all| &all.items)
        .filter(|item| item.is_open() && item.part.is_none() && item.folder.is_none());
    let mut files: Vec<_> = open.map(|item| (&item.path, Some(item.subject()))).collect();
    files
        .extend(board.collections.iter().filter_map(|all| Some((&all.index.as_ref()?.path, None))));
    let dead: Vec<_> = files
        .into_par_iter()
        .flat_map_iter(|(file, subject)| dead_paths(board, env, file, subject))
        .collect();
    if env.purpose == Purpose::Baseline {
        return out.faults.extend(dead.iter().map(|one| one.fault("")));
    }
    let is_traced =
        |one: &&Dead<'_>| env.purpose != Purpose::Hook || env.written.contains(one.file);
    let missing: BTreeSet<_> = dead
        .iter()
        .filter(is_traced)
        .flat_map(|one| &one.readings)
        .map(|(_, target)| target.clone())
        .collect();
    let fates = if missing.is_empty() {
        Ok(Default::default())
    } else {
        env.code.fates(&Vec::from_iter(missing))
    };
    let fates = fates.inspect_err(|reason| out.skip(reason)).unwrap_or_default();
    for one in &dead {
        let traced =
            one.readings.iter().find_map(|(base, target)| Some((base, fates.get(target)?)));
        let inside = one
            .readings
            .iter()
            .find(|(_, target)| target.is_within(&board.id.folder) && target.has_extension("md"));
        let is_changed = one.key.is_some_and(|key| references::CHANGED_KEYS.contains(&key));
        let namesake = inside.and_then(|(base, target)| Some((base, namesake(board, target)?)));
        let renamed = traced.and_then(|(base, fate)| Some((base, fate.successor.as_ref()?, fate)));
        let renamed =
            renamed.filter(|(_, new, _)| inside.is_none_or(|(_, old)| is_same_record(old, new)));
        match (renamed, namesake, traced) {
            (Some((base, new, fate)), namesake, _)
                if namesake.is_none_or(|(_, other)| other != new) =>
            {
                // A path that was written after the rename may be that of a file still to be made.
                let may_be_planned = inside.is_none()
                    && one.key.is_none_or(|key| references::CHANGED_KEYS.contains(&key))
                    && !fate
                        .commit
                        .is_some_and(|commit| env.code.had(commit, one.file, one.written()));
                let is_safe = fate.is_certain && !may_be_planned;
                out.add(one.moved(
                    base,
                    new,
                    if is_safe { Proof::Moved } else { Proof::Heuristic },
                ));
            }
            (renamed, Some((base, new)), _) => {
                let is_committed = renamed.is_some_and(|(.., fate)| fate.is_certain);
                out.add(one.moved(
                    base,
                    new,
                    if is_committed { Proof::Moved } else { Proof::Heuristic },
                ));
            }
            _ if is_changed => {}
            (.., Some((_, Fate { commit: Some(commit), .. }))) => {
                out.add(one.fault(&format!("was deleted in {}", commit.to_hex_with_len(7))))
            }
            (.., Some(_)) => out.add(one.fault("is gone, by a change that is not committed")),
            _ if let Some((base, new)) = one.misplaced(env) => {
                let mut fault = one.moved(base, &new, Proof::Heuristic);
                fault.message = format!(
                    "{} never existed, and the one file of that name is {new}",
                    quote(one.written())
                );
                out.add(fault);
            }
            _ if inside.is_some() => out.add(one.fault("is no file of the board")),
            _ => {}
        }
    }
}

/// Two records from one template are alike enough for git, so the id or the title has to survive.
fn is_same_record(old: &RepoPath, new: &RepoPath) -> bool {
    let [old, new] = [old, new].map(|path| {
        let name = path.file_stem();
        let start = name.find(|c: char| c.is_ascii_digit())?;
        // The digit in `api-v2` is no id.
        if name[..start].ends_with("-v") || name[..start].ends_with("_v") {
            return None;
        }
        let title = name[start..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        Some((&name[start..name.len() - title.len()], title))
    });
    old.zip(new).is_none_or(|(old, new)| old.0 == new.0 || (old.1 == new.1 && !old.1.is_empty()))
}

/// A record keeps its name when it changes folders.
fn namesake<'a>(board: &'a dyn AnyBoard, target: &RepoPath) -> Option<&'a RepoPath> {
    let items =
        board.collections.iter().filter(|all| all.items.iter().all(|item| item.folder.is_none()));
    let items = items
        .filter(|all| board.numbering(all.kind).is_some())
        .flat_map(|all| all.items.iter().chain(&all.archived));
    let mut named = items.filter(|item| item.path.file_name() == target.file_name());
    Some(&named.next().filter(|_| named.next().is_none())?.path)
}

fn dead_paths<'a>(
    board: &'a dyn AnyBoard,
    env: &Environment<'_>,
    file: &'a RepoPath,
    subject: Option<Subject>,
) -> Vec<Dead<'a>> {
    let Ok(document) = board.snapshot.trusted(file) else { return Vec::new() };
    let (folder, mut dead) = (&board.id.folder, Vec::new());
    let is_in_project = |path| {
        [folder.parent(), RepoPath::root()]
            .iter()
            .filter_map(|base| base.resolve(path))
            .any(|path| env.code.exists(&path))
    };
    let declared = references::declared(document);
    for Declared { span, path, key, whole } in &declared {
        if whole.is_some_and(is_in_project) {
            continue;
        }
        let (span, key) = (span.clone(), *key);
        let mut bases = vec![folder.parent(), RepoPath::root(), folder.clone()];
        bases.insert(if key.is_some() { bases.len() } else { 0 }, file.parent());
        let readings: Vec<_> = bases
            .into_iter()
            .filter_map(|base| base.resolve(path).map(|target| (base, target)))
            .collect();
        let exists = |target: &RepoPath| {
            *target == RepoPath::root()
                || board.snapshot.exists(target)
                || ((!target.is_within(folder) || !board.is_examined(target))
                    && env.code.exists(target))
        };
        // A row without a file is a phantom.
        if !readings.is_empty()
            && !readings.iter().any(|(_, target)| exists(target))
            && !is_phantom(board, file, span.start)
        {
            // Every relative path could be read from the board's folder, so that alone is no sign.
            let meant = if key.is_none() || path.starts_with("../") { readings.len() } else { 2 };
            let is_meant =
                |n: usize, base: &RepoPath| n < meant && (base != folder || *base == file.parent());
            let readings = readings
                .into_iter()
                .enumerate()
                .filter(|(n, (base, _))| is_meant(*n, base))
                .map(|(_, reading)| reading)
                .collect();
            dead.push(Dead { file, document, subject: subject.clone(), span, key, readings });
        }
    }
    dead
}

fn is_phantom(board: &dyn AnyBoard, file: &RepoPath, offset: usize) -> bool {
    board.indexing().is_none_or(Indexing::reports_phantoms)
        && board.collections.iter().any(|all| {
            let index = all.index.as_ref().filter(|index| index.path == *file);
            let Some(Ok(listings)) = index.map(|index| &index.listings) else { return false };
            let after = listings.partition_point(|row| row.span.start <= offset);
            let row = listings[..after].last().filter(|row| offset < row.span.end);
            row.and_then(|row| all.group(&row.id)).is_some_and(|group| group.items().len() == 0)
        })
}

impl Dead<'_> {
    fn written(&self) -> &str {
        &self.document.source()[self.span.clone()]
    }

    /// The one file of its name, with the folder to write the path from.
    fn misplaced(&self, env: &Environment<'_>) -> Option<(&RepoPath, RepoPath)> {
        let (base, target) = self.readings.first()?;
        if env.purpose != Purpose::Examination
            || !target.file_name().contains('.')
            || (env.is_ignored)(target)
        {
            return None;
        }
        Some((base, env.code.sole_file_named(target.file_name())?))
    }

    fn fault(&self, what: &str) -> Fault {
        let written = self.written();
        let location = Location::span(self.file, self.document, &self.span);
        let shown = if written.len() > 200 { quote(written) } else { format!("`{written}`") };
        Fault::new(location, format!("{shown} {what}")).about(self.subject.clone()).aspect(written)
    }

    fn moved(&self, base: &RepoPath, new: &RepoPath, proof: Proof) -> Fault {
        let mut text = new.seen_from(base);
        if self.key.is_none() {
            let slash = if self.written().ends_with('/') { "/" } else { "" };
            text = markdown::link_target(&text) + slash;
        }
        // A name with such a sign in it might end the value.
        let edit = match self.key {
            Some(_)
                if text.contains(['\'', '"', ',', ':', '#', '[', ']', '{', '}', '\\'])
                    || Value::text(&text).to_string() != text =>
            {
                Err("the new path needs other quotes".into())
            }
            key => Edit::splice_fields(
                self.file,
                self.document,
                vec![Splice::replace(self.span.clone(), text)],
                key.as_slice(),
            ),
        };
        self.fault(&format!("is now {new}")).fix(proof, edit.map(|edit| vec![edit]))
    }
}
