//! The agent platforms of a project: when their docs were scanned, and which rules each has.
//!
//! Parity is about names.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};

use super::harness::RULE_FOLDERS;
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::formats::gald3r::{Board, Layout};
use crate::model::Readable;
use crate::syntax::dates::Moment;
use crate::syntax::markdown;

pub const PARITY_EXCLUDES: [&str; 2] = [
    ".claude/skills/g-skl-medic/PARITY_EXCLUDES.md",
    ".cursor/skills/g-skl-medic/PARITY_EXCLUDES.md",
];

pub struct Platform {
    pub name: String,
    pub line: usize,
    /// Each cell, under its column's name.
    pub cells: Vec<(String, String)>,
    /// `None` if its docs were never scanned.
    pub scanned: Readable<Option<Moment>>,
}

impl Platform {
    pub fn is_overdue(&self, now: DateTime<Utc>, max_age_days: u32) -> bool {
        let is_old = |scan: &Moment| {
            now.date_naive() - scan.start().date_naive() > TimeDelta::days(max_age_days.into())
        };
        self.scanned.as_ref().is_ok_and(|scan| scan.as_ref().is_none_or(is_old))
    }
}

pub fn status_file(layout: &Layout) -> RepoPath {
    layout.folder.join("PLATFORM_STATUS.md")
}

pub fn read(board: &Board) -> Readable<Vec<Platform>> {
    let path = status_file(&board.layout);
    let mut platforms = Vec::new();
    let document = board.snapshot.trusted(&path)?;
    for (line, row) in document.rows() {
        let Some(scan) = row.cell("lastdocscan") else { continue };
        let scan = markdown::label(scan.text);
        let is_never = ["", "never"].contains(&fold(scan).as_str());
        let headers = row.table.headers(document.source());
        let named = headers.iter().zip(&row.cells);
        platforms.push(Platform {
            name: markdown::label(row.cells[0].text).to_owned(),
            line: line.number,
            cells: named.map(|(name, cell)| (name.text.into(), cell.text.into())).collect(),
            scanned: if is_never { Ok(None) } else { Moment::parse(scan).map(Some) },
        });
    }
    if platforms.is_empty() {
        Err(format!("{path} lists no platform with a Last Doc Scan"))
    } else {
        Ok(platforms)
    }
}

/// One platform's rule files, by their path without the extension.
pub struct RuleFolder<'a> {
    pub path: RepoPath,
    pub rules: BTreeMap<&'a str, &'a RepoPath>,
}

/// The folders that hold rules, less those listed in PARITY_EXCLUDES.md.
pub fn rule_folders(board: &Board) -> Vec<RuleFolder<'_>> {
    let lists = PARITY_EXCLUDES.map(|name| board.layout.project.join(name));
    let lines =
        lists.iter().filter_map(|path| board.snapshot.document(path)).flat_map(|list| list.prose());
    let entries =
        lines.filter_map(|line| Some(line.list_item()?.strip("`")?.split_once('`')?.0.text));
    let excluded: Vec<_> = entries
        .filter_map(|entry| {
            entry
                .split_once("rules/")
                .map(|(_, rule)| rule)
                .or((!entry.contains('/')).then_some(entry))
        })
        .filter_map(|rule| {
            let pattern = if rule.is_empty() || rule.ends_with('/') {
                format!("{rule}**")
            } else {
                stem(rule).unwrap_or(rule).to_owned()
            };
            Some(globset::Glob::new(&pattern).ok()?.compile_matcher())
        })
        .collect();
    let folders = RULE_FOLDERS.iter().rev().map(|name| board.layout.project.join(name)).filter_map(
        |folder| {
            let mut files = board
                .snapshot
                .below(&folder)
                .filter_map(|(path, _)| Some((stem(path.below(&folder)?)?, path)))
                .peekable();
            files.peek()?;
            let is_compared = |name: &str| {
                !name.eq_ignore_ascii_case("readme")
                    && !excluded.iter().any(|glob| glob.is_match(name))
            };
            Some(RuleFolder {
                rules: files.filter(|(name, _)| is_compared(name)).collect(),
                path: folder.clone(),
            })
        },
    );
    folders.collect()
}

fn stem(name: &str) -> Option<&str> {
    name.strip_suffix(".mdc").or_else(|| name.strip_suffix(".md"))
}
