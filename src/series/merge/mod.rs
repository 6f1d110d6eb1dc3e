//! Merges a board's file: git merges its lines, and then each conflict among boxes, rows and fields is settled by their ids.
//!
//! It never drops a side's change. Whatever is in doubt stays a conflict.

mod chunks;
mod keys;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use self::chunks::{Chunk, Markers, MergeText, Three, pick};
use self::keys::{Key, Keys};
use crate::base::error::Result;
use crate::syntax::{Document, Text};

/// A larger conflict is left to a person.
const MAX_LINES: usize = 2000;

pub struct Merged {
    pub bytes: Vec<u8>,
    pub has_conflicts: bool,
}

/// `None` for texts that only git's own merge can handle.
pub fn by_entry(
    versions: Three<Text>,
    marker_size: usize,
    shows_base: bool,
    merge_text: MergeText<'_>,
) -> Result<Option<Merged>> {
    let encoding =
        pick(versions.each_ref().map(|text| text.encoding)).unwrap_or(versions[1].encoding);
    let is_open = pick(
        versions.each_ref().map(|text| !text.string.is_empty() && !text.string.ends_with('\n')),
    );
    let documents = versions.map(closed);
    let markers = Markers { size: marker_size, shows_base, line_end: documents[1].line_end_at(0) };
    let keys = Keys::of(&documents);
    let (mut string, mut has_conflicts) = (String::new(), false);
    let chunks = chunks::merge(merge_text, documents.each_ref().map(Document::source))?;
    for (n, chunk) in chunks.iter().enumerate() {
        // Lines that go on below the conflict belong to its last one.
        let goes_on = matches!(chunks.get(n + 1), Some(Chunk::Line(line)) if indent(line) > 0 && !keys.has(line));
        match chunk {
            Chunk::Conflict(sides) if let Some(lines) = settle(sides, &keys, goes_on) => {
                string.extend(lines)
            }
            _ => {
                has_conflicts |= matches!(chunk, Chunk::Conflict(_));
                markers.write(chunk, &mut string);
            }
        }
    }
    if is_open == Some(true) && !has_conflicts {
        string.truncate(string.strip_suffix(markers.line_end).map_or(string.len(), str::len));
    }
    Ok(encoding.encode(&string).map(|bytes| Merged { bytes, has_conflicts }))
}

/// With a line end after the last line, so that appending a row does not change that line.
fn closed(text: Text) -> Document {
    let document = Document::new(text);
    let source = document.source();
    let is_closed = source.is_empty() || source.ends_with('\n');
    document.revised(format!("{source}{}", if is_closed { "" } else { document.line_end_at(0) }))
}

fn indent(line: &str) -> usize {
    if line.trim().is_empty() { 0 } else { line.len() - line.trim_start().len() }
}

fn is_parent(above: &str, line: &str) -> bool {
    !above.trim().is_empty() && indent(above) < indent(line)
}

/// One side of a conflict.
struct Side<'a> {
    lines: Vec<(Option<Key>, &'a str)>,
    by_key: HashMap<Key, &'a str>,
}

impl<'a> Side<'a> {
    /// `None` if two lines have one key.
    fn new(lines: &'a [String], keys: &Keys<'_>, base: Option<&Side<'_>>) -> Option<Self> {
        let texts: HashSet<_> = lines.iter().map(String::as_str).collect();
        let mut keyed = Vec::<(Option<Key>, &str)>::new();
        for line in lines {
            let mut key = keys.get(line);
            // Both sides may have given a new id to different things. And where the base's line is
            // still there, another with its id has come from a third branch.
            let is_new = |key: &mut Key| match base.map(|base| base.by_key.get(key)) {
                Some(Some(old)) => old != line && key.is_item() && texts.contains(old),
                Some(None) => true,
                None => false,
            };
            if let Some(new) = key.take_if(is_new) {
                let parent = keyed.iter().rfind(|(_, above)| is_parent(above, line));
                key = Some(new.with_text(line, parent.and_then(|(key, _)| key.as_ref())));
            }
            keyed.push((key, line));
        }
        let lines = keyed;
        let by_key: HashMap<_, _> =
            lines.iter().filter_map(|(key, line)| Some((key.clone()?, *line))).collect();
        (by_key.len() == lines.iter().filter(|(key, _)| key.is_some()).count())
            .then_some(Self { lines, by_key })
    }

