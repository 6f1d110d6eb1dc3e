//! What a block's summary or a checkpoint claims. Every scalar is text, since `04` and `1234e56` are names.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Row, markdown};

/// A block's name as written. `4`, `04` and `block-04` are equal.
#[derive(Debug, Clone, Serialize)]
pub struct Block(String);

impl Block {
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_name = text.contains(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        is_name.then(|| Self(text.into())).ok_or_else(|| format!("`{text}` is not a block's name"))
    }

    /// From a name such as `04-SUMMARY.md`.
    pub fn of_file(path: &RepoPath, suffix: &str) -> Option<Self> {
        let name = path.file_name();
        let (block, rest) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        Self::parse(block).ok().filter(|_| rest.eq_ignore_ascii_case(suffix))
    }

    /// Orders blocks by their numbers.
    pub fn key(&self) -> Vec<(usize, String)> {
        let name = self.0.to_lowercase();
        let parts =
            name.trim_start_matches("block").split(['-', '_', '.']).filter(|part| !part.is_empty());
        parts
            .map(|part| part.trim_start_matches('0'))
            .map(|part| (part.len(), part.into()))
            .collect()
    }

    /// Whether `other` is this block, or this block within a phase: `3` and `01-03`.
    pub fn is_named_by(&self, other: &Self) -> bool {
        other.key().ends_with(&self.key())
    }
}

impl PartialEq for Block {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Thread {
    pub id: String,
    pub name: String,
    pub commits: Vec<String>,
    pub files: Vec<String>,
    #[serde(skip)]
    pub line: usize,
}

/// By category, such as `gotchas`.
pub type Lessons = BTreeMap<String, Vec<String>>;

pub struct Summary<'a> {
    pub path: &'a RepoPath,
    pub block: Block,
    /// `None` for a file that cannot be read, which still finishes its block.
    pub document: Option<&'a Document>,
    pub threads: Vec<Thread>,
}

impl<'a> Summary<'a> {
    pub fn new(path: &'a RepoPath, block: Block, document: Option<&'a Document>) -> Self {
        Self { path, block, document, threads: document.map(table_threads).unwrap_or_default() }
    }

    pub fn texts(&self, keys: &[&str]) -> Vec<&'a str> {
        self.document
            .and_then(|document| document.fields()?.nested(keys))
            .map(|entry| entry.value.texts())
            .unwrap_or_default()
    }

    /// The hashes in the frontmatter's own list.
    pub fn listed_commits(&self) -> Vec<String> {
        let entry = self.document.and_then(|document| document.fields()?.get("commits"));
        let first = |item: &Node| match item {
            Node::Map(entries)
                if item.get("hash").is_none() && !hashes(&entries.first()?.key).is_empty() =>
            {
                hashes(&entries.first()?.key).pop()
            }
            _ => hashes(item.text().or(item.text_at("hash"))?).into_iter().next(),
        };
        entry.into_iter().flat_map(Node::items).filter_map(first).collect()
    }

    pub fn lessons(&self) -> Lessons {
        lessons(self.document.and_then(|document| document.fields()?.get("lessons_learned")))
    }

    /// The answer in the self-assessment table, such as `YES`.
    pub fn claim(&self, factor: &str) -> Option<&'a str> {
        let mut rows = self.document?.rows().map(|(_, row)| row.cells);
        let cells = rows.find(|cells| cells.len() > 1 && fold(cells[0].text) == fold(factor))?;
        Some(markdown::label(cells[1].text))
    }
}

pub fn lessons(node: Option<&Node>) -> Lessons {
    let texts = |node: &Node| {
        node.items().iter().filter_map(Node::text).map(Into::into).collect::<Vec<_>>()
    };
    let mut lessons: Lessons = match node {
        Some(Node::Map(entries)) => {
            entries.iter().map(|entry| (entry.key.to_string(), texts(&entry.value))).collect()
        }
        other => other.map(|node| ("lessons".into(), texts(node))).into_iter().collect(),
    };
    lessons.retain(|_, texts| !texts.is_empty());
    lessons
}

/// The hashes that open a text.
pub fn hashes(text: &str) -> Vec<String> {
    let words =
        text.split([' ', ',', '`', '*', '+', ':', '[', ']']).filter(|word| !word.is_empty());
    words
        .take_while(|word| word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .map(str::to_lowercase)
        .collect()
}

fn table_threads(document: &Document) -> Vec<Thread> {
    let threads = document.rows().filter_map(|(line, Row { table, cells })| {
        table.column(&["thread", "task"]).filter(|at| *at == 0)?;
        let cell = |name: &str| {
            Some(cells.get(table.columns.iter().position(|column| column.starts_with(name))?)?.text)
        };
        Some(Thread {
            commits: hashes(cell("commit")?),
            id: cells[0].text.into(),
            name: cell("name").unwrap_or_default().into(),
            files: file_list(cell("file").unwrap_or_default()),
            line: line.number,
        })
    });
    threads.collect()
}

/// `[tag].astro` and `(shop)/page.tsx` are names, and `(new)` after one is a remark.
pub fn file_list(text: &str) -> Vec<String> {
    let unmarked = text.replace("<br>", ",").replace('`', "").replace("\\_", "_");
    let names = unmarked
        .split([',', '\n'])
        .filter_map(|name| name.trim().split(" (").next())
        .map(|name| name.trim_start_matches("./"));
    let is_name = |name: &&str| {
        !["", "none", "na"].contains(&&*fold(name))
            && (name.contains(['.', '/']) || !name.contains([' ', ')']))
    };
    names.filter(is_name).map(Into::into).collect()
}

/// Whether a listed name means the path: whole, by its end, as its folder, or as a glob.
pub fn names(listed: &str, path: &RepoPath) -> bool {
    let by_glob = || {
        listed.contains('*')
            && globset::Glob::new(listed)
                .is_ok_and(|glob| glob.compile_matcher().is_match(path.as_str()))
    };
    format!("/{path}").ends_with(&format!("/{listed}"))
        || path.as_str().starts_with(&format!("{}/", listed.trim_end_matches('/')))
        || by_glob()
}
