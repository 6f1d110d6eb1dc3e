//! The curation survey as text and as its report file.

use crate::base::words::{count, list};
use crate::formats::gald3r::curate::{Suggestion, Survey};
use crate::report::markdown::table;
use crate::report::{Page, Role};
use crate::syntax::markdown::inline;

fn facts(survey: &Survey) -> Vec<String> {
    let mut facts = Vec::new();
    for (noun, sync) in [("feature", &survey.feature_sync), ("subsystem", &survey.subsystem_sync)] {
        let indexed =
            sync.indexed.map_or("the index cannot be read".into(), |n| format!("{n} in the index"));
        facts.push(format!(
            "{}, {} in no subfolder; {indexed}",
            count(sync.files, noun),
            sync.flat
        ));
        facts.extend(
            (!sync.indexed_without_file.is_empty())
                .then(|| format!("indexed without a file: {}", list(&sync.indexed_without_file))),
        );
    }
    facts.extend(
        (!survey.feature_dupes.is_empty())
            .then(|| format!("listed or held more than once: {}", list(&survey.feature_dupes))),
    );
    facts
}

fn sections(survey: &Survey) -> [(&'static str, &[Suggestion]); 2] {
    [("Suggested moves", &survey.suggested_moves), ("Not in an index", &survey.index_candidates)]
}

pub fn text(page: &mut Page, survey: &Survey) {
    facts(survey).iter().for_each(|fact| page.wrapped(Role::Plain, "", "  ", fact));
    for (title, suggestions) in sections(survey) {
        page.gap();
        page.line(Role::Strong, format!("{title}: {}", suggestions.len()));
        for Suggestion { from, to, risk, confidence, rationale, .. } in suggestions {
            page.line(Role::Plain, format!("  {from} → {to}"));
            page.wrapped(
                Role::Faint,
                "    ",
                "    ",
                &format!("{risk} risk, {confidence} confidence: {rationale}"),
            );
        }
    }
}

pub fn markdown(survey: &Survey) -> String {
    let mut page =
        format!("# git medic curate\n\n{}\n\n", survey.generated_utc.format("%F %T UTC"));
    page.extend(
        facts(survey)
            .iter()
            .chain(&survey.notes)
            .map(|fact| format!("- {}\n", inline(fact, false))),
    );
    for (title, suggestions) in sections(survey) {
        let rows = suggestions.iter().map(|one| {
            [one.from.as_str(), one.to.as_str(), one.risk, one.confidence, &one.rationale]
                .map(str::to_owned)
        });
        page += &table(
            &format!("## {title}"),
            ["Source", "Target", "Risk", "Confidence", "Reason"],
            rows,
        );
    }
    page
}
