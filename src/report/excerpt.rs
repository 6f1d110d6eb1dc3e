//! A line of a file, with a mark under the fault.

use unicode_width::UnicodeWidthStr;

use super::page::{WIDTH, clipped};
use super::{Page, Role};
use crate::base::words::inert;
use crate::model::location::Excerpt;

/// How much is kept of what precedes the fault on a long line.
const LEAD: usize = 30;

/// A line without a word, such as the fence of a frontmatter, explains nothing.
pub fn explains(excerpt: &Excerpt) -> bool {
    excerpt.pieces.iter().any(|piece| piece.contains(char::is_alphanumeric))
}

pub fn show(page: &mut Page, Excerpt { line, pieces, .. }: &Excerpt, (role, sign): (Role, &str)) {
    let [mut before, fault, after] =
        pieces.each_ref().map(|piece| inert(&piece.replace('\t', " ")).into_owned());
    let gutter = format!("    {line} | ");
    let room = WIDTH - gutter.len();
    if before.width() + fault.width() > room
        && let Some((at, _)) = before.char_indices().nth_back(LEAD)
    {
        before = format!("…{}", &before[at..]);
    }
    let fault = clipped(&fault, room.saturating_sub(before.width()));
    let after = clipped(&after, room.saturating_sub(before.width() + fault.width()));
    page.put(Role::Faint, &gutter).line(Role::Plain, format!("{before}{fault}{after}"));
    if !before.is_empty() || !after.is_empty() {
        page.put(Role::Faint, format!("{:>1$}", "| ", gutter.len()));
        page.put(Role::Plain, " ".repeat(before.width()))
            .line(role, sign.repeat(fault.width().max(1)));
    }
}
