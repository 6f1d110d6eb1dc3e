//! The worker's report, held against the facts. It only looks like YAML, so it is read by line.

use std::collections::BTreeMap;

use super::rules::{
    FALSE_COMPLETION, HANDOFF_EVIDENCE, HANDOFF_FILES, HANDOFF_SCHEMA, HANDOFF_SPECS,
    HANDOFF_VALIDATION, UNCONFIRMED_COMPLETION,
};
use super::task_text::specs;
use super::{Contract, Touch, Verified};
use crate::base::path::RepoPath;
use crate::base::words::{fold, list, quote};
use crate::model::Location;
use crate::model::finding::{Fault, Observations, RuleInfo};
use crate::syntax::{Document, markdown, strip_prefix_ignoring_case};

const KEYS: [&str; 8] = [
    "status",
    "summary",
    "files_changed",
    "tdd_evidence",
    "validation",
    "risks",
    "review_focus",
    "skill_resolution",
];
const INTERACTION: &str = "interaction_required";
const INTERACTION_KEYS: [&str; 4] = ["question", "reason", "options", "unblock_response"];
const STATUSES: [&str; 4] = ["completed", "partial", "blocked", INTERACTION];
const RESOLUTIONS: [&str; 3] = ["paths-injected", "paths-invalid", "none"];
const EXCEPTIONS: [&str; 6] = ["not run", "skipped", "exception", "not applicable", "n/a", "none"];

pub struct Handoff {
    /// `None` for a file outside the repository.
    file: Option<RepoPath>,
    /// Each key's line, and its value or items.
    values: BTreeMap<&'static str, (usize, Vec<String>)>,
}

impl Handoff {
    pub fn read(file: Option<RepoPath>, document: &Document) -> Self {
        let (mut values, mut open) = (BTreeMap::<_, (usize, Vec<String>)>::new(), None);
        for line in markdown::lines(document.source(), 0).filter(|line| !line.is_blank()) {
            let keyed = line.text.split_once(':').and_then(|(name, rest)| {
                Some((
                    KEYS.into_iter()
                        .chain([INTERACTION])
                        .find(|key| key.eq_ignore_ascii_case(name))?,
                    rest.trim(),
                ))
            });
            if let Some((key, rest)) = keyed {
                let first =
                    Some(rest).filter(|rest| !["", "|", ">", ">-", "|-", "[]"].contains(rest));
                values.insert(
                    *open.insert(key),
                    (line.number, first.map(Into::into).into_iter().collect()),
                );
            } else if line.indent() == 0 && line.list_item().is_none() {
                open = None;
            } else if let Some((_, items)) = open.and_then(|key| values.get_mut(key)) {
                match (line.list_item(), items.last_mut()) {
                    (None, Some(last)) if open != Some(INTERACTION) => {
                        last.extend([" ", line.text.trim()])
                    }
                    (item, _) => items.push(item.unwrap_or(line.piece()).text.trim().into()),
                }
            }
        }
        Self { file, values }
    }

    fn items(&self, key: &str) -> impl Iterator<Item = &str> {
        self.values.get(key).into_iter().flat_map(|(_, items)| items).map(|item| {
            item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(item)
        })
    }

    fn word(&self, key: &str) -> &str {
        self.items(key).next().unwrap_or_default().trim_matches(['`', '\''])
    }

