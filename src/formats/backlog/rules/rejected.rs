//! Frontmatter that is valid YAML, and that the tool still cannot parse.

use chrono::{NaiveDate, NaiveTime};

use super::{Context, Rule};
use crate::base::words::quote;
use crate::formats::backlog::dialect;
use crate::formats::backlog::dialect::PEOPLE;
use crate::model::Location;
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::dates::Moment;
use crate::syntax::frontmatter::{Fields, Frontmatter};
use crate::syntax::yaml::KeyValue;
use crate::syntax::{Document, Encoding, Span, Splice, fields, markdown, quoting};

pub const REJECTED_FRONTMATTER: Rule = Rule {
    info: RuleInfo {
        name: "rejected-frontmatter",
        check: "L1-F",
        level: 1,
        severity: Severity::Error,
        summary: "The board's own tool hides a task for something in its frontmatter",
        explanation: "Backlog.md drops a task without a word if its due_date is not YYYY-MM-DD with an \
            optional time, if a value starts with `!`, if an assignee runs over several lines, or if the \
            block is not closed by `---`.\n\n\
            The fix writes the same value in a form that it reads, where the value is clear. On a \
            finished task it is a warning.",
        example: "due_date: next friday",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Let the board's tool read every task",
        }),
    },
    needs: &[],
    check: rejected_frontmatter,
};

struct Obstacle<'a> {
    /// The key, or else a word for the fault.
    about: &'a str,
    span: Span,
    message: String,
    mended: Option<String>,
}

fn rejected_frontmatter(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (task, document, fields) in out.with_fields(&board.tasks.collection.items) {
        if dialect::is_garbled(document) {
            let fault = Fault::new(
                Location::line(&task.path, 1),
                "the tool cannot read this form of UTF-16",
            );
            let fix = Ok(vec![Edit::reencode(&task.path, Encoding::PLAIN)]);
            out.add(fault.about(task.subject()).aspect("encoding").fix(Proof::SameValue, fix));
            continue;
        }
        let in_values =
            fields.entries.iter().filter_map(|entry| in_value(document.source(), entry));
        for Obstacle { about, span, message, mended } in
            in_fences(document, fields).into_iter().chain(in_values)
        {
            let location = Location::span(&task.path, document, &span);
            let mut fault = Fault::new(location, message).about(task.subject()).aspect(about);
            if let Some(text) = mended {
                let edit = Edit::splice_fields(
                    &task.path,
                    document,
                    vec![Splice::replace(span, text)],
                    &[about],
                );
                fault = fault.fix(Proof::SameValue, edit.map(|edit| vec![edit]));
            }
            out.add(fault.at_most(task.max_severity().and(Some(Severity::Warning))));
        }
    }
}

fn in_fences(document: &Document, fields: &Fields) -> Option<Obstacle<'static>> {
    let (source, end) = (document.source(), fields.block.end);
    let obstacle = |span, message: &str, mended: String| {
        Some(Obstacle { about: "fence", span, message: message.into(), mended: Some(mended) })
    };
    if !source.contains('\n') {
        return obstacle(
            0..source.len(),
            "its lines end with a lone carriage return",
            source.replace('\r', "\n"),
        );
    }
    if source[end..].starts_with("...") {
        return obstacle(end..end + 3, "the frontmatter ends with `...`", "---".into());
    }
    // The tool quotes a bare name only after a fence of exactly three hyphens.
    let open = markdown::lines(source, 0)
        .next()
        .filter(|line| line.text.len() > 3 && line.text.starts_with("---"))?;
    let needs_quotes = matches!(
        Frontmatter::of_block(source, fields.block.clone()),
        Frontmatter::Malformed { .. }
    );
    obstacle(open.piece().span(), "there is more than `---` on the first line", "---".into())
        .filter(|_| needs_quotes)
}

fn in_value<'a>(source: &str, entry: &'a KeyValue) -> Option<Obstacle<'a>> {
    let (key, written) = (&*entry.key, fields::after_colon(source, entry)?.trim());
    let obstacle = |span, message, mended| Some(Obstacle { about: key, span, message, mended });
    if PEOPLE.contains(&key) {
        let end = fields::extent(source, entry).end;
        let is_quoted_by_tool =
            !written.text.is_empty() && !written.text.starts_with(['[', '"', '\'', '-']);
        let mended = entry.value.text().filter(|text| !text.contains('\n')).map(quoting::quoted);
        return obstacle(written.start..end, format!("`{key}` runs over several lines"), mended)
            .filter(|_| {
                is_quoted_by_tool
                    && end > written.end()
                    && source[written.end()..end].contains('\n')
            });
    }
    let written = quoting::without_comment(written);
    if written.text.starts_with('!')
        && !written.text.starts_with("!!")
        && !written.text.starts_with("! ")
    {
        let is_one_line = !source
            [written.start..fields::extent(source, entry).end.max(written.start)]
            .contains('\n');
        let mended = is_one_line.then(|| quoting::quoted(written.text));
        return obstacle(written.span(), format!("the value of `{key}` starts with `!`"), mended);
    }
    if key != "due_date" || entry.value.is_blank() || entry.value.text().is_some_and(is_due_date) {
        return None;
    }
    let moment = entry.value.text().and_then(|text| Moment::parse(text).ok());
    // In UTC it might fall on another day.
    let moment = moment.filter(|moment| !matches!(moment, Moment::Exact(_))).map(Moment::start);
    let mended = moment.map(|moment| {
        moment.format(if moment.time() == NaiveTime::MIN { "'%F'" } else { "'%F %R'" }).to_string()
    });
    obstacle(
        written.span(),
        format!("due_date {} is no date that the tool reads", quote(written.text)),
        mended,
    )
}

/// `2026-08-10`, or with a time such as ` 14:30` or `T14:30:00.5+02:00`.
fn is_due_date(text: &str) -> bool {
    let Some((day, time)) = text.split_at_checked(10) else { return false };
    let is_time = |time: &str| {
        let (clock, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
        let is_zone = matches!(
            zone.replace(':', "").as_bytes(),
            [] | b"Z" | [b'+' | b'-', b'0' | b'1', _, b'0'..=b'5', _]
        );
        is_zone
            && clock.find(':') == Some(2)
            && !clock.contains(' ')
            && ["%R", "%T%.f"].iter().any(|form| NaiveTime::parse_from_str(clock, form).is_ok())
    };
    NaiveDate::parse_from_str(day, "%F").is_ok_and(|date| date.to_string() == day)
        && (time.is_empty() || time.strip_prefix([' ', 'T']).is_some_and(is_time))
}
