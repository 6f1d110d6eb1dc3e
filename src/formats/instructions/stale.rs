//! Paths and globs that once led somewhere, and no longer do. One that never did may be an example, or still to come.

use std::collections::{BTreeMap, BTreeSet};

use globset::Glob;
use rayon::prelude::*;

use super::mentions::{self, Mention};
use super::{Board, NAMES};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::model::Location;
use crate::model::code::Fate;
use crate::model::commits::CommitId;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Severity};
use crate::model::proof::Proof;
use crate::model::snapshot::File;
use crate::rules::{Context, Environment, Outcome, Purpose, Rule, paths};
use crate::syntax::{Document, Place, Span, Splice, markdown};

pub const STALE_PATH: Rule<Board> =
    Rule { info: paths::STALE_PATH.info, needs: &[], check: stale_path };

/// A tool installs and updates at least this many files at once.
const VENDORED_FILES: usize = 8;

#[derive(Clone, Copy)]
struct Text<'a> {
    path: &'a RepoPath,
    document: &'a Document,
}

fn stale_path(&Context { board, env }: &Context<'_, Board>, out: &mut Outcome) {
    let mut texts = Vec::new();
    for (path, file) in board.files() {
        match (file, board.snapshot.trusted(path)) {
            // A skill that names its licence or its author was written for any project.
            (_, Ok(document))
                if document
                    .fields()
                    .is_some_and(|all| all.has("license") || all.has("metadata")) => {}
            (_, Ok(document)) => texts.push(Text { path, document }),
            (File::Opaque(why), _) => out.skip(format!("{path} {why}")),
            (_, Err(reason)) => out.skip(reason),
        }
    }
    let dead: Vec<_> = texts.par_iter().map(|text| text.dead_paths(env)).collect();
    let wanted =
        dead.iter().flatten().flat_map(|one| &one.readings).map(|(_, target)| target.clone());
    let fates = match Vec::from_iter(BTreeSet::from_iter(wanted)) {
        paths if paths.is_empty() || env.purpose == Purpose::Baseline => Ok(Default::default()),
        paths => env.code.fates(&paths),
    };
    let fates = fates.inspect_err(|reason| out.skip(reason)).unwrap_or_default();
    let mut faults = Vec::new();
    for (text, dead) in texts.iter().zip(&dead) {
        // One finding for a path, apart from the places that get no fix or less weight.
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for mention in dead {
            let traced = mention
                .readings
                .iter()
                .find_map(|(base, target)| Some((base, target, fates.get(target)?)));
            if env.purpose == Purpose::Baseline {
                faults.push(text.fault(&mention.span, ""));
            } else if let Some((base, target, fate)) = traced {
                let is_in_block = text.document.place_at(mention.span.start) == Place::CodeBlock;
                let key = (
                    text.written(&mention.span),
                    text.had_line(env, &mention.span, fate.commit),
                    is_in_block,
                );
                groups.entry(key).or_default().push((mention, base, target, fate));
            }
        }
        faults.extend(
            groups.into_iter().filter_map(|((_, is_old, _), group)| text.gone(env, is_old, &group)),
        );
        faults.extend(text.dead_globs(env, out));
    }
    let vendored = vendored(env, &faults);
    out.faults.extend(
        faults.into_iter().filter(|fault| fault.sources().all(|path| !vendored.contains(path))),
    );
}

