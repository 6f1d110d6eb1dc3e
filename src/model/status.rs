//! Statuses, and the words, markers and folders that stand for each.
//!
//! The vocabulary is data, since a board can add to it. Nothing here lists a format's words.

use std::sync::Arc;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// Not started, and not waiting for anything.
    Pending,
    Waiting,
    Speccing,
    InProgress,
    AwaitingVerification,
    Verifying,
    Paused,
    Completed,
    Failed,
    Cancelled,
    /// The board's own, about which nothing more is known.
    Custom,
}

impl Status {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::Cancelled)
    }
}

/// One status as a board spells it. In each list the first entry is the one that gets written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    pub status: Status,
    pub words: Vec<String>,
    pub markers: Vec<String>,
    pub folders: Vec<String>,
}

impl Term {
    pub fn word(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// The listed word that `text` is, letter case and separators aside.
    pub fn spelling_of(&self, text: &str) -> Option<&str> {
        let fold =
            |byte: u8| if matches!(byte, b'_' | b' ') { b'-' } else { byte.to_ascii_lowercase() };
        let exact = self.words.iter().find(|word| word.eq_ignore_ascii_case(text));
        let alike = || {
            self.words.iter().find(|word| {
                word.len() == text.len() && word.bytes().map(fold).eq(text.bytes().map(fold))
            })
        };
        exact.or_else(alike).map(String::as_str)
    }

    pub fn has_marker(&self, marker: &str) -> bool {
        let bare = |c: &char| *c != '\u{fe0f}';
        self.markers.iter().any(|own| own.chars().filter(bare).eq(marker.chars().filter(bare)))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    pub terms: Vec<Arc<Term>>,
    /// Words that the board has added, which no fix may rewrite.
    pub added_words: Vec<String>,
}

impl Vocabulary {
    pub fn by_word(&self, word: &str) -> Option<&Arc<Term>> {
        self.terms.iter().find(|term| term.spelling_of(word).is_some())
    }

    /// A marker can stand for several statuses: ❌ is both failed and cancelled.
    pub fn by_marker(&self, marker: &str) -> Vec<Arc<Term>> {
        let mut terms: Vec<_> =
            self.terms.iter().filter(|term| term.has_marker(marker)).cloned().collect();
        terms.sort_by_key(|term| term.markers.first().is_none_or(|own| own != marker));
        terms
    }

    pub fn by_status(&self, status: Status) -> Option<&Arc<Term>> {
        self.terms.iter().find(|term| term.status == status)
    }

    pub fn is_added(&self, word: &str) -> bool {
        self.added_words.iter().any(|own| own.eq_ignore_ascii_case(word))
    }
}
