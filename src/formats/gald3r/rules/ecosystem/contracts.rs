//! L4-P2 and P3: where this project and a peer say different things.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::peers::{SUGGESTS, linked_sheets, suggest};
use crate::base::path::RepoPath;
use crate::base::words::{fold, list, quote};
use crate::formats::gald3r::NAMES;
use crate::formats::gald3r::layout::LINKING;
use crate::formats::gald3r::project::constraints::{self, Constraint};
use crate::formats::gald3r::project::links::{self, Peer, REFERENCE_KEY};
use crate::formats::gald3r::records::criteria;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::finding::{Fault, RuleInfo, Severity, Subject};
use crate::model::snapshot::File;
use crate::model::surroundings::PeerState;
use crate::rules::Outcome;
use crate::syntax::{Document, wording};

const CONTRACT_KEYS: [&str; 3] = ["contract_version", "input_format", "output_format"];

pub const PEER_CONSTRAINT_CONFLICT: Rule = Rule {
    info: RuleInfo {
        name: "peer-constraint-conflict",
        check: "L4-P2",
        level: 4,
        severity: Severity::Warning,
        summary: "A constraint requires what a peer's rules out, or the reverse",
        explanation: "Shared work cannot satisfy both. This is a heuristic: what one side's Forbids line \
            or \"no / never / must not\" wording rules out is looked for in the other side's \
            clauses that have a word such as \"requires\" or \"must\".\n\n\
            A peer's constraints are the C-001 rows and blocks of its snapshot, and the bullets \
            under a Constraints heading there.",
        example: "### C-001: Requires Docker for deployment\n\
            (and a peer has \"No Docker\")",
        repair: None,
    },
    needs: &[SUGGESTS],
    check: peer_constraint_conflict,
};

fn peer_constraint_conflict(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(sheets) = linked_sheets(board, out) else { return };
    let path = board.layout.constraints();
    let document = board.trusted(&path);
    let Some(own) = out.need(&document).map(|document| constraints::active(document)) else {
        return;
    };
    for sheet in sheets.iter().filter(|sheet| !sheet.is_own()) {
        let theirs = constraints::of_peer(sheet.document);
        if theirs.is_empty() {
            out.skip(format!("the snapshot of {} has no constraints", sheet.owner));
        }
        for (ours, theirs) in
            own.iter().flat_map(|ours| theirs.iter().map(move |theirs| (ours, theirs)))
        {
            let Some(clause) = clash(ours, theirs).or_else(|| clash(theirs, ours)) else {
                continue;
            };
            let message =
                format!("{} contradicts {}'s {}", ours.label(), sheet.owner, theirs.label());
            let fault = Fault::new(Location::line(&path, ours.line), message)
                .about(Subject::named("constraint", ours.id.clone()))
                .aspect(format!("{} {}", sheet.owner, theirs.label()))
                .related([Location::line(sheet.path, theirs.line)])
                .guessed_from(Some(clause));
            let text = format!(
                "Our {} and your {} seem to exclude each other.",
                ours.label(),
                theirs.label()
            );
            out.add(suggest(board, fault, sheet.owner, "CONFLICT", &text));
        }
    }
}

/// The clause of `requiring` that needs what `forbidding` rules out.
fn clash<'a>(requiring: &Constraint<'a>, forbidding: &Constraint<'_>) -> Option<&'a str> {
    let implied = forbidding.implied_bans();
    let bans = if forbidding.forbids.is_empty() { &implied } else { &forbidding.forbids };
    let mut clauses = requiring.wording.iter().flat_map(|text| wording::clauses(text));
    clauses.find(|clause| {
        wording::states_a_need(clause) && bans.iter().any(|ban| ban.breach(clause).is_some())
    })
}

pub const CONTRACT_MISMATCH: Rule = Rule {
    info: RuleInfo {
        name: "contract-mismatch",
        check: "L4-P3",
        level: 4,
        severity: Severity::Warning,
        summary: "A shared feature differs from a peer's version of it",
        explanation: "Each project is building to its own idea of it. Two features are the same if their \
            cross_project_ref has the same slug. The peer's version is read from its board at \
            the topology's project_path, or else from a copy under linking/peers/ whose path \
            starts with its name.\n\n\
            contract_version, input_format, output_format and the Contract section are compared \
            where both sides have them. Failing those, as a heuristic, the acceptance criteria \
            are.",
        example: "Both have `cross_project_ref: {slug: export}`\n\
            ours has `output_format: csv`, and the peer's `output_format: json`",
        repair: None,
    },
    needs: &[SUGGESTS],
    check: contract_mismatch,
};

