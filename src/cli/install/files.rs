//! Puts hooks, man pages and completions in place, and takes them away again.
//!
//! A hook that is not exactly ours is never replaced or removed.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use serde::Serialize;

use crate::base::error::{Context, Error, Result};
use crate::git::Repository;
use crate::transaction::write_atomically;

static HOOKS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/hooks");
static MAN_PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/man");
const PATH_LINE: &str = "export PATH=\"$PATH\":";

pub struct Item {
    pub path: PathBuf,
    pub content: String,
    /// For a hook, its name.
    pub hook: Option<String>,
}

#[derive(Serialize)]
pub struct Effect {
    pub path: PathBuf,
    pub action: Action,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Installed,
    Removed,
    /// A file that holds other things too.
    Edited,
    Unchanged,
    /// Someone else's hook, which uninstalling leaves.
    Kept,
}

pub fn hook(repository: &Repository, name: &str, program_folder: &Path) -> Item {
    let mut content =
        HOOKS.get_file(name).and_then(|file| file.contents_utf8()).unwrap_or_default().to_owned();
    if name == "pre-receive" {
        // A server starts hooks with a short PATH. A client's hooks may be tracked, so get no path.
        let quoted = program_folder.display().to_string().replace('\'', r"'\''");
        // Git's shell on Windows would split `C:\bin` at its colon.
        let folder = match cfg!(windows) {
            true => format!("\"$(cygpath -u '{quoted}')\""),
            false => format!("'{quoted}'"),
        };
        content = content.replace("\nexec ", &format!("\n{PATH_LINE}{folder}\nexec "));
    }
    Item { path: repository.hooks_dir.join(name), content, hook: Some(name.to_owned()) }
}

/// `man` looks in `share/man` beside each `bin` on the PATH.
pub fn man_pages(prefix: &Path) -> impl Iterator<Item = Item> {
    MAN_PAGES.files().map(|page| Item {
        path: prefix.join("share/man/man1").join(page.path()),
        content: String::from_utf8_lossy(page.contents()).into_owned(),
        hook: None,
    })
}

impl Item {
    fn exists(&self) -> bool {
        self.path.symlink_metadata().is_ok()
    }

    fn is_someone_elses(&self) -> bool {
        let script = |text: &str| {
            text.lines()
                .filter(|line| !line.starts_with(PATH_LINE) && !line.starts_with('#'))
                .collect::<Vec<_>>()
                .join("\n")
        };
        let is_ours = || {
            !self.path.is_symlink()
                && fs::read_to_string(&self.path)
                    .is_ok_and(|old| script(&old) == script(&self.content))
        };
        self.hook.is_some() && self.exists() && !is_ours()
    }

    fn write(&self) -> Result<Action> {
        let is_current = fs::read(&self.path).is_ok_and(|old| old == self.content.as_bytes());
        if !is_current {
            let hint = "`--prefix DIR` installs man pages elsewhere, such as in ~/.local";
            write_atomically(&self.path, self.content.as_bytes())
                .map_err(|error| if self.hook.is_none() { error.hint(hint) } else { error })?;
        }
        #[cfg(unix)]
        if self.hook.is_some() {
            fs::set_permissions(&self.path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .cannot("write", &self.path)?;
        }
        Ok(if is_current { Action::Unchanged } else { Action::Installed })
    }
}

/// What runs our hook from someone else's script.
pub fn call_line(name: &str) -> String {
    let call = format!("git medic hook {name} \"$@\"");
    // The push hooks read their input, and so may the rest of the script.
    if name.ends_with("-commit") {
        format!("{call} || exit")
    } else {
        format!("f=$(mktemp); cat >\"$f\"; exec <\"$f\" 3<\"$f\"; rm \"$f\"; {call} <&3 || exit")
    }
}

/// Writes nothing if any hook is in the way.
pub fn install(items: &[Item]) -> Result<Vec<Effect>> {
    if let Some(Item { path, hook: Some(name), .. }) =
        items.iter().find(|item| item.is_someone_elses())
    {
        let line = call_line(name);
        return Err(Error::refused(format!("there is another hook at {}", path.display()))
            .hint(format!("make this its first command: {line}"))
            .hint("`--man` and `--completions SHELL` install the rest without a hook"));
    }
    items.iter().map(|item| Ok(Effect { path: item.path.clone(), action: item.write()? })).collect()
}

pub fn uninstall(items: &[Item]) -> Result<Vec<Effect>> {
    let remove = |item: &Item| {
        let action = if item.is_someone_elses() {
            Action::Kept
        } else {
            fs::remove_file(&item.path).map(|()| Action::Removed).cannot("remove", &item.path)?
        };
        Ok(Effect { path: item.path.clone(), action })
    };
    items.iter().filter(|item| item.exists()).map(remove).collect()
}
