//! Whether GSD still trusts a phase's verification, as gsd-core 1.14 judges that.

use super::board::Board;
use super::phases::Phase;
use crate::base::digest::Digest;
use crate::base::path::RepoPath;
use crate::model::history::Age;
use crate::rules::Environment;
use crate::syntax::Document;

/// Whether an acceptance test's file has a test that has not passed, or says that it is not finished.
pub fn has_blocker(tests: &Document) -> bool {
    let is_open = super::frontmatter::status(tests).is_some_and(|status| {
        matches!(
            &*status,
            "partial" | "diagnosed" | "pending" | "blocked" | "in_progress" | "failed"
        )
    });
    let results = tests.source().lines().filter_map(|line| line.strip_prefix("result:"));
    let mut words = results.filter_map(|result| {
        result.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty())
    });
    is_open
        || words
            .any(|word| !word.eq_ignore_ascii_case("pass") && !word.eq_ignore_ascii_case("passed"))
}

/// The paths, from the project's folder, of which a verification has a fingerprint.
pub fn covered(verification: &Document) -> Option<Vec<&str>> {
    let fields = verification
        .fields()
        .filter(|fields| fields.has("covered_files") || fields.has("covered_digest"))?;
    let mut paths: Vec<_> = fields
        .texts("covered_files")
        .into_iter()
        .map(|path| path.trim_start_matches("./"))
        .collect();
    paths.sort_unstable();
    paths.dedup();
    Some(paths)
}

/// Why GSD wants the phase verified again, if it does.
pub fn staleness(board: &Board, env: &Environment<'_>, phase: &Phase) -> Option<String> {
    let path = phase.verifications.first()?;
    let (verification, name) = (board.snapshot.document(path)?, path.file_name());
    let summaries = phase.plans.iter().filter_map(|plan| plan.summary.as_ref());
    let Some(covered) = covered(verification) else {
        let later = summaries.into_iter().find(|summary| is_later(board, env, summary, path))?;
        return Some(format!("{} changed after {name}", later.file_name()));
    };
    let project = super::outermost(&board.id.folder).parent();
    let line = |path: &&str| {
        Some(format!("{path}\n{}\n", env.code.digest(&project.resolve(path)?)?.as_str()))
    };
    let digest = covered.iter().map(line).collect::<Option<String>>();
    let digest = digest.map(|lines| {
        format!("v1:sha256:{}", Digest::of(format!("v1\n{lines}").as_bytes()).as_str())
    });
    let mut own = phase.plans.iter().map(|plan| &plan.path).chain(summaries);
    let is_fresh = own.all(|path| path.below(&project).is_some_and(|path| covered.contains(&path)))
        && digest.is_some()
        && digest.as_deref() == verification.fields()?.text("covered_digest");
    (!is_fresh).then(|| format!("the files have changed since {name} took their fingerprint"))
}

/// GSD goes by a file's last commit, and by the clock for a file with changes.
fn is_later(board: &Board, env: &Environment<'_>, one: &RepoPath, other: &RepoPath) -> bool {
    let Some(history) = env.file_history else { return false };
    let age = |path: &RepoPath| {
        let blob = history.committed().ok()?.get(path);
        let committed = blob.and_then(|blob| history.read(*blob).ok()?);
        let now = board.snapshot.document(path)?.source();
        if committed.is_none_or(|version| version.source().lines().ne(now.lines())) {
            return Some(Age::Uncommitted);
        }
        Some(Age::Committed(
            history.partial_log().ok()?.files.revisions(path.as_str()).last()?.commit,
        ))
    };
    match (age(one), age(other)) {
        (Some(Age::Uncommitted), Some(Age::Uncommitted)) => {
            env.code.modified(one) > env.code.modified(other)
        }
        (Some(Age::Committed(one)), Some(Age::Committed(other))) => {
            history.partial_log().is_ok_and(|log| !log.commits.leads_to(one, other))
        }
        (one, _) => one == Some(Age::Uncommitted),
    }
}
