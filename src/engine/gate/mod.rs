//! The hooks: judges a commit or a push by the findings that it introduces.
//!
//! It never writes, not even under `.git`: in quarantine a written ref would outlive its objects.

mod collisions;
mod push;

pub use push::{Known, Update};

use super::places::Places;
use super::settings::Settings;
use super::{Comparison, Request, Source};
use crate::base::error::Result;
use crate::formats::{self, FORMATS};
use crate::git::ObjectId;
use crate::model::finding::{RuleInfo, Severity};
use crate::rules::Purpose;

pub struct Gate<'a> {
    request: Request<'a>,
    /// `None` lets everything through.
    threshold: Option<Severity>,
    has_notes: bool,
}

pub struct Ruling {
    /// The ref; `None` for the commit being made.
    pub name: Option<String>,
    pub comparison: Comparison,
    pub blocks: bool,
}

impl<'a> Gate<'a> {
    pub fn new(mut request: Request<'a>, threshold: Option<Severity>) -> Result<Self> {
        request.settings.require_valid()?;
        request.purpose = Purpose::Hook;
        // Notes would be noise on every push, unless they are what the policy is about.
        let has_notes = threshold == Some(Severity::Note);
        if !has_notes {
            request.skip.extend(
                formats::rules()
                    .iter()
                    .map(|rule| rule.info())
                    .filter(|rule| is_only_a_note(request.settings, rule)),
            );
        }
        Ok(Self {
            threshold: if request.settings.warn_only { None } else { threshold },
            request,
            has_notes,
        })
    }

    /// The index against HEAD and, in a merge, the other sides. `None` if the board is untouched.
    pub fn commit(&self) -> Result<Option<Ruling>> {
        let repository = self.request.repository;
        let head = repository.head()?;
        // Without a pathspec git would list every file.
        let scope = Request { source: Source::Index, ..self.request.clone() }.scope()?;
        if scope.is_empty() {
            return Ok(None);
        }
        let staged =
            repository.git.staged_files(head.unwrap_or(repository.hash.empty_tree()), &scope)?;
        let baselines: Vec<_> = head.into_iter().chain(repository.merge_heads()?).collect();
        // A merge that keeps our side whole stages nothing.
        if staged.is_empty() && baselines.len() < 2 && !self.may_strand_a_path(head)? {
            return Ok(None);
        }
        self.rule(None, Source::Index, &baselines).map(Some)
    }

    /// Whether the commit takes away a file, where there are instructions that may name it.
    fn may_strand_a_path(&self, head: Option<ObjectId>) -> Result<bool> {
        let repository = self.request.repository;
        let (places, root) = (Places::of(&self.request, &Source::Index)?, repository.root()?);
        let Some(head) = head
            .filter(|_| places.scattered_roots().iter().any(|path| path.on_disk(root).exists()))
        else {
            return Ok(false);
        };
        let call = repository.git.call(&[
            "diff-index",
            "--cached",
            "--name-only",
            "--diff-filter=D",
            &head.to_string(),
        ]);
        Ok(!call.text()?.is_empty())
    }

    /// The commits of `to` since it left `from`.
    pub fn range(&self, from: &str, to: &str) -> Result<Ruling> {
        let repository = self.request.repository;
        let ends = [repository.require_commit(from)?, repository.require_commit(to)?];
        let mut baselines = repository.git.merge_bases(&["--all"], &ends)?;
        if !baselines.contains(&ends[0]) {
            baselines.push(ends[0]);
        }
        self.rule(Some(format!("{from}...{to}")), Source::Revision(ends[1].to_string()), &baselines)
    }

    fn rule(&self, name: Option<String>, source: Source, baselines: &[ObjectId]) -> Result<Ruling> {
        let mut comparison =
            Request { source, baselines: baselines.into(), ..self.request.clone() }.introduced()?;
        for findings in [&mut comparison.examination.findings, &mut comparison.uncovered] {
            findings.retain(|finding| self.has_notes || finding.severity > Severity::Note);
        }
        Ok(Ruling { name, blocks: comparison.examination.fails(self.threshold), comparison })
    }
}

fn is_only_a_note(settings: &Settings, rule: &RuleInfo) -> bool {
    let versions = FORMATS.iter().filter_map(|format| format.version_of(formats::rule(rule.name)?));
    versions.into_iter().all(|own| settings.severity(own.info()) == Some(Severity::Note))
}
