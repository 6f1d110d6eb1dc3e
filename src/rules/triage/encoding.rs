//! L1-H: how files are stored. No other rule's fix ever changes an encoding or a byte order mark.

use crate::finding::{Fault, Location, Repair, RuleInfo, Safety, Severity};
use crate::rules::{Context, Outcome, Rule};
use crate::series::Edit;
use crate::syntax::Encoding;

pub const BOM: Rule = Rule {
    info: RuleInfo {
        name: "bom",
        check: "L1-H",
        level: 1,
        severity: Severity::Note,
        summary: "A file starts with a byte order mark",
        explanation: "The mark stands before the opening --- or the first key, so many tools see no \
            frontmatter at all. The fix removes those three bytes and nothing else.",
        example: "A task saved by Windows PowerShell starts with the bytes EF BB BF",
        repair: Some(Repair { safety: Safety::Safe, subject: "Remove byte order marks" }),
    },
    check: bom,
};

fn bom(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (path, document) in board.documents() {
        let without = match document.encoding() {
            Encoding::Utf8 { bom: true } => Encoding::PLAIN,
            Encoding::DamagedUtf8 { bom: true } => Encoding::DamagedUtf8 { bom: false },
            _ => continue,
        };
        let fault = Fault::new(Location::line(path, 1), "starts with a byte order mark")
            .about(board.subject_at(path));
        out.add(fault.fix(Safety::Safe, Ok(vec![Edit::reencode(path, without)])));
    }
}

pub const ENCODING: Rule = Rule {
    info: RuleInfo {
        name: "encoding",
        check: "L1-H",
        level: 1,
        severity: Severity::Note,
        summary: "A file is not UTF-8",
        explanation: "Agents and git expect UTF-8. git medic also reads UTF-16 and Windows-1252, and \
            its other fixes keep a file's encoding.\n\n\
            Converting needs review, since Windows-1252 is a guess and since some tool may \
            rely on UTF-16. Stray bytes in a UTF-8 file are left to you.",
        example: "TASKS.md, rewritten with PowerShell's > operator, is now UTF-16",
        repair: Some(Repair { safety: Safety::Review, subject: "Convert files to UTF-8" }),
    },
    check: encoding,
};

fn encoding(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (path, document) in board.documents() {
        let fault = || {
            Fault::new(Location::line(path, 1), format!("is {}", document.encoding()))
                .about(board.subject_at(path))
        };
        match document.encoding() {
            Encoding::Utf8 { .. } => {}
            Encoding::DamagedUtf8 { .. } => out.add(fault()),
            _ => out
                .add(fault().fix(Safety::Review, Ok(vec![Edit::reencode(path, Encoding::PLAIN)]))),
        }
    }
}
