//! Results as text, JSON, SARIF, GitHub annotations and Markdown.

pub mod catalogue;
pub mod concise;
pub mod difference;
mod excerpt;
mod files;
pub mod findings;
pub mod gate;
pub mod github;
pub mod graph;
pub mod grid;
mod groups;
pub mod harden;
pub mod json;
pub mod markdown;
pub mod names;
mod page;
pub mod sarif;
pub mod scope;
pub mod series;
pub mod status;
pub mod verdict;

pub use files::Files;
pub use page::{Page, Role};
