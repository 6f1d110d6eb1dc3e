//! The trailer by which a published commit names its own tree and message, so that a later change to either shows.

use super::store::Id;
use crate::base::digest::Digest;
use crate::git::ObjectId;

const KEY: &str = "Medic-Tree: ";

/// A reviewer's commit also names its proposal, so that only that review may replace it.
pub fn add(message: &[u8], tree: ObjectId, reviewed: Option<&Id>) -> Vec<u8> {
    let lines = message.trim_ascii_end().split(|byte| *byte == b'\n');
    let mut lines = Vec::from_iter(lines.filter(|line| !line.starts_with(KEY.as_bytes())));
    let seal = format!("{}\n", with_message(&of_tree(tree, reviewed), &text(message)));
    lines.push(seal.as_bytes());
    lines.join(&b'\n')
}

/// Whether the commit is as it was sealed, by git medic or in this review.
pub fn is_whole(message: &[u8], tree: ObjectId, reviewed: Option<&Id>) -> bool {
    let message = text(message);
    let Some(found) = message.lines().rfind(|line| line.starts_with(KEY)) else { return false };
    // Releases before 0.2.0 named only the tree.
    let seals = [None, reviewed].map(|reviewed| of_tree(tree, reviewed));
    seals.iter().any(|seal| found == seal || found == with_message(seal, &message))
}

fn of_tree(tree: ObjectId, reviewed: Option<&Id>) -> String {
    reviewed.map_or(format!("{KEY}{tree}"), |id| format!("{KEY}{tree} reviewed in {id}"))
}

/// Blank lines and the ends of lines do not count, since git tidies them.
fn with_message(seal: &str, message: &str) -> String {
    let lines = message.lines().map(str::trim_end);
    let digest = Digest::of_parts(lines.filter(|line| !line.is_empty() && !line.starts_with(KEY)));
    format!("{seal} {}", digest.short(8))
}

/// When git stores a message, it takes each byte that is not UTF-8 for Latin-1.
fn text(message: &[u8]) -> String {
    let mut text = String::new();
    for chunk in message.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}
