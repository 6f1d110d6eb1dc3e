//! The scratchpad's entries and the index in its frontmatter. An entry is only ever added or moved whole.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::books::{ARCHIVE, Books, SCRATCHPAD, path};
use crate::base::words::{fold, list, quote};
use crate::model::edit::{Edit, Withheld};
use crate::syntax::dates::Moment;
use crate::syntax::fields::{self, Value};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml::Node;
use crate::syntax::{Document, Line, Span, Splice, Text, apply_splices, markdown};

pub const CATEGORIES: [&str; 6] =
    ["discovery", "decision", "gotcha", "pattern", "warning", "question"];
pub const RELEVANCES: [&str; 3] = ["HIGH", "MEDIUM", "LOW"];
pub const MAX_ENTRIES: usize = 50;
const HEARTBEAT: &str = "heartbeat";
const ARCHIVED_AT_ONCE: usize = 25;
const RECENT: usize = 10;

pub struct Scratchpad<'a> {
    document: &'a Document,
    pub entries: Vec<ScratchpadEntry<'a>>,
}

#[derive(Default)]
pub struct ScratchpadEntry<'a> {
    pub line: usize,
    span: Span,
    text: &'a str,
    stamp: &'a str,
    pub agent: &'a str,
    pub category: &'a str,
    topic: &'a str,
}

/// A new entry.
pub struct Note<'a> {
    pub agent: &'a str,
    /// `None` for a heartbeat.
    pub category: Option<&'a str>,
    pub topic: &'a str,
    pub tags: &'a [String],
    pub relevance: &'a str,
    pub body: String,
}

/// What one key of the index should say.
enum Indexed {
    Scalar(Value),
    Numbers(Vec<usize>),
    Groups(BTreeMap<String, Vec<usize>>),
}

impl<'a> ScratchpadEntry<'a> {
    fn opened_by(line: Line<'a>) -> Option<Self> {
        let title = line
            .heading()
            .filter(|(depth, title)| {
                *depth == 3 && (title.text.starts_with('[') || title.text.contains('|'))
            })?
            .1
            .text;
        let (stamp, rest) =
            title.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", title));
        let mut parts = rest.splitn(3, '|').map(str::trim);
        let [agent, category, topic] = [(); 3].map(|()| parts.next().unwrap_or_default());
        Some(Self {
            line: line.number,
            span: line.start..line.next,
            stamp,
            agent,
            category,
            topic,
            text: "",
        })
    }

    pub fn time(&self) -> Option<DateTime<Utc>> {
        Moment::parse(self.stamp).ok().map(Moment::start)
    }

    /// The value of a line such as `**Relevance:** HIGH`.
    pub fn field(&self, name: &str) -> Option<&'a str> {
        let value = markdown::lines(self.text, 0).skip(1).find_map(|line| line.field(name))?;
        Some(value.text.trim_matches(['*', ' ']))
    }

    /// Its own words, on one line.
    pub fn gist(&self) -> String {
        let lines = self.text.lines().skip(1).filter(|line| {
            !["**Topic", "**Tags", "**Relevance"].iter().any(|field| line.starts_with(field))
                && line.trim() != "---"
        });
        markdown::inline(&lines.collect::<Vec<_>>().join(" "), false)
    }

    fn relevance(&self) -> Option<&'static str> {
        RELEVANCES.into_iter().find(|level| {
            self.field("relevance").is_some_and(|text| text.to_uppercase().starts_with(level))
        })
    }

    fn is_heartbeat(&self) -> bool {
        self.category.eq_ignore_ascii_case(HEARTBEAT)
    }

    pub fn flaw(&self) -> Option<String> {
        Some(match () {
            () if [self.stamp, self.agent, self.category, self.topic].contains(&"") => {
                "the heading is not `[time] agent | category | topic`".into()
            }
            () if self.time().is_none() => format!("{} is not a time", quote(self.stamp)),
            () if !self.is_heartbeat() && !CATEGORIES.contains(&&*fold(self.category)) => {
                format!("{} is not one of {}", quote(self.category), list(CATEGORIES))
            }
            () if self.relevance().is_none() => {
                "it has no `**Relevance:**` of HIGH, MEDIUM or LOW".into()
            }
            () => return None,
        })
    }
}

impl<'a> Note<'a> {
    pub fn heartbeat(
        agent: &'a str,
        status: Option<&str>,
        percent: Option<u8>,
        action: Option<&str>,
        files: &[String],
    ) -> Self {
        let mut body = format!("**Status:** {}\n", status.unwrap_or("Working"));
        if let Some(percent) = percent {
            body += &format!("**Progress:** {percent}%\n");
        }
        if let Some(action) = action {
            body += &format!("**Current Action:** {action}\n");
        }
        if !files.is_empty() {
            body += &format!("**Files Touched:** {}\n", list(files));
        }
        Self { agent, category: None, topic: "progress", tags: &[], relevance: "LOW", body }
    }