    pub fn judge(
        &self,
        contract: &Contract,
        touches: &[Touch],
        verified: &[Verified],
        out: &mut Observations,
    ) {
        let mut report = |rule: &'static RuleInfo, key: &str, messages: Vec<String>| {
            let line = self.values.get(key).map(|(line, _)| *line);
            // A key that is missing is one fault, and not one for each thing that it should hold.
            for message in messages.into_iter().filter(|_| line.is_some() || key.is_empty()) {
                let place = Location {
                    path: self.file.clone(),
                    line: line.filter(|_| self.file.is_some()),
                    columns: None,
                };
                out.add(rule, Fault::new(place, &message).aspect(message));
            }
        };
        report(&HANDOFF_SCHEMA, "", self.schema_flaws());
        report(&HANDOFF_SCHEMA, "skill_resolution", Vec::from_iter(self.skill_flaw(contract)));
        report(&HANDOFF_FILES, "files_changed", self.file_flaws(touches));
        let has_worked = ["completed", "partial"].contains(&self.word("status"));
        let unreported =
            verified.iter().filter(|one| has_worked && self.result_of(&one.command).is_none());
        report(
            &HANDOFF_VALIDATION,
            "validation",
            unreported.map(|one| format!("`{}` is not reported", one.command)).collect(),
        );
        let named = specs(&list(self.items("summary")));
        let unnamed = contract.specs.difference(&named).filter(|_| has_worked);
        report(
            &HANDOFF_SPECS,
            "summary",
            unnamed.map(|spec| format!("the summary does not mention {spec}")).collect(),
        );
        if self.word("status") == "completed" {
            report(&HANDOFF_EVIDENCE, "tdd_evidence", self.evidence_flaws());
            let (mut failures, mut doubts) = (Vec::new(), Vec::new());
            for one in verified {
                let result = self.result_of(&one.command);
                match result.filter(|result| !one.is_known_failure && tells_of_failure(result)) {
                    Some(result) => {
                        let message = format!("`{}` is reported as {}", one.command, quote(result));
                        if contract.may_excuse(result, &list(self.items("risks"))) {
                            doubts.push(message);
                        } else {
                            failures.push(message);
                        }
                    }
                    None if one.counts_as_failed() => {
                        failures.push(format!("`{}` does not pass", one.command))
                    }
                    None => {}
                }
            }
            report(&FALSE_COMPLETION, "status", failures);
            report(&UNCONFIRMED_COMPLETION, "status", doubts);
        }
    }

    fn skill_flaw(&self, contract: &Contract) -> Option<String> {
        match self.word("skill_resolution") {
            "none" if contract.has_skills => Some("it is `none`, and the task names skills".into()),
            "paths-injected" if !contract.missing_skills.is_empty() => {
                Some("it is `paths-injected`, and a skill's path does not exist".into())
            }
            _ => None,
        }
    }

    fn schema_flaws(&self) -> Vec<String> {
        let mut flaws: Vec<_> = KEYS
            .iter()
            .filter(|key| !self.values.contains_key(*key))
            .map(|key| format!("there is no `{key}`"))
            .collect();
        for (key, allowed) in [("status", &STATUSES[..]), ("skill_resolution", &RESOLUTIONS)] {
            if self.values.contains_key(key) && !allowed.contains(&self.word(key)) {
                flaws.push(format!(
                    "{key} {} is not one of {}",
                    quote(self.word(key)),
                    list(allowed)
                ));
            }
        }
        let status = self.word("status");
        let has = |key: &&str| {
            self.items(INTERACTION)
                .any(|item| item.strip_prefix(*key).is_some_and(|rest| rest.starts_with(':')))
        };
        let lacking = INTERACTION_KEYS.iter().filter(|key| status == INTERACTION && !has(key));
        flaws.extend(lacking.map(|key| format!("`{INTERACTION}` has no `{key}`")));
        let others = [
            (
                status != INTERACTION && INTERACTION_KEYS.iter().any(has),
                "`interaction_required` goes with that status alone",
            ),
            (
                self.word("skill_resolution") == "paths-invalid" && status != "blocked",
                "with `paths-invalid` the status has to be `blocked`",
            ),
            (
                self.values.contains_key("summary") && self.word("summary").is_empty(),
                "the summary is empty",
            ),
        ];
        flaws.extend(
            others.into_iter().filter(|(is_flawed, _)| *is_flawed).map(|(_, flaw)| flaw.into()),
        );
        flaws
    }

    fn file_flaws(&self, touches: &[Touch]) -> Vec<String> {
        let written = self
            .items("files_changed")
            .flat_map(|item| item.split(": ").next().unwrap_or(item).split(" (").take(1));
        let names =
            written.flat_map(|names| names.split(", ")).flat_map(|names| names.split(" -> "));
        let claimed: Vec<_> = names
            .map(|name| {
                name.trim_matches(['`', ':', ' ', '[', ']'])
                    .trim_start_matches("./")
                    .replace('\\', "/")
            })
            .filter(|name| fold(name) != "none")
            .collect();
        let is_named = |touch: &Touch, name: &String| {
            touch.path.as_str() == name
                || touch.counterpart.as_ref().is_some_and(|other| other.as_str() == name)
        };
        let unlisted = touches.iter().filter(|touch| {
            touch.cache().is_none() && !claimed.iter().any(|name| is_named(touch, name))
        });
        let untouched =
            claimed.iter().filter(|name| !touches.iter().any(|touch| is_named(touch, name)));
        unlisted
            .map(|touch| format!("{} was {}, and is not listed", touch.path, touch.change))
            .chain(untouched.map(|name| format!("{name} is listed, and was not changed")))
            .collect()
    }

    /// What follows the command. `npm test:unit: ok` is no report of `npm test`.
    fn result_of(&self, command: &str) -> Option<&str> {
        let results = self.items("validation").filter_map(|item| {
            let rest = item.trim_start_matches('`').strip_prefix(command)?.trim_start_matches('`');
            [": ", " — ", " -> ", " → "].iter().find_map(|joint| rest.strip_prefix(joint))
        });
        results.last()
    }

    fn evidence_flaws(&self) -> Vec<String> {
        let under = |label: &str| {
            self.items("tdd_evidence")
                .find_map(|item| strip_prefix_ignoring_case(item, label)?.strip_prefix(':'))
                .map(str::trim)
        };
        // `Some(true)` if it gives a reason too. `exception thrown` and `none of the tests` are no such thing.
        let exception = |text: &str| {
            let mut reasons = EXCEPTIONS
                .iter()
                .filter_map(|word| strip_prefix_ignoring_case(text, word))
                .map(str::trim);
            let reason = reasons.find(|reason| {
                !reason.starts_with(char::is_alphanumeric)
                    || ["because", "since", "for "].iter().any(|word| reason.starts_with(word))
            })?;
            Some(reason.contains(char::is_alphabetic))
        };
        if self.items("tdd_evidence").chain(under("RED")).any(|text| exception(text) == Some(true))
        {
            return Vec::new();
        }
        let lacking = ["RED", "GREEN"].into_iter().filter(|label| {
            under(label).is_none_or(|text| text.is_empty() || exception(text).is_some())
        });
        lacking
            .map(|label| format!("there is no {label} evidence, and no exception with a reason"))
            .collect()
    }
}

