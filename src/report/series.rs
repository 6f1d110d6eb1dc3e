//! Patches, their diffs and applied runs as text.

use super::json::Published;
use super::{Page, Role};
use crate::base::words::count;
use crate::engine::Delivery;
use crate::model::renumbering::{Leftover, Renumbered};
use crate::series::diff::{self, Role as DiffRole};
use crate::series::{Patch, Series};
use crate::transaction::{Id, Manifest};

/// `2 patches, 5 files`
pub fn size(series: &Series) -> String {
    format!(
        "{}, {}",
        count(series.patches.len(), "patch"),
        count(series.net_changes().len(), "file")
    )
}

/// The patches with their diffs, under what became of them.
pub fn delivery(page: &mut Page, Delivery { series, proposal, run }: &Delivery, if_empty: &str) {
    if series.is_empty() {
        if !if_empty.is_empty() {
            page.line(Role::Plain, if_empty);
        }
        return;
    }
    let title = match (proposal, run) {
        (Some(id), _) => format!("Proposal {id}"),
        (_, Some(_)) => "Repair".into(),
        _ => "Dry run".into(),
    };
    patch_list(page, &title, series);
    diffs(page, series);
    if let Some(run) = run {
        applied(page, run);
    }
}

pub fn patch_list(page: &mut Page, title: &str, series: &Series) {
    page.gap();
    page.line(Role::Strong, format!("{title}: {}", size(series)));
    let width = series.patches.iter().map(|patch| patch.rule.len()).max().unwrap_or_default();
    for (patch, n) in series.patches.iter().zip(1..) {
        page.put(Role::Faint, format!("{n:>3} "))
            .put(Role::Aside, format!("{:width$}  ", patch.rule))
            .put(Role::Plain, &patch.subject);
        page.line(
            Role::Faint,
            format!(" ({})", count(patch.changes.len() - patch.moves.len(), "file")),
        );
    }
    leftovers(page, series);
}

/// The lines that go on naming a path which moves. Those that a program may read come first.
pub fn leftovers_in_order(series: &Series) -> Vec<&Leftover> {
    let mut all: Vec<_> = series.leftovers().collect();
    all.sort_by_key(|one| (one.place.path.is_markdown(), &one.place));
    all.dedup();
    all
}

pub fn leftovers(page: &mut Page, series: &Series) {
    const LISTED: usize = 20;
    let all = leftovers_in_order(series);
    if all.is_empty() {
        return;
    }
    page.gap();
    page.line(
        Role::Caution,
        format!("Not rewritten: {} with a path that moves", count(all.len(), "line")),
    );
    for Leftover { place, text, .. } in all.iter().take(LISTED) {
        page.put(Role::Aside, format!("  {place}: ")).line(Role::Plain, text);
    }
    if let Some(more @ 1..) = all.len().checked_sub(LISTED) {
        page.line(Role::Faint, format!("  and {more} more; `--json` lists them all"));
    }
    if let Some(command) = &series.rewrite_command {
        page.line(Role::Plain, "To rewrite them too:");
        page.line(Role::Strong, format!("  {command}"));
    }
}

pub fn diffs(page: &mut Page, series: &Series) {
    (0..series.patches.len()).for_each(|n| numbered_diff(page, series, n));
}

pub fn numbered_diff(page: &mut Page, series: &Series, n: usize) {
    let Some(patch) = series.patches.get(n) else { return };
    page.gap();
    page.line(Role::Caution, format!("[{}/{}] {}", n + 1, series.patches.len(), patch.subject));
    for line in patch.renumbered.iter().flat_map(Renumbered::lines) {
        page.line(Role::Plain, format!("  {line}"));
    }
    diff(page, patch);
}

