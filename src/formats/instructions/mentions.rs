//! The paths and the globs that an instruction file names.

use std::sync::LazyLock;

use regex::Regex;

use super::NAMES;
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::references::decode;
use crate::syntax::{Document, Piece, Place, Span, markdown};

/// The keys under which Cursor, Copilot and Claude Code say what a rule applies to.
const GLOB_KEYS: [&str; 3] = ["globs", "applyTo", "paths"];

pub struct Mention {
    pub span: Span,
    pub is_link: bool,
    /// Each folder that it may start from, with where it then leads.
    pub readings: Vec<(RepoPath, RepoPath)>,
}

/// Anything that may be a path. History says which of them ever were.
pub fn paths(file: &RepoPath, document: &Document) -> Vec<Mention> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| regex(r"[\w./@+\[\]*{}<>$~:%-]*[./][\w./@+\[\]*{}<>$~:%-]*"));
    let (source, own) = (document.source(), file.parent());
    let links = document.places().link_targets();
    let mention = |span: Span, is_link: bool| {
        let written = decode(&source[span.clone()]).0;
        let mut bases = vec![own.clone(), RepoPath::root()];
        if written.starts_with('/') {
            bases.remove(0);
        } else if NAMES.contains(&file.file_name()) && !file.as_str().starts_with('.') {
            // One in a subfolder may be a template, whose paths are another project's.
            bases.truncate(if written.split('/').next() == own.as_str().split('/').next() {
                2
            } else {
                1
            });
        } else if !is_link && !written.starts_with("../") {
            bases.reverse();
        }
        bases.dedup();
        let readings = bases.into_iter().filter_map(|base| {
            base.resolve(written.trim_matches('/')).map(|target| (base, target))
        });
        Mention { span, is_link, readings: readings.collect() }
    };
    let mut found = Vec::from_iter(links.iter().map(|span| mention(span.clone(), true)));
    let body = document.fields().map_or(0, |fields| fields.block.end);
    for word in WORD.find_iter(source).filter(|word| word.start() >= body) {
        let whole = Piece::of(source, &word.range());
        let text = whole.text.trim_start_matches(['*', '[']).trim_end_matches(['.', ':', '*', ']']);
        let is_pattern = whole.text.contains("/*")
            || text.contains(['*', '{', '<', '>', '$', '~', '%'])
            || text.contains("://");
        let (import, text) = (text.strip_prefix('@'), text.split(':').next().unwrap_or_default());
        let path = import.map_or(text, |_| &text[1.min(text.len())..]);
        let start = whole.start + whole.text.find(path).unwrap_or_default();
        let place = document.place_at(start);
        // A name alone is a path only as an import, or as all that stands between backticks.
        let is_quoted = source[..start].ends_with('`') && place != Place::CodeBlock;
        let is_path = path.trim_matches('/').trim_start_matches("./").contains('/')
            || import.is_some()
            || is_quoted;
        if is_path
            && !is_pattern
            && !path.starts_with('/')
            && !matches!(place, Place::LinkTarget | Place::Comment)
        {
            found.push(mention(start..start + path.len(), false));
        }
    }
    found.retain(|one| {
        !one.readings.is_empty()
            && one.readings.iter().all(|(_, target)| *target != RepoPath::root())
    });
    found
}

/// Read line by line, since Cursor writes `globs: *.ts`, which is no YAML.
pub fn globs(document: &Document) -> Vec<Piece<'_>> {
    static GLOB: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:[^\s,"'\[\]{}]|\{[^{}]*\})+"#));
    let (source, mut found, mut is_inside) = (document.source(), Vec::new(), false);
    let mut lines = markdown::lines(source, 0);
    if lines.next().is_none_or(|line| line.text.trim() != "---") {
        return found;
    }
    for line in lines.take_while(|line| line.text.trim() != "---") {
        let value = match line.piece().split_once(':') {
            Some((key, value)) if !key.text.starts_with([' ', '-']) => {
                is_inside = GLOB_KEYS.contains(&key.text);
                value
            }
            _ => line.piece().trim().skip(&['-']),
        };
        let text = value.text.split(" #").next().filter(|text| {
            is_inside && (!text.contains(['[', ']']) || text.trim().starts_with('['))
        });
        let words = text.into_iter().flat_map(|text| GLOB.find_iter(text));
        found.extend(words.map(|word| {
            Piece::of(source, &(value.start + word.start()..value.start + word.end()))
        }));
    }
    found.retain(|glob| !glob.text.starts_with(['!', '#']));
    found
}
