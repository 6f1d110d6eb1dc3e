//! Each fault against each kind of run. `.ci/faults` is the long run, and prints its counts.

#![expect(clippy::print_stdout, reason = "the counts are the long run's result")]

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::faults::{APPLY, CRASHED, crash, damaged, kept_anywhere};
use crate::support::{Files, Ran, Repo, TASK_3, items};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Board {
    Committed,
    NoCommit,
    Ignored,
}

/// Files, HEAD's tree, the index, the status, and how many runs are on record.
type Outcome = (Files, String, String, String, usize);

/// A command, the repository just before it, and its two lawful endings.
struct Scene {
    name: String,
    board: Board,
    args: String,
    model: Repo,
    endings: [Outcome; 2],
    duration: Duration,
}

fn kills() -> usize {
    std::env::var("MEDIC_KILLS").map_or(12, |kills| kills.parse().unwrap())
}

/// A report may be there or not, and so may its folder.
fn files(repo: &Repo) -> Files {
    let mut files = repo.files();
    files.remove(".gald3r/reports/");
    files
}

fn outcome(repo: &Repo) -> Outcome {
    let runs = items(&repo.json("log")["runs"]).len();
    (
        files(repo),
        repo.git("rev-parse HEAD^{tree}"),
        repo.git("ls-files --stage"),
        repo.status(),
        runs,
    )
}

/// The exchange and plain renames take turns, unless `atomic` lists both.
fn scenes(atomic: &[bool]) -> impl Iterator<Item = Scene> {
    let kinds = [Board::Committed, Board::NoCommit, Board::Ignored]
        .into_iter()
        .flat_map(|board| [(board, false), (board, true)]);
    kinds.flat_map(move |(board, undoes)| {
        atomic.iter().map(move |atomic| {
            Scene::new(board, undoes, *atomic != (undoes == (board == Board::NoCommit)))
        })
    })
}

impl Scene {
    fn new(board: Board, undoes: bool, atomic: bool) -> Self {
        let model = damaged(atomic);
        if board == Board::Ignored {
            model.write(".gitignore", ".gald3r/\n");
            model.git("rm -rq --cached .gald3r");
            model.commit("Ignore the board");
        }
        let whole = APPLY.replace(" --no-report-files", "");
        let mut args =
            format!("{whole}{}", if board == Board::NoCommit { " --no-commit" } else { "" });
        if undoes {
            model.json(&std::mem::replace(&mut args, "undo".into()));
        }
        let name = format!("{board:?} {} (atomic {atomic})", if undoes { "undo" } else { "apply" });
        Self::of(name, board, model, args)
    }

    fn of(name: String, board: Board, model: Repo, args: String) -> Self {
        let (trial, start) = (model.copy(), Instant::now());
        trial.json(&args);
        let (duration, endings) = (start.elapsed(), [outcome(&model), outcome(&trial)]);
        assert!(endings[0] != endings[1], "{name} changes nothing");
        Self { name, board, args, model, endings, duration }
    }

    /// How often a crash at each step ended before and after.
    fn crash_at_every_step(&self) -> [usize; 2] {
        let mut endings = [0; 2];
        for step in 1.. {
            let repo = self.model.copy();
            if crash(&repo, &self.args, step) != CRASHED {
                break;
            }
            // Recovery is killed too, one step further each time.
            (1..).find(|&again| crash(&repo, "log", again) != CRASHED);
            endings[self.ending(&repo, step)] += 1;
        }
        println!("steps, {}: before and after {endings:?}", self.name);
        endings
    }

    /// Recovers, and says whether the run ended before (0) or after (1).
    #[track_caller]
    fn ending(&self, repo: &Repo, when: impl std::fmt::Debug) -> usize {
        let (name, ended) = (&self.name, outcome(repo));
        let leftovers: Vec<_> = repo
            .everything()
            .into_keys()
            .filter(|path| path.ends_with(".lock") || path.contains("rescue"))
            .collect();
        assert_eq!(leftovers, [""; 0], "{name} at {when:?}");
        repo.git("fsck --strict");
        let ending = self.endings.iter().position(|ending| *ending == ended);
        assert!(ending.is_some(), "{name} at {when:?} ends in between");
        ending.unwrap()
    }

