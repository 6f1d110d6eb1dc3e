//! YAML as a tree of spans, and whole typed documents behind size and depth limits.
//!
//! The tree never resolves types (`010` stays text) and never expands a collection's alias.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde::de::DeserializeOwned;

use super::Span;
use crate::base::words::quote;

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 100;

#[derive(Debug, Clone)]
pub enum Node {
    Scalar(Scalar),
    List(Vec<Node>),
    Map(Vec<KeyValue>),
    /// An alias of a list or map.
    Alias,
}

#[derive(Debug, Clone)]
pub struct KeyValue {
    pub key: Box<str>,
    print: u8,
    pub key_span: Span,
    pub value: Node,
}

#[derive(Debug, Clone)]
pub struct Scalar {
    pub value: Box<str>,
    pub span: Span,
    pub style: Style,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A block scalar, or one with an anchor, alias or tag: its span is not the whole story.
    Fixed,
}

#[derive(Debug, Clone)]
pub struct YamlError {
    pub offset: usize,
    pub cause: String,
    /// The text may be valid, so nothing in it is to be mended.
    pub is_past_limit: bool,
}

impl YamlError {
    pub fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into(), is_past_limit: false }
    }

    fn past_limit(offset: usize, cause: impl Into<String>) -> Self {
        Self { is_past_limit: true, ..Self::new(offset, cause) }
    }
}

impl Scalar {
    pub fn is_null(&self) -> bool {
        self.style == Style::Plain && matches!(&*self.value, "" | "~" | "null" | "Null" | "NULL")
    }
}

impl Node {
    /// The scalar's text, unless it is null or blank.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) if !scalar.is_null() => {
                Some(scalar.value.trim()).filter(|text| !text.is_empty())
            }
            _ => None,
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Scalar(_)) && self.text().is_none()
    }

    /// A list's items, or a scalar split at its commas.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::List(items) => items.iter().filter_map(Self::text).collect(),
            _ => {
                let parts = self.text().into_iter().flat_map(|text| text.split(','));
                parts.map(str::trim).filter(|part| !part.is_empty()).collect()
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(entries) => find(entries, key).map(|entry| &entry.value),
            _ => None,
        }
    }

    /// A list's items; anything else that is not blank counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ if self.is_blank() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Its scalars, at any depth.
    pub fn scalars(&self) -> Vec<&Scalar> {
        match self {
            Self::Scalar(scalar) => vec![scalar],
            Self::List(items) => items.iter().flat_map(Self::scalars).collect(),
            Self::Map(entries) => entries.iter().flat_map(|entry| entry.value.scalars()).collect(),
            Self::Alias => Vec::new(),
        }
    }

    pub fn text_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.text()
    }

    /// Where its first scalar or key stands.
    pub fn offset(&self) -> Option<usize> {
        match self {
            Self::Scalar(scalar) => Some(scalar.span.start),
            Self::List(items) => items.first()?.offset(),
            Self::Map(entries) => Some(entries.first()?.key_span.start),
            Self::Alias => None,
        }
    }

    /// Equality of values, wherever they stand in the text.
    pub fn same_value(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => a.value == b.value && a.style == b.style,
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same_value(b))
            }
            (Self::Map(a), Self::Map(b)) => same_entries(a.iter(), b.iter()),
            (Self::Alias, Self::Alias) => true,
            _ => false,
        }
    }
}

pub fn same_entries<'a>(
    mut a: impl Iterator<Item = &'a KeyValue>,
    mut b: impl Iterator<Item = &'a KeyValue>,
) -> bool {
    a.all(|a| b.next().is_some_and(|b| a.key == b.key && a.value.same_value(&b.value)))
        && b.next().is_none()
}

/// Prefers the key as spelled, then accepts another letter case.
pub fn find<'a>(entries: &'a [KeyValue], key: &str) -> Option<&'a KeyValue> {
    let print = fingerprint(key);
    let mut alike =
        entries.iter().filter(|entry| entry.print == print && entry.key.eq_ignore_ascii_case(key));
    let first = alike.next()?;
    Some(if *first.key == *key {
        first
    } else {
        alike.find(|entry| *entry.key == *key).unwrap_or(first)
    })
}

/// Tells most keys apart without following a pointer. Rules look keys up millions of times.
pub fn fingerprint(key: &str) -> u8 {
    let ends = key.bytes().next().zip(key.bytes().next_back());
    ends.map_or(0, |(first, last)| {
        ((first | 32).wrapping_mul(7) ^ (last | 32).wrapping_mul(3))
            .wrapping_add((key.len() as u8).wrapping_mul(11))
            % 128
    })
}

