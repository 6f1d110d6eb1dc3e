//! L4-P1, P4 and P5: what this project waits for from its peers. P6's messages are only suggested.

use chrono::TimeDelta;

use crate::base::words::{count, fold, list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::PEER_MAX_AGE;
use crate::formats::gald3r::project::capabilities::{self, Sheet};
use crate::formats::gald3r::project::harness;
use crate::formats::gald3r::project::links::{CrossReference, REFERENCE_KEY};
use crate::formats::gald3r::records::Record;
use crate::formats::gald3r::rules::diagnosis::PATIENCE;
use crate::formats::gald3r::rules::surgery::unmet_needs;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::finding::{Fault, RuleInfo, Severity, Subject};
use crate::model::{Location, Status};
use crate::rules::{Need, Outcome};
use crate::syntax::dates::Moment;
use crate::syntax::markdown::inline;

/// gald3r has renamed the command that sends a message.
const NOTIFIERS: [&str; 2] = ["g-wpac-notify", "g-pcac-notify"];
pub const SUGGESTS: Need = Need::Reads(&harness::COMMAND_FOLDERS);
const SYNC_KEYS: [&str; 3] = ["last_synced", "synced_at", "last_updated"];
const SETTLED: [&str; 8] =
    ["completed", "complete", "done", "resolved", "closed", "cancelled", "abandoned", "ready"];

pub fn subject(peer: &str) -> Subject {
    Subject::named("peer", peer.into())
}

/// L4-P6: adds the peer to the fault, with a message that a person may send to it.
pub fn suggest(board: &Board, mut fault: Fault, peer: &str, tag: &str, text: &str) -> Fault {
    let [peer_name, text] = [peer, text].map(|text| inline(text, false).replace(['"', '`'], "'"));
    let is_installed =
        |name: &&str| harness::commands(board).any(|(path, _)| path.file_stem() == *name);
    let command =
        NOTIFIERS.into_iter().find(is_installed).map(|name| format!("@{name} {peer_name} "));
    fault.advice.push(format!("[{tag}] to {peer_name}: {}\"{text}\"", command.unwrap_or_default()));
    fault.involved.push(subject(peer));
    fault
}

/// All sheets, provided that the project is linked and has some peer's.
pub fn linked_sheets<'a>(board: &'a Board, out: &mut Outcome) -> Option<Vec<Sheet<'a>>> {
    let peers = out.need(&board.peers)?;
    let sheets = capabilities::sheets(board);
    let known = out.need(&sheets)?;
    let lacking = peers
        .iter()
        .filter(|peer| !known.iter().any(|sheet| fold(sheet.owner) == fold(&peer.name)));
    let lacking = list(lacking.map(|peer| &peer.name));
    if !lacking.is_empty() {
        out.skip(format!("there is no snapshot of {lacking}"));
    }
    // A snapshot may have outlived its link.
    let is_linked = |sheet: &Sheet<'_>| {
        sheet.is_own() || peers.iter().any(|peer| fold(sheet.owner) == fold(&peer.name))
    };
    Some(sheets.ok()?.into_iter().filter(is_linked).collect())
}

pub const PEER_NOT_READY: Rule = Rule {
    info: RuleInfo {
        name: "peer-not-ready",
        check: "L4-P1",
        level: 4,
        severity: Severity::Warning,
        summary: "Open work waits for a capability that a peer does not have ready",
        explanation: "Needs are read as for `capability-gap`, with the same heuristic. `peer:name` asks \
            one peer, as does a `capability` in a cross_project_ref. The peer's side is its \
            snapshot under linking/peers/.",
        example: "requires_capabilities: [harbour:radio]\n\
            | radio | planned |",
        repair: None,
    },
    needs: &[SUGGESTS],
    check: peer_not_ready,
};

fn peer_not_ready(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(sheets) = linked_sheets(board, out) else { return };
    for (record, need) in unmet_needs(board, &sheets, out) {
        let Some((sheet, row)) =
            need.offers(&sheets).into_iter().find(|(sheet, _)| !sheet.is_own())
        else {
            continue;
        };
        let message = format!(
            "{} waits on {}:{} (status: {})",
            record.subject(),
            sheet.owner,
            row.name,
            row.status
        );
        let fault = Fault::new(need.location, message)
            .about(record.subject())
            .aspect(fold(row.name))
            .related([Location::line(sheet.path, row.line)])
            .guessed_from(need.evidence.as_deref());
        out.add(suggest(
            board,
            fault,
            sheet.owner,
            "SYNC",
            &format!("When will {} be ready? Our {} waits for it.", row.name, record.subject()),
        ));
    }
}

