//! Settings from git's config and from the team's tracked `.gitmedic`.
//!
//! `.gitmedic` comes with the repository, so it can never make git medic write unasked.

use std::collections::BTreeMap;

use chrono::{DateTime, Days, NaiveDate, Utc};
use globset::{Glob, GlobMatcher};

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::formats::FORMATS;
use crate::git::{Repository, split_records};
use crate::model::finding::{RuleInfo, Severity};

const TEAM_FILE: &str = ".gitmedic";
const QUERY: [&str; 3] = ["-z", "--get-regexp", r"^medic\.|^core\.ignorecase$"];
const PERSONAL_KEYS: [&str; 2] = ["autoapply", "atomicexchange"];

pub struct Settings {
    /// The default depends on the command.
    pub level: Option<u8>,
    /// `None` never fails.
    pub fail_on: Option<Severity>,
    /// Folders and globs.
    pub boards: Vec<RepoPath>,
    pub main_branch: Option<String>,
    pub commit_prefix: String,
    skip: Vec<&'static str>,
    pub harden: HardenPolicy,
    /// The refs that a hook guards; every branch if there are none.
    refs: Vec<GlobMatcher>,
    pub warn_only: bool,
    pub honours_waivers: bool,
    pub auto_apply: bool,
    pub atomic_exchange: bool,
    /// `core.ignoreCase`
    pub ignores_case: bool,
    /// The formats' own, by their keys.
    pub of_formats: BTreeMap<&'static str, u32>,
    /// By rule; `None` turns it off.
    severities: BTreeMap<&'static str, Option<Severity>>,
    /// What was ignored, for the user to hear about.
    pub warnings: Vec<String>,
    /// The first setting that is wrong. It stops an examination, and never an undo.
    invalid: Option<Error>,
}

pub struct HardenPolicy {
    pub min_prs: usize,
    pub window_days: u32,
    /// How many later pull requests end a decline.
    pub lapse_prs: usize,
    /// Logins whose comments count, although they belong to no member.
    pub bots: Vec<String>,
    pub counts_suggestions: bool,
}

impl Default for HardenPolicy {
    fn default() -> Self {
        Self {
            min_prs: 3,
            window_days: 90,
            lapse_prs: 3,
            bots: Vec::new(),
            counts_suggestions: false,
        }
    }
}

impl HardenPolicy {
    /// The window's first day, in UTC.
    pub fn since(&self, now: DateTime<Utc>) -> NaiveDate {
        now.date_naive().checked_sub_days(Days::new(self.window_days.into())).unwrap_or_default()
    }
}

/// Finds a rule by its name, whether of a board or of a companion.
pub type FindRule = fn(&str) -> Option<&'static RuleInfo>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Client,
    /// Takes no policy from anything that was pushed.
    Server,
}

struct Assignment<'a> {
    /// Without `medic.`; git has lowered the case of all but a subsection.
    key: &'a str,
    /// `None` for a key without `=`, which git reads as true.
    value: Option<&'a str>,
    source: &'a str,
}

impl Settings {
    /// The level of a command that names none. Only level 1 is ever applied unasked.
    pub fn default_level(&self) -> u8 {
        self.level.unwrap_or(if self.auto_apply { 1 } else { 2 })
    }

