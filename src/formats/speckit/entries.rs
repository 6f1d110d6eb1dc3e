//! The list items that define local ids, and which of them only repeat another.

use std::collections::{HashMap, HashSet};

use super::ids::{LocalId, Written};
use crate::base::words::words;
use crate::syntax::{Checkbox, Document, Line, Piece, Span};

/// A heading of these words, and perhaps some of the next, opens a list that repeats others.
const RECAPS: [&str; 16] = [
    "summary",
    "recap",
    "overview",
    "progress",
    "status",
    "checklist",
    "checkpoint",
    "remaining",
    "completed",
    "traceability",
    "coverage",
    "order",
    "clarifications",
    "mvp",
    "deferred",
    "notes",
];
const FILLERS: [&str; 16] = [
    "task",
    "tasks",
    "of",
    "the",
    "and",
    "phase",
    "work",
    "final",
    "execution",
    "implementation",
    "completion",
    "requirement",
    "requirements",
    "scope",
    "matrix",
    "report",
];
/// More holders of one id than this are not compared with each other.
const MAX_COMPARED: usize = 20;

pub struct Definition {
    pub written: Written,
    pub checkbox: Option<Checkbox>,
    pub line: usize,
    /// What follows the id, with the indented lines that continue it.
    pub text: Span,
    pub role: Role,
    section: Section,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Defines,
    /// Gives the id of the entry at this position to something else.
    Clashes(usize),
    /// The entry at this position says the same, under the same heading.
    Twin(usize),
    Repeats,
    /// It may be either.
    Unclear,
}

/// The headings above an entry, each by its line.
#[derive(Clone, Copy, Default)]
struct Section {
    /// Of level 1 or 2.
    outer: usize,
    nearest: usize,
    is_numbered: bool,
    is_recap: bool,
}

/// The box of a line that defines an id, the id, and the text after it.
pub type Opening<'a> = (Option<Checkbox>, Written, Piece<'a>);

pub fn read<'a>(
    document: &'a Document,
    opening: impl Fn(Line<'a>) -> Option<Opening<'a>>,
) -> Vec<Definition> {
    let (mut entries, mut outer, mut section) =
        (Vec::<Definition>::new(), Section::default(), Section::default());
    let mut continued = None;
    for line in document.paragraphs() {
        if let Some((depth, title)) = line.heading() {
            let is_numbered = title
                .text
                .split_whitespace()
                .take(2)
                .any(|word| word.contains(char::is_numeric) && !word.starts_with('('));
            let is_recap = depth > 1 && is_recap(title.text);
            if depth <= 2 {
                outer = Section { outer: line.number, nearest: line.number, is_numbered, is_recap };
            }
            section =
                Section { nearest: line.number, is_recap: is_recap || outer.is_recap, ..outer };
            continued = None;
        } else if line.text.starts_with("**")
            && line.text.trim_end().trim_end_matches(':').ends_with("**")
        {
            // A bold line stands for a heading.
            if section.is_recap != (outer.is_recap || is_recap(line.text)) {
                section = Section { nearest: line.number, is_recap: !section.is_recap, ..outer };
            }
        } else if let Some((checkbox, written, text)) = opening(line) {
            entries.push(Definition {
                written,
                checkbox,
                line: line.number,
                text: text.span(),
                role: Role::Defines,
                section,
            });
            continued = Some(line.next);
        } else if let Some(last) = entries.last_mut()
            && continued == Some(line.start)
            && line.indent() > 0
            && !line.is_blank()
        {
            last.text.end = line.end();
            continued = Some(line.next);
        }
    }
    settle_roles(&mut entries, document.source());
    entries
}

fn is_recap(title: &str) -> bool {
    let title = title.split('(').next().unwrap_or(title);
    let mut words = title.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_in =
        |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    words.clone().all(|word| is_in(&RECAPS, word) || is_in(&FILLERS, word))
        && words.any(|word| is_in(&RECAPS, word))
}

