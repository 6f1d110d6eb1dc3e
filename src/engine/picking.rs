//! Turns the handles and the id that a user has typed into choices about single findings.

use super::{Examination, Request};
use crate::base::error::{Error, Result};
use crate::base::words::{list, nearest, quote};
use crate::model::finding::{Finding, Remedy, RuleInfo};
use crate::rules::NewId;
use crate::rules::ids::DUPLICATE_ID;
use crate::series::Series;

/// Findings as the command line names them.
#[derive(Clone)]
pub enum Selector {
    Rule(&'static RuleInfo),
    /// The start of a fingerprint.
    Handle(String),
}

impl Selector {
    pub fn matches(&self, finding: &Finding) -> bool {
        match self {
            Self::Rule(rule) => finding.rule.name == rule.name,
            Self::Handle(handle) => finding.fingerprint().starts_with(handle),
        }
    }
}

impl Examination {
    /// A rule may have no findings, but a handle has to be one's.
    pub fn selected(&self, selector: &Selector) -> Result<Vec<&Finding>> {
        let found = Vec::from_iter(self.findings.iter().filter(|one| selector.matches(one)));
        let Selector::Handle(handle) = selector else { return Ok(found) };
        let described = |name: String, one: &Finding| {
            format!("{name} {}: {}", one.rule.name, one.fault.message)
        };
        if found.len() > 1 {
            let details = found.iter().map(|one| described(one.fingerprint(), one));
            return Err(Error::usage(format!("several findings start with {}", quote(handle)))
                .details(details));
        }
        if let Some(known) = self.accepted.iter().find(|one| selector.matches(&one.finding)) {
            return Err(Error::usage(format!("{handle} is accepted already: {}", known.reason))
                .hint(format!("`git medic accept --withdraw {handle} --apply` takes that back")));
        }
        if found.is_empty() {
            let handles = Vec::from_iter(self.findings.iter().map(Finding::handle));
            let near = nearest(handle, &Vec::from_iter(handles.iter().map(String::as_str)));
            let near = near
                .iter()
                .filter_map(|near| self.findings.iter().find(|one| one.handle() == *near));
            let details = Vec::from_iter(near.map(|one| described(one.handle(), one)));
            let offer = if details.is_empty() { "" } else { "; the nearest are" };
            return Err(Error::usage(format!(
                "no finding has the handle {}{offer}",
                quote(handle)
            ))
            .details(details)
            .hint("`git medic check -v` shows each finding with its handle"));
        }
        Ok(found)
    }
}

impl Request<'_> {
    /// The same, with no fix but those of these findings and what follows from them.
    pub fn picking(&self, findings: &[&Finding]) -> Self {
        let mut request = self.clone();
        request.choices.picks =
            Some(findings.iter().map(|finding| finding.fingerprint()).collect());
        for finding in findings {
            if !request.choices.fixes(finding.rule) {
                request.choices.fix.push(finding.rule.name.into());
            }
        }
        request
    }

    /// With `--fix` and `--to`.
    pub fn fixing(mut self, selectors: &[Selector], new_id: Option<&str>) -> Result<Self> {
        let implied = [Selector::Rule(&DUPLICATE_ID.info)];
        let selectors = if selectors.is_empty() && new_id.is_some() { &implied } else { selectors };
        let mut has_handle = false;
        for selector in selectors {
            match selector {
                Selector::Rule(rule) => self.choices.fix.push(rule.name.into()),
                Selector::Handle(_) => has_handle = true,
            }
        }
        if !has_handle && new_id.is_none() {
            return Ok(self);
        }
        let mut examination = self.check()?;
        if !self.choices.paths.is_empty() {
            examination.narrow_to(&self.choices.paths);
        }
        let mut picked = Vec::new();
        for selector in selectors {
            let findings = examination.selected(selector)?;
            if let (Selector::Handle(handle), [finding]) = (selector, &findings[..])
                && let Remedy::None = finding.fault.remedy
            {
                return Err(Error::usage(format!(
                    "{handle} has no fix: {}",
                    finding.fault.message
                ))
                .hint(format!("`git medic explain {}` says how to mend it", finding.rule.name)));
            }
            picked.extend(findings);
        }
        if let Some(id) = new_id {
            let duplicates =
                Vec::from_iter(picked.iter().filter(|one| one.rule.name == DUPLICATE_ID.info.name));
            let subject = match &duplicates[..] {
                [one] => one.fault.subject.as_ref(),
                [] => None,
                several => {
                    return Err(Error::usage("`--to` gives one id, and several are duplicated")
                        .details(
                            several
                                .iter()
                                .map(|one| format!("{} {}", one.handle(), one.fault.message)),
                        )
                        .hint(format!(
                            "`--fix {} --to {id}` picks the first",
                            several[0].handle()
                        )));
                }
            };
            let subject = subject
                .ok_or_else(|| Error::usage("`--to` needs a duplicated id that is not accepted"))?;
            self.choices.new_id = Some(NewId { subject: subject.key(), id: id.into() });
        }
        Ok(if has_handle { self.picking(&picked) } else { self })
    }

    /// An id that cannot be had must not pass unnoticed.
    pub(super) fn require_new_id_given(
        &self,
        examination: &Examination,
        series: &Series,
    ) -> Result<()> {
        let Some(NewId { subject, id }) = &self.choices.new_id else { return Ok(()) };
        let mut renumbered = series.patches.iter().flat_map(|patch| &patch.renumbered);
        let number =
            |id: &str| id.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok();
        if renumbered.any(|one| {
            format!("{} {}", one.kind, one.old_id) == *subject && number(&one.new_id) == number(id)
        }) {
            return Ok(());
        }
        let faults = examination
            .findings
            .iter()
            .filter(|one| one.rule.name == DUPLICATE_ID.info.name)
            .map(|one| &one.fault);
        let own =
            faults.filter(|fault| fault.subject.as_ref().is_some_and(|own| own.key() == *subject));
        let reasons = own.map(|fault| match &fault.remedy {
            Remedy::Withheld(reason) => reason,
            _ => "this fix does not choose a record's id",
        });
        Err(Error::usage(format!("`--to {id}` cannot be done: {}", list(reasons)))
            .hint("`git medic next-id` prints a free id"))
    }
}
