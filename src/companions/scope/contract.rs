//! What a task file allows and asks for.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::rules::{LOOSE_SURFACE, MISSING_SKILL, UNCLEAR_SURFACES, UNCLEAR_VERIFICATION};
use super::surfaces::Surface;
use super::task_text::{
    commands, forbids, is_none, leading_code, opens_prohibitions, sections, specs, split_banned,
};
use crate::base::path::RepoPath;
use crate::base::words::{fold, quote};
use crate::model::Location;
use crate::model::finding::{Fault, Observations};
use crate::syntax::{Document, Line, Role, markdown};

#[derive(Default)]
pub struct Contract {
    pub surfaces: Vec<Surface>,
    pub commands: Vec<String>,
    pub known_failures: Vec<String>,
    /// `S1`, `S2` and so on.
    pub specs: BTreeSet<String>,
    /// Why the surfaces cannot be used, each with its line.
    unclear: Vec<(usize, String)>,
    loose: Vec<(usize, String)>,
    /// The lines under Verification that are not run.
    unrun: Vec<(usize, String)>,
    pub has_skills: bool,
    pub missing_skills: Vec<(usize, String)>,
}

/// A question that can be answered from its options alone.
#[derive(Serialize)]
pub struct Interaction {
    pub question: &'static str,
    pub reason: String,
    pub options: BTreeSet<RepoPath>,
    pub unblock_response: &'static str,
}

impl Contract {
    pub fn read(task: &Document, root: &Path) -> Self {
        // The log may tell of specs that were dropped.
        let log: BTreeSet<_> =
            sections(task, "log", true).iter().flatten().map(|line| line.number).collect();
        let current = markdown::lines(task.source(), 0).filter(|line| !log.contains(&line.number));
        let mut contract = Self {
            known_failures: sections(task, "knownenvironmentalfailures", true)
                .iter()
                .flat_map(|lines| commands(lines, true))
                .collect(),
            specs: current.flat_map(|line| specs(line.text)).collect(),
            ..Self::default()
        };
        for lines in sections(task, "verification", true) {
            let (permitted, banned) = split_banned(&lines);
            let commands = contract.read_verification(&permitted);
            contract.commands.extend(commands);
            for command in contract.read_verification(&banned) {
                let line =
                    banned.iter().find(|line| line.text.contains(&command)).or(banned.first());
                let message =
                    format!("{} is not run, since the task may forbid it", quote(&command));
                contract.unrun.extend(line.map(|line| (line.number, message)));
            }
        }
        contract.read_skills(task, root);
        let mut sets = BTreeSet::new();
        for lines in sections(task, "allowededitsurfaces", false) {
            let surfaces: Vec<_> = lines
                .into_iter()
                .take_while(|line| !opens_prohibitions(*line))
                .flat_map(|line| contract.entries(line))
                .collect();
            sets.insert(
                surfaces.iter().map(|surface| surface.path.clone()).collect::<BTreeSet<_>>(),
            );
            contract.surfaces = surfaces;
        }
        let flaw = match sets.len() {
            0 => Some("the task has no `## Allowed edit surfaces` section"),
            1 => (contract.surfaces.is_empty() && contract.unclear.is_empty())
                .then_some("the allowed edit surfaces name no path"),
            _ => Some("the task has several lists of allowed edit surfaces, which differ"),
        };
        contract.unclear.extend(flaw.map(|flaw| (1, flaw.into())));
        contract
    }

