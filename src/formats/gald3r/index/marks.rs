//! Reads the status that a piece of a row gives.

use super::{Mark, Notation};
use crate::formats::gald3r::records::Kind;
use crate::model::Says;
use crate::model::Vocabulary;
use crate::syntax::Piece;

const DECORATION: [char; 3] = ['*', '`', '~'];

#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub kind: Kind,
    pub vocabulary: &'a Vocabulary,
}

impl Marks<'_> {
    /// `expected` means that the cell is known to hold a status, even an unknown one.
    pub fn in_cell(self, cell: Piece<'_>, expected: bool) -> Option<Mark> {
        if let (Some(mark), rest) = self.in_tags(cell) {
            return Some(self.with_echo(mark, rest));
        }
        let phrase = phrase(cell);
        let whole = self.of(phrase);
        if phrase.text.is_empty() || whole.says != Says::Unknown {
            return (!phrase.text.is_empty()).then_some(whole);
        }
        match phrase.split_once(' ').map(|(first, rest)| (self.of(first), rest)) {
            Some((mark, _)) if mark.says == Says::Unknown => expected.then_some(whole),
            Some((mark, rest)) if mark.notation == Notation::Marker => {
                Some(self.with_echo(mark, rest))
            }
            Some((mark, _)) => Some(Mark { notation: Notation::Phrase, ..mark }),
            None => expected.then_some(whole),
        }
    }

    fn with_echo(self, mark: Mark, rest: Piece<'_>) -> Mark {
        let word = phrase(rest);
        Mark { echo: self.vocabulary.by_word(word.text).map(|_| word.span()), ..mark }
    }

    /// The status among leading tags such as `[WPAC][🔄]`, and what follows them.
    pub fn in_tags<'p>(self, text: Piece<'p>) -> (Option<Mark>, Piece<'p>) {
        let (mut found, mut rest) = (None::<Mark>, text);
        while let Some((inner, after)) =
            rest.skip(&DECORATION).strip("[").and_then(|open| open.split_once(']'))
        {
            if after.text.starts_with('(')
                || self.kind.parse_id(inner.text.trim_matches('*')).is_some()
            {
                break;
            }
            let mark = self.of(inner);
            let is_known = |mark: &Mark| mark.says != Says::Unknown;
            let looks_like_status = mark.notation == Notation::Marker || is_known(&mark);
            if looks_like_status && !found.as_ref().is_some_and(is_known) {
                found = Some(mark);
            }
            rest = after.skip(&['`']).skip(&[' ']);
        }
        (found, rest)
    }

    pub fn of(self, written: Piece<'_>) -> Mark {
        let text = written.text.trim();
        let marked = self.vocabulary.by_marker(text);
        let (notation, says) = match self.vocabulary.by_word(text) {
            _ if text.is_empty() => (Notation::Marker, Says::NoFileYet),
            Some(term) => (Notation::Word, Says::OneOf([term.clone()].into())),
            None if !marked.is_empty() => (Notation::Marker, Says::OneOf(marked.into())),
            None if text.chars().filter(|c| c.is_alphabetic()).count() > 1 => {
                (Notation::Word, Says::Unknown)
            }
            None => (Notation::Marker, Says::Unknown),
        };
        Mark { span: written.span(), echo: None, notation, says }
    }
}

/// The words up to the first punctuation: `Resolved` in `Resolved, see notes`.
fn phrase(text: Piece<'_>) -> Piece<'_> {
    let text = text.skip(&DECORATION);
    text.prefix(
        text.text.split([',', '(', ';', ':', '*', '`', '~', '—']).next().unwrap_or_default(),
    )
    .trim()
}
