//! What an English sentence names, forbids or requires, by fixed lists of words.
//!
//! A rule that rests on more than [`Phrase`] is a heuristic.

use std::collections::BTreeSet;

/// Each ends a clause, and with it the reach of a negation.
const CLAUSE_ENDS: [&str; 6] = [". ", "; ", "! ", "? ", " but ", "|"];
const NEGATIONS: &str = "no not never without avoid avoids remove removes removing drop drops \
    replace replaces replacing instead rather cannot t nor forbid forbids forbidden";
/// Each ends the reach of a negation before it: "replace the script with Docker".
const RESUMPTIONS: &str =
    "with add adds build builds create creates introduce introduces install installs";
/// Directly after a term, each rules it out.
const RETRACTIONS: [&str; 9] = [
    "free",
    "is not",
    "are not",
    "must not",
    "may not",
    "shall not",
    "should not",
    "is forbidden",
    "is banned",
];
const NEEDS: &str = "require requires required need needs depend depends rely relies must \
    waits waiting blocked uses";
const PROHIBITIONS: [&str; 8] =
    ["no", "never", "must not", "mustn t", "shall not", "may not", "do not", "don t"];
/// Between a prohibition and what it is about.
const LEAD_INS: &str = "use using used add introduce require depend rely run call be have on of a \
    an the any new direct directly ever";
const PHRASE_ENDS: &str = "in on for to at by from with without unless except when while if as \
    is are may can must should shall will that which allowed permitted anywhere ever outside \
    inside into under because and but longer more matter one exceptions exception other it them \
    this these";
const REMEDIES: &str = "audit detect eliminate find fix prevent scan stop";
/// After a name, each adds nothing to it.
const KINDS: &str = "service services product products tool tools library libraries";
const MAX_PHRASE: usize = 3;

/// Whether the word is one of those that spaces separate in `list`, in any letter case.
pub fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#' | '.'));
    // A leading dot is part of a name, as in `.env`.
    let words =
        words.flat_map(|word| word.splitn(if word.starts_with('.') { 1 } else { usize::MAX }, '.'));
    words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect()
}

/// Each word in lower case, without the endings that a verb or a plural adds.
pub fn stems(text: &str) -> impl Iterator<Item = String> {
    words(text).into_iter().map(|word| {
        let word = word.to_lowercase();
        let mut stems =
            ["ing", "ed", "es", "s", "e"].iter().filter_map(|end| word.strip_suffix(end));
        stems.find(|stem| stem.len() > 2).unwrap_or(&word).to_owned()
    })
}

pub fn clauses(text: &str) -> Vec<&str> {
    let split =
        |parts: Vec<_>, end| parts.into_iter().flat_map(|part: &str| part.split(end)).collect();
    CLAUSE_ENDS.into_iter().fold(vec![text], split)
}

/// Whether the words around some place in a clause take back what stands there.
pub fn is_ruled_out(before: &str, after: &str) -> bool {
    rules_out(&words(before), &words(after))
}

fn rules_out(before: &[&str], after: &[&str]) -> bool {
    let negation = before.iter().rposition(|word| is_in(NEGATIONS, word));
    // In "do not add" and "never build with", the verb is what is negated.
    let resumes = |rest: &[&str]| {
        rest.first().is_some_and(|first| !is_in(RESUMPTIONS, first))
            && rest.iter().any(|word| is_in(RESUMPTIONS, word))
    };
    let is_verbal = |at: usize| is_in("not never t cannot", before[at]);
    negation.is_some_and(|at| is_verbal(at) || !resumes(&before[at + 1..]))
        || RETRACTIONS
            .iter()
            .filter_map(|text| Phrase::new(text))
            .any(|phrase| phrase.position(after) == Some(0))
}

pub fn states_a_need(clause: &str) -> bool {
    words(clause).into_iter().any(|word| is_in(NEEDS, word))
}

/// Whole words in a row, whatever their case, punctuation or plural `s`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase(Vec<String>);

impl Phrase {
    pub fn new(text: &str) -> Option<Self> {
        Some(Self(words(text).into_iter().map(str::to_lowercase).collect()))
            .filter(|phrase| !phrase.0.is_empty())
    }

    fn position(&self, words: &[&str]) -> Option<usize> {
        let is_same = |(word, own): (&&str, &String)| {
            let word = word.to_lowercase();
            let is_plural =
                |long: &str, short: &str| short.len() > 2 && long.strip_suffix('s') == Some(short);
            word == *own || is_plural(&word, own) || (own != "https" && is_plural(own, &word))
        };
        words.windows(self.0.len()).position(|window| window.iter().zip(&self.0).all(is_same))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.position(&words(text)).is_some()
    }

    /// Whether the clause names it, other than to rule it out.
    pub fn is_affirmed_in(&self, clause: &str) -> bool {
        let words = words(clause);
        self.position(&words)
            .is_some_and(|at| !rules_out(&words[..at], &words[at + self.0.len()..]))
    }
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}

fn is_negative(words: &[&str]) -> bool {
    words.iter().any(|word| is_in("without no not", word))
}

/// The telling words of a sentence, in any order and form.
pub struct Gist {
    stems: BTreeSet<String>,
    /// As "adding an endpoint without validation" is.
    is_negative: bool,
}

