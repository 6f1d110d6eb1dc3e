//! What a write rests on, and where that allows it to write.
//!
//! No rule chooses whether its fix is safe. It names its proof, and the table here decides.

use serde::Serialize;

use crate::syntax::Place;

/// Ordered from the most to the least certain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// In the series by default.
    Safe,
    /// In the series only when asked for by rule.
    Review,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// The file says the same afterwards, in a form that its tool can read.
    SameValue,
    /// It adds what the format requires, from the format's defaults or from the board itself.
    Missing,
    /// A template's blank gets the value that the board declares for it.
    Placeholder,
    /// A time that the record itself gives has passed.
    Expired,
    /// A status, box or count follows the record that it restates.
    Record(Order),
    /// A path follows a move in this patch, or a committed rename.
    Moved,
    /// A path in a record's own files leads to that record.
    SelfReference,
    /// History shows which holder of an id each reference meant.
    History,
    /// The board's index already lists the record under its new id.
    Listed,
    /// The record is a stale copy of one that stays.
    Copy,
    /// Something suggests it, such as a commit's wording or a likeness.
    Heuristic,
    /// An option asks for this very write.
    Asked,
}

/// How a record and a statement about it are ordered in time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// The record is no older than the statement.
    RecordLast,
    /// There is no history, and the statement moves forward.
    Forward,
    /// The statement is the newer, history cannot order them, or finished work would be reopened.
    Doubtful,
}

/// What a write changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Markdown(Place),
    /// Whole lines are added to a Markdown file, and nothing is taken out.
    NewLines,
    /// A file that is not Markdown, and whose syntax the format defines.
    Data,
    /// Any other file, such as a script.
    OtherFile,
    NewFile,
    Name,
    Encoding,
    /// The file is deleted or replaced.
    WholeFile,
}

impl Proof {
    /// The class of a fix that writes only where this proof holds best.
    pub fn best_safety(self) -> Safety {
        match self {
            Self::Record(Order::Doubtful)
            | Self::History
            | Self::Listed
            | Self::Copy
            | Self::Heuristic => Safety::Review,
            _ => Safety::Safe,
        }
    }

    /// The class of a write at `site`, or `None` if this is no proof for such a write.
    pub fn safety_at(self, site: Site) -> Option<Safety> {
        use Place::{Box, Cell, CodeBlock, Comment, Field, Frontmatter, LinkTarget};
        use Site::{Data, Encoding, Markdown, Name, NewFile, NewLines, OtherFile, WholeFile};

        let is_proved = match (self, site) {
            (Self::Asked, OtherFile | Markdown(CodeBlock | Comment)) => false,
            (Self::Asked, _) => true,
            (Self::SameValue | Self::Missing, Markdown(Comment)) => true,
            (Self::Copy | Self::History, WholeFile) => false,
            (_, OtherFile | WholeFile | Markdown(CodeBlock | Comment)) => return None,

            (_, Markdown(Frontmatter) | Data) => true,
            (Self::SameValue, Markdown(Box | Cell | Field) | NewLines | Name | Encoding) => true,
            (Self::Missing, NewLines | NewFile) => true,
            (Self::Placeholder | Self::SelfReference, Markdown(_)) => true,
            (Self::Expired, Markdown(Box | Cell | Field) | NewLines | NewFile | Name) => true,
            (Self::Record(_), Markdown(Box | Cell | Field) | NewLines) => true,
            (Self::Moved, Markdown(LinkTarget)) => true,
            _ => false,
        };
        Some(if is_proved { self.best_safety() } else { Safety::Review })
    }
}
