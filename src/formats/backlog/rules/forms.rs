//! Valid frontmatter that Backlog.md misreads.

use super::{Context, Rule, config};
use crate::base::words::{fold, list, quote};
use crate::formats::backlog::config::DEFAULT_PREFIX;
use crate::formats::backlog::tasks::PARENT_KEY;
use crate::formats::backlog::{dialect, ids};
use crate::model::edit::Edit;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::model::{Item, Location};
use crate::rules::Outcome;
use crate::syntax::fields::{self, Value};
use crate::syntax::frontmatter::Fields;
use crate::syntax::yaml::{KeyValue, Node, Scalar, Style};
use crate::syntax::{Document, Span, Splice, quoting};

const TEXTS: [&str; 4] = ["title", "status", "milestone", "labels"];
const IDS: [&str; 4] = ["id", PARENT_KEY, "dependencies", "subtasks"];
const LISTS: [&str; 6] =
    ["dependencies", "subtasks", "labels", "references", "documentation", "modified_files"];
const OTHERS: [&str; 8] = [
    "assignee",
    "reporter",
    "created_date",
    "updated_date",
    "due_date",
    "priority",
    "type",
    "ordinal",
];

pub const MISREAD_FORM: Rule = Rule {
    info: RuleInfo {
        name: "misread-form",
        check: "L1-F",
        level: 1,
        severity: Severity::Warning,
        summary: "The board's own tool misreads the way that a record is written",
        explanation: "Backlog.md sees no frontmatter after a blank line, and no key in another letter \
            case. It ignores labels, dependencies and references unless they are a list, and erases \
            them at its next edit. Without quotes, it ends a title at ` #`, and reads 7.10 as 7.1 and \
            010 as 8.\n\n\
            The fix writes the same values in the form that it reads. A ` # ` before words may be a \
            comment, so that is a note, and its fix needs review.",
        example: "dependencies: TASK-3, TASK-4",
        repair: Some(Repair {
            proof: Proof::SameValue,
            subject: "Write records in the form that their tool reads",
        }),
    },
    needs: &[],
    check: misread_form,
};

struct Misreading {
    span: Span,
    words: String,
    /// `None` where it is not known what was meant.
    mended: Option<String>,
}

fn misread_form(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    config::miscased_keys(board, out);
    let prefix = board.config.prefix.as_deref().unwrap_or(DEFAULT_PREFIX);
    for (task, document, fields) in out.with_fields(&board.tasks.collection.items) {
        let (certain, open): (Vec<_>, Vec<_>) =
            misread(prefix, document, fields).into_iter().partition(|one| one.mended.is_some());
        out.faults.extend(fault(task, document, certain, Proof::SameValue));
        out.faults.extend(
            fault(task, document, open, Proof::SameValue).map(|fault| fault.aspect("unclear")),
        );
        let comment = Vec::from_iter(commented_title(document, fields));
        let comment = fault(task, document, comment, Proof::Heuristic);
        out.faults.extend(comment.map(|fault| fault.aspect("comment").at_most(Severity::Note)));
    }
}

fn fault(task: &Item, document: &Document, found: Vec<Misreading>, proof: Proof) -> Option<Fault> {
    let location = Location::span(&task.path, document, &found.first()?.span);
    let fault =
        Fault::new(location, list(found.iter().map(|one| &one.words))).about(task.subject());
    let splices = found.into_iter().map(|one| Some(Splice::replace(one.span, one.mended?)));
    let Some(splices) = splices.collect::<Option<Vec<_>>>() else { return Some(fault) };
    let written = document.fields()?.entries.iter().map(|entry| &*entry.key);
    let keys: Vec<_> = written
        .filter(|key| known(key).is_some())
        .flat_map(|key| known(key).into_iter().chain([key]))
        .collect();
    Some(fault.fix(
        proof,
        Edit::splice_fields(&task.path, document, splices, &keys).map(|edit| vec![edit]),
    ))
}

fn known(key: &str) -> Option<&'static str> {
    TEXTS
        .into_iter()
        .chain(IDS)
        .chain(LISTS)
        .chain(OTHERS)
        .find(|own| own.eq_ignore_ascii_case(key))
}

