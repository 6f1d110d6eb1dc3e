//! The status of a checklist's item.

use std::sync::{Arc, LazyLock};

use crate::model::{Located, Status, Term};
use crate::syntax::Span;

/// The status of an item that is either done or not, as its word and its term.
pub fn status(is_done: bool, span: Span) -> (Option<Located<Box<str>>>, Option<Arc<Term>>) {
    static TERMS: LazyLock<[Arc<Term>; 2]> = LazyLock::new(|| {
        [(Status::Pending, "open"), (Status::Completed, "done")].map(|(status, word)| {
            Arc::new(Term { status, words: vec![word.into()], markers: vec![], folders: vec![] })
        })
    });
    let term = &TERMS[usize::from(is_done)];
    (Some(Located { value: term.word().into(), span }), Some(term.clone()))
}
