//! `.gitmedic-accepted`: a line for the version, and a line of JSON for each accepted finding.
//!
//! Lines stand alone and may repeat, so that git's union merge is always right.

use serde::{Deserialize, Serialize};

use crate::base::path::RepoPath;
use crate::model::Location;
use crate::model::finding::Fault;
use crate::model::signature::Signature;
use crate::model::snapshot::File;
use crate::syntax::Text;

pub const NAME: &str = ".gitmedic-accepted";
const VERSION: u32 = 1;

pub fn path() -> RepoPath {
    RepoPath::root().join(NAME)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    version: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Acceptance {
    #[serde(flatten)]
    pub signature: Signature,
    /// For people: the item or the file. It is left out where git ignores that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub reason: String,
}

#[derive(Default)]
pub struct AcceptFile {
    /// `None` where there is no such file.
    pub text: Option<Text>,
    /// Each once, with its line.
    pub entries: Vec<(String, Acceptance)>,
}

impl AcceptFile {
    pub fn read(file: Option<&File>) -> Result<Self, Box<Fault>> {
        let damage = |line, cause: String| {
            Box::new(Fault::new(
                Location::line(&path(), line),
                format!("{cause}, so no finding is accepted"),
            ))
        };
        let document = match file {
            None => return Ok(Self::default()),
            Some(File::Opaque(why)) => return Err(damage(1, format!("the file {why}"))),
            Some(File::Text(document)) => document,
        };
        if let Some(line) = document.conflict_line() {
            return Err(damage(
                line,
                "the file has conflict markers; keep the lines of both sides. It is damaged".into(),
            ));
        }
        let (mut entries, mut has_version) = (Vec::new(), false);
        for (line, number) in document.source().split('\n').map(str::trim).zip(1..) {
            if line.is_empty() {
                continue;
            }
            match serde_json::from_str(line) {
                Ok(Header { version: VERSION }) => has_version = true,
                Ok(Header { version }) => {
                    return Err(damage(
                        number,
                        format!("version {version} needs a newer git medic"),
                    ));
                }
                Err(_) if !has_version => {
                    return Err(damage(
                        number,
                        format!("the first line is not {{\"version\":{VERSION}}}"),
                    ));
                }
                Err(_) => match serde_json::from_str::<Acceptance>(line) {
                    Ok(entry) => entries.push((line.to_owned(), entry)),
                    Err(error) => {
                        let cause = error.to_string().replace(" at line 1 column", " at column");
                        return Err(damage(number, format!("this line is no entry ({cause})")));
                    }
                },
            }
        }
        entries.sort_by(|one, other| one.0.cmp(&other.0));
        entries.dedup_by(|one, other| one.0 == other.0);
        Ok(Self { text: Some(document.text().clone()), entries })
    }

    /// The file with these lines. They open with a digest, so sorting spreads new ones out, and few merges meet.
    pub fn with_lines(&self, mut lines: Vec<String>) -> Option<Vec<u8>> {
        lines.sort();
        lines.dedup();
        lines.insert(0, serde_json::to_string(&Header { version: VERSION }).ok()?);
        let old = self.text.clone().unwrap_or_else(|| Text::plain(""));
        let end = if old.string.contains("\r\n") { "\r\n" } else { "\n" };
        Text { string: lines.join(end) + end, ..old }.encode()
    }
}