    fn text(&self, now: DateTime<Utc>) -> String {
        let word = |text: &str| markdown::inline(text, false).replace('|', "/");
        let (category, topic) = (self.category.unwrap_or(HEARTBEAT), word(self.topic));
        let (title, tags) = match self.category {
            None => ("Heartbeat", "heartbeat, progress, status".into()),
            Some(_) => {
                (&*topic, if self.tags.is_empty() { topic.clone() } else { word(&list(self.tags)) })
            }
        };
        // A body must not end its entry, start another, or hide the ones after it.
        let is_markup = |line: &str| {
            ["#", "---", "```", "~~~", "<!--", "<<<<<<<", ">>>>>>>"]
                .iter()
                .any(|mark| line.trim_start().starts_with(mark))
        };
        let body: String = self
            .body
            .trim()
            .lines()
            .map(|line| format!("{}{line}\n", if is_markup(line) { "\\" } else { "" }))
            .collect();
        format!(
            "### [{}] {} | {category} | {topic}\n\n**Topic:** {title}\n**Tags:** {tags}\n**Relevance:** {}\n\n{body}\n---",
            now.format("%FT%TZ"),
            word(self.agent),
            self.relevance
        )
    }

    pub fn appended(&self, books: &Books, now: DateTime<Utc>) -> Result<Edit, Withheld> {
        let file = path(SCRATCHPAD);
        match books.0.document(&file) {
            Some(old) => Edit::splice(&file, old, vec![Splice::append_block(old, &self.text(now))]),
            None => Edit::create(
                &books.0,
                file,
                Text::plain(format!("# Scratchpad\n\n{}\n", self.text(now))),
            ),
        }
    }
}