    /// Returns the commands, and notes each line that gives none.
    fn read_verification(&mut self, lines: &[Line<'_>]) -> Vec<String> {
        let found = commands(lines, false);
        for &line in lines {
            if line.is_fenced() || line.heading().is_some() {
                continue;
            }
            let text = line.list_item().unwrap_or(line.piece()).text.trim();
            // What else a line says of a second command is for a person to read.
            for further in leading_code(text).iter().skip(1) {
                self.unrun.push((
                    line.number,
                    format!("{} needs a bullet of its own to be run", quote(further)),
                ));
            }
            // Beside commands, a line that is no bullet is a remark. A label only leads to them.
            let is_remark =
                (!found.is_empty() && line.list_item().is_none()) || text.ends_with(':');
            if commands(&[line], false).is_empty() && !is_remark && !is_none(text) {
                self.unrun.push((line.number, format!("{} gives no command to run", quote(text))));
            }
        }
        found
    }

    fn read_skills(&mut self, task: &Document, root: &Path) {
        for line in sections(task, "skillstoloadbeforework", false).into_iter().flatten() {
            let text = line.list_item().unwrap_or(line.piece()).text.trim();
            let mut written: Vec<_> = text.split('`').skip(1).step_by(2).collect();
            if written.is_empty() && root.join(text).exists() {
                written.push(text);
            } else if written.is_empty() {
                let words = text
                    .split([' ', '(', ')', '[', ']'])
                    .map(|word| word.trim_matches(['*', ':', ',', ';']));
                let words = words.filter(|word| !word.is_empty()).enumerate();
                written.extend(
                    words
                        .filter(|(n, word)| *n == 0 || word.ends_with(".md"))
                        .map(|(_, word)| word),
                );
            }
            for path in
                written.into_iter().filter(|path| path.contains(['/', '\\']) && !is_none(path))
            {
                let home =
                    path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
                self.has_skills = true;
                if !home.unwrap_or_else(|| root.join(path)).exists() {
                    self.missing_skills.push((line.number, format!("there is no {}", quote(path))));
                }
            }
        }
    }

    /// Whether a worker puts a failure down to a test that the task names as failing already.
    pub fn may_excuse(&self, result: &str, risks: &str) -> bool {
        let is_test = |known: &&String| {
            !self.commands.contains(known)
                && !is_none(known)
                && !["noneknown", "noknown", "nothing"]
                    .iter()
                    .any(|words| fold(known).starts_with(words))
        };
        let tests = self.known_failures.iter().filter(is_test);
        let mut names = tests.filter_map(|known| {
            known.rsplit(['›', '>', ':']).map(fold).find(|name| !name.is_empty())
        });
        let (result, risks) = (fold(result).replace("unknown", ""), fold(risks));
        let cites_list =
            ["known", "preexisting", "environmental"].iter().any(|sign| result.contains(sign));
        names.any(|name| cites_list || result.contains(&name) || risks.contains(&name))
    }

    fn entries(&mut self, line: Line<'_>) -> Vec<Surface> {
        let item = line.list_item();
        let text = item.unwrap_or(line.piece()).text.trim();
        let (first, remark) = text.split_once(' ').unwrap_or((text, ""));
        // Only what opens the line counts: a remark may name a file that must stay as it is.
        let mut written = leading_code(text);
        if item.is_none() && !text.ends_with(['`', ')']) {
            written.clear();
        }
        if written.is_empty()
            && !matches!(line.role, Role::Fence)
            && !text.starts_with("<!--")
            && !line.is_thematic_break()
        {
            let is_path = if remark.is_empty() {
                item.is_some() || first.contains(['/', '.'])
            } else {
                item.is_some() && first.contains(['/', '.'])
            };
            written.extend(
                Some(first)
                    .filter(|_| is_path && !is_none(first) || first.contains('*') || first == "."),
            );
        }
        let remark = written
            .last()
            .and_then(|last| text.rsplit_once(last))
            .map_or("", |(_, remark)| remark.trim_start_matches('`'));
        if !remark.contains('`') && forbids(remark) {
            self.unclear.push((
                line.number,
                format!("{} both lists a path and seems to forbid it", quote(text)),
            ));
        }
        if !text.is_empty() && written != [text.trim_matches('`')] {
            let read = if written.is_empty() {
                "no path".into()
            } else {
                crate::base::words::list(written.iter().map(|path| quote(path)))
            };
            self.loose.push((line.number, format!("{} is read as {read}", quote(text))));
        }
        let parsed = written.into_iter().map(|text| {
            Surface::parse(text)
                .map_err(|why| self.unclear.push((line.number, format!("{} {why}", quote(text)))))
        });
        parsed.filter_map(Result::ok).collect()
    }

    pub fn allows(&self, path: &RepoPath) -> bool {
        self.surfaces.iter().any(|surface| surface.covers(path))
    }

    pub fn excuses(&self, command: &str) -> bool {
        self.known_failures.iter().any(|known| known == command)
    }

    /// `file` is `None` for a task outside the repository.
    pub fn judge(&self, file: Option<&RepoPath>, out: &mut Observations) {
        for (rule, flaws) in [
            (&UNCLEAR_SURFACES, &self.unclear),
            (&LOOSE_SURFACE, &self.loose),
            (&UNCLEAR_VERIFICATION, &self.unrun),
            (&MISSING_SKILL, &self.missing_skills),
        ] {
            for (line, message) in flaws {
                out.add(
                    rule,
                    Fault::new(
                        file.map(|file| Location::line(file, *line)).unwrap_or_default(),
                        message,
                    )
                    .aspect(message),
                );
            }
        }
    }

    /// `None` if the surfaces are clear. `exists` says whether the repository has a path.
    pub fn interaction(
        &self,
        task: &Document,
        exists: impl Fn(&RepoPath) -> bool,
    ) -> Option<Interaction> {
        let (_, reason) = self.unclear.first()?;
        let words = task.source().split(|c: char| c.is_whitespace() || "`'\"(),;<>".contains(c));
        let paths = words
            .filter(|word| word.contains(['/', '.']) && !word.contains("://"))
            .filter_map(|word| Surface::parse(word.trim_end_matches(['.', ':'])).ok());
        let is_new_file =
            |path: &RepoPath| path.as_str().contains('/') && path.file_name().contains('.');
        let options: BTreeSet<_> = paths
            .map(|surface| surface.path)
            .filter(|path| {
                !path.as_str().contains(['*', '?', '{']) && (exists(path) || is_new_file(path))
            })
            .collect();
        Some(match options.is_empty() {
            true => Interaction {
                question: "Should this task be sent back for rewriting?",
                reason: format!("{reason}, and it names no path from which to derive them"),
                options,
                unblock_response: "A task that names the files to change.",
            },
            false => Interaction {
                question: "May the worker edit exactly these paths?",
                reason: reason.clone(),
                options,
                unblock_response: "Approve the list, or name the entries to drop.",
            },
        })
    }
}
