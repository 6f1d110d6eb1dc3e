//! The box of a checklist's item.

use super::{Line, Piece};
use super::{Span, Splice};

/// What stands between a checkbox's brackets.
#[derive(Debug, Clone)]
pub struct Checkbox {
    pub span: Span,
    /// `None` for a mark such as `~`, whose meaning is a team's own.
    pub is_ticked: Option<bool>,
}

impl Checkbox {
    /// The box that opens a list item, and what follows it.
    pub fn of(line: Line<'_>) -> Option<(Self, Piece<'_>)> {
        let (mark, rest) = line.list_item()?.strip("[")?.split_once(']')?;
        if mark.text.chars().count() > 2 || rest.text.starts_with(['(', '[']) {
            return None;
        }
        let is_ticked = match mark.text.trim() {
            "" => Some(false),
            "x" | "X" => Some(true),
            _ => None,
        };
        Some((Self { span: mark.span(), is_ticked }, rest.trim()))
    }

    pub fn is_open(&self) -> bool {
        self.is_ticked == Some(false)
    }

    pub fn tick(&self) -> Splice {
        Splice::replace(self.span.clone(), "x")
    }
}