fn misread(prefix: &str, document: &Document, fields: &Fields) -> Vec<Misreading> {
    let source = document.source();
    let mut found = Vec::new();
    let mut add = |span, words, mended| found.push(Misreading { span, words, mended });
    let blank = source.len() - source.trim_start().len();
    if blank > 0 {
        add(0..blank, "a blank line precedes the frontmatter".into(), Some(String::new()));
    }
    for entry in &fields.entries {
        let Some(key) = known(&entry.key) else { continue };
        if *entry.key != *key {
            // Beside the key in lower case, it is only another one that the tool does not know.
            if fields.entries.iter().any(|other| *other.key == *key) {
                continue;
            }
            add(
                entry.key_span.clone(),
                format!("{} is not in lower case", quote(&entry.key)),
                Some(key.into()),
            );
        }
        if let Some((span, text, read)) = cut_title(source, entry)
            && key == "title"
        {
            add(span, format!("the tool reads the title as {read}"), Some(quoting::quoted(text)));
        } else if let (Node::Scalar(scalar), true) = (&entry.value, LISTS.contains(&key)) {
            let says_nothing =
                entry.value.text().is_none_or(|text| ["", "none", "na"].contains(&&*fold(text)));
            if !says_nothing {
                add(
                    scalar.span.clone(),
                    format!("`{key}` is not a list"),
                    as_list(prefix, key, scalar),
                );
            }
        } else if matches!(&entry.value, Node::Map(entries) if !entries.is_empty())
            && LISTS.contains(&key)
        {
            add(entry.key_span.clone(), format!("`{key}` is a map, and not a list"), None);
        } else if TEXTS.contains(&key) || IDS.contains(&key) {
            for node in entry.value.items() {
                let Node::Scalar(scalar) = node else { continue };
                if let Some((words, mended)) = retyped(prefix, key, scalar) {
                    add(scalar.span.clone(), words, Some(mended));
                }
            }
        }
    }
    found
}

/// A title on one line of which YAML keeps only a part: its span, its whole text, and what is read.
fn cut_title<'a>(source: &'a str, entry: &KeyValue) -> Option<(Span, &'a str, String)> {
    let written = quoting::without_comment(fields::after_colon(source, entry)?);
    let read = match (&entry.value, written.text.chars().next()?) {
        (_, '"' | '\'' | '>' | '|' | '*' | '!') => return None,
        (Node::Scalar(scalar), _) if scalar.span.end > written.end() && !scalar.is_null() => {
            return None;
        }
        (Node::Scalar(scalar), _) if *scalar.value == *written.text => return None,
        (Node::Scalar(scalar), _) if scalar.is_null() => "nothing".into(),
        (Node::Scalar(scalar), _) => quote(&scalar.value),
        (_, '[' | '{') if written.text.ends_with([']', '}']) => "a list or a map".into(),
        _ => return None,
    };
    Some((written.span(), written.text, read))
}

/// `title: Use the # sign`. Two spaces before the sign are how people set a comment off.
fn commented_title(document: &Document, fields: &Fields) -> Option<Misreading> {
    let entry = fields.entry("title")?;
    let Node::Scalar(scalar) = &entry.value else { return None };
    let written = fields::after_colon(document.source(), entry)?.trim();
    let is_cut = scalar.style == Style::Plain
        && written.text.strip_prefix(&*scalar.value)?.starts_with(" # ");
    (is_cut && cut_title(document.source(), entry).is_none()).then(|| Misreading {
        span: written.span(),
        words: format!(
            "the tool reads the title as {}, and the rest as a comment",
            quote(&scalar.value)
        ),
        mended: Some(quoting::quoted(written.text)),
    })
}

fn as_list(prefix: &str, key: &str, scalar: &Scalar) -> Option<String> {
    let text = scalar.value.trim();
    let text = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
    let items: Vec<_> = match key {
        "labels" => text.split(',').collect(),
        _ if IDS.contains(&key) => text.split([',', ' ']).collect(),
        // An address or a path may have a comma in it.
        _ => text.split(", ").collect(),
    };
    let items = items
        .iter()
        .map(|item| item.trim().trim_matches(['"', '\'']))
        .filter(|item| !item.is_empty());
    let are_ids = || items.clone().all(|item| ids::parse(prefix, item).is_some());
    // `-ui` on a line of its own is an item that lacks its space.
    let is_one_value = |item: &str| {
        !item.starts_with('-')
            && !item.contains("' '")
            && !item.contains("\" \"")
            && !item.contains(['|', ';'])
    };
    (scalar.style != Style::Fixed
        && items.clone().all(is_one_value)
        && (!IDS.contains(&key) || are_ids()))
    .then(|| format!("[{}]", list(items.clone().map(Value::text))))
}

/// What to say of a value that the tool takes for another, and what to write instead.
fn retyped(prefix: &str, key: &str, scalar: &Scalar) -> Option<(String, String)> {
    let text = &*scalar.value;
    if scalar.style == Style::Fixed {
        return None;
    }
    // These two get the default prefix, and not the board's.
    if ["id", PARENT_KEY].contains(&key)
        && prefix != DEFAULT_PREFIX
        && text.starts_with(|c: char| c.is_ascii_digit())
        && ids::parse(prefix, text).is_some()
    {
        return Some((
            format!("the tool reads `{key}` as TASK-{text}"),
            format!("{}-{text}", prefix.to_uppercase()),
        ));
    }
    let read = dialect::retyped(text)?;
    if scalar.style != Style::Plain {
        return None;
    }
    let is_same_id = IDS.contains(&key) && ids::any(prefix, &read) == ids::any(prefix, text);
    (!is_same_id)
        .then(|| (format!("the tool reads {} as {read}", quote(text)), fields::single_quoted(text)))
}
