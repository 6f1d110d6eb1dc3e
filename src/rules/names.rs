//! File names that git cannot check out everywhere.

use super::{Context, Outcome, Rule};
use crate::base::path::RepoPath;
use crate::base::words::quote;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard, Location};

pub const UNPORTABLE_NAME: Rule = Rule {
    info: RuleInfo {
        name: "unportable-name",
        check: "L1-H",
        level: 1,
        severity: Severity::Warning,
        summary: "Windows cannot check out a file of the board",
        explanation: "One such name stops the whole checkout there. Windows forbids < > : \" \\ | ? * \
            and control characters, a dot or a space at the end, and names such as CON and NUL.\n\n\
            The fix takes those characters out of a Markdown file's name, and links to the file follow.",
        example: "tasks/task-4 - Export: CSV.md",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Rename files that Windows cannot hold",
        }),
    },
    needs: &[],
    check: unportable_name,
};

fn unportable_name(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let folder = &board.id.folder;
    for (path, _) in board.snapshot.below(folder) {
        let Some(cause) = path.below(folder).unwrap_or_default().split('/').find_map(flaw) else {
            continue;
        };
        let fault = Fault::new(Location::file(path), cause).about(board.subject_at(path));
        out.add(fault.fix(Proof::SameValue, rename(board, path)));
    }
}

fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\x1f' | '<' | '>' | ':' | '"' | '\\' | '|' | '?' | '*')
}

/// Why Windows cannot hold a file of this name.
pub fn flaw(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    if let Some(c) = name.chars().find(|c| is_forbidden(*c)) {
        Some(format!("its path has a {}", quote(&c.to_string())))
    } else if name.ends_with(['.', ' ']) {
        Some(format!("{} ends with a dot or a space", quote(name)))
    } else {
        is_device(stem).then(|| format!("{} is the name of a device", quote(stem)))
    }
}

fn is_device(stem: &str) -> bool {
    stem.len() <= 4
        && matches!(
            stem.to_ascii_lowercase().as_bytes(),
            b"con"
                | b"prn"
                | b"aux"
                | b"nul"
                | [b'c', b'o', b'm', b'1'..=b'9']
                | [b'l', b'p', b't', b'1'..=b'9']
        )
}

fn rename(board: &dyn AnyBoard, path: &RepoPath) -> Result<Vec<Edit>, Withheld> {
    let pieces = path.file_name().split(is_forbidden).filter(|piece| !piece.is_empty());
    let mut name = String::new();
    for piece in pieces {
        if name.ends_with(char::is_alphanumeric) && piece.starts_with(char::is_alphanumeric) {
            name.push('_');
        }
        name += if name.ends_with(' ') { piece.trim_start() } else { piece };
    }
    let to = path.parent().child(&name).map_err(|error| error.message())?;
    if board.snapshot.document(path).is_none()
        || to.as_str().split('/').any(|one| flaw(one).is_some())
    {
        return Err("it needs a name of your choosing".into());
    }
    Ok(vec![Edit::rename(&board.snapshot, path, to)?])
}
