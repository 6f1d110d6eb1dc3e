//! Finds each mention of a phase's number, and the folder that it means where its place shows that.

use std::collections::BTreeMap;

use super::board::Board;
use super::ids::{self, Number, PlanName};
use super::phases::Phase;
use super::roadmap::Roadmap;
use super::{items, requirements};
use crate::base::path::RepoPath;
use crate::model::numbering::{Certainty, Mention, Mentions};
use crate::syntax::{Document, Line, Piece, Place, Span, links, markdown};

struct Search<'a> {
    board: &'a Board,
    path: &'a RepoPath,
    document: &'a Document,
    /// By offset. The first that is found for a place stands.
    found: BTreeMap<usize, Mention>,
}

pub fn in_document(board: &Board, path: &RepoPath, document: &Document) -> Mentions {
    let is_inside = path.is_within(&board.id.folder) && board.is_examined(path);
    let mut search = Search { board, path, document, found: BTreeMap::new() };
    if is_inside {
        let own = board.phase_at(path);
        search.structured(own);
        let sections = board.legible_roadmap().filter(|roadmap| roadmap.path == *path);
        for line in document.paragraphs().chain(document.lines().filter(|line| !line.is_prose())) {
            search.prose(line, own.or_else(|| section_at(board, sections?, line.number)));
        }
    }
    let (mut ids, mut lines) = (
        Vec::from_iter(search.found.into_values()),
        markdown::lines(document.source(), 0).peekable(),
    );
    for mention in &mut ids {
        while lines.next_if(|line| line.next <= mention.span.start).is_some() {}
        if let Some(line) = lines.peek() {
            (mention.line, mention.line_span) = (line.number, line.piece().span());
        }
    }
    Mentions { ids, counters: Vec::new() }
}

/// The phase whose entry has this line of the roadmap.
fn section_at(board: &Board, roadmap: &Roadmap, line: usize) -> Option<usize> {
    let n = roadmap.entries.partition_point(|entry| entry.line <= line).checked_sub(1)?;
    board.pairings[n].folder().filter(|_| line <= roadmap.entries[n].last_line)
}

