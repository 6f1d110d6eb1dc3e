//! Text, frontmatter and Markdown, with the byte spans that a fix needs.
//!
//! Nothing here knows what a task is.

mod blocks;
mod checkbox;
pub mod dates;
mod document;
pub mod fields;
pub mod frontmatter;
pub mod json;
mod line;
pub mod line_changes;
pub mod links;
pub mod markdown;
mod outline;
mod piece;
mod places;
pub mod quoting;
mod splice;
mod table;
mod text;
pub mod wording;
pub mod yaml;

#[cfg(test)]
mod differential;
#[cfg(test)]
mod properties;

pub use blocks::{heading_depth, is_fence};
pub use checkbox::Checkbox;
pub use document::Document;
pub use line::{Field, Line, Role};
pub use piece::Piece;
pub use places::{Place, Places};
pub use splice::{Splice, apply_splices};
pub use table::{Row, Table, cells};
pub use text::{Encoding, Text};

/// A range of bytes in a decoded [`Text`].
pub type Span = std::ops::Range<usize>;

/// `str::strip_prefix` without regard to ASCII case.
pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}