impl<'a> Text<'a> {
    fn written(&self, span: &Span) -> &'a str {
        &self.document.source()[span.clone()]
    }

    fn dead_paths(&self, env: &Environment<'_>) -> Vec<Mention> {
        let mut mentions = mentions::paths(self.path, self.document);
        mentions.retain(|one| !one.readings.iter().any(|(_, target)| env.code.exists(target)));
        // A hook reads history only for the file that was written, and for what this change takes away.
        if env.purpose == Purpose::Hook && !env.written.contains(self.path) {
            mentions
                .retain(|one| one.readings.iter().any(|(_, target)| env.code.is_in_head(target)));
        }
        mentions
    }

    /// Whether its line was there before the commit, in this file or under one of its other usual names.
    fn had_line(&self, env: &Environment<'_>, span: &Span, commit: Option<CommitId>) -> bool {
        let source = self.document.source();
        let start = source[..span.start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = source[start..].split(['\n', '\r']).next().unwrap_or_default().trim();
        let Some(commit) = commit else { return env.code.contains(self.path, line) };
        let others = NAMES.into_iter().filter(|name| {
            NAMES.contains(&self.path.file_name()) && *name != self.path.file_name()
        });
        [self.path.clone()]
            .into_iter()
            .chain(others.map(|name| self.path.parent().join(name)))
            .any(|file| env.code.had(commit, &file, line))
    }

    fn fault(&self, span: &Span, what: &str) -> Fault {
        let (written, location) =
            (self.written(span), Location::span(self.path, self.document, span));
        let aspect = format!("{} {written}", self.path.parent());
        let fault = Fault::new(location, format!("{} {what}", quote(written))).aspect(&aspect);
        Fault { parts: vec![fault.identity()], ..fault }
    }

    fn gone(
        &self,
        env: &Environment<'_>,
        is_old: bool,
        group: &[(&Mention, &RepoPath, &RepoPath, &Fate)],
    ) -> Option<Fault> {
        let &(first, _, target, fate) = group.first()?;
        let written = self.written(&first.span).trim_start_matches("./").trim_end_matches('/');
        // A later line may mean a file further down, and a name alone always may.
        let may_be_short = !first.is_link
            && (!is_old || !written.contains('/'))
            && env.code.has_file_ending(written);
        if may_be_short || (!is_old && !first.is_link && !target.as_str().contains(['/', '.'])) {
            return None;
        }
        let when = fate.commit.map_or("by a change that is not committed".into(), |commit| {
            format!("in {}", commit.to_hex_with_len(7))
        });
        let mut what = fate
            .successor
            .as_ref()
            .map_or(format!("was deleted {when}"), |new| format!("was moved to {new} {when}"));
        // A pattern such as `dist/` ignores only what is below it.
        if !target.file_name().contains('.') && !env.code.ignored(&[target.join("file")]).is_empty()
        {
            return None;
        }
        if fate.successor.is_none()
            && let Some(other) = env.code.sole_file_named(target.file_name())
        {
            what += &format!("; {other} has that name");
        }
        if !is_old {
            what += "; the line is newer, and may tell of that";
        }
        let others = group[1..]
            .iter()
            .map(|(mention, ..)| Location::span(self.path, self.document, &mention.span));
        let fault = self
            .fault(&first.span, &what)
            .related(others)
            .at_most((!is_old).then_some(Severity::Note));
        let Some(new) = &fate.successor else { return Some(fault) };
        let mut splices = Vec::new();
        for &(Mention { span, is_link, .. }, base, ..) in group {
            let (old, path) = (self.written(span), new.seen_from(base));
            let start = ["./", "/"]
                .into_iter()
                .find(|start| old.starts_with(start) && !path.starts_with("../"))
                .unwrap_or_default();
            let path = if *is_link { markdown::link_target(&path) } else { path };
            splices.push(Splice::replace(
                span.clone(),
                format!("{start}{path}{}", if old.ends_with('/') { "/" } else { "" }),
            ));
        }
        splices.sort_by_key(|splice| splice.span.start);
        let proof = if fate.is_certain && is_old { Proof::Moved } else { Proof::Heuristic };
        Some(
            fault.fix(
                proof,
                Edit::rewrite(self.path, self.document, splices).map(|edit| vec![edit]),
            ),
        )
    }

    fn dead_globs(&self, env: &Environment<'_>, out: &mut Outcome) -> Vec<Fault> {
        let (globs, mut faults) = (mentions::globs(self.document), Vec::new());
        for glob in globs.iter().filter(|_| env.purpose != Purpose::Hook) {
            let pattern = glob.text.trim_start_matches("./").trim_matches('/');
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            let Ok(matcher) =
                Glob::new(&format!("{anywhere}{pattern}")).map(|glob| glob.compile_matcher())
            else {
                out.skip(format!("{} in {} is no glob that is known", quote(glob.text), self.path));
                continue;
            };
            if env.code.has_match(&matcher) {
                continue;
            } else if env.purpose == Purpose::Baseline {
                faults.push(self.fault(&glob.span(), ""));
                continue;
            }
            let fixed = &pattern[..pattern.find(['*', '?', '{']).unwrap_or(pattern.len())];
            let folder = RepoPath::new(fixed.rsplit_once('/').map_or("", |(folder, _)| folder))
                .unwrap_or_default();
            let Ok(Some(commit)) = env
                .code
                .last_match_removed(&matcher, &folder)
                .inspect_err(|reason| out.skip(reason))
            else {
                continue;
            };
            let mut what = format!("has matched no file since {}", commit.to_hex_with_len(7));
            if !env.code.exists(&folder)
                && let Some(new) = env
                    .code
                    .fates(std::slice::from_ref(&folder))
                    .ok()
                    .and_then(|mut fates| fates.remove(&folder)?.successor)
            {
                what += &format!("; {folder} is now {new}");
            }
            // One kind of file among several may just not be in use now.
            let is_light = !self.had_line(env, &glob.span(), Some(commit))
                || (globs.len() > 1 && folder == RepoPath::root());
            faults
                .push(self.fault(&glob.span(), &what).at_most(is_light.then_some(Severity::Note)));
        }
        faults
    }
}

/// The rules and skills with findings that a tool has installed: every commit to them brought many such files.
fn vendored(env: &Environment<'_>, faults: &[Fault]) -> BTreeSet<RepoPath> {
    let is_installable = |path: &&RepoPath| {
        super::is_in(&super::SKILL_FOLDERS, path) || super::is_in(&super::RULE_FOLDERS, path)
    };
    let mut paths =
        BTreeSet::from_iter(faults.iter().flat_map(Fault::sources).filter(is_installable).cloned());
    let history = env.file_history.filter(|_| !paths.is_empty());
    let logs = history.and_then(|history| {
        history.log().ok().zip(history.log_outside(&Vec::from_iter(paths.clone())).ok())
    });
    paths.retain(|path| {
        let came_in_bulk = || {
            let (log, files) = logs.as_ref()?;
            let commits = Vec::from_iter(
                files.revisions(path.as_str()).iter().map(|change| log.commits[change.commit].id),
            );
            let (changes, top) =
                (env.code.changed_files(&commits).ok()?, path.with_ancestors().next()?);
            Some(
                !commits.is_empty()
                    && changes.values().all(|files| {
                        files.iter().filter(|file| file.path.is_within(&top)).count()
                            >= VENDORED_FILES
                    }),
            )
        };
        came_in_bulk() == Some(true)
    });
    paths
}
