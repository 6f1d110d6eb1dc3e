//! The links in a document, and the frontmatter keys that splices reach into.

use percent_encoding::percent_decode_str;

use super::{Document, Span, Splice};
use super::{Line, Piece};
use crate::base::path::RepoPath;

/// No target is read further, so that a line of many `](` takes no longer than its length.
const MAX_TARGET: usize = 1000;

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
        let link =
            percent_decode_str(&document.source()[span]).decode_utf8().ok()?.replace('\\', "");
        if link.starts_with('/') { RepoPath::root().resolve(&link) } else { folder.resolve(&link) }
    };
    document.places().link_targets().iter().cloned().map(resolve).collect()
}

/// Those of `[text](target)`, `[name]: target`, `src="target"` and `href="target"`, without their `#fragment`.
pub(super) fn relative_targets(line: Line<'_>) -> Vec<Span> {
    let mut starts = Vec::new();
    for opening in ["](", " src=\"", " href=\""] {
        // The test is far quicker than the search.
        if line.text.contains(opening) {
            starts.extend(line.text.match_indices(opening).map(|(at, _)| at + opening.len()));
        }
    }
    let mut targets =
        Vec::from_iter(starts.into_iter().map(|at| target(line.piece().from(line.start + at))));
    // `[Note]: see below` is a sentence, and `[^1]:` a footnote.
    if let Some((name, rest)) = line.piece().trim().strip("[").and_then(|text| text.split_once(']'))
        && let Some(rest) = rest.strip(": ")
        && !name.text.starts_with('^')
    {
        let target = target(rest);
        let title =
            rest.from(target.end()).text.split_once(' ').map_or("", |(_, title)| title.trim());
        if target.text.contains(['/', '.'])
            && (title.is_empty() || title.starts_with(['"', '\'', '(']))
        {
            targets.push(target);
        }
    }
    targets.retain(|target| !target.text.is_empty() && !target.text.contains(':'));
    targets.into_iter().map(Piece::span).collect()
}

/// The target that opens the text. It may have brackets in pairs, as in `plan_(v2).md`.
fn target(text: Piece<'_>) -> Piece<'_> {
    let is_cut = text.text.len() > MAX_TARGET;
    let text = text.prefix(&text.text[..text.text.floor_char_boundary(MAX_TARGET)]).trim();
    if let Some(rest) = text.strip("<") {
        return rest.prefix(rest.text.split(['>', '#']).next().unwrap_or_default());
    }
    let mut depth = 0;
    for (at, c) in text.text.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ')' | ' ' | '#' | '?' | '"' => return text.until(text.start + at),
            _ => {}
        }
    }
    if is_cut { text.prefix("") } else { text }
}
