//! Damages generated Backlog.md boards, and holds our findings and repairs against the real tool.
//!
//! `.ci/differential` installs the tool and makes the long run. Without it, each damage is held
//! against what the tool was seen to do.

#![expect(clippy::print_stdout, reason = "the counts are the long run's result")]

mod damage;
mod gsd;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use fastrand::Rng;
use serde_json::Value;

use self::damage::{ALL, Change, Outcome};
use crate::support::{Ran, Repo, column, items, text};

const REPAIR: &str = "--level 2 --apply --no-commit --no-report-files --fix malformed-frontmatter \
    --fix misread-form --fix hidden-record --fix duplicate-id";

/// The title and status by id, and the damaged task's dependencies. Ids have no prefix or padding.
type View = (BTreeMap<String, (String, String)>, BTreeSet<String>);

struct Board {
    repo: Repo,
    prefix: &'static str,
    number: usize,
    truth: View,
}

impl Board {
    /// The seed chooses the prefix, the number of tasks, the style of lists and the line ends.
    fn damaged(seed: u64, change: Change) -> Self {
        let mut random = Rng::with_seed(seed);
        let (prefix, last) = (random.choice(["task", "lamp"]).unwrap(), random.usize(2..7));
        let (number, repo) = (random.usize(2..=last), Repo::empty(&[]));
        let fill = |text: &str| {
            text.replace("{p}", prefix)
                .replace("{P}", &prefix.to_uppercase())
                .replace("{n}", &number.to_string())
        };
        let dependencies =
            random.choice([" [{P}-1, {P}-1.10]", "\n  - {p}-1\n  - {p}-1.10"]).unwrap();
        let mut config =
            "project_name: lighthouse\nstatuses: [\"To Do\", \"Done\"]\ntask_prefix: {p}\n\
            remote_operations: false\ncheck_active_branches: false\n"
                .to_owned();
        let (mut files, mut tasks) = (Vec::new(), BTreeMap::new());
        for id in ["1.1".into(), "1.10".into()].into_iter().chain((1..=last).map(|n| n.to_string()))
        {
            let is_damaged = id == number.to_string();
            let is_open = is_damaged || id == "1" || random.bool();
            let status = if is_open { "To Do" } else { "Done" };
            let mut title = format!("Part {id}");
            let mut fields = vec![
                format!("id: {{P}}-{id}"),
                format!("title: {title}"),
                format!("status: {status}"),
                "created_date: '2026-02-01'".into(),
                "labels: [ui, api]".into(),
                format!(
                    "dependencies:{}",
                    if is_damaged {
                        dependencies
                    } else if id == "1" {
                        " []"
                    } else {
                        " [{P}-1]"
                    }
                ),
            ];
            let mut path = format!("tasks/{{p}}-{id} - Part.md");
            if let (Change::Field(lines) | Change::Title(lines, _), true) = (change, is_damaged) {
                let key = lines.split(':').next().unwrap().to_lowercase() + ":";
                fields.retain(|field| !field.starts_with(&key));
                fields.insert(usize::from(key != "id:"), lines.into());
            }
            let mut file = format!("---\n{}\n---\n\n{BODY}", fields.join("\n"));
            match change {
                _ if !is_damaged => {}
                Change::Title(_, meant) => title = meant.into(),
                Change::Text(old, new) => file = file.replacen(old, new, 1),
                Change::Move(to) => path = to.into(),
                Change::Duplicate(to) => files.push((to.into(), file.clone())),
                Change::Add(to, content) => files.push((to.into(), content.into())),
                Change::Config(lines) => config += &format!("{lines}\n"),
                Change::Field(_) => {}
            }
            files.push((path, file));
            tasks.insert(id, (title, status.to_owned()));
        }
        let (mark, line_end) =
            (random.choice(["", "\u{feff}"]).unwrap(), random.choice(["\n", "\r\n"]).unwrap());
        for (path, content) in files.into_iter().chain([("config.yml".into(), config)]) {
            repo.write(
                &fill(&format!("backlog/{path}")),
                format!("{mark}{}", fill(&content).replace('\n', line_end)),
            );
        }
        let truth = (tasks, ["1".into(), "1.10".into()].into());
        Self { repo: repo.committed(), prefix, number, truth }
    }

    fn rules(&self) -> Vec<String> {
        column(&self.repo.json("check --level 2")["findings"], "rule")
            .into_iter()
            .map(Into::into)
            .collect()
    }