impl Search<'_> {
    fn add(&mut self, number: &Number, certainty: Certainty, holder: Option<usize>) {
        let is_quoted =
            matches!(self.document.place_at(number.span.start), Place::CodeBlock | Place::Comment);
        let certainty = if is_quoted { Certainty::Doubtful } else { certainty };
        let mention = Mention {
            holder: holder.map(|n| self.board.phases[n].anchor.0.clone()),
            key: links::key_at(self.document, number.span.start)
                .filter(|key| *key == "depends_on")
                .map(Into::into),
            ..Mention::new(number.id.clone(), number.span.clone(), certainty)
        };
        self.found.entry(number.span.start).or_insert(mention);
    }

    /// What programs follow: entries, dependencies and the traceability table.
    fn structured(&mut self, own: Option<usize>) {
        let board = self.board;
        if let Some(roadmap) = board.legible_roadmap().filter(|roadmap| roadmap.path == *self.path)
        {
            for (entry, pairing) in roadmap.entries.iter().zip(&board.pairings) {
                let is_shipped = entry.is_folded && pairing.folder().is_none();
                let certainty =
                    if is_shipped { Certainty::Doubtful } else { Certainty::Structured };
                self.add(&entry.number, certainty, pairing.folder());
                for span in entry.plans.iter().filter_map(|plan| plan.digits.clone()) {
                    self.add(
                        &Number { id: entry.number.id.clone(), span },
                        certainty,
                        pairing.folder(),
                    );
                }
                for run in roadmap.dependencies(entry).into_iter().flat_map(|(runs, ..)| runs) {
                    if run.last.is_none() {
                        self.add(&run.first, certainty, None);
                    }
                }
            }
        }
        if let Some(Ok(file)) = &board.requirements
            && file.path == *self.path
        {
            for (id, requirement) in &file.by_id {
                for run in requirement
                    .rows
                    .iter()
                    .flat_map(|row| &row.phases)
                    .filter(|run| run.last.is_none())
                {
                    let cites = |n: &usize| {
                        let fields = board
                            .entries(*n)
                            .filter_map(|entry| entry.fields()?.requirements.as_ref());
                        let values = fields
                            .filter_map(|field| Some(board.legible_roadmap()?.piece(&field.value)));
                        values.flat_map(requirements::ids_in).any(|(cited, _)| cited == *id)
                    };
                    self.add(&run.first, Certainty::Structured, self.sole(&run.first, cites));
                }
            }
        }
        let Some(n) = own else { return };
        let (phase, source) = (&board.phases[n], self.document.source());
        let number_at = |span: Span| {
            ids::number(Piece::of(source, &span).skip(&['"', '\''])).map(|(number, _)| number)
        };
        if let Some(number) = self
            .document
            .span_of("phase")
            .and_then(number_at)
            .filter(|number| number.id == phase.id)
        {
            self.add(&number, Certainty::Certain, own);
        }
        for dependency in phase
            .plans
            .iter()
            .filter(|plan| plan.path == *self.path)
            .flat_map(|plan| items::dependencies(phase, plan))
        {
            let Some((_, name)) = dependency.target.filter(|(_, name)| name.phase.is_some()) else {
                continue;
            };
            let Some(number) = number_at(dependency.span) else { continue };
            let has_it = |n: &usize| board.phases[*n].plans_with(&name.key).next().is_some();
            let holder = own
                .filter(|n| number.id == phase.id && has_it(n))
                .or_else(|| self.sole(&number, has_it));
            self.add(&number, Certainty::Structured, holder);
        }
    }

    /// Of several folders with the number, the one that passes the test.
    fn sole(&self, number: &Number, test: impl Fn(&usize) -> bool) -> Option<usize> {
        let mut folders = self.board.folders_of(&number.id);
        let is_shared = folders.len() > 1;
        folders.retain(test);
        if let ([only], true) = (&folders[..], is_shared) { Some(*only) } else { None }
    }

    /// A phase's own files and its own section mean that phase. Anywhere else it is in doubt.
    fn prose(&mut self, line: Line<'_>, own: Option<usize>) {
        let board = self.board;
        let holder = |number: &Number| own.filter(|&n| board.phases[n].id == number.id);
        for run in ids::runs_in(line.piece()) {
            match (holder(&run.first), &run.last) {
                (Some(n), None) => self.add(&run.first, Certainty::Certain, Some(n)),
                _ => [&run.first]
                    .into_iter()
                    .chain(&run.last)
                    .for_each(|end| self.add(end, Certainty::Doubtful, None)),
            }
        }
        for (at, _) in line.text.match_indices(|c: char| c.is_ascii_digit()) {
            let before = &line.text[..at];
            // `feat(05-01)` quotes a commit.
            let is_quoted =
                before.strip_suffix('(').is_some_and(|head| head.ends_with(char::is_alphabetic));
            if before.ends_with(|c: char| c.is_alphanumeric() || "-._:".contains(c)) || is_quoted {
                continue;
            }
            let text = line.piece().suffix(&line.text[at..]);
            let Some((number, _)) =
                ids::number(text).filter(|(_, rest)| rest.text.starts_with('-'))
            else {
                continue;
            };
            let word = text
                .text
                .split(|c: char| !c.is_alphanumeric() && !"-._".contains(c))
                .next()
                .unwrap_or_default();
            let (name, after) = (word.trim_end_matches(['.', '-']), &text.text[word.len()..]);
            // A path follows its folder, or is listed with that.
            let way = before.strip_suffix("plans/").unwrap_or(before);
            if way.strip_suffix("./").unwrap_or(way).ends_with(['/', '\\', '.'])
                || after.starts_with(['/', '\\'])
            {
                continue;
            }
            let folders = board.folders_of(&number.id);
            let is_named =
                |n: &usize| names_file(board, &board.phases[*n], name, number.span.len());
            let folder =
                folders.iter().copied().find(|n| board.phases[*n].folder.file_name() == name);
            // As in `04-01, 2026`.
            let is_day =
                after.trim_start_matches([',', ' ']).bytes().take_while(u8::is_ascii_digit).count()
                    == 4;
            match folder.or(holder(&number).filter(is_named)) {
                Some(n) if !is_day => self.add(&number, Certainty::Certain, Some(n)),
                _ if folders.iter().any(is_named) => self.add(&number, Certainty::Doubtful, None),
                _ => {}
            }
        }
    }
}

/// Whether a word such as `05-01` or `05-CONTEXT.md` is spelled as a file of the phase is. `5-10` is a range.
fn names_file(board: &Board, phase: &Phase, word: &str, digits: usize) -> bool {
    let is_plan = || {
        let name = PlanName::parse(word, &phase.id);
        phase.plans_with(&name.key).any(|plan| {
            !name.key.is_empty()
                && plan.path.file_name().starts_with(&word[..=digits])
                && word.len() >= digits + 3
        })
    };
    let starts = |path: &RepoPath| {
        path.file_name()
            .strip_prefix(word)
            .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    word.len() > digits + 1
        && (board.snapshot.below(&phase.folder).any(|(path, _)| starts(path)) || is_plan())
}