fn settle_roles(entries: &mut [Definition], source: &str) {
    // The usual list counts upwards.
    let key = |entry: &Definition| (entry.written.id.series as u8, entry.written.id.number);
    if entries.is_sorted_by(|one, other| key(one) < key(other)) {
        return;
    }
    let mut holders = HashMap::<LocalId, Vec<usize>>::new();
    for (n, entry) in entries.iter().enumerate() {
        holders.entry(entry.written.id.clone()).or_default().push(n);
    }
    // A section that has an id to itself defines things, rather than lists them again.
    let mut defining = HashSet::new();
    for positions in holders.values() {
        let outer = entries[positions[0]].section.outer;
        if positions.iter().all(|&n| entries[n].section.outer == outer) {
            defining.insert(outer);
        }
    }
    let defines =
        |entry: &Definition| entry.section.is_numbered || defining.contains(&entry.section.outer);
    let mut alike = Vec::new();
    for mut positions in holders.into_values().filter(|positions| positions.len() > 1) {
        positions.sort_by_key(|&n| (entries[n].section.is_recap, !defines(&entries[n])));
        let mut distinct = vec![positions[0]];
        for &n in &positions[1..] {
            let (entry, first) = (&entries[n], &entries[positions[0]]);
            let others = distinct
                .iter()
                .take(MAX_COMPARED)
                .map(|&other| entry.likeness(&entries[other], source));
            let (likeness, is_task) =
                (others.max().unwrap_or(Likeness::None), entry.checkbox.is_some());
            let role = match likeness {
                _ if entry.is_twin_of(first, source) => Role::Twin(positions[0]),
                Likeness::Same if is_task => Role::Repeats,
                _ if entry.section.nearest == first.section.nearest => Role::Clashes(positions[0]),
                Likeness::None if entry.section.is_recap && is_task => Role::Unclear,
                _ if entry.section.is_recap => Role::Repeats,
                Likeness::Shortened => Role::Repeats,
                Likeness::Lengthened => Role::Unclear,
                // Tasks from one template share most of their words.
                _ if defines(entry) => Role::Clashes(positions[0]),
                Likeness::Half | Likeness::Same => Role::Repeats,
                Likeness::None | Likeness::Some => Role::Unclear,
            };
            if matches!(role, Role::Clashes(_)) {
                distinct.push(n);
            }
            entries[n].role = role;
            if likeness >= Likeness::Some
                && entries[n].section.nearest != entries[positions[0]].section.nearest
            {
                alike.push(n);
            }
        }
    }
    // Beside a task that is plainly said again, a similar one may be the same in other words.
    let repeats = entries.iter().filter(|entry| entry.role == Role::Repeats);
    let restating: HashSet<_> = repeats.map(|entry| entry.section.nearest).collect();
    for n in alike {
        let entry = &mut entries[n];
        if matches!(entry.role, Role::Clashes(_)) && restating.contains(&entry.section.nearest) {
            entry.role = Role::Unclear;
        }
    }
}

impl Definition {
    pub fn is_done(&self) -> bool {
        self.checkbox.as_ref().is_some_and(|checkbox| checkbox.is_ticked == Some(true))
    }

    /// Whether it is a thing of its own.
    pub fn counts(&self) -> bool {
        matches!(self.role, Role::Defines | Role::Clashes(_))
    }

    /// Its first line.
    pub fn title<'s>(&self, source: &'s str) -> &'s str {
        source[self.text.clone()].split(['\n', '\r']).next().unwrap_or_default().trim()
    }

    /// An agent that ticks a task by adding a line may add a remark too.
    fn is_twin_of(&self, earlier: &Self, source: &str) -> bool {
        let (done, open) = if self.is_done() { (self, earlier) } else { (earlier, self) };
        let is_beside = self.section.nearest == earlier.section.nearest;
        if is_beside
            && self.checkbox.is_some()
            && source[self.text.clone()] == source[earlier.text.clone()]
        {
            return true;
        }
        is_beside
            && done.is_done()
            && open.checkbox.as_ref().is_some_and(Checkbox::is_open)
            && done
                .title(source)
                .strip_prefix(open.title(source).trim_end_matches('.'))
                .is_some_and(|rest| {
                    !rest.starts_with(|c: char| c.is_alphanumeric() || "/_-".contains(c))
                })
    }

    fn likeness(&self, earlier: &Self, source: &str) -> Likeness {
        let [own, others] = [self, earlier].map(|entry| words(&source[entry.text.clone()]));
        match own.intersection(&others).count() {
            _ if own == others => Likeness::Same,
            shared if shared == own.len() => Likeness::Shortened,
            shared if shared == others.len() => Likeness::Lengthened,
            shared if shared * 2 >= own.len().min(others.len()) => Likeness::Half,
            0 if own.len() > 2 => Likeness::None,
            _ => Likeness::Some,
        }
    }
}

/// How an entry's words compare with those of an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    Some,
    Half,
    Lengthened,
    Shortened,
    Same,
}
