//! What tells one box, row or field from the others, and how two changes to one of them are merged.

use std::collections::HashMap;

use super::chunks::{Three, pick};
use crate::base::words::fold;
use crate::syntax::dates::Moment;
use crate::syntax::{Checkbox, Document, Line, Role};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    shape: Shape,
    id: String,
    /// Of an entry that the base lacks.
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Box,
    Row,
    Field,
    /// A value in a frontmatter's list.
    Listed,
}

/// By the text of each line, with its line end, in any version.
pub struct Keys<'a>(HashMap<&'a str, Option<Key>>);

impl<'a> Keys<'a> {
    pub fn of(documents: &'a Three<Document>) -> Self {
        let mut keys = HashMap::new();
        for document in documents {
            let lines: Vec<_> = document.lines().collect();
            for (n, line) in lines.iter().enumerate() {
                let key = Key::of(*line, lines.get(n + 1));
                // The same text may stand in code too.
                let known =
                    keys.entry(&document.source()[line.start..line.next]).or_insert(key.clone());
                if *known != key {
                    *known = None;
                }
            }
        }
        Self(keys)
    }

    pub fn get(&self, line: &str) -> Option<Key> {
        self.0.get(line)?.clone()
    }

    pub fn has(&self, line: &str) -> bool {
        self.get(line).is_some()
    }
}

/// Its first word with a digit, or else all of it.
fn id_in(text: &str) -> String {
    let word =
        text.split_whitespace().take(3).find(|word| word.contains(|c: char| c.is_ascii_digit()));
    word.map_or_else(
        || fold(text),
        |word| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned(),
    )
}

impl Key {
    fn of(line: Line<'_>, next: Option<&Line<'_>>) -> Option<Self> {
        let (shape, id) = match line.role {
            Role::Frontmatter if let Some(value) = line.text.trim_start().strip_prefix("- ") => {
                (Shape::Listed, value.to_owned())
            }
            Role::Frontmatter => {
                let (name, value) = line.text.split_once(": ")?;
                let goes_on = next.is_some_and(|next| next.indent() > line.indent());
                (!goes_on && !value.is_empty() && !name.trim_start().contains(' '))
                    .then(|| (Shape::Field, name.to_owned()))?
            }
            Role::Row(_) => {
                let cells = line.row()?.cells;
                let cell = cells
                    .iter()
                    .take(2)
                    .find(|cell| cell.text.contains(|c: char| c.is_ascii_digit()));
                (Shape::Row, id_in(cell.or(cells.first())?.text))
            }
            Role::Text => (Shape::Box, id_in(Checkbox::of(line)?.1.text)),
            _ => return None,
        };
        Some(Self { shape, id, text: None })
    }

    /// The same words under another parent are another entry.
    pub fn with_text(self, line: &str, parent: Option<&Self>) -> Self {
        let text = match self.shape {
            Shape::Box => line.split_once(']').map_or(line, |(_, text)| text),
            Shape::Row => line,
            Shape::Field | Shape::Listed => "",
        };
        let parent = parent.into_iter().flat_map(|key| [&key.id].into_iter().chain(&key.text));
        Self { text: Some(parent.fold(text.to_owned(), |all, part| all + part)), ..self }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.shape, Shape::Box | Shape::Row)
    }

    pub fn is_new(&self) -> bool {
        self.text.is_some()
    }

    /// `None` where both sides have changed the same part of it. The base is empty if both have added it.
    pub fn merge(&self, versions: Three<&str>) -> Option<String> {
        if let Some(line) = pick(versions) {
            return Some(line.to_owned());
        }
        let parts = match self.shape {
            Shape::Box => versions.map(|line| Vec::from_iter(line.splitn(2, ']'))),
            Shape::Row => versions.map(|line| Vec::from_iter(line.split('|'))),
            // Each side's tool stamps its own change, and the later stamp holds for both.
            Shape::Field if self.id.contains("updated") => {
                let time = |line: &str| {
                    Moment::parse(line.split_once(": ")?.1.trim().trim_matches(['"', '\'']))
                        .ok()
                        .map(Moment::start)
                };
                return Some(
                    if time(versions[1])? >= time(versions[2])? {
                        versions[1]
                    } else {
                        versions[2]
                    }
                    .to_owned(),
                );
            }
            Shape::Field | Shape::Listed => return None,
        };
        if parts.iter().any(|side| side.len() != parts[0].len()) {
            return None;
        }
        // A renumbering gives the id to another item, which must not get this one's tick.
        let from_id = parts[0]
            .iter()
            .enumerate()
            .skip_while(|(_, part)| !fold(part).contains(&fold(&self.id)));
        let mut worded =
            from_id.filter(|(_, part)| part.replace(&self.id, "").contains(char::is_alphabetic));
        let (n, title) = worded.next().or(parts[0].iter().enumerate().nth(1))?;
        if parts.iter().any(|side| !side[n].starts_with(title.trim_end())) {
            return None;
        }
        let merged = (0..parts[0].len()).map(|n| pick(parts.each_ref().map(|side| side[n])));
        Some(merged.collect::<Option<Vec<_>>>()?.join(if self.shape == Shape::Box {
            "]"
        } else {
            "|"
        }))
    }
}
