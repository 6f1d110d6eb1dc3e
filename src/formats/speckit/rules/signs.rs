//! The words which show that a text names a feature's former folder on purpose.

use crate::syntax::{markdown, wording};

/// As in "renamed from specs/001-export", which has to stay true.
const HISTORY: [&str; 8] = [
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
const DISUSE_STEMS: &str =
    "不要 请勿 請勿 废弃 廢棄 弃用 棄用 删除 刪除 旧 舊 削除 廃止 使わない 삭제 폐기 удал устар";
const DENIALS: &str = "not never nor cannot longer não nunca nicht pas не";
/// What stands before these is about something else: "remove the flag, per specs/001-export".
const POINTERS: [&str; 5] = [" per ", ", see ", "(see ", " according to ", " as described in "];
/// A list's introduction is looked for this many lines above.
const MAX_LINES: usize = 20;

/// In lower case, and without paths and the feature's slug, whose words are no signs.
fn wording_of(text: &str, name: &str) -> String {
    let text = text.replace(&name[name.find('-').unwrap_or_default()..], "").to_lowercase();
    let parts = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !"/\\._-".contains(c));
    parts.map(|part| if part.contains(['/', '\\']) { " " } else { part }).collect()
}

fn tells_history(wording: &str) -> bool {
    HISTORY.iter().any(|sign| wording.contains(sign))
}

fn has_word(wording: &str, signs: &str) -> bool {
    wording.split(|c: char| !c.is_alphanumeric()).any(|word| wording::is_in(signs, word))
}

fn tells_disuse(wording: &str) -> bool {
    has_word(wording, DISUSE) || DISUSE_STEMS.split(' ').any(|stem| wording.contains(stem))
}

/// In any language, a line with both paths is.
pub fn is_about_the_move(line: &str, new: &str) -> bool {
    tells_history(&wording_of(line, new)) || line.contains(&format!("/{new}"))
}

/// For the former name of the folder `new`, which stands at this offset.
pub fn may_mean_old_folder(source: &str, at: usize, new: &str) -> bool {
    let sentence = wording::sentence_around(source, at);
    let (mut before, after) = (&source[sentence.start..at], &source[at..sentence.end]);
    for pointer in POINTERS {
        before = before.rsplit(pointer).next().unwrap_or_default();
    }
    let own = before.rsplit([',', ';']).next().into_iter().chain(after.split([',', ';']).next());
    let clause =
        wording_of(&String::from_iter(own).replace("n't", " not").replace("n’t", " not"), new);
    let around = [&format!("{before}{after}"), introduction(&source[..at]).unwrap_or_default()];
    let mut around = around.iter().map(|text| wording_of(text, new));
    has_word(&clause, DENIALS)
        || around.any(|wording| tells_history(&wording) || tells_disuse(&wording))
}

/// The line above a list of bare paths, which says what they are.
fn introduction(before: &str) -> Option<&str> {
    let mut lines = before.rsplit('\n').take(MAX_LINES);
    let opening = lines.next()?.trim_end_matches(|c: char| !c.is_whitespace());
    if opening.replace("[x]", "").contains(char::is_alphabetic) {
        return None;
    }
    let is_item = |text: &str| markdown::lines(text, 0).any(|line| line.list_item().is_some());
    lines.find(|text| !text.trim().is_empty() && !is_item(text))
}
