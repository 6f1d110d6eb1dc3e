//! Branches that fork, work and land in a random order, with real git and a clock of their own.

use fastrand::Rng;

use super::board::{Author, Format, Record, Truth, entries};
use crate::support::{Ran, Repo};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Method {
    Merge,
    Squash,
    Rebase,

    CherryPick,
    /// One commit at a time and minutes apart, as a rebase with conflicts goes too.
    SlowCherryPick,
    MergeMainIn,
    RenumberFirst,
}

const METHODS: [Method; 6] = [
    Method::Merge,
    Method::Squash,
    Method::Rebase,
    Method::CherryPick,
    Method::MergeMainIn,
    Method::RenumberFirst,
];

struct Branch {
    name: String,
    is_forked: bool,
    commits_left: usize,
    owns: Vec<Record>,
}

pub struct Team {
    pub repo: Repo,
    pub format: Format,
    pub truth: Truth,
    pub used: Vec<Method>,
    pub random: Rng,
    clock: u64,
}

impl Team {
    pub fn new(seed: u64) -> Self {
        let format = [Format::Gald3r, Format::Backlog, Format::SpecKit][seed as usize % 3];
        let repo = Repo::empty(&[]);
        // Git's own guesses at renames are not under test.
        repo.git("config merge.renames false");
        format.start(&repo);
        let (truth, used) = Default::default();
        Self { repo, format, truth, used, random: Rng::with_seed(seed), clock: 1_770_000_000 }
    }

    /// Runs a program after some minutes have passed.
    pub fn run(&mut self, program: &str, args: &[&str]) -> Ran {
        let pause = self.random.u64(10..600);
        self.clock += if std::env::var_os("MEDIC_STILL_CLOCK").is_some() { 0 } else { pause };
        let (mut command, date) = (self.repo.command(program), format!("{} +0000", self.clock));
        Ran::of(command.env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", date).args(args))
    }

    #[track_caller]
    pub fn git(&mut self, args: &str) {
        let ran = self.run("git", &Vec::from_iter(args.split(' ')));
        assert_eq!(ran.status, Some(0), "git {args}: {ran}{}", self.repo.git("diff"));
    }

    pub fn commit(&mut self, subject: &str) {
        self.git("add -A");
        self.run("git", &["commit", "-q", "--allow-empty", "-m", subject]);
    }

    /// A new record, not committed yet.
    pub fn mint(&mut self) -> Record {
        let Self { repo, format, truth, random, .. } = self;
        Author { repo, format: *format, truth, random, owns: &mut Vec::new() }
            .mint(None, &entries(&repo.files()));
        truth.dependencies.len() - 1
    }

    fn work(&mut self, owns: &mut Vec<Record>) {
        let mut subject = String::new();
        for _ in 0..self.random.u8(1..3) {
            let Self { repo, format, truth, random, .. } = self;
            subject = Author { repo, format: *format, truth, random, owns }.work();
        }
        self.commit(&subject);
    }

    /// Ends on main with everything landed, or on the last branch with main merged in.
    ///
    /// `renumber` is called on a branch that makes room for main before it lands.
    pub fn collaborate(&mut self, mut renumber: impl FnMut(&mut Self)) {
        let mut branches = Vec::new();
        for n in 0..self.random.usize(2..=5) {
            let Self { repo, format, truth, random, .. } = self;
            let mut owns = Vec::new();
            Author { repo, format: *format, truth, random, owns: &mut owns }
                .mint(None, &entries(&repo.files()));
            let commits_left = self.random.usize(1..=3);
            branches.push(Branch {
                name: format!("topic{n}"),
                is_forked: false,
                commits_left,
                owns,
            });
        }
        self.commit("Start the board");
        // Some fork at once, and the others from wherever main has got to.
        for branch in branches.iter_mut().take(self.random.usize(2..=5)) {
            self.repo.git(&format!("branch {}", branch.name));
            branch.is_forked = true;
        }
        let mut on_main = Vec::new();
        while !branches.is_empty() {
            let n = self.random.usize(..branches.len());
            let branch = &mut branches[n];
            if self.random.u8(..12) == 0 {
                self.git("checkout -q main");
                self.work(&mut on_main);
            } else if !std::mem::replace(&mut branch.is_forked, true) {
                self.git(&format!("branch {} main", branch.name));
            } else if branch.commits_left > 0 {
                branch.commits_left -= 1;
                self.git(&format!("checkout -q {}", branch.name));
                self.work(&mut branch.owns);
            } else {
                let branch = branches.remove(n);
                self.land(branch, branches.is_empty(), &mut renumber);
            }
        }
        self.git("reflog expire --expire=now --all");
    }

    fn land(
        &mut self,
        Branch { name, mut owns, .. }: Branch,
        is_last: bool,
        renumber: &mut impl FnMut(&mut Self),
    ) {
        let mut method = self.random.choice(METHODS).unwrap();
        if method == Method::CherryPick && self.random.u8(..4) == 0 {
            method = Method::SlowCherryPick;
        }
        self.used.push(method);
        self.git(&format!("checkout -q {name}"));
        if method == Method::RenumberFirst {
            renumber(self);
            method = self.random.choice([Method::Merge, Method::Squash]).unwrap();
        } else if method == Method::MergeMainIn {
            self.git("merge -q --no-edit main");
            if self.random.bool() {
                self.work(&mut owns);
            }
            if is_last {
                return;
            }
            method =
                self.random.choice([Method::MergeMainIn, Method::Merge, Method::Squash]).unwrap();
        } else if method == Method::Rebase {
            self.git("rebase -q main");
        }
        self.git("checkout -q main");
        match method {
            Method::Squash => {
                self.git(&format!("merge -q --squash {name}"));
                self.commit("Land a branch");
            }
            Method::CherryPick => {
                self.git(&format!("cherry-pick --keep-redundant-commits main..{name}"));
            }
            Method::SlowCherryPick => {
                for commit in self.repo.git(&format!("rev-list --reverse main..{name}")).lines() {
                    self.git(&format!("cherry-pick --keep-redundant-commits {commit}"));
                }
            }
            Method::Merge => self.git(&format!("merge -q --no-ff --no-edit {name}")),
            _ => self.git(&format!("merge -q --ff-only {name}")),
        }
        self.git(&format!("branch -q -D {name}"));
    }
}
