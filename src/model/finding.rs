//! What a rule reports, and what is known about a rule. Knows no board format.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::edit::{Edit, Fix, Withheld};
use super::location::Excerpt;
use super::proof::{Proof, Safety};
use super::renumbering::{Leftover, Meaning, Question, Renumbered};
use super::snapshot::Snapshot;
use super::{BoardId, Location};
use crate::base::digest::Digest;
use crate::base::path::RepoPath;
use crate::base::words::quote;

/// Ordered by weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

/// Everything that `rules`, `explain` and the manual say about a rule.
#[derive(Debug)]
pub struct RuleInfo {
    pub name: &'static str,
    /// The check's code in the specification, such as `L1-D`, or else the companion's command.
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
    pub fn has_safe_fixes(&self) -> bool {
        self.repair.as_ref().is_some_and(|repair| repair.proof.best_safety() == Safety::Safe)
    }

    pub fn is_in(&self, rules: &[&Self]) -> bool {
        rules.iter().any(|listed| listed.name == self.name)
    }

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
    /// What the rule's fixes rest on at best. A single fix may have less.
    pub proof: Proof,
    /// The commit's subject.
    pub subject: &'static str,
}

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
    /// Whether the id says what it is of, as `task-3` does.
    has_prefix: bool,
}

impl Subject {
    /// For something that has a name or a bare number.
    pub fn named(kind: &'static str, id: String) -> Self {
        Self { kind, id, has_prefix: false }
    }

    pub fn with_id(kind: &'static str, id: &str) -> Self {
        Self { kind, id: id.into(), has_prefix: has_prefix(id) }
    }

    /// Fingerprints rest on this, so unlike the display it never changes.
    pub fn key(&self) -> String {
        format!("{} {}", self.kind, self.id)
    }

    /// The display of the item that has this [`Self::key`].
    pub fn shown(key: &str) -> String {
        match key.split_once(' ') {
            Some((_, id)) if has_prefix(id) => id.to_uppercase(),
            _ => key.to_owned(),
        }
    }

    /// Without the kind, for a list that has given it.
    pub fn short(&self) -> String {
        if self.has_prefix { self.id.to_uppercase() } else { self.id.clone() }
    }
}

fn has_prefix(id: &str) -> bool {
    id.starts_with(char::is_alphabetic) && id.contains('-') && !id.contains('/')
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.has_prefix { self.short() } else { self.key() })
    }
}

/// What a check saw, before settings give it a weight.
#[derive(Debug, Clone, Default)]
pub struct Fault {
    pub location: Location,
    pub message: String,
    pub subject: Option<Subject>,
    /// Tells this fault from the rule's others on the same subject or file.
    pub aspect: String,
    /// The most that it can weigh, where it is milder than its rule's other faults.
    pub max_severity: Option<Severity>,
    /// The lines of its location and of the first related ones.
    pub excerpts: Vec<Excerpt>,
    pub related: Vec<Location>,
    /// Other records that make up the fault, such as a cycle's.
    pub involved: Vec<Subject>,
    /// For a fault that can grow or shrink: it is new if any of these is.
    pub parts: Vec<String>,
    /// Required fields that only a person can fill in.
    pub affected_fields: Vec<String>,
    /// A longer proposal for a person. Text output has room only for an error's.
    pub advice: Vec<String>,
    /// Printed once after all the findings that have it.
    pub hint: Option<&'static str>,
    /// The items to which the fix gives new ids.
    pub renumbered: Vec<Renumbered>,
    /// What that fix takes ambiguous references to mean.
    pub meanings: Vec<Meaning>,
    /// The references for whose sake it is withheld.
    pub questions: Vec<Question>,
    /// The lines that name a path which the fix moves, and that it leaves as they are.
    pub leftovers: Vec<Leftover>,
    pub remedy: Remedy,
}

impl Fault {
    pub fn new(location: Location, message: impl Into<String>) -> Self {
        Self { location, message: message.into(), ..Self::default() }
    }

    pub fn about(mut self, subject: impl Into<Option<Subject>>) -> Self {
        self.subject = subject.into();
        self
    }

