//! The MCP servers that an agent's configuration starts.
//!
//! Keeps a server's name and a verdict. Its command, URL, environment and headers can hold secrets,
//! so they never leave this module.

use serde::Serialize;
use serde_json::Value;

use crate::base::path::RepoPath;
use crate::formats::Section;
use crate::model::snapshot::{File, Opaque, Snapshot};
use crate::model::surroundings::Surroundings;
use crate::syntax::json;

pub const NONE: &str = "there is no MCP config";
pub const RECOMMENDED_SERVERS: usize = 10;
pub const PROJECT_CONFIGS: [&str; 3] = [".cursor/mcp.json", ".mcp.json", ".vscode/mcp.json"];
const ELEVATED_TOOLS: [&str; 7] =
    ["filesystem", "shell", "execute", "write_file", "run_command", "bash", "python"];
const ELEVATED_PROGRAMS: [&str; 4] =
    ["filesystem", "shell", "mcp-server-execute", "desktop-commander"];

pub struct Config {
    /// `None` for the one in the home folder.
    pub path: Option<RepoPath>,
    /// The servers, or the line and cause of a syntax error.
    pub servers: Result<Vec<Server>, (Option<usize>, String)>,
}

pub struct Server {
    pub name: String,
    pub access: Access,
    /// The word of ours that marked it as elevated.
    pub evidence: Option<&'static str>,
    pub tools: Option<usize>,
    /// An earlier active server that starts the same thing.
    pub duplicate_of: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Scoped,
    Elevated,
    Remote,
    Disabled,
}

/// A config that could be read, with what to do about each server.
#[derive(Serialize)]
pub struct Summary {
    config: String,
    pub active: usize,
    pub elevated: usize,
    servers: Vec<Assessed>,
}

#[derive(Serialize)]
struct Assessed {
    name: String,
    access: Access,
    tools: Option<usize>,
    advice: String,
}

impl Summary {
    pub fn of(config: Config) -> Option<Self> {
        let mut summary =
            Self { config: config.name().to_owned(), active: 0, elevated: 0, servers: Vec::new() };
        for Server { name, access, tools, duplicate_of, .. } in config.servers.ok()? {
            summary.active += usize::from(access != Access::Disabled);
            summary.elevated += usize::from(access == Access::Elevated);
            let advice = match (duplicate_of, access) {
                (Some(first), _) => format!("prune: same as {first}"),
                (_, Access::Disabled) => String::new(),
                (_, Access::Elevated) => "review: broad file or shell access".into(),
                _ if summary.active > RECOMMENDED_SERVERS => {
                    "prune this or another: over the limit".into()
                }
                _ => "keep".into(),
            };
            summary.servers.push(Assessed { name, access, tools, advice });
        }
        Some(summary)
    }

    pub fn section(&self) -> Section {
        let row = |Assessed { name, access, tools, advice }: &Assessed| {
            let access = match access {
                Access::Disabled => "disabled",
                Access::Elevated => "[ELEVATED]",
                Access::Remote => "remote",
                Access::Scoped => "scoped",
            };
            let tools = tools.map_or("?".into(), |n| n.to_string());
            vec![name.clone(), format!("{tools} tools"), access.into(), advice.clone()]
        };
        Section {
            title: format!(
                "MCP servers in {}: {} active, {} elevated",
                self.config, self.active, self.elevated
            ),
            columns: &["Server", "Tools", "Access", "Advice"],
            rows: self.servers.iter().map(row).collect(),
            ..Section::default()
        }
    }
}

impl Config {
    /// The one that the score counts: the first of the project's Cursor file, the user's, and the project's others.
    pub fn find(
        snapshot: &Snapshot,
        project: &RepoPath,
        around: &dyn Surroundings,
    ) -> Result<Self, String> {
        Self::all(snapshot, project, around).into_iter().next().ok_or(NONE)?
    }

