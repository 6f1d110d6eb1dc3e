//! What the statuses of a board's config mean. The tool knows only that the last is finished.

use std::sync::Arc;

use crate::base::words::fold;
use crate::model::{Status, Term, Vocabulary};

/// Folded words. Those of one group say the same.
const DONE: &[&str] = &["done", "completed", "complete", "finished"];
const SYNONYMS: [&[&str]; 4] =
    [DONE, &["todo", "notstarted"], &["inprogress", "doing", "wip"], &["cancelled", "canceled"]];
const GIVEN_UP: [&str; 9] = [
    "cancelled",
    "canceled",
    "wontdo",
    "wontfix",
    "rejected",
    "abandoned",
    "dropped",
    "obsolete",
    "superseded",
];

/// The position of the status that people take for finished.
pub fn done(statuses: &[String]) -> Option<usize> {
    statuses.iter().rposition(|word| DONE.contains(&&*fold(word)))
}

pub fn vocabulary(statuses: &[String]) -> Vocabulary {
    let done = done(statuses);
    let terms = statuses.iter().enumerate().map(|(n, word)| {
        let (folded, is_last) = (fold(word), n + 1 == statuses.len());
        let status = match n {
            _ if DONE.contains(&&*folded) || (is_last && done.is_none()) => Status::Completed,
            _ if GIVEN_UP.contains(&&*folded) => Status::Cancelled,
            0 => Status::Pending,
            _ if folded == "todo" => Status::Pending,
            _ if folded == "inprogress" => Status::InProgress,
            _ => Status::Custom,
        };
        // The tool files the last status there, whatever it means.
        let may_be_filed = status.is_finished() || is_last;
        let folders = ["tasks"].into_iter().chain(may_be_filed.then_some("completed"));
        Arc::new(Term {
            status,
            words: vec![word.clone()],
            markers: Vec::new(),
            folders: folders.map(Into::into).collect(),
        })
    });
    Vocabulary { terms: terms.collect(), added_words: Vec::new() }
}

/// The one status that a word which is not listed can mean.
pub fn near<'a>(vocabulary: &'a Vocabulary, word: &str) -> Option<&'a Arc<Term>> {
    let folded = fold(word);
    let group = SYNONYMS.into_iter().find(|group| group.contains(&&*folded)).unwrap_or_default();
    let terms = |is_it: &dyn Fn(&str) -> bool| -> Vec<_> {
        vocabulary.terms.iter().filter(|term| is_it(&fold(term.word()))).collect()
    };
    // Any other sign, such as an empty box or a cross, may deny the word.
    let is_decoration = |c: char| " -_.*✅✔✓☑🚧🔄📋📝🟢\u{fe0f}\u{a0}".contains(c);
    let is_plain =
        !folded.is_empty() && word.chars().all(|c| c.is_alphanumeric() || is_decoration(c));
    match (&terms(&|own| own == folded)[..], &terms(&|own| group.contains(&own))[..]) {
        (&[term], _) | ([], &[term]) if is_plain => Some(term),
        _ => None,
    }
}
