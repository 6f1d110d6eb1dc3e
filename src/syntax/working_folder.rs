//! Follows `cd` and its like through a script, a workflow or a page of instructions.

use std::sync::LazyLock;

use regex::{Match, Regex};

use super::markdown::{self, Line};
use super::path_starts::is_this_repository;

/// A command that changes the folder, and its argument.
static CHANGE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let command =
        r"(?:cd|pushd|Set-Location|WORKDIR|working-directory:|-C)[ \t]|chdir\(|cwd ?[=:]|popd\b";
    Regex::new(&format!(r"(?:^|[^\w/-])({command})([^;&|>`#]*)")).ok()
});

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Folder {
    #[default]
    Root,
    /// It may be a submodule or a clone.
    Below,
    Outside,
}

/// The offsets at which the working folder changes, in order.
pub fn changes(source: &str, is_markdown: bool) -> Vec<(usize, Folder)> {
    let mut script = Script { is_markdown, ..Script::default() };
    for line in markdown::lines(source, 0) {
        script.begin(line);
        for found in CHANGE.iter().flat_map(|pattern| pattern.captures_iter(line.text)) {
            if let Some((command, argument)) = found.get(1).zip(found.get(2)) {
                script.run(line, command, argument);
            }
        }
        script.previous = line.text.trim();
    }
    script.changes
}

#[derive(Default)]
struct Script<'a> {
    changes: Vec<(usize, Folder)>,
    /// The folder for the rest of this line, and the one in which the next begins.
    now: Folder,
    lasting: Folder,
    /// Those to which `popd` and `cd -` return.
    left: Vec<Folder>,
    /// Of the line that made the lasting change.
    indent: usize,
    /// Where the present item of a list began.
    item: usize,
    /// Where the present statement began, whose arguments may take several lines.
    statement: usize,
    previous: &'a str,
    is_fenced: bool,
    is_markdown: bool,
    /// Whether the section's last block of code ended outside the repository.
    is_away: bool,
}

