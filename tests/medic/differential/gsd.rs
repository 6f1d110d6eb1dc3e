//! Finishes a phase of a generated GSD plan, and holds our repair against what `phase complete` writes.
//!
//! Without the real tool, the repair is held against what the generator knows.

use fastrand::Rng;

use crate::gsd::{ROADMAP, STATE};
use crate::support::{Ran, Repo, column};

const REQUIREMENTS: &str = ".planning/REQUIREMENTS.md";
const NAMES: [&str; 5] = ["Lamp", "Horn", "Bell", "Lens", "Stairs"];

/// The three files that restate the work, as they are while `done` phases are complete.
fn restate(repo: &Repo, plans: &[usize], done: usize, status: &str) {
    let [mut boxes, mut details, mut rows, mut wanted, mut traces] = [const { String::new() }; 5];
    for (n, (&count, name)) in (1..).zip(plans.iter().zip(NAMES)) {
        let (mark, stage, state, ran) = if n <= done {
            ('x', "Complete", "Complete", count)
        } else {
            (' ', "Not started", "Pending", 0)
        };
        boxes += &format!("- [{mark}] **Phase {n}: {name}** - Build it\n");
        details +=
            &format!("### Phase {n}: {name}\n**Goal**: Build it\n**Requirements**: REQ-0{n}\n");
        if count > 0 {
            details += &format!("**Plans:** {ran}/{count} plans executed\n\nPlans:\n");
        }
        details.extend((1..=count).map(|plan| format!("- [{mark}] 0{n}-0{plan}-PLAN.md - Step\n")));
        details += "\n";
        rows += &format!("| {n}. {name} | {ran}/{count} | {stage} | - |\n");
        wanted += &format!("- [{mark}] **REQ-0{n}**: It has a {name}\n");
        traces += &format!("| REQ-0{n} | Phase {n} | {state} |\n");
    }
    let progress = "| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|";
    repo.write(ROADMAP, format!("# Roadmap\n\n## Phases\n\n{boxes}\n## Phase Details\n\n{details}## Progress\n\n{progress}\n{rows}"));
    let table = "| Requirement | Phase | Status |\n|---|---|---|";
    repo.write(
        REQUIREMENTS,
        format!("# Requirements\n\n{wanted}\n## Traceability\n\n{table}\n{traces}"),
    );
    let (total, all, ran) =
        (plans.len(), plans.iter().sum::<usize>(), plans[..done].iter().sum::<usize>());
    let (current, percent) =
        (total.min(done + 1), (done as f64 / total as f64).min(ran as f64 / all as f64));
    repo.write(
        STATE,
        format!(
            "---\ngsd_state_version: 1.0\nmilestone: v1.0\ncurrent_phase: {current}\nstatus: {status}\nprogress:\n  \
             total_phases: {total}\n  completed_phases: {done}\n  total_plans: {all}\n  completed_plans: {ran}\n  \
             percent: {}\n---\n\n# Project State\n\n## Current Position\n\nPhase: {current} of {total} ({})\nStatus: {status}\n",
            (percent * 100.0).round(),
            NAMES[current - 1]
        ),
    );
}

/// What the files say, without dates and wording.
fn facts(repo: &Repo) -> Vec<String> {
    let mut facts = Vec::new();
    for line in [ROADMAP, REQUIREMENTS, STATE].map(|path| repo.read(path)).concat().lines() {
        let keys = ["current_phase:", "status:", "total_", "completed_", "percent:"];
        if line.starts_with("- [") || line.starts_with("**Plans") {
            facts.push(line.chars().take(14).collect());
        } else if line.starts_with("| ") {
            facts.push(Vec::from_iter(line.split('|').map(str::trim).take(4)).join(" "));
        } else if keys.iter().any(|key| line.trim_start().starts_with(key)) {
            facts.push(line.replace('"', "").replace(": 0", ": ").trim().into());
        }
    }
    facts
}

#[test]
fn a_repair_says_what_phase_complete_says() {
    let tool = std::env::var("MEDIC_GSD_TOOL").ok();
    let gsd = |repo: &Repo, args: &str| {
        let ran = Ran::of(repo.command("node").arg(tool.as_ref()?).args(args.split(' ')));
        assert_eq!(ran.status, Some(0), "{ran}");
        Some(ran.stdout)
    };
    for seed in 0..if tool.is_some() { 40 } else { 4 } {
        let (mut random, repo) = (Rng::with_seed(seed), Repo::empty(&[]));
        let total = random.usize(2..=NAMES.len());
        let last = random.usize(1..=total);
        let plans: Vec<_> =
            (1..=total).map(|n| if n <= last { random.usize(1..4) } else { 0 }).collect();
        repo.write(".planning/config.json", "{}\n");
        repo.write(".planning/PROJECT.md", "# Lighthouse\n");
        restate(&repo, &plans, last - 1, "executing");
        for (n, name) in (1..=last).zip(NAMES) {
            let start = format!(".planning/phases/0{n}-{}/0{n}", name.to_lowercase());
            for plan in 1..=plans[n - 1] {
                repo.write(&format!("{start}-0{plan}-PLAN.md"), "---\nwave: 1\n---\n");
                let summary = format!("---\nrequirements-completed: [REQ-0{n}]\n---\n");
                repo.write(&format!("{start}-0{plan}-SUMMARY.md"), summary);
            }
            repo.write(&format!("{start}-VERIFICATION.md"), "---\nstatus: passed\n---\n");
        }
        let repo = repo.committed();
        let (truth, theirs, half) = (repo.copy(), repo.copy(), repo.copy());
        restate(&truth, &plans, last, if last < total { "planning" } else { "completed" });

        assert_eq!(column(&repo.json("--apply")["remaining"], "rule"), [""; 0], "seed {seed}");
        assert_eq!(facts(&repo), facts(&truth), "seed {seed}");
        if gsd(&theirs, &format!("phase complete {last}")).is_none() {
            continue;
        }
        assert_eq!(facts(&repo), facts(&theirs), "seed {seed}");
        assert_eq!(theirs.findings("check"), [""; 0], "seed {seed}");
        // A tick alone leaves the state behind, for both tools.
        half.edit(ROADMAP, &format!("[ ] **Phase {last}"), &format!("[x] **Phase {last}"));
        let is_stale = |repo| gsd(repo, "validate health").unwrap().contains("W011");
        assert_eq!([is_stale(&half), is_stale(&repo)], [true, false], "seed {seed}");
        assert_eq!(half.findings("check --only stale-state"), [format!("stale-state {last}")]);
    }
}