impl Gist {
    /// `None` if one word is all that it has.
    pub fn new(text: &str) -> Option<Self> {
        let telling = words(text)
            .into_iter()
            .filter(|word| !is_in(LEAD_INS, word) && !is_in(PHRASE_ENDS, word));
        let gist = Self {
            stems: telling.flat_map(stems).collect(),
            is_negative: is_negative(&words(text)),
        };
        Some(gist).filter(|gist| gist.stems.len() > 1)
    }

    /// The part of the clause that has four in five of them, unless it is ruled out or being mended.
    pub fn affirmed_in(&self, clause: &str) -> Option<String> {
        let words = words(clause);
        let stems: Vec<_> =
            words.iter().map(|word| stems(word).next().unwrap_or_default()).collect();
        let shared: BTreeSet<_> = stems.iter().filter(|stem| self.stems.contains(*stem)).collect();
        let first = stems.iter().position(|stem| shared.contains(stem))?;
        let last = stems.iter().rposition(|stem| shared.contains(stem))?;
        let is_close = shared.len() * 5 >= self.stems.len() * 4
            && last - first < self.stems.len() * 3
            && is_negative(&words[first..=last]) == self.is_negative
            && !words[..first].iter().any(|word| is_in(REMEDIES, word));
        (is_close && !rules_out(&words[..first], &words[last + 1..]))
            .then(|| words[first..=last].join(" "))
    }
}

/// What follows each "no", "never" and "must not": `docker` in "Never use Docker in tests".
pub fn prohibited(text: &str) -> Vec<Phrase> {
    let mut found = Vec::new();
    for clause in clauses(text).into_iter().flat_map(|clause| clause.split([':', '(', '—'])) {
        let marked = clause.replace(',', " or ");
        let words = words(&marked);
        let openings = PROHIBITIONS.iter().filter_map(|text| Phrase::new(text));
        let ends = openings.filter_map(|opening| Some(opening.position(&words)? + opening.0.len()));
        let Some(rest) = ends.min().and_then(|end| words.get(end..)) else { continue };
        // Capitals set a name apart, except in a title, where every word has one.
        let is_title =
            words.iter().all(|word| word.len() < 4 || !word.starts_with(char::is_lowercase));
        for choice in rest.split(|word| is_in("or nor no", word)) {
            let object = choice.iter().copied().skip_while(|word| is_in(LEAD_INS, word));
            let phrase: Vec<_> =
                object.clone().take_while(|word| !is_in(PHRASE_ENDS, word)).collect();
            // `Docker` stands for "Docker containers", but `API` does not for "API keys".
            let is_name = |word: &&str| {
                word.starts_with(char::is_uppercase)
                    && (word.contains(char::is_lowercase)
                        || phrase.last().is_some_and(|last| is_in(KINDS, last)))
            };
            let names: Vec<_> = phrase.iter().copied().take_while(is_name).collect();
            let chosen = if is_title || names.is_empty() { &phrase } else { &names };
            // In "never push to main", the act is forbidden only there.
            let is_act = !is_in("no", words[words.len() - rest.len() - 1])
                && choice.first() == phrase.first();
            let place = choice.get(phrase.len()).filter(|word| is_in("in on to into from", word));
            if is_act && place.is_some() && names.is_empty() {
                let end = (phrase.len() + 1..choice.len()).find(|at| !is_in(LEAD_INS, choice[*at]));
                found.extend(Phrase::new(&choice[..=end.unwrap_or(phrase.len())].join(" ")));
                break;
            }
            found.extend(Phrase::new(&chosen.join(" ")).filter(|_| chosen.len() <= MAX_PHRASE));
            if phrase.len() < object.count() {
                break;
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_naming_a_thing_from_ruling_it_out() {
        for (term, clause, is_affirmed) in [
            ("Docker", "Replace the shell script with Docker.", true),
            ("Docker", "If there is no cache, build a Docker image.", true),
            ("Docker", "Replace Docker with a script", false),
            ("Docker", "Do not add a Docker image", false),
            ("Docker", "Docker must not be used.", false),
            ("Docker", "Make it Docker-free", false),
            (".NET", "the net total", false),
            (".env", "Commit the .env.", true),
            ("https", "Use http", false),
        ] {
            assert_eq!(Phrase::new(term).unwrap().is_affirmed_in(clause), is_affirmed, "{clause}");
        }
    }

    #[test]
    fn finds_what_a_sentence_prohibits() {
        for (text, expected) in [
            ("No Docker", "docker"),
            ("Must not use Docker containers in tests or builds.", "docker"),
            ("No Hardcoded Secrets", "hardcoded secrets"),
            ("Never hardcode API keys", "hardcode api keys"),
            ("Never push to main", "push to main"),
            ("Never use AWS services", "aws"),
            (
                "Never use Redis, Kafka or a message queue. Keep it small",
                "redis, kafka, message queue",
            ),
            ("This is no longer slow, with no exceptions", ""),
            ("Nothing notable", ""),
        ] {
            assert_eq!(crate::base::words::list(prohibited(text)), expected, "{text}");
        }
    }
}
