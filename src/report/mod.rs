//! Results as text, JSON and Markdown. Never decides anything, and never prints.

pub mod catalogue;
pub mod findings;
pub mod json;
pub mod markdown;
mod page;
pub mod series;

pub use page::{Page, Role};