pub const STALE_PEER_SNAPSHOT: Rule = Rule {
    info: RuleInfo {
        name: "stale-peer-snapshot",
        check: "L4-P4",
        level: 4,
        severity: Severity::Note,
        summary: "A peer's snapshot is over 7 days old",
        explanation: "What the other checks say of that peer may no longer hold. The date is the \
            snapshot's last_synced or last_updated, and medic.peerMaxAgeDays sets the limit.",
        example: "peers/harbour_capabilities.md has `last_updated: 2025-11-02`",
        repair: None,
    },
    needs: &[Need::Clock, SUGGESTS],
    check: stale_peer_snapshot,
};

fn stale_peer_snapshot(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    for sheet in linked_sheets(board, out).iter().flatten().filter(|sheet| !sheet.is_own()) {
        let dated =
            SYNC_KEYS.into_iter().find_map(|key| Some((key, sheet.document.fields()?.text(key)?)));
        let synced = dated
            .ok_or_else(|| "it has no date".to_owned())
            .and_then(|(key, text)| Ok((key, Moment::parse(text)?)));
        let (key, day) = match synced {
            Ok((key, moment)) => (key, moment.start().date_naive()),
            Err(cause) => {
                out.skip(format!("{}: {cause}", sheet.path));
                continue;
            }
        };
        let age = env.now.date_naive() - day;
        if age > TimeDelta::days(env.setting(&PEER_MAX_AGE).into()) {
            let message = format!(
                "the snapshot of {} is {} days old (last sync: {day})",
                sheet.owner,
                age.num_days()
            );
            let fault =
                Fault::new(Location::line(sheet.path, sheet.document.line_of(key)), message)
                    .about(subject(sheet.owner));
            out.add(suggest(
                board,
                fault,
                sheet.owner,
                "SYNC",
                &format!("Please send your current capabilities; our copy is from {day}."),
            ));
        }
    }
}

pub const LONG_BLOCKED_ON_PEER: Rule = Rule {
    info: RuleInfo {
        name: "long-blocked-on-peer",
        check: "L4-P5",
        level: 4,
        severity: Severity::Warning,
        summary: "A task has waited for another project for over 14 days",
        explanation: "Someone has to take it up with that project. A task waits while an entry of its \
            cross_project_ref has an unfinished status, or has none and the task is waiting, \
            blocked or paused. The wait counts as for `long-blocked`, or else from the entry's \
            last_synced.",
        example: "cross_project_ref: [{project: harbour, status: sent}]\n\
            (on a pending task from last month)",
        repair: None,
    },
    needs: &[Need::Clock, SUGGESTS],
    check: long_blocked_on_peer,
};

fn long_blocked_on_peer(Context { board, env }: &Context<'_>, out: &mut Outcome) {
    if out.need(&board.peers).is_none() {
        return;
    }
    let own_name =
        board.identity.as_ref().ok().and_then(|identity| identity.get("project_name")).map(fold);
    let mut undated = 0;
    for (task, ..) in out.with_fields(&board.tasks.records) {
        let mut references = task.cross_references();
        references.retain(|reference| is_waiting(task, reference));
        let Some(first) = references.first() else { continue };
        let synced = || Some(Moment::parse(first.last_synced?).ok()?.age(env.now));
        let Some(age) = task.unchanged_for(env.now).or_else(synced) else {
            undated += 1;
            continue;
        };
        let peers = references
            .iter()
            .flat_map(|reference| &reference.projects)
            .filter(|name| Some(fold(name)) != own_name);
        let peers: std::collections::BTreeSet<_> = peers.collect();
        if age > PATIENCE {
            let whom = if peers.is_empty() { "another project".into() } else { list(&peers) };
            let waited = format!("{} has waited {} days", task.subject(), age.num_days());
            let fault = Fault::new(task.location_of(REFERENCE_KEY), format!("{waited} for {whom}"))
                .about(task.subject());
            let text = format!(
                "Our {waited} for your part of {}.",
                quote(task.text("title").unwrap_or_default())
            );
            out.add(
                peers
                    .into_iter()
                    .fold(fault, |fault, peer| suggest(board, fault, peer, "REQUEST", &text)),
            );
        }
    }
    if undated > 0 {
        out.skip(format!("there is no date to count from in {}", count(undated, "blocked task")));
    }
}

fn is_waiting(task: &Record, reference: &CrossReference<'_>) -> bool {
    let is_held_up = matches!(task.status(), Some(Status::Waiting | Status::Paused))
        || task.text("status").is_some_and(|word| fold(word) == "blocked");
    match reference.status {
        Some(status) => (is_held_up || task.is_open()) && !SETTLED.contains(&fold(status).as_str()),
        None => is_held_up,
    }
}