pub fn diff(page: &mut Page, patch: &Patch) {
    if !page.shows_diffs {
        return stat(page, patch);
    }
    for (role, line) in diff::lines(patch) {
        let role = match role {
            DiffRole::Header => Role::Strong,
            DiffRole::Hunk => Role::Aside,
            DiffRole::Context => Role::Plain,
            DiffRole::Removed => Role::Bad,
            DiffRole::Added => Role::Good,
        };
        // A person cannot see the mark, and `git apply` needs it as it is.
        let line = if page.is_coloured { line.replace('\u{feff}', "<BOM>") } else { line };
        match line.strip_suffix('\r') {
            Some(line) => page.put(role, line).end_with_return(),
            None => page.line(role, line),
        }
    }
}

fn stat(page: &mut Page, patch: &Patch) {
    const LISTED: usize = 10;
    for change in patch.changes.iter().take(LISTED) {
        let sign = match (&change.before, &change.after) {
            (None, _) => 'A',
            (_, None) => 'D',
            _ => 'M',
        };
        page.line(Role::Plain, format!("  {sign} {}", change.path));
    }
    if let Some(more @ 1..) = patch.changes.len().checked_sub(LISTED) {
        page.line(Role::Faint, format!("  and {more} more"));
    }
}

/// What a run did, right after it.
pub fn applied(page: &mut Page, run: &Manifest) {
    let title = match &run.undoes {
        Some(undone) => format!("Undid run {undone} in run {}", run.id),
        None => format!("Applied run {}", run.id),
    };
    page.gap();
    page.put(Role::Good, title).line(Role::Plain, format!(": {}", effect(run)));
    patches(page, run);
    if run.undoes.is_none() {
        page.line(Role::Faint, "  `git medic undo` takes it back.");
    }
}

pub fn published(page: &mut Page, published: &Published<'_>) {
    page.gap();
    let places = [("Branch", &published.branch), ("Remote", &published.remote)].into_iter();
    let places = places
        .filter_map(|(noun, moved)| moved.as_ref().map(|moved| (noun, moved.name, moved.action)));
    for (noun, name, action) in places.chain(
        published.pull_request.iter().map(|request| ("Pull request", request.url, request.action)),
    ) {
        page.put(Role::Plain, format!("{noun} {name}: ")).line(Role::Good, action.name());
    }
    published
        .files
        .iter()
        .for_each(|file| page.line(Role::Plain, format!("Wrote {}", file.display())));
}

pub fn log_entry(page: &mut Page, run: &Manifest, undone_by: Option<&Id>) {
    page.gap();
    page.put(Role::Caution, format!("run {}", run.id));
    page.put(Role::Plain, format!("  {}  {}", run.time.format("%F %T UTC"), effect(run)));
    page.put(
        Role::Faint,
        if run.worktree == "main" { String::new() } else { format!(" (in {})", run.worktree) },
    );
    page.line(Role::Bad, undone_by.map(|undo| format!(" (undone by {undo})")).unwrap_or_default());
    patches(page, run);
}

/// The manifest's files, each with the start of its SHA-256 before and after.
pub fn files(page: &mut Page, run: &Manifest) {
    for file in &run.files {
        let [before, after] = [&file.before, &file.after]
            .map(|side| side.as_ref().map_or("-".repeat(8), |digest| digest.short(8)));
        page.put(Role::Faint, format!("    {before} {after} "))
            .line(Role::Plain, file.path.as_str());
    }
}

fn effect(run: &Manifest) -> String {
    let (commits, files) = (run.commits().count(), count(run.files.len(), "file"));
    match run.uncommitted.len() {
        0 => format!("{files} in {}", count(commits, "commit")),
        _ if commits == 0 => format!("{files} in the worktree, not committed"),
        n => format!(
            "{files} in {}; {n} that git does not track changed in the worktree alone",
            count(commits, "commit")
        ),
    }
}

fn patches(page: &mut Page, run: &Manifest) {
    for patch in &run.patches {
        let commit = patch
            .commit
            .as_ref()
            .map(|commit| commit.chars().take(7).chain([' ']).collect::<String>());
        page.put(Role::Caution, format!("  {}", commit.unwrap_or_default()))
            .put(Role::Plain, &patch.subject);
        page.line(Role::Faint, format!(" ({})", patch.rule));
    }
}