impl Script<'_> {
    /// A change lasts to the end of its block. One that leaves the repository goes on in the
    /// section's later blocks of code.
    fn begin(&mut self, line: Line<'_>) {
        let text = line.text.trim();
        if ["fi", "else", "done", "esac", "}"].contains(&text) {
            self.indent = self.indent.min(line.indent());
        }
        if text.starts_with("```") || text.starts_with("~~~") {
            self.is_fenced = !self.is_fenced;
            self.is_away = self.lasting == Folder::Outside || (self.is_away && self.is_fenced);
            self.start_block(if self.is_away && self.is_fenced {
                Folder::Outside
            } else {
                Folder::Root
            });
        } else if !line.is_blank() && line.indent() < self.indent {
            self.start_block(Folder::Root);
        } else if self.is_prose() && line.heading().is_some() {
            self.is_away = false;
            self.start_block(Folder::Root);
        } else if self.is_prose() && line.is_blank() && self.lasting == Folder::Below {
            self.start_block(Folder::Root);
        }
        if !self.previous.ends_with([',', '(', '{', '[']) {
            self.statement = line.start;
        }
        // A here-document need not be indented.
        if text.contains("<<") && self.lasting == Folder::Outside {
            self.indent = 0;
        }
        if text.starts_with("- ") {
            self.item = line.start;
        }
        let is_sentence =
            self.is_prose() && self.previous.contains('`') && !self.previous.starts_with("```");
        let wraps =
            is_sentence && !line.is_blank() && line.list_item().is_none() && !text.starts_with('|');
        let goes_on = wraps || self.previous.ends_with('\\');
        // A Dockerfile copies from the repository, wherever it works.
        let is_copy = text.starts_with("COPY ") || text.starts_with("ADD ");
        let folder = if is_copy { Folder::Root } else { self.lasting };
        if !goes_on && self.now != folder {
            self.enter(line.start, folder);
        }
    }

    fn is_prose(&self) -> bool {
        self.is_markdown && !self.is_fenced
    }

    fn start_block(&mut self, folder: Folder) {
        (self.lasting, self.indent) = (folder, 0);
        self.left.clear();
    }

    fn run(&mut self, line: Line<'_>, command: Match<'_>, argument: Match<'_>) {
        let target = argument.as_str().trim();
        match command.as_str().trim() {
            "-C" => self.option(line.start + argument.start(), argument.as_str()),
            "working-directory:" => self.step_setting(line, command.start(), target),
            name if name.starts_with("cwd") => self.call_setting(target),
            _ => self.change(line, command, argument),
        }
    }

    /// `git -C DIR` holds for the rest of its command. `grep -C 3` names no folder.
    fn option(&mut self, start: usize, arguments: &str) {
        let (target, rest) = arguments.trim_start().split_once(' ').unwrap_or_default();
        let (end, old) = (start + arguments.len(), self.now);
        if !target.is_empty() && target.parse::<u32>().is_err() {
            self.enter(end - rest.len(), old.changed_to(target));
            self.enter(end, old);
        }
    }

    /// It holds for its whole step, or as a default for all that follow.
    fn step_setting(&mut self, line: Line<'_>, column: usize, target: &str) {
        let (new, is_default) = (self.now.changed_to(target), self.previous == "run:");
        let is_in_step = !is_default && self.item > 0 && new != Folder::Root;
        self.enter(if is_in_step { self.item } else { line.end() }, new);
        (self.lasting, self.indent) = (new, if is_default { 0 } else { column });
    }

    /// It holds for its whole call.
    fn call_setting(&mut self, arguments: &str) {
        let target = arguments.split(',').next().unwrap_or_default();
        let is_root = !target.starts_with(['"', '\'']) && is_this_repository(target);
        let new = self.now.changed_to(target);
        if !is_root && new != Folder::Root {
            self.enter(self.statement, new);
        }
    }

    fn change(&mut self, line: Line<'_>, command: Match<'_>, argument: Match<'_>) {
        let start = line.text.floor_char_boundary(command.start().saturating_sub(200));
        let (before, after) = (&line.text[start..command.start()], &line.text[argument.end()..]);
        let (target, end, old) = (argument.as_str().trim(), line.start + argument.end(), self.now);
        let new = if command.as_str() == "popd" || target == "-" {
            self.left.pop().unwrap_or_default()
        } else {
            self.left.push(old);
            old.changed_to(target)
        };
        self.enter(end, new);
        // As in "1. `cd ../other`", which the next step builds on.
        let is_step = new == Folder::Outside && before.ends_with('`') && after.starts_with('`');
        // Each line of a makefile's recipe has a shell of its own.
        let is_recipe = new == Folder::Below && before == "\t" && after.starts_with("&&");
        let is_statement = is_statement(before, &line.text[command.end()..]) && !is_recipe;
        if is_statement || (is_step && self.is_prose()) {
            (self.lasting, self.indent) = (new, line.indent());
        } else if let Some(length) =
            after.find('`').filter(|length| new == Folder::Below && *length > 0)
        {
            self.enter(end + length, old);
        }
    }

    fn enter(&mut self, at: usize, folder: Folder) {
        self.changes.truncate(self.changes.partition_point(|(from, _)| *from <= at));
        self.changes.push((at, folder));
        self.now = folder;
    }
}

/// In a subshell, a string or a sentence, a change ends with its line.
fn is_statement(before: &str, after: &str) -> bool {
    let count = |c| before.matches(c).count();
    let is_in_subshell = count('(') > count(')') && after.contains(')');
    if is_in_subshell || count('"') % 2 == 1 || count('`') % 2 == 1 {
        return false;
    }
    let before = before.trim_end();
    let openings = ["&&", "||", ";", "$", ">", ".", "{", "(", "-", "then", "do", "else", "if", "!"];
    before.is_empty() || openings.iter().any(|word| before.ends_with(word))
}

impl Folder {
    fn changed_to(self, target: &str) -> Self {
        let target = target.trim_matches(['"', '\'', ')', ' ']);
        let is_plain =
            !target.starts_with(['/', '~']) && !target.contains(['$', '%', '<', ':', '(']);
        let climbs = target.matches("..").count();
        match self {
            Self::Outside if target.contains("--show-toplevel") => Self::Outside,
            _ if !is_plain && is_this_repository(target) => Self::Root,
            _ if !is_plain => Self::Outside,
            Self::Outside => Self::Outside,
            _ if !target.contains(char::is_alphanumeric) => Self::Root,
            _ if climbs > usize::from(self == Self::Below) => Self::Outside,
            _ => Self::Below,
        }
    }
}
