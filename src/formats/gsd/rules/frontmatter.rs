//! Frontmatter that does not parse, so that GSD loses its keys.

use rayon::prelude::*;

use super::{Context, Rule};
use crate::base::path::RepoPath;
use crate::formats::gsd::{STATE, verification};
use crate::model::edit::Edit;
use crate::model::finding::{Fault, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{AnyBoard as _, Location};
use crate::rules::{Outcome, frontmatter};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::yaml::Style;
use crate::syntax::{Document, Splice, quoting};

pub const MALFORMED_FRONTMATTER: Rule = Rule {
    info: RuleInfo { severity: Severity::Warning, ..frontmatter::MALFORMED_FRONTMATTER.info },
    needs: &[],
    check: malformed_frontmatter,
};

fn malformed_frontmatter(&Context { board, env }: &Context<'_>, out: &mut Outcome) {
    let state = board.file(STATE);
    let paths: Vec<_> =
        board.phases.iter().flat_map(|phase| &phase.evidence).chain([&state]).collect();
    let fault = |path: &&RepoPath| {
        let document =
            board.snapshot.document(path).filter(|text| text.conflict_line().is_none())?;
        let fault = match document.frontmatter() {
            Frontmatter::Malformed { error, .. } => frontmatter::invalid(path, document, error),
            _ => question_marks(path, document)?,
        };
        // Nothing can be done about a verified summary, short of verifying it again.
        let max_severity = board.sealed_by(path).map(|_| Severity::Note);
        let fault =
            fault.about(board.subject_at(path)).aspect(path.file_name()).at_most(max_severity);
        let verified = board
            .phase_at(path)
            .map(|n| &board.phases[n])
            .filter(|phase| phase.verifications.contains(path));
        Some(match verified.and_then(|phase| verification::staleness(board, env, phase)) {
            Some(why) => {
                fault.withheld(format!("{why}, and an edit would make it look fresh to GSD"))
            }
            None => fault,
        })
    };
    out.faults.par_extend(paths.par_iter().filter_map(fault));
    out.need(&board.scheme);
}

/// YAML 1.1, which PyYAML and older releases of libyaml read, allows no bare `?` inside `[…]`.
fn question_marks(path: &RepoPath, document: &Document) -> Option<Fault> {
    let (fields, source) = (document.fields()?, document.source());
    memchr::memchr(b'?', source[fields.block.clone()].as_bytes())?;
    let (mut splices, mut keys) = (Vec::new(), Vec::new());
    for entry in &fields.entries {
        for value in entry
            .value
            .scalars()
            .into_iter()
            .filter(|value| value.style == Style::Plain && value.value.contains('?'))
        {
            if source[..value.span.start].trim_end().ends_with(['[', ','])
                && source[value.span.end..].trim_start().starts_with([']', ','])
            {
                splices.push(Splice::replace(value.span.clone(), quoting::quoted(&value.value)));
                keys.push(&*entry.key);
            }
        }
    }
    let location = Location::span(path, document, &splices.first()?.span);
    let message =
        format!("a value of `{}` needs quotes, since parsers of YAML 1.1 stop at its `?`", keys[0]);
    Some(Fault::new(location, message).fix(
        Proof::SameValue,
        Edit::splice_fields(path, document, splices, &keys).map(|edit| vec![edit]),
    ))
}
