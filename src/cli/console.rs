//! The streams, as git users expect them: results on stdout, paged and coloured on a terminal, and
//! errors and hints on stderr. JSON is never coloured, paged or mixed with anything.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::Stdio;

use serde::Serialize;

use super::args::{Format, Global, When};
use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::base::progress;
use crate::base::words::count;
use crate::engine::{Examination, Listener};
use crate::git::Git;
use crate::model::finding::{Finding, Severity};
use crate::report::findings::Detail;
use crate::report::{Page, Role, concise, github, json, sarif};

/// A refusal lists this many files before it counts the rest.
const MAX_DETAILS: usize = 25;
/// The most that `--format concise -q` prints.
const QUIET_BYTES: usize = 4_800;

pub struct Console {
    pub format: Format,
    pub detail: Detail,
    colour: Option<When>,
    shows_diffs: bool,
}

impl Console {
    pub fn new(global: &Global) -> Self {
        let detail = match (global.quiet, global.verbose) {
            (true, _) => Detail::Quiet,
            (_, 0) => Detail::Normal,
            _ => Detail::Everything,
        };
        let colour = if global.no_color { Some(When::Never) } else { global.color };
        Self {
            format: if global.json { Format::Json } else { global.format.unwrap_or(Format::Text) },
            detail,
            colour,
            shows_diffs: !global.stat,
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.detail == Detail::Quiet
    }

    fn is_coloured(&self, is_terminal: bool) -> bool {
        // A Windows console shows colour only once it is asked to.
        anstyle_query::windows::enable_ansi_colors();
        let is_capable = is_terminal && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        match self.colour {
            Some(When::Always) => true,
            Some(When::Never) => false,
            Some(When::Auto) => is_capable,
            None if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => false,
            None => {
                let call = Git::ambient()
                    .call(&["config", "--get-colorbool", "color.medic"])
                    .arg(is_terminal.to_string());
                call.text().is_ok_and(|answer| answer == "true")
            }
        }
    }

    pub fn page(&self) -> Page {
        let is_on_terminal = io::stdout().is_terminal() || is_paged_by_git();
        let mut page = Page::new(self.is_coloured(is_on_terminal));
        page.is_on_terminal = is_on_terminal;
        page.shows_diffs = self.shows_diffs;
        page
    }

    /// Prints the JSON that `body` makes, or else the text that `text` writes.
    pub fn result<T: Serialize>(
        &self,
        body: impl FnOnce() -> T,
        text: impl FnOnce(&mut Page),
    ) -> Result<()> {
        if self.format == Format::Json {
            let document = json::document(body());
            return if self.shows_diffs {
                print_json(&document)
            } else {
                print_json(&json::without_diffs(&document)?)
            };
        }
        let mut page = self.page();
        text(&mut page);
        self.show(&page.into_string())
    }

    /// As [`Self::result`], for the commands that examine and so have the formats for CI too.
    pub fn findings<T: Serialize>(
        &self,
        (examination, uncovered): (&Examination, &[Finding]),
        markdown: impl FnOnce() -> String,
        body: impl FnOnce() -> T,
        text: impl FnOnce(&mut Page),
    ) -> Result<()> {
        let Examination { findings, not_checked, .. } = examination;
        if self.format == Format::Concise && !not_checked.is_empty() {
            let rules = BTreeSet::from_iter(not_checked.iter().map(|one| one.rule));
            self.hint(&format!(
                "{} did not check everything; the text format says why",
                count(rules.len(), "rule")
            ));
        }
        match self.format {
            Format::Sarif => print_json(&sarif::log(findings, uncovered, not_checked)),
            Format::Github => {
                let options = examination.verdict.as_ref().map_or("", |verdict| &verdict.options);
                print_annotations(&github::annotations(findings, uncovered, not_checked, options))
            }
            Format::Markdown => print(&markdown()),
            Format::Concise if self.is_quiet() => {
                let weighty: Vec<_> =
                    findings.iter().filter(|finding| finding.severity > Severity::Note).collect();
                print(&concise::within(&weighty, QUIET_BYTES))
            }
            Format::Concise => print(&concise::lines(findings)),
            _ => self.result(body, text),
        }
    }

    /// Through the pager, if the text is longer than a glance.
    pub fn show(&self, text: &str) -> Result<()> {
        progress::stop();
        let is_long = text.lines().nth(20).is_some();
        let Some(mut pager) = (is_long && io::stdout().is_terminal() && !is_paged_by_git())
            .then(start_pager)
            .flatten()
        else {
            return print(text);
        };
        let written =
            pager.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()));
        // The shell's status for a pager that is not installed.
        if pager.wait().is_ok_and(|status| status.code() == Some(127)) {
            return print(text);
        }
        quietly(written)
    }

    pub fn warn(&self, message: &str) {
        self.say(|page| page.put(Role::Caution, "warning: ").line(Role::Plain, message));
    }

    pub fn hint(&self, hint: &str) {
        if !self.is_quiet()
            && matches!(self.format, Format::Text | Format::Concise)
            && gives_advice()
        {
            self.say(|page| page.line(Role::Caution, format!("hint: {hint}")));
        }
    }

    pub fn error(&self, error: &Error) {
        tracing::info!(kind = ?error.kind, source = ?std::error::Error::source(error), "failed");
        self.say(|page| {
            page.put(Role::Bad, "error: ").line(Role::Plain, error.message());
            if error.kind == ErrorKind::Bug {
                page.line(Role::Plain, "  This is a bug in git medic.");
            }
            let shown = if self.detail == Detail::Everything { usize::MAX } else { MAX_DETAILS };
            error
                .details
                .iter()
                .take(shown)
                .for_each(|detail| page.line(Role::Plain, format!("  {detail}").trim_end()));
            if let Some(more @ 1..) = error.details.len().checked_sub(shown) {
                page.line(Role::Faint, format!("  and {more} more, which -v lists"));
            }
            error
                .hints
                .iter()
                .filter(|_| gives_advice())
                .for_each(|hint| page.line(Role::Caution, format!("hint: {hint}")));
        });
    }

    fn say(&self, write: impl FnOnce(&mut Page)) {
        progress::stop();
        let mut page = Page::new(self.is_coloured(io::stderr().is_terminal()));
        write(&mut page);
        // With stderr gone there is nowhere left to complain.
        io::stderr().write_all(without_ci_commands(&page.into_string()).as_bytes()).ok();
    }
}

