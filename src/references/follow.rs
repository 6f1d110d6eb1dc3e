//! Finds each path to something that moves, and what proves that it may follow.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use regex::Regex;

use super::Moves;
use super::path::{self, Start, WrittenPath};
use crate::base::path::RepoPath;
use crate::model::AnyBoard;
use crate::model::edit::{Edit, Fix, Withheld};
use crate::model::proof::Proof;
use crate::model::renumbering::{FileLine, Leftover, OptIn};
use crate::model::snapshot::Snapshot;
use crate::syntax::{Document, Place, Span, Splice, markdown};

const MAX_EXCERPT: usize = 200;

/// The files before anything has moved.
pub struct Scene<'a> {
    /// It has every file that names what moves.
    pub snapshot: &'a Snapshot,
    pub boards: Vec<&'a dyn AnyBoard>,
    pub opt_ins: &'a [OptIn],
}

/// One place that names something which moves.
pub struct Reference {
    pub place: FileLine,
    /// The file or folder that moves.
    pub unit: RepoPath,
    span: Span,
    line_text: String,
    /// `None` where there is no way to rewrite it.
    splice: Option<Splice>,
    /// `None` where it stays as it is.
    proof: Option<Proof>,
}

impl Reference {
    pub fn leftover(&self) -> Leftover {
        Leftover {
            place: self.place.clone(),
            text: self.line_text.clone(),
            rewritable: self.splice.is_some(),
        }
    }
}

/// What is to become of a path.
struct Verdict<'m> {
    unit: &'m RepoPath,
    text: Option<String>,
    proof: Option<Proof>,
}

struct Search<'a> {
    scene: &'a Scene<'a>,
    moves: &'a Moves,
    pattern: Regex,
    by_name: HashMap<&'a str, Vec<&'a RepoPath>>,
    /// How many files have each of those names.
    namesakes: HashMap<&'a str, usize>,
}

impl Scene<'_> {
    /// In the order of the files. What `edits` rewrite themselves is left out.
    pub fn references(&self, edits: &[&Edit]) -> Vec<Reference> {
        let moves = &Moves::of(edits.iter().copied());
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for unit in moves.units() {
            by_name.entry(unit.file_name()).or_default().push(unit);
        }
        let Some(pattern) = Moves::pattern(by_name.keys().copied()) else { return Vec::new() };
        let mut namesakes = HashMap::new();
        let mut documents = Vec::new();
        for (path, file) in self.snapshot.files().filter(|(path, _)| !moves.is_dropped(path)) {
            if by_name.contains_key(path.file_name()) {
                *namesakes.entry(path.file_name()).or_default() += 1;
            }
            documents.extend(file.document().map(|document| (path, document)));
        }
        let search = Search { scene: self, moves, pattern, by_name, namesakes };
        let mut found: Vec<_> =
            documents.into_par_iter().flat_map_iter(|text| search.in_file(text)).collect();

        let mut spliced = BTreeMap::new();
        for edit in edits {
            spliced.extend(
                edit.splices().iter().map(|one| ((&edit.path, one.span.start), one.span.end)),
            );
        }
        found.retain(|Reference { place, span, .. }| {
            let last = spliced.range(..(&place.path, span.end)).next_back();
            last.is_none_or(|((path, _), end)| **path != place.path || *end <= span.start)
        });
        found
    }

    /// The fix that makes this reference follow, if it is to.
    pub fn fix(&self, reference: &Reference) -> Option<Result<Fix, Withheld>> {
        let (path, splice, proof) =
            (&reference.place.path, reference.splice.clone()?, reference.proof?);
        let edit = Edit::rewrite(path, self.snapshot.document(path)?, vec![splice]);
        let is_pointer = self.boards.iter().any(|board| board.data_files.contains(path));
        Some(
            edit.and_then(|edit| {
                Fix::new(proof, vec![if is_pointer { edit.in_data() } else { edit }])
            }),
        )
    }

    fn board_of(&self, path: &RepoPath) -> Option<&dyn AnyBoard> {
        let boards = self.boards.iter().copied().filter(|board| path.is_within(&board.id.folder));
        boards.max_by_key(|board| board.id.folder.as_str().len())
    }

    /// Whether no path in the file may change.
    fn is_frozen(&self, path: &RepoPath, document: &Document, moves: &Moves) -> bool {
        let is_frozen = |board: &dyn AnyBoard| {
            board.protection(path).is_some()
                || board.sealed_by(path).is_some_and(|seal| moves.unit_of(seal).is_none())
        };
        document.conflict_line().is_some() || self.board_of(path).is_some_and(is_frozen)
    }
}

