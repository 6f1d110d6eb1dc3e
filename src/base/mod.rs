//! What every other folder uses: paths, errors, digests and wording.

pub mod digest;
pub mod error;
pub mod interrupts;
pub mod mode;
pub mod path;
pub mod progress;
pub mod words;

/// For a pattern that is part of the program, where a mistake must not pass in silence.
#[expect(clippy::expect_used, reason = "any test that reaches the pattern fails")]
pub fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("a built-in pattern is valid")
}