impl<'a> Scratchpad<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut entries: Vec<_> = document.prose().filter_map(ScratchpadEntry::opened_by).collect();
        let mut end = document.source().len();
        for entry in entries.iter_mut().rev() {
            entry.span.end = std::mem::replace(&mut end, entry.span.start);
            entry.text = &document.source()[entry.span.clone()];
        }
        Self { document, entries }
    }

    pub fn last_heartbeat(&self) -> Option<&ScratchpadEntry<'a>> {
        self.entries
            .iter()
            .filter(|entry| entry.is_heartbeat() && entry.time().is_some())
            .max_by_key(|entry| entry.time())
    }

    fn index(&self) -> Vec<(&'static str, Indexed)> {
        let groups = |name: &dyn Fn(&ScratchpadEntry<'a>) -> Option<&'a str>| {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for (entry, number) in self.entries.iter().zip(1..) {
                name(entry)
                    .filter(|name| !name.is_empty())
                    .into_iter()
                    .for_each(|name| groups.entry(name.to_owned()).or_default().push(number));
            }
            Indexed::Groups(groups)
        };
        vec![
            ("entry_count", Indexed::Scalar(Value::Literal(self.entries.len().to_string()))),
            ("by_topic", groups(&|entry| Some(entry.topic))),
            ("by_agent", groups(&|entry| Some(entry.agent))),
            ("by_relevance", groups(&|entry| entry.relevance())),
            ("recent", Indexed::Numbers((1..=self.entries.len()).rev().take(RECENT).collect())),
        ]
    }

    /// Some scratchpads keep the index under a key of that name.
    fn entry(&self, key: &str) -> Option<&'a crate::syntax::yaml::KeyValue> {
        let fields = self.document.fields()?;
        fields.entry(key).or_else(|| fields.nested(&["index", key]))
    }

    pub fn stale_keys(&self) -> Vec<&'static str> {
        let is_stale = |(key, wanted): &(&str, Indexed)| {
            self.entry(key)
                .map_or(!self.entries.is_empty(), |entry| !wanted.is_held_by(&entry.value))
        };
        self.index().into_iter().filter(is_stale).map(|(key, _)| key).collect()
    }

    pub fn reindexed(&self) -> Result<Edit, Withheld> {
        let stale = self.stale_keys();
        let mut values: Vec<_> =
            self.index().into_iter().filter(|(key, _)| stale.contains(key)).collect();
        let latest = self
            .entries
            .iter()
            .max_by_key(|entry| entry.time())
            .filter(|entry| entry.time().is_some());
        values.extend(
            latest.map(|entry| ("last_updated", Indexed::Scalar(Value::text(entry.stamp)))),
        );
        let splices = self.setting(&values)?;
        let result = self
            .document
            .revised(apply_splices(self.document.source(), &splices).unwrap_or_default());
        if result.fields().is_none() || !Scratchpad::new(&result).stale_keys().is_empty() {
            return Err("its index cannot be edited in place".into());
        }
        Ok(self.edit(result))
    }

    /// Moves the oldest entries to the archive until at most [`MAX_ENTRIES`] are left.
    pub fn archived(&self, books: &Books, now: DateTime<Utc>) -> Result<Vec<Edit>, Withheld> {
        let kept = self.last_heartbeat().map(|entry| entry.line);
        let count =
            self.entries.len().saturating_sub(MAX_ENTRIES).next_multiple_of(ARCHIVED_AT_ONCE);
        let oldest: Vec<_> =
            self.entries.iter().filter(|entry| Some(entry.line) != kept).take(count).collect();
        let before: usize = self
            .entry("archived_count")
            .and_then(|entry| entry.value.text()?.parse().ok())
            .unwrap_or_default();
        let stamps = [
            ("archived_count", Value::Literal(before.saturating_add(count).to_string())),
            ("last_archive", Value::Text(now.format("%FT%TZ").to_string())),
        ];
        let mut splices =
            self.setting(&stamps.map(|(key, value)| (key, Indexed::Scalar(value))))?;
        splices.extend(oldest.iter().map(|entry| Splice::replace(entry.span.clone(), "")));
        let rest = self.document.revised(
            apply_splices(self.document.source(), &splices)
                .ok_or("its entries overlap its index")?,
        );

        let (file, moved) = (
            path(ARCHIVE),
            oldest.iter().map(|entry| entry.text).collect::<String>().replace("\r\n", "\n"),
        );
        let archive = match books.0.document(&file) {
            Some(old) => {
                Edit::splice(&file, old, vec![Splice::append_block(old, moved.trim_end())])
            }
            None => Edit::create(
                &books.0,
                file,
                Text {
                    string: format!("# Scratchpad archive\n\n{}\n", moved.trim_end()),
                    encoding: self.document.encoding(),
                },
            ),
        };
        Ok(vec![archive?, Scratchpad::new(&rest).reindexed()?])
    }

    /// The result differs from the file by splices alone, but may gain frontmatter, which a splice may not.
    fn edit(&self, result: Document) -> Edit {
        Edit::replace(&path(SCRATCHPAD), result.text().clone())
    }

    fn setting(&self, values: &[(&str, Indexed)]) -> Result<Vec<Splice>, Withheld> {
        let (source, line_end) = (self.document.source(), self.document.line_end_at(0));
        let lines = |key: &str, value: &Indexed, indent: &str| {
            value
                .lines(key)
                .iter()
                .map(|line| format!("{indent}{line}"))
                .collect::<Vec<_>>()
                .join(line_end)
        };
        let fields = match self.document.frontmatter() {
            Frontmatter::Parsed(fields) => fields,
            Frontmatter::Malformed { .. } => return Err("its frontmatter cannot be read".into()),
            Frontmatter::Absent => {
                let block: String =
                    values.iter().map(|(key, value)| lines(key, value, "") + line_end).collect();
                return Ok(vec![Splice::insert(
                    0,
                    format!("---{line_end}{block}---{line_end}{line_end}"),
                )]);
            }
        };
        let splices = values.iter().map(|(key, value)| match (self.entry(key), value) {
            (Some(entry), Indexed::Scalar(value)) => fields::replace(source, entry, value),
            (Some(entry), _) => {
                let extent = fields::extent(source, entry);
                let indent = &source[extent.start..entry.key_span.start];
                indent
                    .trim()
                    .is_empty()
                    .then(|| Splice::replace(extent, lines(key, value, indent)))
                    .ok_or("its index is written on one line".into())
            }
            (None, _) => Ok(fields::append_line(self.document, fields, &lines(key, value, ""))),
        });
        splices.collect()
    }
}

impl Indexed {
    fn is_held_by(&self, node: &Node) -> bool {
        let holds = |node: &Node, numbers: &[usize]| {
            node.texts().iter().map(|text| text.parse().ok()).eq(numbers.iter().copied().map(Some))
        };
        match (self, node) {
            (Self::Scalar(value), _) => node.text() == Some(&value.to_string()),
            (Self::Numbers(numbers), _) => holds(node, numbers),
            (Self::Groups(groups), Node::Map(entries)) => {
                let used = entries.iter().filter(|entry| !entry.value.items().is_empty());
                used.clone().count() == groups.len()
                    && used.into_iter().all(|entry| {
                        groups.get(&*entry.key).is_some_and(|numbers| holds(&entry.value, numbers))
                    })
            }
            (Self::Groups(groups), _) => groups.is_empty(),
        }
    }

    fn lines(&self, key: &str) -> Vec<String> {
        match self {
            Self::Scalar(value) => vec![format!("{key}: {value}")],
            Self::Numbers(numbers) => vec![format!("{key}: [{}]", list(numbers))],
            Self::Groups(groups) => {
                [format!("{key}:")]
                    .into_iter()
                    .chain(groups.iter().map(|(name, numbers)| {
                        format!("  {}: [{}]", Value::text(name), list(numbers))
                    }))
                    .collect()
            }
        }
    }
}