    pub fn aspect(mut self, aspect: impl Into<String>) -> Self {
        self.aspect = aspect.into();
        self
    }

    pub fn at_most(mut self, max_severity: impl Into<Option<Severity>>) -> Self {
        self.max_severity = max_severity.into();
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

    pub fn fix(mut self, proof: Proof, edits: Result<Vec<Edit>, Withheld>) -> Self {
        match edits.and_then(|edits| Fix::new(proof, edits)) {
            Ok(fix) => self.remedy = Remedy::Fix(fix),
            Err(reason) => self.withhold(reason),
        }
        self
    }

    pub fn withheld(mut self, reason: impl Into<Withheld>) -> Self {
        self.withhold(reason);
        self
    }

    pub fn withhold(&mut self, reason: impl Into<Withheld>) {
        self.remedy = Remedy::Withheld(reason.into());
        self.renumbered.clear();
        self.leftovers.clear();
    }

    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        self.related.iter_mut().chain([&mut self.location])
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

    /// Those of its fix, if it has one.
    pub fn edits(&self) -> &[Edit] {
        self.offered_fix().map_or(&[], Fix::edits)
    }

    /// What the fault is about, in terms that survive shifted lines and moved files.
    pub fn identity(&self) -> String {
        let about = match (&self.subject, &self.location.path) {
            (Some(subject), _) => subject.key(),
            (None, path) => path.as_ref().map(RepoPath::file_name).unwrap_or_default().to_owned(),
        };
        format!("{about}\0{}", self.aspect)
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static RuleInfo,
    pub severity: Severity,
    /// `None` for a companion's finding.
    pub board: Option<BoardId>,
    pub fault: Fault,
    /// How many of the rule's earlier findings on this board share this one's identity.
    pub occurrence: usize,
    /// What sets its fingerprint apart from that of the same fault on another board.
    pub fingerprint_scope: FingerprintScope,
    /// With `--blame`, the commit that introduced it.
    pub commit: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct FingerprintScope {
    /// `None` where fingerprints were released without one.
    pub folder: Option<RepoPath>,
    /// Counted among all findings with that folder.
    pub occurrence: usize,
}

impl Finding {
    /// The board whose own files it is about. A fault beside the boards is the whole project's.
    pub fn owner(&self) -> Option<&BoardId> {
        let path = self.fault.location.path.as_ref()?;
        self.board.as_ref().filter(|board| path.is_within(&board.folder))
    }

    /// Tells it from the other findings of its owner, in any commit.
    pub fn key(&self) -> String {
        format!("{}\0{}\0{}", self.rule.name, self.fault.identity(), self.occurrence)
    }

    /// What an earlier examination of its owner must have found, all of it, for this not to be new.
    pub fn parts(&self) -> Vec<String> {
        let mut parts: Vec<_> =
            self.fault.parts.iter().map(|part| format!("{}\0{part}", self.rule.name)).collect();
        if parts.is_empty() {
            parts.push(self.key());
        }
        // A note that becomes an error, as when a task is reopened, is new.
        if self.fault.max_severity.is_none() {
            parts.extend(parts.clone().into_iter().map(|part| part + "\0in full"));
        }
        parts
    }

    /// The start of its fingerprint, for people to type.
    pub fn handle(&self) -> String {
        self.fingerprint()[..7].into()
    }

    pub fn fingerprint(&self) -> String {
        let FingerprintScope { folder, occurrence } = &self.fingerprint_scope;
        let (identity, occurrence) = (self.fault.identity(), occurrence.to_string());
        let parts = [self.rule.name, &identity, &occurrence].into_iter();
        Digest::of_parts(parts.chain(folder.as_ref().map(RepoPath::as_str))).short(16)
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

    /// Gives each fault on a line of `files` that line's columns.
    pub fn cover_lines(&mut self, files: &Snapshot) {
        Location::cover_lines(
            self.faults.iter_mut().flat_map(|(_, fault)| fault.locations_mut()),
            files,
        );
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
