//! The active constraints of CONSTRAINTS.md, or of a peer's copy of its own.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};

use crate::base::words::fold;
use crate::syntax::wording::{self, Gist, Phrase};
use crate::syntax::{Document, Field, Line, markdown};

/// Fields of a block that state the constraint, and do not explain it.
const STATEMENTS: [&str; 6] =
    ["rule", "constraint", "definition", "description", "statement", "summary"];

#[derive(Default)]
pub struct Constraint<'a> {
    /// `C-001`; empty for a bullet without one.
    pub id: String,
    pub name: &'a str,
    pub line: usize,
    status: Option<String>,
    pub wording: Vec<&'a str>,
    /// From its `**Forbids**:` line.
    pub forbids: Vec<Ban>,
    /// The bullets under `**Violation examples**:`.
    examples: Vec<&'a str>,
    is_in_examples: bool,
}

pub enum Ban {
    Term(Phrase),
    Gist(Gist),
    Path(GlobMatcher),
}

impl Ban {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_matches(['`', '"', '\'']);
        if !text.contains(['/', '*']) || text.contains(' ') {
            return Phrase::new(text).map(Self::Term);
        }
        // As in .gitignore, a pattern without a slash matches at any depth.
        let pattern = match text.trim_start_matches("./").trim_start_matches('/') {
            folder if folder.ends_with('/') => format!("{folder}**"),
            name if !text.contains('/') => format!("**/{name}"),
            path => path.to_owned(),
        };
        // What is no glob is looked for as it is written.
        let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
        glob.map(|glob| Self::Path(glob.compile_matcher()))
            .ok()
            .or_else(|| Phrase::new(text).map(Self::Term))
    }

    /// What the clause names of it, other than to rule it out.
    pub fn breach(&self, clause: &str) -> Option<String> {
        match self {
            Self::Term(phrase) => phrase.is_affirmed_in(clause).then(|| phrase.to_string()),
            Self::Gist(gist) => gist.affirmed_in(clause),
            Self::Path(glob) => {
                let words = clause.split([' ', '\t', '`', '(', ')', '[', ']', ',', '"', '\'', ':']);
                let mut paths = words.map(|word| {
                    word.trim_end_matches('.').trim_matches('*').trim_start_matches("./")
                });
                let path = paths.find(|path| !path.is_empty() && glob.is_match(path))?;
                let (before, after) = clause.split_once(path)?;
                (!wording::is_ruled_out(before, after)).then(|| path.to_owned())
            }
        }
    }
}

impl Constraint<'_> {
    /// What its wording seems to rule out.
    pub fn implied_bans(&self) -> Vec<Ban> {
        self.wording.iter().flat_map(|text| wording::prohibited(text)).map(Ban::Term).collect()
    }

    /// Its examples, and without a Forbids line what its wording rules out, however a task inflects it.
    pub fn guessed_bans(&self) -> Vec<Ban> {
        let wording = self.wording.iter().filter(|_| self.forbids.is_empty());
        let phrases = wording.flat_map(|text| wording::prohibited(text));
        let mut bans: Vec<_> =
            self.examples.iter().filter_map(|text| Gist::new(text)).map(Ban::Gist).collect();
        for phrase in phrases {
            let gist = Gist::new(&phrase.to_string());
            bans.push(Ban::Term(phrase));
            bans.extend(gist.map(Ban::Gist));
        }
        bans
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.id, crate::base::words::quote(self.name)).trim_start().to_owned()
    }
}

/// The number in `C-001`, and the text after it.
pub fn leading_id(text: &str) -> Option<(u32, &str)> {
    let digits = markdown::label(text).strip_prefix("C-")?;
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((
        digits[..digits.len() - rest.len()].parse().ok()?,
        rest.trim_start_matches(['*', ':', '-', '—', ' ']),
    ))
}

