//! What commit messages say has shipped, and what they take back.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::regex;
use crate::model::commits::{Commit, CommitNo, Commits};
use crate::model::history::Branch;

/// The ids that a message writes in a reliable wording, each with the line that it is on.
pub fn claims(message: &str, is_merge: bool) -> Vec<(&str, &str)> {
    const ID: &str = r"[a-z]+[- ]?[0-9]+(?:\.[0-9]+)*";
    static WORDINGS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let wordings = [
            format!(r"\b(?:close[sd]?|fixe[sd]|resolve[sd]?):? +#?({ID}(?:,? (?:and )?{ID})*)\b"),
            format!(r"\A(?:feat|fix|perf|refactor|test|build|ci|style)\(({ID}(?:, ?{ID})*)\)!?:"),
            format!(r"\A\[?({ID})(?:\]|:| -) "),
            format!(
                r"\AMerge (?:pull request #[0-9]+ from|branch|remote-tracking branch) '?(?:[!-&(-~]*/)?({ID})\b"
            ),
        ];
        wordings.iter().map(|wording| regex(&format!("(?i-u){wording}"))).collect()
    });
    static ONE: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(?i-u){ID}")));
    let found = WORDINGS
        .iter()
        .flat_map(|wording| wording.captures_iter(message))
        .filter_map(|found| found.get(1));
    let mut claims = Vec::new();
    for ids in found {
        let start = message[..ids.start()].rfind('\n').map_or(0, |at| at + 1);
        let line = message[start..].lines().next().unwrap_or_default();
        // `TASK-6-followup` is another thing, except as a branch.
        let is_longer = message[ids.end()..].starts_with('-') && !is_merge;
        if is_longer || is_hedged(&message[start..ids.start()], line) {
            continue;
        }
        claims.extend(ONE.find_iter(ids.as_str()).map(|id| (id.as_str(), line)));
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

/// As in "does not close TASK-1" and "TASK-3: WIP". `before` is what the line has before the id.
fn is_hedged(before: &str, line: &str) -> bool {
    static DOUBT: LazyLock<Regex> = LazyLock::new(|| {
        let doubts = "not|n't|never|will|would|should|may|might|could|partially|partly";
        regex(&format!(r"(?i)(?:(?:{doubts})(?: \w+)?|\bto) (?:close|fix|resolve)\w*:? +#?$"))
    });
    static UNFINISHED: LazyLock<Regex> = LazyLock::new(|| {
        let signs = [
            r"\b(?:wip|partial)\s*(?:$|[):\]]|- )",
            r"\b(?:partially|partial impl\w*|work in progress|groundwork|part [0-9])\b|[:\]-] wip\b",
            r"\b(?:add|write)\w* (?:a |the )?failing test",
        ];
        regex(&format!("(?i){}", signs.join("|")))
    });
    DOUBT.is_match(before) || UNFINISHED.is_match(line)
}

/// Whether the last commit that quotes its title takes it back. A forge's revert names no hash.
pub fn is_reverted(commits: &Commits, number: CommitNo) -> bool {
    let own = &commits[number].message;
    let verdict = |later: &Commit| {
        let (verb, quoted) = later.message.lines().next()?.split_once(' ')?;
        let is_revert = ["Revert", "revert:"].contains(&verb);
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
        ((is_revert || verb == "Reapply") && is_quoted)
            .then(|| is_revert && quoted.matches("Revert \"").count() % 2 == 0)
    };
    let later = commits.iter().rev().take_while(|(other, _)| *other > number);
    later.filter_map(|(_, commit)| verdict(commit)).next().unwrap_or(false)
}
