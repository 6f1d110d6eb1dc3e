//! L1-H: byte order marks and encodings.

use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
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
        repair: Some(Repair { proof: Proof::SameValue, subject: "Remove byte order marks" }),
    },
    needs: &[],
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
        out.add(fault.fix(Proof::SameValue, Ok(vec![Edit::reencode(path, without)])));
    }
}
