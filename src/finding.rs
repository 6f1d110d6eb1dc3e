//! What a rule reports, and what is known about a rule. Knows no board format.

use std::fmt;

use serde::Serialize;

use crate::digest::Digest;
use crate::path::RepoPath;
use crate::series::Edit;
use crate::words::quote;

/// Ordered by weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub const HEAVIEST_FIRST: [Self; 3] = [Self::Error, Self::Warning, Self::Note];

    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// In the series by default.
    Safe,
    /// In the series only when asked for by rule.
    Review,
}

/// Everything that `rules`, `explain` and the manual say about a rule.
#[derive(Debug)]
pub struct RuleInfo {
    pub name: &'static str,
    /// The check's name in gald3r's medic skill, such as `L1-D`, or else the companion's command.
    pub check: &'static str,
    /// 0 for a companion's rule.
    pub level: u8,
    pub severity: Severity,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub example: &'static str,
    pub repair: Option<Repair>,
}

impl RuleInfo {
    /// The rule, subject and reason of its patch.
    pub fn patch_words(&self) -> [&'static str; 3] {
        [self.name, self.repair.as_ref().map_or("", |repair| repair.subject), self.reason()]
    }

    /// The explanation's first paragraph, which says why the rule matters.
    pub fn reason(&self) -> &'static str {
        self.explanation.split("\n\n").next().unwrap_or_default()
    }
}

#[derive(Debug)]
pub struct Repair {
    /// What the rule's fixes usually are. A single fix may be more careful.
    pub safety: Safety,
    /// The commit's subject.
    pub subject: &'static str,
}

/// Edits that are made together or not at all.
#[derive(Debug, Clone)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<Edit>,
}

/// Why a fix is not offered, in words for the user.
pub type Withheld = String;

#[derive(Debug, Clone, Default)]
pub enum Remedy {
    #[default]
    None,
    Withheld(Withheld),
    Fix(Fix),
}

/// The thing that a finding is about, such as task 3.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    pub kind: &'static str,
    pub id: String,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.id)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Location {
    /// `None` for a file outside the repository, which the message then names.
    pub path: Option<RepoPath>,
    pub line: Option<usize>,
}

impl Location {
    pub fn file(path: &RepoPath) -> Self {
        Self { path: Some(path.clone()), line: None }
    }

    pub fn line(path: &RepoPath, line: usize) -> Self {
        Self { path: Some(path.clone()), line: Some(line) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.iter().try_for_each(|path| write!(f, "{path}"))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))
    }
}

/// What a check saw, before settings give it a weight.
#[derive(Debug, Clone)]
pub struct Fault {
    pub location: Location,
    pub message: String,
    pub subject: Option<Subject>,
    /// Tells this fault from the rule's others on the same subject or file.
    pub aspect: String,
    pub related: Vec<Location>,
    /// Other records that make up the fault, such as a cycle's.
    pub involved: Vec<Subject>,
    /// For a fault that can grow or shrink: it is new if any of these is.
    pub parts: Vec<String>,
    /// Required fields that only a person can fill in.
    pub affected_fields: Vec<String>,
    /// A longer proposal for a person. Text output has room only for an error's.
    pub advice: Vec<String>,
    pub remedy: Remedy,
}

impl Fault {
    pub fn new(location: Location, message: impl Into<String>) -> Self {
        let (subject, aspect, related, involved, parts, affected_fields, advice, remedy) =
            Default::default();
        Self {
            location,
            message: message.into(),
            subject,
            aspect,
            related,
            involved,
            parts,
            affected_fields,
            advice,
            remedy,
        }
    }

    /// Says that the fix is in the series, for a fault whose edits are made elsewhere.
    pub fn fixed_by(self, outcome: Result<(), Withheld>) -> Self {
        self.fix(Safety::Safe, outcome.map(|()| Vec::new()))
    }

    pub fn about(mut self, subject: impl Into<Option<Subject>>) -> Self {
        self.subject = subject.into();
        self
    }

    pub fn aspect(mut self, aspect: impl Into<String>) -> Self {
        self.aspect = aspect.into();
        self
    }

    pub fn related(mut self, locations: impl IntoIterator<Item = Location>) -> Self {
        self.related.extend(locations);
        self
    }

    /// With evidence, says that the fault rests on a heuristic and quotes what it read.
    pub fn guessed_from(mut self, evidence: Option<&str>) -> Self {
        self.message
            .extend(evidence.map(|text| format!(" (a heuristic, from {})", quote(text.trim()))));
        self
    }

    pub fn fix(mut self, safety: Safety, edits: Result<Vec<Edit>, Withheld>) -> Self {
        self.remedy =
            edits.map_or_else(Remedy::Withheld, |edits| Remedy::Fix(Fix { safety, edits }));
        self
    }

    /// The files that the fault was read from.
    pub fn sources(&self) -> impl Iterator<Item = &RepoPath> {
        self.related.iter().chain([&self.location]).filter_map(|place| place.path.as_ref())
    }

    pub fn offered_fix(&self) -> Option<&Fix> {
        match &self.remedy {
            Remedy::Fix(fix) => Some(fix),
            _ => None,
        }
    }

    /// What the fault is about, in terms that survive shifted lines and moved files.
    pub fn identity(&self) -> String {
        let about = match (&self.subject, &self.location.path) {
            (Some(subject), _) => subject.to_string(),
            (None, path) => path.as_ref().map(RepoPath::file_name).unwrap_or_default().to_owned(),
        };
        format!("{about}\0{}", self.aspect)
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static RuleInfo,
    pub severity: Severity,
    pub fault: Fault,
    /// How many of the rule's earlier findings share this one's identity.
    pub occurrence: usize,
    /// With `--blame`, the commit that introduced it.
    pub commit: Option<String>,
}

impl Finding {
    /// What an earlier examination must have found, all of it, for this not to be new.
    pub fn parts(&self) -> Vec<String> {
        if self.fault.parts.is_empty() {
            vec![self.fingerprint()]
        } else {
            self.fault.parts.iter().map(|part| format!("{}\0{part}", self.rule.name)).collect()
        }
    }

    pub fn fingerprint(&self) -> String {
        Digest::of_parts([self.rule.name, &self.fault.identity(), &self.occurrence.to_string()])
            .short(16)
    }
}

/// A check that could not run, or had nothing to read. It did not pass.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct NotChecked {
    pub rule: &'static str,
    pub reason: String,
}

/// What a companion saw, and what it could not check.
#[derive(Default)]
pub struct Observations {
    pub faults: Vec<(&'static RuleInfo, Fault)>,
    pub not_checked: Vec<NotChecked>,
}

impl Observations {
    pub fn add(&mut self, rule: &'static RuleInfo, fault: Fault) {
        self.faults.push((rule, fault));
    }

    pub fn skip(&mut self, rule: &'static RuleInfo, reason: impl Into<String>) {
        self.not_checked.push(NotChecked { rule: rule.name, reason: reason.into() });
    }
}

/// Where a rule could not see, because something else was broken or not set up.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum BlindSpot {
    Everywhere,
    Kind(&'static str),
    Subject(Subject),
    File(RepoPath),
}

impl BlindSpot {
    /// The blind spots in which `fault` would have gone unseen.
    pub fn around(fault: &Fault) -> impl Iterator<Item = Self> {
        let subjects = fault.subject.iter().chain(&fault.involved);
        let near =
            subjects.flat_map(|subject| [Self::Kind(subject.kind), Self::Subject(subject.clone())]);
        near.chain(fault.location.path.clone().map(Self::File)).chain([Self::Everywhere])
    }
}