    /// Later wins: system and global config, `.gitmedic`, the repository's config, `git -c`.
    pub fn load(repository: &Repository, role: Role, find_rule: FindRule) -> Result<Self> {
        let own = repository
            .git
            .call(&["config", "--show-scope"])
            .args(QUERY)
            .answer()?
            .unwrap_or_default();
        let team_file =
            if role == Role::Client { read_team_file(repository) } else { Ok(String::new()) };
        let records: Vec<_> = split_records(&own).collect();
        let own = records.chunks_exact(2).map(|pair| Assignment::new(pair[1], pair[0]));
        let (general, specific): (Vec<_>, Vec<_>) =
            own.partition(|one| matches!(one.source, "system" | "global"));
        let team = split_records(team_file.as_deref().unwrap_or_default())
            .map(|record| Assignment::new(record, TEAM_FILE));
        let mut settings = Self {
            level: None,
            skip: Vec::new(),
            harden: HardenPolicy::default(),
            refs: Vec::new(),
            warn_only: false,
            honours_waivers: role == Role::Client,
            fail_on: Some(Severity::Error),
            boards: Vec::new(),
            main_branch: None,
            commit_prefix: String::new(),
            auto_apply: false,
            atomic_exchange: true,
            ignores_case: false,
            of_formats: BTreeMap::new(),
            severities: BTreeMap::new(),
            warnings: Vec::new(),
            invalid: team_file.as_ref().err().cloned(),
        };
        let mut source_of_boards = "";
        for one in general.into_iter().chain(team).chain(specific) {
            // Those of one file add up, and replace an earlier file's.
            if one.key == "board"
                && std::mem::replace(&mut source_of_boards, one.source) != one.source
            {
                settings.boards.clear();
            }
            let outcome = settings.assign(&one, find_rule);
            settings.invalid = settings.invalid.or(outcome.err());
        }
        Ok(settings)
    }

    /// A wrong setting must not look like a pass.
    pub fn require_valid(&self) -> Result<()> {
        self.invalid.clone().map_or(Ok(()), Err)
    }

    /// The patterns of `medic.refs` that match none of these names.
    pub fn unmatched_refs(&self, names: &[&str]) -> Vec<&str> {
        let unmatched =
            self.refs.iter().filter(|pattern| !names.iter().any(|name| pattern.is_match(name)));
        unmatched.map(|pattern| pattern.glob().glob()).collect()
    }

    pub fn has_ref_patterns(&self) -> bool {
        !self.refs.is_empty()
    }

    pub fn guards(&self, name: &str) -> bool {
        if self.refs.is_empty() {
            name.starts_with("refs/heads/")
        } else {
            self.refs.iter().any(|pattern| pattern.is_match(name))
        }
    }

    /// `None` for a rule that is turned off.
    pub fn severity(&self, rule: &RuleInfo) -> Option<Severity> {
        if self.skip.contains(&rule.name) {
            return None;
        }
        self.severities.get(rule.name).copied().unwrap_or(Some(rule.severity))
    }

    fn assign(&mut self, one: &Assignment<'_>, find_rule: FindRule) -> Result<()> {
        let text = one.value.unwrap_or_default();
        let rule = one.key.strip_suffix(".severity").and_then(find_rule);
        match (one.key, rule) {
            (key, _) if one.source == TEAM_FILE && PERSONAL_KEYS.contains(&key) => {
                self.warnings
                    .push(format!("{one} is ignored: only your own git config can set it"));
            }
            (_, Some(rule)) => drop(self.severities.insert(rule.name, one.severity("off")?)),
            ("level", _) => {
                self.level = Some(
                    text.parse()
                        .ok()
                        .filter(|level| (1..=4).contains(level))
                        .ok_or_else(|| one.invalid("1 to 4"))?,
                )
            }
            ("failon", _) => self.fail_on = one.severity("never")?,
            ("board", _) if text == "." => self.boards.push(RepoPath::root()),
            ("board", _) => {
                self.boards.push(
                    RepoPath::new(text.trim_start_matches("./").trim_end_matches('/'))
                        .map_err(|_| one.invalid("a folder in the repository"))?,
                );
            }
            ("skip", _) => {
                for name in one.words() {
                    match find_rule(name) {
                        Some(rule) => self.skip.push(rule.name),
                        None => {
                            self.warnings.push(format!("{one} names `{name}`, which is no rule"))
                        }
                    }
                }
            }
            ("refs", _) => {
                for pattern in one.words() {
                    let full = if pattern.starts_with("refs/") {
                        pattern.to_owned()
                    } else {
                        format!("refs/heads/{pattern}")
                    };
                    self.refs.push(
                        Glob::new(&full)
                            .map_err(|_| one.invalid("a pattern such as refs/heads/*"))?
                            .compile_matcher(),
                    );
                }
            }
            ("mainbranch", _) => {
                self.main_branch = Some(text.to_owned()).filter(|name| !name.is_empty())
            }
            ("commitprefix", _) if text.contains(char::is_control) => {
                return Err(one.invalid("one line"));
            }
            // Git drops the space at the end of a value without quotes.
            ("commitprefix", _) if text.ends_with([':', ']']) => {
                self.commit_prefix = format!("{text} ")
            }
            ("commitprefix", _) => self.commit_prefix = text.to_owned(),
            ("warnonly", _) => self.warn_only = one.flag()?,
            ("allowignore", _) => self.honours_waivers = one.flag()?,
            ("autoapply", _) => self.auto_apply = one.flag()?,
            ("atomicexchange", _) => self.atomic_exchange = one.flag()?,
            ("core.ignorecase", _) => self.ignores_case |= one.flag()?,
            (key, _)
                if let Some(setting) = FORMATS
                    .iter()
                    .flat_map(|format| format.settings)
                    .find(|one| one.key == key) =>
            {
                self.of_formats.insert(setting.key, one.number()?);
            }
            ("harden.minprs", _) => self.harden.min_prs = one.number()?.max(1) as usize,
            ("harden.lapseprs", _) => self.harden.lapse_prs = one.number()? as usize,
            ("harden.windowdays", _) => self.harden.window_days = one.number()?,
            ("harden.countsuggestions", _) => self.harden.counts_suggestions = one.flag()?,
            ("harden.bots", _) => self.harden.bots.extend(one.words().map(Into::into)),
            // It may belong to a later release, so it is no error.
            _ => self.warnings.push(format!("{one} is ignored: there is no such setting")),
        }
        Ok(())
    }
}

