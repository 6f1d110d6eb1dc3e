//! Completion scripts, named and placed so that git's own completion finds them for `git medic`.
//!
//! It never edits a shell's start-up file.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, ValueEnum};

use super::files::Item;
use crate::base::error::{Error, Result};
use crate::cli::args::Cli;

/// Git's bash completion calls this function, with the words of the whole git command line.
const BASH_BRIDGE: &str = r#"
_git_medic() {
    local at=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-medic "${words[@]:at+1}") COMP_CWORD=$((cword - at))
    _git_medic_words git-medic "$cur" "$prev"
    COMPREPLY=("${COMPREPLY[@]/%/ }")
}
"#;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Shell {
    Bash,
    Fish,
    Zsh,
}

impl Shell {
    /// The user's login shell, if it is one of these.
    pub fn of_user() -> Option<Self> {
        Self::from_str(Path::new(&std::env::var_os("SHELL")?).file_name()?.to_str()?, false).ok()
    }

    pub fn place_in_share(self) -> &'static str {
        match self {
            Self::Bash => "bash-completion/completions/git-medic",
            Self::Fish => "fish/vendor_completions.d/git-medic.fish",
            Self::Zsh => "zsh/site-functions/_git-medic",
        }
    }

    pub fn script(self) -> String {
        let (generator, name) = match self {
            // For bash, clap_complete mangles a name with a hyphen in two ways that do not match.
            Self::Bash => (clap_complete::Shell::Bash, "medic"),
            Self::Fish => (clap_complete::Shell::Fish, "git-medic"),
            Self::Zsh => (clap_complete::Shell::Zsh, "git-medic"),
        };
        let mut bytes = Vec::new();
        clap_complete::generate(generator, &mut Cli::command(), name, &mut bytes);
        let script = String::from_utf8_lossy(&bytes).into_owned();
        if self != Self::Bash {
            return script;
        }
        script.replace("_medic", "_git_medic_words").replace(" default medic", " default git-medic")
            + BASH_BRIDGE
    }
}

pub fn item(shell: Shell) -> Result<Item> {
    let path = match shell {
        Shell::Fish => base("XDG_CONFIG_HOME", ".config")?.join("fish/completions/git-medic.fish"),
        _ => base("XDG_DATA_HOME", ".local/share")?.join(shell.place_in_share()),
    };
    Ok(Item { path, content: shell.script(), hook: None })
}

fn base(variable: &str, below_home: &str) -> Result<PathBuf> {
    let set = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    set.or_else(|| Some(std::env::home_dir()?.join(below_home)))
        .ok_or_else(|| Error::system(format!("neither {variable} nor HOME is set")))
}