    fn bare(&self, id: &Value) -> String {
        let id = text(id).to_lowercase();
        id.trim_start_matches(self.prefix).trim_start_matches(['-', '0']).to_owned()
    }

    fn entry(&self, task: &Value) -> (String, (String, String)) {
        (self.bare(&task["id"]), (text(&task["title"]).into(), text(&task["status"]).into()))
    }

    /// Every task has or is a dependency, so the graph has them all.
    fn ours(&self) -> View {
        let graph = self.repo.json("graph");
        let id = |end: &Value| self.bare(&graph["nodes"][end.as_u64().unwrap() as usize]["id"]);
        let edges = items(&graph["edges"])
            .iter()
            .filter(|edge| id(&edge["from"]) == self.number.to_string());
        (
            items(&graph["nodes"]).iter().map(|node| self.entry(node)).collect(),
            edges.map(|edge| id(&edge["to"])).collect(),
        )
    }

    /// `None` if the tool stops, or loses a label or a section of the damaged task.
    fn theirs(&self, tool: &str) -> Option<View> {
        let ask = |args: &[&str]| {
            let ran = Ran::of(self.repo.command(tool).args(args).arg("--json"));
            serde_json::from_str::<Value>(&ran.stdout).ok().filter(|_| ran.status == Some(0))
        };
        let (list, view) =
            (ask(&["task", "list"])?, ask(&["task", "view", &self.number.to_string()])?);
        let task = &view["task"];
        let is_whole = items(&task["labels"]).len() == 2
            && task["description"] == "It shines."
            && column(&task["acceptanceCriteria"], "text") == ["It is bright"]
            && task["implementationNotes"] == "None yet.";
        let tasks = items(&list["tasks"]).iter().map(|task| self.entry(task)).collect();
        is_whole
            .then(|| (tasks, items(&task["dependencies"]).iter().map(|id| self.bare(id)).collect()))
    }
}

const BODY: &str = "## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nIt shines.\n<!-- SECTION:DESCRIPTION:END -->\n\n\
    ## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 It is bright\n<!-- AC:END -->\n\n\
    ## Implementation Notes\n\n<!-- SECTION:NOTES:BEGIN -->\nNone yet.\n<!-- SECTION:NOTES:END -->\n";

/// Returns what happened, in words that are counted.
fn trial(seed: u64, tool: Option<&str>) -> Result<&'static str, String> {
    let (change, outcome) = ALL[seed as usize % ALL.len()];
    let board = Board::damaged(seed, change);
    let require = |holds: bool, what: &str| {
        holds.then_some(()).ok_or(format!("seed {seed}, {change:?}: {what}"))
    };
    let is_read_well = || tool.map(|tool| board.theirs(tool).as_ref() == Some(&board.truth));
    let found = board.rules();
    let (Outcome::Repaired(rule) | Outcome::Reported(rule)) = outcome else {
        require(found.is_empty(), &format!("found {found:?}"))?;
        require(board.ours() == board.truth, "we misread it")?;
        require(is_read_well() != Some(false), "the tool misreads it, and we say nothing")?;
        return Ok("read alike, with no finding");
    };
    require(found.iter().any(|one| one == rule), &format!("found {found:?}"))?;
    require(is_read_well() != Some(true), "the tool reads it well")?;
    board.repo.json(REPAIR);
    let left = board.rules();
    if outcome == Outcome::Reported(rule) {
        require(left.iter().any(|one| one == rule), "the finding is gone")?;
        return Ok("reported, and left to a person");
    }
    require(left.is_empty(), &format!("{left:?} remain"))?;
    require(board.ours() == board.truth, "the repair changed what it says")?;
    require(is_read_well() != Some(false), "the tool misreads the repaired board")?;
    Ok("reported and repaired")
}

#[test]
fn we_report_what_the_tool_loses_and_repair_what_is_certain() {
    let tool = std::env::var("MEDIC_BACKLOG_TOOL").ok();
    let rounds = std::env::var("MEDIC_ROUNDS").map_or(1, |n| n.parse().unwrap());
    let (seeds, results) = (Mutex::new(0..rounds * ALL.len() as u64), Mutex::new(BTreeMap::new()));
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(seed) = { seeds.lock().unwrap().next() } {
                    let result = trial(seed, tool.as_deref());
                    *results.lock().unwrap().entry(result).or_insert(0) += 1;
                }
            });
        }
    });
    let results = results.into_inner().unwrap();
    println!("{} kinds of damage:", ALL.len());
    results.iter().for_each(|(result, n)| println!("{n} {result:?}"));
    assert!(results.keys().all(Result::is_ok));
}
