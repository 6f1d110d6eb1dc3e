//! A phase's folder: its plans, their summaries, and its verification.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::ids::{self, PlanName};
use super::progress::is_date;
use super::requirements::Lists;
use super::{frontmatter, verification};
use crate::base::path::RepoPath;
use crate::formats::common::folders::Files;
use crate::model::snapshot::File;
use crate::model::{ItemId, Kind};

pub const PHASE: Kind = Kind("phase");
pub const PLAN: Kind = Kind("plan");

/// A summary states its outcome within this many lines.
const OPENING_LINES: usize = 12;
/// The words of a summary's status. Any other is not known.
const FINISHED: [&str; 12] = [
    "complete",
    "completed",
    "done",
    "success",
    "succeeded",
    "passed",
    "finished",
    "executed",
    "shipped",
    "verified",
    "implemented",
    "approved",
];
const UNFINISHED: [&str; 12] = [
    "halted",
    "partial",
    "incomplete",
    "failed",
    "in",
    "paused",
    "pending",
    "checkpoint",
    "abandoned",
    "not",
    "cancelled",
    "deferred",
];

pub struct Phase {
    pub id: ItemId,
    pub folder: RepoPath,
    pub slug: Box<str>,
    /// The file that stands for it.
    pub anchor: (RepoPath, File),
    pub plans: Vec<Plan>,
    /// The files that say whether it is verified, and whether all say `passed`.
    pub verifications: Vec<RepoPath>,
    pub has_passed: bool,
    pub has_gaps: bool,
    /// Whether an acceptance test is still open.
    pub has_blocker: bool,
    /// A verification whose status is not a known word.
    pub unclear_verification: Option<RepoPath>,
    /// A plan that may be another's copy, so that the plans cannot be counted.
    pub twin: Option<RepoPath>,
    /// The summaries of plans that have no file.
    pub stray_summaries: Vec<RepoPath>,
    /// Its plans, summaries and verifications.
    pub evidence: Vec<RepoPath>,
    /// One of those that cannot be trusted, so that its progress is unknown.
    pub illegible: Option<RepoPath>,
}

pub struct Plan {
    pub name: PlanName,
    pub path: RepoPath,
    pub file: File,
    pub progress: Progress,
    pub summary: Option<RepoPath>,
    requirements: OnceLock<Lists>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Open,
    /// It has a summary that GSD counts, and that says the work stopped short.
    Halted,
    /// Its summary has a status that is not known.
    Unclear,
    Done,
    /// Left out of every count.
    Superseded,
}

impl Plan {
    pub fn takes_on(&self, requirement: &ItemId) -> bool {
        let read = || {
            let fields = self.file.document().and_then(|text| text.fields());
            Lists::of(fields.into_iter().flat_map(|fields| fields.texts("requirements")))
        };
        self.requirements.get_or_init(read).has(requirement)
    }
}