impl<'a> Search<'a> {
    fn in_file(&self, text @ (file, document): (&RepoPath, &Document)) -> Vec<Reference> {
        let mut paths = BTreeMap::new();
        for name in self.pattern.find_iter(document.source()) {
            let Some(units) = self.by_name.get(&*path::decode(name.as_str()).0) else { continue };
            if let Some(written) = WrittenPath::around(text, name.range(), &units[0].parent()) {
                let verdict = self.of_named(file, &written, units);
                paths.entry(written.span.start).or_insert((written, verdict));
            }
        }
        if file.is_markdown() && self.moves.destination(file).parent() != file.parent() {
            for link in document.places().link_targets() {
                paths.entry(link.start).or_insert_with(|| {
                    let written = WrittenPath::at(text, link.clone());
                    let verdict = self.of_own_link(file, &written);
                    (written, verdict)
                });
            }
        }
        if paths.is_empty() {
            return Vec::new();
        }

        let is_frozen = self.scene.is_frozen(file, document, self.moves);
        let mut lines = markdown::lines(document.source(), 0).peekable();
        let mut found = Vec::new();
        let mut paths = paths.into_values().peekable();
        while let Some((written, mut verdict)) = paths.next() {
            if let Some((link, Some(of_link))) = paths.peek() {
                verdict = self.of_label(document, &written, (link, of_link)).or(verdict);
            }
            let Some(Verdict { unit, text, proof }) = verdict else { continue };
            while lines.next_if(|line| line.next <= written.span.start).is_some() {}
            let Some(line) = lines.peek() else {
                continue;
            };
            if text.as_ref() == Some(&written.text) {
                continue;
            }
            let splice = text.filter(|_| !is_frozen).and_then(|text| written.splice(&text));
            let is_asked = self.scene.opt_ins.iter().any(|one| one.covers(file, line.number));
            found.push(Reference {
                place: FileLine { path: file.clone(), line: line.number },
                unit: unit.clone(),
                span: written.span,
                line_text: line.text.trim_start().chars().take(MAX_EXCERPT).collect(),
                proof: proof.or(is_asked.then_some(Proof::Asked)).filter(|_| splice.is_some()),
                splice,
            });
        }
        found
    }

    /// For a path with the name of `units` in it. `None` if it leads to something that stays.
    fn of_named(
        &self,
        file: &RepoPath,
        written: &WrittenPath<'_>,
        units: &[&'a RepoPath],
    ) -> Option<Verdict<'a>> {
        let board = &self.scene.board_of(units[0])?.id.folder;
        let is_folder = self.scene.snapshot.file(units[0]).is_none();
        // A folder's name alone is as often a branch's or a title.
        let is_path = !(is_folder && written.is_name_alone());
        let starts = if is_path { written.starts(board, &units[0].parent()) } else { Vec::new() };
        for start in &starts {
            let named = start.folder.resolve(written.head());
            let Some(named) = named.filter(|path| self.scene.snapshot.exists(path)) else {
                continue;
            };
            let Some(unit) = self.moves.unit_of(&named) else {
                return self.of_own_link(file, written);
            };
            let old = start.folder.resolve(&written.text)?;
            let new = self.moves.destination(&old);
            let is_relative = start.folder == file.parent() && !written.text.starts_with('/');
            let base = match is_relative {
                true => self.moves.destination(file).parent(),
                false => self.moves.destination(&start.folder),
            };
            let spellings =
                [Some(written.text.clone()), written.with_end(&old, &new)].into_iter().flatten();
            let text = spellings.into_iter().find(|text| base.resolve(text).as_ref() == Some(&new));
            let proof = self.proof(file, written, unit).filter(|_| start.is_proved);
            return Some(Verdict {
                unit,
                text: text.or_else(|| Some(new.seen_from(&base))),
                proof,
            });
        }
        self.of_dead(file, written, units, &starts)
    }

