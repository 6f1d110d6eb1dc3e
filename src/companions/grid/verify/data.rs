//! Whether the JSON and YAML files that a block changed can be parsed.

use serde::de::IgnoredAny;

use super::Work;
use super::sources::is_test;
use crate::base::path::RepoPath;
use crate::companions::grid::rules::GRID_INVALID_DATA;
use crate::model::Location;
use crate::model::finding::Observations;
use crate::syntax::{json, yaml};

/// The stems of the files and the folders whose tools take comments and trailing commas.
const COMMENTED: &str = "api-extractor appsettings cursor deno devcontainer eslintrc jsconfig \
    language-configuration nx oxlintrc rush swcrc tsconfig turbo typedoc vscode wrangler zed";
/// What lies there may be broken on purpose.
const SAMPLES: [&str; 3] = ["fixtures", "__fixtures__", "testdata"];

pub(super) fn judge(work: &Work<'_>, out: &mut Observations) {
    for &path in &work.changed {
        let is_sample =
            is_test(path) || path.ancestors().any(|folder| SAMPLES.contains(&folder.file_name()));
        let Some(document) = work.tree.document(path) else { continue };
        if is_sample {
            continue;
        }
        if let Some(flaw) = flaw(path, document.source()) {
            out.add(&GRID_INVALID_DATA, work.fault(Location::file(path), flaw));
        }
    }
}

fn flaw(path: &RepoPath, source: &str) -> Option<String> {
    if path.has_extension("json") {
        let mut stems = path
            .as_str()
            .split('/')
            .filter_map(|part| part.split('.').find(|stem| !stem.is_empty()));
        // Whoever writes a line of comment has a tool that takes it, unless that tool is known not to.
        let is_commented = !["package", "package-lock", "composer", "manifest"]
            .contains(&path.file_stem())
            && source.lines().any(|line| line.trim_start().starts_with("//"));
        let takes_comments = is_commented
            || stems.any(|stem| {
                COMMENTED
                    .split(' ')
                    .any(|known| known == stem || stem.split('-').next() == Some(known))
            });
        let error = json::read::<IgnoredAny>(source, takes_comments).err()?;
        return Some(format!("invalid JSON: {}", error.cause));
    }
    if !path.has_extension("yml") && !path.has_extension("yaml") {
        return None;
    }
    // A template, such as Helm's, is YAML only once it is filled in. `${{` is a workflow's own.
    let is_template =
        source.lines().filter(|line| !line.trim_start().starts_with('#')).any(|line| {
            let line = line.replace("${{", "");
            ["{{", "{%", "<%"].iter().any(|mark| line.contains(mark))
                || (line.contains(": @") && line.ends_with('@'))
        });
    if is_template {
        return None;
    }
    Some(format!("invalid YAML: {}", yaml::syntax_error(source)?))
}
