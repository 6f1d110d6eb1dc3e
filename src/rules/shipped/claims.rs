//! What commit messages say has shipped, and what they take back.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::regex;
use crate::model::commits::{Commit, CommitNo, Commits, is_squash};
use crate::model::history::Branch;

const ID: &str = r"[a-z]+[- ]?[0-9]+[a-z]?(?:\.[0-9]+)*";

/// Ids that a message writes where a commit says what it does.
pub struct Claim<'a> {
    /// With its separators and ranges.
    pub list: &'a str,
    pub line: &'a str,
    /// Whether it says that the work is over.
    pub closes: bool,
}

impl<'a> Claim<'a> {
    pub fn ids(&self) -> impl Iterator<Item = &'a str> {
        static ONE: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?i-u){ID}")));
        ONE.find_iter(self.list).map(|id| id.as_str())
    }
}

/// The type and the scope of a conventional subject, and the rest of it.
fn conventional(line: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = line.split_once(':')?;
    let head = head.trim_end_matches('!');
    let (kind, scope) =
        head.strip_suffix(')').and_then(|head| head.split_once('(')).unwrap_or((head, ""));
    kind.bytes().all(|byte| byte.is_ascii_alphabetic()).then(|| (kind, scope, rest.trim_start()))
}

pub fn scope(line: &str) -> Option<&str> {
    conventional(line).map(|(_, scope, _)| scope)
}

/// The subject, and the subjects that a squash or a merge lists. Those that only document are left out.
pub fn headlines(message: &str) -> Vec<&str> {
    let mut lines = message.lines();
    let mut headlines = Vec::from_iter(lines.next());
    if is_squash(message) {
        let mut follows_date = false;
        for line in lines.filter(|line| !line.trim().is_empty()) {
            let listed = if follows_date { Some(line.trim()) } else { line.strip_prefix("* ") };
            // The squash's code is another line's.
            headlines.extend(listed.filter(|line| !line.starts_with("chore")));
            follows_date = line.starts_with("Date: ");
        }
    } else if message.starts_with("Merge pull request") {
        headlines.extend(lines.find(|line| !line.is_empty()));
    }
    headlines.retain(|line| {
        !line.starts_with("Revert")
            && !is_unfinished(line)
            && conventional(line).is_none_or(|(kind, ..)| kind != "docs")
    });
    headlines
}

pub fn claims(message: &str) -> Vec<Claim<'_>> {
    static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let list =
            format!(r"{ID}(?:(?:[-,/&+~ ]|(?u:–)|\.\.|and |to )+{ID}|(?:[-/]|(?u:–))[0-9]+)*");
        let patterns = [
            format!(r"\b(?:close[sd]?|fixe[sd]|resolve[sd]?):? +#?({list})\b"),
            format!(r"(?m)^(?:tasks?|task-id|implements): +({list}) *$"),
            format!(
                r"\AMerge (?:pull request #[0-9]+ from|branch|remote-tracking branch) '?(?:[!-&(-~]*/)?({ID})\b"
            ),
            format!(r"\A\[?({list})[\]: ]"),
            format!(r"[(\[]({list})(?:,? #[0-9]+)?[)\]]"),
        ];
        patterns.map(|pattern| regex(&format!("(?i-u){pattern}")))
    });
    let [closing, trailer, branch, opening, bracketed] = &*PATTERNS;
    let mut claims = Vec::new();
    for pattern in [closing, trailer, branch] {
        for ids in pattern.captures_iter(message).filter_map(|found| found.get(1)) {
            let start = message[..ids.start()].rfind('\n').map_or(0, |at| at + 1);
            let line = message[start..].lines().next().unwrap_or_default();
            let closes = std::ptr::eq(pattern, closing);
            // `TASK-6-followup` is another thing, except as a branch.
            let is_longer = closes && message[ids.end()..].starts_with('-');
            if !is_longer && !is_hedged(&message[start..ids.start()]) && !is_unfinished(line) {
                claims.push(Claim { list: ids.as_str(), line, closes });
            }
        }
    }
    for line in headlines(message) {
        let text = conventional(line).map_or(line, |(.., rest)| rest);
        let found = opening.captures(text).into_iter().chain(bracketed.captures_iter(line));
        let lists = found.filter_map(|found| found.get(1));
        claims.extend(lists.map(|ids| Claim { list: ids.as_str(), line, closes: false }));
    }
    claims
}

/// A merge of one line of work into another has two branches in its subject, and ships neither.
pub fn is_sideways(commit: &Commit, main: &[Branch]) -> bool {
    let subject = commit.message.lines().next().filter(|_| commit.parents.len() > 1);
    subject.and_then(|subject| subject.rsplit_once(" into ")).is_some_and(|(_, target)| {
        let target = target.trim_matches('\'').rsplit('/').next();
        main.iter().all(|branch| branch.name.rsplit('/').next() != target)
    })
}

/// As in "does not close TASK-1". `before` is what the line has before the id.
fn is_hedged(before: &str) -> bool {
    static DOUBT: LazyLock<Regex> = LazyLock::new(|| {
        let doubts = "not|n't|never|will|would|should|may|might|could|partially|partly";
        regex(&format!(r"(?i)(?:(?:{doubts})(?: \w+)?|\bto) (?:close|fix|resolve)\w*:? +#?$"))
    });
    DOUBT.is_match(before)
}

/// As in "TASK-3: WIP".
fn is_unfinished(line: &str) -> bool {
    static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
        let signs = [
            r"\b(?:wip|partial)\s*(?:$|[):\]]|- )",
            r"\b(?:partially|partial impl\w*|work in progress|groundwork|part [0-9])\b|[:\]-] wip\b",
            r"\b(?:add|write)\w* (?:a |the )?failing test",
        ];
        regex(&format!("(?i){}", signs.join("|")))
    });
    UNFINISHED.is_match(line)
}

/// Whether the last commit that quotes its title takes it back. A forge's revert names no hash.
pub fn is_reverted(commits: &Commits, number: CommitNo) -> bool {
    let own = &commits[number].message;
    let verdict = |later: &Commit| {
        let after = |verb| later.message.strip_prefix(verb);
        let reverted = after("Revert ").or(after("revert: "));
        let quoted = reverted.or(after("Reapply "))?.lines().next()?;
        let title = quoted.replace("Revert \"", "");
        let title = title.split(" (#").next()?.trim_matches('"');
        // Or, as in "Revert TASK-4, it broke", the id that opens it.
        let id = title
            .split([',', ' ', ':'])
            .next()
            .filter(|word| word.ends_with(|c: char| c.is_ascii_digit()));
        let is_quoted = id
            .is_some_and(|id| !quoted.starts_with('"') && own.split([':', ' ']).next() == Some(id))
            || own.lines().any(|line| line.split(" (#").next() == Some(title));
        is_quoted.then(|| reverted.is_some() && quoted.matches("Revert \"").count() % 2 == 0)
    };
    let later = commits.iter().rev().take_while(|(other, _)| *other > number);
    later.filter_map(|(_, commit)| verdict(commit)).next().unwrap_or(false)
}
