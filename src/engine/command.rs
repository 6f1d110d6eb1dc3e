//! The command line that repeats a request, so that a message can offer it with one more option.

use std::collections::BTreeSet;

use super::Request;
use crate::base::path::RepoPath;
use crate::base::words::shell_word;
use crate::model::renumbering::OptIn;
use crate::rules::Side;
use crate::series::Series;

/// More files than this are named by their top folders.
const MAX_FILES: usize = 10;

impl Request<'_> {
    /// The options that decide what the fixes are, each after a space.
    pub(super) fn fix_options(&self) -> String {
        let here = self.start.clone().unwrap_or_default();
        let mut options = Vec::new();
        options.extend(
            (self.level != self.settings.default_level())
                .then(|| ("level", self.level.to_string())),
        );
        options.extend(self.boards.iter().map(|board| ("board", board.seen_from(&here))));
        for (name, rules) in [("only", &self.only), ("skip", &self.skip)] {
            options.extend(rules.iter().map(|rule| (name, rule.name.to_owned())));
        }
        let fixes = self.choices.picks.as_ref().unwrap_or(&self.choices.fix);
        options.extend(fixes.iter().map(|name| ("fix", name.clone())));
        options.extend(self.choices.new_id.iter().map(|new| ("to", new.id.clone())));
        options.extend(
            self.choices.prefer.map(|side| {
                ("prefer", if side == Side::File { "file" } else { "index" }.to_owned())
            }),
        );
        options.extend(self.choices.merge.clone().map(|name| ("merge", name)));
        options.extend(self.choices.keep.iter().map(|path| ("keep", path.to_string())));
        options.extend(
            self.choices
                .answers
                .iter()
                .map(|one| ("means", format!("{}={}", one.place, one.holder))),
        );
        for OptIn { path, line } in &self.choices.opt_ins {
            options.push((
                "rewrite",
                line.map_or_else(|| self.pathspec(path), |line| format!("{path}:{line}")),
            ));
        }
        let paths = self
            .choices
            .paths
            .iter()
            .map(|path| format!(" {}", shell_word(&path.seen_from(&here))));
        let options =
            options.iter().map(|(name, value)| format!(" --{name} {}", shell_word(value)));
        paths.chain(options).collect()
    }

    /// The same plan, with the lines that it leaves taken in. `None` if there are none to take.
    pub(super) fn rewrite_command(&self, series: &Series) -> Option<String> {
        let rewritable = series.leftovers().filter(|one| one.rewritable);
        let mut paths: BTreeSet<_> = rewritable.map(|one| one.place.path.clone()).collect();
        if paths.len() > MAX_FILES {
            paths = paths.iter().filter_map(|path| path.with_ancestors().next()).collect();
        }
        let options =
            paths.iter().map(|path| format!(" --rewrite {}", shell_word(&self.pathspec(path))));
        (!paths.is_empty())
            .then(|| format!("git medic{}{}", self.fix_options(), String::from_iter(options)))
    }

    fn pathspec(&self, path: &RepoPath) -> String {
        if self.start.is_some()
            || path.as_str().contains(['*', '?', '[', '\\', ':'])
            || path.as_str().starts_with('-')
        {
            format!(":(top,literal){path}")
        } else {
            path.to_string()
        }
    }
}