/// Parses `source[span]`. All offsets refer to `source`. An empty document gives `None`.
pub fn parse(source: &str, span: Span) -> Result<Option<Node>, YamlError> {
    let base = span.start;
    if span.len() > MAX_BYTES {
        return Err(YamlError::past_limit(base, "more than 1 MiB of YAML"));
    }
    let events = Parser::new_from_str(source.get(span).unwrap_or_default());
    let mut builder = Builder { events, base, offset: base, anchors: HashMap::new(), aliases: 0 };
    let root = builder.node(0)?;
    if root.is_some() && builder.node(0)?.is_some() {
        return Err(builder.error("a second YAML document"));
    }
    Ok(root)
}

/// For a file of any size and any number of documents.
pub fn syntax_error(source: &str) -> Option<String> {
    Parser::new_from_str(source).find_map(Result::err).map(|error| error.to_string())
}

/// Reads a typed document. The first pass enforces the limits that serde_yaml lacks.
pub fn read<T: DeserializeOwned>(source: &str) -> Result<T, YamlError> {
    parse(source, 0..source.len())?;
    serde_yaml::from_str(source).map_err(|error| {
        YamlError::new(error.location().map_or(0, |location| location.index()), error.to_string())
    })
}

struct Builder<'a> {
    events: Parser<'a, granit_parser::StrInput<'a>>,
    base: usize,
    offset: usize,
    anchors: HashMap<usize, Box<str>>,
    aliases: usize,
}

impl Builder<'_> {
    fn error(&self, cause: impl Into<String>) -> YamlError {
        YamlError::new(self.offset, cause)
    }

    /// The next node, or `None` where the enclosing collection or the stream ends.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, YamlError> {
        if depth > MAX_DEPTH {
            return Err(YamlError::past_limit(
                self.offset,
                format!("nested more than {MAX_DEPTH} levels deep"),
            ));
        }
        while let Some(next) = self.events.next() {
            let (event, span) = next.map_err(|error| {
                let offset = error.marker().byte_offset().map_or(self.offset, |at| self.base + at);
                YamlError::new(offset, error.info())
            })?;
            let span = span.byte_range().unwrap_or_default();
            let span = self.base + span.start..self.base + span.end;
            self.offset = span.start;
            return Ok(Some(match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    // The parser reports an absent value as `~`.
                    let value: Box<str> = if span.is_empty() { "".into() } else { value.into() };
                    if anchor_id != 0 {
                        self.anchors.insert(anchor_id, value.clone());
                    }
                    let style = match style {
                        _ if anchor_id != 0 || tag.is_some() => Style::Fixed,
                        ScalarStyle::Plain { .. } => Style::Plain,
                        ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
                        ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
                        _ => Style::Fixed,
                    };
                    Node::Scalar(Scalar { value, span, style })
                }
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
                Event::SequenceStart { .. } => {
                    let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                    Node::List(items.collect::<Result<_, _>>()?)
                }
                Event::MappingStart { .. } => Node::Map(self.entries(depth + 1)?),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
                _ => continue,
            }));
        }
        Ok(None)
    }

    fn alias(&mut self, anchor: usize, span: Span) -> Result<Node, YamlError> {
        self.aliases += 1;
        if self.aliases > MAX_ALIASES {
            return Err(YamlError::past_limit(
                self.offset,
                format!("more than {MAX_ALIASES} aliases"),
            ));
        }
        let value = self.anchors.get(&anchor).cloned();
        Ok(value
            .map_or(Node::Alias, |value| Node::Scalar(Scalar { value, span, style: Style::Fixed })))
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<KeyValue>, YamlError> {
        let mut entries = Vec::new();
        while let Some(key) = self.node(depth)? {
            let (key, key_span) = match key {
                Node::Scalar(scalar) => (scalar.value, scalar.span),
                // `{{name}}` is valid YAML: a map whose key is a map.
                _ => (Box::default(), self.offset..self.offset),
            };
            let value = self.node(depth)?.ok_or_else(|| self.error("a key without a value"))?;
            entries.push(KeyValue { print: fingerprint(&key), key, key_span, value });
        }
        entries.shrink_to_fit();
        let mut by_key: Vec<_> = entries.iter().filter(|entry| !entry.key.is_empty()).collect();
        by_key.sort_by_key(|entry| (entry.print, &entry.key));
        match by_key.windows(2).find(|pair| pair[0].key == pair[1].key).map(|pair| pair[1]) {
            Some(repeat) => Err(YamlError::new(
                repeat.key_span.start,
                format!("the key {} appears twice", quote(&repeat.key)),
            )),
            None => Ok(entries),
        }
    }
}