/// By a count above zero, or by a part that opens with the word.
fn tells_of_failure(result: &str) -> bool {
    const WORDS: [&str; 8] =
        ["fail", "fails", "failed", "failing", "failure", "failures", "error", "errors"];
    let result = result.to_lowercase();
    let parts = result.split([',', ';', '(', ')', '|']).filter(|part| {
        !["before", "expected", "previously"].iter().any(|word| part.contains(word))
    });
    parts
        .map(|part| {
            part.split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
        })
        .any(|words| {
            let number = |at: Option<usize>| words.get(at?)?.parse::<u32>().ok();
            (0..words.len()).any(|at| match (words[at], words.get(at + 1).copied()) {
                (word, _) if WORDS.contains(&word) => {
                    let before = number(at.checked_sub(1)).or_else(|| {
                        number(at.checked_sub(2)).filter(|_| words[at - 1].starts_with("test"))
                    });
                    before.or(number(Some(at + 1)).filter(|_| at + 2 == words.len())).map_or(
                        at == 0 || (at == 1 && words[0] != "no" && word == "failed"),
                        |count| count > 0,
                    )
                }
                ("exit" | "exited" | "code" | "status", _) => {
                    number(Some(at + 1)).is_some_and(|status| (1..200).contains(&status))
                }
                ("timed", Some("out")) | ("not", Some("run" | "pass")) => true,
                _ => false,
            })
        })
}

#[test]
fn tells_a_failure_from_a_count_of_none() {
    let passing = [
        "Tests run: 5, Failures: 0, Errors: 0",
        "tests 5, pass 5, fail 0",
        "passed: 12, failed: 0",
        "12 passed, including the failure path",
        "ok (failed before the fix)",
        "no errors",
        "exit 0",
    ];
    let failing = [
        "11 passed (1 failed)",
        "FAIL 0/12 passed",
        "3 errors",
        "error TS2322: bad",
        "did not pass",
        "2 tests failed",
        "build failed",
        "exit code 2",
    ];
    assert_eq!(
        passing
            .iter()
            .chain(&failing)
            .filter(|result| tells_of_failure(result))
            .collect::<Vec<_>>(),
        Vec::from_iter(&failing)
    );
}
