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
pub mod line_changes;
pub mod links;
pub mod markdown;
mod outline;
pub mod quoting;
mod splice;
mod text;
pub mod wording;
pub mod yaml;

#[cfg(test)]
mod properties;

pub use checkbox::Checkbox;
pub use document::Document;
pub use outline::{Outline, Place};
pub use splice::{Splice, apply_splices};
pub use text::{Encoding, Text};

/// A range of bytes in a decoded [`Text`].
pub type Span = std::ops::Range<usize>;

/// `str::strip_prefix` without regard to ASCII case.
pub fn strip_prefix_ignoring_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}