impl Progress {
    /// It is done only if every word says so: `done except task 3` is not.
    fn of_summary(status: &str) -> Self {
        let words: Vec<_> = status
            .split([' ', '(', ')', ','])
            .filter(|part| !is_date(part))
            .flat_map(|part| part.split(|c: char| !c.is_alphanumeric()))
            .filter(|word| !word.is_empty())
            .collect();
        let has_sign = status.contains(|c: char| {
            "?~".contains(c) || (!c.is_ascii() && !"✅✓✔\u{fe0f}—–".contains(c))
        }) || (words.is_empty() && !status.contains(['✅', '✓', '✔']));
        let is_finished = |word: &&str| {
            FINISHED.contains(word) || ["and", "fully", "successfully"].contains(word)
        };
        match words.first() {
            Some(&"blocked") => Self::Open,
            Some(word) if UNFINISHED.contains(word) => Self::Halted,
            _ if !has_sign && words.iter().all(is_finished) => Self::Done,
            _ => Self::Unclear,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Plan,
    Summary,
    Verification,
}

/// `name` is the file's path below its phase's folder.
fn role(name: &str) -> Option<Role> {
    let stem = name
        .strip_prefix("plans/")
        .unwrap_or(name)
        .strip_suffix(".md")
        .filter(|stem| !stem.contains('/'))?;
    let parts: Vec<_> = stem.split('-').collect();
    // The word ends the name, or stands before the plan's number.
    let has = |word: &str| {
        let is_numbered =
            |pair: &[&str]| pair[0] == word && pair[1].starts_with(|c: char| c.is_ascii_digit());
        parts.last() == Some(&word) || parts.windows(2).any(is_numbered)
    };
    if stem.ends_with("OUTLINE") || stem.ends_with("REVIEW") || stem.ends_with(".pre-bounce") {
        None
    } else if has("SUMMARY") {
        Some(Role::Summary)
    } else if has("PLAN") {
        Some(Role::Plan)
    } else {
        has("VERIFICATION").then_some(Role::Verification)
    }
}

/// With or without its extension.
pub fn is_plan_name(name: &str) -> bool {
    role(&format!("{}.md", name.strip_suffix(".md").unwrap_or(name))) == Some(Role::Plan)
}

/// `02-UI-VERIFICATION.md` may hold a phase back, but does not show that it is done.
fn is_of_whole_phase(verification: &RepoPath) -> bool {
    let before = verification.file_stem().rsplit('-').nth(1);
    before.is_none_or(|word| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || verification.parent().file_name().ends_with(word)
    })
}

fn status(file: &File) -> Option<String> {
    frontmatter::status(file.document()?)
}

/// Whether a `Status:` line at the top of a summary's text says so. GSD reads only the frontmatter.
fn stops_short(summary: &File) -> bool {
    let mut lines =
        summary.document().into_iter().flat_map(|text| text.prose().take(OPENING_LINES));
    let status = lines.find_map(|line| Some(line.field("status")?.text.trim_matches('*')));
    status.is_some_and(|status| {
        matches!(Progress::of_summary(&status.to_lowercase()), Progress::Open | Progress::Halted)
    })
}

/// A plan that may be another's copy: both go by one summary, or by nothing but their number.
fn twin(plans: &[Plan]) -> Option<RepoPath> {
    let mut seen = HashMap::<_, &Plan>::new();
    for plan in plans.iter().filter(|plan| plan.progress != Progress::Superseded) {
        if let Some(other) = seen.insert((&plan.name.phase, &plan.name.key), plan)
            && (!(plan.name.has_slug || other.name.has_slug)
                || (plan.summary.is_some() && plan.summary == other.summary))
        {
            return Some(plan.path.clone());
        }
    }
    None
}

impl Phase {
    /// `None` for a folder whose name has no number.
    pub fn read(folder: &RepoPath, files: &Files<'_>) -> Option<Self> {
        let parts = ids::in_folder_name(folder.file_name())?;
        let evidence: Vec<_> = files
            .iter()
            .filter_map(|&(path, file)| Some((role(path.below(folder)?)?, path, file)))
            .collect();
        let with = |wanted| {
            evidence
                .iter()
                .filter(move |(role, ..)| *role == wanted)
                .map(|&(_, path, file)| (path, file))
        };
        let name = |path: &RepoPath| PlanName::parse(path.file_name(), &parts.id);
        let summaries: Vec<_> =
            with(Role::Summary).map(|(path, file)| (name(path), path, file)).collect();

        let mut plans = Vec::new();
        for (path, file) in with(Role::Plan) {
            let (own, stem) = (name(path), path.file_stem());
            let twins = [stem.replacen("PLAN", "SUMMARY", 1), format!("{stem}-SUMMARY")];
            let is_twin = |other: &RepoPath| twins.iter().any(|twin| twin == other.file_stem());
            let is_short_form = |other: &PlanName| {
                !other.has_slug && (&other.phase, &other.key) == (&own.phase, &own.key)
            };
            let summary = summaries.iter().find(|(_, other, _)| is_twin(other));
            let summary =
                summary.or_else(|| summaries.iter().find(|(other, ..)| is_short_form(other)));
            let progress = match summary.map(|(.., file)| status(file)) {
                _ if status(file).as_deref() == Some("superseded") => Progress::Superseded,
                None => Progress::Open,
                Some(None) if summary.is_some_and(|(.., file)| stops_short(file)) => {
                    Progress::Unclear
                }
                Some(None) => Progress::Done,
                Some(Some(status)) => Progress::of_summary(&status),
            };
            let summary = summary.map(|(_, path, _)| (*path).clone());
            plans.push(Plan {
                requirements: OnceLock::new(),
                name: own,
                path: path.clone(),
                file: file.clone(),
                progress,
                summary,
            });
        }

        // One with a plan's number verifies that plan alone.
        let verifications: Vec<_> = with(Role::Verification)
            .filter(|(path, _)| !name(path).key.starts_with(|c: char| c.is_ascii_digit()))
            .collect();
        let first = || files.iter().copied().min_by_key(|(path, _)| !path.has_extension("md"));
        let (path, file) = with(Role::Plan).next().or_else(first)?;
        let is_illegible =
            |file: &File| file.document().is_none_or(|text| text.conflict_line().is_some());
        let is_stray = |name: &PlanName| {
            name.key.starts_with(|c: char| c.is_ascii_digit())
                && plans.iter().all(|plan| plan.name.key != name.key)
        };
        let is_unclear = |file: &File| {
            !matches!(status(file).as_deref(), Some("passed" | "gaps_found" | "human_needed"))
        };
        Some(Self {
            twin: twin(&plans),
            stray_summaries: summaries
                .iter()
                .filter(|(name, ..)| plans.is_empty() || is_stray(name))
                .map(|(_, path, _)| (*path).clone())
                .collect(),
            unclear_verification: verifications
                .iter()
                .find(|(_, file)| is_unclear(file))
                .map(|(path, _)| (*path).clone()),
            folder: folder.clone(),
            slug: parts.slug.trim_start_matches(['-', '_']).into(),
            anchor: (path.clone(), file.clone()),
            plans,
            has_passed: verifications.iter().any(|(path, _)| is_of_whole_phase(path))
                && verifications.iter().all(|(_, file)| status(file).as_deref() == Some("passed")),
            has_blocker: files.iter().any(|(path, file)| {
                path.parent() == *folder
                    && path.file_name().contains("-UAT")
                    && file.document().is_some_and(verification::has_blocker)
            }),
            has_gaps: verifications
                .iter()
                .any(|(_, file)| status(file).as_deref() == Some("gaps_found")),
            verifications: verifications.iter().map(|(path, _)| (*path).clone()).collect(),
            illegible: evidence
                .iter()
                .find(|(.., file)| is_illegible(file))
                .map(|(_, path, _)| (*path).clone()),
            evidence: evidence.iter().map(|(_, path, _)| (*path).clone()).collect(),
            id: parts.id,
        })
    }

    pub fn count(&self, progress: Progress) -> usize {
        self.plans.iter().filter(|plan| plan.progress == progress).count()
    }

    pub fn total(&self) -> usize {
        self.plans.len() - self.count(Progress::Superseded)
    }

    pub fn is_executed(&self) -> bool {
        self.illegible.is_none() && self.total() > 0 && self.count(Progress::Done) == self.total()
    }

    /// Its summaries and verifications.
    pub fn records(&self) -> impl Iterator<Item = &RepoPath> {
        self.plans.iter().filter_map(|plan| plan.summary.as_ref()).chain(&self.verifications)
    }

    pub fn plans_with<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Plan> + Clone {
        self.plans.iter().filter(move |plan| *plan.name.key == *key)
    }
}