    fn moment(&self, random: &mut fastrand::Rng) -> Duration {
        self.duration.mul_f64(random.f64() * 1.2)
    }
}

fn spawn(repo: &Repo, args: &str) -> Child {
    repo.medic_command(args)
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// With git's child processes. `false` if it had ended already.
fn kill(repo: &Repo, args: &str, moment: Duration) -> bool {
    let mut child = spawn(repo, args);
    std::thread::sleep(moment);
    kill_process_group(Pid::from_child(&child), Signal::KILL).ok();
    child.wait().unwrap().code().is_none()
}

#[test]
fn a_crash_at_every_step_ends_before_or_after() {
    for scene in scenes(if kills() > 100 { &[false, true] } else { &[false] }) {
        let endings = scene.crash_at_every_step();
        assert!(endings[0] >= 7, "only {endings:?} steps were tried");
        assert!(
            endings[1] > 0,
            "no crash came after the commit point, while the reports were written"
        );
    }
}

#[test]
#[ignore = "part of `.ci/faults`"]
fn accepting_restoring_and_dropping_a_copy_survive_a_crash_at_every_step() {
    let lost = Repo::speckit();
    let list = "specs/001-dusk-switch/tasks.md";
    lost.write(list, lost.read(list).replace("[x]", "[ ]").replace("[X]", "[ ]"));
    lost.commit("Write the list again");
    let copied = Repo::healthy();
    copied.write(".gald3r/tasks/open/task003_log.md", copied.read(TASK_3));
    copied.commit("Copy a task");
    for (model, args) in [
        (damaged(true), "accept --all -m Known --apply"),
        (lost, "--apply --only lost-work --fix lost-work"),
        (copied, "--apply --only duplicate-id --fix duplicate-id --no-report-files"),
    ] {
        let apply = Scene::of(args.into(), Board::Committed, model.copy(), args.into());
        model.json(args);
        let undo = Scene::of(format!("undo of {args}"), Board::Committed, model, "undo".into());
        for scene in [apply, undo] {
            assert!(scene.crash_at_every_step()[0] >= 4, "{}", scene.name);
        }
    }
}

#[test]
fn a_kill_at_any_moment_ends_before_or_after() {
    let (mut random, mut endings, mut in_recovery) = (fastrand::Rng::with_seed(9), [0; 2], 0);
    for scene in scenes(&[false]) {
        let mut landed = 0;
        while landed < kills().div_ceil(6) {
            let (repo, moment) = (scene.model.copy(), scene.moment(&mut random));
            if kill(&repo, &scene.args, moment) {
                in_recovery += usize::from(kill(&repo, "log", scene.moment(&mut random) / 4));
                endings[scene.ending(&repo, moment)] += 1;
                landed += 1;
            }
        }
    }
    println!("kills: before and after {endings:?}, and {in_recovery} more in the next run");
}

#[test]
fn a_racing_editor_and_committer_lose_nothing() {
    let (mut random, mut rounds) = (fastrand::Rng::with_seed(3), 0);
    for scene in scenes(&[false]) {
        for _ in 0..kills().div_ceil(30) {
            let repo = scene.model.copy();
            repo.write("notes.txt", "Mine\n");
            let mut run = spawn(&repo, &scene.args);
            std::thread::sleep(scene.moment(&mut random));
            for line in 0..50 {
                let mut file = std::fs::File::options()
                    .create(true)
                    .append(true)
                    .open(repo.path(TASK_3))
                    .unwrap();
                file.write_all(format!("line {line};\n").as_bytes()).unwrap();
                std::thread::sleep(scene.duration / 200);
            }
            run.wait().unwrap();
            repo.json("log");
            let kept = kept_anywhere(&repo, TASK_3);
            assert!(
                (0..50).all(|line| kept.contains(&format!("line {line};")))
                    && kept.contains("Record when the lamp burned."),
                "{}",
                scene.name
            );

            let repo = scene.model.copy();
            repo.write("notes.txt", "Mine\n");
            let mut run = spawn(&repo, &scene.args);
            std::thread::sleep(scene.moment(&mut random));
            let committed = Ran::of(
                repo.command("sh").args(["-c", "git add notes.txt && git commit -qm Mine"]),
            );
            run.wait().unwrap();
            assert_eq!(
                repo.git("ls-tree HEAD notes.txt").is_empty(),
                committed.status != Some(0),
                "{}",
                scene.name
            );
            repo.json("log");
            let mut files = files(&repo);
            assert_eq!(files.remove("notes.txt").unwrap(), b"Mine\n");
            assert!(scene.endings.iter().any(|ending| ending.0 == files), "{}", scene.name);
            assert!(
                scene.board == Board::NoCommit || !repo.status().contains(".gald3r"),
                "{}: {}",
                scene.name,
                repo.status()
            );
            rounds += 1;
        }
    }
    println!("races: {rounds} with an editor, and as many with a commit");
}

#[test]
fn of_eight_runs_at_once_one_takes_effect() {
    for scene in scenes(&[false]) {
        let repo = scene.model.copy();
        let runs: Vec<_> = (0..8).map(|_| spawn(&repo, &scene.args)).collect();
        runs.into_iter()
            .for_each(|mut run| assert!(run.wait().unwrap().code().is_some_and(|code| code <= 2)));
        assert_eq!(scene.ending(&repo, "once"), 1);
    }
}

/// A limit on file size fails writes as a full disk does, and needs no privilege.
#[test]
fn a_write_that_fails_changes_nothing() {
    let mut endings = [0; 2];
    for scene in scenes(&[false]) {
        for blocks in 0.. {
            let repo = scene.model.copy();
            let ran = Ran::of(repo.command("sh").arg("-c").arg(format!(
                "trap '' XFSZ; ulimit -f {blocks}; git-medic {} --now {}",
                scene.args,
                crate::support::NOW
            )));
            let ending = scene.ending(&repo, blocks);
            endings[ending] += 1;
            assert_eq!(
                ran.status == Some(2) && ran.stderr.contains("File too large"),
                ending == 0,
                "{}: {ran}",
                scene.name
            );
            if ending == 1 {
                break;
            }
        }
    }
    println!("failed writes: before and after {endings:?}");
    assert!(endings[0] >= 6);
}

#[test]
#[ignore = "needs a small filesystem of its own, which `.ci/faults` mounts"]
fn a_full_disk_changes_nothing() {
    let (disk, mut endings) =
        (std::path::PathBuf::from(std::env::var_os("MEDIC_SMALL_DISK").unwrap()), [0; 2]);
    for scene in scenes(&[false]) {
        for pages in 0.. {
            let (repo, filler) = (scene.model.copy_into(&disk), disk.join("filler"));
            let mut file = std::fs::File::create(&filler).unwrap();
            while file.write_all(&[0; 4096]).is_ok() {}
            file.set_len(file.metadata().unwrap().len() - pages * 4096).unwrap();
            let ran = repo.medic(&scene.args);
            std::fs::remove_file(filler).and_then(|()| file.set_len(0)).unwrap();
            let ending = scene.ending(&repo, pages);
            endings[ending] += 1;
            assert_eq!(ran.status == Some(2), ending == 0, "{}: {ran}", scene.name);
            if ending == 1 {
                break;
            }
        }
    }
    println!("full disk: before and after {endings:?}");
}

#[test]
fn a_locked_file_a_hook_or_a_signer_stops_the_run() {
    for scene in scenes(&[false]) {
        let refuses = |prepare: fn(&Repo), words| {
            let repo = scene.model.copy();
            prepare(&repo);
            repo.refuses(&scene.args, &[words]);
            assert_eq!(scene.ending(&repo, words), 0);
        };
        refuses(|repo| repo.chmod(TASK_3, 0o444), "read-only");
        if scene.board == Board::Committed {
            refuses(|repo| repo.hook("pre-commit", "exit 1"), "pre-commit");
            refuses(
                |repo| repo.append(".git/config", "[commit]\ngpgSign\n[gpg]\nprogram = false\n"),
                "could not make the commit",
            );
        }
    }
}