    /// For a path that leads nowhere as it is written, and so matches by its name alone.
    fn of_dead(
        &self,
        file: &RepoPath,
        written: &WrittenPath<'_>,
        units: &[&'a RepoPath],
        starts: &[Start],
    ) -> Option<Verdict<'a>> {
        let (unit, snapshot) = (units[0], self.scene.snapshot);
        let is_folder = snapshot.file(unit).is_none();
        let old = unit.resolve(&written.text[written.head().len()..])?;
        let new = self.moves.destination(&old);
        // A record may have changed folders since the path was written.
        let is_outdated = |start: &Start| {
            let folder = start.folder.resolve(&written.text).unwrap_or_default().parent();
            start.is_proved && self.scene.board_of(&folder).is_some() && snapshot.exists(&folder)
        };
        let is_near = starts
            .iter()
            .any(|start| is_outdated(start) || (start.is_proved && written.is_name_alone()));
        let stays_true =
            self.moves.destination(unit).file_name() == unit.file_name() && written.is_name_alone();
        let is_own_title = file.is_within(unit) && written.is_name_alone();
        if written.place.is_some() && (stays_true || is_own_title) {
            return None;
        }
        let is_only = !is_folder
            && is_near
            && self.namesakes.get(unit.file_name()).is_none_or(|count| *count == 1);
        let states_own_folder =
            file.is_within(unit) && written.is_absolute() && written.place == Some(Place::Field);
        let is_likely = (is_only || states_own_folder) && !written.is_in_code();
        let renamed = || {
            let way = written
                .text
                .strip_suffix(unit.file_name())
                .filter(|_| !is_folder && new.file_name() != unit.file_name())?;
            Some(format!("{way}{}", new.file_name()))
        };
        let text = written.with_end(&old, &new).or_else(renamed);
        // An address or an old revision goes on having the old name.
        let is_past = written.text.rfind(':').is_some_and(|at| at > 1);
        let text =
            text.filter(|_| units.len() == 1 && written.name() == unit.file_name() && !is_past);
        if text.is_none() && is_only {
            return None;
        }
        Some(Verdict { unit, text, proof: is_likely.then_some(Proof::Heuristic) })
    }

    /// For a path that is known to lead to `unit`.
    fn proof(&self, file: &RepoPath, written: &WrittenPath<'_>, unit: &RepoPath) -> Option<Proof> {
        if self.scene.boards.iter().any(|board| board.data_files.contains(file)) {
            Some(Proof::Moved)
        } else if written.is_in_code() {
            None
        } else if file.is_within(unit) {
            Some(Proof::SelfReference)
        } else if written.is_in_frontmatter_text() {
            Some(Proof::Heuristic)
        } else {
            Some(Proof::Moved)
        }
    }

    /// For a link, in a file that moves, to something that stays or moves with it.
    fn of_own_link(&self, file: &RepoPath, written: &WrittenPath<'_>) -> Option<Verdict<'a>> {
        let unit = self.moves.unit_of(file)?;
        if written.place != Some(Place::LinkTarget) {
            return None;
        }
        let (from, to) = (file.parent(), self.moves.destination(file).parent());
        let link = written.text.trim_end_matches('/');
        if link.starts_with('/') {
            return None;
        }
        let Some(old) = from.resolve(link) else {
            // It leaves the repository, so only the depth matters.
            let [from, to] = [from, to].map(|folder| folder.with_ancestors().count());
            let text = "../".repeat(to) + written.text.strip_prefix(&"../".repeat(from))?;
            return Some(Verdict { unit, text: Some(text), proof: Some(Proof::Moved) });
        };
        // A link that is dead may have been meant from the root.
        let is_dead = self.scene.board_of(&old).is_some() && !self.scene.snapshot.exists(&old);
        let new = self.moves.destination(&old);
        if is_dead || to.resolve(link).as_ref() == Some(&new) {
            return None;
        }
        let text = new.seen_from(&to) + &written.text[link.len()..];
        Some(Verdict { unit, text: Some(text), proof: Some(Proof::Moved) })
    }

    /// A link's label that repeats its own target changes with it.
    fn of_label(
        &self,
        document: &Document,
        label: &WrittenPath<'_>,
        (link, of_link): (&WrittenPath<'_>, &Verdict<'a>),
    ) -> Option<Verdict<'a>> {
        let between = document.source().get(label.span.end..link.span.start)?;
        if between.trim_matches(['`', '*', '/', '<']) != "]("
            || !link.head().ends_with(label.head())
        {
            return None;
        }
        let old = of_link.unit.resolve(&label.text[label.head().len()..])?;
        let text = label.with_end(&old, &self.moves.destination(&old))?;
        Some(Verdict {
            unit: of_link.unit,
            text: Some(text),
            proof: of_link.proof.map(|_| Proof::SelfReference),
        })
    }
}