/// Never paged: a hook must not wait for a key.
pub fn print(text: &str) -> Result<()> {
    print_annotations(&without_ci_commands(text))
}

/// A GitHub runner obeys a line of its log that starts with `::`, or that holds `##[`.
fn without_ci_commands(text: &str) -> Cow<'_, str> {
    if std::env::var_os("GITHUB_ACTIONS").is_none() {
        return text.into();
    }
    let lines = text.split_inclusive('\n').map(|line| {
        if line.trim_start().starts_with("::") {
            line.replacen("::", "\\::", 1)
        } else {
            line.to_owned()
        }
    });
    lines.collect::<String>().replace("##[", "##\\[").into()
}

fn print_annotations(text: &str) -> Result<()> {
    progress::stop();
    quietly(io::stdout().write_all(text.as_bytes()))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    progress::stop();
    let mut out = BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from);
    quietly(written.and_then(|()| writeln!(out)).and_then(|()| out.flush()))
}

/// The answer in lower case; `None` for quit, or when the input ends.
pub fn ask(question: &str) -> Result<Option<String>> {
    let answer = ask_for_text(question)?.map(|text| text.to_lowercase());
    Ok(answer.filter(|word| word != "q" && word != "quit"))
}

/// `None` when the input ends.
pub fn ask_for_text(question: &str) -> Result<Option<String>> {
    io::stderr().write_all(question.as_bytes()).context("cannot ask")?;
    let mut answer = String::new();
    let is_closed = io::stdin().read_line(&mut answer).context("cannot read the answer")? == 0;
    Ok((!is_closed).then(|| answer.trim().to_owned()))
}

fn gives_advice() -> bool {
    !std::env::var("GIT_ADVICE")
        .is_ok_and(|value| matches!(value.to_lowercase().as_str(), "0" | "false" | "no" | "off"))
}

fn is_paged_by_git() -> bool {
    std::env::var_os("GIT_PAGER_IN_USE").is_some()
}

fn start_pager() -> Option<std::process::Child> {
    let git = Git::ambient();
    // A value that is no boolean names a pager, which git has started itself.
    if git
        .call(&["config", "--type=bool", "pager.medic"])
        .text()
        .is_ok_and(|value| value == "false")
    {
        return None;
    }
    let pager = git
        .call(&["var", "GIT_PAGER"])
        .text()
        .ok()
        .filter(|pager| !pager.is_empty() && pager != "cat")?;
    let mut command = git.shell(&pager);
    command.stdin(Stdio::piped());
    for (name, default) in [("LESS", "FRX"), ("LV", "-c")]
        .into_iter()
        .filter(|(name, _)| std::env::var_os(name).is_none())
    {
        command.env(name, default);
    }
    command.spawn().ok()
}

/// A reader that has seen enough is no failure.
fn quietly(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

impl Listener for Console {
    fn warn(&self, message: &str) {
        self.warn(message);
    }

    fn hint(&self, hint: &str) {
        self.hint(hint);
    }
}
