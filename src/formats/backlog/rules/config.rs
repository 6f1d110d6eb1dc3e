//! A config that Backlog.md refuses or misreads.

use super::{Context, Rule};
use crate::base::words::quote;
use crate::formats::backlog::board::Board;
use crate::formats::backlog::config::{KEYS, Setting};
use crate::formats::backlog::dialect;
use crate::formats::backlog::statuses;
use crate::model::Location;
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::yaml::{Node, Style};
use crate::syntax::{Document, Encoding, Splice, quoting};

/// The last may be one name instead.
const LISTS: [&str; 6] =
    ["statuses", "labels", "types", "priorities", "projects", "default_assignee"];

pub const MALFORMED_CONFIG: Rule = Rule {
    info: RuleInfo {
        name: "malformed-config",
        check: "L1-C",
        level: 1,
        severity: Severity::Error,
        summary: "The board's own tool cannot use its config",
        explanation: "Backlog.md will not start unless statuses, labels, types, priorities and projects \
            are valid YAML lists, and default_assignee a list or a quoted name. It takes all that \
            follows `task_prefix:` for the prefix, a comment included, and then lists no task.\n\n\
            The fix writes the same values in the form that it reads.",
        example: "statuses: To Do, Done",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Write the config in the form that its tool reads",
        }),
    },
    needs: &[],
    check: malformed_config,
};

fn malformed_config(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let path = &board.config.path;
    let document = match board.snapshot.trusted(path) {
        Ok(document) => document,
        Err(cause) => return out.add(Fault::new(Location::file(path), cause)),
    };
    if dialect::is_garbled(document) {
        let fault = Fault::new(Location::line(path, 1), "the tool cannot read this form of UTF-16");
        let is_inside = path.is_within(&board.id.folder);
        let edits = is_inside
            .then(|| vec![Edit::reencode(path, Encoding::PLAIN)])
            .ok_or("the config lies outside the board".into());
        return out.add(fault.aspect("encoding").fix(Proof::SameValue, edits));
    }
    for key in LISTS {
        let setting =
            Setting::find(document, key).filter(|one| one.key.text == key || key == "statuses");
        let Some((setting, cause)) = setting.and_then(|one| Some((one, list_fault(one)?))) else {
            continue;
        };
        let location = Location::span(path, document, &setting.key.span());
        let mut fault =
            Fault::new(location, cause).aspect(if key == "statuses" { "" } else { key });
        if let Some(list) = as_list(document, setting) {
            fault = fault.fix(Proof::SameValue, edit(board, document, list));
        }
        out.add(fault);
    }
    if let Some(setting) = Setting::find(document, "task_prefix")
        && let (Some(meant), Ok(prefix)) = (setting.text(), &board.config.prefix)
        && let read = setting.value.text.replace(['"', '\''], "")
        && read.to_lowercase() != *prefix
    {
        let comment =
            setting.value.text.split_once(" #").map(|(_, comment)| {
                format!("#{comment}{}", document.line_end_at(setting.key.start))
            });
        let line = format!(
            "{}{}: \"{}\"",
            comment.unwrap_or_default(),
            setting.key.text,
            meant.trim_end_matches('-')
        );
        let message =
            format!("the tool reads the prefix as {}, and so lists no task", quote(&read));
        let fault = Fault::new(Location::span(path, document, &setting.value.span()), message);
        let splice = Splice::replace(setting.key.start..setting.value.end(), line);
        out.add(fault.aspect("task_prefix").fix(Proof::SameValue, edit(board, document, splice)));
    }
}

fn list_fault(setting: Setting<'_>) -> Option<String> {
    let key = setting.key.text;
    match setting.node() {
        Err(cause) => Some(cause),
        Ok(None | Some(Node::List(_) | Node::Alias)) => None,
        Ok(Some(Node::Scalar(scalar))) if scalar.is_null() => None,
        Ok(Some(Node::Scalar(scalar)))
            if key == "default_assignee"
                && (scalar.style != Style::Plain || scalar.value.parse::<f64>().is_err()) =>
        {
            None
        }
        Ok(_) => Some(format!("`{key}` is not a list")),
    }
}

/// A value on one line, with the brackets or the quotes that it lacks.
fn as_list(document: &Document, setting: Setting<'_>) -> Option<Splice> {
    let value = quoting::without_comment(setting.value);
    let below = &document.source()[setting.value.end()..setting.block().end];
    if !below.lines().all(|line| line.trim().is_empty() || line.trim_start().starts_with('#')) {
        return None;
    }
    let inner = value.text.strip_prefix('[').unwrap_or(value.text);
    let mut items = Vec::new();
    for item in inner.strip_suffix(']').unwrap_or(inner).split(',').map(str::trim) {
        let bare =
            ['"', '\''].iter().find_map(|quote| item.strip_prefix(*quote)?.strip_suffix(*quote));
        let item = bare.unwrap_or(item);
        if item.contains(['"', '[', ']', '{', '}', '\\', '|', ';', '>', '→'])
            || item.contains(" '")
            || item.contains(" / ")
            || item.starts_with(['\'', '-', '*', '&'])
            || item.contains(" #")
        {
            return None;
        }
        items.extend((!item.is_empty()).then(|| quoting::quoted(item)));
    }
    Some(Splice::replace(value.span(), format!("[{}]", items.join(", "))))
}

fn edit(board: &Board, document: &Document, splice: Splice) -> Result<Vec<Edit>, Withheld> {
    if !board.config.path.is_within(&board.id.folder) {
        return Err("the config lies outside the board".into());
    }
    Ok(vec![Edit::splice(&board.config.path, document, vec![splice])?.in_data()])
}

/// For `misread-form`.
pub fn miscased_keys(board: &Board, out: &mut Outcome) {
    let Some(document) = board.snapshot.document(&board.config.path) else { return };
    for name in KEYS {
        let Some(Setting { key, .. }) =
            Setting::find(document, name).filter(|one| one.key.text != name)
        else {
            continue;
        };
        let location = Location::span(&board.config.path, document, &key.span());
        let fault = Fault::new(location, format!("{} is not in lower case", quote(key.text)));
        out.add(
            fault
                .aspect(key.text)
                .fix(Proof::SameValue, edit(board, document, Splice::replace(key.span(), name))),
        );
    }
}

pub const DONE_NOT_LAST: Rule = Rule {
    info: RuleInfo {
        name: "done-not-last",
        check: "L1-C",
        level: 1,
        severity: Severity::Note,
        summary: "The config lists a status after Done",
        explanation: "Backlog.md takes the last status for finished, so a dependency that is Done still \
            blocks its task there, and its clean-up files the wrong tasks. git medic takes Done for \
            finished wherever it is listed. Move it to the end of `statuses`.",
        example: "statuses: [\"To Do\", \"Done\", \"Icebox\"]",
        repair: None,
    },
    needs: &[],
    check: done_not_last,
};

fn done_not_last(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let (Some(words), path) = (out.need(&board.config.statuses), &board.config.path) else {
        return;
    };
    if let Some(done) = statuses::done(words)
        && let [_, .., last] = &words[done..]
        && let Some(document) = board.snapshot.document(path)
        && let Some(setting) = Setting::find(document, "statuses")
    {
        let message =
            format!("the tool takes {} for finished, and not {}", quote(last), quote(&words[done]));
        out.add(Fault::new(Location::span(path, document, &setting.key.span()), message));
    }
}
