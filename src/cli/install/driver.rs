//! Wires the merge driver up in this clone's own config and attributes.

use super::files::{Action, Effect};
use crate::base::error::{Context, Result};
use crate::base::path::RepoPath;
use crate::git::Repository;
use crate::transaction::write_atomically;

const KEY: &str = "merge.medic.driver";
const ATTRIBUTE: &str = " merge=medic";
/// A driver that cannot start would leave our side alone, looking merged.
const COMMAND: &str = "if command -v git-medic >/dev/null; then git-medic merge-driver %O %A %B %L %P; \
    else git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; fi";

pub fn set(repository: &Repository, boards: &[RepoPath], is_wanted: bool) -> Result<Vec<Effect>> {
    let file = repository.common_dir.join("info/attributes");
    let old = if file.exists() {
        std::fs::read_to_string(&file).cannot("read", &file)?
    } else {
        String::new()
    };
    let mut new: String = old
        .split_inclusive('\n')
        .filter(|line| is_wanted || !line.trim_end().ends_with(ATTRIBUTE))
        .collect();
    for folder in boards.iter().filter(|_| is_wanted) {
        let pattern =
            folder.as_str().replace(|c: char| c.is_whitespace() || "*[\\".contains(c), "?");
        let line = format!("/{pattern}/**/*.md{ATTRIBUTE}");
        if !new.lines().any(|known| known == line) {
            let gap = if new.is_empty() || new.ends_with('\n') { "" } else { "\n" };
            new += &format!("{gap}{line}\n");
        }
    }
    if new != old {
        write_atomically(&file, new.as_bytes())?;
    }
    let config = |args: &[&str]| repository.git.call(&["config", "--local"]).args(args);
    let is_changed = config(&[KEY]).answer()?.as_deref() != is_wanted.then_some(COMMAND);
    if is_changed {
        config(&if is_wanted { [KEY, COMMAND] } else { ["--unset", KEY] }).run()?;
    }
    let effect = |(path, is_changed)| match (is_changed, is_wanted) {
        (false, false) => None,
        (false, true) => Some(Effect { path, action: Action::Unchanged }),
        (true, _) => Some(Effect { path, action: Action::Edited }),
    };
    Ok([(file, new != old), (repository.common_dir.join("config"), is_changed)]
        .into_iter()
        .filter_map(effect)
        .collect())
}
