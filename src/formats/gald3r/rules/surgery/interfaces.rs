//! L3-A: the formats that flow between subsystems.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::path::RepoPath;
use crate::base::words::{fold, list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::harness;
use crate::formats::gald3r::records::{Kind, Record};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity, Subject};
use crate::model::proof::Proof;
use crate::rules::{Need, Outcome};
use crate::syntax::markdown::inline;
use crate::syntax::{Document, Splice};

const INPUT: &str = "input_format";
const OUTPUT: &str = "output_format";

/// A spec, skill or task that declares a format.
struct Party<'a> {
    subject: Subject,
    path: &'a RepoPath,
    document: &'a Document,
    subsystems: Vec<&'a str>,
    task: Option<&'a Record>,
}

impl<'a> Party<'a> {
    fn formats(&self, key: &str) -> Vec<&'a str> {
        self.document.fields().map(|fields| fields.texts(key)).unwrap_or_default()
    }

    fn location(&self, key: &str) -> Location {
        Location::line(self.path, self.document.line_of(key))
    }
}

pub const INTERFACE_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "interface-mismatch",
        check: "L3-A",
        level: 3,
        severity: Severity::Warning,
        summary: "A subsystem expects a format that none of its sources produces",
        explanation: "A subsystem reads from those that its spec lists under `dependencies`, and from \
            those of the tasks that its task depends on. Formats are the input_format and \
            output_format of its spec, its tasks and its skills; a skill names its subsystems \
            under `subsystems` or `subsystem_memberships`.\n\n\
            Where a source declares no output, nothing is concluded. The fix (L3-F) appends one \
            BUG[MEDIC-L3] comment to each skill concerned, and the finding stays until the \
            formats agree.",
        example: "subsystems/export.md has `output_format: csv`\n\
            subsystems/billing.md depends on it, and has `input_format: json`",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Mark interface mismatches in their skills",
        }),
    },
    needs: &[Need::Edits(&harness::SKILL_FOLDERS)],
    check: interface_mismatch,
};

fn interface_mismatch(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let parties = parties(board);
    let mut producers = BTreeMap::<_, Vec<_>>::new();
    for party in parties.iter().filter(|party| !party.formats(OUTPUT).is_empty()) {
        party
            .subsystems
            .iter()
            .for_each(|name| producers.entry(key(board, name)).or_default().push(party));
    }
    let (mut seen, mut compared) = (BTreeSet::new(), false);
    for reader in &parties {
        let (inputs, sources) = (reader.formats(INPUT), sources(board, reader));
        let is_judged =
            reader.task.is_none_or(|task| task.is_open() && !has_direct_source(board, task));
        // Another platform's copy of a skill is the same skill.
        if inputs.is_empty()
            || sources.is_empty()
            || !is_judged
            || !seen.insert(reader.subject.to_string())
        {
            continue;
        }
        if let Some(silent) = sources.iter().find(|name| !producers.contains_key(&key(board, name)))
        {
            out.skip(format!("subsystem {} declares no {OUTPUT}", quote(silent)));
            continue;
        }
        compared = true;
        let of = |names: &[&str]| -> Vec<&Party<'_>> {
            names
                .iter()
                .filter_map(|name| producers.get(&key(board, name)))
                .flatten()
                .copied()
                .collect()
        };
        let fits = |party: &&Party<'_>| {
            party
                .formats(OUTPUT)
                .iter()
                .any(|output| inputs.iter().any(|input| fold(input) == fold(output)))
        };
        // A skill or task may also read what the rest of its own subsystem writes.
        let is_fed_within = reader.subject.kind != "subsystem"
            && of(&reader.subsystems).iter().any(|party| {
                party.subject != reader.subject && party.subject.kind != "subsystem" && fits(party)
            });
        let writers = of(&sources);
        if is_fed_within || writers.iter().any(fits) {
            continue;
        }
        let outputs: BTreeSet<_> = writers.iter().flat_map(|party| party.formats(OUTPUT)).collect();
        let clash = format!(
            "{} outputs {}; {} expects {}",
            list(&sources),
            list(outputs),
            list(&reader.subsystems),
            list(&inputs)
        );
        let fault = Fault::new(reader.location(INPUT), format!("{clash} in {}", reader.subject))
            .about(reader.subject.clone())
            .related(writers.iter().map(|party| party.location(OUTPUT)));
        let copies = parties.iter().filter(|party| party.subject == reader.subject);
        out.add(match annotations(copies.chain(writers), &clash) {
            Ok(edits) if edits.is_empty() => fault,
            edits => fault.fix(Proof::Missing, edits),
        });
    }
    out.not_checked.dedup();
    if !compared && out.not_checked.is_empty() {
        out.skip("no two subsystems that exchange data both declare a format");
    }
}

