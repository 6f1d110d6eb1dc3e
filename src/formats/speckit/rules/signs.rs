//! The words which show that a text names a feature's former folder on purpose.

use crate::syntax::{Span, markdown, wording};

/// As in "renamed from specs/001-export", which has to stay true.
const HISTORY: [&str; 10] = [
    "used to be",
    "used to live",
    "renamed",
    "renumbered",
    "formerly",
    "previously",
    "originally",
    "moved from",
    "supersede",
    "was deleted",
];
/// With the new name, "delete specs/001-export" would turn against the live folder.
const DISUSE: &str = "old former obsolete gone deprecated legacy stale outdated instead duplicate \
    delete deleted remove removed rm rmdir mv rename \
    antiguo antigua antigo antiga obsoleto obsoleta eliminar elimina borrar excluir remover apagar \
    ancien ancienne obsolète supprimer alte alten veraltet löschen entfernen";
/// The same, in scripts whose words run together or change their endings.
const DISUSE_STEMS: &str = "不要 请勿 請勿 废弃 廢棄 弃用 棄用 删除 刪除 旧 舊 削除 廃止 使わない しないで 삭제 폐기 удал устар";
const DENIALS: &str = "not never nor cannot longer não nunca nicht pas не";
/// Weaker signs, which ordinary sentences have too.
const HINTS: &str = "no was moved mistake ignore leftover clean cleanup empty";
const PREPOSITIONS: &str = "in from see under at per to into of";
/// This many words before a path say what to do with it.
const NEAR_WORDS: usize = 4;
/// Of a line, this many bytes after the sentence are read.
const MAX_REST: usize = 200;
const ARROWS: [&str; 3] = ["→", "->", "=>"];
const LABEL_ENDS: [&str; 3] = ["**:", ":**", "**："];
/// What stands before these is about something else: "remove the flag, per specs/001-export".
const POINTERS: [&str; 5] = [" per ", ", see ", "(see ", " according to ", " as described in "];
/// A list's introduction is looked for this many lines above.
const MAX_LINES: usize = 20;

/// In lower case, and without paths and the feature's slug, whose words are no signs.
fn wording_of(text: &str, name: &str) -> String {
    let text = text.replace(&name[name.find('-').unwrap_or_default()..], "").to_lowercase();
    let text = text.replace("n't", " not").replace("n’t", " not");
    let parts = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !"/\\._-".contains(c));
    parts.map(|part| if part.contains(['/', '\\']) { " " } else { part }).collect()
}

fn tells_history(wording: &str) -> bool {
    HISTORY.iter().any(|sign| wording.contains(sign))
}

fn words(wording: &str) -> impl DoubleEndedIterator<Item = &str> {
    wording
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| word.contains(char::is_alphanumeric))
}

fn has_word(wording: &str, signs: &str) -> bool {
    words(wording).any(|word| wording::is_in(signs, word))
}

fn tells_disuse(wording: &str) -> bool {
    has_word(wording, DISUSE)
        || DISUSE_STEMS.split(' ').chain(["no uses", "no usar"]).any(|stem| wording.contains(stem))
}

fn warns(wording: &str) -> bool {
    has_word(wording, DENIALS) || tells_disuse(wording)
}

/// In any language, a line with both paths is.
pub fn is_about_the_move(line: &str, new: &str) -> bool {
    tells_history(&wording_of(line, new)) || line.contains(&format!("/{new}"))
}

/// What a text wants of a path to the former folder, from the safest to change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Points,
    Unclear,
    MeansOld,
}

/// A path into the folder is about content, which has moved. One that ends with the folder may be
/// about the old name, so it takes a sign that it only points.
pub fn intent(source: &str, name: Span, new: &str) -> Intent {
    let (before, after) = surroundings(source, &name);
    let way =
        before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "/\\._-~:".contains(c));
    let lead = wording_of(way, new);
    let near = Vec::from_iter(words(&lead).rev().take(NEAR_WORDS));
    let introduction = wording_of(introduction(&source[..name.start]).unwrap_or_default(), new);
    let around = format!("{introduction} {lead} {}", wording_of(after, new));

    let inner = source[name.end..].strip_prefix(['/', '\\']);
    let is_content = inner.is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    let is_about_folder = !is_content && !way.ends_with("](");
    let rest = &source[name.end..source.floor_char_boundary(name.end + MAX_REST)];
    let rest = rest.split('\n').next().unwrap_or_default();
    let leads_on = rest.contains(new) || ARROWS.iter().any(|arrow| rest.contains(arrow));
    // At the start of a sentence, the folder is its subject.
    let is_subject = rest.trim_start_matches(['/', '`', '*', ' ']).starts_with(char::is_alphabetic);
    let is_pointed_at = near.first().map_or(!is_subject, |word| wording::is_in(PREPOSITIONS, word))
        || way.trim_end_matches([' ', '`']).ends_with([':', '"'])
        || LABEL_ENDS.iter().any(|end| way.contains(end));
    let has_sign = warns(&around) || has_word(&around, HINTS);
    if tells_history(&around)
        || warns(&near.join(" "))
        || near.first().is_some_and(|word| wording::is_in(HINTS, word))
        || tells_disuse(&introduction)
        || (is_about_folder && (has_sign || leads_on || !is_pointed_at))
    {
        Intent::MeansOld
    } else if has_sign {
        Intent::Unclear
    } else {
        Intent::Points
    }
}

/// The sentence up to the name, and from there to the end of its last line or of its cell.
fn surroundings<'a>(source: &'a str, name: &Span) -> (&'a str, &'a str) {
    let sentence = wording::sentence_around(source, name.start);
    let mut before = &source[sentence.start..name.start];
    for pointer in POINTERS {
        before = before.rfind(pointer).map_or(before, |at| &before[at + 1..]);
    }
    let rest = &source[sentence.end..source.floor_char_boundary(sentence.end + MAX_REST)];
    let after = &source[name.start..sentence.end + rest.find('\n').unwrap_or(rest.len())];
    (before.rsplit('|').next().unwrap_or(before), after.split('|').next().unwrap_or(after))
}

/// A table's header, or the line above a list of bare paths, which says what they are.
fn introduction(before: &str) -> Option<&str> {
    let is_item = |text: &str| markdown::lines(text, 0).any(|line| line.list_item().is_some());
    let mut lines = before.rsplit('\n').take(MAX_LINES);
    let opening = lines.next()?;
    if opening.starts_with('|') {
        let header = lines.take_while(|line| line.starts_with('|')).last()?;
        return header.split('|').nth(opening.matches('|').count());
    }
    let text = opening.trim_end_matches(|c: char| !c.is_whitespace()).trim_start();
    let has_words = text.to_lowercase().replace("[x]", "").contains(char::is_alphabetic);
    if !is_item(opening) || (has_words && !text.trim_end().ends_with(':')) {
        return None;
    }
    lines.find(|text| !text.trim().is_empty() && !text.starts_with(' ') && !is_item(text))
}
