//! The texts that the engine writes to files and pull requests.

use chrono::{DateTime, Utc};

use super::{markdown, series};
use crate::engine::{Examination, Renderer};
use crate::formats::Section;
use crate::series::Series;
use crate::transaction::Manifest;
use crate::transaction::publish::MAX_BODY_BYTES;

pub struct Files;

impl Renderer for Files {
    fn report(
        &self,
        found: &Examination,
        outcome: Option<(&Manifest, &Examination)>,
        time: DateTime<Utc>,
    ) -> String {
        markdown::report(found, outcome, time)
    }

    fn overview(&self, section: &Section) -> String {
        markdown::section("#", section)
    }

    fn pull_request(&self, report: &str, patches: &Series) -> (String, String) {
        let body = report.to_owned() + &markdown::series(patches);
        (
            format!("Repair the task board ({})", series::size(patches)),
            markdown::cut(&body, MAX_BODY_BYTES),
        )
    }
}
