//! The links in a document, and the frontmatter keys that splices reach into.

use percent_encoding::percent_decode_str;

use super::markdown::{Line, Piece};
use super::{Document, Span, Splice};
use crate::base::path::RepoPath;

/// The frontmatter keys whose values the splices reach into.
pub fn keys_under<'a>(document: &'a Document, splices: &[Splice]) -> Vec<&'a str> {
    splices.iter().filter_map(|splice| key_at(document, splice.span.start)).collect()
}

/// The frontmatter key under which this offset lies.
pub fn key_at(document: &Document, at: usize) -> Option<&str> {
    let fields = document.fields().filter(|fields| fields.block.contains(&at))?;
    Some(&fields.entries.iter().rfind(|entry| entry.key_span.start <= at)?.key)
}

/// Where each relative link of a document in `folder` leads.
pub fn targets(document: &Document, folder: &RepoPath) -> Vec<Option<RepoPath>> {
    let resolve = |span: Span| {
        let link = percent_decode_str(&document.source()[span]).decode_utf8().ok()?;
        if link.starts_with('/') { RepoPath::root().resolve(&link) } else { folder.resolve(&link) }
    };
    document.outline().link_targets().iter().cloned().map(resolve).collect()
}

/// Those of `[text](target)`, `[name]: target`, `src="target"` and `href="target"`, without their `#fragment`.
pub fn relative_targets(line: Line<'_>) -> Vec<Span> {
    let parts = line.plain_parts();
    let is_plain = |at: usize| {
        let after = parts.partition_point(|part| part.start <= line.start + at);
        line.start + at < parts[after - 1].end()
    };
    let is_definition = line.text.trim_start().starts_with('[') && !line.text.contains("[^");
    let definition = line
        .text
        .match_indices("]: ")
        .take(1)
        .filter(|(at, _)| is_definition && !line.text[..*at].contains(']'));
    let attributes =
        [" src=\"", " href=\""].into_iter().flat_map(|name| line.text.match_indices(name));
    let openings = line
        .text
        .match_indices("](")
        .chain(attributes)
        .chain(definition)
        .filter(|(at, _)| is_plain(*at));
    let targets = openings.filter_map(|(at, opening)| {
        let rest: Piece<'_> = line.piece().suffix(&line.text[at + opening.len()..]).skip(&[' ']);
        let (rest, ends): (_, &[char]) =
            rest.strip("<").map_or((rest, &[')', ' ', '#', '?', '"']), |rest| (rest, &['>', '#']));
        let target = rest.prefix(rest.text.split(ends).next()?);
        // `[Note]: see below` is a sentence.
        let is_path = opening != "]: " || target.text.contains(['/', '.']);
        (is_path && !target.text.is_empty() && !target.text.contains(':')).then(|| target.span())
    });
    targets.collect()
}
