//! Files and commits that a change says were made, and that the repository never had.

use super::{entries_in, steps};
use crate::base::path::RepoPath;
use crate::base::words::{quote, some};
use crate::model::Location;
use crate::model::change::{Step, Version};
use crate::model::entry::{self, Form};
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::references;
use crate::rules::{Context, Outcome, Rule};

pub const UNFOUNDED_CLAIM: Rule = Rule {
    info: RuleInfo {
        name: "unfounded-claim",
        check: "L2-D",
        level: 2,
        severity: Severity::Warning,
        summary: "A change calls work done, and the files or commits that it names never existed",
        explanation: "An agent may tick a task or write a summary without having done the work. A task counts if none of the \
            files that it names was ever tracked, under that path or that name. A GSD summary counts for each of its \
            `key-files.created` and `Task Commits`.\n\n\
            Old claims go stale for good reasons, so only the change that makes one is judged: uncommitted work, and the commits \
            under `--since`, `--merge` and the hooks.",
        example: "- [x] T002 Add the timer in src/dusk.py\n(and no commit has a dusk.py)",
        repair: None,
    },
    needs: &[],
    check: unfounded_claim,
};

fn unfounded_claim(context: &Context<'_>, out: &mut Outcome) {
    for step in steps(context, out).into_iter().filter(|step| step.is_examined && !step.is_merge())
    {
        ticks(context, step, out);
        reports(context, step, out);
    }
}

/// Those of the paths that no file has or had, by its path or its name, and that git does not ignore.
fn unknown<'p>(
    &Context { board, env }: &Context<'_>,
    mut written: Vec<&'p str>,
    out: &mut Outcome,
) -> Vec<&'p str> {
    let resolve = |path: &str| board.id.folder.parent().resolve(path);
    written.retain(|text| {
        resolve(text).is_some_and(|path| {
            !env.code.exists(&path) && !env.code.has_file_ending(path.file_name())
        })
    });
    let paths: Vec<RepoPath> = written.iter().filter_map(|text| resolve(text)).collect();
    if paths.is_empty() {
        return Vec::new();
    }
    let Ok(fates) = env.code.fates(&paths).inspect_err(|reason| out.skip(reason)) else {
        return Vec::new();
    };
    let ignored = env.code.ignored(&paths);
    written.retain(|text| {
        resolve(text).is_some_and(|path| !fates.contains_key(&path) && !ignored.contains(&path))
    });
    written
}

fn ticks(context @ &Context { board, .. }: &Context<'_>, step: &Step, out: &mut Outcome) {
    // Only a checklist's items are sure to name their files.
    if board.items().all(|item| item.part.is_none() || item.id_span.is_none()) {
        return;
    }
    let [old, new] =
        [Version::Before, Version::After].map(|version| entries_in(context, step, version));
    let mut ticked = Vec::new();
    for (entry, earlier) in new.iter().zip(entry::successors(&new, &old)) {
        let paths: Vec<_> = references::code_paths(entry.text()).collect();
        if entry.form == Form::Lines
            && entry.is_done()
            && earlier.is_none_or(|n| !old[n].is_done())
            && !paths.is_empty()
        {
            ticked.push((entry, paths));
        }
    }
    let unknown =
        unknown(context, ticked.iter().flat_map(|(_, paths)| paths).copied().collect(), out);
    ticked.retain(|(_, paths)| paths.iter().all(|path| unknown.contains(path)));
    for list in ticked.chunk_by(|(one, _), (other, _)| one.path == other.path) {
        let (path, mut lines) = (&list[0].0.path, Vec::new());
        let Some(document) = board.snapshot.document(path) else { continue };
        for (entry, paths) in list {
            let at = document.source().find(entry.text());
            lines.extend(at.map(|at| {
                (
                    Location::line(path, document.line_at(at)),
                    format!("{} ({})", entry.name, paths[0]),
                )
            }));
        }
        let Some(((first, _), others)) = lines.split_first() else { continue };
        let message = format!(
            "{} ticks tasks whose files no commit has: {}",
            step.name(),
            some(lines.iter().map(|(_, task)| task))
        );
        let fault = Fault::new(first.clone(), message)
            .related(others.iter().map(|(place, _)| place.clone()));
        out.add(fault.aspect(format!("{} {}", step.name(), list[0].0.scope_key())));
    }
}

fn reports(context @ &Context { board, env }: &Context<'_>, step: &Step, out: &mut Outcome) {
    // A file that only has another name makes no new claim.
    if step.files.iter().any(|file| !file.is_there) {
        return;
    }
    for path in step.files.iter().filter(|file| !file.was_there).map(|file| &file.path) {
        let Some(document) = board.snapshot.document(path) else { continue };
        let claims = board.claims_in(path);
        let files = claims
            .files
            .iter()
            .flat_map(|span| references::code_paths(document.piece(span).text).take(1));
        let mut missing: Vec<_> =
            unknown(context, files.collect(), out).into_iter().map(quote).collect();
        // A squash or a rebase leaves the cited commits behind.
        let commits = claims.commits.iter().map(|span| document.piece(span).text);
        missing.extend(
            commits
                .filter(|hex| !step.is_squash() && !step.is_replayed && env.code.lacks_commit(hex))
                .map(|hex| format!("commit {hex}")),
        );
        if !missing.is_empty() {
            let message = format!("it reports {}, which the repository never had", some(missing));
            out.add(
                Fault::new(Location::line(path, 1), message)
                    .about(board.subject_at(path))
                    .aspect(path.file_name()),
            );
        }
    }
}