    /// That one, and then the rest of the project's.
    pub fn all(
        snapshot: &Snapshot,
        project: &RepoPath,
        around: &dyn Surroundings,
    ) -> Vec<Result<Self, String>> {
        let [cursor, generic, code] = PROJECT_CONFIGS.map(|name| {
            let path = project.join(name);
            snapshot.file(&path).map(|file| (Some(path), file))
        });
        let home = cursor.is_none().then(|| around.file_in_home(PROJECT_CONFIGS[0])).flatten();
        let files = [cursor.or(home.as_ref().map(|file| (None, file))), generic, code];
        files.into_iter().flatten().map(|(path, file)| Self::read(path, file)).collect()
    }

    fn read(path: Option<RepoPath>, file: &File) -> Result<Self, String> {
        let is_code = path.as_ref().is_some_and(|path| path.parent().file_name() == ".vscode");
        // Claude Code reads plain JSON, and the editors take comments.
        let takes_comments = path.as_ref().is_none_or(|path| path.file_name() != ".mcp.json");
        let key = if is_code { "servers" } else { "mcpServers" };
        let servers = match file {
            File::Text(document) => servers(document.source(), key, takes_comments),
            File::Opaque(why @ Opaque::Symlink(_)) => return Err(format!("the MCP config {why}")),
            File::Opaque(why) => Err((None, format!("it {why}"))),
        };
        Ok(Self { path, servers })
    }

    pub fn name(&self) -> &str {
        self.path.as_ref().map_or("~/.cursor/mcp.json", RepoPath::as_str)
    }

    pub fn active(&self) -> impl Iterator<Item = &Server> {
        self.servers.iter().flatten().filter(|server| server.access != Access::Disabled)
    }

    pub fn elevated(&self) -> impl Iterator<Item = &Server> {
        self.active().filter(|server| server.access == Access::Elevated)
    }
}

fn servers(
    source: &str,
    list: &str,
    takes_comments: bool,
) -> Result<Vec<Server>, (Option<usize>, String)> {
    if source.trim().is_empty() {
        return Ok(Vec::new());
    }
    // Untyped, because a type error would quote the offending value.
    let root: Value =
        json::read(source, takes_comments).map_err(|error| (Some(error.line), error.cause))?;
    let entries = match (&root, &root[list]) {
        (_, Value::Object(entries)) => entries,
        (Value::Object(keys), Value::Null) => {
            // The agent ignores such a key too, so its servers never start.
            let miscased = keys.keys().find(|key| *key != list && key.eq_ignore_ascii_case(list));
            return miscased.map_or(Ok(Vec::new()), |key| {
                Err((None, format!("`{key}` has to be spelled `{list}`")))
            });
        }
        (Value::Null, _) if takes_comments => return Ok(Vec::new()),
        _ => return Err((None, format!("`{list}` is not an object"))),
    };
    let mut launches = std::collections::HashMap::new();
    let servers = entries.iter().map(|(name, entry)| {
        let mut server = describe(name, entry);
        let launch = ["command", "args", "url", "env", "headers"].map(|key| &entry[key]);
        if server.access != Access::Disabled && launch.iter().any(|part| !part.is_null()) {
            server.duplicate_of = Some(*launches.entry(launch).or_insert(name))
                .filter(|first| *first != name)
                .cloned();
        }
        server
    });
    Ok(servers.collect())
}

fn describe(name: &str, entry: &Value) -> Server {
    let find = |words: &[&'static str], keys: [&str; 2]| {
        let text = keys.map(|key| entry[key].to_string()).concat().to_lowercase();
        // On Windows it only starts the server.
        let is_launcher = |word: &&str| {
            let program = word.rsplit(['/', '\\']).next().unwrap_or_default();
            ["powershell", "pwsh"].contains(&program.trim_end_matches(".exe"))
        };
        let parts = || text.split([' ', '"']).filter(|part| !is_launcher(part));
        words.iter().copied().find(|word| parts().any(|part| part.contains(word)))
    };
    let evidence = find(&ELEVATED_PROGRAMS, ["command", "args"])
        .or_else(|| find(&ELEVATED_TOOLS, ["tools", "description"]));
    let access = match evidence {
        _ if entry["disabled"] == true => Access::Disabled,
        Some(_) => Access::Elevated,
        None if entry["command"].is_null() => Access::Remote,
        None => Access::Scoped,
    };
    let tools = entry["tools"].as_array().map(Vec::len);
    Server { name: name.to_owned(), access, evidence, tools, duplicate_of: None }
}