pub fn active(document: &Document) -> Vec<Constraint<'_>> {
    let is_past = |title: &str| {
        ["archive", "changelog", "history", "deprecated"]
            .iter()
            .any(|word| fold(title).starts_with(word))
    };
    let mut found = BTreeMap::<u32, Constraint<'_>>::new();
    let mut block = None;
    for line in document.outside(is_past) {
        if let Some((depth, title)) = line.heading() {
            let opened = leading_id(title.text);
            block = opened
                .map(|(number, _)| (number, depth))
                .or(block.filter(|(_, outer)| *outer < depth));
            if let Some((number, name)) = opened {
                let constraint = entry(&mut found, number, line);
                (constraint.name, constraint.line) = (name, line.number);
                constraint.wording.push(name);
            }
        } else if let Some((number, _)) = block {
            entry(&mut found, number, line).read(line);
        } else if let Some(row) = line.row()
            && let Some((number, _)) = row.cells.first().and_then(|cell| leading_id(cell.text))
        {
            let constraint = entry(&mut found, number, line);
            let cell = |name, usual| row.cell(name).or(row.cells.get(usual).copied());
            let status = row.cell("status").map(|cell| fold(cell.text));
            constraint.status = status.or(constraint.status.take());
            constraint.name =
                cell("name", 2).or(cell("constraint", 1)).map_or("", |cell| cell.text);
            constraint.wording.extend(row.cells.iter().skip(1).map(|cell| cell.text));
        } else if let Some((number, text)) = line.list_item().and_then(|item| leading_id(item.text))
        {
            let constraint = entry(&mut found, number, line);
            constraint.name = text;
            constraint.wording.push(text);
        }
    }
    let is_active = |one: &Constraint<'_>| {
        one.status.as_ref().is_none_or(|status| status.starts_with("active"))
    };
    found.into_values().filter(|one| is_active(one) && !one.name.starts_with(['{', '['])).collect()
}

/// A peer's sheet may also list them as plain bullets under a heading.
pub fn of_peer(document: &Document) -> Vec<Constraint<'_>> {
    let lines = document.section(|title| fold(title).ends_with("constraints"));
    let bullets = lines.filter_map(|line| {
        let text = line.list_item()?.text;
        let constraint = Constraint {
            name: text,
            line: line.number,
            wording: vec![text],
            ..Constraint::default()
        };
        (leading_id(text).is_none() && !text.starts_with("**")).then_some(constraint)
    });
    active(document).into_iter().chain(bullets).collect()
}

fn entry<'m, 'a>(
    found: &'m mut BTreeMap<u32, Constraint<'a>>,
    number: u32,
    line: Line<'_>,
) -> &'m mut Constraint<'a> {
    found.entry(number).or_insert_with(|| Constraint {
        id: format!("C-{number:03}"),
        line: line.number,
        ..Constraint::default()
    })
}

impl<'a> Constraint<'a> {
    fn read(&mut self, line: Line<'a>) {
        let text = line.list_item().unwrap_or(line.piece()).text;
        let field = Field::opening(line.content())
            .filter(|field| field.is_bold || !field.label.contains(' '))
            .map(|field| (fold(field.label), field.value.text));
        if self.is_in_examples
            && (line.is_blank() || (line.list_item().is_some() && !text.starts_with("**")))
        {
            return self.examples.push(text);
        }
        self.is_in_examples = false;
        match field {
            Some((key, value)) if key.starts_with("violationexample") => {
                self.is_in_examples = true;
                self.examples.push(value);
            }
            Some((key, value)) if key == "status" => self.status = Some(fold(value)),
            Some((key, value)) if key == "forbids" => {
                self.forbids.extend(list_items(value).filter_map(Ban::parse))
            }
            Some((key, value)) => {
                self.wording.extend(STATEMENTS.contains(&key.as_str()).then_some(value))
            }
            None => self.wording.push(text),
        }
    }
}

/// Splits at commas, apart from those in a glob's `{a,b}`.
fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_braces = false;
    text.split(move |c| {
        is_in_braces = c == '{' || (is_in_braces && c != '}');
        c == ',' && !is_in_braces
    })
}
