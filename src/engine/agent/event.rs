//! Decides whether an event can concern a board. Most writes are to code, and are turned away without starting git.

use std::path::{Path, PathBuf};

use super::protocol::{Input, Moment};
use super::table::any_has;
use crate::base::path::RepoPath;
use crate::formats::FORMATS;
use crate::model::snapshot::Interest;

/// A word in the names of the tools with which the plan tools' own servers write to a board.
pub fn server_words() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().filter_map(|format| format.server_name)
}

pub struct Event {
    pub moment: Moment,
    /// The folder from which to look for boards.
    pub folder: PathBuf,
    /// Whether that is not where the agent's commands run.
    pub is_elsewhere: bool,
    pub(super) command: String,
    /// `None` after a command, which may have written anything.
    pub(super) file: Option<PathBuf>,
    pub(super) session: String,
    /// The main agent has no name.
    pub(super) agent: String,
}

impl Event {
    pub fn of(input: &Input) -> Option<Self> {
        let (moment, tool, cwd) = (input.moment()?, &*input.tool_name, input.folder()?);
        let (file, command) = input.arguments();
        let is_writer = any_has(|agent| agent.writers, tool);
        let is_concerned = match moment {
            Moment::Start => true,
            Moment::AfterWrite => {
                is_writer
                    || any_has(|agent| agent.shells, tool)
                    || server_words().any(|word| tool.contains(word))
            }
            Moment::BeforeStop => input.may_be_held(),
        };
        if !is_concerned {
            return None;
        }
        let file = file.filter(|_| is_writer).map(|file| cwd.join(file));
        let root = |start: &Path| {
            start.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
        };
        let folder = match &file {
            Some(file) => {
                let own = root(file).filter(|root| may_be_on_board(file, root))?;
                // The file may be in another worktree, or in another project of this one.
                match project_of(file, &own) {
                    Some(project) => project.to_owned(),
                    None if root(&cwd).as_ref() == Some(&own) => cwd.clone(),
                    None => own,
                }
            }
            None => root(&cwd).map(|_| cwd.clone())?,
        };
        let (session, agent) = (input.session(), input.agent_id.clone().unwrap_or_default());
        Some(Self { moment, is_elsewhere: folder != cwd, command, folder, file, session, agent })
    }
}

/// The project of which this is a usual folder for a board.
fn project_above(folder: &Path) -> Option<&Path> {
    let usual =
        FORMATS.iter().flat_map(|format| format.usual_folders(&RepoPath::root(), &|_| None));
    let depths = usual
        .filter(|usual| folder.ends_with(usual.as_str()))
        .map(|usual| usual.with_ancestors().count());
    folder.ancestors().nth(depths.max()?)
}

/// The folder that holds the board around a file. A folder may only happen to have a board's name.
fn project_of<'a>(file: &'a Path, root: &Path) -> Option<&'a Path> {
    let folders = file.ancestors().skip(1).take_while(|folder| *folder != root);
    let named: Vec<_> = folders.filter(|folder| project_above(folder).is_some()).collect();
    project_above(named.iter().find(|folder| is_marked(folder)).or(named.last())?)
}

fn is_marked(folder: &Path) -> bool {
    FORMATS.iter().flat_map(|format| format.markers).any(|marker| folder.join(marker).exists())
}

/// Whether a folder above the file has a name or a file that marks a board.
fn may_be_on_board(file: &Path, root: &Path) -> bool {
    let path = file
        .strip_prefix(root)
        .ok()
        .and_then(|path| RepoPath::new(&path.to_string_lossy().replace('\\', "/")).ok())
        .unwrap_or_default();
    if FORMATS.iter().any(|format| {
        format.is_scattered() && (format.interest)(&RepoPath::root(), &path) == Interest::Content
    }) {
        return true;
    }
    let extension = file.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    if !matches!(extension.as_deref(), None | Some("md" | "markdown" | "yml" | "yaml" | "json")) {
        return false;
    }
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    folders.any(|folder| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_named =
            project_above(folder).is_some() || name.starts_with(|c: char| c.is_ascii_digit());
        (is_named && folder != root) || is_marked(folder)
    })
}