fn parties(board: &Board) -> Vec<Party<'_>> {
    let specs = board.subsystems.specs.iter().filter_map(|spec| {
        Some(Party {
            subject: spec.subject(),
            path: &spec.path,
            document: spec.file.document()?,
            subsystems: vec![&spec.name],
            task: None,
        })
    });
    let skills =
        harness::skills(board).into_iter().map(|harness::Part { kind, name, path, document }| {
            let keys = ["subsystems", "subsystem", "subsystem_memberships"];
            let subsystems = document
                .fields()
                .into_iter()
                .flat_map(|fields| keys.map(|key| fields.texts(key)))
                .flatten();
            Party {
                subject: Subject::named(kind, name.into()),
                path,
                document,
                subsystems: subsystems.collect(),
                task: None,
            }
        });
    let declares = |document: &Document| {
        document.fields().is_some_and(|fields| fields.has(INPUT) || fields.has(OUTPUT))
    };
    let tasks = board.tasks.records.iter().filter_map(|task| {
        let document = task.document().filter(|document| declares(document))?;
        Some(Party {
            subject: task.subject(),
            path: &task.path,
            document,
            subsystems: task.subsystems().collect(),
            task: Some(task),
        })
    });
    specs.chain(skills).filter(|party| declares(party.document)).chain(tasks).collect()
}

/// A spec may be named by its file or by its `name`.
fn key(board: &Board, name: &str) -> String {
    fold(board.subsystems.spec_named(name).map_or(name, |spec| &spec.name))
}

fn prerequisites<'a>(
    board: &'a Board,
    task: &'a Record,
) -> impl Iterator<Item = &'a Record> + use<'a> {
    let ids = task.dependencies().filter(|(kind, _)| *kind == Kind::Task);
    ids.filter_map(|(_, id)| board.tasks.group(id)?.sole_record())
}

/// Then `format-mismatch` has compared the two.
fn has_direct_source(board: &Board, task: &Record) -> bool {
    prerequisites(board, task)
        .any(|source| source.fields().is_some_and(|fields| fields.has(OUTPUT)))
}

/// The other subsystems that the party reads from.
fn sources<'a>(board: &'a Board, reader: &Party<'a>) -> Vec<&'a str> {
    let specs =
        reader.subsystems.iter().filter_map(|name| board.subsystems.spec_named(name)?.fields());
    let declared = specs.flat_map(|fields| fields.texts("dependencies"));
    let by_task = reader
        .task
        .into_iter()
        .flat_map(|task| prerequisites(board, task))
        .flat_map(Record::subsystems);
    let mut seen: BTreeSet<_> = reader.subsystems.iter().map(|name| key(board, name)).collect();
    declared.chain(by_task).filter(|name| seen.insert(key(board, name))).collect()
}

fn annotations<'p>(
    parties: impl Iterator<Item = &'p Party<'p>>,
    clash: &str,
) -> Result<Vec<Edit>, Withheld> {
    let comment = format!(
        "<!-- BUG[MEDIC-L3]: Interface mismatch — {} -->",
        inline(clash, false).replace("--", "- -")
    );
    let skills: BTreeMap<_, _> = parties
        .filter(|party| party.subject.kind == "skill")
        .map(|party| (party.path, party.document))
        .collect();
    let unmarked = skills.into_iter().filter(|(_, document)| !document.source().contains(&comment));
    unmarked
        .map(|(path, document)| {
            Edit::splice(path, document, vec![Splice::append_block(document, &comment)])
        })
        .collect()
}