    /// Its other text, and the entries that `all` sides have, in their order.
    fn layout(&self, all: &Three<Self>) -> Vec<(Option<&Key>, &str)> {
        let is_shared = |key: &Key| all.iter().all(|side| side.by_key.contains_key(key));
        let lines = self
            .lines
            .iter()
            .filter(|(key, line)| key.as_ref().map_or(!line.trim().is_empty(), is_shared));
        lines.map(|(key, line)| (key.as_ref(), if key.is_some() { "" } else { *line })).collect()
    }
}

/// The merged lines, if at most one side has changed anything but its entries.
fn settle(sides: &Three<Vec<String>>, keys: &Keys<'_>, goes_on: bool) -> Option<Vec<String>> {
    if sides.iter().any(|lines| lines.len() > MAX_LINES) {
        return None;
    }
    let base = Side::new(&sides[0], keys, None)?;
    let [ours, theirs] = [1, 2].map(|n| Side::new(&sides[n], keys, Some(&base)));
    let all = [base, ours?, theirs?];
    let layouts = all.each_ref().map(|side| side.layout(&all));
    let frame = if *pick(layouts.each_ref())? == layouts[1] { 1 } else { 2 };
    let (base, own, other) = (&all[0], &all[frame], &all[3 - frame]);

    let mut merged = Vec::<(Option<&Key>, String)>::new();
    for (key, line) in &own.lines {
        let versions = key.as_ref().map(|key| (key, base.by_key.get(key), other.by_key.get(key)));
        let line = match versions {
            Some((key, old, Some(theirs))) => {
                key.merge([old.copied().unwrap_or_default(), line, theirs])?
            }
            Some((_, Some(old), None)) if old == line => continue,
            Some((_, Some(_), None)) => return None,
            _ => (*line).to_owned(),
        };
        merged.push((key.as_ref(), line));
    }
    let mut at = 0;
    for (key, line) in other.lines.iter().filter(|(_, line)| !line.trim().is_empty()) {
        let is_it = |(own, text): &(Option<&Key>, String)| {
            *own == key.as_ref() && (key.is_some() || text == line)
        };
        let old = key.as_ref().map(|key| base.by_key.get(key));
        match (merged.iter().position(is_it), old) {
            (Some(known), _) => at = known + 1,
            // The one side has removed it, so the other must not have changed it.
            (None, Some(Some(old))) if old == line => {}
            (None, Some(None)) if !goes_on && is_placed(&layouts, other, own, key.as_ref()?) => {
                // Subtasks stay by their parents, and otherwise our new entries come before theirs.
                let comes_first = |(key, text): &&(Option<&Key>, String)| {
                    let is_new = key.is_some_and(|key| {
                        !base.by_key.contains_key(key) && !other.by_key.contains_key(key)
                    });
                    indent(text) > indent(line)
                        || (is_new && frame == 1 && indent(text) == indent(line))
                };
                at += merged[at..].iter().take_while(comes_first).count();
                merged.insert(at, (key.as_ref(), (*line).to_owned()));
                at += 1;
            }
            (None, None) => {}
            _ => return None,
        }
    }
    Some(merged.into_iter().map(|(_, line)| line).collect())
}

/// Whether a new entry of `side` has a sure place: no heading or text has changed, and its parent is still there.
fn is_placed(
    layouts: &Three<Vec<(Option<&Key>, &str)>>,
    side: &Side<'_>,
    frame: &Side<'_>,
    key: &Key,
) -> bool {
    let mut above = side
        .lines
        .iter()
        .take_while(|(other, _)| other.as_ref() != Some(key))
        .collect::<Vec<_>>()
        .into_iter();
    let parent = above.rfind(|(_, line)| is_parent(line, side.by_key[key]));
    let is_gone = |parent: &Key| !frame.by_key.contains_key(parent) && !parent.is_new();
    layouts[1] == layouts[2] && !parent.and_then(|(key, _)| key.as_ref()).is_some_and(is_gone)
}