fn contract_mismatch(context @ Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(peers) = out.need(&board.peers) else { return };
    for (feature, ours, _) in out.with_fields(&board.features.records) {
        for reference in feature.cross_references() {
            let Some(slug) = reference.slug else { continue };
            let is_named = |peer: &&Peer| {
                reference.projects.is_empty()
                    || reference.projects.iter().any(|name| fold(name) == fold(&peer.name))
            };
            for peer in peers.iter().filter(is_named) {
                let differences =
                    version(context, peer, slug).and_then(|theirs| differences(ours, &theirs));
                let Some((differences, evidence)) = differences else {
                    out.skip(format!("{} has no version of {} to compare", peer.name, quote(slug)));
                    continue;
                };
                if differences.is_empty() {
                    continue;
                }
                let what = list(differences);
                let message = format!(
                    "{} and {}'s version of {} differ in {what}",
                    feature.subject(),
                    peer.name,
                    quote(slug)
                );
                let fault = Fault::new(feature.location_of(REFERENCE_KEY), message)
                    .about(feature.subject())
                    .aspect(format!("{} {slug}", peer.name))
                    .guessed_from(evidence.as_deref());
                out.add(suggest(
                    board,
                    fault,
                    &peer.name,
                    "SYNC",
                    &format!("Our versions of {slug} differ in {what}."),
                ));
            }
        }
    }
}

fn version(Context { board, env }: &Context<'_>, peer: &Peer, slug: &str) -> Option<Arc<Document>> {
    let shared = |(_, file): (&RepoPath, &File)| {
        let File::Text(document) = file else { return None };
        let references = links::cross_references(document);
        references
            .iter()
            .any(|reference| reference.slug.map(fold) == Some(fold(slug)))
            .then(|| document.clone())
    };
    let sighting = peer.path.as_ref().map(|path| super::look_up(board, env, path));
    let live = match sighting.as_deref() {
        Some(PeerState::Found(checkout)) => {
            checkout.board.below(&RepoPath::root().join(NAMES[0])).find_map(shared)
        }
        _ => None,
    };
    let mut folders = LINKING.into_iter().flat_map(|name| {
        ["peers", "_peers"].map(|peers| board.layout.folder.join(name).join(peers))
    });
    live.or_else(|| {
        folders.find_map(|folder| {
            let is_theirs = |path: &RepoPath| {
                path.below(&folder)
                    .is_some_and(|inside| fold(inside).starts_with(&fold(&peer.name)))
            };
            board.snapshot.below(&folder).filter(|(path, _)| is_theirs(path)).find_map(shared)
        })
    })
}

/// Without case, spacing and Markdown's own marks. Other punctuation may be the contract.
fn gist(text: &str) -> String {
    let text = text.trim_start_matches([' ', '-', '*', '+']).trim_end_matches(['.', ' ']);
    text.to_lowercase().replace([' ', '\t', '*', '`'], "")
}

/// The parts that differ, with the evidence for a guess. `None` if no part can be compared.
fn differences(ours: &Document, theirs: &Document) -> Option<(Vec<&'static str>, Option<String>)> {
    let parts = |document: &Document| {
        let values = CONTRACT_KEYS.map(|key| {
            (key, document.fields().map(|fields| fields.texts(key)).unwrap_or_default())
        });
        let section = document
            .section(|title| fold(title).ends_with("contract"))
            .filter(|line| line.heading().is_none() && !line.is_blank());
        let parts = values
            .into_iter()
            .chain([("the Contract section", section.map(|line| line.text).collect())]);
        parts
            .map(|(name, texts)| (name, texts.into_iter().map(gist).collect::<BTreeSet<_>>()))
            .collect::<Vec<_>>()
    };
    let both = parts(ours)
        .into_iter()
        .zip(parts(theirs))
        .filter(|((_, a), (_, b))| !a.is_empty() && !b.is_empty());
    let compared: Vec<_> = both.map(|((name, a), (_, b))| (a != b).then_some(name)).collect();
    if !compared.is_empty() {
        return Some((compared.into_iter().flatten().collect(), None));
    }
    let (ours, theirs) = (criteria(ours), criteria(theirs));
    let lacks = |all: &[&str], one: &str| !all.iter().any(|other| fold(other) == fold(one));
    let odd = ours.iter().chain(&theirs).find(|one| lacks(&ours, one) || lacks(&theirs, one));
    (!ours.is_empty() && !theirs.is_empty()).then(|| {
        (odd.map(|_| "their criteria").into_iter().collect(), odd.map(|one| (*one).to_owned()))
    })
}
