//! The released versions that CHANGELOG.md names.

use chrono::NaiveDate;
use semver::Version;

use super::Finding;
use crate::formats::gald3r::Board;

pub const FILE: &str = "CHANGELOG.md";

pub struct Release {
    pub version: Version,
    pub date: Option<NaiveDate>,
}

/// In the order of the file, which has the latest first.
pub fn releases(board: &Board) -> Result<Vec<Release>, Finding> {
    let headings = super::input(board, &board.layout.project.join(FILE))?.headings();
    let releases = headings.filter(|(depth, _)| *depth == 2).filter_map(|(_, title)| {
        let (version, rest) = title.text.strip_prefix('[')?.split_once(']')?;
        let date = rest.split([' ', '(', ')']).find_map(|word| word.parse().ok());
        Some(Release { version: parse_version(version)?, date })
    });
    Ok(releases.collect())
}

/// The headings that seem to name a version, in a form that is not read.
pub fn passed_over(board: &Board) -> Result<Vec<&str>, Finding> {
    let changelog = super::input(board, &board.layout.project.join(FILE))?;
    let titles = changelog.headings().filter(|(depth, _)| *depth == 2);
    let unread = titles.filter_map(|(_, title)| {
        let word = title.text.trim_start_matches('[').split([']', ' ']).next()?;
        let is_read = title.text.starts_with('[') && parse_version(word).is_some();
        (!is_read && word.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit()))
            .then_some(word)
    });
    Ok(unread.collect())
}

pub fn parse_version(text: &str) -> Option<Version> {
    Version::parse(text.trim().trim_start_matches(['v', 'V'])).ok()
}