fn read_team_file(repository: &Repository) -> Result<String> {
    let Some(file) =
        repository.root().ok().and_then(|root| root.join(TEAM_FILE).symlink_metadata().ok())
    else {
        return Ok(String::new());
    };
    if !file.is_file() {
        return Err(Error::input(format!("{TEAM_FILE} is not a regular file")));
    }
    let answer =
        repository.git.call(&["config", "--no-includes", "--file", TEAM_FILE]).args(QUERY).answer();
    answer
        .map(Option::unwrap_or_default)
        .map_err(|error| error.retold(format!("cannot read {TEAM_FILE}")))
}

impl<'a> Assignment<'a> {
    fn new(record: &'a str, source: &'a str) -> Self {
        let (key, value) =
            record.split_once('\n').map_or((record, None), |(key, value)| (key, Some(value)));
        Self { key: key.strip_prefix("medic.").unwrap_or(key), value, source }
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        self.value.unwrap_or_default().split([',', ' ']).filter(|word| !word.is_empty())
    }

    fn invalid(&self, expected: &str) -> Error {
        Error::input(format!(
            "{self} is `{}`, and must be {expected}",
            self.value.unwrap_or_default()
        ))
    }

    fn number(&self) -> Result<u32> {
        self.value.unwrap_or_default().parse().map_err(|_| self.invalid("a whole number"))
    }

    fn flag(&self) -> Result<bool> {
        match self.value.map(str::to_ascii_lowercase).as_deref() {
            None | Some("true" | "yes" | "on" | "1") => Ok(true),
            Some("false" | "no" | "off" | "0" | "") => Ok(false),
            Some(_) => Err(self.invalid("true or false")),
        }
    }

    /// `none` is the word for no severity at all.
    fn severity(&self, none: &str) -> Result<Option<Severity>> {
        let word = self.value.unwrap_or_default().to_ascii_lowercase();
        match Severity::HEAVIEST_FIRST.into_iter().find(|severity| severity.name() == word) {
            None if word != none => Err(self.invalid(&format!("error, warning, note or {none}"))),
            severity => Ok(severity),
        }
    }
}

impl std::fmt::Display for Assignment<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let place = if self.source == TEAM_FILE { "" } else { " git config" };
        write!(f, "medic.{} in {}{place}", self.key, self.source)
    }
}
