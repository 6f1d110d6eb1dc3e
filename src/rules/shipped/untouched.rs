//! Finds the checklists in which no box is ticked, though their code has come since.

use std::collections::HashSet;

use super::checklists::{List, own_file, paths};
use super::main_line::MainLine;
use crate::base::words::quote;
use crate::model::Item;
use crate::model::finding::Fault;
use crate::model::history::Unknown;
use crate::rules::Context;

/// Fewer new files than this may be another feature's doing.
const MIN_FILES_MADE: usize = 2;
/// The code is looked for in this many commits after the list's.
const MAX_COMMITS: usize = 50;

fn with_path<'a>(list: &List<'a>) -> Vec<&'a Item> {
    list.tasks.values().copied().filter(|task| paths(task).next().is_some()).collect()
}

/// The functions that a task names, as in `rotate()`. Its file must have them.
fn code_names(task: &Item) -> impl Iterator<Item = &str> {
    let mut parts: Vec<_> = task.source().unwrap_or_default().split("()").collect();
    parts.pop();
    let names = parts
        .into_iter()
        .filter_map(|before| before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.filter(|name| !name.is_empty())
}

/// Whether no box is ticked, and most of the files that the tasks name are there.
pub fn may_have_shipped(context: &Context<'_>, list: &List<'_>) -> bool {
    if list.open.len() < list.tasks.len() {
        return false;
    }
    let tasks = with_path(list);
    let present = tasks.iter().filter(|task| list.has_file(context, task)).count();
    present >= MIN_FILES_MADE && present * 2 >= tasks.len()
}

/// The fault for the tasks whose files came with the list, or with later commits of its own.
pub fn shipped(
    Context { board, env }: &Context<'_>,
    main: &MainLine<'_>,
    list: &List<'_>,
) -> Result<Option<Fault>, Unknown> {
    let (tasks, commits) = (with_path(list), &main.log.commits);
    let Some(task) = tasks.first() else { return Ok(None) };
    let Some(born) =
        main.log.files.revisions(task.path.as_str()).first().map(|change| change.commit)
    else {
        return Ok(None);
    };
    let later = commits
        .iter()
        .skip(born.0)
        .filter(|(other, commit)| commit.parents.len() == 1 && commits.leads_to(born, *other));
    let mut candidates: Vec<_> = later.map(|(commit, _)| commit).take(MAX_COMMITS).collect();
    // A first commit adds every file.
    candidates.extend(Some(main.arrival(born)).filter(|merge| commits[*merge].parents.len() > 1));
    let changes = main.changes(candidates.iter().copied())?;

    let (mut shipped, mut evidence) = (HashSet::new(), None);
    for commit in candidates {
        let files = changes.get(&commits[commit].id).map_or(&[][..], Vec::as_slice);
        let own: Vec<_> =
            tasks.iter().filter_map(|task| Some((task, own_file(task, files)?))).collect();
        let made: HashSet<_> =
            own.iter().filter(|(_, file)| file.is_new).map(|(_, file)| &file.path).collect();
        let subject = commits[commit].message.lines().next().unwrap_or_default();
        let came_with_list =
            [born, main.arrival(born)].contains(&commit) && own.len() * 2 >= tasks.len();
        let is_its_own = came_with_list
            || made.len() >= MIN_FILES_MADE
            || (!own.is_empty() && list.is_named(*board, subject));
        if is_its_own && main.ships_code(commit, &changes) {
            for (task, file) in own {
                if code_names(task).all(|name| env.code.contains(&file.path, name)) {
                    shipped.insert(&task.id);
                }
            }
            evidence = evidence.or(Some((commit, subject)));
        }
    }
    let Some((commit, subject)) = evidence else { return Ok(None) };
    // A box that was ticked in between has been opened on purpose.
    let versions = list.versions(main, commit).unwrap_or_default();
    let is_unchanged = |task: &Item| {
        versions.iter().skip(1).all(|version| version.source().contains(list.text(task)))
    };
    let tasks: Vec<_> =
        tasks.into_iter().filter(|task| shipped.contains(&task.id) && is_unchanged(task)).collect();
    let evidence = format!(
        "{}: {}, which has their files, while none of the {} is ticked",
        commits[commit].short_id(),
        quote(subject),
        list.tasks.len()
    );
    Ok(list.fault(&tasks, "untouched", &evidence))
}
